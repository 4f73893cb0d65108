"""Keeps two programs from writing one state folder."""

import os
import sqlite3
from contextlib import ExitStack
from pathlib import Path

from luxhw.errors import LuxError
from luxhw.store import database


def lock_folder(folder: Path) -> ExitStack:
    """Keeps a second daemon out, until this process ends or closes what is returned."""
    try:
        with ExitStack() as held:
            _lock(folder, held)
            return held.pop_all()
    except PermissionError:
        raise LuxError(
            f"{folder} belongs to another user, most likely the service. Stop that (sudo "
            "systemctl stop luxhw), and choose a folder of your own with --state-dir."
        ) from None
    except BlockingIOError:
        raise LuxError(
            f"Another luxhw is already running on {folder}. Stop it first (the service: "
            "sudo systemctl stop luxhw), or choose another folder with --state-dir."
        ) from None


def _lock(folder: Path, held: ExitStack) -> None:
    """Locks the folder itself if it can, since that works on a read-only card too."""
    try:
        import fcntl
    except ImportError:  # Windows
        file = sqlite3.connect(folder / "luxhw.lock", timeout=0, check_same_thread=False)
        held.callback(file.close)
        try:
            file.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise BlockingIOError if database.is_busy(error) else error from None
    else:
        handle = os.open(folder, os.O_RDONLY)
        held.callback(os.close, handle)
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
