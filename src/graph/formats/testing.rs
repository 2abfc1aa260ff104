//! What the tests of the readers share.

use crate::base::{Budget, Result};
use crate::graph::{Graph, ReadOptions, Reading, Source, read};

pub fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Reading> {
    read(Source::Stream { name: "g", reader: &mut bytes.as_ref() }, options, &Budget::new())
}

pub fn reading(text: &str) -> Reading {
    read_with(text, &ReadOptions::default()).unwrap_or_else(|error| panic!("{text}\n{error}"))
}

pub fn refusal(text: &str) -> String {
    match read_with(text, &ReadOptions::default()) {
        Ok(reading) => panic!("{text}\nwas read as {}", arc_list(&reading.graph)),
        Err(error) => error.to_string(),
    }
}

/// The arcs as `a>b`, and then the vertices that are in none.
pub fn arc_list(graph: &Graph) -> String {
    let digraph = graph.digraph();
    let arcs = digraph.arcs().map(|(a, b)| format!("{}>{}", graph.name(a), graph.name(b)));
    let lone = digraph.vertices().filter(|&v| digraph.arcs().all(|(a, b)| a != v && b != v));
    arcs.chain(lone.map(|v| graph.name(v).into_owned())).collect::<Vec<_>>().join(" ")
}

pub fn arcs(text: &str) -> String {
    arc_list(&reading(text).graph)
}

/// Each text must be refused at its line, for its cause.
pub fn assert_refused(cases: &[(&str, usize, &str)]) {
    for (text, line, cause) in cases {
        let error = refusal(text);
        assert!(error.contains(&format!("g:{line}:")) && error.contains(cause), "{text}\n{error}");
    }
}

/// Each text must give these arcs.
pub fn assert_read(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(arcs(text), *expected, "{text}");
    }
}
