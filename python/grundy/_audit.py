"""Looks for mistakes that raise nothing in Python, and would make the answer wrong.

The extension asks for an audit of the first few positions of each game that calls back, and then of
ever fewer. An audit reads the rule's source, and runs the rule a few times.
"""

from __future__ import annotations

import ast
import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from types import CodeType
from typing import Any

from ._errors import InputError
from ._fingerprint import Hasher
from ._game import CACHED, Game
from ._mistakes import Place, mistake, paused_at
from ._native import Position
from ._reads import reached, reads
from ._source import source_of
from ._values import StandIn

Arguments = tuple[Any, ...]
"""The state of a position, and then all its rules."""


_MOST_OPTIONS = 1000
"""An audit reads no further, since the solver may not."""


def audit(game: Game[...], arguments: Arguments) -> None:
    _check_caches(game)
    _check_written_comparisons(game, arguments)
    options = list(_options(game, arguments))
    if len(options) != sum(1 for _ in _options(game, arguments)):
        # A cache of spent generators would give no moves in the next call, and so no error.
        for function in (it for it in reached([game]) if type(it) is CACHED):
            function.cache_clear()
        raise mistake(
            f"`{game.__name__}` gives other moves when it is run again for the same position",
            _definition(game.__wrapped__),
            "a rule must change nothing that it reads, and a stored generator is read only once",
        )
    _check_comparisons_as_run(game, arguments)
    if any(True for option, _ in options for _ in _objects(option)):
        _check_states(game, arguments, {option for option, _ in options})


def _options(game: Game[...], arguments: Arguments) -> Iterator[tuple[Any, Place | None]]:
    count = len(arguments) - len(game._rules)
    rules = dict(zip(game._rules, arguments[count:], strict=True))
    items = game.__wrapped__(*arguments[:count], **rules)
    # The extension says what is wrong with anything but positions.
    for item in islice(items, _MOST_OPTIONS) if isinstance(items, Iterable) else ():
        option = item[-1] if isinstance(item, tuple) and item else item
        yield option if isinstance(option, Position) else None, paused_at(items)


def _definition(function: object) -> Place | None:
    code = getattr(function, "__code__", None)
    return None if code is None else (code, code.co_firstlineno)


def _check_caches(game: Game[...]) -> None:
    for function in reached([game]):
        if type(function) is CACHED and inspect.isgeneratorfunction(function.__wrapped__):
            name = function.__wrapped__.__name__
            raise mistake(
                f"`{name}` is a cached generator, which is empty the second time",
                _definition(function.__wrapped__),
                "remove the cache, or return a tuple",
            )


def _never_equal(place: Place) -> InputError:
    return mistake(
        "a tuple is compared with a list, and never equals one: a position's lists become tuples",
        place,
        "compare with a tuple, as in `heaps == (2, 1)`, or write `list(heaps) == ...`",
    )


def _check_written_comparisons(game: Game[...], arguments: Arguments) -> None:
    """Finds them in the rule's own source, even on a branch that few positions take."""
    function = game.__wrapped__
    if not inspect.isfunction(function):
        return
    code, count = function.__code__, len(arguments) - len(game._rules)
    names = inspect.getargs(code)
    given = dict(zip(code.co_varnames[: code.co_argcount], arguments[:count], strict=False))
    given |= zip(game._rules, arguments[count:], strict=True)
    if names.varargs:
        given[names.varargs] = arguments[code.co_argcount : count]
    for parameter, other, is_member, line in _comparisons(code):
        value = given.get(parameter)
        is_data = type(value) is tuple and not any(True for _ in _objects(value))
        if is_data and _is_list(other, reads(function), is_member):
            raise _never_equal((code, line))


@lru_cache(maxsize=256)
def _comparisons(code: CodeType) -> list[tuple[str, ast.expr, bool, int]]:
    """Each `==`, `!=` or `in` on a parameter that is never assigned, or on an item or a slice."""
    source = source_of(code)
    nodes = [] if source is None else list(ast.walk(source.definition))
    parameters = [it.arg for it in nodes if isinstance(it, ast.arg)]
    assigned = {it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Store}
    steady = {name for name in parameters if parameters.count(name) == 1} - assigned
    found = []
    for node in (it for it in nodes if isinstance(it, ast.Compare)):
        left, operator, right = node.left, node.ops[0], node.comparators[0]
        is_member = isinstance(operator, ast.In | ast.NotIn)
        sides = [(left, right), (right, left)] if isinstance(operator, ast.Eq | ast.NotEq) else []
        for state, other in [(left, right)] if is_member else sides:
            while isinstance(state, ast.Subscript):
                state = state.value
            is_local = isinstance(other, ast.Name) and other.id in {*parameters, *assigned}
            if isinstance(state, ast.Name) and state.id in steady and not is_local:
                found.append((state.id, other, is_member, node.lineno))
    return found


def _is_list(node: ast.expr, outer: dict[str, Any], is_member: bool = False) -> bool:
    """Whether an expression gives a list, or with `is_member` a sequence that holds one."""
    if isinstance(node, ast.Name):
        value = outer.get(node.id)
        items = value if type(value) in (tuple, list) else ()
        return any(type(it) is list for it in items or ()) if is_member else type(value) is list
    if is_member:
        items = node.elts if isinstance(node, ast.List | ast.Tuple) else ()
        return any(_is_list(it, outer) for it in items)
    if isinstance(node, ast.BinOp):
        return isinstance(node.left, ast.List) and isinstance(node.right, ast.List | ast.Constant)
    if isinstance(node, ast.Call):
        return ast.unparse(node.func) in {"list", "sorted"} - outer.keys()
    return isinstance(node, ast.List | ast.ListComp)


def _check_comparisons_as_run(game: Game[...], arguments: Arguments) -> None:
    """Finds them in helpers too, and where there is no source."""
    if any(type(it) is tuple for it in arguments):
        places: list[Place] = []
        # A rule that asks for the exact type may fail on these tuples, through no fault of its own.
        with suppress(Exception):
            for _ in _options(game, tuple(_watched(it, places) for it in arguments)):
                pass
        if places:
            raise _never_equal(places[0])


class _Watched(StandIn):
    """A tuple that notes where it is compared with a list."""

    places: list[Place]
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        self._note(other)
        return tuple.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        self._note(other)
        return tuple.__ne__(self, other)

    def __getitem__(self, at: Any) -> Any:
        return _watched(tuple.__getitem__(self, at), self.places)

    def _note(self, other: object) -> None:
        if isinstance(other, list):
            frame = sys._getframe(2)
            self.places.append((frame.f_code, frame.f_lineno))


def _watched(value: Any, places: list[Place]) -> Any:
    if type(value) is not tuple:
        return value
    made = _Watched(_watched(it, places) for it in value)
    made.places = places
    return made


def _objects(value: Any) -> Iterator[Any]:
    """What a position or an argument holds, other than numbers and strings."""
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, Position):
            pending.extend(part._call[1] for part in value.parts if part._call)
        elif isinstance(value, tuple | frozenset):
            pending.extend(it for it in value if type(it) not in (int, str))
        elif value is not None and type(value) not in (int, str, bool, float):
            yield value


def _check_states(game: Game[...], arguments: Arguments, earlier: set[Any]) -> None:
    """Equal positions must be found equal, and a position must stay what it was."""
    itself = game._settled(arguments)
    before = Hasher()(arguments) if itself in earlier else None
    known = {it for option in earlier for it in _objects(option)}
    for option, place in _options(game, arguments):
        if option == itself and before not in (None, Hasher()(arguments)):
            raise mistake(
                f"`{game.__name__}` changes its state in place, so every move seems to lead back",
                place,
                "pass on a new value that does not change, such as a tuple or a frozen dataclass",
            )
        for kind in (type(it).__name__ for it in _objects(option) if it not in known):
            raise mistake(
                f"two copies of a `{kind}` do not count as equal, so equal positions never merge",
                place,
                "make the state a tuple, a frozenset or a `@dataclass(frozen=True)` of such values,"
                " or give its class `__eq__` and `__hash__`",
            )
