//! Games written as rule files, through the command line.

use serde_json::json;

use crate::command::{Folder, Run};

fn folder(body: &str) -> Folder {
    Folder::new().with("r.py", format!("from grundy import game\n\n@game\n{body}\n"))
}

fn solve(body: &str, arguments: &str) -> Run {
    folder(body).run(&format!("solve -r r.py {arguments}"))
}

/// Rule files written for each release, which every later one must read alike.
#[test]
fn the_sample_files_keep_their_meaning() {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules/samples");
    let mut checked = 0;
    for entry in std::fs::read_dir(samples).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let folder = Folder::new().with("sample.py", &text);
        for check in text.lines().filter_map(|line| line.strip_prefix("# grundy ")) {
            folder.run(&format!("{check} -r sample.py")).text();
            checked += 1;
        }
    }
    assert!(checked >= 10, "only {checked} checks were found");
}

#[test]
fn a_file_reads_alike_however_it_was_saved() {
    let text =
        "from grundy import game\n@game\ndef f(n):\n\t'''Één.'''\n\tif n:\n\t\tyield f(n // 2)";
    let utf16 = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    let latin = text.chars().map(|letter| letter as u8);
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let latin = Folder::new().with("r.py", latin.collect::<Vec<_>>());
    assert_eq!(latin.run("solve 'f(4)' -r r.py --json --encoding latin1").json()["value"], 1);
    for bytes in [utf16.collect(), marked.into_bytes(), text.replace('\n', "\r").into_bytes()] {
        let folder = Folder::new().with("r.py", bytes);
        assert_eq!(folder.run("solve 'f(4)' -r r.py --json").json()["value"], 1);
    }
}

#[test]
fn only_the_labels_that_are_shown_are_worked_out() {
    let helper = "def f(n):\n yield from moves(n)\ndef moves(n):\n for k in range(n):\n  yield f'{6 // (k == 0)}', f(k)";
    let answer = solve(helper, "'f(5)' --json").json();
    assert_eq!((&answer["value"], &answer["best_move"]["label"]), (&json!(5), &json!("6")));
}

#[test]
fn a_game_of_the_file_hides_a_built_in_one() {
    assert_eq!(solve("def nim(n):\n yield 0", "'nim(7)' --json").json()["value"], 1);
}

#[test]
fn only_an_argument_that_no_variable_touches_is_shared_between_rows() {
    for heap in ["max(n, 0)", "sum(1 for _ in range(n))", "(lambda: n)()", "len([k := n] * k)"] {
        let claim = format!("value(nim({heap}, sum(k for k in range(3)))) == n ^ 3");
        Folder::new().run(&format!("check '{claim}' n=0..5")).text();
    }
    let inner = "[value(nim(abs(k))) for k in range(3)] == [0, 1, 2]";
    Folder::new().run(&format!("check '{inner}' n=0..1")).text();
}

#[test]
fn a_dropped_rule_gets_a_warning() {
    let run = solve("def f(n, *, k=2):\n if n >= k:\n  yield f(n - k)", "'f(9, k=3)'");
    run.text();
    assert!(run.stderr.contains("r.py:6: this call of `f` drops `k`"), "{run:?}");
}

#[test]
#[cfg(feature = "jit")]
fn verbose_tells_which_path_ran() {
    let halve = "def f(n):\n if n:\n  yield f(n - 1)\n  yield f(n // 2)";
    let climb = "def f(n):\n if n < 10**5:\n  yield f(n + 1)";
    let circle = "def f(n):\n yield f((n + 1) % 10**4)\n yield f(n // 2)";
    let lengthen = "def f(s):\n for c in 'ab' * (len(s) < 12):\n  yield f(s + c)";
    for (body, start, path) in [
        (halve, "'f(5)'", "too small to be worth compiling"),
        (halve, "'f(10**5)'", "compiled to machine code, with a dense table of"),
        (climb, "'f(0)'", "compiled to machine code, with a dense table of"),
        (circle, "'f(0)'", "in a cycle; the moves of `f` are compiled to machine code; memoised"),
        // In normal play the pruned search may answer before anything is compiled.
        (lengthen, "'f(\"\")' --misere", "the moves of `f` are compiled to machine code"),
    ] {
        let run = solve(body, &format!("{start} --only value --verbose"));
        assert!(run.stderr.contains(path), "{start}: {run:?}");
    }
}

#[test]
fn whatever_runs_away_is_stopped() {
    let spin = "def f(n):\n while n:\n  pass\n yield 0";
    let copy = "def f(n):\n row = [0] * 10**6\n while n:\n  row.reverse()\n yield 0";
    let grow = "def f(n):\n yield f(n + 1)";
    let lengthen = "def f(*row):\n yield f(*row, 0)";
    for (body, arguments, cause) in [
        (spin, "'f(1)' --time 0.1", "time limit"),
        (spin, "'f(10**9)' --time 0.1", "time limit"),
        (copy, "'f(1)' --time 0.1", "time limit"),
        (grow, "'f(5)' --memory 40M", "without ending: f(5) -> f(6) -> f(7) -> ..."),
        (lengthen, "'f()' --memory 50M", "without ending: f() -> f(0) -> f(0, 0) -> ..."),
        ("def f(n):\n yield f([0] * 10**n)", "'f(15)'", "memory limit"),
        ("def f(n):\n yield f('x' * 10**n)", "'f(15)'", "memory limit"),
    ] {
        let run = solve(body, arguments);
        run.ending(3);
        assert!(run.stderr.contains(cause), "{arguments}: {run:?}");
    }
}

/// Each case of `mistakes.txt` is a line `=== POSITION` and then the file that it is asked of.
#[test]
fn each_mistake_has_its_message() {
    const HEAD: &str = "from grundy import game\n@game\n";
    let cases = include_str!("../rules/mistakes.txt").replace("\r\n", "\n");
    let mut reports = String::new();
    for case in cases.split("=== ").skip(1) {
        let (position, file) = case.split_once('\n').unwrap();
        let head = if file.starts_with("def f(") { HEAD } else { "" };
        let mut solver = grundy::Solver::new();
        let loaded = solver.add_rules("r.py", &format!("{head}{file}"));
        let solved = loaded.and_then(|()| solver.parse(position)).and_then(|it| solver.value(&it));
        let warning = solver.take_notes().pop().filter(|_| !file.is_empty());
        let report = solved.err().map(|error| error.to_string()).or(warning);
        reports += &format!("{}\n\n", report.expect(case));
    }
    insta::assert_snapshot!(reports);
}

#[test]
fn an_assignment_in_a_default_binds_outside_the_function() {
    let body = "def f(n):
    def one(k=(u := 1)): return k
    two = lambda k=(w := 2): k
    yield from (f(n - k) for k in (u * one(), w * two() // 2) if k <= n)";
    assert_eq!(solve(body, "'f(8)' --only value --json").json()["value"], 2);
}

#[test]
fn components_agree_with_a_flood_on_every_graph_of_six_vertices() {
    let rules = "
def joined(edges, a, b):
    a, b = min(a, b), max(a, b)
    return edges >> (b * (b - 1) // 2 + a) & 1

def flooded(edges):
    groups = []
    for start in range(6):
        if not any(start in group for group in groups):
            group = [start]
            for a in group:
                group.extend([b for b in range(6) if b not in group and joined(edges, a, b)])
            groups.append(frozenset(group))
    return groups
";
    let claim = "components(range(6), lambda a, b: joined(e, a, b)) == flooded(e)";
    let folder = Folder::new().with("flood.py", rules);
    let run = folder.run(&format!("check '{claim}' e=0..2**15-1 -r flood.py --json"));
    assert_eq!(run.json()["holds"], true);
}

/// The value of `position`, which must come with no error.
fn value(body: &str, position: &str) -> serde_json::Value {
    solve(body, &format!("'{position}' --json")).json()["value"].clone()
}

#[track_caller]
fn assert_refused(run: Run, status: i32, cause: &str) {
    run.ending(status);
    assert!(run.stderr.contains(cause), "{run:?}");
}

#[test]
fn a_test_that_depends_on_what_was_frozen_is_refused() {
    for test in [
        "row == [2, 1]",
        "[2, 1] != row",
        "row[1:] == [1]",
        "row[:1] + row[1:] == [2, 1]",
        "row in ([0], [2, 1])",
        "[[2, 1]].count(row)",
        "sorted(row, reverse=True) == row",
        "(0, row) == (0, [2, 1])",
        "{0: row} == {0: [2, 1]}",
        "row == range(2, 0, -1)",
        "moves == [1]",
        "isinstance(row, list)",
        "isinstance(row, (list, str))",
        "isinstance(cells, set)",
    ] {
        let body = format!("def f(row, cells, *, moves=[1]):\n if {test}:\n  yield 0");
        let run = solve(&body, "'f([2, 1], {1})'");
        assert!(run.stderr.contains("r.py:5"), "{run:?}");
        assert_refused(run, 2, "arrives as a");
    }
    assert_refused(Folder::new().run("check 's != [1]' 's in [[1]]'"), 2, "arrives as a");
}

#[test]
fn a_test_that_holds_for_a_list_and_a_tuple_alike_is_kept() {
    for (line, test) in [
        ("pass", "row != [1, 2] and list(row) == [2, 1] and (2, 1) != [2, 1]"),
        ("pass", "isinstance(row, (list, tuple)) and not isinstance((1,), list)"),
        ("pass", "isinstance(row, list) or isinstance(row, tuple)"),
        ("if isinstance(row, list): row = tuple(row)", "row == (2, 1)"),
        ("row = tuple(row) if isinstance(row, list) else row", "row == (2, 1)"),
    ] {
        let body = format!("def f(row):\n {line}\n if {test}:\n  yield 0");
        assert_eq!(value(&body, "f([2, 1])"), 1, "{body}");
    }
}

/// Each starts far enough from its mistake to be compiled first.
#[test]
fn compiled_rules_refuse_what_interpreted_ones_do() {
    let list = "def f(row):\n if row[0] and row != [7, 1]:\n  yield f([row[0] - 1, 1])";
    assert_refused(solve(list, "'f([10**5, 1])' --only value"), 2, "arrives as a");
    let verdict = "def f(n):\n if n < 8:\n  return n == 7\n yield f(n - 1)";
    assert_refused(solve(verdict, "'f(10**5)' --only value"), 2, "`yield 0`");
}

#[test]
fn a_game_cannot_return_its_winner() {
    for returned in ["1", "True", "'won'", "n == 0", "-1"] {
        let body = format!("def f(n):\n if n == 0:\n  return {returned}\n yield f(n - 1)");
        assert_refused(solve(&body, "'f(2)'"), 2, "`yield 0` and then `return`");
    }
    let helper = "def f(n):\n yield from g(n)\ndef g(n):\n if n:\n  yield f(n - 1)\n return True";
    assert_refused(solve(helper, "'f(2)'"), 2, "r.py:9");
    for (ending, expected) in [("return 0", 0), ("return []", 0), ("yield 0; return", 1)] {
        let body = format!("def f(n):\n if n == 0:\n  {ending}\n yield f(n - 1)");
        assert_eq!(value(&body, "f(2)"), expected);
    }
}

#[test]
fn a_cache_never_hands_out_a_spent_generator() {
    let game = "def f(n):\n for m in less(n):\n  yield f(m)\nfrom functools import *\n";
    let generator = "def less(n):\n yield from range(max(n - 2, 0), n)";
    let lazy = "def less(n):\n return reversed(range(max(n - 2, 0), n))";
    for helper in [generator, lazy] {
        for cache in ["cache", "lru_cache", "lru_cache(None)", "lru_cache(maxsize=9)"] {
            let answer = solve(&format!("{game}@{cache}\n{helper}"), "'f(4)' --json").json();
            assert_eq!(answer["winning_moves"][0]["result"], "f(3)");
        }
        let own = "def memo(g):\n seen = {}\n return lambda n: seen.setdefault(n, g(n))\n@memo";
        assert_refused(solve(&format!("{game}{own}\n{helper}"), "'f(4)'"), 2, "used up");
    }
    let on_demand = "def f(n):
 for k in SOURCE:
  TABLE.append(k)
  if k > n: break
 yield from (f(n - k) for k in TABLE if k <= n)
from itertools import count
TABLE, SOURCE = [], (k * k for k in count(1))";
    assert_eq!(value(on_demand, "f(4)"), 2);
}

#[test]
fn an_error_in_a_label_is_reported_wherever_moves_are_shown() {
    let folder = folder("def f(n):\n if n:\n  yield f'{1 // (n - n)}', f(n - 1)");
    for command in ["solve", "solve --json", "solve --only move", "solve --explain", "play"] {
        assert_refused(folder.run(&format!("{command} 'f(2)' -r r.py")), 2, "division by zero");
    }
    let endless = "def f(n):\n yield str(sum(range(10**15))), 0";
    assert_refused(solve(endless, "'f(1)' --time 0.1"), 3, "time limit");
}

#[test]
fn the_library_lists_moves_with_their_labels_or_fails() {
    let rules = "from grundy import game
@game
def f(n):
    yield f(0)
    for k in range(n):
        yield f'{6 // (3 - k)}', f(k)
    yield from [('all', 0)]";
    let mut solver = grundy::Solver::new();
    solver.add_rules("r.py", rules).unwrap();
    let [good, bad] = ["f(3) + nim(1)", "f(4)"].map(|text| solver.parse(text).unwrap());
    let labels = solver.moves(&good).unwrap().into_iter().map(|it| it.label().unwrap_or_default());
    assert_eq!(Vec::from_iter(labels), ["", "3", "6", "all", "take 1"]);
    assert!(solver.moves(&bad).unwrap_err().to_string().contains("division by zero"));
}

#[test]
fn a_claim_cannot_take_a_position_or_a_function_for_a_value() {
    for claim in [
        "nim(1) == kayles(n)",
        "nim(n) != 0",
        "nim(1) in [kayles(n)]",
        "(nim(1), 2) == (kayles(n), 2)",
        "value == 0",
        "value in (0, 1)",
        "value > 0",
        "value % 2 == 0",
        "kayles == 1",
        "not losing",
        "losing and n > 0",
        "n > 0 and losing",
        "not nim(n)",
        "bool(nim(n))",
        "all(nim(k) for k in range(3))",
        "outcome(nim(n)) == 0",
        "outcome(nim(n)) in (\"p\", \"n\")",
        "value(nim(n)) != \"P\"",
    ] {
        let fix = if claim.contains("losing") { "losing(" } else { "value(" };
        assert_refused(Folder::new().run(&format!("check '{claim}' n=1..3")), 2, fix);
    }
}

#[test]
fn type_aliases_are_allowed() {
    let body = "def f(row: Row) -> Moves:
 if row:
  yield f(Line(map(Heap, row[1:])))
import typing
from typing import *
from grundy import Position
Heap = NewType('Heap', int)
T = TypeVar('T')
Row = tuple[Heap, ...]
Line = Row
Board: TypeAlias = list[Row]
Cell = int | None
Either = None | Row | Board
Pair = typing.Tuple[T, Optional[T]]
Ints = Pair[int]
Moves = Iterator[Position]
type Size = int";
    assert_eq!(value(body, "f((1, 2, 3))"), 1);
}

#[test]
fn a_tuple_that_is_doubled_many_times_is_refused() {
    // A long string at the bottom reaches the limits in fewer steps than a number.
    let start = "def f(n):
 from grundy.games import nim
 t, u = 'x' * 2**20, 'x' * 2**20
 for _ in range(60):
  t, u = (t, t), (u, u)
 s = frozenset({'x' * 2**20})";
    let sets = "for _ in range(60): s = frozenset({(0, s), (1, s)})";
    let numbers = "t = (0,) * 999\n for _ in range(60): t = (t, t)\n {t}";
    for usage in ["{t: 0}", "t == u", "t < u", "t in [u]", "f(t)", sets, numbers] {
        let run = solve(&format!("{start}\n {usage}\n yield 0"), "'f(1)'");
        assert_refused(run, 3, "more than 16 ");
    }
    for usage in ["nim(t)", "str(t)"] {
        let run = solve(&format!("{start}\n {usage}\n yield 0"), "'f(1)' --memory 10M");
        assert_refused(run, 3, "memory limit");
    }
    let nest = "def f(t, n):\n if n:\n  yield f((t, t), n - 1)";
    assert_refused(solve(nest, "'f(0, 60)' --memory 10M"), 3, "memory limit");
}

#[test]
fn a_position_prints_as_it_is_read() {
    let body = "def f(a, *rest, k=0):\n yield 0";
    for text in ["f(())", "f((1,), set(), {1, (2, None)}, k=(3,))", "f(1.5, ((), -99), True)"] {
        assert_eq!(solve(body, &format!("'{text}' --json")).json()["position"], text);
    }
}
