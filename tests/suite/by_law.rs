//! Answers and totals that come from a law, unasked.

use serde_json::json;

use crate::command::{Folder, grundy};

const RULES: &str = "
from grundy import game

@game
def rook(a, b):
    for k in range(1, a + 1):
        yield f'take {k}', rook(a - k, b)
    for k in range(1, b + 1):
        yield rook(a, b - k)

@game
def queen(a, b):
    for k in range(1, a + 1):
        yield queen(a - k, b)
    for k in range(1, b + 1):
        yield queen(a, b - k)
    for k in range(1, min(a, b) + 1):
        yield queen(a - k, b - k)

@game
def idle(n):
    for k in range(n + 1):
        if k in (1, 2):
            yield idle(n - k)
";

fn folder() -> Folder {
    Folder::new().with("r.py", RULES)
}

#[test]
fn a_huge_position_has_the_winning_moves_of_the_built_in_game() {
    let moves = |game: &str| {
        let line = format!("solve '{game}(10**18, 10**18 + 5)' -r r.py --json");
        let answer = folder().run(&line).json();
        assert_eq!((&answer["outcome"], answer.get("complete")), (&json!("N"), None));
        let moves = answer["winning_moves"].as_array().unwrap().iter();
        let mut moves = Vec::from_iter(moves.map(|it| it["to"].to_string().replace(game, "")));
        moves.sort();
        moves
    };
    assert_eq!(moves("queen"), moves("wythoff"));
}

#[test]
fn a_law_serves_in_a_sum_and_says_so() {
    let line = "solve 'rook(10**18 + 2, 10**18) + nim(1)' -r r.py --explain --verbose --threads 1";
    let run = folder().run(line);
    assert!(run.text().contains("take 1") && run.text().contains("Play ends"), "{run:?}");
    assert!(run.stderr.contains("rook: a proved law of the values"), "{run:?}");
}

#[test]
fn a_misere_sum_has_a_law_of_its_own() {
    let answer = folder().run("solve 'idle(10**18) + nim(1)' -r r.py --misere --json").json();
    let moves = answer["winning_moves"].as_array().unwrap();
    let results = Vec::from_iter(moves.iter().map(|it| it["result"].as_str().unwrap()));
    assert_eq!(
        results,
        ["idle(999999999999999999) + nim(1)", "idle(1000000000000000000) + nim(0)"]
    );
}

#[test]
fn a_game_whose_loops_hardly_ever_yield_is_played() {
    let run =
        folder().feed("play 'idle(10**18)' -r r.py", "idle(10**18 - 5)\nidle(10**18 - 2)\nquit\n");
    assert_eq!(run.text().matches("does not name one legal move").count(), 1, "{run:?}");
    assert!(run.text().contains("idle(999999999999999996)"), "{run:?}");
}

#[test]
fn totals_are_exact_past_128_bits() {
    // The sum of the squares of the multiples of 3.
    let run = folder().run("table 'idle(n)' n=0..3*10**17 --losing --sum 'n * n' -r r.py --json");
    assert_eq!(run.text(), "{\"total\":3000000000000000045000000000000000150000000000000000}\n");
    let run = grundy("table 'piles(a, b)' a=1..10**18 b=1..10**18 --summary --json");
    let quarter = format!("25{}", "0".repeat(34));
    assert!(run.text().contains(&format!("\"losing\":{quarter},")), "{run:?}");
}

#[test]
fn a_period_is_summed_through_a_filter_and_linear_arguments() {
    // Two equal rows are always lost.
    let line =
        "table 'kayles(a) + kayles(b)' a=0..10**18 b=a..a --where 'a % 5 == 0' --losing --sum 1";
    assert_eq!(grundy(&format!("{line} --json")).json()["total"], 200_000_000_000_000_001u64);
}

#[test]
fn a_self_similar_law_is_extrapolated_and_labelled() {
    let answer =
        grundy("solve 'at_most_half(10**18 + 1)' --only value --extrapolate --json").json();
    assert_eq!(answer["value"], 250_000_000_000_000_000u64);
    assert_eq!(answer["status"], "observed");
}

#[test]
fn a_total_with_no_law_says_what_stood_in_the_way() {
    let run = grundy("table 'subtract_a_square(n)' n=0..10**18 --losing --sum 1");
    run.ending(3);
    assert!(run.stderr.contains("no law gives the total"), "{run:?}");
}
