"""Laws that are proved for all positions, of games that Python defines."""

from itertools import count

import grundy
import pytest
from grundy.games import piles


@grundy.game
def rook(a, b):
    for left in range(a):
        yield rook(left, b)
    for left in range(b):
        yield rook(a, left)


def test_a_claim_is_proved_written_and_verified(tmp_path):
    claim, file = "losing(rook(a, b)) == (a == b)", tmp_path / "rook.proof"
    found = grundy.check(claim, a=count(), b=count(1), explain=True, proof=file)
    assert (found.holds, found.status) == (True, "proved")
    assert "Play ends" in found.explanation
    assert grundy.verify(file).theorems == (f"For all a >= 0, b >= 1: {claim}",)


def test_a_counterexample_is_found_however_far_out():
    found = grundy.check("losing(rook(a, a)) == (a != 10**12)", "a=0..")
    assert [it.at for it in found.counterexamples] == [{"a": 10**12}]


def test_a_range_with_no_end_has_no_step():
    with pytest.raises(grundy.InputError, match="goes up by 1"):
        grundy.check("a >= 0", a=count(0, 2))


def test_a_claim_out_of_reach_says_what_stood_in_the_way():
    with pytest.raises(grundy.LimitError) as raised:
        grundy.check("a * a * a >= 0", "a=0..", time=0.5)
    assert "linear" in raised.value.partial.obstacle


@pytest.mark.parametrize("game", [rook, piles])
def test_the_pattern_of_a_game_is_proved(game):
    law = grundy.pattern(game, only="outcome").patterns[0]
    assert law.status == "proved"
    assert "automata" in law.theorem


def test_a_game_is_not_taken_for_the_built_in_one_of_its_name():
    @grundy.game
    def nim(a):
        if a > 0:
            yield nim(a - 1)

    assert not grundy.check("losing(nim(a)) == (a == 0)", "a=3..")


def test_huge_positions_and_totals_come_from_the_law():
    answer = grundy.solve(rook(10**18, 7**20))
    assert [move.to for move in answer.winning_moves] == [rook(7**20, 7**20)]
    ranges = ["a=0..10**18", "b=0..10**18"]
    found = grundy.request("table", family="rook(a, b)", ranges=ranges, losing=True, sum="a * b")
    assert found == {"total": 10**18 * (10**18 + 1) * (2 * 10**18 + 1) // 6}
