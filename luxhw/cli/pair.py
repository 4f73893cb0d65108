import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import click

from luxhw import places
from luxhw.cli.options import config_and_state_options
from luxhw.config.load import load_config
from luxhw.errors import explaining
from luxhw.parents import codes
from luxhw.web.hosts import machine_name


@click.command()
@config_and_state_options
def command(config_path: Path | None, state_dir: Path) -> None:
    """Print the page's address, and a new one-time code that pairs a parent's device."""
    web, path = load_config(config_path, state_dir, strict=False).web, config_path or places.CONFIG
    cure = "Run this with sudo." if state_dir.exists() else "Start luxhw once, which makes it."
    with explaining(f"{state_dir}: cannot be written", cure):
        _become_owner_of(state_dir)
        code = codes.renew(state_dir) if web.enabled and web.network == "home" else None
    if code is None:
        here = f"is at http://localhost:{web.port}/, for this machine only"
        setting = 'network = "home"' if web.enabled else "enabled = true"
        click.echo(f"The page {here if web.enabled else 'is off'}. To let a tablet in, set")
        click.echo(f"{setting} under [web] in {path}, restart luxhw, and run this: sudo luxhw pair")
        return
    click.echo(f"On a tablet or phone, open:  http://{machine_name()}.local:{web.port}/")
    for address in _addresses()[:1]:
        click.echo(f"or, if that is not found:    http://{address}:{web.port}/")
    click.echo(f"and type this code:          {code[:4]} {code[4:8]} {code[8:]}")
    click.echo("It works once, also after a reboot. For a new one: sudo luxhw pair")


def _become_owner_of(folder: Path) -> None:
    """The service must be able to read the code, and root must not follow a link that it left."""
    owner = folder.stat()
    if os.geteuid() == 0:
        os.setgid(owner.st_gid)
        os.setuid(owner.st_uid)


def _addresses() -> list[str]:
    with suppress(OSError):
        said = subprocess.run(["hostname", "-I"], capture_output=True, text=True).stdout
        return re.findall(r"\b\d+(?:\.\d+){3}\b", said)
    return []
