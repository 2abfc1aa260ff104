"""What a sweep gives for an item that has no result."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Failure:
    """Stands in a sweep's results for an item that gave none."""

    kind: Literal["error", "time", "crash"]
    """The function raised, ran out of time, or ended its process."""
    message: str
    traceback: str = field(default="", repr=False, compare=False)


def crash() -> Failure:
    return Failure("crash", "it ended the process that ran it")
