"""The red and blue pattern as lights, for every way to play."""

from dataclasses import dataclass
from functools import cache
from math import atan2, hypot, tau

from luxhw.api import Canvas, Cell, Colour, Context, Scene, dim, ease, pulse, ramp
from luxhw.games.luxantis import colours
from luxhw.games.luxantis.forest import Forest
from luxhw.games.luxantis.pattern import Pattern
from luxhw.games.luxantis.settings import Settings

# Cells that shimmer in step, so that a frame works out a few colours and not one for each cell.
Groups = list[list[Cell]]
# The same groups, as indexes into the canvas's pixels.
Placed = list[list[int]]
_GROUPS = 6
# Shades in one cycle of a shimmer: enough that even the slowest changes in every frame at 120 fps.
_STEPS = 360
_FADE_S = 0.3
_WARNING_HZ = 2.0


class Shimmer:
    """Sorts the paths into groups by position alone, so that shimmering gives no pattern away."""

    def __init__(self, forest: Forest, context: Context) -> None:
        self._context = context
        self.at = forest.offset(context.width, context.height)
        middle_x, middle_y = (forest.width - 1) / 2, (forest.height - 1) / 2
        self._arms: Groups = [[] for _ in range(_GROUPS)]
        self._specks: Groups = [[] for _ in range(_GROUPS)]
        for x, y in forest.paths:
            dx, dy = x - middle_x, y - middle_y
            spiral = 2 * atan2(dy, dx) / tau + 2 * hypot(dx, dy) / forest.width
            self._arms[round(spiral * _GROUPS) % _GROUPS].append((x, y))
            self._specks[(x * x * 7 + y * y * 3 + x * y + 5 * x + y) % 31 % _GROUPS].append((x, y))

    def of(self, red: Pattern) -> "PatternLights":
        return PatternLights(
            self._context, self._split(self._arms, red), self._split(self._specks, red)
        )

    def draw_whirl(self, canvas: Canvas, elapsed: float) -> None:
        """A vortex that has no colours yet."""
        for index, cells in enumerate(self._arms):
            level = pulse(elapsed, 1.5, low=0.0, phase=index / _GROUPS)
            canvas.paint(cells, dim(colours.SHADOW, level * level), self.at)

    def _split(self, groups: Groups, red: Pattern) -> tuple[Placed, Placed]:
        width = self._context.width
        first = self.at[1] * width + self.at[0]
        return (
            [[first + y * width + x for x, y in group if (x, y) in red] for group in groups],
            [[first + y * width + x for x, y in group if (x, y) not in red] for group in groups],
        )


class PatternLights:
    """One pattern, ready to draw. Each drawing takes the seconds since it began."""

    def __init__(
        self, context: Context, arms: tuple[Placed, Placed], specks: tuple[Placed, Placed]
    ) -> None:
        self._context, self._arms, self._specks = context, arms, specks

    def draw(self, canvas: Canvas, button: str, elapsed: float, seconds: float) -> None:
        """What `button` shows for `seconds`: "red", "blue", or the vortex for "black"."""
        # It begins well lit, so that the press is seen to count.
        level = (0.6 + 0.4 * ramp(elapsed, _FADE_S)) * ease(seconds - elapsed, _FADE_S)
        if button == "red":
            self._red(canvas, self._specks[0], elapsed, elapsed * 0.6, level)
        elif button == "blue":
            self._blue(canvas, self._specks[1], elapsed * 0.6, level)
        else:
            # The arms whirl in, and slow to a drift.
            cycles = elapsed * 0.35 + 2 * (1 - 0.4**elapsed)
            warned = elapsed - max(seconds - self._context.settings(Settings).warning_s, 0)
            self._blue(canvas, self._arms[1], cycles, level)
            if warned < 0:
                self._red(canvas, self._arms[0], elapsed, cycles, level)
            else:
                flash = ramp(pulse(warned, _WARNING_HZ, low=0.0) - 0.2, 0.3)
                self._steady(canvas, self._arms[0], self._ghost_light, level * flash)

    @property
    def _ghost_light(self) -> Colour:
        return colours.GHOST_LIGHT_COLOURBLIND if self._context.colourblind else colours.GHOST_LIGHT

    def _red(
        self, canvas: Canvas, groups: Placed, elapsed: float, cycles: float, level: float
    ) -> None:
        if self._context.colourblind:  # danger throbs as one, and safety stands still
            self._steady(canvas, groups, self._ghost_light, level * pulse(elapsed, 1.2, low=0.45))
        else:
            self._shimmer(canvas, groups, self._ghost_light, cycles, level)

    def _blue(self, canvas: Canvas, groups: Placed, cycles: float, level: float) -> None:
        if self._context.colourblind:
            self._steady(canvas, groups, colours.FIREFLY, level)
        else:
            self._shimmer(canvas, groups, colours.FIREFLY, cycles, level)

    def _steady(self, canvas: Canvas, groups: Placed, colour: Colour, level: float) -> None:
        colour = dim(colour, level)
        for places in groups:
            canvas.paint_places(places, colour)

    def _shimmer(
        self, canvas: Canvas, groups: Placed, colour: Colour, cycles: float, level: float
    ) -> None:
        glimmers, step = _glimmers(colour), int(cycles * _STEPS)
        for places in groups:
            glimmer = glimmers[step % _STEPS]
            canvas.paint_places(places, glimmer if level >= 1 else dim(glimmer, level))
            step += _STEPS // _GROUPS


@cache
def _glimmers(colour: Colour) -> list[Colour]:
    """One cycle of a shimmer."""
    return [dim(colour, pulse(step / _STEPS, low=0.65)) for step in range(_STEPS)]


def draw_landmarks(canvas: Canvas, forest: Forest, at: Cell) -> None:
    """All but the paths, which the pattern lights."""
    canvas.paint(forest.hedges, colours.HEDGE, at)
    canvas.paint(forest.clearing, colours.GLADE, at)
    canvas.paint(forest.letters, colours.STONE, at)


def show_seconds(context: Context, button: str) -> float:
    settings = context.settings(Settings)
    return settings.vortex_s if button == "black" else settings.reveal_s


@dataclass(frozen=True)
class LuxantisScene(Scene):
    # The die's face, or "rolling".
    die: str | None = None
    # The button whose part of the pattern is lit.
    lights: str | None = None
