//! Lowers calls and dotted names.

use std::sync::OnceLock;

use foldhash::HashSet;
use ruff_python_ast::{self as ast, Expr as Py};
use ruff_text_size::Ranged;

use super::imports::Import;
use super::lower::Lowerer;
use super::tree::{Call, Expr, Kind, Known, Literal, Slot};
use crate::base::{Error, Result};
use crate::rules::library::{self, Methods};

impl Lowerer<'_> {
    pub(super) fn call(&mut self, call: &ast::ExprCall) -> Result<Kind> {
        let mut callee = self.callee(&call.func)?;
        if let Kind::Known(Known::Native(native)) = &mut callee.kind
            && self.tolerant_tests.contains(&call.range())
        {
            *native = &library::TOLERANT_ISINSTANCE;
        }
        let ast::Arguments { args, keywords, .. } = &call.arguments;
        if let (Kind::Known(Known::Native(native)), [Py::Generator(inner)], []) =
            (&callee.kind, &**args, &keywords[..])
            && let Some(aggregate) = native.aggregate
        {
            return self.comprehension(aggregate, None, &inner.elt, &inner.generators);
        }
        let mut named = HashSet::default();
        let mut names = keywords.iter().filter_map(|keyword| keyword.arg.as_ref());
        if keywords.len() > 1
            && let Some(name) = names.find(|name| !named.insert(name.as_str()))
        {
            return Err(self.error(name, format!("`{name}` is given twice")));
        }
        self.refuse_grouped_digits(args)?;
        let positional = args.iter().map(|it| self.argument(it, &callee)).collect::<Result<_>>()?;
        let keywords: Box<[_]> =
            keywords.iter().map(|keyword| self.keyword(keyword, &callee)).collect::<Result<_>>()?;

        Ok(Kind::Call(Box::new(Call { callee, positional, keywords })))
    }

    /// A range's variable is never a function, so it shadows none: `value(nim(value))` is valid.
    fn callee(&mut self, callee: &Py) -> Result<Expr> {
        if let Py::Name(name) = callee
            && self.is_range_variable(&name.id)
            && let Some(known) = self.resolver.find(&name.id)?
        {
            return Ok(Expr::new(self.span(callee), Kind::Known(known)));
        }
        self.expr(callee)
    }

    /// Whether `name` is a variable of the expression, which binds no other of that name.
    fn is_range_variable(&self, name: &str) -> bool {
        let mut bindings = self.functions.iter().enumerate().flat_map(|(depth, locals)| {
            let is_captured = |slot| locals.captures.iter().any(|capture| capture.inner == slot);
            (0..locals.names.len())
                .filter(move |&slot| *locals.names[slot] == *name && !is_captured(slot))
                .map(move |slot| depth == 0 && slot < self.used.len())
        });
        self.role.is_some() && bindings.next() == Some(true) && bindings.next().is_none()
    }

    /// Python reads `nim(1,000,000)` as three heaps, two of them empty.
    fn refuse_grouped_digits(&self, arguments: &[Py]) -> Result<()> {
        let is_group = |it: &&Py| self.source.slice(self.span(*it)) == "000";
        match arguments.iter().skip(1).find(is_group).filter(|_| self.role.is_some()) {
            Some(group) => Err(self
                .error(group, "a comma separates arguments, not the digits of a number")
                .help("write `1000000`, `1_000_000` or `10**6`")),
            None => Ok(()),
        }
    }

    /// In a family, an argument such as `grid(99, 99)` is built only once.
    fn argument(&mut self, argument: &Py, callee: &Expr) -> Result<Expr> {
        let outer_slots = self.functions[0].names.len();
        let used_before = std::mem::replace(&mut self.first_used, Slot::MAX);
        let lowered =
            self.item(argument).map_err(|error| suggest_quotes(error, argument, callee))?;
        let is_invariant = self.first_used >= outer_slots && self.functions.len() == 1;
        self.first_used = self.first_used.min(used_before);
        let is_game = match &callee.kind {
            Kind::Known(Known::Export(module, slot)) => module.is_game[*slot],
            known => matches!(known, Kind::Known(Known::Host(_))),
        };
        let is_costly = matches!(
            lowered.kind,
            Kind::Call(_) | Kind::Comprehension(_) | Kind::Tuple(_) | Kind::List(_) | Kind::Set(_)
        );
        Ok(if is_invariant && is_game && is_costly && !self.used.is_empty() {
            Expr::new(lowered.span, Kind::Invariant(Box::new((lowered, OnceLock::new()))))
        } else {
            lowered
        })
    }

    fn keyword(&mut self, keyword: &ast::Keyword, callee: &Expr) -> Result<(Box<str>, Expr)> {
        let name =
            keyword.arg.as_ref().ok_or_else(|| self.unsupported(keyword, "`**` in a call is"))?;
        let mut value = self.argument(&keyword.value, callee)?;
        // The digits of an octal code matter as written, and a float would round a long one.
        if name.as_str() == "code"
            && matches!(callee.kind, Kind::Known(Known::Host(_)))
            && matches!(value.kind, Kind::Literal(Literal::Float(_)))
        {
            value.kind = Kind::Literal(Literal::Str(self.source.slice(value.span).into()));
        }
        Ok((name.as_str().into(), value))
    }

    pub(super) fn attribute(&mut self, expr: &Py, dotted: &ast::ExprAttribute) -> Result<Kind> {
        match self.imported(expr)? {
            Some(Import::Value(known)) => return Ok(Kind::Known(known)),
            Some(_) => return Err(self.error(expr, "this cannot be used as a value")),
            None => {}
        }
        let (owner, name) = (self.boxed(&dotted.value)?, dotted.attr.as_str());
        let found = match &owner.kind {
            Kind::Known(Known::Native(native)) => {
                library::attribute(native.name, name).map(|found| Kind::Known(Known::Native(found)))
            }
            _ => Methods::named(name).map(|methods| Kind::Method(owner, Box::new(methods))),
        };
        found.ok_or_else(|| {
            let error = self.unsupported(&dotted.attr, &format!("`.{name}` is"));
            error.suggest(name, Methods::all_names())
        })
    }
}

/// In `token(G, a)`, an unknown `a` is more likely a vertex than a variable.
fn suggest_quotes(error: Error, argument: &Py, callee: &Expr) -> Error {
    match (argument, &callee.kind) {
        (Py::Name(ast::ExprName { id, .. }), Kind::Known(Known::Host(game)))
            if game.takes_vertex =>
        {
            error
                .help(format!("a vertex goes in quotes, as `'{id}'`, and a variable needs a range"))
        }
        _ => error,
    }
}
