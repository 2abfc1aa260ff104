from grundy import game


@game
def rook(a, b):
    for left in range(a):
        yield rook(left, b)
    for left in range(b):
        yield rook(a, left)


@game
def steps(n, *, most):
    for k in range(1, min(n, most) + 1):  # steps
        yield steps(n - k, most=most)


@game
def late(n):
    for k in (1, 2, 3 * 10**12):
        if k <= n:
            yield late(n - k)


@game
def squares(n):
    for k in range(1, n + 1):
        if k * k <= n:
            yield squares(n - k * k)


@game
def doubling(n, most):
    for k in range(1, min(n, most) + 1):
        yield doubling(n - k, 2 * k)


@game
def lasker(n):
    for left in range(n):
        yield lasker(left)
    for left in range(1, n // 2 + 1):  # split
        yield lasker(left) + lasker(n - left)


@game
def half(n):
    for k in range(1, n // 2 + 1):  # half
        yield half(n - k)


@game
def divisor(n):
    for d in range(1, n + 1):
        if n % d == 0:
            yield divisor(n - d)
