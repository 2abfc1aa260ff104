//! GraphML: <http://graphml.graphdrawing.org/>. Nested graphs are flattened, and no entity is
//! expanded but those that XML itself defines.

use std::io::Write;

use super::Document;
use super::document::excerpt;
use super::export::Export;
use super::id_builder::IdBuilder;
use super::xml::{self, Event, Tag, escaped};
use crate::base::Result;
use crate::graph::Vertex;
use crate::graph::builder::Draft;

/// Accepts any XML, so that the error for another kind can name its root element.
pub(super) fn detect(document: &Document) -> bool {
    let text = document.text.trim_start();
    let starts = ["<?xml", "<!--", "<!DOCTYPE", "<!doctype", "<graph", "<html", "<svg"];
    starts.iter().any(|start| text.starts_with(start))
}

/// The kind of an open element, which decides how its children are read.
#[derive(Clone, Copy)]
enum Element {
    Root,
    Graph {
        directed: bool,
    },
    Node(Vertex),
    /// Data of a node. It is the node's label, or may hold the label that yEd draws.
    Data {
        of: Vertex,
        is_label: bool,
    },
    Other,
}

struct GraphMlParser<'a> {
    document: &'a Document<'a>,
    builder: IdBuilder<'a>,
    open: Vec<Element>,
    label_keys: Vec<String>,
    label: String,
    has_graph: bool,
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let (open, label_keys, label, has_graph) = Default::default();
    let mut parser = GraphMlParser {
        document,
        builder: IdBuilder::new(document),
        open,
        label_keys,
        label,
        has_graph,
    };
    xml::walk(document, |event| {
        match event {
            Event::Enter(tag) => parser.enter(&tag)?,
            Event::Leave => parser.leave(),
            Event::Text(text) => parser.text(text),
        }
        Ok(())
    })?;
    parser.finish()
}

impl<'a> GraphMlParser<'a> {
    fn enter(&mut self, tag: &Tag<'a, '_>) -> Result<()> {
        let refuse = |message: &str| Err(self.document.error(tag.source, message));
        let parent = self.open.last().copied();
        let element = match (parent, tag.name()) {
            (None, "graphml") => Element::Root,
            (None | Some(Element::Root), "graph") if self.has_graph => {
                return refuse("a second graph starts here");
            }
            (None | Some(Element::Root | Element::Node(_)), "graph") => self.graph(tag)?,
            (None, other) => {
                return refuse(&format!("this is XML, but {} and not `graphml`", excerpt(other)));
            }
            (Some(Element::Root), "key") => self.key(tag)?,
            (Some(Element::Graph { .. }), "node") => {
                Element::Node(self.builder.declare(&tag.required("id")?, tag.source)?)
            }
            (Some(Element::Graph { directed }), "edge") => self.edge(tag, directed)?,
            (Some(Element::Graph { .. }), "hyperedge") => return refuse("a hyperedge is no move"),
            (Some(Element::Root | Element::Node(_)), "node" | "edge") => {
                return refuse("this is not directly inside a `<graph>`");
            }
            (Some(Element::Node(of)), "data") => {
                let key = tag.attribute("key")?.unwrap_or_default();
                Element::Data { of, is_label: self.label_keys.iter().any(|label| *label == key) }
            }
            (Some(Element::Data { of, .. }), name) => {
                Element::Data { of, is_label: name == "NodeLabel" }
            }
            _ => Element::Other,
        };
        self.open.push(element);
        Ok(())
    }

    fn graph(&mut self, tag: &Tag) -> Result<Element> {
        self.has_graph = true;
        let directed = match tag.attribute("edgedefault")?.as_deref() {
            Some("directed") => true,
            Some("undirected") => false,
            Some(_) => {
                return Err(self
                    .document
                    .error(tag.source, "`edgedefault` is `directed` or `undirected`"));
            }
            None => {
                self.document.note("there is no `edgedefault`, so each edge goes as it is written");
                true
            }
        };
        Ok(Element::Graph { directed })
    }

    fn key(&mut self, tag: &Tag) -> Result<Element> {
        let name = tag.attribute("attr.name")?.unwrap_or_default().to_lowercase();
        if name == "name" || name == "label" {
            self.label_keys.push(tag.required("id")?.into_owned());
        }
        Ok(Element::Other)
    }

    fn edge(&mut self, tag: &Tag<'a, '_>, by_default: bool) -> Result<Element> {
        let directed = match tag.attribute("directed")?.as_deref() {
            Some("true" | "1") => true,
            Some("false" | "0") => false,
            Some(_) => {
                return Err(self.document.error(tag.source, "`directed` is `true` or `false`"));
            }
            None => by_default,
        };
        let (from, to) = (tag.required("source")?, tag.required("target")?);
        self.builder.link([&from, &to], Some(directed), tag.source).map(|()| Element::Other)
    }

    fn text(&mut self, text: &str) {
        if let Some(Element::Data { is_label: true, .. }) = self.open.last() {
            self.label.push_str(text);
        }
    }

    fn leave(&mut self) {
        if let Some(Element::Data { of, is_label: true }) = self.open.pop() {
            self.builder.label(of, std::mem::take(&mut self.label).trim().to_owned().into());
        }
    }

    fn finish(mut self) -> Result<Draft> {
        let document = self.document;
        if !self.has_graph {
            return Err(document.error(document.end(), "the file ends with no `<graph>`"));
        }
        // The ids are the names, unless they are those that yEd and igraph make up.
        let is_made_up =
            |part: &str| part.strip_prefix('n').is_some_and(|rest| rest.parse::<u32>().is_ok());
        let ids = &self.builder.ids;
        if !(0..ids.len()).all(|v| ids.name(v as Vertex).split("::").all(is_made_up)) {
            self.builder.drop_labels();
        }
        self.builder.finish(true)
    }
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    xml::begin(graph, out)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    for attribute in graph.attributes {
        let (name, kind) = (attribute.name, if attribute.is_number { "long" } else { "string" });
        writeln!(out, r#"  <key id="{name}" for="node" attr.name="{name}" attr.type="{kind}"/>"#)?;
    }
    let directed = graph.graph.is_directed();
    writeln!(out, r#"  <graph edgedefault="{}directed">"#, if directed { "" } else { "un" })?;
    let id = |v| escaped(&graph.name(v));
    graph.each_vertex(|v| {
        write!(out, r#"    <node id="{}">"#, id(v))?;
        for (key, value) in graph.literals(v) {
            write!(out, r#"<data key="{key}">{}</data>"#, value.trim_matches('"'))?;
        }
        writeln!(out, "</node>")
    })?;
    graph.each_link(directed, |from, to| {
        writeln!(out, r#"    <edge source="{}" target="{}"/>"#, id(from), id(to))
    })?;
    Ok(writeln!(out, "  </graph>\n</graphml>")?)
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    fn file(default: &str, body: &str) -> String {
        let key = r#"<key id="d" for="node" attr.name="name"/>"#;
        format!("<graphml>{key}<graph edgedefault='{default}'>\n{body}\n</graph></graphml>")
    }

    #[test]
    fn nodes_edges_and_labels_are_read() {
        let mixed =
            "<edge source='a&amp;' target='b' directed='true'/><node id='a&amp;'/><node id='b'/>";
        let nested = "<node id='a'><graph edgedefault='undirected'><node id='b'/>\
                      <edge source='a' target='b'/></graph></node>";
        let labelled = "<node id='n0'><data key='d'>x &lt; y</data></node><edge source='n0' target='n1'/>\
                        <node id='n1'><data key='g'><y:S><y:NodeLabel>z<y:M/></y:NodeLabel></y:S></data></node>";
        assert_read(&[
            (&file("undirected", mixed), "a&>b"),
            (&file("directed", nested), "a>b b>a"),
            (&file("directed", labelled), "x < y>z"),
            (&file("directed", "<node id='1'><data key='d'>x</data></node>"), "1"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            (&file("directed", "<node id='a'/><edge source='a' target='b'/>"), 2, "not declared"),
            (&file("directed", "<edge source='a'/>"), 2, "no `target`"),
            (&file("directed", "<node id='a'>"), 3, "malformed"),
            (&file("directed", "<node id='&bomb;'/>"), 2, "malformed"),
            (&file("directed", "<hyperedge/>"), 2, "hyperedge"),
            (&file("directed", &"<a>".repeat(100_000)), 2, "nested"),
            ("<graphml><graph>\n<node id='a'/>", 2, "is closed"),
            ("<?xml version='1.0'?>\n<svg/>", 2, "`svg`"),
        ]);
    }
}
