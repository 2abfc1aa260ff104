//! A family of two variables: a map of its P-positions, or a heat map of its values.

use super::axes::{Axes, Scale};
use super::legend::{self, Key, Sign};
use super::palette::{Colour, DRAWN, INK, LOSING, MUTED, PAPER, RULE, WINNING};
use super::scene::{Anchor, Point, Scene, point};
use super::{Plot, Shows, font};
use crate::base::Outcome;
use crate::commands::draw::samples::Sample;
use crate::commands::output::words;

const SIDE: f32 = 600.0;
const LARGEST_CELL: f32 = 40.0;
/// A cell of this size has room for its value.
const LEGIBLE_CELL: f32 = 18.0;
const SHADES: u16 = 24;

/// The positions in one cell: one, unless there are more than the picture has room for.
#[derive(Clone, Copy, Default)]
struct Cell {
    count: u64,
    losing: u64,
    drawn: u64,
    /// The number of finite values, and their sum.
    valued: u64,
    sum: u128,
}

impl Cell {
    fn add(&mut self, sample: &Sample) {
        self.count += 1;
        self.losing += u64::from(sample.outcome == Outcome::P);
        self.drawn += u64::from(sample.outcome == Outcome::D);
        self.valued += u64::from(sample.value.is_some());
        self.sum += u128::from(sample.value.unwrap_or(0));
    }

    fn colour(&self, shows: Shows, highest: u64) -> Colour {
        match shows {
            Shows::Nothing => PAPER,
            _ if self.losing > 0 => LOSING,
            _ if self.drawn > 0 => DRAWN,
            _ if self.valued == 0 => WINNING,
            _ => shade((self.sum as f32 / self.valued as f32 - 1.0) / (highest.max(2) - 1) as f32),
        }
    }

    fn text(&self) -> String {
        match (self.valued, self.losing, self.drawn) {
            (1, ..) => self.sum.to_string(),
            (_, 1, _) => "P".to_owned(),
            (_, _, 1) => "D".to_owned(),
            _ => String::new(),
        }
    }
}

fn shade(share: f32) -> Colour {
    let steps = f32::from(SHADES - 1);
    Colour::ramp((share * steps).round() / steps)
}

/// How the ranges are cut into cells.
struct Lattice<'a> {
    axes: Axes<'a>,
    /// The settings in a cell, across and up.
    block: [i128; 2],
    columns: usize,
    rows: usize,
    cell: Point,
}

impl<'a> Lattice<'a> {
    fn of(Plot { samples, detail, .. }: &'a Plot<'_>) -> Self {
        let [mut across, mut up] =
            [0, 1].map(|axis| Scale::of(&samples.variables[axis], samples.span(axis), SIDE));
        // Each cell holds equally many positions, or stripes would show that the game does not have.
        let block = [&mut across, &mut up].map(|scale| {
            let block = (scale.count() - 2).max(0) / *detail as i128 + 1;
            scale.most += (-scale.count()).rem_euclid(block);
            block
        });
        let [columns, rows] =
            [across.count() / block[0], up.count() / block[1]].map(|it| it as usize);
        let side = (SIDE / columns.max(rows) as f32).round().clamp(1.0, LARGEST_CELL);
        // A thin strip is stretched.
        let stretched = |cells: usize| side.max((120.0 / cells as f32).ceil().min(LARGEST_CELL));
        let cell = point(stretched(columns), stretched(rows));
        (across.length, up.length) = (cell.x * columns as f32, cell.y * rows as f32);
        Self { axes: Axes { across, up }, block, columns, rows, cell }
    }

    /// The cells, row by row from the top.
    fn cells(&self, samples: &[Sample]) -> Vec<Cell> {
        let &Self { ref axes, columns, rows, .. } = self;
        let mut cells = vec![Cell::default(); columns * rows];
        for sample in samples {
            let row = rows - 1 - axes.up.bin(sample.at[1].into(), rows);
            cells[row * columns + axes.across.bin(sample.at[0].into(), columns)].add(sample);
        }
        cells
    }

    /// Outlines a cell and writes in it.
    fn detail(&self, index: usize, colour: Colour, text: &str, scene: &mut Scene) {
        let (cell, side) = (self.cell, self.cell.x.min(self.cell.y));
        let (column, row) = (index % self.columns, index / self.columns);
        let corner = point(column as f32 * cell.x, row as f32 * cell.y);
        let edge = if colour == PAPER { MUTED } else { RULE };
        scene.rectangle(corner, cell, None, Some(edge.pen(0.6)));
        if !text.is_empty() {
            let size = (0.8 * side / font::width(text, 1.0)).min(side * 0.5).min(14.0);
            scene.text(
                corner + cell * 0.5,
                text,
                colour.contrast().lettering(size, Anchor::Middle),
            );
        }
    }
}

pub(super) fn scene(plot: &Plot<'_>) -> Scene {
    let (lattice, points) = (Lattice::of(plot), &plot.samples.points);
    let cells = lattice.cells(points);
    let highest = points.iter().filter_map(|sample| sample.value).max().unwrap_or(0);
    let colour = |cell: &Cell| (cell.count > 0).then(|| cell.colour(plot.shows, highest));
    let colours: Vec<_> = cells.iter().map(colour).collect();
    let mut scene = Scene::new(plot.title);
    scene.tiles(Point::default(), lattice.cell, lattice.columns, &colours);
    let is_pooled = cells.iter().any(|cell| cell.count > 1);
    if lattice.cell.x.min(lattice.cell.y) >= LEGIBLE_CELL {
        for (index, (cell, colour)) in cells.iter().zip(&colours).enumerate() {
            let is_silent = plot.shows == Shows::Nothing || is_pooled;
            let text = if is_silent { String::new() } else { cell.text() };
            colour.iter().for_each(|&colour| lattice.detail(index, colour, &text, &mut scene));
        }
    }
    lattice.axes.frame(&mut scene);
    if plot.shows == Shows::Values && highest > 0 {
        colour_bar(plot, highest, lattice.axes.size(), &mut scene);
    }
    let key = key(plot, &colours, is_pooled.then_some(lattice.block));
    legend::finish(&mut scene, words::convention(plot.play), &key);
    scene
}

fn key(plot: &Plot<'_>, colours: &[Option<Colour>], pooling: Option<[i128; 2]>) -> Key {
    let signs = [(LOSING, legend::LOSING), (WINNING, legend::WINNING), (DRAWN, legend::DRAWN)];
    let used = signs.into_iter().filter(|(colour, _)| colours.contains(&Some(*colour)));
    let mut key: Key =
        used.map(|(colour, words)| (Sign::Swatch(colour), words.to_owned())).collect();
    if let Some([across, up]) = pooling.filter(|_| plot.shows != Shows::Nothing) {
        let rest = if plot.shows == Shows::Values { ", or else their mean value" } else { "" };
        key.push((
            Sign::None,
            format!("a cell spans {across} by {up} and shows any P in it{rest}"),
        ));
    }
    key
}

fn colour_bar(plot: &Plot<'_>, highest: u64, area: Point, scene: &mut Scene) {
    let steps = highest.min(SHADES.into()) as usize;
    let (corner, size) = (point(area.x + 24.0, 0.0), point(16.0, area.y.min(240.0)));
    let share = |step: usize| step as f32 / (steps.max(2) - 1) as f32;
    let colours: Vec<_> = (0..steps).rev().map(|step| Some(shade(share(step)))).collect();
    let band = size.y / steps as f32;
    scene.tiles(corner, point(size.x, band), 1, &colours);
    scene.rectangle(corner, size, None, Some(MUTED.pen(1.0)));
    let lettering = MUTED.lettering(12.0, Anchor::Start);
    scene.text(corner + point(22.0, band / 2.0), &highest.to_string(), lettering);
    if highest > 1 {
        scene.text(corner + point(22.0, size.y - band / 2.0), "1", lettering);
    }
    scene.text(
        corner - point(0.0, 16.0),
        legend::value_name(plot.play),
        INK.lettering(13.0, Anchor::Start),
    );
}
