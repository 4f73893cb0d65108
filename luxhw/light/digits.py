"""Numerals, three pixels wide and five high."""

from luxhw.light.canvas import Canvas, Cell
from luxhw.light.colour import Colour

WIDTH, HEIGHT = 3, 5

_ROWS = (
    "### .#. ### ### #.# ### ### ### ### ###",
    "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.#",
    "#.# .#. ### .## ### ### ### .#. ### ###",
    "#.# .#. #.. ..# ..# ..# #.# .#. #.# ..#",
    "### ### ### ### ..# ### ### .#. ### ###",
)


def number_width(number: int | str, scale: int = 1) -> int:
    return (len(str(number)) * (WIDTH + 1) - 1) * scale


def draw_number(
    canvas: Canvas, number: int | str, at: Cell, colour: Colour, scale: int = 1
) -> None:
    left, top = at
    for place, digit in enumerate(str(number)):
        start = int(digit) * (WIDTH + 1)
        for y, row in enumerate(_ROWS):
            for x, mark in enumerate(row[start : start + WIDTH], place * (WIDTH + 1)):
                if mark == "#":
                    canvas.box(left + x * scale, top + y * scale, scale, scale, colour)
