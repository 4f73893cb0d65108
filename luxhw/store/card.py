"""The daemon's store: held in memory, and written behind to the card by a thread."""

import logging
import sqlite3
import threading
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from luxhw.errors import LuxError, Problem
from luxhw.messages import say, sentences
from luxhw.store import SavedGame, Status, Store, database
from luxhw.store.contents import Contents, Row, as_json
from luxhw.store.database import Damaged, Database, TooNew
from luxhw.store.lock import lock_folder
from luxhw.store.notes import GAMES, LOST, Note, Notes, T

log = logging.getLogger(__name__)

# The pause between tries while saving fails. When all is well, the writer has no timer.
RETRY_S = 5.0
_MENDED = Problem(
    say("The card damaged what is saved, and luxhw has mended it."),
    say("Download a backup. If this happens again, replace the card."),
)


class CardStore(Store):
    """Only `flush`, `history`, `contents` and `close` wait for the card. A bad one stops no game.

    A game leaves `_games`, and a key `_unwritten`, once it is on the card.
    """

    def __init__(self, folder: Path, before: "CardStore | None" = None) -> None:
        """Takes over what `before`, now closed, could not write.

        Raises `LuxError` if another daemon or user has the folder.
        """
        super().__init__()
        self.folder = folder
        # Why the card takes no writes.
        self.failure: Problem | None = None
        self._retrying = self._loaded = self._closing = self._mended = self._check_due = False
        self._not_json: dict[str, Problem] = {}
        self._unwritten: set[str] = set()
        # The notes that were put before the card could be read.
        self._early: dict[str, Note[Any]] = {}
        self._database: Database | None = None
        self._folder_lock: ExitStack | None = None
        self._changed = threading.Condition()
        self._queued = self._attempted = 0
        if before and before.failure:
            self._notes, self._early, self._loaded = before._notes, before._early, before._loaded
            self._games, self._unfinished = before._games, before._unfinished
            self._last_id = before._last_id
        try:
            self._connect()
            self._queue()
        except (TooNew, OSError, sqlite3.Error) as error:
            self._failed(error)
        self._writer = threading.Thread(target=self._write_behind, name="store", daemon=True)
        self._writer.start()

    @property
    def unsaved(self) -> Problem | None:
        """Why play is not being saved, if it is not."""
        return self.failure or next(iter(self._not_json.copy().values()), None)

    @property
    def damage(self) -> Problem | None:
        """What was lost, or else that damage was mended since the start."""
        return self.loss or (_MENDED if self._mended else None)

    def dismiss_loss(self) -> None:
        super().dismiss_loss()
        self._mended = False

    def get(self, note: Note[T]) -> T:
        with self._changed:
            return super().get(note)

    def put(self, note: Note[T], value: T) -> None:
        with self._changed:
            if self.get(note) != value or self.is_lost(note):
                super().put(note, value)
                self._unwritten.add(note.stored_as)
                if not self._loaded:
                    self._early[note.key] = note
                self._queue()

    def save_game(self, mode: str, data: dict[str, Any], finished: bool = False) -> None:
        with self._changed:
            super().save_game(mode, data, finished)
            self._queue()

    def retire(self, mode: str, status: Status) -> None:
        with self._changed:
            super().retire(mode, status)
            self._queue()

    def revive(self, saved: SavedGame) -> None:
        with self._changed:
            super().revive(saved)
            self._queue()

    def history(
        self, status: Status | None = None, game_id: int | None = None, part: slice = slice(None)
    ) -> list[SavedGame]:
        """What is on the card and what waits to be. Keep it off the loop."""
        with self._changed:
            waiting, ids = super().history(status, game_id), set(self._games)
        limit = -1 if part.stop is None else part.stop + len(ids)
        try:
            rows = database.read_rows(self.folder, status, game_id, limit) if self._loaded else []
        except Damaged:
            rows = self.contents().rows
            rows = [r for r in rows if status in (None, r.status) and game_id in (None, r.id)]
        games: list[SavedGame | Row] = [*waiting, *(row for row in rows if row.id not in ids)]
        return [game.game() if isinstance(game, Row) else game for game in games[part]]

    def contents(self) -> Contents:
        """All notes and games, also those that wait to be written. Keep it off the loop."""
        with self._changed:
            notes, games, loaded = dict(self._notes), super().history(), self._loaded
        on_card = database.inspect(self.folder) if loaded else Contents()
        if on_card.damage:
            self.check()
        rows = {game.id: Row.of(game) for game in games if self._is_json(game.mode, game.data)}
        notes = {key: value for key, value in notes.items() if self._is_json(key, value)}
        return Contents(notes, [*rows.values(), *(r for r in on_card.rows if r.id not in rows)])

    def check(self) -> None:
        """Has the writer check the whole file, and mend it. A start reads only what it needs."""
        with self._changed:
            self._check_due = True
            self._queue()

    def flush(self, timeout_s: float = 5.0) -> None:
        """Waits until all changes so far are written, or have failed to be."""
        with self._changed:
            wanted = self._queued
            self._changed.wait_for(lambda: self._attempted >= wanted, timeout_s)

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._queue()  # one more try for whatever a full card refused
        self._writer.join(10)
        if self._folder_lock:
            self._folder_lock.close()

    def _queue(self) -> None:
        with self._changed:
            self._queued += 1
            self._changed.notify_all()

    def _write_behind(self) -> None:
        last = False
        while not last:
            with self._changed:
                wait_s = RETRY_S if self._retrying else None
                self._changed.wait_for(lambda: self._queued > self._attempted, wait_s)
                batch, last = self._queued, self._closing
            try:
                try:
                    self._write()
                except Damaged:
                    self._disconnect()
                    self._check_due = True
                    self._connect(whole=True)  # which mends the file
                    self._write()
            except Exception as error:
                self._failed(error)
            with self._changed:
                self._attempted = batch
                self._changed.notify_all()
        self._disconnect()

    def _write(self) -> None:
        file = self._database or self._connect()
        if self._check_due:
            file.check()
            self._check_due = False
        with self._changed:
            notes = {key: self._notes[key] for key in sorted(self._unwritten)}
            games = dict(self._games)
        valid_notes = {key: value for key, value in notes.items() if self._is_json(key, value)}
        rows = [Row.of(game) for game in games.values() if self._is_json(game.mode, game.data)]
        if valid_notes or rows:
            file.write(valid_notes, rows)
        with self._changed:
            self._unwritten -= {key for key in notes if self._notes[key] is notes[key]}
            self._games = {n: game for n, game in self._games.items() if game is not games.get(n)}
        if self.failure:
            log.info("Saving works again.")
        self.failure, self._retrying = None, False

    def _is_json(self, name: str, value: Any) -> bool:
        try:
            as_json(value)
        except (TypeError, ValueError, RecursionError) as error:
            if name not in self._not_json:
                cause = say("{name} goes unsaved ({error}). All else is saved.", name=repr(name))
                cure = say("This is a fault in luxhw or in that game. Please report it.")
                self._not_json[name] = Problem(cause.filled(error=str(error)), cure)
                log.error("%s", self._not_json[name])
            return False
        self._not_json.pop(name, None)
        return True

    def _connect(self, whole: bool = False) -> Database:
        """At the start, and after each failure: a file that was opened read-only stays so."""
        self.folder.mkdir(parents=True, exist_ok=True)
        self._folder_lock = self._folder_lock or lock_folder(self.folder)
        path = self.folder / database.FILE_NAME
        if not path.exists():  # made in one step, so that an empty file is always a damaged one
            database.rewrite(path, Contents())
        with closing(Database(path)) as reader:
            found = reader.read(whole)
        with self._changed:
            if not self._loaded:
                self._load(found)
            elif LOST.key in found.notes:  # the notes are all in memory, but past games are not
                new = Notes(found.notes).get(LOST).get(GAMES) is False
                Notes.put(self, LOST, self.get(LOST) | ({GAMES: False} if new else {}))
            self._last_id = max(self._last_id, found.last_id)
            # The file may have lost any of these. It also shows at once if the card takes a write.
            self._unwritten.update(self._notes)
            on_card = found.unfinished
            lost = {g.id: g for g in self._unfinished.values() if g != on_card.get(g.mode)}
            self._games = lost | self._games
        if found.damage or found.outdated:
            database.rewrite(path, found)
        if found.damage:
            self._mended = True
            log.warning("%s", self.damage)
        self._database = Database(path)
        self._database.prepare()
        return self._database

    def _load(self, found: Contents) -> None:
        """Takes in the card's contents, under all that was played before they could be read."""
        card = Notes(found.notes)
        for note in self._early.values():
            if note.join:
                super().put(note, note.join(card.get(note), self.get(note)))
        self._notes = found.notes | self._notes
        played, self._games = self._games.values(), {}
        self._last_id = shift = found.last_id
        self._unfinished, self._loaded = found.unfinished, True
        for game in played:
            if game.status == "unfinished":
                super().retire(game.mode, "abandoned")
            self._keep(replace(game, id=game.id + shift))

    def _disconnect(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._database.close()
        self._database = None

    def _failed(self, error: Exception) -> None:
        self._disconnect()
        cause = say("{folder} cannot be written ({error}).", folder=str(self.folder))
        cause = cause.filled(error=str(error))
        cure = say("Check that the card is not full or read-only, and this user may write there.")
        if isinstance(error, LuxError):
            cause, cure = error.problem.cause, error.problem.cure
        elif isinstance(error, FileExistsError | NotADirectoryError):
            cure = database.NAME_A_FOLDER
        elif database.is_busy(error):
            cure = database.CLOSE_IT
        failure = Problem(sentences(say("Play goes on unsaved."), cause), cure)
        if self.failure is None:
            log.warning("%s", failure)
        self.failure = failure
        self._retrying = not isinstance(error, TooNew)
