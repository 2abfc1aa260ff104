"""`label`: every position of a game, or every vertex of a graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._answers import Outcome, Value, Verdicts, as_array, integers
from ._display import Marked, abridged, as_html, as_text, optional
from ._graphs import Graph
from ._job import Job, Target, run
from ._native import Position

if TYPE_CHECKING:
    import networkx
    import numpy
    import pandas
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Label:
    """What a `Labelling` says of one position. The fields are as in an `Answer`."""

    outcome: Outcome
    value: Value
    remoteness: int | None


@dataclass(frozen=True, repr=False, eq=False)
class Labelling(Mapping[Any, Label]):
    """Maps each position of a game, or each vertex of a graph, to its `Label`."""

    _keys: Sequence[Any]
    _verdicts: Verdicts
    _remoteness: bytes
    _arcs: bytes
    misere: bool
    callback_reason: str | None
    """Why some rule ran in Python, if one did."""

    @property
    def compiled(self) -> bool:
        """Whether the solver ran every rule itself, with no call back into Python."""
        return self.callback_reason is None

    @property
    def losing(self) -> list[Any]:
        """The positions that the player to move loses, which are good to move to."""
        return [
            key for key, it in zip(self._keys, self._verdicts.letters, strict=True) if it == "P"
        ]

    def to_networkx(self) -> networkx.DiGraph[Any]:
        """The graph of the game, with `outcome`, `value` and `remoteness` on each node.

        In a game that splits, a part has an arc to each piece that a move can leave.
        """
        made: networkx.DiGraph[Any] = optional("networkx").DiGraph()
        made.add_nodes_from((key, vars(self._at(row))) for row, key in enumerate(self._keys))
        ends = (self._keys[end] for end in memoryview(self._arcs).cast("I"))
        made.add_edges_from(zip(ends, ends, strict=True))
        return made

    def to_numpy(self) -> NDArray[numpy.int64]:
        """The values in order, as `Table.to_numpy` gives them."""
        return self._verdicts.to_numpy()

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each position, which is its index."""
        library = optional("pandas")
        index = library.Index(self._keys, name="position", tupleize_cols=False)
        lengths = as_array(self._remoteness).copy()
        remoteness = library.arrays.IntegerArray(lengths, lengths < 0)
        columns = self._verdicts.columns() | {"remoteness": remoteness}
        frame: pandas.DataFrame = library.DataFrame(columns, index)
        return frame

    @cached_property
    def _rows(self) -> dict[Any, int]:
        return {key: row for row, key in enumerate(self._keys)}

    def _at(self, row: int) -> Label:
        length = integers(self._remoteness)[row]
        verdicts = self._verdicts
        return Label(verdicts.outcome(row), verdicts.value(row), None if length < 0 else length)

    def __getitem__(self, key: Any) -> Label:
        return self._at(self._rows[key])

    def __iter__(self) -> Iterator[Any]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def _shown(self) -> tuple[str, list[Sequence[object]]]:
        def cells(row: int) -> list[object]:
            it = self._at(row)
            outcome = Marked("P") if it.outcome == "P" else it.outcome
            return [str(self._keys[row]), outcome, it.value, it.remoteness]

        play = " in misère play" if self.misere else ""
        lost = self._verdicts.letters.count("P")
        caption = f"The player to move loses (P) {lost:,} of {len(self):,} positions{play}."
        return caption, [
            ["position", "outcome", "value", "remoteness"],
            *abridged(len(self), cells),
        ]

    def __repr__(self) -> str:
        return as_text(*self._shown())

    def _repr_html_(self) -> str:
        return as_html(*self._shown(), keys=1)


def label(
    target: Target,
    misere: bool = False,
    *,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Labelling:
    """Labels every vertex of a graph, or every position that can be reached from a position.

    It is `grundy solve --all`. In a game that splits, it labels every part.

    >>> label("race(target=6)").losing
    [race(2, target=6), race(6, target=6)]
    """

    def work(job: Job) -> Labelling:
        return label_in(job, job.target(target), target, bool(misere))

    return run(work, dict(misere=bool(misere), time=time, memory=memory, threads=threads))


def label_in(job: Job, native: Position | Graph, given: object, misere: bool) -> Labelling:
    if isinstance(native, Graph):
        _, verdicts, remoteness, arcs = job.solve(native._digraph, all=True)
        keys: Sequence[Any] = native.vertices
    else:
        positions, verdicts, remoteness, arcs = job.solve(native, all=True)
        parts = given.parts if isinstance(given, Position) else ()
        graphs = {id(part._graph): part._graph for part in parts}
        graph = graphs.popitem()[1] if len(graphs) == 1 else None
        keys = [job.from_native(position, graph) for position in positions]
    return Labelling(keys, verdicts, remoteness, arcs, misere, job.callback_reason)
