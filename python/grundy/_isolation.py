"""Runs a batch in a process of its own, where an item that ends the process harms no other."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ._display import optional
from ._failure import crash
from ._worker import Results, assigned, attempts, prepared, run_batch

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import _serve; _serve()"


def run_on_dask(work: bytes, items: bytes, limit: float | None, name: str) -> Results:
    """Dask starts a task again when its worker dies. The second try is isolated."""
    has_begun = optional("distributed").Event(name)
    run = _run_isolated if has_begun.is_set() else run_batch
    has_begun.set()
    try:
        return run(work, items, limit)
    finally:
        has_begun.clear()


def _run_isolated(work: bytes, items: bytes, limit: float | None) -> Results:
    """The results up to the first item that ends the process."""
    started = time.monotonic()
    with TemporaryDirectory() as folder, assigned({}) as task:
        Path(folder, "batch").write_bytes(pickle.dumps((work, items, limit)))
        # Dask's workers are daemons, which `multiprocessing` allows no children.
        command = [sys.executable, "-c", _START, folder, *map(str, sys.path)]
        with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
            while process.poll() is None:
                if task.is_unwanted():
                    process.kill()
                    return [], 0
                time.sleep(0.02)
        if not Path(folder, "results").exists():
            raise RuntimeError("a worker could not start a process to try items again; see its log")
        results = []
        with open(Path(folder, "results"), "rb") as file, suppress(EOFError, pickle.PickleError):
            while (result := pickle.load(file)) is not None:
                results.append(result)
            return results, time.monotonic() - started
    return [*results, (pickle.dumps(crash()), {})], time.monotonic() - started


def _serve() -> None:
    """Writes each result as it comes, and then `None`."""
    threading.Thread(target=_end_with_worker, daemon=True).start()
    work, items, limit = pickle.loads(Path(sys.argv[1], "batch").read_bytes())
    function, games = prepared(work)
    with assigned(games) as task, open(Path(sys.argv[1], "results"), "wb") as file:
        for result in attempts(function, items, limit, task):
            pickle.dump(result, file)
            file.flush()
        pickle.dump(None, file)


def _end_with_worker() -> None:
    os.read(0, 1)
    os._exit(1)
