//! An automaton, with its states round a circle and the digits on its arrows.

use std::f32::consts::TAU;
use std::io::{self, Write};

use super::legend::{self, Sign};
use super::marks::{self, Node, Shape};
use super::palette::{INK, MUTED, PAPER};
use super::scene::{Anchor, Point, Scene, point};
use super::{Medium, Picture, dot, font};
use crate::base::{Budget, Error, Result};
use crate::laws::automata::Arrow;
use crate::laws::pattern::Recogniser;

const LABEL_SIZE: f32 = 12.0;

impl Picture<'_> {
    pub fn of_automaton(
        &self,
        law: &Recogniser,
        budget: &Budget,
        out: &mut dyn Write,
    ) -> Result<()> {
        let (most_states, most_columns) =
            if self.medium == Medium::Dot { (5000, 100_000) } else { (24, 200) };
        let states = law.automaton.live_states();
        let Some((accepts, arrows)) =
            law.automaton.arrows(most_columns).filter(|_| states <= most_states)
        else {
            let error = Error::too_large(format!(
                "the automaton has {states} states and too many arrows to draw"
            ));
            return Err(if self.medium == Medium::Dot {
                error
            } else {
                error.help("write it as .dot, for Graphviz to lay out")
            });
        };
        let subtitle = format!("reads {} from the left: {}", law.tracks.join(", "), law.digits());
        if self.medium == Medium::Dot {
            return Ok(write_dot([self.title, &subtitle], &accepts, &arrows, out)?);
        }
        let mut scene = scene(self.title, &accepts, &arrows);
        let key = vec![
            (Sign::Node(Shape::Losing), "accepts".to_owned()),
            (
                Sign::None,
                "Start in state 0. A label has one digit of each number. With no arrow, reject."
                    .to_owned(),
            ),
        ];
        legend::finish(&mut scene, &subtitle, &key);
        self.write(&scene, budget, out).map(drop)
    }
}

fn scene(title: &str, accepts: &[bool], arrows: &[Arrow]) -> Scene {
    let radius = 60.0 + 24.0 * accepts.len() as f32;
    let outward = |state: usize| {
        let angle = TAU * state as f32 / accepts.len() as f32;
        point(-angle.cos(), -angle.sin())
    };
    let node = |(state, &accepts): (usize, &bool)| {
        let shape = if accepts { Shape::Losing } else { Shape::Winning };
        Node { shape, centre: outward(state) * radius, half: point(17.0, 17.0) }
    };
    let nodes: Vec<_> = accepts.iter().enumerate().map(node).collect();
    let (mut scene, mut labels) = (Scene::new(title), Vec::<(Point, Point, String)>::new());
    let pen = MUTED.pen(1.2);
    for Arrow { from, to, columns } in arrows {
        let (tail, head, text) = (&nodes[*from], &nodes[*to], columns.join(" "));
        let half = point(font::width(&text, LABEL_SIZE) / 2.0 + 2.0, 8.0);
        if from == to {
            let (away, reach) = (outward(*from), 56.0 + half.x * outward(*from).x.abs());
            marks::loop_arrow(&mut scene, tail, away, pen);
            labels.push((tail.centre + away * reach, half, text));
            continue;
        }
        // The arrow bends through its label, which moves along it until it is clear of the others.
        let line = head.centre - tail.centre;
        let at = |share: f32| tail.centre + line * share + line.unit().turned() * 16.0;
        let is_clear = |at: &Point| {
            labels.iter().all(|(other, size, _)| {
                (at.x - other.x).abs() > half.x + size.x || (at.y - other.y).abs() > half.y + size.y
            })
        };
        let bend =
            [0.45, 0.33, 0.57, 0.25, 0.67].map(at).into_iter().find(is_clear).unwrap_or(at(0.5));
        marks::arrow(&mut scene, &[tail.port(bend), bend, head.port(bend)], pen);
        labels.push((bend, half, text));
    }
    for (at, half, text) in labels {
        scene.rectangle(at - half, half * 2.0, Some(PAPER), None);
        scene.text(at, &text, INK.lettering(LABEL_SIZE, Anchor::Middle));
    }
    for (state, node) in nodes.iter().enumerate() {
        node.draw(&mut scene);
        scene.text(
            node.centre,
            &state.to_string(),
            node.shape.fill().contrast().lettering(14.0, Anchor::Middle),
        );
    }
    match nodes.first() {
        Some(start) => start.ring(&mut scene),
        None => {
            scene.text(point(0.0, 0.0), "It accepts nothing.", INK.lettering(14.0, Anchor::Start))
        }
    }
    scene
}

fn write_dot(
    title: [&str; 2],
    accepts: &[bool],
    arrows: &[Arrow],
    out: &mut dyn Write,
) -> io::Result<()> {
    let title = title.map(dot::label).join("\\n");
    writeln!(out, "digraph automaton {{\n  graph [label=\"{title}\", labelloc=t, rankdir=LR];")?;
    for (state, &accepts) in accepts.iter().enumerate() {
        writeln!(out, "  {state} [shape={}];", if accepts { "doublecircle" } else { "circle" })?;
    }
    for Arrow { from, to, columns } in arrows {
        writeln!(out, "  {from} -> {to} [label=\"{}\"];", columns.join(" "))?;
    }
    writeln!(out, "}}")
}
