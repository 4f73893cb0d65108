"""What every game's rules provide. A state depends on its record, and on nothing else."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Final, Literal, Self

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]
CHANCE: Final = "chance"
# A seat, counted from 1; or chance; or nobody, once the game is over.
Actor = int | Literal["chance"] | None


class Setup(BaseModel):
    """The base of a record's set-up. Its validators raise `ValueError` with a plain sentence."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)


class State(ABC):
    """A game at one moment. Immutable."""

    @property
    @abstractmethod
    def to_act(self) -> Actor: ...

    @property
    @abstractmethod
    def winners(self) -> tuple[int, ...] | None:
        """Sorted seats, empty if all have lost, and None before the end."""

    @abstractmethod
    def legal(self) -> Sequence[str]:
        """Each action that the seat may take, once. Empty for chance and when over."""

    @abstractmethod
    def apply(self, action: str) -> Self:
        """The state after `action`, which may be any text. Raises `Refused` with the reason."""

    @abstractmethod
    def summary(self) -> Json:
        """The game's own keys in `luxhw replay --json`. Holds no secret."""

    @abstractmethod
    def picture(self) -> str:
        """The board as text, for `luxhw replay`."""

    @abstractmethod
    def masked(self) -> Self:
        """This state with all that players cannot see blanked out. Bots get nothing else."""

    def sight(self, action: str) -> object | None:
        """What the players were shown, for a moment, as `action` led to this state."""
        return None

    def report(self) -> Json:
        winners = self.winners
        return {
            "to_act": self.to_act,
            "legal": list(self.legal()),
            "winners": None if winners is None else list(winners),
            **self.summary(),
        }
