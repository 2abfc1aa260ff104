from math import gcd

from grundy import game


@game
def queen(a, b):
    for k in range(1, a + 1):
        yield queen(a - k, b)
    for k in range(1, b + 1):
        yield queen(a, b - k)
    for k in range(1, min(a, b) + 1):
        yield queen(a - k, b - k)


@game
def thirds(n):
    """Linear rules with no law, so all the prover's work is wasted."""
    for left in (n - 1, n - 4, n // 2, 2 * n // 3, 3 * n // 5):
        if 0 <= left < n:
            yield thirds(left)


@game
def unread(n):
    if n == 1:
        assert gcd(n, 2) == 1
    for left in (n - 1, n - 4, n // 2, 2 * n // 3, 3 * n // 5):
        if 0 <= left < n:
            yield unread(left)
