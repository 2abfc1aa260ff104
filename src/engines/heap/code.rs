//! Octal and hexadecimal codes.

use std::fmt;
use std::str::FromStr;

use crate::base::error::abridged;
use crate::base::{Error, Result};

/// Says how many non-empty heaps a move may leave: bit `j` allows `j` of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Digit(u8);

impl Digit {
    /// Leave one heap or none, as in a subtraction game.
    pub const TAKE: Self = Self(3);
    /// Leave two heaps.
    pub const SPLIT: Self = Self(4);

    pub fn leaves(self, heaps: usize) -> bool {
        self.0 >> heaps & 1 == 1
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }
}

/// The rules of a take-and-break game: digit number `k` is for a move that takes `k` counters.
///
/// It is written `0.77`, `4.3` or `0.3F`. Digits in square brackets repeat for ever: `0.[3]` is Nim.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Code {
    /// From the digit before the point. A finite code has no zeros at its end.
    head: Box<[Digit]>,
    /// Empty if the code is finite.
    cycle: Box<[Digit]>,
}

impl Code {
    /// The last digit is not zero.
    pub(super) fn finite(digits: impl Iterator<Item = Digit>) -> Self {
        Self { head: digits.collect(), cycle: Box::default() }
    }

    pub fn digit(&self, taken: u64) -> Digit {
        match taken.checked_sub(self.head.len() as u64) {
            None => self.head[taken as usize],
            Some(_) if self.cycle.is_empty() => Digit::default(),
            Some(past) => self.cycle[(past % self.cycle.len() as u64) as usize],
        }
    }

    /// The most counters that a move takes, unless digits repeat for ever.
    pub fn most_taken(&self) -> Option<u64> {
        self.cycle.is_empty().then(|| self.head.len() as u64 - 1)
    }

    /// The most heaps that a move leaves.
    pub fn most_heaps(&self) -> usize {
        let all = self.head.iter().chain(&self.cycle).fold(1, |all, digit| all | digit.0);
        all.ilog2() as usize
    }

    /// The digits before those that repeat, and those that do.
    pub fn digits(&self) -> (&[Digit], &[Digit]) {
        (&self.head, &self.cycle)
    }

    /// The numbers that a move may take if it leaves `heaps` heaps, up to where digits repeat.
    pub fn takes_leaving(&self, heaps: usize) -> impl Iterator<Item = usize> {
        (0..self.head.len()).filter(move |&taken| self.head[taken].leaves(heaps))
    }
}

impl FromStr for Code {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong =
            |why: String| Error::input(format!("`{}` is not a code: {why}", abridged(text, 60)));
        let digits = |text: &str| -> Result<Vec<Digit>> {
            let digit = |letter: char| match letter.to_digit(16) {
                Some(digit) => Ok(Digit(digit as u8)),
                None => Err(wrong(format!("`{letter}` is not a digit"))
                    .help("digits run from 0 to 7, or on to F where a move may leave three heaps")),
            };
            text.chars().map(digit).collect()
        };
        let Some((before, after)) = text.trim().split_once('.').filter(|_| text.trim() != ".")
        else {
            return Err(wrong("it needs digits and a point".into())
                .help("codes look like `0.77`, `4.3`, `0.3F` and `0.[3]`"));
        };
        let (after, repeating) = match after.split_once('[') {
            None => (after, ""),
            Some((after, rest)) => match rest.strip_suffix(']') {
                Some(repeating) if !repeating.is_empty() => (after, repeating),
                _ => {
                    return Err(wrong("square brackets go round the last digits".into())
                        .help("they repeat for ever, as in `0.0[37]`"));
                }
            },
        };
        let mut head = match digits(before)?[..] {
            [] => vec![Digit::default()],
            [digit] if !digit.leaves(0) && !digit.leaves(1) => vec![digit],
            _ => {
                return Err(wrong("the digit before the point must be 0, 4, 8 or C".into())
                    .note("a move that takes nothing has to split the heap"));
            }
        };
        head.extend(digits(after)?);
        let mut cycle = digits(repeating)?;
        if cycle.iter().all(|digit| digit.is_zero()) {
            cycle.clear();
            head.truncate(1 + head.iter().rposition(|digit| !digit.is_zero()).unwrap_or(0));
        }
        Ok(Self { head: head.into(), cycle: cycle.into() })
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |digits: &[Digit]| -> String {
            digits.iter().map(|digit| format!("{:X}", digit.0)).collect()
        };
        write!(f, "{}.{}", text(&self.head[..1]), text(&self.head[1..]))?;
        match (self.head.len(), self.cycle.len()) {
            (1, 0) => f.write_str("0"),
            (_, 0) => Ok(()),
            _ => write!(f, "[{}]", text(&self.cycle)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_code_are_equal() {
        for (text, plain) in [
            (".77", "0.77"),
            ("0.3f0", "0.3F"),
            ("4.", "4.0"),
            ("0.7[00]", "0.7"),
            (" .[3]", "0.[3]"),
        ] {
            let code: Code = text.parse().unwrap();
            assert_eq!((code.to_string(), code), (plain.to_owned(), plain.parse().unwrap()));
        }
    }

    #[test]
    fn digits_in_brackets_repeat() {
        let code: Code = "4.1[2C]".parse().unwrap();
        let digits: Vec<_> = (0..7).map(|taken| code.digit(taken).0).collect();
        assert_eq!(digits, [4, 1, 2, 12, 2, 12, 2]);
        assert_eq!((code.most_taken(), code.most_heaps()), (None, 3));
    }

    #[test]
    fn a_bad_code_is_named_with_its_fault() {
        for (text, fault) in [
            ("0.7x", "`x` is not a digit"),
            ("0.7.7", "`.` is not a digit"),
            ("77", "a point"),
            ("", "a point"),
            (".", "a point"),
            ("2.7", "before the point"),
            ("44.7", "before the point"),
            ("0.[]", "square brackets"),
            ("0.[3]7", "square brackets"),
        ] {
            let error = text.parse::<Code>().unwrap_err();
            assert!(error.message().contains(text) && error.message().contains(fault), "{error}");
        }
    }
}
