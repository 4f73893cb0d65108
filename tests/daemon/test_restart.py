"""The real command, with a restart that a test can ask for by making a file."""

import signal
import sys
from contextlib import suppress

import httpx
import pytest

from luxhw.store.database import read_notes
from luxhw.store.known import CHANGES
from tests.daemon_process import MOCK, DaemonProcess, eventually, listening_as_systemd

NINE_AT_NIGHT = 20_000 * 24 * 3600 + 21 * 3600
PROGRAM = """
import asyncio, os, pathlib, signal
from luxhw.cli import main
from luxhw.parents import clock
from luxhw.daemon.daemon import Daemon
from luxhw.errors import LuxError
from luxhw.store.lock import lock_folder

def between():
    lock_folder(pathlib.Path("state")).close()  # fails unless the store is closed
    {between}

def start(self, start=Daemon.start):
    start(self)
    async def when_asked():
        while not os.path.exists("restart"):
            await asyncio.sleep(0.02)
        os.remove("restart")
        self.restart(between)
    self.asker = asyncio.create_task(when_asked())

def stop(self, restarts, stop=Daemon.stop):
    stop(self, restarts)
    {stopping}

Daemon.start, Daemon.stop = start, stop
clock.MachineClock.__call__ = lambda self: None
main()
"""


def started(folder, between="pass", stopping="pass", **options):
    program = PROGRAM.format(between=between, stopping=stopping)
    return DaemonProcess(folder, program=[sys.executable, "-c", program], **options)


def restart(daemon):
    starts = daemon.log.count("The page is at")
    (daemon.config.parent / "restart").touch()
    eventually(lambda: daemon.log.count("The page is at") > starts)
    with suppress(httpx.TransportError):  # the old connection
        daemon.status()


def test_a_restart_takes_up_the_pages_change_and_keeps_the_port_the_game_and_the_time(tmp_path):
    with started(tmp_path) as daemon:
        body = {"mode": "lighthouse", "players": ["human", "human"]}
        daemon.api.post("/api/boards/forest/begin", json=body).raise_for_status()
        body = {"bedtime": "19:30", "zone": "UTC", "now": NINE_AT_NIGHT}
        daemon.api.post("/api/limits", json=body).raise_for_status()
        size = {"board": "forest", "width": 20, "height": 16}
        daemon.api.post("/api/setup/size", json=size).raise_for_status()
        eventually(lambda: daemon.log.count("The page is at") == 2)
        with suppress(httpx.TransportError):  # the old connection
            daemon.status()
        forest = daemon.status()["boards"]["forest"]
        assert (forest["width"], forest["mode"]) == (20, "lighthouse")
        assert forest["resting"] == "bedtime"
        assert daemon.status()["warnings"] == []

        daemon.config.write_text(MOCK.replace("[arena]", "width = 18\n[arena]"))
        restart(daemon)
        assert daemon.status()["boards"]["forest"]["width"] == 18
        assert daemon.stop() == 0
        assert read_notes(daemon.state).get(CHANGES) == {}


def test_a_failure_between_the_runs_is_a_warning(tmp_path):
    with started(tmp_path, "raise LuxError('The card is full.')") as daemon:
        daemon.status()
        restart(daemon)
        assert daemon.status()["warnings"] == ["The card is full."]


def test_the_watchdog_is_told_to_wait_until_the_next_run_is_ready(tmp_path):
    with listening_as_systemd() as (systemd, env), started(tmp_path, env=env):
        (tmp_path / "restart").touch()
        heard = []
        while heard.count("READY=1") < 2:
            heard.append(systemd.recv(4096).decode())
    meanwhile = heard[heard.index("EXTEND_TIMEOUT_USEC=180000000") :]
    assert not {"WATCHDOG=1", "STOPPING=1"} & set(meanwhile)


@pytest.mark.parametrize("when", ["stopping", "between"])
def test_a_signal_during_a_restart_lets_its_work_finish_then_stops(tmp_path, when):
    steps = {"stopping": "pass", "between": "pathlib.Path('done').touch()"}
    steps[when] = f"os.kill(os.getpid(), {signal.SIGTERM.value}); {steps[when]}"
    with started(tmp_path, **steps) as daemon:
        daemon.status()
        (tmp_path / "restart").touch()
        assert daemon.process.wait(60) == 0
        assert (tmp_path / "done").exists()


def test_a_game_that_was_given_up_gets_another_try(tmp_path):
    give_up = (
        "from luxhw.engine.installed import installed; installed().leave_out('lighthouse', '')"
    )
    program = give_up + PROGRAM.format(between="pass", stopping="pass")
    with DaemonProcess(tmp_path, program=[sys.executable, "-c", program]) as daemon:
        assert "lighthouse" not in daemon.api.get("/api/boards/forest/modes").text
        restart(daemon)
        assert "lighthouse" in daemon.api.get("/api/boards/forest/modes").text
