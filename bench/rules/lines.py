"""Games whose moves lie on lines, as a user would write them."""

from grundy import game


@game
def piles(x, y, z):
    for p, q, r in ((1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 0, 1), (0, 1, 1), (1, 1, 1)):
        for k in range(1, min(h for h, used in ((x, p), (y, q), (z, r)) if used) + 1):
            yield piles(x - p * k, y - q * k, z - r * k)


@game
def window(n):
    for k in range(100_000, min(n, 900_000) + 1):
        yield window(n - k)


@game
def halve(n):
    for left in range((n + 1) // 2, n):
        yield halve(left)
