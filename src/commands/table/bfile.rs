//! A table of one variable as a b-file of the OEIS: an index and a term on each line.

use std::io::{self, Write};

use super::rows::{Ending, Rows};
use crate::base::message::{message, setting_to};
use crate::base::{Error, Nimber, Result};
use crate::planner::{Row, Table};
use crate::position::Term;

pub(crate) struct BFile<'a> {
    table: &'a Table,
    out: &'a mut dyn Write,
    last_index: Option<i128>,
}

impl<'a> BFile<'a> {
    /// Fails unless the rows of `table` make one sequence.
    pub fn check(table: &Table) -> Result<()> {
        if table.family.is_sweep() || table.family.names(false).len() != 1 {
            return Err(Error::input(
                "a b-file holds one sequence, so it needs exactly one variable",
            ));
        }
        if table.wants_remoteness && table.losing_only {
            return Err(Error::input(
                "a b-file holds one sequence: the losing positions, or the remoteness",
            ));
        }
        if table.genus_options.any() {
            return Err(Error::input("a b-file holds numbers, and no genus or form"));
        }
        if table.outcomes_only && !table.losing_only && !table.wants_remoteness {
            return Err(Error::input("a b-file holds numbers, and outcomes are letters").help(
                message![
                    setting_to("losing", true),
                    " lists the positions that the player to move loses"
                ],
            ));
        }
        Ok(())
    }

    pub fn new(table: &'a Table, out: &'a mut dyn Write) -> Self {
        Self { table, out, last_index: None }
    }

    /// The losing positions are numbered from 1. Otherwise the term is the remoteness if that is
    /// asked for, and else the value.
    fn line(&self, row: &Row<'_>) -> Result<[i128; 2]> {
        let Term::Int(at) = row.at[0] else {
            return Err(Error::input(format!("a b-file needs whole numbers, not {}", row.at[0])));
        };
        if self.table.losing_only {
            return Ok([self.last_index.unwrap_or(0) + 1, at]);
        }
        if let Some(last) = self.last_index.filter(|&last| at.checked_sub(last) != Some(1)) {
            return Err(Error::input(format!("a b-file has no gaps, and {at} follows {last}")));
        }
        if let Some(length) = row.remoteness {
            let draw = || Error::input(format!("a b-file needs numbers, and {at} is a draw"));
            return Ok([at, length.moves().ok_or_else(draw)?.into()]);
        }
        match row.value.finite() {
            Some(Nimber(value)) => Ok([at, value.into()]),
            None => Err(Error::input(format!("a b-file needs finite values, and {at} has none"))),
        }
    }
}

impl Rows for BFile<'_> {
    fn row(&mut self, row: Row<'_>) -> io::Result<()> {
        let [index, term] = self.line(&row).map_err(io::Error::other)?;
        self.last_index = Some(index);
        let mut digits = itoa::Buffer::new();
        self.out.write_all(digits.format(index).as_bytes())?;
        self.out.write_all(b" ")?;
        self.out.write_all(digits.format(term).as_bytes())?;
        self.out.write_all(b"\n")
    }

    fn end(self: Box<Self>, _: Ending) -> io::Result<()> {
        Ok(())
    }
}
