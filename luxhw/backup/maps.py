"""Gives a backup's maps names that are safe to write: plain ones, beside the config."""

import re
from collections.abc import Callable
from itertools import chain, count
from pathlib import Path, PurePosixPath

from luxhw.backup.file import Head
from luxhw.config.document import Document
from luxhw.config.edit import with_settings
from luxhw.config.source import Source, settings_of

_PLAIN = re.compile(r"\w[\w ()+-]{0,50}\.(txt|csv|tsv|json)", re.IGNORECASE)
# Root's installer hands each line of games.txt to pip.
_RESERVED = ("games.txt",)


class Packed(Source):
    """A backup's config. Its maps come from the backup, and never from the card."""

    def file(self, name: str) -> str:
        if name not in self.files:
            raise ValueError(f"The backup lacks the file {name}.")
        return self.files[name]


def is_map_name(name: str) -> bool:
    return bool(_PLAIN.fullmatch(name)) and name.casefold() not in _RESERVED


def renamed(
    head: Head,
    path: Path,
    is_there: Callable[[str, str], bool] = lambda name, text: False,
    is_free: Callable[[str], bool] = lambda name: True,
) -> Packed:
    """The config for `path`. Each map either `is_there` already, or has a plain, free name."""
    settings = settings_of(Document(head.config).data)
    names: dict[str, str] = {}
    for old in (name for name in head.files if name in settings.values()):
        parts = PurePosixPath(old)
        stem = re.sub(r"\W+", "-", parts.stem)[:40].strip("-") or "map"
        suffix = ".json" if parts.suffix == ".json" else ".txt"
        others = chain([stem + suffix], (f"{stem}-{number}{suffix}" for number in count(2)))
        names[old] = next(
            name
            for name in chain([old], (name for name in others if name not in head.files))
            if name.casefold() not in map(str.casefold, (path.name, *names.values()))
            and (is_there(name, head.files[old]) or (is_map_name(name) and is_free(name)))
        )
    moved = {
        key: names[value]
        for key, value in settings.items()
        if isinstance(value, str) and names.get(value, value) != value
    }
    text = with_settings(head.config, moved) if moved else head.config
    return Packed(path, text, {new: head.files[old] for old, new in names.items()})
