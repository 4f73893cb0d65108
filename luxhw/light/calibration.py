"""Works out a matrix's wiring from where a few of its LEDs turn out to be."""

from itertools import product
from typing import get_args

from luxhw.light.canvas import Cell
from luxhw.light.settings import Along, Corner, Matrix, Wiring
from luxhw.light.wiring import PANEL_SETTINGS, PATH_SETTINGS, pixels_on_wire

_PATHS = list(product(*(get_args(get_args(kind)[0]) for kind in (Wiring, Corner, Along))))


class Search:
    """Keeps every wiring that fits the answers so far."""

    def __init__(self, matrix: Matrix, panel_width: int, panel_height: int) -> None:
        self._width = matrix.width
        tiled = (panel_width, panel_height) != (matrix.width, matrix.height)
        size = (panel_width, panel_height) if tiled else (None, None)
        # The defaults come first, and so win among wirings that light the same pixels.
        ways = sorted(_PATHS, key=lambda way: way[0] != "progressive")
        self._candidates: dict[tuple[int | None, ...], Matrix] = {}
        for path, way in product(_PATHS, ways if tiled else ways[:1]):
            settings = dict(zip(PATH_SETTINGS + PANEL_SETTINGS, path + size + way, strict=True))
            candidate = matrix.model_copy(update=settings)
            self._candidates.setdefault(tuple(pixels_on_wire(candidate)), candidate)

    @property
    def best(self) -> Matrix:
        return next(iter(self._candidates.values()))

    def question(self) -> tuple[int, list[Cell]] | None:
        """The first LED whose place is in doubt, and where it may be. None when all is known."""
        for led, pixels in enumerate(zip(*self._candidates, strict=True)):
            if len(set(pixels)) > 1:
                return led, [(p % self._width, p // self._width) for p in sorted(set(pixels))]
        return None

    def answer(self, led: int, cell: Cell) -> None:
        pixel = cell[1] * self._width + cell[0]
        self._candidates = {k: v for k, v in self._candidates.items() if k[led] == pixel}


def place_name(cell: Cell, matrix: Matrix) -> str:
    """Counted from the nearest edges, so that nobody has far to count."""
    row = _counted(cell[1], matrix.height, "top", "bottom", "row")
    return f"{row}, {_counted(cell[0], matrix.width, 'left', 'right', 'column')}"


def _counted(index: int, size: int, first: str, last: str, line: str) -> str:
    number, edge = (index + 1, first) if index < size / 2 else (size - index, last)
    return f"{edge} {line}" if number == 1 else f"{line} {number} from the {edge}"
