"""Flood three cells in a line. The land that is left falls into islands."""

from grundy import components, game


def land(rows, cols):
    return frozenset((r, c) for r in range(rows) for c in range(cols))


def adjacent(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1


@game
def islands(cells):
    for r, c in sorted(cells):
        for dr, dc in [(0, 1), (1, 0)]:
            line = {(r + k * dr, c + k * dc) for k in range(3)}
            if line <= cells:
                yield sum(islands(island) for island in components(cells - line, adjacent))
