//! A scene as a LaTeX document with one TikZ picture, which can be copied into a paper.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::palette::Colour;
use super::scene::{Anchor, Item, Point, Scene, Segment, rounded};
use crate::commands::table::latex::escaped;

/// TeX's lengths end at 16,383 pt.
const LONGEST_SIDE: f32 = 8000.0;
/// The time that TikZ takes for a path grows faster than its length.
const RUNS_IN_A_PATH: usize = 8;

pub(super) fn write(scene: &Scene, out: &mut dyn Write) -> io::Result<()> {
    let (corner, size) = scene.sheet();
    let unit = (LONGEST_SIDE / size.x.max(size.y)).min(0.6);
    let [width, height] = [size.x, size.y].map(|side| (side * unit).ceil() + 2.0);
    writeln!(out, "\\documentclass{{article}}")?;
    writeln!(
        out,
        "\\usepackage[paperwidth={width}pt,paperheight={height}pt,margin=0pt]{{geometry}}"
    )?;
    writeln!(out, "\\usepackage[T1]{{fontenc}}\n\\usepackage{{helvet}}\n\\usepackage{{tikz}}")?;
    writeln!(out, "\\pagestyle{{empty}}\n\\begin{{document}}\n\\noindent")?;
    writeln!(out, "\\begin{{tikzpicture}}[x={unit}pt,y=-{unit}pt,inner sep=0pt,line join=round]")?;
    for colour in scene.items.iter().flat_map(colours).flatten().collect::<BTreeSet<_>>() {
        writeln!(out, "\\definecolor{{c{colour}}}{{HTML}}{{{colour}}}")?;
    }
    writeln!(out, "\\useasboundingbox {} rectangle {};", pair(corner), pair(corner + size))?;
    scene.items.iter().try_for_each(|item| write_item(item, unit, out))?;
    writeln!(out, "\\end{{tikzpicture}}\n\\end{{document}}")
}

fn colours(item: &Item) -> [Option<Colour>; 2] {
    match item {
        Item::Path { fill, pen, .. } => [*fill, pen.map(|pen| pen.colour)],
        Item::Text { lettering, .. } => [Some(lettering.colour), None],
        Item::Tiles { colour, .. } => [Some(*colour), None],
    }
}

fn write_item(item: &Item, unit: f32, out: &mut dyn Write) -> io::Result<()> {
    match item {
        Item::Path { segments, fill, pen } => {
            let fill = fill.map(|colour| format!("fill=c{colour}"));
            let pen = pen.map(|pen| {
                format!("draw=c{},line width={}pt", pen.colour, rounded(pen.width * unit))
            });
            let style = Vec::from_iter(fill.into_iter().chain(pen)).join(",");
            writeln!(out, "\\path[{style}]{};", String::from_iter(segments.iter().map(step)))
        }
        Item::Text { at, text, lettering } => {
            let anchor = match lettering.anchor {
                Anchor::Start => "base west",
                Anchor::Middle => "base",
                Anchor::End => "base east",
            };
            let size = rounded(lettering.size * unit);
            let font = format!("\\sffamily\\fontsize{{{size}}}{{{size}}}\\selectfont");
            let (colour, at, text) = (lettering.colour, pair(*at), escaped(text));
            writeln!(out, "\\node[anchor={anchor},text=c{colour},font={font}] at {at} {{{text}}};")
        }
        Item::Tiles { origin, cell, colour, runs } => {
            let corner = |column: u32, row: u32| {
                pair(*origin + Point { x: column as f32 * cell.x, y: row as f32 * cell.y })
            };
            runs.chunks(RUNS_IN_A_PATH).try_for_each(|runs| {
                write!(out, "\\fill[c{colour}]")?;
                for &[column, row, length] in runs {
                    write!(
                        out,
                        " {} rectangle {}",
                        corner(column, row),
                        corner(column + length, row + 1)
                    )?;
                }
                writeln!(out, ";")
            })
        }
    }
}

fn step(segment: &Segment) -> String {
    match *segment {
        Segment::Move(to) => format!(" {}", pair(to)),
        Segment::Line(to) => format!(" -- {}", pair(to)),
        Segment::Curve(a, b, to) => {
            format!(" .. controls {} and {} .. {}", pair(a), pair(b), pair(to))
        }
        Segment::Close => " -- cycle".to_owned(),
    }
}

fn pair(at: Point) -> String {
    format!("({},{})", rounded(at.x), rounded(at.y))
}
