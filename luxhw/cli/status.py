import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from luxhw.cli.client import ask_status, daemon_port, port_option
from luxhw.cli.options import config_option


@click.command()
@config_option
@port_option
@click.option("--json", "as_json", is_flag=True, help="Print the API's own answer.")
def command(config_path: Path | None, port: int | None, as_json: bool) -> None:
    """Show what the running daemon is doing, and what is wrong."""
    status = ask_status(port or daemon_port(config_path))
    click.echo(json.dumps(status) if as_json else "\n".join(_lines(status)))


def _lines(status: dict[str, Any]) -> Iterator[str]:
    yield f"luxhw {status['version']}{' (demo)' if status['demo'] else ''}"
    for name, board in status["boards"].items():
        link = (
            "connected" if board["connected"] else "FAULT" if board["fault"] else "not plugged in"
        )
        doing = "playing" if board["screen"] == "game" else board["screen"]
        yield f"{name}: {link}; {board['mode']}, {doing}"
        if reason := board.get("resting"):
            yield f"  resting because of the {reason}. See Parents, Time on the page"
        if board["fault"]:
            yield f"  {board['fault']}"
        if board["hardware"]:
            yield "  " + ", ".join(f"{fact} {value}" for fact, value in board["hardware"].items())
        if board["limiting"]:
            yield f"  dimmed to stay within {board['max_milliamps']} mA"
    if (sound := status.get("sound")) and sound["device"]:
        yield f"sound: {sound['fault'] or sound['device']}"
    yield from (f"warning: {warning}" for warning in status["warnings"])
