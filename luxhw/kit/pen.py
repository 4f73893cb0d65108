"""Draws on a PDF page in millimetres, with y running down as it does on the boards."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from reportlab.lib.colors import HexColor
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import registerFont, registerFontFamily
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject
from reportlab.platypus import Paragraph

from luxhw.kit import art

INK = "#35264a"
SOFT = "#6f6482"
FAINT = "#b9b1c6"
WHITE = "#ffffff"
CREAM = "#fff8e6"
GOLD = "#f9c23c"
DUSK = "#e6dcf7"

# These come with reportlab and are embedded, so that no printer swaps in a font of its own.
BODY, BOLD = "Vera", "VeraBd"
# Vera is cut wide, for screens.
_NARROWED = 0.88

Align = Literal["left", "centre", "right"]


@dataclass(frozen=True)
class Line:
    colour: str = INK
    width_mm: float = 0.3
    dashes_mm: tuple[float, ...] = ()


CUT = Line(INK, 0.2)
FOLD = Line(INK, 0.25, (1.2, 1.0))


def tint(colour: str, strength: float) -> str:
    """`colour` thinned with white."""
    channels = bytes.fromhex(colour[1:])
    return "#" + bytes(round(255 - (255 - value) * strength) for value in channels).hex()


class Pen:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        for font in (BODY, BOLD):
            registerFont(TTFont(font, f"{font}.ttf"))
        registerFontFamily(BODY, normal=BODY, bold=BOLD)

    @contextmanager
    def at(self, x: float, y: float, turn: float = 0, scale: float = 1) -> Iterator[None]:
        """Moves the origin. `turn` is in degrees, clockwise."""
        self._canvas.saveState()
        self._canvas.translate(x, y)
        if turn:
            self._canvas.rotate(turn)
        self._canvas.scale(scale, scale)
        yield
        self._canvas.restoreState()

    @contextmanager
    def within(
        self, x: float, y: float, width: float, height: float, r: float = 0
    ) -> Iterator[None]:
        self._canvas.saveState()
        self._canvas.clipPath(self._box(x, y, width, height, r), stroke=0, fill=0)
        yield
        self._canvas.restoreState()

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str | None = None,
        line: Line | None = None,
        r: float = 0,
    ) -> None:
        self._paint(self._box(x, y, width, height, r), fill, line)

    def disc(
        self, x: float, y: float, r: float, fill: str | None = None, line: Line | None = None
    ) -> None:
        path = self._canvas.beginPath()
        path.circle(x, y, r)
        self._paint(path, fill, line)

    def shape(self, outline: str, fill: str | None = None, line: Line | None = None) -> None:
        """`outline` is in SVG's path notation."""
        self._paint(art.trace(self._canvas.beginPath(), outline), fill, line)

    def rule(self, x: float, y: float, to_x: float, to_y: float, line: Line) -> None:
        path = self._canvas.beginPath()
        path.moveTo(x, y)
        path.lineTo(to_x, to_y)
        self._paint(path, None, line)

    def arrow(self, x: float, y: float, size: float, turn: float, fill: str = INK) -> None:
        """Points north before it is turned."""
        with self.at(x, y, turn, size / 10):
            self.shape("M0 -5L4.5 0.5H1.7V5H-1.7V0.5H-4.5Z", fill)

    def picture(self, name: str, x: float, y: float, size: float, turn: float = 0) -> None:
        """A file of `luxhw/art`, centred on x, y. The PDF holds each picture once."""
        canvas = self._canvas
        if not canvas.hasForm(name):
            canvas.beginForm(name, 0, 0, art.SIDE, art.SIDE)
            art.draw(canvas, name)
            canvas.endForm()
        with self.at(x, y, turn, size / art.SIDE):
            canvas.translate(-art.SIDE / 2, -art.SIDE / 2)
            canvas.doForm(name)

    def text(
        self,
        words: str,
        x: float,
        y: float,
        size_pt: float,
        font: str = BODY,
        colour: str = INK,
        align: Align = "centre",
        room_mm: float | None = None,
    ) -> None:
        """One line, with its capitals centred on `y`. It shrinks to fit `room_mm`."""
        canvas = self._canvas
        width_mm = canvas.stringWidth(words, font, size_pt) * _NARROWED / mm
        if room_mm and width_mm > room_mm:
            size_pt, width_mm = size_pt * room_mm / width_mm, room_mm
        left = x - width_mm * {"left": 0, "centre": 0.5, "right": 1}[align]
        with self._upright(left, y + 0.365 * size_pt / mm):
            canvas.setFont(font, size_pt)
            canvas.setFillColor(HexColor(colour))
            canvas.drawString(0, 0, words)

    def prose(
        self,
        words: str,
        x: float,
        y: float,
        width: float,
        size_pt: float = 9.5,
        colour: str = INK,
        centred: bool = False,
    ) -> float:
        """A wrapped paragraph, which may hold <b>. Returns the y of its foot."""
        style = ParagraphStyle(
            "prose",
            fontName=BODY,
            fontSize=size_pt,
            leading=size_pt * 1.3,
            textColor=HexColor(colour),
            alignment=1 if centred else 0,
        )
        paragraph = Paragraph(words, style)
        foot = y + paragraph.wrap(width * mm / _NARROWED, 1e6)[1] / mm
        with self._upright(x, foot):
            paragraph.drawOn(self._canvas, 0, 0)
        return foot

    @contextmanager
    def _upright(self, x: float, y: float) -> Iterator[None]:
        """Type is set in points, with y running up."""
        with self.at(x, y):
            self._canvas.scale(_NARROWED / mm, -1 / mm)
            yield

    def _box(self, x: float, y: float, width: float, height: float, r: float) -> PDFPathObject:
        path = self._canvas.beginPath()
        if r:
            path.roundRect(x, y, width, height, r)
        else:
            path.rect(x, y, width, height)
        return path

    def _paint(self, path: PDFPathObject, fill: str | None, line: Line | None) -> None:
        canvas = self._canvas
        canvas.saveState()
        if fill:
            canvas.setFillColor(HexColor(fill))
        if line:
            canvas.setStrokeColor(HexColor(line.colour))
            canvas.setLineWidth(line.width_mm)
            canvas.setLineJoin(1)
            canvas.setDash(list(line.dashes_mm))
        canvas.drawPath(path, stroke=line is not None, fill=fill is not None)
        canvas.restoreState()
