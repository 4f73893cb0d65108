"""Shuts the Pi down from inside the service's sandbox.

The daemon has no privileges. It leaves a file in its runtime folder; luxhw-poweroff.path sees the
file, and luxhw-poweroff.service removes it and halts the Pi.
"""

import asyncio
import os
from pathlib import Path

from luxhw.errors import LuxError

REQUEST = "poweroff"
_LOOK_EVERY_S = 0.05


async def power_off(patience_s: float = 10) -> None:
    """Returns once systemd has taken the request. SIGTERM follows."""
    folder = os.environ.get("RUNTIME_DIRECTORY")
    if not folder:
        raise LuxError("Only the installed service can shut the Pi down. Run: sudo poweroff")
    request = Path(folder, REQUEST)
    try:
        request.touch()
    except OSError as error:
        raise LuxError(
            f"Cannot ask for a shutdown: {request}: {error.strerror}. "
            "Run the installer again. To shut down now, run: sudo poweroff"
        ) from None
    try:
        async with asyncio.timeout(patience_s):
            while request.exists():
                await asyncio.sleep(_LOOK_EVERY_S)
    except TimeoutError:
        raise LuxError(
            "Nothing answered the request to shut down. "
            "Run: sudo systemctl enable --now luxhw-poweroff.path"
        ) from None
    finally:
        # Left behind, it would halt the Pi at some later moment, in the middle of a game.
        request.unlink(missing_ok=True)
