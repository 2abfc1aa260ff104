"""Games with linear moves, whose laws are to be proved from this text."""

from grundy import game


@game
def queen(a, b, *, slack=1):
    for left in range(a):
        yield queen(left, b, slack=slack)
    for left in range(b):
        yield queen(a, left, slack=slack)
    for i in range(1, a + 1):
        for j in range(max(1, i - slack + 1), min(b, i + slack - 1) + 1):
            yield queen(a - i, b - j, slack=slack)


@game
def heaps(*sizes, most=None):
    for i, size in enumerate(sizes):
        for k in range(1, (size if most is None else min(size, most)) + 1):
            yield heaps(*[s - k * (j == i) for j, s in enumerate(sizes)], most=most)


@game
def steps(a, b, *, moves):
    for p, q in moves:
        if p <= a and q <= b:
            yield steps(a - p, b - q, moves=moves)


@game
def mark(n, *, most, divisor):
    for k in range(1, min(n, most) + 1):
        yield mark(n - k, most=most, divisor=divisor)
    if n > 0 and n % divisor == 0:
        yield mark(n // divisor, most=most, divisor=divisor)


@game
def rows(a, b, c):
    """Chomp on three rows."""
    for left in range(1, a):
        yield rows(left, min(b, left), min(c, left))
    for left in range(b):
        yield rows(a, left, min(c, left))
    for left in range(c):
        yield rows(a, b, left)
