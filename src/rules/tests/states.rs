//! What tells states apart, and what is done with huge ones.

use std::sync::Arc;

use super::{NoOracle, Start, load};
use crate::base::{Budget, Play};
use crate::graph::Graph;
use crate::position::Term;
use crate::rules::{Context, Evaluator, Role};

const RULES: &str = "
from grundy import game

@game
def on(graph, *, other=None):
    return

@game
def nest(t, n):
    if n:
        yield nest((t, t), n - 1)
";

/// The graph of a file that has these arcs at the moment.
fn read(arcs: &[(&str, &str)]) -> Term {
    let arcs = Vec::from_iter(arcs.iter().map(|&(a, b)| (a.to_owned(), b.to_owned())));
    let graph = Graph::from_pairs(&arcs, &[], true, &Budget::new()).unwrap();
    Term::Graph(Arc::new(graph.with_notation("graph('moves.txt')".into())))
}

#[test]
fn graphs_of_one_notation_are_equal_only_with_the_same_contents() {
    let (scope, budget) = (load(RULES), Budget::new());
    let cx = &mut Context { oracle: &mut NoOracle, play: Play::Normal, budget: &budget };
    for (arcs, is_same) in [
        (&[("a", "b")][..], true),
        (&[("a", "b"), ("b", "a")], false),
        (&[("a", "c")], false),
        (&[("a", "b"), ("a", "b")], false),
    ] {
        let graphs = [read(&[("a", "b")]), read(arcs)];
        for (a, b) in [("G", "H"), ("on(G)", "on(H)"), ("on(0, other=G)", "on(0, other=H)")] {
            let text = format!(
                "({a} in tuple([{b}]), len({{{a}, {b}}})) == {}",
                if is_same { "(True, 1)" } else { "(False, 2)" }
            );
            let claim = scope.compile(&text, &["G".into(), "H".into()], Role::Claim).unwrap();
            let holds = Evaluator::new(&scope).truth(&claim, &graphs, cx).unwrap();
            assert!(holds, "{text} for {arcs:?}");
        }
    }
}

#[test]
#[cfg(feature = "jit")]
fn the_compiler_gives_up_on_a_doubling_state_while_it_is_small() {
    let start = Start::new(&load(RULES), "nest((((((0,) * 2,) * 2,) * 2,) * 2,) * 2, 0)");
    let mut compiler = crate::rules::jit::Compiler::new(start.module.clone(), Play::Normal);
    assert_eq!(start.compiled(&mut compiler).unwrap(), None);
    assert!(compiler.methods().concat().contains("`nest` has no table"));
}

#[test]
fn a_message_shows_only_the_start_of_a_huge_state() {
    let start = Start::new(&load(RULES), "nest(((0,) * 1000,) * 1000, 0)");
    let brief = crate::base::game::brief(&*start.module, &start.state);
    assert_eq!(brief, format!("nest((({}...", &"0, ".repeat(40)[..113]));
}
