"""`kernel` and `function`: the kernels and the Grundy functions of any digraph."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, overload

from ._errors import InputError
from ._graphs import Graph
from ._job import Job, Target, run
from ._native import Position
from ._runner import Fields


@dataclass(frozen=True)
class Kernels:
    """What `kernel` found. It is true if there is a kernel. What was not asked for is `None`."""

    exists: bool
    kernel: frozenset[Any] | None = None
    kernels: list[frozenset[Any]] | None = None
    count: int | None = None
    complete: bool = True
    """Whether `kernels` is the whole list."""

    def __bool__(self) -> bool:
        return self.exists


@dataclass(frozen=True)
class KernelCheck:
    """What `kernel(check=...)` found. It is true if the set is a kernel."""

    is_kernel: bool
    stable: bool
    absorbing: bool
    inner_arc: tuple[Any, Any] | None
    """An arc inside the set."""
    unabsorbed: Any
    """A vertex outside the set that has no arc into it."""
    removed: Any
    """In misère play, a vertex of the set that has no move, and so is in no kernel."""

    def __bool__(self) -> bool:
        return self.is_kernel


@dataclass(frozen=True)
class Functions:
    """What `function` found. The fields are as in `Kernels`."""

    exists: bool
    function: dict[Any, int] | None = None
    functions: list[dict[Any, int]] | None = None
    count: int | None = None
    complete: bool = True

    def __bool__(self) -> bool:
        return self.exists


class _Subject:
    """A target's graph, and its vertices by the names that the commands use."""

    def __init__(self, job: Job, target: Target, shared: Fields) -> None:
        found = job.target(target)
        if isinstance(found, Position):
            digraph, positions = job.start().graph_of(found)
            found = Graph(
                digraph, dict(zip(digraph.names(), map(job.from_native, positions), strict=True))
            )
        self.graph, self.nodes, self._shared = found, found._nodes, shared

    def ask(self, command: str, options: Fields, read: Any) -> Any:
        def work(job: Job) -> Any:
            return job.ask(command, {**options, "target": job.expression(self.graph)}, read)

        return run(work, self._shared)

    def names(self, vertices: Iterable[object]) -> list[str]:
        if isinstance(vertices, str):
            raise InputError(f"give vertices in a list or a set, as in [{vertices!r}]")
        return list(map(self.graph._name, vertices))


def _subject(target: Target, shared: Fields) -> _Subject:
    return run(lambda job: _Subject(job, target, shared), shared)


def _fields(found: dict[str, Any], one: str, read: Any) -> tuple[Any, ...]:
    listed = list(map(read, found[f"{one}s"])) if f"{one}s" in found else None
    first = read(found[one]) if found.get(one) is not None else (listed[0] if listed else None)
    count = _long_int(found["count"]) if "count" in found else None
    return first is not None or bool(count), first, listed, count, found.get("complete", True)


def _long_int(digits: str) -> int:
    """`int` refuses more than 4,300 digits."""
    half = len(digits) // 2
    return (
        int(digits)
        if half < 300
        else _long_int(digits[:-half]) * 10**half + _long_int(digits[-half:])
    )


@overload
def kernel(
    target: Target,
    misere: bool = False,
    *,
    all: bool = False,
    limit: int | None = None,
    count: bool = False,
    with_: Iterable[object] = (),
    without: Iterable[object] = (),
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Kernels: ...
@overload
def kernel(target: Target, misere: bool = False, *, check: Iterable[object]) -> KernelCheck: ...
def kernel(
    target: Target,
    misere: bool = False,
    *,
    all: bool = False,
    limit: int | None = None,
    count: bool = False,
    with_: Iterable[object] = (),
    without: Iterable[object] = (),
    check: Iterable[object] | None = None,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Kernels | KernelCheck:
    """One kernel of a graph or a game: a set with no arc inside it, and one into it from all else.

    >>> import grundy
    >>> sorted(kernel(grundy.path(4, directed=True)).kernel)
    [1, 3]
    >>> kernel(grundy.cycle(3, directed=True)).exists, kernel(grundy.grid(3, 3), count=True).count
    (False, 10)

    Args:
        all: lists every kernel, and `limit` so many.
        count: counts them exactly.
        with_: takes only kernels that hold these vertices, and `without` none of those.
        check: says instead whether this set is a kernel.
    """
    subject = _subject(target, dict(misere=bool(misere), time=time, memory=memory, threads=threads))
    nodes = subject.nodes
    options = {
        "all": bool(all),
        "limit": limit,
        "count": bool(count),
        "with": subject.names(with_),
        "without": subject.names(without),
        "check": None if check is None else subject.names(check),
    }

    def read(found: dict[str, Any]) -> Kernels | KernelCheck:
        if check is None:
            return Kernels(
                *_fields(found, "kernel", lambda names: frozenset(map(nodes.get, names)))
            )
        arc = found.get("inner_arc")
        faults = (nodes[found[it]] if it in found else None for it in ("unabsorbed", "removed"))
        inner_arc = arc and (nodes[arc[0]], nodes[arc[1]])
        return KernelCheck(
            found["is_kernel"], found["stable"], found["absorbing"], inner_arc, *faults
        )

    answer: Kernels | KernelCheck = subject.ask("kernel", options, read)
    return answer


def function(
    target: Target,
    misere: bool = False,
    *,
    all: bool = False,
    limit: int | None = None,
    count: bool = False,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Functions:
    """One Grundy function of any digraph: each vertex gets the mex of its successors' numbers.

    The options are as for `kernel`.

    >>> function("path(3, directed=True)").function
    {0: 0, 1: 1, 2: 0}
    """
    subject = _subject(target, dict(misere=bool(misere), time=time, memory=memory, threads=threads))

    def by_node(values: dict[str, int]) -> dict[Any, int]:
        return {subject.nodes[name]: value for name, value in values.items()}

    options = dict(all=bool(all), limit=limit, count=bool(count))
    answer: Functions = subject.ask(
        "function", options, lambda it: Functions(*_fields(it, "function", by_node))
    )
    return answer
