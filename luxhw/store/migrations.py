"""Every step from what an earlier release stored to what this one reads.

0.1.0 and 0.2.0 wrote format 1, of the database and of backups. A step works on plain JSON, and
must not use today's declarations of notes, which may change again.
"""

import json
import re
import tomllib
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from luxhw.store.notes import FAMILY
from luxhw.store.tables import Columns, column_text

FORMAT_1_TABLES = [
    b"CREATE TABLE games (\n    id INTEGER PRIMARY KEY,\n    mode TEXT NOT NULL,\n"
    b"    status TEXT NOT NULL,\n    saved_at INTEGER NOT NULL,\n    data TEXT NOT NULL,\n"
    b"    serial INTEGER NOT NULL UNIQUE\n)",
    b"CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
]
# By the key up to its first dot.
_BACKED_UP = {"board", "ending", "learnt", "limits", "mode", "names", "play", "preferences"}
_BACKED_UP |= {"seating", "set aside"}
# Changes to the config were kept in this file, and in the note "preferences".
OVERRIDES = "overrides.json"
_DEVICE = {"id": str, "name": str, "paired_at": int, "hash": str}


def from_format_1(rows: Iterable[Columns], folder: Path) -> tuple[dict[str, Any], set[str]]:
    """The notes of the database in `folder`, and the keys of those that do not read."""
    notes, lost = dict[str, Any](), set[str]()
    for name, text, _ in rows:
        key = column_text(name)
        key = FAMILY + key if key.partition(".")[0] in _BACKED_UP else key
        with _noting_loss(key, lost):
            notes[key] = _last_good(text) if key == "config" else unchecked_json(text)
    if isinstance(devices := notes.get("devices"), list):
        notes["devices"] = list(filter(_is_device, devices))
        lost |= set() if notes["devices"] == devices else {"devices"}
    good, changes = notes.get("config", {}), dict[str, Any]()
    text, old = good.get("text", ""), notes.pop(f"{FAMILY}preferences", {})
    with _noting_loss("changes", lost):
        changes |= _overrides(folder / OVERRIDES)
    with _noting_loss("changes", lost):
        for key, value in _preferences(old, text, good.get("overrides", {})).items():
            changes[key] = {"value": value, "file": _in_toml(text, key), "config": None}
    return notes | ({"changes": changes} if changes else {}), lost


def backup_from_format_1(
    config: str, notes: dict[str, Any]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings to write into a backup's config, and its notes, whose keys have no `FAMILY`."""
    notes = dict(notes)
    return _preferences(notes.pop("preferences", {}), config, {}), notes


@contextmanager
def _noting_loss(key: str, lost: set[str]) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        lost.add(key)


def _overrides(file: Path) -> dict[str, Any]:
    kept = json.loads(file.read_bytes()) if file.exists() else {"settings": {}, "files": {}}
    maps = {f"/{name}": change for name, change in kept["files"].items()}
    return {
        key: {"value": change["value"], "file": change["file"], "config": kept["config"]}
        for key, change in (kept["settings"] | maps).items()
    }


def _preferences(old: Any, config: str, overridden: dict[str, Any]) -> dict[str, Any]:
    """Their values, less those that an edit of `config` had ended. Raises `ValueError`.

    "file" held the validated value, such as 0.3 for "30%", so only numbers can be compared.
    """
    try:
        now = {key: None if key in overridden else _in_toml(config, key) for key in old}
        return {
            key: change["value"]
            for key, change in old.items()
            if not isinstance(now[key], int | float) or now[key] == change["file"]
        }
    except (TypeError, KeyError, AttributeError) as error:
        raise ValueError(error) from None


def _in_toml(text: str, key: str) -> Any:
    """Reads a setting as leniently as 0.2.0 did."""
    text = re.sub(r"(?i)=\s*(true|false)\b", lambda found: found[0].lower(), text)
    with suppress(ValueError, KeyError, TypeError):
        return reduce(getitem, key.split("."), tomllib.loads(text.replace("\u00a0", " ")))
    return None


def unchecked_json(column: object) -> Any:
    """Reads JSON that had no checksum. Half an emoji becomes "?", as no page could be sent it."""
    value = json.loads(column_text(column))
    text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    return json.loads(text.encode(errors="replace"))


def _last_good(text: bytes) -> Any:
    """0.2.0 gave this one note a checksum of its own. 0.1.0's has just three fields."""
    note = json.loads(text)
    if note.keys() == {"path", "text", "files"}:
        texts = note["path"], note["text"], *note["files"].values()
        sound = all(isinstance(each, str) for each in texts)
    else:
        sound = note.pop("crc") == zlib.crc32(json.dumps(note).encode())
    if not sound:
        raise ValueError("the last good config has changed")
    return note


def _is_device(device: object) -> bool:
    return isinstance(device, dict) and all(isinstance(device.get(k), _DEVICE[k]) for k in _DEVICE)
