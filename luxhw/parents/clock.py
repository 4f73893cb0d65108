"""The date and time, as far as this machine knows them. A Pi starts with those of its last run."""

import ctypes
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Thread

# The kernel's error bound stands at this until a time service has set the clock.
_UNSYNCHRONISED_US = 16_000_000
# A clock that has lost its battery counts from 1970 or 2000. This is the start of 2026.
_EARLIEST_S = 1_767_225_600
# A clock module's driver may load after luxhw has started.
LOOK_EVERY_S = 5.0


def is_synchronised() -> bool:
    """Asks the kernel, as timedatectl does, so it works with any time service."""
    if sys.platform != "linux":
        return False
    timex = (ctypes.c_long * 64)()  # all zeroes asks for no change; the fourth field is maxerror
    return _libc().adjtimex(timex) >= 0 and bool(timex[3] < _UNSYNCHRONISED_US)


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None)


class MachineClock:
    """Gives seconds since 1970 from the network or a clock module, or None."""

    def __init__(self, root: Path = Path("/")) -> None:
        self._root, self._looked_at = root, time.monotonic()
        self._module_offset_s: float | None = None
        self._read_module()

    def __call__(self) -> float | None:
        if is_synchronised():
            return time.time()
        now = time.monotonic()
        if self._module_offset_s is None and now >= self._looked_at + LOOK_EVERY_S:
            self._looked_at = now
            Thread(target=self._read_module, name="clock", daemon=True).start()
        return self._module_offset_s and self._module_offset_s + now

    def _read_module(self) -> None:
        """Slow, since a module answers over I2C. The system's clock may not have its time."""
        for module in sorted(self._root.glob("sys/class/rtc/rtc*/since_epoch")):
            with suppress(OSError, ValueError):  # a module that has stopped refuses the read
                if (seconds := int(module.read_text())) > _EARLIEST_S:
                    self._module_offset_s = seconds - time.monotonic()
