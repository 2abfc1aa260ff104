"""Ordinary scripts over tuples, sets and strings, each on one thread."""

import json
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ..case import Case, Contender, Trial
from ..tools import ROOT, WORK, call, grundy, program
from .python import interpreter

SOLVE = """\
import runpy, sys, grundy
file, position, question = sys.argv[1:]
answer = grundy.solve(eval(position, runpy.run_path(file)), only=question, threads=1)
assert answer.compiled
print(getattr(answer, question))
"""


@dataclass(frozen=True)
class Script:
    position: str
    question: str
    expected: str

    @property
    def name(self) -> str:
        return self.position.partition("(")[0]

    @property
    def file(self) -> Path:
        return ROOT / "bench" / "rules" / "scripts" / f"{self.name}.py"


SCRIPTS = [
    Script("schuh(factors(3360))", "value", "17"),
    Script("juniper(deck(38))", "outcome", "N"),
    Script("pegs('xx.' * 10)", "value", "1"),
    Script("queens(board(8))", "value", "3"),
    Script("colours(blank(2, 7))", "value", "0"),
    Script("zeckendorf(ones(100))", "value", "0"),
    Script("islands(land(4, 7))", "value", "0"),
    Script("fifteens(hand(9, 3))", "value", "1"),
    Script("palindromes(morse(38))", "outcome", "P"),
    Script("strip_coins((3, 7, 11, 15, 21, 26))", "value", "4"),
]


@cache
def without_jit() -> Path:
    """A build that makes no machine code, as in a browser."""
    target = WORK / "no-jit"
    features = ["--no-default-features", "--features=cli"]
    call(["cargo", "build", "--release", "--locked", *features, "--target-dir", target])
    return target / "release" / ("grundy.exe" if os.name == "nt" else "grundy")


def command_line(script: Script, name: str = "grundy", binary: Path | None = None) -> Contender:
    flags = ["--only", script.question, "--threads=1", "--json"]
    usual, *arguments = grundy("solve", script.position, *flags, "--rules", script.file).command
    command = [binary or usual, *arguments]
    return Contender(name, command, lambda text: str(json.loads(text)[script.question]))


def cpython(script: Script) -> Contender:
    command = [*program("script_cpython"), script.file, script.position, script.question]
    return Contender("CPython", command, str.strip)


def beside_cpython(script: Script) -> Trial:
    return Trial(command_line(script), [cpython(script)], script.expected)


def from_python(script: Script) -> Trial:
    asked = [script.position, script.question]
    ours = Contender("grundy", [interpreter(), "-c", SOLVE, script.file, *asked], str.strip)
    return Trial(ours, [command_line(script, "command line")], script.expected)


def portable(script: Script) -> Trial:
    return Trial(command_line(script, binary=without_jit()), [cpython(script)], script.expected)


def cases(script: Script) -> list[Case]:
    return [
        Case(script.name, lambda: [beside_cpython(script)], "8, in a quarter of the memory"),
        Case(f"python-{script.name}", lambda: [from_python(script)], "0.91"),
        Case(f"no-jit-{script.name}", lambda: [portable(script)], "1"),
    ]


CASES = [
    *(case for kind in zip(*map(cases, SCRIPTS), strict=True) for case in kind),
    Case("mean", lambda: [beside_cpython(script) for script in SCRIPTS], "20"),
]
