import os
import re
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from textwrap import indent
from typing import Any

import click
import tomlkit

from luxhw import places
from luxhw.cli.borrowed import BorrowedBoard, board_option, borrow, choose_board, service_paused
from luxhw.cli.options import config_and_state_options
from luxhw.config.edit import write_settings
from luxhw.config.load import load_config
from luxhw.config.model import Config
from luxhw.config.settings import with_values
from luxhw.doctor import setup
from luxhw.errors import LuxError
from luxhw.hardware.keys import usb_devices
from luxhw.light import questions
from luxhw.light.calibration import place_name, row_name
from luxhw.light.canvas import Cell
from luxhw.light.settings import Matrix
from luxhw.light.wiring import chain

_MOST_CHOICES = 16
_UNCHANGED = "The config is as it was."


@click.command()
@config_and_state_options
@board_option
@click.option(
    "--keys",
    type=click.Choice(("gamepad", "keypad"), case_sensitive=False),
    help="Learn USB keys instead: a gamepad or encoder as the four buttons, or a keypad.",
)
def command(config_path: Path | None, state_dir: Path, board: str | None, keys: str | None) -> None:
    """Work out the LEDs' wiring and colour order, or USB keys, and write them to the config."""
    config = load_config(config_path, state_dir)
    path = config_path or places.CONFIG
    if not path.exists():
        raise LuxError(f"There is no {path} to write to. Name a config with --config FILE.")
    if not all(os.access(each, os.W_OK) for each in (path, path.resolve().parent)):
        raise LuxError(f"{path}: you may not change it. Run this command again with sudo.")
    if keys:
        _learn_keys(path, state_dir, config, choose_board(board or "forest", config), keys)
        return
    board = choose_board(board, config)
    before, ceiling = config.matrix(board), config.play.max_brightness
    with service_paused(board, config), ExitStack() as hardware:
        borrowed = hardware.enter_context(borrow(board, config, state_dir))
        side = "black button" if "black" in config.keys_of(board) else "keypad"
        click.echo(f"Look at the {before.width}×{before.height} matrix from the {side}'s side.")
        order = before.colour_order
        if getattr(before, "driver", None) != "wled":  # which has its own setting for that
            may_have_white = config.board(board).may_have_white
            search = questions.find_colour_order(before, may_have_white, ceiling)
            order = _ask(borrowed, search, "To check the rest, run `luxhw doctor`. ").colour_order
        config = with_values(config, {f"{board}.leds.colour_order": order})
        if len(order) != before.channels:  # every frame is now of another length
            hardware.close()
            borrowed = hardware.enter_context(borrow(board, config, state_dir))
        after = _ask(borrowed, questions.find_wiring(config.matrix(board), ceiling))
        _save(path, state_dir, f"{board}.leds", before, after)


def _learn_keys(path: Path, state_dir: Path, config: Config, board: str, keys: str) -> None:
    if board != "forest":
        raise LuxError("The arena's keypad is on its Arduino. For USB keys, leave out --board.")
    try:
        from luxhw.cli.learn_keys import learn
    except ImportError:
        raise LuxError(usb_devices.NO_LIBRARY) from None
    with service_paused(board, config):
        learn(path, state_dir, getattr(config.forest, keys))
        if path.resolve() == places.CONFIG and setup.allow_usb_keys(Path("/")):
            subprocess.run(["systemctl", "daemon-reload"], check=False)


def _ask(borrowed: BorrowedBoard, search: questions.Questions, advice: str = "") -> Matrix:
    answer = None
    try:
        while True:
            question = search.send(answer)
            borrowed.show(question.wire)
            if question.note:
                click.echo(f"\n{question.note}")
            answer = _answer(question)
    except StopIteration as end:
        found: Matrix = end.value
        return found
    except questions.NoFit as error:
        raise LuxError(f"{error} {advice}{_UNCHANGED}") from None


def _answer(question: questions.Question) -> Any:
    match question.kind:
        case "colour":
            again = "" if question.wire[0] else " again"
            colour = _choose(f"One LED is lit{again}. In what colour?", questions.COLOURS)
            return None if colour is None else questions.COLOURS[colour]
        case "panel":
            return _ask_panel_size(question.matrix)
        case "place":
            return _ask_place(question.places, question.matrix)
    return _looks_right(question.matrix)


def _ask_place(cells: list[Cell], matrix: Matrix) -> Cell | None:
    if len(cells) > _MOST_CHOICES:
        rows = sorted({y for _, y in cells})
        row = _choose("In which row is the white light?", [row_name(y, matrix) for y in rows])
        if row is None:
            return None
        cells = [cell for cell in cells if cell[1] == rows[row]]
    place = _choose("Where is the white light?", [place_name(cell, matrix) for cell in cells])
    return None if place is None else cells[place]


def _ask_panel_size(matrix: Matrix) -> tuple[int, int]:
    def size(answer: str) -> tuple[int, int]:
        match = re.fullmatch(r"\s*([1-9]\d?)\s*(?:[x×*, ]|by)\s*([1-9]\d?)\s*", answer.lower())
        if not match or not matrix.is_tiled_by(int(match[1]), int(match[2])):
            raise click.BadParameter(
                f"Give a width and a height, such as {whole}, of panels that fill the matrix."
            )
        return int(match[1]), int(match[2])

    whole = f"{matrix.width}x{matrix.height}"
    default = f"{matrix.panel_width or matrix.width}x{matrix.panel_height or matrix.height}"
    click.echo(f"\nHow large is one panel? For a single panel or for strips, say {whole}.")
    answer: tuple[int, int] = click.prompt("Size", default=default, value_proc=size)
    return answer


def _looks_right(matrix: Matrix) -> bool:
    if len(chain(matrix)) == 1:
        click.echo("\nThe top row should be red and the left column green, with a blue line that")
        click.echo("slants down from their corner, unbroken.")
    else:
        click.echo("\nEach panel should have a green line down its left, and a line along its top:")
        click.echo("red in the top row, else blue. Any numbers should count up in reading order.")
    return bool(click.confirm("Is it so?", default=None))


def _save(path: Path, state_dir: Path, table: str, before: Matrix, after: Matrix) -> None:
    changes = questions.changes(before, after)
    if not changes:
        click.echo(f"\n{path} is already right.")
        return
    if "panels" in changes:
        changes["panels"] = tomlkit.array(_one_to_a_line(changes["panels"]))
    write_settings(path, table, changes, state_dir)
    click.echo(f"\nWritten to {path}, under [{table}]:")
    for key, value in changes.items():
        line = f"{key} removed" if value is None else tomlkit.dumps({key: value})
        click.echo(indent(line.strip(), "  "))


def _one_to_a_line(panels: list[dict[str, Any]]) -> str:
    settings = (", ".join(tomlkit.dumps(panel).splitlines()) for panel in panels)
    return "[\n" + "".join(f"    {{ {each} }},\n" for each in settings) + "]" if panels else "[]"


def _choose(question: str, choices: Sequence[str]) -> int | None:
    """Takes a choice's number or its words. None is for none of them."""
    names = [*choices, "none of these"]

    def index(answer: str) -> int:
        answer = answer.strip().lower()
        numbered = [n for n in range(len(names)) if answer == str(n + 1)]
        found = numbered or [n for n, name in enumerate(names) if name.startswith(answer)]
        if len(found) != 1:
            raise click.BadParameter(f"Type a number from 1 to {len(names)}.")
        return found[0]

    click.echo(f"\n{question}")
    for number, name in enumerate(names, 1):
        click.echo(f"{number:>4}  {name}")
    chosen: int = click.prompt("Number", value_proc=index)
    return chosen if chosen < len(choices) else None
