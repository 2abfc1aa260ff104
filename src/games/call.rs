//! Binds the arguments of a call to a signature, as Python does, and checks their types.

use std::borrow::Cow;
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::base::{Budget, Error, Result};
use crate::graph::{Graph, Vertex};
use crate::position::{Listed, Term};

/// `name(state, *, rules)`.
pub(crate) struct Signature {
    pub name: &'static str,
    pub state: &'static [Parameter],
    pub rules: &'static [Parameter],
}

#[derive(Clone, Copy)]
pub(crate) enum Parameter {
    Required(&'static str),
    /// Required, and the name of a vertex.
    VertexName(&'static str),
    /// Required, and a set of numbers.
    NumberSet(&'static str),
    /// Required, and either the number of rows or a list of their lengths.
    RowLengths(&'static str),
    /// Defaults to `None`.
    Optional(&'static str),
    /// Takes every positional argument.
    Many(&'static str),
    Int(&'static str, u64),
    Bool(&'static str, bool),
    /// Defaults to `()`.
    Items(&'static str),
}

impl Parameter {
    fn name(self) -> &'static str {
        let (Self::Required(name)
        | Self::VertexName(name)
        | Self::NumberSet(name)
        | Self::RowLengths(name)
        | Self::Optional(name)
        | Self::Many(name)
        | Self::Int(name, _)
        | Self::Bool(name, _)
        | Self::Items(name)) = self;
        name
    }

    fn default(self) -> Option<Term> {
        match self {
            Self::Required(_) | Self::VertexName(_) | Self::NumberSet(_) | Self::RowLengths(_) => {
                None
            }
            Self::Optional(_) => Some(Term::None),
            Self::Int(_, number) => Some(Term::Int(number.into())),
            Self::Bool(_, truth) => Some(Term::Bool(truth)),
            Self::Many(_) | Self::Items(_) => Some(Term::Tuple(Arc::default())),
        }
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.default()) {
            (Self::Many(name), _) => write!(f, "*{name}"),
            (_, Some(default)) => write!(f, "{}={default}", self.name()),
            (_, None) => f.write_str(self.name()),
        }
    }
}

impl Signature {
    pub fn takes_vertex(&self) -> bool {
        self.parameters().any(|parameter| matches!(parameter, Parameter::VertexName(_)))
    }

    fn parameters(&self) -> impl Iterator<Item = Parameter> {
        self.state.iter().chain(self.rules).copied()
    }

    #[inline]
    fn index_of(&self, name: &str) -> Option<usize> {
        let among = |all: &[Parameter]| all.iter().position(|parameter| parameter.name() == name);
        among(self.state).or_else(|| Some(self.state.len() + among(self.rules)?))
    }

    #[cold]
    fn mismatch(&self, complaint: &str) -> Error {
        Error::input(format!("`{}` {complaint}", self.name)).note(format!("the form is {self}"))
    }

    #[cold]
    fn too_many_arguments(&self, given: &[Term]) -> Error {
        let error = self.mismatch("was given too many arguments");
        let extra = &given[self.state.len()..];
        let help = match (self.state, self.rules) {
            ([Parameter::RowLengths(_), ..], _) => {
                format!("row lengths go in one list: `{}(({}))`", self.name, Listed(given))
            }
            (_, [Parameter::NumberSet(name)]) if matches!(extra[0], Term::Int(_)) => {
                format!("a rule goes by its name: `{name}={{{}}}`", Listed(extra))
            }
            (_, []) => return error,
            (_, rules) => {
                let named =
                    rules.iter().zip(extra).map(|(it, term)| format!("{}={term}", it.name()));
                format!("a rule goes by its name: `{}`", Listed(&Vec::from_iter(named)))
            }
        };
        error.help(crate::base::error::abridged(&help, 100))
    }

    #[cold]
    fn wrong_keyword(&self, keyword: &str) -> Error {
        if self.index_of(keyword).is_some() {
            return self.mismatch(&format!("was given `{keyword}` twice"));
        }
        let error = self.mismatch(&format!("has no parameter `{keyword}`"));
        error.suggest(keyword, self.parameters().map(Parameter::name))
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}({}", self.name, Listed(self.state))?;
        if !self.rules.is_empty() {
            write!(f, ", *, {}", Listed(self.rules))?;
        }
        f.write_str(")")
    }
}

/// Where `graph('file')` gets its graph.
pub(crate) trait GraphFiles {
    fn open(&self, path: &str, budget: &Budget) -> Result<Arc<Graph>>;
}

/// A call with a value for each parameter.
pub(crate) struct Call<'a> {
    signature: &'static Signature,
    arguments: SmallVec<[Cow<'a, Term>; 4]>,
    pub files: &'a dyn GraphFiles,
    pub budget: &'a Budget,
}

impl<'a> Call<'a> {
    /// The largest heap, count or coordinate.
    const LARGEST: u64 = i64::MAX as u64;

    /// A table does this for each row, so it copies no argument.
    #[inline]
    pub fn bind(
        signature: &'static Signature,
        positional: &'a [Term],
        keywords: &'a [(&str, Term)],
        files: &'a dyn GraphFiles,
        budget: &'a Budget,
    ) -> Result<Self> {
        let mut call = Self { signature, arguments: SmallVec::new(), files, budget };
        match signature.state {
            [Parameter::Many(_)] => call.arguments.push(Cow::Owned(Term::Tuple(positional.into()))),
            state if positional.len() <= state.len() => {
                positional.iter().for_each(|term| call.arguments.push(Cow::Borrowed(term)));
            }
            _ => return Err(signature.too_many_arguments(positional)),
        }
        let given = call.arguments.len();
        for (keyword, _) in keywords {
            if signature.index_of(keyword).is_none_or(|index| index < given) {
                return Err(signature.wrong_keyword(keyword));
            }
        }
        for parameter in signature.parameters().skip(given) {
            let name = parameter.name();
            call.arguments.push(match keywords.iter().find(|(keyword, _)| *keyword == name) {
                Some((_, Term::Range(range))) if !matches!(parameter, Parameter::NumberSet(_)) => {
                    budget.claim::<Term>(range.size_hint().0)?;
                    Cow::Owned(Term::Tuple(range.clone().map(|it| Term::Int(it.into())).collect()))
                }
                Some((_, term)) => Cow::Borrowed(term),
                None => {
                    let missing = || signature.mismatch(&format!("needs `{name}`"));
                    Cow::Owned(parameter.default().ok_or_else(missing)?)
                }
            });
        }
        Ok(call)
    }

    #[inline]
    pub fn term(&self, name: &str) -> &Term {
        &self.arguments[self.signature.index_of(name).expect("a game asks only for its parameters")]
    }

    /// The error for an argument, or an item of one, that is not `wanted`.
    pub fn wrong(&self, name: &str, wanted: &str, got: &Term) -> Error {
        let game = self.signature.name;
        let got = crate::base::error::abridged(&got.to_string(), 60).into_owned();
        Error::input(format!("`{game}` needs {wanted} for `{name}`, not {got}"))
    }

    /// A whole number that is at least `least`.
    #[inline]
    pub fn count(&self, name: &str, least: u64) -> Result<u64> {
        self.as_count(name, self.term(name), least)
    }

    /// The items of a tuple or a set, each a whole number that is at least `least`.
    pub fn counts(&self, name: &str, least: u64) -> Result<Vec<u64>> {
        self.items(name)?.iter().map(|item| self.as_count(name, item, least)).collect()
    }

    /// The first and the last of a range of whole numbers that are at least `least`, if it is one.
    pub fn interval(&self, name: &str, least: u64) -> Result<Option<RangeInclusive<u64>>> {
        let Term::Range(range) = self.term(name) else { return Ok(None) };
        let first = self.as_count(name, &Term::Int(range.start.into()), least)?;
        Ok(Some(first..=range.end as u64 - 1))
    }

    pub fn items(&self, name: &str) -> Result<&[Term]> {
        match self.term(name) {
            Term::Tuple(items) | Term::Set(items) => Ok(items),
            other => Err(self.wrong(name, "a set or a list", other)),
        }
    }

    pub fn truth(&self, name: &str) -> Result<bool> {
        match self.term(name) {
            Term::Bool(truth) => Ok(*truth),
            other => Err(self.wrong(name, "True or False", other)),
        }
    }

    pub fn graph(&self, name: &str) -> Result<&Arc<Graph>> {
        match self.term(name) {
            Term::Graph(graph) => Ok(graph),
            file @ Term::Str(_) => Err(self
                .wrong(name, "a graph", file)
                .help(format!("for a file, write `graph({file})`"))),
            other => Err(self.wrong(name, "a graph", other)),
        }
    }

    pub fn vertex(&self, name: &str, graph: &Graph) -> Result<Vertex> {
        graph.vertex(&self.as_vertex_name(name, self.term(name))?)
    }

    /// `1` and `'1'` name the same vertex, and a pair such as `(0, 1)` is named as it is written.
    pub fn as_vertex_name(&self, name: &str, term: &Term) -> Result<String> {
        match term {
            Term::Str(text) => Ok(text.to_string()),
            Term::Int(_) | Term::Tuple(_) => Ok(term.to_string()),
            other => Err(self.wrong(name, "a vertex (a string, an integer or a tuple)", other)),
        }
    }

    fn as_count(&self, name: &str, term: &Term, least: u64) -> Result<u64> {
        let number = match *term {
            Term::Int(number) => number,
            Term::Bool(truth) => truth.into(),
            _ => return Err(self.wrong(name, "a whole number", term)),
        };
        match u64::try_from(number) {
            Ok(count) if (least..=Self::LARGEST).contains(&count) => Ok(count),
            _ if number > Self::LARGEST.into() => {
                Err(self.wrong(name, "a number below 2**63", term))
            }
            _ => Err(self.wrong(name, &format!("{least} or more"), term)),
        }
    }
}
