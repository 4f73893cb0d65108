"""The first page: what to print on what, and how to put it together."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from luxhw.config.model import Config
from luxhw.kit.pages import CARD, PLAIN, TRACING, Part, Room, subheading
from luxhw.kit.pen import BOLD, CREAM, CUT, DUSK, FOLD, GOLD, SOFT, WHITE, Line, Pen
from luxhw.kit.symbols import sparkle

_BANNER_MM = 62.0
_STOCKS = {
    TRACING: "90 g/m² or more, so that it feeds well",
    CARD: "160 to 200 g/m²",
    PLAIN: "to keep by the board",
}
_PARADE = (
    ("creature-wolf", -76, 25),
    ("creature-toad", -52, 20),
    ("creature-troll", -29, 24),
    ("castle", 0, 34),
    ("hero-1", 24, 19),
    ("hero-2", 35, 19),
    ("hero-3", 46, 19),
    ("hero-4", 57, 19),
    ("lighthouse", 77, 30),
)


def cover(config: Config, paper: str, parts: Sequence[Part]) -> Part:
    page = partial(_page, config, paper, parts)
    return Part("Start here", PLAIN, "castle", "", [page], headed=False)


def _page(config: Config, paper: str, parts: Sequence[Part], pen: Pen, room: Room) -> None:
    _banner(pen, room)
    boards = ", and ".join(
        f"the {board}’s {matrix.width}×{matrix.height} lights, {matrix.pitch_mm:g}&nbsp;mm apart"
        for board in config.boards()
        for matrix in [config.matrix(board)]
    )
    y = pen.prose(
        f"<b>Print on {paper.title()}, one-sided, at actual size</b> (100%, never “fit to page”). "
        f"This kit is made for {boards}. You need scissors, a ruler, glue, tape and a pencil.",
        0,
        _BANNER_MM + 4,
        room.width,
        10,
    )
    step = min(12.5, (room.height - y - 44) / len(parts))
    first = 2
    for stock, grouped in groupby(parts, key=lambda part: part.stock):
        group = list(grouped)
        pen.box(0, y + 3, room.width, 7.5, CREAM, r=2)
        subheading(pen, stock, 3, y + 6.8)
        pen.text(_STOCKS[stock], 64, y + 7.1, 9, colour=SOFT, align="left")
        pages = _span(first, sum(len(part.pages) for part in group))
        pen.text(f"Print {pages}", room.width - 3, y + 6.9, 10, BOLD, align="right")
        y += 11.5
        for part in group:
            pen.picture(part.picture, 7, y + step / 2, min(step - 1, 10))
            pen.text(part.title, 15, y + step / 2 - 1.7, 9.5, BOLD, align="left", room_mm=46)
            pen.text(
                _span(first, len(part.pages)), 15, y + step / 2 + 2.2, 8, colour=SOFT, align="left"
            )
            pen.prose(part.making, 64, y + step / 2 - 3.6, room.width - 64, 8.5)
            first += len(part.pages)
            y += step
    for x, line, words in ((0, CUT, "Cut"), (30, FOLD, "Fold")):
        pen.rule(x, room.height - 2, x + 14, room.height - 2, line)
        pen.text(words, x + 16, room.height - 2, 8.5, align="left")
    advice = "No tracing paper? Thin printer paper works in a dim room."
    pen.text(advice, room.width, room.height - 2, 8.5, colour=SOFT, align="right")


def _span(first: int, count: int) -> str:
    return f"page {first}" if count == 1 else f"pages {first}–{first + count - 1}"


def _banner(pen: Pen, room: Room) -> None:
    with pen.within(0, 0, room.width, _BANNER_MM, r=5), pen.at(room.width / 2, 0):
        pen.box(-100, 0, 200, _BANNER_MM, DUSK)
        for x, y, r in ((-86, 8, 2.4), (-62, 29, 1.5), (-44, 33, 2), (58, 8, 1.6), (88, 22, 1.6)):
            sparkle(pen, x, y, r, WHITE)
        for x, y, r in ((-54, 8, 2), (30, 31, 2.2), (46, 34, 1.4), (84, 7, 2.4)):
            sparkle(pen, x, y, r, GOLD)
        pen.shape("M-100 54Q-50 48 0 53T100 52V70H-100Z", "#b5dd96", Line("#8cc46c", 0.6))
        for name, x, size in _PARADE:
            pen.picture(name, x, 58 - size / 2, size)
        pen.picture("creature-bat", -74, 19, 21, turn=-12)
        pen.picture("die-blue", 68, 19, 13, turn=18)
        pen.text("Games of Light", 0, 10.5, 29, BOLD)
        pen.text("The luxhw kit to print, cut and fold", 0, 20, 11, colour=SOFT)
