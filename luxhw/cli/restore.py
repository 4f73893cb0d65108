import os
import sys
import time
from pathlib import Path

import click

from luxhw import places
from luxhw.backup.file import MAX_BYTES, decode
from luxhw.backup.plan import ONLY_IF_ASKED, Plan
from luxhw.backup.restore import preview, restore
from luxhw.cli.borrowed import service_stopped
from luxhw.cli.options import config_and_state_options
from luxhw.errors import LuxError, Refused


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--wiring", is_flag=True, help="Restore the size, pins and current limits too.")
@click.option("--limits", is_flag=True, help="Restore the timer, bedtime and ceilings too.")
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--yes", is_flag=True, help="Do not ask. A script is never asked.")
@config_and_state_options
def command(
    file: Path, dry_run: bool, yes: bool, config_path: Path | None, state_dir: Path, **parts: bool
) -> None:
    """Put a backup in place of the settings and games, which are kept as a backup too."""
    path, asked = config_path or places.CONFIG, [part for part in ONLY_IF_ASKED if parts[part]]
    try:
        with file.open("rb") as opened:
            backup = decode(opened.read(MAX_BYTES + 1))
        _show(preview(backup, asked, path, state_dir), asked)
    except Refused as refusal:
        raise LuxError(f"{file}: {refusal}\nNothing has changed.") from None
    if dry_run or not (yes or not sys.stdin.isatty() or click.confirm("Restore it?")):
        click.echo("Nothing has changed.")
        return
    is_the_services = os.path.realpath(state_dir) == os.path.realpath(places.STATE)
    umask = os.umask(0o022)  # the service reads what root writes
    try:
        with service_stopped("the saved games", needed=is_the_services):
            done = restore(backup, asked, path, state_dir)
    finally:
        os.umask(umask)
    click.echo(f"Restored {path} and the games.")
    for name in done.source.files.keys() - done.plan.backup.head.files.keys():
        click.echo(f"A map has a new name, which the config uses: {path.parent / name}")
    click.echo(f"What it replaced is kept in {done.kept}, which can be restored in turn.")
    if (broken := done.kept.with_suffix(".toml")).exists():
        click.echo(f"The config that it replaced did not work, and is kept as {broken}.")
    click.echo("To check that this Pi suits the config, run: sudo luxhw doctor")


def _show(plan: Plan, asked: list[str]) -> None:
    count, made = len(plan.backup.games), time.localtime(plan.backup.head.made_at)
    day = time.strftime("%Y-%m-%d", made)
    click.echo(f"The backup of {day} holds {count} game{'s' * (count != 1)}.")
    for remark in plan.remarks:
        click.echo(str(remark))
    for part, differences in plan.differences.items():
        if differences and part in ONLY_IF_ASKED and part not in asked:
            click.echo(f"This board keeps its {part}. With --{part}, these would change:")
        elif differences:
            click.echo(f"The {part} will change:")
        for each in differences:
            click.echo(f"  {each.key}: {each.now} -> {each.then}")
