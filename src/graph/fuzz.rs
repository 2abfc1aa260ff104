//! The body of the fuzz targets for graph files.

use std::time::Duration;

use super::{Contents, Export, Format, Graph, ReadOptions, Reading, Source, open, read};
use crate::base::{Budget, Play, Result};

/// Reads `bytes` in the format of this name, or else in the one that they look like.
///
/// # Panics
///
/// If a reader does, or if a graph that was read does not survive being written and read again.
pub fn exercise_reader(format: Option<&str>, bytes: &[u8]) {
    let format = format.map(|name| Format::named(name).expect("a target names a format"));
    let options = ReadOptions { format, ..ReadOptions::default() };
    let budget = Budget::new().with_memory(64 << 20).with_time(Duration::from_secs(2));
    if let Err(error) = exercise(bytes, &options, &budget) {
        assert!(!error.to_string().contains('\x1b'), "a message could drive a terminal");
    }
}

fn exercise(mut bytes: &[u8], options: &ReadOptions, budget: &Budget) -> Result<()> {
    match open(Source::Stream { name: "input", reader: &mut bytes }, options, budget)? {
        Contents::One(reading) => round_trip(&reading.graph, budget),
        Contents::Many(mut stream) => {
            while let Some(graph) = stream.next_graph(budget)? {
                round_trip(&graph, budget)?;
            }
            Ok(())
        }
    }
}

fn round_trip(graph: &Graph, budget: &Budget) -> Result<()> {
    /// A few bytes can declare millions of vertices, which would only slow the fuzzer.
    const LARGEST: usize = 200;
    let digraph = graph.digraph();
    if digraph.vertex_count() > LARGEST {
        return Ok(());
    }
    let mut text = Vec::new();
    Format::Json
        .write(&Export { graph, attributes: &[], play: Play::Normal, budget }, &mut text)?;
    let source = Source::Stream { name: "copy", reader: &mut &text[..] };
    let Reading { graph: copy, .. } = read(source, &ReadOptions::default(), budget)
        .inspect_err(|error| assert!(error.is_stop(), "the copy is refused: {error}"))?;
    assert_eq!(copy.digraph().reversed(budget)?, digraph.reversed(budget)?);
    assert!(digraph.vertices().all(|v| copy.name(v) == graph.name(v)));
    Ok(())
}
