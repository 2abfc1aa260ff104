//! The frame of a plot, and its scales.

use super::palette::{INK, MUTED, RULE};
use super::scene::{Anchor, Point, Scene, point};
use super::{font, names};
use crate::commands::draw::samples::Variable;

const TICK_SIZE: f32 = 12.0;

/// The whole numbers `least..=most`, each with an equal share of `length`.
pub(super) struct Scale<'a> {
    pub name: &'a str,
    pub least: i128,
    pub most: i128,
    pub length: f32,
    variable: Option<&'a Variable>,
}

impl<'a> Scale<'a> {
    pub fn new(name: &'a str, [least, most]: [i128; 2], length: f32) -> Self {
        Self { name, least, most, length, variable: None }
    }

    pub fn of(variable: &'a Variable, span: [i64; 2], length: f32) -> Self {
        Self { variable: Some(variable), ..Self::new(&variable.name, span.map(i128::from), length) }
    }

    pub fn count(&self) -> i128 {
        self.most - self.least + 1
    }

    /// The middle of a number's share.
    pub fn place(&self, number: i128) -> f32 {
        (((number - self.least) as f64 + 0.5) / self.count() as f64) as f32 * self.length
    }

    /// Which of so many equal bins holds the middle of a number's share.
    pub fn bin(&self, number: i128, bins: usize) -> usize {
        ((2 * (number - self.least) + 1) * bins as i128 / (2 * self.count())) as usize
    }

    fn label(&self, number: i128) -> String {
        let setting = self.variable.and_then(|it| it.settings.get_index(number as usize));
        setting.map_or_else(|| number.to_string(), |setting| names::clipped(setting, 24))
    }

    /// Round numbers that are at least `room` apart.
    fn ticks(&self, room: f32) -> impl Iterator<Item = i128> + use<> {
        let closest = (self.count() as f64 * f64::from(room / self.length)).ceil() as i128;
        let mut steps = (0..38).flat_map(|power| [1, 2, 5].map(|digit| digit * 10i128.pow(power)));
        let step = steps.find(|&step| step >= closest).unwrap_or(1);
        let (first, most) = (self.least + (-self.least).rem_euclid(step), self.most);
        // A short stretch of long numbers may hold no round one.
        let first = if first > most { self.least } else { first };
        (0..).map(move |index| first + index * step).take_while(move |&tick| tick <= most)
    }

    fn widest_label(&self) -> f32 {
        let settings = self.variable.map_or(0, |variable| variable.settings.len()) as i128;
        let numbers = [self.least, self.most].into_iter().chain(0..settings.min(100));
        numbers.map(|number| font::width(&self.label(number), TICK_SIZE)).fold(0.0, f32::max)
    }
}

/// A plot's area has its top left corner at the origin, and `up` runs upwards.
pub(super) struct Axes<'a> {
    pub across: Scale<'a>,
    pub up: Scale<'a>,
}

impl Axes<'_> {
    pub fn size(&self) -> Point {
        point(self.across.length, self.up.length)
    }

    pub fn place(&self, across: i128, up: i128) -> Point {
        point(self.across.place(across), self.up.length - self.up.place(up))
    }

    /// Draws a faint line across the area at each tick of `up`.
    pub fn rule(&self, scene: &mut Scene) {
        for tick in self.up.ticks(30.0) {
            let y = self.up.length - self.up.place(tick);
            scene.line(point(0.0, y), point(self.across.length, y), RULE.pen(0.8));
        }
    }

    pub fn frame(&self, scene: &mut Scene) {
        let (size, pen) = (self.size(), MUTED.pen(1.0));
        scene.rectangle(Point::default(), size, None, Some(pen));
        for tick in self.across.ticks(self.across.widest_label() + 10.0) {
            let at = point(self.across.place(tick), size.y);
            scene.line(at, at + point(0.0, 5.0), pen);
            let lettering = MUTED.lettering(TICK_SIZE, Anchor::Middle);
            scene.text(at + point(0.0, 16.0), &self.across.label(tick), lettering);
        }
        for tick in self.up.ticks(if self.up.count() <= 32 { 18.0 } else { 30.0 }) {
            let at = point(0.0, size.y - self.up.place(tick));
            scene.line(at, at - point(5.0, 0.0), pen);
            let lettering = MUTED.lettering(TICK_SIZE, Anchor::End);
            scene.text(at - point(9.0, 0.0), &self.up.label(tick), lettering);
        }
        let [across, up] = [self.across.name, self.up.name].map(|name| names::clipped(name, 40));
        scene.text(
            point(size.x / 2.0, size.y + 38.0),
            &across,
            INK.lettering(13.0, Anchor::Middle),
        );
        scene.text(point(scene.least.x, -16.0), &up, INK.lettering(13.0, Anchor::Start));
    }
}
