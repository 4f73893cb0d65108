"""Reads the config, then runs every check in order, from the machine up to the service."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from luxhw import places
from luxhw.config.load import parse_config
from luxhw.config.model import Config
from luxhw.config.settings import Settings
from luxhw.doctor import arena, computer, forest, permissions, service, sound
from luxhw.doctor.finding import Finding, fault, ok, warning
from luxhw.doctor.machine import Machine
from luxhw.doctor.wled import wled
from luxhw.errors import LuxError
from luxhw.hardware.cures import run
from luxhw.hardware.pi import model
from luxhw.messages import say, verbatim
from luxhw.store.database import inspect
from luxhw.store.notes import Notes

_ASK_THE_KERNEL = say("Look for the cause in: sudo dmesg")
# Each with the name that its findings go by.
CHECKS = (
    ("settings", service.settings),
    ("model", computer.model),
    ("os", computer.system),
    ("power", computer.power),
    ("power", computer.usb_power),
    ("heat", computer.heat),
    ("driver", forest.driver),
    ("wled", wled),
    ("spi", forest.spi),
    ("spi-buffer", forest.spi_buffer),
    ("core-clock", forest.core_clock),
    ("audio", forest.audio),
    ("pins", forest.held_pins),
    ("gpio", forest.gpio_chip),
    ("permissions", permissions.permissions),
    ("usb-keys", forest.usb_keys),
    ("forest", forest.health),
    ("serial", arena.arena),
    ("speaker", sound.speaker),
    ("voice", sound.voice),
    ("hotspot", service.hotspot),
    ("state", service.saved_games),
    ("state", service.storage),
    ("crash", service.crash),
    ("service", service.service),
)


def run_checks(
    config_path: Path | None, state_dir: Path, root: Path, status: Mapping[str, Any] | None
) -> list[Finding]:
    notes = Notes()
    with suppress(LuxError, OSError):  # the check of the saved games tells of it
        notes = Notes(inspect(state_dir).notes)
    config, of_config = _config(config_path, notes, root)
    findings = [finding.under("config") for finding in of_config]
    systemd, broken = service.ask_systemd(root), findings[0].level != "ok"
    machine = Machine(root, config, state_dir, model.detect(root), status, systemd, notes, broken)
    for name, check in CHECKS:
        # The daemon's warnings come last, and may repeat what a check has found.
        told = {str(finding.message) for finding in findings} if name == "service" else set()
        try:
            findings += (
                f.under(f.check or name) for f in check(machine) if str(f.message) not in told
            )
        except OSError as error:
            message = say("This could not be checked ({error}).", error=str(error))
            cure = run("sudo luxhw doctor") if os.geteuid() else _ASK_THE_KERNEL
            findings.append(warning(message, cure).under(name))
    return findings


def _config(named: Path | None, notes: Notes, root: Path) -> tuple[Config, list[Finding]]:
    """The config that the daemon would use, or else the defaults, so that the rest is checked."""
    installed = root / places.CONFIG.relative_to("/")
    path = named or installed
    cure = say("Correct {file}, then run: sudo systemctl restart luxhw", file=str(path))
    may_be_absent = path in (installed, places.CONFIG) and not path.exists()
    try:
        settings = Settings.open(path, notes, optional=may_be_absent).add_games()
    except LuxError as error:
        lines = str(error).splitlines()
        return parse_config(""), [fault(verbatim(line), cure) for line in lines]
    if settings.fault:
        broken = say("The config is broken, so the last one that worked is used instead.")
        mistakes = map(verbatim, str(settings.fault).splitlines())
        return settings.config, [warning(each, cure) for each in (*mistakes, broken)]
    absent, valid = say("There is no {file}, so the defaults apply."), say("{file} is valid.")
    told = (absent if may_be_absent else valid).filled(file=str(path))
    return settings.config, [ok(told)]
