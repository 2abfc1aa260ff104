"""The source of a function, taken only if it compiles to the very code that Python would run."""

from __future__ import annotations
import __future__

import ast
import dis
import inspect
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

received: dict[str, str] = {}
"""The texts of files and notebook cells that came with work from another process."""

_FUTURE = __future__.annotations.compiler_flag


@dataclass(frozen=True)
class Source:
    definition: ast.FunctionDef | ast.Lambda
    body: str
    """Its statements, indented once."""
    globals: tuple[str, ...]
    """The global and built-in names that it reads."""
    names: frozenset[str]
    """Those, its attributes and what it imports."""


def file_of(code: CodeType) -> str | None:
    try:
        return "".join(inspect.findsource(code)[0])
    except (OSError, TypeError):
        return None


def source_of(code: CodeType) -> Source | None:
    file = code.co_filename
    sent = _source_of(code, file, received[file]) if file in received else None
    return sent or _source_of(code, file, None)


@lru_cache(maxsize=1024)
def _source_of(code: CodeType, file: str, text: str | None) -> Source | None:
    text = text or file_of(code)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            node = _definition(code, ast.parse(text or "", file))
    except (SyntaxError, ValueError, RecursionError):
        return None
    if node is None:
        return None
    body: list[ast.stmt] = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
    # Under an `if`, the statements come out indented, and long strings stay as they are.
    text = ast.unparse(ast.If(ast.Constant(True), body, [])).partition("\n")[2]
    steps = [step for inner in nested(code) for step in dis.get_instructions(inner)]
    read = (step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    names = frozenset(name for inner in nested(code) for name in inner.co_names)
    return Source(node, text, tuple(dict.fromkeys(read)), names)


def statements(source: Source) -> str:
    """What it does, without its docstring, its comments and its layout."""
    node = source.definition
    if isinstance(node, ast.Lambda):
        return ast.unparse(node.body)
    return "\n".join(map(ast.unparse, node.body[ast.get_docstring(node) is not None :]))


def _definition(code: CodeType, module: ast.Module) -> ast.FunctionDef | ast.Lambda | None:
    for statement in module.body:
        found = [node for node in ast.walk(statement) if _defines(node, code)]
        if len(found) != 1:
            continue
        # A notebook compiles each statement apart, which can give other code.
        for whole in (module, ast.Module([statement], [])):
            flags = code.co_flags & _FUTURE | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
            if code in nested(compile(whole, code.co_filename, "exec", flags, dont_inherit=True)):
                assert isinstance(found[0], ast.FunctionDef | ast.Lambda)
                return found[0]
    return None


def _defines(node: ast.AST, code: CodeType) -> bool:
    if isinstance(node, ast.Lambda):
        return (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno)
    if not isinstance(node, ast.FunctionDef):
        return False
    first = node.decorator_list[0] if node.decorator_list else node
    return (code.co_name, code.co_firstlineno) == (node.name, first.lineno)


def nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)
