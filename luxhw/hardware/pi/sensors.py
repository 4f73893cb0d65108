"""The Pi's voltage alarm and its temperature, which anyone may read."""

import os
from functools import cache
from pathlib import Path

from luxhw.errors import Problem
from luxhw.hardware.pi.model import read_or_empty
from luxhw.messages import say

# The firmware slows the core clock from 85 °C. By then the LEDs must be dark, and get no data.
DIM_DEGREES, DARK_DEGREES, NO_DATA_DEGREES = 78, 82, 84

MORE_POWER = say(
    "Use a stronger supply and a short, thick cable. Feed the LEDs from their own supply, not "
    "through the Pi, or lower max_milliamps."
)
MORE_AIR = say("Give it air, away from the LEDs: make holes in the box, or fit a heat sink.")
TOO_WEAK = Problem(say("The power is too weak, so the lights must rest."), MORE_POWER, "too-weak")
TOO_HOT = Problem(say("The board is too hot, so the lights must rest."), MORE_AIR, "too-hot")


class Sensors:
    def __init__(self, root: Path = Path("/")) -> None:
        self._thermometer = root / "sys/class/thermal/thermal_zone0/temp"
        # Its driver is a module, which luxhw.service loads first.
        alarms = root.glob("sys/class/hwmon/*/in0_lcrit_alarm")
        # Reads 1 if the voltage was too low in the kernel's last 2 s period.
        self.alarm = next(
            (a for a in alarms if "rpi_volt" in read_or_empty(a.with_name("name"))), None
        )

    def voltage_is_low(self) -> bool:
        return self.alarm is not None and _number(self.alarm) == 1

    def degrees(self) -> int:
        """0 if there is no thermometer."""
        return max(_number(self._thermometer), 0) // 1000

    def why_throttled(self) -> Problem | None:
        """Why the firmware may be slowing the core clock now."""
        if self.voltage_is_low():
            return TOO_WEAK
        return TOO_HOT if self.degrees() >= NO_DATA_DEGREES else None


def _number(path: Path) -> int:
    """0 if there is none. The kernel gives a fresh value to each read from the file's start."""
    try:
        file = _opened(path)
        return int(os.pread(file, 16, 0))
    except (OSError, ValueError):
        return 0


@cache
def _opened(path: Path) -> int:
    """It stays open, since a press waits for each reading."""
    return os.open(path, os.O_RDONLY)
