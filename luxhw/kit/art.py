"""Reads the games' SVG files, and draws them as vectors.

Only what their art uses: paths, circles, ellipses, rectangles and groups, with flat fills, round
strokes and transforms. Anything else is an error, so that print and page cannot differ unseen.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree
from zlib import crc32

from reportlab.graphics.svgpath import SvgPath
from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

from luxhw.errors import LuxError

SIDE = 100
_PAINT = ("fill", "stroke", "stroke-width")


def store(canvas: Canvas, file: Path) -> str:
    """Puts a picture in the PDF once, as a square of `SIDE` with y running down, and names it."""
    try:
        data = file.read_bytes()
        # Two games may each have a picture of this name.
        form = f"{file.stem}.{crc32(data):x}"
        if not canvas.hasForm(form):
            canvas.beginForm(form, 0, 0, SIDE, SIDE)
            canvas.setLineCap(1)
            canvas.setLineJoin(1)
            paint = {"fill": "#000000", "stroke": "none", "stroke-width": "1"}
            _draw(canvas, ElementTree.fromstring(data), paint)
            canvas.endForm()
    except (OSError, ValueError, KeyError, ElementTree.ParseError) as error:
        raise LuxError(
            f"{file}: the kit cannot draw this picture ({error}). "
            "Keep to the shapes that docs/game-api.md lists, or upgrade or uninstall its game."
        ) from None
    return form


def trace(path: PDFPathObject, outline: str) -> PDFPathObject:
    """Adds `outline`, in SVG's path notation, to `path`."""
    parsed = SvgPath(outline, fillColor=None)
    steps = ((path.moveTo, 2), (path.lineTo, 2), (path.curveTo, 6), (path.close, 0))
    points = iter(parsed.points)
    for operator in parsed.operators:
        step, count = steps[int(operator)]
        step(*[next(points) for _ in range(count)])
    return path


def _draw(canvas: Canvas, element: ElementTree.Element, inherited: Mapping[str, str]) -> None:
    tag = element.tag.rpartition("}")[2]
    paint = {key: element.get(key, inherited[key]) for key in _PAINT}
    canvas.saveState()
    for kind, numbers in re.findall(r"(\w+)\(([^)]*)\)", element.get("transform", "")):
        _transform(canvas, kind, [float(number) for number in numbers.replace(",", " ").split()])
    if tag in ("svg", "g"):
        for child in element:
            _draw(canvas, child, paint)
    else:
        filled, stroked = paint["fill"] != "none", paint["stroke"] != "none"
        if filled:
            canvas.setFillColor(HexColor(paint["fill"]))
        if stroked:
            canvas.setStrokeColor(HexColor(paint["stroke"]))
            canvas.setLineWidth(float(paint["stroke-width"]))
        path = _shape(canvas.beginPath(), tag, element.attrib)
        canvas.drawPath(path, stroke=stroked, fill=filled)
    canvas.restoreState()


def _transform(canvas: Canvas, kind: str, numbers: list[float]) -> None:
    match kind, numbers:
        case "translate", [x, y]:
            canvas.translate(x, y)
        case "rotate", [degrees, x, y]:
            canvas.translate(x, y)
            canvas.rotate(degrees)
            canvas.translate(-x, -y)
        case "matrix", [a, b, c, d, e, f]:
            canvas.transform(a, b, c, d, e, f)
        case _:
            raise ValueError(f"it has the transform {kind}{numbers}")


def _shape(path: PDFPathObject, tag: str, attributes: Mapping[str, str]) -> PDFPathObject:
    def numbers(*keys: str) -> list[float]:
        return [float(attributes.get(key, 0)) for key in keys]

    match tag:
        case "path":
            trace(path, attributes["d"])
        case "circle":
            path.circle(*numbers("cx", "cy", "r"))
        case "ellipse":
            x, y, across, down = numbers("cx", "cy", "rx", "ry")
            path.ellipse(x - across, y - down, 2 * across, 2 * down)
        case "rect":
            path.roundRect(*numbers("x", "y", "width", "height", "rx"))
        case _:
            raise ValueError(f"it has <{tag}>")
    return path
