//! The values of a family of one variable.

use indexmap::IndexSet;

use super::axes::{Axes, Scale};
use super::legend::{self, Key, Sign};
use super::marks::{Node, Shape};
use super::palette::{Colour, DOT, LOSING};
use super::scene::{Point, Scene, point};
use super::{Plot, Shows};
use crate::base::Outcome;
use crate::commands::draw::samples::{Sample, Variable};
use crate::commands::output::words;

const SIZE: Point = point(840.0, 420.0);
const OUTCOMES: [Outcome; 3] = [Outcome::P, Outcome::N, Outcome::D];
/// From one point in a cell to the most that any cell has.
const SHADES: [Colour; 4] = [Colour([140, 190, 222]), DOT, Colour([28, 100, 168]), LOSING];

pub(super) fn scene(plot: &Plot<'_>) -> Scene {
    let samples = &plot.samples;
    let values = samples.points.iter().map(|sample| sample.value);
    // Where some position has no finite value, the outcomes are what all of them have.
    let highest = values.clone().try_fold(0, |most, value| Some(value?.max(most)));
    let highest = highest.filter(|_| plot.shows != Shows::Outcomes);
    let has_draw = samples.points.iter().any(|sample| sample.outcome == Outcome::D);
    let letters = OUTCOMES[..2 + usize::from(has_draw)].iter().map(Outcome::to_string);
    let outcomes = Variable { name: "outcome".to_owned(), settings: IndexSet::from_iter(letters) };
    let up = match highest {
        Some(highest) => {
            let height = (40.0 * (highest as f32 + 1.0)).clamp(120.0, SIZE.y);
            Scale::new(legend::value_name(plot.play), [0, highest.into()], height)
        }
        None => Scale::of(&outcomes, [0, 1 + i64::from(has_draw)], 120.0),
    };
    let height = |sample: &Sample| match highest.and(sample.value) {
        Some(value) => i128::from(value),
        None => OUTCOMES.iter().take_while(|&&outcome| outcome != sample.outcome).count() as i128,
    };
    let axes = Axes { across: Scale::of(&samples.variables[0], samples.span(0), SIZE.x), up };

    let mut scene = Scene::new(plot.title);
    axes.rule(&mut scene);
    let key = match plot.shows {
        Shows::Nothing => Key::new(),
        _ if samples.points.len() <= plot.detail => marks(plot, &axes, height, &mut scene),
        _ => cloud(plot, &axes, height, &mut scene),
    };
    axes.frame(&mut scene);
    legend::finish(&mut scene, words::convention(plot.play), &key);
    scene
}

/// Draws each point as the shape of its outcome.
fn marks(
    plot: &Plot<'_>,
    axes: &Axes<'_>,
    height: impl Fn(&Sample) -> i128,
    scene: &mut Scene,
) -> Key {
    let points = &plot.samples.points;
    let radius = (SIZE.x / points.len() as f32 * 0.4).clamp(2.2, 6.0);
    for sample in points {
        let centre = axes.place(sample.at[0].into(), height(sample));
        Node { shape: sample.outcome.into(), centre, half: point(radius, radius) }.draw(scene);
    }
    let shown = OUTCOMES.into_iter().zip([legend::LOSING, legend::WINNING, legend::DRAWN]);
    let shown = shown.filter(|(outcome, _)| points.iter().any(|it| it.outcome == *outcome));
    shown.map(|(outcome, words)| (Sign::Node(Shape::from(outcome)), words.to_owned())).collect()
}

/// Counts the points in small cells, and shades each cell by its count.
fn cloud(
    plot: &Plot<'_>,
    axes: &Axes<'_>,
    height: impl Fn(&Sample) -> i128,
    scene: &mut Scene,
) -> Key {
    let side = if plot.samples.points.len() < 20_000 { 3.0f32 } else { 2.0 };
    let side = side.max(0.75 * SIZE.x / plot.detail as f32);
    let [columns, rows] = [axes.size().x, axes.size().y].map(|length| (length / side) as usize);
    // A few more rows than values would leave blank stripes that the game does not have.
    let values = usize::try_from(axes.up.count()).unwrap_or(usize::MAX);
    let rows = if values > rows / 3 { rows.min(values) } else { rows };
    let mut counts = vec![0u64; columns * rows];
    for sample in &plot.samples.points {
        let row = rows - 1 - axes.up.bin(height(sample), rows);
        counts[row * columns + axes.across.bin(sample.at[0].into(), columns)] += 1;
    }
    let most = counts.iter().copied().max().unwrap_or(1);
    // With few to a cell, the counts tell more of where the cells' edges fall than of the game.
    let is_shaded = most >= 16;
    let shade = |count: u64| {
        let share = (count as f32).ln() / (most as f32 + 1.0).ln();
        SHADES[if is_shaded { (share * SHADES.len() as f32) as usize } else { 2 }
            .min(SHADES.len() - 1)]
    };
    let cells: Vec<_> = counts.iter().map(|&count| (count > 0).then(|| shade(count))).collect();
    let cell = point(axes.size().x / columns as f32, axes.size().y / rows as f32);
    scene.tiles(Point::default(), cell, columns, &cells);

    let mut key = vec![(Sign::None, words::count(plot.samples.points.len(), "position"))];
    if is_shaded {
        key.push((Sign::Swatch(SHADES[0]), "1 in a dot".to_owned()));
        key.push((Sign::Swatch(LOSING), format!("up to {most} in a dot")));
    }
    key.push((Sign::None, "on the lowest line, the player to move loses".to_owned()));
    key
}
