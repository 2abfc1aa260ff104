//! For the prover, gives a tuple whose length depends on the numbers one length at a time.
//!
//! `row = [h for h in heaps if h]` would need memory, which the prover cannot read. So the body of
//! the function or loop around it is lowered once for each way that such tests can go. Each copy
//! assumes its own way, and is skipped otherwise. What comes before the tests is thereby repeated,
//! and so an option may be yielded several times.

use foldhash::HashMap;

use super::value::{Container, ONE, Val, ZERO};
use super::variables::{Place, Variables};
use super::{Flow, Lowering, NoValue, Site, reached};
use crate::rules::ir::{Label, Op, Operand, Stmt};

/// The copy of a body that is being lowered.
pub struct Case {
    /// The block to leave where an assumption is false.
    label: Label,
    /// The way that each test goes, in the order in which they are met.
    ways: Vec<(Site, bool)>,
    met: usize,
}

/// The operations whose result has been assumed. Each result is in a place, which so lasts for just
/// as long as the assumption holds.
pub type Assumed = HashMap<Op, Place>;

/// The length of a tuple or a list, if that is known.
pub fn known_len(value: &Val, variables: &Variables) -> Option<usize> {
    match value {
        Val::Container(Container::Local(_, place)) => known_len(variables.get(place)?, variables),
        Val::Contents(items, _) => known_len(items, variables),
        _ => value.known_items().filter(|_| value.type_name() == "tuple").map(|it| it.len()),
    }
}

impl Lowering<'_> {
    /// Lowers `body` for each case. With `is_exclusive`, the first copy to end skips the others.
    pub(super) fn by_cases(
        &mut self,
        is_exclusive: bool,
        body: &mut dyn FnMut(&mut Self) -> Flow<()>,
    ) -> Flow<()> {
        if self.facts.case_tests.is_none() {
            return body(self);
        }
        let (outer, before, done) = (self.code.case.take(), self.variables.clone(), self.label());
        let (mut copies, mut ways) = (Vec::new(), Vec::new());
        loop {
            let label = self.label();
            self.variables = before.clone();
            self.code.case = Some(Case { label, ways, met: 0 });
            let (mut code, end) = self.nested(&mut *body);
            let end = reached(end)?;
            ways = self.code.case.take().expect("it was just set").ways;
            if ways.is_empty() {
                self.code.case = outer;
                self.code.function.body.append(&mut code);
                return end.ok_or(NoValue::Diverges);
            }
            code.extend(end.filter(|()| is_exclusive).map(|()| Stmt::Break(done)));
            copies.push(Stmt::Block(label, code));
            let Some(last) = ways.iter().rposition(|way| way.1) else { break };
            ways.truncate(last + 1);
            ways[last].1 = false;
        }
        self.code.case = outer;
        self.push(Stmt::Block(done, copies));
        Ok(())
    }

    /// The way that `test` goes in this case, if it is one that makes cases.
    pub(super) fn assume(&mut self, test: Operand) -> Flow<Option<bool>> {
        let site = self.context.site;
        let makes_cases = self.facts.case_tests.as_ref().is_some_and(|all| all.contains(&site));
        let Some(case) = self.code.case.as_mut().filter(|_| makes_cases) else { return Ok(None) };
        if case.met == case.ways.len() {
            case.ways.push((site, true));
        }
        let (label, (expected, holds)) = (case.label, case.ways[case.met]);
        case.met += 1;
        if expected != site || self.code.has_open_option {
            return self.refuse_game("a tuple whose length depends on the numbers");
        }
        if let Some(Stmt::Let(var, op @ Op::Compare(..))) = self.code.function.body.last()
            && test == Operand::Var(*var)
        {
            let op = op.clone();
            let place = self.temporary("assumed", Val::bool(if holds { ONE } else { ZERO }));
            self.code.assumed.insert(op, place);
        }
        let (skip, go_on) = (vec![Stmt::Break(label)], Vec::new());
        self.push(if holds { Stmt::If(test, go_on, skip) } else { Stmt::If(test, skip, go_on) });
        Ok(Some(holds))
    }

    /// The result of `op`, if it has been assumed on every path to here.
    pub(super) fn assumed(&self, op: &Op) -> Option<Operand> {
        let result = self.variables.get(self.code.assumed.get(op)?)?;
        result.as_integer().filter(|it| matches!(it, Operand::Int(_)))
    }

    /// Starts again with cases for the present test, if there may be any.
    pub(super) fn make_cases(&mut self) -> Flow<()> {
        let site = self.context.site;
        let is_new = self.facts.case_tests.as_mut().is_some_and(|all| all.insert(site));
        if is_new { self.restart() } else { Ok(()) }
    }
}
