"""`count`: how many sums of members of a family are lost."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from operator import index
from typing import Any

from ._answers import Status
from ._family import Family, Formula
from ._job import Job, run
from ._runner import File


@dataclass(frozen=True, repr=False)
class Count:
    """How many sums the player to move loses and wins, or the remainders of those numbers."""

    losing: int
    winning: int
    status: Status
    """"observed" if `extrapolate=True` made it rely on a pattern."""

    def __repr__(self) -> str:
        # An `int` refuses to print more than 4,300 digits.
        losing, winning = Decimal(self.losing), Decimal(self.winning)
        return f"Count(losing={losing}, winning={winning}, status={self.status!r})"


def count(
    family: Formula,
    /,
    *ranges: str,
    parts: int | str,
    unordered: bool = False,
    distinct: bool = False,
    mod: int | str | None = None,
    misere: bool = False,
    where: Formula | None = None,
    extrapolate: bool = False,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    checkpoint: File | None = None,
    **variables: object,
) -> Count:
    """Of all sums of so many members of a family, how many the player to move loses and wins.

    >>> count("kayles(n)", n=range(1, 11), parts=2)
    Count(losing=26, winning=74, status='proved')

    Args:
        parts: how many members make a sum.
        unordered: counts sums that differ only in their order as one.
        distinct: uses no member twice in a sum.
        mod: gives the remainders of the counts modulo this.

    The rest are as for `table`.
    """
    asked = Family.of(count, family, ranges, variables, where)

    def read(found: Any) -> Count:
        return Count(found["losing"], found["winning"], found.get("status", "proved"))

    def work(job: Job) -> Count:
        fields = asked.fields(job)
        fields |= {"unordered": bool(unordered), "distinct": bool(distinct)}
        fields["extrapolate"] = bool(extrapolate)
        for name, it in {"parts": parts, "mod": mod}.items():
            if it is not None:
                fields[name] = job.expression(it) if isinstance(it, str) else str(index(it))
        return job.ask("count", fields, read)

    return run(
        work,
        dict(misere=bool(misere), time=time, memory=memory, threads=threads, checkpoint=checkpoint),
    )
