//! Adjacency matrices. An entry that is not zero is an arc from its row to its column.

use std::borrow::Cow;
use std::io::Write;

use super::cells::{Row, Rows, is_bits};
use super::columns::known_ends;
use super::document::{counted, excerpt};
use super::export::{Export, is_one_cell};
use super::table::{MAX_TITLES, SAMPLE, TextTable};
use super::{Document, Format, separator};
use crate::base::{Error, Result};
use crate::graph::builder::{Draft, Links};
use crate::graph::interner::Interner;
use crate::graph::names::{Names, normalised};
use crate::graph::options::Choice;
use crate::graph::text::{escape_formula, unescape_formula};
use crate::graph::{Separator, Vertex};

/// A table, read as a matrix.
struct Matrix<'a> {
    table: TextTable<'a>,
    /// The first column of entries: 1 if each row starts with a label, and otherwise 0.
    start: usize,
    /// The number of columns from there on.
    width: usize,
    /// Whether a line above gives the size.
    has_size: bool,
}

/// The value of a cell. An empty one is 0.
fn entry(cell: &str) -> Option<f64> {
    match cell {
        "0" | "" | "False" | "FALSE" | "false" => Some(0.0),
        "1" | "True" | "TRUE" | "true" => Some(1.0),
        _ => cell.replace(',', ".").parse().ok().filter(|value: &f64| value.is_finite()),
    }
}

fn is_text(cell: &str) -> bool {
    entry(cell).is_none()
}

/// The rows of a table, of a list of lists, or of digits that are run together.
fn rows<'a>(document: &'a Document<'a>) -> Rows<'a> {
    let inside = document.text.trim_start().strip_prefix('[');
    if let Some(inside) = inside.filter(|rest| rest.trim_start().starts_with('[')) {
        return Rows::new(document, inside, Separator::Brackets);
    }
    let mut rows = separator::rows(document);
    let sample = rows.clone().sample(MAX_TITLES + 2);
    if let Some([bits]) = sample.last().map(|row| &row.cells[..])
        && bits.len() > 2
        && is_bits(bits)
    {
        rows.separator = Separator::Bits(bits.len());
    }
    rows
}

/// Whether `row` names the columns of the rows `below` it. It does if it has an empty corner,
/// has the labels of the next two rows, is the last row of words, or has a number for each row below,
/// where those count up or the rows are all 0 and 1.
fn is_header(row: &Row, below: &[Row]) -> bool {
    let (headings, next) = (&row.cells[1..], &below[0]);
    let is_word = |cell: &Cow<str>| cell.is_empty() || is_text(cell);
    let are_words = |row: &Row| row.cells.len() > 1 && row.cells[1..].iter().all(is_word);
    let has_corner = row.cell(0).is_empty() && headings.iter().all(|cell| !cell.is_empty());
    let numbers = &row.cells[usize::from(is_text(row.cell(0)))..];
    let counts_from = |first| numbers.iter().zip(first..).all(|(cell, n)| cell.parse() == Ok(n));
    let has_bits = |row: &Row| row.cells[1..].iter().all(|it| matches!(entry(it), Some(0.0 | 1.0)));
    let is_above_bits = !has_bits(row) && below.iter().all(has_bits);
    let is_numbering = (numbers.len() > 2 && (counts_from(0usize) || counts_from(1))
        || is_above_bits)
        && below.len() >= numbers.len().min(SAMPLE - MAX_TITLES)
        && below.len() <= numbers.len();
    let has_labels = below.len() > 1
        && next.cell(0) != below[1].cell(0)
        && headings.iter().any(|cell| is_text(cell))
        && below[..2].iter().all(|row| headings.contains(&row.cells[0]));
    let fits = match next.cells.len().checked_sub(row.cells.len()) {
        None => next.padded,
        Some(extra) => extra == 0 || extra == 1 && (is_numbering || is_text(next.cell(0))),
    };
    has_labels || fits && (has_corner || is_numbering || are_words(row) && !are_words(next))
}

impl<'a> Matrix<'a> {
    fn of(document: &'a Document<'a>) -> Option<Self> {
        let (mut table, mut has_size) = (TextTable::of(document, rows(document)), false);
        table.sample.retain(|row| !row.is_rule());
        // More can be told of the rows above a matrix than of those above arcs, as entries are numbers.
        while let (None, [row, below @ ..]) = (&table.header, &table.sample[..])
            && let Some(next) = below.first().filter(|_| table.titles.len() < MAX_TITLES)
        {
            let (length, next_length) = (row.cells.len(), next.cells.len());
            let texts = row.cells.iter().filter(|cell| is_text(cell)).count();
            if length < next_length.min(3) && row.cells.iter().all(|n| n.parse() == Ok(next_length))
            {
                has_size = true;
                table.take_row();
            } else if is_header(row, below) {
                table.take_header(length < next_length);
            } else if texts > 1 || length == 1 && (texts == 1 || !row.padded) {
                table.take_title();
            } else {
                break;
            }
        }
        let first = table.sample.first()?;
        let has_labels = is_text(first.cell(0))
            || table.header.as_ref().is_some_and(|header| {
                let corner = header.cell(0);
                corner.is_empty() || is_text(corner) && header.cells.contains(&first.cells[0])
            });
        let start = usize::from(has_labels);
        let width = table.header.as_ref().unwrap_or(first).cells.len() - start;
        // One number below some text is what is left of a file that was cut short.
        let least = if table.titles.is_empty() { 1 } else { 2 };
        Some(Self { table, start, width, has_size }).filter(|_| width >= least)
    }

    fn headings(&self) -> &[Cow<'a, str>] {
        self.table.header.as_ref().map_or(&[], |header| &header.cells[self.start..])
    }

    fn entries<'r>(&self, row: &'r Row<'a>) -> &'r [Cow<'a, str>] {
        &row.cells[self.start..]
    }

    /// The column whose heading is the label of `row`.
    fn column_of(&self, row: &Row) -> Option<usize> {
        self.headings().iter().position(|name| name == row.cell(0)).filter(|_| self.start == 1)
    }

    /// Whether rows and columns have the same names. Two words that do are no accident, but a row
    /// index may well have numbers in common with the header.
    fn has_shared_names(&self) -> bool {
        let (rows, header) = (&self.table.sample, self.table.header.as_ref());
        let has_words = is_text(rows[0].cell(0));
        let rows = &rows[..rows.len().min(if has_words { 2 } else { SAMPLE })];
        // Under words, one faulty entry does not make a list of arcs of it.
        let judged = if has_words { rows } else { &rows[..1] };
        let is_entry = |column: usize| judged.iter().any(|row| !is_text(row.cell(column + 1)));
        (self.width > 1 || header.is_some_and(|header| header.cell(0).is_empty()))
            && rows.get(1).is_none_or(|second| second.cell(0) != rows[0].cell(0))
            && rows.iter().all(|row| self.column_of(row).is_some_and(is_entry))
    }

    /// Whether the labels say which vertex a row is. Others, such as R's row numbers, are ignored.
    fn has_rows_by_name(&self) -> bool {
        let rows = || self.table.sample.iter().take(self.width);
        let is_moved = |(row, at): (&Row, usize)| {
            is_text(row.cell(0)) && self.column_of(row).is_some_and(|column| column != at)
        };
        rows().all(|row| self.column_of(row).is_some()) || rows().zip(0..).any(is_moved)
    }
}

/// Whether the table is a matrix, by the rules of `docs/graphs.md`. Fails if it may as well be arcs.
pub(super) fn detect(document: &Document) -> Result<bool> {
    const ROWS: usize = 12;
    let matrix = document.options.columns.is_none().then(|| Matrix::of(document)).flatten();
    let Some(matrix) = matrix else { return Ok(false) };
    let Matrix { table, start, width, has_size } = &matrix;
    let (width, rows) = (*width, &table.sample[..table.sample.len().min(ROWS)]);
    let cells = || rows.iter().flat_map(|row| matrix.entries(row));
    let count = |values: &[f64]| {
        cells().filter(|cell| entry(cell).is_some_and(|value| values.contains(&value))).count()
    };
    let (all, zeros, bits) = (cells().count(), count(&[0.0]), count(&[0.0, 1.0]));
    let (is_binary, is_numeric) = (bits == all, !cells().any(|cell| is_text(cell)));
    let is_full = |row: &Row| row.padded || matrix.entries(row).len() == width;
    let is_square = is_numeric && rows.len() == width.min(ROWS) && rows.iter().all(is_full);
    let has_zero_diagonal = (*start..).zip(rows).all(|(at, row)| entry(row.cell(at)) == Some(0.0));
    let written_bits = bits - cells().filter(|cell| cell.is_empty()).count();
    let is_mostly_bits =
        start + width > 3 && rows.len() > 2 && 10 * written_bits >= 7 * (all + start * rows.len());
    let has_names = table.header.is_some() || *start == 1;
    let ask = || {
        let is_json = table.body.separator == Separator::Brackets;
        let list = if is_json { Format::Json } else { Format::Edges };
        Err(document
            .error(rows[0].text, "this table could be an adjacency matrix, or a list of arcs")
            .offer(Choice::Format(Format::Matrix), "an arc from each entry but 0", "")
            .offer(Choice::Format(list), "each row as an arc", ""))
    };

    // 1. Rows and columns have the same names. But pandas writes two arcs under `,0,1`.
    if matrix.has_shared_names() {
        return if matrix.headings() == ["0", "1"] && !is_binary { ask() } else { Ok(true) };
    }
    // 2. Headings such as `from` and `to` make a list of arcs, unless they are in the rows too.
    let header = table.header.as_ref().map_or(&[][..], |header| &header.cells);
    let is_in_rows = |at: usize| rows.iter().any(|row| row.cells.contains(&header[at]));
    if known_ends(header).is_some_and(|[from, _]| !is_in_rows(from)) {
        return if is_square && is_binary && width > 2 { ask() } else { Ok(false) };
    }
    // 3. The entries are those of a matrix. The narrower it is, the more it takes.
    let is_matrix = match width {
        ..=2 => *has_size && is_square && is_binary,
        3 => is_binary && rows.len() > 1 && (is_square || !has_names),
        _ => {
            is_binary && rows.len() > 1
                || is_numeric && 2 * zeros > all && rows.len() <= width
                || is_square && has_zero_diagonal
        }
    };
    if is_matrix || document.options.header.is_some() {
        return Ok(is_matrix);
    }
    // 4. Other square tables may be either.
    let is_possible = width > 3 || width == 3 && has_zero_diagonal || width == 2 && is_binary;
    let may_name_vertices = width == 2 && *start == 0;
    if is_square && (is_mostly_bits || is_possible && (!has_names || may_name_vertices)) {
        return ask();
    }
    // 5. Nearly all 0 and 1, and yet no square of numbers: `read` will name the fault.
    Ok(is_mostly_bits)
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let Some(matrix) = Matrix::of(document) else {
        let first = document.lines(&[]).next().unwrap_or(document.end());
        return Err(document.error(first, "expected rows of numbers"));
    };
    let (Matrix { table, width, .. }, budget) = (&matrix, document.budget);
    separator::check_certain(document, &table.body)?;
    let (width, is_by_name) = (*width, matrix.has_rows_by_name());
    let fault = |place: &str, message: String| -> Error {
        document.error(place, message).offer(
            Choice::Format(Format::Edges),
            "each row as an arc",
            "",
        )
    };
    let not_a_number =
        |place, cell: &str| fault(place, format!("expected a number, and found {}", excerpt(cell)));
    let name_in = |cell: &str| normalised(unescape_formula(cell));
    let mut names = Interner::default();
    for (column, heading) in (0..).zip(matrix.headings()) {
        if names.intern(&name_in(heading), budget)? != column {
            let header = table.header.as_ref().map_or("", |header| header.text);
            return Err(fault(header, format!("two columns have the name {}", excerpt(heading))));
        }
    }

    let (mut rows, mut row, mut links) = (table.body.clone(), Row::default(), Links::new(budget));
    // For each column: whether it has a row, and its first cell of text with the row of that.
    let (mut has_row, mut texts) = (vec![false; width], vec![None; width]);
    let (mut count, columns) = (0, counted(width, "column"));
    while rows.advance(&mut row)? {
        let found = matrix.entries(&row).len();
        if row.is_rule() {
            continue;
        } else if count == width {
            let message = format!("a matrix of {columns} has as many rows, and this is one more");
            return Err(fault(row.text, message));
        } else if found > width || found < width && !row.padded {
            return Err(fault(
                row.text,
                format!("the matrix has {columns}, and this row has {found}"),
            ));
        }
        let from = match table.header {
            Some(_) if is_by_name => names.find(&name_in(row.cell(0))),
            None if matrix.start == 1 => Some(names.intern(&name_in(row.cell(0)), budget)?),
            _ => Some(count as Vertex),
        };
        let from = from.filter(|&from| !std::mem::replace(&mut has_row[from as usize], true));
        let from =
            from.ok_or_else(|| fault(row.text, "this row has no column of its own name".into()))?;
        for (to, cell) in matrix.entries(&row).iter().enumerate() {
            match entry(cell) {
                Some(0.0) => {}
                Some(_) => links.add(from, to as Vertex, true)?,
                None if is_by_name => _ = texts[to].get_or_insert((row.text, cell.clone())),
                None => return Err(not_a_number(row.text, cell)),
            }
        }
        count += 1;
        budget.report("rows", count as u64, Some(width as u64))?;
    }

    // A column of text that has no row holds remarks. The others are the vertices.
    table.note_titles();
    let (mut kept, mut vertices) = (Interner::default(), Vec::new());
    for (column, state) in (0..).zip(has_row.into_iter().zip(texts)) {
        let name = (names.len() == width).then(|| names.name(column));
        let heading = || excerpt(name.unwrap_or_default());
        vertices.push(match state {
            (true, None) => Some(name.map_or(Ok(column), |name| kept.intern(name, budget))?),
            (true, Some((place, cell))) => return Err(not_a_number(place, &cell)),
            (false, Some(_)) => {
                document.note(format!("the column {} was skipped, as it holds text", heading()));
                None
            }
            (false, None) => {
                let rows = counted(count, "row");
                let message = format!("the matrix has {columns}, and ends after {rows}");
                return Err(match is_by_name {
                    true => document
                        .error(document.end(), message)
                        .note(format!("the column {} has no row", heading())),
                    false => fault(document.end(), message),
                });
            }
        });
    }
    let note = "this is an adjacency matrix, with arcs from rows to columns";
    let mut draft = links.draft(if kept.len() > 0 {
        document.note(note);
        Names::Text(kept)
    } else {
        document.note(format!("{note}, and vertices 0 to {}", width - 1));
        Names::Range(0..width as u32)
    });
    draft.batches[0].retain_mut(|arc| {
        let ends = vertices[arc.0 as usize].zip(vertices[arc.1 as usize]);
        ends.map(|ends| *arc = ends).is_some()
    });
    Ok(draft)
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    graph.check_names("a matrix", is_one_cell)?;
    let name = |v| format!("\"{}\"", escape_formula(&graph.name(v)).replace('"', "\"\""));
    graph.each_vertex(|v| write!(out, ",{}", name(v)))?;
    writeln!(out)?;
    for v in graph.digraph().vertices() {
        let mut entries = ",0".repeat(graph.order()).into_bytes();
        graph.digraph().successors(v).iter().for_each(|&to| entries[2 * to as usize + 1] = b'1');
        out.write_all(&[name(v).as_bytes(), &entries, b"\n"].concat())?;
        graph.budget.report("rows", v.into(), Some(graph.order() as u64))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{assert_read, assert_refused};

    #[test]
    fn a_matrix_reads_the_same_however_it_was_saved() {
        for text in [
            "0 1 0\n0 0 1\n0 0 0\n",
            "3\n0,1,0\r\n0,0,1\r\n0,0,0",
            "My matrix\n\n0\t1.0\t0\n0\t0\t1e0\n0\t0\t0\n",
            "   0  1  2\n0  0  1  0\n1  0  0  1\n2  0  0  0\n",
            "010\n001\n000\n",
            "A =\n0 1 0\n0 0 1\n0 0 0\n",
            "3 3\n0 1 0\n0 0 1\n0 0 0\n",
            "node,0,1,2\n0,0,1,0\n1,0,0,1\n2,0,0,0\n",
            "[[0, 1, 0], [0, 0, 1],\n [0, 0, 0]]",
            "[[0. 1. 0.]\n [0. 0. 1.]\n [0. 0. 0.]]",
            ",0,1,2\n0,0,7,0\n1,0,0,7\n2,0,0,0\n",
            "0,1,2\n0,1,0\n0,0,1\n0,0,0\n",
        ] {
            assert_read(&[(text, "0>1 1>2")]);
        }
        for text in [
            ",a,b,c\nb,0,0,2\na,0,1,0\nc,0,0,0\n",
            "from/to;a;b;c\na;;1;\nb;;;1\nc;;;\n",
            "  a b c\na 0 1 0\nb 0 0 1\nc 0 0 0\n",
            "a,b,c\nFalse,True,False\nFalse,False,True\nFalse,False,False\n",
            ",a,b,c,Remarks\na,0,1,0,start\nb,0,0,1,\nc,0,0,0,the end\n",
            "from;Note;a;b;c\na;x;0;1;0\nb;;0;0;1\nc;;0;0;0\n",
            "| | a | b | c |\n|-|-|-|-|\n| a | 0 | 1 | 0 |\n| b | 0 | 0 | 1 |\n| c | 0 | 0 | 0 |\n",
            "a 0 1 0\nb 0 0 1\nc 0 0 0\n",
            "\"\",\"a\",\"b\",\"c\"\n\"1\",0,1,0\n\"2\",0,0,1\n\"3\",0,0,0\n",
        ] {
            assert_read(&[(text, "a>b b>c")]);
        }
    }

    #[test]
    fn names_may_be_numbers_or_hold_a_separator() {
        assert_read(&[
            ("node,5,7,9\n5,0,1,0\n7,0,0,1\n9,0,0,0\n", "5>7 7>9"),
            ("5,7,9\n0,1,0\n0,0,1\n0,0,0\n", "5>7 7>9"),
            ("a;x,0,1,0\nb;x,0,0,1\nc;x,0,0,0\n", "a;x>b;x b;x>c;x"),
            ("a|x 0 1 0\nb|x 0 0 1\nc|x 0 0 0\n", "a|x>b|x b|x>c|x"),
        ]);
    }

    #[test]
    fn single_quotes_beside_bare_names_are_part_of_a_name() {
        assert_read(&[
            (",'q',q\n'q',0,1\nq,0,0\n", "'q'>q"),
            ("'q' 0 1 0\nq 0 0 1\nr 0 0 0\n", "'q'>q q>r"),
            (",'a','b'\n'a',0,1\n'b',0,0\n", "a>b"),
        ]);
    }

    #[test]
    fn edge_lists_are_not_taken_for_one() {
        assert_read(&[
            ("1 2 5\n2 3 7\n3 1 2\n", "1>2 2>3 3>1"),
            ("0 1\n1 2\n", "0>1 1>2"),
            ("from,to,x,y\n0,1,0,0\n1,0,0,1\n", "0>1 1>0"),
            ("0 1\n1 0\n1 1\n", "0>1 1>0 1>1"),
            ("source,target,weight\n0,1,1\n1,0,1\n", "0>1 1>0"),
        ]);
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("0 1\n1 0\n", 1, r#"input_format: "matrix""#),
            ("a,b\n0,1\n1,0\n", 2, r#"input_format: "matrix""#),
            ("0 2 0\n0 0 3\n4 0 0\n", 1, r#"input_format: "matrix""#),
            ("x 1 1 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n", 3, "of its own name"),
            ("a,,b,c,d\n0,a,1,0,0\n0,b,0,1,0\n0,c,0,0,1\n0,d,0,0,0\n", 2, "`a`"),
            ("start,,a,b,end\n0,start,1,0,0\n0,a,0,1,0\n0,b,0,0,1\n0,end,0,0,0\n", 2, "`start`"),
            (",a,b,c\nb,0,0,1\na,0,1,0\nC,0,0,0\n", 4, "no column of its own"),
            ("start,a,end\n0,1,0\n0,0,1\n0,0,0\n", 2, "could be an adjacency matrix"),
            (",a,b,Total\na,0,1,1\nb,0,0,0\n", 3, "`Total` has no row"),
            (",a,b\na,0,1\nb,0,0\nc,0,0\n", 4, "one more"),
            (",a,b\na,NaN,1\nb,0,0\n", 2, "`NaN`"),
            ("0 1 0\n0 0 1\n", 2, "ends after 2 rows"),
            ("0 1 0\n0 0 1\n0 0", 3, "this row has 2"),
            ("0 1 0 0\n0 0 x 0\n0 0 0 0\n0 0 0 0\n", 2, "`x`"),
            (",a,b\na,0,1\nb,0,0\nb,1,0\n", 4, "one more"),
        ]);
    }
}
