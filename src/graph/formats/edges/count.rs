//! Tells whether a first row `n m` counts the vertices and arcs, as in a contest, or is an arc.

use std::ops::Range;

use super::chunk::{Chunk, ChunkReader};
use super::overall_bounds;
use crate::base::Result;
use crate::graph::Separator;
use crate::graph::formats::cells::Row;
use crate::graph::formats::document::counted;

pub(super) enum FirstRow {
    Vertices(Range<u32>),
    /// A header or a number of arcs, which does not give the vertices.
    Skipped,
    Arc,
}

/// What `row` is, given the `chunks` below it.
pub(super) fn classify(reader: &ChunkReader, row: &Row, chunks: &[Chunk]) -> Result<FirstRow> {
    let ChunkReader { document, table, .. } = *reader;
    let Some((n, m)) = table.count() else { return Ok(FirstRow::Arc) };
    let is_given = document.options.header.is_some() && table.header.is_none();
    let arcs =
        || chunks.iter().flat_map(|chunk| &chunk.arcs).map(|&(a, b)| (u64::from(a), u64::from(b)));
    let rows = chunks.iter().map(|chunk| chunk.arcs.len() as u64).sum::<u64>();
    let (least, greatest) = overall_bounds(chunks);
    let (first, greatest) = (u32::from(least > 0), u64::from(greatest));
    let fits = n > 0 && greatest < n.saturating_add(first.into());
    let is_weighted = table.sample.get(1).is_some_and(|next| next.cells.len() > 2);
    match m {
        None if n == rows => {
            document.skip(row.text, "the number of arcs");
            return Ok(FirstRow::Skipped);
        }
        Some(m) if fits && m == rows => {
            // The first row of a countdown, a path or a cycle can be true as a count by chance.
            let all = || [(n, m)].into_iter().chain(arcs());
            let steps = || all().zip(arcs());
            let counts_down = all().all(|(from, to)| from > to)
                && (greatest < n || steps().all(|(last, next)| last.0 >= next.0));
            let is_walk = rows > 1 && steps().all(|(last, next)| last.1 == next.0);
            let is_csv = table.body.separator != Separator::Blanks;
            if !is_given
                && !is_weighted
                && (rows > 0 || n == 1)
                && (counts_down || is_walk || is_csv)
            {
                return Err(table.header_or_arc(row, "a count of vertices and arcs"));
            }
        }
        None if fits => {}
        _ if is_given => {
            document.skip(
                row.text,
                &format!("a header: it does not count the {} below", counted(rows as usize, "row")),
            );
            return Ok(FirstRow::Skipped);
        }
        // An `m` too large to be a vertex suggests a count that is wrong.
        Some(m) if fits && rows > 1 && m > n => {
            let error = table.header_or_arc(row, "a count of vertices and arcs");
            return Err(error.help(format!("as a count it promises {m} arcs, and {rows} follow")));
        }
        _ => return reader.check_first(row).map(|()| FirstRow::Arc),
    }
    let range = first..first + document.check_declared(row.text, n)?;
    let (line, arcs) = (document.line(row.text), counted(rows as usize, "arc"));
    document
        .note(format!("line {line} is a count: vertices {first} to {}, and {arcs}", range.end - 1));
    Ok(FirstRow::Vertices(range))
}
