"""A game for each way in which a rule is lowered. Each must move as when it is interpreted."""

from functools import cache, reduce
from itertools import (
    accumulate,
    chain,
    combinations,
    combinations_with_replacement,
    count,
    groupby,
    islice,
    pairwise,
    permutations,
    product,
    takewhile,
    zip_longest,
)
from math import comb, floor, inf, prod, sqrt
from operator import itemgetter, xor

from grundy import components, divisors, game

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
PRIMES = {n for n in range(2, 500) if all(n % d for d in range(2, n))}
NEXT = {n: [n // 2, n // 3] for n in range(1, 40)}
ROADS = {"a": "bc", "b": "cd", "c": "d", "d": ""}


@game
def sorted_heaps(heaps):
    """Example: sorted_heaps((1, 2, 3, 4, 250))"""
    for at, size in enumerate(heaps):
        for left in reversed(range(0, size, 1 + size // 3)):
            changed = list(heaps)
            changed[at] = left
            yield sorted_heaps(sorted(filter(None, changed), reverse=True))


@game
def starred(*heaps):
    """Example: starred(2, 3, 5, 1)"""
    if heaps:
        first, *middle = heaps
        yield starred(*middle)
        for cut in range(1, first):
            yield f"cut {cut}", starred(*middle[::-1], cut) + starred(first - cut)


@game
def undo(heaps):
    """Example: undo((3, 0, 2, 2, 1))"""
    heaps = list(heaps)
    for at, size in enumerate(heaps):
        if size:
            heaps[at] -= 1
            yield undo(heaps)
            heaps[at] += 1


@game
def aliases(row):
    """Example: aliases((1, 2, 3, 4, 5))"""
    if len(row) > 1:
        one = list(row)
        same, copy, frozen = one, one[:], tuple(one)
        other = same if sum(row) % 2 else copy
        other.pop(0)
        same.insert(-1, copy.pop())
        del one[-2:]
        yield aliases(one) + aliases(copy) + aliases(frozen[2:])


@game
def grid(rows):
    """Example: grid(((0, 0, 0, 0), (0, 0, 0, 0), (0, 1, 0, 0)))"""
    for r, c in product(range(len(rows)), range(len(rows[0]) - 1)):
        if not any(rows[r][c : c + 2]):
            after = [list(row) for row in rows]
            after[r][c] = after[r][c + 1] = 1
            yield grid(min(tuple(map(tuple, after)), tuple(zip(*after))))


@game
def marks(board, last=None):
    """Example: marks((None, None, 'x', None, None))"""
    for at, mark in enumerate(board):
        if mark is None and (last is None or abs(last - at) > 1):
            yield marks((*board[:at], "x", *board[at + 1 :]), at)


@game
def letters(row):
    """Example: letters('ooé.oooxoo')"""
    for at in range(len(row) - 1):
        if row[at : at + 2] == "oo":
            pieces = (row[:at] + "." + row[at + 2 :]).strip(".").split(".")
            yield sum(letters(min(piece, piece[::-1])) for piece in pieces if "o" in piece)
    if row.count("o") == 1 and not row.startswith("x") and not row.endswith("é"):
        yield letters(row.replace("o", "") + f"{row[0]}"[1:])


@game
def digits(n):
    """Example: digits(1203)"""
    for digit in set(str(n)) - {"0"}:
        yield digits(n - int(digit) * 37 if n > 400 else int("".join(sorted(str(n))[1:]) or "0"))


@game
def numbers(left):
    """Example: numbers({1, 2, 3, 4, 6, 8, 90, 200})"""
    for x in sorted(left):
        kept = {y for y in left if y % x}
        kept.discard(x + 1)
        yield numbers(kept - set(divisors(x)))


@game
def wide_numbers(left):
    """Example: wide_numbers({-5000, 7, 10**12, 3, 4})"""
    for x in left:
        rest = set(left)
        rest.remove(x)
        rest ^= {3} & rest
        yield wide_numbers(rest.union(y for y in [x // 10**6] if y > 5))


@game
def cells(free):
    """Example: cells({(r, c) for r in range(3) for c in range(9) if r != 1 or c < 2})"""
    for r, c in free:
        taken = {(r, c)} | {(r + dr, c + dc) for dr, dc in STEPS}
        if not taken.isdisjoint(free) and not free <= {(0, 0)}:
            yield sum(map(cells, components(free - taken, touch)))


def touch(p, q):
    return abs(p[0] - q[0]) + abs(p[1] - q[1]) == 1


@game
def edges(pairs):
    """Example: edges({frozenset(p) for p in ((1, 2), (2, 3), (3, 4), (1, 4), (4, 5), (5, 6))})"""
    for pair in pairs:
        yield edges({other for other in pairs if not other & pair})


@game
def flood(free):
    """Example: flood({(0, 0), (0, 1), (1, 1), (2, 2), (2, 3), (3, 3), (5, 0)})"""
    for start in free:
        seen = {start}

        def visit(r, c, seen, depth=0):
            for dr, dc in STEPS:
                if (r + dr, c + dc) in free and (r + dr, c + dc) not in seen and depth < 1:
                    seen.add((r + dr, c + dc))
                    visit(r + dr, c + dc, seen, depth + 1)

        visit(*start, seen)
        queue = [start]
        for cell in queue:
            queue.extend(other for other in seen if touch(cell, other) and other not in queue)
        yield flood(free - set(queue))


def partitions(n, most):
    if n == 0:
        yield []
    for first in range(min(n, most), 0, -1):
        for rest in partitions(n - first, first):
            yield [first, *rest]


@game
def scatter(n):
    """Example: scatter(9)"""
    for parts in partitions(n, n - 1):
        total = 0
        for part in parts:
            total += scatter(part)
        yield total


def compositions(n, count):
    if count == 1:
        yield (n,)
    else:
        for first in range(1, n):
            for rest in compositions(n - first, count - 1):
                yield (first, *rest)


@game
def remembered(heaps):
    """Example: remembered((7, 19, 7, 5))"""
    for at, size in enumerate(heaps):
        for parts in compositions(size, 2 + at % 2):
            changed = list(parts)
            changed[0] -= 1
            yield remembered(heaps[:at] + tuple(changed) + heaps[at + 1 :])


@game
def tally(word):
    """Example: tally('abracadabra')"""
    counts, places = {}, {}
    for at, letter in enumerate(word):
        counts[letter] = counts.get(letter, 0) + 1
        places.setdefault(letter, []).append(at)
    for letter, number in sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])):
        if number > 1 or letter == max(counts, key=counts.get):
            yield tally("".join(x for at, x in enumerate(word) if at != places[letter][-1]))


@game
def tables(n, town):
    """Example: tables(39, 'a')"""
    if n in NEXT:
        yield from (tables(m, town) for m in NEXT[n] if m not in PRIMES or m < 6)
    for other in ROADS[town]:
        yield tables(n, other)


@game
def subsets(row):
    """Example: subsets((1, 2, 3, 5, 8))"""
    for size in range(1, len(row)):
        for kept in combinations(row, size):
            if reduce(xor, kept) != prod(kept) % 3:
                yield subsets(kept)
    for a, b in chain(permutations(row, 2), combinations_with_replacement(row[:2], 2)):
        if a == 2 * b or a == b == 5:
            yield subsets(())
    for bits in product((0, 1), repeat=len(row) // 2):
        yield subsets(bits[1:])


@game
def runs(row):
    """Example: runs((1, 1, 2, 2, 2, 1, 3))"""
    if row:
        yield runs(tuple(len(list(group)) for _, group in groupby(row))[1:])
        yield runs([abs(a - b) for a, b in pairwise(row)])
        yield runs(tuple(islice(takewhile(lambda x: x < 6, accumulate(row)), len(row) - 1)))
        yield runs(row[: next(at for at in count() if at >= len(row) - 1 or row[at] == 2)])


@game
def late(row):
    """Example: late((4, 1, 3, 2, 2))"""
    best = None
    for at, x in enumerate(row):
        if at and x > before:  # noqa: F821
            found = at
        before = x
        best = x if best is None or x < best else best
    else:
        at = len(row)
    if any(a < b for a, b in zip(row, row[1:])):
        yield late(row[:found] + row[found + 1 :])
    while at and row[at - 1] != best:
        at -= 1
        yield late(row[:at] * (at % 2))


@cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def mixed(n):
    return [x for x in (n, "n", n // 2, None) if isinstance(x, int) and x][1:]


def counter(n):
    calls = 0

    def step():
        nonlocal calls
        calls += 1
        return calls

    return [step() for _ in range(n % 3)]


@game
def helpers(n):
    """Example: helpers(60)"""
    steps = [fibonacci(n % 9), comb(n, 2) % 7, floor(sqrt(n)), *mixed(n), *counter(n)]
    for k, _ in sorted(zip_longest(steps, "ab"), key=itemgetter(0)):
        if 0 < k <= n and f"{n:03}"[-1] != "7":
            yield f"take {k}", helpers(n - k)


@game
def mixture(board):
    """Example: mixture((0, 1, 0, 2, 0.5, 0))"""
    least = inf
    for at, mark in enumerate(board):
        if mark == 0 and "x" not in board[max(0, at - 1) : at + 2]:
            yield mixture((*board[:at], "x", *board[at + 1 :]))
        elif mark and not isinstance(mark, str):
            least = min(least, mark)
            half = least // 2 if least == 2 else max(-mark + 1, mark - least - 1, 0)
            lower = mark & (at > 2) if mark == 1 else half > 0
            yield mixture((*board[:at], lower and False))


def split(links):
    left = set(links)
    while left:
        stack = [left.pop()]
        found = set(stack)
        while stack:
            a, b = stack.pop()
            for link in list(left):
                if a in link or b in link:
                    left.remove(link)
                    found.add(link)
                    stack.append(link)
        yield found


@game
def network(links):
    """Example: network({(a, b) for a in range(9) for b in range(a) if (a * b) % 5 == 2})"""
    near = {}
    for a, b in links:
        near.setdefault(a, set()).add(b)
        near.setdefault(b, set()).add(a)
    for vertex in near:
        gone = near[vertex] | {vertex} if len(near[vertex]) < 2 else {vertex}
        yield sum([network(part) for part in split(it for it in links if not gone & set(it))])


def backtrack(n, most, path):
    if n == 0:
        yield tuple(path)
    for k in range(1, min(n, most) + 1):
        path.append(k)
        yield from backtrack(n - k, k, path)
        path.pop()


TRIANGLES = {}


def triangle(n):
    if n not in TRIANGLES:
        TRIANGLES[n] = n * (n + 1) // 2
    return TRIANGLES[n]


@game
def interpreted_helpers(n):
    """Example: interpreted_helpers(11)"""
    for parts in backtrack(n, n - 1, []):
        if triangle(len(parts)) <= n:
            yield sum(map(interpreted_helpers, parts))


@game
def towers(stacks):
    """Example: towers(((1, 2), (3,), (), (2, 2, 1)))"""
    for i, j in permutations(range(len(stacks)), 2):
        if i < j and stacks[i] and (not stacks[j] or stacks[j] >= stacks[i][-1:]):
            after = [list(stack) for stack in stacks]
            after[j].append(after[i].pop())
            yield towers(after)
