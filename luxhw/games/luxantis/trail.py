"""The way that a player draws with the four buttons, before committing to it."""

from itertools import pairwise

from luxhw.errors import Refused
from luxhw.games.luxantis.forest import CLEARING
from luxhw.games.luxantis.rules import Quest, move_to
from luxhw.light.canvas import Cell

# The buttons form a diamond.
HEADINGS = {"green": (0, -1), "blue": (1, 0), "black": (0, 1), "red": (-1, 0)}


class Trail:
    def __init__(self, state: Quest, start: Cell) -> None:
        self._state = state
        self.cells = [start]

    @property
    def drawn(self) -> bool:
        return len(self.cells) > 1

    @property
    def steps_left(self) -> int:
        places = list(map(self._state.forest.place, self.cells))
        return self._state.steps - sum(a != b for a, b in pairwise(places))

    @property
    def action(self) -> str:
        place = self._state.forest.place
        goal = place(self.cells[-1])
        return move_to(goal) if goal and goal != place(self.cells[0]) else "stay"

    def extend(self, key: str) -> None:
        """A step back onto the trail erases it from there."""
        (x, y), (dx, dy) = self.cells[-1], HEADINGS[key]
        cell, forest = (x + dx, y + dy), self._state.forest
        if cell in self.cells:
            del self.cells[self.cells.index(cell) + 1 :]
            return
        place = forest.place(cell)
        if place is None:
            inside = cell in forest.symbols
            raise Refused("A hedge is in the way." if inside else "The forest ends there.")
        if place != CLEARING and place in self._state.figures:
            raise Refused("Another figure is in the way.")
        if place != forest.place((x, y)) and not self.steps_left:
            raise Refused("No steps are left. Hold black to move, or step back.")
        self.cells.append(cell)

    def erase(self) -> None:
        del self.cells[1:]
