"""Changes settings in a config file, and keeps its comments and its layout."""

import re
from collections.abc import Collection, Mapping
from contextlib import closing
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit

from luxhw.config.build import build
from luxhw.config.document import Document
from luxhw.config.load import read_settings
from luxhw.config.source import Source
from luxhw.errors import LuxError
from luxhw.store.card import CardStore
from luxhw.store.database import read_notes
from luxhw.store.known import CHANGES
from luxhw.textfile import detect, read_bytes, read_text
from luxhw.wholefile import write_whole

# A piece begins at each line end and each comment.
_PIECES = re.compile(r"(?=#|\r|(?<!\r)\n)")


def with_settings(text: str, settings: Mapping[str, Any]) -> str:
    """With dotted keys set, or with None removed. Raises `ValueError` if `text` is no TOML."""
    document = tomlkit.parse(Document(text).text)
    for dotted, value in settings.items():
        *tables, key = dotted.split(".")
        section: Any = document
        for name in tables:
            if name not in section:
                inline = isinstance(section, tomlkit.items.InlineTable)
                section[name] = tomlkit.inline_table() if inline else tomlkit.table()
            section = section[name]
        if value is None:
            section.pop(key, None)
        else:
            section[key] = value
    return tomlkit.dumps(document)


def as_file(source: Source) -> str:
    """The file's text, comments and all, with the changes written in."""
    return with_settings(source.text, source.values) if source.values else source.text


def edited(path: Path, dotted: Mapping[str, Any], state_dir: Path | None = None) -> bytes:
    """The file with dotted keys set, or with None removed. The rest is as it was."""
    before = Document(read_text(path)).text
    try:
        after = with_settings(before, dotted)
    except ValueError as error:
        raise LuxError(f"{path}: is not valid TOML ({error}). Run luxhw check-config.") from None
    changes = read_settings(path, state_dir).source.changes
    build(Source(path, after, changes={key: changes[key] for key in changes.keys() - dotted}))

    # `Document` tidied the text, so copy each unchanged piece from the file itself.
    saved_as = detect(read_bytes(path))
    assert saved_as is not None
    exact = str(saved_as).rstrip("\x1a")
    newline = found[0] if (found := re.search(r"\r\n?|\n", exact)) else "\n"
    saved, old, new = (_PIECES.split(text) for text in (exact, before, after))
    pieces = [
        "".join(saved[start:stop]) if how == "equal" else "".join(new[a:b]).replace("\n", newline)
        for how, start, stop, a, b in SequenceMatcher(None, old, new).get_opcodes()
    ]
    has_mark = saved_as.encoding == "utf_8" and saved_as.bom
    return "".join(pieces).encode("utf_8_sig" if has_mark else saved_as.encoding)


def write_settings(path: Path, table: str, settings: Mapping[str, Any], state_dir: Path) -> None:
    """The file changes whole or not at all. What the page had set for these keys is dropped."""
    dotted = {f"{table}.{key}": value for key, value in settings.items()}
    try:
        write_whole(path, edited(path, dotted, state_dir))
    except OSError as error:
        lines = tomlkit.dumps({key: value for key, value in settings.items() if value is not None})
        raise LuxError(
            f"{path}: cannot be written ({error.strerror}), and is as it was. "
            f"Put this under [{table}] yourself:\n{lines}"
        ) from None
    forget_changes(state_dir, dotted)


def forget_changes(state_dir: Path, keys: Collection[str]) -> list[str]:
    """Drops these stored changes, or with no keys all, and names them. Stop the daemon first."""
    dropped = [key for key in read_notes(state_dir).get(CHANGES) if key in keys or not keys]
    if dropped:
        with closing(CardStore(state_dir)) as store:
            store.put(CHANGES, {k: v for k, v in store.get(CHANGES).items() if k not in dropped})
        if store.unsaved:
            raise LuxError(store.unsaved)
    return dropped
