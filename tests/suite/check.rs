//! `grundy check`.

use serde_json::{Value, json};

use crate::command::{grundy, json_lines};

fn refuted(line: &str) -> Value {
    serde_json::from_str(grundy(&format!("check {line} --json")).ending(1)).unwrap()
}

#[test]
fn a_true_claim_holds_across_games_and_conventions() {
    let claim = "check 'losing(corner(r, c), misere=True) == losing(piles(5 - r, 5 - c), misere=True)' r=1..5 c=1..5 --json";
    assert_eq!(grundy(claim).json(), json!({"holds": true, "counterexamples": [], "checked": 25}));
    grundy("check 'losing(nim(1))' --misere").text();
}

#[test]
fn the_first_counterexample_has_both_sides() {
    assert_eq!(
        refuted("'value(nim(a, b)) == a + b' a=1..10**9 b=0..9"),
        json!({"holds": false, "counterexamples": [{"at": {"a": 1, "b": 1}, "left": 0, "right": 2}], "checked": 2})
    );
    assert_eq!(
        refuted("'n < 3 or value(nim(n)) <= 4' n=0..9")["counterexamples"],
        json!([{"at": {"n": 5}, "left": 5, "right": 4}])
    );
    assert_eq!(refuted("'losing(nim(n))' n=0..9")["counterexamples"], json!([{"at": {"n": 1}}]));
}

#[test]
fn all_lists_each_exception() {
    let claim = "'losing(nim(a, b), misere=True) == (a == b)' a=0..9 b=a..9";
    let all = refuted(&format!("{claim} --all"));
    let places: Vec<_> = all["counterexamples"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["at"].clone())
        .collect();
    assert_eq!(places, [json!({"a": 0, "b": 0}), json!({"a": 0, "b": 1}), json!({"a": 1, "b": 1})]);
    assert_eq!(
        (all.get("complete"), &refuted(&format!("{claim} --limit 2"))["complete"]),
        (None, &json!(false))
    );
    assert_eq!(
        grundy(&format!("check {claim} --limit 1 --format csv")).ending(1),
        "a,b,left,right\n0,0,False,True\n"
    );
}

#[test]
fn a_sweep_is_false_if_any_answer_is() {
    let run =
        grundy("check 'losing(take(n, most=k)) == (n % 3 == 0)' k=1..2 n=0..9 --each k --json");
    let lines = json_lines(run.ending(1));
    assert_eq!(
        [&lines[0]["holds"], &lines[1]["holds"], &lines[1]["at"]],
        [&json!(false), &json!(true), &json!({"k": 2})]
    );
}

#[test]
fn a_stopped_check_does_not_say_that_the_claim_holds() {
    let run = grundy("check 'n * n * n >= 0' n=0..10**12 --time 0.1 --json");
    let answer = &json_lines(run.ending(3))[0];
    assert_eq!((answer.get("holds"), &answer["complete"]), (None, &json!(false)));
}

#[test]
fn sides_that_can_never_be_equal_are_a_slip_and_no_counterexample() {
    for (claim, status, hint) in [
        ("nim(a) == a", 2, "value(nim(a))"),
        ("outcome(nim(a)) == 'p'", 2, "'N', 'P' or 'D'"),
        ("losing(nim(a)) == a % 4 == 0", 1, "a == (b == c)"),
    ] {
        let run = grundy(&format!("check \"{claim}\" a=0..3"));
        run.ending(status);
        assert!(run.stderr.contains(hint), "{run:?}");
    }
}

#[test]
fn what_is_no_claim_is_refused() {
    let mistakes = [
        ("'value(nim(n))' n=0..3", 2, "true or false"),
        ("'nim(n)' n=0..3", 2, "losing(nim(n))"),
        ("'losing(nim(m))' n=0..3", 2, "`m`"),
        ("'n > 0' n=3..1", 2, "empty"),
        ("'n > 0' n=1..3 --where 'n > 3'", 2, "empty"),
        ("'gcd(n, 6) > 0' n=1..10**18", 3, "too large"),
    ];
    for (line, status, cause) in mistakes {
        let run = grundy(&format!("check {line}"));
        assert!(run.status == status && run.stderr.contains(cause), "{line}: {run:?}");
    }
}
