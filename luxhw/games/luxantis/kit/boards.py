"""What the heroes and creatures move on, to print: the forest, the castle, and the cards."""

from collections.abc import Collection, Sequence
from functools import partial

from luxhw.api import Cell, say, verbatim
from luxhw.api.kit import (
    BOLD,
    CARD,
    CREAM,
    CUT,
    DUSK,
    FRAME_MM,
    GOLD,
    HEADING_MM,
    INK,
    WHITE,
    Job,
    Line,
    Overlay,
    Part,
    Pen,
    Room,
    tint,
)
from luxhw.games.luxantis.castle import COLUMNS, CREATURE_NAMES, OBJECT_NAMES, TOP_ROW, creature_of
from luxhw.games.luxantis.forest import GLADE, HEDGE, PATH, Forest, around
from luxhw.games.luxantis.wall import Wall

_UNDERGROWTH = "#3f8646"
_FRAME = "#e4f1d6"
_PAVING = "#b99f78"

CARD_WIDTH_MM, CARD_HEIGHT_MM = 58.0, 68.0
# A tile is exactly as large as the object's place on a card.
TILE_MM = 16.0
_PER_ROW, _PER_PAGE = 3, 9

_HUES = ("#7c60b8", "#c45a9c", "#e08e2b", "#4f9a4a", "#3572cc", "#1f9f96", "#5b6bb0", "#d2603f")
_SKIES = dict(zip(CREATURE_NAMES, _HUES, strict=True))
_STARS = ((-22.0, 8.0, 2.0), (-17, 5, 1), (22, 7, 1.3), (23, 15, 1.9), (-23.5, 19, 1.1))
_FIR = "M0 -10L1.7 -6H0.9L2.5 -3H1.5L3 0H-3L-1.5 -3H-2.5L-0.9 -6H-1.7Z"
# The objects' centres, from the middle of the card's top edge.
_PLACES = {
    1: ((0, 56.5),),
    2: ((-9, 56.5), (9, 56.5)),
    3: ((-17.4, 56.5), (0, 56.5), (17.4, 56.5)),
    4: ((-17.4, 39.3), (-9, 56.5), (9, 56.5), (17.4, 39.3)),
}

# A place is a little larger than its card.
_PLAY_MM = 1.0
_COLUMN_MM, _ROW_MM = CARD_WIDTH_MM + 3, CARD_HEIGHT_MM + 2.5
_SKY_MM, _EDGE_MM = 44.0, 4.0
_WIDTH_MM = COLUMNS * _COLUMN_MM + 2 * _EDGE_MM
_HEIGHT_MM = _SKY_MM + TOP_ROW * _ROW_MM + 3
# From the woods to the gate, the ground warms as the danger grows.
_GROUNDS = ("#5aa552", "#a9b83e", "#eeb035", "#e8743f")
_STONE = "#e2c59f"


def forest_overlay(job: Job, forest: Forest) -> Part:
    """Paths, the clearing and the castle's lamps carry only outlines, so their lights show."""
    lamps = {cell for side in Wall(forest, job.context).sides.values() for cell in side}
    return job.overlay(say("Forest overlay"), "tree", partial(_forest, forest, lamps))


def _forest(forest: Forest, lamps: Collection[Cell], pen: Pen, lights: Overlay) -> None:
    _frame(pen, lights)
    pitch, hedges = lights.pitch_mm, set(forest.hedges)
    left, top = forest.offset(lights.width, lights.height)
    cells = [((column - left, row - top), x, y) for (column, row), x, y in lights.centres()]
    for (column, row), x, y in cells:
        # Joins the bushes, so that nobody takes the gap between two for a way through.
        for right, down in ((1, 0), (0, 1)):
            if {(column, row), (column + right, row + down)} <= hedges:
                joint = Line(_UNDERGROWTH, 0.72 * pitch)
                pen.rule(x, y, x + right * pitch, y + down * pitch, joint)
    for (column, row), x, y in cells:
        symbol = forest.symbols.get((column, row))
        with pen.at(x, y, scale=pitch / 10):
            if symbol == HEDGE:
                pen.picture("hedge", 0, 0, 10.4, turn=(column * 7 + row * 3) % 5 * 12 - 24)
            elif symbol == PATH:
                pen.box(-4.5, -4.5, 9, 9, line=Line(_PAVING, 0.22), r=2.4)
            elif symbol == GLADE:
                _glade(pen, forest, column, row)
            elif symbol:
                pen.box(-4.7, -4.7, 9.4, 9.4, CREAM, Line(GOLD, 0.4), r=2)
                _object(pen, symbol, 0, 0, 8.4)
            if (column, row) in lamps:
                pen.disc(0, 0, 3.3, WHITE, Line(INK, 0.4))


def _glade(pen: Pen, forest: Forest, column: int, row: int) -> None:
    """The clearing is one space, so only its rim is drawn: a ring of stars."""
    for turn, beside in enumerate(around((column, row))):
        if forest.symbols.get(beside) != GLADE:
            with pen.at(0, 0, turn * 90):
                pen.rule(-5, -4.8, 5, -4.8, Line(GOLD, 0.45))
                for x in (-2.5, 2.5):
                    pen.sparkle(x, -3.6, 0.9, "#e08e2b")


def _frame(pen: Pen, lights: Overlay) -> None:
    width, height, half = lights.width_mm, lights.height_mm, FRAME_MM / 2
    pen.box(-half, -half, width + FRAME_MM, height + FRAME_MM, line=Line(_FRAME, FRAME_MM))
    for colour, x, y, length, across in (
        ("green", width / 2, -half, width, True),
        ("black", width / 2, height + half, width, True),
        ("red", -half, height / 2, height, False),
        ("blue", width + half, height / 2, height, False),
    ):
        pen.key(colour, x, y, 3.3)
        for step in range(1, int(length / 2 / 14) + 1):
            for away in (-14 * step, 14 * step):
                at = (x + away, y) if across else (x, y + away)
                if not lights.shows(*at):
                    continue
                if step % 2:
                    pen.sparkle(*at, 1.5)
                else:
                    pen.picture("tree", *at, 6.4)


def _object(pen: Pen, letter: str, x: float, y: float, size: float) -> None:
    """Its picture, or a lettered badge for an object that has none."""
    if letter in OBJECT_NAMES:
        pen.picture(f"object-{letter}", x, y, size)
    else:
        pen.disc(x, y, size * 0.45, GOLD, Line(INK, size * 0.03))
        pen.text(verbatim(letter), x, y, size * 1.7, BOLD)


def creature_cards(deck: Sequence[str]) -> Part:
    pages = [partial(_cards, deck[at : at + _PER_PAGE]) for at in range(0, len(deck), _PER_PAGE)]
    making = say("Cut along the straight lines, to make {cards} cards.", cards=len(deck))
    return Part(say("Creature cards"), CARD, "creature-bat", making, pages)


def _cards(cards: Sequence[str], pen: Pen, room: Room) -> None:
    left = (room.width - _PER_ROW * CARD_WIDTH_MM) / 2
    for index, card in enumerate(cards):
        row, column = divmod(index, _PER_ROW)
        with pen.at(left + column * CARD_WIDTH_MM, HEADING_MM + row * CARD_HEIGHT_MM):
            pen.box(0, 0, CARD_WIDTH_MM, CARD_HEIGHT_MM, line=CUT)
            with pen.at(CARD_WIDTH_MM / 2, 0):
                _card(pen, card)


def _card(pen: Pen, card: str) -> None:
    """From the middle of its top edge. The white rim forgives the scissors."""
    creature = creature_of(card)
    sky = _SKIES[creature]
    face = (2 - CARD_WIDTH_MM / 2, 2, CARD_WIDTH_MM - 4, CARD_HEIGHT_MM - 4)
    crowded = len(card) == len(_PLACES)
    size, middle = (32, 19.5) if crowded else (37, 22.5)
    with pen.within(*face, r=3):
        pen.box(*face, tint(sky, 0.3))
        pen.disc(0, middle - 0.5, size * 0.5, CREAM)
        for x, y, r in _STARS:
            pen.sparkle(x, y, r, WHITE)
        for x, height in ((-25.0, 17), (-19.0, 12), (20.0, 13), (25.5, 18)):
            with pen.at(x, 42, scale=height / 10):
                pen.shape(_FIR, tint(sky, 0.6))
        pen.shape("M-28 41Q-12 34 0 36T28 40V68H-28Z", tint(sky, 0.48))
    pen.box(*face, line=Line(sky, 0.5), r=3)
    pen.picture(f"creature-{creature}", 0, middle, size)
    pen.text(CREATURE_NAMES[creature], 0, 41.5 if crowded else 44.3, 11, BOLD, room_mm=16)
    for letter, (x, y) in zip(card, _PLACES[len(card)], strict=True):
        pen.box(x - TILE_MM / 2, y - TILE_MM / 2, TILE_MM, TILE_MM, WHITE, Line(INK, 0.3), r=2.2)
        _object(pen, letter, x, y, TILE_MM - 2)


def castle_board(job: Job) -> Part:
    return job.poster(say("Castle board"), "castle", _WIDTH_MM, _HEIGHT_MM, _castle)


def _castle(pen: Pen) -> None:
    _sky(pen)
    for row in range(TOP_ROW, 0, -1):
        ground = _GROUNDS[row - 1]
        with pen.at(0, _SKY_MM + (TOP_ROW - row) * _ROW_MM):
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
    pen.text(row, 0, 3, 26, BOLD)
    # The wood thins out towards the castle.
    for x, size in ((8, 10), (20, 15))[row - 1 :]:
        for side in (-1, 1):
            pen.picture("tree", side * x, 32 - size / 2, size)
    if row == TOP_ROW:
        pen.text(say("Last chance!"), 0, 25, 11, BOLD, "#b8481f", room_mm=width - 6)


def _paw(pen: Pen, colour: str) -> None:
    pen.shape("M0 -0.8C2 -0.8 3 2.2 1.4 2.2H-1.4C-3 2.2 -2 -0.8 0 -0.8Z", colour)
    for x, y in ((-2.2, -1.1), (-0.85, -2.2), (0.85, -2.2), (2.2, -1.1)):
        pen.disc(x, y, 0.72, colour)


def _sky(pen: Pen) -> None:
    pen.box(0, 0, _WIDTH_MM, _SKY_MM, DUSK)
    pen.disc(204, 14, 8.5, CREAM)
    pen.disc(208, 11.5, 7.5, DUSK)
    for x, y, r in ((10, 8, 2), (88, 9, 2.4), (99, 19, 1.4), (160, 8, 1.6), (176, 16, 2.4)):
        pen.sparkle(x, y, r)
    pen.text(verbatim("Luxantis"), 48, 15, 31, BOLD)
    merlons = "".join("v-4h6v4h6" for _ in range(int(_WIDTH_MM / 12) + 1))
    pen.shape(f"M-3 {_SKY_MM + 1}v-10{merlons}v10Z", _STONE, Line(width_mm=0.6))
    for brick in range(6, int(_WIDTH_MM), 12):
        level = _SKY_MM - (2.5 if brick % 24 == 6 else 5.5)
        pen.rule(brick - 2, level, brick + 2, level, Line("#c4a277", 0.6))
    pen.picture("castle", _WIDTH_MM / 2, _SKY_MM / 2 + 2, _SKY_MM)
