"""The whole config. Each part of the program declares its own table."""

from importlib import import_module
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from luxhw.fields import AnyCase, Number, Section, Whole
from luxhw.games import GAMES
from luxhw.games.stage import Stage
from luxhw.hardware.arduino.settings import Arena
from luxhw.hardware.settings import Forest
from luxhw.light.settings import Matrix

BOARDS = ("forest", "arena")


class PlaySettings(Section):
    palette: Annotated[Literal["standard", "colourblind"], AnyCase] = "standard"
    # Any less, and the board would fall asleep on the way to its menu.
    sleep_minutes: Annotated[Number, Field(ge=0.1, le=24 * 60)] = 15.0
    fps: Annotated[Whole, Field(ge=10, le=120)] = 60


class Web(Section):
    enabled: bool = True
    port: Annotated[Whole, Field(ge=0, le=65535)] = 8080
    # "home" opens the page to paired devices on the home network.
    network: Annotated[Literal["loopback", "home"], AnyCase] = "loopback"
    # Names that the page answers to, besides its addresses and this machine's own name.
    hosts: tuple[str, ...] = ()


class Config(Section):
    """Build one with `luxhw.config.load`, which adds a table for each game."""

    forest: Forest = Forest.model_construct()
    arena: Arena = Arena.model_construct()
    play: PlaySettings = PlaySettings.model_construct()
    web: Web = Web.model_construct()

    def boards(self) -> list[str]:
        return [name for name in BOARDS if getattr(self, name).enabled]

    def matrix(self, board: str) -> Matrix:
        return self.forest.leds if board == "forest" else self.arena.leds

    def stage(self, board: str, rng: Random) -> Stage:
        matrix = self.matrix(board)
        sections = [getattr(self, name) for name in GAMES]
        return Stage(matrix.width, matrix.height, rng, sections, self.play.palette == "colourblind")


def _game_table(name: str) -> Any:
    settings = import_module(f"luxhw.games.{name}.settings").Settings
    return settings, settings.model_construct()


ConfigFile: type[Config] = create_model(
    "ConfigFile", __base__=Config, **{name: _game_table(name) for name in GAMES}
)
