//! No run destroys a file that the user has.

use std::fs::{self, File};

use serde_json::Value;

use crate::command::{Folder, Run};

const RULES: &str =
    "from grundy import game\n@game\ndef r(n):\n    if n:\n        yield r(n - 1)\n";

fn contents(folder: &Folder) -> Vec<(String, Option<Vec<u8>>)> {
    folder
        .names()
        .into_iter()
        .map(|name| (name.clone(), fs::read(folder.path(&name)).ok()))
        .collect()
}

#[track_caller]
fn assert_refused(folder: &Folder, cause: &str, run: impl FnOnce() -> Run) {
    let before = contents(folder);
    let run = run();
    assert!(run.status == 2 && run.stderr.contains(cause), "{run:?}");
    assert_eq!(contents(folder), before);
}

#[test]
fn no_output_replaces_an_input() {
    let folder = (Folder::new().with("r.py", RULES).with("g.txt", "a b\n"))
        .with("batch", "nim(1)\ntoken(graph('g.txt'), 'a')\n")
        .with("old.partial", "a b\n");
    fs::hard_link(folder.path("g.txt"), folder.path("twin")).unwrap();
    folder.run("solve 'cram(2, 3)' --proof proof").text();
    for line in [
        "solve 'r(3)' -r r.py -o ./r.py",
        "solve 'cram(2, 3)' -r r.py --proof r.py",
        "games -r r.py -o r.py",
        "solve g.txt -o twin",
        "solve old.partial -o old",
        "solve \"node_kayles(graph('g.txt'))\" --proof twin",
        "solve g.txt --checkpoint twin",
        "solve --batch batch -o batch",
        "solve --batch batch -o g.txt",
        "verify proof -o proof",
        "kernel g.txt -o g.txt",
        "convert g.txt --to dot -o g.txt",
        "draw g.txt --format svg -o g.txt",
        "table \"token(graph('g.txt'), 'a') + nim(n)\" n=0..3 --each n -o g.txt",
    ] {
        assert_refused(&folder, "which this run reads", || folder.run(line));
    }
    assert_refused(&folder, "standard input", || {
        let graph = File::open(folder.path("g.txt")).unwrap();
        folder.command("solve - -o g.txt").stdin(graph).output().unwrap().into()
    });
}

#[test]
fn no_two_outputs_share_a_file() {
    let folder = Folder::new();
    fs::create_dir(folder.path("sub")).unwrap();
    for flags in [
        "-o x --proof sub/../x",
        "-o x --proof x.partial",
        "-o x --checkpoint ./x",
        "-o x --checkpoint x.partial",
        "--proof x --checkpoint x",
    ] {
        assert_refused(&folder, "for both", || folder.run(&format!("solve 'cram(2, 3)' {flags}")));
    }
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_devices_are_shared() {
    let folder = Folder::new().with("log", "earlier\n");
    std::os::unix::fs::symlink("x", folder.path("link")).unwrap();
    assert_refused(&folder, "for both", || folder.run("solve 'cram(2, 3)' -o x --proof link"));
    folder.run("table 'nim(n)' n=0..0 --format csv -o link").text();
    assert_eq!(folder.read("x"), "n,outcome,value\n0,P,0\n");
    folder.run("solve 'cram(2, 3)' -o /dev/null --proof /dev/null").text();

    let log = File::options().append(true).open(folder.path("log")).unwrap();
    folder.command("table 'nim(n)' n=0..0 --format csv -o log").stdout(log).status().unwrap();
    assert_eq!(folder.read("log"), "earlier\nn,outcome,value\n0,P,0\n");
}

#[test]
fn a_stopped_run_writes_beside_its_file() {
    for name in ["out.csv", "out.json", "out.txt", "out.tex"] {
        for ranges in ["n=0..10**15", "k=0..0 n=0..10**15 --each k"] {
            let (folder, partial) =
                (Folder::new().with(name, "precious"), format!("{name}.partial"));
            folder.run(&format!("table 'nim(n)' {ranges} --time 0.3 -o {name}")).ending(3);
            assert_eq!(folder.names(), [name, &partial]);
            assert_eq!(folder.read(name), "precious");
            if name == "out.json" {
                let document: Value = serde_json::from_str(&folder.read(&partial)).unwrap();
                assert_eq!(document["complete"], false);
            }
        }
    }
}

#[test]
fn only_a_finished_run_replaces_its_file() {
    let name = format!("{}.csv", "long".repeat(60));
    let folder = Folder::new().with(&name, "precious");
    assert_refused(&folder, "-1", || folder.run(&format!("table 'nim(5 - n)' n=0..9 -o {name}")));
    folder.run(&format!("table 'nim(n)' n=0..1 -o {name}")).text();
    assert_eq!(folder.read(&name), "n,outcome,value\n0,P,0\n1,N,1\n");
}

#[cfg(unix)]
#[test]
fn the_file_size_limit_is_an_error_that_leaves_nothing_behind() {
    let folder = Folder::new().with("out.csv", "precious");
    for line in [
        "table 'nim(n)' n=0..10**5 -o out.csv",
        "table 'nim(n)' n=0..999 -o out.csv",
        "solve 'officers(9999)' --checkpoint saved",
    ] {
        assert_refused(&folder, "too large", || folder.run_under("ulimit -f 2", line));
    }
}
