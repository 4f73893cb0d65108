"""Checks a source and builds its `Config`, or reports all of its mistakes at once."""

from collections.abc import Iterable, Iterator
from random import Random
from typing import Any

from pydantic import ValidationError

from luxhw.config.document import MAX_PROBLEMS, Document, Mistake
from luxhw.config.explain import explain, key_of, may_be_a_game, unknown_key
from luxhw.config.model import TABLES, Config
from luxhw.config.source import Source
from luxhw.engine.installed import installed
from luxhw.engine.play import SectionT
from luxhw.errors import LuxError, SettingError
from luxhw.hardware.speaker import soundcards
from luxhw.light import wiring
from luxhw.messages import say


class ConfigError(LuxError):
    def __init__(self, source: Source, problems: Iterable[Mistake]) -> None:
        path = source.path
        self.problems = sorted(set(problems), key=lambda p: (p.line or 0, p.key, p.message))
        lines = [
            f"{path}{f':{p.line}' if p.line else ''}: "
            + ": ".join(_clipped(part) for part in (p.key, p.message) if part)
            for p in self.problems[:MAX_PROBLEMS]
        ]
        if len(self.problems) > MAX_PROBLEMS:
            lines.append(f"{path}: has more mistakes than these {MAX_PROBLEMS}. Mend them first.")
        if changed := [key for key in source.values if source.changes[key].config]:
            lines.append(
                f"{path}: the page has changed {', '.join(changed)}. "
                "To undo that, run: sudo luxhw reset-settings"
            )
        super().__init__("\n".join(lines))


def _clipped(text: str) -> str:
    """Shortens a message, which may quote a line as long as the file."""
    return text if len(text) <= 500 else f"{text[:200]}...{text[-200:]}"


def build(source: Source) -> Config:
    """Raises `ConfigError`."""
    document = source.document()
    config = _without_games(source, document)
    with_games = _with_games(config or Config(), source, document)
    problems = document.problems
    if config and document.whole:
        # Bad values were replaced by their defaults. Hide the errors that follow from those.
        spoilt = {key for problem in problems for key in (problem.key, *problem.meant)}
        resized = any(key.endswith((".width", ".height")) for key in spoilt)
        errors = [*_board_problems(with_games), *(e for _, e in _game_problems(with_games))]
        problems += [
            _mistake(document, error)
            for error in errors
            if spoilt.isdisjoint((error.key, *error.others))
            and not (resized and "map" in error.key)
        ]
    if problems:
        raise ConfigError(source, problems)
    return with_games


def build_own_tables(source: Source) -> Config:
    """For a source that has worked before. It imports no game. Raises `ConfigError`."""
    document = source.document()
    if not (config := _without_games(source, document)) or document.problems:
        raise ConfigError(source, document.problems)
    return config


def with_usable_games(config: Config, source: Source) -> Config:
    """Adds the games' tables, and gives up each game whose table is wrong."""
    document = source.document()
    config = _with_games(config, source, document)
    wrong = [(each.key.partition(".")[0], each.key, each.message) for each in document.problems]
    wrong += [(name, error.key, str(error)) for name, error in _game_problems(config)]
    waiting = dict.fromkeys(config.waiting)
    for name, key, message in wrong:
        if name in installed().games:
            cure = say("Correct {path}, then restart luxhw.", path=str(source.path))
            installed().leave_out(name, f"{key}: {message}", cure)
        elif name not in installed().unusable:
            waiting[name] = None
    return config.model_copy(update={"waiting": tuple(waiting)})


def _board_problems(config: Config) -> Iterator[SettingError]:
    """Those that no single setting shows, such as pins that clash."""
    from luxhw.hardware import checks  # the first light does not wait for this import

    if not config.boards():
        yield SettingError("forest.enabled", "Both boards are off. Set one to enabled = true.")
    for board in config.boards():
        yield from checks.problems(config.board(board))
        yield from wiring.problems(config.matrix(board), f"{board}.leds")
    yield from soundcards.problems(config.sound, config.forest)


def _game_problems(config: Config) -> Iterator[tuple[str, SettingError]]:
    """Each game's own objections, with its id. A game that crashes here is left out."""
    for board in config.boards():
        context = config.context(board, Random(0))
        for name, game in installed().games.items():
            with installed().trying(name):
                for mode in game.modes():
                    if set(mode.keys) <= set(config.keys_of(board)):
                        try:
                            mode.check(context)
                        except SettingError as error:
                            yield name, error
                        else:
                            mode.why_unplayable(context)


def _without_games(source: Source, document: Document) -> Config | None:
    own = {name: table for name, table in document.data.items() if name in TABLES}
    return _validate(Config, "", own, source, document)


def _with_games(config: Config, source: Source, document: Document) -> Config:
    found, games, waiting = installed(), {}, list[str]()
    for name, game in found.games.items():
        with found.trying(name):
            table = document.data.get(name, {})
            games[name] = _validate(game.settings, name, table, source, document) or game.settings()
    for name, table in document.data.items():
        if name in TABLES or name in found.games or name in found.unusable:
            continue
        if source.in_file(name) is None:  # only stored changes name it, and they wait for its game
            continue
        if len(waiting) < MAX_PROBLEMS and may_be_a_game(name, table):
            waiting.append(name)
        elif len(document.problems) <= MAX_PROBLEMS:
            document.problems.append(_mistake(document, unknown_key(name)))
    return config.model_copy(update={"games": games, "waiting": tuple(waiting)})


def _validate(
    kind: type[SectionT], name: str, table: Any, source: Source, document: Document
) -> SectionT | None:
    """Notes each bad key in `document` and drops it, until the rest is valid."""
    while True:
        try:
            return kind.model_validate(table, context={"read": source.file})
        except ValidationError as invalid:
            errors = invalid.errors()
        by_key = {key_of(error, name): error for error in reversed(errors)}
        for key in sorted(by_key, key=lambda key: document.line_of(key) or 0)[: MAX_PROBLEMS + 1]:
            document.problems.append(_mistake(document, explain(by_key[key], name)))
        if not sum(_drop(table, error["loc"]) for error in errors):
            return None


def _mistake(document: Document, error: SettingError) -> Mistake:
    return Mistake(document.line_of(error.key), error.key, str(error), error.others)


def _drop(table: dict[str, Any], place: tuple[int | str, ...]) -> bool:
    if not place or place[0] not in table:
        return False
    name = str(place[0])
    if not (isinstance(table[name], dict) and _drop(table[name], place[1:])):
        del table[name]
    return True
