//! Runs statements, and suspends and resumes generators.
//!
//! A `yield` passes its item to a [`Sink`] and usually continues. If the sink asks to stop, each
//! enclosing statement pushes a [`Resume`] as it exits. Resuming pops them to return to the
//! `yield`.

use super::{Frame, Interpreter, Iter, Sink};
use crate::base::{Error, Result};
use crate::rules::object::Object;
use crate::rules::syntax::tree::{Block, Expr, For, Stmt};

/// How a statement ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Next,
    Break,
    Continue,
    Return,
    Suspend,
}

/// Where one statement or block was when its generator was suspended.
pub(super) enum Resume {
    /// In this statement of a block, or in this block of a statement.
    At(usize),
    Loop(Iter),
}

impl Frame<'_> {
    /// Returns `flow`, and records `place` if it is a suspension.
    #[inline(always)]
    fn leave(&mut self, flow: Flow, place: impl FnOnce() -> Resume) -> Result<Flow> {
        if flow == Flow::Suspend {
            self.resume.push(place());
        }
        Ok(flow)
    }

    #[inline(always)]
    fn resumed_at(&mut self) -> Option<usize> {
        if self.resume.is_empty() {
            return None;
        }
        self.resume.pop().map(|place| match place {
            Resume::At(index) => index,
            Resume::Loop(_) => unreachable!("only a loop notes an iterator"),
        })
    }
}

impl Interpreter<'_> {
    pub fn run(&mut self, frame: &mut Frame, block: &[Stmt], sink: &mut dyn Sink) -> Result<Flow> {
        let first = frame.resumed_at().unwrap_or(0);
        for (index, stmt) in block.iter().enumerate().skip(first) {
            let flow = self.statement(frame, stmt, sink)?;
            if flow != Flow::Next {
                return frame.leave(flow, || Resume::At(index));
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn statement(&mut self, frame: &mut Frame, stmt: &Stmt, sink: &mut dyn Sink) -> Result<Flow> {
        match stmt {
            Stmt::Expr(expr) => self.value(frame, expr)?.discard(),
            Stmt::Assign(targets, value) => self.assignment(frame, targets, value)?,
            Stmt::Update(target, op, value) => self.update(frame, target, *op, value)?,
            Stmt::Delete(target) => self.delete(frame, target)?,
            Stmt::If(branches, otherwise) => return self.branch(frame, branches, otherwise, sink),
            Stmt::For(each) => return self.for_loop(frame, each, sink),
            Stmt::While { test, body, otherwise } => {
                return self.while_loop(frame, test, [body, otherwise], sink);
            }
            Stmt::Break => return Ok(Flow::Break),
            Stmt::Continue => return Ok(Flow::Continue),
            Stmt::Return(value) => {
                (frame.returned, frame.returned_at) = (self.value(frame, value)?, value.span);
                if frame.function.is_generator && frame.returned.truth() {
                    sink.returned(&frame.returned).map_err(|e| frame.blame(e, value.span))?;
                }
                return Ok(Flow::Return);
            }
            Stmt::Assert(test, message) => self.assert(frame, test, message.as_ref())?,
            Stmt::Yield(item) => {
                if frame.resumed_at().is_none() && !sink.take(self, frame, item)? {
                    return frame.leave(Flow::Suspend, || Resume::At(0));
                }
            }
            Stmt::YieldFrom(items) => {
                let flow = self.yield_from(frame, items, sink);
                return flow.map_err(|error| frame.blame(error, items.span));
            }
        }
        Ok(Flow::Next)
    }

    #[inline(always)]
    fn branch(
        &mut self,
        frame: &mut Frame,
        branches: &[(Expr, Block)],
        otherwise: &Block,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        let mut chosen = 0;
        if let Some(index) = frame.resumed_at() {
            chosen = index;
        } else {
            while chosen < branches.len() && !self.test(frame, &branches[chosen].0)? {
                chosen += 1;
            }
        }
        let block = branches.get(chosen).map_or(otherwise, |(_, block)| block);
        if block.is_empty() {
            return Ok(Flow::Next);
        }
        let flow = self.run(frame, block, sink)?;
        frame.leave(flow, || Resume::At(chosen))
    }

    #[inline(never)]
    fn for_loop(&mut self, frame: &mut Frame, each: &For, sink: &mut dyn Sink) -> Result<Flow> {
        let span = each.iterable.span;
        let mut items = match frame.resume.pop() {
            Some(Resume::Loop(items)) => items,
            Some(Resume::At(_)) => return self.otherwise(frame, &each.otherwise, sink),
            None => self.iterate(frame, &each.iterable)?,
        };
        loop {
            if frame.resume.is_empty() {
                match items.next(self).map_err(|error| frame.blame(error, span))? {
                    Some(item) => self.assign(frame, &each.target, item)?,
                    None => return self.otherwise(frame, &each.otherwise, sink),
                }
            }
            match self.run(frame, &each.body, sink)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => return Ok(Flow::Next),
                flow => return frame.leave(flow, || Resume::Loop(items)),
            }
        }
    }

    #[inline(never)]
    fn while_loop(
        &mut self,
        frame: &mut Frame,
        test: &Expr,
        [body, otherwise]: [&Block; 2],
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        if frame.resumed_at() == Some(Self::IN_ELSE) {
            return self.otherwise(frame, otherwise, sink);
        }
        loop {
            self.step().map_err(|error| frame.blame(error, test.span))?;
            if frame.resume.is_empty() && !self.test(frame, test)? {
                return self.otherwise(frame, otherwise, sink);
            }
            match self.run(frame, body, sink)? {
                Flow::Next | Flow::Continue => {}
                Flow::Break => return Ok(Flow::Next),
                flow => return frame.leave(flow, || Resume::At(0)),
            }
        }
    }

    const IN_ELSE: usize = 1;

    /// The `else` of a loop.
    #[inline]
    fn otherwise(&mut self, frame: &mut Frame, block: &Block, sink: &mut dyn Sink) -> Result<Flow> {
        let flow = if block.is_empty() { Flow::Next } else { self.run(frame, block, sink)? };
        frame.leave(flow, || Resume::At(Self::IN_ELSE))
    }

    #[inline(never)]
    fn yield_from(&mut self, frame: &mut Frame, items: &Expr, sink: &mut dyn Sink) -> Result<Flow> {
        let mut items = match frame.resume.pop() {
            Some(Resume::Loop(items)) => items,
            _ => Iter::of(self.value(frame, items)?)?,
        };
        if items.delegate_to(self, sink)? {
            return Ok(Flow::Next);
        }
        frame.leave(Flow::Suspend, || Resume::Loop(items))
    }

    #[inline(never)]
    fn assert(&mut self, frame: &mut Frame, test: &Expr, message: Option<&Expr>) -> Result<()> {
        if self.test(frame, test)? {
            return Ok(());
        }
        let message = match message.map(|message| self.value(frame, message)).transpose()? {
            Some(Object::Str(text)) => format!("assertion failed: {}", text.between(0, 1000)),
            Some(other) => format!("assertion failed: {}", other.brief()),
            None => "assertion failed".into(),
        };
        Err(frame.blame(Error::input(message), test.span))
    }
}
