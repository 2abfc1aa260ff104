"""A ported script is right, or is refused at its line, whether it is compiled or calls back."""

from dataclasses import dataclass

import grundy
import networkx as nx
import pytest
from grundy import game, solve
from support import imported, without_source

START = """\
from dataclasses import dataclass
from functools import cache
from grundy import game

GOAL = [2, 1]

def less(heaps):
    return [[h - (i == j) for j, h in enumerate(heaps)] for i in range(2) if heaps[i]]
"""

# A rule that reads `object` is not compiled.
PATHS = {"compiled": "pass", "callback": "object"}


def rule(tmp_path, path, text):
    text = START + text.replace("PATH", PATHS.get(path, "pass"))
    if path == "sourceless":
        return without_source(text)["f"], text
    (file := tmp_path / "ported.py").write_text(text)
    return imported(file).f, text


def line_of(text):
    return text[: text.index("# here")].count("\n") + 1


COMPARING = """
def is_over(heaps):
    return {}  # here

@game
def f(heaps):
    PATH
    if not is_over(heaps):
        yield from map(f, less(heaps))
"""


@pytest.mark.parametrize("path", [*PATHS, "sourceless"])
@pytest.mark.parametrize(
    "test", ["heaps == [2, 1]", "not GOAL != heaps", "heaps in [[2, 1]]", "heaps[1:] == [1]"]
)
def test_a_tuple_is_not_compared_with_a_list(tmp_path, path, test):
    f, text = rule(tmp_path, path, COMPARING.format(test))
    with pytest.raises(grundy.InputError, match=rf"(?s)never equals.*:{line_of(text)}\b.*tuple"):
        solve(f([2, 1]))


@pytest.mark.parametrize("test", ["heaps == [20, 1]", "GOAL == heaps", "heaps[:1] in ([20], [])"])
def test_nor_on_a_branch_that_one_position_takes(tmp_path, test):
    f, text = rule(
        tmp_path,
        "callback",
        f"""
@game
def f(heaps):
    PATH
    if heaps[0] == 20 and heaps[1] == 1 and {test}:  # here
        return
    yield from map(f, less(heaps))
""",
    )
    with pytest.raises(grundy.InputError, match=rf"(?s)never equals.*:{line_of(text)}\b"):
        solve(f([30, 30]))


@pytest.mark.parametrize("path", [*PATHS, "sourceless"])
@pytest.mark.parametrize(
    "test", ["heaps == (2, 1)", "list(heaps) == GOAL", "sorted(heaps) == [1, 2]"]
)
def test_sound_comparisons_pass(tmp_path, path, test):
    f, _ = rule(tmp_path, path, COMPARING.format(test))
    assert [solve(f(it)).outcome for it in ([2, 1], [3, 1])] == ["P", "N"]


MISTAKES = {
    "return 1": """
@game
def f(n):
    PATH
    if n == 0:
        return 1  # here
    if n == 1:
        return 0
    yield f(n - 2)
""",
    "cache": """
@cache  # here
def smaller(n):
    yield from range(max(0, n - 2), n)

@game
def f(n):
    object
    yield from map(f, smaller(n))
""",
    "stored generator": """
@cache
def smaller(n):
    return (m for m in range(n))

@game  # here
def f(n):
    object
    yield from map(f, smaller(n))
""",
    "identity": """
class Row:
    def __init__(self, coins):
        self.coins = coins

@game
def f(n, row=Row(frozenset(range(10)))):
    for coin in row.coins:
        yield "take", f(n, Row(row.coins - {coin}))  # here
""",
    "identity in a cycle": """
class Seat:
    pass

@game
def f(n, seat=None):
    yield f(n, Seat())  # here
""",
    "identity inside": """
@dataclass(frozen=True)
class Box:
    mark: object

@game
def f(n, *boxes):
    if n:
        yield f(n - 1, (Box(object()),))  # here
""",
    "in place": """
class Pile:
    size = 4

@game
def f(n, pile=Pile()):
    if pile.size:
        pile.size -= 1
        yield f(n, pile)  # here
        pile.size += 1
""",
    "no position": """
@game
def f(n):
    PATH
    yield n - 1  # here
""",
}


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(
    ("mistake", "fix"),
    [
        ("return 1", "`yield 0`"),
        ("cache", "remove the cache"),
        ("stored generator", "read only once"),
        ("identity", "frozen=True"),
        ("identity in a cycle", "frozen=True"),
        ("identity inside", "`__eq__` and `__hash__`"),
        ("in place", "a new value"),
        ("no position", "call the game"),
    ],
)
def test_a_mistake_is_refused_at_its_line_with_its_fix(tmp_path, path, mistake, fix):
    f, text = rule(tmp_path, path, MISTAKES[mistake])
    for _ in range(2):
        with pytest.raises(grundy.InputError, match=rf"(?s)ported.py:{line_of(text)} .*{fix}"):
            solve(f(4), time=30)


def test_objects_that_the_rule_does_not_make_may_hash_by_identity():
    G = nx.DiGraph([(a := object(), b := object()), (b, b), (b, object())])

    @game
    def slide(graph, node):
        yield from (slide(graph, it) for it in graph.adj[node])

    assert [solve(slide(G, it)).outcome for it in (a, b)] == ["P", "N"]


@pytest.mark.parametrize("path", [*PATHS, "sourceless"])
def test_an_error_in_a_label_is_raised(tmp_path, path):
    text = "@game\ndef f(n):\n    PATH\n    if n:\n        yield f'{1 // (n - 1)}', f(n - 1)"
    with pytest.raises(ZeroDivisionError):
        solve(rule(tmp_path, path, text)[0](1))


@dataclass(frozen=True)
class Row:
    coins: int

    def __str__(self):
        return ["", "o", "oo", "ooo"][self.coins]


@game
def pick(row):
    yield from (pick(Row(it)) for it in range(row.coins))


def test_a_state_is_shown_by_its_own_str():
    assert (str(pick(Row(2))), repr(pick(Row(2)))) == ("pick(oo)", "pick(Row(coins=2))")
    assert "pick(ooo)" in str(solve(pick(Row(3))))
    assert "pick(o)" in repr(grundy.label(pick(Row(3))))
    with pytest.raises(IndexError):
        solve(pick(Row(4)))
