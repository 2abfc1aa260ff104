"""Rule files whose moves lie on lines. Wythoff's game is among the cases of `rules`."""

from ..case import Case, Contender, Trial
from ..tools import ROOT, compiled, fields, grundy

RULES = ROOT / "bench" / "rules"
FLAGS = ("--json", "--rules", RULES / "lines.py")


def piles() -> list[Trial]:
    size = 1000
    ranges = [f"x=0..{size}", f"y=x..{size}", f"z=y..{size}"]
    question = ["table", "piles(x, y, z)", *ranges, "--losing", "--sum", "x + y + z"]
    program = compiled(RULES / "piles_by_hand.rs")
    rust = Contender("Rust by hand", [program, str(size)], lambda text: {"total": int(text)})
    return [Trial(grundy(*question, *FLAGS, answer=fields("total")), [rust])]


def value_of(name: str, position: str, expected: int) -> Case:
    def prepare() -> list[Trial]:
        ours = grundy("solve", position, "--only", "value", *FLAGS, answer=fields("value"))
        return [Trial(ours, expected={"value": expected})]

    return Case(name, prepare)


def halved(heap: int) -> int:
    """An even heap is worth its half, and an odd one as much as its half."""
    return halved(heap // 2) if heap % 2 else heap // 2


HEAP = 10**8 + 654_321

CASES = [
    Case("piles", piles, target="10 s and 500 MB"),
    value_of("window", f"window({HEAP})", HEAP % (100_000 + 900_000) // 100_000),
    value_of("halve", "halve(10**7 + 1)", halved(10**7 + 1)),
]
