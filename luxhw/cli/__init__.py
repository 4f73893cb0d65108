"""The `luxhw` command. Each subcommand is a file with a `command`, imported only when used."""

import errno
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from luxhw import __version__
from luxhw.errors import LuxError

# In the order of the help, which lists the games' own commands before the last group.
_RUNNING = "demo", "run", "check-config", "pair", "status", "press", "doctor", "report"
_BUILDING = "selftest", "calibrate", "flash", "accept-arena", "voice", "kit", "case"
_UPKEEP = "history", "replay", "simulate", "backup", "restore", "reset-pin", "reset-settings"
COMMANDS = _RUNNING + _BUILDING + _UPKEEP
_WRITE_ERRORS = errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS, errno.EBADF


def _of_games() -> dict[str, click.Command]:
    from luxhw.engine.installed import installed

    found: dict[str, click.Command] = {}
    for name, game in installed().games.items():
        with installed().trying(name):
            added = {str(command.name): command for command in game.commands()}
            found |= {word: added[word] for word in added if word not in (*COMMANDS, *found)}
    return found


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_RUNNING, *_BUILDING, *_of_games(), *_UPKEEP]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return _of_games().get(cmd_name)
        command: click.Command = import_module(f"luxhw.cli.{cmd_name.replace('-', '_')}").command
        return command

    def main(self, *args: Any, **options: Any) -> Any:
        """Every command's last resort. Click itself ends quietly when a pipe is closed."""
        # luxhw uses no pydantic plug-in, and the search for them reads every installed package.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
        if isinstance(sys.stdout, io.TextIOWrapper):
            # A file's name or a player's may hold what the terminal cannot show.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().main(*args, **options)
        except LuxError as error:
            message = str(error)
        except OSError as error:
            if error.filename is not None:
                message = f"{error.filename}: {error.strerror}. Check the name and its permissions."
            elif error.errno in _WRITE_ERRORS:
                message = (
                    f"The output cannot be written ({error.strerror}). "
                    "Make room on that disk, or send the output somewhere else."
                )
            else:
                raise
        with suppress(OSError):
            click.echo(message, err=True)
        _drop_unwritten()
        sys.exit(1)


def _drop_unwritten() -> None:
    """Discards output that cannot be written, which Python would retry and report on exit."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="luxhw")
def main() -> None:
    """Board games of light on a Raspberry Pi. To try them on any computer: luxhw demo"""
