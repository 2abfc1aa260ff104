//! Turns ruff's tree into ours, and refuses whatever is outside the subset.

use std::sync::Arc;

use foldhash::HashSet;
use indexmap::IndexMap;
use ruff_python_ast as ast;
use ruff_python_parser::Mode;
use ruff_text_size::{Ranged, TextRange};

use super::imports::Import;
use super::names::{self, Bindings, Locals, Resolution};
use super::parse::{self, MAX_NESTING};
use super::tree::{Block, Expr, Function, Kind, Known, Parameters, Slot, Stmt};
use crate::base::message::{command, message};
use crate::base::{Error, Result};
use crate::rules::Role;
use crate::rules::library;
use crate::rules::module::GameDefinition;
use crate::rules::source::{Source, Span};

/// The names that a program can use without defining them.
pub trait NameResolver {
    /// What an expression means by `name`.
    fn find(&self, name: &str) -> Result<Option<Known>>;
    /// What `from grundy.games import name` gives, or else a graph constructor.
    fn builtin(&self, name: &str, is_game: bool) -> Result<Option<Known>>;
    /// Every name that [`NameResolver::builtin`] knows.
    fn builtin_names(&self, is_game: bool) -> Vec<&'static str>;
    /// Every name that [`NameResolver::find`] knows.
    fn names(&self) -> Vec<String>;
}

pub(super) struct Lowerer<'a> {
    pub source: &'a Arc<Source>,
    pub resolver: &'a dyn NameResolver,
    /// What an expression is for. A file has no role.
    pub role: Option<Role>,
    /// The functions that enclose the current node, innermost last.
    pub functions: Vec<Locals>,
    /// The globals of a file, each with the number of places that assign it.
    pub globals: IndexMap<Box<str>, usize>,
    /// How many globals beyond the named ones hold constants.
    pub constants: usize,
    pub games: Vec<GameDefinition>,
    pub warnings: Vec<String>,
    /// The globals that have been assigned a type.
    pub aliases: HashSet<Box<str>>,
    /// The calls of `isinstance` that may be false of a list that arrived as a tuple.
    pub tolerant_tests: HashSet<TextRange>,
    /// How often an expression names each of its variables.
    pub used: Vec<u32>,
    /// The lowest slot of the expression's own variables that the current argument uses.
    pub first_used: Slot,
    /// Where the parsed part starts in the source.
    offset: u32,
    depth: usize,
}

/// A checked expression: a function of its variables that returns it.
pub struct LoweredExpression {
    pub function: Function,
    pub used: Vec<u32>,
}

/// A checked rule file.
pub struct LoweredFile {
    pub top_level: Function,
    pub globals: IndexMap<Box<str>, usize>,
    pub constants: usize,
    pub games: Vec<GameDefinition>,
    pub warnings: Vec<String>,
}

/// Checks the expression that is `part` of `source`.
pub fn lower_expression(
    source: &Arc<Source>,
    part: Span,
    variables: &[String],
    role: Role,
    resolver: &dyn NameResolver,
) -> Result<LoweredExpression> {
    let text = source.slice(part);
    if text.trim().is_empty() {
        return Err(source.error(part, "an expression is missing here"));
    }
    let part = Span::new(part.end as usize - text.trim_start().len(), part.end as usize);
    parse::parse(source, part, Mode::ParenthesizedExpression, |parsed| {
        let ast::Mod::Expression(parsed) = parsed else { unreachable!("the mode decides") };
        let mut lowerer = Lowerer::new(source, resolver);
        (lowerer.role, lowerer.offset) = (Some(role), part.start);
        lowerer.used = vec![0; variables.len()];
        for name in variables {
            if !lowerer.locals().declare(name) {
                return Err(Error::input(format!("the variable `{name}` has two ranges")));
            }
        }
        if text.contains(":=") {
            lowerer.declare(&Bindings::of_expressions([&*parsed.body]))?;
        }
        let body = Box::new([Stmt::Return(lowerer.expr(&parsed.body)?)]);
        let parameters = Parameters { positional: variables.len(), ..Parameters::default() };
        let function = lowerer.finish_function("the expression", part, parameters, body);
        Ok(LoweredExpression { function, used: lowerer.used })
    })
}

/// Checks a rule file.
pub fn lower_file(source: &Arc<Source>, resolver: &dyn NameResolver) -> Result<LoweredFile> {
    parse::parse(source, source.whole(), Mode::Module, |parsed| {
        let ast::Mod::Module(parsed) = parsed else { unreachable!("the mode decides") };
        let mut lowerer = Lowerer::new(source, resolver);
        let bindings = Bindings::of_body(&parsed.body);
        lowerer.globals = bindings.assigned.iter().map(|(&name, &n)| (name.into(), n)).collect();
        lowerer.declare_imports(&bindings)?;
        lowerer.tolerant_tests = super::types::tolerant_tests(&parsed.body, &source.text);
        let body = lowerer.block(&parsed.body)?;
        let top_level =
            lowerer.finish_function("the file", source.whole(), Parameters::default(), body);
        if lowerer.games.is_empty() {
            let file = source.file.as_deref().unwrap_or_default();
            lowerer
                .warnings
                .push(format!("{file} has no game: a game is a function under `@game`"));
        }
        let Lowerer { globals, constants, games, warnings, .. } = lowerer;
        Ok(LoweredFile { top_level, globals, constants, games, warnings })
    })
}

impl<'a> Lowerer<'a> {
    fn new(source: &'a Arc<Source>, resolver: &'a dyn NameResolver) -> Self {
        Self {
            source,
            resolver,
            role: None,
            functions: vec![Locals::default()],
            globals: IndexMap::new(),
            constants: 0,
            games: Vec::new(),
            warnings: Vec::new(),
            aliases: HashSet::default(),
            tolerant_tests: HashSet::default(),
            used: Vec::new(),
            first_used: Slot::MAX,
            offset: 0,
            depth: 0,
        }
    }

    pub fn span(&self, node: &impl Ranged) -> Span {
        let span = parse::span(node);
        Span { start: self.offset + span.start, end: self.offset + span.end }
    }

    pub fn error(&self, node: &impl Ranged, message: impl Into<String>) -> Error {
        self.source.error(self.span(node), message)
    }

    /// The error for Python that is outside the subset. `what` ends in "is" or "are".
    pub fn unsupported(&self, node: &impl Ranged, what: &str) -> Error {
        self.error(node, format!("{what} outside the subset of Python that grundy runs"))
    }

    pub fn locals(&mut self) -> &mut Locals {
        self.functions.last_mut().expect("the top level counts as a function")
    }

    /// Lowers something one level further in.
    pub fn nested<T>(
        &mut self,
        node: &impl Ranged,
        lower: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.depth > MAX_NESTING {
            return Err(self.source.blame(parse::too_deep(), self.span(node)));
        }
        self.depth += 1;
        let lowered = crate::base::stack::with_room(|| lower(self));
        self.depth -= 1;
        lowered
    }

    /// Makes the names that a function binds its own.
    pub fn declare(&mut self, bindings: &Bindings) -> Result<()> {
        for name in bindings.assigned.keys().filter(|name| !bindings.nonlocal.contains(*name)) {
            self.locals().declare(name);
        }
        self.declare_imports(bindings)
    }

    pub fn finish_function(
        &mut self,
        name: &str,
        span: Span,
        parameters: Parameters,
        body: Block,
    ) -> Function {
        let locals = self.functions.pop().expect("a function was begun");
        Function {
            name: name.into(),
            source: self.source.clone(),
            span,
            parameters,
            names: locals.names.into(),
            captures: locals.captures.into(),
            body,
            is_generator: locals.is_generator,
            defines_functions: locals.defines_functions,
        }
    }

    /// What `name` means, if it is a variable or an import.
    pub fn meaning(&mut self, name: &str) -> Option<Resolution> {
        let meaning = names::resolve(&mut self.functions, name)?;
        // A comprehension's variable may have the same name, so go by the slot at the top level.
        let top_slot = match (self.functions.get(1), &meaning) {
            (None, Resolution::Local(slot)) => Some(*slot),
            (Some(inner), _) => inner.captures.last().map(|capture| capture.outer),
            (None, Resolution::Import(_)) => None,
        };
        self.first_used = self.first_used.min(top_slot.unwrap_or(Slot::MAX));
        if let Some(used) = top_slot.and_then(|slot| self.used.get_mut(slot)) {
            *used += 1;
        }
        Some(meaning)
    }

    pub fn name(&mut self, name: &str, span: Span) -> Result<Kind> {
        match self.meaning(name) {
            Some(Resolution::Local(slot)) => return Ok(Kind::Local(slot)),
            Some(Resolution::Import(Import::Value(known))) => return Ok(Kind::Known(known)),
            Some(Resolution::Import(Import::Game)) => {
                let error = self.source.error(span, format!("`{name}` is only a decorator"));
                return Err(error.help(format!("write `@{name}` alone on the line above `def`")));
            }
            Some(Resolution::Import(_)) => {
                let message = format!("`{name}` cannot be used as a value");
                return Err(self.source.error(span, message));
            }
            None => {}
        }
        if let Some(slot) = self.globals.get_index_of(name) {
            return Ok(Kind::Global(slot));
        }
        let known = match self.role {
            Some(_) => self.resolver.find(name)?,
            None => library::builtin(name),
        };
        known.map(Kind::Known).ok_or_else(|| self.source.blame(self.unknown(name), span))
    }

    fn unknown(&self, name: &str) -> Error {
        if library::is_left_out(name) {
            return left_out(name);
        }
        if library::is_question(name) && self.role.is_none() {
            return Error::input(format!("rules cannot ask who wins, so they have no `{name}`"))
                .help(message!["yield the positions to move to, and ask with ", command("check")]);
        }
        let error = Error::input(format!("unknown name `{name}`"));
        let locals = self.functions.iter().flat_map(|locals| locals.names.iter());
        let imported = self.functions.iter().flat_map(|locals| locals.imports.keys());
        let mut names: Vec<String> = locals
            .chain(imported)
            .chain(self.globals.keys())
            .map(|name| name.to_string())
            .collect();
        if self.role.is_none() {
            if let Some(import) = self.missing_import(name) {
                return error.help(format!("add `{import}`"));
            }
            names.extend(library::builtin_names().map(String::from));
        } else if library::MODULES.contains(&name) {
            return error.help(format!("name something in the module: `{name}.NAME`"));
        } else if matches!(name, "N" | "P" | "D") {
            return error.help(format!("an outcome is written in quotes: `'{name}'`"));
        } else if name.len() <= 2 {
            return error.help(format!("a variable needs a range, such as `{name}=0..10`"));
        } else {
            names.extend(self.resolver.names());
        }
        names.extend(["True", "False", "None"].map(String::from));
        error.suggest(name, names)
    }

    /// Makes a rule file build `expr` only once.
    pub fn constant(&mut self, expr: Expr) -> Expr {
        if self.role.is_some() {
            return expr;
        }
        let slot: Slot = self.globals.len() + self.constants;
        self.constants += 1;
        Expr::new(expr.span, Kind::Constant(slot, Box::new(expr)))
    }
}

fn left_out(name: &str) -> Error {
    let error = Error::input(format!("`{name}` is outside the subset of Python that grundy runs"))
        .note("rules can only compute: there are no classes, exceptions, input or output");
    match name {
        "print" | "input" => {
            error.help("remove it, or move it under `if __name__ == \"__main__\":`")
        }
        "type" => error.help("use `isinstance`"),
        _ => error,
    }
}
