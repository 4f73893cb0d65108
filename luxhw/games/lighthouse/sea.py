"""The upper picture: the lighthouse and its beam, the rock, the lanes, the boats and the guard."""

from collections.abc import Callable, Mapping, Sequence
from math import pi, sin, tau

from luxhw.api import BUTTONS, SEATS, Canvas, Cell, Colour, blink, dim, ease, mix, pulse, rgb
from luxhw.games.lighthouse.layout import TALL_SKY, Layout
from luxhw.games.lighthouse.rules import BACK, DOCK, FORWARD, Guard, Race, Track

GUARD = rgb("20ff20")
LAMP = rgb("fff0a0")
STRIPES = (rgb("d01810"), rgb("b0b0b0"))
# Two shades in turn, so that fields can be counted.
WATER = (rgb("002c58"), rgb("001c40"))
CARRIER_WATER = (rgb("007828"), rgb("005c20"))
PIER = rgb("6c4018")
ROCK = rgb("686070")
SAND = rgb("685828")
WAYS = {FORWARD: BUTTONS["blue"], BACK: BUTTONS["red"]}

BEAM_SECONDS = 6.0


class Sea:
    """`now` gives the time, which keeps the beam turning."""

    def __init__(
        self, layout: Layout, track: Track, players: int, now: Callable[[], float]
    ) -> None:
        self.layout, self._track, self._now = layout, track, now
        self._seats = range(1, players + 1)
        # How many lights make one dot of the lighthouse, the rock and the guard.
        self._scale = 2 if layout.sky >= TALL_SKY and layout.pitch > 1 else 1
        self._water = {
            seat: [self._fields(seat, range(first, track.isle, 2)) for first in (1, 2)]
            for seat in self._seats
        }
        self._shoal = [cell for seat in self._seats for cell in self._fields(seat, [track.rock])]
        tower_x = layout.column(track.isle) + layout.pitch - 2 * self._scale
        self._lamp = (tower_x, max(self._scale, layout.sky - 6 * self._scale))
        self._beam = self._beam_columns()

    def draw(
        self, canvas: Canvas, race: Race, active: bool = False, ways: Mapping[str, int] = {}
    ) -> None:
        """The boat whose turn it is pulses if `active`. `ways` has its landings to mark."""
        self._draw_scenery(canvas, race.guard)
        for way, landing in ways.items():
            self._draw_way(canvas, race.seat, race.boats[race.seat - 1], landing, way)
        self._draw_boats(canvas, race.boats, race.guard, race.seat if active else 0)

    def draw_leap(self, canvas: Canvas, race: Race, old: Guard, share: float) -> None:
        """The guard leaps from where he was into the boat that has him, or else up to the lamp."""
        self._draw_scenery(canvas, None)
        self._draw_boats(canvas, race.boats, None, 0)
        (x, y), gone = self._perch(old, race.boats), ease(share, 1)
        to = self._lamp if race.guard == old else self._perch(race.guard, race.boats)
        x, level = round(x + (to[0] - x) * gone), y + (to[1] - y) * gone
        # He leaps high, since two boats on one field may be only one light apart.
        top = max(1, self.layout.sky - 4)
        self._draw_guard(canvas, (x, round(level + min(top - level, 0) * sin(pi * share))))

    def _draw_scenery(self, canvas: Canvas, guard: Guard | None) -> None:
        """All that lies under the boats. With None, the guard is in the air or ashore."""
        layout, track, scale = self.layout, self._track, self._scale
        self._draw_beam(canvas, self._now())
        for seat in self._seats:
            shades = CARRIER_WATER if guard == seat else WATER
            for cells, shade in zip(self._water[seat], shades, strict=True):
                canvas.paint(cells, shade)
        for field, colour in ((DOCK, PIER), (track.isle, SAND)):
            canvas.box(layout.column(field), layout.sky, layout.pitch, layout.sea, colour)
        x, y = self._lamp
        canvas.box(x, y - scale, 2 * scale, scale, STRIPES[0])
        canvas.box(x, y, 2 * scale, scale, LAMP)
        for row in range(y + scale, layout.sky):
            canvas.box(x, row, 2 * scale, 1, STRIPES[(row - y) // scale % 2])
        rock = layout.column(track.rock)
        canvas.box(rock - scale, layout.sky - scale, layout.pitch + 2 * scale, scale, ROCK)
        if guard == "rock":
            # The rock's field is marked in the lanes only while the guard is on it.
            canvas.paint(self._shoal, ROCK)
            self._draw_guard(canvas, self._perch("rock", ()), pulse(self._now(), 0.7, 0.65))

    def _draw_boats(
        self, canvas: Canvas, boats: Sequence[int], guard: Guard | None, active: int
    ) -> None:
        layout, now = self.layout, self._now()
        for seat, field in enumerate(boats, 1):
            x, y = layout.column(field), layout.waterline(seat)
            colour = dim(seat_colour(seat), pulse(now, 1.5, 0.65) if seat == active else 1)
            if guard == seat:
                self._draw_homeward_glint(canvas, seat, field, now)
                if layout.lane == 1 and not blink(now, 0.75):
                    colour = GUARD  # the guard and the boat share one light
            canvas.box(x, y, layout.pitch, 1, colour)
            if layout.lane > 1:
                # A sail where the guard would stand; the lane's third row stays clear.
                if guard == seat:
                    canvas.box(x, y - 1, layout.pitch, 1, GUARD)
                else:
                    canvas.set(x, y - 1, dim(colour, 0.75))

    def _draw_way(self, canvas: Canvas, seat: int, start: int, landing: int, way: str) -> None:
        """The fields that this direction would cross, in its button's colour."""
        if landing != start:
            crossed = range(start, landing, 1 if way == FORWARD else -1)[1:]
            canvas.paint(self._fields(seat, crossed), dim(WAYS[way], 0.7))
            end = mix(WAYS[way], seat_colour(seat), 0.45 * pulse(self._now(), 1.5, 0, phase=0.5))
            canvas.paint(self._fields(seat, [landing]), end)

    def _perch(self, guard: Guard, boats: Sequence[int]) -> Cell:
        """Where the guard's feet are."""
        layout = self.layout
        if guard == "rock":
            return layout.column(self._track.rock), layout.sky - self._scale - 1
        return layout.column(boats[guard - 1]), layout.waterline(guard) - (layout.lane > 1)

    def _draw_guard(self, canvas: Canvas, feet: Cell, level: float = 1) -> None:
        x, y = feet
        tall = 2 * self._scale if y < self.layout.sky else 1
        canvas.box(x, y - tall + 1, self.layout.pitch, tall, dim(GUARD, level))

    def _fields(self, seat: int, fields: Sequence[int]) -> list[Cell]:
        layout = self.layout
        y = layout.waterline(seat)
        return [(layout.column(at) + x, y) for at in fields for x in range(layout.pitch)]

    def _draw_homeward_glint(self, canvas: Canvas, seat: int, field: int, now: float) -> None:
        """A glint runs from the guard's boat to the isle, so motion marks that lane too."""
        at = field + 1 + int(now * 6) % (self._track.isle + 1)
        under = canvas.get(self.layout.column(at), self.layout.waterline(seat))
        if at < self._track.isle and under in CARRIER_WATER:
            canvas.paint(self._fields(seat, [at]), dim(GUARD, 0.7))

    def _beam_columns(self) -> list[tuple[list[Cell], list[Cell]]]:
        """The wedge that points out to sea: its core and its fringe at each distance."""
        (x, y), scale = self._lamp, self._scale
        columns = []
        for distance in range(1, x + 1):
            spread = (distance + 2 * scale) // 6
            core = range(y, y + scale)
            rows = range(y - spread, min(y + scale + spread, self.layout.sky - scale))
            fringe = [(x - distance, row) for row in rows if row not in core]
            columns.append(([(x - distance, row) for row in core], fringe))
        return columns

    def _draw_beam(self, canvas: Canvas, now: float) -> None:
        """Seen from the side, a turning beam reaches out and draws in again."""
        reach = abs(sin(now / BEAM_SECONDS * tau / 2)) * (len(self._beam) + 4)
        for distance, (core, fringe) in enumerate(self._beam):
            level = 0.75 * (1 - distance / reach) ** 0.7 if distance < reach else 0
            if level < 0.2:
                break
            canvas.paint(core, dim(LAMP, level))
            if level > 0.3:
                canvas.paint(fringe, dim(LAMP, level * 0.65))


def seat_colour(seat: int) -> Colour:
    return SEATS[seat - 1][1]
