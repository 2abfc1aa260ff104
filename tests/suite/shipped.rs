//! Each game in `games/` against what is known of it.

use crate::command::{Folder, grundy};

/// A game, a claim about it, and the ranges over which that is checked. Unless another source is
/// named, the result is in Berlekamp, Conway and Guy's *Winning Ways*.
const KNOWN: &[(&str, &str, &str)] = &[
    ("acrostic_twins", "value(acrostic_twins(x, y)) == x ^ y", "x=0..9 y=0..9"),
    ("aliquot", "value(aliquot(n)) == v2(n)", "n=1..200"),
    ("at_least_half", "value(at_least_half(n)) == n.bit_length()", "n=0..70"),
    ("at_most_half", "value(at_most_half(n)) == n >> v2(n + 1) + 1", "n=0..70"),
    // Dufour and Heubach, Circular Nim games.
    (
        "circular_nim",
        "losing(circular_nim(a, b, c, d)) == ((a, b) == (c, d))",
        "a=0..3 b=0..3 c=0..3 d=0..3",
    ),
    ("dim", "value(dim(n)) == v2(n) + 1", "n=1..200"),
    // Abuku and Suetsugu, Delete Nim.
    (
        "empty_and_divide",
        "value(empty_and_divide(a, b)) == v2((a - 1 | b - 1) + 1)",
        "a=1..20 b=1..20",
    ),
    // Albert and Nowakowski, The game of End-Nim.
    ("end_nim", "losing(end_nim(a, b, c)) == (a == c != b)", "a=1..5 b=1..5 c=1..5"),
    // Cole and Davie: the player to move loses if the ratio is between 1 and the golden one.
    ("euclid", "losing(euclid(a, b)) == (a < b and b * b - a * b < a * a)", "a=1..40 b=a..40"),
    // A prime heap can only be shared into ones, which ends the game.
    ("fair_shares", "value(fair_shares(p)) == 1", "'p in (2, 3, 5, 7, 11)'"),
    // Whinihan, Fibonacci Nim.
    ("fibonacci_nim", "losing(fibonacci_nim(n)) == (n in (1, 2, 3, 5, 8, 13, 21, 34))", "n=1..40"),
    // Albert and Nowakowski, Nim restrictions.
    (
        "greedy_nim",
        "losing(greedy_nim(*heaps)) == (heaps.count(max(heaps)) % 2 == 0)",
        "'heaps in product(range(1, 5), repeat=4)'",
    ),
    // The values of Grundy's game, OEIS A002188.
    ("grunt", "value(grunt(n)) == int('000102102102132132430'[n])", "n=0..20"),
    ("laskers_nim", "value(laskers_nim(n)) == n + (-1, 0, 0, 1)[n % 4]", "n=1..60"),
    ("mock_turtles", "value(mock_turtles(n)) == 2 * n + 1 - n.bit_count() % 2", "n=0..30"),
    // Moore: the player to move loses if each binary column adds up to a multiple of k + 1.
    (
        "moores_nim",
        "losing(moores_nim(*h)) == all(sum(x >> bit & 1 for x in h) % 3 == 0 for bit in (0, 1))",
        "'h in product(range(4), repeat=4)'",
    ),
    ("nimble", "value(nimble(a) + nimble(b)) == a ^ b", "a=0..9 b=0..9"),
    ("northcott", "value(northcott(a) + northcott(b)) == a ^ b", "a=0..6 b=0..6"),
    // Plambeck and Whitehead, The secrets of Notakto: on one board, only the centre wins.
    ("notakto", "losing(notakto({cell}), misere=True) == (cell == 4)", "cell=0..8"),
    ("prim", "value(prim(n)) == (0, 1, 0, 2, 0, 3, 0, 4, 0, 2, 0, 5, 0, 6, 0, 2)[n]", "n=0..15"),
    ("rims", "value(rims(n)) == n", "n=0..30"),
    ("ruler", "value(ruler(n)) == n & -n", "n=1..40"),
    (
        "silver_dollar",
        "value(silver_dollar(*c)) == c[1] - c[0] - 1 ^ c[3] - c[2] - 1",
        "'c in combinations(range(10), 4)'",
    ),
    ("staircase_nim", "losing(staircase_nim(a, b, c)) == (a == c)", "a=0..4 b=0..4 c=0..4"),
    // OEIS A030193.
    (
        "subtract_a_square",
        "losing(subtract_a_square(n)) == (n in (0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34, 39, 44))",
        "n=0..50",
    ),
    // Dudeney, The Canterbury Puzzles: the first card must be a 1, a 2 or a 5.
    (
        "thirty_one",
        "losing(thirty_one([4 - (i == k) for i in range(1, 7)], k)) == (k in (1, 2, 5))",
        "k=1..6",
    ),
    // The heaps of value 0 in the octal game 0.007 are larger by 2.
    ("treblecross", "losing(treblecross(n)) == (n in (6, 12, 22, 30))", "n=3..30"),
    ("turning_corners", "value(turning_corners(x, y)) == nim_product(x, y)", "x=0..9 y=0..9"),
    ("turning_turtles", "value(turning_turtles(n)) == n", "n=0..30"),
    ("welter", "value(welter(a, b)) == (a ^ b) - 1", "a=0..15 b=a+1..16"),
];

#[test]
fn a_theorem_is_cited_where_the_working_is_out_of_reach() {
    let solve = |position: &str| {
        let answer =
            crate::command::grundy(&format!("solve '{position}' --explain --limit 1 --json"))
                .json();
        assert_eq!(answer["explanation"]["theorems"].as_array().unwrap().len(), 1);
        assert_eq!(answer["explanation"]["workings"].as_array().unwrap().len(), 0);
        answer
    };
    assert_eq!(solve("staircase_nim(*range(1, 3000))")["outcome"], "P");
    assert_eq!(solve("prim(2**61 - 1)")["best_move"]["result"], "prim(2)");
}

#[test]
fn each_game_has_its_known_values() {
    for (game, claim, ranges) in KNOWN {
        assert!(claim.contains(&format!("({game}(")), "{claim}");
        grundy(&format!("check \"{claim}\" {ranges}")).text();
    }
}

#[test]
fn each_file_is_shipped_with_a_summary_and_a_known_answer() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/games")).unwrap();
    let mut files: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    assert_eq!(files.len(), KNOWN.len());
    let catalogue = grundy("games --json").json();
    for (file, (name, ..)) in files.iter().zip(KNOWN) {
        let games = catalogue["games"].as_array().unwrap();
        let game = games.iter().find(|game| game["name"] == *name).expect(name);
        let source = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
        assert_eq!(game["source"], source.trim_end());
        assert!(game["summary"].as_str().unwrap().ends_with('.'), "{game}");
    }
}

fn examples() -> Vec<(String, String)> {
    let catalogue = grundy("games --json").json();
    let shipped =
        catalogue["games"].as_array().unwrap().iter().filter(|it| it["source"].is_string());
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    shipped.map(|game| (text(&game["name"]), text(&game["example"]))).collect()
}

/// As separate parts, each of these sets of heads would win.
#[test]
fn a_coin_game_is_played_on_one_row_in_misere_play() {
    let door = "from grundy import game\nfrom grundy.games import mock_turtles\n\n\
        @game\ndef door():\n    yield mock_turtles(1, 2, 3)\n";
    let copy = include_str!("../../games/mock_turtles.py");
    let folder = Folder::new().with("door.py", door).with("copy.py", copy);
    for (arguments, outcome) in [
        ("'turning_turtles(2, 3)'", "P"),
        ("'mock_turtles(1, 2, 3)'", "P"),
        ("'mock_turtles(1, 2, 3)' -r copy.py", "P"),
        ("'door()' -r door.py", "N"),
    ] {
        let answer = folder.run(&format!("solve {arguments} --misere --json")).json();
        assert_eq!(answer["outcome"], outcome, "{arguments}");
    }
}

#[test]
fn a_theorem_serves_a_rule_that_moves_into_its_game_but_no_edited_copy() {
    let door = "from grundy import game\nfrom grundy.games import ruler\n\n\
        @game\ndef door(n):\n    yield ruler(*range(1, 1001))\n    yield ruler(n, 3 * n)\n\n\
        @game\ndef ring(n):\n    yield ring(1 - n)\n    if n:\n        yield ruler(400, 1200)\n";
    let edited = include_str!("../../games/ruler.py").replace("n - 1, 0, -1", "0");
    let folder = Folder::new().with("door.py", door).with("edited.py", edited);
    let solve = |arguments: &str| folder.run(&format!("solve {arguments} --json")).json();
    assert_eq!(solve("'door(400)' -r door.py")["best_move"]["to"], "ruler(400, 1200)");
    assert_eq!(solve("'ring(1)' -r door.py")["best_move"]["to"], "ruler(400, 1200)");
    assert_eq!(solve("'ruler(4)'")["value"], 4);
    assert_eq!(solve("'ruler(4)' -r edited.py")["value"], 1);
}

#[test]
fn a_theorem_gives_winning_moves_at_any_size_and_is_cited_in_normal_play() {
    let answer = grundy("solve 'ruler(*range(1, 1001))' --limit 1 --json").json();
    assert_eq!(answer["value"], 540);
    assert_eq!(answer["best_move"]["label"], "turn 489 to 512");
    let answer = grundy("solve 'moores_nim(10**17, 10**17, 10**18)' --json").json();
    assert_eq!(answer["best_move"]["to"], format!("moores_nim({0}, {0}, {0})", 10_u64.pow(17)));
    let cites =
        |flag| grundy(&format!("solve 'ruler(2, 4)' --explain {flag}")).text().contains("In Ruler");
    assert_eq!((cites(""), cites("--misere")), (true, false));
}

#[test]
fn a_negative_size_is_refused() {
    for (name, example) in examples() {
        let digit = example.find(|c: char| c.is_ascii_digit());
        let text = digit.map_or(format!("{name}({{-1}})"), |at| {
            format!("{}-{}", &example[..at], &example[at..])
        });
        grundy(&format!("solve '{text}'")).ending(2);
    }
}
