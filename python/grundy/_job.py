"""One question to the solver, with the Python games that it names."""

from __future__ import annotations

import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from types import FrameType
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from . import _game, _native
from ._catalogue import BuiltIn
from ._errors import Error, InputError, reworded
from ._game import Game
from ._graphs import Graph, as_graph, is_graph
from ._native import Position
from ._progress import Progress
from ._subset import Compiled, OutsideSubsetError, compiled, is_silent_in_python
from ._values import BUILT_IN, plain

if TYPE_CHECKING:
    import networkx

T = TypeVar("T")
File: TypeAlias = "str | os.PathLike[str]"
Target: TypeAlias = "Position | Graph | networkx.Graph[Any] | File"
Guest: TypeAlias = "tuple[str, bool, object]"

_LOG = logging.getLogger("grundy")
_CALLED = re.compile(r"(?<![\w.])([^\W\d]\w*)\s*\(")


class Abandoned(BaseException):
    """Stops work on a worker that nobody waits for any more."""


@dataclass(frozen=True)
class Assignment:
    """What is different about work that is one piece of many, on a worker."""

    is_unwanted: Callable[[], bool]
    games: Mapping[str, Game[...]] = field(default_factory=dict)


assignment: ContextVar[Assignment | None] = ContextVar("assignment", default=None)


def flags(**options: object) -> list[str]:
    """Keyword arguments as the flags of the same names."""
    words = []
    for name, value in options.items():
        flag, value = f"--{name.rstrip('_').replace('_', '-')}", plain(value)
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words.append(f"{flag}={os.fspath(value) if isinstance(value, os.PathLike) else value}")
    return words


def run(
    work: Callable[[Job], T], shared: Sequence[str] = (), memory: _native.Memory | None = None
) -> T:
    """Does `work` with compiled rules, and again in Python if those fail.

    Python then either goes further, as with big integers, or raises with a traceback.
    """
    with Job(shared, memory) as job:
        try:
            return work(job)
        except InputError as error:
            if not job.has_compiled or is_silent_in_python(error):
                raise
            reason = str(error).partition("\n")[0]
    with Job(shared, memory, f"the compiled rule stopped: {reason}") as job:
        return work(job)


class Job:
    def __init__(
        self, shared: Sequence[str], memory: _native.Memory | None, refusal: str | None = None
    ) -> None:
        self.callback_reason: str | None = None
        self._shared, self._refusal = shared, refusal
        self._memory, self._owns_memory = memory or _native.Memory(), memory is None
        self._plans: dict[int, tuple[Game[...], Compiled | str]] = {}
        self._guests: dict[str, Guest] = {}
        self._runs_python = False
        self._native: _native.Job | None = None
        self._progress, self._assignment = Progress(), assignment.get()

    def __enter__(self) -> Job:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._progress.close()
        notes = self._native.take_notes() if self._native else []
        if not (isinstance(error, InputError) and self.has_compiled):
            for note in notes:
                _LOG.warning("note: %s", reworded(note))
        self._native = None
        self._guests.clear()
        if self._owns_memory:
            self._memory.forget()

    @property
    def has_compiled(self) -> bool:
        return any(isinstance(plan, Compiled) for _, plan in self._plans.values())

    def start(self) -> _native.Job:
        """The solver's side of the job. Its positions and names must all have been given."""
        if self._native is None:
            shared = list(self._shared)
            is_chosen = any(flag.startswith("--threads=") for flag in shared)
            if self._runs_python or (self._assignment and not is_chosen):
                shared = [*(it for it in shared if not it.startswith("--threads=")), "--threads=1"]
            guests = list(self._guests.values())
            self._native = _native.Job(shared, guests, self._memory, self._tick, self._runs_python)
        return self._native

    def _tick(self, stage: tuple[str, int, int | None] | None) -> None:
        if self._assignment is None:
            self._progress.show(*stage or ())
        elif self._assignment.is_unwanted():
            raise Abandoned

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

    def inward(self, position: Position) -> Position:
        """The solver's form of a position, part for part."""
        return Position(map(self._inward, position.parts))

    def _inward(self, part: Position) -> Position:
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

    def outward(self, position: Position, graph: Graph | None = None) -> Position:
        """The inverse of `inward`. Built-in parts are taken to be played on `graph`."""
        if not self._plans and graph is None:
            return position
        return Position(self._outward(part, graph) for part in position.parts)

    def _outward(self, part: Position, graph: Graph | None) -> Position:
        for _, plan in self._plans.values():
            if isinstance(plan, Compiled) and (call := plan.rules.call_of(part)):
                return plan.games[call[0]]._settled(call[1])
        return self._memory.recall(part) or (part if graph is None else part._on(graph))

    def target(self, target: Target) -> Position | Graph:
        """The solver's form of a position, or a graph."""
        if isinstance(target, Position):
            return self.inward(target)
        if is_graph(target):
            return as_graph(target)
        text = self.expression(target)
        found: Position | Graph = self.start().target(text)
        return found

    def expression(self, target: Target | int) -> str:
        """Text that names a target on a command line of this job."""
        if isinstance(target, Position):
            return self.constant(self.inward(target))
        if is_graph(target):
            return self.constant(as_graph(target)._digraph)
        if isinstance(target, str | os.PathLike):
            text = os.fspath(target)
            self.admit([text])
            return os.path.join(os.curdir, text) if text == "-" else text
        if type(target) is int and target == 0:
            return "0"
        found = (
            f"the game `{target.__name__}`" if isinstance(target, Game) else type(target).__name__
        )
        raise TypeError(f"expected a position, a graph, or the text of one, not {found}")

    def constant(self, value: object) -> str:
        name = f"_given{len(self._guests)}"
        self._guests[name] = name, False, value
        return f"{name}()"

    def admit(self, texts: Iterable[str], only_games: bool = False) -> None:
        """Lets the texts call the games and functions that their writer can see."""
        for name in {name for text in texts for name in _CALLED.findall(text)} - set(self._guests):
            found = meaning(name)
            if found is not None and (isinstance(found, Game) or not only_games):
                self.offer(found, name)

    def name_games(self, position: Position) -> None:
        """Lets the text of `position` mean what it does, since a law is sought through that."""
        games: dict[str, Game[...]] = {}
        for game in (part.game for part in position.parts):
            if games.setdefault(game.__name__, game) is not game:
                raise InputError(f"to extrapolate, rename one of the two games `{game.__name__}`")
        for name, game in games.items():
            self.offer(game, name)

    def offer(self, function: Callable[..., object], name: str | None = None) -> str:
        """Lets expressions call a game or a Python function, and gives its name there."""
        if isinstance(function, BuiltIn) and name in (None, function.__name__):
            self._guests.setdefault(function.__name__, (function.__name__, True, function._callee))
            return function.__name__
        name = name or self._free_name(function)
        if isinstance(function, Game) and not isinstance(function, BuiltIn):
            plan = self._plan(function)
            if isinstance(plan, Compiled):
                self._guests[name] = name, True, plan.rules.callee(function.__name__)
                return name
            self._fall_back(plan)
        self._runs_python = True
        self._guests[name] = (
            name,
            False,
            lambda *args, **kwargs: self.datum(function(*args, **kwargs)),
        )
        return name

    def _free_name(self, function: object) -> str:
        name = getattr(function, "__name__", "")
        name = name if name.isidentifier() else "f"
        while name in self._guests or (BUILT_IN.knows(name) and not isinstance(function, Game)):
            name += "_"
        return name

    def datum(self, value: object) -> object:
        """The solver's form of a value."""
        if isinstance(value, Position):
            return self.inward(value)
        return as_graph(value)._digraph if is_graph(value) else plain(value)


def meaning(name: str) -> Callable[..., object] | None:
    """What a name that is called in text stands for, unless it is the built-in one."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    seen = frame.f_locals.get(name, frame.f_globals.get(name)) if frame else None
    if isinstance(seen, Game):
        return seen
    if (work := assignment.get()) and name in work.games:
        return work.games[name]
    if BUILT_IN.knows(name):
        return None
    return seen if callable(seen) else _game.latest.get(name)
