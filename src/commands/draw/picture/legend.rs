//! The title above a picture, and the key below it.

use super::marks::{self, MOVE_PEN, Node, Shape, WINNING_PEN};
use super::palette::{Colour, INK, MUTED, RULE};
use super::scene::{Anchor, Lettering, Pen, Point, Scene, point};
use super::{Subject, font, names};
use crate::base::Play;

pub(super) const LOSING: &str = "P: the player to move loses";
pub(super) const WINNING: &str = "N: the player to move wins";
pub(super) const DRAWN: &str = "D: a draw";
const SMALL: Lettering = MUTED.lettering(12.0, Anchor::Start);

pub(super) enum Sign {
    Node(Shape),
    Start,
    Arrow(Pen),
    Swatch(Colour),
    Text(&'static str),
    /// The words stand alone.
    None,
}

pub(super) type Key = Vec<(Sign, String)>;

/// Puts the title and the key round all that has been drawn.
pub(super) fn finish(scene: &mut Scene, subtitle: &str, key: &Key) {
    let (left, top, bottom) = (scene.least.x, scene.least.y, scene.most.y);
    let title = names::clipped(&scene.title, 72);
    scene.text(point(left, top - 50.0), &title, INK.lettering(17.0, Anchor::Start));
    scene.text(point(left, top - 28.0), subtitle, SMALL);
    let right = scene.most.x.max(left + 440.0);
    let mut at = point(left, bottom + 32.0);
    for (sign, words) in key {
        let indent = if matches!(sign, Sign::None) { 0.0 } else { 30.0 };
        let width = indent + font::width(words, SMALL.size);
        if at.x > left && at.x + width > right {
            at = point(left, at.y + 24.0);
        }
        draw_sign(scene, sign, at + point(11.0, 0.0));
        scene.text(at + point(indent, 0.0), words, SMALL);
        at.x += width + 22.0;
    }
}

fn draw_sign(scene: &mut Scene, sign: &Sign, centre: Point) {
    let (half, aside) = (point(7.5, 7.5), point(11.0, 0.0));
    match *sign {
        Sign::Node(shape) => Node { shape, centre, half }.draw(scene),
        Sign::Start => {
            let node = Node { shape: Shape::Blank, centre, half: half * 0.6 };
            node.draw(scene);
            node.ring(scene);
        }
        Sign::Arrow(pen) => marks::arrow(scene, &[centre - aside, centre + aside], pen),
        Sign::Swatch(colour) => {
            scene.rectangle(centre - half, half * 2.0, Some(colour), Some(RULE.pen(1.0)))
        }
        Sign::Text(text) => scene.text(centre, text, INK.lettering(13.0, Anchor::Middle)),
        Sign::None => {}
    }
}

pub(super) fn value_name(play: Play) -> &'static str {
    if play == Play::Misere { "misère Grundy value" } else { "Grundy value" }
}

/// The key to the nodes of a game graph. `values` says where they show their values.
pub(super) fn of_nodes(subject: &Subject<'_>, values: &str) -> Key {
    let mut key = Key::new();
    let has = |shape| subject.excerpt.digraph.vertices().any(|v| subject.shape(v) == shape);
    // With a draw left over, the P-positions are not absorbing.
    let is_kernel =
        subject.play == Play::Normal && subject.excerpt.is_whole() && !has(Shape::Drawn);
    let losing = format!("{LOSING}{}", if is_kernel { " (the kernel)" } else { "" });
    for (shape, words) in
        [(Shape::Losing, &*losing), (Shape::Winning, WINNING), (Shape::Drawn, DRAWN)]
    {
        key.extend(has(shape).then(|| (Sign::Node(shape), words.to_owned())));
    }
    key.extend(subject.excerpt.start.map(|_| (Sign::Start, "the start".to_owned())));
    if subject.excerpt.is_cut.contains(&true) {
        key.push((Sign::Text("…"), "has more moves".to_owned()));
    }
    let mut values_known = subject.verdicts.iter().flatten().filter_map(|it| it.value.as_ref());
    if values_known.clone().next().is_some() {
        key.push((Sign::None, format!("{values}: the {}", value_name(subject.play))));
    }
    if values_known.any(|value| value.finite().is_none()) {
        key.push((Sign::Text("∞"), "equals no Nim heap; can move to the values listed".to_owned()));
    }
    key
}

/// The key to the arrows of a game graph that shows them all.
pub(super) fn of_arrows(subject: &Subject<'_>) -> Key {
    let has = |winning| {
        subject.excerpt.digraph.arcs().any(|(_, to)| subject.is_winning_move(to) == winning)
    };
    [(false, MOVE_PEN, "a move"), (true, WINNING_PEN, "a winning move")]
        .into_iter()
        .filter(|&(winning, ..)| has(winning))
        .map(|(_, pen, words)| (Sign::Arrow(pen), words.to_owned()))
        .collect()
}
