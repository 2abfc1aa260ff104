//! Random games on tuples, sets and strings must have the same options, in the same order, under
//! CPython, the interpreter, the evaluator and machine code.

use std::collections::BTreeMap;
use std::ops::Range;

use serde::Deserialize;

use super::run_script;
use crate::base::{Budget, game};
use crate::rules::Scope;
use crate::rules::tests::{Start, State, load};

/// A rule file from `tests/rules/oracle/boards.py`.
#[derive(Deserialize)]
struct Case {
    seed: u32,
    source: String,
    /// The arguments of each position, and those of each part of its options, unless there is an error.
    positions: Vec<(String, Option<Vec<Vec<String>>>)>,
}

/// The options, or else an error.
type Walked = (Vec<Vec<State>>, Option<String>);

/// Also says whether compiled code did all the work.
fn walk(start: &Start, threshold: u64) -> (Walked, bool) {
    let (key, mut options) = (start.state.key().unwrap(), Vec::new());
    let walked = start.module.walk_compiling_after(threshold, key, &Budget::new(), &mut |parts| {
        options.push(parts.states().collect());
        Ok(())
    });
    let is_compiled = matches!(walked, Ok(true));
    match game::completed(walked.map(drop)) {
        Ok(_) => ((options, None), is_compiled),
        Err(error) => ((Vec::new(), Some(error.to_string())), false),
    }
}

fn shown(start: &Start, options: &[Vec<State>]) -> Vec<Vec<String>> {
    let part = |state| {
        let arguments = start.arguments(state);
        Vec::from_iter(arguments.iter().map(|it| it.repr(&Budget::new()).unwrap())).join(", ")
    };
    options.iter().map(|parts| parts.iter().map(part).collect()).collect()
}

impl Case {
    fn starts(&self, scope: &Scope) -> impl Iterator<Item = Start> {
        self.positions.iter().map(|(arguments, _)| Start::new(scope, &format!("g({arguments})")))
    }

    fn context(&self, at: usize) -> String {
        let game = self.source.rsplit("@game").next().unwrap();
        format!("{game}seed {}, g({})", self.seed, self.positions[at].0)
    }

    fn interpret(&self) -> Vec<Walked> {
        let scope = load(&self.source);
        let each = self.starts(&scope).enumerate().map(|(at, start)| {
            let (options, error) = walk(&start, u64::MAX).0;
            // Python's integers have no limit.
            if !error.as_ref().is_some_and(|it| it.contains("overflow")) {
                let ours = error.is_none().then(|| shown(&start, &options));
                assert_eq!(ours, self.positions[at].1, "{}: {error:?}", self.context(at));
            }
            (options, error)
        });
        each.collect()
    }

    /// Returns how many positions were compiled, and adds what the compiler says to `notes`.
    fn compile(&self, expected: &[Walked], notes: &mut BTreeMap<String, Vec<u32>>) -> usize {
        let (scope, mut compiled) = (load(&self.source), 0);
        for (at, (start, expected)) in self.starts(&scope).zip(expected).enumerate() {
            let (walked, is_compiled) = walk(&start, 0);
            let show =
                |(options, error): &Walked| format!("{:?} {error:?}", shown(&start, options));
            assert!(
                walked == *expected,
                "{}\n{}\n{}",
                self.context(at),
                show(&walked),
                show(expected)
            );
            compiled += usize::from(is_compiled);
        }
        for note in self.starts(&scope).next().unwrap().module.compilation_notes() {
            let without_line = note.replace(|it: char| it.is_ascii_digit(), "");
            notes.entry(without_line).or_default().push(self.seed);
        }
        compiled
    }
}

fn compare(seeds: Range<u32>) {
    let cases: Vec<Case> =
        run_script("boards.py", &[&seeds.start.to_string(), &seeds.len().to_string()]);
    let (mut sound, mut compiled, mut notes) = (0, Vec::new(), BTreeMap::new());
    for case in cases.iter().filter(|case| !case.positions.is_empty()) {
        let expected = case.interpret();
        sound += expected.iter().filter(|(_, error)| error.is_none()).count();
        let mut counts = [case.compile(&expected, &mut notes); 2];
        #[cfg(feature = "jit")]
        {
            crate::rules::jit::IS_FORBIDDEN.set(true);
            counts[1] = case.compile(&expected, &mut BTreeMap::new());
            crate::rules::jit::IS_FORBIDDEN.set(false);
        }
        compiled.push(counts);
    }
    notes.iter().for_each(|(note, seeds)| {
        println!("{} {note} {:?}", seeds.len(), &seeds[..seeds.len().min(4)])
    });
    for back_end in 0..2 {
        let compiled: usize = compiled.iter().map(|counts| counts[back_end]).sum();
        println!("{compiled} of {sound} positions were compiled");
        assert!(4 * compiled > 3 * sound);
    }
}

#[test]
fn games_on_boards_mean_the_same_everywhere() {
    compare(0..8);
}

#[test]
#[ignore = "it takes minutes"]
fn thousands_of_programs_on_boards_mean_the_same_everywhere() {
    compare(0..3000);
}
