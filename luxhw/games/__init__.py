"""The games. Each folder has a `settings.Settings`, and a `game.MODES` for the menu."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from luxhw.games.game import Game, Mode

# Each game and its board, in the menu's order.
GAMES = {
    "luxantis": "forest",
    "lighthouse": "forest",
    "lightbringer": "arena",
}


@cache
def modes_of(name: str) -> tuple["Mode", ...]:
    """Imported on demand, so that the first light does not wait for the games."""
    return tuple(import_module(f"luxhw.games.{name}.game").MODES)


def modes_on(board: str) -> tuple["Mode", ...]:
    return tuple(mode for name, home in GAMES.items() if home == board for mode in modes_of(name))


def find_game(name: str) -> "Game[Any]":
    """The mode that holds a game's rules."""
    from luxhw.games.game import Game

    return next(mode for mode in modes_of(name) if isinstance(mode, Game))
