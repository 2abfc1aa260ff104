"""Hashes of code and data, which are the same in every run as long as those mean the same.

Results files hold these hashes, so a change to what is hashed needs a new version of that format.
"""

from __future__ import annotations

import copyreg
import dis
import hashlib
import importlib
import importlib.util
import inspect
import os
import stat
import sys
from collections import deque
from collections.abc import Callable, ItemsView, Iterable, Iterator, KeysView, ValuesView
from functools import cached_property, lru_cache, partial
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

from ._catalogue import BuiltIn, graph_of
from ._game import CACHED, Game
from ._graphs import Graph, is_graph
from ._job import CALLED, meaning
from ._native import Position
from ._reads import closure, is_installed, is_library, is_users, reads
from ._source import nested, source_of, statements


def _hash(parts: Iterable[str]) -> str:
    text = "".join(f"{len(part)}:{part}" for part in parts)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def fingerprint(function: object) -> dict[str, str]:
    """A hash for the function, and for each global, function, class and game that it reaches."""
    return _Walk().run(function)


def file_hash(path: str, written_before: float = float("inf")) -> str | None:
    """The hash of an ordinary file, if there is one that is old enough."""
    try:
        about = os.stat(path)
        if not stat.S_ISREG(about.st_mode) or about.st_mtime >= written_before:
            return None
        return _file_hash(path, (about.st_ino, about.st_size, about.st_ctime_ns, about.st_mtime_ns))
    except OSError:
        return None


@lru_cache(maxsize=64)
def _file_hash(path: str, version: object) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as file:
        for block in iter(partial(file.read, 1 << 20), b""):
            digest.update(block)
    return digest.hexdigest()[:32]


class Hasher:
    """Hashes data. `refer` gives the text that stands for a user's function, class or module."""

    def __init__(self, refer: Callable[[Any], str] | None = None) -> None:
        self._refer = refer or (lambda code: _hash(map(str, fingerprint(code).items())))
        # Holding each value keeps its id from being used again.
        self._known: dict[int, tuple[str, object]] = {}
        self._depth = 0

    def __call__(self, value: Any) -> str:
        kind = type(value)
        if kind is int:
            return hex(value)
        if value is None or kind in (bool, float, complex, range):
            return repr(value)
        if kind is str:
            return " ".join([ascii(value), *self.games_named(value)])
        if kind in (bytes, bytearray):
            return hashlib.sha256(value).hexdigest()
        if id(value) not in self._known:
            self._known[id(value)] = f"cycle {self._depth}", value
            self._depth += 1
            self._known[id(value)] = _hash(self._parts(value)), value
            self._depth -= 1
        return self._known[id(value)][0]

    def games_named(self, text: str) -> list[str]:
        """Text such as "halve(9)" stands for a position of the game that has that name now."""
        games = map(meaning, dict.fromkeys(CALLED.findall(text))) if "(" in text else ()
        return [self(it) for it in games if isinstance(it, Game) and not isinstance(it, BuiltIn)]

    def _parts(self, value: Any) -> list[str]:
        kind = type(value)
        if kind in (tuple, list):
            return [kind.__name__, *map(self, value)]
        if isinstance(value, set | frozenset):
            return [self(kind), *sorted(map(self, value)), self(getattr(value, "__dict__", None))]
        if kind in (dict, MappingProxyType):
            return ["dict", *sorted(_hash([self(k), self(v)]) for k, v in value.items())]
        if (name := _library_name(value)) is not None:
            return [name]
        if isinstance(value, FunctionType | ModuleType | type):
            return [self._refer(value)]
        return [self(kind), *map(self, _contents(value))]


def _library_name(value: Any) -> str | None:
    if isinstance(value, ModuleType):
        return value.__name__ if is_library(value.__name__) else None
    if not (inspect.isroutine(value) or isinstance(value, type | BuiltIn | CACHED)):
        return None
    # `random.random` is a method of a hidden object, and has no module of its own.
    module = getattr(value, "__module__", None) or type(getattr(value, "__self__", 0)).__module__
    name = getattr(value, "__name__", "")
    is_found = isinstance(value, type) or getattr(sys.modules.get(module), name, None) is value
    return f"{module.partition('.')[0]}.{name}" if is_found and is_library(module) else None


def _contents(value: Any) -> list[Any]:
    """What an object is made of, without what it only caches."""
    if isinstance(value, Game | CACHED | staticmethod | classmethod):
        return [value.__wrapped__]
    if isinstance(value, property):
        return [value.fget, value.fset]
    if isinstance(value, cached_property):
        return [value.func]
    if isinstance(value, KeysView | ValuesView | ItemsView):
        return list(value)
    if isinstance(value, Position):
        return [it._call or (repr(it), graph_of(it)) for it in value.parts]
    if isinstance(value, Graph):
        return [value._snapshot, value.vertices]
    if is_graph(value):
        return [value.graph, dict(value.nodes), {it: dict(value.adj[it]) for it in value}]
    try:
        reduce = copyreg.dispatch_table.get(type(value))
        reduced = reduce(value) if reduce else value.__reduce_ex__(4)
    except Exception:
        # Such as a lock or an open file.
        return [getattr(value, "__dict__", None)]
    if isinstance(reduced, str):
        return [reduced, getattr(value, "__wrapped__", None)]
    maker, arguments, state, items, pairs = [*reduced, None, None, None][:5]
    if type(state) is dict:
        kind = type(value)
        state = {
            k: v for k, v in state.items() if type(getattr(kind, str(k), 0)) is not cached_property
        } or None
    return [maker, arguments, state, list(items or ()), list(pairs or ())]


class _Walk:
    """Gives each piece of code and each global a name and a hash, so that a change can be named."""

    def __init__(self) -> None:
        self._hash = Hasher(self._refer)
        self._hashes: dict[str, str] = {}
        self._pending: deque[tuple[str, Any]] = deque()

    def run(self, root: object) -> dict[str, str]:
        if isinstance(root, FunctionType | ModuleType | type) and not _library_name(root):
            self._hash(root)
        else:
            self._hashes["the function"] = self._hash(root)
        while self._pending:
            name, code = self._pending.popleft()
            self._add(name, _hash(self._definition(code)))
        return self._hashes

    def _add(self, name: str, found: str) -> None:
        # Functions may mean different things by one name.
        self._hashes[name] = _hash([self._hashes.get(name, ""), found])

    def _refer(self, code: Any) -> str:
        name = code.__name__
        while name in self._hashes:
            name += "'"
        self._hashes[name] = ""
        self._pending.append((name, code))
        return str(name)

    def _definition(self, code: Any) -> Iterator[str]:
        if isinstance(code, FunctionType):
            yield from self._function(code)
            return
        if isinstance(code, type):
            yield self._hash(code.__bases__)
        for name, value in sorted(vars(code).items()):
            # Python fills in such names by itself, some of them only on first use.
            if name != "_abc_impl" and (not name.startswith("__") or inspect.isfunction(value)):
                yield from self._read(f"{code.__name__}.{name}", value)

    def _function(self, function: FunctionType) -> Iterator[str]:
        code = function.__code__
        yield self._hash((function.__defaults__, function.__kwdefaults__, vars(function)))
        if not is_users(function):
            yield self._hash((code.co_name, closure(function)))
            return
        source = source_of(code)
        yield repr(inspect.getargs(code))
        # The source outlasts an upgrade of Python, and the bytecode does not.
        yield from [statements(source)] if source else map(_bytecode, nested(code))
        for name, value in reads(function).items():
            yield from self._read(name, value)
        for inner in nested(code):
            texts = (it for it in inner.co_consts if it is not function.__doc__)
            yield from self._hash.games_named(" ".join(map(_text, texts)))
            yield from map(self._hash, _imported(inner, function.__globals__.get("__package__")))

    def _read(self, name: str, value: object) -> Iterator[str]:
        yield name
        found = self._hash(value)
        if callable(value) or isinstance(value, ModuleType):
            yield found
        else:
            self._add(name, found)


def _text(constant: object) -> str:
    if isinstance(constant, tuple | frozenset):
        return " ".join(sorted(map(_text, constant)))
    return constant if isinstance(constant, str) else ""


def _bytecode(code: CodeType) -> str:
    constants = tuple(None if isinstance(it, CodeType) else it for it in code.co_consts)
    handlers = getattr(code, "co_exceptiontable", b"")
    names = code.co_names, code.co_varnames, code.co_freevars
    return Hasher()((code.co_code, handlers, constants, names))


def _imported(code: CodeType, package: str | None) -> Iterator[ModuleType]:
    """The user's modules that are imported inside a function."""
    steps = [it for it in dis.get_instructions(code) if it.opname != "EXTENDED_ARG"]
    for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname != "IMPORT_NAME":
            continue
        try:
            name = importlib.util.resolve_name("." * level.argval + step.argval, package)
            spec = importlib.util.find_spec(name.partition(".")[0])
            if spec is None or is_library(spec.name) or is_installed(spec.origin or ""):
                continue
            importlib.__import__(name, fromlist=names.argval or ())
        except (ImportError, ValueError):
            continue
        yield sys.modules[name]
