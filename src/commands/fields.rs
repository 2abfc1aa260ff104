//! Reads a request from named fields, and holds it to the rules that its flags declare.

use std::any::TypeId;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Subcommand};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::Request;
use crate::base::{Error, Result};

/// The fields of a request, named as its arguments and flags are.
#[derive(Clone, Default)]
pub(crate) struct Fields(pub Map<String, Value>);

impl Fields {
    /// Reads a JSON object. A field that is null was not given.
    pub fn parse(json: &[u8]) -> Result<Self> {
        let mut fields: Map<String, Value> = serde_json::from_slice(json)
            .map_err(|error| Error::input(format!("the request cannot be read: {error}")))?;
        fields.retain(|_, value| !value.is_null());
        Ok(Self(fields))
    }

    /// The request to the command `name`. With `allows_files` off, no field may name a file.
    pub fn request(&self, name: &str, allows_files: bool) -> Result<Request> {
        let commands = Request::augment_subcommands(clap::Command::new("grundy"));
        let command = commands.find_subcommand(name).ok_or_else(|| {
            let names = commands.get_subcommands().map(clap::Command::get_name);
            Error::input(format!("there is no command `{name}`")).suggest(name, names)
        })?;
        let (mut given, mut fields) = (Vec::new(), self.clone());
        for (key, value) in &mut fields.0 {
            let field = command.get_arguments().find(|field| is_named(field, key));
            let field = field.ok_or_else(|| {
                let names = command.get_arguments().map(Arg::get_id);
                Error::input(format!("unknown field `{key}` for `{name}`")).suggest(key, names)
            })?;
            if !allows_files && field.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
                return Err(Error::input(format!("`{key}` names a file, and none is in reach")));
            }
            if matches!(field.get_action(), ArgAction::Append) {
                *value = as_texts(value);
            }
            if *value != json!(false) && *value != json!([]) {
                given.push(field);
            }
        }
        if let Some(field) =
            command.get_arguments().find(|it| it.is_required_set() && !given.contains(it))
        {
            return Err(Error::input(format!("the request has no `{}`", field.get_id())));
        }
        for field in &given {
            if let Some(other) =
                command.get_arg_conflicts_with(field).iter().find(|it| given.contains(it))
            {
                let [field, other] = [field, other].map(|it| it.get_id());
                return Err(Error::input(format!("`{field}` cannot be used with `{other}`")));
            }
        }
        fields.read(|fields| json!({ name: fields }))
    }

    /// The fields as a type in which each has a default. `wrap` puts them where serde looks.
    pub fn read<T: DeserializeOwned>(&self, wrap: impl Fn(Value) -> Value) -> Result<T> {
        let read = |fields| serde_json::from_value::<T>(wrap(fields));
        read(self.0.clone().into()).map_err(|error| {
            // Serde does not say which field is wrong, so each is tried alone.
            let wrong =
                self.0.iter().find_map(|(key, it)| Some((key, read(json!({ key: it })).err()?)));
            Error::input(match wrong {
                Some((key, error)) => format!("`{key}` is wrong: {error}"),
                None => format!("the request cannot be read: {error}"),
            })
        })
    }
}

/// A flag that can be repeated takes one item or a list, and a vertex may be a number.
fn as_texts(value: &Value) -> Value {
    let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().map(|it| if it.is_number() { it.to_string().into() } else { it.clone() }).collect()
}

fn is_named(field: &Arg, key: &str) -> bool {
    field.get_id() == key || field.get_all_aliases().is_some_and(|aliases| aliases.contains(&key))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(name: &str, fields: &str) -> Option<String> {
        let request = Fields::parse(fields.as_bytes()).and_then(|it| it.request(name, false));
        request.err().map(|error| error.message().to_owned())
    }

    #[test]
    fn fields_follow_the_rules_of_flags() {
        for (name, fields, cause) in [
            ("slove", "{}", "no command `slove`"),
            ("solve", r#"{"target": "0", "misre": true}"#, "unknown field `misre`"),
            ("solve", r#"{"target": "0", "only": "all"}"#, "`only` is wrong"),
            ("solve", r#"{"target": "0", "time": -1}"#, "`time` is wrong"),
            ("solve", r#"{"target": "0", "only": "move", "explain": true}"#, "cannot be used with"),
            ("solve", r#"{"target": "0", "output": "a.txt"}"#, "names a file"),
            ("table", r#"{"ranges": ["n=0..9"]}"#, "no `family`"),
        ] {
            assert!(refusal(name, fields).is_some_and(|it| it.contains(cause)), "{fields}");
        }
        assert_eq!(refusal("solve", r#"{"target": "0", "explain": false, "only": "move"}"#), None);
        assert_eq!(refusal("draw", r#"{"target": "0", "where": "n > 1", "from": [1]}"#), None);
    }

    /// Serde ignores a field that it does not know, but none takes an object as its value.
    #[test]
    fn serde_reads_every_flag_by_each_of_its_names() {
        for command in Request::augment_subcommands(clap::Command::new("grundy")).get_subcommands()
        {
            for field in command.get_arguments() {
                let aliases = field.get_all_aliases().unwrap_or_default();
                for key in aliases.into_iter().chain([field.get_id().as_str()]) {
                    let request = json!({ command.get_name(): { key: {} } });
                    assert!(
                        serde_json::from_value::<Request>(request.clone()).is_err(),
                        "{request}"
                    );
                }
            }
        }
    }
}
