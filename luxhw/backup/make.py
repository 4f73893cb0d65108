"""Gathers what goes into a backup. It is built from what is live, so nothing deleted gets in."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from luxhw.backup.file import Backup, Head, decode, encode
from luxhw.backup.maps import is_map_name, settings_of
from luxhw.backup.notes import is_backed_up
from luxhw.config.edit import as_file
from luxhw.config.load import Source, build
from luxhw.errors import LuxError, Refused
from luxhw.messages import say
from luxhw.store.database import Contents


def make_backup(source: Source, saved: Contents) -> bytes:
    """What this returns is known to open again. Raises `LuxError`."""
    notes = {key: value for key, value in sorted(saved.notes.items()) if is_backed_up(key)}
    head = Head(config=as_file(source), files=_maps(source), notes=notes)
    data = encode(Backup(head, saved.games))
    try:
        decode(data)
    except Refused:
        raise Refused(
            say("What is saved does not fit in a backup. Copy the state folder instead.")
        ) from None
    return data


def config_in_use(path: Path | None, state_dir: Path, saved: Contents) -> tuple[Source, str]:
    """As the daemon chooses: the file, or else the last that worked, with what is wrong."""
    good = saved.notes.get("config")
    try:
        source = Source.read(path, state_dir)
        if (
            good
            and good["text"]
            and not source.text
            and good["path"] == str(source.path.absolute())
        ):
            raise LuxError(f"{source.path}: is missing or empty.")
        build(source)
        return source, ""
    except LuxError as error:
        if not good or (path and good["path"] != str(path.absolute())):
            raise
        return Source.from_json(good), str(error)


def _maps(source: Source) -> dict[str, str]:
    """A game that is not installed cannot say which of its settings are maps. So any that names
    a text file in the config's folder counts as one.
    """
    source = replace(source, files=dict(source.files))
    folder = os.path.realpath(source.path.parent)
    waiting = build(source).waiting
    for key, name in settings_of(source.document().data).items():
        if key.partition(".")[0] in waiting and isinstance(name, str):
            with suppress(ValueError, OSError):
                path = Path(os.path.realpath(Path(folder, name)))
                if name in source.page_files or (
                    is_map_name(path.name) and path.is_relative_to(folder)
                ):
                    source.file(name)
    return source.files
