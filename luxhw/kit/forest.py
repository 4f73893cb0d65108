"""The forest overlay. Paths and the clearing carry only outlines, so that their lights show."""

from functools import partial

from luxhw.games.luxantis.forest import GLADE, HEDGE, PATH, Forest
from luxhw.kit.overlay import FRAME_MM, Lights, overlay
from luxhw.kit.pages import Part, Room
from luxhw.kit.pen import CREAM, GOLD, Line, Pen
from luxhw.kit.symbols import button, magic_object, sparkle
from luxhw.light.settings import Matrix

_UNDERGROWTH = "#3f8646"
_FRAME = "#e4f1d6"
_STONE = "#b99f78"


def forest_overlay(forest: Forest, matrix: Matrix, room: Room) -> Part:
    return overlay("Forest overlay", "tree", matrix, room, partial(_draw, forest))


def _draw(forest: Forest, pen: Pen, lights: Lights) -> None:
    _frame(pen, lights)
    pitch = lights.matrix.pitch_mm
    left, top = forest.offset(lights.matrix.width, lights.matrix.height)
    cells = [((column - left, row - top), x, y) for (column, row), x, y in lights.centres()]
    for (column, row), x, y in cells:
        # Joins the bushes, so that nobody takes the gap between two for a way through.
        for right, down in ((1, 0), (0, 1)):
            if (
                forest.symbols.get((column, row))
                == HEDGE
                == forest.symbols.get((column + right, row + down))
            ):
                joint = Line(_UNDERGROWTH, 0.72 * pitch)
                pen.rule(x, y, x + right * pitch, y + down * pitch, joint)
    for (column, row), x, y in cells:
        symbol = forest.symbols.get((column, row))
        with pen.at(x, y, scale=pitch / 10):
            if symbol == HEDGE:
                pen.picture("hedge", 0, 0, 10.4, turn=(column * 7 + row * 3) % 5 * 12 - 24)
            elif symbol == PATH:
                pen.box(-4.5, -4.5, 9, 9, line=Line(_STONE, 0.22), r=2.4)
            elif symbol == GLADE:
                _glade(pen, forest, column, row)
            elif symbol:
                pen.box(-4.7, -4.7, 9.4, 9.4, CREAM, Line(GOLD, 0.4), r=2)
                magic_object(pen, symbol, 0, 0, 8.4)


def _glade(pen: Pen, forest: Forest, column: int, row: int) -> None:
    """The clearing is one space, so only its rim is drawn: a ring of stars."""
    for turn, (right, down) in enumerate(((0, -1), (1, 0), (0, 1), (-1, 0))):
        if forest.symbols.get((column + right, row + down)) != GLADE:
            with pen.at(0, 0, turn * 90):
                pen.rule(-5, -4.8, 5, -4.8, Line(GOLD, 0.45))
                for x in (-2.5, 2.5):
                    sparkle(pen, x, -3.6, 0.9, "#e08e2b")


def _frame(pen: Pen, lights: Lights) -> None:
    width, height, half = lights.width_mm, lights.height_mm, FRAME_MM / 2
    pen.box(-half, -half, width + FRAME_MM, height + FRAME_MM, line=Line(_FRAME, FRAME_MM))
    for colour, x, y, length, across in (
        ("green", width / 2, -half, width, True),
        ("black", width / 2, height + half, width, True),
        ("red", -half, height / 2, height, False),
        ("blue", width + half, height / 2, height, False),
    ):
        button(pen, colour, x, y, 3.3)
        for step in range(1, int(length / 2 / 14) + 1):
            for away in (-14 * step, 14 * step):
                at = (x + away, y) if across else (x, y + away)
                if not lights.shows(*at):
                    continue
                if step % 2:
                    sparkle(pen, *at, 1.5)
                else:
                    pen.picture("tree", *at, 6.4)
