"""What networkx and pandas write is read exactly or refused, and they read what grundy writes."""

import json

import grundy
import networkx as nx
import pandas as pd
import pytest

ARCS = [(0, 1), (0, 2), (1, 2), (2, 3), (3, 1), (3, 4)]
NAMES = {
    "numbers": [0, 1, 2, 3, 4],
    "countdown": [4, 3, 2, 1, 0],
    "negative": [2, 1, 0, -1, -2],
    "letters": list("abcde"),
    "words": ["start", "left", "right", "middle", "end"],
    "boards": ["...", "#..", ".#.", "##.", "###"],
    "spaces": ["New York", "San José", "Łódź", "Rio de Janeiro", "Rome"],
    "tuples": [(2, 2), (2, 1), (1, 1), (1, 0), (0, 0)],
    "punctuation": ["a,b", 'say "hi"', "it's", "x: y", "<b>&"],
    "headings": ["source", "target", "from", "to", "weight"],
    "lookalikes": ["7", "007", "1e3", "true", "x"],
}
PLAIN = ["numbers", "negative", "letters", "words"]


def network(kind):
    return nx.DiGraph((NAMES[kind][a], NAMES[kind][b]) for a, b in ARCS)


def shape(vertices, arcs):
    return set(map(str, vertices)), {(str(a), str(b)) for a, b in arcs}


def dumped(data):
    return lambda graph, path: path.write_text(json.dumps(data(graph)))


def printed(text):
    return lambda graph, path: path.write_text(text(graph), encoding="utf-8")


def frame(graph):
    return nx.to_pandas_edgelist(graph)


def unnamed(graph):
    return pd.DataFrame(list(graph.edges))


WRITERS = {
    "edgelist": nx.write_edgelist,
    "weighted_edgelist": nx.write_weighted_edgelist,
    "adjlist": nx.write_adjlist,
    "multiline_adjlist": nx.write_multiline_adjlist,
    "gexf": nx.write_gexf,
    "gml": lambda graph, path: nx.write_gml(nx.relabel_nodes(graph, str), path),
    "graphml": nx.write_graphml,
    "pajek": nx.write_pajek,
    "node_link_data": dumped(nx.node_link_data),
    "adjacency_data": dumped(nx.adjacency_data),
    "cytoscape_data": dumped(nx.cytoscape_data),
    "pairs": dumped(lambda graph: list(graph.edges)),
    "dict_of_lists": dumped(lambda graph: {str(v): list(graph[v]) for v in graph}),
    "csv": lambda graph, path: frame(graph).to_csv(path),
    "csv_without_index": lambda graph, path: frame(graph).to_csv(path, index=False),
    "csv_without_names": lambda graph, path: unnamed(graph).to_csv(path),
    "tsv": lambda graph, path: frame(graph).to_csv(path, sep="\t"),
    "matrix": lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path),
    "string": printed(lambda graph: frame(graph).to_string()),
    "json_lines": printed(lambda graph: frame(graph).to_json(orient="records", lines=True)),
    **{
        f"json_{orient}": printed(lambda graph, orient=orient: frame(graph).to_json(orient=orient))
        for orient in ["columns", "index", "records", "split", "table", "values"]
    },
}
# These put names between blanks as they are, so some names cannot be told from the rest of a line.
UNQUOTED = ["edgelist", "weighted_edgelist", "adjlist", "multiline_adjlist", "string"]


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("kind", NAMES)
@pytest.mark.parametrize("writer", WRITERS)
def test_what_others_write_is_read_exactly_or_refused(writer, kind, tmp_path):
    graph, path = network(kind), tmp_path / "graph"
    WRITERS[writer](graph, path)
    try:
        found = grundy.graph(path)
    except grundy.InputError as error:
        assert kind not in PLAIN and (writer in UNQUOTED or kind == "headings"), error
        assert "` reads " in str(error) or "needs quotes" in str(error)
    else:
        assert shape(found.vertices, found.arcs) == shape(graph, graph.edges)


def from_csv(path):
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    return nx.DiGraph(list(table.itertuples(index=False, name=None)))


READERS = {
    "json": lambda path: nx.node_link_graph(json.loads(path.read_text(encoding="utf-8"))),
    "graphml": nx.read_graphml,
    "gexf": nx.read_gexf,
    "gml": nx.read_gml,
    "csv": from_csv,
    "adjlist": lambda path: nx.read_adjlist(path, create_using=nx.DiGraph),
    "edges": lambda path: nx.read_edgelist(path, create_using=nx.DiGraph),
}


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    ("to", "kind"),
    [(to, kind) for to in READERS for kind in (PLAIN if to in ("adjlist", "edges") else NAMES)],
)
def test_others_read_what_is_written(to, kind, tmp_path):
    graph, path = network(kind), tmp_path / "graph"
    grundy.convert(graph, path, to=to)
    found = READERS[to](path)
    assert shape(found, found.edges) == shape(graph, graph.edges)


def test_a_name_that_networkx_would_split_is_not_written(tmp_path):
    with pytest.raises(grundy.InputError, match="cannot hold"):
        grundy.convert(network("spaces"), tmp_path / "graph.adjlist")


def test_keywords_pick_a_reading(tmp_path):
    path = tmp_path / "moves.csv"
    path.write_bytes("stan;ruch;potem\nŁódź;1;Gdańsk\n".encode("cp1250"))
    with pytest.raises(grundy.InputError, match='encoding="windows-1250"'):
        grundy.graph(path)
    with pytest.raises(grundy.InputError, match='columns="stan,potem"'):
        grundy.graph(path, encoding="cp1250")
    found = grundy.graph(path, encoding="cp1250", columns=(1, 3), directed=False)
    assert found.arcs == [("Łódź", "Gdańsk"), ("Gdańsk", "Łódź")]
