//! `kernel`, `function` and `iccma`, as users run them.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::command::{Folder, grundy, json_lines};

const SQUARE: &str = "a b\nb c\nc d\nd a\n";

fn folder() -> Folder {
    Folder::new().with("square.txt", SQUARE).with("odd.txt", "s a\na b\nb c\nc a\n")
}

#[test]
fn counts_are_the_known_ones() {
    // OEIS A197048, A197054, A001608 and A000931.
    for (graph, count) in [
        ("grid(8, 8)", "2745186"),
        ("grid(10, 3)", "1326"),
        ("cycle(200)", "2658793989922287946990250"),
        ("path(100)", "1559831901918"),
        ("cycle(19, directed=True)", "0"),
        ("path(0)", "1"),
    ] {
        assert_eq!(
            grundy(&format!("kernel '{graph}' --count --json")).json(),
            json!({"count": count})
        );
    }
}

#[test]
fn conditions_and_limits_cut_the_list() {
    let kernels = |flags: &str| folder().run(&format!("kernel square.txt --json {flags}")).json();
    assert_eq!(kernels("--all"), json!({"kernels": [["a", "c"], ["b", "d"]]}));
    assert_eq!(kernels("--limit 2"), kernels("--all"));
    assert_eq!(kernels("--limit 1"), json!({"kernels": [["a", "c"]], "complete": false}));
    assert_eq!(kernels("--without a"), json!({"exists": true, "kernel": ["b", "d"]}));
    assert_eq!(kernels("--with a --with b"), json!({"exists": false}));
    let slip = folder().run("kernel square.txt --with e");
    assert!(slip.ending(2).is_empty() && slip.stderr.contains("no vertex `e`"));
}

#[test]
fn a_lack_is_explained() {
    let obstacle = json!({"part": ["a", "b", "c"], "odd_cycle": ["a", "b", "c"]});
    for command in ["kernel", "function"] {
        let answer = folder().run(&format!("{command} odd.txt --json")).json();
        assert_eq!(answer, json!({"exists": false, "obstacle": obstacle}));
    }
}

#[test]
fn only_endless_play_gets_the_warning() {
    for command in ["kernel", "function"] {
        assert!(folder().run(&format!("{command} square.txt")).text().contains("`grundy solve`"));
        assert!(folder().run(&format!("{command} square.txt --json")).stderr.contains("endless"));
        assert!(!grundy(&format!("{command} 'nim(2)'")).text().contains("endless"));
    }
}

#[test]
fn a_check_names_what_is_at_fault() {
    assert_eq!(
        folder().run("kernel square.txt --check a,b --json").json(),
        json!({"stable": false, "absorbing": false, "is_kernel": false, "inner_arc": ["a", "b"], "unabsorbed": "c"})
    );
    let check = |set: &str| grundy(&format!("kernel 'nim(1, 1)' --misere --json --check '{set}'"));
    assert_eq!(check("{nim(0,1), nim(1,0)}").json()["is_kernel"], true);
    assert_eq!(check("nim(0,1),nim(1,0),nim(0,0)").json()["removed"], "nim(0, 0)");
    assert!(check("nim(5, 5)").stderr.contains("no position that"));
}

#[test]
fn a_printed_kernel_passes_the_check() {
    let folder =
        Folder::new().with("g.json", r#"{"a,b": [], "it's": [], "(1, 2)": [], "\"": [], "(": []}"#);
    let run = folder.run("kernel g.json --all");
    let set = shlex::try_quote(run.text().lines().next().unwrap()).unwrap();
    assert_eq!(
        folder.run(&format!("kernel g.json --json --check {set}")).json()["is_kernel"],
        true
    );
}

#[test]
fn names_stay_text_in_csv() {
    let run = Folder::new().feed("function - --format csv", "x,=1+1\n");
    assert_eq!(run.text(), "function,vertex,value\n1,x,1\n1,'=1+1,0\n");
}

#[test]
fn the_census_of_labelled_digraphs_on_three_vertices() {
    let code = |bits: u32| {
        format!(
            "&B{}{}\n",
            char::from(63 + (bits >> 3) as u8),
            char::from(63 + (bits as u8 & 7) * 8)
        )
    };
    let stream: String = (0..512).filter(|bits| bits & 0b100_010_001 == 0).map(code).collect();
    // Only the two directed triangles have none.
    let summary = Folder::new().feed("kernel - --summary --json", &stream).json();
    assert_eq!(summary, json!({"graphs": 64, "with_kernel": 62}));
    let answers = json_lines(Folder::new().feed("kernel - --count --json", &stream).text());
    assert_eq!((answers.len(), &answers[63]), (64, &json!({"graph": "&B\\o", "count": "3"})));
    assert!(Folder::new().feed("solve -", &stream).stderr.contains("second graph"));
}

#[test]
fn a_stream_is_answered_as_it_comes_and_a_bad_line_is_named() {
    let folder = Folder::new();
    let mut child = folder.command("kernel -").spawn().unwrap();
    let (mut input, mut line) = (child.stdin.take().unwrap(), String::new());
    input.write_all(b"&BP_\n").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "&BP_: no kernel\n");
    input.write_all(b"&BP\n").unwrap();
    drop(input);
    let run = crate::command::Run::from(child.wait_with_output().unwrap());
    assert!(run.status == 2 && run.stderr.contains("standard input:2:"), "{run:?}");
}

#[test]
fn a_stopped_list_is_a_valid_document() {
    let run = grundy("kernel 'grid(20, 20)' --all --json --time 0.3");
    assert_eq!(json_lines(run.ending(3))[0]["complete"], false);
}

#[test]
fn iccma_answers_by_the_rules() {
    let folder = Folder::new()
        .with("two.af", "p af 4\n# comment\n1 2\n2 1\n2 3\n4 4\n1 4\n2 4\n")
        .with("none.af", "p af 1\n1 1\n")
        .with("attack.tgf", "a\nb\n#\na b\n")
        .with("attack.apx", "arg(a).\narg(b).\natt(a,b).\n");
    for (arguments, answer) in [
        ("--problems", "[CE-ST,DC-ST,DS-ST,EE-ST,SE-ST]\n"),
        ("-p CE-ST -f two.af", "2\n"),
        ("-p EE-ST -f none.af", "[]\n"),
        ("-p EE-ST -f attack.apx -fo apx", "[[a]]\n"),
        ("-p SE-ST -fo tgf -f attack.tgf", "[a]\n"),
        ("-p DC-ST -fo apx -f attack.apx -a a", "YES\n"),
        ("-p SE-ST -fo i23 -f none.af", "NO\n"),
        ("-p DC-ST -f two.af -a 3", "YES\nw 1 3\n"),
        ("-p DC-ST -f two.af -a 4", "NO\n"),
        ("-p DS-ST -f two.af -a 3", "NO\nw 2\n"),
        ("-p SE-ST -f none.af", "NO\n"),
        ("-p DS-ST -f none.af -a 1", "YES\n"),
        ("-p SE-ST -f attack.tgf", "w a\n"),
        ("-p SE-ST -f attack.apx", "w a\n"),
    ] {
        let run = folder.run(&format!("iccma {arguments}"));
        assert_eq!((run.text(), &*run.stderr), (answer, ""), "{arguments}");
    }
    assert!(folder.run("iccma -p DC-ST -f two.af").ending(2).is_empty());
}
