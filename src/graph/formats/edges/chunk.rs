//! Reads the rows of one chunk of an edge list. A large file has one chunk for each thread.

use std::borrow::Cow;

use super::name_checks::whole_decimal;
use super::numbers::{bounds, read_plain_rows};
use crate::base::Result;
use crate::graph::builder::Arcs;
use crate::graph::formats::Document;
use crate::graph::formats::cells::Row;
use crate::graph::formats::table::{TextTable, has_only_weights};
use crate::graph::interner::Interner;
use crate::graph::names::{normalised, number};
use crate::graph::options::Choice;
use crate::graph::text::unescape_formula;
use crate::graph::{Format, Separator};

/// How much text is read between polls of the budget.
const POLL_BYTES: usize = 1 << 18;

/// The arcs of one chunk. Their ends are the file's own numbers, or else vertices of `names`.
#[derive(Default)]
pub(super) struct Chunk<'a> {
    pub arcs: Arcs,
    pub undirected: Arcs,
    /// Each vertex that has a row to itself, as a loop.
    pub isolated: Arcs,
    pub names: Interner,
    /// The least and greatest ends of the arcs, if they are numbers.
    pub bounds: (u32, u32),
    /// The first row that was skipped.
    pub skipped_row: Option<&'a str>,
}

enum RowKind {
    Arc,
    Edge,
    Vertex,
    Nothing,
}

pub(super) struct ChunkReader<'a> {
    pub document: &'a Document<'a>,
    pub table: &'a TextTable<'a>,
    /// The column that says whether a row is `Undirected`, as Gephi writes it.
    pub type_column: Option<usize>,
}

impl<'a> ChunkReader<'a> {
    /// Reads `text`, unless some vertex in it is not a number.
    pub fn numbered(&self, text: &'a str) -> Result<Option<Chunk<'a>>> {
        let (mut rows, mut row) = (self.table.body.clone(), Row::default());
        let (ends, width) = (self.table.ends, self.table.width());
        let separators = match rows.separator {
            Separator::Byte(byte) => [byte; 2],
            _ => [b' ', b'\t'],
        };
        let (mut chunk, mut polled) = (Chunk::default(), text.len());
        rows.rest = text;
        loop {
            if ends == [0, 1] {
                let rest = rows.rest.as_bytes();
                let read = read_plain_rows(rest, separators, width, POLL_BYTES, &mut chunk.arcs);
                rows.rest = &rows.rest[read..];
            }
            self.poll(text, rows.rest, &mut polled)?;
            if !rows.advance(&mut row)? {
                return Ok(Some(Chunk { bounds: bounds(&chunk.arcs), ..chunk }));
            }
            let row_kind = self.row_kind(&row, &mut chunk)?;
            let end = |column: usize| {
                let cell = row.cell(column);
                number(cell).or_else(|| whole_decimal(cell)?.try_into().ok())
            };
            let arc = match row_kind {
                RowKind::Nothing => continue,
                RowKind::Vertex => end(ends[0]).map(|v| (v, v)),
                _ => end(ends[0]).zip(end(ends[1])),
            };
            let Some(arc) = arc else { return Ok(None) };
            chunk.add(arc, &row_kind);
        }
    }

    pub fn named(&self, text: &'a str) -> Result<Chunk<'a>> {
        let (ends, budget, mut chunk) = (self.table.ends, self.document.budget, Chunk::default());
        let (mut rows, mut row) = (self.table.body.clone(), Row::default());
        rows.rest = text;
        let (mut names, mut row_kinds, mut vertices) = (Vec::new(), Vec::new(), Vec::new());
        let (mut polled, mut more) = (text.len(), true);
        while more {
            while names.len() < Interner::BATCH {
                more = rows.advance(&mut row)?;
                if !more {
                    break;
                }
                let row_kind = self.row_kind(&row, &mut chunk)?;
                let from = match row_kind {
                    RowKind::Nothing => continue,
                    _ => name_in(std::mem::take(&mut row.cells[ends[0]])),
                };
                let to = match row_kind {
                    RowKind::Vertex => from.clone(),
                    _ => name_in(std::mem::take(&mut row.cells[ends[1]])),
                };
                names.extend([from, to]);
                row_kinds.push(row_kind);
            }
            chunk.names.intern_all(&names, budget, |v| vertices.push(v))?;
            for (ends, row_kind) in vertices.chunks_exact(2).zip(row_kinds.drain(..)) {
                chunk.add((ends[0], ends[1]), &row_kind);
            }
            names.clear();
            vertices.clear();
            self.poll(text, rows.rest, &mut polled)?;
        }
        Ok(chunk)
    }

    /// Polls the budget if enough has been read since `left` bytes of `text` were left.
    fn poll(&self, text: &str, rest: &str, left: &mut usize) -> Result<()> {
        if *left - rest.len() < POLL_BYTES {
            return Ok(());
        }
        *left = rest.len();
        // The chunks are of equal size, so the first reports the progress of all.
        if self.document.offset(text) > self.document.offset(self.table.body.rest) + POLL_BYTES {
            return self.document.budget.poll();
        }
        let total = self.table.body.rest.len();
        let done = (text.len() - rest.len()) * (total / text.len());
        self.document.budget.report("bytes", done as u64, Some(total as u64))
    }

    fn row_kind(&self, row: &Row<'a>, chunk: &mut Chunk<'a>) -> Result<RowKind> {
        let TextTable { ends, header, .. } = self.table;
        let (from, to) = (row.cell(ends[0]), row.cell(ends[1]));
        if from.is_empty() || to.is_empty() {
            let row_kind = self.incomplete(row)?;
            if let RowKind::Nothing = row_kind {
                chunk.skipped_row.get_or_insert(row.text);
            }
            return Ok(row_kind);
        }
        // Only a cell that was quoted can hold a line break.
        if row.text.len() > from.len() + to.len() + 2 && (from.contains('\n') || to.contains('\n'))
        {
            return Err(self.document.error(row.text, "a quote here is not closed on its line"));
        }
        // Joined files repeat their header. One of numbers, though, can be an arc as well.
        if header.as_ref().is_some_and(|header| header.cells == row.cells) && number(from).is_none()
        {
            chunk.skipped_row.get_or_insert(row.text);
            return Ok(RowKind::Nothing);
        }
        if row.cells.len() != self.table.width() {
            self.check_ragged(row)?;
        }
        let undirected =
            self.type_column.is_some_and(|at| row.cell(at).eq_ignore_ascii_case("undirected"));
        Ok(if undirected { RowKind::Edge } else { RowKind::Arc })
    }

    /// The kind of a row that lacks an end.
    fn incomplete(&self, row: &Row) -> Result<RowKind> {
        let (from, to) = (row.cell(self.table.ends[0]), row.cell(self.table.ends[1]));
        let filled = row.cells.iter().filter(|cell| !cell.is_empty()).count();
        let is_total = row.cell(0).to_lowercase().trim_end_matches(['s', ':']) == "total";
        if from.is_empty() && to.is_empty() || is_total && filled > 1 {
            return Ok(RowKind::Nothing);
        }
        let is_marked = row.padded || row.cells.len() > self.table.ends[1];
        if !from.is_empty() && (is_marked || self.document.options.format.is_some()) {
            return Ok(RowKind::Vertex);
        }
        let error =
            self.document.error(row.text, "an arc needs two vertices, and this row has one");
        Err(match self.table.body.separator {
            _ if from.is_empty() => error,
            _ if row.text.starts_with('(') && row.text.ends_with(')') => error.help(
                "pairs are read as arcs if the file has nothing else; put `#` before a title",
            ),
            Separator::Byte(byte) if from.contains([' ', ',', ';', '\t']) => {
                error.note(format!("the other rows are separated by {:?}", byte as char))
            }
            _ => error
                .offer(Choice::Format(Format::Edges), "it as a vertex with no arc", row.text)
                .offer(
                    Choice::Format(Format::Adjacency),
                    "each row as a vertex and its successors",
                    "",
                ),
        })
    }

    /// Fails if a row of an unusual length might have a split name, or be a list of successors.
    fn check_ragged(&self, row: &Row) -> Result<()> {
        let (document, width) = (self.document, self.table.width());
        let Some(typical) = &self.table.body.typical else { return Ok(()) };
        let message = || format!("this row has {} cells, and others have {width}", row.cells.len());
        let split = "a name with a separator in it needs quotes";
        if let Some(header) = &self.table.header {
            let is_long = row.cells.len() > width.max(header.cells.len());
            return if is_long {
                Err(document.error(row.text, message()).note(split))
            } else {
                Ok(())
            };
        }
        let is_list = |row: &Row| {
            !has_only_weights(row) || number(row.cell(1)).and(number(row.cell(2))).is_some()
        };
        let is_settled = document.options.format.is_some() || document.options.columns.is_some();
        if is_settled || !is_list(row) && !is_list(typical) {
            return Ok(());
        }
        let (longer, ends) = (
            if is_list(row) { row } else { typical },
            format!("{} → {}", row.cell(0), row.cell(1)),
        );
        let error = document.error(row.text, message()).note(split);
        let error = error
            .offer(
                Choice::Format(Format::Adjacency),
                "a vertex and all its successors",
                longer.text,
            )
            .offer(Choice::Format(Format::Edges), "only the first two cells of a row", &ends);
        let is_first = row.text.as_ptr() == self.table.sample[0].text.as_ptr();
        Err(if is_first {
            error.offer(Choice::Header(true), "it as a title or count", row.text)
        } else {
            error
        })
    }

    /// Fails if the first row, which proved to be no count, is no arc like the rest either.
    pub fn check_first(&self, first: &Row<'a>) -> Result<()> {
        self.row_kind(first, &mut Chunk::default()).map(drop)
    }
}

impl Chunk<'_> {
    fn add(&mut self, (from, to): (u32, u32), row_kind: &RowKind) {
        match row_kind {
            RowKind::Edge if from != to => {
                self.arcs.extend([(from, to), (to, from)]);
                self.undirected.push((from, to));
            }
            RowKind::Arc | RowKind::Edge => self.arcs.push((from, to)),
            RowKind::Vertex => self.isolated.push((from, to)),
            RowKind::Nothing => {}
        }
    }
}

#[inline]
fn name_in(cell: Cow<'_, str>) -> Cow<'_, str> {
    if cell.starts_with('\'') || !cell.is_ascii() {
        normalised(unescape_formula(&cell)).into()
    } else {
        cell
    }
}
