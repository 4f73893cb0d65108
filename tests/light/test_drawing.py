from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from luxhw.light.canvas import Canvas
from luxhw.light.colour import BLACK, WHITE
from luxhw.light.digits import draw_number
from luxhw.light.motion import blink, pulse
from luxhw.light.sprite import Sprite

places = st.integers(-10, 20)


def picture(canvas):
    marks = "".join("." if pixel == BLACK else "#" for pixel in canvas.pixels)
    return [marks[y * canvas.width : (y + 1) * canvas.width] for y in range(canvas.height)]


@given(places, places, places, places)
def test_a_box_is_its_cells_and_never_wraps_or_grows_the_canvas(x, y, width, height):
    boxed, painted = Canvas(7, 5), Canvas(7, 5)
    boxed.box(x, y, width, height, WHITE)
    painted.paint([(i, j) for i in range(width) for j in range(height)], WHITE, at=(x, y))
    assert boxed.frame() == painted.frame()


def test_a_number_reads_left_to_right():
    canvas = Canvas(7, 5)
    draw_number(canvas, 41, (0, 0), WHITE)
    assert picture(canvas) == ["#.#..#.", "#.#.##.", "###..#.", "..#..#.", "..#.###"]


def test_a_sprite_grows_by_whole_steps_and_has_a_small_twin():
    sprite = Sprite("w. .w", {"w": WHITE}, small="w")
    large, small = Canvas(5, 4), Canvas(1, 1)
    sprite.draw_centred(large)
    sprite.draw_centred(small)
    assert picture(large) == ["##...", "##...", "..##.", "..##."]
    assert picture(small) == ["#"]


def test_nothing_can_be_made_to_flash_above_three_times_a_second():
    for lit in (lambda t: blink(t, hz=20), lambda t: pulse(t, hz=20, low=0) > 0.5):
        samples = [lit(ms / 1000) for ms in range(10_000)]
        assert sum(a and not b for a, b in pairwise(samples)) == 30
