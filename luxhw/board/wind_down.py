"""Holds one board to the play limits: it warns, lets the turn end, and puts the board to rest."""

from math import inf
from typing import Protocol

from luxhw.board import icons
from luxhw.board.keys import KeyLayout
from luxhw.board.resting import REASONS, NightLight, Resting
from luxhw.board.saved_games import SavedGames
from luxhw.board.screens import Asleep, Screen
from luxhw.board.services import Services
from luxhw.engine.game import Mode
from luxhw.engine.lesson import table_of
from luxhw.engine.play import Context, Cue, Play
from luxhw.engine.rules import CHANCE, Seating
from luxhw.engine.table import Table
from luxhw.errors import Refused
from luxhw.light.canvas import Canvas, draw_countdown
from luxhw.light.colour import dim
from luxhw.light.motion import ease
from luxhw.messages import NOTHING, Message, say
from luxhw.parents.play_limits import Reason

# Each warning, by the seconds of play that are left.
WARNINGS = {
    0: say("Time is up. Finish your turn."),
    60: say("One more minute."),
    300: say("It is nearly time to stop."),
}
CHIME = Cue("time", (784, 659), note_s=0.3)
LAST_TURN_S = 120.0
# How long a game's result stays in view before the good night.
ENDING_S = 8.0
SPEECH_S = 4.5
# The warning's picture, a moon, shows for MOON_S once play has been calm for CALM_S.
# If a press hides it before SEEN_S, it is shown again.
CALM_S, SEEN_S, MOON_S = 0.5, 1.2, 2.5
# Bedtime is checked this often, since the clock can be set, or jump, at any time.
LOOK_EVERY_S = 30.0
# The play time that parents add by holding two keys.
EXTRA_PLAY_S = 15 * 60


class WindDownHost(Protocol):
    """What the play limits need of their board."""

    name: str
    layout: KeyLayout
    services: Services
    context: Context
    saved_games: SavedGames
    game: Play | None
    screen: Screen | None
    now: float

    @property
    def showing(self) -> str: ...
    def show(self, screen: Screen) -> None: ...
    def sleep(self) -> None: ...
    def wake(self) -> None: ...


class WindDown:
    def __init__(self, board: WindDownHost) -> None:
        self._board, self._limits = board, board.services.limits
        self.warning = NOTHING
        self._playing = False
        self._warned_at = -inf
        self._moon_owed = False
        self._moon_at = inf
        # In the last turn: when it is cut short, and whose it is.
        self._ends_at = inf
        self._seat: object = None

    @property
    def reason(self) -> Reason | None:
        """Why no play may begin. A last turn may still be under way."""
        return self._limits.why_resting(self._board.name)

    @property
    def resting(self) -> Reason | None:
        return None if self._playing else self.reason

    def check(self) -> None:
        if self.reason:
            raise Refused(REASONS[self.reason])

    def night_lights(self) -> list[Mode]:
        """Those that may shine although it is bedtime."""
        allowed = self.reason == "bedtime" and self._limits.settings.night_light
        return [mode for mode in self._board.saved_games.playable if allowed and mode.night_light]

    def light(self, mode: Mode) -> None:
        board = self._board
        board.show(NightLight(board.layout, mode, mode.begin(board.context, Seating())))

    def follow(self) -> None:
        """Call it whenever the time or the board has moved on."""
        board = self._board
        self._limits.count(board.name, self._playing, board.now)
        reason, screen = self.reason, board.screen
        if isinstance(screen, Resting) and screen.reason != reason:
            board.sleep()
        if reason and isinstance(screen, NightLight) and screen.mode not in self.night_lights():
            board.sleep()
        if reason and isinstance(board.screen, Asleep) and board.screen.next_due() is None:
            self._rest(reason)
        elif reason and self._playing and board.showing in ("game", "menu"):
            if screen or reason == "lock" or self._last_turn_is_over():
                self._rest(reason)
        elif not reason:
            self._ends_at, self._seat = inf, None
        playing = board.showing == "game" or (board.showing == "menu" and not reason)
        if playing != self._playing:  # counting reads the date, and a press is waiting
            self._playing = playing
            self._limits.count(board.name, playing, board.now)
        self._warn()

    def next_due(self) -> float | None:
        now, left_s = self._board.now, self._limits.left_s
        if self._moon_at < inf:
            return now
        dues = [now + LOOK_EVERY_S] if self._limits.are_set else []
        if self._playing:
            dues += [self._ends_at, self._warned_at + SPEECH_S]
            # A millisecond late, so that rounding cannot wake the board just before a warning.
            dues += [now + left_s - seconds + 0.001 for seconds in WARNINGS if left_s > seconds]
        return min((due for due in dues if now < due < inf), default=None)

    def spoken(self) -> Message:
        """A new warning, which the speaker says in place of the game's lines."""
        return self.warning if self._board.now < self._warned_at + SPEECH_S else NOTHING

    def pressed(self) -> None:
        """A press hides the time warning, and still reaches the game."""
        self._moon_at = inf

    def draw(self, canvas: Canvas) -> None:
        """The moon, in a frame that runs out as the time does."""
        if (elapsed := self._board.now - self._moon_at) >= 0:
            level = ease(elapsed, 0.3) - ease(elapsed - MOON_S + 0.3, 0.3)
            canvas.fade(1 - 0.9 * level)
            icons.MOON.draw_centred(canvas, level, margin=1)
            share = min(max(self._limits.left_s / max(WARNINGS), 0), 1)
            draw_countdown(canvas, share, dim(icons.GOLD, level))

    def _warn(self) -> None:
        board, left_s = self._board, self._limits.left_s if self._playing else inf
        warning = next((says for seconds, says in WARNINGS.items() if left_s <= seconds), NOTHING)
        front = board.screen or board.game
        if warning != self.warning:
            self.warning, self._warned_at, self._moon_owed = warning, board.now, bool(warning)
            if warning and front:
                front.cue(CHIME)
        if not (warning and front and _is_calm(front)) or board.now >= self._moon_at + MOON_S:
            self._moon_at = inf
        elif board.now >= self._moon_at + SEEN_S:
            self._moon_owed = False
        elif self._moon_owed:
            self._moon_at = min(self._moon_at, board.now + CALM_S)

    def _last_turn_is_over(self) -> bool:
        """A lesson, and a mode with no turns, get all of the last turn's time."""
        now, table = self._board.now, self._board.game
        wait_s = ENDING_S if table and table.shows_ending else LAST_TURN_S
        self._ends_at = min(self._ends_at, now + wait_s)
        if now >= self._ends_at:
            return True
        if not isinstance(table, Table) or table.finished:
            return False
        if self._seat is None and table.match.seating.is_human(table.state.to_act):
            self._seat = table.state.to_act
        if table.clip and not table.clip.waits_for:
            return False
        return bool(table.state.to_act != (self._seat or CHANCE))

    def _rest(self, reason: Reason) -> None:
        self._board.show(
            screen := Resting(self._board.layout, reason, self._parents_held, self._relight)
        )
        if self._playing:
            screen.show_sign()

    def _relight(self) -> bool:
        if modes := self.night_lights():
            self.light(modes[0])
        return bool(modes)

    def _parents_held(self) -> None:
        """Without a PIN, the parents' two keys unlock the board, or add play time."""
        board, held_at = self._board, self._board.screen

        def lift() -> None:
            if board.screen is held_at:  # or the board has moved on meanwhile
                self._limits.lock(board.name, False)
                if self.reason:
                    self._limits.grant(EXTRA_PLAY_S)
                board.wake()

        board.services.unless_pin(lift)


def _is_calm(front: Play) -> bool:
    """Whether the lights show nothing that a person could miss."""
    if table := table_of(front):
        if "human" not in table.match.seating.players:
            return True
        if table.clip:
            return False
    return bool(front.invited()) and front.countdown() is None and not front.pressing
