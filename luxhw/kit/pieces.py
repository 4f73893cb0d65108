"""The two sheets of small pieces, and the labels for the forest board's buttons."""

from collections.abc import Sequence

from luxhw.kit.cards import TILES, tree_tiles
from luxhw.kit.die import draw_die
from luxhw.kit.pages import CARD, HEADING_MM, Part, Room, subheading
from luxhw.kit.pawns import draw_pawns
from luxhw.kit.pen import BOLD, CUT, SOFT, Line, Pen, tint
from luxhw.kit.symbols import BUTTONS, button

_LABEL_WIDTH_MM, _LABEL_HEIGHT_MM = 46.0, 32.0
_LABELS = {
    "green": ("card-nova", "On and off", "Hold for the menu"),
    "red": ("die-red", "Ghost lights", "Show the red paths"),
    "black": ("die-black", "Vortex", "Move all the lights"),
    "blue": ("die-blue", "Fireflies", "Show the blue paths"),
}


def tiles_and_die(faces: Sequence[str]) -> Part:
    def page(pen: Pen, room: Room) -> None:
        subheading(pen, f"{TILES} tree tiles", 0, HEADING_MM + 3)
        pen.prose("A tile covers an object on a creature card.", 0, HEADING_MM + 7, room.width)
        with pen.at(0, HEADING_MM + 18):
            tree_tiles(pen, room)
        with pen.at(0, HEADING_MM + 85):
            draw_die(pen, room, faces)

    making = "Back the tiles with a cereal box, then cut them apart. Cut out the die, and glue it."
    return Part("Tree tiles and die", CARD, "die-red", making, [page])


def pawns_and_labels(pitch_mm: float) -> Part:
    def page(pen: Pen, room: Room) -> None:
        subheading(pen, "Button labels", 0, HEADING_MM)
        left = (room.width - len(_LABELS) * _LABEL_WIDTH_MM) / 2
        for index, colour in enumerate(_LABELS):
            with pen.at(left + index * _LABEL_WIDTH_MM, HEADING_MM + 5):
                _label(pen, colour)
        with pen.at(0, HEADING_MM + 47):
            draw_pawns(pen, room, pitch_mm)

    making = "Roll each pawn into a ring. Stick each label beside the button of its colour."
    return Part("Pawns and button labels", CARD, "hero-3", making, [page])


def _label(pen: Pen, colour: str) -> None:
    picture, title, hint = _LABELS[colour]
    width, height, ink = _LABEL_WIDTH_MM, _LABEL_HEIGHT_MM, BUTTONS[colour]
    pen.box(0, 0, width, height, line=CUT)
    pen.box(2, 2, width - 4, height - 4, tint(ink, 0.12), Line(ink, 0.8), r=3)
    button(pen, colour, width / 2 - 8.5, 11.5, 6)
    pen.picture(picture, width / 2 + 8.5, 11.5, 14)
    pen.text(title, width / 2, 22.3, 11, BOLD)
    pen.text(hint, width / 2, 26.8, 8, colour=SOFT)
