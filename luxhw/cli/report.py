from contextlib import suppress
from pathlib import Path

import click

from luxhw.cli import doctor
from luxhw.cli.options import config_and_state_options
from luxhw.config.load import load_config
from luxhw.doctor import examine
from luxhw.doctor.report import make_report
from luxhw.errors import LuxError, explaining

FILE = Path("luxhw-report.txt")


@click.command()
@config_and_state_options
def command(config_path: Path | None, state_dir: Path) -> None:
    """Write luxhw-report.txt, for a bug report. It holds no names or secrets."""
    click.echo("Measuring. On a Pi, this takes a quarter of a minute.", err=True)
    findings = examine(config_path, state_dir, doctor.ROOT, doctor.daemon_status(config_path))
    config = None
    with suppress(LuxError):  # the findings tell of it
        config = load_config(config_path, state_dir)
    click.echo(text := make_report(findings, config, state_dir, doctor.ROOT))
    with explaining(f"{FILE.absolute()} cannot be written", "Run this in your home folder."):
        FILE.write_text(text, encoding="utf-8")
    click.echo(f"That is now in {FILE.absolute()}.", err=True)
