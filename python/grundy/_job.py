"""One question to the solver, with the Python games that it names."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from types import FrameType, FunctionType
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _game, _native
from ._catalogue import BuiltIn, graph_of
from ._errors import Error, InputError
from ._game import Game
from ._graphs import Graph, as_graph, is_graph
from ._native import Position
from ._reads import reached
from ._runner import Fields, File, Runner, worker_context
from ._subset import Compiled, OutsideSubsetError, compiled, silent_mistake
from ._values import BUILT_IN, plain

if TYPE_CHECKING:
    import networkx

T = TypeVar("T")
Target: TypeAlias = "Position | Graph | networkx.Graph[Any] | File"

CALLED = re.compile(r"(?<![\w.])([^\W\d]\w*)\s*\(")


def run(
    work: Callable[[Job], T], settings: Fields | None = None, memory: _native.Memory | None = None
) -> T:
    """Does `work` with compiled rules, and again in Python if those fail.

    Python then either goes further, as with big integers, or raises with a traceback.
    """
    with Job(settings or {}, memory) as job:
        try:
            return work(job)
        except InputError as error:
            if not job.is_run_again(error):
                raise
            files = [it.file for it in job.compiled_games()]
            if (mistake := silent_mistake(str(error), files)) is not None:
                raise mistake from None
            reason = str(error).partition("\n")[0]
    with Job(settings or {}, memory, f"the compiled rule stopped: {reason}") as job:
        return work(job)


class Job(Runner):
    def __init__(
        self, settings: Fields, memory: _native.Memory | None, refusal: str | None = None
    ) -> None:
        super().__init__(settings, memory)
        self.callback_reason: str | None = None
        self._refusal = refusal
        self._plans: dict[int, tuple[Game[...], Compiled | str]] = {}
        self._inputs: list[object] = []
        """The positions, graphs and functions that it was given."""

    def is_run_again(self, error: object) -> bool:
        return isinstance(error, InputError) and bool(self.compiled_games())

    def compiled_games(self) -> list[Compiled]:
        return [plan for _, plan in self._plans.values() if isinstance(plan, Compiled)]

    def protect_inputs(self) -> None:
        """Has the solver refuse to write over the files that the graphs and rules came from."""
        for file in set(_files_of(self._inputs)):
            self.start().declare_input(file)

    def _plan(self, game: Game[...]) -> Compiled | str:
        if id(game) not in self._plans:
            try:
                self._plans[id(game)] = game, self._refusal or compiled(game)
            except OutsideSubsetError as reason:
                self._plans[id(game)] = game, f"`{game.__name__}` is not compiled: {reason}"
        return self._plans[id(game)][1]

    def _fall_back(self, reason: str) -> None:
        self.callback_reason = self.callback_reason or reason
        self._runs_python = True

    def to_native(self, position: Position) -> Position:
        """The solver's form of a position, part for part."""
        if self._native is None:
            self._inputs.append(position)
        return Position(map(self._part_to_native, position.parts))

    def _part_to_native(self, part: Position) -> Position:
        if part._call is None:
            return part
        game, arguments = part._call
        plan = self._plan(game)
        if isinstance(plan, Compiled):
            try:
                native: Position = plan.rules.callee(game.__name__)(*game._split(plain(arguments)))
                return native
            except Error as error:
                plan = f"`{game.__name__}` is not compiled for these arguments: {error}"
        self._fall_back(plan.partition("\n")[0])
        return self._memory.call_back(game._settled(arguments))

    def from_native(self, position: Position, graph: Graph | None = None) -> Position:
        """The inverse of `to_native`. Built-in parts are taken to be played on `graph`."""
        if not self._plans and graph is None:
            return position
        return Position(self._part_from_native(part, graph) for part in position.parts)

    def _part_from_native(self, part: Position, graph: Graph | None) -> Position:
        for _, plan in self._plans.values():
            if isinstance(plan, Compiled) and (call := plan.rules.call_of(part)):
                return plan.games[call[0]]._settled(call[1])
        return self._memory.recall(part) or (part if graph is None else part._on(graph))

    def target(self, target: Target) -> Position | Graph:
        """The solver's form of a position, or a graph."""
        if isinstance(target, Position):
            return self.to_native(target)
        if is_graph(target):
            return as_graph(target)
        text = self.expression(target)
        found: Position | Graph = self.start().target(text)
        return found

    def expression(self, target: Target | int) -> str:
        """Text that names a target in a request of this job."""
        if isinstance(target, Position):
            return self.constant(self.to_native(target))
        if is_graph(target):
            return self.constant(self.datum(target))
        if isinstance(target, str | os.PathLike):
            text = os.fspath(target)
            self.expose_names([text])
            return text
        if type(target) is int and target == 0:
            return "0"
        found = (
            f"the game `{target.__name__}`" if isinstance(target, Game) else type(target).__name__
        )
        raise TypeError(f"expected a position, a graph, or the text of one, not {found}")

    def expose_names(self, texts: Iterable[str], only_games: bool = False) -> None:
        """Lets the texts call the games and functions that their writer can see."""
        for name in {name for text in texts for name in CALLED.findall(text)} - set(self._names):
            found = meaning(name)
            if found is not None and (isinstance(found, Game) or not only_games):
                self.expose(found, name)

    def name_games(self, position: Position) -> None:
        """Lets the text of `position` mean what it does, since a law is sought through that."""
        games: dict[str, Game[...]] = {}
        for game in (part.game for part in position.parts):
            if games.setdefault(game.__name__, game) is not game:
                raise InputError(f"to extrapolate, rename one of the two games `{game.__name__}`")
        for name, game in games.items():
            self.expose(game, name)

    def expose(self, function: Callable[..., object], name: str | None = None) -> str:
        """Lets expressions call a game or a Python function, and gives its name there."""
        self._inputs.append(function)
        if isinstance(function, BuiltIn) and name in (None, function.__name__):
            self._names.setdefault(function.__name__, (function.__name__, True, function._callee))
            return function.__name__
        name = name or self._free_name(function)
        if isinstance(function, Game) and not isinstance(function, BuiltIn):
            plan = self._plan(function)
            if isinstance(plan, Compiled):
                self._names[name] = name, True, plan.rules.callee(function.__name__)
                return name
            self._fall_back(plan)
        self._runs_python = True
        self._names[name] = (
            name,
            False,
            lambda *args, **kwargs: self.datum(function(*args, **kwargs)),
        )
        return name

    def _free_name(self, function: object) -> str:
        name = getattr(function, "__name__", "")
        name = name if name.isidentifier() else "f"
        while name in self._names or (BUILT_IN.knows(name) and not isinstance(function, Game)):
            name += "_"
        return name

    def datum(self, value: object) -> object:
        """The solver's form of a value."""
        if isinstance(value, Position):
            return self.to_native(value)
        if not is_graph(value):
            return plain(value)
        if self._native is None:
            self._inputs.append(value)
        return as_graph(value)._digraph


def _files_of(inputs: Iterable[object]) -> Iterator[str]:
    for it in reached(inputs):
        if isinstance(it, FunctionType):
            yield it.__code__.co_filename
        elif isinstance(it, Graph) and it._file is not None:
            yield it._file
        elif isinstance(it, Position):
            graphs = filter(None, map(graph_of, it.parts))
            yield from (graph._file for graph in graphs if graph._file is not None)


def meaning(name: str) -> Callable[..., object] | None:
    """What a name that is called in text stands for, unless it is the built-in one."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    seen = frame.f_locals.get(name, frame.f_globals.get(name)) if frame else None
    if isinstance(seen, Game):
        return seen
    if (work := worker_context.get()) and name in work.games:
        return work.games[name]
    if BUILT_IN.knows(name):
        return None
    return seen if callable(seen) else _game.latest.get(name)
