import os
import time
from pathlib import Path

import click

from luxhw import places
from luxhw.backup.file import MAX_BYTES
from luxhw.backup.restore import check, restore
from luxhw.cli.borrowed import service_stopped
from luxhw.cli.options import config_option, state_option
from luxhw.errors import LuxError, Refused


@click.command()
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@config_option
@state_option
def command(file: Path, config_path: Path | None, state_dir: Path) -> None:
    """Put a backup in place of the config and the games, which are kept as a backup too."""
    with file.open("rb") as opened:
        data = opened.read(MAX_BYTES + 1)
    try:
        checked = check(data)
    except Refused as refusal:
        raise LuxError(f"{file}: {refusal}\nNothing has changed.") from None
    path, head = config_path or places.CONFIG, checked.backup.head
    is_the_services = os.path.realpath(state_dir) == os.path.realpath(places.STATE)
    umask = os.umask(0o022)  # the service reads what root writes
    try:
        with service_stopped("the saved games", needed=is_the_services):
            kept, source = restore(checked.backup, path, state_dir)
    finally:
        os.umask(umask)
    count, day = len(checked.backup.games), time.strftime("%Y-%m-%d", time.localtime(head.made_at))
    click.echo(f"Restored the backup of {day}: {path}, and {count} game{'s' * (count != 1)}.")
    for name in source.files.keys() - head.files.keys():
        click.echo(f"A map has a new name, which the config uses: {path.parent / name}")
    for remark in checked.remarks:
        click.echo(str(remark))
    click.echo(f"What it replaced is kept in {kept}, which can be restored in turn.")
    if (broken := kept.with_suffix(".toml")).exists():
        click.echo(f"The config that it replaced did not work, and is kept as {broken}.")
    click.echo("To check that this Pi suits the config, run: sudo luxhw doctor")
