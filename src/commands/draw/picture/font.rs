//! The built-in font, by which all text is measured and a PNG's is drawn.

use std::sync::LazyLock;

use ttf_parser::{Face, GlyphId};

pub(super) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(dejavu::sans::regular(), 0).expect("the built-in font is sound"));

pub(super) fn has(c: char) -> bool {
    FACE.glyph_index(c).is_some()
}

/// The glyph of a character, and its width for a size of 1.
pub(super) fn glyph(c: char) -> (GlyphId, f32) {
    // What the font lacks is mostly ideographs, which a viewer's own font makes square.
    let Some(glyph) = FACE.glyph_index(c) else { return (GlyphId(0), 1.0) };
    (glyph, f32::from(FACE.glyph_hor_advance(glyph).unwrap_or(0)) / f32::from(FACE.units_per_em()))
}

pub(super) fn width(text: &str, size: f32) -> f32 {
    text.chars().map(|c| glyph(c).1).sum::<f32>() * size
}
