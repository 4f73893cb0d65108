"""The menu's icons, and the winner's picture."""

from math import atan2, tau

from luxhw.api import BLACK, Canvas, Cell, Colour, Pictures, Sprite, dim, draw_number
from luxhw.games.lighthouse.layout import MIN_SIDE
from luxhw.games.lighthouse.rules import Race
from luxhw.games.lighthouse.sea import seat_colour

PICTURES = Pictures(__file__)

_HARBOUR = PICTURES["harbour"]
_LAMP_AT = (12, 4)
# The beams end above the boat, whose colour they share.
_MAST_ROW, _SEA_ROW = 7, 14
_RAYS = 48
_TURN_SECONDS = 5.0


class Harbour:
    """The winner's boat at the isle, under a lighthouse that shines in its colour."""

    def __init__(self, width: int, height: int) -> None:
        self._scale = scale = min(width, height) // MIN_SIDE
        self._left = left = (width - MIN_SIDE * scale) // 2
        top = height - MIN_SIDE * scale
        rows = _HARBOUR.rows
        self._cells: dict[str, list[Cell]] = {}
        self._rays: list[list[Cell]] = [[] for _ in range(_RAYS)]
        lamp_x, lamp_y = left + _LAMP_AT[0] * scale, top + _LAMP_AT[1] * scale
        for y in range(height):
            for x in range(width):
                column, row = (x - left) // scale, (y - top) // scale
                inside = row >= _SEA_ROW or (row >= 0 and 0 <= column < MIN_SIDE)
                letter = rows[row][column % MIN_SIDE] if inside else "."
                if letter != ".":
                    self._cells.setdefault(letter, []).append((x, y))
                elif row < _MAST_ROW:
                    # Opposite rays share a place in the list: the lamp has two beams.
                    angle = atan2(y + 0.5 - lamp_y, x + 0.5 - lamp_x)
                    self._rays[int(angle / tau * 2 % 1 * _RAYS)].append((x, y))

    def draw(self, canvas: Canvas, race: Race, now: float, numbered: bool) -> None:
        assert race.arrived
        colour = seat_colour(race.arrived)
        first = int(now / _TURN_SECONDS * 2 * _RAYS)
        for offset, level in enumerate((0.25, 0.33, 0.42, 0.5, 0.5, 0.42, 0.33, 0.25)):
            canvas.paint(self._rays[(first + offset) % _RAYS], dim(colour, level))
        inks: dict[str, Colour] = {**_HARBOUR.inks, "B": colour}
        if int(now * 1.5) % 2:
            inks["~"], inks["-"] = inks["-"], inks["~"]
        for letter, cells in self._cells.items():
            canvas.paint(cells, inks[letter])
        if numbered:
            draw_number(canvas, race.arrived, (self._left + self._scale, 1), colour, self._scale)
        if race.races > 1:
            _draw_wins(canvas, race.wins, race.races)


def _draw_wins(canvas: Canvas, wins: list[int], races: int) -> None:
    """For each seat, a light for every race that it needs: bright for those that it has won."""
    left = (canvas.width - len(wins) * (races + 1) + 1) // 2
    canvas.box(0, canvas.height - 2, canvas.width, 2, BLACK)
    for seat, count in enumerate(wins, 1):
        x, colour = left + (seat - 1) * (races + 1), seat_colour(seat)
        canvas.box(x, canvas.height - 2, races, 2, dim(colour, 0.25))
        canvas.box(x, canvas.height - 2, count, 2, colour)


def cups(count: int) -> Sprite:
    """The menu's picture of a match that takes so many wins."""
    cup = PICTURES["cup"]
    rows = (".".join([row] * count).center(11, ".") for row in cup.rows)
    return Sprite(" ".join(rows), cup.inks)
