"""Games whose small positions suggest a law that is false further out."""

from functools import cache
from math import gcd, isqrt

from grundy import game

MILLION = 1000 * 1000
SETTINGS = {"name": "walls", "walls": [(7, 1234567)]}


def steps(n):
    assert gcd(n, 2) > 0, "the prover cannot read this, so each law is only observed"
    return [n - k for k in (1, 2) if k <= n]


def is_power(n, base, exponent):
    return n == base**exponent


@cache
def triangle(k):
    return sum(range(k))


# Each of these takes 1 or 2, and is worth n % 3 up to a wall: a heap that has no move.
# Every wall is 1 modulo 3, so that the value after it is (n - 1) % 3.


@game
def literal(n):
    if n != 1_000_000_003:
        yield from map(literal, steps(n))


@game
def in_global(n):
    if n != MILLION + 3:
        yield from map(in_global, steps(n))


@game
def in_dict(n):
    if all(n != wall for _, wall in SETTINGS["walls"]):
        yield from map(in_dict, steps(n))


@game
def in_default(n, *, wall=7654321):
    if n != wall:
        yield from (in_default(m, wall=wall) for m in steps(n))


@game
def in_parameter(n, *, side):
    if n != side * side:
        yield from (in_parameter(m, side=side) for m in steps(n))


@game
def in_helper(n):
    if not is_power(n, 13, 11):
        yield from map(in_helper, steps(n))


@game
def in_cache(n):
    if n != triangle(2000):
        yield from map(in_cache, steps(n))


@game
def in_loop(n):
    wall = 0
    for k in range(30):
        wall += k**5
    if n != wall + 1:
        yield from map(in_loop, steps(n))


@game
def in_bits(n):
    if n.bit_length() != 41 or n.bit_count() != 1:
        yield from map(in_bits, steps(n))


@game
def in_root(n):
    if n == 0 or not isqrt(n - 1) < isqrt(n) == 1000:
        yield from map(in_root, steps(n))


@game
def in_digits(n):
    if len(str(n)) != 12 or len(str(n - 1)) != 11:
        yield from map(in_digits, steps(n))


@game
def near_wall(n):
    if n != 10_000:
        yield from map(near_wall, steps(n))


@game
def late(n):
    """A third move appears, and the period becomes 4."""
    yield from map(late, steps(n))
    if n.bit_length() > 30:
        yield late(n - 3)


@game
def late_turn(n, turn):
    """The same, where each move leads to another family."""
    yield from (late_turn(m, 1 - turn) for m in steps(n))
    if n.bit_length() > 30:
        yield late_turn(n - 3, 1 - turn)


@game
def long_move(n):
    for k in (1, 2, 6000):
        if n >= k:
            yield long_move(n - k)


@game
def halve(n):
    """Its period has exceptions that keep doubling."""
    if n:
        yield halve(n - 1)
        if n % 2 == 0:
            yield halve(n // 2)


@game
def honest(n, turn):
    assert n <= 10**18, "an assertion is no constant of the moves"
    yield from (honest(m, 1 - turn) for m in steps(n))
