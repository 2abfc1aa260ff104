//! A game whose positions differ in two numbers, drawn as its grid.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::legend::{self, Sign};
use super::marks::{self, Node, value_text};
use super::palette::MUTED;
use super::scene::{Anchor, Pen, Scene, point};
use super::{Subject, font, names};
use crate::base::{Budget, Result};
use crate::commands::draw::excerpt::Excerpt;
use crate::graph::Vertex;

pub(super) struct Squares {
    /// The row and column of each vertex.
    places: Vec<[u64; 2]>,
    least: [u64; 2],
    most: [u64; 2],
    /// The name that all share, with words in place of the two numbers.
    pattern: String,
}

impl Squares {
    const FEWEST: usize = 6;
    const LONGEST_SIDE: u64 = 50;

    /// The grid, if the names spell one that the vertices mostly fill.
    pub fn of(excerpt: &Excerpt, budget: &Budget) -> Result<Option<Self>> {
        let first = excerpt.names.first().and_then(|it| names::numbers(it));
        let Some((texts, first)) = first.filter(|_| excerpt.names.len() >= Self::FEWEST) else {
            return Ok(None);
        };
        // Names can be long, so only the numbers that differ from the first name's are kept.
        let (mut changes, mut axes) = (Vec::new(), BTreeSet::new());
        for name in &excerpt.names {
            budget.poll()?;
            let Some((_, numbers)) = names::numbers(name).filter(|it| it.0 == texts) else {
                return Ok(None);
            };
            let changed = numbers.into_iter().enumerate().filter(|&(at, it)| it != first[at]);
            let changed = BTreeMap::from_iter(changed);
            axes.extend(changed.keys().copied());
            if axes.len() > 2 {
                return Ok(None);
            }
            changes.push(changed);
        }
        let Ok(axes) = <[usize; 2]>::try_from(Vec::from_iter(axes)) else { return Ok(None) };
        let place =
            |changed: &BTreeMap<_, _>| axes.map(|at| *changed.get(&at).unwrap_or(&first[at]));
        Ok(Self::filled(excerpt, changes.iter().map(place).collect(), axes, (&texts, &first)))
    }

    /// `axes` are the two that vary among the numbers of the `first` name, which `texts` surround.
    fn filled(
        excerpt: &Excerpt,
        places: Vec<[u64; 2]>,
        axes: [usize; 2],
        (texts, first): (&[&str], &[u64]),
    ) -> Option<Self> {
        let along = |axis: usize| places.iter().map(move |place| place[axis]);
        let least = [along(0).min()?, along(1).min()?];
        let most = [along(0).max()?, along(1).max()?];
        let [rows, columns] = [0, 1].map(|axis| (most[axis] - least[axis]).saturating_add(1));
        let is_grid = rows.max(columns) <= Self::LONGEST_SIDE
            && 2 * places.len() as u64 >= rows * columns
            && HashSet::<&[u64; 2]>::from_iter(&places).len() == places.len();
        let word = |index: usize| match axes.iter().position(|&axis| axis == index) {
            Some(axis) => ["row", "column"][axis].to_owned(),
            None => first.get(index).map(u64::to_string).unwrap_or_default(),
        };
        let pattern =
            texts.iter().enumerate().map(|(at, text)| format!("{text}{}", word(at))).collect();
        let squares = Self { places, least, most, pattern };
        // Only the moves from the start are drawn if some are long, so there must be a start.
        (is_grid && (excerpt.start.is_some() || squares.has_short_moves(excerpt)))
            .then_some(squares)
    }

    /// Whether every move leads to a square next door.
    fn has_short_moves(&self, excerpt: &Excerpt) -> bool {
        excerpt.digraph.arcs().all(|(from, to)| self.distance(from, to) == 1)
    }

    fn distance(&self, from: Vertex, to: Vertex) -> u64 {
        let (from, to) = (self.places[from as usize], self.places[to as usize]);
        from[0].abs_diff(to[0]).max(from[1].abs_diff(to[1]))
    }

    /// Numbers the rows and the columns.
    fn number(&self, pitch: f32, scene: &mut Scene) {
        let numbers = |axis: usize| {
            (0u8..).map(|step| f32::from(step) * pitch).zip(self.least[axis]..=self.most[axis])
        };
        let [beside, above] = [Anchor::End, Anchor::Middle].map(|it| MUTED.lettering(12.0, it));
        numbers(0).for_each(|(y, row)| scene.text(point(-30.0, y), &row.to_string(), beside));
        numbers(1).for_each(|(x, column)| scene.text(point(x, -34.0), &column.to_string(), above));
    }

    pub fn scene(&self, subject: &Subject<'_>) -> Scene {
        let excerpt = &subject.excerpt;
        let shows_all_moves = self.has_short_moves(excerpt);
        let pitch = if shows_all_moves { 64.0 } else { 48.0 };
        let offset = |axis: usize, at: u64| (at - self.least[axis]) as f32 * pitch;
        let node = |vertex: Vertex| {
            let [row, column] = self.places[vertex as usize];
            let centre = point(offset(1, column), offset(0, row));
            Node { shape: subject.shape(vertex), centre, half: point(16.0, 16.0) }
        };
        let mut scene = Scene::new(subject.title);
        self.number(pitch, &mut scene);
        excerpt.digraph.vertices().for_each(|vertex| node(vertex).draw(&mut scene));
        excerpt.start.into_iter().for_each(|start| node(start).ring(&mut scene));
        let mut arcs = subject.arcs();
        arcs.retain(|&(from, to)| {
            shows_all_moves
                || excerpt.start == Some(from) && from != to && subject.is_winning_move(to)
        });
        for &(from, to) in &arcs {
            let is_straight =
                self.distance(from, to) == 1 && !excerpt.digraph.successors(to).contains(&from);
            arrow(&node(from), &node(to), is_straight, subject.pen(to), &mut scene);
        }
        for vertex in excerpt.digraph.vertices() {
            let Some(value) = subject.verdict(vertex).map(value_text) else { continue };
            let (node, size) = (node(vertex), (26.0 / font::width(&value, 1.0)).min(14.0));
            let lettering = node.shape.fill().contrast().lettering(size, Anchor::Middle);
            scene.text(node.centre, &value, lettering);
        }
        let mut key = legend::of_nodes(subject, "in each square");
        if shows_all_moves {
            key.extend(legend::of_arrows(subject));
        } else if !arcs.is_empty() {
            key.push((Sign::Arrow(marks::WINNING_PEN), "a winning move from the start".to_owned()));
        }
        let subtitle = format!("{}; {}", names::clipped(&self.pattern, 60), subject.subtitle());
        legend::finish(&mut scene, &subtitle, &key);
        scene
    }
}

fn arrow(tail: &Node, head: &Node, is_straight: bool, pen: Pen, scene: &mut Scene) {
    let line = head.centre - tail.centre;
    let bow = if is_straight { 0.0 } else { (line.length() * 0.1).min(30.0) };
    let middle = tail.centre + line * 0.5 + line.unit().turned() * bow;
    marks::arrow(scene, &[tail.port(middle), middle, head.port(middle)], pen);
}
