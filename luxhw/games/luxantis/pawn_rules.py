"""The rules with real pawns, which the board cannot see. The players tell it what they find."""

from dataclasses import dataclass, replace
from typing import Self

from luxhw.api import Refused, say
from luxhw.games.luxantis.forest import CLEARING
from luxhw.games.luxantis.rules import LuxantisState, LuxantisSummary
from luxhw.games.luxantis.settings import FACES


@dataclass(frozen=True)
class PawnsState(LuxantisState):
    """A figure is on the object that it found last turn, and otherwise counts as in the clearing.

    So the shared rules cover new cards for it, and leave red and blue rolls to the players.
    """

    # Whether the seat has found an object in this turn.
    has_found: bool = False

    def legal(self) -> list[str]:
        if self.phase != "move":
            return super().legal()
        return ["moved", *(f"find {letter}" for letter in sorted(self.castle.needs))]

    def apply(self, action: str) -> Self:
        match self.phase, action.split(" "):
            case "move", ["moved"]:
                state = self if self.has_found else self._with_figure_on(CLEARING)
                return replace(state, phase="roll", has_found=False)
            case "move", ["find", letter] if letter in self.castle.needs:
                state = self._with_figure_on(self.forest.objects[letter])
                return replace(state, has_found=True)._settle(self.castle)
            case "move", ["find", _]:
                raise Refused(say("No creature wants that object now."))
            case "move", _:
                raise Refused(say("Move a pawn. Then give moved, or find and an object's letter."))
            # Only now, so that even the last find can be taken back.
            case "roll", ["roll", face] if face in FACES and not self.castle.creatures:
                return replace(self, phase="won")
        return super().apply(action)

    def summary(self) -> LuxantisSummary:
        return {**super().summary(), "figures": []}

    def picture(self) -> str:
        return self.castle.picture()
