"""Finds the forest that the settings ask for, and refuses one that cannot be played."""

from functools import lru_cache
from itertools import permutations
from math import ceil
from pathlib import Path
from random import Random
from statistics import fmean

from luxhw.api import Context, LuxError, MapText, SettingError, read_grid
from luxhw.games.luxantis.forest import CLEARING, LEGEND, MOVE_STEPS, SYMBOLS, Forest
from luxhw.games.luxantis.settings import Settings

SHIPPED = ("8x8", "16x16", "21x21")
AUTO_SEED = 1
# A new forest is the size of The Whirl, the shipped 16x16. Measured in play, it is as hard if its
# objects lie this many moves apart, which is a little more than The Whirl's 3.2.
_NEW_SIDE, _MOVES_APART, _CLOSE_ENOUGH = 16, 3.35, 0.17
# The board waits while forests grow, so the search is short.
_MOST_TRIES = 24


def forest_for(context: Context) -> Forest:
    """The configured forest. `Forest.offset` places it on the matrix."""
    choice, side = context.settings(Settings).map, context.lights_per_cell
    matrix = f"the matrix, in cells of {side}×{side} lights," if side > 1 else "the matrix"
    try:
        return _choose(choice, context.width, context.height, matrix)
    except LuxError as error:
        raise SettingError("luxantis.map", str(error)) from None


def new_forest(rng: Random) -> Forest:
    """Grown forests range from easy to hard. This is one that plays like The Whirl."""
    from luxhw.games.luxantis.grow import grow_forest

    tried: dict[Forest, float] = {}
    while len(tried) < _MOST_TRIES and min(tried.values(), default=1) > _CLOSE_ENOUGH:
        forest = grow_forest(_NEW_SIDE, _NEW_SIDE, rng.getrandbits(32))
        tried[forest] = has_short_hop(forest) + abs(moves_apart(forest) - _MOVES_APART)
    return min(tried, key=tried.__getitem__)


def has_short_hop(forest: Forest) -> bool:
    """Whether one move leads from a safe place to another, so that nothing need be remembered."""
    pairs = permutations([CLEARING, *forest.letters], 2)
    return any(forest.distances(start)[end] <= MOVE_STEPS for start, end in pairs)


def moves_apart(forest: Forest) -> float:
    """The mean number of moves from one object to another, which foretells how hard it is."""
    pairs = permutations(forest.letters, 2)
    return fmean(ceil(forest.distances(start)[end] / MOVE_STEPS) for start, end in pairs)


def read_forest(source: MapText, width: int, height: int, matrix: str = "the matrix") -> Forest:
    """The forest in an owner's file, for a matrix of so many cells. Errors call it `matrix`."""
    grid = read_grid(source, SYMBOLS, LEGEND)
    cure = f"Make one that fits with: luxhw forest new --size {width}x{height}"
    grid.require_fit(width, height, matrix, cure)
    forest = Forest(grid.rows)
    for cells, lack in (
        (forest.clearing, "clearing. Mark it with o."),
        (forest.objects, "object. Mark at least one with a capital letter."),
        (forest.paths, "path. Mark paths with a full stop."),
    ):
        if not cells:
            raise LuxError(f"{source.name}: the map has no {lack}")
    for cell, message in forest.flaws():
        raise grid.error(cell, message)
    reached = forest.distances(CLEARING)
    for cell, letter in forest.letters.items():
        if cell not in reached:
            raise grid.error(
                cell, f"object {letter} cannot be reached from the clearing. Open a path to it."
            )
    return forest


@lru_cache(maxsize=4)
def _choose(choice: str | MapText, width: int, height: int, matrix: str) -> Forest:
    if isinstance(choice, MapText):
        return read_forest(choice, width, height, matrix)
    name = f"{width}x{height}" if choice == "auto" else choice.replace("×", "x")
    if name in SHIPPED:
        text = (Path(__file__).with_name("forests") / f"{name}.txt").read_text("utf-8")
        return read_forest(MapText(name, text), width, height, matrix)
    if choice != "auto":
        raise LuxError(
            f'No shipped forest is called "{choice}". '
            f'Choose auto, {", ".join(SHIPPED)}, or a file such as "my-forest.txt".'
        )
    from luxhw.games.luxantis.grow import MIN_CELLS, grow_forest

    if width * height < MIN_CELLS:
        raise LuxError(
            f"A forest needs {MIN_CELLS} lights, and {matrix} is {width}×{height}. "
            "Check forest.leds.width and height."
        )
    return grow_forest(width, height, AUTO_SEED)
