"""Facts about this Pi, and what a config needs of it. All are read under a `root` folder."""

import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from luxhw.errors import HardwareError
from luxhw.hardware import pins
from luxhw.hardware.settings import Leds

Family = Literal["older", "zero2", "3", "4", "5"]

SPI_DEVICE = "/dev/spidev0.0"
PIO_DEVICE = "/dev/pio0"
# The GPIO chip of the header. Its number changes from kernel to kernel; its label does not.
CHIP_LABELS = ("pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1")

DEFAULT_SPI_BUFFER = 4096
# 300 µs of silence at the `spi` driver's rate, before a frame and after it.
SPI_RESET_BYTES = 240

# The revisions in the table of rpi_ws281x 5.0.0, from the Pi 1 B+ on. It refuses any other.
_WS281X_REVISIONS = """
    10 11 12 13 14 15 900021 900032 900092 900093 920093 9000c1 9200c1 a01040 a01041 a21041 a22042
    902120 9020e0 a02082 a22082 a32082 a02083 a22083 a020a0 a220a0 a020d3 a020d4 a02100
    a03111 b03111 c03111 a03112 b03112 c03112 b03114 c03114 d03114 a03115 b03115 c03115 d03115
    c03130 c03131 a03140 b03140 c03140 d03140 a03141 b03141 c03141 d03141
"""
_MAKER_AND_WARRANTY_BITS = 0xF << 16 | 0x3 << 24


@dataclass(frozen=True)
class Pi:
    model: str
    revision: int
    root: Path = Path("/")

    @property
    def family(self) -> Family:
        """By the processor, so that a 400 or a Compute Module 4 counts as a 4."""
        processor, board = self.revision >> 12 & 0xF, self.revision >> 4 & 0xFF
        if processor >= 4:
            return "5"
        if processor == 3:
            return "4"
        if processor == 2:
            return "zero2" if board in (0x12, 0x1B) else "3"  # 0x1B is the Compute Module 0
        return "older"

    @property
    def ws281x_knows_it(self) -> bool:
        # The library's 64-bit build compares every bit of the revision.
        mask = -1 if sys.maxsize > 2**32 else ~_MAKER_AND_WARRANTY_BITS
        return self.revision & mask in {int(code, 16) & mask for code in _WS281X_REVISIONS.split()}

    def path(self, absolute: str) -> Path:
        return self.root / absolute.lstrip("/")

    def spi_buffer(self) -> int:
        """The most bytes that the running kernel sends in one transfer."""
        try:
            return int(self.path("/sys/module/spidev/parameters/bufsiz").read_text())
        except (OSError, ValueError):
            return DEFAULT_SPI_BUFFER

    def driver(self, leds: Leds) -> str:
        """The driver that is used: the config's own, or the one that `auto` picks."""
        if leds.driver != "auto":
            return leds.driver
        if leds.pin == pins.SPI_DATA:
            return "ws281x" if self.ws281x_knows_it else "spi"
        return "neopixel" if self.family == "5" else "ws281x"

    def route(self, leds: Leds) -> Literal["mock", "spi", "pwm", "pcm", "pio"]:
        """The part of the chip that makes the signal."""
        driver = self.driver(leds)
        if driver == "mock":
            return "mock"
        if driver == "neopixel" and self.family == "5":
            return "pio"
        if leds.pin == pins.SPI_DATA:
            return "spi"
        return "pcm" if leds.pin == pins.PCM_DATA else "pwm"

    def needs_root(self, leds: Leds) -> bool:
        return self.route(leds) in ("pwm", "pcm")

    def spi_bytes(self, leds: Leds) -> int:
        """The size of one frame's transfer; 0 if SPI is not used."""
        if self.route(leds) != "spi":
            return 0
        if self.driver(leds) == "spi":
            return leds.led_count * leds.channels * 8 + 2 * SPI_RESET_BYTES
        # rpi_ws281x sends three bits for one, with room for four colours whatever the LEDs have.
        count = leds.led_count
        if self.driver(leds) == "neopixel" and count * leds.channels % 3 == 0:
            count = count * leds.channels // 3  # Blinka takes any such length for RGB
        return ((count * 4 * 8 * 3 + 132) // 8 & ~7) + 8

    def spi_buffer_needed(self, leds: Leds) -> int:
        """A value for `spidev.bufsiz` that holds a frame, in whole pages; 0 if SPI is not used."""
        return -(-self.spi_bytes(leds) // DEFAULT_SPI_BUFFER) * DEFAULT_SPI_BUFFER

    def unfit(self, leds: Leds) -> str | None:
        """Why this model cannot drive these LEDs, with the cure; None if it can."""
        driver = self.driver(leds)
        if driver in ("mock", "spi") or self.route(leds) == "pio":
            return None
        if not self.ws281x_knows_it:
            cure = 'Set driver = "auto" in [forest.leds]'
            if leds.pin != pins.SPI_DATA and self.family != "5":
                cure += f" and pin = 10, and move the data wire to {pins.describe(10)}"
            return (
                f"The {driver} driver does not work on this {self.model} "
                f"(revision {self.revision:x}). {cure}."
            )
        if leds.pin not in pins.WS281X_PINS:
            meant = pins.AT_HEADER.get(leds.pin)
            return (
                f"GPIO{leds.pin} cannot drive LEDs on this {self.model}. In [forest.leds], set pin "
                f"to {' or '.join(map(str, pins.WS281X_PINS))}; only 10 works without root."
            ) + (f" Header pin {leds.pin} is GPIO{meant}." if meant in pins.WS281X_PINS else "")
        return None


def detect(root: Path = Path("/")) -> Pi | None:
    """The Pi whose files are under `root`; None if the machine is no Pi."""
    cpuinfo = dict(re.findall(r"(?m)^(Model|Revision)\s*: (.*)$", _text(root / "proc/cpuinfo")))
    model = _text(root / "proc/device-tree/model").rstrip("\0\n") or cpuinfo.get("Model", "")
    if not model.startswith("Raspberry Pi"):
        return None
    try:
        revision = int.from_bytes((root / "proc/device-tree/system/linux,revision").read_bytes())
    except OSError:
        code = re.match(r"[0-9a-f]+", cpuinfo.get("Revision", ""))
        revision = int(code[0], 16) if code else 0
    return Pi(model, revision, root)


def require() -> Pi:
    if pi := detect():
        return pi
    raise HardwareError(
        "This machine is not a Raspberry Pi, so it has no pins for the forest board's LEDs and "
        "buttons. To play in a browser, run: luxhw demo\n"
        "To run an arena alone, set enabled = false under [forest] in the config."
    )


def _text(path: Path) -> str:
    try:
        return path.read_text(errors="replace")
    except OSError:
        return ""
