//! Heap games against published values, and their checkpoints and b-files.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::command::{Folder, grundy};

/// The rows of a file in `tests/data`, without its header or the column of sources.
fn rows(table: &str) -> impl Iterator<Item = (&str, Vec<u64>)> {
    table.lines().skip(1).map(|line| {
        let cells: Vec<_> = line.split('\t').collect();
        (cells[0], cells[1..cells.len() - 1].iter().map(|cell| cell.parse().unwrap()).collect())
    })
}

/// The period, preperiod, saltus and status of the values.
fn period(arguments: &str) -> Option<Value> {
    let found = grundy(&format!("pattern {arguments} --json")).json();
    let mut patterns = found["patterns"].as_array().unwrap().iter();
    let it = patterns.find(|it| it["kind"] == "period" && it["of"] == "value")?;
    Some(json!([it["period"], it["preperiod"], it["saltus"], it["status"]]))
}

/// A sweep of one setting seeks nothing but the period.
fn check_periods(sizes: std::ops::Range<u64>) {
    let known = rows(include_str!("../data/heap_periods.tsv"));
    let known: Vec<_> = known.filter(|(_, row)| sizes.contains(&(row[0] + row[1]))).collect();
    assert!(known.len() >= 5);
    for (family, row) in known {
        let found = period(&format!("\"{family}\" k=0 --each k --time 10m"));
        assert_eq!(found, Some(json!([row[0], row[1], row[2], "proved"])), "{family}");
    }
}

fn check_sums(sizes: std::ops::Range<u64>) {
    let known = rows(include_str!("../data/heap_sums.tsv"));
    let known: Vec<_> = known.filter(|(_, row)| sizes.contains(&row[0])).collect();
    assert!(!known.is_empty());
    for (family, row) in known {
        let found = grundy(&format!("table '{family}' n=0..{} --summary --json", row[0])).json();
        assert_eq!(json!([found["sum"], found["max"]]), json!(row[1..]), "{family}");
    }
}

#[test]
fn an_interval_of_moves_is_never_listed() {
    let position = "subtraction(5 * 10**17, moves=range(10**16 + 7, 10**17))";
    let answer = grundy(&format!("solve '{position}' --limit 2 --memory 100M --json")).json();
    assert_eq!(answer["value"], 5);
    let after = answer["best_move"]["result"].as_str().unwrap();
    assert!(after.ends_with("moves=range(10000000000000007, 100000000000000000))"), "{after}");
    assert_eq!(grundy(&format!("solve '{after}' --json")).json()["outcome"], "P");
    let sum = grundy(&format!("solve '{position} + nim(1)' --misere --only move --json")).json();
    let after = sum["best_move"]["result"].as_str().unwrap();
    assert_eq!(grundy(&format!("solve '{after}' --misere --json")).json()["outcome"], "P");
    let table = |moves: &str| {
        let family = format!("'subtraction(n, moves={moves})' n=0..9000");
        grundy(&format!("table {family} --summary --json")).json()
    };
    assert_eq!(table("range(4000, 4100)"), table("[*range(4000, 4100), 10**6]"));
}

#[test]
fn short_periods_are_proved() {
    check_periods(0..20_000);
}

#[test]
fn a_long_table_has_the_known_sum() {
    check_sums(0..100_000);
}

#[test]
#[ignore = "takes half a minute in a release build"]
fn long_periods_are_proved() {
    check_periods(20_000..u64::MAX);
}

#[test]
#[ignore = "takes half a minute in a release build"]
fn longer_tables_have_the_known_sums() {
    check_sums(100_000..u64::MAX);
}

#[test]
fn a_period_that_breaks_is_never_called_proved() {
    assert_eq!(period("0.F6 n=0..1928"), Some(json!([43, 604, 32, "observed"])));
    assert_eq!(period("0.F6 n=0..1929"), None);
}

#[test]
fn two_codes_agree_until_heap_519() {
    let claim = "value(octal(n, code=0.161)) == value(octal(n, code=0.36))";
    assert!(grundy(&format!("check '{claim}' n=0..600")).ending(1).starts_with("False at n=519:"));
}

#[test]
fn tables_from_a_period_equal_those_from_each_position() {
    for family in ["kayles(n)", "octal(n, code=0.28)", "all_but(n, moves={1, 4})", "officers(n)"] {
        for flags in ["--summary", "--summary --losing", "--losing", "--only outcome", "--limit 7"]
        {
            let table = |rest: &str| {
                grundy(&format!("table '{family}' n=3..1500 {flags} --json {rest}")).json()
            };
            // A filter makes the table ask about one position after another.
            assert_eq!(table(""), table("--where 'n > 0'"), "{family} {flags}");
        }
    }
}

#[test]
fn a_range_with_no_more_losing_heaps_ends_at_once() {
    assert_eq!(grundy("table 0.77 n=0..10**18 --losing --limit 2 --format bfile").text(), "1 0\n");
}

#[test]
fn a_bfile_is_one_sequence_with_no_gaps() {
    assert_eq!(grundy("table 0.77 n=3..5 --format bfile").text(), "3 3\n4 1\n5 4\n");
    for (rest, fault) in [
        ("n=0..9 --where 'n != 4'", "no gaps"),
        ("n=0..9 k=0..1", "one variable"),
        ("n=0..9 --only outcome", "letters"),
        ("n=0..9 --summary", "rows"),
    ] {
        let run = grundy(&format!("table 0.77 {rest} --format bfile"));
        assert!(run.status == 2 && run.stderr.contains(fault), "{run:?}");
    }
}

#[test]
fn a_heap_beyond_reach_is_refused() {
    let run = grundy("solve 'grundys_game(10**18)'");
    assert!(run.status == 3 && run.stderr.contains("beyond reach"), "{run:?}");
    let run = grundy("solve 'officers(10**18)' --time 0.1");
    assert!(run.status == 3 && run.stderr.contains("heaps prove no period"), "{run:?}");
}

/// It has the heaps of Officers up to 1,000.
const VERSION_1: &[u8] = include_bytes!("../data/heap_values_1.checkpoint");

#[test]
fn a_checkpoint_of_version_1_is_resumed_under_any_name() {
    let folder = Folder::new().with("saved", VERSION_1);
    let run = folder.run("solve 'officers(5)' --checkpoint saved --verbose");
    assert!(run.stderr.contains("1001 heaps"), "{run:?}");
    let table = "table 0.60 n=0..1500 --format bfile";
    assert_eq!(folder.run(&format!("{table} --checkpoint saved")).text(), grundy(table).text());
    assert!(std::fs::read(folder.path("saved")).unwrap().len() > VERSION_1.len());
}

#[test]
fn a_damaged_checkpoint_or_that_of_another_game_is_left_alone() {
    let mut damaged = VERSION_1.to_vec();
    damaged[500] ^= 1;
    for (bytes, code, fault) in
        [(&damaged[..], "0.6", "damaged"), (VERSION_1, "0.16", "another game")]
    {
        let folder = Folder::new().with("saved", bytes);
        for command in ["pattern", "table", "table --summary"] {
            let run = folder.run(&format!("{command} {code} n=0..2000 --checkpoint saved"));
            assert!(run.status == 2 && run.stderr.contains(fault), "{run:?}");
        }
        assert_eq!(std::fs::read(folder.path("saved")).unwrap(), bytes);
    }
}

#[test]
fn a_killed_run_goes_on_from_its_last_save() {
    let (folder, started) = (Folder::new(), Instant::now());
    let endless = "pattern 0.106 --time 1m --threads 1 --checkpoint saved";
    let mut child = folder.command(endless).spawn().unwrap();
    // The small table from which a proof is first sought is saved too.
    let is_saved = || std::fs::metadata(folder.path("saved")).is_ok_and(|it| it.len() > 1000);
    while !is_saved() && started.elapsed() < Duration::from_secs(50) {
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    assert!(is_saved());
    let table = "table 0.106 n=0..20000 --summary";
    assert_eq!(folder.run(&format!("{table} --checkpoint saved")).text(), grundy(table).text());
    assert_eq!(folder.names(), ["saved"]);
}
