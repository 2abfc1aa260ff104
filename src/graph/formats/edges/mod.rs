//! Edge lists: one arc to a row, from a contest, a script or a spreadsheet.

mod chunk;
mod count;
mod name_checks;
pub(super) mod numbers;
mod write;

use super::Document;
use super::cells::{Row, first_line};
use super::columns::heading_key;
use super::document::counted;
use super::table::{TextTable, has_only_weights};
use crate::base::Result;
use crate::graph::Separator;
use crate::graph::builder::{Arcs, Draft};
use crate::graph::interner::Interner;
use crate::graph::names::{Names, number};
use crate::graph::parallel;
use chunk::{Chunk, ChunkReader};
use count::FirstRow;
pub(super) use name_checks::note_lookalikes;
use numbers::renumber;
pub(super) use write::{DECLARATION, write, write_csv};

pub(super) fn read(document: &Document) -> Result<Draft> {
    if let Some(line) = document.lines(&[]).next().filter(|line| line.starts_with("% bip ")) {
        let message = "the two sides of this bipartite network are numbered apart";
        return Err(document.error(line, message).help("give each vertex a name of its own"));
    }
    let table = &TextTable::of_arcs(document)?;
    let type_column =
        table.header.iter().flat_map(|row| &row.cells).position(|cell| heading_key(cell) == "type");
    let reader = &ChunkReader { document, table, type_column };
    // 1. Hold back a first row that may be a count, until the rest is known.
    let (whole, held) = (table.body.rest, table.count().map(|_| &table.sample[0]));
    let rest = held.map_or(whole, |row| table.below(row));
    let is_skipped = document.options.header.is_some() && table.header.is_none();
    // 2. Try the fast path, on which all names are numbers and need no hash table.
    let numbered: Result<Option<Vec<_>>> =
        parallel::map(chunks_of(reader, rest), |text| reader.numbered(text));
    if let Some(mut chunks) = numbered? {
        let first = match held.map(|row| count::classify(reader, row, &chunks)).transpose()? {
            Some(FirstRow::Vertices(range)) => {
                explain(document, &chunks);
                if range.start > 0 {
                    parallel::map::<_, _, ()>(&mut chunks, |it| renumber(&mut it.arcs, |v| v - 1));
                }
                let batches = chunks.into_iter().map(|chunk| chunk.arcs).collect();
                return Ok(Draft { names: Names::Range(range), batches, undirected: Vec::new() });
            }
            Some(FirstRow::Arc) => held,
            Some(FirstRow::Skipped) | None => None,
        };
        let arc_of = |row: &Row| number(row.cell(0)).zip(number(row.cell(1)));
        if let Some(first) = first.into_iter().map(arc_of).collect() {
            return join_numbered(document, first, chunks);
        }
    }
    // 3. Some name is not a number, so read the text again and intern the names.
    let texts = chunks_of(reader, if is_skipped { rest } else { whole });
    let chunks: Result<_> = parallel::map(texts, |text| reader.named(text));
    join_named(reader, chunks?)
}

/// `text` in one chunk for each thread.
fn chunks_of<'a>(reader: &ChunkReader, text: &'a str) -> Vec<&'a str> {
    // A quoted cell may span lines, and then no thread could tell where a row starts.
    let threads = match reader.table.body.separator {
        Separator::Byte(_) if memchr::memchr(b'"', text.as_bytes()).is_some() => 1,
        _ => parallel::threads_for(text.len(), reader.document.budget),
    };
    split_between_lines(text, threads)
}

/// `text` in `count` chunks of whole lines.
pub(super) fn split_between_lines(mut text: &str, count: usize) -> Vec<&str> {
    let next = |left: usize| {
        let middle = text.ceil_char_boundary(text.len() / left);
        let end = (middle + first_line(&text[middle..]).len() + 1).min(text.len());
        let (chunk, rest) = text.split_at(end);
        text = rest;
        chunk
    };
    (1..=count).rev().map(next).collect()
}

fn overall_bounds(chunks: &[Chunk]) -> (u32, u32) {
    let extents = chunks.iter().flat_map(|chunk| [chunk.bounds, numbers::bounds(&chunk.isolated)]);
    extents.fold((u32::MAX, 0), |(low, high), (a, b)| (low.min(a), high.max(b)))
}

/// `others` starts as the arcs that come before the chunks.
fn join_numbered(document: &Document, mut others: Arcs, chunks: Vec<Chunk>) -> Result<Draft> {
    explain(document, &chunks);
    let first = others.len();
    others.extend(chunks.iter().flat_map(|chunk| &chunk.isolated));
    let isolated = others.len();
    others.extend(chunks.iter().flat_map(|chunk| &chunk.undirected));
    let greatest = overall_bounds(&chunks).1.max(numbers::bounds(&others).1);
    let mut batches: Vec<_> = chunks.into_iter().map(|chunk| chunk.arcs).collect();
    let names = numbers::rank(&mut batches, &mut others, greatest, document.budget)?;
    batches.insert(0, others[..first].to_vec());
    Ok(Draft { names, batches, undirected: others.split_off(isolated) })
}

fn join_named(reader: &ChunkReader, chunks: Vec<Chunk>) -> Result<Draft> {
    let ChunkReader { document, table, .. } = *reader;
    explain(document, &chunks);
    let (mut names, mut batches, mut undirected) = (Interner::default(), Vec::new(), Vec::new());
    for mut chunk in chunks {
        if names.len() == 0 {
            names = chunk.names;
        } else {
            let here = names.merge(&chunk.names, document.budget)?;
            renumber(&mut chunk.arcs, |v| here[v as usize]);
            renumber(&mut chunk.undirected, |v| here[v as usize]);
        }
        batches.push(chunk.arcs);
        undirected.extend(chunk.undirected);
    }
    // The ends of the first row are the first two vertices.
    let recur = || batches.iter().flatten().skip(1).any(|&(from, to)| from.min(to) < 2);
    if let Some(first) = table.possible_header().filter(|_| !recur()) {
        return Err(table.header_or_arc(first, "a header"));
    }
    let is_given = document.options.header.is_some() || document.options.columns.is_some();
    let is_vertex =
        |heading: &str| heading.contains(char::is_alphabetic) && names.find(heading).is_some();
    if let Some(header) =
        table.header.as_ref().filter(|header| !is_given && has_only_weights(header))
        && header.cells.iter().any(|heading| is_vertex(heading))
    {
        return Err(table.header_or_arc(header, "a header"));
    }
    name_checks::refuse_missing_value(document, &names, &batches)?;
    if let Some((merged, here)) = name_checks::merged_numbers(&names, &batches, document.budget)? {
        batches
            .iter_mut()
            .chain([&mut undirected])
            .for_each(|it| renumber(it, |v| here[v as usize]));
        names = merged;
    }
    note_lookalikes(document, &names);
    Ok(Draft { names: Names::Text(names), batches, undirected })
}

fn explain(document: &Document, chunks: &[Chunk]) {
    if let Some(row) = chunks.iter().find_map(|chunk| chunk.skipped_row) {
        document.skip(row, "no arc, and so was any like it");
    }
    let isolated = chunks.iter().map(|chunk| chunk.isolated.len()).sum();
    if isolated > 0 {
        document.note(format!("{} gave a vertex and no arc", counted(isolated, "row")));
    }
}

#[cfg(test)]
mod tests;
