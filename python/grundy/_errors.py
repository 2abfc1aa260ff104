"""The exceptions."""

from collections.abc import Iterable
from typing import Any


class Error(Exception):
    """The base of grundy's exceptions. What a user's rule raises is passed on as it is."""


class InputError(Error, ValueError):
    """A position, a file or a request is wrong, or a file cannot be read or written."""


class LimitError(Error):
    """The job is past a limit on its time, its memory or its size."""

    partial: Any = None
    """What `table`, `pattern` and the other searches had found by then, if anything."""


class TimeLimitError(LimitError, TimeoutError):
    """The limit `time=` was reached."""


class MemoryLimitError(LimitError, MemoryError):
    """The limit `memory=` was reached. By default it is most of what is free."""


class InternalError(Error, RuntimeError):
    """A bug in grundy."""


def from_solver(name: str, message: str) -> Error:
    kind: type[Error] = globals()[name]
    return kind(message)


def add_notes(error: BaseException, notes: Iterable[str]) -> None:
    """As `add_note` does from Python 3.11 on."""
    vars(error).setdefault("__notes__", []).extend(notes)
