"""One game being played: its record, its state, its computer players, and undo."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import TYPE_CHECKING, Generic

from luxhw.errors import Refused
from luxhw.games.bot import Bot, RandomBot, StateT, Thought
from luxhw.games.rules import Json
from luxhw.games.seating import Seating

if TYPE_CHECKING:
    from luxhw.games.game import Game

RECORD_FORMAT = 1


@contextmanager
def never_refused() -> Iterator[None]:
    """An illegal action from a saved record, chance or a bot is a fault, and no player's slip."""
    try:
        yield
    except Refused as refusal:
        raise ValueError(f"An action that nobody typed is illegal: {refusal}") from refusal


class Match(Generic[StateT]):
    def __init__(self, game: "Game[StateT]", setup: Json, seating: Seating, rng: Random) -> None:
        self.game = game
        self.setup = setup
        self.seating = seating
        self.actions: list[str] = []
        self.state = game.start(setup)
        # The state before the last action, unless that was just undone.
        self.previous: StateT | None = None
        self._undoable: list[StateT] = []
        self._bots: dict[object, Bot[StateT]] = {}
        for seat, player in enumerate(seating.players, 1):
            # A generator each, so that a bot's thinking never shifts the dice.
            own = Random(rng.getrandbits(64))
            if player == "random":
                self._bots[seat] = RandomBot(own)
            elif player != "human":
                self._bots[seat] = game.bot(player, seat, own)

    def apply(self, action: str) -> None:
        before = self.state
        after = before.apply(action)
        self.previous, self.state = before, after
        self.actions.append(action)
        if before.to_act in self._bots or self.game.is_final(before, action, after):
            self._undoable.clear()
        else:
            self._undoable.append(before)
        if self._bots and (sight := after.sight(action)) is not None:
            for bot in self._bots.values():
                bot.see(sight)

    @property
    def can_undo(self) -> bool:
        return bool(self._undoable) and self.state.to_act is not None

    def undo(self) -> None:
        if not self.can_undo:
            raise Refused("There is nothing to take back.")
        self.previous, self.state = None, self._undoable.pop()
        self.actions.pop()

    @property
    def bot_to_act(self) -> bool:
        return self.state.to_act in self._bots

    def think(self) -> Thought:
        return self._bots[self.state.to_act].think(self.state.masked())

    def record(self) -> Json:
        return {
            "format": RECORD_FORMAT,
            "game": self.game.game,
            "setup": self.setup,
            "actions": list(self.actions),
        }
