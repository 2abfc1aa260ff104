from grundy import game


@game
def turning_corners(*heads):
    """Turn the four corners of a rectangle, the far one from heads to tails.

    The position lists the heads of one board as pairs (x, y), which count from 0. A single head
    needs no brackets.

    Example: turning_corners((1, 3), (3, 2))
    """
    if len(heads) == 2 and isinstance(heads[0], int):
        heads = (heads,)
    assert all(isinstance(h, tuple) and len(h) == 2 for h in heads), "a head is a pair (x, y)"
    assert all(x >= 0 and y >= 0 for x, y in heads), "coins count from 0"
    board = set(heads)
    assert len(board) == len(heads), "a head is listed twice"
    for x, y in sorted(board):
        for a in range(x if y > 0 else 0):
            for b in range(y):
                after = board ^ {(a, b), (a, y), (x, b), (x, y)}
                yield (
                    f"turn the corners from ({a}, {b}) to ({x}, {y})",
                    turning_corners(*sorted(after)),
                )
