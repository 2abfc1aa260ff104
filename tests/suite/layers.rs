//! The rules of the architecture, checked on the text of the sources.

use std::fs;
use std::path::Path;

use crate::testing::files_under;

/// What only `base::platform` and the front ends may name.
const SYSTEM_FACILITIES: &[&str] = &[
    "std::thread",
    "process::id",
    "SystemTime",
    "is_x86_feature_detected",
    "is_aarch64_feature_detected",
    "libc::",
    "memmap2",
    "memory_stats",
    "rayon",
    "sysinfo",
    "web_time",
];

/// A source file, without its comments and its tests.
struct Source {
    /// From `src/`.
    path: String,
    /// With every string literal taken out.
    code: String,
    strings: Vec<String>,
}

impl Source {
    fn new(path: &str, text: &str) -> Self {
        let mut rest = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
        let (mut code, mut strings) = (String::new(), Vec::new());
        while let Some(first) = rest.chars().next() {
            let length = if rest.starts_with("//") {
                rest.find('\n').unwrap_or(rest.len())
            } else if let Some(length) = string_length(rest) {
                strings.push(rest[..length].to_owned());
                length
            } else if let Some(quote) = ["'\"'", "'\\\"'"].iter().find(|it| rest.starts_with(*it)) {
                quote.len()
            } else {
                code.push(first);
                first.len_utf8()
            };
            rest = &rest[length..];
        }
        Self { path: path.to_owned(), code, strings }
    }

    fn layer(&self) -> &str {
        self.path.split(['/', '.']).next().unwrap_or_default()
    }

    /// The first name of each path from the crate's root. It is empty for `crate::{..}`.
    fn imports(&self) -> impl Iterator<Item = &str> {
        let to_root = "super::".repeat(self.path.trim_end_matches("/mod.rs").split('/').count());
        let paths: Vec<_> =
            self.code.split("crate::").skip(1).chain(self.code.split(&to_root).skip(1)).collect();
        paths.into_iter().filter_map(|path| path.split(|c: char| !c.is_alphanumeric()).next())
    }

    fn system_facilities(&self) -> impl Iterator<Item = &str> {
        let reads_clock = |statement: &str| {
            statement.split_once("time::").is_some_and(|(_, names)| {
                names.starts_with("Instant") || names.starts_with('{') && names.contains("Instant")
            })
        };
        let clock = self.code.split(';').any(reads_clock).then_some("std::time::Instant");
        SYSTEM_FACILITIES.iter().copied().filter(|name| self.code.contains(name)).chain(clock)
    }

    fn strings_with_flags(&self) -> impl Iterator<Item = &str> {
        let is_flag = |word: &str| {
            word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_lowercase))
        };
        let has_flag = move |text: &&str| {
            text.split([' ', '`', '"', '(', '\n']).any(is_flag)
                || text
                    .split("`-")
                    .skip(1)
                    .any(|after| matches!(after.as_bytes(), [b'a'..=b'z', b'`' | b' ', ..]))
        };
        self.strings.iter().map(String::as_str).filter(has_flag)
    }
}

/// The length of the string literal that `code` starts with, if it starts with one.
fn string_length(code: &str) -> Option<usize> {
    if let Some(raw) = code.strip_prefix('r') {
        let hashes = &raw[..raw.len() - raw.trim_start_matches('#').len()];
        let inside = raw[hashes.len()..].strip_prefix('"')?;
        return Some(inside.find(&format!("\"{hashes}"))? + 2 * hashes.len() + 3);
    }
    let mut is_escaped = false;
    let end = code.strip_prefix('"')?.find(|c| {
        let is_end = c == '"' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_end
    });
    Some(end? + 2)
}

/// The top modules, in the order in which `src/lib.rs` declares them.
fn layers() -> Vec<&'static str> {
    let declared = |line: &'static str| line.strip_prefix("mod ")?.strip_suffix(';');
    include_str!("../../src/lib.rs").lines().filter_map(declared).collect()
}

/// Asserts that `faults` finds nothing in any file below the front ends.
fn assert_none(rule: &str, faults: impl Fn(&Source) -> Vec<&str>) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let is_test = |path: &str| path.split(['/', '.']).any(|name| name == "tests");
    let sources: Vec<_> = files_under(&root)
        .iter()
        .filter(|path| path.ends_with(".rs") && !is_test(path))
        .map(|path| Source::new(path, &fs::read_to_string(root.join(path)).unwrap()))
        .filter(|source| !["frontends", "lib", "main"].contains(&source.layer()))
        .collect();
    assert!(sources.len() > 100);
    let mut found = Vec::new();
    for source in &sources {
        found.extend(faults(source).iter().map(|fault| format!("src/{}: {fault}", source.path)));
    }
    assert!(found.is_empty(), "{rule}:\n{}", found.join("\n"));
}

#[test]
fn a_module_uses_only_those_before_it() {
    let layers = layers();
    assert_none("name an earlier module, and not the crate's exports", |source| {
        let own = layers.iter().position(|&layer| layer == source.layer()).unwrap();
        source.imports().filter(|import| !layers[..=own].contains(import)).collect()
    });
}

#[test]
fn only_the_platform_module_asks_the_system() {
    assert_none("go through `base::platform`", |source| {
        source.system_facilities().filter(|_| !source.path.starts_with("base/platform/")).collect()
    });
}

#[test]
fn only_the_front_ends_name_flags() {
    assert_none("use a hint from `base::message`", |source| source.strings_with_flags().collect());
}

#[test]
fn faults_are_found_in_code_and_not_in_comments() {
    let text = r##"
        use std::time::{Duration, Instant}; // crate::laws, rayon, "--memory"
        use super::super::rules::Module;
        const QUOTE: char = '"';
        const TEXTS: [&str; 4] = ["\" // try `--time 5`", r#"a "--b"#, "give `-o`", "crate::games a -- b"];
        fn f() { crate::planner::solve(libc::getpid()) }
    "##;
    let source = Source::new("graph/load.rs", text);
    assert_eq!(Vec::from_iter(source.imports()), ["planner", "rules"]);
    assert_eq!(Vec::from_iter(source.system_facilities()), ["libc::", "std::time::Instant"]);
    assert_eq!(source.strings_with_flags().count(), 3);
}
