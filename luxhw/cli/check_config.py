import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

import click

from luxhw.cli.options import state_option
from luxhw.config.load import read_settings
from luxhw.config.model import Config
from luxhw.config.source import MAP
from luxhw.errors import LuxError
from luxhw.hardware.speaker import soundcards
from luxhw.light.fuses import Fuses


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@state_option
def command(file: Path, state_dir: Path) -> None:
    """Check a config and the maps that it names, and sum up what the board would use."""
    try:
        settings = read_settings(file, state_dir)
        if settings.fault:
            raise settings.fault
    except LuxError as problems:
        click.echo(problems)  # they are what was asked for, so they go to standard output
        raise SystemExit(1) from None
    click.echo(f"{file} is good.")
    for key in settings.source.changes:
        if key.startswith(MAP):
            click.echo(f"restored on the page: {key.removeprefix(MAP)}")
        elif (setting := settings[key]).value is not None:
            shown = json.dumps(setting.value, default=lambda value: getattr(value, "name", "..."))
            held = ", held down by its ceiling" if setting.origin == "ceiling" else ""
            click.echo(f"set on the page: {key} = {shown}{held}")
    for line in _summary(settings.config):
        click.echo(line)


def _summary(config: Config) -> Iterator[str]:
    for board in config.boards():
        matrix = config.matrix(board)
        yield (
            f"{board}: {matrix.width}×{matrix.height} LEDs at {matrix.brightness:.0%}, "
            f"at most {matrix.max_milliamps} mA"
        )
        if (side := matrix.lights_per_cell) > 1:
            yield (
                f"  cells: {matrix.columns}×{matrix.rows}, each of {side}×{side} lights "
                f"and {matrix.cell_mm:g} mm wide"
            )
        yield f"  power: {(fuses := Fuses(matrix))}"
        if fuses.feeds > 1:
            leds, most = len(fuses.runs()[0]), fuses.feed_milliamps
            yield f"  each feed: up to {leds} LEDs along the wire, held to {most} mA"
        yield from (f"  {line}" for line in config.board(board).describe())
        context = config.context(board, Random(0))
        reasons = {str(mode.title): mode.why_unplayable(context) for mode in config.modes_on(board)}
        yield f"  games: {', '.join(title for title, why in reasons.items() if not why) or 'none'}"
        yield from (
            f"  left out of the menu: {title}. {why}" for title, why in reasons.items() if why
        )
    yield from (f"warning: {text}" for text in config.game_warnings())
    device, volume = config.sound.device, config.sound.volume
    yield "sound: off" if device == "off" else f"sound: {device}, at {volume:.0%}"
    if device == "auto":
        clashes = (soundcards.clash(kind, config.forest) for kind in ("socket", "i2s"))
        yield from (f"  {clash}" for clash in clashes if clash)
    web = config.web
    who = "paired devices at home" if web.network == "home" else "this machine only"
    yield f"page: port {web.port}, for {who}" if web.enabled else "page: off"
