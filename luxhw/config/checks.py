"""Checks across settings, such as for pins that clash or a map that does not fit."""

from collections.abc import Iterator
from random import Random

from luxhw.config.model import Config
from luxhw.engine.installed import installed
from luxhw.errors import SettingError
from luxhw.hardware import checks as hardware
from luxhw.hardware.speaker import soundcards
from luxhw.light import wiring


def problems(config: Config) -> Iterator[SettingError]:
    if not config.boards():
        yield SettingError("forest.enabled", "Both boards are off. Set one to enabled = true.")
    for board in config.boards():
        yield from hardware.problems(config.board(board))
        yield from wiring.problems(config.matrix(board), f"{board}.leds")
    yield from soundcards.problems(config.sound, config.forest)


def game_problems(config: Config) -> Iterator[tuple[str, SettingError]]:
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
