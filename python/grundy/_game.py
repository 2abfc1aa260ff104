"""Games written in Python."""

from __future__ import annotations

import functools
import inspect
import os
import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, ParamSpec

from ._errors import InputError
from ._native import Position, Rule
from ._values import frozen, plain

P = ParamSpec("P")

CACHED = type(functools.cache(abs))
"""The type of a function under `functools.cache` or `lru_cache`."""

originals: weakref.WeakValueDictionary[int, Game[...]] = weakref.WeakValueDictionary()
"""The games that were defined in this process, and not copied to it, by identity."""

latest: weakref.WeakValueDictionary[str, Game[...]] = weakref.WeakValueDictionary()
"""The last game to be given each name."""


class Game(Rule, Generic[P]):
    """A game. Calling it makes a position: see `grundy.game` and `grundy.games`."""

    __name__: str
    __qualname__: str
    __wrapped__: Callable[..., Any]
    _rules: dict[str, Any]
    """The keyword-only parameters and their defaults."""

    if TYPE_CHECKING:

        def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Position: ...

    def _define(self, function: Callable[..., Any]) -> None:
        parameters = inspect.signature(function).parameters.values()
        if any(it.kind is it.VAR_KEYWORD for it in parameters):
            raise InputError("a game cannot take `**`: name each of its rules after a `*`")
        state = [it for it in parameters if it.kind < it.VAR_POSITIONAL]
        rules = [it for it in parameters if it.kind is it.KEYWORD_ONLY]
        is_variadic = any(it.kind is it.VAR_POSITIONAL for it in parameters)
        self._set_parameters(_with_defaults(state), is_variadic, _with_defaults(rules))
        self._rules = {it.name: it.default for it in rules}
        self.__name__ = self.__qualname__ = type(function).__name__
        functools.update_wrapper(self, function, updated=())
        latest[self.__name__] = self

    def _split(self, arguments: tuple[Any, ...]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """The state, and the rules that differ from their defaults."""
        count = len(arguments) - len(self._rules)
        rules = zip(self._rules.items(), arguments[count:], strict=True)
        changed = {name: value for (name, usual), value in rules if value != frozen(usual)}
        return arguments[:count], changed

    def _settled(self, arguments: tuple[Any, ...]) -> Position:
        """The position with these arguments, in which NumPy's integers cannot overflow."""
        state, rules = self._split(plain(arguments))
        return Rule.__call__(self, *state, **rules)

    def _misfit(self, /, *args: object, **kwargs: object) -> TypeError:
        signature = inspect.signature(self.__wrapped__)
        cause = "the arguments do not fit"
        try:
            signature.bind(*args, **kwargs)
        except TypeError as error:
            cause = str(error)
        return TypeError(f"{self.__name__}{signature}: {cause}")

    def __repr__(self) -> str:
        return f"<game {self.__name__}{inspect.signature(self)}>"

    @property
    def __signature__(self) -> inspect.Signature:
        signature = inspect.signature(self.__wrapped__)
        return signature.replace(return_annotation=signature.empty)

    def __deepcopy__(self, memo: object) -> Game[P]:
        return self


def _with_defaults(parameters: Iterable[inspect.Parameter]) -> list[tuple[str, tuple[Any, ...]]]:
    return [(it.name, () if it.default is it.empty else (frozen(it.default),)) for it in parameters]


def game(function: Callable[P, Iterable[object] | None]) -> Game[P]:
    """Makes a game of a function that yields the positions one can move to.

    Positional parameters are the state, and keyword-only ones are rules that stay fixed.
    `yield label, position` names a move. Calling the game makes a position and runs nothing.

    >>> @game
    ... def halve(n):
    ...     for left in range(n // 2, n):
    ...         yield halve(left)
    >>> halve(3) + halve(5)
    halve(3) + halve(5)

    A rule inside the subset of rule files is compiled, and any other runs in Python.
    `Answer.compiled` tells which.
    """
    if isinstance(function, Game):
        return function
    if not callable(function):
        raise TypeError(f"`@game` goes above a function, not `{type(function).__name__}`")
    # A cached generator would have no moves the second time.
    rule: Any = function
    while type(rule) is CACHED:
        rule = rule.__wrapped__
    made: Game[P] = Game(int.from_bytes(os.urandom(8), "little"))
    made._define(rule)
    originals[made._identity] = made
    return made
