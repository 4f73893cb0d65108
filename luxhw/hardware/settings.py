"""What the config says about each board's hardware."""

import re
from collections.abc import Callable, Iterator
from ipaddress import IPv4Address
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PlainValidator, model_validator

from luxhw.engine.play import FOUR_BUTTONS, KEYPAD
from luxhw.fields import AnyCase, Section, Whole
from luxhw.hardware import pins
from luxhw.hardware.usb_settings import Gamepad, Keypad, UsbKeySet
from luxhw.light.settings import Matrix
from luxhw.light.wiring import WIRING_SETTINGS, pixels_on_wire

DDP_PORT = 4048
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?(?::([0-9]{1,5}))?", re.ASCII)
_HOW = 'Write a BCM number from 2 to 27, such as 17 or "GPIO17".'


def _pin(value: Any) -> int:
    spelling = r"(?:(gpio|bcm|io)|(board|header|physical))?[ _-]?(pin)?[ _-]?(?<!^-)([0-9]{1,4})"
    match = re.fullmatch(spelling, str(value).strip().lower())
    if not match:
        raise ValueError(f"{value!r} is not a pin. {_HOW}")
    says_bcm, number = match[1], int(match[4])
    says_header = match[2] or (match[3] and not says_bcm)
    if number in pins.HEADER and not says_header:
        return number
    if number in pins.AT_HEADER and not says_bcm:
        raise ValueError(
            f"{number} looks like a position on the header, but pins go by their BCM numbers. "
            f"Header pin {number} is GPIO{pins.AT_HEADER[number]}: write {pins.AT_HEADER[number]}."
        )
    if number in (0, 1) and not says_header:
        raise ValueError(f"GPIO{number} is kept for add-on boards. {_HOW}")
    if 1 <= number <= 40 and not says_bcm:
        raise ValueError(f"Header pin {number} is a power, ground or reserved pin. {_HOW}")
    raise ValueError(f"The header has no GPIO{number}. {_HOW}")


def _host(value: Any) -> str | None:
    """A WLED controller's name or address. Also takes it as a browser shows it."""
    if value is None:  # the default, which is validated again when a preference changes
        return None
    host = value.strip().lower() if isinstance(value, str) else ""
    host = host.removeprefix("http://").removesuffix("/")
    match = _HOST.fullmatch(host) if len(host) < 254 else None
    if not match or not 0 < int(match[1] or DDP_PORT) < 2**16:
        raise ValueError(
            f"{value!r} is not a name or an IPv4 address. Write the controller's, such as "
            '"wled.local" or "192.168.1.50". A ":port" from 1 to 65535 may follow.'
        )
    name, _ = split_host(host)
    # The resolver would read 192.168.50 as 192.168.0.50, and 010 as 8.
    if not name.strip("0123456789."):
        try:
            IPv4Address(name)
        except ValueError:
            raise ValueError(
                f"{value!r} is not an address. Write four numbers from 0 to 255, with no leading "
                'zeros, such as "192.168.1.50".'
            ) from None
    return host


def split_host(host: str) -> tuple[str, int]:
    name, _, port = host.partition(":")
    return name, int(port or DDP_PORT)


Pin = Annotated[int, PlainValidator(_pin)]
LedDriver = Literal["auto", "ws281x", "neopixel", "spi", "wled", "mock"]


class Leds(Matrix):
    driver: Annotated[LedDriver, AnyCase] = "auto"
    pin: Pin = 10
    power_pin: Pin | None = None
    host: Annotated[str | None, PlainValidator(_host)] = None

    @model_validator(mode="wrap")
    @classmethod
    def _as_wled_takes_it(cls, table: Any, validate: Callable[[Any], Self]) -> Self:
        """WLED puts the colours in order, and the pixels too unless the config gives a wiring."""
        leds = validate(table)
        if leds.driver != "wled":
            return leds
        update = {"colour_order": "rgbw"[: leds.channels]}
        if not leds.index_map and leds.model_fields_set.isdisjoint(WIRING_SETTINGS):
            update["wiring"] = "progressive"
        return leds.model_copy(update=update)

    @property
    def is_on_a_pin(self) -> bool:
        return self.driver not in ("mock", "wled")

    @property
    def is_wired_here(self) -> bool:
        """Whether pixels leave in any order but reading order."""
        return pixels_on_wire(self) != list(range(self.width * self.height))

    def describe(self) -> str:
        if self.driver != "wled":
            return f"LEDs on GPIO{self.pin}, driver {self.driver}"
        side = "this config" if self.is_wired_here else "WLED"
        return f"LEDs on WLED at {self.host}, with the wiring set in {side}"


class Buttons(Section):
    # "auto" is gpiod, unless the LEDs are mock too. "lgpio" is another name for gpiod.
    driver: Annotated[Literal["auto", "gpiod", "lgpio", "mock", "none"], AnyCase] = "auto"
    green: Pin = 17
    red: Pin = 27
    black: Pin = 22
    blue: Pin = 23
    # "auto" is one on each side if they are on pins, and otherwise together.
    layout: Annotated[Literal["auto", "sides", "together"], AnyCase] = "auto"
    debounce_ms: Annotated[Whole, Field(ge=1, le=200)] = 20
    # Well over a 100 µs spike, since the kernel may stamp the spike's end late.
    noise_us: Annotated[Whole, Field(ge=0, le=20_000)] = 250

    @property
    def pins(self) -> dict[str, int]:
        return {key: getattr(self, key) for key in FOUR_BUTTONS}


class Lamps(Section):
    green: Pin | None = None
    red: Pin | None = None
    black: Pin | None = None
    blue: Pin | None = None

    @property
    def pins(self) -> dict[str, int]:
        return {key: pin for key in FOUR_BUTTONS if (pin := getattr(self, key))}


class ForestSettings(Section):
    enabled: bool = True
    amplifier: bool = False
    leds: Leds = Leds.model_construct()
    buttons: Buttons = Buttons.model_construct()
    lamps: Lamps = Lamps.model_construct()
    gamepad: Gamepad = Gamepad.model_construct()
    keypad: Keypad = Keypad.model_construct()

    may_have_white: ClassVar = True

    @property
    def buttons_driver(self) -> str:
        chosen = self.leds.driver if self.buttons.driver == "auto" else self.buttons.driver
        if chosen == "wled" and self.buttons.model_fields_set.isdisjoint(FOUR_BUTTONS):
            return "none"  # this may be any computer, with no pins
        return chosen if chosen in ("mock", "none") else "gpiod"

    @property
    def button_pins(self) -> dict[str, int]:
        return {} if self.buttons_driver == "none" else self.buttons.pins

    @property
    def buttons_on_sides(self) -> bool:
        """Whether each side of the board has a button, so that a press tells where someone sits."""
        layout = self.buttons.layout
        return self.buttons_driver == "gpiod" if layout == "auto" else layout == "sides"

    @property
    def uses_gpio(self) -> bool:
        """Whether buttons or lamps are on a Pi's real pins."""
        return self.buttons_driver != "mock" and bool(self.button_pins or self.lamps.pins)

    @property
    def gpio_pins(self) -> dict[str, int]:
        """The real pins of the power switch, the buttons and the lamps, by their settings."""
        found = {}
        if self.leds.is_on_a_pin and self.leds.power_pin:
            found["forest.leds.power_pin"] = self.leds.power_pin
        if self.uses_gpio:
            found |= {f"forest.buttons.{key}": pin for key, pin in self.button_pins.items()}
            found |= {f"forest.lamps.{key}": pin for key, pin in self.lamps.pins.items()}
        return found

    @property
    def usb_keys(self) -> list[UsbKeySet]:
        return [each for each in (self.gamepad, self.keypad) if each.is_usb]

    @property
    def keys(self) -> tuple[str, ...]:
        """All that can be pressed, if only on the page."""
        return FOUR_BUTTONS + (() if self.keypad.device == "off" else KEYPAD)

    @property
    def real_keys(self) -> tuple[str, ...]:
        """Those that the board itself has."""
        buttons = FOUR_BUTTONS if self.button_pins or self.gamepad.is_usb else ()
        return buttons + (KEYPAD if self.keypad.is_usb else ())

    @property
    def is_mock(self) -> bool:
        return self.leds.driver == "mock" and not (self.uses_gpio or self.usb_keys)

    def mocked(self) -> Self:
        mock = {"driver": "mock"}
        leds, buttons = self.leds.model_copy(update=mock), self.buttons.model_copy(update=mock)
        usb = {each.name: each.model_copy(update={"device": "page"}) for each in self.usb_keys}
        return self.model_copy(update={"leds": leds, "buttons": buttons, **usb})

    def describe(self) -> Iterator[str]:
        yield self.leds.describe()
        if self.leds.power_pin:
            yield f"LEDs' power: on while {pins.describe(self.leds.power_pin)} is high"
        for name, wired in (("buttons", self.button_pins), ("lamps", self.lamps.pins)):
            if wired:
                yield f"{name}: " + ", ".join(f"{key} GPIO{pin}" for key, pin in wired.items())
        yield from (f"{each.name}: USB device {each.device}" for each in self.usb_keys)
        if on_page := [key for key in self.keys if key not in self.real_keys]:
            yield f"keys on the page alone: {' '.join(on_page)}"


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


class ArenaSettings(Section):
    enabled: bool = True
    port: Annotated[str, PlainValidator(_port)] = "auto"
    leds: Matrix = Matrix.model_construct()

    may_have_white: ClassVar = False
    keys: ClassVar = KEYPAD
    real_keys: ClassVar = KEYPAD
    buttons_on_sides: ClassVar = False

    @property
    def is_mock(self) -> bool:
        return self.port == "mock"

    def mocked(self) -> Self:
        return self.model_copy(update={"port": "mock"})

    def describe(self) -> Iterator[str]:
        yield f"port: {self.port}"


BoardSettings = ForestSettings | ArenaSettings
