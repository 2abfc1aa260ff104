import copy
import inspect
import pickle

import grundy
import numpy as np
import pytest
from grundy import Position, game, games
from grundy.games import nim, octal, take
from support import command


@game
def slide(coins, *rest, gap=1, most):
    yield from ()


@pytest.mark.parametrize("name", games.__all__)
def test_each_game_prints_and_pickles_as_the_call_that_makes_it(name):
    example = getattr(games, name).__doc__.partition("Example: ")[2]
    position = eval(example, vars(grundy) | vars(games))
    assert position == Position(example)
    assert inspect.signature(getattr(games, name)).parameters
    for part in [*position.parts, *position.moves()[0].to.parts]:
        assert part.game(*part.args, **part.kwargs) == part
        assert Position(str(part)) == part == pickle.loads(pickle.dumps(part))


def test_positions_print_as_on_the_command_line():
    position = nim(3) + take(6, most=3) + games.subtraction(9, moves=[4, 1]) + games.race()
    text = "nim(3) + take(6, most=3) + subtraction(9, moves=[4, 1]) + race()"
    assert str(position) == repr(position) == command("solve", text)["position"]
    assert str(slide({10, 9}, "it's", [1], most=2)) == r"slide({9, 10}, 'it\x27s', (1,), most=2)"
    assert str(slide(1, gap=2, most=2**200)) == f"slide(1, gap=2, most={2**200})"


def test_sums_add_hash_and_compare():
    a, b = nim(1), slide([1], most=2)
    assert sum([a, b]) == a + b + 0 == Position([a, b]) != b + a
    assert (a + b).parts == (a, b)
    assert len({a + b, nim(1) + slide((1,), most=2, gap=1), a, Position()}) == 3
    assert str(Position()) == "0"
    assert a != "nim(1)"
    assert copy.deepcopy(a + b) == pickle.loads(pickle.dumps(a + b)) == a + b
    with pytest.raises(TypeError):
        a + 1
    with pytest.raises(AttributeError, match="parts"):
        _ = (a + b).args


def test_arguments_are_frozen():
    row = [[1], {2}]
    position = slide(row, range(2), most=1)
    row[0].append(5)
    assert position.args == (((1,), frozenset({2})), (0, 1))
    assert slide(np.array([1, 2]).tolist(), most=np.int64(3)).args == ((1, 2),)
    assert nim(*np.arange(3)) == nim(0, 1, 2)
    assert octal(3, code=0.77) == octal(3, code="0.77")


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda: slide(1), TypeError, "missing a required"),
        (lambda: slide(1, most=1, mots=2), TypeError, "mots"),
        (lambda: slide(1, coins=1, most=1), TypeError, "multiple values"),
        (lambda: slide({1: 2}, most=1), grundy.InputError, "`dict` is not"),
        (lambda: slide(np.arange(2), most=1), grundy.InputError, r"NumPy array(.|\n)*tolist"),
        (lambda: slide([np.arange(2)], most=1), grundy.InputError, "NumPy array"),
        (lambda: nim(-1), grundy.InputError, "0 or more"),
        (lambda: nim(2**200), grundy.InputError, "128 bits"),
        (lambda: take(3, 4), grundy.InputError, "most=4"),
        (lambda: take(3, **{"most=1) + nim(x": 1}), grundy.InputError, "no parameter"),
        (lambda: Position("path(3)"), grundy.InputError, "is a graph"),
        (lambda: game(lambda **rules: ()), grundy.InputError, "cannot take"),
    ],
)
def test_a_bad_call_names_its_cause(call, kind, words):
    with pytest.raises(kind, match=words):
        call()


def test_a_pickle_opens_in_the_next_run_of_a_script(script):
    text = """
        import pathlib, pickle, grundy

        @grundy.game
        def halve(n):
            yield from map(halve, range(n // 2, n))

        file = pathlib.Path("saved")
        if not file.exists():
            file.write_bytes(pickle.dumps(halve(9)))
        print(pickle.loads(file.read_bytes()) == halve(9))
    """
    assert [script(text).communicate()[0] for _ in range(2)] == ["True\n"] * 2
