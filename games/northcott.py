from grundy import game


@game
def northcott(*rows):
    """Each player has a piece in each row. Slide one of yours forwards or back, never onto or over
    the other.

    A row is (behind, gap, beyond): the empty squares behind the piece of the player to move,
    between the pieces, and beyond the other piece. A bare gap has the pieces at the two ends.

    Example: northcott(1, 2)
    """
    rows = [(0, row, 0) if isinstance(row, int) else row for row in rows]
    assert all(len(row) == 3 for row in rows), "a row is a gap, or (behind, gap, beyond)"
    assert all(min(row) >= 0 for row in rows), "a number of squares cannot be negative"
    # The opponent sees each row from its other end.
    turned = [row[::-1] for row in rows]
    for i, (behind, gap, beyond) in enumerate(rows):
        for k in range(1, gap + 1):
            after = (*turned[:i], (beyond, gap - k, behind + k), *turned[i + 1 :])
            yield f"advance {k} in row {i + 1}", northcott(*after)
        for k in range(1, behind + 1):
            after = (*turned[:i], (beyond, gap + k, behind - k), *turned[i + 1 :])
            yield f"retreat {k} in row {i + 1}", northcott(*after)
