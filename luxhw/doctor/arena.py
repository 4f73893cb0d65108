"""Checks of the arena's serial port and firmware.

Opening a port resets the Arduino, so it is opened only when nothing else may be using it.
"""

from collections.abc import Iterator

from luxhw.doctor.finding import Finding, fault, ok, retold, warning
from luxhw.doctor.patient import Patient
from luxhw.doctor.permissions import refusal
from luxhw.errors import HardwareError
from luxhw.hardware.arduino import faults, handshake, ports
from luxhw.hardware.arduino.protocol import FIRMWARE

_CH340 = "1a86", "7523"


def arena(patient: Patient) -> Iterator[Finding]:
    settings, board = patient.config.arena, patient.board("arena")
    if not settings.enabled:
        yield ok("serial", "The arena is turned off in the config.")
    elif settings.port == "mock":
        yield ok("serial", "The arena is mock, as the config asks.")
    elif board and board["connected"]:
        facts = board["hardware"]
        yield ok("serial", f"The daemon has the arena on {facts['port']}.")
        yield _firmware(facts["firmware"], facts["board"])
    elif board and board["fault"]:
        yield retold("serial", "fault", board["fault"])
    elif not (paths := _paths(patient)):
        yield _nothing_there(patient)
    else:
        tried = [list(_port(patient, path)) for path in paths]
        # Once the arena is found, what else is plugged in does not matter.
        found = (each for each in tried if each[-1].check == "firmware")
        yield from next(found, [finding for each in tried for finding in each])


def _paths(patient: Patient) -> list[str]:
    named = patient.config.arena.port
    paths = [port.path for port in ports.likely_ports()] if named == "auto" else [named]
    return [path for path in paths if patient.path(path).exists()]


def _nothing_there(patient: Patient) -> Finding:
    if patient.config.arena.port != "auto":
        return retold("serial", "fault", faults.missing(patient.config.arena.port))
    for device in patient.root.glob("sys/bus/usb/devices/*"):
        folder = device.relative_to(patient.root)
        identity = tuple(patient.text(folder / name).strip() for name in ("idVendor", "idProduct"))
        if identity == _CH340 and patient.path("usr/bin/brltty").exists():
            return fault(
                "serial",
                "A CH340 is plugged in but has no port: brltty takes it for a braille display.",
                "Run: sudo apt remove brltty. Then plug the Arduino in again.",
            )
    return ok("serial", "No Arduino is plugged in. The arena starts when one is.")


def _port(patient: Patient, port: str) -> Iterator[Finding]:
    path = str(patient.path(port))
    holders = ports.holders(path)
    if refused := refusal(patient, port, "dialout"):
        yield refused
    elif any(not holder.is_luxhw for holder in holders):
        yield retold("serial", "fault", faults.held(path))
    elif holders or patient.status or patient.service in ("active", "activating"):
        yield ok("serial", f"{port} is there, and is left to the running daemon.")
    else:
        try:
            identity = handshake.identify(path, patient.config.arena.leds.led_count)
        except HardwareError as error:
            yield retold("serial", "fault", str(error))
        else:
            yield ok("serial", f"The arena answers on {port}.")
            yield _firmware(identity.firmware, identity.board)


def _firmware(version: str, board: str) -> Finding:
    if version == FIRMWARE:
        return ok("firmware", f"{version}, on the {board}")
    message = f"The {board} has firmware {version}, which works, but this luxhw brings {FIRMWARE}."
    return warning("firmware", message, "Run: luxhw flash")
