"""Puts a board together from the parts that its config names, and imports no others."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from luxhw.errors import together
from luxhw.hardware.leds.writer import MockLights, Writer, open_strip
from luxhw.hardware.parts import Health, LedPower, Lights, Listener, Part
from luxhw.hardware.pi import coreclock, model
from luxhw.hardware.pi.sensors import Sensors
from luxhw.hardware.settings import ArenaSettings, BoardSettings, ForestSettings

if TYPE_CHECKING:
    from luxhw.hardware.keys.lamps import ButtonLamps


def _lights(settings: BoardSettings, state_dir: Path | None) -> Lights:
    if isinstance(settings, ArenaSettings):
        if settings.is_mock:
            return MockLights(bytes(3 * settings.leds.led_count), {"port": "mock"})
        from luxhw.hardware.arduino.arduino import Arduino

        return Arduino(settings, state_dir)  # which has the keypad too
    leds = settings.leds
    if leds.driver == "wled":
        from luxhw.hardware.leds.wled import WledLights

        if settings.uses_gpio:
            model.require()
        return WledLights(leds)
    dark = bytes(leds.led_count * leds.channels)
    if leds.driver == "mock" and not settings.uses_gpio:
        return MockLights(dark, {"leds": "mock"})
    this_pi = model.require()
    facts: dict[str, str | int] = {"leds": this_pi.driver(leds), "pin": leds.pin}
    facts["model"] = this_pi.model
    if leds.driver == "mock":
        return MockLights(dark, facts)
    at_risk = this_pi.route(leds) == "spi" and coreclock.may_slow(this_pi)
    why_throttled = Sensors().why_throttled if at_risk else None
    return Writer(partial(open_strip, this_pi, leds), dark, facts, leds.power_pin, why_throttled)


class Hardware:
    """All of one board's parts. Each fails, and recovers, by itself."""

    def __init__(self, settings: BoardSettings, state_dir: Path | None = None) -> None:
        """Makes only the lights, so that the first light waits for nothing else."""
        self.lights = _lights(settings, state_dir)
        self.parts: list[Part] = [self.lights]
        self.lamps: ButtonLamps | None = None
        self._settings = settings

    @property
    def health(self) -> Health:
        healths = [part.health for part in self.parts]
        return Health(
            all(health.connected for health in healths),
            together(health.fault for health in healths),
            {name: fact for health in healths for name, fact in health.facts.items()},
        )

    @property
    def lights_busy_s(self) -> float:
        """How long until the wire is free. Only a strip on the Pi is slow enough to say."""
        return getattr(self.lights, "busy_s", 0.0)

    @property
    def clock_may_slow(self) -> bool:
        """Whether heat or low voltage could turn these LEDs full white."""
        return isinstance(self.lights, Writer) and self.lights.why_throttled is not None

    def hand_over(self) -> None:
        if isinstance(self.lights, Writer):
            self.lights.hand_over()

    def set_power(self, power: LedPower) -> None:
        if isinstance(self.lights, Writer):
            self.lights.set_power(power)

    def start(self, listener: Listener) -> None:
        if isinstance(self._settings, ForestSettings):
            self._add_keys_and_lamps(self._settings)
        for part in self.parts:
            part.start(listener)

    def close(self) -> None:
        for part in self.parts:
            part.close()

    def _add_keys_and_lamps(self, settings: ForestSettings) -> None:
        if settings.button_pins:
            from luxhw.hardware.keys.buttons import ButtonPad

            self.parts.append(ButtonPad(settings))
        if settings.usb_keys:
            from luxhw.hardware.keys.usb_keys import UsbKeys

            self.parts.append(UsbKeys(settings.usb_keys))
        if settings.lamps.pins:
            from luxhw.hardware.keys.lamps import ButtonLamps

            self.lamps = ButtonLamps(settings)
            self.parts.append(self.lamps)
