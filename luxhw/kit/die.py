"""The die to fold, or a spinner where the configured faces do not suit a cube."""

from collections.abc import Sequence
from math import cos, pi, sin, tan

from luxhw.kit.pages import Room, subheading
from luxhw.kit.pen import CUT, FOLD, INK, SOFT, Pen

SIDE_MM = 24.0
_TAB_MM = 6.0
_SPINNER_MM = 42.0
_GROUNDS = {"red": "#fcdcd2", "blue": "#d6e9fb", "black": "#cfcad9", "shadow": "#fdf0bd"}
# A cross, by column and row. Faces that follow each other in the list end up opposite.
_NET = ((0, 1), (2, 1), (1, 1), (3, 1), (1, 0), (1, 2))
# Each tab's square, and its side in degrees from north. The two lids close onto them.
_TABS = (*(((x, 1), turn) for x in (0, 2, 3) for turn in (0, 180)), ((3, 1), 90))


def draw_die(pen: Pen, room: Room, faces: Sequence[str]) -> None:
    cube = len(_NET) % len(faces) == 0
    subheading(pen, "The die" if cube else "The spinner", 0, 0)
    if cube:
        words = (
            "Cut round the outline. Score the dashed lines with a blunt knife and a ruler, and "
            "fold them away from you. Glue the end tab to close the four sides, then glue each lid "
            "onto its three tabs."
        )
    else:
        words = (
            f"A cube cannot show your {len(faces)} faces fairly, so this top stands in for the "
            "die. Cut it out, glue it to stiff card, and push a cocktail stick through the dot. "
            "The edge on which it comes to rest is the roll."
        )
    top = pen.prose(words, 0, 4, room.width) + 7
    if cube:
        with pen.at(room.width / 2 - 1.5 * SIDE_MM, top + SIDE_MM / 2):
            _cube(pen, list(faces) * (len(_NET) // len(faces)))
    else:
        with pen.at(room.width / 2, top + _SPINNER_MM):
            _spinner(pen, faces)


def _cube(pen: Pen, faces: Sequence[str]) -> None:
    half = SIDE_MM / 2
    for face, (x, y) in zip(faces, _NET, strict=True):
        pen.box(x * SIDE_MM - half, y * SIDE_MM - half, SIDE_MM, SIDE_MM, _GROUNDS[face])
        pen.picture(f"die-{face}", x * SIDE_MM, y * SIDE_MM, SIDE_MM - 5)
    for x, y in _NET:
        for turn, beside in {
            0: (x, y - 1),
            90: (x + 1, y),
            180: (x, y + 1),
            270: (x - 1, y),
        }.items():
            with pen.at(x * SIDE_MM, y * SIDE_MM, turn):
                tabbed = ((x, y), turn) in _TABS
                if tabbed:
                    run = SIDE_MM - 2 * _TAB_MM
                    outline = f"M{-half} {-half}l{_TAB_MM} {-_TAB_MM}h{run}l{_TAB_MM} {_TAB_MM}"
                    pen.shape(outline, line=CUT)
                    pen.text("glue", 0, -half - _TAB_MM / 2, 7, colour=SOFT)
                # Of two squares, one draws the fold between them.
                if beside not in _NET or turn < 180:
                    pen.rule(-half, -half, half, -half, FOLD if tabbed or beside in _NET else CUT)


def _spinner(pen: Pen, faces: Sequence[str]) -> None:
    angle = pi / len(faces)
    across, down = _SPINNER_MM * sin(angle), _SPINNER_MM * cos(angle)
    # The circle that fits in a sector.
    r = down * tan(angle) / (tan(angle) + 1 / cos(angle))
    for index, face in enumerate(faces):
        with pen.at(0, 0, 360 * index / len(faces)):
            pen.shape(f"M0 0L{across:.3f} {down:.3f}H{-across:.3f}Z", _GROUNDS[face])
            pen.rule(-across, down, across, down, CUT)
            pen.picture(f"die-{face}", 0, down - r, 1.6 * r)
    pen.disc(0, 0, 0.8, INK)
