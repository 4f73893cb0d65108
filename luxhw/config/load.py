"""Reads a config."""

import tomllib
from pathlib import Path

from luxhw.config.model import Config, ConfigFile
from luxhw.textfile import read_text


def load_config(path: Path | None = None) -> Config:
    """With no path: the installed config if there is one, else the defaults."""
    return parse_config(read_text(path), path) if path else parse_config("")


def parse_config(text: str, path: Path = Path("luxhw.toml")) -> Config:
    context = {"read": lambda name: read_text(path.parent / name)}
    return ConfigFile.model_validate(tomllib.loads(text), context=context)
