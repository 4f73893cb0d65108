"""One board, with no hardware: keys and the time go in, and frames come out.

In front is either the game or one of the board's own screens. The game's clock stands still
behind a screen, so that the players miss nothing during sleep or the menu.
"""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from math import inf
from random import Random

from luxhw.board.controls import Controls
from luxhw.board.hints import Hints
from luxhw.board.inputs import TakesInputs, a_request, an_input
from luxhw.board.keys import MENU_HOLD_S, layout_for
from luxhw.board.menu import Menu, MenuPage
from luxhw.board.menu_pages import open_first_page, top_page
from luxhw.board.saved_games import Kept, SavedGames
from luxhw.board.screens import Asleep, Screen, Trouble
from luxhw.board.selftest import SelfTest
from luxhw.board.services import Services
from luxhw.board.welcome import Welcome
from luxhw.board.wind_down import WindDown
from luxhw.engine.answers import wrong_answer
from luxhw.engine.game import Mode
from luxhw.engine.guard import GameFault, Guard, checked_frame
from luxhw.engine.installed import modes_for
from luxhw.engine.lesson import Lesson
from luxhw.engine.play import FOUR_BUTTONS, Cue, Play, has_news, revision, take_cues
from luxhw.engine.rules import Seating
from luxhw.errors import Refused
from luxhw.light.canvas import Canvas, Frame
from luxhw.messages import say, sentences, verbatim
from luxhw.store import SavedGame

log = logging.getLogger(__name__)

# An ending that has been on the lights for this long counts as seen.
ENDING_SEEN_S = 5.0
# While the lights move, the page is at most this far behind, whatever the play's `moment` says.
REFRESH_EVERY_S = 1.0


class Board(TakesInputs):
    def __init__(self, name: str, services: Services, rng: Random, clock: Callable[[], float]):
        self.name, self.services, self._clock = name, services, clock
        self._config = config = services.settings.config
        self.layout, self.real_keys = layout_for(config.keys_of(name)), config.board(name).real_keys
        self.context = config.context(name, rng)
        self.context.kept = partial(Kept, services.store)
        # Every mode for these keys, whether or not it fits the matrix.
        self.modes = modes_for(self.layout.keys)
        self.saved_games = SavedGames(name, self.modes, self.context, services)
        self.mode: Mode | None = next(iter(self.modes), None)
        self.game: Play | None = None
        self.screen: Screen | None = self._asleep(just_started=True)
        # What has the keys and the lights: the screen, the game, or its welcome.
        self.front: Play = self.screen
        self.frame: Frame = b""
        self.last_cue: Cue | None = None
        self.faults = self.cue_count = self._saved_revision = 0
        # `_zero` is when the clock of the play in front stood at 0.
        self.now = self._zero = self._active_at = self._shown_at = self._refreshed_at = clock()
        self._deadline = self._ending_since = inf
        self._moment: object = None
        # Whether anything is drawn over the play. If not, a beat skips the keys and the hints.
        self._has_marks = True
        self.controls, self.wind_down = Controls(self), WindDown(self)
        self.hints = Hints(self.layout)
        # Counts changes of the front. It starts at random, so a restart changes `version` too.
        self._fronts = rng.getrandbits(30)
        with Guard(loading=True):
            self.guarded(self._resume_last, None)

    @an_input
    def key(self, key: str, down: bool, at: float = inf, at_side: bool = False) -> None:
        """A press or a release. Only a pin knows its time. `at_side`: the key has its own side."""
        if down:
            self._active_at, self._shown_at = self.now, -inf
            self.wind_down.pressed()
        self.controls.key(key, down, min(at, self.now) - self._zero, at_side)
        self._follow()

    @a_request
    def submit(self, action: str) -> None:
        """An action from the page."""
        if self.screen is not None:
            self.wind_down.check()
            raise Refused(say("The game is not on the board. Resume it first."))
        self._active_at = self.now
        self.controls.submit(action)

    @an_input
    def played_on_page(self) -> None:
        self.controls.on_page = True

    @an_input
    def forget_keys(self) -> None:
        """Cancels held keys, for example after an unplug."""
        self.controls.cancel()

    @a_request
    def begin(self, mode: Mode, seating: Seating) -> None:
        self._play(mode, lambda: self.saved_games.begin(mode, seating))

    @a_request
    def resume(self, mode: Mode) -> None:
        here = self._unfinished() if self.mode is mode else None
        self._play(mode, lambda: here or self.saved_games.resume(mode))

    @a_request
    def bring_back(self, mode: Mode, saved: SavedGame) -> None:
        """Resumes a game that a new one replaced."""
        self._play(mode, lambda: self.saved_games.bring_back(mode, saved))

    @a_request
    def teach(self, mode: Mode) -> None:
        """Begins the mode's lesson. Its unfinished game stays saved."""
        if not (steps := mode.lesson(self.context)):
            raise Refused(say("{game} has no lesson.", game=mode.title))
        passed, side = partial(self.saved_games.learnt, mode), self.controls.menu_side
        self._play(mode, lambda: Lesson(steps, mode.resume, self.context, passed, side))

    @an_input
    def sleep(self) -> None:
        self.show(self._asleep())
        self.controls.feedback.clear()

    @a_request
    def wake(self) -> None:
        self.wind_down.check()
        self._go_on(otherwise=self.open_menu)

    @an_input
    def open_menu(self, page: MenuPage | None = None) -> None:
        pages = [top_page(self), *([page] if page else [])]
        menu = Menu(self.layout, pages, partial(self._go_on, otherwise=self.sleep))
        menu.experience = sum(map(self.saved_games.experience, self.modes))
        self.show(menu)

    def selftest(self) -> None:
        self.show(SelfTest(self.layout, self.real_keys))

    @an_input
    def show(self, screen: Screen | None) -> None:
        """Brings a screen to the front, or with None the game."""
        self.controls.cancel()
        left, self.screen = self.screen, screen
        if left is not None:
            left.close()
        self.front = screen or self.game or self.front
        if screen:
            screen.side = self.controls.menu_side
        elif self.is_new_to_mode:
            self.front.wake()
            choose = partial(open_first_page, self)
            side = self.controls.last_key if self.controls.at_side else ""
            self.front = Welcome(self.front, self.layout.accept, choose, side)
        self._fronts += 1
        self._active_at, self._shown_at, self._ending_since = self.now, self.now, inf
        self._zero = self.now - self.front.now
        self.front.wake()

    def refresh(self, send: Callable[[Frame], None]) -> list[Cue]:
        """Does all that is due, sends the frame if it is new, then saves. Returns the new cues."""
        self.guarded(self._catch_up, None)
        # After a fault, the second call draws the apology.
        self._send(self.guarded(self._draw, b"") or self._draw(), send)
        self.save()
        if cues := list(take_cues(self.front)):
            self.cue_count, self.last_cue = self.cue_count + 1, cues[-1]
        return cues

    def beat(self, send: Callable[[Frame], None]) -> float | None:
        """Only ticks, draws and sends. Returns when it is next due, or None if `refresh` is."""
        frame, due = self.guarded(self._beat, None) or (self.frame, None)
        self._send(frame, send)
        return due

    def next_due(self) -> float:
        """When to call `beat`: `now` while animating, and infinity if only an input can matter."""
        dues = self._sleep_due(), self.wind_down.next_due() or inf, self.hints.deadline(self.now)
        self._deadline = min(dues)
        return self.guarded(self._due, self.now)

    def work(self) -> bool:
        """Does a slice of the game's slow work. True while there is more."""
        if not (more := self.guarded(lambda: self.game is not None and self.game.work(), False)):
            self.saved_games.start_succeeded()
        return more

    def save(self) -> None:
        """Hands a changed game to the store."""
        if self.mode and self.game and revision(self.game) != self._saved_revision:
            self._saved_revision = revision(self.game)
            self._active_at = self.now  # computers at play keep the board awake
            self.guarded(partial(self.saved_games.save, self.mode, self.game), None)

    @property
    def is_new_to_mode(self) -> bool:
        """Whether the board wakes into a mode that nobody here has chosen or taken up."""
        return bool(self.mode and not (self.mode.players or self.saved_games.is_learnt(self.mode)))

    @property
    def showing(self) -> str:
        """The name of the screen in front, or "game"."""
        return self.screen.name if self.screen else "game"

    @property
    def version(self) -> str:
        """Changes whenever an action might come to mean something else."""
        return f"{self._fronts}.{revision(self.game) if self.game else 0}"

    def offers(self, mode: Mode) -> bool:
        """Four buttons must not lead a child into a game whose keys are only on the page."""
        return self.real_keys != FOUR_BUTTONS or set(mode.keys) <= set(FOUR_BUTTONS)

    def _tick(self) -> None:
        self.now = now = self._clock()
        self.front.now = now - self._zero
        if self._has_marks:
            self.controls.tick()
        self.front.tick()

    def _beat(self) -> tuple[Frame, float] | None:
        self._tick()
        if self.now >= self._refreshed_at + REFRESH_EVERY_S or has_news(self.front, self._moment):
            return None
        due = self._due()
        return (self._paint(), due) if due < self._deadline else None  # or all is still again

    def _catch_up(self) -> None:
        self._has_marks = True
        if (config := self.services.settings.config) is not self._config:
            self._config, fresh = config, config.context(self.name, self.context.rng)
            vars(self.context).update(vars(fresh), kept=self.context.kept)
        if self.mode and self._unfinished() and self.saved_games.is_on_another_board(self.mode.id):
            if self.screen is None:
                self.sleep()
            self.game = None  # or each board would save over the other's moves
        self._tick()
        self._follow()
        if self.now >= self._sleep_due():
            self.sleep()
        self.wind_down.follow()

    def _follow(self) -> None:
        """Goes where the play in front has asked to go."""
        if isinstance(self.front, Welcome) and self.front.is_over:
            self.front = self.front.game
        front = self.front
        leave, front.leave = front.leave, None
        if front.shows_ending:
            self._ending_since = min(self._ending_since, self.now)
            if leave or self.now >= self._ending_since + ENDING_SEEN_S:
                self.saved_games.ending_seen()
        # A game that fell asleep as soon as it woke would leave no time to hold the menu key.
        if leave == "sleep" and (self.screen or self.now > self._shown_at + 2 * MENU_HOLD_S):
            self.sleep()
        elif leave:
            self.open_menu()
            if isinstance(front, Lesson):
                self.game = None
        self.controls.drop_stale_refusal()

    def _draw(self) -> Frame:
        self._moment, self._refreshed_at = (revision(self.front), self.front.moment()), self.now
        asked = self._fronts, self._inputs, self._moment
        self.hints.follow(self.front, asked, self.now, not self.controls.on_page)
        return self._paint()

    def _paint(self) -> Frame:
        context, screen = self.context, self.screen
        width, height, side = context.width, context.height, context.lights_per_cell
        if screen and isinstance(screen, SelfTest):  # which is about single lights
            width, height, side = width * side, height * side, 1
        canvas = Canvas(width, height, side)
        if screen and screen.faces_side:
            with canvas.facing(screen.side) as seen:
                screen.draw(seen)
        else:
            self.front.draw(canvas)
        if self._has_marks:
            self.hints.draw(canvas, self.front, self.now)
            self.wind_down.draw(canvas)
            self.controls.draw(canvas)
        return checked_frame(canvas)

    def _send(self, frame: Frame, send: Callable[[Frame], None]) -> None:
        if frame != self.frame:
            self.frame = frame
            send(frame)

    def _due(self) -> float:
        now, front, due = self.now, self.front, self._deadline
        if self._has_marks:
            dues = self.controls.next_due(), self.hints.next_due(now)
            marks = [each for each in dues if each is not None]
            self._has_marks, due = bool(marks), min([due, *marks])
        if (own := front.next_due()) is None:
            return due
        return now if own <= front.now else min(due, own + self._zero)

    def _sleep_due(self) -> float:
        if self.showing not in ("game", "menu"):  # the other screens end by themselves
            return inf
        return self._active_at + self._config.play.sleep_minutes * 60

    def _asleep(self, just_started: bool = False) -> Asleep:
        home = partial(self.modes[0].home, self.context) if self.modes else list
        return Asleep(self.layout, self.wake, home, just_started)

    def _unfinished(self) -> Play | None:
        game = self.game
        return None if game is None or game.finished or isinstance(game, Lesson) else game

    def _play(self, mode: Mode, make: Callable[[], Play]) -> None:
        if mode not in self.wind_down.night_lights():
            self.wind_down.check()
            if self.saved_games.is_hidden(mode):
                raise Refused(say("A parent has hidden {game}.", game=mode.title))
        if mode.night_light:
            self.wind_down.light(mode)
            return
        self.save()
        self._take(mode, make())
        if not mode.players:
            self.saved_games.learnt(mode)
        self.show(None)

    def _resume_last(self) -> None:
        if last := self.saved_games.at_start():
            self._take(*last)

    def _take(self, mode: Mode, game: Play) -> None:
        self.controls.cancel()
        self.mode, self.game, self._saved_revision = mode, game, revision(game)

    def _go_on(self, otherwise: Callable[[], None]) -> None:
        mode = self.mode if self.game and not self.wind_down.reason else None
        has_keys = mode and (self.offers(mode) or self.controls.last_key in mode.keys)
        if has_keys and mode in self.saved_games.shown:
            self.show(None)
        else:
            otherwise()

    def _recover(self, fault: GameFault) -> None:
        game, self.game, self.last_cue, state, advice = self.game, None, None, "", ""
        with suppress(GameFault), Guard():
            if game and not fault.hung:
                state = f" at {json.dumps(saved)}" if (saved := game.saved()) else ""
                advice = wrong_answer(game)
        where = f"{self.name} board{state}. {advice}" if advice else f"{self.name} board{state}"
        log.error("A game failed on the %s", where, exc_info=fault.__cause__)
        self.faults += 1
        self.controls.forget()
        mistake = sentences(verbatim(advice), fault.problem) if advice else fault.problem
        self.show(Trouble(mistake, inf) if self.services.shows_mistakes else Trouble())
