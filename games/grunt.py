from grundy import game


@game
def grunt(*heads):
    """Turn a coin from heads to tails, coin 0, and two more placed symmetrically between them.

    The position lists the heads of one row. Coins count from 0.

    Example: grunt(7, 11)
    """
    assert all(n >= 0 for n in heads), "coins count from 0"
    row = set(heads)
    assert len(row) == len(heads), "a head is listed twice"
    for n in sorted(row):
        for x in range(1, (n + 1) // 2):
            yield f"turn 0, {x}, {n - x} and {n}", grunt(*sorted(row ^ {0, x, n - x, n}))
