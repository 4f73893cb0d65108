"""The tables of the SQLite file, and the checks that show whether they hold what was written.

Every row ends in a checksum. Every note is kept in two tables, so that one copy mends the other.
One more note, the inventory, says what the file should hold, so that no row can vanish unnoticed.
"""

import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from luxhw.store.contents import Row, as_json

FORMAT = 2
PAGE_BYTES = 4096
NOTE_TABLES = ("notes", "spare_notes")
INVENTORY = "(inventory)"
SCHEMA = "SELECT type, name, tbl_name, sql FROM sqlite_master ORDER BY name"
# The first two tables lie on the same pages as in format 1, so that `rescue` reads both formats.
_CREATE = f"""
PRAGMA page_size = {PAGE_BYTES};
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
PRAGMA user_version = {FORMAT};
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL, crc INTEGER);
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    mode TEXT NOT NULL,
    status TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    data TEXT NOT NULL,
    serial INTEGER NOT NULL UNIQUE,
    crc INTEGER
);
CREATE TABLE spare_notes (key TEXT PRIMARY KEY, value TEXT NOT NULL, crc INTEGER);
CREATE INDEX games_by_status ON games (status, serial);
"""
# What SQLite raises on nonsense. Its message may be no UTF-8, and a length may be absurd.
READ_ERRORS = (sqlite3.DatabaseError, ValueError, MemoryError)

# A row as SQLite gives it. Text comes as bytes, and a damaged column may hold anything.
Columns = tuple[Any, ...]


def blank(path: Path | str = ":memory:") -> sqlite3.Connection:
    """The empty tables. They have no journal, so put a file in its place only once it is whole."""
    connection = sqlite3.connect(path)
    connection.text_factory = bytes
    connection.executescript(_CREATE)
    return connection


def insert(connection: sqlite3.Connection, notes: Mapping[str, Any], rows: Iterable[Row]) -> None:
    """`rows` has the last played last."""
    execute = connection.execute
    (last,) = execute("SELECT coalesce(max(serial), 0) FROM games").fetchone()
    for serial, row in enumerate(rows, int(last) + 1):
        # Not REPLACE, which would delete another game if a damaged index repeated a serial.
        execute("DELETE FROM games WHERE id = ?", (row.id,))
        execute("INSERT INTO games VALUES (?, ?, ?, ?, ?, ?, ?)", _with_crc(*row, serial))
    for key, value in notes.items():
        _insert_note(connection, key, as_json(value))
    now = as_json(inventory(connection))
    if not execute("SELECT 1 FROM notes WHERE key = ? AND value = ?", (INVENTORY, now)).fetchone():
        _insert_note(connection, INVENTORY, now)


def _insert_note(connection: sqlite3.Connection, key: str, text: str) -> None:
    for table in NOTE_TABLES:
        connection.execute(f"REPLACE INTO {table} VALUES (?, ?, ?)", _with_crc(key, text))


def inventory(connection: sqlite3.Connection) -> dict[str, Any]:
    def column(query: str, *values: str) -> list[Any]:
        return [value for (value,) in connection.execute(query, values)]

    keys = column("SELECT key FROM notes WHERE key != ? ORDER BY key", INVENTORY)
    return {
        "notes": list(map(column_text, keys)),
        "games": column("SELECT count(*) FROM games")[0],
        "last_id": column("SELECT coalesce(max(id), 0) FROM games")[0],
        "unfinished": column("SELECT id FROM games WHERE status = 'unfinished' ORDER BY serial"),
    }


def is_sound(columns: Columns) -> bool:
    return _with_crc(*columns[:-1]) == columns


def _with_crc(*values: object) -> Columns:
    parts = (value if isinstance(value, bytes) else str(value).encode() for value in values)
    return (*values, zlib.crc32(b"\0".join(parts)))


def as_row(columns: Columns) -> Row:
    """Of a game that `is_sound`."""
    number, mode, status, saved_at, text, *_ = columns
    return Row(number, mode.decode(), status.decode(), saved_at, text.decode())


def column_text(column: object) -> str:
    return column.decode(errors="replace") if isinstance(column, bytes) else str(column)
