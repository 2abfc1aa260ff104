from grundy import game


@game
def ruler(*heads):
    """Turn any run of neighbouring coins whose last goes from heads to tails.

    The position lists the heads of one row. Coins count from 1, and 0 stands for no coin.

    Example: ruler(2, 6, 8)
    """
    assert all(n >= 0 for n in heads), "coins count from 1"
    row = set(heads)
    assert len(row) == len(heads), "a head is listed twice"
    for n in sorted(row - {0}):
        yield f"turn {n}", ruler(*sorted(row - {n}))
        for first in range(n - 1, 0, -1):
            yield f"turn {first} to {n}", ruler(*sorted(row ^ set(range(first, n + 1))))
