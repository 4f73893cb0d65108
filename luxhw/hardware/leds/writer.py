"""Sends the newest frame to a strip from a thread of its own, and reopens a strip that fails."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from luxhw.hardware import retry
from luxhw.hardware.leds import Strip

# A driver stuck in the kernel must not keep the process from ending.
_CLOSE_S = 3.0


class Writer:
    """Until `start`, `show` sends on the caller's thread. After it, `show` never waits."""

    def __init__(self, open_strip: Callable[[], Strip], dark: bytes) -> None:
        self.fault: str | None = None
        self._open_strip = open_strip
        self._dark = self._newest = dark
        self._strip: Strip | None = None
        self._rested_at = 0.0
        self._thread: threading.Thread | None = None
        self._waiting = threading.Event()
        self._closing = threading.Event()

    def show(self, wire: bytes) -> None:
        self._newest = wire
        if self._thread:
            self._waiting.set()
        elif not self._closing.is_set():
            self._send()

    def start(self, fault_changed: Callable[[], None]) -> None:
        """`fault_changed` is called on the writer's thread."""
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
        self._waiting.set()
        if self._thread:
            self._thread.join(_CLOSE_S)
        else:
            self._go_dark()

    def _run(self, fault_changed: Callable[[], None]) -> None:
        pauses = retry.back_off()
        while not self._closing.is_set():
            if self.fault:
                self._closing.wait(next(pauses))
            else:
                pauses = retry.back_off()
                self._waiting.wait()
            if self._closing.is_set():
                break
            before = self.fault
            self._send()
            if self.fault != before:
                fault_changed()
        self._go_dark()

    def _send(self) -> None:
        self._rest()
        try:
            self._strip = self._strip or self._open_strip()
            self._waiting.clear()  # before the frame is read, so that no newer one is missed
            self._strip.send(self._dark if self._closing.is_set() else self._newest)
        except Exception as error:
            self.fault = retry.fault("LEDs", error)
            self._let_go()
        else:
            self.fault = None
            self._rested_at = time.monotonic() + self._strip.rest_s

    def _go_dark(self) -> None:
        # A strip that has failed may still be lit, so it gets one more try.
        if self._strip or self.fault:
            self._send()
            self._rest()  # DMA may still be sending it
        self._let_go()

    def _rest(self) -> None:
        if (rest_s := self._rested_at - time.monotonic()) > 0:
            time.sleep(rest_s)

    def _let_go(self) -> None:
        strip, self._strip = self._strip, None
        if strip:
            with suppress(Exception):
                strip.close()
