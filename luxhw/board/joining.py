"""Players join a game by pressing the button on their own side of the board."""

from collections.abc import Callable, Sequence

from luxhw.board import icons
from luxhw.board.screens import Screen
from luxhw.engine.play import FOUR_BUTTONS, TURN
from luxhw.light.canvas import SIDES, Canvas
from luxhw.light.colour import WHITE, Colour, dim
from luxhw.light.motion import pulse
from luxhw.messages import Message, say, sentences

# With no press for this long, the menu comes back.
TIMEOUT_S = 90.0

_JOIN = say("Who plays? Press the button on your side.")
_JOINED = say("You are {colour}.")
_GO_ON = say("When everyone is in, press your button again.")


def spoken_lines(colours: Sequence[Message]) -> list[Message]:
    return [_JOIN, _GO_ON, *(_JOINED.filled(colour=colour) for colour in colours)]


class Joining(Screen):
    """Seats go in the order of joining. `done` gets their sides, at once if `seats` are full."""

    name, ends_at = "joining", TIMEOUT_S
    acknowledges = wants_hints = True

    def __init__(
        self, seats: Sequence[tuple[Message, Colour]], done: Callable[[tuple[str, ...]], None]
    ) -> None:
        self._seats, self._done = seats, done
        self._sides: list[str] = []

    def tap(self, key: str) -> None:
        self.ends_at = self.now + TIMEOUT_S
        is_new = key in SIDES and key not in self._sides
        if is_new:
            self._sides.append(key)
            self.cue(TURN)
        if not is_new or len(self._sides) == len(self._seats):
            self._done(tuple(self._sides))

    def draw(self, canvas: Canvas) -> None:
        """A figure at each side: grey and beckoning while it is free."""
        colours = {
            side: colour for side, (_, colour) in zip(self._sides, self._seats, strict=False)
        }
        scale = min(canvas.width, canvas.height) // 16
        for side in SIDES:
            colour = colours.get(side) or dim(WHITE, 0.5 * pulse(self.now, 0.7))
            with canvas.facing(side) as seen:
                if scale:
                    at = (seen.width - 5 * scale) // 2, seen.height - 1 - 5 * scale
                    icons.crowd([colour], width=5).draw(seen, at, scale)
                else:
                    seen.box(seen.width // 2 - 1, seen.height - 3, 2, 2, colour)

    def spoken(self) -> Sequence[Message]:
        if not self._sides:
            return [_JOIN]
        return [_JOINED.filled(colour=self._seats[len(self._sides) - 1][0]), _GO_ON]

    def prompt(self) -> Message:
        return sentences(*self.spoken())

    def hint(self) -> Message:
        return self.spoken()[-1]

    def invited(self) -> Sequence[str]:
        return self._sides or FOUR_BUTTONS

    def question(self) -> object:
        """It changes with each player, so that a double tap only joins."""
        return self.name, len(self._sides)
