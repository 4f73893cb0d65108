"""Checks of the arena's serial port and firmware.

Opening a port restarts its device. So only the known arena is opened, and only while it is free.
"""

from collections.abc import Iterator

from luxhw.doctor.finding import Finding, found, ok, reported, warning
from luxhw.doctor.machine import Machine
from luxhw.doctor.permissions import refusal
from luxhw.errors import HardwareError, Problem
from luxhw.hardware.arduino import faults, known, ports, probe
from luxhw.hardware.arduino.protocol import FIRMWARE
from luxhw.hardware.cures import OFFER, STRANGER, run
from luxhw.messages import say


def arena(machine: Machine) -> Iterator[Finding]:
    settings, facts = machine.config.arena, machine.board("arena").get("hardware", {})
    if not settings.enabled:
        yield ok(say("The arena is turned off in the config."))
    elif settings.is_mock:
        yield ok(say("The arena is mock, as the config asks."))
    elif machine.is_connected("arena") and "firmware" in facts:  # an Arduino has answered
        yield from _answered(facts["port"], facts["board"], facts["firmware"])
    elif problems := reported(machine.status, "arena"):
        yield from (_trouble(machine, problem) for problem in problems)
    else:
        yield from _look_for_it(machine)


def _look_for_it(machine: Machine) -> Iterator[Finding]:
    named = machine.config.arena.port
    devices = ports.usb_devices() if named == "auto" else []
    if named != "auto" and machine.has(named):
        yield from _examine_port(machine, named)
    elif device := known.find(machine.state_dir, devices):
        yield from _examine_port(machine, device.path)
    elif portless := faults.without_port(machine.root):
        yield found("fault", portless)
    elif named != "auto":
        yield found("fault", faults.missing(named))
    elif devices:
        for device in devices:
            problem, is_meant = faults.left_alone(device), device.kind in ("likely", "unfit")
            yield _trouble(machine, problem) if is_meant else ok(problem.cause)
    else:
        yield ok(say("No Arduino is plugged in."))


def _trouble(machine: Machine, problem: Problem) -> Finding:
    """Only a warning if the device may be there for its own reasons."""
    unrelated = problem.kind in (OFFER, STRANGER)
    is_named = machine.config.arena.port != "auto"
    return found("warning" if unrelated and not is_named else "fault", problem)


def _examine_port(machine: Machine, port: str) -> Iterator[Finding]:
    path = str(machine.path(port))
    holders = ports.holders(path)
    if refused := refusal(machine, port, "dialout"):
        yield refused
    elif any(not holder.is_luxhw for holder in holders):
        yield found("fault", faults.held(path))
    elif holders or machine.status or machine.service in ("active", "activating"):
        yield ok(say("{port} is there, and is left to the running daemon.", port=port))
    else:
        try:
            identity = probe.identify(path, machine.config.arena.leds.led_count)
        except HardwareError as error:
            yield _trouble(machine, error.problem)
        else:
            yield from _answered(port, identity.board, identity.firmware)


def _answered(port: str, board: str, version: str) -> Iterator[Finding]:
    yield ok(say("The arena answers on {port}.", port=port))
    if version == FIRMWARE:
        message = say("The {board} has firmware {version}.", board=board, version=version)
        yield ok(message).under("firmware")
    else:
        old = say("The {board} has firmware {version}, which works, but this luxhw brings {new}.")
        message = old.filled(board=board, version=version, new=FIRMWARE)
        yield warning(message, run("luxhw flash")).under("firmware")
