"""A family of positions and its ranges, written as a request takes them."""

from __future__ import annotations

import ast
import difflib
import inspect
import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias, TypeVar

from ._errors import InputError
from ._job import Job
from ._values import plain, spelt

T = TypeVar("T")
Formula: TypeAlias = "str | Callable[..., object]"
"""An expression in the variables, or a function whose parameters are named after them."""


@dataclass(frozen=True)
class Family:
    formula: Formula
    texts: Sequence[str]
    """Ranges as the command line writes them."""
    named: Mapping[str, object]
    where: Formula | None

    @staticmethod
    def of(
        command: Callable[..., object],
        formula: Formula,
        texts: Sequence[str],
        named: Mapping[str, object],
        where: Formula | None,
    ) -> Family:
        """`named` has the keywords that are no settings of `command`."""
        for text in texts:
            if not isinstance(text, str):
                raise TypeError(f'a range is text such as "n=0..9", or has a name: n={text!r:.40}')
        # The job may be run twice, and an iterator would be empty by then.
        listed = {name: _listed(plain(value)) for name, value in named.items()}
        family = Family(formula, texts, listed, where)
        family._check_keywords(command)
        return family

    def _check_keywords(self, command: Callable[..., object]) -> None:
        """A misspelt setting must not pass for a variable."""
        variables = _variables(self.formula) | _variables(self.where)
        for text in self.texts:
            variables.update(re.findall(r"[^\W\d]\w*", text)[1:])
        for name, value in self.named.items():
            if name in variables:
                continue
            parameters = inspect.signature(command).parameters.values()
            settings = [it.name for it in parameters if it.kind is it.KEYWORD_ONLY]
            meant = difflib.get_close_matches(name, [*settings, *sorted(variables)], 1, 0.75)
            # A game such as `nim(*heaps)` takes variables of any name.
            is_free = _takes_any(self.formula) and not isinstance(value, bool)
            if not is_free or set(meant) & set(settings):
                known = ", ".join(f"`{it}`" for it in settings)
                advice = f"did you mean `{meant[0]}`?" if meant else f"the settings are {known}"
                raise InputError(
                    f"`{name}` is neither a setting of `{command.__name__}` nor a variable"
                    f" of the family\nhelp: {advice}"
                )

    def write(self, job: Job) -> tuple[str, list[str], list[str]]:
        """The expression, the ranges and the filters."""
        job.expose_names(self.texts)
        fixed = {k: v for k, v in self.named.items() if not isinstance(v, range | list | count)}
        fixed = fixed if callable(self.formula) else {}
        named = {k: _range(job, k, v) for k, v in self.named.items() if k not in fixed}
        # The order is as written, but that a variable comes before a range that uses it.
        words = set(re.findall(r"\w+", " ".join(self.texts)))
        earlier = [named.pop(name) for name in list(named) if name in words]
        ranges = [*earlier, *self.texts, *named.values()]
        variables = [re.split(r"\W", text.strip())[0] for text in ranges]
        formula = _expression(job, self.formula, variables, fixed)
        filters = [] if self.where is None else [_expression(job, self.where, variables, fixed)]
        return formula, ranges, filters

    def fields(self, job: Job, name: str = "family") -> dict[str, object]:
        """The same as fields of a request, in which the expression has this `name`."""
        formula, ranges, filters = self.write(job)
        return {name: formula, "ranges": ranges, "where": filters}


def _variables(formula: object) -> set[str]:
    if callable(formula):
        parameters = inspect.signature(formula).parameters.values()
        return {it.name for it in parameters if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)}
    if not isinstance(formula, str | float):
        return set()
    text = str(formula).strip()
    if re.fullmatch(r"(\d*|[Cc])\.[\w.\[\]]*", text):
        # A bare code such as 0.77 is short for a heap of `n`.
        return {"n"}
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            nodes = list(ast.walk(ast.parse(text, mode="eval")))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        # The solver says what is wrong with it.
        return set(re.findall(r"\w+", text))
    called = {it.func for it in nodes if isinstance(it, ast.Call)}
    return {it.id for it in nodes if isinstance(it, ast.Name) and it not in called}


def _takes_any(formula: object) -> bool:
    parameters = inspect.signature(formula).parameters.values() if callable(formula) else ()
    return any(it.kind in (it.VAR_POSITIONAL, it.VAR_KEYWORD) for it in parameters)


def _listed(value: object) -> object:
    is_one = isinstance(value, str | range | count) or not isinstance(value, Iterable)
    return value if is_one else [plain(item) for item in value]  # type: ignore[attr-defined]


def _range(job: Job, name: str, values: object) -> str:
    if isinstance(values, count):
        # Only its text tells where it is without moving it on.
        if not (start := re.fullmatch(r"count\((-?\d+)\)", repr(values))):
            raise InputError(f"a range with no end goes up by 1, and `{name}` is {values!r}")
        return f"{name}={start[1]}.."
    if isinstance(values, range) and values.step == 1 and values:
        return f"{name}={values[0]}..{values[-1]}"
    if isinstance(values, range) and values:
        return f"{name} in {values}"
    if isinstance(values, range | list):
        return f"{name} in {job.constant([job.datum(value) for value in values])}"
    return f"{name}={job.constant(job.datum(values))}"


def _expression(job: Job, formula: Formula, variables: list[str], fixed: dict[str, object]) -> str:
    if not callable(formula):
        # A bare code such as 0.77 is a family too.
        return str(formula) if isinstance(formula, float) else job.expression(formula)
    parameters = inspect.signature(formula).parameters
    unclaimed = [name for name in [*variables, *fixed] if name not in parameters]
    written, is_by_place = [], True
    for it in parameters.values():
        names = [it.name]
        if it.kind in (it.VAR_POSITIONAL, it.VAR_KEYWORD):
            names, unclaimed = unclaimed, []
        elif it.name not in [*variables, *fixed] and it.default is not it.empty:
            names, is_by_place = [], False
        for name in names:
            value = _fixed(job, fixed[name]) if name in fixed else name
            has_place = is_by_place and it.kind < it.KEYWORD_ONLY
            written.append(value if has_place else f"{name}={value}")
    return f"{job.expose(formula)}({', '.join(written)})"


def _fixed(job: Job, value: object) -> str:
    is_short = value is None or type(value) in (int, bool, str)
    return spelt(value) if is_short else job.constant(job.datum(value))
