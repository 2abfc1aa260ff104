//! Work that is stopped ends cleanly, with what is known so far.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use grundy::{Budget, ErrorKind, Outcome, Play, Solver};
use serde_json::{Value, json};

use crate::command::{Folder, Run, grundy};

/// A misère sum that no plain search finishes.
const HARD: &str = "sum(dawsons_kayles(k) for k in range(40, 60))";

fn stopped(run: &Run, status: i32) -> Value {
    let document: Value = serde_json::from_str(run.ending(status)).unwrap();
    assert_eq!(document["complete"], false);
    document
}

#[test]
fn each_limit_is_named_and_leaves_a_valid_document() {
    let endless = "solve 'subtraction(10**18, moves={10**17})' --json";
    for (flag, cause) in [("--time 0.1", "time limit"), ("--memory 4M", "memory limit")] {
        let run = grundy(&format!("{endless} {flag}"));
        assert_eq!(stopped(&run, 3).get("outcome"), None);
        assert!(run.stderr.contains(cause), "{run:?}");
    }
    stopped(&grundy("solve 'nim(10**18)' --all --memory 8M --json"), 3);
    assert!(grundy("table 'nim(n * n % 7)' n=0..10**18 --summary").stderr.contains("too large"));
}

#[test]
fn the_outcome_is_kept_when_the_value_takes_too_long() {
    let run = grundy("solve 'wythoff(15000, 15000)' --time 0.1 --json");
    assert_eq!(stopped(&run, 3)["outcome"], "N");
}

#[test]
fn a_solver_is_sound_after_a_stop() {
    let mut solver = Solver::new().with_play(Play::Misere);
    let hard = solver.parse(HARD).unwrap();
    solver = solver.with_budget(Budget::new().with_time(Duration::from_millis(100)));
    assert_eq!(solver.outcome(&hard).unwrap_err().kind(), ErrorKind::Time);
    solver = solver.with_budget(Budget::new());
    let easy = solver.parse("piles(1, 0) + piles(0, 1) + piles(0, 1)").unwrap();
    assert_eq!(solver.outcome(&easy).unwrap(), Outcome::P);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for flags in ["", "--format csv", "--each n --json"] {
        let folder = Folder::new();
        let mut child =
            folder.command(&format!("table 'nim(n)' n=0..10**11 {flags}")).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let run = Run::from(child.wait_with_output().unwrap());
        assert_eq!((run.status, &*run.stderr), (0, ""), "{flags}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_with_the_rows_so_far() {
    let folder = Folder::new();
    let mut child = folder.command("table 'nim(n)' n=0..10**11 --json").spawn().unwrap();
    let mut stdout = BufReader::new(child.stdout.take().unwrap());
    // Once there is output, the handler is in place.
    stdout.fill_buf().unwrap();
    let kill = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    let document: Value = serde_json::from_reader(stdout).unwrap();
    assert_eq!((&document["rows"][3]["value"], &document["complete"]), (&json!(3), &json!(false)));
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn the_time_limit_holds_while_waiting_for_input() {
    let folder = Folder::new();
    for line in ["solve - --time 0.1", "solve --batch - --time 0.1"] {
        let mut child = folder.command(line).spawn().unwrap();
        let _held_open = child.stdin.take();
        assert_eq!(child.wait().unwrap().code(), Some(3), "{line}");
    }
}
