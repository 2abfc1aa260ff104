"""Cuts a sweep into batches, and gathers their results."""

from __future__ import annotations

import os
import pickle
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import closing
from typing import Any

from . import _game
from ._errors import InputError
from ._failure import Failure, crash
from ._game import Game
from ._job import meaning
from ._pickling import pack
from ._pools import Batch, Cluster, Local
from ._progress import INTERVAL, Progress
from ._results_file import ResultsFile
from ._worker import BATCH_SECONDS


class Sweep:
    def __init__(
        self,
        function: Callable[[Any], object],
        items: list[Any],
        results_file: ResultsFile,
        limit: float | None,
        retry: bool,
    ) -> None:
        self._function, self._items, self._results_file, self._limit = (
            function,
            items,
            results_file,
            limit,
        )
        self._results = results_file.recall(items, retry)
        self._waiting = deque(at for at in range(len(items)) if at not in self._results)
        self._suspects: deque[int] = deque()
        """Items that were under way when a worker died. Each gets one more try, by itself."""
        self._running: dict[Batch, list[int]] = {}
        self._on_trial: set[Batch] = set()
        self._batch_size = 1

    def run(self, open_pool: Callable[[bytes], Local | Cluster]) -> list[Any]:
        if self._waiting:
            with closing(open_pool(self._work())) as pool, closing(Progress()) as progress:
                while self._waiting or self._suspects or self._running:
                    self._submit(pool)
                    for batch in wait(self._running, INTERVAL, FIRST_COMPLETED).done:
                        self._collect(batch, pool)
                    progress.show("items", len(self._results), len(self._items))
        return [self._results[at] for at in range(len(self._items))]

    def _work(self) -> bytes:
        """The function, and the games that it or the items name only in text."""
        texts = self._pack(self._function)
        texts += "".join(item for item in self._items if isinstance(item, str)).encode(
            errors="replace"
        )
        named = {name: meaning(name) for name in list(_game.latest) if f"{name}(".encode() in texts}
        games = {name: game for name, game in named.items() if isinstance(game, Game)}
        # No two sweeps share the copy that a worker keeps.
        return self._pack((self._function, games, os.urandom(8)))

    def _pack(self, value: object) -> bytes:
        try:
            return pack(value, [getattr(self._function, "func", self._function)])
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"the work cannot be sent to another process: {error}") from error

    def _submit(self, pool: Local | Cluster) -> None:
        while len(self._running) < 2 * pool.size():
            # One death fails every batch that is under way in that process, or in that pool.
            if self._on_trial or (self._suspects and self._running):
                return
            if self._suspects:
                self._on_trial.add(self._send([self._suspects.popleft()], pool))
            elif self._waiting:
                # Batches shrink towards the end, so that the workers finish together.
                size = min(self._batch_size, len(self._waiting) // (2 * pool.size())) or 1
                self._send([self._waiting.popleft() for _ in range(size)], pool)
            else:
                return

    def _send(self, numbers: list[int], pool: Local | Cluster) -> Batch:
        batch = pool.submit(self._pack([self._items[at] for at in numbers]), self._limit)
        self._running[batch] = numbers
        return batch

    def _collect(self, batch: Batch, pool: Local | Cluster) -> None:
        numbers, was_on_trial = self._running.pop(batch), batch in self._on_trial
        self._on_trial.discard(batch)
        if batch.cancelled():
            # The cluster was restarted, through no fault of these items.
            (self._suspects if was_on_trial else self._waiting).extendleft(reversed(numbers))
            return
        try:
            pickled, seconds = batch.result()
        except pool.crash:
            if was_on_trial:
                self._record({numbers[0]: (crash(), {})})
            else:
                self._suspects.extend(numbers)
            return
        self._waiting.extendleft(reversed(numbers[len(pickled) :]))
        fitting = int(len(pickled) * BATCH_SECONDS / max(seconds, 1e-6))
        self._batch_size = max(1, min(fitting, 4 * self._batch_size))
        results = ((_unpickled(result), files) for result, files in pickled)
        self._record(dict(zip(numbers, results, strict=False)))

    def _record(self, results: dict[int, tuple[Any, dict[str, str]]]) -> None:
        self._results_file.record(results)
        self._results.update((at, result) for at, (result, _) in results.items())


def _unpickled(result: bytes) -> object:
    try:
        return pickle.loads(result)
    except Exception as error:
        return Failure("error", f"its result cannot be unpickled: {error!r}")
