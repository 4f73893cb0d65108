"""Spreads a drawing over as many sheets as it needs, at true scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise

from luxhw.kit.pages import HEADING_MM, Page, Room
from luxhw.kit.pen import BOLD, CUT, INK, SOFT, Line, Pen

JOINING = (
    "Cut out the sheets, lay them edge to edge so that the half marks meet, and tape the back."
)
RULER_MM = 100
_RULER_ROOM_MM = 12.0
_MARK_MM = 2.2
# Round a window, for the outer halves of its marks.
_GUTTER_MM = 2.5
_FINE = Line(INK, 0.15)


@dataclass(frozen=True)
class Window:
    """The piece of a drawing that one sheet shows."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Poster:
    """`across` and `down` are where it may be cut, in rising order, from 0 to its far edge."""

    across: Sequence[float]
    down: Sequence[float]
    draw: Callable[[Pen, Window], None]
    ruler: bool = True


def tile(poster: Poster, room: Room) -> list[Page]:
    """The sheets, row by row."""
    spare = HEADING_MM + (_RULER_ROOM_MM if poster.ruler else 0)
    xs = _cuts(poster.across, room.width - 2 * _GUTTER_MM)
    ys = _cuts(poster.down, room.height - spare - 2 * _GUTTER_MM)
    return [
        partial(_sheet, poster, xs, ys, column, row)
        for row in range(len(ys) - 1)
        for column in range(len(xs) - 1)
    ]


def _cuts(allowed: Sequence[float], most_mm: float) -> list[float]:
    """As few pieces as fit, as even as can be."""
    steps = len(allowed) - 1
    for pieces in count(1):
        cuts = [allowed[round(steps * piece / pieces)] for piece in range(pieces + 1)]
        if pieces == steps or all(end - start <= most_mm for start, end in pairwise(cuts)):
            break
    return cuts


def _sheet(
    poster: Poster, xs: list[float], ys: list[float], column: int, row: int, pen: Pen, room: Room
) -> None:
    window = Window(xs[column], ys[row], xs[column + 1], ys[row + 1])
    width, height = window.right - window.left, window.bottom - window.top
    with pen.at((room.width - width) / 2, HEADING_MM + _GUTTER_MM):
        with pen.within(0, 0, width, height), pen.at(-window.left, -window.top):
            poster.draw(pen, window)
        pen.box(0, 0, width, height, line=CUT)
        for along in (0.2, 0.8):
            for joined, x, y in (
                (row > 0, along * width, 0),
                (row < len(ys) - 2, along * width, height),
                (column > 0, 0, along * height),
                (column < len(xs) - 2, width, along * height),
            ):
                if joined:
                    _mark(pen, x, y)
    if poster.ruler:
        _ruler(pen, 1, room.height - _RULER_ROOM_MM + 2)
        columns, rows = len(xs) - 1, len(ys) - 1
        if columns * rows > 1:
            place = f"Row {row + 1} of {rows}, column {column + 1} of {columns}"
            pen.text(place, room.width, room.height - 6, 9, BOLD, align="right")


def _mark(pen: Pen, x: float, y: float) -> None:
    pen.disc(x, y, _MARK_MM * 0.65, line=_FINE)
    pen.rule(x - _MARK_MM, y, x + _MARK_MM, y, _FINE)
    pen.rule(x, y - _MARK_MM, x, y + _MARK_MM, _FINE)


def _ruler(pen: Pen, x: float, y: float) -> None:
    with pen.at(x, y):
        pen.rule(0, 0, RULER_MM, 0, _FINE)
        for at in range(RULER_MM + 1):
            pen.rule(at, 0, at, 3.2 if at % 10 == 0 else 2.3 if at % 5 == 0 else 1.4, _FINE)
            if at % 10 == 0:
                pen.text(str(at), at, 4.8, 6)
        check = (
            f"This ruler must measure {RULER_MM} mm. If it does not, print again at actual size."
        )
        pen.text(check, 0, 8.2, 7.5, colour=SOFT, align="left")
