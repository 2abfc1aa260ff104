//! The test of a guess. In a game that ends, a set is that of the P-positions exactly if it is a
//! kernel: no move joins two of its members, and every other position has a move into it.
//!
//! A position has the value `v` if it is a P-position beside a Nim heap of `v`. So values are a kernel
//! too, with one more track.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::relations::{Move, Relations};
use super::tracks::{self, VALUE};
use crate::base::{Error, Play, Result};
use crate::laws::automata::{Automaton, Effort, Numeration};
use crate::laws::logic::{Formula, Linear, Logic};

/// What the sets of a law hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Encoding {
    /// The P-positions.
    Losing,
    /// Each position with its value.
    Value,
    /// Each position with 2 to the power of its value, for values that count digits.
    Power,
}

/// A guess at a law.
#[derive(Clone, PartialEq)]
pub(super) struct Guess {
    pub encoding: Encoding,
    pub play: Play,
    /// One for each kind of position.
    pub sets: Vec<Arc<Automaton>>,
}

/// The two ways not to be a kernel.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flaw {
    MoveWithin,
    NoMoveInto,
}

impl Encoding {
    /// What the track of the value holds for the value 0.
    pub(super) fn is_zero(self, logic: &mut Logic) -> Formula {
        match self {
            Self::Losing => Formula::TRUE,
            _ => {
                logic.equal(Linear::variable(VALUE), Linear::constant((self == Self::Power).into()))
            }
        }
    }

    /// The track of the value holds one.
    pub(super) fn is_value(self, logic: &mut Logic, effort: &mut Effort) -> Result<Formula> {
        if self != Self::Power {
            return Ok(Formula::TRUE);
        }
        let powers = logic.set(&Arc::new(Automaton::place_values(Numeration::BINARY, effort)?));
        Ok(logic.renamed(powers, |_| VALUE))
    }

    /// `formula` holds for some lesser value.
    pub(super) fn for_less(self, formula: Formula, logic: &mut Logic) -> Formula {
        if self == Self::Losing {
            return Formula::FALSE;
        }
        let holds = logic.renamed(formula, |it| if it == VALUE { VALUE + 1 } else { it });
        let is_less = logic.less(Linear::variable(VALUE + 1), Linear::variable(VALUE));
        let both = logic.and([holds, is_less]);
        logic.exists(&[VALUE + 1], both)
    }
}

impl Guess {
    pub fn numeration(&self) -> Numeration {
        self.sets[0].numeration()
    }

    /// A position at which this is no kernel, with its kind.
    pub fn find_flaw(
        &self,
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<Option<(Flaw, usize, Vec<u128>)>> {
        for kind in 0..self.sets.len() {
            for (flaw, positions) in self.flaws(kind, relations, effort)? {
                if !relations.logic.is_empty(positions, self.numeration(), effort)? {
                    let positions =
                        relations.logic.automaton(positions, self.numeration(), effort)?;
                    let sources = tracks::sources(relations.kinds[kind].width);
                    let mut point =
                        positions.widened(&sources, effort)?.shortest()?.unwrap_or_default();
                    point.truncate(sources.len());
                    return Ok(Some((flaw, kind, point)));
                }
            }
        }
        Ok(None)
    }

    /// The positions of `kind`, with their values, at which each condition of a kernel fails.
    pub fn flaws(
        &self,
        kind: usize,
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<Vec<(Flaw, Formula)>> {
        let mut ways = self.ways_in(kind, relations, effort)?;
        let mut sure_ways = relations.with_certain_moves(|it| self.ways_in(kind, it, effort))?;
        // The last way is to have no move, which is sure only if none is possible.
        let last = ways.len() - 1;
        std::mem::swap(&mut ways[last], &mut sure_ways[last]);
        let logic = &mut relations.logic;
        let is_value = self.encoding.is_value(logic, effort)?;
        let is_position = logic.and([relations.kinds[kind].domain, is_value]);
        let member = self.member(kind, logic, effort)?;
        let has_less = self.encoding.for_less(member, logic);
        ways.push(has_less);
        let within =
            ways.iter().map(|&way| (Flaw::MoveWithin, logic.and([is_position, member, way])));
        let mut flaws: Vec<_> = within.collect();
        let stranded = sure_ways.iter().map(|&way| !way).chain([is_position, !member, !has_less]);
        flaws.push((Flaw::NoMoveInto, logic.and(stranded)));
        Ok(flaws)
    }

    pub fn member(&self, kind: usize, logic: &mut Logic, effort: &mut Effort) -> Result<Formula> {
        let both = [logic.set(&self.sets[kind]), self.encoding.is_value(logic, effort)?];
        Ok(logic.and(both))
    }

    /// For each move, the positions from which it leads into the sets.
    pub fn ways_in(
        &self,
        kind: usize,
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<Vec<Formula>> {
        let mut ways = Vec::new();
        for option in relations.kinds[kind].moves.clone() {
            let is_member = self.is_option_member(&option, relations, effort)?;
            ways.push(relations.before(&option, is_member));
        }
        ways.push(wins_at_once(kind, self.encoding, self.play, relations));
        Ok(ways)
    }

    /// The parts that `option` leaves are in the sets. Their values add up as in Nim.
    pub fn is_option_member(
        &self,
        option: &Move,
        relations: &mut Relations,
        effort: &mut Effort,
    ) -> Result<Formula> {
        if option.parts.len() > 1 && (self.encoding, self.play) != (Encoding::Value, Play::Normal) {
            return Err(Error::too_large(
                "a move splits the game, which needs values in normal play",
            ));
        }
        let mut sum = Formula::FALSE;
        for (number, &kind) in option.parts.iter().enumerate() {
            let member = self.member(kind, &mut relations.logic, effort)?;
            if number == 0 {
                sum = relations.of_part(member, 0, VALUE);
                continue;
            }
            let added = relations.of_part(member, number, VALUE + 2);
            let logic = &mut relations.logic;
            let earlier = logic.renamed(sum, |it| if it == VALUE { VALUE + 1 } else { it });
            let xor = logic.set(&Arc::new(Automaton::bitwise(0b0110, effort)?));
            let xor = logic.renamed(xor, |it| VALUE + it);
            let all = logic.and([earlier, added, xor]);
            sum = logic.exists(&[VALUE + 1, VALUE + 2], all);
        }
        Ok(sum)
    }
}

/// In misère play, a player with no move has won, as if there were an option worth 0.
pub(super) fn wins_at_once(
    kind: usize,
    encoding: Encoding,
    play: Play,
    relations: &mut Relations,
) -> Formula {
    if play == Play::Normal {
        return Formula::FALSE;
    }
    let moves = relations.kinds[kind].moves.clone();
    let mut all: Vec<_> = moves.iter().map(|it| !relations.before(it, Formula::TRUE)).collect();
    all.push(encoding.is_zero(&mut relations.logic));
    relations.logic.and(all)
}
