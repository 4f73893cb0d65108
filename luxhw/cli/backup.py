import os
from contextlib import suppress
from pathlib import Path

import click

from luxhw.backup.file import SUFFIX, format_of
from luxhw.backup.make import make_backup
from luxhw.cli.options import config_and_state_options, out_option
from luxhw.config.settings import Settings
from luxhw.errors import LuxError, explaining
from luxhw.store.database import inspect
from luxhw.store.notes import Notes
from luxhw.wholefile import write_whole


@click.command()
@out_option("FILE", f"The file to write, such as games{SUFFIX}.", readable=True)
@config_and_state_options
def command(out: Path, config_path: Path | None, state_dir: Path) -> None:
    """Save the config, maps, games, names and preferences in one file. Play can go on."""
    if out.exists() and not _may_replace(out):
        raise LuxError(f"{out}: exists, and is no backup. Choose another name.")
    saved = inspect(state_dir)
    settings = Settings.open(config_path, Notes(saved.notes)).add_games()
    if fault := settings.fault:
        click.echo(f"{fault}\nSo the backup has the last config that worked.", err=True)
    if saved.damage:
        click.echo(f"{saved.damage.cause} The backup has what still reads.", err=True)
    data = make_backup(settings.source, saved)
    cure = "Name a folder that exists, has room, and is yours to write in."
    with explaining(f"{out}: cannot be written", cure):
        write_whole(out, data, 0o600)
    with suppress(KeyError, ValueError, OSError):  # so that whoever typed sudo can copy it away
        os.chown(out, int(os.environ["SUDO_UID"]), int(os.environ["SUDO_GID"]))
    count = len(saved.rows)
    click.echo(f"Saved the config and {count} game{'s' * (count != 1)} from {state_dir} in {out}.")
    click.echo("Keep it off this card, and from the players: unfinished games hold secrets.")


def _may_replace(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(128)
    return not start or format_of(start) > 0
