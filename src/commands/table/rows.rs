//! The rows of a table, written as they come.

use std::io::{self, Write};

use serde::Serialize;

use super::bfile::BFile;
use super::grid::Grid;
use super::latex::LatexRows;
use crate::base::{Length, Outcome, Value};
use crate::commands::output::columns::{Align, Columns};
use crate::commands::output::csv::{Sheet, cell};
use crate::commands::output::genus::{self, GenusAndFormJson};
use crate::commands::output::json::{Document, Json};
use crate::commands::output::variables::{document_at, setting, term_cell};
use crate::commands::output::{Format, words};
use crate::planner::{Row, Table};
use crate::position::Term;

/// How a list of rows ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    Whole,
    /// At `--limit`.
    Cut,
    Stopped,
}

pub(crate) trait Rows {
    fn row(&mut self, row: Row<'_>) -> io::Result<()>;
    fn end(self: Box<Self>, ending: Ending) -> io::Result<()>;
}

/// Starts the rows of one answer. `job` is its setting of the swept variables, if there are any.
pub(crate) fn begin<'a>(
    table: &'a Table,
    job: &[Term],
    format: Format,
    out: &'a mut dyn Write,
) -> io::Result<Box<dyn Rows + 'a>> {
    let at = table.family.setting(job, true);
    Ok(match format {
        Format::Text => {
            if !at.is_empty() {
                writeln!(out, "{}:", setting(&at))?;
            }
            let layout = if is_grid(table) {
                Layout::Grid(Grid::default(), out)
            } else {
                Layout::List(list(table, out)?)
            };
            Box::new(TextRows { table, layout: Some(layout), has_draw: false, has_infinite: false })
        }
        Format::Json => {
            let mut document = document_at(&at, out)?;
            document.field("variables", table.family.names(false))?;
            document.list("rows")?;
            Box::new(JsonRows { table, document, is_observed: false })
        }
        Format::Csv => {
            let mut sheet = Sheet::new(out);
            if at.is_empty() {
                sheet.row(csv_header(table))?;
            }
            Box::new(CsvRows { table, sheet })
        }
        Format::Bfile => Box::new(BFile::new(table, out)),
        Format::Latex => Box::new(LatexRows::new(table, setting(&at), out)),
    })
}

/// The names of the columns after those of the swept variables.
pub(crate) fn header(table: &Table) -> Vec<&str> {
    let mut names = table.family.names(false);
    names.push("outcome");
    names.extend((!table.outcomes_only).then_some("value"));
    names.extend(table.wants_remoteness.then_some("remoteness"));
    genus::header(table.genus_options).for_each(|name| names.push(name));
    names
}

/// Whether the rows may be laid out with one variable down and the other across.
pub(super) fn is_grid(table: &Table) -> bool {
    table.family.names(false).len() == 2 && !table.losing_only && !table.has_more_columns()
}

/// The cells of a row after its outcome.
pub(super) fn later_cells(table: &Table, row: &Row<'_>) -> Vec<String> {
    let skipped = || (!table.outcomes_only).then(|| words::SKIPPED.to_owned());
    let value = row.value.shown(words::value_cell).or_else(skipped);
    let remoteness = row
        .remoteness
        .map(|length| length.moves().map_or("-".to_owned(), |moves| moves.to_string()));
    value.into_iter().chain(remoteness).chain(genus::cells(&row.genus_and_form)).collect()
}

/// The same for CSV, where each row says whether it rests on a pattern.
pub(crate) fn csv_header(table: &Table) -> Vec<&str> {
    header(table).into_iter().chain(table.extrapolates.then_some("status")).collect()
}

/// Says under a table that some rows rest on a pattern. Data formats have a field for that.
pub(crate) fn mark_observed(format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Text => writeln!(out, "{}", words::OBSERVED),
        Format::Latex => writeln!(out, "% {}", words::OBSERVED),
        Format::Bfile => writeln!(out, "# {}", words::OBSERVED),
        Format::Json | Format::Csv => Ok(()),
    }
}

struct JsonRows<'a> {
    table: &'a Table,
    document: Document<'a>,
    is_observed: bool,
}

#[derive(Serialize)]
struct RowJson<'a> {
    at: Vec<Json<&'a Term>>,
    outcome: Json<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<Json<Option<&'a Value>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    remoteness: Option<Option<u32>>,
    #[serde(flatten)]
    genus_and_form: GenusAndFormJson<'a>,
}

impl Rows for JsonRows<'_> {
    fn row(&mut self, row: Row<'_>) -> io::Result<()> {
        self.is_observed |= row.is_observed;
        let at = self.table.family.values(row.at, false).map(Json).collect();
        self.document.item(RowJson {
            at,
            outcome: Json(row.outcome),
            value: row.value.shown(Json),
            remoteness: row.remoteness.map(Length::moves),
            genus_and_form: (&row.genus_and_form).into(),
        })
    }

    fn end(mut self: Box<Self>, ending: Ending) -> io::Result<()> {
        self.document.known("status", self.is_observed.then_some(words::status(true)))?;
        self.document.end(ending == Ending::Whole)
    }
}

struct CsvRows<'a> {
    table: &'a Table,
    sheet: Sheet<'a>,
}

impl Rows for CsvRows<'_> {
    fn row(&mut self, row: Row<'_>) -> io::Result<()> {
        let at =
            [true, false].into_iter().flat_map(|swept| self.table.family.values(row.at, swept));
        let status = self.table.extrapolates.then(|| words::status(row.is_observed).to_owned());
        let value = (!self.table.outcomes_only).then(|| cell(row.value.known()));
        let verdict = [row.outcome.to_string()]
            .into_iter()
            .chain(value)
            .chain(row.remoteness.map(|length| cell(length.moves())));
        self.sheet.row(
            at.map(term_cell).chain(verdict).chain(genus::cells(&row.genus_and_form)).chain(status),
        )
    }

    fn end(self: Box<Self>, _: Ending) -> io::Result<()> {
        self.sheet.end()
    }
}

struct TextRows<'a> {
    table: &'a Table,
    /// `None` only after a failed write.
    layout: Option<Layout<'a>>,
    has_draw: bool,
    has_infinite: bool,
}

enum Layout<'a> {
    Grid(Grid, &'a mut dyn Write),
    List(Columns<'a>),
}

fn list<'a>(table: &Table, out: &'a mut dyn Write) -> io::Result<Columns<'a>> {
    let header = header(table);
    let mut aligns = vec![Align::Right; header.len() - genus::header(table.genus_options).count()];
    aligns.resize(header.len(), Align::Left);
    let mut columns = Columns::new(out, "", aligns);
    columns.row(header)?;
    Ok(columns)
}

fn list_row(
    columns: &mut Columns<'_>,
    at: &[Term],
    outcome: Outcome,
    later: impl IntoIterator<Item = String>,
) -> io::Result<()> {
    columns.row(at.iter().map(term_cell).chain([outcome.to_string()]).chain(later))
}

impl<'a> TextRows<'a> {
    /// The list that the rows of a grid make, for a grid that is too large or too sparse to read.
    fn unroll(&self, grid: Grid, out: &'a mut dyn Write) -> io::Result<Columns<'a>> {
        let mut columns = list(self.table, out)?;
        grid.into_cells()
            .try_for_each(|(at, outcome, value)| list_row(&mut columns, &at, outcome, value))?;
        Ok(columns)
    }
}

impl Rows for TextRows<'_> {
    fn row(&mut self, row: Row<'_>) -> io::Result<()> {
        self.has_draw |= row.outcome == Outcome::D;
        self.has_infinite |= row.value.known().is_some_and(|value| value.finite().is_none());
        let at: Vec<_> = self.table.family.values(row.at, false).cloned().collect();
        let mut later = later_cells(self.table, &row);
        self.layout = match self.layout.take() {
            Some(Layout::Grid(mut grid, out)) => {
                grid.add(&at, row.outcome, later.pop());
                Some(if grid.is_too_large() {
                    Layout::List(self.unroll(grid, out)?)
                } else {
                    Layout::Grid(grid, out)
                })
            }
            Some(Layout::List(mut columns)) => {
                list_row(&mut columns, &at, row.outcome, later)?;
                Some(Layout::List(columns))
            }
            None => None,
        };
        Ok(())
    }

    fn end(mut self: Box<Self>, ending: Ending) -> io::Result<()> {
        let mut shows_outcomes = true;
        let out = match self.layout.take() {
            Some(Layout::Grid(grid, out)) if grid.is_worth_drawing() => {
                shows_outcomes = grid.write(&self.table.family.names(false), out)?;
                out
            }
            Some(Layout::Grid(grid, out)) => self.unroll(grid, out)?.end()?,
            Some(Layout::List(columns)) => columns.end()?,
            None => return Ok(()),
        };
        match ending {
            Ending::Whole => {}
            Ending::Cut => writeln!(out, "... and more")?,
            Ending::Stopped => writeln!(out, "{}", words::STOPPED)?,
        }
        writeln!(out)?;
        if self.table.family.is_sweep() {
            return Ok(());
        }
        if shows_outcomes {
            writeln!(out, "{}", words::legend(self.has_draw))?;
        } else {
            writeln!(
                out,
                "Each cell is a Grundy value. At 0 the player to move loses, so 0 is good to move to."
            )?;
        }
        if self.has_infinite { writeln!(out, "{}", words::INFINITE_LEGEND) } else { Ok(()) }
    }
}
