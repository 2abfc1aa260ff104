"""Writes a game, with all that it reads as it is now, as a rule file for the solver to compile.

Equal texts mean equal rules, so what is remembered under a text is never stale.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

from . import _native
from ._catalogue import BuiltIn
from ._errors import Error, InputError, add_notes
from ._game import CACHED, Game
from ._mistakes import Place, mistake
from ._source import source_of
from ._values import NoLiteralError, literal

_MODULES = ("grundy", "grundy.games", "math", "itertools", "functools", "operator")
_DECORATOR = "_grundy_game"
_SILENT = "Python would let this pass, and the answer could be wrong"
"""The solver's note on such a mistake."""


class OutsideSubsetError(Exception):
    """Says why a game must run in Python."""


@dataclass(frozen=True)
class Compiled:
    rules: _native.Rules
    games: dict[str, Game[...]]
    file: RuleFile


def silent_mistake(text: str, files: Iterable[RuleFile]) -> InputError | None:
    """The solver's error at the user's own line, if Python would run the rule without complaint."""
    if _SILENT not in text:
        return None
    quoted = re.search(r"--> rules:(\d+)", text)
    places = (it.place(int(quoted[1]), text) for it in files) if quoted else ()
    advice = re.search(r"help: (.*)", text)
    message = text.partition("\n")[0]
    made = mistake(message, next(filter(None, places), None), advice[1] if advice else _SILENT)
    add_notes(made, (it for it in re.findall(r"note: (.*)", text) if it != _SILENT))
    return made


def compiled(game: Game[...]) -> Compiled:
    file = RuleFile(game)
    text = file.text()
    # A graph file may change while the text stays the same.
    rules = (_load.__wrapped__ if file.may_read_files else _load)(text)
    if isinstance(rules, str):
        raise silent_mistake(rules, [file]) or OutsideSubsetError(rules.partition("\n")[0])
    return Compiled(rules, file.games, file)


@lru_cache(maxsize=64)
def _load(text: str) -> _native.Rules | str:
    try:
        return _native.Rules(text)
    except Error as error:
        return str(error)


class RuleFile:
    def __init__(self, root: Game[...]) -> None:
        self.games: dict[str, Game[...]] = {}
        self.may_read_files = False
        self._meanings: dict[str, object] = {}
        self._functions: dict[str, CodeType] = {}
        self._statements: list[tuple[int, str]] = []
        self._pending: list[tuple[str, object]] = [(root.__name__, root)]
        while self._pending:
            self._bind(*self._pending.pop())

    def text(self) -> str:
        """Imports, constants, functions and then second names, each in a fixed order."""
        lines = [f"from grundy import game as {_DECORATOR}", "import functools as _functools"]
        return "\n".join([*lines, *(text for _, text in sorted(self._statements)), ""])

    def place(self, line: int, message: str) -> Place | None:
        """Where the user wrote this line of the text, if it is the one that `message` quotes."""
        text = self.text()
        if not any(it.strip() in message for it in text.split("\n")[line - 1 : line]):
            return None
        for written in ast.parse(text).body:
            if isinstance(written, ast.FunctionDef):
                code = self._functions[written.name]
                source = source_of(code)
                assert source is not None
                pairs = zip(_statements(written), _statements(source.definition), strict=False)
                for ours, theirs in pairs:
                    if ours.lineno == line:
                        return code, theirs.lineno
        return None

    def _bind(self, name: str, value: Any) -> None:
        if name in self._meanings:
            if self._meanings[name] is not value:
                raise OutsideSubsetError(f"its functions mean different things by `{name}`")
            return
        self._meanings[name] = value
        if name in ("print", "breakpoint", "input"):
            raise OutsideSubsetError(f"it calls `{name}`")
        if value is not getattr(builtins, name, self):
            self._statements.append(self._statement(name, value))

    def _statement(self, name: str, value: Any) -> tuple[int, str]:
        if (line := _import(name, value)) is not None:
            return 0, line
        inner = value.__wrapped__ if type(value) is CACHED else value
        if isinstance(inner, Game) and inner.__name__ != name:
            self._pending.append((inner.__name__, inner))
            return 3, f"{name} = {inner.__name__}"
        if isinstance(inner, Game):
            self.games[name] = inner
            return 2, f"@{_DECORATOR}\n{self._function(name, inner.__wrapped__)}"
        if isinstance(inner, FunctionType) and not _is_of_library(inner):
            decorator = "" if inner is value else "@_functools.cache\n"
            return 2, decorator + self._function(name, inner)
        return 1, f"{name} = {_constant(name, value)}"

    def _function(self, name: str, function: Any) -> str:
        source = source_of(function.__code__) if type(function) is FunctionType else None
        if source is None or not name.isidentifier():
            raise OutsideSubsetError(f"the source of `{name}` is not to be had")
        self._functions[name] = function.__code__
        self.may_read_files |= "graph" in source.names
        for read in source.globals:
            holder = function.__globals__ if read in function.__globals__ else vars(builtins)
            if read not in holder:
                raise OutsideSubsetError(f"`{read}` is not defined")
            self._pending.append((read, holder[read]))
        for read, cell in zip(
            function.__code__.co_freevars, function.__closure__ or (), strict=True
        ):
            try:
                self._pending.append((read, cell.cell_contents))
            except ValueError:
                raise OutsideSubsetError(f"`{read}` is not defined") from None
        return f"def {name}({_parameters(function)}):\n{source.body}"


def _statements(function: ast.FunctionDef | ast.Lambda) -> Sequence[ast.stmt | ast.Lambda]:
    if isinstance(function, ast.Lambda):
        return [function]
    return [it for it in ast.walk(function) if isinstance(it, ast.stmt)][1:]


def _parameters(function: FunctionType) -> str:
    """Without annotations, and with the values that the defaults were given."""
    code, given = function.__code__, function.__defaults__ or ()
    count, end = code.co_argcount, code.co_argcount + code.co_kwonlyargcount
    defaults = dict(zip(code.co_varnames[count - len(given) : count], given, strict=True))
    defaults |= function.__kwdefaults__ or {}
    written = [
        f"{name}={_constant(name, defaults[name])}" if name in defaults else name
        for name in code.co_varnames[:end]
    ]
    if code.co_flags & inspect.CO_VARKEYWORDS:
        raise OutsideSubsetError(f"`{function.__name__}` takes `**`")
    if code.co_flags & inspect.CO_VARARGS:
        written.insert(count, f"*{code.co_varnames[end]}")
    elif end > count:
        written.insert(count, "*")
    return ", ".join(written)


def _constant(name: str, value: object) -> str:
    try:
        return literal(value)
    except (NoLiteralError, RecursionError):
        kind = "class" if isinstance(value, type) else type(value).__name__
        raise OutsideSubsetError(f"it reads the {kind} `{name}`, which is not plain data") from None


def _import(name: str, value: object) -> str | None:
    own_name = getattr(value, "__name__", None) if callable(value) else None
    if isinstance(value, ModuleType) and value.__name__ in _MODULES:
        return f"import {value.__name__} as {name}"
    if isinstance(value, BuiltIn):
        return f"from grundy.games import {own_name} as {name}"
    for module in _MODULES if isinstance(own_name, str) else ():
        if getattr(sys.modules.get(module), str(own_name), None) is value:
            return f"from {module} import {own_name} as {name}"
    return None


def _is_of_library(function: FunctionType) -> bool:
    """Such a function is never in the subset, and is a better reason than its insides."""
    package = (function.__module__ or "").partition(".")[0]
    return package == "grundy" or package in sys.stdlib_module_names
