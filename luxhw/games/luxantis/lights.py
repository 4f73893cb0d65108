"""The forest as lights: its objects, its wall, and in guided play its figures and trails.

A drawing that a clip lays over the forest takes its subject first, for `partial` to bind.
"""

from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from math import atan2, dist, tau

from luxhw.api import BLACK, SEATS, WHITE, Canvas, Cell, Colour, Context, blink, dim, mix, pulse
from luxhw.games.luxantis import colours, pictures
from luxhw.games.luxantis.forest import CLEARING, Forest, Place, around
from luxhw.games.luxantis.pattern_lights import draw_landmarks, path_groups
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.settings import Settings
from luxhw.games.luxantis.trail import HEADINGS
from luxhw.games.luxantis.wall import Wall


def seat_colour(seat: int) -> Colour:
    return colours.YELLOW_HERO if seat == 1 else SEATS[seat - 1][1]


class ForestLights:
    """Draws in the forest's own cells, wherever it lies. It never reads the pattern."""

    def __init__(self, forest: Forest, context: Context, has_pawns: bool) -> None:
        self.forest, self.wall, self._has_pawns = forest, Wall(forest, context), has_pawns
        left, top = self.at = forest.offset(context.width, context.height)
        xs, ys = zip(*forest.clearing, strict=True)
        self._middle = sum(xs) / len(xs), sum(ys) / len(ys)
        # The clearing's cells, from its middle outwards.
        self.homes = sorted(forest.clearing, key=lambda cell: dist(cell, self._middle))
        # A button is marked at the edge only where the forest and its wall leave room.
        self.marks: dict[str, list[Cell]] = {
            key: [] for key, (dx, _) in HEADINGS.items() if (left if dx else top) < 2
        }
        ground = Canvas(context.width, context.height)
        is_printed = has_pawns and not context.settings(Settings).draw_forest
        draw_landmarks(ground, forest, self.at, is_printed)
        self._ground = ground.pixels

    def clock_share(self, cell: Cell) -> float:
        """How far round the clearing a cell lies, clockwise from the north."""
        return atan2(cell[0] - self._middle[0], self._middle[1] - cell[1]) / tau % 1

    def wall_middle(self, column: int) -> Cell:
        """On the matrix."""
        return self.on_matrix(self.wall.sides[column][-2:] or self.homes)[0]

    def on_matrix(self, cells: Iterable[Cell]) -> list[Cell]:
        return [(self.at[0] + x, self.at[1] + y) for x, y in cells]

    def cell_of(self, place: Place, seat: int) -> Cell:
        return self.homes[(seat - 1) % len(self.homes)] if place == CLEARING else place

    def figures(self, state: LuxantisState) -> dict[int, Cell]:
        return {seat: self.cell_of(place, seat) for seat, place in enumerate(state.figures, 1)}

    def cells_along(self, way: Sequence[Place], seat: int) -> list[Cell]:
        """`way` as cells, with the gates by which it enters and leaves the clearing."""
        cells = [self.cell_of(way[0], seat)]
        for here, ahead in pairwise(way):
            if CLEARING in (here, ahead):
                outside = here if ahead == CLEARING else ahead
                cells.append(next(gate for gate in around(outside) if gate in self.homes))
            if ahead != CLEARING:
                cells.append(ahead)
        return list(dict.fromkeys([*cells, self.cell_of(way[-1], seat)]))

    def draw_ground(self, canvas: Canvas, state: LuxantisState, now: float) -> None:
        canvas.pixels[:] = self._ground
        self.wall.draw(canvas, state.castle, now)

    def draw_whirl(self, canvas: Canvas, state: LuxantisState, now: float, elapsed: float) -> None:
        """A vortex that has no colours yet."""
        self.draw_ground(canvas, state, now)
        arms, _ = path_groups(self.forest)
        for index, cells in enumerate(arms):
            level = pulse(elapsed, 1.5, low=0.0, phase=index / len(arms))
            canvas.paint(cells, dim(colours.SHADOW, level * level), self.at)

    def draw_forest(
        self,
        canvas: Canvas,
        state: LuxantisState,
        now: float,
        without: Collection[int] = (),
        blinking: Collection[str] = (),
    ) -> None:
        """Needed objects glow, and the most wanted twinkle. Seats in `without` are left out.

        If any objects are `blinking`, the others glow only faintly.
        """
        self.draw_ground(canvas, state, now)
        self._draw_objects(canvas, state.castle.needs, 0.4 if blinking else 0.85)
        if blinking:
            self._draw_objects(canvas, blinking, 1 if blink(now) else 0.55)
        else:
            self._draw_objects(canvas, state.castle.most_wanted, pictures.twinkle(now))
        self.draw_figures(canvas, state, now, without)

    def _draw_objects(self, canvas: Canvas, letters: Iterable[str], level: float) -> None:
        cells = [self.forest.objects[letter] for letter in letters]
        canvas.paint(cells, dim(colours.TREASURE, level), self.at)

    def draw_wait(self, canvas: Canvas, share: float) -> None:
        """A countdown that hides nothing: the hedges brighten, and fade like a clock's hand."""
        waiting = (cell for cell in self.forest.hedges if self.clock_share(cell) > 1 - share)
        for cell in self.on_matrix(waiting):
            if canvas.get(*cell) == colours.HEDGE:
                canvas.set(*cell, colours.WAITING_HEDGE)

    def draw_figures(
        self, canvas: Canvas, state: LuxantisState, now: float, without: Collection[int] = ()
    ) -> None:
        figures = {} if self._has_pawns else self.figures(state)
        seats = [seat for seat in figures if seat not in without]
        # In a very small clearing, figures share a light and take turns at it.
        turn = int(now) % max(len(seats), 1)
        for seat in seats[turn:] + seats[:turn]:
            canvas.paint([figures[seat]], seat_colour(seat), self.at)

    def draw_trail(
        self, canvas: Canvas, cells: Sequence[Cell], seat: int, now: float, stopping: bool
    ) -> None:
        """Footprints on the paths, and the figure. It beats faster when a press would stop it."""
        canvas.paint(filter(self.forest.is_path, cells), colours.FOOTPRINT, self.at)
        level = pulse(now, 2.5 if stopping else 1, low=0.7)
        canvas.paint(cells[-1:], dim(seat_colour(seat), level), self.at)

    def draw_walker(self, canvas: Canvas, way: Sequence[Cell], seat: int, steps: float) -> None:
        """A figure `steps` along its way, with a tail that fades."""
        head, colour = min(int(steps), len(way) - 1), seat_colour(seat)
        for index in range(head):
            if (level := 0.7 - 0.1 * (steps - index)) > 0.25:
                canvas.paint([way[index]], dim(colour, level), self.at)
        canvas.paint([way[head]], colour, self.at)

    def draw_ring(
        self, canvas: Canvas, cells: Collection[Cell], radius: float, colour: Colour
    ) -> None:
        reach = round(radius)
        ring = [
            (dx, sign * (reach - abs(dx))) for dx in range(-reach, reach + 1) for sign in (1, -1)
        ]
        for x, y in cells:
            canvas.paint(ring, colour, (self.at[0] + x, self.at[1] + y))

    def draw_clearing(self, canvas: Canvas, colour: Colour) -> None:
        canvas.paint(self.homes, colour, self.at)

    def draw_tally(self, state: LuxantisState, canvas: Canvas, elapsed: float) -> None:
        """A light on the clearing's rim for each creature: violet, or green once it is beaten."""
        castle = state.castle
        count = len(castle.vanquished) + len(castle.creatures) + len(castle.pile)
        rim = sorted(self.homes[-count:], key=self.clock_share)
        self.draw_clearing(canvas, BLACK)
        canvas.paint(rim, colours.WALL_SHADOW, self.at)
        canvas.paint(rim[: len(castle.vanquished)], colours.LAMP, self.at)

    def draw_spinner(self, canvas: Canvas, faces: Sequence[Colour], elapsed: float) -> None:
        """The die's colours go round the clearing."""
        for cell in self.homes:
            face = int((self.clock_share(cell) - 0.8 * elapsed) % 1 * len(faces))
            canvas.paint([cell], faces[face % len(faces)], self.at)

    def draw_spotlight(self, state: LuxantisState, canvas: Canvas, elapsed: float) -> None:
        """A ring closes on the figure whose turn it is."""
        cell = self.figures(state)[state.seat]
        self.draw_ring(canvas, [cell], 4 - 6 * elapsed, seat_colour(state.seat))

    def draw_burst(self, cell: Cell, seconds: float, canvas: Canvas, elapsed: float) -> None:
        """An object gives up its magic."""
        share = elapsed / seconds
        colour = dim(mix(WHITE, colours.TREASURE, 2 * share), 1.2 - share)
        self.draw_ring(canvas, [cell], 1 + 3 * share, colour)
