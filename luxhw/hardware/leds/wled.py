"""Lights on a WLED controller, which takes frames as DDP packets and never answers them."""

import os
import socket
import struct
import threading
from contextlib import suppress
from itertools import cycle

from luxhw.errors import Problem
from luxhw.hardware.parts import Health, Listener
from luxhw.hardware.settings import Leds, split_host
from luxhw.messages import say

# After 2.5 s of silence WLED goes back to its own effect, and Wi-Fi loses some packets.
KEEP_ALIVE_S = 0.5
# The router may give the controller a new address at any time.
LOOK_UP_S, LOOK_AGAIN_S = 30.0, 2.0
# A refusal arrives one packet late, so one good send proves nothing.
_FORGIVE_S = 3 * KEEP_ALIVE_S

# Flags, sequence number, kind of pixel, destination, offset and length.
_HEADER = struct.Struct(">BBBBIH")
_VERSION_1, _SHOW_NOW, _DISPLAY = 0x40, 0x01, 1
_KINDS = {3: 0x0B, 4: 0x1B}
_MAX_BYTES = 1440  # whole pixels of either kind
CHECK_HOST = say(
    "Check that WLED is on, and that `host` under [forest.leds] is its name or address."
)


def unreachable(host: str, error: OSError) -> Problem:
    cause = say("WLED at {host} cannot be reached ({error}).")
    return Problem(cause.filled(host=host, error=error.strerror or str(error)), CHECK_HOST)


class WledLights:
    """Sends from the loop, on a socket that never waits. A thread looks the name up."""

    def __init__(self, leds: Leds) -> None:
        assert leds.host
        self._host, self._kind = leds.host, _KINDS[leds.channels]
        self.health = Health(False, None, {"leds": "wled", "host": leds.host})
        self._dark = self._newest = bytes(leds.led_count * leds.channels)
        self._numbers = cycle(range(1, 16))
        self._socket: socket.socket | None = None
        self._failed_at = float("-inf")
        self._closed = threading.Event()

    def start(self, listener: Listener) -> None:
        import asyncio  # only now, because another board's first light does not need it

        from luxhw.hardware.timer import Timer

        self._repeat = Timer(lambda: self.show(self._newest))
        self._loop, self._listener = asyncio.get_running_loop(), listener
        # Not the loop's executor, for which a stopping daemon would have to wait.
        threading.Thread(target=self._look_up, name="wled", daemon=True).start()

    def show(self, wire: bytes) -> None:
        self._newest = wire
        if not self._socket:
            return
        try:
            self._send(self._socket, wire)
        except BlockingIOError:
            pass  # the network is behind, and the next frame or repeat will make up for it
        except OSError as error:
            self._fail(error)
        if self._loop.time() > self._failed_at + _FORGIVE_S:
            self._report(None)
        self._repeat.after(KEEP_ALIVE_S)

    def close(self) -> None:
        self._closed.set()
        link, self._socket = self._socket, None
        if link:
            self._repeat.cancel()
            with link, suppress(OSError):
                self._send(link, self._dark)

    def _send(self, link: socket.socket, wire: bytes) -> None:
        # An earlier packet's refusal would fail this send, though WLED may be back.
        refused = link.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
        for offset in range(0, len(wire), _MAX_BYTES):
            data = wire[offset : offset + _MAX_BYTES]
            flags = _VERSION_1 | (_SHOW_NOW if offset + len(data) == len(wire) else 0)
            number = next(self._numbers)
            link.send(_HEADER.pack(flags, number, self._kind, _DISPLAY, offset, len(data)) + data)
        if refused:
            raise OSError(refused, os.strerror(refused))

    def _look_up(self) -> None:
        name, port = split_host(self._host)
        while not self._closed.is_set():
            found: tuple[str, int] | OSError
            try:
                found = socket.gethostbyname(name), port
            except OSError as error:
                found = error
            with suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._connect, found)
            self._closed.wait(LOOK_AGAIN_S)
            if self.health.connected:
                self._closed.wait(LOOK_UP_S)

    def _connect(self, found: tuple[str, int] | OSError) -> None:
        if self._closed.is_set():
            return
        if isinstance(found, OSError):
            if not self._socket:  # else the last address is the best guess
                self._fail(found)
            return
        link = self._socket or socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            link.setblocking(False)
            link.connect(found)
        except OSError as error:
            link.close()
            self._socket = None
            self._fail(error)
        else:
            self._socket = link
            self.show(self._newest)

    def _fail(self, error: OSError) -> None:
        self._failed_at = self._loop.time()
        self._report(unreachable(self._host, error))

    def _report(self, fault: Problem | None) -> None:
        health = Health(fault is None, fault, self.health.facts)
        if health != self.health:
            self.health = health
            self._listener.health_changed()
