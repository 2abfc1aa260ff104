"""The helpers that rule files import. Compiled rules use the solver's own."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from functools import lru_cache
from operator import index
from typing import Any, TypeVar

from ._errors import InputError

T = TypeVar("T", bound=Hashable)


def _natural(n: int) -> int:
    if index(n) < 0:
        raise InputError(f"expected 0 or more, found {n}")
    return index(n)


def factors(n: int) -> list[int]:
    """The prime factors of `n`, ascending and with repeats. 0 and 1 have none."""
    rest, trial = _natural(n), 2
    found = []
    while rest > 1:
        if trial * trial > rest:
            trial = rest
        while rest % trial == 0:
            rest //= trial
            found.append(trial)
        trial += 1 + trial % 2
    return found


def divisors(n: int) -> list[int]:
    """The divisors of `n`, ascending. 0 has none."""
    found = {1} if _natural(n) else set()
    for prime in factors(n):
        found |= {divisor * prime for divisor in found}
    return sorted(found)


def zeckendorf(n: int) -> list[int]:
    """The Fibonacci numbers, no two of them neighbours, that add up to `n`, ascending."""
    rest, term, after = _natural(n), 1, 2
    while after <= rest:
        term, after = after, term + after
    terms = []
    while rest:
        if term <= rest:
            terms.append(term)
            rest -= term
        term, after = after - term, term
    return terms[::-1]


def components(items: Iterable[T], adjacent: Callable[[T, T], object]) -> list[frozenset[T]]:
    """The connected groups of `items`, in the order of their least items.

    `adjacent(a, b)` says whether two items touch, and is taken to be symmetric.
    """
    ordered: list[Any] = list(dict.fromkeys(items))
    with suppress(TypeError):
        ordered = sorted(ordered)
    groups: list[list[T]] = []
    for item in ordered:
        # Neighbours tend to be near in this order, so the latest members are asked first.
        touched = [it for it in groups if any(adjacent(member, item) for member in reversed(it))]
        if not touched:
            groups.append([item])
            continue
        for other in touched[1:]:
            touched[0] += other
            groups.remove(other)
        touched[0].append(item)
    return [frozenset(group) for group in groups]


def v2(n: int) -> int:
    """How often 2 divides `n`."""
    if index(n) == 0:
        raise InputError("`v2(0)` has no value: 2 divides 0 without end")
    return index(n & -n).bit_length() - 1


def nim_product(a: int, b: int) -> int:
    """The product of `a` and `b` in the field of nimbers."""
    return _product(_natural(a), _natural(b))


@lru_cache(maxsize=1 << 16)
def _product(a: int, b: int) -> int:
    if a < 2 or b < 2:
        return a * b
    # Split at the Fermat power F = 2**half, for which F * F = F + F/2.
    half = 1 << (((a | b).bit_length() - 1).bit_length() - 1)
    (a1, a0), (b1, b0) = divmod(a, 1 << half), divmod(b, 1 << half)
    low = _product(a0, b0)
    high = _product(a0 ^ a1, b0 ^ b1) ^ low
    return high << half ^ low ^ _product(_product(a1, b1), 1 << (half - 1))
