//! Guesses a law from the positions in ever larger boxes, in several numerations by turns.
//! Nothing here is trusted: a guess counts only once it is shown to be a kernel.

mod blocks;
mod learn;
mod sieve;
mod table;

use std::sync::Arc;

use super::kernel::{Encoding, Guess};
use super::relations::Relations;
use super::tracks::{self, VALUE};
use crate::base::{Error, Play, Result};
use crate::laws::automata::{Effort, Numeration, Track};
use crate::laws::logic::{Formula, Linear};
use crate::laws::pattern::Quantity;
use blocks::Block;
use sieve::{Cycles, Sieve};
use table::Table;

/// The recurrence of each numeration, and how many times less work it gets than base 2. Base 4
/// recognises just what base 2 does.
const NUMERATIONS: [(i8, i8, u64); 14] = [
    (2, 0, 1),
    (1, 1, 2),
    (3, 0, 8),
    (2, 1, 4),
    (3, 1, 6),
    (5, 0, 24),
    (2, 2, 24),
    (4, 1, 16),
    (4, -1, 48),
    (3, 2, 48),
    (5, 1, 48),
    (7, 0, 96),
    (6, 0, 96),
    (10, 0, 96),
];

/// A search for a law, which can go on where it stopped.
pub(super) struct Search {
    guessers: Vec<Guesser>,
    /// The guess that held furthest before it failed, with the number at which it did.
    pub near_miss: Option<(u128, Guess)>,
}

struct Guesser {
    method: (Encoding, Play, Numeration),
    cycles: Cycles,
    handicap: u64,
    spent: u64,
    source: Option<Source>,
    /// The digits of the last box, and what it suggested.
    length: usize,
    latest: Option<Guess>,
    /// How many more boxes in a row have suggested the same.
    streak: u32,
    is_due_for_test: bool,
    refuted: Vec<Guess>,
}

enum Source {
    Sieve(Box<Sieve>, Growth),
    Table(Box<Table>),
}

/// How far play can go beyond the box in which it starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Growth {
    /// No move raises the largest coordinate.
    None,
    /// No move raises the total.
    WithinTotal,
    /// A larger box is solved, in the hope that its edge does not matter.
    Unknown,
}

impl Search {
    /// The first turn of each guesser, in steps. Each later one is as long as all its earlier ones.
    const FIRST_TURN: u64 = 40_000;

    pub fn new(
        relations: &Relations,
        quantity: Quantity,
        play: Play,
        numeration: Option<Numeration>,
    ) -> Self {
        let splits = relations.splits();
        let formulas = relations
            .kinds
            .iter()
            .flat_map(|kind| kind.moves.iter().map(|option| option.relation).chain([kind.domain]));
        let needed = formulas.clone().find_map(|formula| relations.logic.numeration(formula));
        // A rule that divides by 7 suggests base 7.
        let coefficients: Vec<_> =
            formulas.flat_map(|it| relations.logic.coefficients(it)).collect();
        let is_named = |base: i128| coefficients.iter().any(|&it| it == base || it == base * base);
        let weighed = |&(p, q, handicap): &(i8, i8, u64)| {
            Some((Numeration::new(p, q)?, if q == 0 && is_named(p.into()) { 1 } else { handicap }))
        };
        let numerations: Vec<_> =
            match numeration.or(needed).or(splits.then_some(Numeration::BINARY)) {
                Some(only) => vec![(only, 1)],
                None => NUMERATIONS.iter().filter_map(weighed).collect(),
            };
        let has_values = quantity == Quantity::Value || splits;
        let encoding = if has_values { Encoding::Value } else { Encoding::Losing };
        let mut methods: Vec<_> =
            numerations.iter().map(|&(it, handicap)| (encoding, it, handicap)).collect();
        if has_values && !splits && numerations[0].0 == Numeration::BINARY {
            methods.push((Encoding::Power, Numeration::BINARY, 3));
        }
        let guesser = |(encoding, numeration, handicap)| {
            Guesser::new((encoding, play, numeration), Cycles::Repeat, handicap)
        };
        Self { guessers: methods.into_iter().map(guesser).collect(), near_miss: None }
    }

    /// A guess that is a kernel.
    pub fn run(&mut self, relations: &mut Relations, effort: &mut Effort) -> Result<Guess> {
        let guess = relations.with_certain_moves(|relations| self.take_turns(relations, effort))?;
        if relations.approximation.is_some() && guess.find_flaw(relations, effort)?.is_some() {
            self.guessers.clear();
            return Err(Error::too_large("a move that may be legal breaks the law"));
        }
        Ok(guess)
    }

    fn take_turns(&mut self, relations: &mut Relations, effort: &mut Effort) -> Result<Guess> {
        let debt = |it: &Guesser| (it.spent + Self::FIRST_TURN) * it.handicap / it.promise();
        while let Some(next) = (0..self.guessers.len()).min_by_key(|&it| debt(&self.guessers[it])) {
            let guesser = &mut self.guessers[next];
            let (turn, started) =
                (Self::FIRST_TURN.max(guesser.spent) * guesser.promise().isqrt(), effort.spent());
            let found = effort
                .attempt(turn, |effort| guesser.run(relations, &mut self.near_miss, effort))?;
            guesser.spent += effort.spent() - started;
            let rival = guesser.rival();
            let has_rival = self.guessers.iter().any(|it| it.cycles == Cycles::Backwards);
            self.guessers.extend(rival.filter(|_| !has_rival));
            match found {
                Some(guess) => return Ok(guess),
                None if effort.left() == 0 => break,
                // It has reached a limit of size, and not the end of its turn.
                None if effort.spent() - started < turn => drop(self.guessers.remove(next)),
                None => {}
            }
        }
        Err(Error::too_large("no automaton was found that fits the game"))
    }
}

impl Guesser {
    /// The recursion of the sieve is this deep at most.
    const MAX_HEIGHT: usize = 480;

    fn new(method: (Encoding, Play, Numeration), cycles: Cycles, handicap: u64) -> Self {
        let (spent, source, length, latest, streak, is_due_for_test, refuted) = Default::default();
        Self {
            method,
            cycles,
            handicap,
            spent,
            source,
            length,
            latest,
            streak,
            is_due_for_test,
            refuted,
        }
    }

    /// The other way with cycles, if this one has met some and is still at small boxes.
    fn rival(&self) -> Option<Self> {
        let has_cycled = matches!(&self.source, Some(Source::Sieve(sieve, _)) if sieve.has_cycled);
        let is_slow = self.spent > 4 * Search::FIRST_TURN && self.length < 5;
        (has_cycled && is_slow).then(|| Self::new(self.method, Cycles::Backwards, self.handicap))
    }

    /// The guess of the last two boxes, unless it is known to be wrong.
    fn untested(&self) -> Option<&Guess> {
        self.latest.as_ref().filter(|guess| self.streak > 0 && !self.refuted.contains(guess))
    }

    /// How many times its usual share of the work it gets.
    fn promise(&self) -> u64 {
        if self.untested().is_some() { 16 } else { 1 }
    }

    fn run(
        &mut self,
        relations: &mut Relations,
        near_miss: &mut Option<(u128, Guess)>,
        effort: &mut Effort,
    ) -> Result<Guess> {
        loop {
            // A wrong guess may be very hard to test, so the box grows between any two tries.
            let is_due = std::mem::take(&mut self.is_due_for_test);
            if let Some(guess) = self.untested().filter(|_| is_due).cloned() {
                let Some((_, _, point)) = guess.find_flaw(relations, effort)? else {
                    return Ok(guess);
                };
                let reach = point.into_iter().max().unwrap_or(0);
                if near_miss.as_ref().is_none_or(|best| best.0 < reach) {
                    *near_miss = Some((reach, guess.clone()));
                }
                self.refuted.push(guess);
            }
            let length = self.length.max(1) + 1 + self.length / 16;
            let guess = self.guess(length, relations, effort)?;
            self.streak = if guess == self.latest { self.streak + 1 } else { 0 };
            (self.length, self.latest, self.is_due_for_test) = (length, guess, true);
        }
    }

    fn guess(
        &mut self,
        length: usize,
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<Option<Guess>> {
        let (encoding, play, numeration) = self.method;
        let width = relations.kinds.iter().map(|kind| kind.width).max().unwrap_or(0).max(1);
        let mut axes = tracks::sources(width);
        axes.extend((encoding != Encoding::Losing).then_some(VALUE));
        if length * axes.len() > Self::MAX_HEIGHT || length > 160 {
            return Err(Error::too_large("the box is too large"));
        }
        let source = match &mut self.source {
            Some(source) => source,
            None if relations.splits() => self.source.insert(Source::Table(Box::new(Table::new()))),
            None => {
                let growth = growth(relations, effort)?;
                let mut sieve = Sieve::new(relations, self.method, &axes, effort)?;
                sieve.cycles = self.cycles;
                self.source.insert(Source::Sieve(Box::new(sieve), growth))
            }
        };
        let (boxes, margin, blocks) = match source {
            Source::Sieve(sieve, growth) => {
                let side = numeration.places().nth(length).filter(|_| *growth != Growth::None);
                let most = side.map(|side| (side - 1) * width as u128);
                let margin = most.map_or(0, |most| numeration.length(most) - length);
                let region = match most.filter(|_| *growth == Growth::WithinTotal) {
                    Some(most) => relations
                        .logic
                        .at_most(total(tracks::sources(width)), Linear::constant(most as i128)),
                    None => Formula::TRUE,
                };
                let region = relations.logic.automaton(region, numeration, effort)?;
                let region = sieve.blocks.link(&region, &axes, effort)?;
                (sieve.solve_box(length + margin, region, effort)?, margin, &sieve.blocks)
            }
            Source::Table(table) => {
                (table.solve_box(length, width, relations, effort)?, 0, &table.blocks)
            }
        };
        let mut sets = Vec::new();
        for (kind, whole) in relations.kinds.iter().zip(boxes) {
            let inner = |&block: &Block| Some(axes.iter().fold(block, |it, _| blocks.part(it, 0)));
            let mut corners = vec![whole];
            (0..length + margin).for_each(|_| corners.extend(corners.last().and_then(inner)));
            let corners = corners.into_iter().skip(margin).rev().collect();
            let Some(set) = learn::learn(blocks, corners, numeration, &axes, effort)? else {
                return Ok(None);
            };
            let spare: Vec<Track> = (kind.width..width).map(tracks::source).collect();
            sets.push(Arc::new(if spare.is_empty() { set } else { set.project(&spare, effort)? }));
        }
        Ok(Some(Guess { encoding, play, sets }))
    }
}

fn growth(relations: &mut Relations, effort: &mut Effort) -> Result<Growth> {
    let Relations { logic, kinds, .. } = relations;
    let (mut raises_largest, mut raises_total) = (false, false);
    for kind in kinds.iter() {
        for option in &kind.moves {
            let before = tracks::sources(kind.width);
            let after = tracks::parts(0, kinds[option.parts[0]].width);
            let is_made = logic.and([option.relation, kind.domain]);
            for &one in &after {
                let exceeds =
                    |&other: &Track| logic.less(Linear::variable(other), Linear::variable(one));
                let all: Vec<_> = before.iter().map(exceeds).chain([is_made]).collect();
                let grows = logic.and(all);
                raises_largest = raises_largest || logic.is_satisfiable(grows, effort)?;
            }
            let is_more = logic.less(total(before), total(after));
            let grows = logic.and([is_made, is_more]);
            raises_total = raises_total || logic.is_satisfiable(grows, effort)?;
        }
    }
    Ok(match (raises_largest, raises_total) {
        (false, _) => Growth::None,
        (true, false) => Growth::WithinTotal,
        (true, true) => Growth::Unknown,
    })
}

fn total(tracks: Vec<Track>) -> Linear {
    Linear { terms: tracks.into_iter().map(|track| (track, 1)).collect(), constant: 0 }
}
