//! Sorts arcs into compressed sparse rows. Each thread takes the rows of one range of vertices.

use std::ops::Range;

use super::builder::Arcs;
use super::digraph::check_size;
use super::{Digraph, Vertex, parallel};
use crate::base::{Budget, Result};

/// How many arcs are handled together: enough for their cache misses to overlap.
const BLOCK: usize = 2048;

/// Arcs that can be iterated more than once, in blocks of at most [`BLOCK`].
pub(super) trait Blocks: Sync {
    fn each(&self, visit: impl FnMut(&[(Vertex, Vertex)]) -> Result<()>) -> Result<()>;
}

impl Blocks for [Arcs] {
    fn each(&self, visit: impl FnMut(&[(Vertex, Vertex)]) -> Result<()>) -> Result<()> {
        self.iter().flat_map(|batch| batch.chunks(BLOCK)).try_for_each(visit)
    }
}

/// The arcs of a digraph, reversed.
pub(super) struct ReversedArcs<'a>(pub &'a Digraph);

impl Blocks for ReversedArcs<'_> {
    fn each(&self, mut visit: impl FnMut(&[(Vertex, Vertex)]) -> Result<()>) -> Result<()> {
        let mut arcs = Vec::new();
        for from in self.0.vertices() {
            arcs.extend(self.0.successors(from).iter().map(|&to| (to, from)));
            if arcs.len() >= BLOCK {
                arcs.chunks(BLOCK).try_for_each(&mut visit)?;
                arcs.clear();
            }
        }
        visit(&arcs)
    }
}

/// The starts and targets of the rows of `count` arcs, by a stable counting sort.
///
/// For the arcs 2→0, 0→1 and 0→2, `starts[1..]` holds the lengths `[2, 0, 1]` after step 1, the starts
/// `[0, 2, 2]` after step 3, and the ends `[2, 2, 3]` after step 4. The targets are `[1, 2, 0]`.
pub(super) fn sort(
    vertices: usize,
    count: usize,
    arcs: &(impl Blocks + ?Sized),
    budget: &Budget,
) -> Result<(Vec<u32>, Vec<Vertex>)> {
    check_size(vertices, "vertices")?;
    check_size(count, "arcs")?;
    budget.claim::<u32>(vertices + count)?;
    let share = vertices.div_ceil(parallel::threads_for(count, budget)).max(1);
    let (mut starts, mut targets) = (vec![0u32; vertices + 1], vec![0; count]);
    let firsts = || (0..).step_by(share);
    // 1. Count the arcs of each row.
    let totals: Result<Vec<_>> =
        parallel::map(starts[1..].chunks_mut(share).zip(firsts()), |(lengths, first)| {
            each_within(arcs, first, lengths.len(), budget, |block| {
                block.iter().for_each(|&(row, _)| lengths[row as usize] += 1);
            })?;
            Ok(lengths.iter().sum::<u32>())
        });
    // 2. Give each thread its slice of the targets.
    let (mut rest, mut base) = (&mut targets[..], 0);
    let slices = totals?.into_iter().map(|total| {
        base += total;
        (base - total, rest.split_off_mut(..total as usize).unwrap_or_default())
    });
    let jobs = starts[1..].chunks_mut(share).zip(firsts()).zip(slices);
    parallel::map::<_, _, Result<()>>(jobs, |((next, first), (base, targets))| {
        // 3. Turn the lengths into starts, by a prefix sum.
        next.iter_mut().fold(base, |start, entry| start + std::mem::replace(entry, start));
        // 4. Find the index of every arc of a block, and then store them, so that misses overlap.
        each_within(arcs, first, next.len(), budget, |block| {
            for (row, _) in &mut *block {
                let next = &mut next[*row as usize];
                (*row, *next) = (*next - base, *next + 1);
            }
            block.iter().for_each(|&(at, to)| targets[at as usize] = to);
        })
    })?;
    Ok((starts, targets))
}

/// Visits the arcs that leave `count` vertices from `first` on, with their tails counted from there.
fn each_within(
    arcs: &(impl Blocks + ?Sized),
    first: usize,
    count: usize,
    budget: &Budget,
    mut visit: impl FnMut(&mut [(u32, Vertex)]),
) -> Result<()> {
    let mut own = Vec::new();
    arcs.each(|block| {
        own.resize(block.len(), (0, 0));
        let mut kept = 0;
        // Branch-free, as a branch would be mispredicted half the time.
        for &(from, to) in block {
            let row = from.wrapping_sub(first as Vertex);
            own[kept] = (row, to);
            kept += usize::from((row as usize) < count);
        }
        visit(&mut own[..kept]);
        budget.poll()
    })
}

/// Keeps the first copy of each arc in its row, and returns the others.
pub(super) fn remove_repeats(
    starts: &mut [u32],
    targets: &mut Vec<Vertex>,
    budget: &Budget,
) -> Result<Arcs> {
    let vertices = starts.len() - 1;
    let share = vertices.div_ceil(parallel::threads_for(targets.len(), budget)).max(1);
    let shares = (0..vertices).step_by(share).map(|first| first..vertices.min(first + share));
    let found: Result<Vec<_>> =
        parallel::map(shares, |rows| find_repeats(starts, targets, rows, budget));
    let places = found?.concat();
    let mut repeats = Arcs::with_capacity(places.len());
    if places.is_empty() {
        return Ok(repeats);
    }
    for (v, end) in starts[1..].iter_mut().enumerate() {
        while let Some(&at) = places.get(repeats.len()).filter(|&&at| at < *end) {
            repeats.push((v as Vertex, targets[at as usize]));
        }
        *end -= repeats.len() as u32;
    }
    for (gaps, &at) in places.iter().enumerate() {
        let end = places.get(gaps + 1).map_or(targets.len(), |&next| next as usize);
        targets.copy_within(at as usize + 1..end, at as usize - gaps);
    }
    targets.truncate(targets.len() - places.len());
    Ok(repeats)
}

/// The indices in `targets`, ascending, that repeat an earlier one of their row.
fn find_repeats(
    starts: &[u32],
    targets: &[Vertex],
    rows: Range<usize>,
    budget: &Budget,
) -> Result<Vec<u32>> {
    let mut seen = vec![0u64; starts.len().div_ceil(64)];
    let mut places = Vec::new();
    let mut poller = budget.poller();
    for v in rows {
        let row = &targets[starts[v] as usize..starts[v + 1] as usize];
        poller.tick()?;
        if row.len() < 2 {
            continue;
        }
        for (at, &to) in (starts[v]..).zip(row) {
            let (word, bit) = (&mut seen[to as usize / 64], 1 << (to % 64));
            if *word & bit != 0 {
                places.push(at);
            }
            *word |= bit;
        }
        row.iter().for_each(|&to| seen[to as usize / 64] = 0);
    }
    Ok(places)
}
