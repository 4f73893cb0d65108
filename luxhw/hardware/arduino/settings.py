"""What the config says about the arena."""

from typing import Annotated, Any

from pydantic import PlainValidator

from luxhw.errors import SettingError
from luxhw.fields import Section
from luxhw.light.settings import Matrix

MAX_PIXELS = 256  # a cell's number is one byte on the link, and an Uno has room for no more


def _port(value: Any) -> str:
    port = value.strip() if isinstance(value, str) else ""
    if port.lower() in ("auto", "mock"):
        return port.lower()
    if port.startswith("/") and port.isprintable():
        return port
    name = port.removeprefix("dev/")
    example = name if name.startswith(("tty", "cu.", "serial/")) else "ttyACM0"
    raise ValueError(
        f'{value!r} is not a serial port. Write "auto" to have the Arduino found, '
        f'or a whole path, such as "/dev/{example}".'
    )


class Arena(Section):
    enabled: bool = True
    port: Annotated[str, PlainValidator(_port)] = "auto"
    leds: Matrix = Matrix.model_construct()


def problems(arena: Arena) -> list[SettingError]:
    """What the Arduino cannot do, though the forest board could."""
    leds, found = arena.leds, []
    if leds.led_count > MAX_PIXELS:
        key = "index_map" if leds.index_map else "width" if leds.width > 16 else "height"
        cure = f"Number them from 0 to {MAX_PIXELS - 1}." if leds.index_map else "Use 16 by 16."
        message = f"That makes {leds.led_count} LEDs, and the Arduino drives {MAX_PIXELS} at most."
        found.append(SettingError(f"arena.leds.{key}", f"{message} {cure}"))
    if leds.channels != 3:
        message = 'The Arduino drives no white LEDs. Use a WS2812 matrix, and write "grb".'
        found.append(SettingError("arena.leds.colour_order", message))
    return found
