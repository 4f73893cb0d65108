"""Checks that whoever plays may open the devices: the service's user, or else this one."""

import os
import stat
from collections.abc import Iterator

from luxhw.doctor import setup
from luxhw.doctor.finding import Finding, fault, ok, warning
from luxhw.doctor.machine import Machine
from luxhw.hardware.cures import FIX, REINSTALL, UPDATE, how_to_join
from luxhw.hardware.pi.model import SPI_DEVICE
from luxhw.messages import say

SERVICE_GROUPS = ("luxhw", "audio", "dialout", "gpio", "spi")
_GROUP_RW, _OTHERS_RW = stat.S_IRGRP | stat.S_IWGRP, stat.S_IROTH | stat.S_IWOTH


def permissions(machine: Machine) -> Iterator[Finding]:
    problems, present = list(_special_rights(machine)), []
    for device, group in _devices(machine).items():
        if machine.has(device):
            present.append(device)
            problems += filter(None, [refusal(machine, device, group)])
        elif device != SPI_DEVICE:  # SPI has a check of its own
            problems.append(fault(say("There is no {device}.", device=device), UPDATE))
    yield from problems
    if present and not problems:
        service, user = say("The service may open {devices}."), say("This user may open {devices}.")
        yield ok((service if machine.installed else user).filled(devices=", ".join(present)))


def _devices(machine: Machine) -> dict[str, str]:
    """Each with the group that it should belong to. It has none that needs root."""
    devices = {}
    if machine.pi and machine.route in ("spi", "pio"):
        devices = machine.pi.device_files(machine.config.forest.leds)
    if machine.gpio_pins and (chip := machine.header_chip()):
        devices[chip] = "gpio"
    return devices


def _special_rights(machine: Machine) -> Iterator[Finding]:
    """Root and the input group, which the service should have only while the config needs them."""
    needs_root, pin = machine.route in ("pwm", "pcm"), machine.config.forest.leds.pin
    if not machine.installed:
        if needs_root and os.geteuid():
            cure = say("Use sudo, or move the LEDs to GPIO10.")
            yield fault(say("LEDs on GPIO{pin} need root.", pin=pin), cure)
        return
    if needs_root and not machine.has(setup.AS_ROOT):
        message = say("LEDs on GPIO{pin} need root, and the service does not have it.", pin=pin)
        yield fault(message, FIX)
    elif not needs_root and machine.has(setup.AS_ROOT):
        yield warning(say("The service runs as root, and does not need to."), FIX)
    if machine.usb_keys and not machine.has(setup.INPUT_GROUP):
        yield fault(say("The service may not read the USB keys."), FIX)
    elif not machine.usb_keys and machine.has(setup.INPUT_GROUP):
        yield warning(say("The service may read every keyboard, and does not need to."), FIX)


def refusal(machine: Machine, device: str, group: str) -> Finding | None:
    """A fault if whoever plays may not open the device."""
    path = machine.path(device)
    if not machine.installed:
        if os.access(path, os.R_OK | os.W_OK):
            return None
        message = say("This user may not open {device}.", device=device)
        return fault(message, how_to_join(group)).under("permissions")
    status = path.stat()
    entries = (line.split(":") for line in machine.text("etc/group").splitlines())
    names = (*SERVICE_GROUPS, "input")  # `_special_rights` checks that the service is in it
    groups = {entry[2] for entry in entries if len(entry) > 2 and entry[0] in names}
    if (
        machine.has(setup.AS_ROOT)
        or status.st_mode & _OTHERS_RW == _OTHERS_RW
        or (status.st_mode & _GROUP_RW == _GROUP_RW and str(status.st_gid) in groups)
    ):
        return None
    message = say("The service may not open {device}, which should be open to the {group} group.")
    return fault(message.filled(device=device, group=group), REINSTALL).under("permissions")
