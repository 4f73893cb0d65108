"""Options that several commands share."""

import errno
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from luxhw import places
from luxhw.engine.import_marks import use_marks_in


def _take(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    """Refuses a path that can never exist, which most commands would take for one not made yet."""
    try:
        if path:
            path.stat()
    except OSError as error:
        if error.errno in (errno.ELOOP, errno.ENAMETOOLONG, errno.ENOTDIR):
            raise
    if path and option.name == "state_dir":
        use_marks_in(path)
    return path


# Eager, since another parameter may need the games, and the state folder says which to leave out.
_path_option = partial(click.option, type=click.Path(path_type=Path), callback=_take, is_eager=True)
config_option = _path_option(
    "--config",
    "config_path",
    metavar="FILE",
    help=f"The config. Default: {places.CONFIG} if it exists.",
)
state_option = _path_option(
    "--state-dir",
    default=places.state_dir,
    metavar="DIR",
    help=f"Where games are saved. Default: {places.STATE} if it exists, else in your home folder.",
)


def config_and_state_options(command: Callable[..., None]) -> Callable[..., None]:
    return config_option(state_option(command))


def out_option(metavar: str, words: str, readable: bool = False) -> Callable[[Any], Any]:
    path = click.Path(path_type=Path, readable=readable)
    return click.option("--out", required=True, type=path, metavar=metavar, help=words)
