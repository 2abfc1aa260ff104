//! Adjacency matrices. An entry that is not zero is an arc from its row to its column.

mod grid;

use std::borrow::Cow;
use std::io::Write;

use super::cells::{self, Row};
use super::columns::known_ends;
use super::document::{counted, excerpt};
use super::export::{Export, is_one_cell};
use super::{Document, Format};
use crate::base::error::{Error, Result};
use crate::graph::Vertex;
use crate::graph::builder::{Draft, Links};
use crate::graph::interner::Interner;
use crate::graph::names::{Names, tidy};
use crate::graph::options::Choice;
use crate::graph::text::{inert, unguarded};
use grid::{Grid, entry};

/// How many rows tell whether a table is a matrix.
const SAMPLE: usize = 12;

/// Fails for a table that is nearly a matrix, since as an edge list it would be nonsense.
pub(super) fn suits(document: &Document) -> Result<bool> {
    if document.options.columns.is_some() {
        return Ok(false);
    }
    let is_matrix = has_the_shape(document)?;
    if is_matrix || document.options.header.is_some() || !is_mostly_bits(document) {
        return Ok(is_matrix);
    }
    let first = document.lines(&['#', '%']).next().unwrap_or(document.end());
    let message =
        "this table is nearly all 0 and 1, but it is no square matrix with one name for each row";
    let error = document.error(first, message);
    Err(or_arcs(error.offer(Choice::Format(Format::Matrix), "it as one, and names the fault", "")))
}

fn is_mostly_bits(document: &Document) -> bool {
    let rows = cells::rows(document).sample(SAMPLE);
    let is_bit = |cell: &&Cow<str>| matches!(entry(cell), Some(0.0 | 1.0)) && !cell.is_empty();
    let is_of_bits = |row: &&Row| {
        row.cells.len() > 3 && 10 * row.cells.iter().filter(is_bit).count() >= 7 * row.cells.len()
    };
    let bit_rows = rows.iter().filter(is_of_bits).count();
    // `start` and `end` head an edge list, unless they name rows as well.
    let is_unique =
        |name: &Cow<str>| rows.iter().filter(|row| row.cells.contains(name)).count() == 1;
    let heads_arcs =
        |row: &Row| known_ends(&row.cells).is_some_and(|[from, _]| is_unique(&row.cells[from]));
    bit_rows > 2 && 2 * bit_rows > rows.len() && !rows.iter().any(heads_arcs)
}

/// A table of 0 and 1 is a matrix, and so is one whose rows and columns have the same names.
/// Other square tables of numbers may as well be lists of arcs with weights.
fn has_the_shape(document: &Document) -> Result<bool> {
    let Some(grid) = Grid::of(document).filter(Grid::stands_alone) else { return Ok(false) };
    let (order, rows) = (grid.order, grid.sample(SAMPLE));
    let values = |row: &Row| grid.entries(row).iter().map(|cell| entry(cell)).collect();
    let Some(values) = rows.iter().map(values).collect::<Option<Vec<Vec<f64>>>>() else {
        // A slip in one entry makes no edge list of it.
        return Ok(
            order > 3 && grid.entries(&rows[0]).iter().all(|cell| cell == "0" || cell == "1")
        );
    };
    let all = || values.iter().flatten();
    let is_binary = all().all(|&value| value == 0.0 || value == 1.0);
    let is_sparse = 2 * all().filter(|&&value| value == 0.0).count() > all().count();
    let is_square = rows.len() == order.min(SAMPLE) && values.iter().all(|row| row.len() == order);
    let is_hollow = values.iter().enumerate().all(|(at, row)| row.get(at) == Some(&0.0));
    let is_named = grid.header.is_some() || grid.has_labels;
    // Two arcs of a data frame whose columns have no names.
    if grid.column_names() == ["0", "1"] && grid.names_agree(&rows) && !is_binary {
        return Err(matrix_or_arcs(
            document,
            &grid,
            rows[0].text,
            "this table could be a matrix, or a list of arcs",
        ));
    }
    // Two words that name both a row and a column are no chance, but a row index has numbers.
    let is_worded = rows.len() > 2 && entry(rows[0].cell(0)).is_none();
    let is_certain = grid.names_agree(if is_worded { &rows[..2] } else { &rows })
        || grid.is_counted && is_square && is_binary;
    let is_likely = match order {
        ..=2 => false,
        3 => is_binary && rows.len() > 1 && (is_square || !is_named),
        _ => {
            is_binary && rows.len() > 1
                || is_sparse && rows.len() <= order
                || is_square && is_hollow
        }
    };
    let is_likely =
        is_likely && grid.header.as_ref().is_none_or(|header| known_ends(&header.cells).is_none());
    let is_possible = is_square && (is_binary || is_hollow && order > 2 || order > 3);
    if is_certain || is_likely || !is_possible || is_named || document.options.header.is_some() {
        return Ok(is_certain || is_likely);
    }
    let message =
        format!("this {order} by {order} table could be an adjacency matrix, or a list of arcs");
    Err(matrix_or_arcs(document, &grid, rows[0].text, &message))
}

fn matrix_or_arcs(document: &Document, grid: &Grid, row: &str, message: &str) -> Error {
    let list = if grid.is_bracketed { Format::Json } else { Format::Edges };
    let error = document.error(row, message);
    let error = error.offer(Choice::Format(Format::Matrix), "an arc from each entry but 0", "");
    error.offer(Choice::Format(list), "each row as an arc", "")
}

pub(super) fn read(document: &Document) -> Result<Draft> {
    let Some(mut grid) = Grid::of(document) else {
        let first = document.lines(&[]).next().unwrap_or(document.end());
        return Err(document.error(first, "expected rows of numbers"));
    };
    let mut names = column_names(document, &grid)?;
    let is_matched = grid.names_agree(&grid.sample(grid.order.min(100)));
    let (mut links, mut row, mut is_done) =
        (Links::new(document.budget), Row::default(), vec![false; grid.order]);
    let mut count = 0;
    while grid.advance(&mut row)? {
        check_shape(document, &grid, &row, count)?;
        let from = match (is_matched, &grid.header) {
            (true, _) => names.find(&name_in(row.cell(0))),
            (false, None) if grid.has_labels => {
                Some(names.intern(&name_in(row.cell(0)), document.budget)?)
            }
            (false, _) => Some(count as Vertex),
        };
        let from = from.filter(|&from| !std::mem::replace(&mut is_done[from as usize], true));
        let from =
            from.ok_or_else(|| document.error(row.text, "this row has no column of its own name"))?;
        for (to, cell) in (0..).zip(grid.entries(&row)) {
            let wrong = || {
                document.error(row.text, format!("expected a number, and found {}", excerpt(cell)))
            };
            if entry(cell).ok_or_else(wrong)? != 0.0 {
                links.add(from, to, true)?;
            }
        }
        count += 1;
        document.budget.report("rows", count as u64, Some(grid.order as u64))?;
    }
    if count < grid.order {
        let message = format!(
            "the matrix has {} columns, and ends after {}",
            grid.order,
            counted(count, "row")
        );
        let error = document.error(document.end(), message);
        let lacking = is_done.iter().position(|done| !done).filter(|_| is_matched);
        return Err(match lacking {
            Some(v) => {
                error.note(format!("the column {} has no row", excerpt(names.name(v as Vertex))))
            }
            None => or_arcs(error),
        });
    }
    Ok(links.draft(explained(document, &grid, names)))
}

fn or_arcs(error: Error) -> Error {
    error.offer(Choice::Format(Format::Edges), "each row as an arc", "")
}

fn name_in(cell: &str) -> String {
    tidy(unguarded(cell))
}

fn column_names(document: &Document, grid: &Grid) -> Result<Interner> {
    let mut names = Interner::default();
    for (v, name) in (0..).zip(grid.column_names()) {
        if names.intern(&name_in(name), document.budget)? != v {
            let header = grid.header.as_ref().map_or("", |header| header.text);
            return Err(
                document.error(header, format!("two columns have the name {}", excerpt(name)))
            );
        }
    }
    Ok(names)
}

/// Fails unless `row` fits below `count` others.
fn check_shape(document: &Document, grid: &Grid, row: &Row, count: usize) -> Result<()> {
    let (order, found) = (grid.order, grid.entries(row).len());
    let message = if count == order {
        format!("a matrix of {} has as many rows, and this is one more", counted(order, "column"))
    } else if found > order || found < order && !row.padded {
        format!("the matrix has {}, and this row has {found}", counted(order, "column"))
    } else {
        return Ok(());
    };
    Err(or_arcs(document.error(row.text, message)))
}

fn explained(document: &Document, grid: &Grid, names: Interner) -> Names {
    grid.titles.iter().for_each(|title| document.skip(title.text, "a title"));
    for (_, heading) in &grid.remarks {
        document.note(format!("the column {} was skipped, as it holds text", excerpt(heading)));
    }
    let way = "this is an adjacency matrix, with arcs from rows to columns";
    if names.len() > 0 {
        document.note(way);
        return Names::Text(names);
    }
    document.note(format!("{way}, and vertices 0 to {}", grid.order - 1));
    Names::Range(0..grid.order as u32)
}

pub(super) fn write(graph: &Export, out: &mut dyn Write) -> Result<()> {
    graph.check_names("a matrix", is_one_cell)?;
    let name = |v| format!("\"{}\"", inert(&graph.name(v)).replace('"', "\"\""));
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
            ("0 2 0\n0 0 3\n4 0 0\n", 1, r#"input_format: "matrix""#),
            ("x 1 1 0\n0 0 1 0\n0 0 0 1\n0 0 0 0\n", 1, "nearly all 0 and 1"),
            ("a,,b,c,d\n0,a,1,0,0\n0,b,0,1,0\n0,c,0,0,1\n0,d,0,0,0\n", 1, "nearly all 0 and 1"),
            ("start,,a,b,end\n0,start,1,0,0\n0,a,0,1,0\n0,b,0,0,1\n0,end,0,0,0\n", 1, "nearly all"),
            (",a,b,Total\na,0,1,1\nb,0,0,0\n", 3, "`Total` has no row"),
            (",a,b\na,0,1\nb,0,0\nc,0,0\n", 4, "one more"),
            ("0 1 0\n0 0 1\n", 2, "ends after 2 rows"),
            ("0 1 0\n0 0 1\n0 0", 3, "this row has 2"),
            ("0 1 0 0\n0 0 x 0\n0 0 0 0\n0 0 0 0\n", 2, "`x`"),
            (",a,b\na,0,1\nb,0,0\nb,1,0\n", 4, "one more"),
        ]);
    }
}
