"""Talks to the running daemon, through its HTTP API on loopback."""

import json
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

import click

from luxhw.config.document import Document
from luxhw.config.load import Source
from luxhw.config.model import Web
from luxhw.errors import LuxError

port_option = click.option(
    "--port", type=click.IntRange(1, 65535), help="The daemon's port. Default: the config's."
)


def daemon_port(config_path: Path | None) -> int:
    """Reads only `[web]`, because a broken config is a good reason to ask for the status."""
    table = Document(Source.read(config_path).text).data.get("web", {})
    try:
        web = Web.model_validate({key: table[key] for key in ("enabled", "port") if key in table})
    except (ValueError, TypeError):
        web = Web.model_construct()
    if not web.enabled:
        raise LuxError(
            "This command needs the daemon's API, which the config turns off. Set enabled = true "
            "under [web], or ask systemd: systemctl status luxhw"
        )
    return web.port


def ask(port: int, path: str, body: Any = None, timeout_s: float = 10) -> Any:
    connection = HTTPConnection("127.0.0.1", port, timeout=timeout_s)
    try:
        if body is None:
            connection.request("GET", path)
        else:
            connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = json.loads(response.read())
    except (OSError, HTTPException, ValueError) as error:
        raise LuxError(
            f"No luxhw answers on port {port} ({error}). Start it with `sudo systemctl start "
            "luxhw` or `luxhw demo`, or name its port with --port."
        ) from None
    finally:
        connection.close()
    if response.status >= 400:
        reason = answer.get("error", answer) if isinstance(answer, dict) else answer
        raise LuxError(str(reason))
    return answer
