"""Draws the docs' pictures of the recommended case, from the parts that `luxhw case` writes."""

import subprocess
import tempfile
from copy import copy
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import reportlab
import shapely
from PIL import Image, ImageColor, ImageDraw, ImageFont
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from luxhw.case import box, grid
from luxhw.case import layout as at
from luxhw.case.pawns import pawns
from luxhw.config.load import parse_config
from luxhw.kit.document import plan_kit
from luxhw.kit.parts import FRAME_MM, HEADING_MM, MARGIN_MM, PAPERS_MM, Room
from luxhw.kit.pen import Pen
from luxhw.messages import ENGLISH
from tests.case.assembly import bought_parts, overlay, solid
from tests.harness import Hands
from tests.pictures.render import Thing, blur, render

PICTURES = Path(__file__).parents[2] / "docs/pictures"
FOREST = at.Layout("forest", 32, 32, 10, 2, has_switch=False)
ARENA = at.Layout("arena", 16, 16, 10, has_keypad=True)
PAPER, NIGHT, INK = "#f6f2fb", "#171226", "#35264a"
COLOURS = {
    "green button": "#1fa852",
    "red button": "#e03127",
    "black button": "#2b2930",
    "blue button": "#2468e0",
    "Pi": "#2f8f4e",
    "Arduino": "#13808a",
    "perfboard": "#3c7d62",
    "fuses": "#8a4fc0",
    "pillars": "#d1ab4a",
    "bolts": "#c9ccd2",
    "sockets": "#b9bdc4",
    "DC socket": "#b9bdc4",
    "heat sink": "#8d939c",
    "connectors": "#f08a24",
    "LEDs": "#fbf7e8",
    "diffuser": "#fbfbfd",
    "yellow": "#ffd83c",
    "pink": "#ff7ad0",
    "turquoise": "#35e0d0",
    "white": "#ffffff",
}
FONT = ImageFont.truetype(Path(reportlab.__file__).with_name("fonts") / "Vera.ttf", 17)


def rgb(colour):
    return np.array(ImageColor.getrgb(colour)) / 255


def plain(name):
    return lambda points, normals: rgb(COLOURS.get(name, "#3b3842"))


def sample(image, bounds, points):
    """`image` lies over `bounds`, seen from above."""
    west, south, east, north = bounds
    rows = ((north - points[:, 1]) / (north - south) * len(image)).astype(int)
    columns = ((points[:, 0] - west) / (east - west) * image.shape[1]).astype(int)
    return image[rows.clip(0, len(image) - 1), columns.clip(0, image.shape[1] - 1)]


def plywood(plate):
    """Birch, with its edges and marks browned by the laser."""
    marks = shapely.union_all(plate.marks).buffer(0.35)
    shapely.prepare(marks)

    def paint(points, normals):
        along, across = np.delete(points, plate.faces, axis=1).T
        grain = np.sin(across * 0.9 + 3 * np.sin(along / 70 + across / 23)) + np.sin(across / 6.1)
        face = rgb("#ecd2a4") * (1 + 0.014 * grain[:, None])
        burnt = (abs(normals[:, plate.faces]) < 0.5) | shapely.contains_xy(marks, along, across)
        return np.where(burnt[:, None], rgb("#7a5230"), face)

    return paint


def things(layout):
    made = {name: Thing(part, plain(name)) for name, part in bought_parts(layout).items()}
    for plate in box.plates(layout) + grid.strips(layout):
        paint = plywood(plate) if plate.material == "wood" else plain(plate.name)
        made[plate.name] = Thing(solid(plate), paint, clear=plate.material == "clear")
    if layout.has_keypad:

        def keys(points, normals):
            cell = (points[:, :2] - layout.keypad) / (16, 17)
            on = (abs(cell) < 2).all(axis=1) & (abs(cell % 1 - 0.5) < 0.38).all(axis=1)
            cap = np.where(cell[:, :1] > 1, rgb("#e03127"), rgb("#2468e0"))
            return np.where(on[:, None], cap, rgb("#26242b"))

        made["keypad"].paint = keys
    return made


def printed(layout, title):
    """The kit's overlay, on one large page, and a function that gives its colour at some points."""
    config = parse_config(f"[{layout.name}.leds]\npitch_mm = {layout.cell}")
    x, y = (side + FRAME_MM for side in layout.lights)
    room, pdf = Room(2 * x + 10, 2 * y + 100), BytesIO()
    PAPERS_MM["large"] = room.width + 2 * MARGIN_MM, room.height + 2 * MARGIN_MM
    parts = plan_kit(config, "large").parts
    part, art = next(each for each in parts if str(each[0].title).startswith(title))
    canvas = Canvas(pdf, (room.width * mm, room.height * mm))
    canvas.transform(mm, 0, 0, -mm, 0, room.height * mm)
    (draw,) = part.pages
    draw(Pen(canvas, ENGLISH, art), room)
    canvas.save()
    page = subprocess.check_output(["pdftoppm", "-r", "130", "-"], input=pdf.getvalue())
    image, top = np.asarray(Image.open(BytesIO(page))) / 255, y + HEADING_MM + 2.5
    bounds = -room.width / 2, top - room.height, room.width / 2, top
    return lambda points, normals: sample(image, bounds, points)


def vortex(layout):
    """The light on the diffuser when classic Luxantis shows all its paths."""
    with tempfile.TemporaryDirectory() as folder:
        forest = Hands("forest", Path(folder))
        forest.press("green")
        forest.wait(1)
        forest.press("black")
        forest.wait(2)
        cells = np.frombuffer(forest.frame, np.uint8).reshape(16, 16, 3) / 255
        forest.close()
    spot = np.pad(np.ones((38, 38)), 1)[..., None]
    image, (x, y) = (
        np.pad(blur(np.kron(cells, spot), 1.5), ((40, 40), (40, 40), (0, 0))),
        layout.lights,
    )
    bounds = -x - layout.cell, -y - layout.cell, x + layout.cell, y + layout.cell
    return cells, lambda points: sample(image, bounds, points)


def closed(layout, title):
    made = things(layout)
    made["overlay"] = Thing(overlay(layout), printed(layout, title))
    return made


def with_pawns(made, cells):
    """Each stands on a blue path."""
    top = made["top"].solid.bounding_box()[5]
    blue = np.argwhere(cells[..., 2] > cells[..., 0] + 0.3)
    for (name, pawn), (row, column) in zip(
        pawns(FOREST.cell).items(), blue[len(blue) // 7 :: len(blue) // 4], strict=True
    ):
        place = (column - 7.5) * FOREST.cell, (7.5 - row) * FOREST.cell, top
        made[name] = Thing(pawn.translate(place), plain(name))


def save(image, name):
    image.save(PICTURES / f"case-{name}.jpg", quality=88, optimize=True, subsampling=0)


def label(image, where, labels):
    """Each label is (words, the point that it names), and goes in the nearer margin."""
    pen = ImageDraw.Draw(image)
    for words, point in labels:
        x, y = where(point)
        right = x > image.width / 2
        edge = image.width - 215 if right else 215
        pen.line([(x, y), (edge, y)], INK)
        pen.ellipse([x - 3, y - 3, x + 3, y + 3], "white", INK)
        pen.text((edge + (8 if right else -8), y), words, INK, FONT, "lm" if right else "rm")
    return image


def whole_and_lit():
    made, (cells, light) = closed(FOREST, "Forest overlay"), vortex(FOREST)
    with_pawns(made, cells)
    opened = {name: copy(thing) for name, thing in made.items()}
    for name, thing in opened.items():
        if name.endswith(("drawer side", "drawer base")):
            thing.solid = thing.solid.translate((90, 0, 0))
    save(render(list(opened.values()), (1300, 860), 32, 34, rgb(PAPER))[0], "whole")
    ink = made["overlay"].paint
    made["overlay"].glow = lambda points, normals: 0.9 * light(points) * ink(points, normals)
    for name in pawns(FOREST.cell):
        made[name].glow = lambda points, normals, name=name: 0.4 * rgb(COLOURS[name])
    save(render(list(made.values()), (1300, 860), -20, 42, rgb(NIGHT), lamp=0.36)[0], "lit")
    sheet = Image.new("RGB", (1300, 520))
    others = (ARENA, "Arena"), (replace(FOREST, buttons_together=True), "Forest overlay")
    for n, other in enumerate(others):
        shown = list(closed(*other).values())
        sheet.paste(render(shown, (650, 520), 24, 38, rgb(PAPER))[0], (650 * n, 0))
    save(sheet, "arena")


def exploded():
    made, z = closed(FOREST, "Forest overlay"), FOREST.deck_z
    lifts = {"wall": 95, "rib": 95, "socket": 95, "drawer": 95, "speaker": 95, "deck": 235}
    lifts |= {"button": 275, "rim": 275, "panels": 340, "LEDs": 340, "row": 425, "column": 425}
    lifts |= {"diffuser": 510, "rail": 550, "overlay": 590, "top": 670, "bolts": 550}
    for name, thing in made.items():
        lift = next((lifts[word] for word in name.split() if word in lifts), 0)
        thing.solid = thing.solid.translate((0, 0, lift))
    image, where = render(
        list(made.values()), (1300, 1400), 28, 24, rgb(PAPER), margin=(0.17, 0.03), shade=0
    )
    labels = [
        ("clear top", (170, 150, z + 686)),
        ("overlay", (-160, -160, z + 603)),
        ("card rails", (175, 160, z + 563)),
        ("opal diffuser", (-165, -165, z + 522)),
        ("light grid", (160, 150, z + 435)),
        ("four LED panels", (-155, -155, z + 341)),
        ("rim", (178, 170, z + 282)),
        ("deck", (-205, -200, z + 235)),
        ("walls and ribs", (225, 200, 135)),
        ("drawer", (225, -95, 105)),
        ("floor", (-190, -210, 3)),
    ]
    save(label(image, where, labels), "exploded")


def steps():
    made = things(FOREST)
    below = [name for name in made if made[name].solid.bounding_box()[2] < FOREST.deck_z - 4]
    inside = [name for name in below if not name.endswith(("button", "bolts", "roof"))]
    image, where = render(
        [made[name] for name in inside], (1300, 800), 12, 62, rgb(PAPER), margin=(0.17, 0.04)
    )
    labels = [
        ("DC socket", (-60, 208, 30)),
        ("four fuses", (50, 69, 25)),
        ("connectors", (-75, 69, 12)),
        ("USB socket", (207, 60, 31)),
        ("Pi and heat sink", (-13, 4, 27)),
        ("level shifter", (-85, -69, 15)),
        ("drawer", (150, -95, 6)),
        ("speaker", (60, -212, 37)),
        ("pillar", (*FOREST.pillars[0], 48)),
        ("rib", (170, FOREST.ribs[1], 48)),
    ]
    save(label(image, where, labels), "inside")

    stages = (
        (
            "1. Deck, rim and buttons",
            ("floor", "wall", "deck", "rim", "button", "pillars", "drawer"),
        ),
        ("2. Panels", ("panels", "LEDs")),
        ("3. Grid", ("row", "column")),
        ("4. Diffuser, rails, bolts and top", ("diffuser", "rail", "top", "bolts")),
    )
    sheet, shown = Image.new("RGB", (1300, 900)), []
    for n, (title, words) in enumerate(stages):
        shown += [thing for name, thing in made.items() if set(name.split()) & set(words)]
        image = render(shown, (650, 450), 24, 44, rgb(PAPER), margin=(0.05, 0.07))[0]
        ImageDraw.Draw(image).text((16, 12), title, INK, FONT)
        sheet.paste(image, (n % 2 * 650, n // 2 * 450))
    save(sheet, "steps")


def prints():
    tile = grid.tiles(at.Layout("forest", 4, 4, 10, 2))["1-1"].rotate((180, 0, 0))
    shown = [Thing(tile.translate((-55, 0, FOREST.diffuser_z)), lambda *_: rgb("#57525f"))]
    for n, (name, pawn) in enumerate(pawns(FOREST.cell).items()):
        shown.append(Thing(pawn.translate((26 * n, 5 * n - 15, 0)), plain(name)))
    save(render(shown, (1000, 380), 14, 30, rgb(PAPER), table_z=0)[0], "prints")


if __name__ == "__main__":
    whole_and_lit()
    exploded()
    steps()
    prints()
