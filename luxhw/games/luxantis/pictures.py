"""Guided play's pictures: the castle board, the die, creatures and the endings.

Each is laid out on 16×16 lights, and grown by whole steps on a larger matrix. A picture that is a
whole clip takes its subject first, so that `partial` makes it the clip's `draw`.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from math import cos, pi, sin, tau

from luxhw.api import (
    SEATS,
    WHITE,
    Canvas,
    Cell,
    Colour,
    Pictures,
    Sprite,
    blink,
    dim,
    draw_number,
    ease,
    mix,
    pulse,
    ramp,
    rgb,
)
from luxhw.games.luxantis import colours
from luxhw.games.luxantis.castle import CREATURES, OBJECT_NAMES, TOP_ROW, Castle, Creature

PICTURES = Pictures(__file__)
CASTLE_ICON = PICTURES["castle-icon"]
SAVED_CASTLE = PICTURES["saved-castle"]
FALLEN_CASTLE = PICTURES["fallen-castle"]
BATTLEMENTS = PICTURES["battlements"]
_BURNING = PICTURES["burning"]
DIE = PICTURES["die"]
FACES = {face: PICTURES[f"face-{face}"] for face in ("red", "blue", "black", "shadow")}
_OBJECTS = Pictures(__file__, "objects.txt")
OBJECT_ART = {letter: _OBJECTS[letter] for letter in OBJECT_NAMES}
_PORTRAITS = {name: PICTURES[name] for name in CREATURES}
_TOKENS = {name: PICTURES[f"{name}-token"] for name in CREATURES}

# Sparks fly this long from one thing to another.
SPARK_S = 0.5
TUMBLE_S, VANQUISHING_S = 0.9, 1.5
_SIDE = 16
_COLUMN_WIDTH, _ROW_HEIGHT, _TOP = 4, 3, 3
_TREE = rgb("007818")


class _ScaledCanvas:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._scale = min(canvas.width, canvas.height) // _SIDE
        self._left = (canvas.width - _SIDE * self._scale) // 2
        self._top = (canvas.height - _SIDE * self._scale) // 2

    def _at(self, x: float, y: float) -> tuple[int, int]:
        return self._left + round(x * self._scale), self._top + round(y * self._scale)

    def box(self, x: float, y: float, width: int, height: int, colour: Colour) -> None:
        self._canvas.box(*self._at(x, y), width * self._scale, height * self._scale, colour)

    def cells(self, x: int, y: int) -> list[Cell]:
        (left, top), spread = self._at(x, y), range(self._scale)
        return [(left + dx, top + dy) for dx in spread for dy in spread]

    def put(self, sprite: Sprite, x: float, y: float, level: float = 1) -> None:
        sprite.draw(self._canvas, self._at(x, y), self._scale, level)

    def number(self, value: int, x: float, y: float, colour: Colour) -> None:
        draw_number(self._canvas, value, self._at(x, y), colour, self._scale)

    def sparks(self, x: float, y: float, radius: float, colour: Colour, count: int = 8) -> None:
        for spark in range(count):
            angle = tau * spark / count
            self.box(x + radius * cos(angle), y + radius * sin(angle), 1, 1, colour)


def _row_top(row: int) -> int:
    return _TOP + (TOP_ROW - row) * _ROW_HEIGHT


def twinkle(elapsed: float) -> float:
    """The level of the objects that are wanted most, in the forest and under their creature."""
    return pulse(elapsed, 0.7, low=0.6)


def colour_of(creature: Creature) -> Colour:
    return _PORTRAITS[creature.kind].inks["#"]


def draw_castle(
    canvas: Canvas, castle: Castle, now: float, chosen: Collection[Creature] = (), risen: float = 0
) -> None:
    """Each creature stands on a light for each of its objects: orange, or green once covered.

    The `chosen` ones beat, and have `risen` that share of a row.
    """
    sheet, leaders = _ScaledCanvas(canvas), castle.leaders
    if castle.is_at_stake:
        sheet.put(_BURNING, 0, 0, pulse(now, 1.5, low=0.4))
    else:
        sheet.put(BATTLEMENTS, 0, 0)
    for index, column in enumerate(castle.columns):
        x = index * _COLUMN_WIDTH
        # As on the wall, a lamp for each row still between the column and the castle.
        for row in range(column[0].row + 1, TOP_ROW + 1) if column else ():
            sheet.box(x + 1, _row_top(row) + 1, 1, 1, colours.LAMP)
        for creature in column:
            y: float = _row_top(creature.row)
            level = 0.42 if chosen else 1.0
            if creature in chosen:
                level, y = pulse(now, 1.5, low=0.8), y - risen * _ROW_HEIGHT
            sheet.put(_TOKENS[creature.kind], x, y, level)
            sheet.box(x, y + 2, len(creature.card), 1, dim(_TREE, level + 0.2))
            orange = dim(colours.TREASURE, twinkle(now) if creature in leaders else 1)
            sheet.box(x, y + 2, len(creature.needs), 1, dim(orange, level))
    # A light for each creature still to come.
    count = min(len(castle.pile), _SIDE // 2)
    for card in range(count):
        sheet.box(_SIDE // 2 - count + 2 * card, _SIDE - 1, 1, 1, dim(colours.SHADOW, 0.6))


def draw_advance(castle: Castle, column: int, canvas: Canvas, elapsed: float) -> None:
    rising, without_pile = castle.columns[column - 1], replace(castle, pile=())
    draw_castle(canvas, without_pile, elapsed, chosen=rising, risen=ease(elapsed, 0.8))


def draw_cover(castle: Castle, letter: str, canvas: Canvas, elapsed: float) -> None:
    """An object's magic flies to each creature that wanted it, whose light for it turns green."""
    draw_castle(canvas, castle, elapsed)
    sheet, start, hit = _ScaledCanvas(canvas), (canvas.width // 2, canvas.height // 2), []
    tile = WHITE if elapsed < 1 and blink(elapsed) else _TREE
    for creature in castle.wanting(letter):
        x, y = (castle.column_of(creature) - 1) * _COLUMN_WIDTH, _row_top(creature.row)
        sheet.box(x + len(creature.needs) - 1, y + 2, 1, 1, tile)
        hit += sheet.cells(x + 1, y + 1)
    draw_flight(canvas, start, hit, colours.TREASURE, elapsed / SPARK_S)


def draw_object(letter: str, canvas: Canvas, elapsed: float) -> None:
    OBJECT_ART[letter].draw_centred(canvas, ease(elapsed, 0.2))


def draw_flight(
    canvas: Canvas, start: Cell, ends: Iterable[Cell], colour: Colour, share: float
) -> None:
    """Sparks with tails, which tie a thing in one picture to things in the next."""
    if share >= 1:
        return
    for x, y in ends:
        for lag in (0.2, 0.1, 0):
            gone = max(share - lag, 0)
            spot = round(start[0] + (x - start[0]) * gone), round(start[1] + (y - start[1]) * gone)
            canvas.set(*spot, dim(colour, 1 - 3 * lag))


def draw_tumble(colour: Colour, canvas: Canvas, elapsed: float) -> None:
    """The die, in its roller's colour, bounces in and turns over twice."""
    sheet, share = _ScaledCanvas(canvas), elapsed / TUMBLE_S
    side = 6 + 2 * round(3 * share)
    width = max(2, 2 * round(side / 2 * abs(cos(2 * pi * share))))
    x, y = 8 - width // 2, 8 - side // 2 + round(4 * (1 - share) * abs(cos(2 * pi * share)))
    sheet.box(x + 1, y, width - 2, side, dim(colour, 0.6))
    sheet.box(x, y + 1, width, side - 2, dim(colour, 0.6))
    if width > 4:
        sheet.box(7, y + side // 2 - 1, 2, 2, WHITE)


def draw_face(face: str, canvas: Canvas, elapsed: float) -> None:
    sheet = _ScaledCanvas(canvas)
    sheet.put(DIE, 2, 2)
    sheet.put(FACES[face], 4, 4)


def draw_bonus(steps: int, colour: Colour, canvas: Canvas, elapsed: float) -> None:
    """A firefly flutters over "+1", in the colour of who may step."""
    sheet = _ScaledCanvas(canvas)
    sheet.put(FACES["blue"], 4, 1 if blink(elapsed) else 0)
    sheet.box(4, 12, 3, 1, colour)
    sheet.box(5, 11, 1, 3, colour)
    sheet.number(steps, 9, 10, colour)


def draw_entrance(creature: Creature, canvas: Canvas, elapsed: float) -> None:
    """A creature climbs into view, and shows how many objects it takes."""
    sheet, count = _ScaledCanvas(canvas), len(creature.card)
    sheet.put(_PORTRAITS[creature.kind], 2, 1 + 9 * (1 - ease(elapsed, 0.4)))
    for index in range(count if elapsed > 0.4 else 0):
        colour = colours.TREASURE if index < len(creature.needs) else _TREE
        sheet.box(9 - 2 * count + 4 * index, 13, 2, 2, colour)


def draw_vanquishing(creature: Creature, canvas: Canvas, elapsed: float) -> None:
    """The creature fades, and bursts into light."""
    sheet, burst = _ScaledCanvas(canvas), ramp(elapsed / VANQUISHING_S - 0.35, 0.65)
    sheet.put(_PORTRAITS[creature.kind], 2, 3, 1 - ramp(burst, 0.6))
    if burst:
        sheet.sparks(7.5, 7.5, 1 + 9 * burst, mix(WHITE, colours.TREASURE, burst), 16)
        sheet.sparks(7.5, 7.5, 1 + 5 * burst, dim(colour_of(creature), 1.3 - burst))


def draw_victory(canvas: Canvas, elapsed: float) -> None:
    sheet = _ScaledCanvas(canvas)
    for index, x in enumerate((2, 13)):
        rocket, share = divmod(elapsed / 1.4 + index / 2, 1)
        colour = SEATS[(int(rocket) + 2 * index) % len(SEATS)][1]
        sheet.sparks(x, 2, 3 * share, dim(colour, 1.4 - share))
    sheet.put(SAVED_CASTLE, 2, 4)


def draw_defeat(canvas: Canvas, elapsed: float) -> None:
    """Night falls on the castle, and a bat circles it."""
    sheet = _ScaledCanvas(canvas)
    sheet.put(CASTLE_ICON if elapsed < 0.8 else FALLEN_CASTLE, 2, 4)
    sheet.put(_TOKENS["bat"], 6.5 + 6 * sin(elapsed), 1 + sin(2.5 * elapsed))
