"""Buttons between a pin and ground, read through gpiozero and debounced on the loop."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

from luxhw.errors import HardwareError
from luxhw.hardware import gpio, pins, retry
from luxhw.hardware.debounce import Debouncer
from luxhw.hardware.panel import Listener
from luxhw.hardware.settings import Forest

# Three times, because nothing tells when lgpio's thread has had its turn on a busy Pi.
_ROUSE_AFTER_S = (0.01, 0.1, 2.0)


class ButtonPad:
    """A button that cannot be opened is tried again, and meanwhile the others work."""

    def __init__(self, settings: Forest) -> None:
        self.fault: str | None = None
        self.buttons: dict[str, Button] = {}
        self._settings = settings
        self._factory: Any = None
        self._pauses = retry.back_off()
        self._timers: list[asyncio.TimerHandle] = []

    def start(self, listener: Listener) -> None:
        loop = asyncio.get_running_loop()
        before = self.fault
        faults = self._open(listener)
        self.fault = faults[0] if faults else None
        self._cancel_timers()
        if self.fault:
            self._timers.append(loop.call_later(next(self._pauses), self.start, listener))
        if self.buttons and self._settings.buttons_driver == "lgpio":
            for delay_s in _ROUSE_AFTER_S:
                self._timers.append(loop.call_later(delay_s, gpio.rouse_lgpio, self._factory))
        if self.fault != before:
            listener.health_changed()
        for button in list(self.buttons.values()):
            button.report_if_held()

    def close(self) -> None:
        self._cancel_timers()
        while self.buttons:
            with suppress(Exception):
                self.buttons.popitem()[1].close()
        factory, self._factory = self._factory, None
        if factory:
            with suppress(Exception):
                factory.close()

    def _cancel_timers(self) -> None:
        while self._timers:
            self._timers.pop().cancel()

    def _open(self, listener: Listener) -> list[str]:
        mock = self._settings.buttons_driver == "mock"
        try:
            self._factory = self._factory or (gpio.mock_factory() if mock else gpio.lgpio_factory())
        except Exception as error:
            return [retry.fault("buttons", error)]
        faults = []
        settle_s = self._settings.buttons.debounce_ms / 1000
        for key, pin in self._settings.buttons.pins.items():
            try:
                if key not in self.buttons:
                    self.buttons[key] = Button(key, pin, self._factory, settle_s, listener.key)
            except HardwareError as error:
                faults.append(str(error))
        return faults


class Button:
    """Not gpiozero's `Button`: that wakes a thread ten times a second, and delays each press."""

    def __init__(
        self, key: str, pin: int, factory: Any, settle_s: float, report: Callable[[str, bool], None]
    ) -> None:
        from gpiozero import InputDevice

        self._key = key
        self._report = report
        self._loop = asyncio.get_running_loop()
        self._debouncer = Debouncer(settle_s)
        self._timer: asyncio.TimerHandle | None = None
        self._open = True
        try:
            with ExitStack() as undo:
                self._device = undo.enter_context(
                    InputDevice(pin, pull_up=True, pin_factory=factory)
                )
                self.pin = self._device.pin
                self.pin.edges = "both"
                self.pin.when_changed = self._changed
                self._held_at = time.monotonic() if self._device.is_active else None
                undo.pop_all()
        except Exception as error:
            self._open = False
            raise HardwareError(
                f"The {key} button's {pins.describe(pin)} cannot be used ({error}). Stop the "
                "other luxhw, program or overlay that has it (`gpioinfo` names it), or choose "
                f"another pin as forest.buttons.{key}."
            ) from None

    def report_if_held(self) -> None:
        """A button that was down before its pin was opened has had no edge."""
        held_at, self._held_at = self._held_at, None
        if held_at is not None:
            self._edge(True, held_at)

    def close(self) -> None:
        self._open = False
        if self._timer:
            self._timer.cancel()
        self.pin.when_changed = None
        self._device.close()

    def _changed(self, ticks: float, state: int) -> None:
        """On lgpio's one thread, which an exception would end for every button."""
        now = time.monotonic()
        # The kernel's stamp is free of this thread's delays, if it is on our clock.
        at = ticks if 0 <= now - ticks < 1 else now
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._edge, not state, at)

    def _edge(self, closed: bool, at: float) -> None:
        if self._open:
            self._pass_on(self._debouncer.edge(closed, at))

    def _settle(self, due: float) -> None:
        self._pass_on(self._debouncer.settle(due))

    def _pass_on(self, changes: list[bool]) -> None:
        if self._timer:
            self._timer.cancel()
        if (due := self._debouncer.release_due) is not None:
            self._timer = self._loop.call_later(due - time.monotonic(), self._settle, due)
        for down in changes:
            self._report(self._key, down)
