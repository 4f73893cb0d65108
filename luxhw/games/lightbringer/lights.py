"""The arena as lights, inside a ring of gauges.

The gauges show movement above, shots below, glory on the left and the round on the right. Colours
are few, because a frame with at most 16 is the cheapest to send.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from luxhw.api import WHITE, Canvas, Cell, Colour, Message, Pictures, dim, mix, pulse, rgb, say
from luxhw.games.lightbringer.arena import Arena
from luxhw.games.lightbringer.bits import STRIDE, Bits, Spot, cell_of, spots_in, swell
from luxhw.games.lightbringer.cards import CARDS
from luxhw.games.lightbringer.maps import RING
from luxhw.games.lightbringer.rules import LightBringerState


class Team(NamedTuple):
    name: Message
    avatar: Colour
    origin: Colour
    territory: Colour


def _team(name: Message, *codes: str) -> Team:
    return Team(name, *map(rgb, codes))


_RED = _team(say("Red"), "ff2010", "a84848", "6c0000")
_BLUE = _team(say("Blue"), "1078ff", "5070b8", "001c78")
_YELLOW = _team(say("Yellow"), "ffd800", "a89848", "645400")
_STANDARD = (_RED, _BLUE, _team(say("Green"), "10ff30", "48a058", "005c00"), _YELLOW)
# For red-green colour blindness: these differ in lightness, or between blue and yellow.
_COLOURBLIND = (
    _RED,
    _BLUE,
    _team(say("Turquoise"), "50ffff", "58b0b0", "007880"),
    _team(say("Yellow"), "ffd800", "b8b060", "807400"),
)

WALL = rgb("484848")
SILVER = rgb("a0a0a0")
# Shots, and the cells that they can reach.
SPARK = rgb("d8a8ff")
GLORY = _YELLOW.avatar
PICTURES = Pictures(__file__)
CARD_ICONS = {card: PICTURES[card] for card in CARDS}
INKS = {card: icon.inks["o"] for card, icon in CARD_ICONS.items()}


def teams(colourblind: bool) -> tuple[Team, ...]:
    return _COLOURBLIND if colourblind else _STANDARD


# Every picture is drawn for a square of this size.
SIDE = 16


class Geometry:
    """The picture is 16×16, or larger round a larger arena. A larger matrix magnifies it."""

    def __init__(self, arena: Arena) -> None:
        self.width = max(SIDE, arena.width + 2 * RING)
        self.height = max(SIDE, arena.height + 2 * RING)
        # The arena's top left cell, and that of a 16×16 picture.
        self.corner = (self.width - arena.width) // 2, (self.height - arena.height) // 2
        self.inset = (self.width - SIDE) // 2, (self.height - SIDE) // 2
        left, top = self.corner
        self._pixels = [
            (top + y) * self.width + left + x for y in range(arena.height) for x in range(STRIDE)
        ]
        self.arena = arena

    def cell(self, spot: Spot) -> Cell:
        x, y = cell_of(spot)
        return self.corner[0] + x, self.corner[1] + y

    def pixels(self, cells: Bits) -> list[int]:
        """Leaves out what is off the arena."""
        return [self._pixels[spot] for spot in spots_in(cells & self.arena.cells)]

    def fit(self, width: int, height: int) -> tuple[int, Cell]:
        """The picture's scale on a matrix (0 if it does not fit), and its top left pixel."""
        scale = min(width // self.width, height // self.height)
        return scale, ((width - self.width * scale) // 2, (height - self.height * scale) // 2)

    def project(self, picture: Canvas, canvas: Canvas) -> None:
        scale, (left, top) = self.fit(canvas.width, canvas.height)
        span = self.width * scale
        for y in range(self.height):
            row = picture.pixels[y * self.width : (y + 1) * self.width]
            for line in range(top + y * scale, top + (y + 1) * scale):
                start = line * canvas.width + left
                for column in range(scale):
                    canvas.pixels[start + column : start + span : scale] = row


# A gauge starts this far from its corner, and has so many pips.
GAP, PIPS = 2, 12


def draw_glory(canvas: Canvas, above: int, count: int, colour: Colour) -> None:
    """`count` pips, upwards from the first `above`."""
    top = min(above + count, PIPS)
    canvas.box(0, canvas.height - GAP - top, 1, top - above, colour)


def draw_corners(canvas: Canvas, colour: Colour, diagonal: int | None = None) -> None:
    """All four, or the two on diagonal 0 or 1."""
    right, bottom = canvas.width - 1, canvas.height - 1
    corners = (0, 0), (right, 0), (right, bottom), (0, bottom)
    canvas.paint(corners if diagonal is None else corners[diagonal::2], colour)


# Every avatar and free origin winks its number, all in step, and then they rest.
ROLL_CALL_S, WINK_EVERY_S, WINK_S = 4.0, 0.45, 0.18
PULSE_HZ = 1.25
# The arena's black squares, were it a chessboard: an odd stride makes them every other bit.
CHEQUER: Bits = int("01" * STRIDE**2, 2)


@dataclass
class ArenaLights:
    """Draws one position. What stands still is worked out once, so that a frame is cheap."""

    geometry: Geometry
    position: LightBringerState
    colourblind: bool

    @property
    def teams(self) -> tuple[Team, ...]:
        return teams(self.colourblind)

    @property
    def team(self) -> Team:
        """The acting seat's."""
        turn = self.position.running
        return self.teams[turn.seat - 1 if turn else self.position.placed]

    @property
    def shot_colours(self) -> list[Colour]:
        """Shots take the colours of the cards that are changing them."""
        return [INKS[card] for card in self.position.turn.active_cards] or [SPARK]

    def draw(self, canvas: Canvas) -> None:
        """Walls, territory, origins, avatars and the ring, with no motion."""
        canvas.pixels = self.still.copy()

    def paint(self, canvas: Canvas, cells: Bits, colour: Colour) -> None:
        canvas.paint_places(self.geometry.pixels(cells), colour)

    def restore(self, canvas: Canvas, cells: Bits) -> None:
        """Puts these cells back as `draw` shows them."""
        for pixel in self.geometry.pixels(cells):
            canvas.pixels[pixel] = self.still[pixel]

    @cached_property
    def pieces(self) -> Bits:
        """Every avatar and origin."""
        return self.position.occupied | sum(self.position.arena.homes)

    def draw_dimmed(self, canvas: Canvas) -> None:
        """With all territory turned low, as the ground for a sign."""
        self.draw(canvas)
        for team, cells in zip(self.teams, self.position.territory, strict=False):
            self.paint(canvas, cells & ~self.pieces, dim(team.territory, 0.55))

    def wink(self, canvas: Canvas, now: float, but: Bits = 0) -> None:
        done, into = divmod(now % ROLL_CALL_S, WINK_EVERY_S)
        if into < WINK_S:
            # An avatar hides the origin that it stands on.
            numbered = self.position.arena.numbered | self.position.standing
            for spot, (seat, number) in numbered.items():
                if number > done:
                    self.paint(canvas, 1 << spot & ~but, self.teams[seat - 1].territory)

    def pulse(self, canvas: Canvas, spot: Spot, now: float) -> None:
        self.paint(canvas, 1 << spot, mix(self.team.avatar, WHITE, pulse(now, PULSE_HZ, low=0)))

    def shimmer(self, canvas: Canvas, cells: Bits, colour: Colour, now: float) -> None:
        """Half of the cells at a time, so that what lies beneath still shows."""
        half = CHEQUER if now * PULSE_HZ % 1 < 0.5 else ~CHEQUER
        self.paint(canvas, cells & half, colour)

    def breathe(self, canvas: Canvas, seat: int, now: float, depth: float = 1) -> None:
        """Tells a seat's cells from all others by motion."""
        team = self.teams[seat - 1]
        glow = mix(team.territory, team.avatar, depth * (1 - pulse(now, PULSE_HZ / 2, low=0)))
        self.paint(canvas, self.position.territory[seat - 1] & ~self.pieces, glow)

    @cached_property
    def still(self) -> list[Colour]:
        position, arena = self.position, self.position.arena
        canvas = Canvas(self.geometry.width, self.geometry.height)
        self.paint(canvas, arena.walls, WALL)
        for team, cells, home in zip(self.teams, position.territory, arena.homes, strict=False):
            self.paint(canvas, cells & arena.paintable, team.territory)
            self.paint(canvas, home, team.origin)
            # A living avatar always stands on its own colour.
            self.paint(canvas, cells & position.occupied, team.avatar)
        if position.running:
            self._draw_gauges(canvas)
            if position.turn.pierce:  # the walls that a shot could now pass
                near = 1 << position.spot
                for _ in range(position.turn.reach - 1):
                    near = swell(near) & arena.cells
                self.paint(canvas, near & arena.walls, INKS["pierce"])
        else:
            draw_corners(canvas, self.team.avatar if position.placing else SILVER)
        return canvas.pixels

    def _draw_gauges(self, canvas: Canvas) -> None:
        position, turn, team = self.position, self.position.turn, self.team
        draw_corners(canvas, team.avatar)
        canvas.box(GAP, 0, min(turn.movement, PIPS), 1, team.origin)
        inks = self.shot_colours
        for pip in range(min(turn.shots, PIPS)):
            canvas.set(GAP + pip, canvas.height - 1, inks[pip % len(inks)])
        # Glory earned in this turn shows in grey, above the glory that can be spent.
        draw_glory(canvas, 0, position.purse + position.earned, WALL)
        draw_glory(canvas, 0, position.purse, GLORY)
        draw_glory(canvas, 0, position.purse - PIPS, SPARK)
        pips, right = min(position.rounds, PIPS), canvas.width - 1
        past = (turn.round - 1) * pips // position.rounds
        canvas.box(right, GAP, 1, pips, WALL)
        canvas.box(right, GAP, 1, past + 1, team.origin)
