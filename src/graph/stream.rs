//! A stream of graphs in graph6 or its variants, one to a line, read lazily.

use std::io::{BufRead, BufReader, Read};

use super::formats::graph6;
use super::load::{BLOCK, unreadable};
use super::{Format, Graph, ReadOptions};
use crate::base::error::Place;
use crate::base::message::{command, message};
use crate::base::{Budget, Error, Result};

pub(crate) struct Stream<'a> {
    name: String,
    reader: BufReader<Box<dyn Read + 'a>>,
    options: ReadOptions,
    /// Whether having no graph is an answer, and not a sign of the wrong file.
    pub may_be_empty: bool,
    /// The latest line, and its number.
    line: (String, usize),
}

impl<'a> Stream<'a> {
    pub(super) fn new(
        name: String,
        reader: BufReader<Box<dyn Read + 'a>>,
        options: &ReadOptions,
    ) -> Self {
        Self {
            name,
            reader,
            options: options.clone(),
            may_be_empty: options.format.is_some(),
            line: (String::new(), 0),
        }
    }

    /// The next graph, whose notation is its line.
    pub fn next_graph(&mut self, budget: &Budget) -> Result<Option<Graph>> {
        let Some(code) = self.next_code(budget)?.map(str::to_owned) else {
            return if self.line.1 > 0 || self.may_be_empty { Ok(None) } else { Err(self.empty()) };
        };
        let mut draft = graph6::decode(&code, budget).map_err(|error| error.at(self.place()))?;
        let format = if code.starts_with('&') { Format::Digraph6 } else { Format::Graph6 };
        self.options.orient(&mut draft, format, budget)?;
        Ok(Some(draft.finish(budget)?.with_notation(code)))
    }

    /// The graph of a stream that must have just one.
    pub(super) fn only_graph(mut self, budget: &Budget) -> Result<Graph> {
        let first = self.next_graph(budget)?;
        if self.next_code(budget)?.is_some() {
            let help = message![
                command("kernel"),
                " and ",
                command("function"),
                " answer for each graph of such a file"
            ];
            return Err(Error::input("a second graph starts here").at(self.place()).help(help));
        }
        first.ok_or_else(|| self.empty())
    }

    fn empty(&self) -> Error {
        Error::input(format!("{} is empty", self.name))
    }

    /// Whether reading the next graph may block.
    pub fn may_block(&self) -> bool {
        !self.reader.buffer().contains(&b'\n')
    }

    /// The location of the latest graph, for an error.
    pub fn place(&self) -> Place {
        let (text, number) = &self.line;
        Place::in_line(Some(&self.name), *number, text, 0..text.len())
    }

    fn next_code(&mut self, budget: &Budget) -> Result<Option<&str>> {
        loop {
            let mut bytes = Vec::new();
            while bytes.last() != Some(&b'\n') {
                let block = self.reader.by_ref().take(BLOCK as u64).read_until(b'\n', &mut bytes);
                match block.map_err(|error| unreadable(&self.name, error))? {
                    0 if bytes.is_empty() => return Ok(None),
                    0 => break,
                    length => budget.claim::<[u8; 3]>(length)?,
                }
            }
            budget.report("lines", self.line.1 as u64, None)?;
            self.line = (String::from_utf8_lossy(&bytes).into_owned(), self.line.1 + 1);
            if !graph6::bare(&self.line.0).trim_end_matches('\x1a').is_empty() {
                return Ok(Some(graph6::bare(&self.line.0)));
            }
        }
    }
}
