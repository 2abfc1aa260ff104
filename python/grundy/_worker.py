"""What runs on a worker: a batch of a sweep."""

from __future__ import annotations

import contextvars
import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

import cloudpickle

from ._errors import TimeLimitError
from ._failure import Failure
from ._fingerprint import file_hash
from ._game import Game
from ._pickling import unpack
from ._runner import Abandoned, WorkerContext, worker_context

BATCH_SECONDS = 0.15
"""Long beside the cost of a task, and short beside what one minds losing in a crash."""

Result = tuple[bytes, dict[str, str]]
"""What an item gave, pickled, and the hash of each file that the solver read for it."""

Results = tuple[list[Result], float]
"""The results of the first few items of a batch, and the time they took."""


@contextmanager
def assigned(games: Mapping[str, Game[...]]) -> Iterator[WorkerContext]:
    """Has the solver use one thread, show nothing, and stop if Dask cancels the task."""
    work = WorkerContext(_cancellation(), games)
    token = worker_context.set(work)
    try:
        yield work
    finally:
        worker_context.reset(token)


def _cancellation() -> Callable[[], bool]:
    """Dask cannot stop a task that is running. It only marks it, so the task must look."""
    try:
        worker = sys.modules["distributed"].get_worker()
        task = worker.state.tasks[worker.get_current_task()]
    except (KeyError, ValueError, AttributeError):
        return lambda: False
    return lambda: task.state == "cancelled" or worker.status.name in ("closing", "closed")


@lru_cache(maxsize=1)
def prepared(work: bytes) -> tuple[Callable[[Any], object], dict[str, Game[...]]]:
    function, games, _ = unpack(work)
    return function, games


def run_batch(work: bytes, items: bytes, limit: float | None) -> Results:
    """Leaves the other items once it has run long enough, so that results are not held back."""
    function, games = prepared(work)
    results, started = [], time.monotonic()
    with assigned(games) as task:
        for result in attempts(function, items, limit, task):
            results.append(result)
            if time.monotonic() - started > 2 * BATCH_SECONDS or task.is_unwanted():
                break
    return results, time.monotonic() - started


def attempts(
    function: Callable[[Any], object], items: bytes, limit: float | None, task: WorkerContext
) -> Iterator[Result]:
    for item in unpack(items):
        # A file that the item writes is no input. The clock of files lags by a few milliseconds.
        started = time.time() - 0.02
        task.files.clear()
        attempt = partial(_attempt, function, item)
        result = attempt() if limit is None else _within(limit, attempt)
        hashes = {path: file_hash(path, started) for path in sorted(task.files)}
        yield result, {path: it for path, it in hashes.items() if it is not None}


def _attempt(function: Callable[[Any], object], item: object) -> bytes:
    try:
        return _pickled(function(item))
    except Abandoned:
        return _pickled(Failure("time", "it was stopped"))
    except (Exception, SystemExit) as error:
        assert error.__traceback__ is not None
        trace = traceback.format_exception(type(error), error, error.__traceback__.tb_next)
        message = f"{type(error).__name__}: {error}"
        return _pickled(
            Failure(
                "time" if isinstance(error, TimeLimitError) else "error", message, "".join(trace)
            )
        )


def _pickled(result: object) -> bytes:
    pickled: bytes = cloudpickle.dumps(result)
    return pickled


def _within(limit: float, attempt: Callable[[], bytes]) -> bytes:
    """Runs it on a thread that can be left behind, since Dask's tasks get no signals."""
    results: list[bytes] = []

    def run() -> None:
        try:
            results.append(attempt())
        except Abandoned:
            return

    thread = threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True)
    thread.start()
    thread.join(limit)
    if results:
        return results[0]
    # The thread raises this at its next line of Python, and the solver runs one 20 times a second.
    raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
    raise_in(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Abandoned))
    thread.join(0.2)
    return _pickled(Failure("time", f"the time limit of {limit:g} s was reached"))
