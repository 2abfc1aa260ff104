//! Laws against the engines, on positions that are small enough for both.

use std::cell::RefCell;
use std::collections::HashSet;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use super::attempts::Question;
use super::*;
use crate::base::testing::seeded;
use crate::games::RULE_TEXTS;
use crate::laws::prover::FULL_EFFORT;
use crate::planner::{Move, MoveList, Solver};
use crate::position::Pieces;

const RULES: &str = "
from grundy import game

@game
def rook(a, b):
    for k in range(1, a + 1):
        yield rook(a - k, b)
    for k in range(b + 1):
        if k in (1, 2):
            yield rook(a, b - k)

@game
def halve(n):
    if n == 1:
        yield 0
    elif n > 1:
        yield halve(n - 1)
        yield halve(n // 2)

@game
def split(n):
    for k in range(1, n):
        yield split(k) + split(n - k)
";

#[test]
fn a_law_gives_the_answers_of_the_engines() {
    let positions = [
        ("rook(A, B)", Play::Normal),
        ("rook(A, B)", Play::Misere),
        ("split(A + 1)", Play::Normal),
        ("halve(A + 1)", Play::Normal),
        ("piles(A, B) + nim(B % 3)", Play::Misere),
    ];
    let mut solver = Solver::new();
    solver.add_rules("rules.py", RULES).unwrap();
    solver.planner.allow_laws(false);
    let state = RefCell::new((solver, Laws::default()));
    let test = |((text, play), a, b): ((&str, Play), u8, u8)| {
        let (solver, laws) = &mut *state.borrow_mut();
        let budget = &solver.budget.clone();
        solver.play = play;
        let position = Arc::new(
            solver.parse(&text.replace('A', &a.to_string()).replace('B', &b.to_string())).unwrap(),
        );
        let parts = position.parts();
        let wanted = if parts.len() == 1 { Wanted::AllValues } else { Wanted::Outcome };
        let question = Question { located: Located::of(parts).unwrap(), wanted, play };
        while laws.is_open(&question) {
            laws.work(&question, FULL_EFFORT, budget).unwrap();
        }
        let law = laws.answer(&question).unwrap();
        prop_assert_eq!(law.outcome(), solver.outcome(&position).unwrap());

        let legal = MoveList::legal(&position, usize::MAX, budget).unwrap().moves;
        for target in (0..if wanted == Wanted::Outcome { 1 } else { 3 }).map(Nimber) {
            let mut found = Vec::new();
            let visit = &mut |index, pieces: &[Part], _| {
                found.push(Move::new(&position, index, pieces));
                Ok(())
            };
            law.moves_worth(parts, target, budget, visit).unwrap();
            let mut is_worth =
                |it: &&Move| solver.value(&it.result()).unwrap() == Some(target.into());
            let mut seen = HashSet::new();
            found.retain(|it| seen.insert(it.to().to_string() + &it.component().to_string()));
            found.dedup();
            let worth = Vec::from_iter(legal.iter().filter(&mut is_worth).cloned());
            prop_assert!(
                found.iter().all(|it| worth.contains(it)) && found.starts_with(&worth),
                "{found:?} {worth:?}"
            );
        }
        if parts.len() == 1 {
            prop_assert_eq!(law.verdict(budget).unwrap().value, solver.value(&position).unwrap());
            let mut options = Vec::new();
            law.covered()
                .options(budget, &mut |it| {
                    options.push(Move::new(&position, 0, it.parts()));
                    Ok(())
                })
                .unwrap();
            prop_assert!(
                options.iter().all(|it| legal.contains(it))
                    && legal.iter().all(|it| options.contains(it))
            );
            let is_option = |to: &Position| {
                let Located(parts) = Located::of(to.parts()).unwrap();
                law.covered().has_option(&Vec::from_iter(parts.iter().map(|it| (&it.0, &it.1[..]))))
            };
            prop_assert!(legal.iter().all(|it| is_option(&it.to())) && !is_option(&position));
        }
        Ok(())
    };
    TestRunner::new(seeded(60)).run(&(select(positions.to_vec()), 0..12u8, 0..12u8), test).unwrap();
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_rule_text_has_the_moves_of_its_built_in_game(
        call in select(&[
            "nim()", "nim(A)", "nim(A, B, C)", "take(A, most=B)", "race()", "race(A, target=B + 3, most=C)",
            "corner(A, B)", "corner(A, B, rows=C, cols=D)", "corner(rows=C)", "piles(A, B)", "wythoff(b=A, a=B)",
            "subtraction(A + 4, moves={B, C, D})", "subtraction(A, moves=range(1, B))", "all_but(A + 4, moves=(B, C))",
        ][..]),
        numbers in prop::array::uniform4(-1..8),
    ) {
        let fill = |text: String, (letter, number): (char, i32)| text.replace(letter, &number.to_string());
        let text = ['A', 'B', 'C', 'D'].into_iter().zip(numbers).fold(call.to_owned(), fill);
        let options = |mut solver: Solver, is_text: bool| {
            let part = solver.parse(&text).ok()?.parts()[0].clone();
            assert_eq!(RULE_TEXTS.iter().any(|it| it.defines(&part)), is_text);
            let mut all = Vec::new();
            part.options(&solver.budget, &mut |it| {
                all.push(Pieces::from_iter(it.iter().map(as_builtin)));
                Ok(())
            }).ok()?;
            Some((as_builtin(&part), all.into_iter().map(|it| format!("{it:?}")).collect::<HashSet<_>>()))
        };
        let mut reader = Solver::new();
        reader.scope = reader.scope.for_proofs();
        prop_assert_eq!(options(reader, true), options(Solver::new(), false));
    }
}
