use std::fmt::Write;
use std::num::NonZero;

use proptest::prelude::*;

use crate::base::Budget;
use crate::graph::formats::testing::{arc_list, arcs, read_with, reading, refusal};
use crate::graph::{Format, ReadOptions, Source, read};

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    for text in [
        "a b\nb c",
        "a\tb\r\nb \t c\r\n",
        "  a   b  \n\n   \nb\tc\n",
        "a\u{a0}b\rb c\r",
        "a,b\nb,c\n,\n",
        "a , b,\nb , c,\n",
        "\"a\";\"b\"\n'b';“c”\n",
        "a|b\nb|c\n",
        "# moves\n% more\n// and more\na b # first\nb c // second\n",
        "\u{feff}Source;Target\r\na;b\r\n\r\nb;c\r\n",
        "sep=;\nfrom;to\na;b\nb;c\n",
        "weight,to_id,from_id\n1,b,a\n2,c,b\n",
        ",x,y\n0,a,b\n1,b,c\n",
        "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n",
        "Moves of my game\n\na b\nb c\n",
        "Moves of my game,,\n,,\nsource,target,cost\n,,kg\na,b,1\nb,c,\nTotal,,1\n",
        "Exported,2024-01-01\nUser,me\n\nsource,target\na,b\nsource,target\nb,c\n",
        "a b 1,5\nb c 2,5\n",
        "a;b;1,5\nb;c;2,5\n",
        "a b {'x': 1, 'y': 2}\nb c {}\n",
        "a b 3\nb c\n",
        "from,to,why\na,b,\"two\nlines\"\nb,c,\n",
        "| from | to |\n|---|---|\n| a | b |\n| b | c |\n",
        "|    | who | whom |\n|---:|:--|:--|\n|  0 | a | b |\n|  1 | b | c |\n",
        "  source target\n0      a      b\n1      b      c\n",
        "   0  1\n0  a  b\n1  b  c\n",
        "\"V1\" \"V2\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n",
        "state,move,next_state\na,1,b\nb,2,c\n",
        "# moves\n# source,target\na,b\nb,c\n",
        "a -> b\nb -> c\n",
        "a->b->c",
        "a>b, b>c",
        "My moves\na → b; c <- b # done\n",
        "\"a\" -> b [label=\"x, y\"];\nb --> c;\n",
    ] {
        assert_eq!(arcs(text), "a>b b>c", "{text}");
    }
}

#[test]
fn names_are_kept_as_written() {
    for (text, expected) in [
        ("New York,Boston\nBoston,San José\n", "New York>Boston Boston>San José"),
        ("New York\tBoston\n", "New York>Boston"),
        ("(0, 1) (0, 0)\n(1, 1) (0, 1)\n", "(0, 1)>(0, 0) (1, 1)>(0, 1)"),
        ("0,1 0,0\n1,1 0,1\n", "0,1>0,0 1,1>0,1"),
        ("nim(1, 2) -> nim(0, 2), nim(1, 1)\n", "nim(1, 2)>nim(0, 2) nim(1, 2)>nim(1, 1)"),
        ("\"a \"\"b\"\"\" it's\n", "a \"b\">it's"),
        ("007 7\n7 -7\n", "007>7 7>-7"),
        ("start 1\nstart 2\n1 3\n", "start>1 start>2 1>3"),
        ("start end\nstart a\na end\n", "start>end start>a a>end"),
        ("a b\nb c\n1 2\n2 3\n", "a>b b>c 1>2 2>3"),
        ("1 2\n2 end\n", "1>2 2>end"),
        ("30 4000000000\n10 30\n", "10>30 30>4000000000"),
        ("1 99999999999\n2 1\n", "1>99999999999 2>1"),
        ("1.0 2.0\n2 3.0e+00\n", "1>2 2>3"),
        ("from\tto\n-\t-\n1E+00\t２\n2\t1\n", "1>2 2>1"),
        ("é,a b\na\u{a0}b,e\u{301}\n", "é>a b a b>é"),
        ("source,target\n1,0.0\n0,-1.0\n-1,\n", "1>0 0>-1"),
        ("source,target\n...,#..\n#..,##.\n", "...>#.. #..>##."),
        ("...\t#..\n#..\t##.\n", "...>#.. #..>##."),
        ("from,to\n1,2\n#3,1\n", "1>2 #3>1"),
        ("1 2\n#2 3\n", "1>2"),
        ("v1 v2\nv3 v4\n", "v1>v2 v3>v4"),
        ("# Undirected graph: g.txt\n# FromNodeId\tToNodeId\n2\t1\n1\t0\n", "0>1 1>0 1>2 2>1"),
        ("% sym unweighted\n% 1 2 2\n1 2 1 99\n", "1>2 2>1"),
        ("start,1.0\n1,2.0\n2,\n", "start>1 1>2"),
        ("from,to\n'a',a\n", "'a'>a"),
        ("'q' q\nq 'a b'\n", "'q'>q q>a b"),
        ("q,'q'\n'q',r\n", "q>'q' 'q'>r"),
        ("'a' 'b'\n'b' 3\n", "a>b b>3"),
        ("a|b c|d\nc|d e\n", "a|b>c|d c|d>e"),
        ("a|b c\nc d|e\n", "a|b>c c>d|e"),
        ("1,2|1,1\n1,1|0,1\n", "1,2>1,1 1,1>0,1"),
        ("1 2,1 1\n1 1,0 1\n", "1 2>1 1 1 1>0 1"),
        ("Ann Lee,Math\nBob Ray,Math\n", "Ann Lee>Math Bob Ray>Math"),
        ("New York|Rome\nRome|San José\n", "New York>Rome Rome>San José"),
        ("0;1;1,5\n0;2;2,5\n", "0>1 0>2"),
        ("1.0 1.1\n", "1.0>1.1"),
        ("a,b\nc,\n'=1+1,a\n", "a>b =1+1>a c"),
        ("Source,Target,Type\n1,2,Undirected\n2,3,Directed\n", "1>2 2>1 2>3"),
        ("a -- b\nc\n", "a>b b>a c"),
    ] {
        assert_eq!(arcs(text), expected, "{text}");
    }
}

#[test]
fn a_first_row_is_a_count_only_if_it_is_true() {
    for (text, expected) in [
        ("4 2\n1 2\n2 3\n", "1>2 2>3 4"),
        ("4 2\n0 1\n1 2\n", "0>1 1>2 3"),
        ("3 2\n1 2 7\n2 3 9\n", "1>2 2>3"),
        ("My graph\n3 1\n1 2\n", "1>2 3"),
        ("2 0\n", "1 2"),
        ("4 3\n1 2\n2 3\n3 4\n", "1>2 2>3 3>4"),
        ("4 3\n2 1\n3 1\n4 2\n", "2>1 3>1 4>2"),
        ("4\n1 2\n2 3\n", "1>2 2>3 4"),
        ("4 3\n1 2\n2 3\n", "1>2 2>3 4>3"),
        ("3 2\n0 1\n1 3\n", "0>1 1>3 3>2"),
    ] {
        assert_eq!(arcs(text), expected, "{text}");
    }
    assert!(refusal("3000000000 1\n1 2\n").contains("too many"));
}

#[test]
fn flags_override_each_guess() {
    let with = |text: &str, options| arc_list(&read_with(text, &options).unwrap().graph);
    let header = |header| ReadOptions { header: Some(header), ..ReadOptions::default() };
    assert_eq!(with("2 1\n1 0\n", header(false)), "1>0 2>1");
    assert_eq!(with("from to\na b\n", header(false)), "from>to a>b");
    assert_eq!(with("x y\na b\n", header(true)), "a>b");
    assert_eq!(with("9 9\n1 2\n", header(true)), "1>2");
    let edges = ReadOptions { format: Some(Format::Edges), ..ReadOptions::default() };
    assert_eq!(with("1 2 3\n2 3\n4\n", edges), "1>2 2>3 4");
    let directed = |directed| ReadOptions { directed: Some(directed), ..ReadOptions::default() };
    assert_eq!(with("a b\nb b\n", directed(false)), "a>b b>b b>a");
    assert_eq!(with("graph { a -- b -- c -- b }", directed(true)), "a>b b>c c>b");
    assert_eq!(with("a b\n", ReadOptions { reverse: true, ..ReadOptions::default() }), "b>a");
}

#[test]
fn an_ambiguous_file_offers_its_readings_and_each_gives_its_graph() {
    let cases: &[(&[u8], &[&str])] = &[
        (b"4 3\n3 2\n2 1\n1 0\n", &["1>0 2>1 3>2", "1>0 2>1 3>2 4>3"]),
        (b"4 9\n1 2\n2 3\n", &["1>2 2>3", "1>2 2>3 4>9"]),
        (b"\"V1\",\"V2\"\n\"a\",\"b\"\n", &["a>b", "V1>V2 a>b"]),
        (b"0,1\na,b\n", &["a>b", "0>1 a>b"]),
        (b"0,1\n1,4\n", &["1>4", "0>1 1>4"]),
        (b"u,v\na,b\n", &["a>b", "u>v a>b"]),
        (b"person friend\nann bob\n", &["ann>bob", "person>friend ann>bob"]),
        (b"source,target\nsource,a\n", &["source>a", "source>target source>a"]),
        (b"state,move,after\n5,1,4\n", &["5>1", "5>4", "1>4"]),
        (b"state,move,after\na,1,b\n", &["a>1", "a>b", "1>b"]),
        (b"0,a,b\n1,b,c\n", &["0>a 1>b", "0>b 1>c", "a>b b>c", "0>a 0>b 1>b 1>c"]),
        (b"source target\n0 5 4\n1 4 3\n", &["0>5 1>4", "0>4 1>3", "4>3 5>4"]),
        (b".. #.\n#. ##\n", &["..>#.", "..>#. #.>##"]),
        (b"a,b\nb,c # d\n", &["a>b b>c", "a>b b>c # d"]),
        (b"a b\nNew York a\nb a\n", &["a>b b>a New>York New>a", "a>b b>a New>York"]),
        (b"a|b c\na|b d\n", &["a>b c a>b d", "a|b>c a|b>d"]),
        (b"a b 1,5\n", &["a b 1>5", "a>b"]),
        (b"a->b c\n", &["a>b c", "a->b>c"]),
        (b"1 2\n2 NaN\n", &["1>2 2>NaN"]),
        (b"a Gda\xf1sk\n", &["a>Gdañsk", "a>Gdańsk"]),
    ];
    for (text, expected) in cases {
        let shown = String::from_utf8_lossy(text);
        let error = read_with(text, &ReadOptions::default()).err().expect(&shown);
        let graphs = error.readings().iter().map(|reading| {
            let options = serde_json::from_value(reading["options"].clone()).unwrap();
            arc_list(&read_with(text, &options).unwrap_or_else(|error| panic!("{error}")).graph)
        });
        assert_eq!(Vec::from_iter(graphs), *expected, "{shown}");
    }
}

#[test]
fn what_is_skipped_is_said_and_a_plain_list_gets_no_note() {
    for (text, said) in [
        ("4 2\n1 2\n2 3\n", "line 1 is a count"),
        ("from,to\na,b\n", "line 1 is a header"),
        ("Some moves here\n\na b\n", "skipped as a title"),
        ("a b 1\n", "ignored 1 more column"),
        ("start a\na Start.\n", "`start` and `Start.` were read as two"),
    ] {
        assert!(reading(text).notes.concat().contains(said), "{text}: {:?}", reading(text).notes);
    }
    assert_eq!(reading("# moves\n1 2\n2 3\n").notes, [""; 0]);
}

#[test]
fn an_error_has_its_line_and_cause() {
    for (text, line, cause) in [
        ("a b\nc\nd e\n", 2, "two vertices"),
        ("1 2\n2 3\n3", 3, "two vertices"),
        ("a,b\nb,c\n,d\n", 3, "two vertices"),
        ("a,b\nb,c\nc d\n", 3, "separated by ','"),
        ("a - b\nb - c\n", 1, "is no arrow"),
        ("1 to 2\n2 to 3\n", 1, "is no arrow"),
        ("1 2 3\n2 3\n", 1, "`input_format: "),
        ("1 2\n2 3 4\n", 1, "`input_format: "),
        ("a b\nb c d\nc a\n", 2, "`input_format: "),
        ("start 5 4\n5 4\n4 3\n", 1, r#"input_format: "adjacency""#),
        ("a b\n\"b c\n", 2, "quote"),
        ("a -> b\nb ->\n", 2, "each side"),
        ("a -> b\nb c\n", 2, "no arrow"),
    ] {
        let error = refusal(text);
        assert!(error.contains(&format!("g:{line}:")) && error.contains(cause), "{error}");
    }
    assert!(refusal(" \n").contains("is empty"));
    assert!(refusal("source,target\n").contains("has no arcs"));
}

#[test]
fn threads_read_what_one_thread_reads() {
    for prefix in ["", "a_rather_long_name_"] {
        let mut text = String::new();
        for i in (1..60_000u64).take(if prefix.is_empty() { 60_000 } else { 20_000 }) {
            writeln!(text, "{prefix}{} {prefix}{}", i * i % 90_001, i * 7919 % 90_001).unwrap();
        }
        let [one, three] = [1, 3].map(|threads| {
            let budget = Budget::new().with_threads(NonZero::new(threads).unwrap());
            let source = Source::Stream { name: "g", reader: &mut text.as_bytes() };
            read(source, &ReadOptions::default(), &budget).unwrap().graph
        });
        assert_eq!(one.digraph(), three.digraph());
        assert!(one.digraph().vertices().all(|v| one.name(v) == three.name(v)));
    }
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(200))]

    #[test]
    fn numbered_rows_give_their_arcs(
        rows in prop::collection::vec((0..40u64, 0..40u64), 1..30),
        scale in prop::sample::select(&[1, 1001, 2_345_678, 99_999_999, 1 << 40][..]),
        separator in prop::sample::select(&[" ", "\t", ",", ";", "  ", ", "][..]),
        end in prop::sample::select(&["\n", "\r\n", " \n", "\n\n"][..]),
    ) {
        let mut rows: Vec<_> = rows.into_iter().map(|(a, b)| (a * scale, b * scale)).collect();
        let text: String = rows.iter().map(|(a, b)| format!("{a}{separator}{b}{end}")).collect();
        let options = ReadOptions { header: Some(false), format: Some(Format::Edges), ..ReadOptions::default() };
        let graph = read_with(text, &options).unwrap().graph;
        let number = |v| graph.name(v).parse::<u64>().unwrap();
        let mut found: Vec<_> = graph.digraph().arcs().map(|(a, b)| (number(a), number(b))).collect();
        found.sort_unstable();
        rows.sort_unstable();
        rows.dedup();
        prop_assert_eq!(found, rows);
    }
}
