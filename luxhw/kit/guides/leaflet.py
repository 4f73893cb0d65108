"""The layout of a guide: a banner, and two columns of illustrated paragraphs.

In a column's text, `# Title` begins a topic and `[sign]` a paragraph. The sign is a button's
colour, a key, the name of a picture, `lights` for the snapshot, or nothing.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from luxhw.kit.lights import draw_lights
from luxhw.kit.pages import PLAIN, Part, Room
from luxhw.kit.pen import BOLD, SOFT, Line, Pen, tint
from luxhw.kit.symbols import BUTTONS, button, key_cap
from luxhw.light.canvas import Canvas

_BANNER_MM = 35.0
_GAP_MM = 8.0
_SIGN_MM = 10.0
_LIGHTS_MM = 50.0
_BLOCKS = re.compile(r"^ *(?:# (.*)|\[(\S*)\] )", re.MULTILINE)


@dataclass(frozen=True)
class Leaflet:
    title: str
    aim: str
    credit: str
    colour: str
    pictures: Sequence[str]
    columns: tuple[str, str]
    type_pt: float
    lights: Canvas | None = None

    def part(self) -> Part:
        title, making = f"{self.title} guide", "The rules and the controls, on one page."
        return Part(title, PLAIN, self.pictures[0], making, [self._page], headed=False)

    def _page(self, pen: Pen, room: Room) -> None:
        pen.box(0, 0, room.width, _BANNER_MM, tint(self.colour, 0.2), r=5)
        pen.text(self.title, 6, 10, 28, BOLD, align="left")
        pen.prose(self.aim, 6, 17.5, room.width - 88, 9.5)
        for picture, inset, size in zip(self.pictures, (19, 47, 69), (29, 24, 18), strict=True):
            pen.picture(picture, room.width - inset, _BANNER_MM - 3 - size / 2, size)
        width = (room.width - _GAP_MM) / 2
        for index, text in enumerate(self.columns):
            with pen.at(index * (width + _GAP_MM), _BANNER_MM):
                self._column(pen, text, width)
        pen.text(self.credit, room.width / 2, room.height - 1.5, 7, colour=SOFT, room_mm=room.width)

    def _column(self, pen: Pen, text: str, width: float) -> None:
        blocks, y = _BLOCKS.split(text)[1:], 0.0
        for title, sign, words in zip(blocks[::3], blocks[1::3], blocks[2::3], strict=True):
            if title:
                pen.text(title, 0, y + 6, 12, BOLD, self.colour, "left")
                pen.rule(0, y + 9.5, width, y + 9.5, Line(tint(self.colour, 0.5), 0.4))
                y += 11.5
            elif sign == "lights" and self.lights:
                draw_lights(pen, self.lights, width / 2, y + _LIGHTS_MM / 2, _LIGHTS_MM)
                y = pen.prose(words, 0, y + _LIGHTS_MM + 2, width, self.type_pt) + 2
            elif sign:
                _sign(pen, sign, _SIGN_MM / 2, y + 4.4)
                indent = _SIGN_MM + 2.5
                y = max(pen.prose(words, indent, y, width - indent, self.type_pt), y + 8.6) + 2
            else:
                y = pen.prose(words, 0, y, width, self.type_pt) + 2


def _sign(pen: Pen, sign: str, x: float, y: float) -> None:
    if sign in BUTTONS:
        button(pen, sign, x, y, 4)
    elif len(sign) == 1:
        key_cap(pen, sign, x, y)
    else:
        pen.picture(sign, x, y, _SIGN_MM)
