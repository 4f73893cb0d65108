"""Pawns to roll: low open rings that leave their light in view, with a hero to hold them by."""

from math import pi

from luxhw.kit.pages import Room, subheading
from luxhw.kit.pen import CUT, FOLD, INK, SOFT, WHITE, Line, Pen, tint
from luxhw.light import palette

# Card cannot be rolled tighter than this, and a wider strip would not fit the page.
MIN_RING_MM, MAX_RING_MM = 6.0, 22.0
_TAB_MM = 6.0


def ring_mm(pitch_mm: float) -> float:
    """The ring's diameter, which leaves room for the card's thickness within a cell."""
    return min(max(0.9 * pitch_mm, MIN_RING_MM), MAX_RING_MM)


def draw_pawns(pen: Pen, room: Room, pitch_mm: float) -> None:
    ring = ring_mm(pitch_mm)
    subheading(pen, "Four heroes", 0, 0)
    words = (
        "Cut round each outline. Fold the upper hero back on the dashed line, and glue it behind "
        "the lower one. Curl the strip round a pencil with its dots outside, and glue the white "
        "tab inside the other end. The light shows through the ring."
    )
    if ring > pitch_mm:
        words += (
            f" Your lights are only {pitch_mm:g} mm apart, so a ring is wider than a cell: "
            "it stands on the light at its centre."
        )
    top = pen.prose(words, 0, 4, room.width) + 6
    length, band, tall = pi * ring, _band_mm(ring), _hero_mm(ring)
    columns = 4 if 4 * (length + _TAB_MM + 3) <= room.width else 2
    for index, (_, light) in enumerate(palette.SEATS):
        row, column = divmod(index, columns)
        x = (column + 0.5) * room.width / columns - _TAB_MM / 2
        foot = top + (row + 1) * (2 * tall + band + 4)
        with pen.at(x, foot - band - 4):
            _net(pen, index + 1, f"#{light.hex()}", ring)
    with pen.at(room.width / 2, foot + 3):
        _finished(pen)


def _band_mm(ring: float) -> float:
    return max(4.0, 0.35 * ring)


def _hero_mm(ring: float) -> float:
    return min(1.9 * ring, 26.0)


def _net(pen: Pen, seat: int, colour: str, ring: float) -> None:
    """From the middle of the strip's upper edge."""
    half, band, tall = pi * ring / 2, _band_mm(ring), _hero_mm(ring)
    side = tall * 0.26
    pen.box(-half, 0, 2 * half, band, colour)
    for at in range(seat):
        pen.disc((at - (seat - 1) / 2) * band * 0.55, band / 2, band * 0.17, INK)
    for turn in (0, 180):
        with pen.at(0, -tall, turn):
            pen.box(-side, 0, 2 * side, tall, tint(colour, 0.3))
            pen.picture(f"hero-{seat}", 0, tall / 2, tall * 0.98)
    pen.rule(-side, -tall, side, -tall, FOLD)
    pen.text("glue", half + _TAB_MM / 2, band / 2, 5.5, colour=SOFT)
    pen.rule(half, 0, half, band, Line(SOFT, 0.1))
    pen.shape(
        f"M{-half} 0H{-side}V{-2 * tall}H{side}V0H{half}l{_TAB_MM} 0.6v{band - 1.2}"
        f"L{half} {band}H{-half}Z",
        line=CUT,
    )


def _finished(pen: Pen) -> None:
    colour, line = f"#{palette.SEATS[0][1].hex()}", Line(INK, 0.35)
    pen.shape("M-17 34L-11 21H11L17 34Z", "#d6e9fb")
    pen.shape("M-9 23A9 4 0 0 1 9 23V27.5A9 4 0 0 0 -9 27.5Z", WHITE, line)
    pen.shape("M-5 19.7V0H5V19.7Q0 18.3 -5 19.7Z", tint(colour, 0.3), line)
    pen.picture("hero-1", 0, 9.6, 18)
    pen.shape("M-9 23A9 4 0 0 0 9 23V27.5A9 4 0 0 1 -9 27.5Z", colour, line)
    pen.text("A finished hero, on a blue light", 0, 38, 8, colour=SOFT)
