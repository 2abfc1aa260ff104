"""Just enough of the module `grundy` for CPython to run a rule file."""

import inspect
import sys
from functools import cache, reduce
from itertools import count
from operator import xor
from types import SimpleNamespace


class Position:
    """A sum of parts, each a game with its arguments."""

    def __init__(self, parts):
        self.parts = parts

    def __add__(self, other):
        return self if other == 0 else Position(self.parts + other.parts)

    __radd__ = __add__


def game(rules):
    signature = inspect.signature(rules)

    def call(*state, **keywords):
        bound = signature.bind(*state, **keywords)
        return Position(((rules, bound.args, tuple(bound.kwargs.items())),))

    return call


def options(part):
    rules, state, keywords = part
    for option in rules(*state, **dict(keywords)):
        position = option[1] if isinstance(option, tuple) else option
        yield () if position == 0 else position.parts


@cache
def value(part):
    values = {reduce(xor, map(value, parts), 0) for parts in options(part)}
    return next(least for least in count() if least not in values)


def divisors(n):
    return [d for d in range(1, n + 1) if n % d == 0]


def components(items, adjacent):
    groups = []
    for item in items:
        touched = [group for group in groups if any(adjacent(item, other) for other in group)]
        groups = [group for group in groups if group not in touched]
        groups.append(frozenset({item}).union(*touched))
    return sorted(groups, key=min)


def built_in(name):
    """A game that is only named, and never played."""
    rules = SimpleNamespace(__name__=name)
    return lambda *state, **keywords: Position(((rules, state, tuple(keywords.items())),))


BUILT_IN = ["chomp", "nim", "subtraction", "take"]
sys.modules["grundy.games"] = SimpleNamespace(**{name: built_in(name) for name in BUILT_IN})
