"""The machine that the doctor checks, with all that has been read about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from luxhw.config.model import Config
from luxhw.doctor import setup
from luxhw.hardware.pi.model import CHIP_LABELS, Pi, read_or_empty
from luxhw.hardware.usb_settings import UsbKeySet
from luxhw.store.notes import Notes


@dataclass(frozen=True)
class Machine:
    """What every check is given."""

    root: Path
    config: Config
    state_dir: Path
    pi: Pi | None
    status: Mapping[str, Any] | None
    # systemd's word, such as "active" or "inactive"; None where there is no service to ask about.
    service: str | None
    # What the daemon has kept in its store, as far as that can be read.
    notes: Notes = field(default_factory=Notes)
    # Whether the doctor has itself found a mistake in the config.
    config_is_broken: bool = False

    def path(self, name: str | Path) -> Path:
        return self.root / str(name).lstrip("/")

    def has(self, name: str | Path) -> bool:
        return self.path(name).exists()

    def text(self, name: str | Path) -> str:
        """Empty if it cannot be read."""
        return read_or_empty(self.path(name))

    def board(self, name: str) -> Mapping[str, Any]:
        """What the running daemon says of that board, if anything."""
        return self.status["boards"].get(name, {}) if self.status else {}

    def is_connected(self, board: str) -> bool:
        return bool(self.board(board).get("connected"))

    @property
    def installed(self) -> bool:
        return self.has(setup.UNIT)

    @property
    def reboot_due(self) -> bool:
        return self.has(setup.REBOOT_DUE)

    @property
    def route(self) -> str | None:
        """How the forest's LEDs are driven here: "spi", "pwm", "pcm", "pio", or not at all."""
        forest = self.config.forest
        if not (self.pi and forest.enabled and forest.leds.is_on_a_pin):
            return None
        return None if self.pi.unfit(forest.leds) else self.pi.route(forest.leds)

    @property
    def gpio_pins(self) -> dict[str, int]:
        """Those of the buttons, the lamps and the LEDs' power switch, by their settings."""
        return self.config.forest.gpio_pins if self.config.forest.enabled else {}

    @property
    def usb_keys(self) -> list[UsbKeySet]:
        return self.config.forest.usb_keys if self.config.forest.enabled else []

    def header_chip(self) -> str | None:
        """The header's GPIO device, by its kernel driver, which is named like the chip's label."""
        for chip in sorted(self.root.glob("sys/bus/gpio/devices/gpiochip*")):
            driver, device = (chip.resolve().parent / "driver").resolve(), f"/dev/{chip.name}"
            if driver.name in CHIP_LABELS and self.has(device):
                return device
        return None
