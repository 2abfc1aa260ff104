//! A scene as SVG.

use std::io::{self, Write};

use quick_xml::escape::escape;

use super::scene::{Anchor, Item, Point, Scene, Segment, rounded};

pub(super) fn write(scene: &Scene, out: &mut dyn Write) -> io::Result<()> {
    let (Point { x, y }, Point { x: width, y: height }) = scene.sheet();
    let size = format!(r#"width="{width}" height="{height}""#);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{x} {y} {width} {height}" role="img" font-family="DejaVu Sans, Verdana, sans-serif" stroke-linejoin="round">"#
    )?;
    writeln!(out, "<title>{}</title>", escape(&scene.title))?;
    writeln!(out, r##"<rect x="{x}" y="{y}" {size} fill="#FFFFFF"/>"##)?;
    scene.items.iter().try_for_each(|item| write_item(item, out))?;
    writeln!(out, "</svg>")
}

fn write_item(item: &Item, out: &mut dyn Write) -> io::Result<()> {
    match item {
        Item::Path { segments, fill, pen } => {
            let fill = fill.map_or("none".to_owned(), |colour| format!("#{colour}"));
            write!(
                out,
                r#"<path d="{}" fill="{fill}""#,
                String::from_iter(segments.iter().map(step))
            )?;
            if let Some(pen) = pen {
                write!(out, r##" stroke="#{}" stroke-width="{}""##, pen.colour, pen.width)?;
            }
            writeln!(out, "/>")
        }
        Item::Text { at, text, lettering } => {
            let anchor = match lettering.anchor {
                Anchor::Start => "start",
                Anchor::Middle => "middle",
                Anchor::End => "end",
            };
            let [x, y, size] = [at.x, at.y, lettering.size].map(rounded);
            let (colour, text) = (lettering.colour, escape(text));
            writeln!(
                out,
                r##"<text x="{x}" y="{y}" font-size="{size}" fill="#{colour}" text-anchor="{anchor}">{text}</text>"##
            )
        }
        Item::Tiles { origin, cell, colour, runs } => {
            let matrix = format!("{} 0 0 {} {}", cell.x, cell.y, pair(*origin));
            write!(
                out,
                r##"<path transform="matrix({matrix})" fill="#{colour}" shape-rendering="crispEdges" d=""##
            )?;
            for [column, row, length] in runs {
                write!(out, "M{column} {row}h{length}v1h-{length}z")?;
            }
            writeln!(out, r#""/>"#)
        }
    }
}

fn step(segment: &Segment) -> String {
    match *segment {
        Segment::Move(to) => format!("M{}", pair(to)),
        Segment::Line(to) => format!("L{}", pair(to)),
        Segment::Curve(a, b, to) => format!("C{} {} {}", pair(a), pair(b), pair(to)),
        Segment::Close => "Z".to_owned(),
    }
}

fn pair(at: Point) -> String {
    format!("{} {}", rounded(at.x), rounded(at.y))
}
