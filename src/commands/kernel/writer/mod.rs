//! Kernels and Grundy functions: one, all, how many, or why there is none.

mod data;
mod text;

use std::borrow::Cow;
use std::io::Write;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::base::message::Spelling;
use crate::base::{Budget, Play, Result};
use crate::commands::kernel::vertices::Sought;
use crate::commands::output::Format;
use crate::engines::kernel::{Faults, Obstacle, Solutions};
use crate::graph::Vertex;
use crate::planner::GameGraph;
pub(crate) use data::{census, csv_header};
pub(crate) use text::caveat;

/// What is asked about the solutions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ask {
    One,
    All { limit: usize },
    Count,
    Check,
}

/// The answers about one graph.
pub(crate) struct KernelWriter<'a> {
    pub graph: &'a GameGraph,
    pub sought: Sought,
    pub play: Play,
    pub format: Format,
    pub spelling: Spelling,
    /// The graph's line, if it is one of a stream. Its answer then takes one line too.
    pub code: Option<&'a str>,
    /// Whether only the kernels with or without some vertices are meant.
    pub is_conditional: bool,
    pub budget: &'a Budget,
}

/// Hands over solutions one by one, and then says whether those were all.
type Listing<'a> = &'a mut dyn FnMut(&mut dyn FnMut(&[u32]) -> std::io::Result<()>) -> Result<bool>;

impl KernelWriter<'_> {
    pub fn one(&self, solutions: &dyn Solutions, out: &mut dyn Write) -> Result<()> {
        let found = solutions.find(self.budget)?;
        let wants_reason = found.is_none() && self.code.is_none() && self.format != Format::Csv;
        // The answer stands even if the budget runs out before its reason is found.
        let obstacle =
            wants_reason.then(|| solutions.obstacle(self.budget).ok()).flatten().flatten();
        let (found, obstacle): (_, Option<&Obstacle>) = (found.as_deref(), obstacle.as_ref());
        match self.format {
            Format::Json => self.one_json(found, obstacle, out)?,
            Format::Csv => {
                self.list_csv(&mut |add| Ok(found.map_or(Ok(()), add).map(|()| true)?), out)?
            }
            _ => self.one_text(found, obstacle, solutions.is_endless(), out)?,
        }
        Ok(())
    }

    pub fn all(&self, solutions: &dyn Solutions, limit: usize, out: &mut dyn Write) -> Result<()> {
        let listing: Listing = &mut |add| {
            let mut seen = 0;
            solutions.for_each(self.budget, &mut |solution| {
                seen += 1;
                Ok(if seen > limit {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(add(solution)?)
                })
            })?;
            Ok(seen <= limit)
        };
        match self.format {
            Format::Json => self.list_json(listing, out),
            Format::Csv => self.list_csv(listing, out),
            _ => self.list_text(listing, solutions.is_endless(), out),
        }
    }

    pub fn count(&self, count: &BigUint, out: &mut dyn Write) -> Result<()> {
        Ok(match self.format {
            Format::Json | Format::Csv => self.count_data(count, out),
            _ => self.count_text(count, out),
        }?)
    }

    pub fn check(&self, faults: &Faults, out: &mut dyn Write) -> Result<()> {
        Ok(match self.format {
            Format::Json => self.check_json(faults, out),
            Format::Csv => self.check_csv(faults, out),
            _ => self.check_text(faults, out),
        }?)
    }

    fn name(&self, v: Vertex) -> Cow<'_, str> {
        self.graph.name(v)
    }
}

impl Sought {
    /// What fields and columns call it.
    fn key(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Function => "function",
        }
    }

    /// What sentences call it.
    fn noun(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Function => "Grundy function",
        }
    }
}
