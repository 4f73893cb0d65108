"""Runs a link on the event loop, over a serial line."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

from luxhw.hardware.arduino.link import Link, LinkState
from luxhw.hardware.arduino.serial_line import SerialLine
from luxhw.hardware.timer import Timer


class Connection:
    """Lasts until its link ends. `changed` is called whenever there may be news in the link."""

    def __init__(self, link: Link, line: SerialLine, changed: Callable[[], None]) -> None:
        # Once this is set, `changed` is not called again.
        self.ended = asyncio.Event()
        self._link, self._line, self._changed = link, line, changed
        self._loop = asyncio.get_running_loop()
        self._timer = Timer(self._advance)
        link.open(self._loop.time())
        self._timer.at(link.deadline)
        self._loop.add_reader(line.fd, self._read)

    def show(self, wire: bytes) -> None:
        if self._link.ended:
            return
        self._link.show(wire)
        self._transmit()
        if self._link.ended:  # told later, so that the caller is not re-entered
            self._timer.after(0)

    def close(self) -> None:
        """Turns the board dark, blocks until it confirms, and closes the line. Needs no loop."""
        self._stop()
        if self._link.state in (LinkState.GREETING, LinkState.UP):
            self._link.say_goodbye()
            with suppress(OSError):
                converse(self._link, self._line, until=lambda: self._link.ended)
        self._link.close()
        self._line.close()

    def drop(self) -> None:
        """Ends the connection at once, without telling the board."""
        self._stop()
        self._link.close()
        self.ended.set()

    def _read(self) -> None:
        try:
            self._link.receive(self._line.read(), self._loop.time())
        except OSError:
            self._link.close()
        self._advance()

    def _advance(self) -> None:
        self._transmit()
        if self._link.ended:
            self._stop()
            self.ended.set()
        self._changed()

    def _transmit(self) -> None:
        try:
            if data := self._link.transmit(self._loop.time()):
                self._line.write(data)
        except OSError:
            self._link.close()
        self._timer.at(self._link.deadline)

    def _stop(self) -> None:
        self._timer.cancel()
        self._loop.remove_reader(self._line.fd)


def converse(link: Link, line: SerialLine, until: Callable[[], bool]) -> None:
    """Runs a link with no event loop, blocking until it ends or `until` holds."""
    while not until():
        if data := link.transmit(monotonic()):
            line.write(data)
        if link.ended:
            return
        link.receive(line.read(max(link.deadline - monotonic(), 0.0)), monotonic())
