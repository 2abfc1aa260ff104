//! A law that has been proved, and the answers that it gives.

use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use super::kernel::{Encoding, Guess};
use super::relations::{Member, Move, Relations};
use super::termination::Step;
use super::tracks::{self, VALUE};
use super::{Goal, Subject};
use crate::base::{Budget, Error, Halt, Nimber, Outcome, Play, Result, Walk};
use crate::laws::automata::{Automaton, Effort, Numeration, Track};
use crate::laws::pattern::Quantity;
use crate::position::{Part, Position};
use crate::rules::ir::Signature;

/// The outcomes or the values of all positions of a game, and of those that play reaches from them.
pub(crate) struct Law {
    /// Its limits are those that the proof relies on.
    pub subject: Subject,
    /// Why play ends.
    pub descent: Vec<Step>,
    pub(super) guess: Guess,
    pub(super) kinds: Vec<KindLaw>,
    /// Whether its relations hold only moves that are legal.
    pub knows_moves: bool,
}

pub(super) struct KindLaw {
    members: Vec<Member>,
    pub domain: Arc<Automaton>,
    /// Each relation, with the kinds of its parts.
    moves: Vec<(Arc<Automaton>, Vec<usize>)>,
    /// The same relations, cut down to the options in the sets.
    good_moves: OnceLock<Vec<Automaton>>,
}

/// A position that a [`Law`] covers.
pub(crate) struct Covered<'a> {
    law: &'a Law,
    kind: usize,
    point: Vec<u128>,
}

impl Law {
    /// `guess` must have been shown to be right throughout the domains of `relations`.
    pub(super) fn new(
        guess: Guess,
        relations: &mut Relations,
        descent: &[Step],
        effort: &mut Effort,
    ) -> Result<Self> {
        let (mut kinds, numeration) = (Vec::new(), guess.numeration());
        for kind in &relations.kinds {
            let mut decide = |formula| relations.logic.automaton(formula, numeration, effort);
            let domain = decide(kind.domain)?;
            let moves = kind.moves.iter().map(|it| Ok((decide(it.relation)?, it.parts.clone())));
            let (members, moves) = (kind.members.clone(), moves.collect::<Result<_>>()?);
            kinds.push(KindLaw { members, domain, moves, good_moves: OnceLock::new() });
        }
        let parts = kinds[0].members.iter().map(|member| member.0.clone()).collect();
        let subject =
            Subject { parts, bounds: relations.bounds.clone(), floors: relations.floors.clone() };
        Ok(Self {
            subject,
            descent: descent.to_vec(),
            guess,
            kinds,
            knows_moves: relations.approximation.is_none(),
        })
    }

    pub fn play(&self) -> Play {
        self.guess.play
    }

    pub fn numeration(&self) -> Numeration {
        self.guess.numeration()
    }

    pub fn encoding(&self) -> Encoding {
        self.guess.encoding
    }

    /// Whether it gives values, and not only outcomes.
    pub fn has_values(&self) -> bool {
        self.encoding() != Encoding::Losing
    }

    /// How many states its automata have, without those that accept nothing. For an automaton
    /// itself, on tracks of your choosing, use [`Prover::select`](super::Prover::select).
    pub fn states(&self) -> usize {
        self.guess.sets.iter().map(|set| set.live_states()).sum()
    }

    pub(super) fn serves(&self, subject: &Subject, (quantity, play, numeration): Goal) -> bool {
        let is_within = |(wanted, has): (&Option<u64>, &Option<u64>)| {
            has.is_none_or(|has| wanted.is_some_and(|wanted| wanted <= has))
        };
        self.subject.parts == subject.parts
            && subject.bounds.iter().zip(&self.subject.bounds).all(is_within)
            && subject.floors.iter().zip(&self.subject.floors).all(|(wanted, has)| wanted >= has)
            && self.play() == play
            && (self.has_values() || quantity == Quantity::Outcome)
            && numeration.is_none_or(|only| only == self.numeration())
    }

    /// The sum of `parts`, if the law covers it. Each is as [`Signature::of_part`] gives it.
    pub fn cover(&self, parts: &[(&Signature, &[i64])]) -> Option<Covered<'_>> {
        let is_member = |((signature, negative), part): (&Member, &(&Signature, &[i64]))| {
            let mut signs = part.1.iter().enumerate();
            signature == part.0 && signs.all(|(at, &it)| (it < 0) == (negative >> at & 1 == 1))
        };
        let is_kind = |kind: &KindLaw| {
            kind.members.len() == parts.len() && kind.members.iter().zip(parts).all(is_member)
        };
        let kind = self.kinds.iter().position(is_kind)?;
        let point: Vec<u128> =
            parts.iter().flat_map(|it| it.1).map(|it| it.unsigned_abs().into()).collect();
        let is_covered = self.kinds[kind].domain.contains(|track| point[tracks::index(track)]);
        is_covered.then_some(Covered { law: self, kind, point })
    }

    fn good_moves(&self, kind: usize, effort: &mut Effort) -> Result<&[Automaton]> {
        let KindLaw { moves, good_moves, .. } = &self.kinds[kind];
        if let Some(known) = good_moves.get() {
            return Ok(known);
        }
        let relations = &mut Relations::empty();
        let mut all = Vec::new();
        for (relation, parts) in moves {
            let relation = relations.logic.set(relation);
            let option = Move { relation, certain: relation, parts: parts.clone() };
            let is_member = self.guess.is_option_member(&option, relations, effort)?;
            let is_good = relations.logic.and([option.relation, is_member]);
            let after = self.part_tracks(parts);
            all.push(
                relations
                    .logic
                    .automaton(is_good, self.numeration(), effort)?
                    .widened(&after, effort)?,
            );
        }
        Ok(good_moves.get_or_init(|| all))
    }

    /// The tracks of an option whose parts are of these kinds.
    fn part_tracks(&self, parts: &[usize]) -> Vec<Track> {
        let of = |(number, &kind): (usize, &usize)| tracks::parts(number, self.width(kind));
        parts.iter().enumerate().flat_map(of).collect()
    }

    pub(super) fn width(&self, kind: usize) -> usize {
        super::relations::width(&self.kinds[kind].members)
    }

    /// What the track of the value holds for `value`.
    fn encode(&self, value: Nimber) -> Option<u128> {
        match self.encoding() {
            Encoding::Power => (value.0 < 120).then(|| 1 << value.0),
            _ => Some(value.0.into()),
        }
    }
}

impl Covered<'_> {
    pub fn outcome(&self) -> Outcome {
        let zero = self.law.encode(Nimber::ZERO).unwrap_or(0);
        let at = |track| if track == VALUE { zero } else { self.point[tracks::index(track)] };
        if self.law.guess.sets[self.kind].contains(at) { Outcome::P } else { Outcome::N }
    }

    /// The Grundy value, if the law gives values. In misère play the end of the game is worth 1.
    pub fn value(&self, budget: &Budget) -> Result<Option<Nimber>> {
        if !self.law.has_values() {
            return Ok(None);
        }
        let (set, mut found) = (&self.law.guess.sets[self.kind], None);
        let is_power = self.law.encoding() == Encoding::Power;
        let effort = &mut Effort::new(u64::MAX, budget);
        set.for_each_member(tracks::known(&self.point), usize::MAX, effort, &mut |tuple| {
            found = tuple.last().copied().filter(|it| !is_power || it.is_power_of_two());
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let value = found.map(|it| if is_power { it.ilog2().into() } else { it });
        let value = value.and_then(|value| u64::try_from(value).ok());
        value
            .map(|it| Some(Nimber(it)))
            .ok_or_else(|| Error::too_large("the value does not fit in 64 bits"))
    }

    /// Visits the options that are worth `value`. With 0 those are the winning moves, which a law of
    /// outcomes can give too. They come in the order of the rule's `yield` statements, and an option
    /// that two of those give comes twice.
    pub fn options_worth(
        &self,
        value: Nimber,
        budget: &Budget,
        visit: &mut dyn FnMut(Position) -> Walk,
    ) -> Walk {
        assert!(self.law.has_values() || value == Nimber::ZERO, "the law gives only outcomes");
        if !self.law.knows_moves {
            return self.legal_options_worth(value, budget, visit);
        }
        let Some(value) = self.law.encode(value) else { return Ok(()) };
        let effort = &mut Effort::new(u64::MAX, budget);
        self.options_in(self.law.good_moves(self.kind, effort)?, value, effort, visit)
    }

    /// Visits all options, in the same order. The law must [know the moves](Law::knows_moves).
    pub fn options(&self, budget: &Budget, visit: &mut dyn FnMut(Position) -> Walk) -> Walk {
        let effort = &mut Effort::new(u64::MAX, budget);
        let widened = |(relation, parts): &(Arc<Automaton>, Vec<usize>)| {
            relation.widened(&self.law.part_tracks(parts), effort)
        };
        let sets: Vec<_> =
            self.law.kinds[self.kind].moves.iter().map(widened).collect::<Result<_>>()?;
        self.options_in(&sets, 0, effort, visit)
    }

    /// Whether a move leads to the sum of `parts`, in any order. Each is as for [`Law::cover`].
    /// The law must know the moves here too.
    pub fn has_option(&self, parts: &[(&Signature, &[i64])]) -> bool {
        let covered = if parts.is_empty() {
            vec![self.law.cover(&[])]
        } else {
            parts.chunks(1).map(|it| self.law.cover(it)).collect()
        };
        let Some(covered) = covered
            .into_iter()
            .collect::<Option<Vec<_>>>()
            .filter(|it| it.len() <= tracks::MAX_PARTS)
        else {
            return false;
        };
        // The turns and reflections of at most three parts are all their orders.
        let count = covered.len();
        let orders = (0..count).flat_map(|turn| [1, count - 1].map(|step| (turn, step)));
        { orders }.any(|(turn, step)| {
            let part = |number: usize| &covered[(turn + step * number) % count];
            let at = |track| {
                let number = |number| {
                    (tracks::part(number, tracks::index(track)) == track).then(|| part(number))
                };
                (0..count).find_map(number).unwrap_or(self).point[tracks::index(track)]
            };
            let mut moves = self.law.kinds[self.kind].moves.iter();
            moves.any(|(relation, kinds)| {
                kinds.iter().copied().eq((0..count).map(|it| part(it).kind))
                    && relation.contains(at)
            })
        })
    }

    /// Visits the options in `sets`, one for each relation, with `value` on the track of the value.
    fn options_in(
        &self,
        sets: &[Automaton],
        value: u128,
        effort: &mut Effort,
        visit: &mut dyn FnMut(Position) -> Walk,
    ) -> Walk {
        let budget = &effort.budget().clone();
        let known =
            |track| if track == VALUE { Some(value) } else { tracks::known(&self.point)(track) };
        let kinds = &self.law.kinds;
        let mut walk = Ok(());
        for (set, (_, parts)) in sets.iter().zip(&kinds[self.kind].moves) {
            let after = self.law.part_tracks(parts);
            let members: Vec<_> =
                parts.iter().flat_map(|&kind| kinds[kind].members.clone()).collect();
            set.for_each_member(known, usize::MAX, effort, &mut |tuple| {
                let at = |track| tuple[set.tracks().partition_point(|it| it < track)];
                let point: Vec<_> = after.iter().map(at).collect();
                walk = position(&members, &point, budget).map_err(Halt::from).and_then(&mut *visit);
                if walk.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            if walk.is_err() {
                break;
            }
        }
        walk
    }

    /// The same, by asking the rules for every option.
    fn legal_options_worth(
        &self,
        value: Nimber,
        budget: &Budget,
        visit: &mut dyn FnMut(Position) -> Walk,
    ) -> Walk {
        let whole = position(&self.law.kinds[self.kind].members, &self.point, budget)?;
        let worth = |parts: &[Part]| {
            let parts: Option<Vec<_>> = parts.iter().map(Signature::of_part).collect();
            let parts: Option<Vec<_>> =
                parts.as_ref().map(|all| all.iter().map(|it| (&it.0, &it.1[..])).collect());
            let covered = parts.and_then(|parts| self.law.cover(&parts));
            let covered =
                covered.ok_or_else(|| Error::too_large("the law does not cover a move"))?;
            Ok(covered.value(budget)?.map_or((covered.outcome() != Outcome::P).into(), |it| it.0))
        };
        for (index, part) in whole.parts().iter().enumerate() {
            part.options(budget, &mut |pieces| {
                let option = whole.after(index, pieces);
                let sum: Result<u64> = match option.parts() {
                    parts if self.law.play() == Play::Misere => worth(parts),
                    parts => parts.chunks(1).try_fold(0, |sum, part| Ok(sum ^ worth(part)?)),
                };
                if sum? == value.0 { visit(option) } else { Ok(()) }
            })?;
        }
        Ok(())
    }
}

/// The sum of `members` whose coordinates have these absolute values.
pub(super) fn position(
    members: &[Member],
    mut point: &[u128],
    budget: &Budget,
) -> Result<Position> {
    let mut sum = Position::default();
    for (signature, negative) in members {
        let own;
        (own, point) = point.split_at(signature.width());
        let signed = |(at, &size): (usize, &u128)| {
            let number = if negative >> at & 1 == 1 { -(size as i128) } else { size as i128 };
            i64::try_from(number).map_err(|_| Error::too_large("a move leads past 64 bits"))
        };
        let own: Vec<_> = own.iter().enumerate().map(signed).collect::<Result<_>>()?;
        sum = sum + signature.position(&own, budget)?;
    }
    Ok(sum)
}
