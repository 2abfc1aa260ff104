"""Errors for the usual mistakes in a rule that runs in Python, each with its line and its fix."""

from __future__ import annotations

import ast
import inspect
import linecache
from types import CodeType
from typing import Any

from ._errors import InputError
from ._game import Game
from ._native import Position
from ._source import source_of
from ._values import spelt

Place = tuple[CodeType, int]
"""A line of some code."""

_ENDINGS = (
    "a game says only what the moves are. Where the player to move has lost, write `return` alone;"
    " where that player has won, write `yield 0` and then `return`. In misère play, swap the two"
)


def mistake(message: str, place: Place | None, advice: str) -> InputError:
    lines = [message]
    if place is not None:
        file, line = place[0].co_filename, place[1]
        lines.append(f" --> {file}:{line}  {linecache.getline(file, line).strip()}".rstrip())
    return InputError("\n".join([*lines, f"help: {advice}"]))


def paused_at(options: object) -> Place | None:
    """The `yield` that a generator has stopped at."""
    while inspect.isgenerator(inner := getattr(options, "gi_yieldfrom", None)):
        options = inner
    frame = getattr(options, "gi_frame", None)
    return None if frame is None else (frame.f_code, frame.f_lineno)


def yielded(game: Game[...], found: object, options: object) -> InputError:
    pair = found if isinstance(found, tuple | list) else ()
    if found is None:
        advice = "to end the game, write `return`; to move to no game at all, `yield 0`"
    elif len(pair) == 2 and isinstance(pair[0], Position) and isinstance(pair[1], str):
        advice = "the label comes first: `yield label, position`"
    elif inspect.isgenerator(found) or any(isinstance(it, Position) for it in pair):
        advice = "join the parts of one option with `+`; for several, write `yield from`"
    else:
        advice = f"call the game: `yield {game.__name__}(...)`"
    message = f"`{game.__name__}` yielded {spelt(found)[:80]}, which is no position"
    return mistake(message, paused_at(options), advice)


def returned(game: Game[...], found: object) -> InputError:
    items = found if isinstance(found, tuple | list) else [found]
    is_move = any(isinstance(it, Position) for it in items)
    return mistake(
        f"`{game.__name__}` returned {spelt(found)[:80]}, and a game must `yield` its options",
        _return_of(game.__wrapped__, found),
        "write `yield` for one move, and `yield from` for several" if is_move else _ENDINGS,
    )


def check_return(game: Game[...], found: object) -> None:
    """A generator may return 0, `False` or no options: each means what `return` alone does."""
    if type(found) not in (int, bool, float, tuple, list) or found:
        raise returned(game, found)


def _return_of(function: Any, found: object) -> Place | None:
    """The `return` that gave `found`, if only one can have."""
    source = source_of(function.__code__) if inspect.isfunction(function) else None
    lines = []
    pending = list(ast.iter_child_nodes(source.definition)) if source else []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Return) and node.value is not None:
            if not isinstance(node.value, ast.Constant) or repr(node.value.value) == repr(found):
                lines.append(node.lineno)
        elif not isinstance(node, ast.FunctionDef):
            pending.extend(ast.iter_child_nodes(node))
    return (function.__code__, lines[0]) if len(lines) == 1 else None
