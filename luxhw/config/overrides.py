"""What the page has changed in the config. The service may not write the config file itself.

Each change is kept in the state folder, beside what the file said then. It overrides the file
until that same setting, or that same map, is edited there.
"""

import json
import logging
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from luxhw import places
from luxhw.config.document import Document
from luxhw.config.model import TABLES, Config
from luxhw.errors import LuxError
from luxhw.light.settings import Matrix
from luxhw.messages import Message, say
from luxhw.wholefile import write_whole

if TYPE_CHECKING:
    from luxhw.config.load import Source

log = logging.getLogger(__name__)

FILE_NAME = "overrides.json"
_MATRIX = "|".join(name for name in Matrix.model_fields if name != "max_milliamps")
_OPEN_TO_THE_PAGE = re.compile(
    rf"(forest|arena)\.leds\.({_MATRIX})|forest\.(buttons|gamepad|keypad)\.(?!driver)\w+"
    rf"|arena\.enabled|(play|sound)\.\w+|(?!({'|'.join(TABLES)})\.)[\w-]+(\.[\w-]+)+"
)
# Other ALSA names can write a file or run a command.
_SOUND_CARD = re.compile(r"auto|off|default|(plughw|hw|sysdefault|dmix):[\w=,]+")


def changed(
    source: "Source", settings: Mapping[str, Any], files: Mapping[str, str] | None = None
) -> "Source":
    """With dotted keys set, or with None back to their defaults. Nothing is checked or kept."""
    data = Document(source.text).data
    overrides = {
        key: value
        for key, value in json.loads(json.dumps(source.overrides | dict(settings))).items()
        if value != _look_up(data, key)
    }
    page_files = source.page_files | dict(files or {})
    return replace(source, files={}, overrides=overrides, page_files=page_files)


def why_root(source: "Source", wanted: "Source") -> dict[str, Message]:
    """The changes that the page may not make. `keep` leaves them out."""
    data, defaults, reasons = source.document().data, Config().model_dump(), {}
    for key, value in wanted.overrides.items():
        default = _look_up(defaults, key)
        before, after = (default if v is None else v for v in (_look_up(data, key), value))
        if before != after and not _is_open(key, value):
            reasons[key] = (
                say("The current limit protects the wiring, so only root may change it.")
                if key.endswith(".max_milliamps")
                else say("Only root may change {setting}.", setting=key)
            )
    return reasons


def keep(source: "Source", state_dir: Path) -> None:
    """Whole or not at all. Raises `LuxError`."""
    data, path = Document(source.text).data, state_dir / FILE_NAME
    settings = {
        key: {"value": value, "file": _look_up(data, key)}
        for key, value in source.overrides.items()
        if _is_open(key, value)
    }
    files = {
        name: {"value": text, "file": on_card}
        for name, text in source.page_files.items()
        if text != (on_card := _text_on_card(source, name))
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


def with_kept(source: "Source", state_dir: Path) -> "Source":
    """Root's commands read this too, so it takes only what the page may change."""
    path, settings, files = state_dir / FILE_NAME, {}, {}
    try:
        kept = json.loads(path.read_bytes())
        if kept["config"] == str(source.path.resolve()):
            data = Document(source.text).data
            for key, change in kept["settings"].items():
                if change["file"] == _look_up(data, key) and _is_open(key, change["value"]):
                    settings[key] = change["value"]
            for name, change in kept["files"].items():
                if change["file"] == _text_on_card(source, name):
                    files[name] = str(change["value"])
    except OSError as error:
        if isinstance(error, PermissionError) and source.path == places.CONFIG:
            log.warning("What was set up on the page is left out. To include it, use sudo.")
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise LuxError(
            f"{path}: is damaged. Remove it, then run the set-up on the page again."
        ) from None
    return replace(source, overrides=settings, page_files=files)


def forget(source: "Source", keys: Iterable[str], state_dir: Path) -> None:
    """Drops these overrides from the card, and any that an edit of the file has outdated."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads((state_dir / FILE_NAME).read_bytes())
        left = {key: source.overrides[key] for key in source.overrides.keys() - set(keys)}
        is_same = left.keys() == set(kept["settings"]) and source.page_files.keys() == set(
            kept["files"]
        )
        if kept["config"] == str(source.path.resolve()) and not is_same:
            keep(replace(source, overrides=left), state_dir)


def apply(overrides: Mapping[str, Any], data: dict[str, Any]) -> None:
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


def as_file(source: "Source") -> str:
    """The file's text, comments and all, with the overrides written in."""
    from luxhw.config.edit import with_settings  # tomlkit, which the daemon seldom needs

    return with_settings(source.text, source.overrides) if source.overrides else source.text


def _is_open(key: str, value: Any) -> bool:
    if key == "sound.device" and value:
        return _SOUND_CARD.fullmatch(str(value)) is not None
    return _OPEN_TO_THE_PAGE.fullmatch(key) is not None


def _look_up(data: Any, key: str) -> Any:
    for name in key.split("."):
        data = data.get(name) if isinstance(data, dict) else None
    return data


def _text_on_card(source: "Source", name: str) -> str | None:
    with suppress(ValueError):
        return replace(source, files={}, page_files={}).file(name)
    return None
