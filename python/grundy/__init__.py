"""A solver for impartial games: who wins, with which move, and why.

>>> import grundy
>>> from grundy.games import nim, take
>>> answer = grundy.solve(nim(3) + take(6, most=3))
>>> answer.outcome, answer.value, answer.best_move.result
('N', 1, nim(2) + take(6, most=3))

`grundy.game` makes a game of your own function, and `grundy.games` has the built-in ones.
"""

from . import _reducers as _reducers
from . import games
from ._answers import Answer, Infinite, Move
from ._commands import request
from ._count import Count, count
from ._errors import Error, InputError, InternalError, LimitError, MemoryLimitError, TimeLimitError
from ._failure import Failure
from ._files import Picture, convert, draw
from ._game import Game, game
from ._graphs import Graph, cycle, graph, grid, path, petersen, queens
from ._helpers import components, divisors, factors, nim_product, v2, zeckendorf
from ._kernels import Functions, KernelCheck, Kernels, function, kernel
from ._labelling import Label, Labelling, label
from ._laws import Check, Counterexample, Pattern, Patterns, check, pattern
from ._misere import Genus, Quotient, form, genus, quotient
from ._native import Position
from ._native import __version__ as __version__
from ._proofs import Verification, verify
from ._solve import solve
from ._sweep import sweep
from ._table import Row, Table, table

__all__ = [
    "Answer",
    "Check",
    "Count",
    "Counterexample",
    "Error",
    "Failure",
    "Functions",
    "Game",
    "Genus",
    "Graph",
    "Infinite",
    "InputError",
    "InternalError",
    "KernelCheck",
    "Kernels",
    "Label",
    "Labelling",
    "LimitError",
    "MemoryLimitError",
    "Move",
    "Pattern",
    "Patterns",
    "Picture",
    "Position",
    "Quotient",
    "Row",
    "Table",
    "TimeLimitError",
    "Verification",
    "check",
    "components",
    "convert",
    "count",
    "cycle",
    "divisors",
    "draw",
    "factors",
    "form",
    "function",
    "game",
    "games",
    "genus",
    "graph",
    "grid",
    "kernel",
    "label",
    "nim_product",
    "path",
    "pattern",
    "petersen",
    "queens",
    "quotient",
    "request",
    "solve",
    "sweep",
    "table",
    "v2",
    "verify",
    "zeckendorf",
]

# Tracebacks and pickles then name no private module.
for _name in __all__:
    if isinstance(globals()[_name], type):
        globals()[_name].__module__ = __name__
