"""Checks of the Pi itself: its model, its system and its power."""

import re
import sys
from collections.abc import Iterator

from luxhw.doctor.finding import Finding, fault, ok, warning
from luxhw.doctor.patient import Patient

_SUPPORTED = ("bookworm", "trixie")
_LOW_NOW, _LOW_SINCE_BOOT = 1 << 0, 1 << 16


def model(patient: Patient) -> Iterator[Finding]:
    forest = patient.config.forest
    if patient.pi and patient.pi.family == "older":
        yield warning(
            "model",
            f"{patient.pi.model} is older than luxhw was made for, and may be slow.",
            "Use a Zero 2 W, or a Pi 3, 4 or 5.",
        )
    elif patient.pi:
        yield ok("model", patient.pi.model)
    elif patient.reads_buttons or (forest.enabled and forest.leds.driver != "mock"):
        yield fault(
            "model",
            "This is not a Raspberry Pi, so it has no pins for the forest board.",
            "To play in a browser, run: luxhw demo. "
            "For an arena alone, set enabled = false under [forest].",
        )
    else:
        yield ok("model", "Not a Raspberry Pi, and this config needs none.")


def system(patient: Patient) -> Iterator[Finding]:
    release = dict(re.findall(r'(?m)^(\w+)="?(.*?)"?$', patient.text("etc/os-release")))
    name = release.get("PRETTY_NAME", "An unknown system")
    bits = 64 if sys.maxsize > 2**32 else 32
    facts = f"{name}, {bits} bit, Python {sys.version_info.major}.{sys.version_info.minor}"
    if patient.pi and release.get("VERSION_CODENAME") not in _SUPPORTED:
        yield warning(
            "os",
            f"{facts}. The installer was not made for it.",
            "If anything fails, write a card with Raspberry Pi OS Lite, Bookworm or Trixie.",
        )
    else:
        yield ok("os", facts)


def power(patient: Patient) -> Iterator[Finding]:
    if not patient.pi:
        return
    readings = list(_voltage_flags(patient))
    low_now = any(flags & _LOW_NOW for flags in readings)
    if low_now or any(flags & _LOW_SINCE_BOOT for flags in readings):
        yield warning(
            "power",
            f"The Pi's voltage {'is too low' if low_now else 'has dipped since it started'}, "
            "which can crash it and damage the card.",
            "Use a stronger supply and a short, thick cable. Feed the LEDs from the supply, not "
            "through the Pi, or lower max_milliamps under [forest.leds].",
        )
    elif readings:
        yield ok("power", "No undervoltage is reported.")
    else:
        yield warning(
            "power", "This kernel does not report undervoltage.", "Ask: vcgencmd get_throttled"
        )


def _voltage_flags(patient: Patient) -> Iterator[int]:
    """Only the firmware's file remembers a dip, but not every kernel has it."""
    for path in patient.root.glob("sys/devices/platform/soc*/*firmware/get_throttled"):
        if flags := patient.text(path.relative_to(patient.root)).strip():
            yield int(flags, 16)
    for monitor in patient.root.glob("sys/class/hwmon/*"):
        folder = monitor.relative_to(patient.root)
        if patient.text(folder / "name").strip() == "rpi_volt":
            yield _LOW_NOW if patient.text(folder / "in0_lcrit_alarm").strip() == "1" else 0
