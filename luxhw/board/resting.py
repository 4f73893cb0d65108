"""What a board shows in place of sleep: a sign while play is not allowed, or a night light."""

from collections.abc import Callable, Mapping, Sequence
from math import inf

from luxhw.board import icons
from luxhw.board.keys import MENU_HOLD_S, KeyLayout
from luxhw.board.screens import Screen
from luxhw.engine.game import Mode
from luxhw.engine.play import Cue, Play
from luxhw.light.canvas import Canvas
from luxhw.light.motion import ease
from luxhw.messages import Message, say
from luxhw.parents.play_limits import Reason

REASONS: dict[Reason, Message] = {
    "timer": say("Play time is over. Good night!"),
    "bedtime": say("It is bedtime. Good night!"),
    "lock": say("The board is resting. Ask a grown-up."),
}
LULLABY = Cue("good night", (784, 659, 523), note_s=0.3)
SIGN_S, FADE_S = 6.0, 1.5
# Parents hold two keys for this long. Its mark ends early, so children do not see what to hold.
PARENTS_HOLD_S, MARK_S = 10.0, 0.4


class Resting(Screen):
    """Dark, until a press brings a moon or a padlock. A hold of the menu key still works."""

    led_power = "while lit"

    def __init__(
        self,
        layout: KeyLayout,
        reason: Reason,
        parents_held: Callable[[], None],
        night_light: Callable[[], bool],
    ) -> None:
        """`night_light` puts one on, if that is allowed now, and says whether it did."""
        self.reason, self.says, self._night_light = reason, REASONS[reason], night_light
        self._layout, self._parents_held = layout, parents_held
        self._sign_at = -inf
        self._held_since: dict[str, float] = {}
        self.name = "asleep"

    def show_sign(self) -> None:
        """A sign that is showing does not restart, so that drumming on the keys is no fun."""
        if self.now >= self._sign_at + SIGN_S - FADE_S:
            self.name, self._sign_at = "resting", self.now
            self.cue(LULLABY)

    def tap(self, key: str) -> None:
        if self.name == "resting" or not self._night_light():
            self.show_sign()

    def holds(self) -> Mapping[str, float]:
        layout = self._layout
        sides = [k for k in layout.keys if layout.in_menu(k) in (layout.previous, layout.next)]
        menu = filter(layout.opens_menu, layout.keys)
        return dict.fromkeys(sides, MARK_S) | dict.fromkeys(menu, MENU_HOLD_S)

    def hold(self, key: str) -> None:
        if self._layout.opens_menu(key):
            self.leave = "menu"
        else:
            self._held_since[key] = self.now - MARK_S
            self.show_sign()

    def key_up(self, key: str, at: float) -> None:
        self._held_since.pop(key, None)

    def tick(self) -> None:
        if self.now >= self._sign_at + SIGN_S:
            self.name = "asleep"
        if len(held := self._held_since) > 1 and self.now >= max(held.values()) + PARENTS_HOLD_S:
            held.clear()
            self._parents_held()

    def draw(self, canvas: Canvas) -> None:
        if self.name == "resting":
            elapsed = self.now - self._sign_at
            level = ease(elapsed + 0.15, 0.5) - ease(elapsed - SIGN_S + FADE_S, FADE_S)
            (icons.PADLOCK if self.reason == "lock" else icons.MOON).draw_centred(canvas, level)

    def spoken(self) -> Sequence[Message]:
        return [self.says] if self.name == "resting" else []

    def question(self) -> None:
        """None, so that no press is dropped as a double tap."""

    def moment(self) -> object:
        return self.name

    def next_due(self) -> float | None:
        return self.now if self.name == "resting" or len(self._held_since) > 1 else None


class NightLight(Screen):
    """Shows a mode's play in silence, and leaves the board's game as it is."""

    name = "night light"

    def __init__(self, layout: KeyLayout, mode: Mode, play: Play) -> None:
        self._layout, self.mode, self._play = layout, mode, play

    def tap(self, key: str) -> None:
        self._play.tap(key)

    def holds(self) -> Mapping[str, float]:
        return dict.fromkeys(filter(self._layout.opens_menu, self._layout.keys), MENU_HOLD_S)

    def hold(self, key: str) -> None:
        self.leave = "menu"

    def tick(self) -> None:
        self._play.now = self.now
        self._play.tick()
        self.leave = self.leave or self._play.leave

    def draw(self, canvas: Canvas) -> None:
        self._play.draw(canvas)

    def prompt(self) -> Message:
        return self._play.prompt()

    def next_due(self) -> float | None:
        return self._play.next_due()
