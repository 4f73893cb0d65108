"""What a board shows that is neither a game nor the menu."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil, inf
from typing import Literal

from luxhw.board import icons
from luxhw.board.keys import KeyLayout
from luxhw.board.ready import READY_S, draw_ready
from luxhw.board.services import Pairing
from luxhw.engine.play import COVERED, Play, Scene, key_name
from luxhw.hardware.parts import LedPower
from luxhw.light import digits
from luxhw.light.canvas import Canvas, Cell
from luxhw.light.colour import WHITE, Colour, dim
from luxhw.light.motion import blink, ramp
from luxhw.light.palette import BUTTONS, REFUSAL, SEATS
from luxhw.messages import NOTHING, Message, say

HINT_S = 1.0
TROUBLE_S = 2.5
SORRY = say("Sorry, that went wrong. The game so far is saved.")
COUNTDOWN_S = 5
LAST_LIGHT_S = 2.0


class Screen(Play):
    """A play of the board's own. The menu key is an ordinary key here."""

    # The view's `screen`.
    name: str
    acknowledges = wants_hints = False
    # Sent to the LEDs in place of the picture, while their wiring is being worked out.
    wire: bytes | None = None
    # The side of whoever opened the menu. The board sets it.
    side = ""
    # Whether the board turns the whole picture to face that side.
    faces_side = False
    # With a `power_pin`, when the LEDs get power behind this screen.
    led_power: LedPower = "on"
    says = NOTHING
    # The wait between frames: 0 for an animation, and infinity for a still picture.
    frame_s = 0.0
    # When it leaves by itself, and where to.
    ends_at = inf
    leads_to: Literal["menu", "sleep"] = "menu"

    def tick(self) -> None:
        if self.now >= self.ends_at:
            self.leave = self.leads_to

    def next_due(self) -> float | None:
        return min(self.now + self.frame_s, self.ends_at)

    def prompt(self) -> Message:
        return self.says

    def scene(self) -> Scene:
        return COVERED

    def question(self) -> object:
        """Changes when a key would come to mean something else, so that a double tap is dropped."""
        return self.name

    def moment(self) -> object:
        return self.prompt()

    def close(self) -> None:
        """Called when anything replaces the screen."""


class Asleep(Screen):
    name, led_power = "asleep", "while lit"

    def __init__(
        self,
        layout: KeyLayout,
        wake: Callable[[], None],
        home: Callable[[], Iterable[Cell] | None],
        just_started: bool,
    ) -> None:
        self._layout, self._wake, self._home = layout, wake, home
        self._ready_until = READY_S if just_started else -inf
        self._hinted = -inf

    def tap(self, key: str) -> None:
        if key in self._layout.wake:
            self._wake()
        elif self.now >= self._hinted + HINT_S:  # restarting a blink could make it flash fast
            self._hinted = self.now

    def draw(self, canvas: Canvas) -> None:
        if self.now < self._ready_until:
            draw_ready(canvas, self.now)
        if self.now < self._hinted + HINT_S and blink(self.now - self._hinted):
            xs, ys = (range((n - 1) // 2 - 1, n // 2 + 2) for n in (canvas.width, canvas.height))
            canvas.paint(self._home() or [(x, y) for x in xs for y in ys], BUTTONS["green"])

    def prompt(self) -> Message:
        if len(self._layout.wake) == len(self._layout.keys):
            return say("The board is asleep. Press any key to wake it.")
        key = key_name(self._layout.wake[0])
        return say("The board is asleep. Press {key} to wake it.", key=key)

    def invited(self) -> Sequence[str]:
        return (self._layout.accept,)

    def question(self) -> None:
        """None, as in classic play, so that switching on and off is never a double tap."""

    def next_due(self) -> float | None:
        return self.now if self.now < max(self._ready_until, self._hinted + HINT_S) else None


class Trouble(Screen):
    """Something went wrong. Leads to the menu."""

    name, frame_s = "trouble", inf
    faces_side = True

    def __init__(self, says: Message = SORRY, seconds: float = TROUBLE_S) -> None:
        self.says, self.ends_at = says, seconds

    def tap(self, key: str) -> None:
        self.leave = "menu"

    def draw(self, canvas: Canvas) -> None:
        icons.TROUBLE.draw_centred(canvas)


class Shutdown(Screen):
    """A countdown that any press cancels, then a moon that fades to dark."""

    name = "shutdown"
    faces_side = True

    def __init__(self, power_off: Callable[[], None]) -> None:
        self._power_off = power_off
        self._done = False

    def tap(self, key: str) -> None:
        if not self._done:
            self.leave = "menu"

    def tick(self) -> None:
        if not self._done and self.now >= COUNTDOWN_S + LAST_LIGHT_S:
            self._done = True
            self._power_off()

    def draw(self, canvas: Canvas) -> None:
        if self.now < COUNTDOWN_S:
            _big_digit(canvas, str(ceil(COUNTDOWN_S - self.now)), REFUSAL)
        else:
            icons.MOON.draw_centred(canvas, 1 - ramp(self.now - COUNTDOWN_S, LAST_LIGHT_S) ** 3)

    def prompt(self) -> Message:
        if self._done:
            return say("Good night. Pull the plug when the Pi's own green light stays off.")
        return say("Shutting down. Press any key to stay on.")

    def next_due(self) -> float | None:
        return None if self._done else self.now


class PairingCode(Screen):
    name, frame_s = "pairing", 0.25
    says = say("Type the number on the board into the new device.")
    faces_side = True

    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        pairing.offer()

    def tap(self, key: str) -> None:
        self.leave = "menu"

    def tick(self) -> None:
        if self._pairing.code is None:
            self.leave = "menu"

    def close(self) -> None:
        self._pairing.withdraw()

    def draw(self, canvas: Canvas) -> None:
        code = self._pairing.code or ""
        scale = min(canvas.width, canvas.height) // 12
        if scale:
            left = (canvas.width - digits.number_width(code[:3], scale)) // 2
            top = (canvas.height - 12 * scale) // 2
            digits.draw_number(canvas, code[:3], (left, top), SEATS[0][1], scale)
            digits.draw_number(canvas, code[3:], (left, top + 7 * scale), SEATS[2][1], scale)
            return
        # Too small for all six: one a second, the first in green, and a rest before it repeats.
        place, within = divmod(self.now % (len(code) + 2), 1)
        if place < len(code) and within < 0.75:
            _big_digit(canvas, code[int(place)], dim(WHITE, 0.8) if place else BUTTONS["green"])


def _big_digit(canvas: Canvas, digit: str, colour: Colour) -> None:
    scale = max((min(canvas.width, canvas.height) - 2) // digits.HEIGHT, 1)
    at = (canvas.width - digits.WIDTH * scale) // 2, (canvas.height - digits.HEIGHT * scale) // 2
    digits.draw_number(canvas, digit, at, colour, scale)
