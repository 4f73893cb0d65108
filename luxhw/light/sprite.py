"""Small pictures written as text."""

from collections.abc import Mapping

from luxhw.light.canvas import Canvas, Cell
from luxhw.light.colour import Colour, dim


class Sprite:
    """Rows of letters, each standing for a colour in `inks`. A dot is see-through.

    `small` is the same picture for a matrix that cannot hold `art`.
    """

    def __init__(self, art: str, inks: Mapping[str, Colour], small: str = "") -> None:
        self._small = Sprite(small, inks) if small else None
        self.rows = art.split()
        self.inks = inks
        self.width, self.height = len(self.rows[0]), len(self.rows)

    def draw(self, canvas: Canvas, at: Cell, scale: float = 1, level: float = 1) -> None:
        left, top = at
        inks = {letter: dim(colour, level) for letter, colour in self.inks.items()}
        columns = [int((x + 0.5) / scale) for x in range(int(self.width * scale))]
        for y in range(int(self.height * scale)):
            row = self.rows[int((y + 0.5) / scale)]
            for x, column in enumerate(columns):
                if row[column] != ".":
                    canvas.set(left + x, top + y, inks[row[column]])

    def draw_centred(self, canvas: Canvas, level: float = 1, margin: int = 0) -> None:
        """As large as fits: grown by whole steps, or shrunk on a matrix that is too small."""
        room = min(
            (canvas.width - 2 * margin) / self.width, (canvas.height - 2 * margin) / self.height
        )
        if room < 1 and self._small:
            self._small.draw_centred(canvas, level, margin)
            return
        scale = int(room) or room
        left = (canvas.width - int(self.width * scale)) // 2
        top = (canvas.height - int(self.height * scale)) // 2
        self.draw(canvas, (left, top), scale, level)
