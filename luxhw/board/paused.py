"""What a board says and shows when heat or a weak supply dims its lights, or puts them out."""

from collections.abc import Sequence
from math import inf

from luxhw.board.screens import Screen
from luxhw.hardware.pi.sensors import TOO_HOT, TOO_WEAK
from luxhw.light.canvas import Canvas
from luxhw.messages import Message, say, sentences

DIMMED_BY_DIP = say("The power is weak, so the lights are dimmer.")
DIMMED_BY_HEAT = say("The board is warm, so the lights are dimmer.")
_GAME_WAITS = say("Your game is safe, and goes on by itself.")
SPOKEN_LINES = DIMMED_BY_DIP, DIMMED_BY_HEAT, TOO_WEAK.cause, TOO_HOT.cause, _GAME_WAITS
# After a pause of this length, the board goes to sleep.
SLEEP_AFTER_S = 600.0


class Paused(Screen):
    """Dark, with the game's clock stopped behind it. A tap has the reason said again."""

    name, led_power = "paused", "while lit"
    frame_s, ends_at, leads_to = inf, SLEEP_AFTER_S, "sleep"

    def __init__(self, why: Message) -> None:
        self._lines = [why, _GAME_WAITS]
        self.says, self._said_at = sentences(*self._lines), 0.0

    def tap(self, key: str) -> None:
        if self.now >= self._said_at + 10:
            self._lines, self._said_at = self._lines + self._lines[:2], self.now

    def draw(self, canvas: Canvas) -> None:
        pass

    def spoken(self) -> Sequence[Message]:
        return self._lines
