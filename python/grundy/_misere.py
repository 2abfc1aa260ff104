"""Misère theory: `genus`, `form` and `quotient`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ._family import Family, Formula
from ._job import Job, run
from ._native import Position
from ._runner import Fields


@dataclass(frozen=True)
class Genus:
    """How a position behaves beside Nim heaps in misère play."""

    value: int
    """The Grundy value in normal play."""
    tail: tuple[int, ...]
    """The misère values beside 0, 1, 2, ... heaps of 2. The last two alternate for ever."""
    tame: bool | None
    """Whether it plays like a position of Nim, where that is known."""


@dataclass(frozen=True)
class Quotient:
    """A misère quotient: a commutative monoid, some of whose elements are losing."""

    order: int
    losing: int
    """How many elements are."""
    generators: list[str]
    relations: list[list[str]] = field(repr=False)
    """Pairs of equal words in the generators."""
    losing_elements: list[str] = field(repr=False)
    map: dict[str, str] = field(repr=False)
    """The element of each position, by its text."""
    all_heaps: bool | None = None
    """For a heap game, whether it holds for heaps of every size, where that is known."""
    last_heap: int | None = None
    """Otherwise, the last heap for which it is known to hold."""
    period: int | None = None
    preperiod: int | None = None


def _trait(position: Position | str, name: str, shared: Fields) -> Any:
    def work(job: Job) -> Any:
        fields = {"target": job.expression(position), "only": "outcome", name: True}
        return job.ask("solve", fields, dict)

    return run(work, shared)


def genus(
    position: Position | str, *, time: float | None = None, memory: int | str | None = None
) -> Genus:
    """The genus of a position, as `grundy solve --genus` gives it.

    >>> genus("kayles(5)")
    Genus(value=4, tail=(1, 4, 6), tame=False)
    """
    found = _trait(position, "genus", dict(time=time, memory=memory))
    return Genus(found["genus"]["value"], tuple(found["genus"]["tail"]), found.get("tame"))


def form(
    position: Position | str, *, time: float | None = None, memory: int | str | None = None
) -> str:
    """The misère canonical form of a position, as `grundy solve --form` writes it."""
    return str(_trait(position, "form", dict(time=time, memory=memory))["form"])


def quotient(
    family: Position | Formula,
    /,
    *ranges: str,
    where: Formula | None = None,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    **variables: object,
) -> Quotient:
    """The misère quotient of a position, or of a family. The arguments are as for `table`.

    >>> found = quotient("kayles(n)", n=range(12))
    >>> found.order, found.losing
    (18, 6)
    """
    asked = Family.of(quotient, family, ranges, variables, where)  # type: ignore[arg-type]

    def read(found: dict[str, Any]) -> Quotient:
        found["map"] = {entry["position"]: entry["element"] for entry in found["map"]}
        return Quotient(**{k: v for k, v in found.items() if k in Quotient.__dataclass_fields__})

    shared = dict(time=time, memory=memory, threads=threads)
    return run(lambda job: job.ask("quotient", asked.fields(job), read), shared)
