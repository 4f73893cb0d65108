"""Where everything lies on a matrix of 16×16 or more: sky, then lanes, then discs."""

from luxhw.api import Cell
from luxhw.games.lighthouse.rules import DISCS

MIN_SIDE = 16
# The lighthouse needs this many rows at its smallest, and at twice that size.
_MIN_SKY, TALL_SKY = 4, 8
# The columns that the two arrows need beside the discs.
_ARROW_ROOM = 5


class Layout:
    def __init__(self, width: int, height: int, isle: int, players: int) -> None:
        self.width, self.height = width, height
        # A disc's side, and each disc's top left corner.
        self.disc = next(
            side
            for side in (7, 5, 3)
            if 2 * side + 1 < height / 2 and 3 * side + 2 + _ARROW_ROOM <= width
        )
        step = self.disc + 1
        across = DISCS if DISCS * step + _ARROW_ROOM <= width else DISCS // 2
        x = (width - across * step + 1) // 2
        y = height - step if across == DISCS else height - 2 * step + 1
        self.discs = [(x + n % across * step, y + n // across * step) for n in range(DISCS)]
        # One dark row parts the lanes from the discs.
        room = y - 1
        least_sky = TALL_SKY if room >= TALL_SKY + 2 * players else _MIN_SKY
        # The rows of each lane, of all lanes, and above the first.
        self.lane = min(3, (room - least_sky) // players)
        self.sea = self.lane * players
        self.sky = room - self.sea
        # A field's width, and the dock's first column.
        self.pitch = min(3, width // (isle + 1))
        self.left = (width - self.pitch * (isle + 1)) // 2

    def face(self, disc: int) -> Cell:
        """A flipped disc lifts off the last row, where the board's answer to a press is drawn."""
        x, y = self.discs[disc - 1]
        return x, min(y, self.height - 1 - self.disc)

    def column(self, field: int) -> int:
        return self.left + field * self.pitch

    def waterline(self, seat: int) -> int:
        """The lowest row of a seat's lane, where its hull lies."""
        return self.sky + seat * self.lane - 1
