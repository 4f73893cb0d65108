"""The one owner of the settings: each one's value, where that came from, and how it changes."""

import logging
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from luxhw import places
from luxhw.config.build import ConfigError, build, build_own_tables, with_usable_games
from luxhw.config.effects import Effect, effect_of, preferences
from luxhw.config.explain import explain
from luxhw.config.model import Config
from luxhw.config.source import Source, look_up
from luxhw.engine.play import SectionT
from luxhw.errors import LuxError, Problem, SettingError
from luxhw.messages import say
from luxhw.store.known import CHANGES, LAST_GOOD
from luxhw.store.notes import Notes

log = logging.getLogger(__name__)

# Each level, and the setting that it never passes.
CEILINGS = {
    "forest.leds.brightness": "play.max_brightness",
    "arena.leds.brightness": "play.max_brightness",
    "sound.volume": "sound.max_volume",
}
Adapt = Callable[[Config], Config]


@dataclass(frozen=True)
class Setting:
    value: Any
    origin: Literal["default", "file", "changed", "ceiling"]
    effect: Effect


class Settings:
    """A config's `source` under the changes in `notes`. `config` is what the boards use.

    A source that `has_worked` gets its games only in `add_games`, so that the first light need not
    wait for them. `adapt` is the demo's way to mock the hardware. Raises `ConfigError`.
    """

    def __init__(
        self, source: Source, notes: Notes, adapt: Adapt | None = None, has_worked: bool = False
    ) -> None:
        stored = notes.get(CHANGES)
        self.source, self._notes = source.under(stored), notes
        # Why the file is not in use, if the last good config stands in for it.
        self.fault: LuxError | None = None
        self.watchers: list[Callable[[], None]] = []
        self._adapt = adapt or (lambda config: config)
        self._previews: dict[str, Any] = {}
        known = has_worked or self.source.is_as_earlier()
        self._use(self._adapt(self._built(build_own_tables if known else build)))
        # Editing a setting in the file drops its stored change, even if the edit is undone later.
        ended = [key for key, change in stored.items() if source.has_ended(key, change)]
        if ended and not has_worked:
            notes.put(CHANGES, _without(stored, ended))

    @classmethod
    def open(
        cls,
        path: Path | None,
        notes: Notes,
        adapt: Adapt | None = None,
        *,
        quick: bool = False,
        optional: bool = False,
    ) -> "Settings":
        """From the file, or if that is broken from the last good config. Call `add_games` next.

        Only the daemon may be `quick`: it trusts the store's copy of an unchanged file.
        A file that is `optional`, as the installed one is, need not exist.
        """
        where, good = (path or places.CONFIG).absolute(), notes.get(LAST_GOOD) or {}
        can_fall_back = good.get("path") == str(where) and not adapt
        try:
            source = Source(where, "")
            if where.exists() or (path and not optional):
                source = Source.read(path or where, good if quick else None)
            # A power cut can empty the file. The defaults' current limit may be too high.
            if can_fall_back and good["text"] and not source.text:
                cure = "For the defaults, put a lone # in it."
                raise LuxError(f"{where}: is missing or empty. {cure}")
            settings = cls(source, notes, adapt)
            settings.source.path = where
            return settings
        except LuxError as error:
            if can_fall_back:
                with suppress(LuxError):
                    settings = cls(Source.from_json(good), notes, has_worked=True)
                    settings.fault = error
                    return settings
            raise

    def add_games(self) -> "Settings":
        """Never fails. If a table has stopped suiting its game, only that game is left out."""
        if not self.config.games:
            try:
                self._use(self._adapt(self._built(build)))
            except ConfigError:
                self._use(with_usable_games(self._uncapped, self.source))
        return self

    def __getitem__(self, key: str) -> Setting:
        """A setting by its dotted key. Previews do not count."""
        value = look_up(self._kept, key)
        effect = effect_of(key, value)
        if value != look_up(self._uncapped, key):
            return Setting(value, "ceiling", effect)
        if key in self.source.changes:
            return Setting(value, "changed", effect)
        return Setting(value, "default" if self.source.in_file(key) is None else "file", effect)

    def values(self) -> dict[str, Any]:
        """The settings that apply at once, without any preview."""
        return {key: look_up(self._kept, key) for key in preferences()}

    def warnings(self) -> Iterable[Problem]:
        if self.fault:
            yield Problem(
                say("THE CONFIG IS BROKEN, so the last one that worked is in use."),
                say("Put this right, then restart luxhw: {fault}", fault=str(self.fault)),
                "config",
            )

    def change(self, values: Mapping[str, Any]) -> None:
        """Applies and keeps all or none. A level stops at its ceiling. Raises `SettingError`."""
        for key in values.keys() - preferences().keys():
            raise SettingError(key, f"Only these change while running: {', '.join(preferences())}.")
        wanted = with_values(self._kept, values)
        kept = _capped(wanted)
        # A level that a ceiling has lowered must not jump back when the ceiling is raised.
        lowered = [
            level
            for level, ceiling in CEILINGS.items()
            if ceiling in values and look_up(kept, level) != look_up(self._uncapped, level)
        ]
        new = {key: look_up(kept, key) for key in (*values, *lowered)}
        self.source = self._keep(new)
        self._previews = {key: v for key, v in self._previews.items() if key not in values}
        self._use(with_values(self._uncapped, new))

    def change_at_restart(self, values: Mapping[str, Any]) -> None:
        """Checks and keeps them. None means the default. Raises `LuxError`."""
        for key in self.source.needing_root(values):
            raise SettingError(key, f"Only root may change {key}, in {self.source.path}.")
        build(self.source.changed(values))
        self._keep(values)

    def preview(self, key: str, value: Any) -> None:
        """Tries a value without keeping it. None ends the preview, and so does a change."""
        self._previews = {k: v for k, v in (self._previews | {key: value}).items() if v is not None}
        self._use(self._uncapped)

    def mark_as_good(self) -> None:
        """Keeps the source, to fall back on."""
        if not self.fault:
            self._notes.put(LAST_GOOD, self.source.to_json())

    def _keep(self, values: Mapping[str, Any]) -> Source:
        """Stores only these keys. The others may be an absent game's, or another config's."""
        source = self.source.changed(values)
        new = {key: source.changes[key] for key in values if key in source.changes}
        self._notes.put(CHANGES, _without(self._notes.get(CHANGES), values) | new)
        return source

    def _use(self, config: Config) -> None:
        self._uncapped, self._kept = config, _capped(config)
        self.config = _capped(with_values(self._kept, self._previews))
        for watcher in self.watchers:
            watcher()

    def _built(self, how: Callable[[Source], Config]) -> Config:
        """Leaves out any preference that no longer suits, as after an upgrade of its game."""
        try:
            return how(self.source)
        except ConfigError as error:
            blamed = tuple(f"{key}." for each in error.problems for key in (each.key, *each.meant))
            changes = self.source.changes
            unfit = [k for k in changes if not changes[k].config and f"{k}.".startswith(blamed)]
            if not unfit:
                raise
        log.warning("The saved %s does not suit this config, and is unused.", ", ".join(unfit))
        self.source = replace(self.source, changes=_without(changes, unfit))
        return self._built(how)


def _without(changes: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Any]:
    return {key: change for key, change in changes.items() if key not in keys}


def _capped(config: Config) -> Config:
    for level, ceiling in CEILINGS.items():
        if look_up(config, level) > (most := look_up(config, ceiling)):
            config = with_values(config, {level: most})
    return config


def with_values(config: Config, values: Mapping[str, Any]) -> Config:
    """A copy with these dotted keys set. Raises `SettingError`."""
    for key, value in values.items():
        table = key.partition(".")[0]
        if table in config.games:
            section = _with(config.games[table], key.split("."), 1, value)
            config = config.model_copy(update={"games": config.games | {table: section}})
        else:
            config = _with(config, key.split("."), 0, value)
    return config


def _with(section: SectionT, path: list[str], depth: int, value: Any) -> SectionT:
    """A copy with one value changed, validated again. `section` is the table at `path[:depth]`."""
    name = path[depth]
    if depth + 1 < len(path):
        value = _with(getattr(section, name), path, depth + 1, value)
    try:
        return section.model_validate(vars(section) | {name: value})
    except ValidationError as error:
        raise explain(error.errors()[0], ".".join(path[:depth])) from error
