from grundy import game


@game
def treblecross(n, *marks):
    """Both players mark X in a row of n cells. Play ends at three in a row.

    Cells count from 1, and those that are marked follow n.

    Example: treblecross(8)
    """
    assert n >= 0, "a row cannot be of negative length"
    assert all(1 <= cell <= n for cell in marks), "the cells are 1 to n"
    marked = set(marks)
    assert len(marked) == len(marks), "a cell is listed twice"
    if not any(cell + 1 in marked and cell + 2 in marked for cell in marks):
        for cell in range(1, n + 1):
            if cell not in marked:
                yield f"mark cell {cell}", treblecross(n, *sorted(marked | {cell}))
