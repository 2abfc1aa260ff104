//! Lowers whatever has variables of its own: functions, games and comprehensions.

use std::sync::Arc;

use ruff_python_ast::{self as ast, Expr as Py};

use super::imports::Import;
use super::lower::Lowerer;
use super::names::{Bindings, Locals};
use super::tree::{
    Aggregate, Block, Call, Comprehension, Definition, Expr, For, Kind, Parameters, Slot, Stmt,
};
use crate::base::Result;
use crate::rules::module::GameDefinition;

impl Lowerer<'_> {
    pub(super) fn def(&mut self, def: &ast::StmtFunctionDef) -> Result<Stmt> {
        if def.is_async {
            return Err(self.unsupported(&def.name, "`async` is"));
        }
        let defaults = self.defaults(&def.parameters)?;
        let parameters = self.begin_function(&def.parameters)?;
        self.declare(&Bindings::of_body(&def.body))?;
        let body = self.block(&def.body)?;
        let span = self.span(&def.name);
        let function = Arc::new(self.finish_function(&def.name, span, parameters, body));
        self.locals().defines_functions = true;

        let mut definition = Definition { function, defaults, game: None };
        let mut decorators = Vec::new();
        for decorator in def.decorator_list.iter().rev() {
            if matches!(self.imported(&decorator.expression)?, Some(Import::Game)) {
                definition.game = Some(self.add_game(def, decorator, &definition)?);
            } else {
                decorators.push(self.expr(&decorator.expression)?);
            }
        }
        let decorate = |function, callee: Expr| {
            let span = callee.span;
            let (positional, keywords) = (Box::from([function]), Box::default());
            let call = Call { callee, positional, keywords };
            Expr::new(span, Kind::Call(Box::new(call)))
        };
        if decorators.len() > super::parse::MAX_NESTING {
            return Err(self.source.blame(super::parse::too_deep(), span));
        }
        let function = Expr::new(span, Kind::Function(Box::new(definition)));
        let target = self.variable(&def.name, span)?;
        Ok(Stmt::Assign(Box::new([target]), decorators.into_iter().fold(function, decorate)))
    }

    fn add_game(
        &mut self,
        def: &ast::StmtFunctionDef,
        decorator: &ast::Decorator,
        definition: &Definition,
    ) -> Result<usize> {
        let name = def.name.as_str();
        let global = self.globals.get_full(name).filter(|_| self.functions.len() == 1);
        let Some((slot, _, &assignments)) = global.filter(|_| self.locals_in_no_loop()) else {
            let error =
                self.error(decorator, "a game must be defined at the top level of its file");
            return Err(error.help("for a family of rules, use parameters after a `*`"));
        };
        if assignments > 1 {
            return Err(self.error(&def.name, format!("`{name}` is defined more than once")));
        }
        if def.decorator_list.len() > 1 {
            let error = self.error(decorator, "a game can have no decorator but `@game`");
            return Err(error.note("grundy remembers every position, so a game needs no cache"));
        }
        let doc = def.body.first().and_then(|first| first.as_expr_stmt());
        let doc = doc.and_then(|first| first.value.as_string_literal_expr());
        self.games.push(GameDefinition {
            function: definition.function.clone(),
            slot,
            doc: doc.map_or("", |doc| doc.value.to_str()).into(),
            signature: self.span(&def.name).through(self.span(&*def.parameters)),
            whole: self.span(def),
        });
        self.check_game(def, definition.function.is_generator)?;
        Ok(self.games.len() - 1)
    }

    fn locals_in_no_loop(&self) -> bool {
        self.functions.iter().all(|locals| locals.loops == 0)
    }

    pub(super) fn lambda(&mut self, lambda: &ast::ExprLambda) -> Result<Kind> {
        let none = ast::Parameters::default();
        let written = lambda.parameters.as_deref().unwrap_or(&none);
        let defaults = self.defaults(written)?;
        let parameters = self.begin_function(written)?;
        self.declare(&Bindings::of_expressions([&*lambda.body]))?;
        let body = Box::new([Stmt::Return(self.expr(&lambda.body)?)]);
        let function =
            Arc::new(self.finish_function("lambda", self.span(lambda), parameters, body));
        self.locals().defines_functions = true;
        Ok(Kind::Function(Box::new(Definition { function, defaults, game: None })))
    }

    fn defaults(&mut self, written: &ast::Parameters) -> Result<Box<[(Slot, Expr)]>> {
        let defaults =
            written.iter().enumerate().filter_map(|(slot, p)| Some((slot, p.default()?)));
        defaults.map(|(slot, default)| Ok((slot, self.expr(default)?))).collect()
    }

    fn begin_function(&mut self, written: &ast::Parameters) -> Result<Parameters> {
        if let Some(rest) = &written.kwarg {
            return Err(self.unsupported(&**rest, "a `**` parameter is"));
        }
        self.functions.push(Locals::default());
        self.locals().is_function = true;
        for parameter in written {
            let name = parameter.name();
            if !self.locals().declare(name) {
                return Err(self.error(name, format!("there are two parameters named `{name}`")));
            }
        }
        Ok(Parameters {
            positional: written.posonlyargs.len() + written.args.len(),
            positional_only: written.posonlyargs.len(),
            variadic: written.vararg.is_some(),
            keyword_only: written.kwonlyargs.len(),
        })
    }

    /// A comprehension that runs in the enclosing frame. With a `key`, it yields pairs.
    pub(super) fn comprehension(
        &mut self,
        aggregate: Aggregate,
        key: Option<&Py>,
        item: &Py,
        clauses: &[ast::Comprehension],
    ) -> Result<Kind> {
        let first = self.iterable(&clauses[0].iter)?;
        let shadowed = self.locals().shadowing.len();
        let slots = self.shadow(clauses);
        let body = self.loops(first, clauses, key, item)?;
        self.locals().shadowing.truncate(shadowed);
        Ok(Kind::Comprehension(Box::new(Comprehension { aggregate, slots, body })))
    }

    pub(super) fn generator(&mut self, generator: &ast::ExprGenerator) -> Result<Kind> {
        let clauses = &generator.generators;
        let first = self.iterable(&clauses[0].iter)?;
        self.functions.push(Locals::default());
        self.locals().is_generator = true;
        let parameter = Expr::new(first.span, Kind::Local(self.locals().add_slot("")));
        self.shadow(clauses);
        let body = self.loops(parameter, clauses, None, &generator.elt)?;
        let parameters = Parameters { positional: 1, ..Parameters::default() };
        let function = self.finish_function("generator", self.span(generator), parameters, body);
        Ok(Kind::Generator(Arc::new(function), Box::new(first)))
    }

    /// Gives the targets of some clauses slots that hide any variables of the same names.
    fn shadow(&mut self, clauses: &[ast::Comprehension]) -> std::ops::Range<Slot> {
        let locals = self.locals();
        let first = locals.names.len();
        let targets = Bindings::of_expressions(clauses.iter().map(|clause| &clause.target));
        for name in targets.assigned.keys() {
            let slot = locals.add_slot(name);
            locals.shadowing.push(slot);
        }
        first..locals.names.len()
    }

    /// The statements that the clauses of a comprehension stand for.
    fn loops(
        &mut self,
        iterable: Expr,
        clauses: &[ast::Comprehension],
        key: Option<&Py>,
        item: &Py,
    ) -> Result<Block> {
        let clause = &clauses[0];
        if clause.is_async {
            return Err(self.unsupported(clause, "`async` is"));
        }
        let target = self.target(&clause.target)?;
        let mut tests =
            clause.ifs.iter().map(|test| self.expr(test)).collect::<Result<Vec<_>>>()?;
        let mut body: Block = if let Some(next) = clauses.get(1) {
            let iterable = self.iterable(&next.iter)?;
            self.nested(next, |this| this.loops(iterable, &clauses[1..], key, item))?
        } else if let Some(key) = key {
            let pair = [self.expr(key)?, self.expr(item)?];
            let span = pair[0].span.through(pair[1].span);
            Box::new([Stmt::Yield(Expr::new(span, Kind::Tuple(pair.into())))])
        } else {
            Box::new([Stmt::Yield(self.expr(item)?)])
        };
        if tests.len() > 1 {
            tests = vec![Expr::new(self.span(clause), Kind::And(tests.into()))];
        }
        if let Some(test) = tests.pop() {
            body = Box::new([Stmt::If(Box::new([(test, body)]), Block::default())]);
        }
        let otherwise = Block::default();
        Ok(Box::new([Stmt::For(Box::new(For { target, iterable, body, otherwise }))]))
    }

    pub(super) fn iterable(&mut self, iterable: &Py) -> Result<Expr> {
        let iterable = self.expr(iterable)?;
        Ok(self.hoist_literal(iterable))
    }
}
