"""Changes settings in a config file, and keeps its comments and its layout."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit

from luxhw.config.document import Document
from luxhw.config.load import parse_config
from luxhw.errors import LuxError
from luxhw.textfile import read_text
from luxhw.wholefile import write_whole


def check_writable(path: Path) -> None:
    target = path.resolve()
    if not (os.access(target, os.W_OK) and os.access(target.parent, os.W_OK)):
        raise LuxError(f"{path}: you may not change it. Run this command again with sudo.")


def write_settings(path: Path, table: str, settings: Mapping[str, Any]) -> None:
    """Sets keys of a dotted `table`, or with None removes them. The file changes whole or not."""
    document = tomlkit.parse(Document(read_text(path)).text)
    section: Any = document
    for name in table.split("."):
        if name not in section:
            inline = isinstance(section, tomlkit.items.InlineTable)
            section[name] = tomlkit.inline_table() if inline else tomlkit.table()
        section = section[name]
    for key, value in settings.items():
        if value is None:
            section.pop(key, None)
        else:
            section[key] = value
    text = tomlkit.dumps(document)
    parse_config(text, path)
    try:
        newline = "\r\n" if b"\r" in path.read_bytes() else "\n"
        write_whole(path, text.replace("\n", newline).encode())
    except OSError as error:
        lines = tomlkit.dumps({key: value for key, value in settings.items() if value is not None})
        raise LuxError(
            f"{path}: cannot be written ({error.strerror}), and is as it was. "
            f"Put this under [{table}] yourself:\n{lines}"
        ) from None
