//! Adjacency lists: a vertex and all its successors, as `a: b c`, as `a b c`, or in a Python `dict`.

use std::borrow::Cow;
use std::io::Write;

use hashbrown::HashSet;

use super::cells::{first_line, in_quotes, trim};
use super::columns::known_ends;
use super::document::excerpt;
use super::export::{Export, is_one_line, word};
use super::scanner::NameScanner;
use super::table::stem;
use super::{Document, Format, json, multiline, separator};
use crate::base::{Error, Result};
use crate::graph::builder::{Builder, Draft};
use crate::graph::names::normalised;
use crate::graph::options::Choice;

const SAMPLE: usize = 100;

/// A first line that networkx skips, and that tells a list with no colons from an edge list.
const DECLARATION: &str = "# adjacency list";

/// Whether the file opens as ours do, or as those of networkx, which gives the time.
pub(super) fn is_declared_bare(document: &Document) -> bool {
    let mut lines = document.text.lines();
    lines.next() == Some(DECLARATION) || lines.next().is_some_and(|line| line.starts_with("# GMT "))
}

/// The vertex before the colon of `line`, and what follows that.
fn split_head(line: &str) -> Option<(Cow<'_, str>, &str)> {
    let (head, length) = in_quotes(line).or_else(|| {
        let length = line.find(':')?;
        Some((trim(&line[..length]).into(), length))
    })?;
    let is_name = !head.is_empty() && (length > head.len() + 1 || !head.contains(['{', '\t', '"']));
    Some((head, line[length..].trim_start().strip_prefix(':')?)).filter(|_| is_name)
}

/// The text from the `{` on, if it starts as `{'a': [` or `moves = {0: [` does.
fn dictionary<'a>(document: &Document<'a>) -> Option<&'a str> {
    let first = document.content().next()?;
    let (before, _) = first.split_once('{')?;
    let text = &document.text[document.offset(first) + before.len()..];
    let (_, value) = split_head(first_line(text[1..].trim_start()))?;
    let is_assigned = before.is_empty() || before.trim_end().ends_with('=');
    (is_assigned && (value.trim_start().starts_with(['[', '{', '(']) || value.contains("set(")))
        .then_some(text)
}

/// Only lists with colons are detected. Those with none are too much like edge lists.
pub(super) fn detect(document: &Document) -> bool {
    let lines: Vec<_> = document.content().take(SAMPLE).collect();
    let rows: Vec<_> = lines.iter().filter_map(|line| split_head(line)).collect();
    let is_set_off = |(_, rest): &&(_, &str)| rest.is_empty() || rest.starts_with([' ', '\t', '[']);
    // `a:b` could be one name, unless `b` has a list of its own.
    let is_head = |word: &str| rows.iter().any(|(head, _)| head == word);
    let chains = rows.iter().all(|(_, rest)| !rest.contains(':'))
        && rows.iter().any(|(_, rest)| rest.split([' ', ',']).next().is_some_and(is_head));
    let listed = if chains { rows.len() } else { rows.iter().filter(is_set_off).count() };
    let is_table =
        rows.iter().all(|(head, _)| head.contains([',', ';']) && !head.contains(['(', '[']))
            && !lines.iter().any(|line| line.starts_with('"'));
    dictionary(document).is_some()
        || multiline::detect(document)
        || 2 * listed > lines.len() && !is_table
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    if let Some(text) = dictionary(document) {
        return read_dictionary(document, text);
    }
    if multiline::detect(document) {
        return multiline::read(document);
    }
    if is_declared_bare(document) {
        return read_bare(document);
    }
    let sample = || document.content().take(SAMPLE);
    let has_colons = 2 * sample().filter_map(split_head).count() > sample().count();
    let is_spaced = |line| split_head(line).is_some_and(|(head, _)| is_phrase(line, &head));
    let blanks_separate = !(has_colons && sample().any(is_spaced));
    let is_verbatim = !has_colons && !separator::rows(document).has_single_quotes;
    let next = if is_verbatim { NameScanner::next_verbatim } else { NameScanner::next };
    let mut builder = Builder::new(document.budget);
    for (line, index) in document.content().zip(0..) {
        let (head, rest) = split_head(line).filter(|_| has_colons).unzip();
        let mut names =
            NameScanner { document, rest: unbracketed(rest.unwrap_or(line)), blanks_separate };
        let Some(head) = head.map(Ok).or_else(|| next(&mut names).transpose()).transpose()? else {
            continue;
        };
        if has_colons && rest.is_none() && line.contains(' ') {
            if index > 0 {
                return Err(document.error(line, "this row has no colon, as the others do"));
            }
            document.skip(line, "a title");
            continue;
        }
        let from = builder.vertex(&normalised(&head))?;
        while let Some(name) = next(&mut names)? {
            let to = builder.vertex(&normalised(&name))?;
            builder.links.add(from, to, true)?;
        }
    }
    document.check_comments(&builder.names)?;
    super::edges::note_lookalikes(document, &builder.names);
    Ok(builder.draft())
}

/// networkx writes names as they are, so only the fact that each has one row shows a split name.
fn read_bare(document: &Document) -> Result<Draft> {
    let (mut builder, mut heads) = (Builder::new(document.budget), HashSet::new());
    for line in multiline::rows(document) {
        let mut names = Vec::new();
        let mut scanner = NameScanner { document, rest: line, blanks_separate: true };
        while let Some(name) = scanner.next_verbatim()? {
            names.push(builder.vertex(&normalised(&name))?);
        }
        let Some((&from, successors)) = names.split_first() else { continue };
        heads.insert(from);
        successors.iter().try_for_each(|&to| builder.links.add(from, to, true))?;
    }
    let stray = (0..builder.names.len() as u32).find(|v| !heads.contains(v));
    if let Some(v) = stray.filter(|_| document.options.format.is_none()) {
        let name = excerpt(builder.names.name(v));
        return Err(Error::input(format!("{name} has no row of its own in {}", document.name))
            .note("a name may have a blank or a comma in it, which this format cannot hold")
            .offer(Choice::Format(Format::Adjlist), "each word as a vertex", ""));
    }
    Ok(builder.draft())
}

/// Whether `head`, which starts `line`, is several bare words, so that only commas separate names.
fn is_phrase(line: &str, head: &str) -> bool {
    line.starts_with(head) && head.split(['(', '[']).next().is_some_and(|start| start.contains(' '))
}

/// A list without the brackets around it, or the dash that stands for none.
fn unbracketed(list: &str) -> &str {
    let list = trim(list).trim_end_matches([',', ';']);
    let inside = |open, close| {
        list.strip_prefix(open)?.strip_suffix(close).filter(|inside: &&str| !inside.contains(open))
    };
    inside('[', ']').or_else(|| inside('{', '}')).unwrap_or(if ["-", "∅"].contains(&list) {
        ""
    } else {
        list
    })
}

fn read_dictionary<'a>(document: &'a Document<'a>, text: &'a str) -> Result<Draft> {
    let mut scanner = NameScanner { document, rest: &text[1..], blanks_separate: true };
    let (mut builder, mut keys) = (Builder::new(document.budget), Vec::new());
    while !scanner.accept("}") {
        let key = scanner.item()?;
        let from = builder.vertex(&key)?;
        keys.push(key);
        if !scanner.accept(":") {
            return Err(scanner.expected("`:`"));
        } else if scanner.accept("set()") {
            continue;
        }
        let brackets = [("[", "]"), ("{", "}"), ("(", ")")];
        let closing = brackets.into_iter().find(|(opening, _)| scanner.accept(opening));
        let (_, closing) = closing.ok_or_else(|| scanner.expected("a list of successors"))?;
        while !scanner.accept(closing) {
            let to = builder.vertex(&scanner.item()?)?;
            builder.links.add(from, to, true)?;
        }
    }
    scanner.finish()?;
    let are_fields = known_ends(&keys).is_some() || keys.iter().any(|key| json::is_link_key(key));
    if are_fields && builder.names.len() > keys.len() && document.options.format.is_none() {
        let help = "lists of nodes, links or columns must be plain JSON";
        return Err(vertices_or_fields(document, text).help(help));
    }
    check_keys(document, text, &keys, builder.draft())
}

/// Fails unless the `keys` of the map at `text` are plainly vertices of `draft`: one of them is a
/// successor too, or each is a name of the same kind as some successor.
pub(super) fn check_keys(
    document: &Document,
    text: &str,
    keys: &[Cow<str>],
    draft: Draft,
) -> Result<Draft> {
    let targets: HashSet<_> = draft.batches.iter().flatten().map(|&(_, to)| to).collect();
    let is_target = |key: &Cow<str>| draft.names.find(key).is_some_and(|v| targets.contains(&v));
    let are_alike = || {
        let names: Vec<_> = targets.iter().map(|&v| draft.names.name(v)).collect();
        let stems: HashSet<_> = names.iter().filter_map(|name| stem(name)).collect();
        keys.iter().all(|key| stem(key).is_some_and(|stem| stems.contains(stem)))
    };
    let is_given = matches!(document.options.format, Some(Format::Adjacency | Format::Adjlist));
    if is_given || targets.is_empty() || keys.iter().any(is_target) || are_alike() {
        return Ok(draft);
    }
    Err(vertices_or_fields(document, text).help("a graph has `nodes` and `links`"))
}

fn vertices_or_fields(document: &Document, text: &str) -> Error {
    let reading = "each key as a vertex with its successors";
    let error = document.error(&text[..1], "these keys could be vertices, or the names of lists");
    error.offer(Choice::Format(Format::Adjacency), reading, "")
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    graph.check_names("an adjacency list", is_one_line)?;
    graph.each_vertex(|v| {
        write!(out, "{}:", word(&graph.name(v)))?;
        for &to in graph.digraph().successors(v) {
            write!(out, " {}", word(&graph.name(to)))?;
        }
        writeln!(out)
    })
}

pub(super) fn write_bare(graph: &Export, out: &mut dyn Write) -> Result<()> {
    // networkx knows no quotes, and takes any `#` for the start of a comment.
    graph.check_names("adjlist", |name| !name.is_empty() && word(name) == name)?;
    writeln!(out, "{DECLARATION}")?;
    graph.each_vertex(|v| {
        write!(out, "{}", graph.name(v))?;
        graph
            .digraph()
            .successors(v)
            .iter()
            .try_for_each(|&to| write!(out, " {}", graph.name(to)))?;
        writeln!(out)
    })
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{arc_list, assert_read, assert_refused, read_with};
    use crate::graph::{Format, ReadOptions};

    #[test]
    fn lists_read_the_same_however_they_are_written() {
        for text in [
            "a: b c\nb: c\nc:\n",
            "My moves\n# all\na : b, c # two\r\nb: c\r\nc: -\r\n",
            "a:b,c\nb:c\n",
            "a: [b, c]\nb: {c}\nc: []\n",
            "{'a': ['b', 'c'], 'b': ('c',), 'c': set()}",
            "moves = {\n  \"a\": {\"b\", \"c\"},  # two\n  \"b\": [\"c\"],\n}\n",
        ] {
            assert_read(&[(text, "a>b a>c b>c")]);
        }
        let options = ReadOptions { format: Some(Format::Adjacency), ..ReadOptions::default() };
        assert_eq!(
            arc_list(&read_with("1 2 3\n2,3\n4\n", &options).unwrap().graph),
            "1>2 1>3 2>3 4"
        );
    }

    #[test]
    fn names_may_hold_spaces_commas_and_colons() {
        assert_read(&[
            ("New York: San José, Rome\nRome:\n", "New York>San José New York>Rome"),
            ("(0, 1): (0, 0) (1, 0)\n", "(0, 1)>(0, 0) (0, 1)>(1, 0)"),
            ("{(0, 1): [(0, 0)]}", "(0, 1)>(0, 0)"),
            ("x:a x:b\nx:b x:c\n", "x:a>x:b x:b>x:c"),
            ("# adjacency list\n'q' q\nq\n", "'q'>q"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("a: b\nb: c\nc d\n", 3, "no colon"),
            ("..: #. .#\n#.: ##\n.#: ##\n", 2, "`comments: false`"),
            ("a: b\nb: [c, d\n", 2, "never closed"),
            ("{'a': ['b'],\n'b': ['c'", 2, "end of the file"),
            ("{'source': [0, 1], 'target': [1, 2]}", 1, "names of lists"),
            ("{'left': [0, 1, 2], 'right': [1, 2]}", 1, "names of lists"),
            ("{'a': {'b': 1}}", 1, "expected a vertex"),
        ]);
    }
}
