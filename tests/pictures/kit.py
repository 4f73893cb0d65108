"""Writes docs/pictures/kit.png: four pages of the default kit, side by side."""

import subprocess
from io import BytesIO
from pathlib import Path

from PIL import Image

from luxhw.config.load import parse_config
from luxhw.kit.document import parts_for, render

OUT = Path(__file__).resolve().parents[2] / "docs" / "pictures" / "kit.png"
# Each part's title, and which of its sheets.
PAGES = (("Start here", 1), ("Forest overlay", 1), ("Creature cards", 3), ("Luxantis guide", 1))
WIDTH, HEIGHT, GAP = 420, 594, 14


def main():
    parts = {part.title: part for part in parts_for(parse_config(""), "a4")}
    pdf = render(list(parts.values()), "a4")
    titles = [title for title, part in parts.items() for _ in part.pages]
    picture = Image.new("RGB", (len(PAGES) * (WIDTH + GAP) + GAP, HEIGHT + 2 * GAP), "#35264a")
    for index, (title, sheet) in enumerate(PAGES):
        number = str(titles.index(title) + sheet)
        command = ["pdftoppm", "-r", "150", "-f", number, "-l", number, "-"]
        page = Image.open(BytesIO(subprocess.check_output(command, input=pdf)))
        page = page.resize((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
        picture.paste(page, (GAP + index * (WIDTH + GAP), GAP))
    OUT.parent.mkdir(parents=True, exist_ok=True)
    picture.quantize(256, Image.Quantize.FASTOCTREE).save(OUT, optimize=True)


if __name__ == "__main__":
    main()
