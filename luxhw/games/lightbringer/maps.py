"""Reads and checks maps: the shipped arenas, an owner's own, and the one in a record."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from luxhw.api import Cell, Context, Grid, LuxError, MapText, read_grid
from luxhw.games.lightbringer.arena import ORIGIN_LETTERS, PLAYERS, SYMBOLS, Arena, build_arena
from luxhw.games.lightbringer.bits import MAX_SIDE
from luxhw.games.lightbringer.settings import STANDARD, Settings

# The ring of gauges takes a pixel on every side.
RING = 1
_FILES = {2: "two.txt", 3: "three.txt", 4: "four.txt"}
_LEGEND = (
    "Use . for a neutral cell, # for a wall, abc, def, ghi and jkl for the origins of "
    "seats 1 to 4, and 1 to 4 for a cell that starts in a seat's colour."
)


def arena_for(context: Context, players: int) -> Arena:
    """The owner's arena if it has origins for so many, or else the shipped one.

    Its `rows` are spelt as in a record, and `lights.Geometry` places them on the matrix.
    """
    grid = own_map(context)
    if grid is None or _seats_on(grid) < players:
        grid = _shipped(players)
    return build_arena(grid.rows, players)


def require_seats(context: Context, players: int) -> None:
    """Raises `LuxError` where `arena_for` would put the shipped arena in place of the owner's."""
    grid = own_map(context)
    if grid and (seats := _seats_on(grid)) < players:
        lacking = ", ".join("".join(ORIGIN_LETTERS[seats:players]))
        raise LuxError(
            f"{grid.name}: has origins for {seats} seats, so {players} would play on the shipped "
            f"arena. Choose {seats} players, or add the origins {lacking} to the map."
        )


def own_map(context: Context) -> Grid | None:
    """Raises `LuxError`, with the row and column, for a map that cannot be played here."""
    source = context.settings(Settings).map
    if source == STANDARD:
        return None
    if isinstance(source, str):
        raise LuxError(
            f'No shipped arena is called "{source}". Write "{STANDARD}", '
            'or name a file such as "my-arena.txt".'
        )
    grid = _read(source)
    grid.require_fit(
        min(context.width - 2 * RING, MAX_SIDE),
        min(context.height - 2 * RING, MAX_SIDE),
        "the room inside the ring of gauges",
        "Make the map smaller.",
    )
    return grid


def check_recorded_map(rows: list[str], players: int) -> None:
    if not rows or not rows[0]:
        raise ValueError("The map needs at least one row of cells.")
    width = len(rows[0])
    if width > MAX_SIDE or len(rows) > MAX_SIDE:
        raise ValueError(
            f"The map is {width}×{len(rows)}, and may be {MAX_SIDE}×{MAX_SIDE} at most."
        )
    for y, row in enumerate(rows, 1):
        if len(row) != width:
            raise ValueError(f"Row {y} of the map has {len(row)} cells and the first {width}.")
        for x, symbol in enumerate(row, 1):
            if symbol not in SYMBOLS:
                raise ValueError(f"Row {y}, column {x}: {symbol!r} is no map symbol. {_LEGEND}")
    if fault := _origin_fault(rows, players):
        cell, message = fault
        place = f"Row {cell[1] + 1}, column {cell[0] + 1}" if cell else "An origin is missing"
        raise ValueError(f"{place}: {message}")


@cache
def _shipped(players: int) -> Grid:
    path = Path(__file__).with_name("arenas") / _FILES[players]
    return _read(MapText(path.name, path.read_text("utf-8")))


def _read(source: MapText) -> Grid:
    grid = read_grid(source, SYMBOLS, _LEGEND)
    if fault := _origin_fault(grid.rows, _seats_on(grid)):
        cell, message = fault
        raise grid.error(cell, message) if cell else LuxError(f"{grid.name}: {message}")
    return grid


def _origin_fault(rows: Sequence[str], players: int) -> tuple[Cell | None, str] | None:
    """The first origin that is missing or doubled: where, if anywhere, and what to do."""
    for seat, letters in enumerate(ORIGIN_LETTERS[:players], 1):
        for number, letter in enumerate(letters, 1):
            cells = [
                (x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == letter
            ]
            origin = f"origin {number} of seat {seat}"
            if not cells:
                return None, f"the map has no {letter!r}, {origin}. Add it."
            if len(cells) > 1:
                return cells[1], f"{letter!r}, {origin}, is on the map twice. Keep only one."
    return None


def _seats_on(grid: Grid) -> int:
    """The last seat with an origin on the map; never fewer than a game needs."""
    symbols = set("".join(grid.rows))
    seats = [seat for seat, letters in enumerate(ORIGIN_LETTERS, 1) if symbols & set(letters)]
    return max([PLAYERS[0], *seats])
