"""`sweep`: one function over many items, in other processes."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from ._errors import InputError
from ._failure import Failure
from ._runner import File

if TYPE_CHECKING:
    from distributed import Client

T = TypeVar("T")
R = TypeVar("R")


def sweep(
    function: Callable[[T], R],
    items: Iterable[T],
    client: Client | None = None,
    *,
    results: File | None = None,
    time: float | None = None,
    retry: bool = False,
    workers: int | None = None,
) -> list[R | Failure]:
    """`[function(item) for item in items]`, on all local cores or on a Dask cluster.

    An item that raises, runs out of time or ends its process gives a `Failure`, and the rest go on.
    The function may be a lambda, and may use games from a notebook or a local file.

    Args:
        client: a `distributed.Client`, whose workers need only grundy.
        results: a file that records each result as it comes. Items found in it are not done again.
            It is refused if the function, or anything that it reads, has changed since.
        time: the most seconds for one item.
        retry: does the items again that the file records as failures.
        workers: how many local processes to start. The default is one for each core.
    """
    if not callable(function):
        raise TypeError(f"expected a function, not {type(function).__name__}")
    if time is not None and not 0 < time < 1e9:
        raise InputError(f"`time` is a positive number of seconds, not {time!r}")
    if workers is not None and (client is not None or workers < 1):
        raise InputError(
            "`workers` is a positive number of local processes, and goes with no client"
        )
    # Importing the machinery of processes would slow every other use of the package.
    from ._batches import Sweep
    from ._pools import Cluster, Local
    from ._results_file import ResultsFile

    with ResultsFile(results, function) as results_file:
        job = Sweep(function, list(items), results_file, time, retry)
        return job.run(
            lambda work: Local(work, workers) if client is None else Cluster(work, client)
        )
