from collections.abc import Iterator
from pathlib import Path
from random import Random

import click

from luxhw.config.load import load_config
from luxhw.config.model import Config
from luxhw.errors import LuxError
from luxhw.games import modes_on


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Check a config and the maps that it names, and sum it up."""
    try:
        config = load_config(file)
    except LuxError as problems:
        click.echo(problems)  # they are what was asked for, so they go to standard output
        raise SystemExit(1) from None
    click.echo(f"{file} is good.")
    for line in _summary(config):
        click.echo(line)


def _summary(config: Config) -> Iterator[str]:
    for board in config.boards():
        matrix = config.matrix(board)
        yield (
            f"{board}: {matrix.width}×{matrix.height} LEDs at {matrix.brightness:.0%}, "
            f"at most {matrix.max_milliamps} mA"
        )
        if board == "forest":
            pins = ", ".join(f"{key} GPIO{pin}" for key, pin in config.forest.buttons.pins.items())
            yield f"  LEDs on GPIO{config.forest.leds.pin}, driver {config.forest.leds.driver}"
            yield f"  buttons: {pins}"
        else:
            yield f"  port: {config.arena.port}"
        stage = config.stage(board, Random(0))
        misfits = {mode.title: mode.misfit(stage) for mode in modes_on(board)}
        yield f"  games: {', '.join(title for title, why in misfits.items() if not why) or 'none'}"
        yield from (
            f"  left out of the menu: {title}. {why}" for title, why in misfits.items() if why
        )
    web = config.web
    who = "paired devices at home" if web.network == "home" else "this machine only"
    yield f"page: port {web.port}, for {who}" if web.enabled else "page: off"
