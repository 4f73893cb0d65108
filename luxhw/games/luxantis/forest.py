"""A forest: its cells, and the ways through it."""

from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from string import ascii_uppercase
from typing import Final

from luxhw.api import Cell

PATH, HEDGE, GLADE = ".", "#", "o"
SYMBOLS = PATH + HEDGE + GLADE + ascii_uppercase
LEGEND = "Use . for a path, # for a hedge, o for the clearing and A to Z for objects."
MOVE_STEPS = 5

# Where a figure can stand: a cell outside the clearing, or the whole clearing as one space.
Place = Cell
CLEARING: Final[Place] = (-1, -1)


def around(cell: Cell) -> tuple[Cell, ...]:
    """North, east, south and west of `cell`."""
    x, y = cell
    return (x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y)


class Forest:
    """Takes rows of equal length. `paths`, `hedges` and `clearing` are in reading order."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.rows = tuple(rows)
        self.width, self.height = len(rows[0]), len(rows)
        self.symbols = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
        self.paths = self._cells(PATH)
        self.hedges = self._cells(HEDGE)
        self.clearing = self._cells(GLADE)
        self.letters = {cell: mark for cell, mark in self.symbols.items() if mark.isupper()}
        self.objects = dict(sorted((letter, cell) for cell, letter in self.letters.items()))
        self._distances: dict[Place, dict[Place, int]] = {}

    def _cells(self, symbol: str) -> tuple[Cell, ...]:
        return tuple(cell for cell, mark in self.symbols.items() if mark == symbol)

    def offset(self, width: int, height: int) -> Cell:
        """Where the top left cell lies on a matrix: a smaller forest is centred."""
        return (width - self.width) // 2, (height - self.height) // 2

    def is_path(self, cell: Cell) -> bool:
        return self.symbols.get(cell) == PATH

    def place(self, cell: Cell) -> Place | None:
        """None for a hedge, and beyond the edge."""
        symbol = self.symbols.get(cell, HEDGE)
        return None if symbol == HEDGE else CLEARING if symbol == GLADE else cell

    @cached_property
    def neighbours(self) -> dict[Place, list[Place]]:
        """The places one step from each place."""
        places = {cell: place for cell in self.symbols if (place := self.place(cell))}
        found: dict[Place, list[Place]] = {place: [] for place in places.values()}
        for cell, place in places.items():
            for beside in around(cell):
                other = places.get(beside, place)
                if other != place and other not in found[place]:
                    found[place].append(other)
        return found

    def reach(
        self, start: Place, steps: int | None = None, blocked: Container[Place] = ()
    ) -> dict[Place, Place]:
        """Every place within `steps`, nearest first, with the place before it on the way."""
        neighbours = self.neighbours
        came_from, front = {start: start}, [start]
        for _ in range(len(neighbours) if steps is None else steps):
            ahead = []
            for place in front:
                for other in neighbours[place]:
                    if other not in came_from and other not in blocked:
                        came_from[other] = place
                        ahead.append(other)
            if not (front := ahead):
                break
        return came_from

    def distances(self, start: Place) -> dict[Place, int]:
        """The steps to every place that can be reached, with no figure in the way."""
        if start not in self._distances:
            steps = {start: -1}
            for place, before in self.reach(start).items():
                steps[place] = steps[before] + 1
            self._distances[start] = steps
        return self._distances[start]

    def way_home(self, start: Place) -> list[Place]:
        """A shortest way from `start` to the clearing, with both ends. Empty if there is none."""
        steps, way = self.distances(CLEARING), [start]
        if start not in steps:
            return []
        while way[-1] != CLEARING:
            way.append(min(self.neighbours[way[-1]], key=steps.__getitem__))
        return way

    def flaws(self) -> Iterator[tuple[Cell, str]]:
        """Where the rows break the map format, and how. The forest must have a clearing."""
        seen = set()
        for cell, mark in self.symbols.items():
            if mark not in SYMBOLS:
                yield cell, f"{mark!r} is no map symbol. {LEGEND}"
            elif mark in seen and mark.isupper():
                yield cell, f"object {mark} is on the map twice. Use each letter once."
            seen.add(mark)
        apart, front = set(self.clearing[1:]), [self.clearing[0]]
        for cell in front:
            joined = apart.intersection(around(cell))
            apart -= joined
            front.extend(joined)
        for cell in self.clearing:
            if cell in apart:
                yield cell, "this o is apart from the rest of the clearing. Make it one patch."
