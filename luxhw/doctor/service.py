"""Checks of the daemon: its saved games, service, hotspot, settings and last fault."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from luxhw.config.settings import Settings
from luxhw.config.source import Source
from luxhw.daemon import cautions
from luxhw.daemon.crashes import boot_id, last_fault
from luxhw.daemon.hotspot import why_no_hotspot
from luxhw.doctor import setup
from luxhw.doctor.finding import Finding, fault, found, ok, reported, warning
from luxhw.doctor.machine import Machine
from luxhw.engine.installed import installed
from luxhw.errors import LuxError
from luxhw.hardware.cures import REBOOT, RESTART, SEE_JOURNAL, run
from luxhw.messages import Message, say, say_count, sentences
from luxhw.store.database import FILE_NAME, inspect
from luxhw.store.known import LAST_GOOD
from luxhw.store.notes import Notes

LOW_SPACE_MIB = 20
DAY_S = 24 * 60 * 60
WARN_FOR_S = 7 * DAY_S
_STARTS_AT_BOOT = "etc/systemd/system/multi-user.target.wants/luxhw.service"
_HOTSPOT_SOCKET = "run/luxhw-wifi.socket"
_HOTSPOT_UNIT = "etc/systemd/system/luxhw-wifi.socket"
_PROGRAMS = {"usr/sbin/dnsmasq": "dnsmasq-base", "usr/sbin/iw": "iw", "usr/sbin/nft": "nftables"}


def saved_games(machine: Machine) -> Iterator[Finding]:
    """Nothing here is a fault: play goes on unsaved, or with what was rescued."""
    folder = machine.state_dir
    try:
        stored = inspect(folder)
    except LuxError as error:
        yield found("warning", error.problem)
        return
    if problem := stored.damage or Notes(stored.notes).loss:
        yield found("warning", problem)
    elif unknown := {row.mode for row in stored.rows} - installed().recorded.keys():
        message = say("Some saved games are of {games}, which this luxhw does not have.")
        cure = say("They wait unharmed. To see them, install that game, or upgrade luxhw.")
        yield warning(message.filled(games=", ".join(map(repr, sorted(unknown)))), cure)
    elif count := len(stored.unfinished):
        message = say_count(
            "1 unfinished game in {folder}.", "{count} unfinished games in {folder}.", count
        )
        yield ok(message.filled(folder=str(folder)))
    else:
        yield ok(say("No unfinished games in {folder}.", folder=str(folder)))
    for aside in sorted(folder.glob(f"{FILE_NAME}.damaged-*[0-9]")):
        cure = say("Keep a copy if you want one, then run: sudo rm {file}*", file=str(aside))
        yield warning(say("Damaged saved games were set aside as {file}.", file=aside.name), cure)


def storage(machine: Machine) -> Iterator[Finding]:
    """Whether what is saved will last."""
    folder = machine.state_dir
    space = os.statvfs(folder if folder.is_dir() else machine.root)
    if folder.is_dir() and space.f_flag & os.ST_RDONLY:
        cure = say("Reboot. If it stays so, the card is worn out: write a new one.")
        yield warning(say("The card is read-only, so games are not saved."), cure)
    elif (free_mib := space.f_bavail * space.f_frsize // 2**20) < LOW_SPACE_MIB:
        cure = say("Make room: sudo apt clean && sudo journalctl --vacuum-size=20M")
        yield warning(say("The card has only {free} MiB free for saving.", free=free_mib), cure)
    if problem := cautions.of_state_folder(folder, machine.root):
        yield found("warning", problem)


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
        yield ok(say("luxhw {version} is running.", version=machine.status["version"]))
        for problem in reported(machine.status, "luxhw"):
            if not (problem.kind == "config" and machine.config_is_broken):  # told already
                yield found("warning", problem)
    elif machine.service == "active" and machine.config.web.enabled:
        message = say("The service is running, but its page does not answer.")
        yield warning(message, SEE_JOURNAL)
    elif machine.service == "active":
        yield ok(say("The service is running."))
    elif machine.service in ("activating", "failed"):
        yield fault(say("The service has not managed to start."), SEE_JOURNAL)
    elif machine.installed:
        yield fault(say("The service is stopped."), run("sudo systemctl start luxhw"))

    if not machine.installed:
        if machine.pi:
            cure = say("In a clone of luxhw, run: sudo systemd/install.sh")
            yield warning(say("luxhw is not installed to start at power-on."), cure)
    elif not machine.path(_STARTS_AT_BOOT).is_symlink():
        cure = run("sudo systemctl enable luxhw")
        yield warning(say("The service does not start at power-on."), cure)
    if machine.reboot_due:
        message = say("The boot settings have changed since the Pi started.")
        yield warning(message, REBOOT).under("reboot")


def hotspot(machine: Machine) -> Iterator[Finding]:
    """Whether it would open, where the installer was told to allow it."""
    if not machine.has(_HOTSPOT_UNIT) or machine.service is None:
        return
    missing = [package for path, package in _PROGRAMS.items() if not machine.has(path)]
    if not (machine.config.web.enabled and machine.config.web.network == "home"):
        cure = say('Set enabled = true and network = "home" under [web] in the config.')
        message = say("The hotspot cannot open, as the page is closed to tablets.")
        yield warning(message, cure)
    elif not machine.has(_HOTSPOT_SOCKET):
        cure = run("sudo systemctl enable --now luxhw-wifi.socket && sudo systemctl restart luxhw")
        yield warning(say("Nothing listens for the request to open the hotspot."), cure)
    elif missing:
        cure = run(f"sudo apt install {' '.join(missing)}")
        yield warning(say("A program that the hotspot needs is missing."), cure)
    elif problem := why_no_hotspot():
        yield found("warning", problem)
    else:
        yield ok(say("With no network, Pair opens the Pi's own Wi-Fi."))


def settings(machine: Machine) -> Iterator[Finding]:
    # The other checks judge the file, but the daemon runs on what it read at its start.
    if machine.status.get("saving") if machine.status else machine.service == "active":
        with suppress(LuxError, KeyError, TypeError):
            kept = machine.notes.get(LAST_GOOD)
            in_use = Settings(Source.from_json(kept or {}), machine.notes).add_games()
            if in_use.config != machine.config:
                message = say("The daemon still runs on other settings than those in this config.")
                yield warning(message, RESTART)
    if not machine.status:  # otherwise the daemon warns of these itself
        yield from (found("warning", problem) for problem in cautions.of_settings(machine.config))


def crash(machine: Machine) -> Iterator[Finding]:
    if not (kept := last_fault(machine.state_dir)):
        return
    last, path = kept
    when = _ago(last.age_s)
    if last.boot != boot_id():
        when = say("{when}, before the last power-on", when=when)
    message = say("The last fault was {when}: {summary}", when=when, summary=last.summary)
    if last.age_s > WARN_FOR_S:
        yield ok(message)
    elif last.refusal and (machine.status or machine.service == "active"):
        yield ok(sentences(message, say("(It has started since.)")))
    else:
        cure = say("The details are in {file}. Remove it to clear this.", file=str(path))
        yield warning(message, cure)


def _ago(seconds: float) -> Message:
    if seconds < 0:
        return say("at an unknown time")
    if days := int(seconds // DAY_S):
        return say_count("1 day ago", "{count} days ago", days)
    if hours := int(seconds // 3600):
        return say_count("1 hour ago", "{count} hours ago", hours)
    if minutes := int(seconds // 60):
        return say_count("1 minute ago", "{count} minutes ago", minutes)
    return say("less than a minute ago")
