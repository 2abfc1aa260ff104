"""The built-in games."""

from __future__ import annotations

import ast
import inspect
import json
from decimal import Decimal
from typing import Any

from . import _graphs, _native
from ._game import Game
from ._native import Position
from ._values import BUILT_IN, plain


class BuiltIn(Game[...]):
    """A game that is written in Rust, or in a rule file inside the library."""

    _form: str
    _callee: _native.Callee

    def __call__(self, /, *args: Any, **kwargs: Any) -> Position:
        graph = None
        if self._form.startswith(f"{self.__name__}(G,") and (args or "G" in kwargs):
            first, *rest = args or [kwargs.pop("G")]
            graph = _graphs.as_graph(first)
            args = (graph._digraph, *map(graph._term, rest))
            kwargs = {name: graph._term(value) for name, value in kwargs.items()}
        if isinstance(code := kwargs.get("code"), float):
            # As in a rule file, 0.77 is read as it is written.
            kwargs["code"] = f"{Decimal(str(code)):f}"
        position: Position = self._callee(plain(args), {k: plain(v) for k, v in kwargs.items()})
        return position if graph is None else Position(it._on(graph) for it in position.parts)

    @property
    def __signature__(self) -> inspect.Signature:
        # The text is the catalogue's own.
        parameters = self._form.removeprefix(self.__name__)[1:-1]
        return inspect.signature(eval(f"lambda {parameters}: None"))

    def __reduce__(self) -> str:
        return self.__name__


def _built_in(entry: dict[str, str]) -> BuiltIn:
    made = BuiltIn(0)
    made.__name__ = made.__qualname__ = entry["name"]
    made.__module__ = "grundy.games"
    summary = entry["summary"].rstrip(".")
    made.__doc__ = f"{summary[0].upper()}{summary[1:]}.\n\nExample: {entry['example']}"
    made._form, made._callee = entry["signature"], BUILT_IN.callee(entry["name"])
    return made


def _catalogue() -> dict[str, BuiltIn]:
    job = _native.Job("{}", [], _native.Memory(), lambda _: None, True)
    listing, _ = job.request("games", "{}")
    return {entry["name"]: _built_in(entry) for entry in json.loads(listing)["games"]}


GAMES = _catalogue()


def graph_of(part: Position) -> _graphs.Graph | None:
    """The graph that a part is played on, if its text would not give the same graph again."""
    if part._graph is not None or part._digraph is None:
        return part._graph
    graph = _graphs.Graph(part._digraph)
    return None if graph._file is None else graph


def call_of(part: Position) -> tuple[BuiltIn, tuple[Any, ...], dict[str, Any]]:
    """The call that a part of a built-in game prints as."""
    text, graph = repr(part), graph_of(part)
    call = ast.parse(text if graph is None else text.replace(repr(graph), "None", 1), mode="eval")
    assert isinstance(call.body, ast.Call)
    name, args, kwargs = _read_call(call.body)
    if graph is None and args and isinstance(args[0], _graphs.Graph):
        graph = args[0]
    if graph is not None:
        args = (graph, *map(graph._node_or_nodes, args[1:]))
        kwargs = {name: graph._node_or_nodes(value) for name, value in kwargs.items()}
    return GAMES[name], args, kwargs


def _read_call(call: ast.Call) -> tuple[str, tuple[Any, ...], dict[str, Any]]:
    kwargs = {str(it.arg): _read(it.value) for it in call.keywords}
    return ast.unparse(call.func), tuple(map(_read, call.args)), kwargs


def _read(node: ast.expr) -> Any:
    if isinstance(node, ast.Tuple | ast.Set):
        return (tuple if isinstance(node, ast.Tuple) else frozenset)(map(_read, node.elts))
    if isinstance(node, ast.Call):
        name, args, kwargs = _read_call(node)
        if name == "range":
            return range(*args)
        return frozenset() if name == "set" else getattr(_graphs, name)(*args, **kwargs)
    return ast.literal_eval(node)
