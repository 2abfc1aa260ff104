"""Tells `pickle` how to store a game."""

import copyreg
import sys
from typing import Any

from ._game import Game


def _reduce_game(game: Game[...]) -> Any:
    is_named = getattr(sys.modules.get(game.__module__), game.__qualname__, None) is game
    if is_named and game.__module__ != "__main__":
        return game.__qualname__
    # Importing cloudpickle would slow every other use of the package.
    from ._pickling import pack, restore_game

    return restore_game, (game._identity, pack(game))


copyreg.pickle(Game, _reduce_game)
