"""A timer that is moved as its owner's next deadline moves."""

import asyncio
from collections.abc import Callable
from math import inf


class Timer:
    """Calls `ring` on the running loop, at the time that was set last."""

    def __init__(self, ring: Callable[[], object]) -> None:
        self._ring = ring
        self._handle: asyncio.TimerHandle | None = None

    def at(self, when: float) -> None:
        """`when` is the loop's time. With `inf`, it never rings."""
        self.cancel()
        if when < inf:
            self._handle = asyncio.get_running_loop().call_at(when, self._ring)

    def after(self, seconds: float) -> None:
        self.at(asyncio.get_running_loop().time() + seconds)

    def cancel(self) -> None:
        """Needs no running loop."""
        if self._handle:
            self._handle.cancel()
