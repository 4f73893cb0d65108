"""A process that plays as fast as it can until it is killed, and reports all that it saves."""

import json
import os
import zlib
from random import Random

from luxhw.daemon.database import Database
from luxhw.daemon.store import Store
from luxhw.games import GAMES, modes_of
from luxhw.games.seating import Seating
from tests.harness import Hands

# Imported now, so that each forked victim starts at the store and not at the imports.
MODES = {mode.id: GAMES[game] for game in GAMES for mode in modes_of(game)}
PATTERN = "play.classic"


def digest(data):
    return zlib.crc32(json.dumps(data).encode())


def play(folder, mode_id, seed, diary_path):
    """The diary gains `made` for each new state, and `safe` once its write has returned."""
    diary = os.open(diary_path, os.O_WRONLY | os.O_APPEND)
    put, save_game, write = Store.put, Store.save_game, Database.write

    def note(word, key, data):
        os.write(diary, f"{word} {key} {digest(data)}\n".encode())

    def noting_put(store, key, value):
        if key == PATTERN:
            note("made", key, value)
        put(store, key, value)

    def noting_save(store, mode, data, finished=False):
        note("made", mode, data)
        save_game(store, mode, data, finished)

    def noting_write(database, notes, games):
        write(database, notes, games)
        if PATTERN in notes:
            note("safe", PATTERN, notes[PATTERN])
        for game in games.values():
            note("safe", game.mode, game.data)

    Store.put, Store.save_game, Database.write = noting_put, noting_save, noting_write
    os.write(diary, b"begun - 0\n")
    hands, rng = Hands(MODES[mode_id], folder, seed=seed, fps=1), Random(seed)
    mode = hands.find_mode(mode_id)
    if not mode.players or hands.board.shelf.is_unfinished(mode):
        hands.board.resume(mode, hands.now)
    while True:
        if not mode.players:
            hands.press("black")
        elif hands.board.mode is not mode or hands.screen != "game" or hands.game.finished:
            hands.board.begin(mode, Seating(("random",) * rng.randint(2, 4)), hands.now)
        hands.wait(10)
