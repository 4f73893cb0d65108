"""Checks of the daemon: its saved games, its service, its settings and its last fault."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from luxhw.board.preferences import Preferences
from luxhw.config.load import build
from luxhw.config.source import Source
from luxhw.daemon import cautions
from luxhw.daemon.crashes import boot_id, last_fault
from luxhw.doctor import setup
from luxhw.doctor.finding import SEE_JOURNAL, Finding, fault, ok, retold, warning
from luxhw.doctor.forest import REBOOT
from luxhw.doctor.machine import Machine
from luxhw.engine.installed import installed
from luxhw.errors import LuxError
from luxhw.store import SavedGame
from luxhw.store.database import FILE_NAME, inspect
from luxhw.store.memory import MemoryStore

LOW_SPACE_BYTES = 20 * 2**20
DAY_S = 24 * 60 * 60
WARN_FOR_S = 7 * DAY_S
_STARTS_AT_BOOT = "etc/systemd/system/multi-user.target.wants/luxhw.service"


def state(machine: Machine) -> Iterator[Finding]:
    """Nothing here is a fault: play goes on unsaved, or with what was rescued."""
    folder = machine.state_dir
    try:
        found = inspect(folder)
    except LuxError as error:
        yield retold("state", "warning", str(error))
    else:
        kinds = {kind for game in found.games for kind in _kinds(game)}
        if found.damage:
            cure = "Restart luxhw. It rescues all that still reads, and deletes nothing."
            yield warning("state", found.damage, cure)
        elif unknown := kinds - installed().games.keys():
            message = f"Some saved games are of {', '.join(map(repr, sorted(unknown)))}"
            cure = "They wait unharmed. To see them, install that game, or upgrade luxhw."
            yield warning("state", f"{message}, which this luxhw does not have.", cure)
        else:
            count = len(found.unfinished)
            yield ok("state", f"{count or 'No'} unfinished game{'s' * (count != 1)} in {folder}.")
        for aside in sorted(folder.glob(f"{FILE_NAME}.damaged-*[0-9]")):
            cure = f"Keep a copy if you want one, then run: sudo rm {aside}*"
            yield warning("state", f"Damaged saved games were set aside as {aside.name}.", cure)
    card = os.statvfs(folder if folder.is_dir() else machine.root)
    if folder.is_dir() and card.f_flag & os.ST_RDONLY:
        cure = "Reboot. If it stays so, the card is worn out: write a new one."
        yield warning("state", "The card is read-only, so games are not saved.", cure)
    elif (free := card.f_bavail * card.f_frsize) < LOW_SPACE_BYTES:
        cure = "Make room: sudo apt clean && sudo journalctl --vacuum-size=20M"
        yield warning("state", f"The card has only {free // 2**20} MiB free for saving.", cure)


def _kinds(game: SavedGame) -> set[str]:
    return {game.mode, game.part("record", "game", game.mode)}


def ask_systemd(root: Path) -> str | None:
    if not ((root / setup.UNIT).exists() and (root / "run/systemd/system").is_dir()):
        return None
    try:
        command = ["systemctl", "is-active", "luxhw.service"]
        return subprocess.run(command, capture_output=True, text=True, timeout=10).stdout.strip()
    except (OSError, subprocess.TimeoutExpired):
        return None


def service(machine: Machine) -> Iterator[Finding]:
    if machine.status:
        yield ok("service", f"luxhw {machine.status['version']} is running.")
        for text in machine.status["warnings"]:
            if not text.startswith("THE CONFIG"):  # the config's own check tells it line by line
                yield retold("service", "warning", text)
    elif machine.service == "active" and machine.config.web.enabled:
        message = "The service is running, but its page does not answer."
        yield warning("service", message, SEE_JOURNAL)
    elif machine.service == "active":
        yield ok("service", "The service is running.")
    elif machine.service in ("activating", "failed"):
        yield fault("service", "The service has not managed to start.", SEE_JOURNAL)
    elif machine.installed:
        yield fault("service", "The service is stopped.", "Run: sudo systemctl start luxhw")

    if not machine.installed:
        if machine.pi:
            cure = "In a clone of luxhw, run: sudo systemd/install.sh"
            yield warning("service", "luxhw is not installed to start at power-on.", cure)
    elif not machine.path(_STARTS_AT_BOOT).is_symlink():
        cure = "Run: sudo systemctl enable luxhw"
        yield warning("service", "The service does not start at power-on.", cure)
    if machine.reboot_due:
        yield warning("reboot", "The boot settings have changed since the Pi started.", REBOOT)


def settings(machine: Machine) -> Iterator[Finding]:
    yield from _not_in_use(machine)
    if machine.status:  # the daemon knows them better than the card does, and warns of them
        return
    copy = MemoryStore()
    for key, value in machine.notes.items():
        copy.put(key, value)
    for text in cautions.of_settings(Preferences(machine.config, copy).config):
        yield retold("settings", "warning", text)


def _not_in_use(machine: Machine) -> Iterator[Finding]:
    """The other checks judge the file, but the daemon runs on what it read at its start."""
    if machine.status.get("saving") if machine.status else machine.service == "active":
        with suppress(LuxError, KeyError, TypeError):
            in_use = build(Source.from_json(machine.notes["config"]))
            if in_use != machine.config:
                message = "The daemon still runs on other settings than those in this config."
                yield warning("settings", message, "Run: sudo systemctl restart luxhw")


def ram(machine: Machine) -> Iterator[Finding]:
    if text := cautions.of_state_folder(machine.state_dir, machine.root):
        yield retold("state", "warning", text)


def crash(machine: Machine) -> Iterator[Finding]:
    if not (found := last_fault(machine.state_dir)):
        return
    last, path = found
    when = f"{_span(last.age_s)} ago" if last.age_s >= 0 else "at an unknown time"
    if last.boot != boot_id():
        when += ", before the last power-on"
    message = f"The last fault was {when}: {last.summary}"
    if last.age_s > WARN_FOR_S:
        yield ok("crash", message)
    elif last.refusal and (machine.status or machine.service == "active"):
        yield ok("crash", f"{message} (It has started since.)")
    else:
        yield warning("crash", message, f"The details are in {path}. Remove it to clear this.")


def _span(seconds: float) -> str:
    for unit, size in (("day", DAY_S), ("hour", 60 * 60), ("minute", 60)):
        if count := int(seconds // size):
            return f"{count} {unit}{'s' * (count != 1)}"
    return "less than a minute"
