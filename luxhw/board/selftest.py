"""The self-test: three colours and white, a moving pixel, then each key in turn."""

from collections.abc import Mapping, Sequence
from math import inf

from luxhw.board import icons
from luxhw.board.feedback import mark_edge
from luxhw.board.keys import DOUBLE_TAP_S, KeyLayout
from luxhw.board.screens import Screen
from luxhw.engine.play import key_name
from luxhw.light.canvas import Canvas
from luxhw.light.colour import WHITE, dim, rgb
from luxhw.light.motion import pulse
from luxhw.light.palette import BUTTONS
from luxhw.messages import Message, say

COLOURS = {
    "red": ("ff0000", say("Every light should be red.")),
    "green": ("00ff00", say("Every light should be green.")),
    "blue": ("0000ff", say("Every light should be blue.")),
    "white": ("ffffff", say("Every light should be white.")),
}
COLOUR_S = 1.0
SWEEP_S = 6.0
KEY_S = 8.0
RELEASE_S = 4.0
VERDICT_S = 2.0
# A key that is down for this long counts as stuck until it is released.
_HOLD_S = 0.02
# So many silent keys in a row mean that nobody is there, and the rest are not asked for.
MAX_SILENT_KEYS = 4


class SelfTest(Screen):
    """Every step times out, so that it ends by itself, with `leave` set, even on a stuck key."""

    name = "selftest"

    def __init__(self, layout: KeyLayout, keys: Sequence[str], guided: bool = False) -> None:
        """`keys` are those to ask for: not any that are only on the page.

        `guided` is for the page's set-up, which tests the lights itself, and says when to go on.
        """
        self._layout, self._keys = layout, keys
        lights = [*(("colour", name, COLOUR_S) for name in COLOURS), ("sweep", "", SWEEP_S)]
        # Those still to come, each with its kind, its colour or key, and its seconds.
        self._steps = [
            *([] if guided else lights),
            *(("key", key, inf if guided else KEY_S) for key in keys),
            ("release", "", RELEASE_S),
            ("verdict", "", VERDICT_S),
        ]
        self._last_tap = "", -inf
        self._silent = 0
        # For each key asked for: the key that came instead, itself, or None.
        self.answers: dict[str, str | None] = {}
        # The keys that are down. Those that still are at the verdict stay here.
        self.stuck: set[str] = set()
        self._begin_step(0.0)

    def _begin_step(self, now: float) -> None:
        if self._silent >= MAX_SILENT_KEYS:
            del self._steps[:-1]
        self._kind, self._wanted, seconds = self._steps.pop(0)
        self._since, self._until = now, now + seconds
        if self._kind == "release" and not self.stuck:
            self._begin_step(now)

    @property
    def passed(self) -> bool:
        return not self.stuck and all(self.answers.get(key) == key for key in self._keys)

    def holds(self) -> Mapping[str, float]:
        return dict.fromkeys(self._layout.keys, _HOLD_S)

    def tap(self, key: str) -> None:
        (last, at), self._last_tap = self._last_tap, (key, self.now)
        # A key that has answered already is a double tap or a chattering contact, not a swap.
        is_meant = key == self._wanted and (key != last or self.now >= at + DOUBLE_TAP_S)
        if self._kind == "key" and (is_meant or key not in self.answers.values()):
            self.answers[self._wanted], self._silent = key, 0
            self._begin_step(self.now)

    def hold(self, key: str) -> None:
        if not self.has_verdict:
            self.stuck.add(key)
            self.tap(key)

    def key_up(self, key: str, at: float) -> None:
        if not self.has_verdict:
            self.stuck.discard(key)
        if self._kind == "release" and not self.stuck:
            self._begin_step(self.now)

    @property
    def has_verdict(self) -> bool:
        return self._kind == "verdict"

    def tick(self) -> None:
        while not self.leave and self.now >= self._until:
            self.skip(self._until)

    def skip(self, now: float) -> None:
        """Ends this step. A key that was asked for counts as silent."""
        if self._kind == "key":
            self.answers[self._wanted] = None
            self._silent += 1
        if self.has_verdict:
            self.leave = "sleep"
        else:
            self._begin_step(now)

    def draw(self, canvas: Canvas) -> None:
        elapsed = self.now - self._since
        if self._kind == "colour":
            canvas.fill(rgb(COLOURS[self._wanted][0]))
        elif self._kind == "sweep":
            count = len(canvas.pixels)
            head = min(int(elapsed / SWEEP_S * count), count - 1)
            canvas.pixels[: head + 1] = [rgb("004060")] * head + [WHITE]
        elif self.has_verdict:
            (icons.YES if self.passed else icons.NO).draw_centred(canvas)
        else:
            self._draw_keys(canvas, self._wanted, pulse(elapsed))

    def _draw_keys(self, canvas: Canvas, wanted: str, level: float) -> None:
        """A map of the keys as they lie, with the wanted one lit."""
        is_button = (wanted or next(iter(self.stuck), "")) in BUTTONS
        keys = {key: way for key, way in self._layout.keys.items() if (key in BUTTONS) == is_button}
        size = max(min(canvas.width, canvas.height) // 4, 1)
        for number, (key, way) in enumerate(keys.items()):
            if len(keys) == 4:
                x = (canvas.width - size) // 2 + way[0] * size
                y = (canvas.height - size) // 2 + way[1] * size
            else:
                x, y = number % 4 * size, number // 4 * size
            colour = dim(self._layout.colour(key), level if key == wanted else 0.25)
            canvas.box(x, y, max(size - 1, 1), max(size - 1, 1), colour)
        if len(keys) == 4 and wanted:
            mark_edge(canvas, keys[wanted], 0.5, self._layout.colour(wanted))

    def prompt(self) -> Message:
        if self._kind == "colour":
            return COLOURS[self._wanted][1]
        if self._kind == "sweep":
            return say("One light should run along each row, left to right, from the top.")
        if self._kind == "key":
            return say("Press {key}.", key=key_name(self._wanted))
        if self._kind == "release":
            return say("Let go of every key.")
        if self.stuck:
            return say("A key stays down.")
        return say("Every key works.") if self.passed else say("A key is silent or swapped.")

    def invited(self) -> Sequence[str]:
        return (self._wanted,) if self._kind == "key" else ()
