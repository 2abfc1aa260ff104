//! Edge lists: one arc to a row, from a contest, a script or a spreadsheet.

mod count;
pub(super) mod numbers;
mod piece;
mod spelling;
mod write;

use super::Document;
use super::cells::first_line;
use super::columns::plain;
use super::document::counted;
use super::table::{Table, has_only_weights};
use crate::base::error::Result;
use crate::graph::Separator;
use crate::graph::builder::{Arcs, Draft};
use crate::graph::interner::Interner;
use crate::graph::names::{Names, number};
use crate::graph::parallel;
use count::Count;
use numbers::renumber;
use piece::{Piece, Reader};
pub(super) use spelling::note_lookalikes;
pub(super) use write::{DECLARATION, write, write_csv};

pub(super) fn read(document: &Document) -> Result<Draft> {
    if let Some(line) = document.lines(&[]).next().filter(|line| line.starts_with("% bip ")) {
        let message = "the two sides of this bipartite network are numbered apart";
        return Err(document.error(line, message).help("give each vertex a name of its own"));
    }
    let table = &Table::of_arcs(document)?;
    let kind =
        table.header.iter().flat_map(|row| &row.cells).position(|cell| plain(cell) == "type");
    let reader = &Reader { document, table, kind };
    // A row that may be a count is held back until the rest is known.
    let (whole, held) = (table.body.rest, table.count().map(|_| &table.sample[0]));
    let rest = held.map_or(whole, |row| table.below(row));
    let is_skipped = document.options.header.is_some() && table.header.is_none();
    let numbered: Result<Option<Vec<_>>> =
        parallel::map(stretches(reader, rest), |text| reader.numbered(text));
    if let Some(mut pieces) = numbered? {
        let first = match held.map(|row| count::judge(reader, row, &pieces)).transpose()? {
            Some(Count::Vertices(range)) => {
                explain(document, &pieces);
                if range.start > 0 {
                    parallel::map::<_, _, ()>(&mut pieces, |it| renumber(&mut it.arcs, |v| v - 1));
                }
                let batches = pieces.into_iter().map(|piece| piece.arcs).collect();
                return Ok(Draft { names: Names::Range(range), batches, undirected: Vec::new() });
            }
            Some(Count::Arc) => held,
            Some(Count::Skipped) | None => None,
        };
        let first = first.map(|row| number(row.cell(0)).zip(number(row.cell(1))));
        if let Some(first) = first.into_iter().collect() {
            return join_numbered(document, first, pieces);
        }
    }
    let texts = stretches(reader, if is_skipped { rest } else { whole });
    let pieces: Result<_> = parallel::map(texts, |text| reader.named(text));
    join_named(reader, pieces?)
}

/// `text` in one stretch for each thread.
fn stretches<'a>(reader: &Reader, text: &'a str) -> Vec<&'a str> {
    // A quoted cell may span lines, and then no thread could tell where a row starts.
    let threads = match reader.table.body.separator {
        Separator::Byte(_) if memchr::memchr(b'"', text.as_bytes()).is_some() => 1,
        _ => parallel::threads_for(text.len(), reader.document.budget),
    };
    split_between_lines(text, threads)
}

/// `text` in `count` stretches of whole lines.
pub(super) fn split_between_lines(mut text: &str, count: usize) -> Vec<&str> {
    let next = |left: usize| {
        let middle = text.ceil_char_boundary(text.len() / left);
        let end = (middle + first_line(&text[middle..]).len() + 1).min(text.len());
        let (piece, rest) = text.split_at(end);
        text = rest;
        piece
    };
    (1..=count).rev().map(next).collect()
}

fn overall_extent(pieces: &[Piece]) -> (u32, u32) {
    let extents = pieces.iter().flat_map(|piece| [piece.extent, numbers::extent(&piece.lone)]);
    extents.fold((u32::MAX, 0), |(low, high), (a, b)| (low.min(a), high.max(b)))
}

/// `others` starts as the arcs that come before the pieces.
fn join_numbered(document: &Document, mut others: Arcs, pieces: Vec<Piece>) -> Result<Draft> {
    explain(document, &pieces);
    let first = others.len();
    others.extend(pieces.iter().flat_map(|piece| &piece.lone));
    let lone = others.len();
    others.extend(pieces.iter().flat_map(|piece| &piece.undirected));
    let greatest = overall_extent(&pieces).1.max(numbers::extent(&others).1);
    let mut batches: Vec<_> = pieces.into_iter().map(|piece| piece.arcs).collect();
    let names = numbers::rank(&mut batches, &mut others, greatest, document.budget)?;
    batches.insert(0, others[..first].to_vec());
    Ok(Draft { names, batches, undirected: others.split_off(lone) })
}

fn join_named(reader: &Reader, pieces: Vec<Piece>) -> Result<Draft> {
    let Reader { document, table, .. } = *reader;
    explain(document, &pieces);
    let (mut names, mut batches, mut undirected) = (Interner::default(), Vec::new(), Vec::new());
    for mut piece in pieces {
        if names.len() == 0 {
            names = piece.names;
        } else {
            let here = names.merge(&piece.names, document.budget)?;
            renumber(&mut piece.arcs, |v| here[v as usize]);
            renumber(&mut piece.undirected, |v| here[v as usize]);
        }
        batches.push(piece.arcs);
        undirected.extend(piece.undirected);
    }
    // The ends of the first row are the first two vertices.
    let recur = || batches.iter().flatten().skip(1).any(|&(from, to)| from.min(to) < 2);
    if let Some(first) = table.possible_header().filter(|_| !recur()) {
        return Err(table.header_or_arc(first, "a header"));
    }
    let is_told = document.options.header.is_some() || document.options.columns.is_some();
    let is_vertex =
        |heading: &str| heading.contains(char::is_alphabetic) && names.find(heading).is_some();
    if let Some(header) =
        table.header.as_ref().filter(|header| !is_told && has_only_weights(header))
        && header.cells.iter().any(|heading| is_vertex(heading))
    {
        return Err(table.header_or_arc(header, "a header"));
    }
    spelling::refuse_missing_value(document, &names, &batches)?;
    if let Some((merged, here)) = spelling::merged_numbers(&names, &batches, document.budget)? {
        batches
            .iter_mut()
            .chain([&mut undirected])
            .for_each(|it| renumber(it, |v| here[v as usize]));
        names = merged;
    }
    note_lookalikes(document, &names);
    Ok(Draft { names: Names::Text(names), batches, undirected })
}

fn explain(document: &Document, pieces: &[Piece]) {
    if let Some(row) = pieces.iter().find_map(|piece| piece.no_arc) {
        document.skip(row, "no arc, and so was any like it");
    }
    let lone = pieces.iter().map(|piece| piece.lone.len()).sum();
    if lone > 0 {
        document.note(format!("{} gave a vertex and no arc", counted(lone, "row")));
    }
}

#[cfg(test)]
mod tests;
