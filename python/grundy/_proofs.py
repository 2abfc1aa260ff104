"""Writes proofs, and checks them with `verify`."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ._answers import Outcome
from ._errors import InputError
from ._job import Job, Target, run
from ._native import Position
from ._runner import File


@dataclass(frozen=True)
class Verification:
    """What `verify` found. It is true if the proof is valid."""

    valid: bool
    position: str | None
    """The text of the position that a valid proof is about."""
    outcome: Outcome | None
    value: int | None
    reason: str | None
    """What is wrong with any other."""
    theorems: tuple[str, ...] = ()
    """What a valid proof from `check` or `pattern` states."""

    def __bool__(self) -> bool:
        return self.valid


def prove(job: Job, position: Target, only: str | None, file: File) -> None:
    # The position must read back from the text that the proof gives.
    for part in position.parts if isinstance(position, Position) else ():
        if part._call is not None:
            job.expose(part.game, part.game.__name__)
    text = job.expression(position)
    if job.callback_reason is not None:
        # A proof numbers the options, and Python's order of a set can change from run to run.
        raise InputError(f"a proof needs compiled rules, and {job.callback_reason}")
    claim = "outcome" if only in ("outcome", "move") else "value"
    job.protect_inputs()
    job.ask("solve", {"target": text, "proof": file, "only": claim}, dict)


def verify(
    file: File, *, time: float | None = None, memory: int | str | None = None
) -> Verification:
    """Whether a proof that `proof=` wrote is sound. Games of your own must be defined."""
    start = ""
    # The command says why a file cannot be read.
    with suppress(OSError), open(file, encoding="utf-8", errors="replace") as lines:
        start = lines.readline(100) + lines.readline(1 << 24)

    def read(found: dict[str, Any]) -> Verification:
        fields: Any = [found.get(it) for it in ("valid", "position", "outcome", "value", "reason")]
        fields.append(tuple(found.get("theorems", ())))
        return Verification(*fields)

    def work(job: Job) -> Verification:
        job.expose_names([start], only_games=True)
        return job.ask("verify", {"file": file}, read)

    return run(work, dict(time=time, memory=memory))
