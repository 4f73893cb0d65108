"""The `luxhw` command. Each subcommand is a file with a `command`, imported only when used."""

from importlib import import_module
from typing import Any

import click

from luxhw import __version__
from luxhw.errors import LuxError

COMMANDS = (
    "demo",
    "run",
    "check-config",
    "status",
    "press",
    "doctor",
    "selftest",
    "calibrate",
    "flash",
    "kit",
    "forest",
    "history",
    "replay",
    "simulate",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"luxhw.cli.{cmd_name.replace('-', '_')}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LuxError as error:
            click.echo(error, err=True)
            ctx.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="luxhw")
def main() -> None:
    """Board games of light on a Raspberry Pi. To try them on any computer: luxhw demo"""
