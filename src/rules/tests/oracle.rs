//! Random programs must mean the same to CPython, to the interpreter and to compiled code.

pub mod boards;

use std::collections::BTreeSet;
use std::process::Command;

use serde::Deserialize;

use super::{Start, State, load};
use crate::base::{Play, Result, Value};

/// A rule file from `tests/rules/oracle/programs.py`. A result is absent where CPython raises an error.
#[derive(Deserialize)]
struct Case {
    seed: u32,
    source: String,
    options: Vec<(i64, i64, Option<BTreeSet<String>>)>,
    values: Vec<(i64, i64, Option<u64>)>,
}

fn cases(kind: &str, seeds: std::ops::Range<u32>) -> Vec<Case> {
    run_script("programs.py", &[kind, &seeds.start.to_string(), &seeds.len().to_string()])
}

/// The seeds of a long test. `ORACLE_SEEDS=100..200` picks others.
fn many_seeds(count: u32) -> std::ops::Range<u32> {
    let Ok(text) = std::env::var("ORACLE_SEEDS") else { return 0..count };
    let (first, end) = text.split_once("..").expect("ORACLE_SEEDS is a range");
    first.parse().unwrap()..end.parse().unwrap()
}

/// The JSON that a script of `tests/rules/oracle` prints.
pub fn run_script<T: serde::de::DeserializeOwned>(name: &str, arguments: &[&str]) -> T {
    let script = format!("{}/tests/rules/oracle/{name}", env!("CARGO_MANIFEST_DIR"));
    let mut python = Command::new(if cfg!(windows) { "python" } else { "python3" });
    let output =
        python.args(["-B", &script]).args(arguments).output().expect("this test needs Python 3.10");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

impl Case {
    /// Says whether there was a result to compare.
    #[track_caller]
    fn check<T: PartialEq + std::fmt::Debug>(
        &self,
        what: &str,
        ours: Result<T>,
        theirs: &Option<T>,
    ) -> bool {
        // Python's integers have no limit.
        if ours.as_ref().is_err_and(|error| error.message().starts_with("overflow")) {
            return false;
        }
        let Self { seed, source, .. } = self;
        assert!(
            ours.as_ref().ok() == theirs.as_ref(),
            "{source}\nseed {seed}, {what}\nours: {ours:?}\nCPython: {theirs:?}"
        );
        theirs.is_some()
    }
}

/// The last argument of each `leaf(a, b, x)` among `states`.
fn shown(start: &Start, states: &[State]) -> BTreeSet<String> {
    let text = |state| {
        Vec::from_iter(
            start.arguments(state).iter().map(|it| it.str(&crate::Budget::new()).unwrap()),
        )
    };
    let own = text(&start.state);
    states
        .iter()
        .map(text)
        .filter(|it| it.len() == 3 && it[..2] == own)
        .map(|it| it[2].clone())
        .collect()
}

fn interpret(cases: &[Case]) {
    let mut compared = 0;
    for case in cases {
        let scope = load(&case.source);
        for (a, b, options) in &case.options {
            let text = format!("f({a}, {b})");
            let start = Start::new(&scope, &text);
            compared +=
                usize::from(case.check(&text, start.parts().map(|it| shown(&start, &it)), options));
        }
        for (a, b, value) in &case.values {
            let text = format!("g({a}, {b})");
            case.check(
                &text,
                Start::new(&scope, &text).interpreted(Play::Normal),
                &value.map(Value::from),
            );
        }
    }
    assert!(compared > 2 * cases.len(), "only {compared} runs ended without an error");
}

#[cfg(feature = "jit")]
fn compile(cases: &[Case]) {
    let mut compared = 0;
    for case in cases {
        let scope = load(&case.source);
        let mut compiler =
            crate::rules::jit::Compiler::eager(Start::new(&scope, "f(0, 0)").module, Play::Normal);
        for (a, b, options) in &case.options {
            let text = format!("f({a}, {b}), compiled");
            let start = Start::new(&scope, &format!("f({a}, {b})"));
            if let Some(solved) = start.compiled(&mut compiler).transpose() {
                let ours = solved.map(|_| shown(&start, &compiler.solved()));
                compared += usize::from(case.check(&text, ours, options));
            }
        }
        for (a, b, value) in &case.values {
            let start = Start::new(&scope, &format!("g({a}, {b})"));
            if let Some(ours) = start.compiled(&mut compiler).transpose() {
                case.check(&format!("g({a}, {b}), compiled"), ours, &value.map(Value::from));
            }
        }
    }
    assert!(compared > 2 * cases.len(), "only {compared} runs were compiled and had no error");
}

#[test]
fn the_interpreter_agrees_with_cpython() {
    interpret(&cases("integers", 0..40));
    interpret(&cases("data", 0..150));
    // It prints a float that lies halfway between two shortest spellings.
    interpret(&cases("data", 1736..1737));
}

#[test]
#[cfg(feature = "jit")]
fn compiled_code_agrees_with_cpython() {
    compile(&cases("integers", 0..4));
}

#[test]
#[ignore = "it takes minutes"]
fn thousands_of_programs_agree_with_cpython() {
    interpret(&cases("data", many_seeds(8000)));
    let integers = cases("integers", many_seeds(1500));
    interpret(&integers);
    #[cfg(feature = "jit")]
    compile(&integers);
}
