mod random;

use std::sync::Arc;

use super::kernel::Guess;
use super::*;
use crate::base::Budget;
use crate::laws::automata::Automaton;
use crate::laws::proof::Failure;
use crate::planner::Solver;
use crate::position::Term;
use crate::rules::{Evaluator, Role};

const RULES: &str = include_str!("games.py");

fn effort(steps: u64) -> Effort {
    Effort::new(steps, &Budget::new())
}

fn solver(rules: &str) -> Solver {
    let mut solver = Solver::new();
    solver.add_rules("r.py", rules).unwrap_or_else(|error| panic!("{error}\n{rules}"));
    solver
}

fn subject(position: &str, solver: &mut Solver) -> Subject {
    Signature::of_part(&solver.parse(position).unwrap().parts()[0]).unwrap().0.into()
}

fn proposition(variables: &str, claim: &str) -> Proposition {
    let variables = variables.split(' ').map(|name| (name.to_owned(), 0)).collect();
    Proposition { variables, conditions: Vec::new(), claim: claim.to_owned(), misere: false }
}

/// "proved", the first counterexample, or the obstacle.
fn decide(variables: &str, claim: &str) -> String {
    decide_within(3_000_000, variables, claim)
}

fn decide_within(steps: u64, variables: &str, claim: &str) -> String {
    let (solver, effort) = (solver(RULES), &mut effort(steps));
    match Prover::default().decide(&proposition(variables, claim), 1, &solver.scope, effort) {
        Ok(Verdict::Proved(_) | Verdict::ProvedByRecurrence) => "proved".to_owned(),
        Ok(Verdict::Refuted { counterexamples, are_first: true, .. }) => {
            format!("{:?}", counterexamples[0])
        }
        Ok(Verdict::Undefined(at)) => format!("undefined at {at:?}"),
        Ok(_) => "something else".to_owned(),
        Err(error) => error.message().to_owned(),
    }
}

#[test]
fn true_claims_are_proved() {
    for (variables, claim) in [
        ("a b", "value(heap(a) + heap(b)) == a ^ b"),
        ("a b", "losing(heap(a) + heap(b), misere=True) == (a == b > 1 or a + b == 1)"),
        (
            "a b",
            "losing(queen(a, b)) == (min(a, b) == (abs(a - b) + isqrt(5 * (a - b) ** 2)) // 2)",
        ),
        ("a b", "losing(moores_nim(a, b)) == (a + b == 0)"),
        ("a b", "losing(tidy(a, b)) == (a == b)"),
        ("a b", "losing(first_heap(a, b)) == (a == (b > 0))"),
        ("n", "losing(overshoot(n)) == (n % 2 == 0 and n != 2)"),
        ("n", "losing(non_divisor(n)) == (n < 3)"),
        ("n", "value(until_three(n)) == n % 4"),
        ("n", "losing(climb(n)) == (n > 100 or n % 3 == 1)"),
        ("a b", "value(divide(a + 1, b + 1)) == v2((a | b) + 1)"),
        ("n", "losing(wraps(n)) == (n % 2 == 0)"),
        ("n", "losing(down_to_one(n + 1)) == (n % 2 == 0)"),
        ("n", "losing(by_moves(n, (1, 3, 4))) == (n % 7 in {0, 2})"),
        ("n", "losing(odd_up_to_forty(n)) == (n % 2 == 0)"),
        ("n", "value(divisor(n + 1)) == v2(n + 1) + 1"),
        ("n", "value(proper(n + 1)) == v2(n + 1)"),
        ("n", "value(twos(n + 1)) == v2(n + 1) + 1"),
        (
            "n",
            "value(share(2 * n + 1, of=2)) == value(share(n, of=2)) and value(share(2 * n, of=2)) == n",
        ),
        ("n", "n % 3 == 0 or value(share(n, of=3)) == value(share(n - n // 3 - 1, of=3))"),
    ] {
        assert_eq!(decide(variables, claim), "proved", "{claim}");
    }
}

#[test]
fn a_trap_at_a_huge_constant_is_the_first_counterexample() {
    assert_eq!(decide("n", "losing(late(n)) == (n % 3 == 0)"), "[3000000000000]");
    assert_eq!(
        decide("a b", "a + b < 10**15 or b != 7 or not losing(heap(a - a // 2 * 2))"),
        "[999999999999994, 7]"
    );
}

#[test]
fn a_rule_that_changes_far_out_is_caught_there() {
    for (claim, first) in [
        ("value(late_break(n)) == n % 3", 100_000_000_000_001_u64),
        ("losing(late_return(n)) == (n % 2 == 0)", (1 << 61) + 1),
        ("losing(late_negative(n)) == (n % 2 == 0)", 100_000_000_000),
    ] {
        assert_eq!(decide("n", claim), format!("[{first}]"), "{claim}");
    }
}

#[test]
fn no_false_claim_follows_from_a_recurrence_or_from_bounds_on_the_moves() {
    for claim in [
        "value(share(2 * n + 1, of=2)) == value(share(n + (n == 10**9), of=2))",
        "value(share(n, of=2)) <= 10**15",
        "value(late_share(2 * n)) == n",
        "all(value(share(k, of=2)) == value(share(k + 1, of=2)) for k in range(n))",
        "value(share(n - 1, of=2)) <= n",
        "losing(odd_divisor(n))",
        "n % (n // 2 + 1) != 1000003",
    ] {
        assert_ne!(decide_within(200_000, "n", claim), "proved", "{claim}");
    }
}

#[test]
fn arithmetic_is_that_of_the_interpreter() {
    let mut solver = solver(RULES);
    for claim in [
        "side(a) + b == 2",
        "(a - 7) // 3 + (5 - b) % -4 > -2",
        "(a - 5 ^ 3 - b) & 6 == 2",
        "(a - 9).bit_length() > (b + 1).bit_length()",
        "a % (1 << b.bit_length()) == 1",
        "a >> v2(b + 1) & 1 == 1",
        "all(a >> i & 1 <= b >> i & 1 for i in range(a.bit_length()))",
        "sorted((a, 6, b))[1] == abs(a - b)",
    ] {
        let selected = Prover::default().select(
            &proposition("a b", claim),
            &solver.scope,
            &mut effort(u64::MAX),
        );
        let set = selected.unwrap_or_else(|error| panic!("{claim}: {error}")).settings;
        let expression =
            solver.scope.compile(claim, &["a".into(), "b".into()], Role::Claim).unwrap();
        for point in (0..18).flat_map(|a| (0..18).map(move |b| [a, b])) {
            let evaluator = &mut Evaluator::new(&solver.scope);
            let holds =
                evaluator.term(&expression, &point.map(Term::Int), &mut solver.context()).unwrap();
            let is_member = set.contains(|track| point[track as usize] as u128);
            assert_eq!(is_member, matches!(holds, Term::Bool(true)), "{claim} at {point:?}");
        }
    }
}

#[test]
fn nothing_is_proved_of_play_that_may_not_end_or_may_fail() {
    for (claim, obstacle) in [
        ("losing(rare_cycle(n)) == (n % 2 == 0)", "was not shown to end"),
        ("losing(endless(n)) == (n % 2 == 0)", "was not shown to end"),
        (
            "losing(rare_failure(n)) == (n % 2 == 0)",
            "from rare_failure(1000000001) leads to where the rules fail",
        ),
        ("losing(late_error(n)) == (n % 2 == 0)", "where the rules fail"),
        ("losing(late_index(n)) == (n % 2 == 0)", "where the rules fail"),
        ("losing(late_stall(n)) == (n % 2 == 0)", "where the rules fail"),
        ("losing(down_to_one(n)) == (n % 2 == 1)", "was not shown to end"),
        ("value(squares(n)) <= n", "`k * k <= n` at r.py:"),
        ("value(heap(n - 1)) == n - 1", "undefined at [0]"),
        ("n // (n != 77) >= 0", "undefined at [77]"),
    ] {
        let said = decide_within(300_000, "n", claim);
        assert!(said.contains(obstacle), "{claim}: {said}");
    }
}

#[test]
fn roots_of_squares_are_those_of_arithmetic() {
    let solver = solver("");
    for factor in [5u128, 2] {
        let claim = proposition("n r", &format!("isqrt({factor} * n * n) == r"));
        let set = Prover::default()
            .select(&claim, &solver.scope, &mut effort(u64::MAX))
            .unwrap()
            .settings;
        for n in (0..200).chain([10u128.pow(17) + 3]) {
            let root = (factor * n * n).isqrt();
            for r in [root.saturating_sub(1), root, root + 1] {
                assert_eq!(
                    set.contains(|track| [n, r][track as usize]),
                    r == root,
                    "{factor} at {n}"
                );
            }
        }
    }
}

#[test]
fn no_mutant_of_a_law_is_a_kernel() {
    let (mut solver, effort) = (solver(RULES), &mut effort(u64::MAX));
    let subject = subject("queen(0, 0)", &mut solver);
    let law = Prover::default().prove(&subject, Quantity::Outcome, Play::Normal, effort).unwrap();
    assert_eq!((law.numeration(), law.states()), (Numeration::FIBONACCI, 7));
    let (relations, listing) =
        (&mut Relations::of(&subject, effort).unwrap(), law.guess.sets[0].listing());
    assert!(law.guess.find_flaw(relations, effort).unwrap().is_none());
    let mut tested = 0;
    for state in 0..listing.states.len() {
        let mut mutant = listing.clone();
        mutant.states[state].0 ^= true;
        let sets =
            vec![Arc::new(Automaton::from_listing(&mutant, law.numeration(), effort).unwrap())];
        tested += usize::from(
            Guess { sets, ..law.guess }.find_flaw(relations, effort).unwrap().is_some(),
        );
    }
    assert_eq!(tested, listing.states.len());
}

/// Each number of a certificate is changed in turn. What is still valid must be the same law.
#[test]
fn no_mutant_of_a_certificate_proves_another_law() {
    let (solver, effort) = (solver(RULES), &mut effort(u64::MAX));
    let proposition = proposition("n", "losing(until_three(n))");
    let laws = Prover::default().select(&proposition, &solver.scope, effort).unwrap().laws;
    let original = laws[0].guess.sets[0].clone();
    let text = serde_json::to_string(&Certificate::of([&Theorem {
        proposition,
        method: Method::Evaluation,
        laws,
    }]))
    .unwrap();
    let mut check = |text: &str| {
        Certificate::read(text)
            .unwrap()
            .and_then(|it| it.check(&solver.scope, &mut Mona::unwanted(), effort))
    };
    assert!(check(&text).is_ok());
    for (from, to) in [
        ("evaluation", "laws"),
        ("evaluation", "recurrence"),
        ("\"sum\":[1]", "\"sum\":[-1]"),
        ("[null]", "[9]"),
        ("\"floors\":[0]", "\"floors\":[]"),
        ("[2,0]", "[3,0]"),
        ("false,\"enc", "true,\"enc"),
    ] {
        assert!(text.contains(from), "{from} in {text}");
        assert!(matches!(check(&text.replace(from, to)), Err(Failure::Unsound(_))), "{to}");
    }
    let start = text.find("\"sets\"").unwrap();
    let mut refused = 0;
    for (at, digit) in
        text.char_indices().skip(start).filter_map(|(at, it)| Some((at, it.to_digit(10)?)))
    {
        let mutant = format!("{}{}{}", &text[..at], (digit + 1) % 4, &text[at + 1..]);
        if check(&mutant).is_ok() {
            let json: serde_json::Value = serde_json::from_str(&mutant).unwrap();
            let listing =
                serde_json::from_value(json["theorems"][0]["laws"][0]["sets"][0].clone()).unwrap();
            assert_eq!(
                Automaton::from_listing(&listing, Numeration::BINARY, &mut self::effort(u64::MAX))
                    .unwrap(),
                *original
            );
        } else {
            refused += 1;
        }
    }
    assert!(refused >= 10, "{refused}");
}
