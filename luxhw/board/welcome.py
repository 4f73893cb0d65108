"""The way into the menu for those who only tap.

A board with no game to go on with wakes into classic play, which is silent and needs printed parts.
Until a household has taken that up, the wake key's next tap opens the menu. The other keys work
as in classic play, and the first vortex ends the welcome.
"""

from collections.abc import Callable, Sequence

from luxhw.board import icons
from luxhw.engine.play import COVERED, Play, Scene, revision, spoken_key, take_cues
from luxhw.light.canvas import Canvas, Cell
from luxhw.light.motion import ease
from luxhw.messages import Message, say

# The game's own picture shows for this long, after waking and after its lights.
SIGN_AFTER_S = 2.0


def welcome_line(key: str) -> Message:
    return say("Welcome! Press {key} to choose a game.", key=spoken_key(key))


class Welcome(Play):
    """Stands in front of `game`, and shares its clock."""

    acknowledges = False

    def __init__(self, game: Play, key: str, open_menu: Callable[[], None], side: str) -> None:
        self.game, self._key, self._open_menu, self._side = game, key, open_menu, side
        self._revision = revision(game)
        self.now = game.now
        self._sign_at = self.now + SIGN_AFTER_S

    @property
    def is_over(self) -> bool:
        return revision(self.game) != self._revision

    def tap(self, key: str) -> None:
        if key == self._key:
            self._open_menu()
        else:
            self.game.tap(key)

    def tick(self) -> None:
        game = self.game
        game.now = self.now
        game.tick()
        for cue in take_cues(game):
            self.cue(cue)
        if not game.invited():
            self._sign_at = self.now + SIGN_AFTER_S

    def draw(self, canvas: Canvas) -> None:
        self.game.draw(canvas)
        if share := ease(self.now - self._sign_at, 0.5):
            canvas.fade(1 - share)
            with canvas.facing(self._side) as seen:
                icons.LESSON.draw_centred(seen, share, margin=1)

    def prompt(self) -> Message:
        return welcome_line(self._key)

    def spoken(self) -> Sequence[Message]:
        return [self.prompt()]

    def scene(self) -> Scene:
        return COVERED if self._shows_sign else self.game.scene()

    def invited(self) -> Sequence[str]:
        return (self._key,)

    def key_marks(self) -> dict[str, list[Cell]]:
        return {} if self._shows_sign else {self._key: []}

    def moment(self) -> object:
        return self._shows_sign, self.game.moment()

    def next_due(self) -> float | None:
        return self.now if self.now < self._sign_at + 0.5 else None

    @property
    def _shows_sign(self) -> bool:
        return self.now >= self._sign_at
