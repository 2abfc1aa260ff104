//! Puts the page's modules and styles into one file.
//!
//! The modules import each other by names such as `page/dom.js`, and an import map gives each name
//! its text as a `data:` URL. So the browser links them, and no source is rewritten.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

/// The import map of the scripts among `files`.
pub(super) fn import_map(files: &[(&str, &str)]) -> String {
    let entry = |(path, text): &(&str, &str)| {
        let url = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(text));
        (format!("page/{path}"), Value::from(url))
    };
    let imports = Map::from_iter(files.iter().filter(|(path, _)| path.ends_with(".js")).map(entry));
    json!({ "imports": imports }).to_string()
}

/// The style sheets among `files`, one after another.
pub(super) fn style(files: &[(&str, &str)]) -> String {
    files.iter().filter(|(path, _)| path.ends_with(".css")).map(|(_, text)| *text).collect()
}
