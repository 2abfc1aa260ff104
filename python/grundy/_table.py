"""`table`: the values of a family of positions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ._answers import Outcome, Status, Value, Verdicts, as_array, integers
from ._display import Marked, abridged, as_html, as_text, brief, optional
from ._errors import InputError
from ._family import Family, Formula
from ._job import Job, run
from ._runner import File
from ._solve_options import at_most
from ._values import spelt

if TYPE_CHECKING:
    import numpy
    import pandas
    from numpy.typing import DTypeLike, NDArray

_LARGEST_GRID = 40


@dataclass(frozen=True)
class Row:
    """One setting of a table's variables, and what the position there is worth."""

    at: tuple[Any, ...]
    outcome: Outcome
    value: Value
    remoteness: int | None = field(default=None, repr=False)
    """How long play lasts, if that was asked for and it is no draw."""


@dataclass(frozen=True, repr=False)
class Table:
    """The rows of a family, with the last variable running fastest. Iterating gives each `Row`."""

    _family: str
    _columns: dict[str, bytes | tuple[Any, ...]]
    _verdicts: Verdicts
    _remoteness: bytes
    _is_filtered: bool
    misere: bool
    complete: bool
    """Whether these are all the rows."""
    status: Status
    """"observed" if `extrapolate=True` made it rely on a pattern."""
    callback_reason: str | None = field(compare=False)
    """Why some rule ran in Python, if one did."""

    @property
    def compiled(self) -> bool:
        """Whether the solver ran every rule itself, with no call back into Python."""
        return self.callback_reason is None

    @property
    def variables(self) -> tuple[str, ...]:
        """Their names, in order."""
        return tuple(self._columns)

    @property
    def values(self) -> list[Value]:
        """The value of each row."""
        return self._verdicts.values()

    @property
    def outcomes(self) -> list[Outcome]:
        """The outcome of each row."""
        return list(self._verdicts.letters)  # type: ignore[arg-type]

    @property
    def remoteness(self) -> list[int | None]:
        """How long play lasts from each row, or `None` for a draw. It needs `remoteness=True`."""
        if len(self) and not self._remoteness:
            raise InputError("the remoteness was not asked for\nhelp: add `remoteness=True`")
        return [it if it >= 0 else None for it in integers(self._remoteness)]

    def to_numpy(self) -> NDArray[numpy.int64]:
        """The values, as a read-only view of the table's own memory.

        It has an axis for each variable if the ranges make a whole box, and is flat otherwise.
        If some values are no int64, such as infinite ones, it is a masked array.
        """
        return self._verdicts.to_numpy().reshape([*map(len, self._axes)] or -1)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if self._verdicts.others:
            raise InputError("some values are no int64; `to_numpy()` gives a masked array")
        array = self.to_numpy()
        return array.astype(dtype or array.dtype, copy=bool(copy))

    def to_pandas(self) -> pandas.DataFrame:
        """A column for each variable, then `outcome`, `value`, any `remoteness` and `status`."""
        library = optional("pandas")
        columns = [
            library.Series(as_array(it) if isinstance(it, bytes) else it, name=name)
            for name, it in self._columns.items()
        ]
        columns += [library.Series(it, name=name) for name, it in self._verdicts.columns().items()]
        if self._remoteness:
            columns.append(library.Series(self.remoteness, name="remoteness", dtype="Int64"))
        frame: pandas.DataFrame = library.concat(columns, axis=1).copy()
        if self.status == "observed":
            frame.insert(len(columns), "status", self.status, allow_duplicates=True)
        return frame

    def __len__(self) -> int:
        return len(self._verdicts.letters)

    def __iter__(self) -> Iterator[Row]:
        return map(self._row, range(len(self)))

    def _settings(self) -> list[Sequence[Any]]:
        return [integers(it) if isinstance(it, bytes) else it for it in self._columns.values()]

    def _row(self, row: int) -> Row:
        at = tuple(column[row] for column in self._settings())
        length = integers(self._remoteness)[row] if self._remoteness else -1
        outcome, value = self._verdicts.outcome(row), self._verdicts.value(row)
        return Row(at, outcome, value, length if length >= 0 else None)

    @cached_property
    def _axes(self) -> list[list[Any]]:
        """The values of each of several variables, if the rows are all their combinations."""
        if len(self._columns) < 2 or self._is_filtered or not self.complete or not len(self):
            return []
        axes = [list(dict.fromkeys(column)) for column in self._settings()]
        if math.prod(map(len, axes)) != len(self):
            return []
        run_length = len(self)
        for axis, column in zip(axes, self._settings(), strict=True):
            run_length //= len(axis)
            starts = list(column[::run_length])
            if starts != axis * (len(starts) // len(axis)):
                return []
        return axes

    def _shown(self) -> tuple[str, list[Sequence[object]], int]:
        verdicts = self._verdicts
        caption = f"{'Values' if verdicts.packed else 'Outcomes'} of {brief(self._family)}"
        caption += " in misère play" if self.misere else ""
        caption += f", {len(self):,} rows" + ("" if self.complete else " so far")
        caption += ", by a pattern that is only observed" if self.status == "observed" else ""
        caption += f". At {'0' if verdicts.packed else 'P'} the player to move loses."

        def marked(row: int, shown: object) -> object:
            return Marked(shown) if verdicts.letters[row] == "P" else shown

        is_grid = len(self._axes) == 2 and max(map(len, self._axes)) <= _LARGEST_GRID
        if is_grid and not self._remoteness:
            down, across = self._axes
            cells = [
                marked(at, it.outcome if it.value is None else it.value)
                for at, it in enumerate(self)
            ]
            rows = [[a, *cells[at * len(across) :][: len(across)]] for at, a in enumerate(down)]
            return caption, [[" \\ ".join(self.variables), *across], *rows], 1

        def line(at: int) -> list[object]:
            row = self._row(at)
            cells = [*map(spelt, row.at), marked(at, row.outcome), row.value]
            return [*cells, row.remoteness] if self._remoteness else cells

        header = [*self.variables, "outcome", "value" if verdicts.packed else ""]
        header += ["remoteness"] if self._remoteness else []
        return caption, [header, *abridged(len(self), line)], len(self.variables)

    def __repr__(self) -> str:
        return as_text(*self._shown()[:2])

    def _repr_html_(self) -> str:
        return as_html(*self._shown())


def table(
    family: Formula,
    /,
    *ranges: str,
    misere: bool = False,
    where: Formula | None = None,
    losing: bool = False,
    remoteness: bool = False,
    only: Literal["outcome", "value"] | None = None,
    limit: int | None = None,
    extrapolate: bool = False,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    checkpoint: File | None = None,
    **variables: object,
) -> Table:
    """The values of a family of positions over ranges.

    The family is text with variables, a game, or a function that gives a position. A range is a
    keyword with anything iterable, or text such as "b=a..2*a", which includes both ends.

    >>> table("kayles(n)", n=range(8)).values
    [0, 1, 2, 3, 1, 4, 3, 2]
    >>> [row.at for row in table("wythoff(a, b)", "b=a..9", a=range(5), losing=True)]
    [(0, 0), (1, 2), (3, 5), (4, 7)]

    Args:
        where: keeps the settings for which this text or function holds.
        losing: keeps the positions that the player to move loses.
        remoteness: adds how long play lasts if the winner hurries and the loser stalls.
        only: "outcome" leaves the values out.
        limit: lists at most this many rows.

    The rest are as for `solve`.
    """
    if only not in (None, "outcome", "value"):
        raise InputError(f"`only` is 'outcome' or 'value', not {only!r}")
    asked = Family.of(table, family, ranges, variables, where)

    def work(job: Job) -> Table:
        fields = asked.fields(job)
        fields |= {"losing": bool(losing), "only": only, "extrapolate": bool(extrapolate)}
        fields["remoteness"] = bool(remoteness)
        fields["limit"] = at_most(limit) if limit else None

        def read(found: Any) -> Table:
            columns, verdicts, lengths, is_complete, is_observed = found
            return Table(
                str(fields["family"]),
                columns,
                verdicts,
                lengths,
                bool(losing or fields["where"]),
                bool(misere),
                is_complete,
                "observed" if is_observed else "proved",
                job.callback_reason,
            )

        return job.request("table", fields, read, wants_data=True)

    return run(
        work,
        dict(misere=bool(misere), time=time, memory=memory, threads=threads, checkpoint=checkpoint),
    )
