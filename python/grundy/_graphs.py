"""Graphs, which remember the user's own objects for their vertices."""

from __future__ import annotations

import ast
import os
import re
import sys
from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._display import optional
from ._errors import Error, InputError
from ._runner import Runner
from ._values import BUILT_IN, plain, spelt

if TYPE_CHECKING:
    import networkx


class Graph:
    """A directed graph. `grundy.graph` makes one, and so do `path`, `cycle` and the like.

    Wherever a graph is wanted, one of networkx will do too.
    """

    def __init__(self, digraph: _native.Digraph, nodes: dict[str, Any] | None = None) -> None:
        if not isinstance(digraph, _native.Digraph):
            raise TypeError("make a graph with `grundy.graph(...)`")
        self._digraph, self._given = digraph, nodes
        quoted = _FILE.match(self._notation)
        self._file = os.path.abspath(ast.literal_eval(quoted[1])) if quoted else None
        """The file that it was read from, if any."""

    @cached_property
    def _nodes(self) -> dict[str, Any]:
        """The vertices by the solver's names for them, in its order."""
        names = self._digraph.names()
        if self._given is not None:
            return {name: self._given[name] for name in names}
        are_numbers = all(map(_NUMBER.fullmatch, names))
        return dict(zip(names, map(int, names) if are_numbers else names, strict=True))

    @cached_property
    def _names(self) -> dict[Any, str]:
        return {node: name for name, node in (self._given or {}).items()}

    @cached_property
    def vertices(self) -> tuple[Any, ...]:
        """The objects that it was made of. In a file they are strings, or else all integers."""
        return tuple(self._nodes.values())

    @property
    def arcs(self) -> list[tuple[Any, Any]]:
        """Each arc once. An undirected edge is two."""
        vertices = self.vertices
        return [(vertices[tail], vertices[head]) for tail, head in self._digraph.arcs()]

    def to_networkx(self) -> networkx.DiGraph[Any]:
        """The same vertices and arcs."""
        made: networkx.DiGraph[Any] = optional("networkx").DiGraph()
        made.add_nodes_from(self.vertices)
        made.add_edges_from(self.arcs)
        return made

    def _name(self, node: Any) -> str:
        return self._names[node] if node in self._names else _name(node)

    def _term(self, value: Any) -> Any:
        """A vertex, or a collection of them, as the solver knows it."""
        try:
            if value in self._names:
                name = self._names[value]
                return int(name) if _NUMBER.fullmatch(name) else name
        except TypeError:
            pass
        is_collection = isinstance(value, Collection) and not isinstance(value, str)
        return tuple(map(self._term, value)) if is_collection else value

    def _node_or_nodes(self, term: Any) -> Any:
        if isinstance(term, tuple | frozenset):
            return type(term)(map(self._node_or_nodes, term))
        return self._nodes.get(str(term), term)

    def __repr__(self) -> str:
        return self._notation

    @cached_property
    def _notation(self) -> str:
        return str(self._digraph)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Graph):
            return NotImplemented
        return repr(self) == repr(other) and (self.vertices, self.arcs) == (
            other.vertices,
            other.arcs,
        )

    def __hash__(self) -> int:
        return hash(self._notation)

    def __reduce__(self) -> tuple[Any, ...]:
        # A file may change or be missing where the pickle is opened, and long text is slow to read.
        if self._file is None and len(self._notation) < 100_000:
            return _restore, (self._notation, self._given, ())
        return _from_snapshot, (self._notation, self._snapshot, self._given), {"_file": self._file}

    @cached_property
    def _snapshot(self) -> tuple[list[str], bytes, bytes]:
        return self._digraph.snapshot()

    def _repr_svg_(self) -> str | None:
        title = "graph" if len(repr(self)) > 60 else repr(self)
        try:
            with Runner({"time": 5}) as job:
                fields = {"target": job.constant(self._digraph), "title": title}
                return job.request("draw", fields, bytes.decode)
        except Error:
            return None


_NUMBER = re.compile("0|[1-9][0-9]{0,17}")
_FILE = re.compile(r"graph\(('[^']*')")


def _name(node: Any) -> str:
    if type(node) is int or isinstance(node, str):
        return str(node)
    return spelt(node) if isinstance(node, tuple | frozenset) else str(plain(node))


def is_graph(value: object) -> bool:
    networkx = sys.modules.get("networkx")
    return isinstance(value, Graph) or (networkx is not None and isinstance(value, networkx.Graph))


def as_graph(value: Any) -> Graph:
    if is_graph(value):
        return value if isinstance(value, Graph) else graph(value)
    advice = "; for a file or a list of pairs, write `grundy.graph(...)`"
    raise InputError(f"expected a graph, found `{type(value).__name__}`{advice}")


def graph(
    source: str
    | os.PathLike[str]
    | Iterable[tuple[Hashable, Hashable]]
    | Mapping[Any, Iterable[Hashable]]
    | networkx.Graph[Any],
    *,
    vertices: Iterable[Hashable] = (),
    directed: bool | None = None,
    input_format: str | None = None,
    header: bool | None = None,
    columns: str | tuple[str | int, str | int] | None = None,
    separator: str | None = None,
    comments: bool | None = None,
    encoding: str | None = None,
    reverse: bool = False,
) -> Graph:
    """The graph in a file, of a list of pairs, of a dict of successors, or of networkx.

    `vertices` goes with pairs, which are arcs unless `directed` is false or they are the `edges` of
    an undirected graph of networkx. The other keywords, and `directed` too, say how to read a file,
    as the flags of the same names do: `columns` holds two headings or two numbers from 1, and
    `header=False` is `--no-header`.

    >>> graph([("a", "b"), ("b", "c")]).arcs
    [('a', 'b'), ('b', 'c')]
    """
    vertices = list(vertices)
    reading = {
        "input_format": input_format,
        "header": header,
        "columns": columns if columns is None or isinstance(columns, str) else _joined(columns),
        "separator": separator,
        "comments": comments,
        "encoding": encoding,
        "reverse": reverse or None,
    }
    if isinstance(source, str | os.PathLike):
        if vertices:
            raise InputError("`vertices` goes with a list of pairs, not with a file")
        return _read(os.fspath(source), {**reading, "directed": directed})
    for name, value in reading.items():
        if value is not None:
            raise InputError(f"`{name}` goes with a file")
    if isinstance(source, Graph):
        return source
    if is_graph(source):
        network: Any = source
        return _of_pairs(list(network.edges()), list(network), network.is_directed(), True)
    if type(source).__module__ == "networkx.classes.reportviews":
        source, directed = _edge_view(source, directed)
    if isinstance(source, Mapping) and not isinstance(source, Set):
        source, vertices = _listed(source), [*source, *vertices]
    return _of_pairs(list(map(_pair, source)), vertices, directed is None or directed, False)


def _edge_view(view: Any, directed: bool | None) -> tuple[Any, bool | None]:
    """The pairs of `G.edges`, which is a mapping too, and whether they are arcs."""
    views = sys.modules[type(view).__module__]
    edges = views.EdgeView, views.EdgeDataView, views.MultiEdgeView, views.MultiEdgeDataView
    # Called, the view of a multigraph leaves out the keys.
    pairs = view() if isinstance(view, views.OutEdgeView) else view
    return pairs, not isinstance(view, edges) if directed is None else directed


def _listed(successors: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    for heads in successors.values():
        if isinstance(heads, str) or not isinstance(heads, Collection):
            raise InputError(f"`graph` needs a list of successors for each key, not {spelt(heads)}")
    return [(tail, head) for tail, heads in successors.items() for head in heads]


def _pair(pair: Any) -> tuple[Any, Any]:
    pair = plain(pair)
    if not isinstance(pair, tuple | list) or len(pair) != 2:
        raise InputError(f"`graph` needs pairs such as ('a', 'b'), not {spelt(pair)[:60]}")
    return pair[0], pair[1]


def _joined(columns: Iterable[str | int]) -> str:
    return ",".join(map(str, columns))


def _read(file: str, options: Mapping[str, object]) -> Graph:
    return _evaluate(f"graph({spelt(file)})", options)


def _evaluate(notation: str, options: Mapping[str, object]) -> Graph:
    with Runner(options) as job:
        found: Graph = job.start().target(notation)
    return found


# Stored pickles name the next two functions, and say how a file was read by flags.
def _restore(notation: str, nodes: dict[str, Any] | None, reading: tuple[str, ...]) -> Graph:
    flags = (flag.removeprefix("--").partition("=") for flag in reading)
    found = _evaluate(notation, {name.replace("-", "_"): it or True for name, _, it in flags})
    found._given = nodes
    return found


def _from_snapshot(
    notation: str, snapshot: tuple[list[str], bytes, bytes], nodes: dict[str, Any] | None
) -> Graph:
    return Graph(_native.Digraph(notation, snapshot), nodes)


def _of_pairs(
    pairs: list[tuple[Any, Any]], vertices: list[Any], directed: bool, keeps_apart: bool
) -> Graph:
    """As in a rule file, `1` and `'1'` are one vertex, unless it `keeps_apart` all nodes."""
    nodes: dict[str, Any] = {}
    terms: dict[Any, Any] = {}
    for node in dict.fromkeys([*vertices, *(end for pair in pairs for end in pair)]):
        name, is_data = _name(node), type(node) in (int, str) and len(str(node)) < 38
        if name in nodes and (keeps_apart or not is_data or type(nodes[name]) not in (int, str)):
            is_data = False
            while name in nodes:
                name += f" #{len(terms)}"
        nodes.setdefault(name, node)
        terms[node] = node if is_data else name
    arcs = [(terms[tail], terms[head]) for tail, head in pairs]
    rules = {"vertices": [terms[node] for node in vertices], "directed": bool(directed)}
    return Graph(BUILT_IN.callee("graph")((arcs,), rules)._digraph, nodes)


def _named(name: str, *args: int, **kwargs: bool) -> Graph:
    made: Graph = BUILT_IN.callee(name)(plain(args), kwargs)
    return made


def path(n: int, *, directed: bool = False) -> Graph:
    """The vertices 0 to `n - 1` in a row."""
    return _named("path", n, directed=directed)


def cycle(n: int, *, directed: bool = False) -> Graph:
    """The vertices 0 to `n - 1` in a ring."""
    return _named("cycle", n, directed=directed)


def grid(rows: int, cols: int) -> Graph:
    """A rectangular grid, numbered from 0 row by row."""
    return _named("grid", rows, cols)


def petersen(n: int, k: int) -> Graph:
    """The generalised Petersen graph: a ring of `n`, joined to a star with steps of `k`."""
    return _named("petersen", n, k)


def queens(n: int) -> Graph:
    """The squares of an `n` by `n` board, joined where a queen can move."""
    return _named("queens", n)
