"""What both overlays share: a cell for each light, in a frame with a tab to lift it by."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from luxhw.kit.pages import TRACING, Part, Room
from luxhw.kit.pen import BOLD, FOLD, SOFT, Pen
from luxhw.kit.tiling import JOINING, Poster, Window, tile
from luxhw.light.canvas import Cell
from luxhw.light.settings import Matrix

FRAME_MM = 9.0
_TAB_MM = 13.0


@dataclass(frozen=True)
class Lights:
    """The matrix as one sheet sees it. Its top left corner is the origin."""

    matrix: Matrix
    window: Window

    @property
    def width_mm(self) -> float:
        return self.matrix.width * self.matrix.pitch_mm

    @property
    def height_mm(self) -> float:
        return self.matrix.height * self.matrix.pitch_mm

    def shows(self, x: float, y: float, reach_mm: float = FRAME_MM) -> bool:
        """Whether something at x, y can reach onto this sheet."""
        window = self.window
        return (
            window.left - reach_mm < x + FRAME_MM < window.right + reach_mm
            and window.top - reach_mm < y + FRAME_MM < window.bottom + reach_mm
        )

    def centres(self, scale: int = 1, corner: Cell = (0, 0)) -> Iterator[tuple[Cell, float, float]]:
        """The cells that reach onto this sheet, each `scale` lights wide, counted from `corner`."""
        pitch = self.matrix.pitch_mm
        side = pitch * scale
        for row in range((self.matrix.height - corner[1]) // scale):
            for column in range((self.matrix.width - corner[0]) // scale):
                x = corner[0] * pitch + (column + 0.5) * side
                y = corner[1] * pitch + (row + 0.5) * side
                if self.shows(x, y, side):
                    yield (column, row), x, y


def overlay(
    title: str, picture: str, matrix: Matrix, room: Room, draw: Callable[[Pen, Lights], None]
) -> Part:
    def framed(pen: Pen, window: Window) -> None:
        lights = Lights(matrix, window)
        with pen.at(FRAME_MM, FRAME_MM):
            draw(pen, lights)
            foot, middle = lights.height_mm + FRAME_MM, lights.width_mm / 2
            pen.rule(-FRAME_MM, foot, lights.width_mm + FRAME_MM, foot, FOLD)
            span = lights.width_mm + FRAME_MM
            pen.text(title, middle, foot + 4.5, 9, BOLD, room_mm=span)
            lift = "Fold this tab up, and lift the overlay off by it"
            pen.text(lift, middle, foot + 9, 7.5, colour=SOFT, room_mm=span)

    # Seams run between the lights, never over one.
    def seams(lights: int, end_mm: float) -> list[float]:
        between = [FRAME_MM + light * matrix.pitch_mm for light in range(1, lights)]
        return [0, *between, 2 * FRAME_MM + lights * matrix.pitch_mm + end_mm]

    pages = tile(Poster(seams(matrix.width, 0), seams(matrix.height, _TAB_MM), framed), room)
    cutting = JOINING if len(pages) > 1 else "Cut round the outline."
    making = f"{cutting} Lay a cell over each light, and hinge the top edge with masking tape."
    return Part(title, TRACING, picture, making, pages)
