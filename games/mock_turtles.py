from grundy import game


@game
def mock_turtles(*heads):
    """Turn a coin from heads to tails, and up to two coins to its left.

    The position lists the heads of one row. Coins count from 0.

    Example: mock_turtles(3, 6)
    """
    assert all(n >= 0 for n in heads), "coins count from 0"
    row = set(heads)
    assert len(row) == len(heads), "a head is listed twice"
    for n in sorted(row):
        yield f"turn {n}", mock_turtles(*sorted(row - {n}))
        for a in range(n):
            yield f"turn {a} and {n}", mock_turtles(*sorted(row ^ {a, n}))
            for b in range(a):
                yield f"turn {b}, {a} and {n}", mock_turtles(*sorted(row ^ {b, a, n}))
