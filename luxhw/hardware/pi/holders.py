"""Who else has a pin: a line of config.txt, or a running program."""

import re
from contextlib import suppress

from luxhw.errors import Problem
from luxhw.hardware import pins
from luxhw.hardware.pi import bootfiles
from luxhw.hardware.pi.model import CHIP_LABELS, Pi
from luxhw.hardware.pins import I2S_PINS, SPI_PINS
from luxhw.messages import say, sentences, verbatim

_SOUND_CARDS = (
    "hifiberry|iqaudio|allo-|justboom|audioinjector|rpi-(dac|codeczero|digiamp)|i2s-dac"
    "|adau7002|wm8960|seeed-.*voicecard"
)
_ON_SPI0 = "mcp2515-can0|enc28j60|w5500|pitft|piscreen|tft35a|waveshare35|mhs35"
# For common lines: the pins that each always takes, and those that a parameter can move.
# The parameters and their defaults are those of the overlays' README in raspberrypi/linux.
_TAKEN: dict[str, tuple[tuple[int, ...], dict[str, int]]] = {
    "dtparam=i2s": (I2S_PINS, {}),
    "dtparam=spi": (SPI_PINS, {}),
    "dtparam=i2c(_arm)?": ((2, 3), {}),
    "enable_uart": ((14, 15), {}),
    "enable_jtag_gpio": ((22, 23, 24, 25, 26, 27), {}),
    f"dtoverlay=({_SOUND_CARDS}).*": (I2S_PINS, {}),
    "dtoverlay=googlevoicehat-soundcard": ((16, *I2S_PINS), {}),
    "dtoverlay=max98357a": (I2S_PINS, {"sdmode-pin": 4}),
    f"dtoverlay=({_ON_SPI0}).*": (SPI_PINS, {}),
    "dtoverlay=spi1-1cs": ((19, 20, 21), {"cs0_pin": 18}),
    "dtoverlay=spi1-2cs": ((19, 20, 21), {"cs0_pin": 18, "cs1_pin": 17}),
    "dtoverlay=spi1-3cs": ((19, 20, 21), {"cs0_pin": 18, "cs1_pin": 17, "cs2_pin": 16}),
    "dtoverlay=pwm": ((), {"pin": 18}),
    "dtoverlay=pwm-2chan": ((), {"pin": 18, "pin2": 19}),
    "dtoverlay=(gpio-ir|gpio-ir-tx|pwm-ir-tx)": ((), {"gpio_pin": 18}),
    "dtoverlay=pps-gpio": ((), {"gpiopin": 18}),
    "dtoverlay=pwm-gpio-fan": ((), {"fan_gpio": 18}),
    "dtoverlay=gpio-fan": ((), {"gpiopin": 12}),
    "dtoverlay=gpio-poweroff": ((), {"gpiopin": 26}),
    "dtoverlay=gpio-shutdown": ((), {"gpio_pin": 3}),
    "dtoverlay=gpio-key": ((), {"gpio": 3}),
    "dtoverlay=gpio-led": ((), {"gpio": 19}),
    "dtoverlay=gpio-hog": ((), {"gpio": 26}),
    "dtoverlay=pps-rp1": ((), {"pin": 18}),
    "dtoverlay=goodix": ((), {"interrupt": 4, "reset": 17}),
    "dtoverlay=gc9a01": ((*SPI_PINS, 18, 25, 27), {}),
    "dtoverlay=w1-gpio-pullup.*": ((), {"gpiopin": 4, "extpullup": 5}),
    "dtoverlay=(w1-gpio.*|dht11)": ((), {"gpiopin": 4}),
    "dtoverlay=(ws2812-pio|pwm-pio|pwm-gpio|gpio-charger)": ((), {"gpio": 4}),
    "dtoverlay=i2c-gpio": ((), {"i2c_gpio_sda": 23, "i2c_gpio_scl": 24}),
}
_PIN_PARAMETER = re.compile(r"(.*[_-])?(gpio|pin|gpiopin)(_?[ab2])?|pin_\w+|interrupt")


def boot_line(pi: Pi, pin: int) -> str | None:
    """The line of config.txt that takes the pin, if luxhw knows of one. Overlays come first."""
    for overlay, parameters in _overlays(pi):
        if pin in _pins_of(overlay, parameters):
            return f"{overlay},{parameters}".rstrip(",")
    for key, value in pi.boot_settings().items():
        has_own_socket = key == "enable_uart" and pi.family == "5"  # its console is off the header
        if value in ("on", "1") and pin in _taken_by(key)[0] and not has_own_socket:
            return f"{key}={value}"
    return None


def overlay_on_spi(pi: Pi) -> bool:
    """Whether a display, a CAN board or the like has the bus that LEDs on GPIO10 need."""
    return (boot_line(pi, pins.SPI_DATA) or "").startswith("dtoverlay")


def _overlays(pi: Pi) -> list[tuple[str, str]]:
    """Joins to each overlay the dtparam lines after it that move its pins, as the firmware does."""
    overlays: list[tuple[str, str]] = []
    for key, value in pi.boot_assignments():
        name = key.removeprefix("dtparam=")
        if key.startswith("dtoverlay"):
            overlays.append((key, value))
        elif overlays and name in _taken_by(overlays[-1][0])[1]:
            overlay, parameters = overlays.pop()
            overlays.append((overlay, f"{parameters},{name}={value}".lstrip(",")))
    return overlays


def _taken_by(key: str) -> tuple[tuple[int, ...], dict[str, int]]:
    return next((taken for name, taken in _TAKEN.items() if re.fullmatch(name, key)), ((), {}))


def _pins_of(overlay: str, parameters: str) -> set[int]:
    fixed, movable = _taken_by(overlay)
    given = dict(part.partition("=")[::2] for part in parameters.split(","))
    moved = {
        name: int(number)
        for name, number in given.items()
        if number.isdecimal() and (name in movable or _PIN_PARAMETER.fullmatch(name))
    }
    return {*fixed, *({} if "no-sdmode" in given else movable | moved).values()}


def why_busy(pi: Pi, pin: int, setting: str) -> Problem:
    """Names the pin's holder. `setting` is the config's key for that pin."""
    holder = say("another program or an overlay (`gpioinfo` may name it)")
    cure = say("Stop that program or remove that overlay.")
    if line := boot_line(pi, pin):
        holder = say("{line} in {file}", line=line, file=str("/" / bootfiles.CONFIG))
        cure = say("Remove that line and reboot.")
    elif (name := _consumer(pi, pin)) == "luxhw":
        holder, cure = say("another luxhw"), say("Stop that one (sudo systemctl stop luxhw).")
    elif name:
        holder = verbatim(f'"{name}"')
    move = say("Or move the wire to a free pin, and set {setting} to it.", setting=setting)
    cause = say("{pin} is taken by {holder}.", pin=pins.describe(pin), holder=holder)
    return Problem(cause, sentences(cure, move))


def _consumer(pi: Pi, pin: int) -> str | None:
    """The name that the pin's holder gave the kernel."""
    for path in pi.path("/dev").glob("gpiochip*"):
        with suppress(ImportError, OSError):
            import gpiod

            with gpiod.Chip(str(path)) as chip:
                if chip.get_info().label in CHIP_LABELS:
                    return chip.get_line_info(pin).consumer
    return None
