"""Runs a link on the event loop, over a serial line."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import inf
from time import monotonic

from luxhw.hardware.arduino.link import Link, LinkState
from luxhw.hardware.arduino.serial_line import SerialLine


class Alarm:
    """One timer that is moved as a state machine's deadline moves."""

    def __init__(self, ring: Callable[[float], None]) -> None:
        self._loop = asyncio.get_running_loop()
        self._ring = ring
        self._timer: asyncio.TimerHandle | None = None

    def set(self, when: float) -> None:
        if self._timer is not None:
            if self._timer.when() == when:
                return
            self._timer.cancel()
        self._timer = None if when == inf else self._loop.call_at(when, self._fire, when)

    def _fire(self, when: float) -> None:
        self._timer = None
        self._ring(max(when, self._loop.time()))  # a loop may ring a hair early


class Connection:
    """Lasts until its link ends. `changed` is called whenever there may be news in the link."""

    def __init__(self, link: Link, line: SerialLine, changed: Callable[[], None]) -> None:
        self.link = link
        self._line = line
        self._changed = changed
        self._loop = asyncio.get_running_loop()
        self._alarm = Alarm(self._advance)
        link.open(self._loop.time())
        self._alarm.set(link.deadline)
        line.watch(self._read)

    def show(self, wire: bytes) -> None:
        self.link.show(wire)
        self._transmit(self._loop.time())
        if self.link.ended:  # told later, so that the caller is not re-entered
            self._alarm.set(self._loop.time())

    def close(self) -> None:
        """Turns the board dark, and blocks until it confirms. It needs no running loop."""
        self._stop()
        if self.link.state in (LinkState.GREETING, LinkState.UP):
            self.link.say_goodbye()
            with suppress(OSError):
                converse(self.link, self._line, until=lambda: self.link.ended)
        self.link.close()

    def drop(self) -> None:
        """Ends the connection at once, without telling the board."""
        self._stop()
        self.link.close()

    def _read(self) -> None:
        try:
            self.link.receive(self._line.read(), self._loop.time())
        except OSError:
            self.link.close()
        self._advance(self._loop.time())

    def _advance(self, now: float) -> None:
        self._transmit(now)
        if self.link.ended:
            self._stop()
        self._changed()

    def _transmit(self, now: float) -> None:
        try:
            if data := self.link.transmit(now):
                self._line.write(data)
        except OSError:
            self.link.close()
        self._alarm.set(self.link.deadline)

    def _stop(self) -> None:
        self._alarm.set(inf)
        self._line.unwatch()


def converse(link: Link, line: SerialLine, until: Callable[[], bool]) -> None:
    """Runs a link with no event loop, blocking until it ends or `until` holds."""
    while not until():
        if data := link.transmit(monotonic()):
            line.write(data)
        if link.ended:
            return
        link.receive(line.read(max(link.deadline - monotonic(), 0.0)), monotonic())
