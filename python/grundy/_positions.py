"""The methods of `Position` that need not be fast. The extension calls them."""

from functools import partial
from typing import Any

from . import _catalogue
from ._errors import InputError
from ._game import Game
from ._job import Job, run
from ._native import Position
from ._values import spelt


def parse(text: str) -> Position:
    def read(job: Job) -> Position:
        target = job.target(text)
        if not isinstance(target, Position):
            raise InputError("this is a graph; for a position, put a token on it: `token(G, v)`")
        return job.from_native(target)

    return run(read)


def call_of(position: Position) -> tuple[Game[...], tuple[Any, ...], dict[str, Any]]:
    if len(position.parts) != 1:
        raise AttributeError("a sum has no one game and no arguments: ask each of its `parts`")
    if position._call is None:
        return _catalogue.call_of(position)
    game, arguments = position._call
    return game, *game._split(arguments)


def as_repr(part: Position, for_reader: bool = False) -> str:
    game, args, kwargs = call_of(part)
    placed = (spelt(value, for_reader) for value in args)
    named = (f"{name}={spelt(value, for_reader)}" for name, value in kwargs.items())
    return f"{game.__name__}({', '.join([*placed, *named])})"


def as_str(part: Position) -> str:
    return as_repr(part, for_reader=True)


def reduce(position: Position) -> tuple[Any, ...]:
    if len(position.parts) != 1:
        return Position, (position.parts,)
    game, args, kwargs = call_of(position)
    return partial(game, **kwargs) if kwargs else game, args
