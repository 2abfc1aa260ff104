//! The rules of a game, as the engines see them.

use std::fmt;
use std::hash::Hash;
use std::sync::Arc;

use crate::base::budget::{Budget, Poller};
use crate::base::error::{Error, Result};

/// An impartial game: which positions a player can move to from each position.
///
/// Nothing else has to be declared. Play may go round in cycles, be millions of moves deep, or
/// split a position into independent parts.
///
/// ```
/// use grundy::{Game, Options, Outcome, Position, Walk};
///
/// /// Take a square number of counters.
/// #[derive(PartialEq, Eq, Hash)]
/// struct Squares;
///
/// impl Game for Squares {
///     type State = u64;
///
///     fn options(&self, &n: &u64, options: &mut impl Options<u64>) -> Walk {
///         (1..=n.isqrt()).try_for_each(|k| options.one(n - k * k))
///     }
/// }
///
/// assert_eq!(grundy::solve(&Position::new(Squares, 20))?.outcome(), Outcome::P);
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Game: Send + Sync + 'static {
    /// What changes during play. What stays fixed belongs in the game itself.
    type State: Clone + Eq + Hash + fmt::Debug + Send + Sync + 'static;

    /// Hands each option of `state` to `options`, passing on with `?` whatever that returns.
    ///
    /// The options must depend on `self` and `state` alone. Repeats do no harm.
    fn options(&self, state: &Self::State, options: &mut impl Options<Self::State>) -> Walk;

    /// Writes a position for people to read.
    fn write(&self, state: &Self::State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{state:?}")
    }

    /// Names the move from `from` to the sum `to`, such as "take 3". Only moves shown are named.
    fn label(&self, from: &Self::State, to: &[Self::State]) -> Option<String> {
        let _ = (from, to);
        None
    }
}

/// Receives the options of a position.
pub trait Options<S>: sealed::Sealed {
    /// A move that leaves these independent parts. It may leave none.
    fn sum(&mut self, parts: &[S]) -> Walk;

    /// A move to one position.
    #[inline]
    fn one(&mut self, state: S) -> Walk {
        self.sum(&[state])
    }
}

pub(crate) mod sealed {
    pub trait Sealed {
        /// For rules that may work long between one option and the next.
        fn budget(&self) -> &super::Budget;
    }
}

/// How a walk over the options of a position ended.
pub type Walk = Result<(), Halt>;

/// Ends a walk early: the solver has seen enough, or something failed.
///
/// Rules fail by turning an [`Error`] into one, which `?` does.
#[derive(Debug)]
pub struct Halt(Option<Error>);

impl Halt {
    /// The visitor needs no more options.
    pub(crate) const ENOUGH: Self = Self(None);
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self(Some(error))
    }
}

/// Whether a walk reached its end (`true`) or its visitor had seen enough (`false`).
#[inline]
pub(crate) fn completed(walk: Walk) -> Result<bool> {
    match walk {
        Ok(()) => Ok(true),
        Err(Halt(None)) => Ok(false),
        Err(Halt(Some(error))) => Err(error),
    }
}

/// Calls `visit` with the parts of each option of `state`, polling `budget` if there are many.
#[inline]
pub(crate) fn walk<G: Game>(
    game: &G,
    state: &G::State,
    budget: &Budget,
    visit: impl FnMut(&[G::State]) -> Walk,
) -> Walk {
    game.options(state, &mut Visitor { visit, budget, poller: budget.poller() })
}

/// A position for a message, cut if it is long.
pub(crate) fn brief<G: Game>(game: &G, state: &G::State) -> String {
    const LONGEST: usize = 120;
    /// Fails once it has enough, so that a huge state is not written out.
    struct Prefix(String);
    impl fmt::Write for Prefix {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0.push_str(text);
            if self.0.len() > LONGEST { Err(fmt::Error) } else { Ok(()) }
        }
    }
    let mut prefix = Prefix(String::new());
    _ = fmt::write(&mut prefix, format_args!("{}", fmt::from_fn(|f| game.write(state, f))));
    let Prefix(mut text) = prefix;
    if text.len() > LONGEST {
        text.replace_range(text.floor_char_boundary(LONGEST).., "...");
    }
    text
}

struct Visitor<'a, F> {
    visit: F,
    budget: &'a Budget,
    poller: Poller<'a>,
}

impl<F> sealed::Sealed for Visitor<'_, F> {
    fn budget(&self) -> &Budget {
        self.budget
    }
}

impl<S, F: FnMut(&[S]) -> Walk> Options<S> for Visitor<'_, F> {
    #[inline]
    fn sum(&mut self, parts: &[S]) -> Walk {
        self.poller.tick()?;
        (self.visit)(parts)
    }
}

/// Whether two sums differ at most in their order.
pub fn same_parts<S: PartialEq>(mut a: &[S], mut b: &[S]) -> bool {
    // Counting is quadratic, and long sums that are compared differ only in a few places.
    while let ([x, left @ ..], [y, right @ ..]) = (a, b)
        && x == y
    {
        (a, b) = (left, right);
    }
    while let ([left @ .., x], [right @ .., y]) = (a, b)
        && x == y
    {
        (a, b) = (left, right);
    }
    let count = |parts: &[S], part| parts.iter().filter(|&other| other == part).count();
    a.len() == b.len() && a.iter().all(|part| count(a, part) == count(b, part))
}

impl<G: Game> Game for Arc<G> {
    type State = G::State;

    #[inline]
    fn options(&self, state: &G::State, options: &mut impl Options<G::State>) -> Walk {
        G::options(self, state, options)
    }

    fn write(&self, state: &G::State, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        G::write(self, state, f)
    }

    fn label(&self, from: &G::State, to: &[G::State]) -> Option<String> {
        G::label(self, from, to)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded(2000))]

        #[test]
        fn sums_have_the_same_parts_if_they_sort_alike(mut a in vec(0..2, 0..5), mut b in vec(0..2, 0..5)) {
            let are_same = super::same_parts(&a, &b);
            a.sort_unstable();
            b.sort_unstable();
            prop_assert_eq!(are_same, a == b);
        }
    }
}
