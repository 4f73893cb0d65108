"""The SQLite file of saved state: its schema, and how it is opened, read and written."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from luxhw.errors import LuxError

FILE_NAME = "luxhw.db"
SCHEMA_VERSION = 1
# Of finished and abandoned games. Unfinished ones and those set aside are never dropped.
MAX_PAST_GAMES = 100

_SCHEMA = f"""
BEGIN;
CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    mode TEXT NOT NULL,
    status TEXT NOT NULL,
    saved_at INTEGER NOT NULL,
    data TEXT NOT NULL,
    serial INTEGER NOT NULL UNIQUE
);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""

Status = Literal["unfinished", "finished", "abandoned", "set aside"]


class Damaged(LuxError):
    """The file is not what this program wrote."""


class TooNew(LuxError):
    """A later release wrote the file."""


@dataclass(frozen=True)
class SavedGame:
    id: int
    mode: str
    status: Status
    # `record` and `seating`.
    data: dict[str, Any]
    # For people to read. A Pi's clock may be wrong, so order comes from a count of writes.
    saved_at: int = field(default_factory=lambda: int(time.time()))


@dataclass
class Contents:
    notes: dict[str, Any] = field(default_factory=dict)
    unfinished: dict[str, SavedGame] = field(default_factory=dict)
    last_id: int = 0


@contextmanager
def _judging_damage(path: Path) -> Iterator[None]:
    """Tells a bad file from a bad card or a lock, which leave as `sqlite3.Error`."""
    try:
        yield
    except (sqlite3.DatabaseError, ValueError) as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
            raise Damaged(f"{path} is damaged ({error}).") from None
        raise


class Database:
    def __init__(self, folder: Path, *, create: bool) -> None:
        self._path = folder / FILE_NAME
        # Never read-only: even a reader must be able to roll back what a power cut left.
        address = f"{self._path.absolute().as_uri()}?mode={'rwc' if create else 'rw'}"
        self._connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        try:
            with _judging_damage(self._path):
                self._prepare(create)
        except BaseException:
            self.close()
            raise

    def _prepare(self, create: bool) -> None:
        execute = self._connection.execute
        (version,) = execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise TooNew(
                f"{self._path} was written by a newer luxhw (format {version}; this one knows "
                f"{SCHEMA_VERSION}) and is left untouched. Upgrade luxhw to use it."
            )
        execute("PRAGMA synchronous = FULL")
        # Unlike a deleted journal, a truncated one is synced, so a commit outlives a power cut.
        execute("PRAGMA journal_mode = TRUNCATE")
        self._blank = version == 0 and not create
        if version == 0 and create:
            self._connection.executescript(_SCHEMA)

    def read(self) -> Contents:
        """Checks the whole file, and loads what play needs."""
        if self._blank:
            return Contents()
        execute = self._connection.execute
        with _judging_damage(self._path):
            (verdict,) = execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise ValueError(" ".join(verdict.split()))
            return Contents(
                {key: json.loads(value) for key, value in execute("SELECT key, value FROM notes")},
                {game.mode: game for game in reversed(self.games("unfinished"))},
                execute("SELECT coalesce(max(id), 0) FROM games").fetchone()[0],
            )

    def games(self, status: Status | None = None, game_id: int | None = None) -> list[SavedGame]:
        """The last played first."""
        if self._blank:
            return []
        with _judging_damage(self._path):
            rows = self._connection.execute(
                "SELECT id, mode, status, data, saved_at FROM games WHERE status = "
                "coalesce(?, status) AND id = coalesce(?, id) ORDER BY serial DESC",
                (status, game_id),
            ).fetchall()
        games = (_game(*row) for row in rows)
        return [game for game in games if status in (None, game.status)]

    def write(self, notes: Mapping[str, Any], games: Mapping[int, SavedGame]) -> None:
        """All of it or none."""
        with self._connection as connection:
            connection.executemany(
                "REPLACE INTO notes VALUES (?, ?)",
                [(key, json.dumps(value)) for key, value in notes.items()],
            )
            connection.executemany(
                "REPLACE INTO games SELECT ?, ?, ?, ?, ?, coalesce(max(serial), 0) + 1 FROM games",
                [(g.id, g.mode, g.status, g.saved_at, json.dumps(g.data)) for g in games.values()],
            )
            if any(game.status != "unfinished" for game in games.values()):
                connection.execute(
                    "DELETE FROM games WHERE id IN (SELECT id FROM games WHERE status IN "
                    "('finished', 'abandoned') ORDER BY serial DESC LIMIT -1 OFFSET ?)",
                    (MAX_PAST_GAMES,),
                )

    def close(self) -> None:
        self._connection.close()


def _game(number: int, mode: str, status: Status, text: str, saved_at: int) -> SavedGame:
    """One spoilt game does not take the others with it."""
    with suppress(ValueError):
        if isinstance(data := json.loads(text), dict):
            return SavedGame(number, mode, status, data, saved_at)
    return SavedGame(number, mode, "set aside", {"damaged": str(text)}, saved_at)


def set_aside(folder: Path) -> Path:
    """Renames a damaged file, and its journal, to a name that is free."""
    number = 1
    while (aside := folder / f"{FILE_NAME}.damaged-{number}").exists():
        number += 1
    (folder / FILE_NAME).rename(aside)
    if (journal := folder / f"{FILE_NAME}-journal").exists():
        journal.rename(f"{aside}-journal")
    return aside


@contextmanager
def reading(folder: Path) -> Iterator[Database | None]:
    """For a look from outside the daemon. None if nothing was ever saved there."""
    try:
        if not (folder / FILE_NAME).exists():
            yield None
            return
        with closing(Database(folder, create=False)) as database:
            yield database
    except (OSError, sqlite3.Error) as error:
        raise LuxError(
            f"The saved games in {folder} cannot be read ({error}). "
            "If they are the service's, run this with sudo."
        ) from None
