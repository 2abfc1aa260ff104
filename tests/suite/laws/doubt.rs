//! Games that are built to mislead `--extrapolate` and `pattern`.

use serde_json::{Value, json};

use crate::command::{Folder, Run};

fn folder() -> Folder {
    Folder::new().with("r.py", include_str!("deceptive.py"))
}

fn run(line: &str) -> Run {
    folder().run(&format!("{line} -r r.py --json"))
}

/// The value must be right, or else refused.
#[track_caller]
fn is_right_or_refused(position: &str, value: u64) {
    let run = run(&format!("solve '{position}' --only value --extrapolate --time 6"));
    if run.status == 0 {
        assert_eq!(run.json()["value"], value, "{run:#?}");
    } else {
        run.ending(3);
        assert!(run.stderr.contains("can be trusted"), "{run:#?}");
        assert!(!run.stderr.contains("allow more"), "{run:#?}");
    }
}

/// What speaks against `n % 3`, which holds in the first 100 heaps of each game.
#[track_caller]
fn doubt(family: &str) -> Value {
    let found = run(&format!("pattern '{family}' n=0..99")).json();
    assert!(found["patterns"][0]["claim"].as_str().unwrap().ends_with("== n % 3"), "{found}");
    found["patterns"][0]["doubt"].clone()
}

#[test]
fn a_constant_is_found_wherever_it_is_kept() {
    for (family, wall) in [
        ("literal(n)", 1_000_000_003_u64),
        ("in_global(n)", 1_000_003),
        ("in_dict(n)", 1_234_567),
        ("in_default(n)", 7_654_321),
        ("in_parameter(n, side=2000)", 4_000_000),
        ("in_helper(n)", 13_u64.pow(11)),
        ("in_cache(n)", 1_999_000),
        ("in_loop(n)", 109_687_426),
    ] {
        let doubt = doubt(family);
        assert!(doubt.as_str().unwrap().contains(&wall.to_string()), "{family}: {doubt}");
    }
    assert_eq!(doubt("honest(n, 0)"), Value::Null);
}

#[test]
fn a_law_is_not_carried_past_a_constant() {
    for game in ["literal", "in_global", "in_helper", "near_wall"] {
        is_right_or_refused(&format!("{game}(10**15)"), 0);
    }
    is_right_or_refused("in_parameter(10**15, side=2000)", 0);
    // From 6001 on, the values repeat those from 0.
    is_right_or_refused("long_move(6001 * 10**12 + 4)", 1);
}

#[test]
fn a_law_is_not_carried_past_a_change_that_no_constant_shows() {
    for game in ["in_bits", "in_root", "in_digits"] {
        is_right_or_refused(&format!("{game}(10**15)"), 0);
    }
}

#[test]
fn a_law_must_agree_with_the_moves_from_the_position_asked() {
    // The heap 2**30 is worth 3, and so is every fourth after it.
    is_right_or_refused("late(2**50)", 3);
    is_right_or_refused("late_turn(2**50, 0)", 3);
}

#[test]
fn a_number_too_large_for_a_pattern_is_refused() {
    is_right_or_refused("near_wall(2**64)", 0);
}

#[test]
fn exceptions_that_keep_doubling_are_no_period() {
    is_right_or_refused("halve(3 * 2**41)", 2);
    let is_period =
        |law: &&Value| law["kind"] == "period" && law["of"] == "value" && law["doubt"].is_null();
    for ranges in ["n=0..1000", "--time 3"] {
        let found = run(&format!("pattern halve(n) {ranges}")).json();
        assert_eq!(found["patterns"].as_array().unwrap().iter().find(is_period), None);
    }
}

#[test]
fn no_losing_move_is_recommended_in_fibonacci_nim() {
    let run = run("solve 'fibonacci_nim(10**18)' --only move --extrapolate");
    if run.status == 3 {
        assert!(run.stderr.contains("can be trusted"), "{run:#?}");
        return;
    }
    let found = run.json();
    assert_eq!(found["outcome"], "N");
    // A winning move takes at least the least term of Zeckendorf's sum.
    let terms = std::iter::successors(Some((1_u64, 2_u64)), |&(a, b)| Some((b, a.checked_add(b)?)));
    let terms: Vec<_> = terms.map(|(term, _)| term).collect();
    let least_term = |n: u64| {
        let take =
            |(left, least), &term| if term <= left { (left - term, term) } else { (left, least) };
        terms.iter().rev().fold((n, 0), take).1
    };
    if let Some(label) = found["best_move"]["label"].as_str() {
        let taken: u64 = label.strip_prefix("take ").unwrap().parse().unwrap();
        assert!(least_term(10_u64.pow(18) - taken) > 2 * taken, "{found}");
    }
}

#[test]
fn the_exact_method_comes_first() {
    let found = run("solve long_move(300000) --only value --extrapolate --time 90").json();
    let exact = run("solve long_move(300000) --only value").json();
    assert_eq!((&found["value"], found.get("status")), (&exact["value"], None));
}

#[test]
fn an_observed_answer_is_marked_in_a_batch() {
    let line = "solve --batch - --only value --extrapolate -r r.py";
    assert_eq!(
        folder().feed(line, "honest(10**15, 0)\nhonest(5, 0)\n").text(),
        "1 (observed)\n2\n"
    );
}

#[test]
fn pattern_looks_past_the_constants_and_leaves_out_what_fails() {
    let found = run("pattern 'in_parameter(n, side=40)' --time 60").json();
    let law = &found["patterns"][0];
    assert_eq!(json!([law["period"], law["preperiod"], law["doubt"]]), json!([3, 1600, null]));

    let far = run("pattern literal(n)");
    let is_doubted =
        |law: &Value| law["doubt"].as_str().is_some_and(|it| it.contains("1000000003"));
    assert!(far.json()["patterns"].as_array().unwrap().iter().all(is_doubted), "{far:#?}");
}

#[test]
fn a_law_of_given_ranges_says_where_it_fails() {
    let found = run("pattern 'in_parameter(n, side=10)' n=0..60").json();
    assert_eq!(found["patterns"][0]["doubt"], "it fails at n = 100");
}
