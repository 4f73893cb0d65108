"""What the buttons and their lamps share: a gpiozero device for each key, retried if it fails."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from gpiozero import GPIOPinInUse

from luxhw.errors import HardwareError, Problem
from luxhw.hardware import cures, pins
from luxhw.hardware.parts import Listener, back_off
from luxhw.hardware.pi import holders, model
from luxhw.hardware.timer import Timer
from luxhw.messages import Message, say


class PinDevices(ABC):
    """While one key's device cannot be opened, the others work."""

    # The config's table that gives the pins, and one device's name in a fault.
    table: str
    name: Message

    def __init__(self, key_pins: Mapping[str, int], mock: bool) -> None:
        self.fault: Problem | None = None
        self.devices: dict[str, Any] = {}
        self._pins, self._mock = key_pins, mock
        self._factory: Any = None
        self._pauses = back_off()
        self._retry = Timer(lambda: self.start(self._listener))

    @abstractmethod
    def _open(self, key: str, pin: int) -> Any:
        """Makes the key's device with `_factory`."""

    def start(self, listener: Listener) -> None:
        """Opens the devices that are not open yet. Each retry calls it again."""
        self._listener, self._loop = listener, asyncio.get_running_loop()
        fault = None
        for key, pin in self._pins.items():
            try:
                self._factory = self._factory or pin_factory(self._mock)
                self.devices[key] = self.devices.get(key) or self._open(key, pin)
            except Exception as error:
                fault = fault or self._why_failed(key, error)
        if not self.devices:
            self._close_devices()  # the chip may be at fault, so the next try looks for it again
        self._set_fault(fault)

    def close(self) -> None:
        self._retry.cancel()
        self._close_devices()

    def _close_devices(self) -> None:
        opened, self.devices, self._factory = [*self.devices.values(), self._factory], {}, None
        for each in filter(None, opened):
            with suppress(Exception):
                each.close()

    def _why_failed(self, key: str, error: Exception) -> Problem:
        pin = self._pins[key]
        if isinstance(error, GPIOPinInUse):
            return holders.why_busy(model.require(), pin, f"{self.table}.{key}")
        return cures.describe_failure(self.name.filled(pin=pins.describe(pin)), error)

    def _start_over(self, fault: Problem) -> None:
        """After a failure in use: closes every device, and opens them again after a pause."""
        self.close()
        self._set_fault(fault)

    def _set_fault(self, fault: Problem | None) -> None:
        if fault:
            self._retry.after(next(self._pauses))
        else:
            self._pauses = back_off()
        if fault != self.fault:
            self.fault = fault
            self._listener.health_changed()


def pin_factory(mock: bool) -> Any:
    """Chosen by name: left to itself, gpiozero falls back from one to another in silence."""
    if mock:
        from gpiozero.pins.mock import MockFactory, MockPin

        return MockFactory(pin_class=MockPin)
    try:
        from luxhw.hardware.pi.gpio import GpiodFactory
    except ImportError as error:  # Debian 12's gpiod is version 1, which has no `gpiod.line`
        raise HardwareError(
            say("The buttons' library, gpiod 2, is missing or broken ({error}).", error=str(error)),
            cures.how_to_install("buttons"),
        ) from None
    return GpiodFactory()
