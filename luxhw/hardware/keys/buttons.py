"""Buttons between a pin and ground, read through gpiozero and debounced on the loop."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from math import inf
from typing import Any

from gpiozero import InputDevice

from luxhw.errors import Problem
from luxhw.hardware.keys.pin_devices import PinDevices
from luxhw.hardware.parts import Health, Listener
from luxhw.hardware.settings import ForestSettings
from luxhw.messages import say

# The loop's timers round up to a whole millisecond, so a shorter wait is made by looking again.
_SHORTEST_TIMER_S = 0.0005
# A press dates from its first touch, if the contact bounces for no longer than this.
_BOUNCE_S = 0.005
_CHIP_GONE = Problem(
    say("The GPIO chip has gone, so the buttons cannot be read."), say("If it stays away, reboot.")
)


class Debouncer:
    """Turns a contact's noisy, bouncing edges into presses and releases, with no clock of its own.

    A press counts once the contact has stayed closed for `noise_s`, which no spike does.

    It ends once the contact has stayed open, but for spikes, for `settle_s`. So neither bounce nor
    a wobbling finger doubles a press, and the briefest tap is kept.
    """

    def __init__(self, settle_s: float, noise_s: float = 0) -> None:
        self.down = False
        # What the last edge said.
        self.closed = False
        self._settle_s, self._noise_s = settle_s, noise_s
        # When the contact will have been open for long enough; never, while it is held closed.
        self._settled_at = -inf
        # When the contact closed, for as long as that may still turn out to be a spike.
        self._unproven_at: float | None = None
        self._touched_at = -inf
        # When the last press (True) and the last release (False) began.
        self.began_at = {True: -inf, False: -inf}

    @property
    def due(self) -> float | None:
        """When to call `settle`, if no edge comes first."""
        if self._unproven_at is not None:
            return self._unproven_at + self._noise_s
        return self._settled_at if self.down and self._settled_at < inf else None

    def edge(self, closed: bool, at: float) -> list[bool]:
        """The changes to report, in order: True for a press, False for a release."""
        changes = self.settle(at)
        self.closed = closed
        self._unproven_at = at if closed else None
        if not closed:
            self._settled_at = min(self._settled_at, at + self._settle_s)
        elif at > self._touched_at + min(_BOUNCE_S, self._settle_s):
            self._touched_at = at
        return changes + self.settle(at)

    def edges_lost(self) -> None:
        """Forgets the last closing, since the edge that ended it may be among those lost."""
        self._unproven_at = None

    def settle(self, now: float) -> list[bool]:
        changes = []
        closed_at = self._unproven_at
        if self.down and (now if closed_at is None else closed_at) >= self._settled_at:
            self.down, self.began_at[False] = False, self._settled_at - self._settle_s
            changes.append(False)
        if closed_at is not None and now >= closed_at + self._noise_s:
            # By the edge's own time, so that bounce which arrives after its release is no press.
            if closed_at >= self._settled_at:
                self.down, self.began_at[True] = True, self._touched_at
                changes.append(True)
            self._unproven_at, self._settled_at = None, inf
        return changes


class ButtonPad(PinDevices):
    table, name = "forest.buttons", say("The button on {pin}")

    def __init__(self, settings: ForestSettings) -> None:
        super().__init__(settings.buttons.pins, mock=settings.buttons_driver == "mock")
        self._settings = settings
        self._timer: asyncio.Handle | None = None

    @property
    def health(self) -> Health:
        return Health(self.fault is None, self.fault, {"buttons": self._settings.buttons_driver})

    def start(self, listener: Listener) -> None:
        super().start(listener)
        if any(button.debouncer.due for button in self.devices.values()):
            # Waited for here: only a key reported during the start counts as held at power-on.
            time.sleep(self._settings.buttons.noise_us / 1e6)
        self._plan()

    def _open(self, key: str, pin: int) -> "Button":
        settings = self._settings.buttons
        settle_s = settings.debounce_ms / 1000
        with ExitStack() as undo:
            device = undo.enter_context(InputDevice(pin, pull_up=True, pin_factory=self._factory))
            button: Button
            if self._mock:  # no wire, so no noise
                button = MockButton(device, Debouncer(settle_s), self._plan)
            else:
                button = Button(device, Debouncer(settle_s, settings.noise_us / 1e6), self._plan)
                device.pin.when_chip_gone = partial(self._start_over, _CHIP_GONE)
            undo.pop_all()
        return button

    def _plan(self) -> None:
        """Sets the time of the next `_report`."""
        if self._timer:
            self._timer.cancel()
        due = min((button.due for button in self.devices.values()), default=inf)
        if (wait_s := due - time.monotonic()) < _SHORTEST_TIMER_S:
            self._timer = self._loop.call_soon(self._report)
        elif due < inf:
            self._timer = self._loop.call_later(wait_s, self._report)

    def _report(self) -> None:
        """Judges all buttons at one moment, since a busy loop reads their pins in any order."""
        now, buttons = time.monotonic(), self.devices.items()
        changes = [(at, key, down) for key, button in buttons for at, down in button.settle(now)]
        for at, key, down in sorted(changes, key=lambda change: change[0]):
            if key in self.devices:  # or the chip has gone meanwhile
                self._listener.key(key, down, at)
        self._plan()


class Button:
    """Not gpiozero's `Button`: that wakes a thread ten times a second, and delays each press."""

    def __init__(self, device: Any, debouncer: Debouncer, moved: Callable[[], None]) -> None:
        self.pin, self.debouncer = device.pin, debouncer
        self._device, self._moved = device, moved
        self._loop = asyncio.get_running_loop()
        # The time and direction of each change that `settle` has yet to give.
        self._changes: list[tuple[float, bool]] = []
        self.pin.when_edges_lost = debouncer.edges_lost
        self.pin.when_changed = self._changed
        if device.is_active:  # it was down before its pin was opened, so it has had no edge
            self._edge(True, time.monotonic())

    @property
    def due(self) -> float:
        """When to call `settle`."""
        return -inf if self._changes else self.debouncer.due or inf

    def settle(self, now: float) -> list[tuple[float, bool]]:
        if not self._device.closed:
            self._catch_up(now)
            self._keep(self.debouncer.settle(now))
        changes, self._changes = self._changes, []
        return changes

    def close(self) -> None:
        self.pin.when_changed = None
        self._device.close()

    def _changed(self, at: float, state: int) -> None:
        self._edge(not state, at)

    def _edge(self, closed: bool, at: float) -> None:
        self._keep(self.debouncer.edge(closed, at))
        self._moved()

    def _keep(self, changes: list[bool]) -> None:
        self._changes += [(self.debouncer.began_at[down], down) for down in changes]

    def _catch_up(self, now: float) -> None:
        """Reads every edge from before `now`, so that the debouncer may judge by the time."""
        closed = None
        if self.debouncer.closed or self.debouncer.down:  # an idle button must not delay a press
            with suppress(OSError):  # the chip has gone, as `read_edges` will find
                closed = self._device.is_active
        if not self.pin.read_edges() and closed not in (None, self.debouncer.closed):
            # The kernel has missed an edge, or has yet to hand it over.
            self.debouncer.edges_lost()
            self._edge(bool(closed), now)


class MockButton(Button):
    """Its pin calls back on whichever thread drives it, and loses no edge."""

    def _changed(self, at: float, state: int) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._edge, not state, time.monotonic())

    def _catch_up(self, now: float) -> None:
        pass
