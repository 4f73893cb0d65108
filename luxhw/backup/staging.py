"""Changes several files as one, even if the plug is pulled.

The state folder's new files are first written to a folder inside it, and a plan last of all. From
the moment that the config reads as the plan says, the restore is committed, and whoever comes next
moves the files into place. Before that moment, whoever comes next throws them away.
"""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path

from luxhw.backup import STAGING
from luxhw.backup.file import SUFFIX
from luxhw.store import database
from luxhw.store.lock import lock_folder
from luxhw.store.migrations import OVERRIDES
from luxhw.wholefile import sync_folder, write_whole

# The page's upload, kept for `sudo luxhw restore` if a part of it needs root.
UPLOADED = f"uploaded{SUFFIX}"
_KEPT = "before-restore-"
_PLAN = "plan.json"
_REPLACED = (database.FILE_NAME, OVERRIDES, UPLOADED)


def kept_backups(state_dir: Path) -> dict[int, Path]:
    """What restores have replaced, by number, the newest first. None is ever deleted."""
    found = {path.stem.removeprefix(_KEPT): path for path in state_dir.glob(f"{_KEPT}*{SUFFIX}")}
    numbers = sorted(filter(str.isdecimal, found), key=int, reverse=True)
    return {int(number): found[number] for number in numbers}


def next_kept(state_dir: Path) -> Path:
    return state_dir / f"{_KEPT}{max(kept_backups(state_dir), default=0) + 1}{SUFFIX}"


def add(state_dir: Path, name: str, data: bytes) -> None:
    write_whole(state_dir / STAGING / name, data, 0o600)


def write_plan(state_dir: Path, config: tuple[Path, str] | None) -> None:
    """Call it once all files are staged. `config` is what must yet be written."""
    folder, owner = state_dir / STAGING, state_dir.stat()
    plan = {
        "files": [path.name for path in folder.iterdir()],
        "config": config and (str(config[0].absolute()), config[1]),
    }
    draft = folder / f"{_PLAN}.new"
    write_whole(draft, json.dumps(plan).encode())
    if owner.st_uid != folder.stat().st_uid:  # under sudo: the service must go on writing them
        for path in *folder.iterdir(), folder:
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
    draft.replace(folder / _PLAN)
    sync_folder(folder)
    sync_folder(state_dir)


def finish_or_roll_back(state_dir: Path) -> None:
    """Finishes a committed restore, and undoes any other. Hold the folder's lock."""
    folder = state_dir / STAGING
    if (staged := _committed(folder)) is not None:
        for path in folder.glob(f"{_KEPT}*"):
            path.replace(state_dir / path.name)
        # SQLite would play the old file's journal back into the new file.
        (state_dir / f"{database.FILE_NAME}-journal").unlink(missing_ok=True)
        for name in _REPLACED:
            if name not in staged:
                (state_dir / name).unlink(missing_ok=True)
            elif (folder / name).exists():
                (folder / name).replace(state_dir / name)
        sync_folder(state_dir)
    if folder.exists():
        # The plan goes first, or half a folder might later pass for committed.
        (folder / _PLAN).unlink(missing_ok=True)
        shutil.rmtree(folder)
        sync_folder(state_dir)


def recover(state_dir: Path) -> None:
    """At a start, after the plug was pulled on a restore."""
    with suppress(OSError), lock_folder(state_dir):  # the store reports a bad card
        finish_or_roll_back(state_dir)


def _committed(folder: Path) -> list[str] | None:
    """The names of the staged files, if the restore is committed."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        plan = json.loads((folder / _PLAN).read_bytes())
        if not plan["config"] or Path(plan["config"][0]).read_bytes() == plan["config"][1].encode():
            return list(plan["files"])
    return None
