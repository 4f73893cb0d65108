"""Gathers what goes into a backup. It is built from what is live, so nothing deleted gets in."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from luxhw.backup.file import Backup, Head, encode
from luxhw.backup.maps import is_map_name
from luxhw.config.build import build
from luxhw.config.edit import as_file
from luxhw.config.model import TABLES
from luxhw.config.source import MAP, Source, settings_of
from luxhw.store.contents import Contents
from luxhw.store.notes import FAMILY


def make_backup(source: Source, saved: Contents) -> bytes:
    """Raises `LuxError`."""
    notes = {
        k.removeprefix(FAMILY): v for k, v in sorted(saved.notes.items()) if k.startswith(FAMILY)
    }
    head = Head(config=as_file(source), files=_maps(source), notes=notes)
    return encode(Backup(head, saved.rows))


def _maps(source: Source) -> dict[str, str]:
    """A game that is not installed cannot say which of its settings are maps. So any that names
    a text file in the config's folder counts as one.
    """
    source = replace(source, files=dict(source.files))
    folder = os.path.realpath(source.path.parent)
    known = {*TABLES, *build(source).games}
    for key, name in settings_of(source.document().data).items():
        if key.partition(".")[0] not in known and isinstance(name, str):
            with suppress(ValueError, OSError):
                path = Path(os.path.realpath(Path(folder, name)))
                if MAP + name in source.changes or (
                    is_map_name(path.name) and path.is_relative_to(folder)
                ):
                    source.file(name)
    return source.files
