"""A config as text: the file, the files that it names, and the page's overrides of both."""

import json
import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from luxhw import places
from luxhw.config.document import Document
from luxhw.config.model import TABLES
from luxhw.errors import LuxError
from luxhw.light.settings import Matrix
from luxhw.textfile import read_text

log = logging.getLogger(__name__)

OVERRIDES = "overrides.json"
_MATRIX = "|".join(name for name in Matrix.model_fields if name != "max_milliamps")
_OPEN_TO_THE_PAGE = re.compile(
    rf"(forest|arena)\.leds\.({_MATRIX})|forest\.(buttons|gamepad|keypad)\.(?!driver)\w+"
    rf"|arena\.enabled|(play|sound)\.\w+|(?!({'|'.join(TABLES)})\.)[\w-]+(\.[\w-]+)+"
)
# Other ALSA names can write a file or run a command.
_SOUND_CARD = re.compile(r"auto|off|default|(plughw|hw|sysdefault|dmix):[\w=,]+")


@dataclass
class Source:
    """A config's text and the files that it names: all that is needed to build it again."""

    path: Path
    text: str
    files: dict[str, str] = field(default_factory=dict)
    # What the page has changed: settings by their dotted keys, and files by their names.
    overrides: dict[str, Any] = field(default_factory=dict)
    page_files: dict[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path | None, state_dir: Path | None = None) -> "Source":
        """With no path: the installed config if there is one, else the defaults."""
        text = read_text(path or places.CONFIG) if path or places.CONFIG.exists() else ""
        source = cls(path or places.CONFIG, text)
        return with_kept(source, state_dir or places.state_dir())

    def document(self) -> Document:
        document = Document(self.text)
        _apply(deepcopy(self.overrides), document.data)
        return document

    def file(self, name: str) -> str:
        if name in self.page_files:
            self.files[name] = self.page_files[name]
        elif name not in self.files:
            try:
                self.files[name] = read_text(self.path.parent / Path(name).expanduser())
            except (LuxError, RuntimeError) as error:
                raise ValueError(str(error)) from None
        return self.files[name]

    def matches(self, kept: Any) -> bool:
        """Whether the text, and every file that it names, are as in an earlier `to_json`."""
        try:
            again = replace(self, files={})
            for name in kept["files"]:
                again.file(name)
        except (ValueError, KeyError, TypeError):
            return False
        return bool(again.to_json() == kept)

    @classmethod
    def from_json(cls, kept: Any) -> "Source":
        from_page = kept.get("overrides", {}), kept.get("page_files", {})
        return cls(Path(kept["path"]), kept["text"], dict(kept["files"]), *from_page)

    def to_json(self) -> dict[str, Any]:
        kept = {"path": str(self.path.absolute()), "text": self.text, "files": dict(self.files)}
        from_page = {"overrides": self.overrides, "page_files": self.page_files}
        return kept | {name: part for name, part in from_page.items() if part}


def with_kept(source: Source, state_dir: Path) -> Source:
    """Root's commands read this too, so it takes only what the page may change."""
    path, settings, files = state_dir / OVERRIDES, {}, {}
    try:
        kept = json.loads(path.read_bytes())
        if kept["config"] == str(source.path.resolve()):
            data = Document(source.text).data
            for key, change in kept["settings"].items():
                if change["file"] == look_up(data, key) and is_open(key, change["value"]):
                    settings[key] = change["value"]
            for name, change in kept["files"].items():
                if change["file"] == text_on_card(source, name):
                    files[name] = str(change["value"])
    except OSError as error:
        if isinstance(error, PermissionError) and source.path == places.CONFIG:
            log.warning("What was set up on the page is left out. To include it, use sudo.")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise LuxError(
            f"{path}: is damaged. Remove it, then run the set-up on the page again."
        ) from None
    return replace(source, overrides=settings, page_files=files)


def _apply(overrides: Mapping[str, Any], data: dict[str, Any]) -> None:
    for key, value in overrides.items():
        *tables, name = key.split(".")
        table = data
        for step in tables:
            # A table that is none is a mistake in the file, and is reported as one.
            table = found if isinstance(found := table.setdefault(step, {}), dict) else {}
        if value is None:
            table.pop(name, None)
        else:
            table[name] = value


def is_open(key: str, value: Any) -> bool:
    if key == "sound.device" and value:
        return _SOUND_CARD.fullmatch(str(value)) is not None
    return _OPEN_TO_THE_PAGE.fullmatch(key) is not None


def look_up(data: Any, key: str) -> Any:
    for name in key.split("."):
        data = data.get(name) if isinstance(data, dict) else None
    return data


def text_on_card(source: Source, name: str) -> str | None:
    with suppress(ValueError):
        return replace(source, files={}, page_files={}).file(name)
    return None
