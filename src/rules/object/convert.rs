//! Between objects and the terms that the rest of the crate uses.

use super::traversal::Traversal;
use super::{IntRange, Items, Object, SortedSet};
use crate::base::{Budget, Result};
use crate::position::{Position, Term};
use crate::rules::library;

impl Object {
    #[inline]
    pub fn from_term(term: &Term) -> Self {
        if let Term::Int(number) = term { (*number).into() } else { Self::from_any_term(term) }
    }

    fn from_any_term(term: &Term) -> Self {
        let all =
            |terms: &[Term]| terms.iter().map(Self::from_term).collect::<Items>().marked(true);
        match term {
            Term::None => Self::None,
            Term::Bool(truth) => (*truth).into(),
            Term::Int(number) => (*number).into(),
            Term::Float(number) => (*number).into(),
            Term::Str(text) => (**text).into(),
            Term::Tuple(items) => Self::tuple(all(items)),
            Term::Set(items) => SortedSet::of(all(items), true).expect("terms are immutable"),
            Term::Range(range) => {
                Self::Range(IntRange { start: range.start, stop: range.end, step: 1 }.into())
            }
            Term::Graph(graph) => Self::Graph(graph.clone()),
            Term::Position(position) => position.clone().into(),
        }
    }

    /// Lists and ranges become tuples.
    pub fn to_term(&self, budget: &Budget) -> Result<Term> {
        self.term_at(0, &mut Traversal::default(), Some(budget))
    }

    /// The same, but with `keeps_range` consecutive numbers are not listed.
    pub fn to_argument(&self, keeps_range: bool, budget: &Budget) -> Result<Term> {
        match self {
            Self::Range(range) if keeps_range && range.step == 1 && range.start < range.stop => {
                Ok(Term::Range(range.start..range.stop))
            }
            _ => self.to_term(budget),
        }
    }

    /// The term of an argument read from a key, which is data of a size already checked.
    pub fn decoded_term(&self) -> Term {
        self.term_at(0, &mut Traversal::default(), None).expect("what a key holds is data")
    }

    fn term_at(
        &self,
        depth: usize,
        traversal: &mut Traversal,
        budget: Option<&Budget>,
    ) -> Result<Term> {
        let mut all = |items: &[Self]| {
            let mut inner = depth + 1;
            if let Some(budget) = budget {
                // Shared items can make a term far larger than the object. Its items are collected
                // and then moved.
                inner = traversal.enter(items.len(), depth)?;
                budget.claim::<Term>(2 * items.len())?;
                if depth > 0 && (depth > 1 || items.len() > 64) {
                    budget.poll()?;
                }
            }
            items.iter().map(|item| item.term_at(inner, traversal, budget)).collect::<Result<_>>()
        };
        Ok(match self {
            Self::None => Term::None,
            Self::False | Self::True => Term::Bool(self.truth()),
            Self::Int(_) | Self::Wide(_) => Term::Int(self.integer()?),
            Self::Float(real) => Term::Float(real.get()),
            Self::Str(text) => {
                let text = text.as_str();
                budget.filter(|_| text.len() > 1024).map_or(Ok(()), Budget::poll)?;
                Term::Str(text.into())
            }
            Self::Tuple(items) => Term::Tuple(all(items)?),
            Self::List(items) => Term::Tuple(all(&items.borrow())?),
            Self::Set(set) => Term::Set(all(&set.items())?),
            Self::Range(range) => {
                let len = usize::try_from(range.len()).unwrap_or(usize::MAX);
                budget.map_or(Ok(()), |budget| budget.claim::<Term>(len).and(budget.poll()))?;
                Term::Tuple((0..range.len()).map(|at| Term::Int(range.get(at).into())).collect())
            }
            Self::Graph(graph) => Term::Graph(graph.clone()),
            Self::Position(position) => Term::Position(Position::clone(position)),
            _ => return Err(self.is_not_data()),
        })
    }

    /// The error for a value that cannot be an argument of a game.
    pub fn is_not_data(&self) -> crate::base::error::Error {
        let error = self.is_not("a number, a string, a tuple or a set");
        match self {
            Self::Dict(dict) if dict.borrow().len() == 0 => {
                error.help("`{}` is an empty dict; an empty set is `set()`")
            }
            Self::Dict(_) => error.help("use `tuple(sorted(d.items()))`"),
            Self::Native(native) if library::is_question(native.name) => {
                error.help(format!("ask it of a position, as in `{}(nim(n))`", native.name))
            }
            Self::Iterator(_) | Self::View(_) => error.help("put `tuple(...)` around it"),
            _ => error,
        }
    }

    /// The position that this is. `0` is the empty sum.
    pub fn into_position(self) -> Result<Position, Self> {
        match self {
            Self::Position(position) => Ok(std::rc::Rc::unwrap_or_clone(position)),
            Self::Int(0) => Ok(Position::default()),
            _ => Err(self),
        }
    }
}
