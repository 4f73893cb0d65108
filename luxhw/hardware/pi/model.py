"""Facts about this Pi, and what a config needs of it. All are read under a `root` folder."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from luxhw.errors import HardwareError, Problem
from luxhw.hardware import pins
from luxhw.hardware.pi import bootfiles
from luxhw.hardware.settings import Leds
from luxhw.messages import say, sentences

Family = Literal["older", "zero2", "3", "4", "5"]

SPI_DEVICE = "/dev/spidev0.0"
PIO_DEVICE = "/dev/pio0"
# The GPIO chip of the header. Its number changes from kernel to kernel; its label does not.
CHIP_LABELS = ("pinctrl-bcm2835", "pinctrl-bcm2711", "pinctrl-rp1")

DEFAULT_SPI_BUFFER = 4096
_SPI_BUFFER = "/sys/module/spidev/parameters/bufsiz"
# 300 µs of silence at the `spi` driver's rate, before a frame and after it.
SPI_RESET_BYTES = 240
# spidev's library splits anything longer, whatever the kernel's buffer holds.
_LONGEST_TRANSFER = 65535
NO_PI = Problem(
    say("This machine is not a Raspberry Pi, so it has no pins for the forest board."),
    say(
        "To play in a browser, run: luxhw demo. "
        "For an arena alone, set enabled = false under [forest]."
    ),
)

# config.txt's filters, by the board's type in the revision code and by its family.
_BOARD_FILTERS = {0x04: "pi2", 0x09: "pi0", 0x0C: "pi0 pi0w", 0x0A: "pi3 cm3", 0x0D: "pi3 pi3+"}
_BOARD_FILTERS |= {0x0E: "pi3 pi3+", 0x10: "pi3 pi3+ cm3+", 0x13: "pi4 pi400", 0x14: "pi4 cm4"}
_BOARD_FILTERS |= {0x15: "pi4 cm4s", 0x18: "pi5 cm5", 0x19: "pi5 pi500", 0x1A: "pi5 cm5"}
_FAMILY_FILTERS = {"older": "pi1", "zero2": "pi0 pi0w pi02", "3": "pi3", "4": "pi4", "5": "pi5"}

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
    def board(self) -> int:
        return self.revision >> 4 & 0xFF

    @property
    def filters(self) -> list[str]:
        """The sections of config.txt that this Pi reads, the widest first."""
        names = _BOARD_FILTERS.get(self.board, _FAMILY_FILTERS[self.family])
        return [*names.split(), f"board-type={self.board:#x}"]

    @property
    def family(self) -> Family:
        """By the processor, so that a 400 or a Compute Module 4 counts as a 4."""
        processor = self.revision >> 12 & 0xF
        if processor >= 4:
            return "5"
        if processor == 3:
            return "4"
        if processor == 2:
            return "zero2" if self.board in (0x12, 0x1B) else "3"  # 0x1B: Compute Module 0
        return "older"

    @property
    def ws281x_knows_it(self) -> bool:
        # The library's 64-bit build compares every bit of the revision.
        mask = -1 if sys.maxsize > 2**32 else ~_MAKER_AND_WARRANTY_BITS
        return self.revision & mask in {int(code, 16) & mask for code in _WS281X_REVISIONS.split()}

    def path(self, absolute: str | Path) -> Path:
        return self.root / str(absolute).lstrip("/")

    def text(self, absolute: str | Path) -> str:
        """Empty if it cannot be read."""
        return read_or_empty(self.path(absolute))

    def boot_files(self) -> list[Path]:
        """config.txt, and then all that it includes. Older systems keep it in /boot."""
        places = self.path(bootfiles.CONFIG), self.path("boot/config.txt")
        files = [path for path in places if os.access(path, os.R_OK)][:1]
        for file in files:
            names = re.findall(r"(?m)^\s*include +([^#\s]+)", read_or_empty(file))
            named = ((files[0].parent / name).resolve() for name in names)
            files += [path for path in named if path.exists() and path not in files]
        return files

    def boot_assignments(self, doubtful: bool = False) -> Iterator[tuple[str, str]]:
        def included(name: str) -> str:
            return read_or_empty(files[0].parent / name)

        if files := self.boot_files():
            text = read_or_empty(files[0])
            yield from bootfiles.assignments(text, self.filters, included, doubtful)

    def boot_settings(self, doubtful: bool = False) -> dict[str, str]:
        return dict(self.boot_assignments(doubtful))

    def spi_buffer(self) -> int:
        """The most bytes that the running kernel sends in one transfer."""
        size = self.text(_SPI_BUFFER).strip()
        return int(size) if size.isdecimal() else DEFAULT_SPI_BUFFER

    def best_driver(self, leds: Leds) -> str:
        """The config's own driver, or the one that `auto` picks on a machine that is set up."""
        if leds.driver != "auto":
            return leds.driver
        if leds.pin != pins.SPI_DATA:
            return "neopixel" if self.family == "5" else "ws281x"
        too_long = _spi_bytes("spi", leds) > _LONGEST_TRANSFER
        return "ws281x" if too_long and self.ws281x_knows_it else "spi"

    def driver(self, leds: Leds) -> str:
        """The driver that is used: `ws281x` stands in where `spi` lacks its buffer or library."""
        best = self.best_driver(leds)
        if leds.driver == "auto" and best == "spi" and self.ws281x_knows_it:
            sizes = range(_spi_bytes("ws281x", leds), _spi_bytes("spi", leds))
            cramped = self.path(_SPI_BUFFER).exists() and self.spi_buffer() in sizes
            if (cramped or not find_spec("spidev")) and find_spec("_rpi_ws281x"):
                return "ws281x"
        return best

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

    def device_files(self, leds: Leds) -> dict[str, str]:
        """What the driver opens, the main one first, each with the group that may open it."""
        if self.needs_root(leds):
            return {"/dev/mem": "root"}
        if self.route(leds) == "pio":
            return {PIO_DEVICE: "gpio"}
        if self.driver(leds) == "spi":
            return {SPI_DEVICE: "spi"}
        return {SPI_DEVICE: "spi", "/dev/gpiomem": "gpio"}

    def spi_bytes(self, leds: Leds) -> int:
        """The size of one frame's transfer; 0 if SPI is not used."""
        return _spi_bytes(self.driver(leds), leds) if self.route(leds) == "spi" else 0

    def spi_buffer_needed(self, leds: Leds) -> int:
        """A value for `spidev.bufsiz` that holds a frame, in whole pages; 0 if SPI is not used."""
        size = _spi_bytes(self.best_driver(leds), leds) if self.route(leds) == "spi" else 0
        return -(-size // DEFAULT_SPI_BUFFER) * DEFAULT_SPI_BUFFER

    def unfit(self, leds: Leds) -> Problem | None:
        """Why this model cannot drive these LEDs; None if it can."""
        driver = self.driver(leds)
        if driver == "spi" and self.spi_bytes(leds) > _LONGEST_TRANSFER:
            return Problem(
                say("The spi driver cannot send {leds} LEDs in one transfer.", leds=leds.led_count),
                say(
                    'Leave fewer spare LEDs in the index_map, or set driver = "neopixel" in '
                    "[forest.leds]."
                ),
            )
        if driver in ("mock", "spi") or self.route(leds) == "pio":
            return None
        if not self.ws281x_knows_it:
            cause = say("The {driver} driver does not work on this {model} (revision {revision}).")
            cause = cause.filled(driver=driver, model=self.model, revision=f"{self.revision:x}")
            cure = say('Set driver = "auto" in [forest.leds].')
            if leds.pin != pins.SPI_DATA and self.family != "5":
                cure = say(
                    'Set driver = "auto" in [forest.leds] and pin = 10, and move the data wire '
                    "to {pin}.",
                    pin=pins.describe(pins.SPI_DATA),
                )
            return Problem(cause, cure)
        if leds.pin not in pins.WS281X_PINS:
            cause = say(
                "GPIO{pin} cannot drive LEDs on this {model}.", pin=leds.pin, model=self.model
            )
            cure = say(
                "In [forest.leds], set pin to 10, 12, 13, 18, 19 or 21; only 10 works without root."
            )
            if (meant := pins.AT_HEADER.get(leds.pin, 0)) in pins.WS281X_PINS:
                hint = say("Header pin {position} is GPIO{pin}.", position=leds.pin, pin=meant)
                cure = sentences(cure, hint)
            return Problem(cause, cure)
        return None


def _spi_bytes(driver: str, leds: Leds) -> int:
    count = leds.led_count
    if driver == "spi":
        return count * leds.channels * 8 + 2 * SPI_RESET_BYTES
    if driver == "neopixel" and count * leds.channels % 3 == 0:
        count = count * leds.channels // 3  # Blinka takes any such length for RGB
    # rpi_ws281x sends three bits for one, with room for four colours whatever the LEDs have.
    return ((count * 4 * 8 * 3 + 132) // 8 & ~7) + 8


def detect(root: Path = Path("/")) -> Pi | None:
    """The Pi whose files are under `root`; None if the machine is no Pi."""
    lines = re.findall(r"(?m)^(Model|Revision)\s*: (.*)$", read_or_empty(root / "proc/cpuinfo"))
    cpuinfo, in_device_tree = dict(lines), read_or_empty(root / "proc/device-tree/model")
    model = in_device_tree.rstrip("\0\n") or cpuinfo.get("Model", "")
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
    raise HardwareError(NO_PI)


def read_or_empty(path: Path) -> str:
    try:
        return path.read_text("utf-8", "replace")
    except OSError:
        return ""
