import os
from pathlib import Path

import click

from luxhw import places
from luxhw.board.spoken import all_lines
from luxhw.cli.options import config_and_state_options
from luxhw.config.load import load_config
from luxhw.engine.languages import known_language, languages, translations
from luxhw.errors import LuxError
from luxhw.sound import render
from luxhw.sound.voice import Voice


@click.command()
@click.argument("tag", metavar="[LANGUAGE]", default="")
@click.option(
    "--voice",
    "wish",
    metavar="NAME",
    help="A Piper voice's name, a folder that holds one, or espeak-ng. Default: the one used "
    "before, else Piper's best for the language, else espeak-ng.",
)
@click.option("--demo", is_flag=True, help="Render for `luxhw demo`, into its own folder.")
@config_and_state_options
def command(
    tag: str, wish: str | None, demo: bool, config_path: Path | None, state_dir: Path
) -> None:
    """Render the lines that the boards speak, in the board's language or the one named.

    Only what is missing is rendered, so it can be stopped and run again.
    """
    from rich.console import Console
    from rich.progress import track

    state_dir = places.demo_state_dir() if demo else state_dir
    config = load_config(config_path, state_dir, strict=False)
    if not (language := known_language(tag or config.play.spoken_language)):
        raise LuxError(f"luxhw has no language {tag}. Choose from: {', '.join(languages())}.")
    voice = Voice(state_dir, language, translations(language))
    nearest = next(path for path in voice.label.absolute().parents if os.path.lexists(path))
    if not os.access(nearest, os.W_OK):
        raise LuxError(f"{nearest} cannot be written to. Run this again with sudo in front.")
    os.umask(0o022)  # the service reads what root renders
    lines = list(all_lines(config))
    name, total = render.choose(voice, wish), len(set(voice.texts(lines)))
    if count := len(voice.missing(lines)) if name == voice.name else total:
        click.echo(f"Loading the voice {name}, to render {count} of {total} lines.")
        rendering = render.render(lines, voice, name, render.load(name, language))
        for _ in track(rendering, "Rendering", count, console=Console(stderr=True)):
            pass
    click.echo(f"All {total} lines are in {voice.folder}, spoken by {name}.")
