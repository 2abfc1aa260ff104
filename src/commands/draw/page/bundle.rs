//! Joins the page's modules into one script.
//!
//! Each module becomes a block that takes its imports from one shared object and leaves its exports
//! there. That covers what the modules use: `import { a, b } from "./file.js";` with no cycles, and
//! `export` before a declaration whose name no other module exports.

use super::assets;

pub(super) fn script(entry: &str) -> String {
    let mut script = "const shared = {};\n".to_owned();
    add(entry, &mut Vec::new(), &mut script);
    script
}

/// A browser hashes the text with plain line ends, whatever those of the files.
pub(super) fn style(sheets: &[&str]) -> String {
    sheets.iter().flat_map(|&sheet| source(sheet).lines()).flat_map(|line| [line, "\n"]).collect()
}

fn source(path: &str) -> &'static str {
    assets::find(path).unwrap_or_else(|| panic!("the page has no file {path}"))
}

/// Adds a module after all those that it imports.
fn add(path: &str, added: &mut Vec<String>, script: &mut String) {
    if added.iter().any(|known| known == path) {
        return;
    }
    added.push(path.to_owned());
    let (mut body, mut exports) = (String::new(), Vec::new());
    for line in source(path).lines() {
        let mut line = line.replace("import {", "const {");
        if let Some((names, file)) = line.split_once("} from \"") {
            add(&resolved(path, file.trim_end_matches("\";")), added, script);
            line = format!("{names}}} = shared;");
        } else if let Some(declaration) = line.strip_prefix("export ") {
            let mut words = declaration.trim_start_matches("async ").split([' ', '(']);
            exports.extend(words.nth(1).map(str::to_owned));
            line = declaration.to_owned();
        }
        body.extend([&line, "\n"]);
    }
    *script += &format!("{{\n{body}Object.assign(shared, {{ {} }});\n}}\n", exports.join(", "));
}

fn resolved(importer: &str, relative: &str) -> String {
    let mut folders: Vec<_> = importer.split('/').collect();
    folders.pop();
    for step in relative.split('/') {
        match step {
            "." => {}
            ".." => drop(folders.pop()),
            name => folders.push(name),
        }
    }
    folders.join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_cannot_end_its_element_and_no_export_hides_another() {
        let script = script("standalone.js");
        assert!(!script.contains("</script") && !script.contains("<!--"));
        let lists = script.lines().filter_map(|line| line.strip_prefix("Object.assign(shared, {"));
        let mut names: Vec<_> =
            lists.flat_map(|list| list.split([' ', ',', '}', ')', ';'])).collect();
        names.retain(|name| !name.is_empty());
        names.sort_unstable();
        assert!(names.len() > 20 && names.is_sorted_by(|a, b| a < b), "{names:?}");
    }
}
