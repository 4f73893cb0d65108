"""What every computer player provides."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from random import Random
from typing import Generic, TypeVar

from luxhw.games.rules import State

StateT = TypeVar("StateT", bound=State)
# Yields at least every half millisecond of a desktop's work, so that the loop can take a press
# in between, and returns the action.
Thought = Generator[None, None, str]


class Bot(ABC, Generic[StateT]):
    def see(self, sight: object) -> None:
        """Takes each `State.sight` that is not None, whoever's turn it was."""

    @abstractmethod
    def think(self, state: StateT) -> Thought:
        """Chooses a legal action. `state` is masked."""


class RandomBot(Bot[StateT]):
    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def think(self, state: StateT) -> Thought:
        yield
        return self._rng.choice(state.legal())


def conclude(thought: Thought) -> str:
    """Thinks to the end, with no pause."""
    while True:
        try:
            next(thought)
        except StopIteration as done:
            return str(done.value)
