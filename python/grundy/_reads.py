"""What a function reads from outside itself, and which of that is the user's own code."""

from __future__ import annotations

import argparse
import dis
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, takewhile
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

from ._game import CACHED, Game
from ._native import Position
from ._source import nested

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def is_library(module: str | None) -> bool:
    """Whether the module of this name is part of Python, of grundy or of an installed package."""
    package = (module or "__main__").partition(".")[0]
    if package == "__main__":
        return False
    file = getattr(sys.modules.get(module or ""), "__file__", None)
    if file is None:
        return package in sys.stdlib_module_names
    return package == "grundy" or is_installed(file)


def is_installed(file: str) -> bool:
    return file.startswith(_INSTALLED) or "-packages" in file


def is_users(function: FunctionType) -> bool:
    # `functools.wraps` gives a library's wrapper the `__module__` of what it wraps.
    return not is_library(function.__globals__.get("__name__"))


def closure(function: FunctionType) -> dict[str, Any]:
    found = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):
            found[name] = cell.cell_contents
    return found


def reads(function: FunctionType) -> dict[str, Any]:
    """The present values of its globals and closure. Of a namespace, only the fields it names."""
    found, cells = {}, closure(function)
    for is_global, name, attributes in _loads(function.__code__):
        scope = function.__globals__ if is_global else cells
        if name not in scope:
            continue
        value = scope[name]
        for attribute in attributes:
            if not _is_namespace(value) or attribute not in vars(value):
                break
            name, value = f"{name}.{attribute}", vars(value)[attribute]
        found[name] = value
    return dict(sorted(found.items()))


def _is_namespace(value: object) -> bool:
    if isinstance(value, ModuleType):
        return not is_library(value.__name__)
    return type(value) in (argparse.Namespace, SimpleNamespace)


@lru_cache(maxsize=1024)
def _loads(code: CodeType) -> set[tuple[bool, str, tuple[str, ...]]]:
    """For each use such as `a.b.c`: whether `a` is global, `a`, and the attributes."""
    found = set()
    for inner in nested(code):
        steps = [it for it in dis.get_instructions(inner) if it.opname != "EXTENDED_ARG"]
        for at, step in enumerate(steps, 1):
            is_global = step.opname in ("LOAD_GLOBAL", "LOAD_NAME")
            if is_global or (step.opname.startswith("LOAD") and step.opname.endswith("DEREF")):
                chain = takewhile(_is_attribute, islice(steps, at, None))
                found.add((is_global, step.argval, tuple(it.argval for it in chain)))
    return found


def _is_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")


def reached(starts: Iterable[object]) -> Iterator[Any]:
    """Those, and all that they name through the user's games and functions. Data is not opened."""
    seen: dict[int, object] = {}
    pending: list[Any] = list(starts)
    while pending:
        if id(value := pending.pop()) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, Game | CACHED) and hasattr(value, "__wrapped__"):
            pending.append(value.__wrapped__)
        elif isinstance(value, Position):
            calls = filter(None, (part._call for part in value.parts))
            pending.extend(it for game, arguments in calls for it in (game, *arguments))
        elif isinstance(value, FunctionType) and is_users(value):
            pending.extend(reads(value).values())
        yield value
