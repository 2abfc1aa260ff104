//! Calls from Python to built-in and compiled games, and from expressions to Python's own names.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use super::Datum;
use super::callbacks::CallbackGame;
use crate::base::{Budget, Error, Result};
use crate::planner::Solver;
use crate::position::{Part, Position, Term};
use crate::rules::{
    self, Builtin, Definition, Evaluator, Expression, Host, Role, Scope, ShippedFile,
};

/// The built-in names, and those of at most one rule file.
pub struct Rules {
    scope: Scope,
    budget: Budget,
}

impl Rules {
    pub fn new(file: Option<&str>) -> Result<Self> {
        let mut solver = Solver::new();
        file.map_or(Ok(()), |text| solver.add_rules("rules", text))?;
        Ok(Self { scope: solver.scope, budget: solver.budget })
    }

    pub fn knows(&self, name: &str) -> bool {
        self.scope.knows(name)
    }

    pub fn callee(&self, name: &str) -> Callee {
        let (scope, budget) = (self.scope.clone(), self.budget.clone());
        Callee { scope, budget, name: name.to_owned(), forms: Mutex::default() }
    }

    /// The game of this file that `part` belongs to, if any, with its state and then all its rules.
    pub fn call_of(&self, part: &Position) -> Option<(String, Vec<Datum>)> {
        let [part] = part.parts() else { return None };
        let (name, arguments) = rules::call_of(&self.scope, part)?;
        Some((name, arguments.iter().map(Datum::from).collect()))
    }

    /// `datum` as it is written in a position.
    pub fn spell(&self, datum: &Datum) -> Result<String> {
        let itself = self.scope.compile("_", &["_".into()], Role::Claim)?;
        Ok(evaluate(&self.scope, &itself, &[datum.into()], &self.budget)?.to_string())
    }
}

fn evaluate(scope: &Scope, expression: &Expression, at: &[Term], budget: &Budget) -> Result<Term> {
    let oracle = &mut crate::planner::Planner::default();
    let mut context = rules::Context { oracle, play: Default::default(), budget };
    // The expression is not the user's, so a caret under it would only confuse.
    Evaluator::new(scope).term(expression, at, &mut context).map_err(Error::without_place)
}

/// A game or a constructor of graphs.
pub struct Callee {
    scope: Scope,
    budget: Budget,
    name: String,
    /// A checked call for each list of keywords met.
    forms: Mutex<Vec<(Vec<String>, Arc<Expression>)>>,
}

impl Callee {
    pub fn call(&self, positional: &[Datum], keywords: &[(&str, Datum)]) -> Result<Datum> {
        let mut at = vec![Term::Tuple(positional.iter().map(Term::from).collect())];
        at.extend(keywords.iter().map(|(_, value)| Term::from(value)));
        let form = self.form(&Vec::from_iter(keywords.iter().map(|&(name, _)| name)))?;
        Ok(Datum::from(&evaluate(&self.scope, &form, &at, &self.budget)?))
    }

    fn form(&self, keywords: &[&str]) -> Result<Arc<Expression>> {
        let mut forms = self.forms.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, form)) = forms.iter().find(|(known, _)| known == keywords) {
            return Ok(form.clone());
        }
        let is_name = |text: &str| text.chars().all(|c| c.is_alphanumeric() || c == '_');
        if let Some(odd) = keywords.iter().find(|name| !is_name(name)) {
            return Err(Error::input(format!("`{}` has no parameter `{odd}`", self.name)));
        }
        let variables = Vec::from_iter((0..=keywords.len()).map(|number| format!("_{number}")));
        let named = keywords.iter().zip(&variables[1..]).map(|(name, it)| format!(", {name}={it}"));
        let text = format!("{}(*_0{})", self.name, String::from_iter(named));
        let form = self.scope.compile(&text, &variables, Role::Claim);
        let form = Arc::new(form.map_err(Error::without_place)?);
        forms.push((keywords.iter().map(|&name| name.to_owned()).collect(), form.clone()));
        Ok(form)
    }
}

type Call = dyn Fn(&[Datum], &[(&str, Datum)]) -> Result<Datum> + Send + Sync;

/// A further name that the expressions of one job can call. It hides a built-in of that name.
pub struct ExposedName {
    pub name: String,
    pub is_game: bool,
    pub call: Box<Call>,
    /// The same, if it is a built-in or compiled game, whose rules the prover may read.
    pub callee: Option<Arc<Callee>>,
}

pub(super) struct ExposingHost {
    pub names: Vec<ExposedName>,
    pub host: Arc<dyn Host>,
}

impl ExposingHost {
    fn exposed(&self, builtin: &Builtin) -> Option<&ExposedName> {
        self.names.get(builtin.number).filter(|it| it.name == builtin.name)
    }
}

impl Host for ExposingHost {
    fn builtins(&self) -> Vec<Builtin> {
        let builtin = |(number, ExposedName { name, is_game, .. }): (usize, &ExposedName)| {
            Builtin { name: interned(name), is_game: *is_game, takes_vertex: false, number }
        };
        self.names.iter().enumerate().map(builtin).chain(self.host.builtins()).collect()
    }

    fn shipped_files(&self) -> &'static [&'static ShippedFile] {
        self.host.shipped_files()
    }

    fn call(
        &self,
        builtin: &Builtin,
        positional: &[Term],
        keywords: &[(&str, Term)],
        budget: &Budget,
    ) -> Result<Term> {
        let Some(exposed) = self.exposed(builtin) else {
            return self.host.call(builtin, positional, keywords, budget);
        };
        let positional = Vec::from_iter(positional.iter().map(Datum::from));
        let keywords = Vec::from_iter(keywords.iter().map(|(name, value)| (*name, value.into())));
        Ok(Term::from(&(exposed.call)(&positional, &keywords)?))
    }

    fn definition(&self, builtin: &Builtin) -> Result<Option<Definition>> {
        match self.exposed(builtin).map(|exposed| &exposed.callee) {
            Some(Some(callee)) => callee.scope.definition(&callee.name),
            Some(None) => Ok(None),
            None => self.host.definition(builtin),
        }
    }

    fn constants(&self, part: &Part, budget: &Budget) -> Result<BTreeSet<u64>> {
        CallbackGame::constants(part).unwrap_or_else(|| self.host.constants(part, budget))
    }
}

/// Keeps one copy of each name for good.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    name
}
