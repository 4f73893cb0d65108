from hashlib import sha256

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from luxhw.config.load import load_config
from luxhw.errors import LuxError
from luxhw.fields import MapText
from luxhw.games.luxantis.forest import CLEARING
from luxhw.games.luxantis.grow import grow_forest
from luxhw.games.luxantis.maps import forest_for, read_forest
from tests.games.luxantis.quests import MAP, context, matrix


@pytest.mark.parametrize(("side", "objects"), [(8, 8), (16, 12), (21, 12)])
def test_a_shipped_forest_fills_its_matrix_and_has_no_dead_end(side, objects):
    forest = forest_for(context(matrix(side, side)))
    assert (forest.width, forest.height) == (side, side)
    assert "".join(forest.objects) == "ABCDEFGHIJKL"[:objects]
    assert forest.place((side // 2, side // 2)) == CLEARING
    assert len(forest.neighbours[CLEARING]) >= 8
    assert set(forest.distances(CLEARING)) == set(forest.neighbours)
    assert all(len(forest.neighbours[cell]) > 1 for cell in forest.paths)


def test_a_smaller_forest_is_centred():
    forest = forest_for(context('[luxantis]\nmap = "8X8"'))
    assert forest.offset(16, 16) == (4, 4)


@settings(max_examples=60)
@given(st.integers(1, 32), st.integers(6, 32), st.booleans(), st.integers(0, 10**6))
@example(2, 3, False, 0)
@example(5, 5, False, 0)
@example(32, 32, False, 0)
def test_a_grown_forest_is_accepted_and_all_of_it_can_be_reached(a, b, turned, seed):
    width, height = (b, a) if turned else (a, b)
    forest = grow_forest(width, height, seed)
    assert (forest.width, forest.height) == (width, height)
    assert read_forest(MapText("grown", "\n".join(forest.rows)), width, height).rows == forest.rows
    assert set(forest.distances(CLEARING)) == set(forest.neighbours)
    if min(width, height) >= 11:
        assert len(forest.objects) == 12
        assert 0.15 < len(forest.hedges) / (width * height) < 0.5


def test_automatic_forests_never_change_under_a_printed_overlay():
    sizes = (8, 8), (16, 16), (21, 21), (12, 12), (32, 8), (24, 16), (32, 32)
    rows = [row for size in sizes for row in forest_for(context(matrix(*size))).rows]
    assert sha256("\n".join(rows).encode()).hexdigest()[:12] == "0666972d50b2"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("; mine\n\no.#A", "my.txt:3: row 1, column 4: object A cannot be reached"),
        ("oA.\n..A", "row 2, column 3: object A is on the map twice"),
        ("o.A\n.o.", "row 2, column 2: this o is apart"),
        ("o.A\n..", "row 2, column 3: this row has 2 cells"),
        ("o.a", "row 1, column 3: 'a' is no map symbol"),
        ("oA" + "." * 15, "row 1, column 17: the map is 17×1 and the matrix is 16×16"),
        ("o\nA\n" + ".\n" * 15, "row 17, column 1: the map is 1×17"),
        ("..A", "has no clearing"),
        ("o..", "has no object"),
        ("oA", "has no path"),
    ],
)
def test_a_faulty_map_is_refused_with_its_place(text, message):
    with pytest.raises(LuxError, match=message):
        read_forest(MapText("my.txt", text), 16, 16)


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ('[luxantis]\nmap = "21x21"', "luxhw forest new --size 16x16"),
        ('[luxantis]\nmap = "oak"', "Choose auto, 8x8"),
        (matrix(2, 2), "needs 6 lights"),
        ('forest.leds.lights_per_cell = 2\nluxantis.map = "16x16"', "cells of 2×2 lights, is 8×8"),
        ('[luxantis]\nred_share = "70%"', '"10%" to "60%"'),
        ('[luxantis]\ndie = ["red", "green"]', '"green" is no face'),
        ("[luxantis]\ndie = []", "List 1 to 20 faces"),
    ],
)
def test_a_setting_that_cannot_be_played_is_refused_with_the_cure(toml, message):
    with pytest.raises(LuxError, match=message):
        forest_for(context(toml))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_map_file_is_read_however_it_was_saved(tmp_path, encoding):
    text = "; Jörg's wood\r\n\r\n" + "".join(" ".join(row) + " \t\r\n" for row in MAP)
    (tmp_path / "wood.txt").write_bytes(text.encode(encoding))
    (tmp_path / "luxhw.toml").write_text('[luxantis]\nmap = "wood.txt"')
    config = load_config(tmp_path / "luxhw.toml")
    assert list(forest_for(config.context("forest", None)).rows) == MAP
