"""The way that a figure has walked on the four buttons, while it can still step back."""

from itertools import groupby

from luxhw.api import Cell
from luxhw.games.luxantis.forest import CLEARING, Place, around
from luxhw.games.luxantis.rules import LuxantisState, move_to

# The buttons form a diamond. They go clockwise from the north, as `around` does.
HEADINGS = {"green": (0, -1), "blue": (1, 0), "black": (0, 1), "red": (-1, 0)}


class Trail:
    def __init__(self, state: LuxantisState, start: Cell) -> None:
        self._state = state
        self.cells = [start]
        # Where the figure last knocked, and with which key. The same knock again ends the move.
        self._knock: tuple[Cell, str] | None = None
        # The wanted objects that were stepped back from, so that they can be walked over.
        self._declined: set[Cell] = set()

    @property
    def drawn(self) -> bool:
        return len(self.cells) > 1

    @property
    def places(self) -> list[Place | None]:
        """The clearing's cells count as one."""
        return [place for place, _ in groupby(self.cells, self._state.forest.place)]

    @property
    def steps_left(self) -> int:
        return self._state.steps + 1 - len(self.places)

    @property
    def has_arrived(self) -> bool:
        """With no steps left, or on a wanted object, any press but a step back ends the move."""
        tip, state = self.cells[-1], self._state
        found = state.forest.letters.get(tip) in state.castle.needs and tip not in self._declined
        return found or not self.steps_left

    @property
    def stop_key(self) -> str | None:
        """A key that would now end the move."""
        if self.has_arrived:
            return self.last_key
        return self._knock[1] if self._knock and self._knock[0] == self.cells[-1] else None

    @property
    def action(self) -> str:
        place = self._state.forest.place
        goal = place(self.cells[-1])
        return move_to(goal) if goal and goal != place(self.cells[0]) else "stay"

    @property
    def _keys(self) -> list[str]:
        """The key of the last step, and then the others clockwise. Before any step, north."""
        keys = list(HEADINGS)
        turn = around(self.cells[-2]).index(self.cells[-1]) if self.drawn else 0
        return keys[turn:] + keys[:turn]

    @property
    def last_key(self) -> str:
        return self._keys[0]

    @property
    def back_key(self) -> str:
        return self._keys[2]

    def press(self, key: str) -> bool:
        """Steps or knocks, and says whether that ends the move."""
        tip, ahead, knock = self.cells[-1], self.ahead(key), self._knock
        if ahead in self.cells:
            self._declined.add(tip)
            del self.cells[self.cells.index(ahead) + 1 :]
            # Where there is no hedge to knock on, a step out and back stands for it.
            self._knock = (ahead, key) if all(map(self.is_open, HEADINGS)) else None
        elif self.has_arrived:
            return True
        elif self.is_open(key):
            # From a crossing, even the last step may be half of a step out and back.
            at_crossing = all(map(self.is_open, HEADINGS))
            self.cells.append(ahead)
            self._knock = knock if knock and knock[0] == tip else None
            return not (self.steps_left or at_crossing)
        else:
            self._knock = tip, key
        return knock is not None and knock == self._knock

    def choices(self) -> list[str]:
        """Straight on first, and then clockwise, so that the order favours no goal."""
        back = [key for key in self._keys if self.ahead(key) in self.cells]
        others = [key for key in self._keys if key not in back]
        onward = [key for key in others if self.is_open(key)]
        return [*(onward if onward and not self.has_arrived else others[:1]), *back]

    def in_reach(self) -> list[Place]:
        state, here = self._state, self.places[-1] or CLEARING
        return list(state.forest.reach(here, self.steps_left, set(state.figures) - {CLEARING}))

    def ahead(self, key: str) -> Cell:
        (x, y), (dx, dy) = self.cells[-1], HEADINGS[key]
        return x + dx, y + dy

    def is_open(self, key: str) -> bool:
        """Whether that way is free of hedges and of other figures."""
        place = self._state.forest.place(cell := self.ahead(key))
        taken = place != CLEARING and place in self._state.figures
        return cell in self.cells or (place is not None and not taken)
