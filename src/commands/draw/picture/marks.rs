//! The marks of a game graph: a shape for each outcome, and arrows.

use super::Subject;
use super::palette::{self, Colour, FAINT, INK, MUTED, WINNING_MOVE};
use super::scene::{Pen, Point, Scene, Segment, point, polygon};
use crate::base::Outcome;
use crate::commands::output::words;
use crate::graph::Vertex;
use crate::planner::Verdict;

pub(super) const MOVE_PEN: Pen = FAINT.pen(1.1);
pub(super) const WINNING_PEN: Pen = WINNING_MOVE.pen(2.4);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    /// Round and dark.
    Losing,
    /// Square and light.
    Winning,
    /// Six-sided.
    Drawn,
    Blank,
}

impl From<Outcome> for Shape {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::P => Self::Losing,
            Outcome::N => Self::Winning,
            Outcome::D => Self::Drawn,
        }
    }
}

impl Shape {
    pub fn fill(self) -> Colour {
        match self {
            Self::Losing => palette::LOSING,
            Self::Winning => palette::WINNING,
            Self::Drawn => palette::DRAWN,
            Self::Blank => palette::PAPER,
        }
    }
}

/// A shape in its place.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub shape: Shape,
    pub centre: Point,
    /// Half its width and height.
    pub half: Point,
}

impl Node {
    pub fn draw(&self, scene: &mut Scene) {
        let edge = if self.shape == Shape::Losing { palette::LOSING } else { MUTED };
        scene.path(self.outline(), Some(self.shape.fill()), Some(edge.pen(1.1)));
    }

    /// Draws a second outline, which marks the start.
    pub fn ring(&self, scene: &mut Scene) {
        let ring = Self { half: self.half + point(3.5, 3.5), ..*self };
        scene.path(ring.outline(), None, Some(INK.pen(1.4)));
    }

    fn corner_radius(&self) -> f32 {
        match self.shape {
            Shape::Losing => self.half.x.min(self.half.y),
            Shape::Blank => self.half.y * 0.35,
            _ => 0.0,
        }
    }

    fn outline(&self) -> Vec<Segment> {
        let Point { x, y } = self.half;
        if self.shape == Shape::Drawn {
            let top = x - y / 2.0;
            let corners = [(-x, 0.0), (-top, -y), (top, -y), (x, 0.0), (top, y), (-top, y)];
            return polygon(&corners.map(|(x, y)| self.centre + point(x, y)));
        }
        let corners = [(-x, -y), (x, -y), (x, y), (-x, y)].map(|(x, y)| self.centre + point(x, y));
        let radius = self.corner_radius();
        if radius == 0.0 {
            return polygon(&corners);
        }
        // How far from a corner the control points of a quarter circle lie.
        const HANDLE: f32 = 0.448;
        let mut segments = Vec::new();
        for (index, &corner) in corners.iter().enumerate() {
            let [back, on] =
                [3, 1].map(|step| (corners[(index + step) % 4] - corner).unit() * radius);
            segments.push(if index == 0 { Segment::Move } else { Segment::Line }(corner + back));
            segments.push(Segment::Curve(
                corner + back * HANDLE,
                corner + on * HANDLE,
                corner + on,
            ));
        }
        segments.push(Segment::Close);
        segments
    }

    fn contains(&self, offset: Point) -> bool {
        let (x, y) = (offset.x.abs() - self.half.x, offset.y.abs() - self.half.y);
        if self.shape == Shape::Drawn {
            return y <= 0.0 && x + offset.y.abs() / 2.0 <= 0.0;
        }
        let radius = self.corner_radius();
        point((x + radius).max(0.0), (y + radius).max(0.0)).length() <= radius
    }

    /// Just outside the outline, on the way from the centre to `target`.
    pub fn port(&self, target: Point) -> Point {
        let direction = (target - self.centre).unit();
        let outside = (0u16..).map(f32::from).find(|&far| !self.contains(direction * far));
        self.centre + direction * (outside.unwrap_or(0.0) + 1.0)
    }
}

/// Draws a smooth arrow through `points`.
pub(super) fn arrow(scene: &mut Scene, points: &[Point], pen: Pen) {
    let (tip, last) = (points[points.len() - 1], points.len() - 1);
    let direction = (tip - points[last - 1]).unit();
    let length = 5.5 + 1.6 * pen.width;
    let neck = tip - direction * length;
    let at = |index: usize| if index >= last { neck } else { points[index] };
    let heading = |index: usize| (at(index + 1) - at(index.saturating_sub(1))).unit();
    let mut segments = vec![Segment::Move(points[0])];
    for index in 0..last {
        let (from, to) = (at(index), at(index + 1));
        let reach = (to - from).length() / 3.0;
        segments.push(Segment::Curve(
            from + heading(index) * reach,
            to - heading(index + 1) * reach,
            to,
        ));
    }
    scene.path(segments, None, Some(pen));
    head(scene, neck, tip, pen);
}

/// Draws an arrow that leaves `node` on the side `towards` and comes back.
pub(super) fn loop_arrow(scene: &mut Scene, node: &Node, towards: Point, pen: Pen) {
    let edge = node.port(node.centre + towards);
    let side = towards.turned();
    let [from, tip] = [-7.0, 7.0].map(|aside| node.port(edge + side * aside));
    let [out, back] = [-20.0, 20.0].map(|aside| edge + towards * 32.0 + side * aside);
    let neck = tip + (back - tip).unit() * 7.0;
    scene.path(vec![Segment::Move(from), Segment::Curve(out, back, neck)], None, Some(pen));
    head(scene, neck, tip, pen);
}

fn head(scene: &mut Scene, neck: Point, tip: Point, pen: Pen) {
    let barb = (tip - neck).turned() * 0.42;
    scene.path(polygon(&[tip, neck + barb, neck - barb]), Some(pen.colour), None);
}

/// A value as a node shows it, or the outcome where there is no value.
pub(super) fn value_text(verdict: &Verdict) -> String {
    match &verdict.value {
        Some(value) => value.to_string().replace("inf", "∞").replace("()", ""),
        None => verdict.outcome.to_string(),
    }
}

impl Subject<'_> {
    pub(super) fn verdict(&self, vertex: Vertex) -> Option<&Verdict> {
        Some(&self.verdicts.as_ref()?[vertex as usize])
    }

    pub(super) fn shape(&self, vertex: Vertex) -> Shape {
        self.verdict(vertex).map_or(Shape::Blank, |verdict| verdict.outcome.into())
    }

    pub(super) fn is_winning_move(&self, to: Vertex) -> bool {
        self.shape(to) == Shape::Losing
    }

    pub(super) fn pen(&self, to: Vertex) -> Pen {
        if self.is_winning_move(to) { WINNING_PEN } else { MOVE_PEN }
    }

    /// The arcs, with the winning ones last so that they lie on top.
    pub(super) fn arcs(&self) -> Vec<(Vertex, Vertex)> {
        let mut arcs: Vec<_> = self.excerpt.digraph.arcs().collect();
        arcs.sort_by_key(|&(_, to)| self.is_winning_move(to));
        arcs
    }

    pub(super) fn subtitle(&self) -> String {
        let convention = words::convention(self.play);
        if self.excerpt.is_whole() {
            return convention.to_owned();
        }
        format!(
            "{convention}; only {} positions near the start are shown",
            self.excerpt.names.len()
        )
    }
}
