//! What holds for every format: it reads back as it was written, and no damage makes it panic.

use std::collections::BTreeSet;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use proptest::prelude::*;

use super::testing::{arc_list, read_with};
use super::{Attribute, Export, Format};
use crate::base::{Budget, ErrorKind, Play, Result};
use crate::graph::{Graph, ReadOptions, Source, read};

const NAMES: [&str; 24] = [
    "a",
    "b",
    "7",
    "0",
    "1",
    "007",
    "-2",
    "=1+1",
    "@x",
    "nim(1, 2)",
    "New York",
    "é",
    "名",
    "it's",
    "say \"hi\"",
    "a\\b",
    "<b>&amp;",
    "#",
    "a,b",
    "x: y",
    "a -> b",
    "graph",
    "source",
    "[",
];

fn graphs() -> impl Strategy<Value = Graph> {
    let names = prop::sample::subsequence(&NAMES[..], 1..8).prop_shuffle();
    let pairs = prop::collection::vec(any::<[usize; 2]>(), 0..14);
    (names, pairs, any::<bool>()).prop_map(|(names, pairs, directed)| {
        let name = |pick: usize| names[pick % names.len()].to_owned();
        let pairs: Vec<_> = pairs.iter().map(|&[a, b]| (name(a), name(b))).collect();
        let vertices: Vec<_> = (0..names.len()).map(name).collect();
        Graph::from_pairs(&pairs, &vertices, directed, &Budget::new()).unwrap()
    })
}

fn written(graph: &Graph, format: Format) -> Result<Vec<u8>> {
    let attributes = &[
        Attribute { name: "outcome", is_number: false, of: &|_| Some("N".to_owned()) },
        Attribute { name: "value", is_number: true, of: &|v| (v > 0).then(|| v.to_string()) },
    ];
    let mut bytes = Vec::new();
    format.write(
        &Export { graph, attributes, play: Play::Normal, budget: &Budget::new() },
        &mut bytes,
    )?;
    Ok(bytes)
}

/// Each vertex with its successors, by name or else by their numbers from `first`.
fn shape(graph: &Graph, first: Option<u32>) -> BTreeSet<(String, BTreeSet<String>)> {
    let name = |v: &u32| first.map_or(graph.name(*v).into_owned(), |first| (first + v).to_string());
    let row = |v| (name(&v), graph.digraph().successors(v).iter().map(name).collect());
    graph.digraph().vertices().map(row).collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

proptest! {
    #![proptest_config(crate::base::testing::seeded(200))]

    #[test]
    fn what_is_written_is_recognised_and_read_back(graph in graphs()) {
        let has_loop = graph.digraph().arcs().any(|(from, to)| from == to);
        for format in Format::readable() {
            if format == Format::Graph6 && (has_loop || graph.is_directed()) {
                continue;
            }
            let bytes = match written(&graph, format) {
                Err(error) if format == Format::Adjlist && error.message().contains("cannot hold") => continue,
                bytes => bytes.unwrap(),
            };
            let text = String::from_utf8(bytes).unwrap();
            let options = match format {
                // Numbers for labels make it look like an edge list.
                Format::Tgf => ReadOptions { format: Some(format), ..ReadOptions::default() },
                _ => ReadOptions::default(),
            };
            let back = read_with(&text, &options).unwrap_or_else(|error| panic!("{text}\n{error}"));
            prop_assert_eq!(shape(&back.graph, None), shape(&graph, format.numbers_from()), "{}", text);
        }
    }

    #[test]
    fn mangled_bytes_never_panic(graph in graphs(), edits in prop::collection::vec(any::<(usize, u8, u8)>(), 1..5)) {
        const LIKELY: &[u8] = b"0129 \n\n\t\"'[]{}()<>,:;#%*&\\-.=~?a\xc3\xff";
        for format in Format::readable() {
            let Ok(mut bytes) = written(&graph, format) else { continue };
            for &(place, kind, byte) in &edits {
                let (at, byte) = (place % (bytes.len() + 1), LIKELY[usize::from(byte) % LIKELY.len()]);
                match kind % 5 {
                    0 => bytes.truncate(at),
                    1 | 2 => bytes.insert(at, byte),
                    _ => drop(bytes.splice(at..bytes.len().min(at + 1), (kind % 5 == 3).then_some(byte))),
                }
            }
            for format in [None, Some(format)] {
                match read_with(&bytes, &ReadOptions { format, ..ReadOptions::default() }) {
                    Ok(reading) => {
                        let digraph = reading.graph.digraph();
                        prop_assert!(digraph.arcs().all(|(_, to)| digraph.vertices().contains(&to)));
                    }
                    Err(error) => prop_assert!(!error.to_string().is_empty()),
                }
            }
        }
    }
}

#[test]
fn a_format_with_an_end_or_a_count_refuses_every_cut() {
    use Format::*;
    let graph = Graph::cycle(5, true, &Budget::new()).unwrap();
    for format in [Dot, GraphMl, Gexf, Gml, Json, Dimacs, MatrixMarket, Matrix, Digraph6] {
        let bytes = written(&graph, format).unwrap();
        let whole = arc_list(&read_with(&bytes, &ReadOptions::default()).unwrap().graph);
        let options = ReadOptions { format: Some(format), ..ReadOptions::default() };
        // A last cell that is empty stands for 0.
        for cut in (0..bytes.len()).filter(|&cut| format != Matrix || !bytes[..cut].ends_with(b","))
        {
            let found = read_with(&bytes[..cut], &options).map(|reading| arc_list(&reading.graph));
            assert!(found.ok().is_none_or(|arcs| arcs == whole), "{format:?} cut at {cut}");
        }
    }
}

#[test]
fn a_name_that_a_format_cannot_hold_is_refused() {
    for (format, name) in [
        (Format::Dot, "a\\"),
        (Format::GraphMl, "\x01"),
        (Format::Edges, "a\nb"),
        (Format::Edges, "1.0"),
        (Format::Csv, "'=a"),
        (Format::Matrix, "'=a"),
    ] {
        let graph = Graph::from_pairs(&[], &[name.to_owned()], true, &Budget::new()).unwrap();
        assert!(written(&graph, format).unwrap_err().message().contains("cannot hold"));
        let back = read_with(written(&graph, Format::Json).unwrap(), &ReadOptions::default());
        assert_eq!(back.unwrap().graph.name(0), name);
    }
}

#[test]
fn a_separator_inside_the_names_of_a_matrix_is_none() {
    for name in ["a;b", "a|b"] {
        let graph = read_with(format!("digraph {{\"{name}\" -> z -> w}}"), &ReadOptions::default());
        let text = written(&graph.unwrap().graph, Format::Matrix).unwrap();
        let back = read_with(text, &ReadOptions::default()).unwrap();
        assert_eq!(arc_list(&back.graph), format!("{name}>z z>w"));
    }
}

#[test]
fn gzip_is_unpacked_and_checked() {
    let options = ReadOptions::default();
    let packed = [gzipped(b"a b\n"), gzipped(b"b c\n")].concat();
    assert_eq!(arc_list(&read_with(&packed, &options).unwrap().graph), "a>b b>c");
    let refusal = |bytes: &[u8]| read_with(bytes, &options).err().unwrap().to_string();
    assert!(refusal(&packed[..packed.len() - 3]).contains("cut short"));
    let mut damaged = packed.clone();
    damaged[packed.len() - 6] ^= 1;
    assert!(refusal(&damaged).contains("damaged"));
}

#[test]
fn a_gzip_bomb_stops_at_the_memory_limit() {
    let bomb = gzipped(&[b' '; 1 << 20]).repeat(10_000);
    let source = Source::Stream { name: "g", reader: &mut &bomb[..] };
    let stop = read(source, &ReadOptions::default(), &Budget::new().with_memory(8 << 20)).err();
    assert_eq!(stop.unwrap().kind(), ErrorKind::Memory);
}
