"""`luxhw case`: drawings to cut and solids to print, for each board's body."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from luxhw.cli.options import config_and_state_options, out_option
from luxhw.errors import LuxError, explaining
from luxhw.wholefile import write_whole

# Sheets and tiles left from an earlier run are deleted, as they would not fit the new ones.
_NUMBERED = r"-(trial-)?((wood|card|opal|clear)-\d+\.(svg|dxf)|grid-\d+-\d+\.stl)"
_COLOURS = click.Choice(["red", "blue"], case_sensitive=False)


def _size(flag: str, least: float, most: float, words: str) -> Callable[[Any], Any]:
    def millimetres(text: str) -> float:
        with suppress(ValueError):
            size = float(text.lower().removesuffix("mm").replace(",", "."))
            if least <= size <= most:
                return size
        raise click.BadParameter(f"{text!r} will not do. Give millimetres, from {least} to {most}.")

    return click.option(flag, type=millimetres, metavar="MM", help=words)


def _bed(text: str) -> tuple[int, int]:
    side = r"\s*(\d{1,4})(?:[.,]\d+)?\s*(?:mm)?\s*"
    if not (match := re.fullmatch(f"{side}[x×*]{side}", text.lower())):
        raise click.BadParameter(f"{text!r} will not do. Give millimetres, such as 490x275.")
    return max(map(int, match.groups())), min(map(int, match.groups()))


@click.command("case")
@config_and_state_options
@out_option("DIR", "The folder to write to. It is made if need be.")
@click.option("--bed", type=_bed, metavar="WxH", help="Split parts to fit this laser bed, in mm.")
@click.option("--cut-colour", type=_COLOURS, help="Default: red. Most services want blue.")
@_size("--thickness", 2.5, 6.5, "The plywood, to within 0.3 mm. Default: 3.")
@_size("--kerf", 0, 0.4, "The width that the laser burns away. Default: 0.15.")
@_size("--card", 0.5, 1.5, "The card for the grid and the rails. Default: 1.")
@_size("--backing", 0, 4, "An LED panel and its tape, without the LEDs. Default: 0.5.")
@_size("--button-hole", 6, 30.5, "Default: 30.")
@_size("--socket-hole", 6, 24, "For the DC socket. Default: 12.")
@_size("--switch-hole", 6, 24, "Default: 20.2.")
def command(config_path: Path | None, state_dir: Path, out: Path, **measured: Any) -> None:
    """Make the files to cut and print for each board's case."""
    from luxhw.case.layout import Sizes, layouts
    from luxhw.config.load import load_config

    sizes = Sizes(**{name: size for name, size in measured.items() if size is not None})
    boards = layouts(load_config(config_path, state_dir, strict=False), sizes)
    for board in boards:
        board.check()
    try:
        from luxhw.case.files import files_for, summary
    except ImportError as error:
        raise LuxError(
            f"Drawing a case needs more packages ({error}). In luxhw's source folder, on "
            "any computer, run: pip install '.[case]'. `luxhw kit --card-case` needs none."
        ) from None
    files = {name: data for board in boards for name, data in files_for(board).items()}
    cure = "Choose a folder that you may write to and that has room, such as one in your home."
    with explaining(f"{out}: cannot be written", cure):
        _save(out, files, "|".join(board.name + _NUMBERED for board in boards))
    click.echo(f"Wrote {len(files)} files to {click.format_filename(out)}.")
    for board in boards:
        click.echo(f"{summary(board)}. Start with {board.name}-notes.txt.")
    click.echo("No case has yet been cut or printed from these files: make the trial pieces first.")


def _save(out: Path, files: dict[str, bytes], outdated: str) -> None:
    """Nothing is replaced until all is written, so that sheets of two runs are never mixed."""
    if out.exists() and not out.is_dir():
        raise LuxError(f"{out}: is a file. Name a folder, such as case.")
    if not out.parent.is_dir():
        raise LuxError(f"{out}: there is no folder {out.parent}. Make it, or choose another.")
    for name in files:
        if (out / name).is_dir():
            raise LuxError(f"{out / name}: is a folder. Move it away, or choose another --out.")
    new = not out.exists()
    out.mkdir(exist_ok=True)
    try:
        with TemporaryDirectory(prefix=".luxhw-", dir=out) as drafts:
            for name, data in files.items():
                write_whole(Path(drafts, name), data)
            for name in files:
                Path(drafts, name).replace(out / name)
    finally:
        if new and not any(out.iterdir()):
            out.rmdir()
    for path in out.iterdir():
        if path.name not in files and re.fullmatch(outdated, path.name) and path.is_file():
            path.unlink()
