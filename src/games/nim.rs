//! Nim.

use std::fmt;
use std::sync::Arc;

use super::call::Parameter::Many;
use super::{Call, Entry, Signature};
use crate::base::{Budget, Engine, Game, Nimber, Options, Play, Result, Visit, Walk};
use crate::engines::label::{ClosedForm, Formula};
use crate::engines::misere::NimSum;
use crate::position::{Heaps, Listed, Position, Ruleset, Term};
use crate::rules::ShippedFile;

pub(super) const ENTRY: Entry = Entry {
    signature: Signature { name: "nim", state: &[Many("heaps")], rules: &[] },
    summary: "take any number from one heap",
    example: "nim(3, 4, 5)",
    build,
};

pub(super) static RULES: ShippedFile = ShippedFile::new(
    "nim",
    "from grundy import game

@game
def nim(*heaps):
    assert all(heap >= 0 for heap in heaps)
    for index, heap in enumerate(heaps):
        for left in range(heap):
            yield nim(*heaps[:index], left, *heaps[index + 1:])
",
    None,
);

fn build(call: &Call<'_>) -> Result<Term> {
    let heaps = call.counts("heaps", 0).map_err(|error| match call.items("heaps") {
        Ok([Term::Tuple(_) | Term::Set(_)]) => {
            error.help("unpack the heaps with a star: `nim(*[3, 4, 5])`")
        }
        _ => error,
    })?;
    Ok(Term::Position(Position::of(Nim, Heaps::from_slice(&heaps))))
}

#[derive(PartialEq, Eq, Hash)]
struct Nim;

fn with_heap(heaps: &Heaps, index: usize, left: u64) -> Heaps {
    let mut after = Heaps::from_slice(heaps);
    after[index] = left;
    after
}

impl Game for Nim {
    type State = Heaps;

    fn options(&self, heaps: &Heaps, options: &mut impl Options<Heaps>) -> Walk {
        heaps.iter().enumerate().try_for_each(|(index, &heap)| {
            (0..heap).rev().try_for_each(|left| options.one(with_heap(heaps, index, left)))
        })
    }

    fn write(&self, heaps: &Heaps, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "nim({})", Listed(heaps))
    }

    fn label(&self, from: &Heaps, to: &[Heaps]) -> Option<String> {
        let index = from.iter().zip(&to[0]).position(|(before, after)| before != after)?;
        let taken = from[index] - to[0][index];
        Some(match from.len() {
            1 => format!("take {taken}"),
            _ => format!("take {taken} from heap {}", index + 1),
        })
    }
}

impl ClosedForm for Nim {
    fn value(&self, heaps: &Heaps, play: Play) -> Nimber {
        NimSum::of(heaps).value(play)
    }

    fn options_worth(
        &self,
        heaps: &Heaps,
        target: Nimber,
        play: Play,
        _: &Budget,
        visit: Visit<'_, Heaps>,
    ) -> Walk {
        let all = NimSum::of(heaps);
        for (index, &heap) in heaps.iter().enumerate() {
            let others = all.without(NimSum::of(&[heap]));
            for xor in all.xors_for(target, play) {
                let Nimber(left) = xor + others.value(Play::Normal);
                if left < heap && others.with(NimSum::of(&[left])).value(play) == target {
                    visit(&[with_heap(heaps, index, left)])?;
                }
            }
        }
        Ok(())
    }
}

impl Ruleset for Nim {
    fn engine(self: Arc<Self>, play: Play) -> Box<dyn Engine<Heaps>> {
        Box::new(Formula { game: self, play })
    }

    fn nim_heaps(&self, heaps: &Heaps) -> Option<Heaps> {
        Some(Heaps::from_slice(heaps))
    }
}
