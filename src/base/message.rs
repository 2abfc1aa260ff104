//! Text for users that points to settings and commands, which each front end spells in its own way.

use serde_json::Value;

/// Something that the user could give.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Hint {
    /// A field of a request. Its value is null where any will do.
    Setting {
        name: &'static str,
        value: Value,
    },
    Command {
        name: &'static str,
        argument: Option<String>,
    },
}

/// How a front end writes a hint: `--only value`, or `only="value"`.
pub(crate) type Spelling = fn(&Hint) -> String;

pub(crate) fn setting(name: &'static str) -> Hint {
    setting_to(name, Value::Null)
}

pub(crate) fn setting_to(name: &'static str, value: impl Into<Value>) -> Hint {
    Hint::Setting { name, value: value.into() }
}

pub(crate) fn command(name: &'static str) -> Hint {
    Hint::Command { name, argument: None }
}

pub(crate) fn command_on(name: &'static str, argument: impl Into<String>) -> Hint {
    Hint::Command { name, argument: Some(argument.into()) }
}

/// The spelling of the Rust interface, which has methods for only a few settings.
pub(crate) fn rust_spelling(hint: &Hint) -> String {
    match hint {
        Hint::Setting { name: name @ ("time" | "memory"), .. } => format!("Budget::with_{name}"),
        Hint::Setting { name: "rules", .. } => "Solver::load_rules".to_owned(),
        Hint::Setting { name, value: Value::Null } => (*name).to_owned(),
        Hint::Setting { name, value } => format!("{name}: {value}"),
        Hint::Command { name, argument: None } => format!("grundy {name}"),
        Hint::Command { name, argument: Some(argument) } => format!("grundy {name} {argument}"),
    }
}

/// Words and hints. [`message!`] joins them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Message {
    words: String,
    /// Each with its place in the words.
    hints: Vec<(usize, Hint)>,
}

impl Message {
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        let Self { words, hints } = more.into();
        self.hints.extend(hints.into_iter().map(|(place, hint)| (self.words.len() + place, hint)));
        self.words.push_str(&words);
        self
    }

    pub fn spelt(&self, spelling: Spelling) -> String {
        let mut text = self.words.clone();
        for (place, hint) in self.hints.iter().rev() {
            text.insert_str(*place, &format!("`{}`", spelling(hint)));
        }
        text
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(words: T) -> Self {
        Self { words: words.into(), hints: Vec::new() }
    }
}

impl From<Hint> for Message {
    fn from(hint: Hint) -> Self {
        Self { words: String::new(), hints: vec![(0, hint)] }
    }
}

/// `message!["search for longer with ", setting("time")]`.
macro_rules! message {
    ($($piece:expr),+ $(,)?) => { $crate::base::message::Message::default()$(.then($piece))+ };
}
pub(crate) use message;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_hints_are_spelt() {
        let said = message!["`--time` is ", setting("time"), setting_to("only", "value"), "."];
        assert_eq!(said.spelt(rust_spelling), "`--time` is `Budget::with_time``only: \"value\"`.");
    }
}
