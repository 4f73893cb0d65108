"""What the kit is made of: parts, each of some pages, all with the same margin and heading."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from luxhw.kit.pen import BOLD, SOFT, Pen

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
# Home printers leave up to about 6 mm of each edge bare.
MARGIN_MM = 10.0
HEADING_MM = 20.0

PLAIN, CARD, TRACING = "Plain paper", "Thin card", "Tracing paper"


@dataclass(frozen=True)
class Room:
    """A page within its margins."""

    width: float
    height: float

    @classmethod
    def on(cls, paper: str) -> "Room":
        width, height = PAPERS_MM[paper]
        return cls(width - 2 * MARGIN_MM, height - 2 * MARGIN_MM)

    def turned(self) -> "Room":
        return Room(self.height, self.width)


Page = Callable[[Pen, Room], None]


@dataclass(frozen=True)
class Part:
    title: str
    stock: str
    # A file of `luxhw/art`, for the list of contents.
    picture: str
    # What to do with the print.
    making: str
    pages: Sequence[Page]
    landscape: bool = False
    # A page that is kept whole draws its own heading.
    headed: bool = True


def heading(pen: Pen, room: Room, part: Part, index: int, number: int) -> None:
    """For the part's page `index`, which is the kit's page `number`."""
    count = len(part.pages)
    title = f"{part.title}, sheet {index + 1} of {count}" if count > 1 else part.title
    pen.text(title, 0, 3.5, 15, BOLD, align="left", room_mm=room.width - 45)
    pen.text(f"{part.stock} · page {number}", room.width, 4, 9, BOLD, SOFT, "right")
    pen.prose(part.making, 0, 8, room.width, 8.5, SOFT)


def subheading(pen: Pen, words: str, x: float, y: float) -> None:
    pen.text(words, x, y, 11, BOLD, align="left")
