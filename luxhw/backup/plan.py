"""What a restore would change on this board. Its wiring and its limits stay, unless asked for."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from luxhw.backup.file import Backup, Head
from luxhw.backup.maps import Packed, renamed
from luxhw.config.build import ConfigError, build
from luxhw.config.edit import with_settings
from luxhw.config.effects import preferences
from luxhw.config.model import Config
from luxhw.config.settings import CEILINGS, Settings
from luxhw.config.source import Source, look_up, settings_of
from luxhw.engine.guard import GameFault, Guard
from luxhw.engine.installed import installed
from luxhw.engine.record import Record
from luxhw.errors import LuxError, Refused
from luxhw.messages import NOTHING, Message, say, say_count, sentences, verbatim
from luxhw.parents.play_limits import LIMITS
from luxhw.store.contents import Contents, Row
from luxhw.store.notes import FAMILY, Notes

ONLY_IF_ASKED = ("wiring", "limits")
_WIRING = re.compile(r"(forest|arena|web)\.(?!leds\.brightness).*|sound\.device")
_LABELS = {
    "forest.leds.width": say("Width of the forest"),
    "forest.leds.height": say("Height of the forest"),
    "forest.leds.max_milliamps": say("Current limit of the forest (mA)"),
    "forest.leds.brightness": say("Brightness of the forest"),
    "arena.leds.max_milliamps": say("Current limit of the arena (mA)"),
    "arena.leds.brightness": say("Brightness of the arena"),
    "play.language": say("Language"),
    "play.max_brightness": say("Brightest allowed"),
    "sound.volume": say("Volume"),
    "sound.max_volume": say("Loudest allowed"),
    "limits.minutes": say("Play time each day"),
    "limits.bedtime": say("Bedtime"),
    "limits.morning": say("Play again from"),
}


@dataclass(frozen=True)
class Difference:
    key: str
    # Empty for a technical setting, which is shown by its key.
    label: Message
    now: Message
    then: Message


@dataclass(frozen=True)
class Plan:
    # The config and the notes that the board has now.
    old_source: Source
    old_notes: dict[str, Any]
    # With this board's own values in the parts that stay.
    backup: Backup
    config: Config
    remarks: list[Message]
    # Under "settings", "wiring" and "limits", whether or not that part stays.
    differences: dict[str, list[Difference]]


def make_plan(backup: Backup, here: Source, saved: Contents, asked: Collection[str] = ()) -> Plan:
    """Changes nothing. Raises `Refused`."""
    staying, notes = set(ONLY_IF_ASKED) - set(asked), Notes(saved.notes)
    theirs, ours = _working(backup.head), settings_of(here.document().data)
    keys = sorted({*ours, *settings_of(theirs.document().data)})
    now = _values(here, notes, keys)  # this reads the board's maps too
    head = _keeping(backup.head, here, [key for key in keys if _part(key) in staying])
    remarks: list[Message] = []
    try:
        _build(head)
    except ConfigError as error:  # as when a map was drawn for a larger matrix
        unfit = {key.split(".")[0] for each in error.problems for key in (each.key, *each.meant)}
        unfit &= installed().games.keys()
        head = _keeping(head, here, [key for key in keys if key.split(".")[0] in unfit])
        stay = say("The backup's settings for {game} do not suit this board, so yours stay.")
        for game in (installed().games[name] for name in sorted(unfit)):
            remarks.append(stay.filled(game=game.settings.page_heading or game.title))
    source = _working(head)
    their_notes = Notes({FAMILY + key: value for key, value in head.notes.items()})
    offered, then = _values(theirs, their_notes, keys), _values(source, their_notes, keys)
    differences: dict[str, list[Difference]] = {"settings": [], "wiring": [], "limits": []}
    for key, old in now.items():
        new = (offered if _part(key) in staying else then)[key]
        if getattr(old, "text", old) != getattr(new, "text", new):  # a map may have a new name
            label = _LABELS.get(key) or getattr(preferences().get(key), "label", NOTHING)
            difference = Difference(key, label, _shown(key, old), _shown(key, new))
            differences[_part(key)].append(difference)
    if "limits" in staying:
        others = {key: value for key, value in head.notes.items() if key != LIMITS.key}
        own = {LIMITS.key: saved.notes[LIMITS.stored_as]} if LIMITS.stored_as in saved.notes else {}
        head = head.model_copy(update={"notes": others | own})
    config, games = build(source), [_checked(row) for row in backup.games]
    remarks += _about_games(backup.games, games, saved.rows, config)
    return Plan(here, saved.notes, Backup(head, games), config, remarks, differences)


def _part(key: str) -> str:
    if key.startswith("limits.") or key in CEILINGS.values():
        return "limits"
    return "wiring" if _WIRING.fullmatch(key) else "settings"


def _build(head: Head) -> Packed:
    source = Packed(Path("luxhw.toml"), head.config, dict(head.files))
    build(source)
    build(renamed(head, source.path))
    return source


def _working(head: Head) -> Packed:
    try:
        return _build(head)
    except (LuxError, ValueError) as error:
        reason = say(
            "The config in this backup, from luxhw {version}, does not work here. "
            "Upgrade luxhw, or choose another backup.",
            version=head.made_by,
        )
        raise Refused(sentences(reason, verbatim(str(error)))) from None


def _keeping(head: Head, here: Source, keys: list[str]) -> Head:
    """The backup, with this board's values for these keys, and the maps that those name."""
    ours, theirs = here.document().data, Source(here.path, head.config).document().data
    kept = {key: look_up(ours, key) for key in keys}
    maps = {name: text for name, text in here.files.items() if name in kept.values()}
    kept = {key: value for key, value in kept.items() if value != look_up(theirs, key)}
    config = with_settings(head.config, kept) if kept else head.config
    return head.model_copy(update={"config": config, "files": head.files | maps})


def _values(source: Source, notes: Notes, keys: list[str]) -> Mapping[str, Any]:
    """As the board would use them, so a default equals the same value written out."""
    settings = Settings(source, Notes(), has_worked=True).add_games()
    values = {key: look_up(settings.config, key) for key in keys}
    return values | {f"limits.{name}": value for name, value in notes.get(LIMITS)}


def _shown(key: str, value: Any) -> Message:
    if value is None:
        return say("none")
    if key in (*CEILINGS, *CEILINGS.values()):
        return verbatim(f"{value:.0%}")
    if key == "limits.minutes":
        return say("{count} min", count=value)
    text = f"{value:g}" if isinstance(value, float) else str(getattr(value, "name", value))
    return verbatim(text if len(text) <= 40 else f"{text[:40]}…")


def _checked(row: Row) -> Row:
    """Sets aside a game that was damaged before it was backed up, and so could not go on."""
    if row.status == "unfinished" and row.mode in installed().recorded:
        try:
            with Guard(loading=True):
                Record.from_json(row.game().data.get("record")).last_state()
        except GameFault:
            return row._replace(status="set aside")
    return row


def _about_games(
    offered: list[Row], checked: list[Row], here: list[Row], config: Config
) -> Iterator[Message]:
    absent = {*config.waiting, *(row.mode for row in offered)} - installed().recorded.keys()
    for name in map(repr, sorted(absent)):
        yield say("{game} is not installed. Its settings and games will wait for it.", game=name)
    texts = {row.text for row in offered}
    if count := sum(row.text not in texts for row in here):
        yield say_count(
            "One game on this board is not in the backup, and will be taken off.",
            "{count} games on this board are not in the backup, and will be taken off.",
            count,
        )
    if count := sum(new is not old for new, old in zip(checked, offered, strict=True)):
        yield say_count(
            "One game in it is damaged, and is set aside.",
            "{count} games in it are damaged, and are set aside.",
            count,
        )
