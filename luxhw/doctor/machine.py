"""The machine that the doctor checks, with all that has been read about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from luxhw.config.model import Config
from luxhw.doctor import setup
from luxhw.hardware.pi.model import Pi, read_or_empty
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

    def text(self, name: str | Path) -> str:
        """Empty if it cannot be read."""
        return read_or_empty(self.path(name))

    def board(self, name: str) -> Mapping[str, Any] | None:
        """What the running daemon says of that board."""
        return self.status["boards"].get(name) if self.status else None

    @property
    def installed(self) -> bool:
        return self.path(setup.UNIT).exists()

    @property
    def reboot_due(self) -> bool:
        return self.path(setup.REBOOT_DUE).exists()

    @property
    def route(self) -> str | None:
        """How the forest's LEDs are driven here: "spi", "pwm", "pcm", "pio", or not at all."""
        forest = self.config.forest
        if not (self.pi and forest.enabled and forest.leds.is_on_a_pin):
            return None
        return None if self.pi.unfit(forest.leds) else self.pi.route(forest.leds)

    @property
    def uses_gpio(self) -> bool:
        """Whether buttons, lamps or the LEDs' power switch need the Pi's GPIO chip."""
        return self.config.forest.enabled and bool(self.config.forest.gpio_pins)
