"""A week of play on the real daemon, its store and its page, with a clock that jumps."""

import asyncio
import gc
import os
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from random import Random

from websockets.asyncio.client import connect

from luxhw.config.build import build
from luxhw.config.settings import Settings
from luxhw.config.source import Source
from luxhw.daemon.daemon import Daemon
from luxhw.engine.rules import Seating
from luxhw.hardware.assembly import Hardware
from luxhw.store import database
from luxhw.store.card import CardStore
from luxhw.web.server import serve
from tests.clock import Clock
from tests.daemon_process import MOCK
from tests.soak.size import FULL
from tests.store.saved import saved_games

DAYS = 7
# The slice has short days with few games.
DAY_S, GAMES_A_DAY = (24 * 3600, 12) if FULL else (1200, 1)
SHORT_GAMES = "[lightbringer]\nrounds = 1\n[nightlight]\nminutes = 1"
GAMES = "[lightbringer]\nrounds = 10" if FULL else SHORT_GAMES
CONFIG = f"{MOCK}[play]\nfps = 10\nsleep_minutes = 1\n{GAMES}"


async def glance(clock, url):
    """In real time, since the kernel's sockets know no other."""
    clock.jumping = False
    async with connect(url, proxy=None) as page:
        assert '"view"' in await page.recv()
        assert await page.recv()
    await asyncio.sleep(0.02)
    clock.jumping = True


async def play_a_game(daemon, visit, board, mode_id, rng, to_the_end):
    runner = daemon.runners[board]
    mode = next(mode for mode in runner.board.saved_games.playable if mode.id == mode_id)
    runner.board.begin(mode, Seating(("ordinary",) * rng.randint(2, 3)))
    runner.refresh()
    await visit(board)
    for _ in range(3600 if to_the_end else 30):
        if runner.board.game.finished:
            break
        await asyncio.sleep(1)
        if not mode.players:
            await runner.press(rng.choice(("black", "red", "blue")))


async def live(daemon, folder, clock):
    loop, rng, nights = asyncio.get_running_loop(), Random(7), []
    daemon.start()
    listening = loop.create_future()
    serving = asyncio.create_task(serve(daemon, listening.set_result))
    address = (await listening).replace("http", "ws")

    def visit(board):
        return glance(clock, f"{address}api/boards/{board}/live")

    for _ in range(DAYS):
        midnight = loop.time() + DAY_S
        for number in range(GAMES_A_DAY):
            for runner in daemon.runners.values():
                for mode in filter(lambda mode: mode.computers, runner.board.saved_games.playable):
                    # As children do, they leave most games unfinished.
                    whole = bool(mode.players) and (number < 2 if FULL else mode.id != "luxantis")
                    await play_a_game(daemon, visit, runner.board.name, mode.id, rng, whole)
        await asyncio.sleep(max(midnight - loop.time(), 90))
        assert {board["screen"] for board in daemon.status()["boards"].values()} == {"asleep"}
        daemon.services.store.flush()
        gc.collect()
        nights.append(
            {
                "blocks": sys.getallocatedblocks(),
                "resident KiB": int(Path("/proc/self/statm").read_text().split()[1]) * 4,
                "files": len(os.listdir("/proc/self/fd")),  # noqa: PTH208
                "threads": threading.active_count(),
                "games": len(saved_games(folder)),
                "store KiB": (folder / database.FILE_NAME).stat().st_size // 1024,
            }
        )
    assert not any(board["game_faults"] for board in daemon.status()["boards"].values())
    serving.cancel()
    daemon.stop()
    return nights


def test_a_week_of_play_leaves_memory_files_and_threads_flat(tmp_path, monkeypatch):
    monkeypatch.setattr("luxhw.daemon.daemon.Random", lambda: Random(7))
    clock = Clock()
    with ExitStack() as exits, asyncio.Runner(loop_factory=clock.loop) as runner:
        exits.callback(gc.unfreeze)
        source, store = Source(tmp_path / "luxhw.toml", CONFIG), CardStore(tmp_path)
        exits.callback(store.close)
        config = build(source)
        boards = {board: Hardware(config.board(board)) for board in config.boards()}
        for hardware in boards.values():
            exits.callback(hardware.close)
        nights = runner.run(live(Daemon(store, Settings(source, store), boards), tmp_path, clock))
    print(*nights, sep="\n")
    # By the fourth night every cache is warm.
    warm, last = nights[3], nights[-1]
    assert (last["files"], last["threads"]) == (warm["files"], warm["threads"])
    assert last["games"] > warm["games"]
    assert last["store KiB"] - warm["store KiB"] <= 8 * (last["games"] - warm["games"])
    assert last["blocks"] - warm["blocks"] < 5000
