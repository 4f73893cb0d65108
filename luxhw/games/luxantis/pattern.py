"""The hidden lights. A pattern is its red cells; every other path is blue."""

from collections.abc import Iterable, Iterator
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
    maker = PatternMaker(forest, old, share, rng)
    for _ in maker.steps():
        pass
    return frozenset(maker.red)


class PatternMaker:
    """Makes the pattern that follows `old`.

    It is always fair, and never repeats more than a third of `old`. Where a cramped forest
    allows no more, it has smaller patches, and then less than `share` of the paths.
    """

    def __init__(self, forest: Forest, old: Pattern, share: float, rng: Random) -> None:
        self.red: set[Cell] = set()
        wanted = max(1, round(share * len(forest.paths)))
        self._forest, self._old, self._wanted, self._rng = forest, old, wanted, rng
        self._repeats_left = len(old) // 3
        self._stretches = _stretches(forest)
        self._patch_size = max(_SMALLEST_PATCH + 1, wanted / _PATCHES)
        # Red cells and those beside them, which new patches avoid so as to stay distinct.
        self._taken: set[Cell] = set()

    def steps(self) -> Iterator[None]:
        """Fills `red`, and yields after each patch so that a press need not wait."""
        seeds = sorted(self._forest.paths, key=lambda _: self._rng.random())
        yield
        for seed in seeds:
            if self._missing >= _SMALLEST_PATCH and self._add_patch(seed):
                yield
        # What is still missing widens the patches. A lone light is the last resort.
        while self._missing:
            if not self._widen(seeds):
                lone = next(filter(self._allows, seeds), None)
                if lone is None:
                    break
                self._add(lone)
            yield

    @property
    def _missing(self) -> int:
        return self._wanted - len(self.red)

    def _allows(self, cell: Cell) -> bool:
        red = self.red
        if cell in red or not self._forest.is_path(cell):
            return False
        if cell in self._old and not self._repeats_left:
            return False
        return not any(map(red.issuperset, self._stretches.get(cell, ())))

    def _add(self, cell: Cell) -> None:
        self.red.add(cell)
        self._repeats_left -= cell in self._old

    def _add_patch(self, seed: Cell) -> bool:
        if seed in self._taken:
            return False
        size = min(self._missing, round(self._patch_size * self._rng.uniform(0.8, 1.4)))
        patch, front = [], [seed]
        for cell in front:
            if cell not in self._taken and self._allows(cell):
                self._add(cell)
                patch.append(cell)
                if len(patch) == size:
                    break
                front += around(cell)
        if len(patch) < _SMALLEST_PATCH:
            self.red.difference_update(patch)
            self._repeats_left += len(self._old.intersection(patch))
            return False
        self._taken.update(front, *map(around, patch))
        return True

    def _widen(self, cells: Iterable[Cell]) -> bool:
        before = self._missing
        for cell in cells:
            if self._missing and not self.red.isdisjoint(around(cell)) and self._allows(cell):
                self._add(cell)
        return self._missing < before


@lru_cache(maxsize=4)
def _stretches(forest: Forest) -> dict[Cell, set[Pattern]]:
    """For each cell, the sets of cells that it must not join in being red.

    A pattern is fair if no move's length of the shortest way to an object is all red.
    """
    found: dict[Cell, set[Pattern]] = {}
    for goal in forest.letters:
        way = forest.way_home(goal) if goal in forest.distances(CLEARING) else []
        for start in range(len(way) - MOVE_STEPS):
            stretch = frozenset(way[start : start + MOVE_STEPS])
            for cell in stretch:
                found.setdefault(cell, set()).add(stretch - {cell})
    return found
