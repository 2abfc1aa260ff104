//! The theorems that turn finitely many values into a period that holds for ever.

use std::sync::Arc;

use super::code::Code;
use super::values::Cell;
use crate::base::period::{Observed, Period, Proved, Repeat, Repeats};

pub(super) enum Theorem {
    /// No move splits a heap, so a value depends only on the last `most_taken`.
    Window { most_taken: u64 },
    /// All but the `excluded` numbers may be taken.
    ArithmeticWindow { excluded: Vec<u64> },
    /// A finite octal code.
    GuySmith { most_taken: u64 },
    /// A finite code in which a move may leave three heaps.
    Hexadecimal(Arc<Code>),
}

/// The result of applying a theorem to the values so far.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum ProofStatus {
    Proved(Proved),
    /// A period will be proved if it still holds once there are so many values.
    Needs(u64),
    Nothing,
}

/// A period is considered once it predicts one value in this many. The Guy-Smith theorem needs one
/// in two, so checking whenever the values have grown by half finds the period before it can be
/// proved.
const VALUES_PER_EVIDENCE: usize = 4;

impl Theorem {
    pub fn apply<T: Cell>(&self, values: &[T]) -> ProofStatus {
        let evidence = values.len() / VALUES_PER_EVIDENCE;
        let status = match self {
            &Self::Window { most_taken } => window(values, most_taken),
            Self::ArithmeticWindow { excluded } => Observed::in_terms(values, evidence)
                .and_then(|Observed(period)| arithmetic_window(values, period, excluded)),
            &Self::GuySmith { most_taken } => Repeats::longest(values, evidence)
                .map(|repeat| guy_smith(values.len(), period_of(values, repeat), most_taken, 2)),
            Self::Hexadecimal(code) => Observed::in_terms(values, evidence)
                .zip(code.most_taken())
                .and_then(|(Observed(period), most_taken)| match period.saltus {
                    0 => Some(guy_smith(values.len(), period, most_taken, 3)),
                    _ => austin(values, period, code, most_taken),
                }),
        };
        status.unwrap_or(ProofStatus::Nothing)
    }
}

fn period_of<T>(values: &[T], Repeat { shift, length }: Repeat) -> Period {
    Period { start: (values.len() - length - shift) as u64, length: shift as u64, saltus: 0 }
}

fn proved_if_enough(
    count: usize,
    needed: u64,
    period: Period,
    theorem: &'static str,
) -> ProofStatus {
    if count as u64 >= needed {
        ProofStatus::Proved(Proved { period, theorem })
    } else {
        ProofStatus::Needs(needed)
    }
}

/// Once a window of values comes round again, so does all that follows. The window has one value
/// to spare, so that both heaps that it decides are too large to be taken whole.
fn window<T: Cell>(values: &[T], most_taken: u64) -> Option<ProofStatus> {
    let repeat = Repeats::new(values).next(usize::try_from(most_taken + 1).ok()?)?;
    let period = period_of(values, repeat);
    Some(ProofStatus::Proved(Proved { period, theorem: "a repeated window of values" }))
}

/// Each heap before the window of the last excluded move is an option for ever, and together they
/// have all values up to their largest. So only that value and the window matter. If all of these
/// have risen by the saltus over one period, so will the next value.
fn arithmetic_window<T: Cell>(
    values: &[T],
    period: Period,
    excluded: &[u64],
) -> Option<ProofStatus> {
    let window = usize::try_from(excluded.last().copied().unwrap_or(0)).ok()?;
    let late = values.len().checked_sub(window)?;
    let early = late.checked_sub(period.length as usize)?;
    let largest = |count: usize| values[..count].iter().max().map(|&value| value.into());
    // In misère play the first heaps have the value 1, before any has 0.
    let holds = early as u64 >= period.start
        && values[..early].contains(&T::default())
        && largest(late)? - largest(early)? == period.saltus;
    let theorem = "a window of values repeated above all earlier ones";
    holds.then_some(ProofStatus::Proved(Proved { period, theorem }))
}

/// Whatever a move leaves of a large enough heap, its largest piece lies a whole period into the
/// periodic part, and can lose that period without changing its value.
fn guy_smith(count: usize, period: Period, most_taken: u64, most_heaps: u64) -> ProofStatus {
    let needed = most_heaps * (period.start.max(1) + period.length) + most_taken;
    let theorem = match most_heaps {
        2 => "the Guy-Smith periodicity theorem",
        _ => "the Guy-Smith periodicity theorem for three heaps",
    };
    proved_if_enough(count, needed, period, theorem)
}

/// Theorem 6.8 of R. B. Austin, *Impartial and partisan games* (Calgary, 1976), whose conditions
/// docs/heaps.md lists. They may hold only for a multiple of the least period.
fn austin<T: Cell>(
    values: &[T],
    period: Period,
    code: &Code,
    most_taken: u64,
) -> Option<ProofStatus> {
    let least_saltus = usize::try_from(period.saltus).ok().filter(|it| it.is_power_of_two())?;
    if most_taken == 0 || least_saltus as u64 > period.length {
        return None;
    }
    let irregular = period.start.max(1) as usize - 1;
    let has_both_parities = [0, 1].map(|parity| code.takes_leaving(3).any(|it| it % 2 == parity));
    let multiples = (0..).map(|power| ((period.length as usize) << power, least_saltus << power));
    let (length, _) = multiples
        .take_while(|(length, _)| irregular + 2 * length < values.len())
        .find(|&(length, saltus)| {
            // No later heap has a value below twice the saltus.
            let mut parities = vec![[false; 2]; 2 * saltus];
            for (heap, value) in values[..=irregular + 2 * length].iter().enumerate().skip(1) {
                parities.get_mut(value.get()).into_iter().for_each(|seen| seen[heap % 2] = true);
            }
            let is_enough = |seen: &[bool; 2]| match has_both_parities {
                [true, true] => seen[0] || seen[1],
                _ => seen[0] && seen[1],
            };
            length as u64 >= most_taken + 2
                && values[..=irregular].iter().all(|value| value.get() < saltus)
                && values[..=irregular + length].iter().all(|value| value.get() < 2 * saltus)
                && parities.iter().all(is_enough)
        })?;
    let needed = (irregular + 8 * length) as u64 + most_taken + 1;
    Some(proved_if_enough(values.len(), needed, period, "Austin's theorem on arithmetic periods"))
}
