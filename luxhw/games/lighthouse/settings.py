"""The config's `[lighthouse]` table."""

from typing import Annotated

from pydantic import AfterValidator, Field

from luxhw.api import Number, Section, Slider, Whole, say
from luxhw.games.lighthouse.rules import DISCS, MAX_NUMBER, Track


def _six_numbers(discs: tuple[int, ...]) -> tuple[int, ...]:
    if len(discs) != DISCS or not all(1 <= number <= MAX_NUMBER for number in discs):
        raise ValueError("Give six numbers from 1 to 9, such as [1, 2, 3, 4, 5, 6].")
    return discs


class Settings(Section):
    page_heading = say("How long Lighthouse shows a disc")

    # A field needs a column of lights, and the widest matrix has 32.
    isle: Annotated[Whole, Field(ge=2, le=31)] = 15
    rock: Annotated[Whole, Field(ge=1, le=30)] = 7
    discs: Annotated[tuple[Whole, ...], AfterValidator(_six_numbers)] = (1, 2, 3, 4, 5, 6)
    exact: bool = True
    step_s: Annotated[Number, Field(ge=0.2, le=2)] = 0.45
    show_s: Annotated[
        Number,
        Field(ge=1, le=10),
        Slider(say("A computer's, or one with no move"), 1, 10, unit=say("s")),
    ] = 2.0

    def track(self) -> Track:
        return Track(self.isle, self.rock, tuple(sorted(self.discs)), self.exact)
