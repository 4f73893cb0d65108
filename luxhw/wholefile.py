"""Writes a file whole or not at all, even if the plug is pulled."""

import os
from contextlib import suppress
from pathlib import Path


def write_whole(path: Path, data: bytes) -> None:
    """Follows a link, and keeps the owner and mode of what it replaces. Raises `OSError`."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".luxhw-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            # The boot partition has neither owners nor modes, and only root may give a file away.
            with suppress(OSError):
                old = path.stat()
                draft.chmod(old.st_mode)
                os.chown(draft, old.st_uid, old.st_gid)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
