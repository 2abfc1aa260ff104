//! Questions about play itself: `remoteness`, `options` and `winning_moves`.

use serde_json::json;

use crate::command::grundy;

/// The definition, in terms of the other two questions.
fn claim(position: &str) -> String {
    let next = |moves: &str| format!("(remoteness(p) + 1 for p in {moves}({position}))");
    let (fastest, longest) = (next("winning_moves"), next("options"));
    format!("remoteness({position}) == min({fastest}, default=max({longest}, default=0))")
}

#[test]
fn remoteness_is_that_of_the_fastest_win_or_the_longest_defence() {
    for position in
        ["wythoff(a, b)", "kayles(a) + nim(b)", "grundys_game(a + b)", "euclid(a + 1, b + 1)"]
    {
        for play in ["", "--misere"] {
            let run = grundy(&format!("check '{}' a=0..5 b=0..5 {play}", claim(position)));
            assert_eq!(run.status, 0, "{position} {play}: {run:?}");
        }
    }
}

#[test]
fn winning_moves_are_the_options_that_are_lost() {
    let position = "kayles(a) + nim(b, 2)";
    let claim = format!(
        "sorted(map(str, winning_moves({position}))) == \
         sorted(str(p) for p in options({position}) if losing(p))"
    );
    for play in ["", "--misere"] {
        grundy(&format!("check '{claim}' a=0..7 b=0..4 {play}")).text();
    }
    grundy("check 'len(options(nim(a, b))) == a + b' a=0..5 b=0..5").text();
    grundy("check 'len(winning_moves(nim(10**18, a))) == 1' a=0..5").text();
}

#[test]
fn a_table_has_a_column_in_each_format() {
    let table =
        |flags: &str| grundy(&format!("table 'take(n, most=3)' n=3..5 --remoteness {flags}"));
    let row = json!({"at": [5], "outcome": "N", "value": 1, "remoteness": 3});
    assert_eq!(table("--json").json()["rows"][2], row);
    assert_eq!(table("--format csv --losing").text(), "n,outcome,value,remoteness\n4,P,0,2\n");
    assert_eq!(table("--format bfile").text(), "3 1\n4 2\n5 3\n");
    let draw = grundy("table 'token(cycle(3), v)' v=0..0 --remoteness --json").json();
    assert_eq!(draw["rows"][0].get("remoteness"), Some(&json!(null)));
}

#[test]
fn solve_lists_a_large_game_or_a_sum_if_it_is_told_to() {
    let solve = |position: &str| grundy(&format!("solve '{position}' --remoteness --json")).json();
    assert_eq!(solve("take(40001, most=3)")["remoteness"], 20_001);
    let sum = solve("nim(3) + nim(5) + nim(7)");
    let whole = grundy("solve 'nim(3, 5, 7)' --json").json();
    assert_eq!(sum["remoteness"], whole["remoteness"]);
    let after = solve(sum["best_move"]["result"].as_str().unwrap());
    assert_eq!(after["remoteness"].as_u64().unwrap() + 1, sum["remoteness"]);
}
