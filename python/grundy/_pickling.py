"""Sends work to other processes, with the user's games and modules as they are at this moment.

Stored pickles name `restore_game`, `_blank_game`, `_fill_game` and `_code`, which must stay.
"""

from __future__ import annotations

import functools
import io
import marshal
import pickle
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from . import _game, _source
from ._catalogue import BuiltIn
from ._game import CACHED, Game
from ._reads import is_library, reached
from ._source import nested
from ._subset import OutsideSubsetError, RuleFile

_REGISTRY_LOCK = threading.RLock()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Copies games, and sends the file of each function along, to compile from."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._files: dict[str, str | None] = {}

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, CodeType):
            if (name := value.co_filename) not in self._files:
                self._files[name] = _source.file_of(value) or _source.received.get(name)
            # Unlike cloudpickle, marshal keeps the name of the file, for tracebacks too.
            return _code, (marshal.dumps(value), self._files[name])
        if isinstance(value, Game) and not isinstance(value, BuiltIn):
            # The function comes later, since it usually refers to the game.
            return _blank_game, (value._identity,), value.__wrapped__, None, None, _fill_game
        if isinstance(value, CACHED) and (
            value.__module__ in {"__main__", *cloudpickle.list_registry_pickle_by_value()}
        ):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def pack(value: object, functions: Iterable[object] = ()) -> bytes:
    """Pickles `value`. The user's modules that have games, or that `functions` use, go by value.

    A worker may be unable to import them, and would not see a global that has been rebound.
    """
    names = {getattr(it, "__module__", None) for it in [*_game.originals.values(), *functions]}
    names.update(_modules_used(functions))
    with _REGISTRY_LOCK:
        names -= cloudpickle.list_registry_pickle_by_value()
        modules = [module for name in names if _is_users(module := sys.modules.get(name or ""))]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return _dumps(value)
        except (pickle.PicklingError, TypeError):
            # Such a module may hold a lock or an open file, and still be importable.
            if not modules:
                raise
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
        return _dumps(value)


def _modules_used(functions: Iterable[object]) -> Iterator[str]:
    for it in reached(functions):
        if isinstance(it, FunctionType) and not is_library(it.__module__):
            yield it.__module__
            named = (
                it.__globals__.get(name) for code in nested(it.__code__) for name in code.co_names
            )
            yield from (module.__name__ for module in named if isinstance(module, ModuleType))


def _dumps(value: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()


def unpack(packed: bytes) -> Any:
    return pickle.loads(packed)


def _code(marshalled: bytes, file: str | None) -> CodeType:
    code: CodeType = marshal.loads(marshalled)
    if file is not None:
        _source.received[code.co_filename] = file
    return code


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _is_users(module: ModuleType | None) -> bool:
    if module is None or module.__name__ == "__main__" or is_library(module.__name__):
        return False
    return str(getattr(module, "__file__", None)).endswith(".py")


def _blank_game(identity: int) -> Game[...]:
    return _game.originals.get(identity) or Game(identity)


def _fill_game(game: Game[...], function: Callable[..., Any]) -> None:
    if "__wrapped__" not in vars(game):
        game._define(function)


def restore_game(identity: int, packed: bytes) -> Game[...]:
    """A game that no module names. A later run of a script gets its own, if the rules are equal."""
    if (original := _game.originals.get(identity)) is not None:
        return original
    copy: Game[...] = unpack(packed)
    namesake = getattr(sys.modules.get(copy.__module__), copy.__qualname__, None)
    try:
        if isinstance(namesake, Game) and RuleFile(namesake).text() == RuleFile(copy).text():
            return namesake
    except OutsideSubsetError:
        pass
    return copy
