"""The values that games take as arguments: how they are frozen and written."""

import math
import numbers
from typing import Any

from . import _native
from ._errors import Error, InputError

BUILT_IN = _native.Rules()
"""The catalogue and the library of the rule language."""

_NO_ARRAY = (
    "a position cannot hold a NumPy array: it would arrive as a tuple, for which `+`, `*` and `==`"
    " mean other things"
    "\nhelp: pass `array.tolist()`, and begin the rule with `numpy.array(...)` of it"
)


class NoLiteralError(Exception):
    """A value is more than plain data."""


class StandIn(tuple[Any, ...]):
    """Is passed to a rule in place of a tuple, and counts as one."""


def frozen(value: Any) -> Any:
    """`value` with tuples for its lists and ranges, and frozensets for its sets."""
    if type(value).__module__ == "numpy":
        if getattr(value, "ndim", 0):
            raise InputError(_NO_ARRAY)
        value = plain(value)
    if type(value) in (tuple, list, range):
        return tuple(map(frozen, value))
    if type(value) is set:
        return frozenset(value)
    try:
        hash(value)
    except TypeError:
        advice = "; use `tuple(sorted(d.items()))`" if isinstance(value, dict) else ""
        kind = type(value).__name__
        raise InputError(f"a position must be hashable, and `{kind}` is not{advice}") from None
    return value


def plain(value: Any) -> Any:
    """`value` with Python's own numbers and strings for those of NumPy and SageMath."""
    kind = type(value)
    if kind in (int, str):
        return value
    if kind in (tuple, list, set, frozenset):
        return kind(map(plain, value))
    if isinstance(value, StandIn):
        return tuple(map(plain, value))
    library = kind.__module__.partition(".")[0]
    if library == "numpy" and hasattr(value, "tolist"):
        return value.tolist()
    return int(value) if library == "sage" and isinstance(value, numbers.Integral) else value


def spelt(value: Any, for_reader: bool = False) -> str:
    """`value` as the command line writes an argument.

    An object is written by its own `__repr__`, or `for_reader` by its own `__str__`. If it has only
    one of them, that serves for both.
    """
    try:
        return BUILT_IN.spell(plain(value))
    except Error:
        kind: Any = type(value)
        if kind not in (tuple, list, set, frozenset):
            return str(value) if for_reader or kind.__repr__ is object.__repr__ else repr(value)
        items = [spelt(it, for_reader) for it in value]
        if kind in (set, frozenset):
            return f"{{{', '.join(sorted(items))}}}"
        return f"({', '.join(items)}{',' if len(value) == 1 else ''})"


def literal(value: Any) -> str:
    """Python that makes plain data again with the same types. It is the same in every run."""
    kind = type(value)
    if value is None or kind in (bool, str, range) or (kind is float and math.isfinite(value)):
        return repr(value)
    if kind is int:
        # Python refuses to write very long numbers in decimal.
        return repr(value) if value.bit_length() < 1000 else hex(value)
    if kind is float and math.isinf(value):
        return "1e999" if value > 0 else "-1e999"
    if kind is dict:
        return f"{{{', '.join(f'{literal(k)}: {literal(v)}' for k, v in value.items())}}}"
    if kind is list:
        return f"[{', '.join(map(literal, value))}]"
    if kind is tuple:
        return f"({', '.join(map(literal, value))}{',' if len(value) == 1 else ''})"
    if kind in (set, frozenset):
        items = f"{{{', '.join(sorted(map(literal, value)))}}}" if value else ""
        return items if items and kind is set else f"{kind.__name__}({items})"
    raise NoLiteralError(kind.__name__)
