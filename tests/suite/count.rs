//! `grundy count`.

use serde_json::json;

use crate::command::{Folder, grundy, json_lines};

const RULES: &str = "from grundy import game

@game
def halve(n):
    for left in range(n // 2, n):
        yield halve(left)

@game
def wild(n):
    if n >= 2:
        yield wild(n - 2)
    for left in range(1, n - 2):
        yield wild(left) + wild(n - 2 - left)
    if n >= 5:
        yield wild(n - 5)
";

/// Against the outcome of each sum of three, in a table.
#[test]
fn counts_are_those_of_solving_each_sum() {
    let folder = Folder::new().with("r.py", RULES);
    let families = [
        ("nim(@)", 1, 6),
        ("take(@, most=2)", 0, 6),
        ("subtraction(@, moves={2, 5})", 1, 8),
        ("wythoff(@, 2)", 0, 4),
        ("nim(@, @)", 0, 4),
        ("halve(@)", 0, 7),
        ("kayles(@)", 1, 7),
        ("dawsons_kayles(@) + nim(1)", 4, 10),
        ("wild(@)", 2, 9),
    ];
    type Keeps = fn([u64; 3]) -> bool;
    let kinds: [(&str, Keeps); 4] = [
        ("", |_| true),
        ("--unordered", |at| at.is_sorted()),
        ("--distinct", |[a, b, c]| a != b && b != c && a != c),
        ("--unordered --distinct", |[a, b, c]| a < b && b < c),
    ];
    for (family, first, last) in families {
        let [n, a, b, c] = ["n", "a", "b", "c"].map(|name| family.replace('@', name));
        let ranges = ["a", "b", "c"].map(|name| format!("{name}={first}..{last}")).join(" ");
        for shared in ["-r r.py --json", "-r r.py --json --misere"] {
            let table = format!("table '{a} + {b} + {c}' {ranges} --only outcome {shared}");
            let table = folder.run(&table).json();
            for (flags, keeps) in kinds {
                let [losing, winning] = ["P", "N"].map(|outcome| {
                    let rows = table["rows"].as_array().unwrap().iter();
                    let rows = rows.filter(|row| row["outcome"] == outcome);
                    rows.filter(|row| keeps([0, 1, 2].map(|at| row["at"][at].as_u64().unwrap())))
                        .count()
                });
                let sweep = "--each m --mod m 'm in (12, 10**30)'";
                let line = format!("count '{n}' n={first}..{last} --parts 3 {flags} {shared}");
                let counts = json_lines(folder.run(&format!("{line} {sweep}")).text());
                let counts = counts.iter().map(|it| [&it["losing"], &it["winning"]]);
                let expected = [[losing % 12, winning % 12], [losing, winning]];
                assert_eq!(json!(Vec::from_iter(counts)), json!(expected), "{line}");
            }
        }
    }
    let exact = grundy("count 0.77 n=1..7 --parts 30 --unordered --misere --json").json();
    let reduced =
        grundy("count 0.77 n=1..7 --parts 30 --unordered --misere --mod 360 --json").json();
    assert_eq!(exact["losing"].as_u64().unwrap() % 360, reduced["losing"]);
}

/// A condition makes the count go member by member.
#[test]
fn a_misere_period_stands_for_the_heaps_that_it_covers() {
    let count = |more: &str| grundy(&format!("count 0.77 {more} --parts 9 --misere --json"));
    assert_eq!(count("n=3..400").text(), count("n=3..400 --where True").text());
    assert!(count("n=1..10**18 --mod 10**9").json()["losing"].is_u64());
}

#[test]
fn nim_heaps_are_counted_in_a_range_of_any_length() {
    let run = grundy("count 'nim(n)' n=0..2**62-1 --parts 3 --json");
    let (losing, all) = (1u128 << 124, "98079714615416886934934209737619787751599303819750539264");
    assert!(run.text().starts_with(&format!("{{\"losing\":{losing},")), "{run:?}");
    let ones = grundy("count 'nim(n)' n=0..2**62-1 --parts 3 --misere --mod 10**18 --json").json();
    let total = ones["losing"].as_u64().unwrap() + ones["winning"].as_u64().unwrap();
    assert_eq!(total % 10u64.pow(18), all[all.len() - 18..].parse::<u64>().unwrap());
}

#[test]
fn the_number_of_parts_may_be_swept() {
    let sweep = "count 'nim(n)' k=0..2 n=1..3 --each k --parts k";
    let lines = json_lines(grundy(&format!("{sweep} --json")).text());
    assert_eq!(lines[2], json!({"at": {"k": 2}, "losing": 3, "winning": 6}));
    let csv = grundy(&format!("{sweep} --format csv"));
    assert_eq!(csv.text(), "k,losing,winning\n0,1,0\n1,0,3\n2,3,6\n");
}

#[test]
fn what_cannot_be_counted_is_refused_with_the_cause() {
    for (arguments, status, cause) in [
        ("'nim(n)' n=1..9 --parts 10**12", 3, "--mod"),
        ("'nim(n)' n=1..9 --parts 10**12 --mod 7 --unordered", 3, "up to 10^8 parts"),
        ("'nim(n)' n=1..9 --parts -1", 2, "from 0 up"),
        ("'nim(n)' n=1..9 --parts 2 --mod 0", 2, "from 1 up"),
        ("'nim(n)' n=1..9 --parts n", 2, "--each"),
        ("'nim(2**n)' n=1..40 --parts 2", 3, "too scattered"),
        ("'token(cycle(3), n)' n=0..2 --parts 2", 2, "cycle"),
        ("'token(cycle(3), n)' n=0..2 --parts 2 --misere", 2, "for ever"),
    ] {
        let run = grundy(&format!("count {arguments}"));
        assert!(run.ending(status).is_empty() && run.stderr.contains(cause), "{run:?}");
    }
}
