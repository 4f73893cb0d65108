"""The hidden lights. A pattern is its red cells; every other path is blue."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from luxhw.api import Cell
from luxhw.games.luxantis.forest import CLEARING, MOVE_STEPS, Forest, around

Pattern = frozenset[Cell]

# A child can hold about this many patches in mind, however large the forest.
_PATCHES = 8
_SMALLEST_PATCH = 3


def is_fair(forest: Forest, red: Pattern) -> bool:
    """Whether a figure can get to every object without ever stopping on red."""
    # The fewest steps since a safe cell with which each place can be entered.
    spent = {CLEARING: 0}
    front = [CLEARING]
    for place in front:
        for other in forest.neighbours[place]:
            steps = spent[place] + 1 if other in red else 0
            if steps < spent.get(other, MOVE_STEPS):
                spent[other] = steps
                front.append(other)
    return all(cell in spent for cell in forest.letters)


def next_pattern(forest: Forest, old: Pattern, share: float, rng: Random) -> Pattern:
    *_, red = growing_pattern(forest, old, share, rng)
    return frozenset(red)


def growing_pattern(forest: Forest, old: Pattern, share: float, rng: Random) -> Iterator[set[Cell]]:
    """Makes the pattern that follows `old`. Yields it after each patch, so that no press waits.

    It is always fair, and never repeats more than a third of `old`. Where a cramped forest
    allows no more, it has smaller patches, and then less than `share` of the paths.
    """
    wanted, stretches = max(1, round(share * len(forest.paths))), _stretches(forest)
    usual_size = max(_SMALLEST_PATCH + 1, wanted / _PATCHES)
    red: set[Cell] = set()
    repeated: set[Cell] = set()
    # Red cells and those beside them, which new patches avoid so as to stay distinct.
    taken: set[Cell] = set()

    def allows(cell: Cell) -> bool:
        if len(red) == wanted or cell in red or not forest.is_path(cell):
            return False
        if cell in old and len(repeated) >= len(old) // 3:
            return False
        return not any(map(red.issuperset, stretches.get(cell, ())))

    def add(cell: Cell) -> None:
        red.add(cell)
        if cell in old:
            repeated.add(cell)

    def add_patch(seed: Cell, size: int) -> None:
        patch, front = [], [seed]
        for cell in front:
            if cell not in taken and allows(cell):
                add(cell)
                patch.append(cell)
                if len(patch) == size:
                    break
                front += around(cell)
        if len(patch) < _SMALLEST_PATCH:
            red.difference_update(patch)
            repeated.difference_update(patch)
        else:
            taken.update(front, *map(around, patch))

    seeds = sorted(forest.paths, key=lambda _: rng.random())
    yield red
    for seed in seeds:
        if (missing := wanted - len(red)) >= _SMALLEST_PATCH and seed not in taken:
            add_patch(seed, min(missing, round(usual_size * rng.uniform(0.8, 1.4))))
            yield red
    # What is still missing widens the patches. A lone light is the last resort.
    while len(red) < wanted and (lone := next(filter(allows, seeds), None)):
        count = len(red)
        for cell in seeds:
            if not red.isdisjoint(around(cell)) and allows(cell):
                add(cell)
        if len(red) == count:
            add(lone)
        yield red


@lru_cache(maxsize=4)
def _stretches(forest: Forest) -> dict[Cell, set[Pattern]]:
    """For each cell, the sets of cells that it must not join in being red.

    A pattern is fair if no move's length of the shortest way to an object is all red.
    """
    found: dict[Cell, set[Pattern]] = {}
    for way in map(forest.way_home, forest.letters):
        for start in range(len(way) - MOVE_STEPS):
            stretch = frozenset(way[start : start + MOVE_STEPS])
            for cell in stretch:
                found.setdefault(cell, set()).add(stretch - {cell})
    return found
