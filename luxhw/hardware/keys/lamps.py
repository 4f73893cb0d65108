"""Lamps in the buttons, each switched by a pin, and lit while its button is invited."""

from collections.abc import Sequence
from typing import Any

from gpiozero import OutputDevice

from luxhw.hardware.keys.pin_devices import PinDevices
from luxhw.hardware.parts import Health
from luxhw.hardware.settings import ForestSettings
from luxhw.messages import say

# The lamps stay as they are for this long after a change, so none flashes at 3 Hz or more.
STEADY_S = 0.2


class ButtonLamps(PinDevices):
    """Play needs no lamp, so the board stays connected if one fails."""

    table, name = "forest.lamps", say("The lamp on {pin}")

    def __init__(self, settings: ForestSettings) -> None:
        super().__init__(settings.lamps.pins, mock=settings.buttons_driver == "mock")
        self._wanted = self._lit = frozenset[str]()
        self._is_resting = False

    @property
    def health(self) -> Health:
        return Health(True, self.fault, {"lamps": " ".join(self._pins)})

    def invite(self, keys: Sequence[str]) -> None:
        self._wanted = frozenset(self._pins).intersection(keys)
        if not self._is_resting:
            self._switch()

    def _open(self, key: str, pin: int) -> Any:
        return OutputDevice(pin, initial_value=key in self._lit, pin_factory=self._factory)

    def _switch(self) -> None:
        self._is_resting = self._wanted != self._lit
        if not self._is_resting:
            return
        self._lit = self._wanted
        self._loop.call_later(STEADY_S, self._switch)
        try:
            for key, lamp in self.devices.items():
                lamp.value = key in self._lit
        except Exception as error:
            self._start_over(self._why_failed(key, error))
