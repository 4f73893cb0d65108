"""What can be wrong between the host and the Arduino, each with its cure."""

import errno
from contextlib import suppress
from pathlib import Path

from luxhw.hardware.arduino import ports
from luxhw.hardware.arduino.protocol import PROTOCOL, Identity


def missing(path: str) -> str:
    return (
        f"There is no {path}. Plug the Arduino in with a cable that carries data, "
        'or set port = "auto" under [arena].'
    )


def silent(path: str) -> str:
    return (
        f"The device on {path} does not answer as an arena. If it is the arena's Arduino, run: "
        f"luxhw flash --port {path} (with no arena, set enabled = false under [arena])"
    )


def fell_silent(path: str) -> str:
    return (
        f"The Arduino on {path} has stopped answering. Check its cable and its power. "
        "If it was given another sketch, run: luxhw flash"
    )


def unfit(path: str, identity: Identity, pixels: int) -> str:
    if identity.protocol != PROTOCOL:
        cause = f"speaks protocol {identity.protocol}, and this luxhw speaks {PROTOCOL}"
    else:
        cause = f"drives {identity.pixels} pixels, and the arena has {pixels}"
    return f"The firmware on {path} {cause}. Replace it: luxhw flash --port {path}"


def held(path: str, suspect_daemon: bool = False) -> str:
    """The service runs as a user of its own, so it may be the holder though none can be seen."""
    holders = ports.holders(path)
    for holder in holders:
        if not holder.is_luxhw:
            return f"{path} is in use by {holder.command}. Close it, or run: kill {holder.pid}"
    if holders or suspect_daemon:
        return (
            f"{path} is in use{'' if holders else ', most likely'} by the luxhw daemon. Stop it "
            "first: sudo systemctl stop luxhw (or Ctrl-C, where it was started by hand)"
        )
    return f"{path} is in use by another program. To see which, run: sudo fuser -v {path}"


def cannot_open(path: str, error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOENT:
            return missing(path)
        case errno.EAGAIN | errno.EBUSY:
            return held(path)
        case errno.EACCES:
            return (
                f"This user may not open {path}. "
                f"Run: sudo usermod -aG {_group(path)} $USER, and log in again."
            )
        case errno.EPERM:
            return (
                f"A sandbox forbids {path}. Remove any DevicePolicy= or DeviceAllow= that "
                "`systemctl cat luxhw` shows, then run: sudo systemctl restart luxhw"
            )
    return (
        f"{path} does not work as a serial port ({error}). "
        "Check its name, or unplug the Arduino and plug it in again."
    )


def _group(path: str) -> str:
    with suppress(OSError, KeyError):
        if (group := Path(path).group()) != "root":
            return group
    return "dialout"
