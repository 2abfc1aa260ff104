//! JSON: nodes and links as networkx, D3, Cytoscape and Graphviz have them, a list of arcs, a data
//! frame, or an object that lists each vertex's successors.

mod records;
mod text;

use std::borrow::Cow;
use std::io::Write;

use hashbrown::HashSet;
use serde_json::Value;

use super::columns::{heading_key, known_ends, which_columns};
use super::document::excerpt;
use super::edges::numbers::renumber;
use super::export::Export;
use super::{Document, Format, adjacency};
use crate::base::Result;
use crate::graph::builder::{Builder, Draft};
use crate::graph::names::{Names, number};
use crate::graph::options::Choice;
use records::Records;
use text::Json;

const LINK_KEYS: [&str; 5] = ["links", "edges", "arcs", "moves", "e"];
const NODE_KEYS: [&str; 5] = ["nodes", "vertices", "positions", "states", "v"];
const ID_KEYS: [&str; 2] = ["id", "key"];

type Entries<'a> = [(Cow<'a, str>, Json<'a>)];

pub(super) fn detect(document: &Document) -> bool {
    let start: String = document.text.chars().filter(|c| !c.is_whitespace()).take(2).collect();
    ["{\"", "{}", "[[", "[{", "[]", "[\""].contains(&&*start)
}

pub(super) fn is_link_key(key: &str) -> bool {
    key == "E" || key.len() > 1 && LINK_KEYS.contains(&key)
}

/// Whether the whole text is valid JSON, and not a Python literal that starts alike.
pub(super) fn is_whole(document: &Document) -> bool {
    detect(document) && text::values(document).is_ok()
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let text = text::without_infinities(document.text);
    let plain = Document::new(document.name, &text, document.options, document.budget);
    let draft = read_values(&plain, &text::values(&plain)?)?;
    document.adopt_notes(plain);
    Ok(draft)
}

fn read_values<'a>(document: &'a Document<'a>, values: &[Json<'a>]) -> Result<Draft> {
    let mut records = Records::new(document);
    match *values {
        [list] if list.is_list() && !list.items().any(Json::is_scalar) => {
            let first = list.items().next().filter(|row| row.is_list());
            let mut headings = first.map(texts).unwrap_or_default();
            if !document.options.header.unwrap_or(known_ends(&headings).is_some()) {
                headings.clear();
            }
            if let Some(row) = first.filter(|_| !headings.is_empty()) {
                let recurs = |other| texts(other).iter().any(|name| headings.contains(name));
                if document.options.header.is_none() && list.items().skip(1).any(recurs) {
                    return Err(document
                        .error(row.0, "this row could be a header, or an arc")
                        .offer(Choice::Header(true), "it as a header", row.0)
                        .offer(Choice::Header(false), "it as an arc", row.0));
                }
                document.skip(row.0, "a header");
            }
            records.link_rows(list.items().skip(usize::from(!headings.is_empty())), &headings)?;
        }
        [top] if top.is_object() && !is_record(top) => return read_object(document, top),
        _ => records.link_rows(values.iter().copied(), &[])?,
    }
    records.finish(true)
}

fn texts(list: Json) -> Vec<String> {
    list.items().map(|item| item.string().unwrap_or(item.0.into()).into_owned()).collect()
}

fn is_record(object: Json) -> bool {
    let (keys, values): (Vec<_>, Vec<_>) = object.entries().into_iter().unzip();
    known_ends(&keys).is_some_and(|[from, _]| values[from].is_scalar())
}

fn read_object<'a>(document: &'a Document<'a>, top: Json<'a>) -> Result<Draft> {
    let mut entries = top.entries();
    let elements = entries.iter().find(|(key, value)| key == "elements" && value.is_object());
    entries.extend(elements.map(|(_, value)| value.entries()).unwrap_or_default());
    let all = |keys: &'static [&str]| {
        let is_it = move |key: &str| keys.iter().any(|own| own.eq_ignore_ascii_case(key));
        entries.iter().filter(move |(key, value)| is_it(key) && value.is_list()).map(|it| it.1)
    };
    let field = |key: &str| entries.iter().find(|(own, _)| own == key).map(|it| it.1);
    let is_nested = |list: &Json| list.items().next().is_some_and(|item| !item.is_scalar());
    let (nodes, lists) = (all(&NODE_KEYS).next(), has_key_as_item(document, &entries));
    let links =
        all(&LINK_KEYS).find(|list| is_nested(list) || list.items().next().is_none() && !lists);
    let directed = match field("directed").filter(|value| value.is_scalar()).map(|value| value.0) {
        Some(word @ ("true" | "false")) => Some(word == "true"),
        Some(other) => return Err(document.error(other, "`directed` is `true` or `false`")),
        None => None,
    };
    let count = entries.iter().find(|(key, _)| nodes.is_none() && is_count_key(key));
    let count = count.and_then(|(_, value)| Some((value.0, number(&value.name(document).ok()?)?)));
    let mut records = Records::new(document);
    if let Some(subgraphs) = field("_subgraph_cnt").and_then(|count| count.0.parse().ok()) {
        // Graphviz lists its subgraphs first, and gives an end by its place among all objects.
        let nodes = field("objects").into_iter().flat_map(Json::items).skip(subgraphs);
        records.declare(nodes, &[])?;
        for edge in field("edges").into_iter().flat_map(Json::items) {
            let lacking = || document.error(edge.0, "an edge needs a `tail` and a `head`");
            let ends = edge.field(&["tail"]).zip(edge.field(&["head"])).ok_or_else(lacking)?;
            records.link(ends.into(), subgraphs)?;
        }
    } else if let Some(links) = links {
        if let Some(other) = all(&LINK_KEYS).find(|other| other.0 != links.0) {
            return Err(document.error(other.0, "this is a second list of links, unlike the first"));
        }
        records.declare(nodes.into_iter().flat_map(Json::items), &ID_KEYS)?;
        records.link_rows(links.items(), &[])?;
        if nodes.is_none() && count.is_none() && entries.len() > 1 {
            document.note("there are no `nodes`, so only the ends of links are vertices");
        }
    } else if let Some((nodes, rows)) = nodes.filter(is_nested).zip(field("adjacency")) {
        records.declare(nodes.items(), &ID_KEYS)?;
        if rows.items().count() != nodes.items().count() {
            return Err(document.error(rows.0, "`adjacency` needs one list for each node"));
        }
        for (from, row) in (0..).zip(rows.items()) {
            row.items().try_for_each(|to| records.link_from(from, to))?;
        }
        // Each edge is listed at both its ends.
        let mut draft = records.finish(true)?;
        if directed == Some(false) {
            draft.undirect(true, document.budget)?;
        }
        return Ok(draft);
    } else if let Some(nodes) = nodes.filter(is_nested) {
        return Err(document.error(nodes.0, "the object has nodes, and no `links` or `edges`"));
    } else {
        return read_frame(document, top, &entries, lists);
    }
    if directed.or(document.options.directed).is_none() {
        document.note("there is no `directed`, so each link goes as it is written");
    }
    let draft = records.finish(directed.unwrap_or(true))?;
    match count {
        Some((place, count)) => with_vertex_count(document, draft, place, count),
        None => Ok(draft),
    }
}

/// Whether `key` is `n`, `order`, `nodes`, `num_nodes`, `vertexCount` or the like.
fn is_count_key(key: &str) -> bool {
    let key = heading_key(key);
    let noun = key.strip_suffix("count").unwrap_or(&key);
    let is_noun = |word: &str| NODE_KEYS.contains(&word) || ["node", "vertex"].contains(&word);
    let prefixes = ["", "n", "nb", "num", "numberof"];
    ["n", "order"].contains(&noun)
        || prefixes.iter().any(|prefix| noun.strip_prefix(prefix).is_some_and(is_noun))
}

/// Adds the isolated vertices that a `count` implies. They are numbered from 0, or from 1 if a link
/// names the vertex `count`.
fn with_vertex_count(
    document: &Document,
    mut draft: Draft,
    place: &str,
    count: u32,
) -> Result<Draft> {
    let (count, named) = (document.check_declared(place, count.into())?, draft.names.len());
    if named == count as usize {
        return Ok(draft);
    }
    let first = u32::from(draft.names.find(&count.to_string()).is_some());
    let range = first..first + count;
    let vertex = |v| Some(number(&draft.names.name(v)).filter(|n| range.contains(n))? - first);
    let Some(vertices) = (0..named as u32).map(vertex).collect::<Option<Vec<_>>>() else {
        let message = format!(
            "this promises {count} vertices, and the links name {named} that are not numbered so"
        );
        return Err(document.error(place, message).help("list the vertices under `nodes`"));
    };
    for arcs in draft.batches.iter_mut().chain([&mut draft.undirected]) {
        renumber(arcs, |v| vertices[v as usize]);
    }
    document.note(format!("the count gives the vertices {first} to {}", range.end - 1));
    Ok(Draft { names: Names::Range(range), ..draft })
}

/// Whether each value is a list of names, and some name is itself a key, as in lists of successors.
fn has_key_as_item(document: &Document, entries: &Entries) -> bool {
    let keys: HashSet<_> = entries.iter().map(|(key, _)| &**key).collect();
    let is_key = |item: Json| item.name(document).is_ok_and(|name| keys.contains(&*name));
    let is_of_names = |list: Json| list.is_list() && !list.items().take(1).any(Json::is_object);
    entries.iter().all(|it| is_of_names(it.1)) && entries.iter().any(|it| it.1.items().any(is_key))
}

/// A data frame in any orientation of pandas, unless the object lists successors.
fn read_frame<'a>(
    document: &'a Document<'a>,
    top: Json<'a>,
    entries: &Entries<'a>,
    has_key_as_item: bool,
) -> Result<Draft> {
    let (keys, values): (Vec<_>, Vec<_>) = entries.iter().cloned().unzip();
    let mut records = Records::new(document);
    let data = top.field(&["data"]).filter(|data| !data.items().any(Json::is_scalar));
    let length = |column: &Json| column.items().count();
    let first_length = values.first().map_or(0, length);
    let are_columns =
        values.len() > 1 && first_length > 0 && values.iter().all(|it| length(it) == first_length);
    let is_named = known_ends(&keys).is_some() || keys == ["0", "1"];
    if document.options.format == Some(Format::Adjacency) {
        return successor_lists(document, top, entries);
    } else if let Some((data, about)) = data.zip(top.field(&["columns", "schema"])) {
        let headings = if about.is_list() { texts(about) } else { Vec::new() };
        records.link_rows(data.items(), &headings)?;
    } else if values.first().is_some_and(|first| is_row(*first)) {
        records.link_rows(values.into_iter(), &[])?;
    } else if !are_columns || has_key_as_item && !is_named && document.options.columns.is_none() {
        return successor_lists(document, top, entries);
    } else {
        let first: Vec<_> = values.iter().flat_map(|column| column.items().next()).collect();
        let is_certain = known_ends(&keys).is_some() && !has_key_as_item || values[0].is_object();
        if !is_certain && document.options.columns.is_none() {
            let error = which_columns(&keys, &Vec::from_iter(first.iter().map(|cell| cell.0)));
            let lists = Choice::Format(Format::Adjacency);
            let error = error.offer(lists, "each key as a vertex with its successors", "");
            return Err(error.at(document.place(&top.0[..1])));
        }
        let [from, to] = records::ends(document, &keys, &first)?.map(|at| values[at]);
        let rows = |column: Json<'a>| column.entries().into_iter().map(|(row, _)| row);
        if !rows(from).eq(rows(to)) {
            return Err(document.error(to.0, "this column has other rows than the first"));
        }
        from.items().zip(to.items()).try_for_each(|ends| records.link(ends.into(), 0))?;
    }
    records.finish(true)
}

/// Whether `object` has the headings of the ends for keys.
fn is_row(object: Json) -> bool {
    let (keys, values): (Vec<_>, Vec<_>) = object.entries().into_iter().unzip();
    known_ends(&keys).is_some_and(|[from, _]| !values[from].is_object())
}

fn successor_lists(document: &Document, top: Json, entries: &Entries) -> Result<Draft> {
    let mut builder = Builder::new(document.budget);
    let has_tuples = entries.iter().any(|(key, _)| key.starts_with('('));
    for (key, list) in entries {
        if !list.is_list() || !has_tuples && !list.items().all(Json::is_scalar) {
            return Err(document
                .error(list.0, format!("{} is not a list of successors", excerpt(key)))
                .note("a graph has `nodes` and `links`, or a list of names for each vertex"));
        }
        builder.vertex(key)?;
        list.items().try_for_each(|to| builder.link(key, &to.name(document)?, true))?;
    }
    let keys: Vec<_> = entries.iter().map(|(key, _)| key.clone()).collect();
    adjacency::check_keys(document, top.0, &keys, builder.draft())
}

/// networkx reads the arcs from `edges`, and before version 3.6 from `links`, so both are there.
pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    let directed = graph.graph.is_directed();
    let id = |v| Value::from(graph.name(v));
    write!(out, r#"{{"directed": {directed}, "multigraph": false, "graph": {{}}, "nodes": ["#)?;
    graph.each_vertex(|v| {
        write!(out, "{}\n  {{\"id\": {}", if v == 0 { "" } else { "," }, id(v))?;
        graph.literals(v).try_for_each(|(name, value)| write!(out, r#", "{name}": {value}"#))?;
        write!(out, "}}")
    })?;
    for key in ["edges", "links"] {
        write!(out, "\n], \"{key}\": [")?;
        let mut comma = "";
        graph.each_link(directed, |from, to| {
            let comma = std::mem::replace(&mut comma, ",");
            write!(out, "{comma}\n  {{\"source\": {}, \"target\": {}}}", id(from), id(to))
        })?;
    }
    Ok(writeln!(out, "\n]}}")?)
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn every_usual_shape_is_read() {
        assert_read(&[
            (
                r#"{"links": [{"source": 1, "target": "2"}], "nodes": [{"id": "1"}, {"id": 2}, {"id": 3}]}"#,
                "1>2 3",
            ),
            (
                r#"{"edges": [{"source": [0, 1], "target": 2.0}], "directed": false}"#,
                "(0, 1)>2 2>(0, 1)",
            ),
            (
                r#"{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0}]}"#,
                "b>a",
            ),
            (r#"{"nodes": ["a", "b"], "edges": [["a", "b", {"w": 1}]]}"#, "a>b"),
            (r#"[{"from": "a", "to": "b"}, {"data": {"source": "b", "target": "c"}}]"#, "a>b b>c"),
            ("[[1, 2], [2, 3]]", "1>2 2>3"),
            (r#"[{"from": "\"NaN", "to": "b", "x": NaN, "y": -Infinity}]"#, "\"NaN>b"),
            (r#"{"a": ["b", 1], "c": []}"#, "a>b a>1 c"),
            (r#"{"start": ["left", "end"], "left": []}"#, "start>left start>end"),
            (r#"{"0": [1, 2], "3": [4]}"#, "0>1 0>2 3>4"),
            (r#"{"n": 3, "edges": [[0, 1]]}"#, "0>1 2"),
            (r#"{"num_nodes": 3, "edges": [[3, 1]], "directed": false}"#, "1>3 3>1 2"),
            (r#"{"V": 2, "E": []}"#, "0 1"),
            (r#"{"n": 2, "edges": [["a", "b"]]}"#, "a>b"),
        ]);
    }

    #[test]
    fn what_other_programs_write_is_read() {
        for text in [
            r#"{"source": ["a", "b"], "target": ["b", "c"]}"#,
            r#"{"to": {"0": "b", "1": "c", "2": null}, "from": {"0": "a", "1": "b", "2": "c"}}"#,
            r#"{"0": {"from": "a", "to": "b"}, "1": {"from": "b", "to": "c"}}"#,
            r#"{"columns": ["to", "from"], "index": [0, 1], "data": [["b", "a"], ["c", "b"]]}"#,
            r#"[["to", "from"], ["b", "a"], ["c", "b"]]"#,
            r#"{"moves": [["a", "b"], ["b", "c"]]}"#,
            r#"{"V": ["a", "b", "c"], "E": [["a", "b"], ["b", "c"]]}"#,
            "{\"source\": \"a\", \"target\": \"b\"}\n{\"target\": \"c\", \"source\": \"b\"}\n",
            r#"{"nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}], "adjacency": [[{"id": "b"}], [{"id": "c"}], []]}"#,
            r#"{"data": [], "elements": {"edges": [{"data": {"source": "a", "target": "b"}}, ["b", "c"]]}}"#,
            r#"{"_subgraph_cnt": 1, "objects": [{"name": "s"}, {"name": "a", "id": "x"}, {"name": "b"},
                {"name": "c"}], "edges": [{"tail": 1, "head": 2}, {"tail": 2, "head": 3}]}"#,
        ] {
            assert_read(&[(text, "a>b b>c")]);
        }
        assert_read(&[
            (r#"{"V": ["E"], "E": []}"#, "V>E"),
            (r#"{"a": ["b"], "b": ["a"]}"#, "a>b b>a"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("{\"nodes\": [1],\n\"links\": [[1, 2]\n]}", 2, "`2` is not declared"),
            ("{\"links\": [\n{\"source\": 1}]}", 2, "`target`"),
            ("{\"links\": [\n[1, 2]", 2, "cut short"),
            ("{\"nodes\": [1,\n1], \"links\": []}", 2, "twice"),
            (r#"{"nodes": [{"id": 1}]}"#, 1, "no `links`"),
            (r#"{"p": [0, 1], "q": [1, 2]}"#, 1, r#"columns: "p,q""#),
            (r#"[{"state": 5, "move": 1, "after": 4}]"#, 1, r#"columns: "state,after""#),
            (r#"{"n": 3, "edges": [["a", "b"]]}"#, 1, "promises 3 vertices"),
            (r#"{"n": 3, "edges": [[0, 3]]}"#, 1, "promises 3 vertices"),
            (r#"{"ids": [0, 1, 2], "p": [0, 1], "q": [1, 2]}"#, 1, "names of lists"),
            (r#"{"source": ["a", "b"], "target": ["b"]}"#, 1, "names of lists"),
            (r#"{"steps": [["a", "b"]]}"#, 1, "`steps` is not a list of successors"),
            (r#"{"links": [[1, 2]], "edges": [[2, 1]]}"#, 1, "second list"),
            ("[[1, 2],\n[2, 3, 4]]", 2, "like the others"),
            ("{\"a\": {\"b\": 1}}", 1, "not a list"),
            (&"[".repeat(100_000), 1, "JSON"),
        ]);
    }
}
