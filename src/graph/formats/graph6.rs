//! The formats of nauty, one graph to a line: graph6, digraph6 (after `&`) and sparse6 (after `:`).
//!
//! Each character holds six bits. They give the order, and then the upper triangle of the adjacency
//! matrix by columns, or all of it by rows, or a list of edges.

use std::io::Write;

use super::document::check_declared;
use super::export::Export;
use crate::base::{Budget, Error, Result};
use crate::graph::Vertex;
use crate::graph::builder::{Draft, Links};
use crate::graph::names::Names;

/// The character for six zero bits, and the one for six ones, which announces a longer order.
const ZERO: u8 = b'?';
const FULL: u8 = b'~';

#[derive(Clone, Copy, PartialEq, Eq)]
enum Variant {
    Triangle,
    Square,
    Sparse,
}

struct EncodedGraph<'a> {
    kind: Variant,
    order: u64,
    body: &'a [u8],
}

/// A line without its blanks and without a heading such as `>>graph6<<`.
pub(in crate::graph) fn bare(line: &str) -> &str {
    let line = super::cells::trim(line);
    let headings = [">>graph6<<", ">>digraph6<<", ">>sparse6<<"];
    headings.iter().find_map(|heading| line.strip_prefix(heading)).unwrap_or(line)
}

/// Whether the first line is a graph or at least marked as one, and no later one is a row of a table.
pub(in crate::graph) fn detect(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let Some(first) = lines.next() else { return false };
    let is_word = |line: &str| !line.contains([' ', '\t', ',', ';', '-']);
    let is_marked = first.starts_with('&') || bare(first) != first;
    (is_marked && is_word(first) || EncodedGraph::of(first).is_ok()) && lines.take(1).all(is_word)
}

pub(in crate::graph) fn decode(code: &str, budget: &Budget) -> Result<Draft> {
    let EncodedGraph { kind, order, body } = EncodedGraph::of(code)?;
    let order = check_declared(order, code.len(), budget)?;
    let mut bits = body.iter().flat_map(|byte| (0..6).rev().map(move |at| (byte - ZERO) >> at & 1));
    let mut links = Links::new(budget);
    if kind == Variant::Sparse {
        decode_edges(order, bits, &mut links)?;
    } else {
        for v in 0..order {
            let others = 0..if kind == Variant::Square { order } else { v };
            for (other, _) in others.zip(&mut bits).filter(|&(_, bit)| bit == 1) {
                links.add(v, other, kind == Variant::Square)?;
            }
        }
    }
    Ok(links.draft(Names::Range(0..order)))
}

/// Each item is a bit that steps to the next vertex, and then its neighbour or a later vertex.
fn decode_edges(order: u32, mut bits: impl Iterator<Item = u8>, links: &mut Links) -> Result<()> {
    let width = u32::BITS - order.saturating_sub(1).leading_zeros();
    let mut number = |width| (0..width).try_fold(0, |x, _| Some(2 * x + u32::from(bits.next()?)));
    let mut v: Vertex = 0;
    while let (Some(step), Some(other)) = (number(1), number(width)) {
        v += step;
        if v.max(other) >= order {
            break;
        } else if other > v {
            v = other;
        } else {
            links.add(other, v, false)?;
        }
    }
    Ok(())
}

impl<'a> EncodedGraph<'a> {
    fn of(line: &'a str) -> Result<Self> {
        let (kind, rest) = match line.as_bytes() {
            [b'&', ..] => (Variant::Square, &line[1..]),
            [b':', ..] => (Variant::Sparse, &line[1..]),
            _ => (Variant::Triangle, line),
        };
        if let Some(stray) = rest.chars().find(|c| !('?'..='~').contains(c)) {
            return Err(Error::input(format!("{stray:?} cannot be part of a graph in graph6")));
        }
        let (skipped, digits) = match rest.as_bytes() {
            [FULL, FULL, ..] => (2, 6),
            [FULL, ..] => (1, 3),
            _ => (0, 1),
        };
        let Some((order, body)) = rest.as_bytes()[skipped..].split_at_checked(digits) else {
            return Err(Error::input("this line ends before its number of vertices does"));
        };
        let order = order.iter().fold(0, |order, digit| order << 6 | u64::from(digit - ZERO));
        let n = u128::from(order);
        let needed = match kind {
            Variant::Triangle => (n * n.saturating_sub(1) / 2).div_ceil(6),
            Variant::Square => (n * n).div_ceil(6),
            Variant::Sparse => body.len() as u128,
        };
        if needed != body.len() as u128 {
            let found = body.len();
            return Err(Error::input(format!(
                "the arcs of {order} vertices take {needed} characters, and this line has {found}"
            )));
        }
        Ok(Self { kind, order, body })
    }
}

/// Writes digraph6, or else graph6, for which every arc must be half of an edge.
pub(super) fn write(graph: &Export, directed: bool, out: &mut dyn Write) -> Result<()> {
    check_fit(graph, directed)?;
    let order = graph.order() as u64;
    let mut line = Vec::from(if directed { "&" } else { "" });
    let (marks, digits) = if order < 63 { (0, 1) } else { (1, 3) };
    line.extend(std::iter::repeat_n(FULL, marks));
    line.extend((0..digits).rev().map(|at| ZERO + (order >> (6 * at) & 63) as u8));
    let (start, places) = (line.len(), if directed { order * order } else { triangle(order) });
    graph.budget.claim::<u8>(places as usize / 6)?;
    line.resize(start + places.div_ceil(6) as usize, ZERO);
    graph.each_arc(|from, to| {
        let (from, to) = (u64::from(from), u64::from(to));
        if directed || to < from {
            let place = to + if directed { from * order } else { triangle(from) };
            line[start + place as usize / 6] += 32 >> (place % 6);
        }
        Ok(())
    })?;
    line.push(b'\n');
    Ok(out.write_all(&line)?)
}

fn check_fit(graph: &Export, directed: bool) -> Result<()> {
    const LARGEST: usize = 258_047;
    if graph.order() > LARGEST {
        return Err(Error::too_large(format!("at most {LARGEST} vertices are written as graph6")));
    } else if directed {
        return Ok(());
    }
    let reversed = graph.digraph().reversed(graph.budget)?;
    let is_edge = |(a, b)| a != b && reversed.successors(a).binary_search(&b).is_ok();
    if !graph.digraph().arcs().all(is_edge) {
        let error = Error::input("graph6 cannot hold a loop, or an arc that goes only one way");
        return Err(error.help("digraph6 can"));
    }
    Ok(())
}

/// The number of pairs among `order` vertices.
fn triangle(order: u64) -> u64 {
    order * order.saturating_sub(1) / 2
}

#[cfg(test)]
mod tests {
    use crate::graph::formats::testing::{arcs, assert_refused};

    #[test]
    fn the_examples_of_the_specification_are_read() {
        assert_eq!(arcs("&DI?AO?\n"), "0>2 0>4 3>1 3>4");
        assert_eq!(arcs(">>graph6<<DQc"), "0>2 0>4 1>3 2>0 3>1 3>4 4>0 4>3");
        assert_eq!(arcs(":Fa@x^\r\n"), "0>1 0>2 1>0 1>2 2>0 2>1 5>6 6>5 3 4");
    }

    #[test]
    fn an_error_has_its_line_and_cause() {
        assert_refused(&[
            ("&DI?AO\n", 1, "take 5 characters, and this line has 4"),
            ("&DI?A0?\n", 1, "'0' cannot"),
            (":~~~~~~~~\n", 1, "too many"),
            ("&DI?AO?\n\n&DI?AO?\n", 3, "second graph"),
        ]);
    }
}
