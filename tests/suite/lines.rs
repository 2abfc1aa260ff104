//! Rules whose moves lie on lines, through the commands.

use serde_json::json;

use crate::command::Folder;

const RULES: &str = "from grundy import game

@game
def queen(a, b):
    for k in range(1, max(a, b) + 1):
        for x, y in ((k, 0), (0, k), (k, k)):
            if x <= a and y <= b:
                yield queen(a - x, b - y)

@game
def window(n, least, most):
    for k in range(least, min(n, most) + 1):
        yield window(n - k, least, most)

@game
def diagonal(a, b):
    for k in range(1, min(a, b, 9) + 1):
        yield diagonal(a - 1000 * k, b - 1000 * k)

@game
def even(n):
    assert n % 2 == 0, 'an odd heap'
    for k in range(2, n + 1, 2):
        yield even(n - k)

@game
def two_heaps(a, b):
    if a == b > 0:
        yield 0
    for left in range(a):
        yield two_heaps(left, b)
    for left in range(b):
        yield two_heaps(*sorted((a, left)))

@game
def count_up(total):
    for k in range(1, 101):
        if total + k <= 200_000:
            yield count_up(total + k)
";

fn folder() -> Folder {
    Folder::new().with("r.py", RULES)
}

#[test]
fn a_filled_table_has_the_rows_of_the_built_in_game() {
    let folder = folder();
    for (arguments, flags) in [
        ("a, b", "a=0..70 b=0..70 --format csv"),
        ("a, b", "a=0..70 b=0..70 --misere --only outcome --format csv"),
        ("a, b", "a=0..150 b=a..200 --losing --json"),
        ("b, 2 * a + 1", "a=0..60 b=0..200 --losing --misere --sum 'a * b' --summary"),
        ("100 - a, b", "a=0..100 'b in range(0, 150, 3)' --summary --json"),
        ("a, b", "a=0..300 b=0..300 --losing --where 'a % 3'"),
        ("a, b + c", "a=0..70 b=0..70 c=0..1 --each c --losing --sum a"),
    ] {
        let [own, built_in] = ["queen", "wythoff"]
            .map(|game| folder.run(&format!("table '{game}({arguments})' {flags} -r r.py")));
        assert_eq!(own.text(), built_in.text(), "{flags}");
    }
}

#[test]
fn the_losing_rows_of_a_huge_table_are_found_without_a_visit_to_the_rest() {
    let run =
        folder().run("table 'queen(a, b)' a=0..3000 b=a..3000 --losing --sum 1 --json -r r.py");
    // The pairs (floor(n * phi), floor(n * phi^2)), for n from 0 to 1146.
    assert_eq!(run.json(), json!({"total": 1147}));
}

#[test]
fn a_solved_position_has_all_its_winning_moves() {
    let folder = folder();
    for flags in ["", "--misere"] {
        let [own, built_in] = ["queen", "wythoff"].map(|game| {
            let answer = folder.run(&format!("solve '{game}(150, 160)' --json -r r.py {flags}"));
            let answer = answer.json();
            let moves = answer["winning_moves"].as_array().unwrap().iter();
            let mut moves = Vec::from_iter(moves.map(|it| it["to"].to_string().replace(game, "")));
            moves.sort();
            (answer["value"].clone(), moves)
        });
        assert_eq!((own.1.len(), &own), (1, &built_in));
    }
}

#[test]
fn long_windows_have_the_values_of_the_formula() {
    let folder = folder();
    let value = |position: &str| {
        folder.run(&format!("solve '{position}' --only value --json -r r.py")).json()["value"]
            .clone()
    };
    assert_eq!(value("window(400_000, 1234, 98_765)"), json!(400_000 % (1234 + 98_765) / 1234));
    assert_eq!(value("window(390_000, 7, 98_765)"), json!(390_000 % (7 + 98_765) / 7));
    assert_eq!(value("count_up(0)"), json!(200_000 % 101));
}

#[test]
fn a_few_positions_of_a_huge_box_are_searched() {
    let run =
        folder().run("solve 'diagonal(10**6, 10**6)' --only value --json --memory 200M -r r.py");
    assert_eq!(run.json()["value"], json!(1000 % 10));
}

#[test]
fn a_failure_counts_only_where_play_reaches_it() {
    let folder = folder();
    let value = folder.run("solve 'even(100_000)' --only value --json -r r.py");
    assert_eq!(value.json()["value"], json!(50_000));
    let kept = folder
        .run("table 'even(n)' n=0..50_000 --where 'n % 2 == 0' --losing --sum 1 --json -r r.py");
    assert_eq!(kept.json(), json!({"total": 1}));
    for line in ["solve 'even(100_001)'", "table 'even(n)' n=0..50_000 --summary"] {
        let run = folder.run(&format!("{line} -r r.py"));
        assert!(run.status == 2 && run.stderr.contains("an odd heap"), "{run:?}");
    }
}

#[test]
fn every_command_fills_a_table_unasked() {
    let folder = folder();
    for line in [
        "solve 'queen(90, 80) + nim(5)'",
        "solve 'queen(90, 80)' --only outcome",
        "table 'queen(a // 2, b)' a=150..160 b=90..99",
        "check 'losing(queen(a, b)) == losing(wythoff(a, b))' a=70..80 b=60..130",
        "pattern 'window(n, 3, 40)' n=0..4200",
    ] {
        for play in ["", "--misere"].into_iter().filter(|it| it.is_empty() || !line.contains('+')) {
            let run = folder.run(&format!("{line} {play} --verbose -r r.py"));
            assert!(run.status == 0 && run.stderr.contains("lines of moves"), "{line}: {run:?}");
        }
    }
}

#[test]
fn a_filled_table_is_drawn_as_the_built_in_game_is() {
    let [own, built_in] = ["queen", "wythoff"].map(|game| {
        folder().run(&format!("draw '{game}(a, b)' a=0..64 b=0..64 --losing --title T -r r.py"))
    });
    assert_eq!(own.text(), built_in.text());
}

#[test]
fn a_move_that_ends_the_game_wins_only_in_normal_play() {
    let folder = folder();
    let moves = |play: &str| {
        let run = folder.run(&format!("solve 'two_heaps(90, 90)' --json -r r.py {play}"));
        run.json()["winning_moves"].as_array().unwrap().len()
    };
    // In normal play the P-positions are (0, 0), (1, 2), (3, 4) and so on. In misère play they are Nim's.
    assert_eq!((moves(""), moves("--misere")), (2, 0));
}

#[test]
fn a_table_keeps_the_limits() {
    let folder = folder();
    let run = folder.run("table 'queen(a, b)' a=0..20000 b=0..20000 --summary --time 0.3 -r r.py");
    assert!(run.status == 3 && run.stderr.contains("time limit"), "{run:?}");
    let run = folder.run("solve 'window(10**10, 1, 10**6)' --only value --memory 30M -r r.py");
    assert!(run.status == 3 && run.stderr.contains("memory"), "{run:?}");
}
