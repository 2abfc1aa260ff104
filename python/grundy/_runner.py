"""Runs the solver, shows its progress and passes on its notes. `Job` adds the user's games."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeAlias, TypeVar

from . import _native
from ._errors import reworded
from ._progress import Progress
from ._values import plain

File: TypeAlias = "str | os.PathLike[str]"
Guest: TypeAlias = "tuple[str, bool, object]"
_Runner = TypeVar("_Runner", bound="Runner")

LOG = logging.getLogger("grundy")


class Abandoned(BaseException):
    """Stops work on a worker that nobody waits for any more."""


@dataclass(frozen=True)
class Assignment:
    """What is different about work that is one piece of many, on a worker."""

    is_unwanted: Callable[[], bool]
    games: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    files: set[str] = field(default_factory=set)
    """The files that the solver has read for it."""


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


class Runner:
    def __init__(self, shared: Sequence[str], memory: _native.Memory | None = None) -> None:
        self._shared = shared
        self._memory, self._owns_memory = memory or _native.Memory(), memory is None
        self._guests: dict[str, Guest] = {}
        self._runs_python = False
        self._native: _native.Job | None = None
        self._progress, self._assignment = Progress(), assignment.get()

    def __enter__(self: _Runner) -> _Runner:
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        self._progress.close()
        notes = self._native.take_notes() if self._native else []
        for note in [] if self.is_run_again(error) else notes:
            LOG.warning("note: %s", reworded(note))
        if self._native and self._assignment:
            self._assignment.files.update(self._native.inputs())
        self._native = None
        self._guests.clear()
        if self._owns_memory:
            self._memory.forget()

    def is_run_again(self, error: object) -> bool:
        """Whether a second try follows this error, and gives the same notes."""
        return False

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

    def constant(self, value: object) -> str:
        """Text that names a value on a command line of this job."""
        name = f"_given{len(self._guests)}"
        self._guests[name] = name, False, value
        return f"{name}()"
