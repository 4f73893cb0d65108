"""Reads all that can be trusted in the bytes of a file that is damaged, or in an old format."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, get_args

from luxhw.store import Status, migrations, tables
from luxhw.store.contents import Contents, Row, as_json
from luxhw.store.notes import ANY_NOTE, GAMES, LOST
from luxhw.store.tables import PAGE_BYTES, Columns, column_text, is_sound


def rescue(path: Path) -> tuple[Contents, set[str]]:
    """What still reads, and what this damage has lost. The latter is in the note `LOST` too."""
    with closing(tables.blank()) as connection:
        # The first page holds only the header and the schema, so a new one can stand in for it.
        first = bytearray(connection.serialize()[:PAGE_BYTES])
        first[28:32] = bytes(4)  # the count of pages, which SQLite then takes from the length
        connection.deserialize(first + path.read_bytes()[PAGE_BYTES:] + bytes(9 * PAGE_BYTES))
        notes, games = _scan(connection, "notes", "key"), _scan(connection, "games", "serial")
        spares = _scan(connection, "spare_notes", "key")
    # Format 1 had no checksums, and so no last column.
    old = not any(map(is_sound, spares)) and all(row[-1] is None for row in notes + games)
    rows, whole = _games(games, trusted=old)
    if old:
        kept, lost = migrations.from_format_1(notes, path.parent)
    else:
        kept, lost = _notes(notes + spares)
        inventory = kept.pop(tables.INVENTORY, {"notes": [ANY_NOTE], "games": len(rows) + 1})
        lost = (lost | set(inventory["notes"])) - kept.keys()
        whole = whole and len(rows) >= inventory["games"]
    lost |= set() if whole else {GAMES}
    last_id = max((row.id for row in rows), default=0)
    found = Contents(kept, rows, last_id, outdated=old)
    add_losses(found, lost)
    return found, lost


def add_losses(found: Contents, lost: set[str]) -> None:
    if lost:
        found.notes[LOST.key] = found.notes.get(LOST.key, {}) | dict.fromkeys(sorted(lost), False)


def _scan(connection: sqlite3.Connection, table: str, index: str) -> list[Columns]:
    """A scan ends at the first fault, so come from both ends, and through the index."""

    def rows(query: str, *values: object) -> dict[Columns, None]:
        found: dict[Columns, None] = {}
        with suppress(*tables.READ_ERRORS):
            for row in connection.execute(query, values):
                found[row] = None
        return found

    found = rows(f"SELECT * FROM {table}") | rows(f"SELECT * FROM {table} ORDER BY rowid DESC")
    for (number,) in rows(f"SELECT rowid FROM {table} ORDER BY {index}"):
        found |= rows(f"SELECT * FROM {table} WHERE rowid = ?", number)
    return list(found)


def _notes(copies: list[Columns]) -> tuple[dict[str, Any], set[str]]:
    """The notes with a sound copy, and the keys of those whose sound copies disagree."""
    texts = {(key.decode(), text) for key, text, _ in filter(is_sound, copies)}
    doubtful = {key for key, _ in texts - dict(texts).items()}
    return {key: json.loads(text) for key, text in texts if key not in doubtful}, doubtful


def _games(games: list[Columns], trusted: bool) -> tuple[list[Row], bool]:
    """The games, with each damaged one set aside, and whether none was damaged."""
    games.sort(key=lambda columns: _number(columns[5]), reverse=True)
    taken = {0, *(columns[0] for columns in games if is_sound(columns))}
    rows, whole = [], True
    for columns in games:
        if is_sound(columns):
            rows.append(tables.as_row(columns))
            continue
        number, mode, status, saved_at, text, *_ = columns
        number = max(taken) + 1 if _number(number) in taken else number
        taken.add(number)
        data = None
        with suppress(ValueError, RecursionError):
            data = migrations.unchecked_json(text)
        reads = isinstance(data, dict) and column_text(text).encode() == text
        state: Any = column_text(status)
        if not (trusted and reads and state in get_args(Status)):
            state, whole = "set aside", False
        data = data if isinstance(data, dict) else {"damaged": column_text(text)}
        rows.append(Row(number, column_text(mode), state, _number(saved_at), as_json(data)))
    return rows, whole


def _number(value: object) -> int:
    return value if isinstance(value, int) and 0 < value < 2**35 else 0
