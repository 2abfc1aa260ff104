//! Calls the games and graph constructors that are written in Rust. A table does so for each row.

use smallvec::SmallVec;

use super::{Arguments, Frame, Interpreter};
use crate::base::Result;
use crate::position::Term;
use crate::rules::Builtin;
use crate::rules::object::{Object, number};
use crate::rules::syntax::tree::{Call, Expr, Kind};

type Positional = SmallVec<[Term; 3]>;
type Keywords<'a> = SmallVec<[(&'a str, Term); 2]>;

impl Interpreter<'_> {
    pub(super) fn call_host(&mut self, builtin: &Builtin, arguments: Arguments) -> Result<Object> {
        let (mut positional, mut keywords) = (Positional::new(), Keywords::new());
        for argument in arguments.iter() {
            positional.push(argument.to_term(self.budget)?);
        }
        for (name, value) in arguments.keywords {
            keywords.push((name, value.to_argument(true, self.budget)?));
        }
        self.call_on_terms(builtin, &positional, &keywords)
    }

    /// Like `call_host`, but evaluates the arguments straight to terms. None may be starred.
    pub(super) fn evaluate_host_call(
        &mut self,
        frame: &mut Frame,
        builtin: &Builtin,
        call: &Call,
    ) -> Result<Object> {
        let (mut positional, mut keywords) = (Positional::new(), Keywords::new());
        for argument in &call.positional {
            positional.push(self.term(frame, argument)?);
        }
        for (name, value) in &call.keywords {
            let term = match frame.int_evaluator().integer(value) {
                Some(number) => Term::Int(number.into()),
                None => self.other_term(frame, value, true)?,
            };
            keywords.push((name, term));
        }
        self.call_on_terms(builtin, &positional, &keywords)
    }

    #[inline(always)]
    pub(super) fn term(&mut self, frame: &mut Frame, expr: &Expr) -> Result<Term> {
        match frame.int_evaluator().integer(expr) {
            Some(number) => Ok(Term::Int(number.into())),
            None => self.other_term(frame, expr, false),
        }
    }

    fn other_term(&mut self, frame: &mut Frame, expr: &Expr, keeps_range: bool) -> Result<Term> {
        let Kind::Invariant(invariant) = &expr.kind else {
            let term = self.value(frame, expr)?.to_argument(keeps_range, self.budget);
            return term.map_err(|error| frame.blame(error, expr.span));
        };
        let (expr, known) = &**invariant;
        if let Some(term) = known.get() {
            return Ok(term.clone());
        }
        let term = self.other_term(frame, expr, keeps_range)?;
        Ok(known.get_or_init(|| term).clone())
    }

    #[inline(always)]
    fn call_on_terms(
        &self,
        builtin: &Builtin,
        positional: &[Term],
        keywords: &[(&str, Term)],
    ) -> Result<Object> {
        match self.host.call(builtin, positional, keywords, self.budget) {
            Ok(Term::Position(position)) => Ok(position.into()),
            Ok(other) => Ok(Object::from_term(&other)),
            Err(error) => {
                let mut all = positional.iter().chain(keywords.iter().map(|(_, value)| value));
                Err(match all.find(|term| matches!(term, Term::Float(_))) {
                    Some(Term::Float(float)) if !error.has_help() => {
                        number::suggest_integer(error, *float)
                    }
                    _ => error,
                })
            }
        }
    }
}
