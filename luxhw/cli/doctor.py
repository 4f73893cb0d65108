import json
import shutil
import subprocess
import textwrap
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from luxhw.cli.client import ask, daemon_port
from luxhw.cli.options import config_and_state_options
from luxhw.doctor import Finding, examine, setup
from luxhw.doctor.service import ask_systemd
from luxhw.errors import LuxError
from luxhw.hardware.cures import FIX, FIX_AND_REBOOT, REBOOT
from luxhw.messages import verbatim

ROOT = Path("/")
_MARKS = {"ok": ("ok", "green"), "warning": ("warning", "yellow"), "fault": ("FAULT", "red")}
_INDENT = " " * 21


@click.command()
@config_and_state_options
@click.option("--json", "as_json", is_flag=True, help="Print the findings as JSON.")
@click.option("--fix", is_flag=True, help="First suit the boot files and service to the config.")
def command(config_path: Path | None, state_dir: Path, as_json: bool, fix: bool) -> None:
    """Check this machine and its wiring.

    Exits with 1 if something would stop play.
    """
    if fix:
        _fix(config_path, state_dir)
    findings = examine(config_path, state_dir, ROOT, daemon_status(config_path))
    if fix:
        findings = list(map(_after_fix, findings))
    playable = all(finding.level != "fault" for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": playable, "findings": [*map(vars, findings)]}, default=str))
    else:
        for finding in findings:
            _print(finding)
        click.echo(f"\n{_verdict(findings)}")
    click.get_current_context().exit(0 if playable else 1)


def daemon_status(config_path: Path | None) -> Mapping[str, Any] | None:
    with suppress(LuxError):
        status = ask(daemon_port(config_path), "/api/status?language=en", timeout_s=5)
        # A demo has mock boards, so it says nothing of this machine's.
        if "boards" in status and status.get("demo") is False:
            return status
    return None


def _fix(config_path: Path | None, state_dir: Path) -> None:
    edits = setup.plan(setup.needs_of(config_path, ROOT, state_dir), ROOT)
    setup.apply(edits, ROOT)
    for edit in edits:
        click.echo(f"changed {edit.describe()}\n", err=True)
    if not edits:
        click.echo("--fix found nothing to change.\n", err=True)
    if any(edit.path in (setup.AS_ROOT, setup.INPUT_GROUP) for edit in edits) and ask_systemd(ROOT):
        subprocess.run(["systemctl", "daemon-reload"], check=False)
        subprocess.run(["systemctl", "try-restart", "luxhw.service"], check=False)
        for _ in range(20):  # the page comes up a little after the boards
            if ask_systemd(ROOT) != "active" or daemon_status(config_path):
                break
            time.sleep(0.5)


def _after_fix(finding: Finding) -> Finding:
    """Tells what is left for the owner, and never advises `--fix` again."""
    again = finding.cure in (FIX, FIX_AND_REBOOT)
    waits = finding.cure == REBOOT or finding.check == "forest"  # the daemon's report may be old
    if again or (finding.level == "fault" and not waits):
        click.echo(f"--fix could not mend this: {finding.message}\n", err=True)
    by_hand = "Make the change by hand: docs/install.md lists the settings for each LED pin."
    return replace(finding, cure=verbatim(by_hand)) if again else finding


def _print(finding: Finding) -> None:
    word, colour = _MARKS[finding.level]
    mark = click.style(f"{word:8}", fg=colour)
    click.echo(f"{mark} {finding.check:11} {_wrap(str(finding.message))}")
    if finding.cure:
        click.secho(_INDENT + _wrap(str(finding.cure)), bold=True)


def _wrap(text: str) -> str:
    width = max(shutil.get_terminal_size((100, 24)).columns - len(_INDENT) - 1, 40)
    lines = textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)
    return f"\n{_INDENT}".join(lines)


def _verdict(findings: list[Finding]) -> str:
    levels = [finding.level for finding in findings]
    if faults := levels.count("fault"):
        return f"{faults} fault{'s' * (faults != 1)} would stop play. Start with the first."
    if "warning" in levels:
        return "Nothing stops play, but see the warnings."
    return "All is well. To check the wires themselves, run: luxhw selftest"
