"""Each board's keys, and what they mean outside a game."""

from collections.abc import Mapping
from dataclasses import dataclass

from luxhw.light.canvas import Cell
from luxhw.light.colour import WHITE, Colour
from luxhw.light.palette import BUTTONS

MENU_HOLD_S = 2.0


@dataclass(frozen=True)
class Layout:
    # Each key, and the way from the matrix's centre to where its press lights up.
    keys: Mapping[str, Cell]
    wake: tuple[str, ...]
    menu: str
    previous: str
    next: str
    accept: str
    back: str
    # Held at power-on.
    selftest: str

    def colour(self, key: str) -> Colour:
        return BUTTONS.get(key, WHITE)


_DIAMOND = {"green": (0, -1), "red": (-1, 0), "black": (0, 1), "blue": (1, 0)}
_KEYPAD = {
    **{"1": (-1, -1), "2": (0, -1), "3": (1, -1), "A": (1, -1)},
    **{"4": (-1, 0), "5": (0, 0), "6": (1, 0), "B": (1, 0)},
    **{"7": (-1, 1), "8": (0, 1), "9": (1, 1), "C": (1, 0)},
    **{"*": (-1, 1), "0": (0, 1), "#": (1, 1), "D": (1, 1)},
}

LAYOUTS = {
    "forest": Layout(
        _DIAMOND,
        wake=("green",),
        menu="green",
        previous="red",
        next="blue",
        accept="green",
        back="black",
        selftest="black",
    ),
    "arena": Layout(
        _KEYPAD,
        wake=tuple(_KEYPAD),
        menu="0",
        previous="4",
        next="6",
        accept="5",
        back="*",
        selftest="*",
    ),
}
