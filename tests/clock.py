"""An asyncio loop on a virtual clock."""

import asyncio
import selectors
import time


class Clock(selectors.DefaultSelector):
    """Where the loop would sleep until its next timer, the clock jumps there instead."""

    now = 0.0
    jumping = True

    def select(self, timeout=None):
        began = time.monotonic()
        ready = super().select(0 if self.jumping else timeout)
        if not self.jumping:
            self.now += time.monotonic() - began
        elif not ready and timeout:
            self.now += timeout
        return ready

    def loop(self):
        loop = asyncio.SelectorEventLoop(self)
        loop.time = lambda: self.now
        return loop
