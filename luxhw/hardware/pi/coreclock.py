"""Whether the core clock stands still, as LEDs on SPI need it to.

Before the Pi 5, SPI divides that clock by a number that assumes one rate. When the clock slows, a
zero's pulse grows as long as a one's, and a dark frame is full white, past any current limit.
"""

import re
from collections.abc import Mapping

from luxhw.errors import Problem
from luxhw.hardware import cures
from luxhw.hardware.pi import bootfiles, mailbox
from luxhw.hardware.pi.model import Pi
from luxhw.messages import Message, say, sentences

# The boards whose serial console is the mini UART, for which the firmware holds the clock.
_MINI_UART_BOARDS = (0x08, 0x0C, 0x0D, 0x0E, 0x11, 0x12, 0x13)
# The range with no setting, by config.txt's filter, where it is not 250 to 400.
_DEFAULT_MHZ = {"pi1": (250, 250), "pi2": (250, 250), "pi4": (200, 500)}


def why_unsafe(pi: Pi) -> Problem | None:
    """Why nothing may be sent over SPI, with the cure; None if the clock is known to be held."""
    if pi.family == "5":
        return None
    booted = booted_mhz(pi)
    if booted and booted[0] == booted[1]:
        return None
    written = written_mhz(pi)
    cause = say("The core clock is not known to have been held since the Pi started.")
    if booted:
        low, high = booted
        cause = say("The core clock moves between {low} and {high} MHz.", low=low, high=high)
    cause = sentences(cause, say("So nothing is sent to the LEDs, which could turn full white."))
    if not written or written[0] != written[1]:
        cure = how_to_hold(pi)
    elif not booted or pi.path(bootfiles.REBOOT_DUE).exists():
        cure = cures.REBOOT
    else:
        cure = say(
            "Reboot, since config.txt holds it. If it still moves, update the firmware (sudo apt "
            "full-upgrade), or move the LEDs to GPIO21 (header pin 40), which needs no such clock."
        )
    return Problem(cause, cure, cures.FOR_THE_DOCTOR if cure == cures.FIX_AND_REBOOT else "")


def may_slow(pi: Pi) -> bool:
    """Whether throttling could slow the held clock enough to matter. 250 MHz is near its floor."""
    return pi.family != "5" and max(booted_mhz(pi) or [best_mhz(pi)]) > 250


def how_to_hold(pi: Pi) -> Message:
    if pi.path(bootfiles.CONFIG) in pi.boot_files():
        return cures.FIX_AND_REBOOT
    return say(
        "Add the lines core_freq={mhz} and core_freq_min={mhz} to the end of the card's "
        "config.txt, and reboot.",
        mhz=best_mhz(pi),
    )


def best_mhz(pi: Pi) -> int:
    """The rate to hold it at. A Pi 4 that may drive 4K at 60 Hz would leave 500 for 550."""
    if pi.family != "4":
        return 250
    return 550 if _number(pi.boot_settings(doubtful=True), "hdmi_enable_4kp60") else 500


def booted_mhz(pi: Pi) -> tuple[int, int] | None:
    """The range since boot: as the firmware gives it, or from boot files not edited since."""
    if rates := mailbox.booted_mhz(pi.root):
        return rates
    started = re.search(r"(?m)^btime (\d+)", pi.text("/proc/stat"))
    if not started or pi.path(bootfiles.REBOOT_DUE).exists():
        return None
    edited = any(path.stat().st_mtime >= int(started[1]) for path in pi.boot_files())
    return None if edited else written_mhz(pi)


def written_mhz(pi: Pi) -> tuple[int, int] | None:
    """The range that config.txt gives the next boot. Where a line is in doubt, the wider one."""
    if not pi.boot_files():
        return None
    ranges = [_range(pi, pi.boot_settings(doubtful)) for doubtful in (False, True)]
    return max(ranges, key=lambda rates: rates[1] - rates[0])


def _range(pi: Pi, settings: Mapping[str, str]) -> tuple[int, int]:
    lowest, highest = _DEFAULT_MHZ.get(pi.filters[0], (250, 400))
    usual = highest
    lowest = _number(settings, "core_freq_min") or _number(settings, "gpu_freq_min") or lowest
    highest = _number(settings, "core_freq") or _number(settings, "gpu_freq") or highest
    if pi.family == "4" and _number(settings, "hdmi_enable_4kp60"):
        highest = max(highest, 550)
    if _number(settings, "force_turbo") or _number(settings, "core_freq_fixed"):
        return highest, highest
    other_uart = any(re.fullmatch(r"dtoverlay=(pi3-)?(disable|miniuart)-bt", k) for k in settings)
    mini_uart = pi.board in _MINI_UART_BOARDS and not other_uart
    if mini_uart and _number(settings, "enable_uart") and highest == usual:
        return (500, 500) if pi.family == "4" else (250, 250)
    return min(lowest, highest), highest


def _number(settings: Mapping[str, str], key: str) -> int:
    try:
        return int(settings.get(key, "0"), 0)
    except ValueError:
        return 0
