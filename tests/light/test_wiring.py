from itertools import pairwise

import pytest
from hypothesis import given
from pydantic import ValidationError

from luxhw.light.settings import Matrix
from luxhw.light.wiring import pixels_on_wire, problems
from tests.light.matrices import mapped, regular


def drawn(**settings):
    """Each pixel's place on the wire, as rows parted by slashes."""
    matrix = Matrix(**settings)
    led_of = {pixel: led for led, pixel in enumerate(pixels_on_wire(matrix))}
    rows = (range(y * matrix.width, (y + 1) * matrix.width) for y in range(matrix.height))
    return "/".join("".join(f"{led_of[pixel]:x}" for pixel in row) for row in rows)


@pytest.mark.parametrize(
    ("wiring", "start", "along", "picture"),
    [
        ("serpentine", "top-left", "rows", "012/543"),
        ("progressive", "top-left", "rows", "012/345"),
        ("serpentine", "top-right", "rows", "210/345"),
        ("progressive", "bottom-left", "rows", "345/012"),
        ("serpentine", "top-left", "columns", "034/125"),
        ("Serpentine", "Bottom Right", "COLUMNS", "521/430"),
        ("progressive", "top-right", "columns", "420/531"),
    ],
)
def test_the_wire_runs_as_the_settings_say(wiring, start, along, picture):
    assert drawn(width=3, height=2, wiring=wiring, start=start, along=along) == picture


def test_tiled_panels_are_filled_one_after_another():
    tiled = {"width": 4, "height": 4, "panel_width": 2, "panel_height": 2}
    assert drawn(**tiled) == "0145/3276/89cd/bafe"
    assert drawn(**tiled, panel_wiring="serpentine") == "0145/3276/cd89/feba"
    assert drawn(**tiled, panel_start="bottom-left", panel_along="columns") == "45cd/76fe/0189/32ba"


def test_an_index_map_may_skip_leds_and_pixels():
    matrix = Matrix(width=2, height=2, index_map=[[1, -1], [4, 3]])
    assert pixels_on_wire(matrix) == [None, 0, None, 3, 2]
    assert matrix == Matrix(width=2, height=2, index_map=[1, -1, 4, 3])


@given(regular())
def test_every_pixel_has_exactly_one_led(matrix):
    assert sorted(pixels_on_wire(matrix)) == list(range(matrix.width * matrix.height))


@given(regular())
def test_a_serpentine_never_jumps_inside_a_panel(matrix):
    pixels = pixels_on_wire(matrix.model_copy(update={"wiring": "serpentine"}))
    cells = [divmod(pixel, matrix.width) for pixel in pixels]
    for led, ((y, x), (next_y, next_x)) in enumerate(pairwise(cells), 1):
        if led % (matrix.panel_width * matrix.panel_height):
            assert abs(x - next_x) + abs(y - next_y) == 1


@given(mapped())
def test_an_index_map_is_followed(matrix):
    on_wire = pixels_on_wire(matrix)
    assert not problems(matrix, "leds")
    assert all(on_wire[led] == pixel for pixel, led in enumerate(matrix.index_map) if led >= 0)


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"panel_width": 5, "panel_height": 32}, {"panel_width": "of 5", "panel_height": "of 32"}),
        ({"index_map": [0, 1]}, {"index_map": "256 pixels"}),
        ({"width": 2, "height": 1, "index_map": [3, 3]}, {"index_map": "row 1, column 2"}),
        ({"width": 1, "height": 1, "index_map": [-1]}, {"index_map": "no LED"}),
        ({"width": 1, "height": 1, "index_map": [0], "along": "columns"}, {"along": "no effect"}),
        ({"width": 32, "height": 32, "max_milliamps": 1000}, {"max_milliamps": "1265 mA"}),
    ],
)
def test_settings_that_contradict_each_other_are_all_told(settings, told):
    found = {error.key: str(error) for error in problems(Matrix(**settings), "arena.leds")}
    assert set(found) == {f"arena.leds.{key}" for key in told}
    assert all(words in found[f"arena.leds.{key}"] for key, words in told.items())


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"index_map": [[0, 1], [2]]}, "Row 2 has 1"),
        ({"index_map": [0, True]}, "not an LED's number"),
        ({"index_map": [10**9]}, "0 to 4095"),
        ({"index_map": "map.txt"}, "list of rows"),
        ({"colour_order": "rgg"}, "once each"),
        ({"colour_order": 3}, "once each"),
    ],
)
def test_a_bad_value_is_explained(settings, words):
    with pytest.raises(ValidationError, match=words):
        Matrix(**settings)
