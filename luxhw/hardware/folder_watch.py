"""Tells the loop when devices come and go, through inotify."""

import asyncio
import ctypes
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from luxhw.hardware.timer import Timer

POLL_SECONDS = 1.0  # only where there is no inotify
_ATTRIB, _MOVED_FROM, _MOVED_TO, _CREATE, _DELETE = 0x4, 0x40, 0x80, 0x100, 0x200
_EVENTS = _ATTRIB | _MOVED_FROM | _MOVED_TO | _CREATE | _DELETE


class FolderWatch:
    """Calls `changed` at least whenever an entry of a watched folder changes."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed, self._poll = changed, Timer(changed)
        self._libc = ctypes.CDLL(None)
        self._fd = -1

    def start(self) -> None:
        self._loop = asyncio.get_running_loop()
        if hasattr(self._libc, "inotify_init1"):
            self._fd = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._fd >= 0:
            self._loop.add_reader(self._fd, self._drain)

    def watch(self, folders: Iterable[Path]) -> None:
        """Call before each look: folders such as /dev/serial/by-id come and go with devices."""
        watched = [self._watch_nearest(folder) for folder in folders]
        if not all(watched):
            self._poll.after(POLL_SECONDS)

    def close(self) -> None:
        self._poll.cancel()
        if self._fd >= 0:
            self._loop.remove_reader(self._fd)
            os.close(self._fd)
            self._fd = -1

    def _watch_nearest(self, folder: Path) -> bool:
        """Watches the folder, or else the closest one above it that exists."""
        if self._fd < 0:
            return False
        if self._add(folder):
            return True
        if folder == folder.parent or not self._watch_nearest(folder.parent):
            return False
        # It may have been made just now, before its parent was watched.
        return self._add(folder) or not os.access(folder, os.F_OK)

    def _add(self, folder: Path) -> bool:
        return bool(self._libc.inotify_add_watch(self._fd, bytes(folder), _EVENTS) >= 0)

    def _drain(self) -> None:
        with suppress(BlockingIOError):
            os.read(self._fd, 65536)
        self._changed()
