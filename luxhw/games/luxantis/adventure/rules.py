"""The plain rules, as a chapter's twists change them."""

from dataclasses import dataclass, replace
from typing import Any, Self

from pydantic import Field

from luxhw.api import Cell, Setup, parse_cell
from luxhw.games.luxantis.adventure.chapters import CHAPTERS, RULES, Rules
from luxhw.games.luxantis.forest import CLEARING, MOVE_STEPS
from luxhw.games.luxantis.pattern import Pattern
from luxhw.games.luxantis.rules import LuxantisState, PawnsState


class AdventureSetup(Setup):
    chapter: int = Field(ge=1, le=len(CHAPTERS))
    pawns: bool


@dataclass(frozen=True)
class AdventureState(LuxantisState):
    chapter: int = 1
    white: Pattern = frozenset()
    # Where the wanderer has yet to go.
    way: tuple[Cell, ...] = ()
    vortices: int = 0

    @property
    def rules(self) -> Rules:
        return RULES[self.chapter - 1]

    @property
    def steps(self) -> int:
        bonus = MOVE_STEPS if self.figures[self.seat - 1] in self.white else self.rules.blue_steps
        return {"move": self.rules.move_steps, "step": bonus}.get(self.phase, 0)

    @property
    def wanderer(self) -> tuple[Cell, ...]:
        """The cells that it covers, tail first. The next roll turns them red."""
        return self.way[: self.rules.stride]

    def is_foggy(self, cell: Cell) -> bool:
        """Fog lies on half of the forest, and each vortex moves it a quarter turn clockwise."""
        x, y = 2 * cell[0] + 1 - self.forest.width, 2 * cell[1] + 1 - self.forest.height
        return bool(self.rules.in_fog) and (-x, -y, x, y)[self.vortices % 4] > 0

    def catching(self, face: str) -> Pattern:
        """The red lights that this face wakes."""
        foggy = filter(self.is_foggy, self.red if face in self.rules.in_fog else ())
        return self.red if face in self.rules.catching else frozenset(foggy)

    def _vortex(self, names: list[str]) -> Self:
        red, _, rest = " ".join(names).partition("/")
        white, _, way = map(str.split, rest.partition("/"))
        # The plain rule also checks that the other cells are paths.
        after, lit, _ = map(super()._vortex, (red.split(), white, list(dict.fromkeys(way))))
        cells = tuple(filter(None, map(parse_cell, way)))
        return replace(after, white=lit.red - after.red, way=cells, vortices=self.vortices + 1)

    def _roll(self, face: str) -> Self:
        red, way = self.red.union(self.wanderer) - self.white, self.way[self.rules.stride :]
        woken = replace(self, red=red).catching(face)
        figures = tuple(CLEARING if place in woken else place for place in self.figures)
        return LuxantisState._roll(replace(self, red=red, way=way, figures=figures), face)

    def masked(self) -> Self:
        """A figure that is offered steps has just seen the light under it."""
        seen = {self.figures[self.seat - 1]} if self.phase == "step" else set()
        return replace(super().masked(), white=self.white & seen, way=self.wanderer)

    def sight(self, action: str) -> Any:
        """The red lights, and the white ones if they show too."""
        if action == "roll blue" or action.startswith("vortex"):
            return self.red, self.white
        return (self.red, None) if self.catching(action.removeprefix("roll ")) else None


@dataclass(frozen=True)
class AdventurePawnsState(PawnsState, AdventureState): ...
