"""`luxhw kit`: the overlays, cards, pieces and guides, as one PDF."""

import os
from pathlib import Path

import click

from luxhw.cli.options import config_and_state_options, out_option
from luxhw.errors import LuxError, explaining
from luxhw.wholefile import write_whole


@click.command("kit")
@config_and_state_options
@out_option("FILE.pdf", "Where to write the kit.")
@click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    default="a4",
    show_default=True,
    help="The printer's paper size.",
)
@click.option("--language", metavar="CODE", help="Such as de. Default: the config's.")
@click.option("--card-case", is_flag=True, help="Add a case of card, even for lights over 20 cm.")
def command(
    config_path: Path | None,
    state_dir: Path,
    out: Path,
    paper: str,
    language: str | None,
    card_case: bool,
) -> None:
    """Make the overlays, cards, pieces and guides to print."""
    from luxhw.config.load import load_config
    from luxhw.engine.languages import known_language, languages, translations
    from luxhw.kit.document import plan_kit

    config = load_config(config_path, state_dir, strict=False)
    code = known_language(language or config.play.spoken_language)
    if code is None:
        raise LuxError(f"luxhw has no language {language}. Choose from: {', '.join(languages())}.")
    kit = plan_kit(config, paper, translations(code), card_case)
    for warning in config.game_warnings():
        click.echo(warning, err=True)
    cure = "Choose a folder that you may write to and that has room, such as your home folder."
    with explaining(f"{out}: cannot be written", cure):
        _save(out, kit.pdf())
    pages = sum(len(part.pages) for part, _ in kit.parts)
    click.echo(
        f"Wrote {click.format_filename(out)}: {pages} pages, {paper.title()}. "
        "Print at actual size; page 1 says what to print on what."
    )


def _save(out: Path, data: bytes) -> None:
    """Leaves either the whole kit or what was there before."""
    target = Path(os.path.realpath(out))
    if target.is_dir():
        raise LuxError(f"{out}: is a folder. Name a file, such as {out / 'kit.pdf'}.")
    if not target.parent.is_dir():
        raise LuxError(f"{out}: there is no folder {target.parent}. Make it, or choose another.")
    if target.exists():
        # A slip of the hand must not replace a config or a map.
        if not target.is_file() or (out.suffix.lower() != ".pdf" and target.stat().st_size):
            raise LuxError(f"{out}: exists and is not a PDF. Choose another name, such as kit.pdf.")
        if not os.access(target, os.W_OK):
            raise LuxError(f"{out}: is read-only. Choose another name, or remove it first.")
    write_whole(target, data)
