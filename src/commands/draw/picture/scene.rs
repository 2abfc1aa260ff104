//! What a picture is made of. Lengths are in pixels, and y runs down.

use std::ops::{Add, Mul, Sub};

use super::font;
use super::palette::Colour;
use crate::base::error::printable;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

pub(super) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(f32::EPSILON))
    }

    /// The same length, at a right angle.
    pub fn turned(self) -> Self {
        point(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Segment {
    Move(Point),
    Line(Point),
    /// Two control points and the end.
    Curve(Point, Point, Point),
    Close,
}

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: Colour,
    pub width: f32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Lettering {
    pub size: f32,
    pub colour: Colour,
    pub anchor: Anchor,
}

pub(super) enum Item {
    Path {
        segments: Vec<Segment>,
        fill: Option<Colour>,
        pen: Option<Pen>,
    },
    /// `at` is on the baseline.
    Text {
        at: Point,
        text: String,
        lettering: Lettering,
    },
    /// Cells of one colour on a lattice. A run is a column, a row and a number of columns.
    Tiles {
        origin: Point,
        cell: Point,
        colour: Colour,
        runs: Vec<[u32; 3]>,
    },
}

/// Items from back to front, on a sheet that grows to hold them.
pub(super) struct Scene {
    pub title: String,
    pub items: Vec<Item>,
    /// The corners of what has been drawn.
    pub least: Point,
    pub most: Point,
}

impl Scene {
    const MARGIN: f32 = 20.0;

    pub fn new(title: &str) -> Self {
        let (least, most) = (point(f32::MAX, f32::MAX), point(f32::MIN, f32::MIN));
        Self { title: legible(title), items: Vec::new(), least, most }
    }

    /// The top left corner of the sheet, and its size.
    pub fn sheet(&self) -> (Point, Point) {
        let corner =
            point(self.least.x.floor() - Self::MARGIN, self.least.y.floor() - Self::MARGIN);
        let size = self.most - corner;
        (corner, point(size.x.ceil() + Self::MARGIN, size.y.ceil() + Self::MARGIN))
    }

    pub fn path(&mut self, segments: Vec<Segment>, fill: Option<Colour>, pen: Option<Pen>) {
        let mut last = Point::default();
        for &segment in &segments {
            match segment {
                Segment::Move(to) | Segment::Line(to) => last = to,
                Segment::Curve(a, b, to) => {
                    self.hold((last + (a + b) * 3.0 + to) * 0.125);
                    last = to;
                }
                Segment::Close => {}
            }
            self.hold(last);
        }
        self.items.push(Item::Path { segments, fill, pen });
    }

    pub fn line(&mut self, from: Point, to: Point, pen: Pen) {
        self.path(vec![Segment::Move(from), Segment::Line(to)], None, Some(pen));
    }

    pub fn rectangle(&mut self, at: Point, size: Point, fill: Option<Colour>, pen: Option<Pen>) {
        let corners = [at, at + point(size.x, 0.0), at + size, at + point(0.0, size.y)];
        self.path(polygon(&corners), fill, pen);
    }

    /// Writes one line whose digits are centred on the height of `at`.
    pub fn text(&mut self, at: Point, text: &str, lettering: Lettering) {
        let (text, size) = (legible(text), lettering.size);
        let width = font::width(&text, size);
        let left = at.x - lettering.anchor.share() * width;
        self.hold(point(left, at.y - size * 0.6));
        self.hold(point(left + width, at.y + size * 0.6));
        self.items.push(Item::Text { at: at + point(0.0, size * 0.36), text, lettering });
    }

    /// Paints a lattice, given row by row. It lies within a frame, so the sheet does not grow.
    pub fn tiles(&mut self, origin: Point, cell: Point, columns: usize, cells: &[Option<Colour>]) {
        let mut by_colour = std::collections::BTreeMap::<Colour, Vec<[u32; 3]>>::new();
        for (row, cells) in cells.chunks(columns).enumerate() {
            let mut column = 0;
            for run in cells.chunk_by(PartialEq::eq) {
                if let Some(colour) = run[0] {
                    let run = [column, row, run.len()].map(|number| number as u32);
                    by_colour.entry(colour).or_default().push(run);
                }
                column += run.len();
            }
        }
        let tiles = |(colour, runs)| Item::Tiles { origin, cell, colour, runs };
        self.items.extend(by_colour.into_iter().map(tiles));
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.items.iter().filter_map(|item| match item {
            Item::Text { text, .. } => Some(text.as_str()),
            _ => None,
        })
    }

    fn hold(&mut self, at: Point) {
        self.least = point(self.least.x.min(at.x), self.least.y.min(at.y));
        self.most = point(self.most.x.max(at.x), self.most.y.max(at.y));
    }
}

impl Anchor {
    /// How much of a text's width lies before its anchor.
    pub fn share(self) -> f32 {
        match self {
            Self::Start => 0.0,
            Self::Middle => 0.5,
            Self::End => 1.0,
        }
    }
}

pub(super) fn polygon(corners: &[Point]) -> Vec<Segment> {
    let sides = corners[1..].iter().map(|&corner| Segment::Line(corner));
    [Segment::Move(corners[0])].into_iter().chain(sides).chain([Segment::Close]).collect()
}

/// `text` with no character that XML forbids.
fn legible(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A length as the text formats write it.
pub(super) fn rounded(length: f32) -> f32 {
    (length * 100.0).round() / 100.0 + 0.0
}
