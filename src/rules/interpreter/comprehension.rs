//! Runs comprehensions. They are never suspended, so their loops record no resume points.

use super::{Fold, Frame, Interpreter, Sink};
use crate::base::Result;
use crate::rules::object::{Items, Object};
use crate::rules::syntax::tree::{Aggregate, Comprehension, For, Stmt};

impl Interpreter<'_> {
    pub(super) fn comprehension(
        &mut self,
        frame: &mut Frame,
        loops: &Comprehension,
    ) -> Result<Object> {
        let mut items = Items::default();
        match loops.aggregate {
            Aggregate::Tuple => {
                self.run_comprehension(frame, loops, &mut items).map(|()| Object::tuple(items))
            }
            Aggregate::List => {
                self.run_comprehension(frame, loops, &mut items).map(|()| Object::list(items))
            }
            aggregate => {
                let mut fold = Fold::new(aggregate);
                self.run_comprehension(frame, loops, &mut fold)?;
                fold.finish(self)
            }
        }
    }

    /// Passes the items to `sink` until it asks to stop.
    #[inline]
    pub(super) fn run_comprehension(
        &mut self,
        frame: &mut Frame,
        loops: &Comprehension,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let [Stmt::For(clause)] = &*loops.body else { unreachable!("it starts with `for`") };
        self.clause(frame, clause, sink)?;
        // A function made inside may share these variables, so the next run needs fresh ones.
        frame.slots[loops.slots.clone()].iter_mut().for_each(|slot| std::mem::take(slot).discard());
        Ok(())
    }

    /// Runs one `for` with its `if`, and says whether to go on.
    fn clause(&mut self, frame: &mut Frame, clause: &For, sink: &mut impl Sink) -> Result<bool> {
        let (test, inner) = match &*clause.body {
            [Stmt::If(branches, _)] => (Some(&branches[0].0), &branches[0].1[0]),
            body => (None, &body[0]),
        };
        let span = clause.iterable.span;
        let mut items = self.iterate(frame, &clause.iterable)?;
        while let Some(item) = items.next(self).map_err(|error| frame.blame(error, span))? {
            self.assign(frame, &clause.target, item)?;
            if let Some(test) = test
                && !self.test(frame, test)?
            {
                continue;
            }
            let goes_on = match inner {
                Stmt::Yield(item) => sink.take(self, frame, item)?,
                Stmt::For(next) => self.clause(frame, next, sink)?,
                _ => unreachable!("a clause holds another or the item"),
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Sink for Items {
    #[inline(always)]
    fn accept(&mut self, _: &mut Interpreter, item: Object) -> Result<bool> {
        self.push(item);
        Ok(true)
    }
}
