"""`@game`, on the compiled path and calling back."""

import math
import random
import traceback
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import grundy
import numpy as np
import pytest
from grundy import game, solve
from grundy.games import kayles, nim, take
from support import ROOT, command, imported, verdict, without_source

STEPS = [1, 2]
FILES = sorted((ROOT / "games").glob("*.py"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_rule_file_gives_one_answer_by_every_path(path):
    names = vars(imported(path))
    example = names[path.stem].__doc__.partition("Example:")[2].splitlines()[0].strip()
    built_in = getattr(grundy.games, path.stem)
    positions = [eval(example, it) for it in (names, without_source(path.read_text()))]
    answers = [solve(it) for it in (*positions, eval(example, {path.stem: built_in}))]
    assert [it.compiled for it in answers] == [True, False, True]
    assert verdict(answers[0]) == verdict(answers[1]) == verdict(answers[2])
    assert {part.game for it in answers[0].winning_moves for part in it.to.parts} <= {
        it for it in names.values() if isinstance(it, grundy.Game)
    }


def test_random_games_with_splits_and_cycles_agree(tmp_path):
    seeded = random.Random(1)
    for number in range(25):
        reach = 7 if number % 2 else 0
        rows = [
            [[seeded.randrange(reach or n)] for _ in range(seeded.randrange(3))] if n else []
            for n in range(7)
        ]
        rows[6] += [] if reach else [[2, 3], []]
        text = (
            f"from grundy import game, games\nROWS = {rows}\n@game\ndef hop(n):\n"
            "    for parts in ROWS[n]:\n        yield sum(hop(m) for m in parts)\n"
            "    if n == 5:\n        yield 'leave', games.nim(2)\n"
        )
        (path := tmp_path / f"hop{number}.py").write_text(text)
        for misere in (False, True):
            hops = imported(path).hop, without_source(text)["hop"]
            fast, slow = (solve(hop(6) + hop(5), misere) for hop in hops)
            assert (fast.compiled, slow.compiled) == (True, False)
            assert verdict(fast) == verdict(slow)


def test_a_rule_file_answers_as_it_does_on_the_command_line():
    path = ROOT / "games" / "welter.py"
    expected = command("solve", "welter(2, 5, 9)", "--rules", path)
    answer = solve(imported(path).welter(2, 5, 9))
    assert (answer.value, str(answer.best_move.result)) == (
        expected["value"],
        expected["best_move"]["result"],
    )


def test_helpers_closures_defaults_and_other_games_are_compiled():
    @cache
    def roots(n):
        return range(1, math.isqrt(n) + 1)

    square = lambda k: k * k  # noqa: E731

    @game
    def first(n: "int", /, *, scale=STEPS[0]):
        """A docstring
        of two lines."""
        for k in roots(n):
            yield second(n - square(k) * scale)

    @game
    def second(n):
        yield from (first(n - k * k) for k in roots(n))

    answers = [solve(first(n), only="value") for n in range(30)]
    assert {it.callback_reason for it in answers} == {None}
    assert [it.value for it in answers] == grundy.table("subtract_a_square(n)", n=range(30)).values


@dataclass(frozen=True)
class Heap:
    size: int


@game
def by_class(heap):
    for k in (1, 2):
        if k <= heap.size:
            yield by_class(Heap(heap.size - k))


@game
def by_library(n):
    for k in np.arange(1, 3):
        if k <= n:
            yield by_library(n - k)


@game
def by_growth(n):
    for k in (1, 2):
        if (2**200 + n - k) >> 200:
            yield by_growth(n - k)


@game
def by_argument(n, *, floor=0):
    return [by_argument(n - k, floor=floor) for k in (1, 2) if n - k >= floor]


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        (by_class(Heap(11)), "class `Heap`"),
        (by_library(11), "module `np`"),
        (by_growth(11), "overflow"),
        (by_argument(2**200 + 11, floor=2**200), "128 bits"),
        (by_argument(Fraction(11)), "Fraction"),
    ],
)
def test_other_rules_call_back_and_say_why(position, reason):
    answer = solve(position + nim(1))
    assert (answer.value, answer.compiled) == (3, False)
    assert reason in answer.callback_reason
    assert answer.best_move.to.game is position.game
    assert len(grundy.label(position)) == 12


def test_calling_back_has_no_recursion_limit():
    assert solve(by_class(Heap(30_001)), only="value").value == 1


def test_more_games_and_wider_states_than_a_key_packs():
    def link(after):
        return game(lambda *state: [after(*state)] if after else [])

    for state in [(1,), (-1,), (2**54,), (2**27, 1), tuple(range(7))]:
        chain = None
        for _ in range(71):
            chain = link(chain)
        answer = solve(chain(*state))
        assert (answer.value, answer.remoteness, answer.best_move.to.args) == (0, 70, state)


@game
def stepping(n):
    for k in STEPS:
        if k <= n:
            yield stepping(n - k)


class Settings:
    most = 2


@game
def configured(n):
    yield from map(configured, range(max(0, n - Settings.most), n))


def test_changing_what_a_rule_reads_changes_the_answer(monkeypatch):
    position, other = stepping(11), configured(11)
    assert (solve(position).value, solve(other).value) == (2, 2)
    monkeypatch.setitem(globals(), "STEPS", [1, 2, 3])
    monkeypatch.setattr(Settings, "most", 3)
    assert (solve(position).value, solve(other).value) == (3, 3)
    STEPS.append(4)
    assert (solve(position).value, solve(position).compiled) == (1, True)
    monkeypatch.setitem(globals(), "range", lambda *_: [])
    assert solve(other).value == 0


def test_a_file_edited_since_its_import_is_not_believed(tmp_path):
    text = "from grundy import game\n@game\ndef down(n):\n    yield from map(down, range(n))\n"
    (path := tmp_path / "edited.py").write_text(text)
    down = imported(path).down
    path.write_text(text.replace("range(n)", "range(n // 2)"))
    assert (solve(down(9)).value, solve(down(9)).compiled) == (9, False)


@game
def faulty(n):
    if n:
        yield faulty(n - 1 + 0 // (n - 2))


@pytest.mark.parametrize("ask", [lambda: solve(faulty(4)), lambda: grundy.table(faulty, n=[4])])
def test_an_exception_keeps_its_traceback(ask):
    with pytest.raises(ZeroDivisionError) as caught:
        ask()
    last = traceback.extract_tb(caught.value.__traceback__)[-1]
    assert (last.name, last.line) == ("faulty", "yield faulty(n - 1 + 0 // (n - 2))")
    assert caught.value.__notes__[:2] == [
        "while finding the moves from faulty(2)",
        "reached by faulty(4) -> faulty(3) -> faulty(2)",
    ]
    assert caught.value.__context__ is None


@pytest.mark.parametrize(
    ("returned", "advice"),
    [([3], "call the game"), ([(nim(1), "a")], "label comes first"), (7, "must `yield`")],
)
def test_what_is_no_option_gets_advice(returned, advice):
    with pytest.raises(grundy.InputError, match=advice):
        solve(game(lambda: returned)())


def test_text_means_what_its_writer_sees():
    def elsewhere():
        return solve("kayles(4)").value

    def here():
        @game
        def kayles(n):
            yield from map(kayles, range(n))

        def twice(n):
            return 2 * n

        return solve("kayles(twice(2))").value, elsewhere()

    assert here() == (4, solve(kayles(4)).value) == (4, 1)
    assert solve("by_library(11) + take(2, most=3)").position == by_library(11) + take(2, most=3)


def test_the_helpers_agree_with_the_solvers_own():
    pairs = {"a": [0, 1, 2, 3, 15, 16, 255, 70_000, 2**62 + 5], "b": range(1, 40)}
    ours = (grundy.nim_product, grundy.v2, grundy.divisors)

    def mine(a, b):
        return ours[0](a, b), ours[1](b), ours[2](b * (a % 99))

    claim = "mine(a, b) == (nim_product(a, b), v2(b), tuple(divisors(b * (a % 99))))"
    assert grundy.check(claim, **pairs).checked == 351
    assert grundy.check(claim, **pairs)
    groups = grundy.components([9, 1, 5, 2, 8], lambda a, b: abs(a - b) == 1)
    assert groups == [{1, 2}, {5}, {8, 9}]
    bridged = {(1, 5), (2, 4), (4, 5)}
    groups = grundy.components(range(6), lambda a, b: (a, b) in bridged or (b, a) in bridged)
    assert groups == [{0}, {1, 2, 4, 5}, {3}]


def test_a_mistake_that_python_would_let_pass_is_not_run_again():
    @game
    def pair(heaps):
        if heaps != [2, 1]:
            yield 0

    @game
    def climb(n):
        if n > 2:
            return 1
        yield climb(n + 1)

    with pytest.raises(grundy.InputError, match="arrives as a tuple"):
        solve(pair([2, 1]))
    with pytest.raises(grundy.InputError, match="`yield 0`"):
        solve(climb(0))
