"""The line behind `port = "mock"`, with the stand-in at its far end."""

import asyncio
from collections.abc import Callable
from math import inf

from luxhw.hardware.arduino.connection import Alarm
from luxhw.hardware.arduino.standin import StandIn


class MockArduino:
    """A `Line` to the host. To a test it is the board, with keys to move and LEDs to read."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._alarm = Alarm(self._transmit)
        self._board = StandIn(self._loop.time())
        self._unread = b""
        self._readable: Callable[[], None] | None = None

    @property
    def leds(self) -> bytes:
        return self._board.leds

    def key(self, key: str, down: bool) -> None:
        self._board.key(key, down, self._loop.time())
        self._transmit(self._loop.time())

    def reset(self) -> None:
        self._board = StandIn(self._loop.time())
        self._transmit(self._loop.time())

    def watch(self, readable: Callable[[], None]) -> None:
        self._readable = readable
        self._transmit(self._loop.time())

    def unwatch(self) -> None:
        self._readable = None
        self._alarm.set(inf)

    def read(self, wait_seconds: float = 0.0) -> bytes:
        data, self._unread = self._unread, b""
        return data

    def write(self, data: bytes) -> None:
        self._board.receive(data, self._loop.time())
        self._transmit(self._loop.time())

    def _transmit(self, now: float) -> None:
        self._unread += self._board.transmit(now)
        if self._readable is not None:
            self._alarm.set(self._board.deadline)
            if self._unread:
                self._loop.call_soon(self._notify)

    def _notify(self) -> None:
        if self._readable is not None:
            self._readable()
