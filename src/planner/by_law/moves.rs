//! The moves of a position that a law covers. Its rules may loop 10^18 times to make one of them.

use std::slice;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;

use super::attempts::Laws;
use super::located::{Located, as_builtin};
use super::{Application, Wanted, Winner};
use crate::base::engine::ProgressRank;
use crate::base::{Budget, ErrorKind, Halt, Nimber, Play, Result, Visit, Walk, game};
use crate::planner::plan::VisitMove;
use crate::planner::{Move, MoveList, Planner};
use crate::position::{Part, Pieces, Position};
use crate::rules;

/// How long the rules of such a position are run for what a law does not know: the order of its
/// moves, their labels and its remoteness.
const MOMENT: Duration = Duration::from_millis(50);

/// The result of `work`, or `None` if it takes more than a moment.
pub(in crate::planner) fn within_a_moment<T>(
    budget: &Budget,
    work: impl FnOnce(&Budget) -> Result<T>,
) -> Result<Option<T>> {
    match work(&budget.at_most(MOMENT)) {
        Err(error) if error.kind() == ErrorKind::Time => budget.poll().map(|()| None),
        done => done.map(Some),
    }
}

impl Application {
    /// Visits the moves that leave the sum of `parts`, which is this position, worth `target`. If a
    /// search might have found them first, they come in its order, which is that of the rules.
    pub(super) fn moves_worth(
        &self,
        parts: &[Part],
        target: Nimber,
        budget: &Budget,
        visit: VisitMove<'_>,
    ) -> Walk {
        const MOST_SORTED: usize = 1000;
        let each = |visit: &mut dyn FnMut(usize, &[Part]) -> Walk| {
            self.covered()
                .options_worth(target, budget, &mut |after| visit_changes(parts, &after, visit))
        };
        let mut visit = |index, pieces: &[Part]| visit(index, pieces, ProgressRank::IRREVERSIBLE);
        let mut found = IndexSet::new();
        let are_few = game::completed(each(&mut |index, pieces| {
            found.insert((index, Pieces::from(pieces)));
            if found.len() < MOST_SORTED { Ok(()) } else { Err(Halt::ENOUGH) }
        }))?;
        if !are_few {
            return each(&mut visit);
        }
        let mut sorted = Vec::new();
        if found.len() > 1 && self.located.bits().most <= Laws::LISTABLE * 3 / 4 {
            let mut sort_part = |index: usize, budget: &Budget| {
                parts[index].options(budget, &mut |pieces| {
                    sorted.extend(found.shift_take(&(index, Pieces::from(pieces))));
                    if found.len() > 1 { Ok(()) } else { Err(Halt::ENOUGH) }
                })
            };
            within_a_moment(budget, |it| {
                game::completed((0..parts.len()).try_for_each(|index| sort_part(index, it)))
            })?;
        }
        sorted.into_iter().chain(found).try_for_each(|(index, pieces)| visit(index, &pieces))
    }
}

/// Visits each part of `before` that may have moved to give `after`, with what it left.
fn visit_changes(
    before: &[Part],
    after: &Position,
    visit: &mut dyn FnMut(usize, &[Part]) -> Walk,
) -> Walk {
    let after = Pieces::from_iter(after.parts().iter().map(as_builtin));
    (0..before.len()).try_for_each(|index| {
        let rest = after.strip_prefix(&before[..index]);
        rest.and_then(|it| it.strip_suffix(&before[index + 1..]))
            .map_or(Ok(()), |pieces| visit(index, pieces))
    })
}

/// Whether the rules of `part` may never get through their loops.
fn is_vast(part: &Part) -> bool {
    rules::bits_of(part).is_some_and(|bits| bits > Laws::LISTABLE * 3 / 4)
}

impl Planner {
    /// Visits the moves that leave the sum of `parts` worth `target`, from `search` or from a law.
    pub(in crate::planner) fn race_for_moves(
        &mut self,
        (parts, play): (&[Part], Play),
        target: Nimber,
        budget: &Budget,
        visit: VisitMove<'_>,
        search: impl Fn(&mut Self, &Budget, VisitMove<'_>) -> Walk,
    ) -> Walk {
        let wanted = if target == Nimber::ZERO { Wanted::Outcome } else { Wanted::AllValues };
        match self.race((parts, play), wanted, budget, |this, it| {
            game::completed(search(this, it, visit))
        })? {
            Winner::Search(true) => Ok(()),
            Winner::Search(false) => Err(Halt::ENOUGH),
            Winner::Law(law) => law.moves_worth(parts, target, budget, visit),
        }
    }

    /// The legal moves of `position`, up to `limit`.
    pub(crate) fn legal_moves(
        &mut self,
        position: &Position,
        limit: usize,
        play: Play,
        budget: &Budget,
    ) -> Result<MoveList> {
        if !position.parts().iter().any(is_vast) {
            return MoveList::legal(position, limit, budget);
        }
        let (mut list, position) = (MoveList::new(limit), Arc::new(position.clone()));
        let walk = position.parts().iter().enumerate().try_for_each(|(index, part)| {
            self.options(part, play, budget, &mut |pieces| {
                list.offer(&Move::new(&position, index, pieces))
            })
        });
        list.is_complete = game::completed(walk)?;
        self.label_briefly(&mut list.moves, play, budget).map(|()| list)
    }

    /// Visits the options of `part`, some perhaps twice.
    fn options(
        &mut self,
        part: &Part,
        play: Play,
        budget: &Budget,
        visit: Visit<'_, Part>,
    ) -> Walk {
        let mut by_rules = |budget: &Budget| game::completed(part.options(budget, visit));
        let is_whole =
            match is_vast(part).then(|| within_a_moment(budget, &mut by_rules)).transpose()? {
                None => by_rules(budget)?,
                Some(Some(is_whole)) => is_whole,
                Some(None) => match self.race(
                    (slice::from_ref(part), play),
                    Wanted::Outcome,
                    budget,
                    |_, it| by_rules(it),
                )? {
                    Winner::Search(is_whole) => is_whole,
                    Winner::Law(law) if law.law.knows_moves => {
                        return law.covered().options(budget, &mut |after| visit(after.parts()));
                    }
                    Winner::Law(_) => by_rules(budget)?,
                },
            };
        if is_whole { Ok(()) } else { Err(Halt::ENOUGH) }
    }

    /// Whether `part` can move to `pieces`, if it is so large that a law may have to tell.
    pub(in crate::planner) fn is_vast_move(
        &mut self,
        part: &Part,
        pieces: &[Part],
        budget: &Budget,
    ) -> Result<Option<bool>> {
        let parts = slice::from_ref(part);
        if !is_vast(part) || part.theorem().is_some() {
            return Ok(None);
        }
        let play = if self.has_law(parts, Play::Misere) { Play::Misere } else { Play::Normal };
        let is_absent = |_: &mut Self, budget: &Budget| {
            let check = &mut |it: &[Part]| {
                if game::same_parts(it, pieces) { Err(Halt::ENOUGH) } else { Ok(()) }
            };
            game::completed(part.options(budget, check))
        };
        Ok(Some(match self.race((parts, play), Wanted::Outcome, budget, is_absent)? {
            Winner::Search(is_absent) => !is_absent,
            Winner::Law(law) if !law.law.knows_moves => !is_absent(self, budget)?,
            Winner::Law(law) => Located::of(pieces).is_some_and(|Located(pieces)| {
                law.covered()
                    .has_option(&Vec::from_iter(pieces.iter().map(|it| (&it.0, &it.1[..]))))
            }),
        }))
    }

    /// Gives the moves in parts that a law covers those labels that the rules reach in a moment.
    pub(in crate::planner) fn label_briefly<'a>(
        &self,
        moves: impl IntoIterator<Item = &'a mut Move>,
        play: Play,
        budget: &Budget,
    ) -> Result<()> {
        if self.laws.is_empty() {
            return Ok(());
        }
        let is_covered = |played: &&mut Move| {
            let (whole, part) = (played.position(), played.from());
            rules::bits_of(&part.parts()[0]).is_some()
                && (self.has_law(part.parts(), play) || self.has_law(whole.parts(), play))
        };
        within_a_moment(budget, |it| Move::find_labels(moves.into_iter().filter(is_covered), it))
            .map(drop)
    }
}
