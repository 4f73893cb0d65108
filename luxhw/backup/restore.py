"""Puts a backup in place of what a board has: as root, or as the page may."""

import json
import os
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from luxhw.backup import STAGING, staging
from luxhw.backup.file import Backup, encode
from luxhw.backup.make import make_backup
from luxhw.backup.maps import Packed, renamed
from luxhw.backup.plan import Plan, make_plan
from luxhw.config.build import build
from luxhw.config.settings import Settings
from luxhw.config.source import Source, look_up, settings_of
from luxhw.errors import LuxError, Refused
from luxhw.messages import say
from luxhw.store import database
from luxhw.store.contents import Contents
from luxhw.store.known import CHANGES, LAST_GOOD, Change
from luxhw.store.lock import lock_folder
from luxhw.store.notes import FAMILY, Notes
from luxhw.textfile import read_text
from luxhw.wholefile import write_whole


@dataclass(frozen=True)
class Restored:
    plan: Plan
    # The backup of what it replaced.
    kept: Path
    source: Source


def preview(backup: Backup, asked: Collection[str], path: Path, state_dir: Path) -> Plan:
    """What `restore` would do. Raises `LuxError`."""
    if os.path.lexists(path) and not path.is_file():
        raise LuxError(f"{path}: is no file. Name the config with --config.")
    saved = database.inspect(state_dir)
    return make_plan(backup, _source(path, saved)[0], saved, asked)


def restore(backup: Backup, asked: Collection[str], path: Path, state_dir: Path) -> Restored:
    """As root may: it writes the config too. Call `preview` first."""
    with _replacing(backup, asked, path, state_dir) as (plan, kept):
        # No map is overwritten yet, since a pulled plug could leave the old config in use.
        new = renamed(plan.backup.head, path, partial(_holds, path), partial(_is_free, path))
        added = [name for name in new.files if _is_free(path, name)]
        is_other = new.text != (_text(path) if path.exists() else "")
        if added or is_other:
            _make_writable_folder(Path(os.path.realpath(path)).parent)
        _stage_database(state_dir, plan, {}, last_good=new)
        try:
            _write_maps(new)
            staging.write_plan(state_dir, (path, new.text) if is_other else None)
            if is_other:
                write_whole(path, new.text.encode())
        except OSError:
            for name in added if _text(path) != new.text else ():
                (path.parent / name).unlink(missing_ok=True)
            raise
        staging.finish_or_roll_back(state_dir)
        with suppress(OSError):  # the board is whole either way
            new = _give_maps_their_names(plan, new, added)
    return Restored(plan, kept, new)


def _give_maps_their_names(plan: Plan, new: Packed, added: list[str]) -> Packed:
    """Overwrites the old config's own maps, which are in the kept backup and no longer in use."""
    path, old = new.path, plan.old_source

    def may_write(name: str) -> bool:
        is_kept = name in old.files and _holds(path, name, old.files[name])
        return (is_kept and not (path.parent / name).is_symlink()) or _is_free(path, name)

    final = renamed(plan.backup.head, path, partial(_holds, path), may_write)
    if final.text != new.text:
        _write_maps(final)
        write_whole(path, final.text.encode())
        for name in added - final.files.keys():
            (path.parent / name).unlink()
    return final


def _holds(config: Path, name: str, text: str) -> bool:
    return _text(config.parent / name) == text


def _is_free(config: Path, name: str) -> bool:
    return not os.path.lexists(config.parent / name)


def _write_maps(source: Packed) -> None:
    for name, text in source.files.items():
        if not _holds(source.path, name, text):
            write_whole(source.path.parent / name, text.encode())


def _make_writable_folder(folder: Path) -> None:
    with suppress(PermissionError):
        folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise LuxError(
            f"{folder}: you may not write there. Run this command again with sudo, "
            "or name another config with --config."
        )


def as_changes(plan: Plan, path: Path) -> tuple[Source, dict[str, Any]]:
    """The backup's config as the page may set it, and the settings that it must leave out."""
    packed = renamed(plan.backup.head, path)
    try:
        file = Source(path, read_text(path) if path.exists() else "")
        values = dict.fromkeys(settings_of(file.document().data))
        values |= json.loads(json.dumps(settings_of(packed.document().data), default=str))
        closed = file.needing_root(values)
        allowed = {key: value for key, value in values.items() if key not in closed}
        source = file.changed(allowed, packed.files)
        config = build(source)
    except LuxError:
        raise Refused(
            say(
                "This backup does not work without changes that need root. "
                "Copy it to the Pi, and run: sudo luxhw restore --wiring FILE"
            )
        ) from None
    wanted, got = partial(look_up, plan.config), partial(look_up, config)
    return source, {key: wanted(key) for key in sorted(closed) if wanted(key) != got(key)}


def restore_from_page(backup: Backup, asked: Collection[str], path: Path, state_dir: Path) -> None:
    """If a setting needs root, the backup is kept for root to restore."""
    with _replacing(backup, asked, path, state_dir) as (plan, _):
        source, left_out = as_changes(plan, path)
        _stage_database(state_dir, plan, source.changes)
        if left_out:
            staging.add(state_dir, staging.UPLOADED, encode(backup))
        staging.write_plan(state_dir, None)


@contextmanager
def _replacing(
    backup: Backup, asked: Collection[str], path: Path, state_dir: Path
) -> Iterator[tuple[Plan, Path]]:
    """Locks the state folder, and gives the plan and where the old state will be kept.

    At its end, what was staged is finished or rolled back.
    """
    try:
        with ExitStack() as exits:
            if not state_dir.exists():
                state_dir.mkdir(0o750, parents=True)
            exits.enter_context(lock_folder(state_dir))
            staging.finish_or_roll_back(state_dir)
            (state_dir / STAGING).mkdir(0o700)
            exits.callback(staging.finish_or_roll_back, state_dir)
            saved, kept = database.inspect(state_dir), staging.next_kept(state_dir)
            yield make_plan(backup, _keep_old(path, saved, kept), saved, asked), kept
    except OSError as error:
        raise LuxError(
            say("The restore failed ({error}).", error=str(error)),
            say("Check that the card is not full or read-only, and this user may write there."),
        ) from None


def _keep_old(path: Path, saved: Contents, kept: Path) -> Source:
    """Stages a backup of the board. A damaged config or database is staged beside it."""
    state_dir, (source, is_broken) = kept.parent, _source(path, saved)
    staging.add(state_dir, kept.name, make_backup(source, saved))
    if is_broken and path.exists():
        staging.add(state_dir, f"{kept.stem}.toml", path.read_bytes())
    # Root must not follow a link here, and hand the service a copy of some other file.
    if saved.damage and not (damaged := state_dir / database.FILE_NAME).is_symlink():
        staging.add(state_dir, f"{kept.stem}.db", damaged.read_bytes())
    return source


def _source(path: Path, saved: Contents) -> tuple[Source, bool]:
    """The config that the board runs on, and whether its file is broken."""
    try:
        settings = Settings.open(path, Notes(saved.notes), optional=True).add_games()
    except LuxError:
        return Source(path, ""), True
    return settings.source, settings.fault is not None


def _stage_database(
    state_dir: Path, plan: Plan, changes: dict[str, Change], last_good: Source | None = None
) -> None:
    own = Notes({k: value for k, value in plan.old_notes.items() if not k.startswith(FAMILY)})
    own.put(CHANGES, changes)
    own.put(LAST_GOOD, last_good.to_json() if last_good else own.get(LAST_GOOD))
    own.dismiss_loss()
    notes = own.as_json() | {FAMILY + key: value for key, value in plan.backup.head.notes.items()}
    file = state_dir / STAGING / database.FILE_NAME
    database.create(file, Contents(notes, plan.backup.games))
    file.chmod(0o640)


def _text(path: Path) -> str | None:
    with suppress(LuxError, OSError):
        return read_text(path) if path.is_file() else None
    return None
