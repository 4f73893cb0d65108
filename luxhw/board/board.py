"""One board, with no clock and no hardware: keys and the time go in, and frames come out.

In front is either the game or one of the board's own screens. The game's clock stands still
behind a screen, so that sleep and the menu never cost the players a sight of anything.
"""

import json
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from random import Random

from luxhw.board.feedback import Feedback
from luxhw.board.hints import Hints
from luxhw.board.keys import MENU_HOLD_S, Gesture, Gestures, layout_for
from luxhw.board.menu import Menu
from luxhw.board.menu_pages import top_page
from luxhw.board.saved_games import SavedGames
from luxhw.board.screens import Asleep, Screen, Trouble
from luxhw.board.selftest import SelfTest
from luxhw.board.services import Services
from luxhw.board.wind_down import WindDown
from luxhw.engine.game import Mode
from luxhw.engine.installed import modes_for
from luxhw.engine.lesson import Lesson
from luxhw.engine.play import FOUR_BUTTONS, KEYPAD, NO, Cue, Play
from luxhw.engine.rules import Json, Seating, View
from luxhw.errors import Refused
from luxhw.light.canvas import Canvas, Cell, Frame
from luxhw.light.colour import BLACK
from luxhw.messages import NOTHING, Message, say
from luxhw.store import SavedGame

log = logging.getLogger(__name__)

# An ending that has been on the lights for this long counts as seen.
ENDING_SEEN_S = 5.0
# After so many, nobody is there, and the lights go on hinting alone.
MOST_SPOKEN_HINTS = 2


class Board:
    """Only `key`, `tick` and `refresh` move its clock. All else happens at `now`."""

    def __init__(self, name: str, services: Services, rng: Random, now: float) -> None:
        self.name, self.services = name, services
        self.layout = layout_for(services.preferences.config.keys_of(name))
        self.real_keys = services.preferences.config.board(name).real_keys
        self.context = services.preferences.config.context(name, rng)
        self.lights_per_cell = services.preferences.config.matrix(name).lights_per_cell
        # Every mode for these keys, whether or not it fits the matrix.
        self.modes = modes_for(self.layout.keys)
        self.saved_games = SavedGames(name, self.modes, self.context, services.store)
        self.mode: Mode | None = next(iter(self.modes), None)
        self.game: Play | None = None
        self.screen: Screen | None = self._asleep(just_started=True)
        self.frame: Frame = b""
        self.faults = 0
        # `_zero` is when the clock of the play in front stood at 0.
        self.now = self._zero = self._active_at = now
        # Why the last press or action was refused, and how the board stood then.
        self._refusal: tuple[Message, object] = NOTHING, None
        self._cue: tuple[int, Cue | None] = 0, None
        self._ending_since: float | None = None
        self._gestures, self._feedback = Gestures(), Feedback(self.layout)
        self._hints, self.wind_down = Hints(self.layout), WindDown(self)
        # Whoever plays on the page needs no picture of a key.
        self._on_keys = True
        self._last_key = ""
        # The loop's way to hear of a change that another board has made to this one.
        self.changed: Callable[[], object] = lambda: None
        self._saved_revision = self._inputs = 0
        # From a random start, so that a page from before a restart is out of date too.
        self._fronts = rng.getrandbits(30)
        services.preferences.watchers.append(self._preferences_changed)
        services.give_up[name] = self._give_up
        try:
            if found := self.saved_games.at_start():
                self._take(*found)
        except Exception as error:
            self._caught(error)

    # Keys and the page.

    def key(self, key: str, down: bool, now: float) -> None:
        """The one way in for a press, from a pin, the keypad or the API."""
        self.tick(now)
        front = self._front
        try:
            if down:
                self._active_at, self._refusal, self._on_keys = now, (NOTHING, None), True
                if self.showing == "menu":  # where accept, accept, accept is the way to go
                    self.forget_taps()
                if front.acknowledges:
                    self._feedback.pressed(key, now)
                self._last_key = key
                self.wind_down.pressed()
                menu = self.layout.opens_menu(key) and self.screen is None
                hold_s = MENU_HOLD_S if menu else front.holds().get(self._meaning(key) or key)
                gesture = self._gestures.down(key, front.question(), now, hold_s)
            else:
                gesture = self._gestures.up(key, front.question(), now)
            self._deliver(gesture, key)
        except Exception as error:
            self._caught(error)

    def submit(self, action: str) -> None:
        """An action from the page. Raises `Refused`."""
        if self.screen is not None:
            self.wind_down.check()
            raise Refused(say("The game is not on the board. Resume it first."))
        self._active_at, self._refusal, self._on_keys = self.now, (NOTHING, None), False
        self._inputs += 1
        try:
            self._front.submit(action)
        except Exception as error:
            self._caught(error)
        if self.refusal:
            raise Refused(self.refusal)

    def played_on_page(self) -> None:
        """The last press came from a page, whose player needs no picture of a key."""
        self._on_keys = False
        self._inputs += 1

    def forget_taps(self) -> None:
        """The next press is surely meant, so it is never taken for half of a double tap."""
        self._gestures.forget_taps()

    def is_double_tap(self, key: str) -> bool:
        """Whether a tap of this key would be dropped now."""
        return self.showing != "menu" and self._gestures.is_double_tap(
            key, self._front.question(), self.now
        )

    def forget_keys(self) -> None:
        """For when their releases will never come."""
        try:
            for key in self._gestures.cancel():
                self._front.let_go(self._meaning(key) or key)
        except Exception as error:
            self._caught(error)

    # Going from one thing to another.

    def begin(self, mode: Mode, seating: Seating) -> None:
        self.wind_down.check()
        self.save()
        self._take(mode, self.saved_games.begin(mode, seating))
        self.show(None)

    def resume(self, mode: Mode) -> None:
        """Raises `Refused` if there is nothing to go on with."""
        self.wind_down.check()
        self.save()
        here = self.mode and self.mode.id == mode.id and not isinstance(self.game, Lesson)
        if not (here and self.game and not self.game.finished):
            self._take(mode, self.saved_games.resume(mode))
        self.show(None)

    def teach(self, mode: Mode) -> None:
        """Begins the mode's lesson. Its unfinished game waits."""
        self.wind_down.check()
        steps = mode.lesson(self.context)
        if not steps:
            raise Refused(say("{game} has no lesson.", game=mode.title))
        self.save()
        passed = partial(self.saved_games.lesson_passed, mode)
        self._take(mode, Lesson(steps, mode.resume, self.context, passed))
        self.show(None)

    def bring_back(self, mode: Mode, saved: SavedGame) -> None:
        """Resumes a game that a new one replaced. Raises `Refused` if it cannot be played."""
        self.wind_down.check()
        self.save()
        self._take(mode, self.saved_games.bring_back(mode, saved))
        self.show(None)

    def sleep(self) -> None:
        self.show(self._asleep())
        self._feedback.clear()

    def wake(self) -> None:
        self.wind_down.check()
        if self._can_go_on():
            self.show(None)
        else:
            self.open_menu()

    def open_menu(self) -> None:
        self.save()
        self.show(Menu(self.layout, top_page(self), self._leave_menu))

    def offers(self, mode: Mode) -> bool:
        """Four buttons must not lead a child into a game whose keys are only on the page."""
        return self.real_keys != FOUR_BUTTONS or set(mode.keys) <= set(FOUR_BUTTONS)

    def selftest(self) -> None:
        self.show(SelfTest(self.layout, self.real_keys))

    def show(self, screen: Screen | None) -> None:
        """Brings a screen to the front, or with None the game."""
        self.forget_keys()
        left, self.screen = self.screen, screen
        if left is not None:
            left.close()
        self._fronts += 1
        self._active_at, self._ending_since = self.now, None
        self._zero = self.now - self._front.now
        self._front.wake()

    # What the loop calls.

    def refresh(self, now: float, show: Callable[[Frame], None]) -> list[Cue]:
        """Does what is due, shows the frame if it has changed, and only then saves.

        Call it after anything that touches the board, and at `next_due`. Returns the new cues.
        """
        self.tick(now)
        if (frame := self._draw()) != self.frame:
            self.frame = frame
            show(frame)
        self.save()
        cues, self._front.cues = self._front.cues, []
        if cues:
            self._cue = self._cue[0] + 1, cues[-1]
        return cues

    def tick(self, now: float) -> None:
        self.now, self._front.now = now, now - self._zero
        try:
            for key, question in self._gestures.new_holds(now):
                if self.layout.opens_menu(key) or question == self._front.question():
                    self._deliver("hold", key)
            self._front.pressing = any(self._gestures.pending(now))
            revision = self._front.revision
            self._front.tick()
            if self._front.revision != revision:  # computers at play keep the board awake
                self._active_at = now
            self._follow()
            if (due := self._sleep_due()) is not None and now >= due:
                self.sleep()
            self.wind_down.follow()
        except Exception as error:
            self._caught(error)

    def work(self) -> bool:
        """A slice of the game's slow work. True while there is more."""
        try:
            if self.game is not None and self.game.work():
                return True
        except Exception as error:
            self._caught(error)
        self.saved_games.start_succeeded()
        return False

    def next_due(self) -> float | None:
        """`now` while animating, and None when only a key can change anything."""
        try:
            due = self._front.next_due()
            if (due is not None and due <= self._front.now) or any(
                self._gestures.pending(self.now)
            ):
                return self.now
            dues = (
                due and due + self._zero,
                self._feedback.next_due(self.now),
                self._hints.next_due(self.now),
                self._sleep_due(),
                self.wind_down.next_due(),
            )
            return min((due for due in dues if due is not None), default=None)
        except Exception as error:
            self._caught(error)
        return self.now

    def save(self) -> None:
        """Hands a changed game to the store."""
        if self.mode and self.game and self.game.revision != self._saved_revision:
            self._saved_revision = self.game.revision
            try:
                self.saved_games.save(self.mode, self.game)
            except Exception as error:
                self._caught(error)

    # What the page is told.

    @property
    def showing(self) -> str:
        """The name of the screen in front, or "game"."""
        return self.screen.name if self.screen else "game"

    @property
    def refusal(self) -> Message:
        """Why the last press or action was refused, until the next one or until play moves on."""
        reason, then = self._refusal
        return reason if reason and then == (self.version, self._front.question()) else NOTHING

    @property
    def version(self) -> str:
        """Changes whenever an action might come to mean something else."""
        return f"{self._fronts}.{self.game.revision if self.game else 0}"

    @property
    def stamp(self) -> object:
        """Changes whenever `view` may have."""
        try:
            said = self._cue[0], self.spoken(), self.wind_down.warning
            sound = self.services.preferences.config.sound
            return self.version, self._front.moment(), self._inputs, said, sound
        except Exception as error:
            self._caught(error)
            return self.stamp

    def invited(self) -> list[str]:
        """The keys that are worth a tap now, the likeliest first."""
        try:
            return list(self._front.invited())
        except Exception as error:
            self._caught(error)
            return []

    @property
    def is_hinting(self) -> bool:
        """Whether the lights are picturing a press, as nobody has made one."""
        return self._hints.is_picturing(self.now)

    def spoken(self) -> list[Message]:
        if warning := self.wind_down.spoken():
            return [warning]
        try:
            lines = list(self._front.spoken())
            if hints := self._spoken_hints:
                lines += [self._front.hint()] * hints
            return [line for line in lines if line]
        except Exception as error:
            self._caught(error)
            return []

    def view(self) -> Json:
        """`play` is the game's own view, also while a screen is in front of it."""
        try:
            play: View | None = self.game.view() if self.game else None
            front = self._front
            shown = self.screen.view() if self.screen else {"prompt": front.prompt()}
            invited, covered = list(front.invited()), front.scene().covers_board
        except Exception as error:
            self._caught(error)
            return self.view()
        number, cue = self._cue
        first = self.mode.keys[0] if self.mode and self.screen is None else self.layout.menu
        keys = FOUR_BUTTONS if first in FOUR_BUTTONS else KEYPAD
        return {
            **shown,
            "play": play,
            "version": self.version,
            "screen": self.showing,
            "game": self.mode and self.mode.game,
            "mode": self.mode and self.mode.id,
            "finished": bool(self.game and self.game.finished),
            "refusal": self.refusal,
            "warning": self.wind_down.warning,
            "resting": self.wind_down.resting,
            "invited": invited,
            "keys": keys,
            "keys_only_here": first not in self.real_keys,
            "covered": covered,
            "spoken": self.spoken(),
            "volume": self.services.preferences.config.sound.volume,
            "max_volume": self.services.preferences.config.sound.max_volume,
            "cue": cue and {"number": number, **asdict(cue)},
        }

    @property
    def _spoken_hints(self) -> int:
        return min(self._hints.begun(self.now), MOST_SPOKEN_HINTS)

    @property
    def _front(self) -> Play:
        front = self.screen or self.game
        assert front is not None
        return front

    def _draw(self) -> Frame:
        width, height, side = self.context.width, self.context.height, self.lights_per_cell
        if isinstance(self.screen, SelfTest):  # which is about single lights
            width, height, side = width * side, height * side, 1
        canvas = Canvas(width, height, side)
        try:
            front = self._front
            front.draw(canvas)
            asked = self._fronts, self._inputs, front.moment()
            self._hints.follow(front, asked, self.now, pictures=self._on_keys)
            self._hints.draw(canvas, front, self.now)
            self.wind_down.draw(canvas)
            self._feedback.draw(
                canvas, self.now, self._gestures.pending(self.now), front.press_colour
            )
        except Exception as error:
            self._caught(error)
            canvas.fill(BLACK)
            self._front.draw(canvas)
        return canvas.frame()

    def _asleep(self, just_started: bool = False) -> Asleep:
        def home() -> Iterable[Cell] | None:
            return self.modes[0].home(self.context) if self.modes else None

        return Asleep(self.layout, self.wake, home, just_started)

    def _sleep_due(self) -> float | None:
        if self.showing not in ("game", "menu"):  # the other screens end by themselves
            return None
        return self._active_at + self.services.preferences.config.play.sleep_minutes * 60

    def _preferences_changed(self) -> None:
        fresh = self.services.preferences.config.context(self.name, self.context.rng)
        self.context.sections, self.context.colourblind = fresh.sections, fresh.colourblind
        self._inputs += 1

    def _take(self, mode: Mode, game: Play) -> None:
        self._gestures.cancel()
        self.mode, self.game = mode, game
        self._saved_revision = game.revision
        for board, give_up in self.services.give_up.items():
            if board != self.name and not isinstance(game, Lesson):
                give_up(mode.id)

    def _give_up(self, mode_id: str) -> None:
        """Two boards would each save over the other's moves."""
        game = self.game if self.mode and self.mode.id == mode_id else None
        if game and not game.finished and not isinstance(game, Lesson):
            if self.screen is None:
                self.sleep()
            self.game = None
            self._inputs += 1
            self.changed()

    def _can_go_on(self) -> bool:
        mode = self.mode if self.game else None
        return mode is not None and (self.offers(mode) or self._last_key in mode.keys)

    def _leave_menu(self) -> None:
        if self._can_go_on() and not self.wind_down.reason:
            self.show(None)
        else:
            self.sleep()

    def _meaning(self, key: str) -> str | None:
        if self.mode and self.screen is None:
            return self.layout.in_game(key, self.mode.keys)
        return self.layout.in_menu(key) if self.showing == "menu" else key

    def _deliver(self, gesture: Gesture | None, key: str) -> None:
        self._inputs += 1
        if gesture == "hold" and self.layout.opens_menu(key) and self.screen is None:
            self.open_menu()
        elif gesture is not None:
            front, meaning = self._front, self._meaning(key)
            if meaning is None:
                raise Refused(say("This game is played with the four buttons."))
            {"tap": front.tap, "hold": front.hold, "let go": front.let_go}[gesture](meaning)
        self._follow()

    def _follow(self) -> None:
        """Goes where the play in front has asked to go."""
        front = self._front
        leave, front.leave = front.leave, None
        if front.shows_ending:
            if self._ending_since is None:
                self._ending_since = self.now
            if leave or self.now >= self._ending_since + ENDING_SEEN_S:
                self.saved_games.ending_seen()
        if leave == "sleep":
            self.sleep()
        elif leave == "menu":
            if isinstance(front, Lesson):
                self.game = None
            self.open_menu()

    def _caught(self, error: Exception) -> None:
        """Nothing that a game does can stop the board."""
        if isinstance(error, Refused):
            self._refusal = error.reason, (self.version, self._front.question())
            self._feedback.refused(self.now)
            self._front.cue(NO)
            return
        self.faults += 1
        game, self.game, saved = self.game, None, None
        with suppress(Exception):
            saved = json.dumps(game and game.saved())
        log.exception(
            "%s failed on the %s board at %s", self.mode and self.mode.title, self.name, saved
        )
        self._gestures.cancel()
        self.show(Trouble(say("Sorry, that went wrong. The game so far is saved.")))
