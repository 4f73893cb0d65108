"""The kit's parts, each of some pages. A large drawing is spread over several sheets."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from luxhw.case.layout import OVERLAY_FRAME_MM, even_cuts
from luxhw.engine.play import Context
from luxhw.kit.pen import BOLD, CUT, INK, SOFT, Line, Pen
from luxhw.light.canvas import Cell
from luxhw.messages import Message, say, sentences

PAPERS_MM = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
# Home printers leave up to about 6 mm of each edge bare.
MARGIN_MM = 10.0
HEADING_MM = 20.0

PLAIN, CARD, TRACING = say("Plain paper"), say("Thin card"), say("Tracing paper")

_JOINING = say(
    "Cut out the sheets, lay them edge to edge so that the half marks meet, and tape the back."
)
_RULER_ROOM_MM = 12.0
_MARK_MM = 2.2
# Space round each sheet's piece, for the outer halves of its alignment marks.
_GUTTER_MM = 2.5
_FINE = Line(INK, 0.15)

FRAME_MM = OVERLAY_FRAME_MM
_TAB_MM = 13.0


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


@dataclass(frozen=True)
class Part:
    """One line of the kit's contents. Its pages draw below `HEADING_MM`."""

    title: Message
    stock: Message
    # One of the game's pictures, for the list of contents.
    picture: str
    # What to do with the print.
    making: Message
    pages: Sequence[Callable[[Pen, Room], None]]
    landscape: bool = False
    # A page that is kept whole draws its own heading.
    headed: bool = True
    # The id of a mode that needs little to be made. Its parts and rules open the kit.
    opens_for: str = ""


@dataclass(frozen=True)
class Window:
    """The piece of a drawing that one sheet shows."""

    left: float
    top: float
    right: float
    bottom: float


@dataclass(frozen=True)
class Overlay:
    """The matrix as one sheet sees it. Its top left corner is the origin."""

    # In cells.
    width: int
    height: int
    pitch_mm: float
    window: Window

    @property
    def width_mm(self) -> float:
        return self.width * self.pitch_mm

    @property
    def height_mm(self) -> float:
        return self.height * self.pitch_mm

    def shows(self, x: float, y: float, reach_mm: float = FRAME_MM) -> bool:
        """Whether something at x, y can reach onto this sheet."""
        window = self.window
        return (
            window.left - reach_mm < x + FRAME_MM < window.right + reach_mm
            and window.top - reach_mm < y + FRAME_MM < window.bottom + reach_mm
        )

    def centres(self, scale: int = 1, corner: Cell = (0, 0)) -> Iterator[tuple[Cell, float, float]]:
        """The cells that reach onto this sheet, each `scale` lights wide, counted from `corner`."""
        pitch = self.pitch_mm
        side = pitch * scale
        for row in range((self.height - corner[1]) // scale):
            for column in range((self.width - corner[0]) // scale):
                x = corner[0] * pitch + (column + 0.5) * side
                y = corner[1] * pitch + (row + 0.5) * side
                if self.shows(x, y, side):
                    yield (column, row), x, y


@dataclass(frozen=True)
class Job:
    """What a game's `kit` function is given: the board to print for, and the paper."""

    context: Context
    # From one cell to the next.
    pitch_mm: float
    room: Room

    def overlay(self, title: Message, picture: str, draw: Callable[[Pen, Overlay], None]) -> Part:
        """Tracing paper to lay on the lights, in a frame of `FRAME_MM` with a tab to lift it by."""
        width, height, pitch = self.context.width, self.context.height, self.pitch_mm

        def framed(pen: Pen, window: Window) -> None:
            lights = Overlay(width, height, pitch, window)
            with pen.at(FRAME_MM, FRAME_MM):
                draw(pen, lights)
                foot, middle = lights.height_mm + FRAME_MM, lights.width_mm / 2
                span = lights.width_mm + FRAME_MM
                pen.text(title, middle, foot + 4.5, 9, BOLD, room_mm=span)
                lift = say("Lift the overlay off by this tab")
                pen.text(lift, middle, foot + 9, 7.5, colour=SOFT, room_mm=span)

        # Seams run between the lights, never over one.
        def seams(lights: int, end_mm: float) -> list[float]:
            between = [FRAME_MM + light * pitch for light in range(1, lights)]
            return [0, *between, 2 * FRAME_MM + lights * pitch + end_mm]

        pages = tile(seams(width, 0), seams(height, _TAB_MM), framed, self.room, ruler=True)
        making = sentences(
            _JOINING if len(pages) > 1 else say("Cut round the outline."),
            say("Lay it under the clear top. To store it, fold it between the cells."),
        )
        return Part(title, TRACING, picture, making, pages)

    def poster(
        self, title: Message, picture: str, width: float, height: float, draw: Callable[[Pen], None]
    ) -> Part:
        """A board of card, cut in halves where a sheet on its side is too small."""
        across, down, room = (0, width / 2, width), (0, height / 2, height), self.room.turned()
        pages = tile(across, down, lambda pen, _: draw(pen), room, ruler=False)
        return Part(title, CARD, picture, _JOINING, pages, landscape=True)


def tile(
    across: Sequence[float],
    down: Sequence[float],
    draw: Callable[[Pen, Window], None],
    room: Room,
    ruler: bool,
) -> list[Callable[[Pen, Room], None]]:
    """Spreads a drawing over sheets at true scale, row by row, cutting only at these places."""
    xs = even_cuts(across, room.width - 2 * _GUTTER_MM)
    ys = even_cuts(down, room.height - HEADING_MM - ruler * _RULER_ROOM_MM - 2 * _GUTTER_MM)
    columns, rows = len(xs) - 1, len(ys) - 1

    def sheet(column: int, row: int, pen: Pen, room: Room) -> None:
        window = Window(xs[column], ys[row], xs[column + 1], ys[row + 1])
        width, height = window.right - window.left, window.bottom - window.top
        with pen.at((room.width - width) / 2, HEADING_MM + _GUTTER_MM):
            with pen.within(0, 0, width, height), pen.at(-window.left, -window.top):
                draw(pen, window)
            pen.box(0, 0, width, height, line=CUT)
            for along in (0.2, 0.8):
                for joined, x, y in (
                    (row > 0, along * width, 0),
                    (row < rows - 1, along * width, height),
                    (column > 0, 0, along * height),
                    (column < columns - 1, width, along * height),
                ):
                    if joined:
                        _mark(pen, x, y)
        if ruler:
            _ruler(pen, 1, room.height - _RULER_ROOM_MM + 2)
        if ruler and columns * rows > 1:
            place = say("Row {y} of {rows}, column {x} of {columns}")
            place = place.filled(y=row + 1, x=column + 1, rows=rows, columns=columns)
            pen.text(place, room.width, room.height - 6, 9, BOLD, align="right", room_mm=70)

    return [partial(sheet, column, row) for row in range(rows) for column in range(columns)]


def _mark(pen: Pen, x: float, y: float) -> None:
    pen.disc(x, y, _MARK_MM * 0.65, line=_FINE)
    pen.rule(x - _MARK_MM, y, x + _MARK_MM, y, _FINE)
    pen.rule(x, y - _MARK_MM, x, y + _MARK_MM, _FINE)


def _ruler(pen: Pen, x: float, y: float) -> None:
    with pen.at(x, y):
        pen.rule(0, 0, 100, 0, _FINE)
        for at in range(101):
            pen.rule(at, 0, at, 3.2 if at % 10 == 0 else 2.3 if at % 5 == 0 else 1.4, _FINE)
            if at % 10 == 0:
                pen.text(at, at, 4.8, 6)
        check = say("This ruler must measure 100 mm. If it does not, print again at actual size.")
        pen.text(check, 0, 8.2, 7.5, colour=SOFT, align="left", room_mm=180)
