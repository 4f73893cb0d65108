"""The LED drivers. Each is a file with a `Driver`, imported only when it is chosen."""

from importlib import import_module
from typing import Protocol

from luxhw.errors import HardwareError
from luxhw.hardware.pi import Pi
from luxhw.hardware.settings import Leds


class Strip(Protocol):
    """A chain of LEDs. One thread uses it at a time; after a failure it is only closed."""

    # The pause that it needs between the end of one `send` and the next.
    rest_s: float

    def send(self, wire: bytes) -> None:
        """Sends the output stage's bytes as they are. May block for the wire's time."""

    def close(self) -> None: ...


def open_strip(pi: Pi, leds: Leds) -> Strip:
    """A real driver's strip."""
    if reason := pi.unfit(leds):
        raise HardwareError(reason)
    driver = pi.driver(leds)
    try:
        strip: Strip = import_module(f"luxhw.hardware.leds.{driver}").Driver(pi, leds)
    except ImportError as error:
        raise HardwareError(
            f"The {driver} driver's library is missing ({error}). "
            f"Run the installer again, or, in the clone: pip install '.[{driver}]'"
        ) from None
    return strip


def wire_time_s(leds: Leds) -> float:
    """At 800 kbit/s, with the silence that ends a frame."""
    return leds.led_count * leds.channels * 8 / 800_000 + 0.0005
