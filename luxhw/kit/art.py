"""Reads the SVG files of `luxhw/art`, and draws them as vectors.

Only what that art uses: paths, circles, ellipses, rectangles and groups, with flat fills, round
strokes and transforms. Anything else is an error, so that print and page cannot differ unseen.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

from reportlab.graphics.svgpath import SvgPath
from reportlab.lib.colors import HexColor
from reportlab.pdfgen.canvas import Canvas
from reportlab.pdfgen.pathobject import PDFPathObject

FOLDER = Path(__file__).resolve().parent.parent / "art"
SIDE = 100
_PAINT = ("fill", "stroke", "stroke-width")


def exists(name: str) -> bool:
    return (FOLDER / f"{name}.svg").is_file()


def draw(canvas: Canvas, name: str) -> None:
    """Draws in the square from 0, 0 to `SIDE`, `SIDE`, with y running down."""
    canvas.setLineCap(1)
    canvas.setLineJoin(1)
    root = ElementTree.parse(FOLDER / f"{name}.svg").getroot()
    _draw(canvas, root, {"fill": "#000000", "stroke": "none", "stroke-width": "1"})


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
        _transform(canvas, kind, [float(number) for number in numbers.split()])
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
            raise ValueError(f"the kit cannot draw the transform {kind}{numbers}")


def _shape(path: PDFPathObject, tag: str, attributes: Mapping[str, str]) -> PDFPathObject:
    def numbers(*keys: str) -> list[float]:
        return [float(attributes[key]) for key in keys]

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
            raise ValueError(f"the kit cannot draw <{tag}>")
    return path
