"""The results file of a sweep: JSON lines, to which each result is added as it comes.

    {"format": "grundy sweep", "version": 2, "function": "classify", "reads": {"classify": "..."}}
    {"item": "'0.77'", "result": "(12, 71)"}
    {"item": "'0.6'", "failure": {"kind": "time", "message": "...", "traceback": ""}}
    {"item": "halve(9)", "reads": "...", "pickle": "..."}

Plain data is written as Python. Any other item is known by a hash, and any other result is a
pickle in base 64. Of two lines for one item the later counts. A line that a crash tore is ignored.

`reads` has the hashes of what the results depend on: in a header for the function, and beside an
item for the games, classes and graphs that it stands for. Version 1 had none. Where they are
missing, the results are taken to be of the present code, and lines that say so are added.
`files` has the hash of each file that the solver read for an item.
"""

from __future__ import annotations

import ast
import base64
import codecs
import hashlib
import json
import os
import pickle
import time
from contextlib import suppress
from dataclasses import asdict
from typing import Any, BinaryIO

import cloudpickle

from ._display import brief
from ._errors import InputError
from ._failure import Failure
from ._fingerprint import Hasher, file_hash, fingerprint
from ._native import Position
from ._runner import LOG, File
from ._values import NoLiteralError, literal, plain

FORMAT, VERSION = "grundy sweep", 2


class ResultsFile:
    """With no file, it records nothing."""

    def __init__(self, path: File | None, function: object) -> None:
        try:
            self._reads = {} if path is None else fingerprint(function)
        except RecursionError:
            raise InputError("the function reads data that is nested too deeply") from None
        function = getattr(function, "func", function)
        self._function = getattr(function, "__name__", type(function).__name__)
        self._path = None if path is None else os.fspath(path)
        self._file: BinaryIO | None = None
        self._records: dict[str, dict[str, Any]] = {}
        self._names: list[dict[str, str]] = []
        """For each item, the fields that tell it from others."""
        self._synced = 0.0

    def __enter__(self) -> ResultsFile:
        if self._path is not None:
            try:
                self._file = open(self._path, "a+b")
                self._read(self._file)
            except BaseException as error:
                self.__exit__()
                if isinstance(error, OSError):
                    raise InputError(
                        f"cannot keep results in `{self._path}`: {error.strerror}"
                    ) from error
                raise
        return self

    def __exit__(self, *_: object) -> None:
        if self._file is not None:
            with self._file:
                self._sync(self._file)

    def _read(self, file: BinaryIO) -> None:
        file.seek(0)
        line = file.readline(1 << 26)
        header = dict(format=FORMAT, version=VERSION, function=self._function, reads=self._reads)
        if not line:
            self._append([header])
            return
        headers = [_parsed(line.removeprefix(codecs.BOM_UTF8))]
        self._check(headers[0])
        for line in file:
            if "item" in (record := _parsed(line)):
                self._records[record["item"]] = record
            elif "format" in record:
                self._check(record)
                headers.append(record)
        if not line.endswith(b"\n"):
            file.write(b"\n")
        if not any("reads" in it for it in headers):
            LOG.warning(
                "note: `%s` does not say what was computed; it is taken to be `%s` as it is now",
                self._path,
                self._function,
            )
            self._append([header])

    def _check(self, header: dict[str, Any]) -> None:
        if header.get("format") != FORMAT:
            raise InputError(f"`{self._path}` is not the results file of a sweep")
        if header.get("version") not in (1, VERSION):
            raise InputError(f"`{self._path}` was written by a later version of grundy")
        if header.get("function") != self._function:
            theirs = header.get("function")
            raise InputError(
                f"`{self._path}` holds results of `{theirs}`, not of `{self._function}`"
            )
        reads = header.get("reads", self._reads)
        if reads != self._reads:
            reads = reads if isinstance(reads, dict) else {}
            changed = [name for name, it in self._reads.items() if reads.get(name, it) != it]
            raise self._stale(", ".join(f"`{it}`" for it in changed[:5] or [self._function]))

    def _stale(self, changed: str) -> InputError:
        return InputError(
            f"`{self._path}` holds results from before a change to {changed}"
            "\nhelp: name another file, undo the change, or delete the lines that it affects"
        )

    def recall(self, items: list[Any], retry: bool) -> dict[int, Any]:
        """The results that the file has, by the numbers of their items."""
        if self._file is None:
            return {}
        hasher = Hasher()
        self._names = [_name(item, hasher) for item in items]
        results, completed = {}, []
        first: dict[str, dict[str, str]] = {}
        for at, name in enumerate(self._names):
            key = name["item"]
            if first.setdefault(key, name) != name:
                raise InputError(
                    f"two positions both print as {key}, so the results file would confuse them"
                    "\nhelp: make what differs a parameter of one game, or sweep over that"
                )
            record = self._records.get(key)
            if record is not None and record.get("reads") != name.get("reads"):
                if "reads" in record:
                    raise self._stale(f"the game, class or graph of the item {brief(items[at])}")
                completed.append(name | record)
            if record is not None and not (retry and "failure" in record):
                for path, recorded in record.get("files", {}).items():
                    # A file may be on the workers alone.
                    if file_hash(path) not in (recorded, None):
                        raise self._stale(f"`{path}`, which the item {brief(items[at])} read")
                # What can no longer be read is done again.
                with suppress(Exception):
                    results[at] = _decoded(record)
        self._append(completed)
        return results

    def record(self, results: dict[int, tuple[Any, dict[str, str]]]) -> None:
        """Each result comes with the hashes of the files that were read for it."""
        if self._file is not None:
            records = []
            for at, (result, files) in results.items():
                records.append(
                    self._names[at] | ({"files": files} if files else {}) | _encoded(result)
                )
            self._append(records)

    def _append(self, records: list[dict[str, Any]]) -> None:
        assert self._file is not None
        self._file.write("".join(f"{json.dumps(record)}\n" for record in records).encode())
        self._file.flush()
        if time.monotonic() > self._synced + 1:
            self._sync(self._file)

    def _sync(self, file: BinaryIO) -> None:
        file.flush()
        with suppress(OSError):
            os.fsync(file.fileno())
        self._synced = time.monotonic()


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except ValueError:
        return {}
    return record if isinstance(record, dict) else {}


def _name(item: object, hasher: Hasher) -> dict[str, str]:
    try:
        key = literal(plain(item))
        is_whole = not hasher.games_named(key)
    except NoLiteralError:
        if isinstance(item, Position):
            key = repr(item)
            is_whole = not any(part._call or part._digraph for part in item.parts)
        else:
            key, is_whole = (
                f"sha256:{hashlib.sha256(_deterministic_pickle(item)).hexdigest()}",
                False,
            )
    return {"item": key} if is_whole else {"item": key, "reads": hasher(item)}


def _deterministic_pickle(item: object) -> bytes:
    """cloudpickle gives a class of `__main__` a new tag in each run, so it is the last resort."""
    try:
        return pickle.dumps(item, protocol=5)
    except (pickle.PicklingError, AttributeError, TypeError):
        return bytes(cloudpickle.dumps(item))


def _encoded(result: object) -> dict[str, Any]:
    if isinstance(result, Failure):
        return {"failure": asdict(result)}
    with suppress(NoLiteralError, RecursionError, ValueError, SyntaxError, MemoryError):
        text = literal(result)
        ast.literal_eval(text)
        return {"result": text}
    return {"pickle": base64.b64encode(cloudpickle.dumps(result)).decode()}


def _decoded(record: dict[str, Any]) -> Any:
    if "failure" in record:
        return Failure(**record["failure"])
    if "result" in record:
        return ast.literal_eval(record["result"])
    return pickle.loads(base64.b64decode(record["pickle"]))
