"""What a game is told about the board that it plays on."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from luxhw.fields import Section

SectionT = TypeVar("SectionT", bound=Section)


@dataclass
class Stage:
    """Parents change settings in mid-game, so read them when needed and keep no copy."""

    width: int
    height: int
    rng: Random
    sections: Sequence[Section]
    colourblind: bool = False

    def settings(self, kind: type[SectionT]) -> SectionT:
        # Not `isinstance`, which is slow on a model, and scenes ask in every frame.
        for section in self.sections:
            if type(section) is kind:
                return section
        raise LookupError(kind)
