"""Games written as rule files, beside the same games in Rust, CPython and numba."""

import json

from ..case import Case, Contender, Trial
from ..tools import ROOT, compiled, grundy, program

RULES = ROOT / "bench" / "rules"


def ours(position: str) -> Contender:
    arguments = ["solve", position, "--only", "value", "--json", "--rules"]
    return grundy(*arguments, RULES / "games.py", answer=lambda text: json.loads(text)["value"])


def cpython(*arguments: str) -> Contender:
    return Contender("CPython", [*program("rules_cpython"), *arguments], int)


def over_integers(game: str, position: str, size: int, rust_ratio: float = 0.67) -> Case:
    def prepare() -> list[Trial]:
        rust = Contender("Rust by hand", [compiled(RULES / "by_hand.rs"), game, str(size)], int)
        numba = Contender("numba", [*program("rules_numba", "numba"), game, str(size)], int)
        return [Trial(ours(position), [rust, numba, cpython(game, str(size))])]

    return Case(game, prepare, target=f"Rust {rust_ratio}, CPython 30")


def over_data(game: str, position: str, rows: int, cols: int) -> Case:
    def prepare() -> list[Trial]:
        return [Trial(ours(position), [cpython(game, str(rows), str(cols))])]

    return Case(game, prepare, target="4, in a third of the memory")


CASES = [
    over_integers("queen", "queen(600, 600)", 600, rust_ratio=10),
    over_integers("picky", "picky(20000)", 20000),
    over_integers("strip", "strip(20000)", 20000),
    over_data("bite", "bite((11,) * 11)", 11, 11),
    over_data("dominoes", "dominoes(board(4, 6))", 4, 6),
]
