//! The known laws that `pattern` must find unaided. Each claim that it prints is handed to `check`
//! on a larger range than it was found on.

mod contests;
mod doubt;

use serde_json::{Value, json};

use crate::command::Folder;

const RULES: &str = r#"
from itertools import combinations
from grundy import divisors, game

@game
def by_divisor(n):
    yield from (by_divisor(n - d) for d in divisors(n))

@game
def overshoot(n, *, steps):
    yield from (overshoot(n - step, steps=steps) for step in steps if n > 0)

@game
def paint(n):
    yield from (paint(end - 2) + paint(n - end) for end in range(2, n + 1))

@game
def lasker(n):
    yield from (lasker(k) for k in range(n))
    yield from (lasker(k) + lasker(n - k) for k in range(1, n))

@game
def hand_over(x, y):
    yield from (hand_over(x - k, y + k // 2) for k in range(2, x + 1, 2))
    yield from (hand_over(x + k // 2, y - k) for k in range(2, y + 1, 2))

@game
def mock(n):
    yield 0
    yield from (mock(i) for i in range(n))
    yield from (mock(i) + mock(j) for i, j in combinations(range(n), 2))

@game
def discard(x, y):
    yield from (discard(k, kept - k) for kept in (x, y) for k in range(1, kept))

@game
def thrice(n, most):
    yield from (thrice(n - k, min(3 * k, n - k)) for k in range(1, min(n, most) + 1))

@game
def twice(n, most):
    yield from (twice(n - k, min(2 * k, n - k)) for k in range(1, min(n, most) + 1))

@game
def multiples(a, b):
    if a and b:
        yield from (multiples(a, left) for left in range(b % a, b, a))
        yield from (multiples(left, b) for left in range(a % b, a, b))

@game
def steps(s):
    for i, coins in enumerate(s):
        for k in range(1, coins + 1):
            yield steps([c - k * (j == i) + k * (j == i - 1) for j, c in enumerate(s)])

@game
def corners(a, b):
    yield from (corners(x, b) + corners(a, y) + corners(x, y) for x in range(a) for y in range(b))

@game
def at_most_half(n):
    yield from (at_most_half(n - k) for k in range(1, n // 2 + 1))
"#;

fn folder() -> Folder {
    Folder::new().with("r.py", RULES)
}

/// The patterns of a family over `ranges`, after each has been checked over `wider` ones.
fn patterns(family: &str, ranges: &str, wider: &str) -> Vec<Value> {
    let folder = folder();
    let found = folder.run(&format!("pattern {family} {ranges} -r r.py --json")).json();
    let patterns = found["patterns"].as_array().unwrap();
    for pattern in patterns.iter().filter(|pattern| pattern["kind"] != "automaton") {
        let claim = pattern["claim"].as_str().unwrap();
        folder.run(&format!("check \"{claim}\" {wider} -r r.py")).text();
    }
    patterns.clone()
}

/// The right side of the formula for the values or the outcomes.
#[track_caller]
fn formula(of: &str, family: &str, ranges: &str, wider: &str) -> String {
    let patterns = patterns(family, ranges, wider);
    let found = patterns.iter().find(|pattern| pattern["kind"] == "formula" && pattern["of"] == of);
    let found = found.unwrap_or_else(|| panic!("no formula among {patterns:#?}"));

    found["claim"].as_str().unwrap().split_once(") == ").unwrap().1.to_owned()
}

fn period(family: &str, last: u32) -> Value {
    let patterns = patterns(family, &format!("n=0..{last}"), &format!("n=0..{}", last + 50));
    let found = patterns
        .iter()
        .find(|pattern| pattern["kind"] == "period" && pattern["of"] == "value")
        .unwrap();
    json!([found["period"], found["preperiod"], found["saltus"]])
}

const SQUARE: (&str, &str) = ("a=0..20 b=0..20", "a=0..33 b=0..33");

#[test]
fn nim_is_xor() {
    assert_eq!(formula("value", "'nim(a, b)'", SQUARE.0, SQUARE.1), "a ^ b");
    assert_eq!(
        formula("outcome", "'nim(a, b, c)'", "a=0..7 b=0..7 c=0..7", "a=0..9 b=0..9 c=0..17"),
        "((a ^ b ^ c) == 0)"
    );
    assert!(
        formula("value", "'nim(a, b)' --misere", SQUARE.0, SQUARE.1)
            .ends_with("if max(a, b) <= 1 else a ^ b)")
    );
}

#[test]
fn take_and_race_are_remainders() {
    assert_eq!(formula("value", "'race(t)'", "", "t=0..99"), "(0 if t >= 31 else (3 - t) % 4)");
    assert_eq!(formula("value", "'take(n, most=3)'", "n=0..40", "n=0..200"), "n % 4");
    assert_eq!(
        formula("outcome", "'take(n, most=3)' --misere", "n=0..40", "n=0..200"),
        "(n % 4 == 1)"
    );
    assert_eq!(
        formula("value", "'take(n, most=k)'", "n=0..40 k=1..8", "n=0..60 k=1..20"),
        "n % (k + 1)"
    );
    assert_eq!(
        formula("outcome", "'take(n, most=k)' --misere", "n=0..40 k=1..8", "n=0..60 k=1..20"),
        "(n % (k + 1) == 1)"
    );
    assert_eq!(formula("value", "'race(t)'", "t=0..31", "t=0..31"), "(3 - t) % 4");
    assert_eq!(formula("outcome", "'race(t)' --misere", "t=0..31", "t=0..31"), "(t % 4 == 2)");
}

#[test]
fn sums_of_heaps_are_xors_of_their_laws() {
    assert_eq!(
        formula("value", "'take(a, most=2) + take(b, most=4)'", "a=0..30 b=0..30", SQUARE.1),
        "(a % 3) ^ (b % 5)"
    );
}

#[test]
fn piles_goes_by_parities() {
    assert!(formula("value", "piles(a,b)", SQUARE.0, SQUARE.1).contains("min(a, b) % 2"));
    assert_eq!(formula("outcome", "piles(a,b)", SQUARE.0, SQUARE.1), "((a | b) % 2 == 0)");
    assert!(
        formula("outcome", "piles(a,b) --misere", SQUARE.0, SQUARE.1)
            .contains("if min(a, b) == 0 else")
    );
    let shifts = patterns("piles(a,b)", SQUARE.0, SQUARE.1)
        .into_iter()
        .filter(|pattern| pattern["kind"] == "translation");
    assert!(shifts.map(|pattern| pattern["shift"].clone()).any(|shift| shift == json!([2, 2])));
}

#[test]
fn wythoff_follows_the_golden_ratio() {
    let golden = "min(a, b) == (abs(a - b) + isqrt(5 * abs(a - b) ** 2)) // 2";
    assert_eq!(
        formula("outcome", "wythoff(a,b)", "a=0..40 b=0..40", "a=0..99 b=0..99"),
        format!("({golden})")
    );
    assert!(
        formula("outcome", "wythoff(a,b) --misere", "a=0..40 b=0..40", "a=0..99 b=0..99")
            .contains(golden)
    );
}

#[test]
fn euclid_is_bounded_by_a_golden_line() {
    let golden = "max(a, b) <= (min(a, b) + isqrt(5 * min(a, b) ** 2)) // 2";
    assert!(
        formula("outcome", "multiples(a,b)", "a=0..40 b=0..40", "a=0..70 b=0..70").contains(golden)
    );
}

#[test]
fn taking_a_divisor_counts_twos() {
    assert_eq!(
        formula("value", "by_divisor(n)", "n=0..100", "n=0..300"),
        "(0 if n == 0 else v2(n) + 1)"
    );
}

#[test]
fn periods_and_arithmetic_periods() {
    assert_eq!(period("'overshoot(n, steps={1, 4})'", 100), json!([5, 3, 0]));
    assert_eq!(period("paint(n)", 250), json!([34, 53, 0]));
    assert_eq!(period("lasker(n)", 60), json!([4, 1, 4]));
}

#[test]
fn handing_over_half_loses_near_the_diagonal() {
    assert_eq!(formula("outcome", "'hand_over(a, b)'", SQUARE.0, SQUARE.1), "(abs(a - b) <= 1)");
}

#[test]
fn three_coins_are_odious() {
    assert_eq!(formula("value", "mock(n)", "n=0..40", "n=0..66"), "2 * n + 1 - n.bit_count() % 2");
}

#[test]
fn emptying_and_dividing_loses_on_two_odd_heaps() {
    assert_eq!(
        formula("outcome", "discard(a,b)", "a=1..20 b=1..20", "a=1..33 b=1..33"),
        "((a & b) % 2 == 1)"
    );
}

#[test]
fn doubling_loses_on_fibonacci_numbers() {
    assert!(
        formula("outcome", "'twice(n, n - 1)'", "n=2..60", "n=2..90")
            .contains("len(zeckendorf(n)) == 1")
    );
}

#[test]
fn moores_nim_goes_by_binary_columns() {
    let ranges = |last| format!("a=0..{last} b=0..a c=0..b d=0..c");
    let law = formula("outcome", "moores_nim(a,b,c,d)", &ranges(7), &ranges(8));
    assert!(law.starts_with("all(sum(x >> i & 1 for x in (a, b, c, d)) % 3 == 0"), "{law}");
}

#[test]
fn staircase_nim_is_nim_on_alternate_steps() {
    let boxes = |side| format!("'s in product(range({side}), repeat=4)'");
    assert_eq!(formula("value", "steps(s)", &boxes(4), &boxes(5)), "s[0] ^ s[2]");
}

#[test]
fn turning_corners_is_the_nim_product() {
    assert_eq!(
        formula("value", "corners(a,b)", "a=0..11 b=0..11", "a=0..17 b=0..17"),
        "nim_product(a, b)"
    );
}

#[test]
fn taking_at_most_half_is_self_similar() {
    let patterns = patterns("at_most_half(n)", "n=0..120", "n=0..200");
    let equations: Vec<_> =
        patterns.iter().filter_map(|pattern| pattern["equation"].as_str()).collect();
    assert_eq!(equations, ["g(2n) = n", "g(2n + 1) = g(n)"]);
}

#[test]
fn a_law_shows_although_the_last_half_of_the_table_is_constant() {
    assert_eq!(formula("value", "at_least_half(n)", "n=0..127", "n=0..300"), "n.bit_length()");
}

#[test]
fn a_variable_may_have_the_name_of_a_built_in() {
    assert_eq!(formula("value", "'nim(e, pi)'", "", "e=0..9 pi=0..9"), "e ^ pi");
    for [a, b] in [["value", "losing"], ["min", "abs"], ["wythoff", "isqrt"]] {
        let (family, ranges) = (format!("'wythoff({a}, {b})'"), format!("{a}=0..30 {b}=0..30"));
        assert!(formula("outcome", &family, &ranges, &ranges).contains(&format!("min({a}, {b})")));
    }
    assert_eq!(formula("value", "'take(value, most=2)'", "", "value=0..99"), "value % 3");
    let ranges = "count=2..80";
    let recurrence = formula("outcome", "'thrice(count, count - 1)'", ranges, ranges);
    assert!(recurrence.contains("count()") && recurrence.contains("t[-1] + t[-4]"));
    folder().run("check '(lambda abs: abs(2))(lambda x: 7) == 7' abs=0..1").text();
}

#[test]
fn a_family_that_can_have_no_law_is_refused() {
    let refusal = |line: &str| {
        let run = folder().run(&format!("pattern {line} -r r.py"));
        run.ending(2);
        run.stderr
    };
    assert!(refusal("nim(3)").contains("needs a variable"));
    assert!(refusal("nim(n) n=3").contains("one position"));
    assert!(refusal("nim(n) n=0..9 --where 'n > 9'").contains("empty"));
    assert!(refusal("'overshoot(9, steps=s)' 's in [(1,), {1, 2}]'").contains("--each s"));
}

#[test]
fn misere_kayles_has_five_losing_rows() {
    let found = folder().run("pattern 0.77 n=0..200 --misere --only outcome --json").json();
    assert_eq!(found["patterns"][0]["exceptions"], json!([1, 4, 9, 12, 20]));
}

#[test]
fn grundys_game_has_no_pattern() {
    for last in [100, 1000, 5000] {
        assert_eq!(patterns("grundys_game(n)", &format!("n=0..{last}"), ""), Vec::<Value>::new());
    }
}

#[test]
fn a_sweep_gives_one_line_for_each_set_of_moves() {
    let run = folder().run("pattern 'overshoot(n, steps=s)' 's in combinations(range(1, 4), 2)' n=0..99 --each s -r r.py");
    assert_eq!(run.text().lines().count(), 3, "{run:?}");
}

#[test]
fn extrapolation_says_that_it_is_only_observed() {
    // The prover cannot read `gcd`, so no law of these games is proved.
    let rules = RULES.replace("(n):\n", "(n):\n    assert gcd(n, 6) > 0\n");
    let folder = Folder::new().with("r.py", format!("from math import gcd\n{rules}"));
    let ask = |line: &str| folder.run(&format!("{line} -r r.py --json --extrapolate")).json();
    let far = ask("table paint(n) n=1..10**18 --summary");
    let proved = folder.run("table dawsons_kayles(n) n=1..10**18 --summary --json").json();
    assert_eq!(
        (&far["losing"], &far["counts"], &far["status"]),
        (&proved["losing"], &proved["counts"], &json!("observed"))
    );
    assert_eq!(ask("table paint(n) n=1..20 --summary").get("status"), None);
    assert_eq!(
        ask("table 'hand_over(a, b)' a=10**15..10**15+2 b=10**15 --losing --only outcome")["rows"]
            .as_array()
            .unwrap()
            .len(),
        2
    );

    let sum = ask("solve 'by_divisor(2**40) + nim(41)'");
    assert_eq!((&sum["outcome"], &sum["status"]), (&json!("P"), &json!("observed")));
    let won = ask("solve 'paint(10**18) + nim(8)' --limit 3");
    assert_eq!(
        won["value"],
        folder.run("solve 'dawsons_kayles(10**18) + nim(8)' --only value --json").json()["value"]
    );
    let next = won["best_move"]["result"].as_str().unwrap().replace("paint", "dawsons_kayles");
    assert_eq!(folder.run(&format!("solve '{next}' --only outcome --json")).json()["outcome"], "P");
    assert_eq!(ask("solve 'paint(20)'").get("status"), None);
}
