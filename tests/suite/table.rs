//! `grundy table`.

use serde_json::json;

use crate::command::{grundy, json_lines};

#[test]
fn ranges_may_use_earlier_variables_and_the_last_runs_fastest() {
    let table = grundy("table 'nim(a, b)' a=1..2 b=a..2*a --where 'b != 3' --json").json();
    let rows = [([1, 1], "P", 0), ([1, 2], "N", 3), ([2, 2], "P", 0), ([2, 4], "N", 6)];
    let rows =
        rows.map(|(at, outcome, value)| json!({"at": at, "outcome": outcome, "value": value}));
    assert_eq!(table, json!({"variables": ["a", "b"], "rows": rows}));
}

#[test]
fn totals_run_over_the_rows_kept() {
    let total = |flags: &str| {
        grundy(&format!("table 'wythoff(a, b)' a=0..10 b=a..10 --json {flags}")).json()
    };
    assert_eq!(total("--losing --sum 'a + b'"), json!({"total": 38}));
    assert_eq!(total("--where 'losing(wythoff(a, b))' --sum 'a + b'"), json!({"total": 38}));
    assert_eq!(
        total("--where 'a == 0' --sum 'value(wythoff(a, b)) * 10**30'")["total"].to_string(),
        "5.5e+31"
    );
    assert_eq!(
        total("--losing --summary"),
        json!({"positions": 5, "losing": 5, "drawn": 0, "sum": 0, "max": 0, "counts": [5]})
    );
}

#[test]
fn large_integers_are_exact_and_have_no_counts() {
    let run = grundy("table 'nim(n)' n=2**63-3..2**63-1 --summary --json");
    assert!(
        run.text().contains("\"sum\":27670116110564327418,") && !run.text().contains("counts"),
        "{run:?}"
    );
}

#[test]
fn a_limit_cuts_even_an_endless_table() {
    let table = grundy("table 'take(n, most=3)' n=1..10**18 --losing --limit 2 --json").json();
    assert_eq!((&table["rows"][1]["at"], &table["complete"]), (&json!([8]), &json!(false)));
    assert_eq!(grundy("table 'nim(n)' n=1..2 --limit 2 --json").json().get("complete"), None);
}

#[test]
fn each_setting_gets_its_own_answer_in_order() {
    let sweep =
        "table 'take(n, most=k)' n=0..99 k=1..40 --each k --where 'k != 2' --summary --json";
    let lines = json_lines(grundy(sweep).text());
    let expected = (1..=40).filter(|&k| k != 2).map(|k| (json!({"k": k}), json!(99 / (k + 1) + 1)));
    assert!(lines.iter().map(|line| (line["at"].clone(), line["losing"].clone())).eq(expected));
    assert_eq!(json_lines(grundy(&format!("{sweep} --threads 1")).text()), lines);
    assert_eq!(
        grundy("table 'nim(a, b)' a=0..1 b=1..2 --each b --format csv").text(),
        "b,a,outcome,value\n1,0,N,1\n1,1,P,0\n2,0,N,2\n2,1,N,3\n"
    );
}

#[test]
fn a_sweep_goes_on_past_an_answer_that_runs_out_of_time() {
    let run = grundy(
        "table 'nim(n)' 'top in [3, 10**15, 4]' n=1..top --each top --sum 'gcd(n, 0)' --time 1 --json",
    );
    let lines = json_lines(run.ending(3));
    assert_eq!(
        [&lines[0]["total"], &lines[1]["complete"], &lines[2]["total"]],
        [&json!(6), &json!(false), &json!(10)]
    );
}

#[test]
fn a_sparse_grid_is_listed() {
    let text = grundy("table 'nim(a, b)' a=0..100 b=a..a").text().to_owned();
    assert!(text.starts_with("  a    b  outcome  value\n"), "{text}");
}
