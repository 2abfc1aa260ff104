//! Counting up to a target, which is `take` on the distance left.

use std::fmt;
use std::sync::Arc;

use super::call::Parameter::Int;
use super::take::Take;
use super::{Call, Entry, Signature};
use crate::base::{Budget, Engine, Game, Nimber, Options, Play, Result, Visit, Walk};
use crate::engines::label::{ClosedForm, Formula};
use crate::position::{Heaps, Position, Ruleset, Term};
use crate::rules::ShippedFile;

const TARGET: u64 = 31;
const MOST: u64 = 3;

pub(super) const ENTRY: Entry = Entry {
    signature: Signature {
        name: "race",
        state: &[Int("total", 0)],
        rules: &[Int("target", TARGET), Int("most", MOST)],
    },
    summary: "add 1 to `most` to the total, never passing `target`",
    example: "race(target=21)",
    build,
};

pub(super) static RULES: ShippedFile = ShippedFile::new(
    "race",
    "from grundy import game

@game
def race(total=0, *, target=31, most=3):
    assert total >= 0 and target >= 0 and most >= 1
    for said in range(total + 1, min(total + most, target) + 1):
        yield race(said, target=target, most=most)
",
    None,
);

fn build(call: &Call<'_>) -> Result<Term> {
    let race =
        Race { target: call.count("target", 0)?, take: Take { most: call.count("most", 1)? } };
    Ok(Term::Position(Position::of(race, call.count("total", 0)?)))
}

#[derive(PartialEq, Eq, Hash)]
struct Race {
    target: u64,
    take: Take,
}

impl Race {
    fn distance(&self, total: u64) -> u64 {
        self.target.saturating_sub(total)
    }

    fn most_unless_default(&self) -> String {
        if self.take.most == MOST { String::new() } else { format!(", most={}", self.take.most) }
    }
}

impl Game for Race {
    type State = u64;

    fn options(&self, &total: &u64, options: &mut impl Options<u64>) -> Walk {
        (1..=self.take.most.min(self.distance(total)))
            .try_for_each(|added| options.one(total + added))
    }

    fn write(&self, total: &u64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "race({total}")?;
        if self.target != TARGET {
            write!(f, ", target={}", self.target)?;
        }
        write!(f, "{})", self.most_unless_default())
    }

    fn label(&self, from: &u64, to: &[u64]) -> Option<String> {
        Some(format!("add {} to make {}", to[0] - from, to[0]))
    }
}

impl ClosedForm for Race {
    fn value(&self, &total: &u64, play: Play) -> Nimber {
        self.take.value(&self.distance(total), play)
    }

    fn options_worth(
        &self,
        &total: &u64,
        target: Nimber,
        play: Play,
        _: &Budget,
        visit: Visit<'_, u64>,
    ) -> Walk {
        let distance = self.take.option_worth(self.distance(total), target, play);
        distance.map_or(Ok(()), |distance| visit(&[self.target - distance]))
    }
}

impl Ruleset for Race {
    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<u64>> {
        Box::new(Formula { game: self, play })
    }

    fn nim_heaps(&self, &total: &u64) -> Option<Heaps> {
        self.take.nim_heaps(&self.distance(total))
    }

    fn likely_start(&self, &total: &u64) -> Option<String> {
        (total > 0).then(|| format!("race(target={total}{})", self.most_unless_default()))
    }
}
