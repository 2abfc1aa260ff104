//! Kernels and Grundy functions of a target, whose vertices users know by name.

use hashbrown::HashMap;

use crate::base::error::abridged;
use crate::base::{Error, Result};
use crate::engines::kernel::{Conditions, Functions, Kernels, Solutions};
use crate::graph::Vertex;
use crate::planner::{GameGraph, Solver};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sought {
    Kernel,
    Function,
}

/// The kernels that meet the `conditions`, or else the Grundy functions.
pub(crate) fn solutions<'a>(
    solver: &Solver,
    sought: Sought,
    graph: &'a GameGraph,
    conditions: Conditions,
) -> Result<Box<dyn Solutions + 'a>> {
    let (digraph, play, budget) = (graph.digraph(), solver.play, &solver.budget);
    Ok(match sought {
        Sought::Kernel => Box::new(Kernels::meeting(conditions, digraph, play, budget)?),
        Sought::Function => Box::new(Functions::new(digraph, play, budget)?),
    })
}

/// The vertices of each of `texts`, which is one name if it can be, and otherwise a set.
pub(crate) fn each_named(
    solver: &mut Solver,
    graph: &GameGraph,
    texts: &[String],
) -> Result<Vec<Vertex>> {
    let mut vertices = Vec::new();
    for text in texts {
        vertices.extend(
            vertices_named(solver, graph, &[text]).or_else(|_| set_named(solver, graph, text))?,
        );
    }
    Ok(vertices)
}

/// The vertices of a set such as `a, b` or `{nim(0, 1), nim(1, 0)}`.
pub(crate) fn set_named(solver: &mut Solver, graph: &GameGraph, text: &str) -> Result<Vec<Vertex>> {
    let text = text.trim();
    let inside = |[open, close]: [char; 2]| text.strip_prefix(open)?.strip_suffix(close);
    vertices_named(solver, graph, &split_names(text)).or_else(|error| {
        match [['{', '}'], ['[', ']']].into_iter().find_map(inside) {
            Some(inside) => vertices_named(solver, graph, &split_names(inside)),
            None => vertices_named(solver, graph, &[text]).map_err(|_| error),
        }
    })
}

/// In a sum of games that split, several vertices can be the same position. It names them all.
fn vertices_named(
    solver: &mut Solver,
    graph: &GameGraph,
    names: &[impl AsRef<str>],
) -> Result<Vec<Vertex>> {
    if let GameGraph::Given(graph) = graph {
        return names.iter().map(|name| graph.vertex(name.as_ref())).collect();
    }
    let printed = |name: &_| {
        let name = AsRef::<str>::as_ref(name);
        solver.parse(name).map_or_else(|_| name.to_owned(), |position| position.to_string())
    };
    let names: Vec<_> = names.iter().map(printed).collect();
    let mut is_found: HashMap<_, _> = names.iter().map(|name| (&name[..], false)).collect();
    let (mut vertices, mut poller) = (Vec::new(), solver.budget.poller());
    for v in graph.digraph().vertices() {
        if let Some(is_found) = is_found.get_mut(&*graph.name(v)) {
            *is_found = true;
            vertices.push(v);
        }
        poller.tick()?;
    }
    let Some(stray) = names.iter().find(|name| !is_found[&name[..]]) else {
        return Ok(vertices);
    };
    let (stray, start) = (abridged(stray, 200), graph.name(0));
    Err(Error::input(format!("`{stray}` is no position that `{}` leads to", abridged(&start, 200))))
}

/// Splits at the commas outside brackets and quotes. An apostrophe within a name, as in `a'`, is no
/// quote, and a quote within quotes is doubled.
pub(crate) fn split_names(mut text: &str) -> Vec<String> {
    let mut names = Vec::new();
    while !text.trim().is_empty() {
        text = text.trim_start();
        let (name, length) = crate::graph::in_quotes(text).unwrap_or_else(|| {
            let mut depth = 0usize;
            let is_end = |c: char| {
                depth = (depth + usize::from("([{".contains(c)))
                    .saturating_sub(")]}".contains(c).into());
                depth == 0 && c == ','
            };
            let length = text.find(is_end).unwrap_or(text.len());
            (text[..length].trim_end().into(), length)
        });
        names.push(name.into_owned());
        text = text[length..].trim_start();
        text = text.strip_prefix(',').unwrap_or(text);
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_outer_commas_separate() {
        assert_eq!(split_names(" "), [""; 0]);
        assert_eq!(split_names("a', b',nim(1, 2) + x[3,4],"), ["a'", "b'", "nim(1, 2) + x[3,4]"]);
        assert_eq!(split_names(r#""a,b" , 'c', "say ""hi""""#), ["a,b", "c", "say \"hi\""]);
    }
}
