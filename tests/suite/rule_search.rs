//! The pruned search on rule files: outcomes and checkpoints.

use crate::command::{Folder, Run};
use crate::search::nodes;

const LAMPS: &str = "
from grundy import game

@game
def lamps(row):
    for i in range(len(row) - 1):
        if row[i:i + 2] == 'oo':
            yield lamps(row[:i] + '..' + row[i + 2:])
";

/// Its keys hold numbers for variants and graphs, which depend on the start.
const NUMBERED: &str = "
from grundy import cycle, game, path
from grundy.games import node_kayles

GRAPHS = [path(3), cycle(5), path(4)]

@game
def f(row, board, *, width=2):
    for i in range(len(row)):
        if row[i:i + width] == 'o' * width:
            rest = row[:i] + '.' * width + row[i + width:]
            yield f(rest, GRAPHS[i % 3], width=1 + (width + i) % 3)
    if row.count('o') < 3:
        yield node_kayles(board)
";

fn outcome(folder: &Folder, position: &str, flags: &str) -> Run {
    folder.run(&format!("solve \"{position}\" -r r.py --only outcome --json -v {flags}"))
}

/// Lamps are Dawson's Kayles.
fn dawson(lamps: usize, flags: &str) -> serde_json::Value {
    let line = format!("solve \"octal({lamps}, code='0.07')\" --only outcome --json {flags}");
    Folder::new().run(&line).json()["outcome"].clone()
}

#[test]
fn an_outcome_is_searched_for_with_no_listing() {
    let folder = Folder::new().with("r.py", LAMPS);
    for (lamps, flags) in [(9, ""), (14, ""), (15, "--misere"), (16, "--misere")] {
        let run = outcome(&folder, &format!("lamps('o' * {lamps})"), flags);
        assert_eq!(run.json()["outcome"], dawson(lamps, flags), "{lamps} {flags}");
        assert!(nodes(&run) > 0 && !run.stderr.contains("memoised"), "{run:?}");
    }
}

#[test]
fn a_winning_move_that_the_rules_put_first_is_found() {
    // The keys would put the winning move last, and the others lead to 10^30 positions.
    let rules = "
from grundy import game

@game
def f(word):
    if word == 'start':
        yield f('the end of it')
    if len(word) < 13 or word[0] != 't':
        for i in range(9):
            yield f(str((int(word.replace('start', '1')) * 10 + i) % 10**30))
";
    let run = outcome(&Folder::new().with("r.py", rules), "f('start')", "--time 100");
    assert!(run.json()["outcome"] == "N" && nodes(&run) < 5, "{run:?}");
}

#[test]
fn the_first_of_countless_options_can_win() {
    let rules = "
from grundy import game

@game
def f(n, word):
    for k in range(n):
        yield f(k * k % n, word)
";
    let folder = Folder::new().with("r.py", rules);
    let run = outcome(&folder, "f(10**15, 'no table has this')", "--time 100");
    assert!(run.json()["outcome"] == "N" && nodes(&run) < 100, "{run:?}");
}

#[test]
fn an_outcome_of_integers_begins_with_the_search() {
    let rules = "
from grundy import game

@game
def f(n):
    if n > 0:
        yield f(0)
        yield f(n + 1)
";
    let run = outcome(&Folder::new().with("r.py", rules), "f(1)", "--time 100 --memory 200M");
    assert!(run.json()["outcome"] == "N" && nodes(&run) > 0, "{run:?}");
}

#[test]
fn a_search_goes_on_from_its_checkpoint() {
    let (folder, position) = (Folder::new().with("r.py", LAMPS), "lamps('o' * 22)");
    let whole = nodes(&outcome(&folder, position, "--threads 1"));
    outcome(&folder, "lamps('..' + 'o' * 20)", "--checkpoint run").text();
    let resumed = outcome(&folder, position, "--threads 1 --checkpoint run");
    assert_eq!(resumed.json()["outcome"], dawson(22, ""));
    assert!(nodes(&resumed) < whole, "{resumed:?} after {whole}");
    // On a busy machine listing may answer first, and then the search is left for the next run.
    assert!((0..8).any(|_| nodes(&outcome(&folder, position, "--checkpoint run")) == 0));
}

#[test]
fn a_checkpoint_serves_a_run_that_numbers_its_variants_and_graphs_otherwise() {
    let folder = Folder::new().with("r.py", NUMBERED);
    let mut starts = Vec::new();
    for (lamps, width) in (6..9).flat_map(|lamps| [(lamps, 3), (lamps, 1), (lamps, 2)]) {
        let (row, board) = (format!("'.' * {} + 'o' * {lamps}", 8 - lamps), 2 + width);
        starts.push(format!("f({row}, path({board}), width={width})"));
    }
    for start in &starts {
        let listed = folder.run(&format!("solve \"{start}\" -r r.py --only value --json")).json();
        assert_eq!(
            outcome(&folder, start, "--checkpoint run").json()["outcome"],
            listed["outcome"]
        );
    }
    assert_eq!(nodes(&outcome(&folder, &starts[0], "--checkpoint run")), 0);
}

#[test]
fn a_checkpoint_refuses_other_rules_another_convention_and_a_changed_graph() {
    let rules = NUMBERED.replace("cycle(5)", "graph('g.txt')").replace("cycle,", "graph,");
    let folder = Folder::new().with("r.py", &rules).with("g.txt", "a b\nb c\n");
    let resume = |folder: &Folder, flags| {
        outcome(folder, "f('o' * 7, path(2))", &format!("--checkpoint run {flags}"))
    };
    resume(&folder, "").text();
    let saved = std::fs::read(folder.path("run")).unwrap();
    let refuses = |folder: &Folder, flags, cause| {
        let run = resume(folder, flags);
        assert!(run.ending(2).is_empty() && run.stderr.contains(cause), "{run:?}");
        assert_eq!(std::fs::read(folder.path("run")).unwrap(), saved);
    };
    refuses(&folder, "--misere", "another game");
    let folder = folder.with("g.txt", "a b\nb c\nc d\n");
    refuses(&folder, "", "`g.txt` has changed");
    refuses(&folder.with("r.py", rules.replace("< 3", "< 4")), "", "another game");
}

#[test]
fn a_checkpoint_of_the_first_version_still_opens() {
    let sample = include_bytes!("../samples/rule-search-1.checkpoint");
    let folder = Folder::new().with("r.py", NUMBERED).with("run", sample);
    let run = outcome(&folder, "f('o' * 11, path(2))", "--checkpoint run");
    assert!(run.json()["outcome"] == "N" && nodes(&run) == 0, "{run:?}");
}

#[test]
fn a_search_that_gives_up_says_that_it_kept_no_checkpoint() {
    let rules = "from grundy import game\n@game\ndef f(word):\n yield f(word[::-1])";
    let folder = Folder::new().with("r.py", rules);
    let run = outcome(&folder, "f('ab')", "--checkpoint run");
    assert!(
        run.json()["outcome"] == "D" && run.stderr.contains("no checkpoint was saved"),
        "{run:?}"
    );
    assert_eq!(folder.names(), ["r.py"]);
}
