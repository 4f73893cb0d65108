"""What can be wrong between the host and the Arduino, each with its cure."""

import errno
from contextlib import suppress
from pathlib import Path

from luxhw.errors import HardwareError, Problem
from luxhw.hardware.arduino import ports
from luxhw.hardware.arduino.ports import Device
from luxhw.hardware.arduino.protocol import PROTOCOL, Identity
from luxhw.hardware.cures import OFFER, STRANGER, how_to_join, run
from luxhw.messages import Message, say, sentences

NEEDS = say("The arena needs an Uno (R3 or older), a classic Nano or a Mega 2560.")
# Killing one of these is no cure, as systemd starts it again.
_SERVICES = {
    "ModemManager": "sudo systemctl disable --now ModemManager",
    "brltty": "sudo apt remove brltty",
    "gpsd": "sudo systemctl disable --now gpsd.socket gpsd",
    "agetty": "sudo systemctl mask --now serial-getty@{port}",
}


def _introduce(device: Device) -> Message:
    return say("{port} is {device}.", port=device.path, device=device.description)


def missing(path: str) -> Problem:
    cure = say(
        'Plug the Arduino in with a cable that carries data, or set port = "auto" under [arena].'
    )
    return Problem(say("There is no {port}.", port=path), cure)


def left_alone(device: Device) -> Problem:
    """Why this device's port is not opened. One that may be the arena is offered."""
    cure, kind = NEEDS, ""
    if device.may_be_arena:
        why, kind = say("It is not known to be the arena, so it is left alone."), OFFER
        cure = say(
            "If it is the arena's Arduino, accept it under Parents, Health, or run: "
            "luxhw accept-arena --port {port}",
            port=device.path,
        )
    elif device.kind == "uart":
        why = say("It cannot restart an Arduino, and may carry a login console.")
        cure = say('Use USB, with port = "auto" under [arena]. An Arduino\'s 5 V would harm a Pi.')
    elif device.kind == "unfit":
        why = say("It has the wrong processor for the firmware.")
    else:
        why = say("It is not an arena.")
    return Problem(sentences(_introduce(device), why), cure, kind)


def silent(path: str, heard: bytes = b"") -> Problem:
    """For a port that was opened and gave no handshake. `heard` is what it sent instead."""
    if kind := ports.greeter(heard):
        cause = say("{port} is {device}, by its greeting.", port=path, device=kind)
        return Problem(cause, say("Plug in the arena's Arduino instead."), STRANGER)
    device = ports.device_on(path)
    if not device.may_be_arena:
        return left_alone(device)
    cure = say("If it is the arena's Arduino, run: luxhw flash --port {port}", port=path)
    return Problem(sentences(_introduce(device), say("It does not answer as an arena.")), cure)


def without_port(root: Path) -> Problem | None:
    if not (chip := ports.bridge_without_port(root)):
        return None
    if any((root / folder / "brltty").exists() for folder in ("usr/bin", "usr/sbin", "bin")):
        cure = say(
            "brltty takes such chips for braille displays. Unless you use one, run: "
            "sudo apt remove brltty. Then plug it in again."
        )
    else:
        cure = say(
            "Plug it in again, or reboot if the kernel was upgraded. "
            "To see what the kernel says, run: sudo dmesg | tail"
        )
    return Problem(say("A {chip} is plugged in, but has no port.", chip=chip), cure)


def fell_silent(path: str) -> Problem:
    return Problem(
        say("The Arduino on {port} has stopped answering.", port=path),
        say("Check its cable and its power. If it was given another sketch, run: luxhw flash"),
    )


def unfit(path: str, identity: Identity, pixels: int) -> Problem:
    if identity.protocol != PROTOCOL:
        cause = say("The firmware on {port} speaks protocol {its}, and this luxhw speaks {ours}.")
        its, ours = identity.protocol, PROTOCOL
    else:
        cause = say("The firmware on {port} drives {its} pixels, and the arena has {ours}.")
        its, ours = identity.pixels, pixels
    return Problem(cause.filled(port=path, its=its, ours=ours), run(f"luxhw flash --port {path}"))


def held(path: str, suspect_daemon: bool = False) -> Problem:
    """Names who has the port. Another user's processes, such as the service, cannot be seen."""
    holders, in_use = ports.holders(path), say("{port} is in use by {program}.", port=path)
    for holder in holders:
        if command := _SERVICES.get(holder.program):
            command = command.format(port=Path(path).resolve().name)
            cure = say("If you do not need that, run: {command}", command=command)
            return Problem(in_use.filled(program=holder.program), cure)
        if not holder.is_luxhw:
            cure = say("Close it, or run: kill {pid}", pid=holder.pid)
            return Problem(in_use.filled(program=holder.command), cure)
    if holders or suspect_daemon:
        return Problem(
            say("{port} is in use, most likely by the luxhw daemon.", port=path),
            say("Stop it first: sudo systemctl stop luxhw (or Ctrl-C, if it was started by hand)"),
        )
    return Problem(
        say("{port} is in use by another program, such as ModemManager.", port=path),
        say("To see which, run: sudo fuser -v {port}", port=path),
    )


def check_free(path: str) -> None:
    """Raises `HardwareError` if another program is seen to have the port open."""
    if ports.holders(path):
        raise HardwareError(held(path))


def cannot_open(path: str, error: Exception) -> Problem:
    match getattr(error, "errno", None):
        case errno.ENOENT:
            return missing(path)
        case errno.EAGAIN | errno.EBUSY:
            return held(path)
        case errno.EACCES:
            cause = say("This user may not open {device}.", device=path)
            return Problem(cause, how_to_join(_group(path)))
        case errno.EPERM:
            cure = say(
                "Remove any DevicePolicy= or DeviceAllow= that `systemctl cat luxhw` shows, "
                "then run: sudo systemctl restart luxhw"
            )
            return Problem(say("A sandbox forbids {port}.", port=path), cure)
    return Problem(
        say("{port} does not work as a serial port ({error}).", port=path, error=str(error)),
        say("Check its name, or unplug the Arduino and plug it in again."),
    )


def _group(path: str) -> str:
    with suppress(OSError, KeyError):
        if (group := Path(path).group()) != "root":
            return group
    return "dialout"
