//! Bad input gets exit status 2, no answer, and a message that names the cause.

use crate::command::Folder;

#[test]
fn each_mistake_is_named() {
    let folder = Folder::new().with("moves.txt", "start finish\n");
    let mistakes = [
        ("solve 'wytoff(3, 4)'", "did you mean `wythoff`"),
        ("solve wytoff", "wythoff(7, 9)"),
        ("solve 'take(9)'", "`take` needs `most`"),
        ("solve 'take(9, 3)'", "`most=3`"),
        ("solve 'octal(9, 0.77)'", "`code=0.77`"),
        ("solve 'race(0, 21, 4)'", "`target=21, most=4`"),
        ("solve 'subtraction(9, 1, 3, 4)'", "`moves={1, 3, 4}`"),
        ("solve 'chomp(4, 2, 2)'", "`chomp((4, 2, 2))`"),
        ("solve 'nim(1,000,000)'", "`1_000_000`"),
        ("solve \"token(graph('moves.txt'), start)\"", "`'start'`"),
        ("table 'nim(n)' n=0..5 --sum value", "`value(nim(n))`"),
        ("solve 'take(9, mots=3)'", "did you mean `most`"),
        ("solve 'take(9, n=1, most=3)'", "`n` twice"),
        ("solve 'take(9, most=0)'", "1 or more for `most`, not 0"),
        ("solve 'nim(-1)'", "not -1"),
        ("solve 'nim(2**63)'", "below 2**63"),
        ("solve 'nim([1, 2])'", "nim(*["),
        ("solve 'nim(10^18)'", "**"),
        ("solve 'subtraction(5, moves=[])'", "`moves` is empty"),
        ("solve 'subtraction(5, moves={0, 1})'", "1 or more"),
        ("solve 'corner(7, 6)'", "corner(rows=7, cols=6)"),
        ("solve \"token('moves.txt', 'start')\"", "graph('moves.txt')"),
        ("solve 'graph([(1, 2, 3)])'", "pairs"),
        ("solve move.txt", "did you mean `moves.txt`"),
        ("solve 'graph (1).dot'", "no file `graph (1).dot`"),
        ("solve moves.txt --from strat", "did you mean `start`"),
        ("solve 'nim(1)' --from a", "`--from`"),
        ("solve --batch nothing.txt", "nothing.txt"),
        ("solve 'nim(1)' -o nowhere/out.txt", "folder does not exist"),
        ("solve 'nim(1)' --memory 200", "500M"),
        ("table 'nim(n)'", "`n`"),
        ("table 'nim(n)' n=5..3", "n=3..5"),
        ("table 'nim(n)' n=1..2 n=1..3", "already has a range"),
        ("table 'nim(n - 3)' n=0..5", "at n=0"),
        ("table 'nim(n)' n=0..5 --sum 'n / 2'", "whole numbers"),
        ("table 'nim(a, b)' a=0..5 b=0..a --each b", "add `a` to `--each`"),
        ("table 'nim(n)' n=0..5 --each m", "`m` has no range"),
        ("play moves.txt", "--from"),
        ("games nym", "did you mean `nim`"),
    ];
    for (line, cause) in mistakes {
        let run = folder.run(line);
        assert_eq!(run.ending(2), "", "{line}");
        assert!(run.stderr.contains(cause), "{line}: {}", run.stderr);
    }
}
