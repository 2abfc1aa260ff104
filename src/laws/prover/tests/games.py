"""Games to prove laws for, and games that are built to get a false one proved."""

from grundy import divisors, game


@game
def heap(n):
    for left in range(n):
        yield heap(left)


@game
def queen(a, b):
    for k in range(1, max(a, b) + 1):
        for x, y in ((a - k, b), (a, b - k), (a - k, b - k)):
            if x >= 0 and y >= 0:
                yield queen(x, y)


@game
def late(n):
    for k in (1, 2, 3 * 10**12):
        if k <= n:
            yield late(n - k)


@game
def rare_cycle(n):
    if n == 10**12:
        yield rare_cycle(n + 1)
    if n > 0:
        yield rare_cycle(n - 1)


@game
def endless(n):
    yield endless(n - 1)


@game
def overshoot(n):
    if n > 0:
        yield overshoot(n - 1)
        yield overshoot(n - 3)


@game
def rare_failure(n):
    assert n != 10**9
    if n > 0:
        yield rare_failure(n - 1)


@game
def until_three(n):
    for k in range(1, n + 1):
        if k > 3:
            break
        yield until_three(n - k)


@game
def climb(n):
    for k in (1, 2):
        if n + k <= 100:
            yield climb(n + k)


@game
def divide(a, b):
    for n in (a, b):
        for left in range(1, n):
            yield divide(left, n - left)


@game
def squares(n):
    for k in range(1, n + 1):
        if k * k <= n:
            yield squares(n - k * k)


@game
def late_break(n):
    for k in range(1, 3):
        if k > n or (k == 2 and n == 10**14 + 1):
            break
        yield late_break(n - k)


@game
def late_return(n):
    if n.bit_length() > 61:
        return
    if n > 0:
        yield late_return(n - 1)


@game
def late_error(n):
    if n == 10**10:
        yield late_error(max([k for k in range(0)]))
    if n > 0:
        yield late_error(n - 1)


@game
def late_index(n):
    if n > 0:
        yield late_index(n - (1, 1)[2 * (n == 7**15)])


@game
def late_negative(n):
    if n == 10**11:
        yield late_negative(-1)
    if n > 0:
        yield late_negative(n - 1)


@game
def late_stall(n):
    k = 0
    while k != n % 2 - (n == 10**13):
        k += 1
    if n > 0:
        yield late_stall(n - 1)


@game
def wraps(n):
    """In 64 bits the product would wrap round to 0."""
    if n > 0 and (n * 1024 != 0):
        yield wraps(n - 1)


@game
def divisor(n):
    for d in divisors(n):
        yield divisor(n - d)


@game
def proper(n):
    for d in range(1, n):
        if n % d == 0:
            yield proper(n - d)


@game
def non_divisor(n):
    for d in range(1, n):
        if n % d != 0:
            yield non_divisor(n - d)


@game
def twos(n):
    k = 1
    while k <= n and n % k == 0:
        yield twos(k // 2)
        k *= 2


@game
def share(n, *, of):
    for k in range(1, n // of + 1):
        yield share(n - k, of=of)


@game
def late_share(n):
    for k in range(1, n // 2 + 1 - (n == 10**12)):
        yield late_share(n - k)


def side(n):
    for t in range(n):
        if t + t == n:
            return 1 if t > 3 else 0
    return 0


@game
def down_to_one(n):
    """From 0, play never ends."""
    if n != 1:
        yield down_to_one(n - 1)


@game
def by_moves(n, moves):
    for k in moves:
        if k <= n:
            yield by_moves(n - k, moves)


ODD = set(range(1, 40, 2))


@game
def odd_up_to_forty(n):
    for k in range(1, n + 1):
        if k in ODD:
            yield odd_up_to_forty(n - k)


@game
def odd_divisor(n):
    """No move is certain, and the first is from 9."""
    for d in range(3, n // 3 + 1, 2):
        if n % d == 0:
            yield odd_divisor(n - d)


@game
def tidy(*heaps):
    """Nim that drops its empty heaps."""
    row = [heap for heap in heaps if heap]
    for at, heap in enumerate(row):
        for left in range(heap):
            yield tidy(*(size for size in (*row[:at], left, *row[at + 1 :]) if size > 0))


@game
def first_heap(*heaps):
    """Only the first heap that is not empty may be played."""
    row = [heap for heap in heaps if heap > 0]
    if row:
        for left in range(row[0]):
            yield first_heap(*([left] if left else []), *row[1:])
