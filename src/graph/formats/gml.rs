//! GML: keys, each followed by a number, a string or a list of more keys in square brackets.

use std::borrow::Cow;
use std::io::Write;

use super::Document;
use super::cells::first_line;
use super::document::{MAX_DEPTH, excerpt};
use super::export::Export;
use super::id_builder::{IdBuilder, escaped, unescaped};
use crate::base::Result;
use crate::graph::builder::Draft;

/// Whether `graph [` comes first, or after a few keys such as `Creator`.
pub(super) fn detect(document: &Document) -> bool {
    let mut tokens = Tokens { document, rest: document.text };
    let mut entries = std::iter::from_fn(|| tokens.entry(None).ok().flatten()).take(10);
    entries
        .find(|&(_, value)| value == "[")
        .is_some_and(|(key, _)| key.eq_ignore_ascii_case("graph"))
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let mut tokens = Tokens { document, rest: document.text };
    let mut draft = None;
    while let Some((key, value)) = tokens.entry(None)? {
        if !key.eq_ignore_ascii_case("graph") || value != "[" {
            tokens.skip(value, 1)?;
        } else if draft.replace(graph(&mut tokens, value)?).is_some() {
            let error = document.error(key, "a second graph starts here");
            return Err(error.help("put each graph in a file of its own"));
        }
    }
    draft.ok_or_else(|| document.error(document.end(), "the file ends with no `graph [`"))
}

fn graph<'a>(tokens: &mut Tokens<'a>, opening: &'a str) -> Result<Draft> {
    let document = tokens.document;
    let (mut builder, mut directed) = (IdBuilder::new(document), None);
    while let Some((key, value)) = tokens.entry(Some(opening))? {
        let lacks = |what| document.error(key, format!("this {key} has no `{what}`"));
        if key.eq_ignore_ascii_case("node") && value == "[" {
            let [id, label, name] = tokens.fields(value, ["id", "label", "name"])?;
            let v = builder.declare(&id.ok_or_else(|| lacks("id"))?, key)?;
            builder.label(v, label.or(name).unwrap_or_default());
        } else if key.eq_ignore_ascii_case("edge") && value == "[" {
            let [from, to] = tokens.fields(value, ["source", "target"])?;
            let ends = (from.ok_or_else(|| lacks("source"))?, to.ok_or_else(|| lacks("target"))?);
            builder.link([&ends.0, &ends.1], None, key)?;
        } else if key.eq_ignore_ascii_case("directed") {
            directed = Some(match &*content(value).to_lowercase() {
                "1" | "true" => true,
                "0" | "false" => false,
                _ => return Err(document.error(value, "`directed` is 0 or 1")),
            });
        } else {
            tokens.skip(value, 2)?;
        }
    }
    if directed.is_none() {
        document.note("there is no `directed 1`, so each edge is an arc both ways");
    }
    builder.finish(directed == Some(true))
}

/// A value without its quotes.
fn content(value: &str) -> Cow<'_, str> {
    value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(value.into(), unescaped)
}

struct Tokens<'a> {
    document: &'a Document<'a>,
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    /// A bracket, a word, or a string with its quotes. It is empty at the end.
    fn next(&mut self) -> Result<&'a str> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest[first_line(self.rest).len()..].trim_start();
        }
        let rest = self.rest;
        let length = match rest.as_bytes() {
            [b'[' | b']', ..] => 1,
            [b'"', ..] => {
                let unclosed = || self.document.error(&rest[..1], "this quote is never closed");
                2 + rest[1..].find('"').ok_or_else(unclosed)?
            }
            _ => rest.find(|c: char| c.is_whitespace() || "[]\"".contains(c)).unwrap_or(rest.len()),
        };
        self.rest = &rest[length..];
        Ok(&rest[..length])
    }

    /// The next key and value of the list that starts at `opening`, or of the file.
    fn entry(&mut self, opening: Option<&str>) -> Result<Option<(&'a str, &'a str)>> {
        let document = self.document;
        let key = match (self.next()?, opening) {
            ("", None) | ("]", Some(_)) => return Ok(None),
            ("", Some(opening)) => {
                let message = format!(
                    "the file ends before the `[` of line {} is closed",
                    document.line(opening)
                );
                return Err(document.error(document.end(), message));
            }
            (key, _) if key.starts_with(|c: char| c.is_alphabetic() || c == '_') => key,
            (other, _) => {
                return Err(
                    document.error(other, format!("expected a key, and found {}", excerpt(other)))
                );
            }
        };
        match self.next()? {
            "" | "]" => Err(document.error(key, format!("{} has no value", excerpt(key)))),
            value => Ok(Some((key, value))),
        }
    }

    /// Passes over what is in `value`, if that opens a list at this `depth`.
    fn skip(&mut self, value: &'a str, depth: usize) -> Result<()> {
        if value != "[" {
            return Ok(());
        } else if depth > MAX_DEPTH {
            return Err(self
                .document
                .error(value, format!("lists can be nested at most {MAX_DEPTH} deep")));
        }
        while let Some((_, inner)) = self.entry(Some(value))? {
            self.skip(inner, depth + 1)?;
        }
        Ok(())
    }

    /// The values of these `keys` in the list that starts at `opening`.
    fn fields<const N: usize>(
        &mut self,
        opening: &'a str,
        keys: [&str; N],
    ) -> Result<[Option<Cow<'a, str>>; N]> {
        let mut values = [const { None }; N];
        while let Some((key, value)) = self.entry(Some(opening))? {
            match keys.iter().position(|wanted| wanted.eq_ignore_ascii_case(key)) {
                Some(at) if value != "[" => values[at] = Some(content(value)),
                _ if ["node", "edge"].contains(&key) && value == "[" => {
                    let message = format!(
                        "the `[` of line {} is not closed before this",
                        self.document.line(opening)
                    );
                    return Err(self.document.error(key, message));
                }
                _ => self.skip(value, 3)?,
            }
        }
        Ok(values)
    }
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    graph.check_names("GML", |name| !name.is_empty() && !name.contains('\0'))?;
    let directed = graph.graph.is_directed();
    writeln!(out, "graph [\n  directed {}", u8::from(directed))?;
    graph.each_vertex(|v| {
        let label = escaped(&graph.name(v), |c| matches!(c, ' '..='~'));
        write!(out, "  node [ id {v} label \"{label}\"")?;
        graph.literals(v).try_for_each(|(name, value)| write!(out, " {name} {value}"))?;
        writeln!(out, " ]")
    })?;
    graph.each_link(directed, |from, to| writeln!(out, "  edge [ source {from} target {to} ]"))?;
    Ok(writeln!(out, "]")?)
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn nodes_and_edges_are_found_among_the_rest() {
        let nodes = "node [ id 1 label \"&#233;]\" graphics [ id 7 ] ] node[id 2 label \"b\"]";
        assert_read(&[
            (
                &format!("Creator \"x\"\ngraph\n[ {nodes} edge [ source 1 target 2 ] directed 1 ]"),
                "é]>b",
            ),
            ("# c\ngraph [ edge [ target 1 source 2 ] node [ id 1 ] node [ id 2 ] ]", "2>1 1>2"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("graph [\nnode [ id 1 ]\n", 2, "`[` of line 1"),
            ("graph [\nnode [ id 1\nnode [ id 2 ] ] ]\n", 3, "`[` of line 2"),
            ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]", 3, "`2` is not declared"),
            ("graph [\nedge [ source 1 ]\n]", 2, "no `target`"),
            ("graph [\nnode [ id 1 ] node [ id 1 ]\n]", 2, "twice"),
            ("graph [ ]\ngraph [ ]", 2, "second graph"),
            (&format!("graph [{}", "a [".repeat(100_000)), 1, "nested"),
        ]);
    }
}
