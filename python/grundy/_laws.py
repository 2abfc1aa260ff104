"""`pattern` finds the laws of a family, and `check` tests or proves one."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any, Literal

from ._answers import Status
from ._display import preformatted
from ._family import Family, Formula
from ._job import Job, run
from ._runner import File
from ._values import frozen


@dataclass(frozen=True)
class Pattern:
    """One law of a family."""

    kind: Literal["period", "formula", "translation", "self_similar", "automaton"]
    of: Literal["value", "outcome"]
    claim: str
    """The law in Python, as `check` takes it; or an automaton in words."""
    status: Status
    """"proved" by `theorem`, or only "observed", and so a conjecture."""
    theorem: str | None = None
    period: int | None = None
    preperiod: int | None = None
    """The least n from which g(n + period) = g(n) + saltus."""
    saltus: int | None = None
    exceptions: tuple[int, ...] | None = None
    shift: tuple[int, int] | None = None
    equation: str | None = None
    doubt: str | None = None
    """What speaks against its holding beyond the table."""
    numeration: str | None = None
    """How an automaton writes the numbers, such as "base 2" or "Fibonacci"."""
    states: int | None = None

    def __str__(self) -> str:
        period = f" {self.period} from {self.preperiod}" if self.period else ""
        saltus = f", saltus {self.saltus}" if self.saltus else ""
        status = f"proved by {self.theorem}" if self.theorem else "observed, not proved"
        status += f"; {self.doubt}" if self.doubt else ""
        return f"{self.kind.replace('_', '-')}{period}{saltus} ({status}):\n  {self.claim}"


@dataclass(frozen=True)
class Patterns:
    """What `pattern` found."""

    patterns: list[Pattern]
    """Strongest first."""
    positions: int
    """How many positions were looked at."""
    last: int | None
    """The last value of the variable, where there is just one."""
    obstacle: str | None = None
    """Why no law was proved for all positions, if that was tried."""
    explanation: str | None = None
    """With `explain=True`, why the proved laws are true."""

    def __str__(self) -> str:
        laws = "\n".join(map(str, self.patterns)) or f"No pattern in {self.positions:,} positions."
        return f"{laws}\n\n{self.explanation}" if self.explanation else laws

    def _repr_html_(self) -> str:
        return preformatted(str(self))


@dataclass(frozen=True)
class Counterexample:
    """A setting at which a claim is false, and the two sides if the claim is a comparison."""

    at: dict[str, Any]
    left: Any = None
    right: Any = None


@dataclass(frozen=True)
class Check:
    """What `check` found. It is true if the claim holds."""

    holds: bool
    counterexamples: list[Counterexample]
    checked: int
    """How many settings were tried. A proof tries none."""
    status: Literal["proved"] | None = None
    """"proved" if it holds by a proof, for all settings at once."""
    obstacle: str | None = None
    """What stood in the way of a proof, in the `partial` answer of a `LimitError`."""
    explanation: str | None = None
    """With `explain=True`, why the claim is true."""

    def __bool__(self) -> bool:
        return self.holds


def _explanation(found: Any) -> str | None:
    return "\n".join(found.get("explanation", ())) or None


def _proof_fields(job: Job, explain: bool, proof: File | None) -> dict[str, object]:
    """Call it once the job has all its names."""
    if proof is not None:
        job.protect_inputs()
    return {"explain": bool(explain), "proof": proof}


def pattern(
    family: Formula,
    /,
    *ranges: str,
    misere: bool = False,
    where: Formula | None = None,
    only: Literal["outcome", "value"] | None = None,
    explain: bool = False,
    proof: File | None = None,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    checkpoint: File | None = None,
    **variables: object,
) -> Patterns:
    """The periods and formulas of a family, each marked proved or observed.

    The arguments are as for `table`. A variable with no range gets one that grows as needed.
    `explain` asks why the proved laws are true, and `proof` writes them to a file for `verify`.

    >>> law = pattern("0.77").patterns[0]
    >>> law.period, law.preperiod, law.status
    (12, 71, 'proved')
    >>> law = pattern("nim(a, b)").patterns[0]
    >>> law.claim, law.status
    ('value(nim(a, b)) == a ^ b', 'proved')
    """
    asked = Family.of(pattern, family, ranges, variables, where)
    known = {it.name for it in fields(Pattern)}

    def read(found: Any) -> Patterns:
        laws = [{k: frozen(v) for k, v in law.items() if k in known} for law in found["patterns"]]
        return Patterns(
            [Pattern(**law) for law in laws],
            found["positions"],
            found.get("last"),
            found.get("obstacle"),
            _explanation(found),
        )

    def work(job: Job) -> Patterns:
        fields = {"only": only, **asked.fields(job), **_proof_fields(job, explain, proof)}
        return job.ask("pattern", fields, read)

    return run(
        work,
        dict(misere=bool(misere), time=time, memory=memory, threads=threads, checkpoint=checkpoint),
    )


def check(
    claim: Formula,
    /,
    *ranges: str,
    misere: bool = False,
    where: Formula | None = None,
    all: bool = False,
    limit: int | None = None,
    explain: bool = False,
    proof: File | None = None,
    time: float | None = None,
    memory: int | str | None = None,
    threads: int | None = None,
    **variables: object,
) -> Check:
    """Whether a claim holds over ranges, and else its first counterexample.

    The claim is text, which may use `value(p)`, `outcome(p)` and `losing(p)`, or a function. `all`
    lists every counterexample, and `limit` so many. The rest are as for `table` and `pattern`.

    A range with no end, "a=0.." or `a=itertools.count()`, asks for a proof. If there is neither
    that nor a counterexample, it raises `LimitError`.

    >>> check("value(nim(a, b)) == a + b", a=range(9), b=range(9)).counterexamples
    [Counterexample(at={'a': 1, 'b': 1}, left=0, right=2)]
    >>> check("losing(nim(a, b)) == (a == b)", "a=0..", "b=0..").status
    'proved'
    """
    asked = Family.of(check, claim, ranges, variables, where)

    def counterexample(found: dict[str, Any]) -> Counterexample:
        at = {name: frozen(value) for name, value in found["at"].items()}
        return Counterexample(at, frozen(found.get("left")), frozen(found.get("right")))

    def read(found: Any) -> Check:
        examples = list(map(counterexample, found.get("counterexamples", ())))
        holds, checked = found.get("holds", False), found.get("checked", 0)
        status, obstacle = found.get("status"), found.get("obstacle")
        return Check(holds, examples, checked, status, obstacle, _explanation(found))

    def work(job: Job) -> Check:
        fields = {"all": bool(all), "limit": limit, **asked.fields(job, "claim")}
        return job.ask("check", fields | _proof_fields(job, explain, proof), read)

    return run(work, dict(misere=bool(misere), time=time, memory=memory, threads=threads))
