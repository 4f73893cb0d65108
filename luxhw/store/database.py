"""The SQLite file of saved state: how it is read, written, and replaced when damaged or old."""

import json
import logging
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

from luxhw.errors import LuxError, Problem
from luxhw.messages import say
from luxhw.store import Status, migrations, tables
from luxhw.store.contents import Contents, Row
from luxhw.store.notes import ANY_NOTE, GAMES, Notes
from luxhw.store.rescue import add_losses, rescue
from luxhw.store.tables import FORMAT, Columns

log = logging.getLogger(__name__)

FILE_NAME = "luxhw.db"
# How long to wait for another program that has the file locked.
BUSY_S = 2.0
CLOSE_IT = say("Close the other program that has the file open.")
NAME_A_FOLDER = say("Name a folder with --state-dir.")
# These blame the card or another program. Any other code blames the file.
_CARD_CODES = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
)
# One thread at a time uses the file. Closing it in one would drop the locks of all the others.
_in_use = threading.RLock()


class Damaged(Exception):
    """The file is not what this release writes."""


class Outdated(Damaged):
    """An earlier release wrote the file, and its pages are in order."""


class TooNew(LuxError):
    """A later release wrote the file."""


class Database:
    """Raises `sqlite3.Error` or `OSError` for a bad card, and `TooNew`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Never read-only: even a reader must be able to roll back what a power cut left.
        address = f"{path.absolute().as_uri()}?mode=rw"
        self._connection = sqlite3.connect(address, BUSY_S, uri=True, check_same_thread=False)
        self._connection.text_factory = bytes
        self._execute = self._connection.execute

    def read(self, whole: bool) -> Contents:
        """The notes and the unfinished games, or if `whole` all games. Changes nothing.

        A damaged or old file is always read whole.
        """
        try:
            with self._reading():
                self._check_format()
                notes = self._notes()
                if whole:
                    self._check_pages()
                rows = self._rows(None if whole else "unfinished")
                return Contents(notes, rows, notes.pop(tables.INVENTORY)["last_id"])
        except Damaged as error:
            with _in_use:
                found, lost = rescue(self._path)
            if isinstance(error, Outdated) and not lost:
                return found
            if found.outdated and not isinstance(error, Outdated):  # it has no inventory
                add_losses(found, {ANY_NOTE, GAMES})
            log.debug("%s is damaged: %s", self._path, error)
            found.damage = Problem(
                say("{file} is damaged.", file=str(self._path)),
                say("Restart luxhw. It rescues all that still reads, and deletes nothing."),
            )
            return found

    def rows(self, status: Status | None, game_id: int | None, limit: int) -> list[Row]:
        """The last played first. It reads no other games. Raises `Damaged`."""
        with self._reading():
            self._check_format()
            return self._rows(status, game_id, limit)

    def check(self) -> None:
        """Reads all of the file, and holds none of it in memory. Raises `Damaged`."""
        with self._reading():
            self._check_pages()
            self._notes()
            for _ in self._sound("SELECT * FROM games"):
                pass

    def prepare(self) -> None:
        """Call this once before `write`."""
        self._execute("PRAGMA synchronous = FULL")
        # Unlike a deleted journal, a truncated one is synced, so a commit outlives a power cut.
        self._execute("PRAGMA journal_mode = TRUNCATE")
        # A rescue must not find a row's earlier version, whose checksum would hold.
        self._execute("PRAGMA secure_delete = ON")

    def write(self, notes: Mapping[str, Any], rows: Iterable[Row]) -> None:
        """All of it or none. Raises `Damaged`."""
        with self._judging_damage(), self._connection:
            tables.insert(self._connection, notes, rows)

    def close(self) -> None:
        self._connection.close()

    def _check_format(self) -> None:
        (version,) = self._execute("PRAGMA user_version").fetchone()
        schema = self._execute(tables.SCHEMA).fetchall()
        with closing(tables.blank()) as blank:
            ours = blank.execute(tables.SCHEMA).fetchall()
        is_first = [sql for *_, sql in schema if sql] == migrations.FORMAT_1_TABLES
        # One flipped bit makes a newer version too. A real new format has new tables.
        flipped = (version ^ FORMAT).bit_count() == 1
        if version > FORMAT and not is_first and not (schema == ours and flipped):
            raise TooNew(
                say("A newer luxhw wrote {file}, so it is left untouched.", file=str(self._path)),
                say("Upgrade luxhw to use it."),
            )
        if is_first:
            self._check_pages()
            raise Outdated
        if version != FORMAT or not set(ours) <= set(schema):
            raise Damaged("its format or its tables are wrong")

    def _check_pages(self) -> None:
        if self._execute("PRAGMA integrity_check(1)").fetchone() != (b"ok",):
            raise Damaged("its pages or indexes do not agree")

    def _notes(self) -> dict[str, Any]:
        first, spare = (set(self._sound(f"SELECT * FROM {name}")) for name in tables.NOTE_TABLES)
        notes = {key.decode(): json.loads(text) for key, text, _ in first}
        if first != spare or notes.get(tables.INVENTORY) != tables.inventory(self._connection):
            raise Damaged("a row is missing")
        return notes

    def _rows(self, status: Status | None, game_id: int | None = None, most: int = -1) -> list[Row]:
        asked = {"status": status, "id": game_id}
        wanted = {name: value for name, value in asked.items() if value is not None}
        where = "".join(f" AND {name} = ?" for name in wanted)
        query = f"SELECT * FROM games WHERE true{where} ORDER BY serial DESC LIMIT ?"
        return list(map(tables.as_row, self._sound(query, *wanted.values(), most)))

    def _sound(self, query: str, *values: object) -> Iterator[Columns]:
        for columns in self._execute(query, values):
            if not tables.is_sound(columns):
                raise Damaged("a checksum is wrong")
            yield columns

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._judging_damage(), self._connection:
            with self._path.open("rb") as file:
                # With this byte of the header wrong, SQLite reads the file but never writes it.
                is_writable = file.read(19)[18:] <= b"\2"
            self._execute("BEGIN")
            yield
            if not is_writable:
                raise Damaged("its header is wrong")

    @contextmanager
    def _judging_damage(self) -> Iterator[None]:
        try:
            with _in_use:
                yield
        except tables.READ_ERRORS as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _CARD_CODES:
                raise
            raise Damaged(str(error)) from None


def create(path: Path, contents: Contents) -> None:
    """Writes a new file that holds just this, with no copy of it in memory. Raises `OSError`."""
    try:
        with _new_file(path), closing(tables.blank(path)) as connection, connection:
            tables.insert(connection, contents.notes, reversed(contents.rows))
    except sqlite3.Error as error:
        raise OSError(str(error)) from None


@contextmanager
def _new_file(path: Path) -> Iterator[BinaryIO]:
    """It belongs to the folder's owner, since the service must write what root has made."""
    path.unlink(missing_ok=True)
    with path.open("xb") as file:
        if (owner := path.parent.stat()).st_uid != path.stat().st_uid:
            with suppress(PermissionError):
                os.fchown(file.fileno(), owner.st_uid, owner.st_gid)
        yield file
        file.flush()
        os.fsync(file.fileno())


def rewrite(path: Path, contents: Contents) -> None:
    """Puts a new file in place in one step. A damaged or old one is kept beside it."""
    new, journal = Path(f"{path}.new"), Path(f"{path}-journal")
    names = (Path(f"{path}.{'damaged' if contents.damage else 'old'}-{n}") for n in count(1))
    aside = next(name for name in names if not name.exists())
    with _in_use:
        try:
            create(new, contents)
            if path.exists() and not path.is_symlink():  # root must not hand out a link's target
                with _new_file(aside) as file:
                    file.write(path.read_bytes())
            if journal.exists():
                journal.replace(f"{aside}-journal")
            new.replace(path)
        except OSError:
            for target in new, aside:  # or each retry on a full card would leave another
                target.unlink(missing_ok=True)
            raise
    if contents.outdated and (old := path.with_name(migrations.OVERRIDES)).exists():
        old.replace(f"{aside}-{old.name}")  # the new file holds what it said


def inspect(folder: Path, whole: bool = True) -> Contents:
    """What is saved, for a look from outside. Raises `LuxError`. Keep it off the loop."""
    with _explaining(folder):
        for place in folder, *folder.parents:
            if place.exists() and not place.is_dir():
                raise LuxError(
                    say("{path} is a file, not a folder.", path=str(place)), NAME_A_FOLDER
                )
        if not (folder / FILE_NAME).exists():
            return Contents()
        with closing(Database(folder / FILE_NAME)) as database:
            return database.read(whole)


def read_notes(folder: Path) -> Notes:
    """For a command that needs no games. Raises `LuxError`."""
    return Notes(inspect(folder, whole=False).notes)


def read_rows(folder: Path, status: Status | None, game_id: int | None, limit: int) -> list[Row]:
    """Raises `Damaged` or `LuxError`."""
    with _explaining(folder), closing(Database(folder / FILE_NAME)) as database:
        return database.rows(status, game_id, limit)


def is_busy(error: Exception) -> bool:
    return getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_BUSY


@contextmanager
def _explaining(folder: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = say("The saved games in {folder} cannot be read ({error}).", folder=str(folder))
        cure = CLOSE_IT if is_busy(error) else say("If they are the service's, run this with sudo.")
        raise LuxError(cause.filled(error=str(error)), cure) from None
