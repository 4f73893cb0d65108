"""A board's games: which fit it, and how each is taken from the store and put back."""

import json
import logging

from luxhw.daemon.store import Store
from luxhw.errors import Refused
from luxhw.games import modes_on
from luxhw.games.game import Game, Mode
from luxhw.games.play import Play
from luxhw.games.seating import Seating
from luxhw.games.stage import Stage
from luxhw.light.canvas import Canvas

log = logging.getLogger(__name__)

# More than one, because a pulled plug can also cut a start short.
MAX_FATAL_RESUMES = 3


class Shelf:
    def __init__(self, board: str, stage: Stage, store: Store) -> None:
        self._board, self._stage, self._store = board, stage, store
        self.modes = [mode for mode in modes_on(board) if mode.misfit(stage) is None]

    def is_unfinished(self, mode: Mode) -> bool:
        return self._store.unfinished(mode.id) is not None

    def last_seating(self, mode: Mode) -> Seating:
        try:
            return Seating.from_json(self._store.get(f"seating.{mode.id}"))
        except (KeyError, TypeError):
            return Seating()

    def begin(self, mode: Mode, seating: Seating, now: float) -> Play:
        play = mode.begin(self._stage, seating, now)
        self._store.retire(mode.id, "abandoned")
        self._store.put(f"seating.{mode.id}", seating.to_json())
        self._store.put(f"mode.{self._board}", mode.id)
        self.save(mode, play)
        return play

    def resume(self, mode: Mode, now: float) -> Play:
        """Raises `Refused`. A mode that asks no questions begins if it has nothing saved."""
        recorded = isinstance(mode, Game)
        saved = self._store.unfinished(mode.id) if recorded else self._store.get(f"play.{mode.id}")
        if saved is not None:
            try:
                play = mode.resume(self._stage, saved, now)
                play.draw(Canvas(self._stage.width, self._stage.height), now)
                play.view()
            except Refused:
                if recorded:  # it may fit again when the matrix is set back
                    raise
            except Exception:
                log.exception("%s cannot be resumed from %s", mode.title, json.dumps(saved))
                self._set_aside(mode)
            else:
                self._store.put(f"mode.{self._board}", mode.id)
                if not recorded:  # it may have had to start afresh
                    self.save(mode, play)
                return play
        if recorded:
            raise Refused(f"There is no game of {mode.title} to go on with.")
        return self.begin(mode, Seating(), now)

    def at_start(self, now: float) -> tuple[Mode, Play] | None:
        """Where play left off, or else the board's default, if it has one."""
        last = self._store.get(f"mode.{self._board}")
        candidates = [mode for mode in self.modes if mode.id == last and self.is_unfinished(mode)]
        candidates += [mode for mode in self.modes if not mode.players]
        for mode in candidates:
            try:
                return mode, self._resume_guarded(mode, now)
            except Refused as refusal:
                log.warning("%s is not resumed. %s", mode.title, refusal)
        return None

    def _resume_guarded(self, mode: Mode, now: float) -> Play:
        """Counts on the card each resume that was never `survived`: a hang, or a dead process."""
        if not self.is_unfinished(mode):
            return self.resume(mode, now)
        key = f"resumes.{self._board}"
        fatal = self._store.get(key, 0)
        fatal = fatal if isinstance(fatal, int) else 0
        if fatal >= MAX_FATAL_RESUMES:
            # Not set aside: a loose plug looks just the same.
            self._store.put(f"mode.{self._board}", None)
            raise Refused(f"The last {fatal} starts ended as it resumed. It waits in the menu.")
        self._store.put(key, fatal + 1)
        self._store.flush()
        return self.resume(mode, now)

    def survived(self) -> None:
        """The resumed game has done all that it does with nobody there."""
        if self._store.get(key := f"resumes.{self._board}"):
            self._store.put(key, 0)

    def _set_aside(self, mode: Mode) -> None:
        if isinstance(mode, Game):
            self._store.retire(mode.id, "set aside")
            log.warning("The saved %s is set aside. `luxhw history` can export it.", mode.title)
        else:
            self._store.put(f"set aside.{mode.id}", self._store.get(f"play.{mode.id}"))

    def save(self, mode: Mode, play: Play) -> None:
        saved = play.saved()
        if saved is None:
            return
        if isinstance(mode, Game):
            self._store.save_game(mode.id, saved, play.finished)
        else:
            self._store.put(f"play.{mode.id}", saved)
