"""Runs the solver, shows its progress and passes on its notes. `Job` adds the user's games."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, TypeAlias, TypeVar

from . import _native
from ._errors import LimitError
from ._progress import Progress
from ._values import plain

File: TypeAlias = "str | os.PathLike[str]"
ExposedName: TypeAlias = "tuple[str, bool, object]"
Fields: TypeAlias = "Mapping[str, object]"
"""Part of a request, with the names of the JSON API. `None` is not given."""
T = TypeVar("T")
_Runner = TypeVar("_Runner", bound="Runner")

LOG = logging.getLogger("grundy")


class Abandoned(BaseException):
    """Stops work on a worker that nobody waits for any more."""


@dataclass(frozen=True)
class WorkerContext:
    """What is different about work that is one piece of many, on a worker."""

    is_unwanted: Callable[[], bool]
    games: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)
    """The files that the solver has read for it."""


worker_context: ContextVar[WorkerContext | None] = ContextVar("worker_context", default=None)


def parsed(text: str) -> Any:
    """JSON as Python data."""
    try:
        return json.loads(text)
    except ValueError:
        # `int` refuses more than 4,300 digits.
        return json.loads(text, parse_int=lambda digits: int(Decimal(digits)))


def _written(fields: Fields) -> str:
    def value(given: object) -> object:
        given = os.fspath(given) if isinstance(given, os.PathLike) else plain(given)
        # JSON has no infinity, and the solver says what is wrong with the text.
        return str(given) if isinstance(given, float) else given

    return json.dumps({name: value(given) for name, given in fields.items()}, default=str)


class Runner:
    def __init__(self, settings: Fields, memory: _native.Memory | None = None) -> None:
        self._settings = dict(settings)
        self._memory, self._owns_memory = memory or _native.Memory(), memory is None
        self._names: dict[str, ExposedName] = {}
        self._runs_python = False
        self._native: _native.Job | None = None
        self._progress, self._worker_context = Progress(), worker_context.get()

    def __enter__(self: _Runner) -> _Runner:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._progress.close()
        notes = self._native.take_notes() if self._native else []
        for note in [] if self.is_run_again(error) else notes:
            LOG.warning("note: %s", note)
        if self._native and self._worker_context:
            self._worker_context.files.update(self._native.inputs())
        self._native = None
        self._names.clear()
        if self._owns_memory:
            self._memory.forget()

    def is_run_again(self, error: object) -> bool:
        """Whether a second try follows this error, and gives the same notes."""
        return False

    def start(self) -> _native.Job:
        """The solver's side of the job. Its positions and names must all have been given."""
        if self._native is None:
            if self._runs_python or (
                self._worker_context and self._settings.get("threads") is None
            ):
                self._settings["threads"] = 1
            names = list(self._names.values())
            self._native = _native.Job(
                _written(self._settings), names, self._memory, self._tick, self._runs_python
            )
        return self._native

    def ask(self, command: str, fields: Fields, read: Callable[[Any], T]) -> T:
        """What `read` makes of a command's JSON."""
        return self.request(command, fields, lambda text: read(parsed(text)))

    def solve(self, target: object, **fields: object) -> Any:
        """The whole answer of `solve` about the solver's form of a position or a graph."""
        reply, stop = self._send("solve", fields, target, True)
        if stop is not None:
            raise stop
        return reply

    def request(
        self, command: str, fields: Fields, read: Callable[[Any], T], wants_data: bool = False
    ) -> T:
        """What `read` makes of a command's reply. A `LimitError` carries what came before it."""
        reply, stop = self._send(command, fields, None, wants_data)
        if stop is None:
            return read(reply)
        if isinstance(stop, LimitError):
            # A run that was stopped early has too little to make an answer of.
            with suppress(KeyError, ValueError):
                stop.partial = read(reply)
        raise stop

    def _send(
        self, command: str, fields: Fields, target: object, wants_data: bool
    ) -> tuple[Any, BaseException | None]:
        job = self.start()
        return job.request(command, _written({**self._settings, **fields}), target, wants_data)

    def _tick(self, stage: tuple[str, int, int | None] | None) -> None:
        if self._worker_context is None:
            self._progress.show(*stage or ())
        elif self._worker_context.is_unwanted():
            raise Abandoned

    def constant(self, value: object) -> str:
        """Text that names a value in a request of this job."""
        name = f"_given{len(self._names)}"
        self._names[name] = name, False, value
        return f"{name}()"
