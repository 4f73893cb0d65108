"""What can be wrong between the host and the Arduino, each with its cure."""

import errno
from contextlib import suppress
from pathlib import Path

from luxhw.hardware.arduino import ports
from luxhw.hardware.arduino.ports import Device
from luxhw.hardware.arduino.protocol import PROTOCOL, Identity
from luxhw.hardware.parts import how_to_join

_KEEP_OFF = "To have luxhw leave it alone, set enabled = false or the arena's port under [arena]."
# Killing one of these is no cure, as systemd starts it again.
_SERVICES = {
    "ModemManager": "sudo systemctl disable --now ModemManager",
    "brltty": "sudo apt remove brltty",
    "gpsd": "sudo systemctl disable --now gpsd.socket gpsd",
    "agetty": "sudo systemctl mask --now serial-getty@{port}",
}


def missing(path: str) -> str:
    return (
        f"There is no {path}. Plug the Arduino in with a cable that carries data, "
        'or set port = "auto" under [arena].'
    )


def not_an_arena(device: Device) -> str:
    """For any device that is not a likely one."""
    what = f"{device.path} is {device.description}"
    if device.kind == "unknown":
        return f"{what}, and is left alone. If it is the arena, name it as the port under [arena]."
    if device.kind == "uart":
        return (
            f"{what}, which cannot restart an Arduino and may carry a login console. Use USB, "
            "with port = \"auto\" under [arena]: an Arduino's 5 V would harm a Pi's pins."
        )
    why = "has the wrong processor for the firmware" if device.kind == "unfit" else "is no arena"
    return f"{what}, which {why}. {ports.NEEDS}"


def silent(path: str, heard: bytes = b"") -> str:
    """Says no more than is known: only an Arduino's own USB identity shows it to be one."""
    if kind := ports.greeter(heard):
        return f"The device on {path} greets as {kind} does, so it is no arena. {_KEEP_OFF}"
    device = ports.device_on(path)
    if device.kind not in ("likely", "unknown"):
        return not_an_arena(device)
    what = f"{path} is {device.description} that does not answer as an arena"
    cure = f"run: luxhw flash --port {path}"
    if device.board:
        return f"{what}. If it is the arena's, {cure} (if not, set enabled = false under [arena])"
    return (
        f"{what}; it may be an Arduino, a printer, a radio or anything else. {_KEEP_OFF} "
        f"Only if it is the arena's Arduino, {cure}"
    )


def is_about_stranger(fault: str) -> bool:
    """Whether the fault's device may have nothing to do with the arena."""
    return _KEEP_OFF in fault


def without_port(root: Path) -> str | None:
    if not (chip := ports.bridge_without_port(root)):
        return None
    if any((root / folder / "brltty").exists() for folder in ("usr/bin", "usr/sbin", "bin")):
        return (
            f"A {chip} is plugged in but has no port: brltty takes such chips for braille "
            "displays. Unless you use one, run: sudo apt remove brltty. Then plug it in again."
        )
    return (
        f"A {chip} is plugged in but has no port. Plug it in again, or reboot if the kernel was "
        "upgraded. To see what the kernel says, run: sudo dmesg | tail"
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
        if cure := _SERVICES.get(holder.program):
            cure = cure.format(port=Path(path).resolve().name)
            return f"{path} is in use by {holder.program}. If you do not need that, run: {cure}"
        if not holder.is_luxhw:
            return f"{path} is in use by {holder.command}. Close it, or run: kill {holder.pid}"
    if holders or suspect_daemon:
        return (
            f"{path} is in use{'' if holders else ', most likely'} by the luxhw daemon. Stop it "
            "first: sudo systemctl stop luxhw (or Ctrl-C, where it was started by hand)"
        )
    return (
        f"{path} is in use by another program, such as ModemManager, which tries new ports for a "
        f"while. To see which, run: sudo fuser -v {path}"
    )


def cannot_open(path: str, error: Exception) -> str:
    match getattr(error, "errno", None):
        case errno.ENOENT:
            return missing(path)
        case errno.EAGAIN | errno.EBUSY:
            return held(path)
        case errno.EACCES:
            return f"This user may not open {path}. {how_to_join(_group(path))}"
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
