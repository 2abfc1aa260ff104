//! A game graph in layers, with the end of play at the bottom or on the right.

use super::layers::Layout;
use super::marks::{self, Node, Shape, value_text};
use super::palette::MUTED;
use super::scene::{Anchor, Point, Scene, point};
use super::{Subject, font, legend, names};
use crate::base::error::printable;
use crate::base::{Budget, Result};
use crate::graph::Vertex;

const NAME_SIZE: f32 = 14.0;
const VALUE_SIZE: f32 = 11.0;
const HALF_HEIGHT: f32 = 21.0;
const LONGEST_LABEL: usize = 36;
/// The space between two nodes of a layer, and what a loop adds to it on either side.
const GAP: f32 = 18.0;
const LOOP_ROOM: f32 = 24.0;

struct Diagram<'a> {
    subject: &'a Subject<'a>,
    layout: Layout,
    /// Of each slot of the layout.
    places: Vec<Point>,
    nodes: Vec<Node>,
    /// The direction of play.
    onwards: Point,
}

pub(super) fn scene(subject: &Subject<'_>, budget: &Budget) -> Result<Scene> {
    let labels: Vec<_> = names::shortened(&subject.excerpt.names)
        .iter()
        .map(|name| names::clipped(&printable(name), LONGEST_LABEL))
        .collect();
    let values: Vec<_> = (0..labels.len() as Vertex)
        .map(|v| subject.verdict(v).map(|it| names::clipped(&value_text(it), LONGEST_LABEL)))
        .collect();
    let half = |(label, value): (&String, &Option<String>)| {
        let below = font::width(value.as_deref().unwrap_or(""), VALUE_SIZE);
        point((font::width(label, NAME_SIZE).max(below) / 2.0 + 12.0).max(HALF_HEIGHT), HALF_HEIGHT)
    };
    let halves: Vec<_> = labels.iter().zip(&values).map(half).collect();
    // Play runs down the page or across it, whichever comes nearer the shape of a screen.
    let down = Diagram::new(subject, &halves, point(0.0, 1.0), budget)?;
    let across = Diagram::new(subject, &halves, point(1.0, 0.0), budget)?;
    let diagram = if across.bulk() < down.bulk() { across } else { down };

    let mut scene = Scene::new(subject.title);
    subject.arcs().into_iter().for_each(|(from, to)| diagram.draw_arc(from, to, &mut scene));
    for (index, (label, value)) in labels.iter().zip(&values).enumerate() {
        diagram.draw_node(index, label, value.as_deref(), &mut scene);
    }
    let mut key = legend::of_nodes(subject, "below each name");
    key.extend(legend::of_arrows(subject));
    legend::finish(&mut scene, &subject.subtitle(), &key);
    Ok(scene)
}

impl<'a> Diagram<'a> {
    fn new(
        subject: &'a Subject<'a>,
        halves: &[Point],
        onwards: Point,
        budget: &Budget,
    ) -> Result<Self> {
        let digraph = &subject.excerpt.digraph;
        let aside = point(onwards.y, onwards.x);
        let extent = |half: Point, way: Point| 2.0 * half.dot(way);
        let room = |vertex: Vertex| {
            let has_loop = digraph.successors(vertex).contains(&vertex);
            extent(halves[vertex as usize], aside)
                + GAP
                + if has_loop { 2.0 * LOOP_ROOM } else { 0.0 }
        };
        let layout = Layout::of(digraph, digraph.vertices().map(room).collect(), budget)?;

        // Arcs that go far aside need more room between their layers, or they graze other nodes.
        let (mut along, mut end) = (Vec::new(), 0.0);
        for (layer, row) in layout.rows.iter().enumerate() {
            let nodes = row.iter().filter_map(|&slot| halves.get(slot));
            let depth = nodes.map(|&half| extent(half, onwards)).fold(0.0, f32::max);
            along.push(end - depth / 2.0);
            end -= depth + (layout.widest_swerve(layer) * 0.3).clamp(36.0, 220.0);
        }
        let place = |(&layer, &across): (&usize, &f32)| onwards * along[layer] + aside * across;
        let places: Vec<_> = layout.layer.iter().zip(&layout.across).map(place).collect();
        let node = |vertex: Vertex| {
            let (centre, half) = (places[vertex as usize], halves[vertex as usize]);
            Node { shape: subject.shape(vertex), centre, half }
        };
        let nodes = digraph.vertices().map(node).collect();
        Ok(Self { subject, layout, places, nodes, onwards })
    }

    /// How far the diagram must shrink to fit a screen.
    fn bulk(&self) -> f32 {
        let span = |side: fn(&Point) -> f32| {
            let sides = || self.places.iter().map(side);
            sides().fold(f32::MIN, f32::max) - sides().fold(f32::MAX, f32::min)
        };
        (span(|at| at.x) / 1.6).max(span(|at| at.y))
    }

    fn draw_node(&self, index: usize, label: &str, value: Option<&str>, scene: &mut Scene) {
        let (node, excerpt) = (&self.nodes[index], &self.subject.excerpt);
        node.draw(scene);
        if excerpt.start == Some(index as Vertex) {
            node.ring(scene);
        }
        let ink = node.shape.fill().contrast();
        scene.text(node.centre - point(0.0, 6.0), label, ink.lettering(NAME_SIZE, Anchor::Middle));
        if let Some(value) = value {
            let ink = if node.shape == Shape::Winning { MUTED } else { ink };
            let lettering = ink.lettering(VALUE_SIZE, Anchor::Middle);
            scene.text(node.centre + point(0.0, 10.0), value, lettering);
        }
        if excerpt.is_cut[index] {
            let gap = point(self.onwards.x * 12.0, self.onwards.y * 6.0 - 2.0);
            let beyond = node.port(node.centre + self.onwards) + gap;
            scene.text(beyond, "…", MUTED.lettering(NAME_SIZE, Anchor::Middle));
        }
    }

    fn draw_arc(&self, from: Vertex, to: Vertex, scene: &mut Scene) {
        let (tail, head) = (&self.nodes[from as usize], &self.nodes[to as usize]);
        let pen = self.subject.pen(to);
        if from == to {
            return marks::loop_arrow(scene, tail, self.onwards.turned() * -1.0, pen);
        }
        let mut points: Vec<_> =
            self.layout.bends[&(from, to)].iter().map(|&slot| self.places[slot]).collect();
        let line = head.centre - tail.centre;
        let is_level = self.layout.layer[from as usize] == self.layout.layer[to as usize];
        let has_twin = self.subject.excerpt.digraph.successors(to).contains(&from);
        // An arc and its twin share one line, unless one of them wins.
        let is_shared =
            has_twin && self.subject.is_winning_move(from) == self.subject.is_winning_move(to);
        if is_shared && from > to {
            return;
        }
        if is_level || has_twin && !is_shared && points.is_empty() {
            // A bow clears the nodes between, or the arc that comes back.
            let bow = if is_level { (line.length() * 0.35).min(60.0) } else { 9.0 };
            points.push(tail.centre + line * 0.5 + line.unit().turned() * bow);
        }
        let port = |node: &Node, next: Option<&Point>, other: &Node| {
            let target = next.copied().unwrap_or(other.centre);
            node.port(if is_level || has_twin { target } else { self.facing(node, target) })
        };
        let ends = [port(tail, points.first(), head), port(head, points.last(), tail)];
        let points = [&ends[..1], &points[..], &ends[1..]].concat();
        marks::arrow(scene, &points, pen);
        if is_shared {
            marks::arrow(
                scene,
                &[points[0] + (points[1] - points[0]).unit() * 8.0, points[0]],
                pen,
            );
        }
    }

    /// The point nearest the way to `target` on the side of `node` that faces its layer. An arc
    /// that left by another side would pass behind the node's neighbours.
    fn facing(&self, node: &Node, target: Point) -> Point {
        let aside = point(self.onwards.y, self.onwards.x);
        let (way, depth) = (target - node.centre, node.half.dot(self.onwards));
        let reach = 0.8 * node.half.dot(aside);
        let swerve = way.dot(aside) * depth / way.dot(self.onwards).abs();
        let side = self.onwards * depth.copysign(way.dot(self.onwards));
        node.centre + side + aside * swerve.clamp(-reach, reach)
    }
}
