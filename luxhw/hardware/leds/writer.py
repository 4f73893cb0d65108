"""Sends frames to a strip through the chosen driver, and reopens a strip that fails."""

import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from importlib import import_module
from math import inf
from typing import TYPE_CHECKING, Protocol

from luxhw.errors import HardwareError, Problem
from luxhw.hardware import cures, parts
from luxhw.hardware.parts import Health, LedPower, Listener
from luxhw.hardware.pi.model import Pi
from luxhw.hardware.settings import Leds
from luxhw.messages import say

if TYPE_CHECKING:
    from luxhw.hardware.leds.power_switch import PowerSwitch

# A byte at 800 kbit/s, and the silence that ends a frame.
_BYTE_S, _LATCH_S = 8 / 800_000, 0.0005


class Strip(Protocol):
    """A chain of LEDs. One thread uses it at a time; after a failure it is only closed."""

    # The pause that it needs between the end of one `send` and the next.
    rest_s: float

    def send(self, wire: bytes) -> None:
        """Sends the output stage's bytes as they are. May block for the wire's time."""

    def close(self) -> None: ...


def open_strip(pi: Pi, leds: Leds) -> Strip:
    if reason := pi.unfit(leds):
        raise HardwareError(reason)
    driver = pi.driver(leds)
    try:
        strip: Strip = import_module(f"luxhw.hardware.leds.{driver}").Driver(pi, leds)
    except ImportError as error:
        cause = say(
            "The {driver} driver's library is missing ({error}).", driver=driver, error=str(error)
        )
        raise HardwareError(cause, cures.how_to_install(driver)) from None
    return strip


def wire_time_s(leds: Leds) -> float:
    return leds.led_count * leds.channels * _BYTE_S + _LATCH_S


# A driver stuck in the kernel must not keep the process from ending.
_CLOSE_S = 3.0
_HAND_OVER_S = 0.002
# After power comes on: the wait before the first frame, and before its repeat for a slow relay.
_POWER_UP_S, _REPEAT_S = 0.06, 0.4
# Power stays on for this long after the last light, so that quick waking does not cycle it.
_POWER_OFF_S = 2.0
# How often the sensors are read: at most, while frames flow, and while the Pi is throttled.
_SENSORS_S, _THROTTLED_RETRY_S = 0.1, 0.5
# A frozen picture may itself keep the voltage low, so after this long it is blanked.
_BLANK_AFTER_S = 10.0


class Writer:
    """Lights on a strip. Once started, a thread sends the newest frame, and `show` never waits."""

    def __init__(
        self,
        open_strip: Callable[[], Strip],
        dark: bytes,
        facts: Mapping[str, str | int],
        power_pin: int | None = None,
        why_throttled: Callable[[], Problem | None] | None = None,
    ) -> None:
        """While `why_throttled` gives a reason, the clock may be slow, and no frame is sent."""
        self.why_throttled = why_throttled
        # How long the latest frames took to send, for the report.
        self.send_times_s = deque[float](maxlen=200)
        self._power_pin = power_pin
        self._switch: PowerSwitch | None = None
        self._power: LedPower = "while lit"
        # Whether the LEDs may be showing something.
        self._lit = False
        # When the sensors last showed no throttling.
        self._sensed_at = -inf
        # When to cut the power of dark LEDs, and when to blank a frozen picture.
        self._off_at = self._blank_at = inf
        # When to send again although no new frame has come.
        self._again_s: float | None = None
        self.fault: Problem | None = None
        self._facts = facts
        self._open_strip = open_strip
        self._dark = self._newest = dark
        self._strip: Strip | None = None
        # When the strip may take a frame, when the last send began, and when the wire is free.
        self._rested_at = self._sent_at = self._free_at = 0.0
        self._thread: threading.Thread | None = None
        self._has_news, self._taken = threading.Event(), threading.Event()
        self._closing = threading.Event()

    @property
    def health(self) -> Health:
        return Health(self.fault is None, self.fault, self._facts)

    @property
    def busy_s(self) -> float:
        """How long until the newest frame has left the wire. Below zero once it has."""
        return self._free_at - time.monotonic()

    def show(self, wire: bytes) -> None:
        self._newest, wire_s = wire, len(wire) * _BYTE_S + _LATCH_S
        self._free_at = max(time.monotonic(), self._sent_at + wire_s) + wire_s
        if self._thread:
            self._taken.clear()
            self._has_news.set()
        elif not self._closing.is_set():
            self._send()

    def hand_over(self) -> None:
        """If the wire is free, waits a moment, so that the thread has the interpreter to itself."""
        if self._thread and not self.fault and self._rested_at >= self._sent_at:
            self._taken.wait(_HAND_OVER_S)

    def set_power(self, power: LedPower) -> None:
        before, self._power = self._power, power
        if self._power_pin and power != before:
            self._has_news.set()

    def start(self, listener: Listener) -> None:
        import asyncio  # only now, because the first light does not need it

        loop = asyncio.get_running_loop()

        def fault_changed() -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(listener.health_changed)

        if not self._strip and not self.fault:
            self._send()
        self._thread = threading.Thread(
            target=self._run, args=(fault_changed,), name="leds", daemon=True
        )
        self._thread.start()

    def close(self) -> None:
        if self._closing.is_set():
            return
        self._closing.set()
        self._has_news.set()
        if self._thread:
            self._thread.join(_CLOSE_S)
        else:
            self._go_dark()

    def _run(self, fault_changed: Callable[[], None]) -> None:
        pauses = parts.back_off()
        while not self._closing.is_set():
            if self.fault:
                self._closing.wait(self._again_s or next(pauses))
            else:
                pauses = parts.back_off()
                self._has_news.wait(self._again_s)
            if self._closing.is_set():
                break
            before = self.fault
            self._send()
            if self.fault != before:
                fault_changed()
        self._go_dark()

    def _send(self) -> None:
        self._rest()
        self._again_s = None
        try:
            if self._power_pin and not self._switch:
                from luxhw.hardware.leds.power_switch import PowerSwitch  # slow, and optional

                self._switch = PowerSwitch(self._power_pin)
            if self._is_throttled():
                return
            self._strip = self._strip or self._open_strip()
            self._has_news.clear()  # before the frame is read, so that no newer one is missed
            wire = self._dark if self._closing.is_set() else self._newest
            if self._switch is None or self._switch_for(wire, self._switch):
                self._sent_at = time.monotonic()
                self._taken.set()
                self._strip.send(wire)
                self.send_times_s.append(time.monotonic() - self._sent_at)
                self._lit = wire != self._dark
        except Exception as error:
            self.fault, self._again_s = cures.describe_failure(say("The LEDs"), error), None
            self._release()
        else:
            self.fault = None
            self._rested_at = time.monotonic() + self._strip.rest_s

    def _is_throttled(self) -> bool:
        """If so, sets the fault, and does what can safely be done to put the LEDs out."""
        now, closing = time.monotonic(), self._closing.is_set()
        if not self.why_throttled or now < self._sensed_at + _SENSORS_S:
            return False
        if not (reason := self.why_throttled()):
            self._sensed_at, self._blank_at = now, inf
            return False
        self.fault, self._again_s = reason, _THROTTLED_RETRY_S
        self._blank_at = min(self._blank_at, now + _BLANK_AFTER_S)
        if self._switch:
            self._switch.turn(False)
        if (blank := getattr(self._strip, "blank", None)) and (closing or now >= self._blank_at):
            self._blank_at = inf
            blank()
        return True

    def _switch_for(self, wire: bytes, switch: "PowerSwitch") -> bool:
        """Turns the power on or off, as this frame needs. Returns whether it is on."""
        now = time.monotonic()
        if self._power == "off" and wire != self._dark:
            switch.turn(False)
        elif self._lit or wire != self._dark or self._power == "on":
            self._off_at = now + _POWER_OFF_S
            self._again_s = None if self._power == "on" else _POWER_OFF_S
            if not switch.is_on:
                switch.turn(True)
                time.sleep(_POWER_UP_S)
                self._again_s = _REPEAT_S
        elif now >= self._off_at:
            switch.turn(False)
        elif switch.is_on:
            self._again_s = self._off_at - now
        return switch.is_on

    def _go_dark(self) -> None:
        # A strip that has failed may still be lit, so it gets one more try.
        if self._strip or self.fault:
            self._power = "while lit"
            self._send()
            self._rest()  # DMA may still be sending it
        self._release()

    def _rest(self) -> None:
        if (rest_s := self._rested_at - time.monotonic()) > 0:
            time.sleep(rest_s)

    def _release(self) -> None:
        for part in (self._switch, self._strip):
            if part:
                with suppress(Exception):
                    part.close()
        self._switch = self._strip = None


class MockLights:
    """Lights that exist only in memory."""

    def __init__(self, dark: bytes, facts: Mapping[str, str | int]) -> None:
        self.health = Health(True, None, facts)
        self.on_send: Callable[[bytes], None] | None = None
        self._dark = dark

    def start(self, listener: Listener) -> None:
        pass

    def show(self, wire: bytes) -> None:
        if self.on_send:
            self.on_send(wire)

    def close(self) -> None:
        self.show(self._dark)
        self.on_send = None
