"""Keeps two programs from writing one state folder."""

import os
import sqlite3
from collections.abc import Callable
from pathlib import Path

from luxhw.errors import LuxError
from luxhw.store import database


def lock_folder(folder: Path) -> Callable[[], None]:
    """Keeps a second daemon out, until this process ends or calls what is returned."""
    try:
        try:
            return _lock_the_folder_itself(folder)
        except ImportError:  # Windows
            return _lock_a_file(folder / "luxhw.lock")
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


def _lock_the_folder_itself(folder: Path) -> Callable[[], None]:
    """Locks the folder, not a file in it, so it works on a read-only card too."""
    import fcntl

    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        os.close(handle)
        raise
    return lambda: os.close(handle)


def _lock_a_file(path: Path) -> Callable[[], None]:
    connection = sqlite3.connect(path, timeout=0, check_same_thread=False)
    try:
        connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        connection.close()
        raise BlockingIOError if database.is_busy(error) else error from None
    return connection.close
