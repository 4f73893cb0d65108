"""Lends a board's hardware to a command at the terminal, and pauses the service meanwhile."""

import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

import click
from anyio.from_thread import BlockingPortal, start_blocking_portal

from luxhw.config.model import BOARDS, Config
from luxhw.errors import HardwareError, LuxError
from luxhw.hardware.assembly import Hardware

# An Arduino restarts when its port is opened, and takes a few seconds to answer.
CONNECT_S = 12.0
_RUNNING = ("active", "activating", "reloading")

board_option = click.option(
    "--board",
    type=click.Choice(BOARDS, case_sensitive=False),
    help="Default: the forest, unless the config turns it off.",
)


def choose_board(board: str | None, config: Config) -> str:
    if board and board not in config.boards():
        raise LuxError(f"The config turns the {board} off. Set enabled = true under [{board}].")
    return board or config.boards()[0]


@contextmanager
def service_paused(board: str, config: Config) -> Iterator[None]:
    if is_mock := config.board(board).is_mock:
        click.echo(f"The config's {board} is a mock, so no real lights will show.")
    with service_stopped("the hardware", needed=not is_mock):
        yield


@contextmanager
def service_stopped(what_it_has: str, needed: bool) -> Iterator[None]:
    """Whatever ends the command, short of a kill, a service that was running runs again."""
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    if not needed or _systemctl("is-active").stdout.strip() not in _RUNNING:
        yield
        return
    if os.geteuid() != 0:
        raise LuxError(
            f"The luxhw service has {what_it_has}. Run this command with sudo, which pauses the "
            "service; or stop it yourself: sudo systemctl stop luxhw"
        )
    click.echo("Stopping the luxhw service for now. Games in play are saved.")
    try:
        if (stopped := _systemctl("stop")).returncode:
            raise LuxError(f"The service would not stop: {stopped.stderr.strip()}")
        yield
    finally:
        failed = _systemctl("start").returncode
        with suppress(OSError):  # the terminal may have gone
            click.echo(
                "The luxhw service did not start again. To see why: journalctl -u luxhw"
                if failed
                else "Started the luxhw service again."
            )


def _systemctl(verb: str) -> subprocess.CompletedProcess[str]:
    command = ["systemctl", verb, "luxhw"]
    if not shutil.which("systemctl"):
        return subprocess.CompletedProcess(command, 1, "", "")
    return subprocess.run(command, capture_output=True, text=True, start_new_session=True)


class BorrowedBoard:
    """A board's hardware, run by a background loop, so that a command may wait for an answer."""

    def __init__(self, hardware: Hardware, loop: BlockingPortal) -> None:
        self.hardware, self._loop = hardware, loop
        self._edges: SimpleQueue[tuple[str, bool]] = SimpleQueue()
        self._has_answered = threading.Event()

    def connect(self) -> None:
        self.hardware.set_power("on")
        self._loop.call(self.hardware.start, self)
        self._loop.call(self.health_changed)
        self._has_answered.wait(CONNECT_S)
        self._check()

    def show(self, wire: bytes) -> None:
        self._check()
        self._loop.call(self.hardware.lights.show, wire)

    def invite(self, keys: Sequence[str]) -> None:
        if lamps := self.hardware.lamps:
            self._loop.call(lamps.invite, keys)

    def next_edge(self, timeout_s: float) -> tuple[str, bool] | None:
        try:
            return self._edges.get(timeout=timeout_s)
        except Empty:
            return None

    def key(self, key: str, down: bool, at: float = 0) -> None:
        self._edges.put((key, down))

    def health_changed(self) -> None:
        health = self.hardware.health
        if health.connected or health.fault:
            self._has_answered.set()

    def _check(self) -> None:
        health = self.hardware.health
        if not health.connected:
            raise HardwareError(
                health.fault
                or "No Arduino answers. Plug it in with a USB cable that carries data; "
                "if it is new, run: luxhw flash"
            )


@contextmanager
def borrow(board: str, config: Config, state_dir: Path) -> Iterator[BorrowedBoard]:
    hardware = Hardware(config.board(board), state_dir)
    with start_blocking_portal() as loop:
        try:
            borrowed = BorrowedBoard(hardware, loop)
            borrowed.connect()
            yield borrowed
        finally:
            loop.call(hardware.close)
