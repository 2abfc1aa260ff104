"""Laws that are proved for all positions, from the text of the rules to the theorem."""

import json

from ..case import Case, Trial
from ..tools import ROOT, fields, grundy

RULES = ["--rules", str(ROOT / "bench/proofs/games.py"), "--json"]


def is_proved(output: str) -> bool:
    """Whether `pattern` proved a law that gives each outcome."""
    laws = json.loads(output)["patterns"]
    kinds = {law["kind"] for law in laws if law["status"] == "proved"}
    return bool(kinds & {"formula", "period", "automaton"})


def laws(name: str, families: list[list[str]], target: str = "") -> Case:
    def prepare() -> list[Trial]:
        runs = [grundy("pattern", *family, *RULES, answer=is_proved) for family in families]
        return [Trial(run, expected=True) for run in runs]

    return Case(name, prepare, target)


def claim(name: str, text: str, variables: str) -> Case:
    def prepare() -> list[Trial]:
        ranges = [f"{variable}=0.." for variable in variables]
        run = grundy("check", text, *ranges, *RULES, answer=fields("status"))
        return [Trial(run, expected={"status": "proved"})]

    return Case(name, prepare)


def outcomes(family: str, *more: str) -> list[str]:
    return [family, *more, "--only", "outcome"]


LINEAR = [
    *(outcomes(f"heaps(a, most={most})") for most in (5, 19, 28)),
    *(outcomes(f"heaps(a, b, most={most})") for most in (3, 6)),
    *(outcomes(f"mark(n, most={k}, divisor={d})") for k, d in ((1, 2), (4, 4), (2, 3))),
    *(outcomes("heaps(a, b, c)", "--where", f"c <= {most}") for most in (3, 5)),
    *(outcomes("queen(a, b, slack=2)", "--where", f"b <= {most}") for most in (3, 6)),
    *(outcomes("rows(a, b, c)", "--where", f"a >= 1 and c <= {most}") for most in (2, 4)),
    outcomes("steps(a, b, moves=((1, 0), (0, 1), (1, 1)))"),
    outcomes("steps(a, b, moves=((2, 1), (1, 2)))"),
]

CASES = [
    laws("wythoff", [outcomes("queen(a, b)")], target="50 ms"),
    laws("wythoff-values", [["queen(a, b)"]]),
    laws("wythoff-3", [outcomes("queen(a, b, slack=3)")]),
    laws("bouton", [["heaps(a, b, c)"]]),
    laws("linear", LINEAR, target="50 ms"),
    claim(
        "six-heaps",
        "losing(circular_nim(a, b, c, d, e, f, k=3)) == (a + b == d + e and b + c == e + f)",
        "abcdef",
    ),
    claim("divisors", "value(dim(n + 1)) == v2(n + 1) + 1", "n"),
    claim("recurrence", "value(at_most_half(2 * n + 1)) == value(at_most_half(n))", "n"),
]
