"""The castle board: four columns of places for the cards, and the castle beyond them."""

from luxhw.kit.cards import CARD_HEIGHT_MM, CARD_WIDTH_MM
from luxhw.kit.pages import CARD, Part, Room
from luxhw.kit.pen import BOLD, CREAM, DUSK, WHITE, Line, Pen, tint
from luxhw.kit.symbols import sparkle
from luxhw.kit.tiling import JOINING, Poster, Window, tile

COLUMNS = ROWS = 4
# A place is a little larger than its card.
_PLAY_MM = 1.0
_COLUMN_MM, _ROW_MM = CARD_WIDTH_MM + 3, CARD_HEIGHT_MM + 2.5
_SKY_MM, _EDGE_MM = 44.0, 4.0
_WIDTH_MM = COLUMNS * _COLUMN_MM + 2 * _EDGE_MM
_HEIGHT_MM = _SKY_MM + ROWS * _ROW_MM + 3
# From the woods to the gate, the ground warms as the danger grows.
_GROUNDS = ("#5aa552", "#a9b83e", "#eeb035", "#e8743f")
_STONE = "#e2c59f"


def castle_board(room: Room) -> Part:
    poster = Poster((0, _WIDTH_MM), (0, _HEIGHT_MM / 2, _HEIGHT_MM), _draw, ruler=False)
    return Part(
        "Castle board", CARD, "castle", JOINING, tile(poster, room.turned()), landscape=True
    )


def _draw(pen: Pen, _window: Window) -> None:
    _sky(pen)
    for row in range(ROWS, 0, -1):
        ground = _GROUNDS[row - 1]
        with pen.at(0, _SKY_MM + (ROWS - row) * _ROW_MM):
            pen.box(0, 0, _WIDTH_MM, _ROW_MM + 3, tint(ground, 0.5))
            for column in range(COLUMNS):
                with pen.at(_EDGE_MM + (column + 0.5) * _COLUMN_MM, _ROW_MM / 2 + 0.5):
                    _place(pen, row, ground)


def _place(pen: Pen, row: int, ground: str) -> None:
    width, height = CARD_WIDTH_MM + _PLAY_MM, CARD_HEIGHT_MM + _PLAY_MM
    pen.box(-width / 2, -height / 2, width, height, tint(ground, 0.12), Line(ground, 0.4), r=2)
    for step in range(4):
        with pen.at(3.2 if step % 2 else -3.2, -11 - step * 6):
            _paw(pen, tint(ground, 0.55))
    pen.disc(0, 3, 8, WHITE, Line(ground, 0.6))
    pen.text(str(row), 0, 3, 26, BOLD)
    # The wood thins out towards the castle.
    for x, size in ((8, 10), (20, 15))[row - 1 :]:
        for side in (-1, 1):
            pen.picture("tree", side * x, 32 - size / 2, size)
    if row == ROWS:
        pen.text("Last chance!", 0, 25, 11, BOLD, "#b8481f")


def _paw(pen: Pen, colour: str) -> None:
    pen.shape("M0 -0.8C2 -0.8 3 2.2 1.4 2.2H-1.4C-3 2.2 -2 -0.8 0 -0.8Z", colour)
    for x, y in ((-2.2, -1.1), (-0.85, -2.2), (0.85, -2.2), (2.2, -1.1)):
        pen.disc(x, y, 0.72, colour)


def _sky(pen: Pen) -> None:
    pen.box(0, 0, _WIDTH_MM, _SKY_MM, DUSK)
    pen.disc(204, 14, 8.5, CREAM)
    pen.disc(208, 11.5, 7.5, DUSK)
    for x, y, r in (
        (10, 8, 2),
        (88, 9, 2.4),
        (99, 19, 1.4),
        (160, 8, 1.6),
        (176, 16, 2.4),
        (238, 9, 2),
    ):
        sparkle(pen, x, y, r)
    pen.text("Luxantis", 48, 15, 31, BOLD)
    merlons = "".join("v-4h6v4h6" for _ in range(int(_WIDTH_MM / 12) + 1))
    pen.shape(f"M-3 {_SKY_MM + 1}v-10{merlons}v10Z", _STONE, Line(width_mm=0.6))
    for brick in range(6, int(_WIDTH_MM), 12):
        level = _SKY_MM - (2.5 if brick % 24 == 6 else 5.5)
        pen.rule(brick - 2, level, brick + 2, level, Line("#c4a277", 0.6))
    pen.picture("castle", _WIDTH_MM / 2, _SKY_MM / 2 + 2, _SKY_MM)
