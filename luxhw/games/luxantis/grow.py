"""Grows a forest of any size from a seed.

Owners print overlays of these forests, so a size and a seed must give the same rows in every
release: hence no order is taken from a set, and all chance comes from `Random.random`.
"""

from collections.abc import Iterable
from itertools import product
from random import Random
from string import ascii_uppercase

from luxhw.api import Cell
from luxhw.games.luxantis.forest import CLEARING, GLADE, HEDGE, MOVE_STEPS, PATH, Forest, around

MIN_CELLS = 6
OBJECTS = 12
_CELLS_PER_OBJECT = 10
_RING = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))


def grow_forest(width: int, height: int, seed: int) -> Forest:
    """Needs `MIN_CELLS` cells. Every path and object can be reached."""
    grower = _Grower(width, height, Random(seed))
    grower.clear_centre()
    if min(width, height) >= 5:
        grower.plant_hedges()
    grower.hide_objects()
    return grower.forest()


class _Grower:
    """Whatever is planted is repeated round the centre, so that no side is better to start on."""

    def __init__(self, width: int, height: int, rng: Random) -> None:
        self.width, self.height, self.rng = width, height, rng
        self.marks = {(x, y): PATH for y in range(height) for x in range(width)}
        self.exits: set[Cell] = set()

    def forest(self) -> Forest:
        columns = range(self.width)
        return Forest(["".join(self.marks[x, y] for x in columns) for y in range(self.height)])

    def clear_centre(self) -> None:
        side = min(self.width, self.height)
        if side < 5:
            self.marks[self.width // 2, self.height // 2] = GLADE
            return
        span = 4 if side >= 16 else 3 if side >= 9 else 2
        columns, rows = _middle(self.width, span), _middle(self.height, span)
        corners = list(product((columns[0], columns[-1]), (rows[0], rows[-1])))
        for cell in product(columns, rows):
            if cell not in corners or min(len(columns), len(rows)) < 4:
                self.marks[cell] = GLADE
        self.exits.update(self._images((columns[len(columns) // 2], rows[0] - 1)))
        self.exits.update(self._images((columns[0] - 1, rows[len(rows) // 2])))

    def plant_hedges(self) -> None:
        if min(self.width, self.height) >= 16:
            # The castle's lamps show here.
            for x in _middle(self.width, 4):
                self._plant((x, 0))
            for y in _middle(self.height, 4):
                self._plant((0, y))
        for cell in self._shuffled(self.marks):
            if not any(self.marks.get(other) == HEDGE for other in _ring(cell)):
                self._extend(cell)
        # Thorns on the hedges narrow what is still wide open.
        for cell in self._shuffled(self.marks):
            if sum(self.marks.get(other, HEDGE) != HEDGE for other in _ring(cell)) >= 7:
                self._plant(cell)

    def hide_objects(self) -> None:
        forest = self.forest()
        from_home = forest.distances(CLEARING)
        wanted = max(1, min(OBJECTS, len(self.marks) // _CELLS_PER_OBJECT))
        # Objects lie about two moves out however large the forest, or the creatures always win.
        farthest = 2 * MOVE_STEPS + max(self.width - 16, self.height - 16, 0) // 8
        # How far each cell is from the clearing and from every object so far.
        lonely = {c: from_home[c] for c in forest.paths if from_home[c] <= farthest}
        hidden: list[Cell] = []
        while len(hidden) < wanted:
            best = max(self._shuffled(lonely), key=lambda c: lonely[c] - len(forest.neighbours[c]))
            for cell in [c for c in self._images(best) if c in lonely][: wanted - len(hidden)]:
                hidden.append(cell)
                steps = forest.distances(cell)
                lonely = {c: min(far, steps[c]) for c, far in lonely.items() if c != cell}
        for letter, cell in zip(ascii_uppercase, self._shuffled(hidden), strict=False):
            self.marks[cell] = letter

    def _extend(self, cell: Cell) -> None:
        """Grows a hedge from `cell`, mostly straight on."""
        heading = int(self.rng.random() * 4)
        if not self._plant(cell):
            return
        for _ in range(3 + int(self.rng.random() * 5)):
            turn = 1 if self.rng.random() < 0.5 else -1
            turns = (0, turn, -turn) if self.rng.random() < 0.7 else (turn, -turn, 0)
            for way in ((heading + by) % 4 for by in turns):
                if self._plant(around(cell)[way]):
                    cell, heading = around(cell)[way], way
                    break

    def _plant(self, cell: Cell) -> bool:
        """Plants at `cell` and all its images, or nowhere."""
        planted: list[Cell] = []
        for image in self._images(cell):
            if not self._has_room(image):
                self.marks.update(dict.fromkeys(planted, PATH))
                return False
            self.marks[image] = HEDGE
            planted.append(image)
        return True

    def _has_room(self, cell: Cell) -> bool:
        """A hedge that touches just one stretch of hedge or edge cannot cut a path off."""
        if self.marks.get(cell) != PATH or cell in self.exits:
            return False
        ring = [self.marks.get(other) for other in _ring(cell)]
        shut = [mark in (HEDGE, None) for mark in ring]
        stretches = sum(shut[i] and not shut[i - 1] for i in range(8))
        return stretches <= 1 and ring.count(HEDGE) <= 3 and ring[::2].count(HEDGE) <= 1

    def _images(self, cell: Cell) -> list[Cell]:
        x, y = cell
        right, bottom = self.width - 1, self.height - 1
        images = [cell, (right - x, bottom - y)]
        if right == bottom:
            images += [(right - y, x), (y, bottom - x)]
        return list(dict.fromkeys(images))

    def _shuffled(self, cells: Iterable[Cell]) -> list[Cell]:
        return sorted(cells, key=lambda _: self.rng.random())


def _middle(length: int, span: int) -> range:
    """The middle `span` of `length` cells, or one fewer where that centres them."""
    span -= (length - span) % 2
    return range((length - span) // 2, (length + span) // 2)


def _ring(cell: Cell) -> list[Cell]:
    return [(cell[0] + dx, cell[1] + dy) for dx, dy in _RING]
