"""The one game interface: what the menu, the store, `replay` and `simulate` know of a game."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from random import Random
from typing import Generic

from luxhw.games.bot import Bot, StateT
from luxhw.games.match import Match, never_refused
from luxhw.games.play import Play
from luxhw.games.rules import CHANCE, Json
from luxhw.games.seating import Seating, Strength
from luxhw.games.stage import Stage
from luxhw.light import palette
from luxhw.light.canvas import Cell
from luxhw.light.colour import Colour
from luxhw.light.sprite import Sprite


class Mode(ABC):
    """One entry of a board's menu."""

    # `id` names it in the store and the API; `game` is its folder, and its name in a record.
    id: str
    game: str
    title: str
    # The menu's picture, 12×12.
    icon: Sprite
    # Empty where the board need not know: the menu then skips that question.
    players: range = range(0)
    difficulties: tuple[str, ...] = ()

    def check(self, stage: Stage) -> None:
        """Raises `SettingError` for settings or a map that cannot be played on this stage."""

    def misfit(self, stage: Stage) -> str | None:
        """Why the menu must leave this out here, with the cure."""
        return None

    def seat_colours(self, stage: Stage) -> Sequence[tuple[str, Colour]]:
        """Each seat's name and colour."""
        return palette.SEATS

    def home(self, stage: Stage) -> Iterable[Cell]:
        """The cells that blink when a press does not wake the board."""
        xs, ys = (range((side - 1) // 2 - 1, side // 2 + 2) for side in (stage.width, stage.height))
        return [(x, y) for x in xs for y in ys]

    @abstractmethod
    def begin(self, stage: Stage, seating: Seating, now: float) -> Play: ...

    @abstractmethod
    def resume(self, stage: Stage, saved: Json, now: float) -> Play:
        """Goes on from a `Play.saved`. Raises `Refused` if it no longer fits the stage."""


class Game(Mode, Generic[StateT]):
    """A mode in which the board runs the whole game, and keeps its record."""

    @abstractmethod
    def start(self, setup: Json) -> StateT:
        """The state before any action. Validates with a `Setup` model, and lets that raise."""

    @abstractmethod
    def deal(self, stage: Stage, seating: Seating) -> Json:
        """A new game's set-up."""

    def chance(self, state: StateT, stage: Stage, seating: Seating) -> str:
        """Draws the chance action that is due."""
        raise NotImplementedError

    @abstractmethod
    def bot(self, strength: Strength, seat: int, rng: Random) -> Bot[StateT]: ...

    @abstractmethod
    def table(self, stage: Stage, match: Match[StateT], now: float) -> Play:
        """Lights and keys for `match`. Raises `Refused` if it does not fit the stage."""

    def is_final(self, before: StateT, action: str, after: StateT) -> bool:
        """Whether undo stops at this action, because it showed something new."""
        return before.to_act == CHANCE

    def view(self, state: StateT) -> Json:
        """All that the page draws of a state, live or in a finished game. Holds no secret."""
        return state.report()

    def begin(self, stage: Stage, seating: Seating, now: float) -> Play:
        return self.table(stage, Match(self, self.deal(stage, seating), seating, stage.rng), now)

    def resume(self, stage: Stage, saved: Json, now: float) -> Play:
        record = saved["record"]
        match = Match(self, record["setup"], Seating.from_json(saved["seating"]), stage.rng)
        with never_refused():
            for action in record["actions"]:
                match.apply(action)
        return self.table(stage, match, now)
