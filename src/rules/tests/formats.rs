//! Formatting and the views of dicts must give what they give in CPython, or fail where it does.

use super::{NoOracle, load, oracle};
use crate::base::{Budget, Play};
use crate::rules::{Context, Evaluator, Role};

#[test]
fn formats_and_views_agree_with_cpython() {
    let cases: Vec<(String, Option<String>)> = oracle::run_script("formats.py", &[]);
    let (scope, budget) = (load(""), Budget::new());
    let mut evaluator = Evaluator::new(&scope);
    let cx = &mut Context { oracle: &mut NoOracle, play: Play::Normal, budget: &budget };
    let mut differences = Vec::new();
    for (text, theirs) in &cases {
        let expression = scope.compile(text, &[], Role::Claim).unwrap();
        let ours = evaluator.evaluate(&expression, &[], cx, |_, value| value.str(&budget));
        if ours.as_ref().ok() != theirs.as_ref() {
            differences.push(format!("{text}: {:?}, not {theirs:?}", ours.ok()));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(cases.iter().filter(|(_, result)| result.is_some()).count() > cases.len() / 3);
}
