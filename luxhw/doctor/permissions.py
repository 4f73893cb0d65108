"""Checks that whoever plays may open the devices: the service's user, or else this one."""

import os
import stat
from collections.abc import Iterator

from luxhw.doctor import setup
from luxhw.doctor.finding import FIX, REINSTALL, Finding, fault, ok, warning
from luxhw.doctor.forest import UPDATE, header_chip
from luxhw.doctor.patient import Patient
from luxhw.hardware.pi import PIO_DEVICE, SPI_DEVICE

SERVICE_GROUPS = ("luxhw", "dialout", "gpio", "spi")
_GROUP_RW, _OTHERS_RW = stat.S_IRGRP | stat.S_IWGRP, stat.S_IROTH | stat.S_IWOTH


def permissions(patient: Patient) -> Iterator[Finding]:
    devices = _devices(patient)
    problems = [*_root(patient)]
    for device, group in devices.items():
        if not patient.path(device).exists():
            if device != SPI_DEVICE:  # SPI has a check of its own
                problems.append(fault("permissions", f"There is no {device}.", UPDATE))
        elif problem := refusal(patient, device, group):
            problems.append(problem)
    yield from problems
    present = [device for device in devices if patient.path(device).exists()]
    if present and not problems:
        who = "The service" if patient.installed else "This user"
        yield ok("permissions", f"{who} may open {', '.join(present)}.")


def _devices(patient: Patient) -> dict[str, str]:
    """Each with the group that it should belong to."""
    devices = {}
    if patient.pi and patient.route == "spi":
        devices[SPI_DEVICE] = "spi"
        if patient.pi.driver(patient.config.forest.leds) != "spi":
            devices["/dev/gpiomem"] = "gpio"
    elif patient.route == "pio":
        devices[PIO_DEVICE] = "gpio"
    chip = header_chip(patient) if patient.reads_buttons else None
    if chip and patient.path(chip).exists():
        devices[chip] = "gpio"
    return devices


def _root(patient: Patient) -> Iterator[Finding]:
    needed = patient.route in ("pwm", "pcm")
    need = f"LEDs on GPIO{patient.config.forest.leds.pin} need root"
    if not patient.installed:
        if needed and os.geteuid():
            yield fault("permissions", f"{need}.", "Use sudo, or move the LEDs to GPIO10.")
    elif needed and not patient.path(setup.AS_ROOT).exists():
        yield fault("permissions", f"{need}, and the service does not have it.", FIX)
    elif not needed and patient.path(setup.AS_ROOT).exists():
        yield warning("permissions", "The service runs as root, and does not need to.", FIX)


def refusal(patient: Patient, device: str, group: str) -> Finding | None:
    path = patient.path(device)
    if not patient.installed:
        if os.access(path, os.R_OK | os.W_OK):
            return None
        cure = f"Join the {group} group (sudo adduser $USER {group}), and log in again."
        return fault("permissions", f"This user may not open {device}.", cure)
    status = path.stat()
    entries = (line.split(":") for line in patient.text("etc/group").splitlines())
    groups = {entry[2] for entry in entries if len(entry) > 2 and entry[0] in SERVICE_GROUPS}
    if (
        patient.path(setup.AS_ROOT).exists()
        or status.st_mode & _OTHERS_RW == _OTHERS_RW
        or (status.st_mode & _GROUP_RW == _GROUP_RW and str(status.st_gid) in groups)
    ):
        return None
    message = f"The service may not open {device}, which should be open to the {group} group."
    return fault("permissions", message, REINSTALL)
