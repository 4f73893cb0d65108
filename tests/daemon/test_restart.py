"""The real command, with a restart that a test can ask for by a signal."""

import signal
import sys
from contextlib import suppress

import httpx

from luxhw.config import overrides
from luxhw.config.source import OVERRIDES, Source
from tests.daemon_process import MOCK, DaemonProcess, eventually

PROGRAM = """
import asyncio, os, pathlib, signal
from luxhw.cli import main
from luxhw.daemon.daemon import Daemon
from luxhw.errors import LuxError
from luxhw.store.card import lock_folder

def between():
    lock_folder(pathlib.Path("state"))()  # fails unless the store is closed
    {between}

def start(self, start=Daemon.start):
    start(self)
    async def when_asked():
        while not os.path.exists("restart"):
            await asyncio.sleep(0.02)
        os.remove("restart")
        self.restart(between)
    self.asker = asyncio.create_task(when_asked())

Daemon.start = start
main()
"""


def started(folder, between="pass"):
    return DaemonProcess(folder, program=[sys.executable, "-c", PROGRAM.format(between=between)])


def restart(daemon):
    starts = daemon.log.count("The page is at")
    (daemon.config.parent / "restart").touch()
    eventually(lambda: daemon.log.count("The page is at") > starts)
    with suppress(httpx.TransportError):  # the old connection
        daemon.status()


def test_a_restart_takes_up_the_pages_change_on_the_same_port_and_keeps_the_game(tmp_path):
    with started(tmp_path) as daemon:
        body = {"mode": "lighthouse", "players": ["human", "human"]}
        daemon.api.post("/api/boards/forest/begin", json=body).raise_for_status()
        source = Source.read(daemon.config, daemon.state)
        overrides.keep(overrides.changed(source, {"forest.leds.width": 20}), daemon.state)
        restart(daemon)
        forest = daemon.status()["boards"]["forest"]
        assert (forest["width"], forest["mode"]) == (20, "lighthouse")
        assert daemon.status()["warnings"] == []

        daemon.config.write_text(MOCK.replace("[arena]", "width = 18\n[arena]"))
        restart(daemon)
        assert daemon.status()["boards"]["forest"]["width"] == 18
        assert not (daemon.state / OVERRIDES).exists()
        assert daemon.stop() == 0


def test_a_failure_between_the_runs_is_a_warning(tmp_path):
    with started(tmp_path, "raise LuxError('The card is full.')") as daemon:
        daemon.status()
        restart(daemon)
        assert daemon.status()["warnings"] == ["The card is full."]


def test_a_signal_between_the_runs_lets_that_work_finish_then_stops(tmp_path):
    between = f"os.kill(os.getpid(), {signal.SIGTERM.value}); pathlib.Path('done').touch()"
    with started(tmp_path, between) as daemon:
        daemon.status()
        (tmp_path / "restart").touch()
        assert daemon.process.wait(60) == 0
        assert (tmp_path / "done").exists()
