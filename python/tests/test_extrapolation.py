"""A law is not carried past a constant of a game that runs in Python."""

from dataclasses import dataclass
from fractions import Fraction

import grundy
import numpy as np
import pytest

ONE = Fraction(1)
WALLS = np.array([1234567])


@dataclass
class Settings:
    wall: int = 7654321


SETTINGS = Settings()


def is_in_array(n):
    return n in WALLS


def is_in_object(n):
    return n == SETTINGS.wall


def walled(is_wall):
    @grundy.game
    def heap(n):
        if not is_wall(n):
            yield from (heap(n - k) for k in (int(ONE), 2) if k <= n)

    return heap


@pytest.mark.parametrize(
    ("is_wall", "wall"),
    [(is_in_array, 1234567), (is_in_object, 7654321), (lambda n: n == 10**9 + 3, 10**9 + 3)],
)
def test_a_constant_is_found_wherever_it_is_kept(is_wall, wall):
    law = grundy.pattern(walled(is_wall), n=range(100)).patterns[0]
    assert law.claim.endswith("n % 3")
    assert str(wall) in law.doubt
    assert law.doubt in str(law)


def test_a_law_is_not_carried_past_a_constant():
    with pytest.raises(grundy.Error, match="can be trusted"):
        grundy.solve(walled(is_in_object)(10**15), extrapolate=True, only="value", time=6)
