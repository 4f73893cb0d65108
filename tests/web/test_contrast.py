import re
from pathlib import Path

import pytest

import luxhw.web

CSS = (Path(luxhw.web.__file__).parent / "page/style/base.css").read_text()
COLOURS = dict(re.findall(r"--(\w+): #(\w{6});", CSS))
ON_DARK = [
    (text, ground)
    for text in ("cream", "soft", "gold", "amber")
    for ground in ("night", "panel", "raised")
]


def luminance(name):
    levels = [value / 255 for value in bytes.fromhex(COLOURS[name])]
    red, green, blue = (v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("pair", [*ON_DARK, ("ink", "cream"), ("ink", "gold")], ids="-on-".join)
def test_the_pages_text_colours_meet_wcag_aa(pair):
    darker, lighter = sorted(map(luminance, pair))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5
