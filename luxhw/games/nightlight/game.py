"""Veils of colour that drift, breathe, and shrink to nothing."""

from math import hypot, sin
from typing import Annotated

from pydantic import Field

from luxhw.api import (
    BLACK,
    Canvas,
    Context,
    Message,
    Mode,
    Pictures,
    Play,
    Rule,
    Seating,
    Section,
    Slider,
    Topic,
    Whole,
    ease,
    mix,
    pulse,
    ramp,
    rgb,
    say,
)

# Each button's sky, from its faintest colour to its brightest.
SKIES = {
    "red": ("500800", "b03008", "f09030"),
    "green": ("200850", "087058", "60e070"),
    "blue": ("000860", "0848b0", "40c0d0"),
    "black": ("180860", "7018a0", "e06090"),
}
SHADES, CHANGE_S, FRAME_S = 32, 5.0, 0.08
# Six breaths a minute.
BREATH_HZ = 0.1
PROMPT = say("The night light goes out by itself. Each button gives it other colours.")


def shades(key: str) -> list[bytes]:
    stops = [BLACK, *map(rgb, SKIES[key])]
    steps = (divmod(3 * shade / SHADES, 1) for shade in range(SHADES))
    return [mix(stops[int(stop)], stops[int(stop) + 1], share) for stop, share in steps]


class Settings(Section):
    minutes: Annotated[
        Whole, Field(ge=1, le=60), Slider(say("Goes out after"), 1, 60, unit=say("min"))
    ] = 10


class Veils(Play):
    def __init__(self, context: Context) -> None:
        self._context, self._drift = context, context.rng.uniform(0, 1000)
        # It begins with the reddest sky, as that is the gentlest in a dark room.
        self._old, self._new, self._changed_at = [BLACK] * SHADES, shades("red"), -1.0

    def _colours(self) -> list[bytes]:
        share = ease(self.now - self._changed_at, CHANGE_S)
        return [mix(old, new, share) for old, new in zip(self._old, self._new, strict=True)]

    def _left(self) -> float:
        return 1 - ramp(self.now, 60 * self._context.settings(Settings).minutes)

    def tap(self, key: str) -> None:
        """A press changes the colours, and never adds time."""
        if key in SKIES and shades(key) != self._new:
            self._old, self._new, self._changed_at = self._colours(), shades(key), self.now

    def tick(self) -> None:
        self.leave = None if self._left() else "sleep"

    def draw(self, canvas: Canvas) -> None:
        time, colours, left = self._drift + self.now, self._colours(), self._left()
        # LEDs dim in coarse steps, so the light also goes out by shrinking.
        reach, peak = 0.3 + 1.7 * left, (SHADES - 1) * left**0.35 * pulse(self.now, BREATH_HZ, 0.8)
        across = [(2 * x + 1) / canvas.width - 1 for x in range(canvas.width)]
        sways = [1.4 * sin(2.3 * u + 0.13 * time) - 0.17 * time for u in across]
        for y in range(canvas.height):
            v = (2 * y + 1) / canvas.height - 1
            sway = 1.4 * sin(1.9 * v - 0.11 * time) + 0.23 * time
            for x, u in enumerate(across):
                veil = 1 - 0.4 * abs(sin(2.1 * u + sway) + sin(2.7 * v + sways[x]))
                canvas.set(x, y, colours[int(peak * veil * max(1 - (hypot(u, v) / reach) ** 2, 0))])

    def prompt(self) -> Message:
        return PROMPT

    def next_due(self) -> float:
        return self.now + FRAME_S


class NightLight(Mode):
    id, order, api_version, night_light = "nightlight", 50, 2, True
    settings, title, cover = Settings, say("Night light"), ("candle",)
    blurb = say("Slow colours to fall asleep by.")
    icon = Pictures(__file__)["candle"]

    def begin(self, context: Context, seating: Seating) -> Veils:
        return Veils(context)

    def rules(self, context: Context) -> list[Topic]:
        bedtime = say("Parents may allow it at bedtime, under Time. Any button then lights it.")
        return [Topic(self.title, [Rule(PROMPT, picture="candle"), Rule(bedtime)])]
