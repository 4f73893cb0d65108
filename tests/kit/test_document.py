import re
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from luxhw.config.load import load_config, parse_config
from luxhw.errors import LuxError
from luxhw.hardware.parts import Health
from luxhw.kit.document import plan_kit
from luxhw.kit.parts import MARGIN_MM
from luxhw.messages import ENGLISH
from tests import needs
from tests.kit.printed import Kit, Wordy, forest_toml, kit_for
from tests.web.served import Served

PIXELS_PER_MM = 2
GUIDES = ["Luxantis classic: rules", "Lighthouse: rules", "Light Bringer: rules"]
AWKWARD = (
    forest_toml(8, 4, 100) + '[arena.leds]\npitch_mm = 2\n[luxantis]\ndie = "red red blue shadow"'
)


def titles(toml):
    return [str(part.title) for part, _ in plan_kit(parse_config(toml), "a4").parts]


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (215.9, 279.4))])
def test_every_page_is_of_the_chosen_paper(paper, size):
    for sheet in kit_for("", paper).sheets:
        assert sorted((sheet.width, sheet.height)) == pytest.approx(size, abs=0.01)


@pytest.mark.parametrize(
    ("toml", "paper", "language"),
    [("", "a4", ENGLISH), ("", "letter", Wordy()), (AWKWARD, "letter", Wordy())],
)
def test_nothing_leaves_the_printable_area(toml, paper, language, tmp_path):
    kit = Kit(plan_kit(parse_config(toml), paper, language).pdf())
    command = [needs.program("pdftoppm", "poppler-utils"), "-gray", "-r", str(25.4 * PIXELS_PER_MM)]
    done = subprocess.run([*command, "-", tmp_path / "page"], input=kit.data, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    pages = sorted(tmp_path.iterdir())
    assert len(pages) == len(kit.sheets)
    edge = (MARGIN_MM - 1) * PIXELS_PER_MM
    for path in pages:
        with Image.open(path) as page:
            assert page.getextrema()[0] < 200, f"{path.name} is blank"
            ImageDraw.Draw(page).rectangle((edge, edge, page.width - edge, page.height - edge), 255)
            assert page.getextrema() == (255, 255), path.name


def test_the_first_page_says_what_to_print_on_what():
    kit = kit_for("", "a4")
    spans = re.findall(
        r"(\w+ (?:paper|card)) (?:\d|to keep)[^.]*?pages (\d+)–(\d+)", kit.sheets[0].text
    )
    singles = re.findall(r"page (\d+) · (\w+ (?:paper|card))", kit.sheets[0].text)
    stocks = {int(number): stock for number, stock in singles} | {
        number: stock for stock, first, last in spans for number in range(int(first), int(last) + 1)
    }
    assert list(stocks) == list(range(2, len(kit.sheets) + 1))
    for title, sheets in list(kit.parts.items())[1:]:
        number = kit.sheets.index(sheets[0]) + 1
        assert re.search(rf"{title} pages? {number}\b", kit.sheets[0].text)
        assert title.endswith(": rules") or f"{stocks[number]} · page {number}" in sheets[0].text


def test_each_game_has_a_guide_of_one_page_that_credits_its_makers():
    parts = kit_for("", "a4").parts
    (luxantis,), (lighthouse,), _ = (parts[title] for title in GUIDES)
    assert "Kai Haferkamp" in luxantis.text
    assert "Marbushka" in lighthouse.text


def test_the_guides_give_the_configured_numbers():
    toml = """
        luxantis.vortex_s = 12.5
        lighthouse = { rock = 5, exact = false }
        lightbringer.rounds = 3
    """
    assert "12.5 s" in kit_for(toml, only=GUIDES[0]).sheets[0].text
    assert "3 rounds" in kit_for(toml, only=GUIDES[2]).sheets[0].text
    lighthouse = kit_for(toml, only=GUIDES[1]).sheets[0].text
    assert "field 5" in lighthouse
    assert "exact number" not in lighthouse
    assert "exact number" in kit_for("", "a4").parts[GUIDES[1]][0].text


def test_the_kit_leaves_out_what_this_build_cannot_play():
    assert not [title for title in titles("[arena]\nenabled = false") if "Arena" in title]
    assert "Creature cards" not in titles("[forest]\nenabled = false")
    too_large = {GUIDES[1], "Luxantis guided: rules", "Luxantis with pawns: rules"}
    too_large.add("Luxantis adventure: rules")
    assert set(titles("")) - set(titles(forest_toml(8, 8))) == too_large


def test_the_recommended_kit_starts_with_pawns_and_has_no_arena_or_card_case():
    config = load_config(Path(__file__).parents[2] / "config/examples/recommended.toml")
    made = [str(part.title) for part, _ in plan_kit(config, "a4").parts]
    assert made[1:4] == ["Forest overlay", "Pawns", "Luxantis with pawns: rules"]
    assert not [title for title in made if re.search("Arena|Bringer|: Forest", title)]


@pytest.mark.parametrize("connected", [False, True])
def test_the_pages_kit_has_the_arena_only_if_one_is_plugged_in(connected, tmp_path):
    with closing(Served(tmp_path)) as served:
        served.daemon.runners["arena"].hardware.lights.health = Health(connected)
        contents = Kit(served.post("setup/kit").content).sheets[0].text
    assert "Forest overlay" in contents
    assert ("Keypad legend" in contents) == connected


def test_a_build_that_can_play_nothing_is_told_why():
    with pytest.raises(LuxError, match=r"nothing to print. Light Bringer needs 16×16"):
        titles("forest.enabled = false\narena.leds = { width = 8, height = 8 }")
