//! The checker. It trusts a game's plain moves and symmetries, and the Sprague-Grundy theorem.
//!
//! It walks the game from the top and is told each choice in turn: what a part is worth, and which
//! option shows it. `docs/search.md` has the rules in words.

use hashbrown::HashMap;

use crate::base::error::abridged;
use crate::base::stack::with_room;
use crate::base::{Budget, Error, Halt, Nimber, Poller, game};
use crate::position::{Part, Pieces};

const MAX_DEPTH: usize = 100_000;
pub(crate) const MAX_OPTIONS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Claim {
    Worth(Nimber),
    /// The value is not 0.
    Wins,
}

pub(crate) enum Failure {
    /// The proof is wrong, for this reason.
    Unsound(String),
    Error(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

type Checked<T> = Result<T, Failure>;

/// Why a part does not have some value.
pub(crate) enum Reason {
    /// It has another.
    OwnValue,
    /// The option of this number has that value.
    Option(usize),
}

/// Supplies the steps of a proof. Nothing that it says is trusted.
pub(crate) trait Adviser {
    fn value(&mut self, part: &Part) -> Checked<Nimber>;

    /// The number of an option of `part` that is worth `value`.
    fn option(&mut self, part: &Part, value: Nimber, lemmas: &Lemmas) -> Checked<usize>;

    fn reason(&mut self, part: &Part, denied: Nimber, lemmas: &Lemmas) -> Checked<Reason>;

    /// Which of several parts to leave without an exact value.
    fn last(&mut self, parts: &[&Part]) -> Checked<usize>;
}

/// What has been proved of parts, each under its canonical form.
#[derive(Default)]
pub(crate) struct Lemmas(HashMap<Part, Lemma>);

#[derive(Clone, Copy, Default)]
struct Lemma {
    value: Option<Nimber>,
    /// A bit for each value below 32 that an option has.
    options: u32,
    /// A claim about the part is being checked further up.
    is_open: bool,
}

impl Lemma {
    fn bit(value: Nimber) -> u32 {
        if value.0 < 32 { 1 << value.0 } else { 0 }
    }

    fn has_option(self, value: Nimber) -> bool {
        self.options & Self::bit(value) != 0
    }
}

impl Lemmas {
    pub fn has_value(&self, part: &Part) -> bool {
        self.lemma(&canonical(part)).value.is_some()
    }

    fn lemma(&self, key: &Part) -> Lemma {
        self.0.get(key).copied().unwrap_or_default()
    }
}

fn canonical(part: &Part) -> Part {
    part.canonical().unwrap_or_else(|| part.clone())
}

/// Checks a claim about a sum, and gives the number of parts that something was proved of.
pub(crate) fn check(
    parts: &[Part],
    claim: Claim,
    adviser: &mut dyn Adviser,
    budget: &Budget,
) -> Checked<usize> {
    let poller = budget.counting("steps of the proof", None);
    let mut checker = Checker { adviser, lemmas: Lemmas::default(), depth: 0, budget, poller };
    let holds = match claim {
        Claim::Worth(value) => checker.sum_value(parts)? == value,
        Claim::Wins => checker.sum_differs(parts, Nimber::ZERO)?,
    };
    if !holds {
        return Err(Failure::Unsound("its steps prove something other than it claims".to_owned()));
    }
    Ok(checker.lemmas.0.len())
}

struct Checker<'a> {
    adviser: &'a mut dyn Adviser,
    lemmas: Lemmas,
    depth: usize,
    budget: &'a Budget,
    poller: Poller<'a>,
}

/// A part with its canonical form.
type Keyed<'a> = (&'a Part, Part);

impl Checker<'_> {
    fn sum_value(&mut self, parts: &[Part]) -> Checked<Nimber> {
        cancel_pairs(parts).iter().map(|part| self.value(part)).sum()
    }

    /// Whether a sum is shown not to be worth `denied`. One of its parts needs no exact value.
    fn sum_differs(&mut self, parts: &[Part], mut denied: Nimber) -> Checked<bool> {
        let mut open = cancel_pairs(parts);
        open.retain(|(_, key)| {
            self.lemmas.lemma(key).value.inspect(|&value| denied += value).is_none()
        });
        let last = match open.len() {
            0 => return Ok(denied != Nimber::ZERO),
            1 => 0,
            _ => self.adviser.last(&open.iter().map(|&(part, _)| part).collect::<Vec<_>>())?,
        };
        if last >= open.len() {
            return Ok(false);
        }
        let last = open.remove(last);
        for part in &open {
            denied += self.value(part)?;
        }
        self.differs(&last, denied)
    }

    /// A part is worth `v` if its options have every value below `v`, and none has `v`.
    fn value(&mut self, keyed @ (part, key): &Keyed<'_>) -> Checked<Nimber> {
        if let Some(value) = self.lemmas.lemma(key).value {
            return Ok(value);
        }
        if part.is_paired() {
            self.lemma_mut(key)?.value = Some(Nimber::ZERO);
            return Ok(Nimber::ZERO);
        }
        let value = self.adviser.value(part)?;
        self.extend_lemma(keyed, |checker, lemma| {
            let options = checker.options(part, 0..usize::MAX)?;
            for lower in (0..value.0).map(Nimber).filter(|&lower| !lemma.has_option(lower)) {
                let number = checker.adviser.option(part, lower, &checker.lemmas)?;
                checker.confirm(part, options.get(number), lower)?;
            }
            for option in &options {
                if !checker.sum_differs(option, value)? {
                    return Err(unsound(
                        part,
                        &format!("is not shown to lack an option worth {value}"),
                    ));
                }
            }
            Ok(Lemma { value: Some(value), ..lemma })
        })?;
        Ok(value)
    }

    /// A part is not worth `denied` if it has another value, or if an option has that one.
    fn differs(&mut self, keyed @ (part, key): &Keyed<'_>, denied: Nimber) -> Checked<bool> {
        let lemma = self.lemmas.lemma(key);
        if lemma.has_option(denied) {
            return Ok(true);
        }
        if lemma.value.is_none()
            && let Reason::Option(number) = self.adviser.reason(part, denied, &self.lemmas)?
        {
            self.extend_lemma(keyed, |checker, lemma| {
                let option = checker.options(part, number..number.saturating_add(1))?;
                checker.confirm(part, option.first(), denied)?;
                Ok(Lemma { options: lemma.options | Lemma::bit(denied), ..lemma })
            })?;
            return Ok(true);
        }
        Ok(self.value(keyed)? != denied)
    }

    fn confirm(&mut self, part: &Part, option: Option<&Pieces>, value: Nimber) -> Checked<()> {
        match option {
            Some(option) if self.sum_value(option)? == value => Ok(()),
            _ => Err(unsound(part, &format!("is not shown to have an option worth {value}"))),
        }
    }

    /// Extends the lemma on a part by `prove`. The part is marked open meanwhile, to detect a
    /// cycle.
    fn extend_lemma(
        &mut self,
        (part, key): &Keyed<'_>,
        prove: impl FnOnce(&mut Self, Lemma) -> Checked<Lemma>,
    ) -> Checked<()> {
        self.poller.tick()?;
        if self.depth == MAX_DEPTH {
            let message = format!("a proof's lines of play are limited to {MAX_DEPTH} moves");
            return Err(Error::too_large(message).into());
        }
        let lemma = self.lemma_mut(key)?;
        let before = std::mem::replace(lemma, Lemma { is_open: true, ..*lemma });
        if before.is_open {
            return Err(unsound(part, "comes round again, and a proof cannot follow a cycle"));
        }
        self.depth += 1;
        *self.lemma_mut(key)? = with_room(|| prove(self, before))?;
        self.depth -= 1;
        Ok(())
    }

    fn lemma_mut(&mut self, key: &Part) -> Checked<&mut Lemma> {
        let lemmas = &mut self.lemmas.0;
        if lemmas.len() == lemmas.capacity() {
            self.budget.claim::<u8>(2 * lemmas.allocation_size())?;
        }
        Ok(lemmas.entry(key.clone()).or_default())
    }

    /// The options that have these numbers, counted from 0 in the order of the rules.
    fn options(&self, part: &Part, numbers: std::ops::Range<usize>) -> Checked<Vec<Pieces>> {
        let (mut options, mut count) = (Vec::new(), 0);
        game::completed(part.options(self.budget, &mut |pieces| {
            options.extend(numbers.contains(&count).then(|| pieces.into()));
            count += 1;
            if count > MAX_OPTIONS {
                let message = format!("a position in a proof is limited to {MAX_OPTIONS} options");
                return Err(Error::too_large(message).into());
            }
            if count == numbers.end { Err(Halt::ENOUGH) } else { Ok(()) }
        }))?;
        Ok(options)
    }
}

/// The parts of a sum, without pairs of equal parts, which add up to 0.
fn cancel_pairs(parts: &[Part]) -> Vec<Keyed<'_>> {
    let mut kept: Vec<Keyed<'_>> = Vec::with_capacity(parts.len());
    for (part, key) in parts.iter().map(|part| (part, canonical(part))) {
        match kept.iter().position(|(_, other)| *other == key).filter(|_| part.always_ends()) {
            Some(twin) => drop(kept.remove(twin)),
            None => kept.push((part, key)),
        }
    }
    kept
}

fn unsound(part: &Part, fault: &str) -> Failure {
    Failure::Unsound(format!("{} {fault}", abridged(&part.to_string(), 200)))
}
