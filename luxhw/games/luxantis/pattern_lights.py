"""The red and blue pattern as lights, for every way to play."""

from dataclasses import dataclass
from functools import lru_cache
from math import atan2, hypot, inf, tau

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
# One cycle for each colour, worked out now so that the first press does not wait for it.
_GLIMMERS = {
    colour: [dim(colour, pulse(step / _STEPS, low=0.65)) for step in range(_STEPS)]
    for colour in (colours.FIREFLY, colours.GHOST_LIGHT)
}
_FADE_S = 0.3
_WARNING_HZ = 2.0


@lru_cache(maxsize=4)
def path_groups(forest: Forest) -> tuple[Groups, Groups]:
    """The paths as a spiral's arms, and as scattered specks.

    Both go by position alone, so that shimmering gives no pattern away.
    """
    arms: Groups = [[] for _ in range(_GROUPS)]
    specks: Groups = [[] for _ in range(_GROUPS)]
    for x, y in forest.paths:
        dx, dy = x - (forest.width - 1) / 2, y - (forest.height - 1) / 2
        spiral = 2 * atan2(dy, dx) / tau + 2 * hypot(dx, dy) / forest.width
        arms[round(spiral * _GROUPS) % _GROUPS].append((x, y))
        specks[(x * x * 7 + y * y * 3 + x * y + 5 * x + y) % 31 % _GROUPS].append((x, y))
    return arms, specks


class PatternLights:
    """One pattern, ready to draw."""

    def __init__(self, forest: Forest, context: Context, red: Pattern) -> None:
        self._context, self.red, width = context, red, context.width
        left, top = forest.offset(width, context.height)
        first = top * width + left

        def red_and_blue(groups: Groups) -> tuple[Placed, Placed]:
            return (
                [[first + y * width + x for x, y in each if (x, y) in red] for each in groups],
                [[first + y * width + x for x, y in each if (x, y) not in red] for each in groups],
            )

        self._arms, self._specks = map(red_and_blue, path_groups(forest))

    def draw(self, canvas: Canvas, button: str, elapsed: float, seconds: float) -> None:
        """What `button` shows for `seconds`: "red", "blue", or the vortex for "black"."""
        # It begins well lit, so that the press is seen to count.
        level = (0.6 + 0.4 * ramp(elapsed, _FADE_S)) * ease(seconds - elapsed, _FADE_S)
        (red, blue), cycles, warns_at = self._specks, elapsed * 0.6, inf
        if button == "black":  # the arms whirl in, and slow to a drift
            (red, blue), cycles = self._arms, elapsed * 0.35 + 2 * (1 - 0.4**elapsed)
            warns_at = max(seconds - self._context.settings(Settings).warning_s, 0)
        # For the colour-blind, safety stands still and danger throbs as one.
        colourblind = self._context.colourblind
        if button != "red":
            _paint(canvas, blue, colours.FIREFLY, level, None if colourblind else cycles)
        if button != "blue":
            ghost_light = colours.GHOST_LIGHT_COLOURBLIND if colourblind else colours.GHOST_LIGHT
            if elapsed >= warns_at:
                flash = ramp(pulse(elapsed - warns_at, _WARNING_HZ, low=0.0) - 0.2, 0.3)
                _paint(canvas, red, ghost_light, level * flash)
            elif colourblind:
                _paint(canvas, red, ghost_light, level * pulse(elapsed, 1.2, low=0.45))
            else:
                _paint(canvas, red, ghost_light, level, cycles)


def _paint(
    canvas: Canvas, groups: Placed, colour: Colour, level: float, cycles: float | None = None
) -> None:
    """Steady, or so many `cycles` into a shimmer."""
    shades, step = ([colour], 0) if cycles is None else (_GLIMMERS[colour], int(cycles * _STEPS))
    for places in groups:
        shade = shades[step % len(shades)]
        canvas.paint_places(places, shade if level >= 1 else dim(shade, level))
        step += _STEPS // _GROUPS


def draw_landmarks(canvas: Canvas, forest: Forest, at: Cell, is_printed: bool) -> None:
    """All but the paths, which the pattern lights. A printed forest needs only its clearing lit."""
    if is_printed:
        canvas.paint(forest.clearing, colours.GLOW, at)
        return
    canvas.paint(forest.hedges, colours.HEDGE, at)
    canvas.paint(forest.clearing, colours.GLADE, at)
    canvas.paint(forest.letters, colours.STONE, at)


@dataclass(frozen=True)
class LuxantisScene(Scene):
    # The die's face, or "rolling".
    die: str | None = None
    # The button whose part of the pattern is lit.
    lights: str | None = None
