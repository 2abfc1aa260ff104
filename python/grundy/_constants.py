"""The constants of a game that runs in Python, past which an observed law must hold."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from functools import partial
from numbers import Real
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from ._game import Game
from ._subset import _is_of_library

_LARGEST = 2**64 - 1


def constants_of(game: Game[...]) -> list[int]:
    """The absolute values of the numbers in the game's code and in all that it can read."""
    found: set[int] = set()
    seen: dict[int, object] = {}
    waiting: list[Any] = [game]
    while waiting:
        value = waiting.pop()
        if isinstance(value, Real):
            size: Any = abs(value)
            if size < math.inf:
                found.add(min(int(size), _LARGEST))
        elif id(value) not in seen:
            seen[id(value)] = value
            waiting.extend(_contents(value, game))
    return sorted(found)


def _contents(value: Any, game: Game[...]) -> Iterator[object]:
    if isinstance(value, Game):
        yield getattr(value, "__wrapped__", None)
    elif isinstance(value, FunctionType):
        yield getattr(value, "__wrapped__", None)
        if not _is_of_library(value) and not _is_of_other_package(value, game):
            yield from _read_by(value)
    elif isinstance(value, CodeType):
        yield from value.co_consts
    elif isinstance(value, MethodType):
        yield from (value.__func__, value.__self__)
    elif isinstance(value, partial):
        yield from (value.func, value.args, value.keywords)
    elif isinstance(value, range):
        yield from (value.start, value.stop)
    elif isinstance(value, Mapping):
        yield from value.items()
    elif isinstance(value, tuple | list | set | frozenset):
        yield from value
    elif isinstance(value, type):
        yield from (it for name, it in vars(value).items() if not name.startswith("_"))
    elif hasattr(value, "__array__") and hasattr(value, "tolist"):
        yield value.tolist()
    elif hasattr(value, "__dict__") and not isinstance(value, ModuleType):
        yield from (type(value), vars(value))


def _is_of_other_package(function: FunctionType, game: Game[...]) -> bool:
    packages = {(it.__module__ or "").partition(".")[0] for it in (function, game)}
    return len(packages) > 1 and "-packages" in function.__code__.co_filename


def _read_by(function: FunctionType) -> Iterator[object]:
    yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
    names = set(_names(function.__code__))
    values = [function.__globals__.get(name) for name in names]
    for cell in function.__closure__ or ():
        try:
            values.append(cell.cell_contents)
        except ValueError:
            continue
    yield from values
    for module in (value for value in values if isinstance(value, ModuleType)):
        yield from (vars(module).get(name) for name in names)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
