//! A scene as PNG.

use std::io::{self, Write};

use tiny_skia::{Color, FillRule, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::font::{self, FACE};
use super::palette::Colour;
use super::scene::{Item, Lettering, Point, Scene, Segment};
use crate::base::{Budget, Error, Result};

/// Twice the size, for print and dense screens, as long as that takes no more pixels than this.
const MOST_PIXELS: f32 = 3e7;

pub(super) fn write(scene: &Scene, budget: &Budget, out: &mut dyn Write) -> Result<()> {
    let (corner, size) = scene.sheet();
    let scale = (MOST_PIXELS / (size.x * size.y)).sqrt().min(2.0);
    let (width, height) = ((size.x * scale) as u32, (size.y * scale) as u32);
    budget.claim::<[u8; 4]>(width as usize * height as usize)?;
    let mut pixmap = Pixmap::new(width, height)
        .ok_or_else(|| Error::too_large("the picture is too large for a PNG"))?;
    // On an opaque ground, the premultiplied colours of the pixels are their plain ones.
    pixmap.fill(Color::WHITE);
    let view = Transform::from_scale(scale, scale).pre_translate(-corner.x, -corner.y);
    let mut poller = budget.poller();
    for item in &scene.items {
        poller.tick()?;
        draw(item, view, &mut pixmap);
    }
    // A picture that is stopped leaves nothing in `out`.
    let mut bytes = Vec::new();
    encode(&pixmap, budget, &mut bytes)?;
    Ok(out.write_all(&bytes)?)
}

/// Row by row, so that the budget can stop it.
fn encode(pixmap: &Pixmap, budget: &Budget, bytes: &mut Vec<u8>) -> Result<()> {
    let mut encoder = png::Encoder::new(bytes, pixmap.width(), pixmap.height());
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().map_err(io::Error::other)?;
    let mut rows = writer.stream_writer_with_size(1 << 16).map_err(io::Error::other)?;
    let mut poller = budget.poller();
    for row in pixmap.data().chunks(4 * pixmap.width() as usize) {
        poller.tick()?;
        rows.write_all(row)?;
    }
    rows.finish().map_err(io::Error::other)?;
    Ok(writer.finish().map_err(io::Error::other)?)
}

fn draw(item: &Item, view: Transform, pixmap: &mut Pixmap) {
    match item {
        Item::Path { segments, fill, pen } => {
            let mut path = PathBuilder::new();
            for segment in segments {
                match *segment {
                    Segment::Move(to) => path.move_to(to.x, to.y),
                    Segment::Line(to) => path.line_to(to.x, to.y),
                    Segment::Curve(a, b, to) => path.cubic_to(a.x, a.y, b.x, b.y, to.x, to.y),
                    Segment::Close => path.close(),
                }
            }
            let Some(path) = path.finish() else { return };
            if let Some(fill) = fill {
                pixmap.fill_path(&path, &paint(*fill), FillRule::Winding, view, None);
            }
            if let Some(pen) = pen {
                let line_join = LineJoin::Round;
                let stroke = Stroke { width: pen.width, line_join, ..Stroke::default() };
                pixmap.stroke_path(&path, &paint(pen.colour), &stroke, view, None);
            }
        }
        Item::Text { at, text, lettering } => letter(*at, text, *lettering, view, pixmap),
        Item::Tiles { origin, cell, colour, runs } => {
            let view = view.pre_translate(origin.x, origin.y).pre_scale(cell.x, cell.y);
            // Smoothed edges would leave seams between the cells.
            let paint = Paint { anti_alias: false, ..paint(*colour) };
            let mut path = PathBuilder::new();
            let rectangle = |&[column, row, length]: &[u32; 3]| {
                Rect::from_xywh(column as f32, row as f32, length as f32, 1.0)
            };
            runs.iter().filter_map(rectangle).for_each(|run| path.push_rect(run));
            if let Some(path) = path.finish() {
                pixmap.fill_path(&path, &paint, FillRule::Winding, view, None);
            }
        }
    }
}

fn letter(at: Point, text: &str, lettering: Lettering, view: Transform, pixmap: &mut Pixmap) {
    let Lettering { size, colour, anchor } = lettering;
    let scale = size / f32::from(FACE.units_per_em());
    let mut x = at.x - anchor.share() * font::width(text, size);
    for (glyph, width) in text.chars().map(font::glyph) {
        let mut outline = Outline(PathBuilder::new());
        FACE.outline_glyph(glyph, &mut outline);
        if let Some(path) = outline.0.finish() {
            let place = view.pre_translate(x, at.y).pre_scale(scale, -scale);
            pixmap.fill_path(&path, &paint(colour), FillRule::Winding, place, None);
        }
        x += width * size;
    }
}

fn paint(Colour([red, green, blue]): Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, u8::MAX);
    paint
}

struct Outline(PathBuilder);

impl ttf_parser::OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to(x1, y1, x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.cubic_to(x1, y1, x2, y2, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
