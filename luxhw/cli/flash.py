from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from luxhw.cli.accept_arena import choose_port, make_known, port_option
from luxhw.cli.options import config_and_state_options
from luxhw.config.load import load_config
from luxhw.hardware.arduino.toolchains import BOARDS


@click.command()
@click.option(
    "--board",
    type=click.Choice(list(BOARDS), case_sensitive=False),
    help="nano-old is a Nano with the old bootloader, as most copies are. Default: found out.",
)
@port_option
@config_and_state_options
def command(board: str | None, port: str | None, config_path: Path | None, state_dir: Path) -> None:
    """Put the arena's firmware on an Arduino, and let luxhw use it."""
    from luxhw.hardware.arduino.flash import flash

    port = port or load_config(config_path, state_dir).arena.port
    if port.lower() in ("auto", "mock"):
        port = choose_port(state_dir)
    identity = flash(port, board, _step)
    click.echo(f"The {identity.board} on {port} now has firmware {identity.firmware}.")
    make_known(port, config_path, state_dir)
    click.echo(
        "Its matrix lights up once luxhw runs. "
        "If you stopped the daemon: sudo systemctl start luxhw"
    )


@contextmanager
def _step(doing: str) -> Iterator[None]:
    from rich.console import Console
    from rich.text import Text

    console = Console(highlight=False, soft_wrap=True)
    outcome = "failed", "red"
    try:
        with console.status(Text(doing)):
            yield
        outcome = "done", "green"
    finally:
        console.print(Text.assemble(f"{doing}: ", outcome))
