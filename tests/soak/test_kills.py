"""SIGKILL at random moments, in every game, on one state folder that is never tidied."""

import multiprocessing
import time
from collections import Counter
from contextlib import closing
from random import Random

from luxhw.daemon.store import Store, saved_games
from luxhw.games.record import Record
from tests.daemon_process import eventually
from tests.soak import victim
from tests.soak.size import FULL

KILLS = 1000 if FULL else 24


def on_the_card(folder):
    """The newest state of the pattern and of each game, after opening as the daemon does."""
    with closing(Store(folder)) as store:
        assert (store.damage, store.unsaved) == (None, None)
        pattern = store.get(victim.PATTERN)
    games = saved_games(folder)
    assert "set aside" not in {game.status for game in games}
    newest = {game.mode: game.data for game in sorted(games, key=lambda game: game.id)}
    return newest | ({victim.PATTERN: pattern} if pattern else {})


def test_a_kill_loses_at_most_what_was_still_being_written(tmp_path):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([victim.__name__])
    rng, folder, diary = Random(7), tmp_path / "state", tmp_path / "diary"
    before, tally = {}, Counter()
    for kill in range(KILLS):
        diary.write_text("")
        mode = list(victim.MODES)[kill % len(victim.MODES)]
        process = processes.Process(target=victim.play, args=(folder, mode, kill, diary))
        process.start()
        # One kill in five falls while the store opens and the game resumes, and one waits until a
        # write has ended, however slow the disk.
        cue = ("begun", "safe", "made", "made", "made")[kill % 5]
        eventually(lambda cue=cue: cue in diary.read_text())
        time.sleep(rng.uniform(0, 0.1 if kill % 5 else 0.02))
        assert process.is_alive()
        process.kill()
        process.join()

        # For each key: the last state known to be safe, and every one made after it.
        allowed = {key: [victim.digest(data)] for key, data in before.items()}
        for word, key, digest in map(str.split, diary.read_text().splitlines()[1:]):
            states = allowed.setdefault(key, [None])
            if word == "made":
                states.append(int(digest))
            else:
                del states[: states.index(int(digest))]
            tally[word] += 1
        journal = folder / "luxhw.db-journal"
        tally["kills inside a write"] += journal.exists() and journal.stat().st_size > 0
        before = on_the_card(folder)
        for key, states in allowed.items():
            assert (victim.digest(before[key]) if key in before else None) in states, (kill, key)
        if mode in before:
            assert list(Record.from_json(before[mode]["record"]).states())
    print(f"{KILLS} kills: {dict(tally)}")
    assert tally["safe"]
