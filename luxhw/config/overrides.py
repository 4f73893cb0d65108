"""What the page has changed in the config. The service may not write the config file itself.

Each change is kept in the state folder, beside what the file said then. It overrides the file
until that same setting, or that same map, is edited there.
"""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from luxhw.config.document import Document
from luxhw.config.model import Config
from luxhw.config.source import OVERRIDES, Source, is_open, look_up, text_on_card
from luxhw.errors import LuxError
from luxhw.wholefile import write_whole


def changed(
    source: Source, settings: Mapping[str, Any], files: Mapping[str, str] | None = None
) -> Source:
    """With dotted keys set, or with None back to their defaults. Nothing is checked or kept."""
    data = Document(source.text).data
    overrides = {
        key: value
        for key, value in json.loads(json.dumps(source.overrides | dict(settings))).items()
        if value != look_up(data, key)
    }
    page_files = source.page_files | dict(files or {})
    return replace(source, files={}, overrides=overrides, page_files=page_files)


def needing_root(source: Source, wanted: Source) -> list[str]:
    """The changed keys that the page may not set. `keep` leaves them out."""
    data, defaults, keys = source.document().data, Config().model_dump(), []
    for key, value in wanted.overrides.items():
        default = look_up(defaults, key)
        before, after = (default if v is None else v for v in (look_up(data, key), value))
        if before != after and not is_open(key, value):
            keys.append(key)
    return keys


def keep(source: Source, state_dir: Path) -> None:
    """Whole or not at all. Raises `LuxError`."""
    data, path = Document(source.text).data, state_dir / OVERRIDES
    settings = {
        key: {"value": value, "file": look_up(data, key)}
        for key, value in source.overrides.items()
        if is_open(key, value)
    }
    files = {
        name: {"value": text, "file": on_card}
        for name, text in source.page_files.items()
        if text != (on_card := text_on_card(source, name))
    }
    kept = {"config": str(source.path.resolve()), "settings": settings, "files": files}
    try:
        if settings or files:
            write_whole(path, json.dumps(kept, indent=1).encode())
        else:
            path.unlink(missing_ok=True)
    except OSError as error:
        raise LuxError(
            f"{path}: cannot be written ({error.strerror}), so nothing has changed. "
            "Check that the card is not full or read-only."
        ) from None


def forget(source: Source, keys: Iterable[str], state_dir: Path) -> None:
    """Drops these overrides from the card, and any that an edit of the file has outdated."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads((state_dir / OVERRIDES).read_bytes())
        left = {key: source.overrides[key] for key in source.overrides.keys() - set(keys)}
        is_same = left.keys() == set(kept["settings"]) and source.page_files.keys() == set(
            kept["files"]
        )
        if kept["config"] == str(source.path.resolve()) and not is_same:
            keep(replace(source, overrides=left), state_dir)
