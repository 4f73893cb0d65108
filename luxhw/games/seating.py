"""Who plays a game, and how hard it is."""

from dataclasses import dataclass
from typing import Literal

from luxhw.games.rules import Json

Strength = Literal["ordinary", "strong"]
# Random play is only a yardstick for `luxhw simulate`.
Player = Literal["human", "random"] | Strength
MAX_NAME_LENGTH = 24


@dataclass(frozen=True)
class Seating:
    players: tuple[Player, ...] = ()
    difficulty: str = "normal"
    # Typed on the page. A seat with none goes by its colour.
    names: tuple[str, ...] = ()

    def is_human(self, seat: object) -> bool:
        return isinstance(seat, int) and self.players[seat - 1] == "human"

    def to_json(self) -> Json:
        return {
            "players": list(self.players),
            "difficulty": self.difficulty,
            "names": list(self.names),
        }

    @classmethod
    def from_json(cls, data: Json) -> "Seating":
        return cls(tuple(data["players"]), data["difficulty"], tuple(data["names"]))
