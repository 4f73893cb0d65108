"""The small pieces to print: dice, pawns, tree tiles and labels for the buttons."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from math import cos, pi, sin, tan

from luxhw.api import SEATS, Difficulty, Message, all_of, say, sentences
from luxhw.api.kit import (
    BOLD,
    BUTTON_INKS,
    CARD,
    CUT,
    FOLD,
    HEADING_MM,
    INK,
    SOFT,
    WHITE,
    Line,
    Part,
    Pen,
    Room,
    tint,
)
from luxhw.games.luxantis.forest import around
from luxhw.games.luxantis.kit.boards import TILE_MM
from luxhw.games.luxantis.rulebook import LEVELS, level_rule
from luxhw.games.luxantis.settings import Settings

SIDE_MM = 24.0
_TAB_MM = 6.0
_SPINNER_MM = 37.0
_DICE_PER_PAGE, _DIE_ROW_MM = 3, 80.0
_GROUNDS = {"red": "#fcdcd2", "blue": "#d6e9fb", "black": "#cfcad9", "shadow": "#fdf0bd"}
# A cross, by column and row. Faces that follow each other in the list end up opposite.
_NET = ((0, 1), (2, 1), (1, 1), (3, 1), (1, 0), (1, 2))
# Each tab's square, and its side in degrees from north. The two lids close onto them.
_TABS = (*(((x, 1), turn) for x in (0, 2, 3) for turn in (0, 180)), ((3, 1), 90))

# Card cannot be rolled tighter than this, and a wider strip would not fit the page.
_MIN_RING_MM, _MAX_RING_MM = 6.0, 22.0

_TILE_ROWS, _TILE_COLUMNS = 3, 8
_LABEL_WIDTH_MM, _LABEL_HEIGHT_MM = 46.0, 32.0
_LABELS = {
    "green": ("tree", say("On and off"), say("Hold for the menu")),
    "red": ("die-red", say("Ghost lights"), say("Show the red paths")),
    "black": ("die-black", say("Vortex"), say("Move all the lights")),
    "blue": ("die-blue", say("Fireflies"), say("Show the blue paths")),
}


def dice(settings: Settings) -> Part:
    """One for each set of faces, so that every difficulty has the odds of guided play."""
    levels: dict[tuple[str, ...], list[Difficulty]] = {}
    for level in LEVELS:
        levels.setdefault(settings.faces(level), []).append(level)

    def page(first: int, pen: Pen, room: Room) -> None:
        for row, (faces, uses) in enumerate(list(levels.items())[first : first + _DICE_PER_PAGE]):
            with pen.at(0, HEADING_MM + row * _DIE_ROW_MM):
                name = all_of(LEVELS[level] for level in uses)
                setup = sentences(*(level_rule(level, settings) for level in uses))
                _die(pen, room, faces, name, setup)

    making = say("Each difficulty has its own die. Make the ones that you will play.")
    pages = [partial(page, first) for first in range(0, len(levels), _DICE_PER_PAGE)]
    return Part(say("Dice"), CARD, "die-red", making, pages)


def _die(pen: Pen, room: Room, faces: Sequence[str], name: Message, setup: Message) -> None:
    width = room.width - 112
    if len(_NET) % len(faces) == 0:
        words = say(
            "Cut round the outline. Score the dashed lines with a blunt knife and a ruler, and "
            "fold them away from you. Glue the end tab to close the four sides, then glue each lid "
            "onto its three tabs."
        )
        with pen.at(room.width - 3.5 * SIDE_MM - _TAB_MM, SIDE_MM / 2):
            _cube(pen, list(faces) * (len(_NET) // len(faces)))
    else:
        words = say(
            "A cube cannot show {faces} faces fairly, so this spinner stands in for the die. Cut "
            "it out, glue it to stiff card, and push a cocktail stick through the dot. The edge "
            "on which it comes to rest is the roll.",
            faces=len(faces),
        )
        with pen.at(room.width - 54, _SPINNER_MM):
            _spinner(pen, faces, name)
    pen.text(name, 0, 3, 11, BOLD, align="left", room_mm=width)
    foot = pen.prose(setup, 0, 7, width, 38)
    pen.prose(words, 0, foot + 3, width, 27, colour=SOFT)


def _cube(pen: Pen, faces: Sequence[str]) -> None:
    half = SIDE_MM / 2
    for face, (x, y) in zip(faces, _NET, strict=True):
        pen.box(x * SIDE_MM - half, y * SIDE_MM - half, SIDE_MM, SIDE_MM, _GROUNDS[face])
        pen.picture(f"die-{face}", x * SIDE_MM, y * SIDE_MM, SIDE_MM - 5)
    for x, y in _NET:
        for turn, beside in zip((0, 90, 180, 270), around((x, y)), strict=True):
            with pen.at(x * SIDE_MM, y * SIDE_MM, turn):
                tabbed = ((x, y), turn) in _TABS
                if tabbed:
                    run = SIDE_MM - 2 * _TAB_MM
                    outline = f"M{-half} {-half}l{_TAB_MM} {-_TAB_MM}h{run}l{_TAB_MM} {_TAB_MM}"
                    pen.shape(outline, line=CUT)
                    pen.text(say("glue"), 0, -half - _TAB_MM / 2, 7, colour=SOFT, room_mm=run)
                # Of two squares, one draws the fold between them.
                if beside not in _NET or turn < 180:
                    pen.rule(-half, -half, half, -half, FOLD if tabbed or beside in _NET else CUT)


def _spinner(pen: Pen, faces: Sequence[str], name: Message) -> None:
    angle = pi / len(faces)
    across, down = _SPINNER_MM * sin(angle), _SPINNER_MM * cos(angle)
    # The circle that fits in a sector.
    r = down * tan(angle) / (tan(angle) + 1 / cos(angle))
    for index, face in enumerate(faces):
        with pen.at(0, 0, 360 * index / len(faces)):
            pen.shape(f"M0 0L{across:.3f} {down:.3f}H{-across:.3f}Z", _GROUNDS[face])
            pen.rule(-across, down, across, down, CUT)
            pen.picture(f"die-{face}", 0, down - r, 1.6 * r)
    pen.disc(0, 0, 9, WHITE)
    pen.prose(name, -7, -7, 14, 6, 6.5, centred=True)
    pen.disc(0, 0, 0.8, INK)


def pawns(pitch_mm: float) -> Part:
    """Low open rings that leave their light in view, with a hero to hold them by."""
    making = say("Cut out the four heroes, and roll each into a ring.")
    return Part(say("Pawns"), CARD, "hero-3", making, [partial(_pawns, pitch_mm)])


def _pawns(pitch_mm: float, pen: Pen, room: Room) -> None:
    # The diameter leaves room for the card's thickness within a cell.
    ring = min(max(0.9 * pitch_mm, _MIN_RING_MM), _MAX_RING_MM)
    words = say(
        "Cut round each outline. Fold the upper hero back on the dashed line, and glue it behind "
        "the lower one. Curl the strip round a pencil with its dots outside, and glue the white "
        "tab inside the other end. The light shows through the ring."
    )
    if ring > pitch_mm:
        wide = say("A ring is wider than a cell here, so it stands on the light at its centre.")
        words = sentences(words, wide)
    top = pen.prose(words, 0, HEADING_MM, room.width, 30) + 6
    length, band, tall = pi * ring, max(4.0, 0.35 * ring), min(1.9 * ring, 26.0)
    columns = 4 if 4 * (length + _TAB_MM + 3) <= room.width else 2
    for index, (_, light) in enumerate(SEATS):
        row, column = divmod(index, columns)
        x = (column + 0.5) * room.width / columns - _TAB_MM / 2
        foot = top + (row + 1) * (2 * tall + band + 4)
        with pen.at(x, foot - band - 4):
            _pawn(pen, index + 1, f"#{light.hex()}", length, band, tall)
    with pen.at(room.width / 2, foot + 3):
        _finished(pen)


def _pawn(pen: Pen, seat: int, colour: str, length: float, band: float, tall: float) -> None:
    """From the middle of the strip's upper edge. `band` is its height, and `tall` the hero's."""
    half, side = length / 2, tall * 0.26
    pen.box(-half, 0, 2 * half, band, colour)
    for at in range(seat):
        pen.disc((at - (seat - 1) / 2) * band * 0.55, band / 2, band * 0.17, INK)
    for turn in (0, 180):
        with pen.at(0, -tall, turn):
            pen.box(-side, 0, 2 * side, tall, tint(colour, 0.3))
            pen.picture(f"hero-{seat}", 0, tall / 2, tall * 0.98)
    pen.rule(-side, -tall, side, -tall, FOLD)
    pen.text(say("glue"), half + _TAB_MM / 2, band / 2, 5.5, colour=SOFT, room_mm=5)
    pen.rule(half, 0, half, band, Line(SOFT, 0.1))
    pen.shape(
        f"M{-half} 0H{-side}V{-2 * tall}H{side}V0H{half}l{_TAB_MM} 0.6v{band - 1.2}"
        f"L{half} {band}H{-half}Z",
        line=CUT,
    )


def _finished(pen: Pen) -> None:
    colour, line = f"#{SEATS[0][1].hex()}", Line(INK, 0.35)
    pen.shape("M-17 34L-11 21H11L17 34Z", "#d6e9fb")
    pen.shape("M-9 23A9 4 0 0 1 9 23V27.5A9 4 0 0 0 -9 27.5Z", WHITE, line)
    pen.shape("M-5 19.7V0H5V19.7Q0 18.3 -5 19.7Z", tint(colour, 0.3), line)
    pen.picture("hero-1", 0, 9.6, 18)
    pen.shape("M-9 23A9 4 0 0 0 9 23V27.5A9 4 0 0 1 -9 27.5Z", colour, line)
    pen.text(say("A finished hero, on a blue light"), 0, 38, 8, colour=SOFT)


def tiles_and_labels() -> Part:
    def page(pen: Pen, room: Room) -> None:
        left = (room.width - _TILE_COLUMNS * TILE_MM) / 2
        for row, column in product(range(_TILE_ROWS), range(_TILE_COLUMNS)):
            with pen.at(left + column * TILE_MM, HEADING_MM + row * TILE_MM):
                pen.box(0, 0, TILE_MM, TILE_MM, "#e4f1d6", CUT)
                pen.picture("tree", TILE_MM / 2, TILE_MM / 2, TILE_MM - 2.5)
        left = (room.width - len(_LABELS) * _LABEL_WIDTH_MM) / 2
        for index, colour in enumerate(_LABELS):
            with pen.at(left + index * _LABEL_WIDTH_MM, HEADING_MM + 65):
                _label(pen, colour)

    making = say("Back the tiles with a cereal box, and cut them apart. Label each button.")
    return Part(say("Tree tiles and labels"), CARD, "tree", making, [page])


def _label(pen: Pen, colour: str) -> None:
    picture, title, hint = _LABELS[colour]
    width, height, ink = _LABEL_WIDTH_MM, _LABEL_HEIGHT_MM, BUTTON_INKS[colour]
    pen.box(0, 0, width, height, line=CUT)
    pen.box(2, 2, width - 4, height - 4, tint(ink, 0.12), Line(ink, 0.8), r=3)
    pen.key(colour, width / 2 - 8.5, 11.5, 6)
    pen.picture(picture, width / 2 + 8.5, 11.5, 14)
    pen.text(title, width / 2, 22.3, 11, BOLD, room_mm=width - 7)
    pen.text(hint, width / 2, 26.8, 8, colour=SOFT, room_mm=width - 7)
