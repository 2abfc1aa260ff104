"""Place queens that do not attack each other. The position is the set of safe squares."""

from itertools import product

from grundy import game


def board(n):
    return frozenset(product(range(n), repeat=2))


def attacks(a, b):
    dr, dc = a[0] - b[0], a[1] - b[1]
    return dr == 0 or dc == 0 or abs(dr) == abs(dc)


@game
def queens(safe):
    for queen in sorted(safe):
        yield queens(frozenset(square for square in safe if not attacks(queen, square)))
