//! The smallest automaton that fits a box.
//!
//! Some leading digits select one block for each number of digits that may follow. Two prefixes
//! are taken for one state if they select the same blocks, as far as the box shows them.

use super::blocks::{Block, Blocks};
use crate::base::Result;
use crate::laws::automata::{Automaton, Effort, Map, Numeration, Track};

/// `corners[k]` holds the members of at most `k` digits. `None` means that the box is too small.
pub(super) fn learn(
    blocks: &Blocks,
    corners: Vec<Block>,
    numeration: Numeration,
    axes: &[Track],
    effort: &mut Effort,
) -> Result<Option<Automaton>> {
    let read = |selected: &Vec<Block>, index, digit| {
        let longer = &selected[usize::from(index == 0)..];
        longer.iter().map(|&block| blocks.part(block, digit)).collect::<Vec<_>>()
    };
    // A trie of the states so far. Each of its nodes names the first state that went through it.
    let (mut trie, mut states) = (Map::<(usize, Block), (usize, usize)>::default(), Vec::new());
    let (nothing, mut is_too_small) = (vec![Block::EMPTY; corners.len()], false);
    let mut settle = |selected: Vec<Block>| {
        if is_too_small {
            return nothing.clone();
        }
        let mut at = (0, 0);
        for &block in &selected {
            let fresh = (trie.len() + 1, states.len());
            at = *trie.entry((at.0, block)).or_insert(fresh);
        }
        if at.1 == states.len() {
            is_too_small = selected.len() < 2;
            states.push(if is_too_small { nothing.clone() } else { selected });
        }
        states[at.1].clone()
    };
    settle(nothing.clone());
    let start = settle(corners);
    let accepts = |selected: &Vec<Block>| selected[0] == Block::POINT;
    let automaton = Automaton::explore(numeration, axes, start, read, settle, accepts, effort);
    match automaton {
        Err(error) if error.is_stop() => Err(error),
        automaton => Ok(automaton.ok().filter(|_| !is_too_small)),
    }
}
