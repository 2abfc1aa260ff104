"""`solve`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any, overload

from ._answers import Answer, Move
from ._errors import InputError
from ._graphs import Graph
from ._job import Job, Target, run
from ._labelling import Labelling
from ._native import Position
from ._proofs import prove
from ._runner import File
from ._solve_options import Only, SolveOptions, borrowed_memory, moves

if TYPE_CHECKING:
    import networkx
    from distributed import Client


@overload
def solve(
    position: Position | str,
    misere: bool = False,
    *,
    only: Only | None = None,
    limit: int | None = None,
    remoteness: bool = False,
    explain: bool = False,
    extrapolate: bool = False,
    proof: File | None = None,
    client: Client | None = None,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    checkpoint: File | None = None,
) -> Answer: ...
@overload
def solve(
    position: Graph | networkx.Graph[Any],
    misere: bool = False,
    *,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
) -> Labelling: ...
def solve(
    position: Target,
    misere: bool = False,
    *,
    only: Only | None = None,
    limit: int | None = None,
    remoteness: bool = False,
    explain: bool = False,
    extrapolate: bool = False,
    proof: File | None = None,
    client: Client | None = None,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    checkpoint: File | None = None,
) -> Answer | Labelling:
    """Who wins a position or its text, its value, and the winning moves.

    >>> answer = solve("nim(3, 4, 5)")
    >>> answer.outcome, answer.value, answer.best_move.result
    ('N', 2, nim(1, 4, 5))

    A graph has no one position, so it is labelled as by `label`.

    Args:
        misere: whoever cannot move wins.
        only: does no more work than the "outcome", the "value" or one "move" needs.
        limit: lists at most this many winning moves; 0 for all. The default is 100.
        remoteness: finds how long play lasts even in a large game or a sum, by listing it.
        explain: adds the working to the answer's text.
        extrapolate: may rely on a pattern that is only observed, as `Answer.status` then says.
        proof: writes a proof of the answer to this file, for `verify` to check.
        client: spreads a hard search over the workers of a Dask cluster.
        time: raises `TimeLimitError` after this many seconds.
        memory: raises `MemoryLimitError` once the process has grown by this much, such as "4G".
        threads: uses at most this many. The default is one for each core.
        checkpoint: saves a long run in this file as it goes, and resumes from what is there.
    """
    if only not in (None, "outcome", "value", "move"):
        raise InputError(f"`only` is 'outcome', 'value' or 'move', not {only!r}")
    if explain and (only or extrapolate):
        raise InputError("`explain` goes with neither `only` nor `extrapolate`")
    request = SolveOptions(
        bool(misere),
        only,
        limit,
        explain,
        extrapolate,
        time,
        memory,
        threads,
        checkpoint,
        remoteness,
    )
    if proof is not None:
        if client is not None or extrapolate:
            raise InputError("`proof` goes with neither `client` nor `extrapolate`")
        with (
            borrowed_memory(is_shared=checkpoint is None) as learnt,
            Job(request.settings(), learnt) as job,
        ):
            prove(job, position, only, proof)
    if client is None:
        return request.solve(position)
    if remoteness:
        raise InputError("`client` does not go with `remoteness`")
    if explain or extrapolate or checkpoint is not None:
        raise InputError("`client` goes with none of `explain`, `extrapolate` and `checkpoint`")
    from ._cluster_search import spread

    return spread(position, request, client)


def legal_moves(position: Position) -> list[Move]:
    def work(job: Job) -> list[Move]:
        native = job.to_native(position)
        return moves(job, position, job.start().moves(native, sys.maxsize, True))

    return run(work)
