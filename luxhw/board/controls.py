"""Passes a board's keys to the play in front, and shows each press and refusal on the lights."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Protocol

from luxhw.board.feedback import Feedback
from luxhw.board.keys import MENU_HOLD_S, Gesture, Gestures, KeyLayout
from luxhw.board.screens import Asleep, Screen
from luxhw.engine.game import Mode
from luxhw.engine.guard import check_showable
from luxhw.engine.lesson import Lesson, table_of
from luxhw.engine.play import FOUR_BUTTONS, NO, Play
from luxhw.engine.table import Table
from luxhw.errors import Refused
from luxhw.light.canvas import Canvas
from luxhw.messages import NOTHING, Message, say

LONGEST_MENU_HOLD_S = 5.0
# The share of a hold that shows no mark, in a real-time game or one that marks no press.
UNMARKED_SHARE = 0.3


class ControlsHost(Protocol):
    """What the controls need of their board."""

    layout: KeyLayout
    mode: Mode | None
    screen: Screen | None
    front: Play
    now: float

    @property
    def showing(self) -> str: ...
    @property
    def version(self) -> str: ...
    def open_menu(self) -> None: ...


class Controls:
    def __init__(self, board: ControlsHost) -> None:
        self._board, self._layout = board, board.layout
        self.gestures, self.feedback = Gestures(), Feedback(board.layout)
        self.last_key = ""
        # The keys whose `key_down` the play in front has had, each with its meaning there.
        self._down: dict[str, str] = {}
        # Whether the last move came from the page, whose player needs no picture of a key.
        self.on_page = False
        # Whether the last press was on a button that has a side of the board to itself.
        self.at_side = False
        # The side that the menu faces, or "" if none is known.
        self.menu_side = ""
        # Why the last press or action was refused, until the next one or until play moves on.
        self.refusal: Message = NOTHING
        self._refused_at: object = None

    def key(self, key: str, down: bool, at: float, at_side: bool) -> None:
        """`at` is the time of the edge, on the clock of the play in front."""
        board, front, now = self._board, self._board.front, self._board.now
        if not down:
            if meaning := self._down.pop(key, None):
                self._show_if_refused(partial(front.key_up, meaning, at))
            self._deliver(self.gestures.up(key, self._question(), now), key)
            return
        self.last_key, self.refusal, self.on_page = key, NOTHING, False
        self.at_side = at_side and key in FOUR_BUTTONS
        if not self.at_side:
            self.menu_side = ""
        elif isinstance(front, Table) and front.match.seating.sides:
            self.menu_side = front.match.facing(front.busy)
        if board.showing == "menu":  # where pressing accept again and again is normal
            self.gestures.forget_taps()
        if front.acknowledges:
            self.feedback.pressed(key, now)
        if (meaning := self._meaning(key)) and key not in self._down:
            self._down[key] = meaning
            self._show_if_refused(partial(front.key_down, meaning, at))
        hold_s = front.holds().get(meaning or key)
        if self._opens_menu(key):
            hold_s = min(max(hold_s or 0, MENU_HOLD_S), LONGEST_MENU_HOLD_S)
        self._deliver(self.gestures.down(key, self._question(), now, hold_s), key)

    def submit(self, action: str) -> None:
        self.refusal, self.on_page = NOTHING, True
        self._show_if_refused(partial(self._board.front.submit, action))
        if self.refusal:
            raise Refused(self.refusal)

    def is_double_tap(self, key: str) -> bool:
        """Whether a tap of this key would be dropped now."""
        board = self._board
        question = self._question()
        return board.showing != "menu" and self.gestures.is_double_tap(key, question, board.now)

    def tick(self) -> None:
        board = self._board
        for key, question in self.gestures.new_holds(board.now):
            if self._opens_menu(key) or question == self._question():
                self._deliver("hold", key)
        board.front.pressing = any(self.gestures.pending(board.now))

    def cancel(self) -> None:
        """Ends every hold. Keys that are down mean nothing until they are pressed again."""
        front = self._board.front
        self.gestures.cancel()
        while self._down:
            with suppress(Refused):
                front.key_up(self._down.popitem()[1], front.now)

    def forget(self) -> None:
        """As `cancel`, but tells the play nothing, because it has failed."""
        self.gestures.cancel()
        self._down.clear()
        self.refusal = NOTHING

    def drop_stale_refusal(self) -> None:
        if self.refusal and self._refused_at != self._situation():
            self.refusal = NOTHING

    def draw(self, canvas: Canvas) -> None:
        now, front = self._board.now, self._board.front
        holding = [*self.gestures.pending(now)]
        if holding and (not front.acknowledges or type(front).key_down is not Play.key_down):
            holding = [(key, share) for key, share in holding if share > UNMARKED_SHARE]
        self.feedback.draw(canvas, now, holding, front.press_colour)

    def next_due(self) -> float | None:
        now = self._board.now
        return now if any(self.gestures.pending(now)) else self.feedback.next_due(now)

    def _question(self) -> object:
        """Changes when a key would come to mean something else. Only a table or a screen asks."""
        front = self._board.front
        if table := table_of(front):
            stage = isinstance(front, Lesson) and front.stage()
            return stage, table.turn(), table.busy, table.clip and table.clip.waits_for
        return front.question() if isinstance(front, Screen) else None

    def _situation(self) -> object:
        return self._board.version, self._question()

    def _opens_menu(self, key: str) -> bool:
        """Whether a hold of this key opens the menu, or turns it."""
        board = self._board
        if self._layout.opens_menu(key) and board.screen is None:
            return True
        # Any side's button will do, except where a press must count before its release.
        if board.showing == "asleep":
            return (
                self.at_side and isinstance(board.screen, Asleep) and key not in self._layout.wake
            )
        is_unhurried = bool(table_of(board.front)) or board.showing in ("menu", "joining")
        return self.at_side and is_unhurried and key not in board.front.holds()

    def _meaning(self, key: str) -> str | None:
        board = self._board
        if board.mode and board.screen is None:
            return self._layout.in_game(key, board.mode.keys)
        return self._layout.in_menu(key) if board.showing == "menu" else key

    def _deliver(self, gesture: Gesture | None, key: str) -> None:
        def deliver() -> None:
            if (meaning := self._meaning(key)) is None:
                raise Refused(say("This game is played with the four buttons."))
            front = self._board.front
            (front.tap if gesture == "tap" else front.hold)(meaning)

        if gesture == "hold" and self._opens_menu(key):
            self.menu_side = key if self.at_side else ""
            if self._board.screen and self._board.showing == "menu":
                self._board.screen.side = self.menu_side
            else:
                self._board.open_menu()
        elif gesture:
            self._show_if_refused(deliver)

    def _show_if_refused(self, move: Callable[[], None]) -> None:
        try:
            move()
        except Refused as refusal:
            check_showable(refusal.problem)
            self.refusal, self._refused_at = refusal.reason, self._situation()
            self.feedback.refused(self._board.now)
            self._board.front.cue(NO)
