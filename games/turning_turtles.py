from grundy import game


@game
def turning_turtles(*heads):
    """Turn a coin from heads to tails, and perhaps one coin to its left.

    The position lists the heads of one row. Coins count from 1, and 0 stands for no coin.

    Example: turning_turtles(2, 5, 6)
    """
    assert all(n >= 0 for n in heads), "coins count from 1"
    row = set(heads)
    assert len(row) == len(heads), "a head is listed twice"
    for n in sorted(row - {0}):
        yield f"turn {n}", turning_turtles(*sorted(row - {n}))
        for a in range(1, n):
            yield f"turn {a} and {n}", turning_turtles(*sorted(row ^ {a, n}))
