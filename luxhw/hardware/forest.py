"""The forest board's hardware: an LED matrix and four buttons on the Pi's own pins."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from luxhw.hardware import pi
from luxhw.hardware.leds import open_strip
from luxhw.hardware.leds.mock import MockStrip
from luxhw.hardware.leds.writer import Writer
from luxhw.hardware.panel import Health, Listener
from luxhw.hardware.settings import Forest

if TYPE_CHECKING:
    from luxhw.hardware.buttons import ButtonPad


class ForestPanel:
    """A `Panel` whose LEDs and buttons fail, and recover, each by themselves.

    With mock drivers, `drive` works the pins, and `mock_strip.on_send` sees every frame.
    """

    def __init__(self, settings: Forest) -> None:
        leds = settings.leds
        self.mock_strip = MockStrip()
        self._dark = bytes(leds.led_count * leds.channels)
        self._settings = settings
        self._pad: ButtonPad | None = None
        self._writer: Writer | None = None
        self._closed = False
        self._facts: dict[str, str | int] = {"leds": "mock", "buttons": settings.buttons_driver}
        if leds.driver != "mock" or settings.buttons_driver != "mock":
            this_pi = pi.require()
            self._facts |= {"leds": this_pi.driver(leds), "pin": leds.pin, "model": this_pi.model}
            if leds.driver != "mock":
                self._writer = Writer(partial(open_strip, this_pi, leds), self._dark)

    @property
    def health(self) -> Health:
        parts = (self._writer, self._pad)
        fault = " ".join(part.fault for part in parts if part and part.fault) or None
        return Health(fault is None, fault, self._facts)

    def start(self, listener: Listener) -> None:
        # Imported here, because the first light needs neither.
        import asyncio

        from luxhw.hardware.buttons import ButtonPad

        loop = asyncio.get_running_loop()

        def fault_changed() -> None:
            with suppress(RuntimeError):  # the loop has closed
                loop.call_soon_threadsafe(listener.health_changed)

        if self._writer:
            self._writer.start(fault_changed)
            if self._writer.fault:
                fault_changed()
        self._pad = ButtonPad(self._settings)
        self._pad.start(listener)

    def show(self, wire: bytes) -> None:
        if self._writer:
            self._writer.show(wire)
        elif not self._closed:
            self.mock_strip.send(wire)

    def close(self) -> None:
        if self._writer:
            self._writer.close()
        else:
            self.show(self._dark)
        self._closed = True
        if self._pad:
            self._pad.close()

    def drive(self, key: str, down: bool) -> None:
        """One edge on a mock button's pin, from any thread, once started.

        It is debounced like a real one: a release counts `debounce_ms` after its edge.
        """
        assert self._pad is not None
        pin = self._pad.buttons[key].pin
        if down:
            pin.drive_low()
        else:
            pin.drive_high()
