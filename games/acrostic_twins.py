from grundy import game


@game
def acrostic_twins(*heads):
    """Turn a coin from heads to tails, and one before it in its row or column.

    The position lists the heads of one board as pairs (x, y), which count from 0. A single head
    needs no brackets.

    Example: acrostic_twins((1, 2), (3, 5))
    """
    if len(heads) == 2 and isinstance(heads[0], int):
        heads = (heads,)
    assert all(isinstance(h, tuple) and len(h) == 2 for h in heads), "a head is a pair (x, y)"
    assert all(x >= 0 and y >= 0 for x, y in heads), "coins count from 0"
    board = set(heads)
    assert len(board) == len(heads), "a head is listed twice"
    for x, y in sorted(board):
        for a in range(x):
            after = board ^ {(a, y), (x, y)}
            yield f"turn ({a}, {y}) and ({x}, {y})", acrostic_twins(*sorted(after))
        for b in range(y):
            after = board ^ {(x, b), (x, y)}
            yield f"turn ({x}, {b}) and ({x}, {y})", acrostic_twins(*sorted(after))
