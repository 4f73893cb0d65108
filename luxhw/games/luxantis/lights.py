"""Guided play's forest as lights: its objects, figures and trails."""

from collections.abc import Callable, Collection, Iterable, Sequence
from math import dist

from luxhw.api import (
    SEATS,
    WHITE,
    Canvas,
    Cell,
    Colour,
    Context,
    blink,
    dim,
    draw_countdown,
    mix,
    pulse,
)
from luxhw.games.luxantis import colours, pictures
from luxhw.games.luxantis.forest import CLEARING, Forest, Place, around
from luxhw.games.luxantis.pattern_lights import draw_landmarks
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.trail import HEADINGS

_MARK_LENGTH = 4
Draw = Callable[[Canvas], None]


def seat_colour(seat: int) -> Colour:
    return SEATS[seat - 1][1]


def _middle_of_edge(context: Context, heading: Cell) -> list[Cell]:
    """From the middle outwards."""
    dx, dy = heading
    xs = range(context.width) if dy else [0 if dx < 0 else context.width - 1]
    ys = range(context.height) if dx else [0 if dy < 0 else context.height - 1]
    centre = (context.width - 1) / 2, (context.height - 1) / 2
    edge = sorted(((x, y) for x in xs for y in ys), key=lambda cell: dist(cell, centre))
    return edge[: _MARK_LENGTH - len(edge) % 2]


def _arrow(tip: Cell, heading: Cell) -> list[Cell]:
    (x, y), (dx, dy) = tip, heading
    return [(x - dx * abs(n) + dy * n, y - dy * abs(n) + dx * n) for n in range(-2, 3)]


class ForestLights:
    """Draws in the forest's own cells, wherever it lies. It never reads the pattern."""

    def __init__(self, forest: Forest, context: Context) -> None:
        self.forest = forest
        self.at = forest.offset(context.width, context.height)
        xs, ys = zip(*forest.clearing, strict=True)
        middle = sum(xs) / len(xs), sum(ys) / len(ys)
        self._homes = sorted(forest.clearing, key=lambda cell: dist(cell, middle))
        edges = {key: _middle_of_edge(context, heading) for key, heading in HEADINGS.items()}
        # A key's colour may lie only where no hidden light can. Elsewhere it gets a grey arrow.
        self.marks = {key: self._off_the_paths(edge) for key, edge in edges.items()}
        self.arrows = {
            key: _arrow(edge[0], HEADINGS[key])
            for key, edge in edges.items()
            if not self.marks[key]
        }
        ground = Canvas(context.width, context.height)
        draw_landmarks(ground, forest, self.at)
        self._ground = ground.pixels

    def _off_the_paths(self, cells: Iterable[Cell]) -> list[Cell]:
        """None, unless there are enough for a glint to run through."""
        left, top = self.at
        free = sorted((x, y) for x, y in cells if self.forest.place((x - left, y - top)) is None)
        return free if len(free) > 2 else []

    def on_matrix(self, cells: Iterable[Cell]) -> list[Cell]:
        return [(self.at[0] + x, self.at[1] + y) for x, y in cells]

    def cell_of(self, place: Place, seat: int) -> Cell:
        return self._homes[(seat - 1) % len(self._homes)] if place == CLEARING else place

    def figures(self, state: LuxantisState) -> dict[int, Cell]:
        return {seat: self.cell_of(place, seat) for seat, place in enumerate(state.figures, 1)}

    def cells_along(self, way: Sequence[Place], seat: int) -> list[Cell]:
        """`way` as cells, with the gates by which it enters and leaves the clearing."""
        cells = []
        for index, place in enumerate(way):
            if place != CLEARING:
                cells.append(place)
                continue
            for side in (index - 1, index + 1):
                if 0 <= side < len(way):
                    cells.append(next(c for c in around(way[side]) if c in self._homes))
                else:
                    cells.append(self.cell_of(CLEARING, seat))
        return list(dict.fromkeys(cells))

    def draw_ground(self, canvas: Canvas) -> None:
        canvas.pixels[:] = self._ground

    def draw_forest(
        self,
        canvas: Canvas,
        state: LuxantisState,
        now: float,
        without: Collection[int] = (),
        under: Draw | None = None,
    ) -> None:
        """Needed objects glow, and the most wanted twinkle. Seats in `without` are left out."""
        glow = dim(colours.TREASURE, pulse(now, 0.5, low=0.7))
        self._draw_objects(canvas, state.castle.needs, glow, under)
        wanted = [self.forest.objects[letter] for letter in state.castle.most_wanted]
        canvas.paint(wanted, pictures.twinkle(now), self.at)
        self.draw_figures(canvas, state, now, without)

    def draw_needs(
        self,
        canvas: Canvas,
        state: LuxantisState,
        needs: str,
        now: float,
        without: Collection[int] = (),
        under: Draw | None = None,
    ) -> None:
        """The forest with only these objects lit, and blinking."""
        self._draw_objects(canvas, needs, dim(colours.TREASURE, 1 if blink(now) else 0.3), under)
        self.draw_figures(canvas, state, now, without)

    def _draw_objects(
        self, canvas: Canvas, letters: Iterable[str], colour: Colour, under: Draw | None
    ) -> None:
        self.draw_ground(canvas)
        if under:
            under(canvas)
        canvas.paint([self.forest.objects[letter] for letter in letters], colour, self.at)

    def draw_wait(self, canvas: Canvas, share: float) -> None:
        """The countdown's frame leaves the hedges and objects at the edge in view."""
        draw_countdown(canvas, share, colours.MARK)
        canvas.paint(self.forest.hedges, colours.HEDGE, self.at)
        canvas.paint(self.forest.letters, colours.STONE, self.at)

    def draw_figures(
        self, canvas: Canvas, state: LuxantisState, now: float, without: Collection[int] = ()
    ) -> None:
        figures = self.figures(state)
        seats = [seat for seat in figures if seat not in without]
        # In a very small clearing, figures share a light and take turns at it.
        turn = int(now) % max(len(seats), 1)
        for seat in seats[turn:] + seats[:turn]:
            canvas.paint([figures[seat]], seat_colour(seat), self.at)

    def draw_trail(self, canvas: Canvas, cells: Sequence[Cell], seat: int, now: float) -> None:
        """Faint footprints, and the figure, which beats."""
        colour = seat_colour(seat)
        canvas.paint(cells[:-1], dim(colour, 0.3), self.at)
        canvas.paint(cells[-1:], dim(colour, pulse(now, 1.5, low=0.7)), self.at)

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

    def draw_settling(self, canvas: Canvas, cell: Cell, seat: int, elapsed: float) -> None:
        """A ring closes on a figure that stays put, and rests there."""
        self.draw_ring(canvas, [cell], max(1, 3 - 4 * elapsed), dim(seat_colour(seat), 0.4))

    def draw_burst(self, canvas: Canvas, cell: Cell, share: float) -> None:
        """An object gives up its magic."""
        colour = dim(mix(WHITE, colours.TREASURE, 2 * share), 1.2 - share)
        self.draw_ring(canvas, [cell], 1 + 3 * share, colour)
