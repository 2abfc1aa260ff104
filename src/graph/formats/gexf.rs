//! GEXF, the format of Gephi: <https://gexf.net/>. Nested nodes are flattened, and time is ignored.

use std::io::Write;

use super::Document;
use super::export::Export;
use super::id_builder::IdBuilder;
use super::xml::{self, Event, Tag, escaped};
use crate::base::Result;
use crate::graph::builder::Draft;

pub(super) fn detect(document: &Document) -> bool {
    xml::has_root(document, "gexf")
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let (mut builder, mut by_default) = (IdBuilder::new(document), None);
    let is_directed = |tag: &Tag, name: &str| match tag.attribute(name)?.as_deref() {
        None => Ok(None),
        Some("directed") => Ok(Some(true)),
        Some("undirected" | "mutual") => Ok(Some(false)),
        Some(_) => {
            let message = format!("`{name}` is `directed`, `undirected` or `mutual`");
            Err(document.error(tag.source, message))
        }
    };
    xml::walk(document, |event| {
        let Event::Enter(tag) = event else { return Ok(()) };
        match tag.name() {
            "graph" if by_default.is_some() => {
                return Err(document.error(tag.source, "a second graph starts here"));
            }
            "graph" => by_default = Some(is_directed(&tag, "defaultedgetype")?.unwrap_or(false)),
            "node" => {
                let v = builder.declare(&tag.required("id")?, tag.source)?;
                builder.label(v, tag.attribute("label")?.unwrap_or_default().into_owned().into());
            }
            "edge" => {
                let (from, to) = (tag.required("source")?, tag.required("target")?);
                builder.link([&from, &to], is_directed(&tag, "type")?, tag.source)?;
            }
            _ => {}
        }
        Ok(())
    })?;
    let lacking = || document.error(document.end(), "the file ends with no `<graph>`");
    builder.finish(by_default.ok_or_else(lacking)?)
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    xml::begin(graph, out)?;
    // networkx reads no later version.
    writeln!(out, r#"<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">"#)?;
    let directed = graph.graph.is_directed();
    writeln!(out, r#"<graph defaultedgetype="{}directed">"#, if directed { "" } else { "un" })?;
    writeln!(out, r#"<attributes class="node">"#)?;
    for attribute in graph.attributes {
        let (name, kind) = (attribute.name, if attribute.is_number { "long" } else { "string" });
        writeln!(out, r#"  <attribute id="{name}" title="{name}" type="{kind}"/>"#)?;
    }
    writeln!(out, "</attributes>\n<nodes>")?;
    let id = |v| escaped(&graph.name(v));
    graph.each_vertex(|v| {
        write!(out, r#"  <node id="{0}" label="{0}"><attvalues>"#, id(v))?;
        for (key, value) in graph.literals(v) {
            write!(out, r#"<attvalue for="{key}" value="{}"/>"#, value.trim_matches('"'))?;
        }
        writeln!(out, "</attvalues></node>")
    })?;
    writeln!(out, "</nodes>\n<edges>")?;
    let mut count = 0;
    graph.each_link(directed, |from, to| {
        count += 1;
        writeln!(out, r#"  <edge id="{count}" source="{}" target="{}"/>"#, id(from), id(to))
    })?;
    Ok(writeln!(out, "</edges>\n</graph>\n</gexf>")?)
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    fn file(graph: &str, edge: &str) -> String {
        let nodes = "<nodes><node id='0' label='a'/><node id='1' label='b'/></nodes>";
        format!(
            "<gexf><graph {graph}>{nodes}\n<edges><edge source='0' {edge}/></edges></graph></gexf>"
        )
    }

    #[test]
    fn edges_are_undirected_unless_the_file_says_otherwise() {
        assert_read(&[
            (&file("", "target='1'"), "a>b b>a"),
            (&file("", "target='1' type='directed'"), "a>b"),
            (&file("defaultedgetype='directed'", "target='1'"), "a>b"),
            (&file("defaultedgetype='directed'", "target='1' type='mutual'"), "a>b b>a"),
        ]);
        assert_refused(&[
            (&file("", "target='2'"), 2, "not declared"),
            (&file("", ""), 2, "no `target`"),
        ]);
    }
}
