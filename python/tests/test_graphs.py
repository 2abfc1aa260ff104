import pickle

import grundy
import networkx as nx
import pytest
from grundy import solve
from grundy.games import geography, hackenbush, nim, node_kayles, token


class Node:
    def __str__(self):
        return "alike"


NODES = [(0, 1), 1, "1", Node(), Node(), frozenset({2}), 2.5, '<b>$"a, b"', 2**200, ""]
CHAIN = nx.path_graph(NODES, nx.DiGraph)


def test_a_networkx_graph_comes_out_with_its_own_nodes():
    labels = solve(CHAIN)
    assert all(ours is theirs for ours, theirs in zip(labels, NODES, strict=True))
    assert labels.losing == NODES[1::2]
    assert labels["1"] == grundy.Label("N", 1, 7)
    back = labels.to_networkx()
    assert list(back.edges) == list(CHAIN.edges) == list(grundy.graph(CHAIN).to_networkx().edges)
    assert back.nodes[NODES[3]] == {"outcome": "P", "value": 0, "remoteness": 6}
    assert labels.to_pandas().index.tolist() == NODES
    assert labels.to_numpy().tolist() == [1, 0] * 5


def test_moves_on_a_graph_name_its_nodes():
    for at, node in enumerate(NODES[:-1]):
        assert token(CHAIN, node).moves()[0].to.args[1] is NODES[at + 1]
    assert solve(geography(CHAIN, NODES[2])).best_move.to.args[1:] == (NODES[3], (NODES[2],))
    assert [it.args[1] for it in grundy.label(token(CHAIN, 2.5))] == NODES[6:]
    assert node_kayles(CHAIN, NODES[1:]).kwargs == {"removed": tuple(NODES[1:])}


def test_undirected_and_parallel_edges():
    assert (
        solve(node_kayles(nx.petersen_graph())).value == solve("node_kayles(petersen(5, 2))").value
    )
    assert solve(hackenbush(nx.MultiGraph([(0, 1), (0, 1)]), 0)).value == 0
    assert solve(nx.empty_graph(2)).losing == [0, 1]


@pytest.mark.parametrize("kind", [nx.DiGraph, nx.MultiDiGraph, nx.Graph, nx.MultiGraph])
def test_the_edges_of_networkx_are_pairs(kind):
    G = kind([(0, 1), (1, 2), (1, 2)])
    for edges in (G.edges, G.edges(), G.edges([0, 1])):
        assert grundy.graph(edges).arcs == grundy.graph(G).arcs != []
        assert grundy.graph(edges, directed=True).arcs == [(0, 1), (1, 2)]


def test_a_graph_from_a_file_is_pickled_with_its_arcs(tmp_path):
    (file := tmp_path / "g.dot").write_text("graph { b -- a; a -- b; a -- c; c -- c; d }")
    G = grundy.graph(file)

    @grundy.game
    def gate(_=object):
        yield geography(G, "a")

    parsed = grundy.Position(f"hackenbush(graph({str(file)!r}), 'b')")
    held = [G, token(G, "a"), hackenbush(G, "b"), node_kayles(G), parsed, gate().moves()[0].to]
    file.write_text("digraph { a -> b }")
    stored = pickle.dumps(held)
    file.unlink()
    assert pickle.loads(stored) == held
    assert [solve(it).value for it in pickle.loads(stored)[1:]] == [
        solve(it).value for it in held[1:]
    ]
    assert parsed.args[0] == G


def test_kernels_and_functions():
    assert grundy.kernel(CHAIN).kernel == set(NODES[1::2])
    assert grundy.kernel(CHAIN, check=NODES[1::2])
    assert grundy.kernel(CHAIN, check=NODES[7:]).inner_arc == tuple(NODES[7:9])
    assert not grundy.kernel(CHAIN, with_=["1"])
    assert grundy.kernel(CHAIN, with_=[1, NODES[7]], without=[NODES[4]])
    ring = nx.cycle_graph(4, nx.DiGraph)
    assert sorted(map(sorted, grundy.kernel(ring, all=True).kernels)) == [[0, 2], [1, 3]]
    assert not grundy.kernel(ring, limit=1).complete
    assert grundy.kernel(nx.Graph((n, ~n) for n in range(15_000)), count=True).count == 2**15_000
    assert grundy.kernel(nim(1, 2)).kernel == {nim(0, 0), nim(1, 1)}
    assert grundy.function(CHAIN).function == dict(zip(NODES, [1, 0] * 5, strict=True))
    assert grundy.function(ring, count=True).count == 2
    assert not grundy.function(grundy.cycle(3, directed=True))


def test_files_go_out_and_come_in_afresh(tmp_path, caplog):
    file = tmp_path / "it's $moves.dot"
    grundy.convert(grundy.graph([("a", "b")]), file)
    assert solve(file).losing == ["b"]
    before = token(grundy.graph(file), "a")
    assert pickle.loads(pickle.dumps(before)) == before
    grundy.convert(grundy.graph([("b", "a")]), file)
    assert [solve(it).value for it in (before, token(grundy.graph(file), "a"))] == [1, 0]
    assert grundy.graph(file, reverse=True).arcs == [("a", "b")]
    (tmp_path / "arcs.csv").write_text("source,target\n1,2\n")
    assert grundy.graph(tmp_path / "arcs.csv").arcs == [(1, 2)]
    assert "header" in caplog.text
    with pytest.raises(grundy.InputError, match=r"nowhere\.dot"):
        grundy.graph(tmp_path / "nowhere.dot")


def test_names_stay_text_in_a_notebook():
    shown = [
        solve(CHAIN)._repr_html_(),
        solve(token(CHAIN, 2.5))._repr_html_(),
        grundy.graph(CHAIN)._repr_svg_(),
        grundy.table("nim(len(s))", s=["<b>"])._repr_html_(),
    ]
    for page in shown:
        assert "<b>" not in page
        assert "&lt;b" in page
