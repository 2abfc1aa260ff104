//! The functions that programs can call: Python's built-ins, a few modules, and methods.

mod builtins;
mod collections;
mod functools;
mod grundy;
mod itertools;
mod lazy;
mod math;
mod operator;
mod str_format;
mod strings;

use std::ops::RangeInclusive;

use super::interpreter::{Arguments, Interpreter};
use super::object::Object;
use super::syntax::tree::{Aggregate, Known};
use crate::base::{Error, Result};
pub(super) use builtins::{IDENTITY, TOLERANT_ISINSTANCE, TYPES};

/// The modules that a rule file may import, besides `grundy.games`.
pub(crate) const MODULES: [&str; 5] = ["grundy", "math", "itertools", "functools", "operator"];

type Body = fn(&mut Interpreter, Arguments) -> Result<Object>;

/// A function written in Rust. A method takes its owner first.
pub(super) struct Native {
    pub name: &'static str,
    /// How it reduces a generator expression that is its only argument.
    pub aggregate: Option<Aggregate>,
    positional: RangeInclusive<usize>,
    keywords: &'static [&'static str],
    is_method: bool,
    body: Body,
}

const MANY: usize = usize::MAX;

/// In place of the keywords of a function that takes any.
const ANY_KEYWORD: &[&str] = &["**"];

const fn native(name: &'static str, positional: RangeInclusive<usize>, body: Body) -> Native {
    Native { name, aggregate: None, positional, keywords: &[], is_method: false, body }
}

/// A method whose owner counts as one of its positional arguments.
const fn method(name: &'static str, positional: RangeInclusive<usize>, body: Body) -> Native {
    Native { is_method: true, ..native(name, positional, body) }
}

impl Native {
    const fn with(self, keywords: &'static [&'static str]) -> Self {
        Self { keywords, ..self }
    }

    const fn aggregating(self, aggregate: Aggregate) -> Self {
        Self { aggregate: Some(aggregate), ..self }
    }

    pub fn is_method(&self) -> bool {
        self.is_method
    }

    #[inline]
    pub fn call(&self, vm: &mut Interpreter, arguments: Arguments) -> Result<Object> {
        if !self.positional.contains(&arguments.len()) {
            return Err(self.wrong_count(arguments.len()));
        }
        for (keyword, _) in arguments.keywords {
            if !self.keywords.contains(keyword) && self.keywords != ANY_KEYWORD {
                let error = Error::input(format!("`{}` has no parameter `{keyword}`", self.name));
                return Err(error.suggest(keyword, self.keywords));
            }
        }
        (self.body)(vm, arguments)
    }

    #[cold]
    fn wrong_count(&self, given: usize) -> Error {
        let visible = |count: usize| count.saturating_sub(usize::from(self.is_method));
        let (least, most) = (visible(*self.positional.start()), visible(*self.positional.end()));
        let (wanted, last) = match *self.positional.end() {
            MANY => (format!("at least {least}"), least),
            _ if least == most => (least.to_string(), most),
            _ => (format!("{least} to {most}"), most),
        };
        let (name, plural) = (self.name, if last == 1 { "" } else { "s" });
        Error::input(format!("`{name}` takes {wanted} argument{plural}, not {}", visible(given)))
    }
}

fn find(natives: &'static [Native], name: &str) -> Option<&'static Native> {
    natives.iter().find(|native| native.name == name)
}

fn names(natives: &'static [Native]) -> impl Iterator<Item = &'static str> {
    natives.iter().map(|native| native.name)
}

/// One of Python's built-in functions.
pub(super) fn builtin(name: &str) -> Option<Known> {
    find(builtins::FUNCTIONS, name).or_else(|| find(lazy::FUNCTIONS, name)).map(Known::Native)
}

pub(super) fn builtin_names() -> impl Iterator<Item = &'static str> {
    names(builtins::FUNCTIONS).chain(names(lazy::FUNCTIONS))
}

/// Whether `name` is one of Python's built-ins that the subset leaves out.
pub(super) fn is_left_out(name: &str) -> bool {
    const LEFT_OUT: &str = "print input open eval exec compile globals locals vars dir getattr \
        setattr hasattr delattr type object super id hash bytes bytearray complex memoryview slice \
        callable exit quit help breakpoint property staticmethod classmethod __import__ __name__";
    LEFT_OUT.split(' ').any(|word| word == name) || name.ends_with("Error") || name == "Exception"
}

pub(super) fn is_question(name: &str) -> bool {
    find(grundy::QUESTIONS, name).is_some()
}

fn functions_of(module: &str) -> &'static [Native] {
    match module {
        "grundy" => grundy::HELPERS,
        "math" => math::FUNCTIONS,
        "itertools" => itertools::FUNCTIONS,
        "functools" => functools::FUNCTIONS,
        "operator" => operator::FUNCTIONS,
        _ => &[],
    }
}

fn constants_of(module: &str) -> &'static [(&'static str, f64)] {
    if module == "math" { math::CONSTANTS } else { &[] }
}

pub(super) fn member(module: &str, name: &str) -> Option<Known> {
    let constant = || constants_of(module).iter().find(|(constant, _)| *constant == name);
    let function = find(functions_of(module), name).map(Known::Native);
    function.or_else(|| constant().map(|(_, value)| Known::Float(*value)))
}

pub(super) fn member_names(module: &str) -> impl Iterator<Item = &'static str> + use<> {
    names(functions_of(module)).chain(constants_of(module).iter().map(|(name, _)| *name))
}

/// The modules whose names an expression sees without an import.
const OPEN_MODULES: [&str; 4] = ["grundy", "math", "itertools", "functools"];

/// What an expression means by `name`, unless a game or a rule file has taken it.
pub(super) fn for_expressions(name: &str) -> Option<Known> {
    let question = || find(grundy::QUESTIONS, name).map(Known::Native);
    let in_module = || OPEN_MODULES.into_iter().find_map(|module| member(module, name));
    builtin(name).or_else(question).or_else(in_module)
}

pub(super) fn names_for_expressions() -> impl Iterator<Item = &'static str> {
    let in_modules = OPEN_MODULES.into_iter().flat_map(member_names);
    builtin_names().chain(names(grundy::QUESTIONS)).chain(in_modules)
}

/// `owner.name`, where the owner is a type or `chain`.
pub(super) fn attribute(owner: &str, name: &str) -> Option<&'static Native> {
    match (owner, name) {
        ("chain", "from_iterable") => Some(&itertools::CHAIN_FROM_ITERABLE),
        ("dict", "fromkeys") => Some(&collections::DICT_FROM_KEYS),
        _ => METHODS.iter().filter(|(of, _)| *of == owner).find_map(|(_, all)| find(all, name)),
    }
}

/// The methods of each type.
static METHODS: [(&str, &[Native]); 12] = [
    ("list", collections::OF_LISTS),
    ("list", collections::OF_SEQUENCES),
    ("tuple", collections::OF_SEQUENCES),
    ("set", collections::OF_MUTABLE_SETS),
    ("set", collections::OF_ALL_SETS),
    ("frozenset", collections::OF_ALL_SETS),
    ("dict", collections::OF_DICTS),
    ("dict view", collections::OF_VIEWS),
    ("str", strings::METHODS),
    ("int", math::OF_INTEGERS),
    ("float", math::OF_FLOATS),
    ("range", collections::OF_SEQUENCES),
];

/// The methods of one name, each with the type that has it.
pub(super) struct Methods {
    pub name: &'static str,
    by_type: Vec<(&'static str, &'static Native)>,
}

impl Methods {
    pub fn named(name: &str) -> Option<Self> {
        let by_type: Vec<_> =
            METHODS.iter().filter_map(|(owner, all)| Some((*owner, find(all, name)?))).collect();
        Some(Self { name: by_type.first()?.1.name, by_type })
    }

    pub fn all_names() -> impl Iterator<Item = &'static str> {
        METHODS.iter().flat_map(|(_, all)| names(all))
    }

    #[inline]
    pub fn of(&self, owner: &Object) -> Result<&'static Native> {
        self.of_type(owner.type_name()).ok_or_else(|| self.missing_from(owner))
    }

    #[inline]
    pub fn of_type(&self, type_name: &str) -> Option<&'static Native> {
        let wanted = if type_name == "bool" { "int" } else { type_name };
        self.by_type.iter().find(|(name, _)| *name == wanted).map(|(_, native)| *native)
    }

    #[cold]
    fn missing_from(&self, owner: &Object) -> Error {
        let error = Error::input(format!("{} has no method `{}`", owner.a_type(), self.name));
        match (owner, self.by_type[0].0) {
            (Object::Tuple(_), "list") => error.help("change a copy made with `list(...)`"),
            (Object::Set(set), _) if set.is_frozen => {
                error.help("change a copy made with `set(...)`")
            }
            _ => error,
        }
    }
}
