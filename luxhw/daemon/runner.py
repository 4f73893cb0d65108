"""Joins a board to its hardware and to the loop's clock."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial
from math import inf

from luxhw.board.board import Board
from luxhw.board.screens import Asleep
from luxhw.board.view import invited_keys, spoken_now
from luxhw.engine.play import Cue
from luxhw.engine.rules import Json
from luxhw.hardware.assembly import Hardware
from luxhw.hardware.cures import OFFER
from luxhw.hardware.speaker.speaker import Speaker
from luxhw.light.canvas import Frame
from luxhw.light.output import OutputStage
from luxhw.messages import Message

log = logging.getLogger(__name__)

# A game's slow work comes in bursts, with real sleep between. A loop that only polled would take
# the interpreter back too quickly for the threads that bring a press and send a frame.
WORK_BURST_S = 0.0005
WORK_REST_S = 0.001
# Sound follows its frame by this much, so that the thread that sends the frame goes first.
SOUND_AFTER_S = 0.002
# A timer may fire a shade early, and must not then be set for the same beat again.
_EARLY_BEATS = 0.01
# The loop rounds its waits up to a millisecond, during which the wire would stand idle.
_DRAW_AHEAD_S = 0.001


class Runner:
    def __init__(
        self, board: Board, hardware: Hardware, speaker: Speaker, health_changed: Callable[[], None]
    ) -> None:
        self.board, self.hardware = board, hardware
        # Called after each refresh and each new frame. They must be quick.
        self.watchers: set[Callable[[], None]] = set()
        # Until this count moves, only the frame can have changed.
        self.refreshes = 0
        self._loop = asyncio.get_running_loop()
        self._speaker = speaker
        self._spoken: list[Message] = []
        self._health_changed = health_changed
        self._settings = board.services.settings
        self._matrix = self._settings.config.matrix(board.name)
        self._on_sides = board.services.settings.config.board(board.name).buttons_on_sides
        self._output, self._share = OutputStage(self._matrix), 1.0
        self._timer: asyncio.Handle | None = None
        self._worker: asyncio.Handle | None = None
        self._fault: object = None
        self._starting = self._stopped = self._is_stale = False
        self._pressing = {key: asyncio.Lock() for key in board.layout.keys}

    def start(self) -> None:
        self.board.services.watchers.append(self._refresh_soon)
        self._starting = True
        self.hardware.start(self)
        # A key that is reported before the loop's next turn was down at power-on.
        self._loop.call_soon(setattr, self, "_starting", False)
        self.health_changed()
        self.refresh()

    def stop(self) -> None:
        self._stopped = True
        self.board.save()

    def now(self) -> float:
        return self._loop.time()

    def key(self, key: str, down: bool, at: float = inf, on_page: bool = False) -> None:
        board = self.board
        if not self._starting:
            board.key(key, down, at, at_side=self._on_sides and not on_page)
        elif (
            down
            and board.layout.in_menu(key) == board.layout.selftest
            and isinstance(board.screen, Asleep)
        ):
            board.selftest()
        self.refresh()  # at once, for speed

    async def press(self, key: str, hold_s: float = 0) -> None:
        """A tap or a hold from the API. Returns after the release."""
        async with self._pressing[key]:
            self.key(key, True, on_page=True)
            try:
                release = self.now() + hold_s
                while (left := release - self.now()) > 0:  # a timer may fire a shade early
                    await asyncio.sleep(left)
            finally:
                self.key(key, False, on_page=True)

    def health_changed(self) -> None:
        health = self.hardware.health
        if health.fault != self._fault:
            if health.fault:
                level = logging.INFO if health.fault.kind == OFFER else logging.ERROR
                log.log(level, "%s: %s", self.board.name, health.fault)
            elif health.connected:
                log.info("%s: working again.", self.board.name)
            self._fault = health.fault
        if not health.connected:
            self.board.forget_keys()
        self._health_changed()
        self._refresh_soon()

    def refresh(self) -> None:
        """Brings the lights up to date, and then the lamps, the speaker and the page."""
        if self._stopped:
            return
        board, self._is_stale = self.board, False
        if (matrix := self._settings.config.matrix(board.name)) is not self._matrix:
            self._matrix, self._output, board.frame = matrix, OutputStage(matrix, self._share), b""
        cues = board.refresh(partial(self._show, urgent=True))
        self.hardware.set_power(board.screen.led_power if board.screen else "on")
        self._schedule(board.next_due())
        self._worker = self._worker or self._loop.call_later(WORK_REST_S, self._work)
        self._loop.call_later(SOUND_AFTER_S, self._sound, cues)
        if lamps := self.hardware.lamps:
            lamps.invite(() if board.showing == "asleep" else invited_keys(board))
        self.refreshes += 1
        self._notify()

    def dim(self, share: float) -> None:
        """Leaves this share of the light and of the current limit, to spare the supply."""
        if share != self._share:
            self._output, self._share = OutputStage(self._matrix, share), share
            self.board.frame = b""  # so that the same picture is sent again
            self._refresh_soon()

    def status(self) -> Json:
        board, health = self.board, self.hardware.health
        return {
            "game": board.mode and board.mode.game,
            "mode": board.mode and board.mode.id,
            "screen": board.showing,
            "locked": board.services.limits.is_locked(board.name),
            "resting": board.wind_down.resting,
            "connected": health.connected,
            "fault": health.fault,
            "hardware": dict(health.facts),
            "width": self._matrix.width,
            "height": self._matrix.height,
            "lights_per_cell": self._matrix.lights_per_cell,
            "keys": list(board.layout.keys),
            "brightness": self._matrix.brightness,
            "milliamps": self._output.milliamps if health.connected else 0,
            "max_milliamps": self._matrix.max_milliamps,
            "limiting": health.connected and self._output.limited,
            "game_faults": board.faults,
        }

    def _show(self, frame: Frame, urgent: bool = False) -> None:
        screen = self.board.screen
        self.hardware.lights.show((screen and screen.wire) or self._output.encode(frame))
        if urgent:  # or saving would come between a press and its lights
            self.hardware.hand_over()
        self._notify()

    def _sound(self, cues: list[Cue]) -> None:
        board, speaker = self.board, self._speaker
        speaker.set_volume(self._settings.config.sound.volume)
        speaker.set_awake(board.name, board.showing != "asleep")
        for cue in cues:
            speaker.cue(board.name, cue.notes, cue.note_s, cue.timbre)
        if self._spoken != (spoken := spoken_now(board)):
            self._spoken = spoken
            speaker.speak(board.name, spoken)

    def _refresh_soon(self) -> None:
        """Not at once, because the change may still be under way."""
        self._is_stale = True
        self._loop.call_soon(self._refresh_if_stale)

    def _refresh_if_stale(self) -> None:
        if self._is_stale:
            self.refresh()

    def _beat(self) -> None:
        self._timer = None
        if self._stopped or self._is_stale or (due := self.board.beat(self._show)) is None:
            self.refresh()
        else:
            self._schedule(due)

    def _schedule(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        now, fps = self.board.now, self._settings.config.play.fps
        if due <= now:  # frames keep to a fixed beat, so that a late one delays no other
            due = int(now * fps + 1 + _EARLY_BEATS) / fps
        # A frame drawn long before the wire is free might never be sent.
        due = max(due, now + self.hardware.lights_busy_s - _DRAW_AHEAD_S)
        self._timer = self._loop.call_at(due, self._beat) if due < inf else None

    def _work(self, has_worked: bool = False) -> None:
        until = time.monotonic() + WORK_BURST_S
        while not self._stopped and self.board.work():
            has_worked = True
            if time.monotonic() >= until:
                self._worker = self._loop.call_later(WORK_REST_S, self._work, True)
                return
        self._worker = None
        if has_worked:  # the next beat shows what came of it
            self._is_stale = True
            self._schedule(self.board.now)

    def _notify(self) -> None:
        for watcher in tuple(self.watchers):
            watcher()
