"""Checks of the Pi itself: its model, system, power and heat."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress

from luxhw.daemon import supply
from luxhw.daemon.crashes import boot_id
from luxhw.doctor.finding import Finding, found, ok, reported, warning
from luxhw.doctor.machine import Machine
from luxhw.hardware.pi import sensors
from luxhw.hardware.pi.model import NO_PI
from luxhw.messages import say, sentences, verbatim

_SUPPORTED = ("bookworm", "trixie")
# The bits of `vcgencmd get_throttled`.
_LOW, _HAS_BEEN_LOW, _HAS_BEEN_SLOWED, _HAS_BEEN_WARM = 1 << 0, 1 << 16, 0b11 << 17, 1 << 19
_SLOWS_AT_DEGREES = 80
_ASK_FIRMWARE = say(
    "For all the time since power-on, run: sudo vcgencmd get_throttled (0x0 is good)"
)


def model(machine: Machine) -> Iterator[Finding]:
    pi, forest = machine.pi, machine.config.forest
    if pi and pi.family == "older":
        message = say("{model} is older than luxhw was made for, and is untested.", model=pi.model)
        if not pi.revision >> 12 & 0xF:  # a first Zero or a Pi 1, but not a Pi 2
            slow = say(
                "Its one ARMv6 core may not keep up, and each install or upgrade needs "
                "piwheels or a Rust compiler, since pydantic has no build of its own for it."
            )
            message = sentences(message, slow)
        yield warning(message, say("Use a Zero 2 W, or a Pi 3, 4 or 5."))
    elif pi:
        yield ok(verbatim(pi.model))
    elif machine.gpio_pins or (forest.enabled and forest.leds.is_on_a_pin):
        yield found("fault", NO_PI)
    else:
        yield ok(say("Not a Raspberry Pi, and this config needs none."))


def system(machine: Machine) -> Iterator[Finding]:
    release = dict(re.findall(r'(?m)^(\w+)="?(.*?)"?$', machine.text("etc/os-release")))
    name = release.get("PRETTY_NAME", "?")
    bits = 64 if sys.maxsize > 2**32 else 32
    facts = f"{name}, {bits} bit, Python {sys.version_info.major}.{sys.version_info.minor}"
    if machine.pi and release.get("VERSION_CODENAME") not in _SUPPORTED:
        yield warning(
            say("{system}. The installer was not made for it.", system=facts),
            say("If anything fails, write a card with Raspberry Pi OS Lite, Bookworm or Trixie."),
        )
    else:
        yield ok(verbatim(facts))


def power(machine: Machine) -> Iterator[Finding]:
    if not machine.pi:
        return
    flags, sensed = _firmware_flags(), sensors.Sensors(machine.root)
    if (flags or 0) & _LOW or sensed.voltage_is_low():
        message = say("The Pi's voltage is too low, which can crash it and harm the card.")
        yield warning(message, sensors.MORE_POWER)
    elif (
        (flags or 0) & _HAS_BEEN_LOW
        or machine.notes.get(supply.LAST_DIP) == boot_id()
        or any(each.kind == supply.DIPPED.kind for each in reported(machine.status, "luxhw"))
    ):
        yield found("warning", supply.DIPPED)
    elif "Zero" in machine.pi.model:
        yield ok(say("A Zero cannot sense a weak supply. Suspect one if it ever restarts."))
    elif flags is not None:
        yield ok(say("The supply has not dipped since power-on."))
    elif sensed.alarm:
        yield ok(sentences(say("No dip in the supply was seen while luxhw ran."), _ASK_FIRMWARE))
    else:
        yield warning(say("This kernel does not report dips in the supply."), _ASK_FIRMWARE)


def usb_power(machine: Machine) -> Iterator[Finding]:
    counts = machine.root.glob("sys/bus/usb/devices/*/*port*/over_current_count")
    if machine.pi and any(count.read_text().strip() != "0" for count in counts):
        message = say("USB has been overloaded since power-on, which cuts the arena off.")
        yield warning(message, say("Feed the arena's LEDs from their own supply, not by USB."))


def heat(machine: Machine) -> Iterator[Finding]:
    if not (machine.pi and (degrees := sensors.Sensors(machine.root).degrees())):
        return
    flags = _firmware_flags() or 0
    # A weak supply slows the Pi too, and the power check tells of that.
    slowed = flags & _HAS_BEEN_WARM or (flags & _HAS_BEEN_SLOWED and not flags & _HAS_BEEN_LOW)
    if degrees >= _SLOWS_AT_DEGREES:
        message = say("The Pi is at {degrees} °C, and slows down to cool.", degrees=degrees)
        yield warning(message, sensors.MORE_AIR)
    elif slowed:
        message = say("Heat has slowed the Pi since power-on. It is at {degrees} °C.")
        yield warning(message.filled(degrees=degrees), sensors.MORE_AIR)
    else:
        yield ok(say("The Pi is at {degrees} °C.", degrees=degrees))


def _firmware_flags() -> int | None:
    """All since power-on, unlike the kernel's copy. Only root and the video group may ask."""
    with suppress(OSError, subprocess.TimeoutExpired):
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, timeout=3)
        if flags := re.match(rb"throttled=(0x[0-9a-f]+)", answer.stdout):
            return int(flags[1], 16)
    return None
