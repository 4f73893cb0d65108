"""A config as text: the file, the maps that it names, and the one layer of changes over both.

The service may not write the file. So each change is kept in the store, with what the file said
then, and holds until that same setting or map is edited there.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any
from zlib import crc32

from luxhw.config.document import Document
from luxhw.config.effects import needs_root, preferences
from luxhw.config.model import Config
from luxhw.errors import LuxError
from luxhw.fields import Section
from luxhw.store.known import Change
from luxhw.textfile import read_bytes, text_of

# Among the changes, a map's key is this and its name.
MAP = "/"


@dataclass
class Source:
    """All that is needed to build a config again."""

    path: Path
    text: str
    # The maps that were read, by name.
    files: dict[str, str] = field(default_factory=dict)
    changes: dict[str, Change] = field(default_factory=dict)
    # Each file's checksum, by the map's name, or by "" for the config.
    checksums: dict[str, int] = field(default_factory=dict)
    # An earlier `to_json`. A file with the same checksum needs no decoder, which is slow to import.
    earlier: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path, earlier: Mapping[str, Any] | None = None) -> "Source":
        source = cls(path, "", earlier=earlier or {})
        source.text = source._read(path, "")
        return source

    def file(self, name: str) -> str:
        """A map's text. Raises `ValueError`."""
        if change := self.changes.get(MAP + name):
            self.files[name] = str(change.value)
        elif name not in self.files:
            try:
                self.files[name] = self._read(self.path.parent / Path(name).expanduser(), name)
            except (LuxError, RuntimeError) as error:
                raise ValueError(str(error)) from None
        return self.files[name]

    def _read(self, path: Path, name: str) -> str:
        data = read_bytes(path)
        self.checksums[name] = crc32(data)
        if self.checksums[name] == self.earlier.get("checksums", {}).get(name):
            return str(self.earlier["files"][name] if name else self.earlier["text"])
        return text_of(path, data)

    @property
    def values(self) -> dict[str, Any]:
        """The changed settings, by dotted key. None stands for the default."""
        return {key: each.value for key, each in self.changes.items() if not key.startswith(MAP)}

    def document(self) -> Document:
        """The file's settings, with the changes over them."""
        document = Document(self.text)
        for key, value in deepcopy(self.values).items():
            *tables, name = key.split(".")
            table = document.data
            for step in tables:
                # A value in a table's place is a mistake in the file, and is reported as one.
                table = found if isinstance(found := table.setdefault(step, {}), dict) else {}
            if value is None:
                table.pop(name, None)
            else:
                table[name] = value
        return document

    def in_file(self, key: str) -> Any:
        """What the file itself says for a dotted key or a map's key, or None."""
        if not key.startswith(MAP):
            return look_up(_as_toml(self.text), key)
        with suppress(ValueError):
            return Source(self.path, "").file(key.removeprefix(MAP))
        return None

    def _is_target_of(self, change: Change) -> bool:
        return change.config is None or change.config == str(self.path.resolve())

    def has_ended(self, key: str, change: Change) -> bool:
        return self._is_target_of(change) and change.file != self.in_file(key)

    def under(self, stored: Mapping[str, Change]) -> "Source":
        """With the stored changes that still hold.

        Root's commands use these too, so any that needs root is ignored.
        """
        holding = {
            key: change
            for key, change in stored.items()
            if self._is_target_of(change) and not self.has_ended(key, change)
            if key.startswith(MAP) or not needs_root(key, change.value)
        }
        return replace(self, changes=self.changes | holding)

    def changed(
        self, values: Mapping[str, Any], files: Mapping[str, str] | None = None
    ) -> "Source":
        """With dotted keys set, or with None back to their defaults. Nothing is checked or kept."""
        changes, at_once = dict(self.changes), preferences()
        maps = {MAP + name: text for name, text in (files or {}).items()}
        for key, value in json.loads(json.dumps({**values, **maps})).items():
            # A preference is the household's, so it holds under any config.
            config = None if key in at_once else str(self.path.resolve())
            changes[key] = Change(value, self.in_file(key), config)
        changes = {key: each for key, each in changes.items() if each.value != each.file}
        return replace(self, files=dict(self.files), changes=changes)

    def needing_root(self, values: Mapping[str, Any]) -> list[str]:
        """Those of these keys that would change, and that the page may not set."""
        defaults, keys = Config().model_dump(), []
        for key, value in values.items():
            default = look_up(defaults, key)
            before, after = (default if v is None else v for v in (self.in_file(key), value))
            if before != after and needs_root(key, value):
                keys.append(key)
        return keys

    def to_json(self, with_preferences: bool = False) -> dict[str, Any]:
        """By default it has no preferences, so that changing one does not slow the next start."""
        kept = {k: v for k, v in self.values.items() if with_preferences or self.changes[k].config}
        return {
            "path": str(self.path.absolute()),
            "text": self.text,
            "files": dict(self.files),
            "overrides": kept,
            "checksums": dict(self.checksums),
        }

    @classmethod
    def from_json(cls, kept: Mapping[str, Any]) -> "Source":
        path = kept["path"]
        changes = {k: Change(v, config=path) for k, v in kept.get("overrides", {}).items()}
        return cls(Path(path), kept["text"], dict(kept["files"]), changes)

    def is_as_earlier(self) -> bool:
        """Whether the text, its maps and the set-up's changes are all as they were."""
        with suppress(ValueError, KeyError):
            then, now = Source.from_json(self.earlier).to_json(), self.to_json()
            return all(then[part] == now[part] for part in ("path", "text", "overrides")) and all(
                self.file(name) == text for name, text in then["files"].items()
            )
        return False


@lru_cache(1)
def _as_toml(text: str) -> dict[str, Any]:
    return Document(text).data


def look_up(data: Any, key: str) -> Any:
    """The value at a dotted key, in parsed TOML or in a `Config`. None if there is none."""
    for name in key.split("."):
        table = vars(data) if isinstance(data, Section) else data if isinstance(data, dict) else {}
        data = (data.games | table if isinstance(data, Config) else table).get(name)
    return data


def settings_of(table: dict[str, Any], above: str = "") -> dict[str, Any]:
    """Each value of a config, by its dotted key."""
    found: dict[str, Any] = {}
    for name, value in table.items():
        key = above + name
        found |= settings_of(value, f"{key}.") if isinstance(value, dict) else {key: value}
    return found
