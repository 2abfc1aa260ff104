//! Each theorem against a copy of the rule file that it is attached to.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proptest::string::string_regex;
use proptest::test_runner::TestRunner;

use super::RULE_FILES;
use crate::base::testing::seeded;
use crate::base::{Nimber, Play, game};
use crate::planner::Solver;
use crate::position::{Part, Position, Proves};

/// The arguments of small positions, some of which the rules refuse. `#` is a digit, and `@` a
/// number, which is small when the rule file is searched and otherwise has up to 18 digits.
const ARGUMENTS: &[(&str, &str)] = &[
    ("acrostic_twins", r"#,#|(\([0-3],[0-2]\),){0,4}"),
    ("aliquot", "@"),
    ("dim", "@"),
    ("euclid", "@,@"),
    ("fibonacci_nim", "@(,#)?"),
    ("greedy_nim", "([0-4],){0,4}"),
    ("grunt", "(#,){0,3}(1[0-2])?"),
    ("laskers_nim", "@"),
    ("mock_turtles", "([0-7],){0,4}"),
    ("moores_nim", "([0-4],){0,3}k=[0-3]|([0-2],){4}k=[23]"),
    ("nimble", "@"),
    ("northcott", r"([0-2],|\([01],[0-2],[01]\),){0,2}|[01],[0-2],[0-2]"),
    ("prim", "@"),
    ("ruler", "([0-8],){0,4}"),
    ("silver_dollar", "(#,){0,5}"),
    ("staircase_nim", "([0-2],){0,4}|([0-4],){3}"),
    ("treblecross", "[0-3](,[1-3]){0,2}|[5-9](,#){0,3}"),
    ("turning_corners", r"[0-4],[0-3]|(\([0-3],[0-2]\),){0,4}"),
    ("turning_turtles", "([0-8],){0,4}"),
    ("welter", "(#,){0,5}"),
];

/// Runs `check` on calls of `game`, with `number` for each `@` in `arguments`.
fn for_calls(game: &str, arguments: &str, number: &str, cases: u32, check: impl FnMut(&str)) {
    let calls = format!(r"{game}\(({})\)", arguments.replace('@', number).replace('#', "[0-9]"));
    let check = RefCell::new(check);
    let result = TestRunner::new(seeded(cases)).run(&string_regex(&calls).unwrap(), |call| {
        check.borrow_mut()(&call);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

/// The first `most` options of value `target`, as `show` gives them.
fn options_worth<T>(
    solver: &mut Solver,
    part: &Part,
    target: u64,
    most: usize,
    show: impl Fn(&[Part]) -> T,
) -> Vec<T> {
    let (engine, mut found) = (solver.planner.engine(part, Play::Normal), Vec::new());
    let walk = engine.options_worth(part, Nimber(target), &solver.budget, &mut |pieces| {
        found.push(show(pieces));
        if found.len() < most { Ok(()) } else { Err(game::Halt::ENOUGH) }
    });
    game::completed(walk).unwrap();
    found
}

#[test]
fn each_theorem_agrees_with_its_rule_file() {
    let solved = RULE_FILES.iter().filter(|file| file.theorem.is_some());
    assert!(solved.map(|file| file.name).eq(ARGUMENTS.iter().map(|&(game, _)| game)));
    for &(game, arguments) in ARGUMENTS {
        let (mut shipped, mut copy) = (Solver::new(), Solver::new());
        let games = copy.scope.shipped_games().unwrap();
        let source = games.into_iter().find(|it| it.name == game).unwrap().source;
        copy.scope.load("copy.py", source, &copy.budget).unwrap();
        for_calls(game, arguments, "[1-4]?#", 40, |call| {
            let answer = |solver: &mut Solver| {
                let position = solver.parse(call).unwrap();
                let part = position.parts()[0].clone();
                let outcome = solver.outcome(&position).map_err(|it| it.message().to_owned())?;
                let value = solver.value(&position).unwrap().unwrap().finite().unwrap().0;
                let show = |to: &[Part]| (Position::from_parts(to).to_string(), part.label(to));
                let options = (0..value + 6).map(|target| {
                    BTreeSet::from_iter(options_worth(solver, &part, target, usize::MAX, show))
                });
                Ok::<_, String>((outcome, value, Vec::from_iter(options)))
            };
            let is_covered =
                |solver: &mut Solver| solver.parse(call).unwrap().parts()[0].theorem().is_some();
            let expected = answer(&mut copy);
            assert_eq!(answer(&mut shipped), expected);
            assert_eq!(
                (is_covered(&mut shipped), is_covered(&mut copy)),
                (expected.is_ok(), false)
            );
        });
    }
}

/// No rule file can be searched here, but values must still obey the mex rule.
#[test]
fn each_theorem_obeys_the_mex_rule_at_large_sizes() {
    for &(game, small) in ARGUMENTS {
        let arguments = match game {
            "acrostic_twins" => r"(\(@,@\),){1,4}",
            "turning_corners" => r"(\([1-9]#,@\),){1,4}",
            "grunt" | "prim" | "treblecross" => "[1-9]##",
            "ruler" => "([1-9]###,){1,4}",
            _ if small.contains('@') => small,
            _ => "(@,){1,6}",
        };
        let mut solver = Solver::new();
        for_calls(game, arguments, "[1-9]#{9,17}", 10, |call| {
            let position = solver.parse(call).unwrap();
            let part = &position.parts()[0];
            let Some((mut theorem, numbers)) = part.theorem() else { return };
            let value = theorem.value(&numbers, &solver.budget).unwrap().map_or(1, Nimber::get);
            let targets = match theorem.proves(&numbers) {
                Proves::Values | Proves::SlowValue => {
                    vec![0, value / 2, value.saturating_sub(1), value]
                }
                Proves::Outcomes { .. } => vec![0],
            };
            for target in targets {
                let options = options_worth(&mut solver, part, target, 3, Position::from_parts);
                assert_eq!(options.is_empty(), target == value);
                for option in options {
                    assert_eq!(solver.value(&option).unwrap(), Some(target.into()));
                }
            }
        });
    }
}
