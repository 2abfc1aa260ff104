//! A position as the prover sees it: some games, and a point.

use std::time::Duration;

use crate::base::{Budget, Halt, Result, game};
use crate::games::RULE_TEXTS;
use crate::laws::prover::{Covered, Law, Subject};
use crate::planner::Solver;
use crate::position::Part;
use crate::rules::ir::{Point, Signature};

#[derive(Clone)]
pub(super) struct Located(pub Vec<(Signature, Point)>);

/// How many binary digits some coordinates have.
#[derive(Clone, Copy, Default)]
pub(super) struct Bits {
    pub total: u32,
    pub most: u32,
}

impl Bits {
    fn of(coordinates: impl IntoIterator<Item = i64>) -> Self {
        let lengths =
            coordinates.into_iter().map(|it| u64::BITS - it.unsigned_abs().leading_zeros());
        lengths.fold(Self::default(), |Self { total, most }, it| Self {
            total: total + it,
            most: most.max(it),
        })
    }
}

impl Located {
    pub fn of(parts: &[Part]) -> Option<Self> {
        let locate =
            |part| Signature::of_part(part).or_else(|| Signature::of_part(&as_rule_text(part)?));
        parts.iter().map(locate).collect::<Option<_>>().map(Self)
    }

    fn coordinates(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|(_, point)| point.iter().copied())
    }

    pub fn bits(&self) -> Bits {
        Bits::of(self.coordinates())
    }

    pub fn cover<'a>(&self, law: &'a Law) -> Option<Covered<'a>> {
        law.cover(&Vec::from_iter(self.0.iter().map(|(signature, point)| (signature, &point[..]))))
    }

    /// All positions of these games, and those whose small coordinates are no larger than here.
    /// Wythoff's game has a law of the values only for the second.
    pub fn subjects(&self) -> Vec<Subject> {
        const SMALL: u64 = 255;
        let small = |coordinate| u64::try_from(coordinate).ok().filter(|&it| it <= SMALL);
        let parts = Vec::from_iter(self.0.iter().map(|(signature, _)| signature.clone()));
        let bounds = Vec::from_iter(self.coordinates().map(small));
        let all =
            Subject { parts, bounds: vec![None; bounds.len()], floors: vec![0; bounds.len()] };
        let near = bounds.iter().any(Option::is_some).then(|| Subject { bounds, ..all.clone() });
        [all].into_iter().chain(near).collect()
    }

    /// An estimate of the box that play from here fills. It leaves out the coordinates that stay as
    /// they are, and parts with short plays and few moves, as in a game of halving.
    pub fn reach(&self, budget: &Budget) -> Result<Bits> {
        const TIME: Duration = Duration::from_millis(20);
        let mut coordinates = Vec::new();
        for (signature, point) in &self.0 {
            let mut probe = Probe { point, changes: vec![false; point.len()], is_dense: false };
            let start = signature.position(point, budget)?.parts()[0].clone();
            let brief = budget.at_most(TIME);
            match [1, -1].into_iter().try_for_each(|sign| probe.play(&start, sign, &brief)) {
                Ok(()) if probe.is_dense => {
                    coordinates
                        .extend(point.iter().zip(probe.changes).filter(|it| it.1).map(|it| *it.0));
                }
                // Its loops run on with no move to show for it.
                Err(error) if error.is_stop() => coordinates.extend(budget.poll().map(|()| point)?),
                _ => {}
            }
        }
        Ok(Bits::of(coordinates))
    }
}

struct Probe<'a> {
    point: &'a [i64],
    changes: Vec<bool>,
    is_dense: bool,
}

impl Probe<'_> {
    /// Keeps moving to the largest of the first options, or with a `sign` of -1 to the smallest.
    fn play(&mut self, start: &Part, sign: i128, budget: &Budget) -> Result<()> {
        const MANY_OPTIONS: usize = 256;
        const MANY_MOVES: usize = 512;
        let (mut part, mut wide_turns) = (start.clone(), 0);
        for _ in 0..MANY_MOVES {
            let mut options = Vec::new();
            let is_whole = game::completed(part.options(budget, &mut |pieces| {
                options.extend(
                    pieces.iter().filter_map(|it| Some((Signature::of_part(it)?.1, it.clone()))),
                );
                if options.len() < MANY_OPTIONS { Ok(()) } else { Err(Halt::ENOUGH) }
            }))?;
            for (option, _) in &options {
                (0..self.point.len())
                    .for_each(|it| self.changes[it] |= option.get(it) != self.point.get(it));
            }
            self.is_dense |= !is_whole;
            wide_turns += usize::from(!is_whole);
            let size = |(point, _): &(Point, Part)| {
                sign * point.iter().map(|&it| i128::from(it).abs()).sum::<i128>()
            };
            match options.into_iter().max_by_key(size) {
                Some((_, next)) if wide_turns <= self.point.len() => part = next,
                _ => return Ok(()),
            }
        }
        self.is_dense = true;
        Ok(())
    }
}

/// The position of a built-in game, as one of its rule text.
fn as_rule_text(part: &Part) -> Option<Part> {
    let text = part.to_string();
    let name = text.split_once('(')?.0;
    RULE_TEXTS.iter().find(|file| file.name == name)?;
    let mut solver = Solver::without_files();
    solver.scope = solver.scope.for_proofs();
    let twin = solver.parse(&text).ok()?.parts().first()?.clone();
    // A user's own game may print like a built-in one.
    (as_builtin(&twin) == *part).then_some(twin)
}

/// The inverse of [`as_rule_text`]. Any other part stays as it is.
pub(in crate::planner) fn as_builtin(part: &Part) -> Part {
    let is_twin = RULE_TEXTS.iter().any(|file| file.defines(part));
    let builtin = is_twin.then(|| Solver::without_files().parse(&part.to_string()).ok()).flatten();
    builtin.map_or_else(|| part.clone(), |position| position.parts()[0].clone())
}
