//! What the fuzz target of the rule language runs.

use std::time::Duration;

use super::Solver;
use crate::base::{Budget, Result};

/// Reads `text` as a position and as a rule file, and solves the example that a file names.
///
/// # Panics
///
/// Only at a fault of this crate.
pub fn exercise_rules(text: &str) {
    let budget = Budget::new().with_memory(256 << 20).with_time(Duration::from_millis(200));
    let solver = &mut Solver::without_files().with_budget(budget);
    for result in [solver.parse(text).map(drop), solve_example(solver, text)] {
        let report = result.err().map(|error| error.to_string()).unwrap_or_default();
        assert!(!report.contains('\x1b'), "a message could drive a terminal");
    }
}

fn solve_example(solver: &mut Solver, text: &str) -> Result<()> {
    solver.add_rules("fuzz.py", text)?;
    let example = text.split_once("Example:").and_then(|(_, rest)| rest.lines().next());
    let position = solver.parse(example.unwrap_or("0"))?;
    solver.value(&position).map(drop)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;
    use crate::base::testing::seeded;

    const WORDS: &str = "( ) [ ] { } , : * ** - = == . @ ' \"\"\" f'{ \\ # 0 1e9 10**30 é \x1b \r \
        \n \t n None lambda: yield from for in if else not return def del nonlocal := range sum";

    /// The shipped games, each with a few stretches replaced by words of Python.
    fn damaged_files() -> impl Strategy<Value = String> {
        let games = Solver::new().scope.shipped_games().unwrap();
        let files = select(Vec::from_iter(games.into_iter().map(|game| game.source)));
        let edit = (any::<Index>(), 0..6_usize, select(Vec::from_iter(WORDS.split(' '))));
        (files, prop::collection::vec(edit, 1..3)).prop_map(|(mut text, edits)| {
            for (at, length, word) in edits {
                let start = text.floor_char_boundary(at.index(text.len()));
                text.replace_range(start..text.floor_char_boundary(start + length), word);
            }
            text
        })
    }

    proptest! {
        #![proptest_config(seeded(400))]

        #[test]
        fn a_damaged_file_causes_no_panic(text in damaged_files()) {
            exercise_rules(&text);
        }
    }
}
