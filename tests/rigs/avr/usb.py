"""Puts a board behind a pty, in real time, so that pyserial and avrdude can open it."""

import ctypes
import fcntl
import os
import select
import struct
import threading
import time
import tty
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

from luxhw.hardware.arduino import ports
from luxhw.hardware.arduino.panel import ArenaPanel
from luxhw.hardware.arduino.protocol import BAUD
from luxhw.hardware.arduino.settings import Arena
from tests.hardware.arduino.helpers import PATIENCE_SECONDS, Ear
from tests.rigs.avr.bench import Noise

STEP_SECONDS = 0.002
UNO = 0x2341, 0x0043
_TCGETS2 = 0x802C542A
_IN_OPEN = 0x20


class Usb:
    """While plugged in, `path` is a link to the pty, as a name under /dev/serial/by-id is.

    A pty has no DTR line, so each open stands for the pulse on it that resets an Arduino.
    """

    def __init__(self, chip, path, noise=None, resets_on_open=True):
        self.chip = chip
        self.path = Path(path)
        self.noise = noise or Noise()
        self.opens = 0
        self.resets_on_open = resets_on_open
        self._lock = threading.Lock()
        self._thread = None

    def __enter__(self):
        self.plug_in()
        return self

    def __exit__(self, *_):
        self.unplug()

    def plug_in(self, path=None):
        self.path = Path(path or self.path)
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        libc = ctypes.CDLL(None)
        self._opened = libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        libc.inotify_add_watch(self._opened, os.ttyname(self._slave).encode(), _IN_OPEN)
        self.chip.reset()
        self._running = True
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()
        self.path.symlink_to(os.ttyname(self._slave))

    def unplug(self):
        if self._thread is not None:
            self._running = False
            self._thread.join()
            self._thread = None
            self.path.unlink()
            for descriptor in self._master, self._slave, self._opened:
                os.close(descriptor)

    def reset(self):
        with self._lock:
            self.chip.reset()

    def key(self, key, down):
        with self._lock:
            self.chip.key(key, down)

    def tap(self, key, seconds=0.04):
        self.key(key, True)
        self.wait(seconds)
        self.key(key, False)
        self.wait(0.04)

    def wait(self, seconds):
        """By the board's clock, which falls behind on a busy machine."""
        end = self.chip.now + seconds
        wait_until(lambda: self.chip.now >= end)

    def _run(self):
        fresh = False  # just opened, and the host has yet to speak
        behind = 0.0
        while self._running:
            began = time.monotonic()
            with self._lock:
                if _read(self._opened):
                    self.opens += 1
                    fresh = self.resets_on_open
                    if fresh:
                        self.chip.reset()
                data, baud = _read(self._master), self._baud()
                # avrdude pulses DTR just before its first byte, however long it took to get there.
                fresh = fresh and not data and baud != BAUD
                if not fresh:
                    self._exchange(data, baud)
            behind = min(behind + time.monotonic() - began - STEP_SECONDS, 0.05)
            if behind < 0:
                began = time.monotonic()
                select.select([], [], [], -behind)
                behind += time.monotonic() - began

    def _exchange(self, data, baud):
        self.chip.set_baud(baud)
        self.chip.write(self.noise(data))
        with suppress(BlockingIOError):
            os.write(self._master, self.noise(self.chip.run(STEP_SECONDS)))

    def _baud(self):
        (baud,) = struct.unpack("40xI", fcntl.ioctl(self._master, _TCGETS2, bytes(44)))
        return baud or 9600


def _read(descriptor):
    with suppress(BlockingIOError):
        return os.read(descriptor, 4096)
    return b""


def wait_until(condition):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.002)
    return result


def fake_devices(folder, monkeypatch):
    """Has `folder` stand for /dev. Returns USB identities by name, to fill in. Default: Uno."""
    identities = {}

    def comports():
        for path in folder.glob("tty*"):
            vid, pid = identities.get(path.name, UNO if "ACM" in path.name else (None, None))
            yield SimpleNamespace(device=str(path), vid=vid, pid=pid)

    monkeypatch.setattr(ports, "DEVICES", folder)
    monkeypatch.setattr("serial.tools.list_ports.comports", comports)
    return identities


@contextmanager
def running_panel(port):
    ear = Ear()
    with closing(ArenaPanel(Arena(port=port))) as panel:
        panel.start(ear)
        yield panel, ear
