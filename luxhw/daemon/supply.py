"""Dims the lights after a dip in the Pi's supply, and pauses play while they could turn white.

That can happen if heat or low voltage slows the clock that times them: see `pi/coreclock.py`.
"""

import asyncio
import logging
import select
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from math import inf

from luxhw.board.paused import DIMMED_BY_DIP, DIMMED_BY_HEAT, Paused
from luxhw.daemon.crashes import boot_id
from luxhw.daemon.runner import Runner
from luxhw.errors import Problem, Refused
from luxhw.hardware.pi import sensors
from luxhw.hardware.speaker.speaker import Speaker
from luxhw.hardware.timer import Timer
from luxhw.messages import say
from luxhw.store import Note, Store

log = logging.getLogger(__name__)

# The last boot in which the supply dipped.
LAST_DIP = Note[str | None]("supply dipped in boot", str | None, None, backed_up=False)
DIPPED = Problem(
    say("The Pi's voltage has dipped since power-on, which can crash it and harm the card."),
    sensors.MORE_POWER,
    "dipped",
)
WEAK = Problem(DIMMED_BY_DIP, kind="dimmed")
WARM = Problem(DIMMED_BY_HEAT, sensors.MORE_AIR, "warm")

LOOK_EVERY_S = 2.0
# Each step leaves this share of the light. A dip takes one step, and another every STEP_S.
STEP_SHARE, MOST_STEPS, STEP_S = 0.6, 4, 5.0
# The voltage must be good for PAUSE_S before play goes on, and for CALM_S before a step is undone.
# Both double with every step ever taken, so that a weak supply settles and does not flicker.
PAUSE_S, CALM_S, MOST_DOUBLINGS = 3.0, 300.0, 5
# The Pi must cool by this much before dimming or darkness ends.
COOLER_DEGREES = 5


class SupplyWatch:
    """Keeps its findings in `warnings`. While all is well and the boards sleep, it has no timer."""

    def __init__(
        self,
        runners: Mapping[str, Runner],
        speaker: Speaker,
        store: Store,
        warnings: dict[str, Problem],
        pi_sensors: sensors.Sensors,
    ) -> None:
        self._runners, self._speaker, self._store = runners.values(), speaker, store
        self._warnings, self._sensors = warnings, pi_sensors
        # The board whose LEDs could turn white, if there is one.
        self._at_risk = next((r for r in self._runners if r.hardware.clock_may_slow), None)
        self._loop = asyncio.get_running_loop()
        self._timer = Timer(self.look)
        self._steps = self._steps_ever = 0
        self._low_at = self._stepped_at = -inf
        self._warm = self._hot = self._polling = False
        self._pause: Problem | None = None

    def start(self, exits: ExitStack) -> None:
        if self._store.get(LAST_DIP) == boot_id():
            self._warn("supply", DIPPED)
        if self._at_risk:
            self._at_risk.watchers.add(self._board_changed)
        if self._sensors.alarm:
            with suppress(OSError):
                alarm = exits.enter_context(self._sensors.alarm.open("rb", buffering=0))
                alarm.read(2)
                # The kernel flags a change as urgent data, and the loop waits only for plain data.
                changes = exits.enter_context(select.epoll())
                changes.register(alarm, select.EPOLLPRI)

                def changed() -> None:
                    changes.poll(0)
                    alarm.seek(0)
                    alarm.read(2)  # which clears the flag
                    self.look(dipped=True)  # though the dip may be over by now

                self._loop.add_reader(changes, changed)
                exits.callback(self._loop.remove_reader, changes)
        exits.callback(self._timer.cancel)
        self.look()

    def look(self, dipped: bool = False) -> None:
        """Reads the sensors, acts on them, and sets the time of the next look."""
        now, low = self._loop.time(), dipped or self._sensors.voltage_is_low()
        if low:
            self._count_dip(now)
        patience = 2 ** min(self._steps_ever - 1, MOST_DOUBLINGS)
        if self._steps and now >= max(self._low_at, self._stepped_at) + CALM_S * patience:
            self._steps, self._stepped_at = self._steps - 1, now
        if self._at_risk:
            degrees = self._sensors.degrees()
            self._warm = degrees >= sensors.DIM_DEGREES - COOLER_DEGREES * self._warm
            self._hot = degrees >= sensors.DARK_DEGREES - COOLER_DEGREES * self._hot
            weak = now < self._low_at + PAUSE_S * patience
            self._pause = sensors.TOO_HOT if self._hot else sensors.TOO_WEAK if weak else None
        self._act()
        self._polling = bool(low or self._warm or self._pause or self._is_awake())
        self._timer.after(LOOK_EVERY_S if self._polling else CALM_S if self._steps else inf)

    def _count_dip(self, now: float) -> None:
        if now >= min(self._low_at, self._stepped_at) + STEP_S:
            self._steps, self._stepped_at = min(self._steps + 1, MOST_STEPS), now
            self._steps_ever += 1
        self._low_at = now
        if self._warn("supply", DIPPED):
            self._store.put(LAST_DIP, boot_id())  # so that a restart still warns

    def _act(self) -> None:
        for runner in self._runners:
            share = STEP_SHARE**self._steps
            if runner is self._at_risk:
                share *= 0 if self._pause else STEP_SHARE if self._warm else 1
                self._pause_or_resume(runner)
            runner.dim(share)
        dimmed = WARM if self._warm else WEAK if self._steps else None
        if self._warn("lights", self._pause or dimmed):  # a paused board speaks for itself
            self._speaker.speak("supply", [dimmed.cause] if dimmed and not self._pause else [])

    def _pause_or_resume(self, runner: Runner) -> None:
        board = runner.board
        if board.showing not in (("game", "menu") if self._pause else ("paused",)):
            return
        if self._pause:
            board.show(Paused(self._pause.cause))
        else:
            try:
                board.wake()
            except Refused:  # play time has run out meanwhile
                board.sleep()

    def _is_awake(self) -> bool:
        return self._at_risk is not None and self._at_risk.board.showing != "asleep"

    def _board_changed(self) -> None:
        """Looks at once when the board wakes, or when someone resumes a paused game."""
        if self._is_awake() and (self._pause or not self._polling):
            self._loop.call_soon(self.look)

    def _warn(self, topic: str, problem: Problem | None) -> bool:
        """Sets or clears the topic's warning, and returns whether it has changed."""
        if self._warnings.get(topic) == problem:
            return False
        self._warnings.pop(topic, None)
        if problem:
            log.warning("%s", self._warnings.setdefault(topic, problem))
        return True
