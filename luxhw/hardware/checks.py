"""Mistakes in a board's hardware, on any model of Pi, which no single setting shows."""

from collections.abc import Iterator
from itertools import cycle

from luxhw.errors import SettingError
from luxhw.hardware import pins
from luxhw.hardware.settings import MAX_PIXELS, ArenaSettings, BoardSettings, ForestSettings, Leds
from luxhw.hardware.usb_settings import UsbKeySet
from luxhw.light.settings import Matrix

# Pins with no other duty on a fresh card.
_SPARE = (24, 25, 5, 6, 16, 26, 17, 27, 22, 23)
_SPARE_AND_LOW = (16, 26, 25, 24, 12, 13, 17, 27, 22, 23)
_PULLED_HIGH = (2, 3)
# By their pull-ups, or as the serial console.
_HIGH_AT_BOOT = (*range(2, 9), 14, 15)
_OF_SPI = "belongs to SPI, which sends the LED data (forest.leds.pin) and takes GPIO7 to 11"
_OF_I2S = "belongs to the amplifier (forest.amplifier), which takes GPIO18 to 21"


def problems(board: BoardSettings) -> list[SettingError]:
    if isinstance(board, ArenaSettings):
        return list(_beyond_the_arduino(board.leds))
    controls = *_controls(board.gamepad), *_controls(board.keypad)
    return [*_led_pin(board.leds), *_host(board.leds), *_clashes(board), *controls]


def _beyond_the_arduino(leds: Matrix) -> Iterator[SettingError]:
    if (count := leds.led_count) > MAX_PIXELS:
        key = "index_map" if leds.index_map else "width" if leds.width > 16 else "height"
        cure = f"Number them from 0 to {MAX_PIXELS - 1}." if leds.index_map else "Use 16 by 16."
        message = f"That makes {count} LEDs, and the Arduino drives {MAX_PIXELS} at most."
        yield SettingError(f"arena.leds.{key}", f"{message} {cure}")
    if leds.channels != 3:
        message = 'The Arduino drives no white LEDs. Use a WS2812 matrix, and write "grb".'
        yield SettingError("arena.leds.colour_order", message)


def _controls(usb: UsbKeySet) -> Iterator[SettingError]:
    if not usb.controls:
        return
    if len(usb.controls) != len(usb.keys):
        order = " ".join(usb.keys)
        yield usb.mistake(f"This needs {len(usb.keys)} entries, for {order} in that order.")
    try:
        from luxhw.hardware.keys.usb_controls import Control, control_named
    except ImportError:  # the doctor tells of a missing library
        return
    taken: dict[Control, str] = {}
    for name, key in usb.presses():
        if (control := control_named(name)) is None:
            yield usb.mistake(f"Linux has no control called {name}.")
        elif taken.setdefault(control, key) != key:
            yield usb.mistake(f"{name} cannot be both {taken[control]} and {key}.")


def _host(leds: Leds) -> Iterator[SettingError]:
    if leds.driver == "wled" and not leds.host:
        message = 'WLED needs a `host`. Add its name or address, such as host = "wled.local".'
        yield SettingError("forest.leds.driver", message, "forest.leds.host")
    elif leds.host and leds.is_on_a_pin:
        message = 'Only WLED has a host. Set driver = "wled", or remove this.'
        yield SettingError("forest.leds.host", message, "forest.leds.driver")


def _led_pin(leds: Leds) -> Iterator[SettingError]:
    usable = pins.DRIVER_PINS.get(leds.driver)
    if usable and leds.pin not in usable:
        message = (
            f"The {leds.driver} driver cannot use GPIO{leds.pin}. "
            f"Use {' or '.join(map(str, usable))}, or choose another driver."
        )
        if pins.AT_HEADER.get(leds.pin) in usable:
            message += _header_hint(leds.pin)
        yield SettingError("forest.leds.pin", message)


def _clashes(forest: ForestSettings) -> Iterator[SettingError]:
    """Gives the pins out in turn, and blames each setting whose pin is taken or will not do."""
    leds, buttons, lamps = forest.leds, forest.buttons, forest.lamps.pins
    wired = {leds.pin, *forest.button_pins.values(), *lamps.values(), leds.power_pin}
    spare = cycle(pin for pin in _SPARE if pin not in wired)
    # For each pin that is taken: how to say so, and the setting that takes it.
    taken = {pin: (why, "forest.leds.pin") for pin, why in _bus_pins(forest).items()}

    def claim(setting: str, pin: int, use: str, free: Iterator[int]) -> Iterator[SettingError]:
        why, holder = taken.setdefault(pin, (f"{use} ({setting})", setting))
        if holder != setting:
            hint = _header_hint(pin) if why == _OF_SPI else ""
            message = f"GPIO{pin} {why}. Choose a free pin, such as {next(free)}.{hint}"
            yield SettingError(setting, message, holder)

    if forest.amplifier and leds.is_on_a_pin and leds.pin in pins.I2S_PINS:
        message = f"GPIO{leds.pin} {_OF_I2S}. Move the LEDs to GPIO{pins.SPI_DATA}."
        yield SettingError("forest.leds.pin", message, "forest.amplifier")
    # Default pins come first, so that the blame falls on a line that is in the file.
    for key in sorted(forest.button_pins, key=lambda key: key in buttons.model_fields_set):
        setting, pin = f"forest.buttons.{key}", buttons.pins[key]
        use = f"is already the {key} button's"
        if pin in taken and key not in buttons.model_fields_set:
            cure = f"Move that button to a free pin, such as {next(spare)}."
            yield SettingError("forest.leds.pin", f"GPIO{pin} {use} ({setting}). {cure}", setting)
        else:
            yield from claim(setting, pin, use, spare)
    if leds.power_pin and leds.driver == "wled":
        yield SettingError("forest.leds.power_pin", "WLED has its own relay setting. Remove this.")
    elif switch := leds.power_pin:
        if switch in _HIGH_AT_BOOT:
            taken.setdefault(switch, ("is high during boot, which would light the LEDs", ""))
        low = (pin for pin in _SPARE_AND_LOW if pin not in wired)
        yield from claim("forest.leds.power_pin", switch, "already switches the LEDs' power", low)
    for pin in _PULLED_HIGH:
        taken.setdefault(pin, ("is pulled high by the Pi, so a lamp would stay lit at exit", ""))
    for key, pin in lamps.items():
        yield from claim(f"forest.lamps.{key}", pin, f"is already the {key} lamp's", spare)


def _bus_pins(forest: ForestSettings) -> dict[int, str]:
    """The pins that the LEDs' data and the amplifier take, each with how to say so."""
    taken = {}
    if forest.leds.driver != "wled":
        if forest.leds.pin == pins.SPI_DATA:
            taken = dict.fromkeys(pins.SPI_PINS, _OF_SPI)
        taken[forest.leds.pin] = "already carries the LED data (forest.leds.pin)"
    return taken | dict.fromkeys(pins.I2S_PINS if forest.amplifier else (), _OF_I2S)


def _header_hint(number: int) -> str:
    pin = pins.AT_HEADER.get(number)
    return f" If you mean header pin {number}, that is GPIO{pin}: write {pin}." if pin else ""
