"""Paint a cell red or blue, so that no two neighbours have the same colour."""

from grundy import game


def blank(rows, cols):
    return ((None,) * cols,) * rows


def neighbours(grid, r, c):
    for i, j in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)):
        if 0 <= i < len(grid) and 0 <= j < len(grid[i]):
            yield grid[i][j]


def painted(grid, r, c, colour):
    row = grid[r][:c] + (colour,) + grid[r][c + 1 :]
    return grid[:r] + (row,) + grid[r + 1 :]


@game
def colours(grid):
    for r, row in enumerate(grid):
        for c, cell in enumerate(row):
            if cell is not None:
                continue
            near = set(neighbours(grid, r, c))
            for colour in "rb":
                if colour not in near:
                    yield colours(painted(grid, r, c, colour))
