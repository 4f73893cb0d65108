"""Keeps a game whose import wedges or kills Python from stopping every start.

The guard cannot interrupt such an import, but systemd ends it. So an empty file marks each import
while it runs, and a game that has left too many marks is not imported until it is changed.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from luxhw import places
from luxhw.errors import LuxError

# More than one, since a pulled plug leaves a mark too.
MAX_MARKS = 2
# Without a `--state-dir` to set this, it is the default one.
_folder: Path | None = None
_leaves_marks = False


def use_marks_in(folder: Path, leave: bool = False) -> None:
    """Every command heeds the marks, and only the daemon may `leave` any."""
    global _folder, _leaves_marks
    _folder, _leaves_marks = folder, leave


@contextmanager
def marked_import(name: str, source: Path) -> Iterator[None]:
    """`source` is a file or folder that changes when the game does. Raises `LuxError`."""
    prefix, version = f"importing {name} ", source.stat().st_mtime_ns
    folder = _folder or places.state_dir()
    marks = (folder / f"{prefix}{version}-{number}" for number in range(MAX_MARKS))
    if not (mark := next((mark for mark in marks if not os.path.lexists(mark)), None)):
        raise LuxError(f"{MAX_MARKS} starts in a row got no further than its import")
    if not _leaves_marks:
        yield
        return
    with suppress(OSError):  # a card that cannot be written must not cost the game
        mark.touch()
    try:
        yield
    finally:
        with suppress(OSError):
            for file in folder.iterdir():
                if file.name.startswith(prefix):
                    file.unlink()
