"""The Zeckendorf game: combine or split Fibonacci numbers. A position counts each by its index."""

from grundy import game


def ones(n):
    return ((1, n),)


def trade(counts, given, taken):
    changed = dict(counts)
    for index in given:
        changed[index] -= 1
    for index in taken:
        changed[index] = changed.get(index, 0) + 1
    return tuple(sorted((index, n) for index, n in changed.items() if n > 0))


@game
def zeckendorf(terms):
    counts = dict(terms)
    for i, n in counts.items():
        if i + 1 in counts:
            yield zeckendorf(trade(counts, [i, i + 1], [i + 2]))
        if n >= 2:
            pieces = [2] if i == 1 else [1, 3] if i == 2 else [i - 2, i + 1]
            yield zeckendorf(trade(counts, [i, i], pieces))
