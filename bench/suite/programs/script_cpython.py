"""Solves a game of `rules/scripts` as its author would in CPython: by recursion, with a cache.

script_cpython.py FILE POSITION value|outcome

Calling a game gives its answer here, so a move costs no more than in a script written by hand.
"""

import runpy
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from math import isqrt
from types import ModuleType
from typing import TypeVar

Item = TypeVar("Item", bound=Hashable)
Rule = Callable[..., Iterable[int]]


class Nimber(int):
    """A Grundy value, which adds without carrying."""

    def __add__(self, other: int) -> "Nimber":
        return Nimber(self ^ other)

    __radd__ = __add__


def by_value(rule: Rule) -> Callable[..., int]:
    nimber = cache(Nimber)

    @cache
    def value(*state: Hashable) -> Nimber:
        seen, least = set(rule(*state)), 0
        while least in seen:
            least += 1
        return nimber(least)

    return value


def by_outcome(rule: Rule) -> Callable[..., int]:
    @cache
    def wins(*state: Hashable) -> bool:
        return not all(rule(*state))

    return wins


def divisors(n: int) -> list[int]:
    small = [d for d in range(1, isqrt(n) + 1) if n % d == 0]
    return small + [n // d for d in reversed(small) if d * d != n]


def components(
    items: Iterable[Item], adjacent: Callable[[Item, Item], bool]
) -> Iterator[frozenset[Item]]:
    unreached = set(items)
    while unreached:
        group = [unreached.pop()]
        for item in group:
            near = [other for other in unreached if adjacent(item, other)]
            unreached.difference_update(near)
            group += near
        yield frozenset(group)


def main(file: str, position: str, question: str) -> str:
    package = sys.modules["grundy"] = sys.modules["grundy.games"] = ModuleType("grundy")
    game = by_value if question == "value" else by_outcome
    vars(package).update(game=game, divisors=divisors, components=components, nim=Nimber)
    sys.setrecursionlimit(10_000)
    answer = eval(position, runpy.run_path(file))
    return str(int(answer)) if question == "value" else "N" if answer else "P"


if __name__ == "__main__":
    print(main(*sys.argv[1:]))
