//! Laws that are proved for all positions: `check`, `pattern`, and their proofs.

use serde_json::{Value, json};

use crate::command::{Folder, Run};

const RULES: &str = include_str!("../data/theorems.py");

fn folder() -> Folder {
    Folder::new().with("r.py", RULES)
}

fn run(line: &str) -> Run {
    folder().run(&format!("{line} -r r.py"))
}

fn answer(line: &str, status: i32) -> Value {
    serde_json::from_str(run(&format!("{line} --json")).ending(status)).unwrap()
}

#[test]
fn a_claim_is_proved_for_ranges_with_no_end() {
    for line in [
        "'value(rook(a, b)) == a ^ b' a=0.. b=0..",
        "'losing(rook(a, b)) == (a == b)' a=2.. b=a.. --misere",
        "'losing(rook(a, b), misere=True) == losing(rook(a, b))' a=0.. b=0.. --where 'a + b > 2'",
        "'value(steps(n, most=k)) == n % (k + 1)' n=0.. k=1..4",
        "'value(steps(n, most=2)) < 3' n=0..10**18",
        "'n // 2 + (n + 1) // 2 == n' n=-5..",
    ] {
        let expected = json!({"holds": true, "status": "proved", "counterexamples": []});
        assert_eq!(answer(&format!("check {line}"), 0), expected, "{line}");
    }
}

#[test]
fn the_first_counterexample_is_found_however_far_out() {
    let found = answer("check 'value(late(n)) == n % 3' n=0..", 1);
    let first = json!({"at": {"n": 3_000_000_000_000_u64}, "left": 3, "right": 0});
    assert_eq!((&found["counterexamples"], &found["first"]), (&json!([first]), &json!(true)));
    let all = run("check 'losing(rook(a, b)) == (a == b)' a=0.. b=a.. --misere --all");
    let lines: Vec<_> = all.ending(1).lines().collect();
    assert_eq!((lines.len(), lines[3]), (4, "There is no other counterexample."), "{all:#?}");
}

#[test]
fn what_is_not_proved_says_why_and_how_far_it_held() {
    let found = answer("check 'value(squares(n)) <= n' n=0.. --time 0.5", 3);
    assert!(found["obstacle"].as_str().unwrap().starts_with("`k * k <= n` at r.py:"), "{found}");
    assert!(found["checked"].as_u64() > Some(0) && found.get("holds").is_none(), "{found}");
    assert_eq!(found["complete"], false);
    let refuted = answer("check 'value(squares(n)) <= 2' n=0..", 1);
    assert_eq!(refuted["counterexamples"][0]["at"], json!({"n": 25}));
}

#[test]
fn a_claim_that_fails_with_an_error_far_out_is_not_proved() {
    let failed = run("check '1 // (n != 10**12) == 1' n=0..");
    failed.ending(2);
    assert!(failed.stderr.contains("n=1000000000000"), "{failed:#?}");
}

#[test]
fn pattern_prefers_a_formula_and_leaves_out_what_follows() {
    let text = run("pattern 'rook(a, b)'");
    let law =
        "The values follow a formula, proved for all positions:\n  value(rook(a, b)) == a ^ b\n";
    assert!(text.text().ends_with(law), "{text:#?}");
}

#[test]
fn a_law_with_no_formula_is_an_automaton() {
    let found = answer("pattern 'doubling(n, most)' --only outcome", 0);
    let law = &found["patterns"][0];
    assert_eq!(
        json!([law["kind"], law["numeration"], law["status"]]),
        json!(["automaton", "Fibonacci", "proved"])
    );
    assert!(law["claim"].as_str().unwrap().ends_with("the Zeckendorf form of n"), "{law}");
    let folder = folder();
    folder.run("pattern 'doubling(n, most)' -r r.py -o law.dot").text();
    assert_eq!(folder.read("law.dot").matches("circle]").count(), law["states"]);
    folder.run("pattern 'doubling(n, most)' -r r.py -o law.svg").text();
    assert!(folder.read("law.svg").contains("Fibonacci digits"));
}

#[test]
fn the_explanation_has_the_three_steps() {
    let explained = run("check 'losing(rook(a, b)) == (a == b)' a=0.. b=0.. --explain");
    for step in ["Each move makes a + b smaller", "No move joins two", "has a move to a good one"] {
        assert!(explained.text().contains(step), "{explained:#?}");
    }
}

const PROVED: [&str; 6] = [
    "check 'value(rook(a, b)) == a ^ b' a=0.. b=0..",
    "check 'value(lasker(n)) == n + (n % 4 == 3) - (n % 4 == 0)' n=1..",
    "check 'value(half(2 * n + 1)) == value(half(n))' n=0..",
    "check 'value(divisor(n)) == v2(n) + 1' n=1..",
    "pattern 'steps(n, most=2)' --misere",
    "pattern 'doubling(n, most)' --only outcome",
];

#[test]
fn a_proof_is_valid_for_its_rules_and_for_no_others() {
    let changes = [
        ("range(a)", "range(a == 10**12, a)"),
        ("range(1, n // 2 + 1):  # split", "range(2, n // 2 + 1):"),
        ("range(1, n // 2 + 1):  # half", "range(1, n // 2 + (n != 10**9)):"),
        ("n % d == 0", "n % d < 2"),
        ("min(n, most) + 1):  # steps", "min(n, most + (n > 10**15)) + 1):"),
        ("2 * k", "3 * k"),
    ];
    for (line, (from, to)) in PROVED.into_iter().zip(changes) {
        let folder = folder().with("other.py", RULES.replace(from, to));
        folder.run(&format!("{line} -r r.py --proof p")).text();
        assert_eq!(folder.run("verify p -r r.py --json").json()["valid"], true, "{line}");
        assert!(folder.run("verify p -r other.py").ending(1).contains("not valid"), "{line}");
    }
}

#[test]
fn a_false_claim_leaves_no_proof() {
    let folder = folder();
    folder.run("check 'value(late(n)) == n % 3' n=0.. -r r.py --proof p").ending(1);
    assert_eq!(folder.names(), ["r.py"]);
}

#[test]
fn a_stored_proof_of_version_1_verifies() {
    let sample = include_str!("../data/law_1.proof");
    let verify = |text: &str| folder().with("p", text).run("verify p -r r.py --json");
    let verdict = verify(sample).json();
    assert_eq!(verdict["theorems"], json!(["For all a >= 0, b >= 0: value(rook(a, b)) == a ^ b"]));
    verify(&sample.replace("a ^ b", "a | b")).ending(1);
    verify(&sample[..sample.len() / 2]).ending(1);
    let newer = verify(&sample.replace("\"version\":1", "\"version\":2"));
    assert!(newer.status == 2 && newer.stderr.contains("newer version"), "{newer:#?}");
}

#[test]
#[ignore = "needs MONA: apt-get install mona"]
fn mona_agrees_with_each_proof_and_with_no_mutant() {
    let is_valid = |program: &str| {
        let folder = Folder::new().with("p.mona", program);
        let run = std::process::Command::new("mona").arg("-q").arg(folder.path("p.mona")).output();
        Run::from(run.expect("MONA is installed")).text().contains("Formula is valid")
    };
    for line in &PROVED[..5] {
        let folder = folder();
        folder.run(&format!("{line} -r r.py --proof p.mona")).text();
        let program = folder.read("p.mona");
        assert!(is_valid(&program), "{line}");
        assert!(!is_valid(&program.replace("ex2 C: 0 notin C", "ex2 C: 0 in C")), "{line}");
    }
    let refused = run(&format!("{} --proof p.mona", PROVED[5]));
    assert!(refused.status == 2 && refused.stderr.contains("only base 2"), "{refused:#?}");
}

/// Each row has a command, and what it proves: a formula, or the numeration and size of an automaton.
#[test]
#[ignore = "takes a minute in a debug build"]
fn the_table_of_proved_laws_in_the_manual_is_true() {
    let page = include_str!("../../docs/patterns.md").split_once("## Proved laws").unwrap().1;
    let rules = page.split_once("$ cat board.py\n").unwrap().1.split_once("```").unwrap().0;
    let rows: Vec<_> = page.lines().filter_map(|row| row.split_once("| `grundy ")).collect();
    assert!(rows.len() >= 30, "{}", rows.len());
    let folder = Folder::new().with("board.py", rules);
    for (_, row) in rows {
        let (line, shown) = row.split_once("` | ").unwrap();
        if let Some(formula) = shown.strip_prefix('`') {
            let formula = formula.split_once('`').unwrap().0.replace("\\|", "|");
            let [_, family, flags] = line.split('"').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            folder
                .run(&format!("check 'losing({family}) == ({formula})' a=0.. b=0.. {flags}"))
                .text();
        } else {
            folder.run(&format!("{line} -o law.dot")).text();
            let (dot, (numeration, rest)) =
                (folder.read("law.dot"), shown.split_once(", ").unwrap());
            let states = format!("{} states", dot.matches("circle]").count());
            assert!(dot.contains(numeration) && rest.starts_with(&states), "{line}: {dot}");
        }
    }
}
