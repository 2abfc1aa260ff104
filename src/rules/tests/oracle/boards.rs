//! Random games on tuples, sets and strings must have the same options, in the same order, under
//! CPython, the interpreter, the evaluator and machine code.

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde::Deserialize;

use super::{many_seeds, run_script};
use crate::Solver;
use crate::base::{Budget, Result, game};
use crate::position::Part;
use crate::rules::tests::{Start, State};

/// The text of each part of each option.
type Options = Vec<Vec<String>>;

/// The options, or the text of an error.
type Walked = Result<Options, String>;

/// A rule file from `tests/rules/oracle/boards.py`.
#[derive(Deserialize)]
struct Case {
    seed: u32,
    source: String,
    /// The options are absent where CPython raises an error.
    positions: Vec<(String, Option<Options>)>,
}

/// How much of the work was done by compiled code.
#[derive(Default)]
struct Tally {
    /// The positions that have no error.
    sound: usize,
    /// How many of those each back end has walked without the interpreter.
    compiled: BTreeMap<&'static str, usize>,
    /// What `--verbose` would say, with the seeds.
    notes: BTreeMap<String, Vec<u32>>,
}

fn shown(start: &Start, state: State) -> String {
    match state {
        State::Foreign(part) => part.to_string(),
        own => Part::new(&start.module, own).to_string(),
    }
}

/// Also says whether compiled code did all the work.
pub fn walk(start: &Start, threshold: u64) -> (Walked, bool) {
    let (key, mut options) = (start.state.key().unwrap(), Vec::new());
    let walked = start.module.walk_compiling_after(threshold, key, &Budget::new(), &mut |parts| {
        options.push(parts.states().map(|it| shown(start, it)).collect());
        Ok(())
    });
    let is_compiled = matches!(walked, Ok(true));
    let ended = game::completed(walked.map(drop));
    (ended.map(|_| options).map_err(|error| error.to_string()), is_compiled)
}

/// CPython's options as we write them. Only here can a built-in game refuse its arguments.
fn respelled(solver: &mut Solver, options: &Options) -> Option<Options> {
    let option = |calls: &Vec<String>| {
        let positions = calls.iter().map(|call| solver.parse(call).ok());
        let positions = positions.collect::<Option<Vec<_>>>()?;
        Some(positions.iter().flat_map(|it| it.parts()).map(Part::to_string).collect())
    };
    options.iter().map(option).collect()
}

impl Case {
    /// Loads the file afresh, so that nothing is compiled yet.
    fn load(&self) -> (Solver, Vec<Start>) {
        let mut solver = Solver::new();
        solver.scope.load("test.py", self.source.clone(), &Budget::new()).unwrap();
        let starts = self.positions.iter().map(|(text, _)| Start::new(&solver.scope, text));
        let starts = starts.collect();
        (solver, starts)
    }

    fn interpret(&self) -> Vec<Walked> {
        let (mut solver, starts) = self.load();
        let each = starts.iter().zip(&self.positions).map(|(start, (text, options))| {
            let walked = walk(start, u64::MAX).0;
            // Python's integers have no limit.
            if !walked.as_ref().is_err_and(|error| error.contains("overflow")) {
                let expected = options.as_ref().and_then(|it| respelled(&mut solver, it));
                assert_eq!(walked.as_ref().ok(), expected.as_ref(), "{text}: {walked:?}");
            }
            walked
        });
        each.collect()
    }

    fn compile(&self, back_end: &'static str, expected: &[Walked], tally: &mut Tally) {
        let (_solver, starts) = self.load();
        for ((start, (text, _)), expected) in starts.iter().zip(&self.positions).zip(expected) {
            let (walked, is_compiled) = walk(start, 0);
            assert_eq!(walked, *expected, "{text}, by {back_end}");
            *tally.compiled.entry(back_end).or_default() += usize::from(is_compiled);
        }
        for note in starts[0].module.compilation_notes() {
            assert!(back_end != "machine code" || !note.contains("bytecode"), "{note}");
            let without_line = note.replace(|it: char| it.is_ascii_digit(), "");
            let seeds = tally.notes.entry(without_line).or_default();
            seeds.extend(Some(self.seed).filter(|seed| seeds.last() != Some(seed)));
        }
    }

    /// For a game on one heap. Its options are leaves that name the heap, so the table shows them.
    #[cfg(feature = "jit")]
    fn fill_table(&self, expected: &[Walked], tally: &mut Tally) {
        use std::collections::BTreeSet;

        let (_solver, starts) = self.load();
        let mut compiler =
            crate::rules::jit::Compiler::eager(starts[0].module.clone(), crate::base::Play::Normal);
        for ((start, (text, _)), expected) in starts.iter().zip(&self.positions).zip(expected) {
            match (start.compiled(&mut compiler), expected) {
                (Ok(None), _) => {}
                (Ok(Some(_)), Ok(options)) => {
                    let prefix = text.replace("g(", "leaf(").replace(')', ",");
                    let solved = compiler.solved().into_iter().map(|it| shown(start, it));
                    let leaves = BTreeSet::from_iter(solved.filter(|it| it.starts_with(&prefix)));
                    assert_eq!(leaves, options.concat().into_iter().collect(), "{text}, by table");
                    *tally.compiled.entry("the table").or_default() += 1;
                }
                // The line of play follows the message.
                (Err(error), Err(expected)) if error.to_string().starts_with(expected) => {}
                (ours, _) => panic!("{text}, by table: {ours:?}, and not {expected:?}"),
            }
        }
    }

    #[cfg_attr(not(feature = "jit"), expect(unused_variables))]
    fn check(&self, kind: &str, tally: &mut Tally) {
        let expected = self.interpret();
        tally.sound += expected.iter().flatten().count();
        // The evaluator goes first, since it checks every address.
        #[cfg(feature = "jit")]
        crate::rules::jit::IS_FORBIDDEN.set(true);
        self.compile("the evaluator", &expected, tally);
        #[cfg(feature = "jit")]
        {
            crate::rules::jit::IS_FORBIDDEN.set(false);
            match kind {
                "heaps" => self.fill_table(&expected, tally),
                _ => self.compile("machine code", &expected, tally),
            }
        }
    }
}

fn compare(kind: &str, seeds: Range<u32>) {
    let cases: Vec<Case> =
        run_script("boards.py", &[kind, &seeds.start.to_string(), &seeds.len().to_string()]);
    let (mut tally, mut failed) = (Tally::default(), Vec::new());
    for case in cases.iter().filter(|case| !case.positions.is_empty()) {
        if catch_unwind(AssertUnwindSafe(|| case.check(kind, &mut tally))).is_err() {
            println!("seed {}:{}", case.seed, case.source.rsplit("@game").next().unwrap());
            failed.push(case.seed);
        }
    }
    let Tally { sound, compiled, notes } = tally;
    for (note, seeds) in notes {
        println!("{} times, as in {:?}: {note}", seeds.len(), &seeds[..seeds.len().min(4)]);
    }
    println!("compiled, of {sound} positions: {compiled:?}");
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    assert_eq!(compiled.len(), if cfg!(feature = "jit") { 2 } else { 1 });
    assert!(compiled.values().all(|&count| 4 * count > 3 * sound), "too few were compiled");
}

#[test]
fn games_on_boards_mean_the_same_everywhere() {
    compare("boards", 0..10);
}

#[test]
fn games_on_heaps_mean_the_same_everywhere() {
    compare("heaps", 0..10);
}

#[test]
#[ignore = "it takes minutes"]
fn thousands_of_programs_on_boards_mean_the_same_everywhere() {
    compare("boards", many_seeds(3000));
}

#[test]
#[ignore = "it takes minutes"]
fn thousands_of_programs_on_heaps_mean_the_same_everywhere() {
    compare("heaps", many_seeds(1500));
}
