import pytest
from hypothesis import given
from hypothesis import strategies as st

from luxhw.light.output import OutputStage
from luxhw.light.settings import Matrix
from luxhw.light.wiring import pixels_on_wire, problems
from tests.light.matrices import frames, mapped, regular

ORDERS = st.sampled_from(["rgb", "grb", "bgr", "brg", "grbw", "wrgb"])


def one(colour, **settings):
    matrix = Matrix(**{"width": 1, "height": 1, "colour_order": "rgb"} | settings)
    return tuple(OutputStage(matrix).encode(bytes(colour)))


def milliamps(wire, matrix):
    return matrix.led_count + sum(wire) * 20 / 255


@st.composite
def builds(draw):
    settings = {
        "brightness": draw(st.floats(0.001, 1)),
        "gamma": draw(st.floats(1, 3)),
        "max_milliamps": draw(st.integers(100, 400) | st.integers(100, 6000)),
        "colour_order": draw(ORDERS),
    }
    matrix = draw(regular() | mapped()).model_copy(update=settings)
    return matrix, draw(frames(matrix))


def test_gamma_comes_before_brightness():
    assert one((255, 128, 0), brightness=1) == (255, 56, 0)
    assert one((255, 128, 0), brightness=0.3) == (77, 17, 0)
    assert one((255, 128, 1), brightness=0) == (0, 0, 0)


def test_white_leds_take_over_what_the_colours_share():
    assert one((200, 120, 50), brightness=1, gamma=1, colour_order="GRBW") == (70, 150, 0, 50)


@pytest.mark.parametrize(
    ("colour", "lit"),
    [
        ((1, 0, 0), (1, 0, 0)),
        ((0, 0, 9), (0, 0, 1)),
        ((12, 11, 0), (1, 1, 0)),
        ((30, 24, 2), (1, 1, 0)),
        ((20, 5, 0), (1, 0, 0)),
        ((2, 20, 19), (0, 1, 1)),
        ((3, 3, 3), (1, 1, 1)),
        ((255, 10, 10), (77, 0, 0)),
    ],
)
def test_a_faint_colour_keeps_the_channels_that_make_its_hue(colour, lit):
    assert one(colour) == lit


@given(st.data(), regular() | mapped(), st.sampled_from(["rgb", "grb", "brg"]))
def test_each_led_gets_its_own_pixel_in_its_colour_order(data, matrix, order):
    plain = {"brightness": 1, "gamma": 1, "max_milliamps": 10**6, "colour_order": order}
    frame = data.draw(frames(matrix))
    assert OutputStage(matrix.model_copy(update=plain)).encode(frame) == bytes(
        0 if pixel is None else frame[3 * pixel + "rgb".index(letter)]
        for pixel in pixels_on_wire(matrix)
        for letter in order
    )


@given(builds())
def test_no_frame_draws_more_than_the_limit(build):
    matrix, frame = build
    stage = OutputStage(matrix)
    wire = stage.encode(frame)
    assert len(wire) == matrix.led_count * matrix.channels
    assert milliamps(wire, matrix) <= max(matrix.max_milliamps, matrix.led_count)
    assert stage.milliamps == pytest.approx(milliamps(wire, matrix), abs=0.5)
    unlimited = OutputStage(matrix.model_copy(update={"max_milliamps": 10**6})).encode(frame)
    assert stage.limited == (wire != unlimited)


@given(builds())
def test_a_led_is_dark_only_if_its_pixel_is_black(build):
    matrix, frame = build
    if problems(matrix, "leds"):
        matrix = matrix.model_copy(update={"max_milliamps": int(matrix.led_count * 1.24) + 1})
    wire, size = OutputStage(matrix).encode(frame), matrix.channels
    for led, pixel in enumerate(pixels_on_wire(matrix)):
        lit = pixel is not None and any(frame[3 * pixel : 3 * pixel + 3])
        assert any(wire[size * led : size * led + size]) == lit


@given(st.tuples(*[st.integers(0, 80)] * 3), st.floats(0.001, 1))
def test_a_weaker_channel_never_outshines_a_stronger_one(colour, brightness):
    levels = [
        level for _, level in sorted(zip(colour, one(colour, brightness=brightness), strict=True))
    ]
    assert levels == sorted(levels)


@pytest.mark.parametrize("brightness", [0.3, 1])
def test_the_white_flash_uses_nearly_all_that_the_limit_allows(brightness):
    stage = OutputStage(Matrix(brightness=brightness))
    assert len(set(stage.encode(b"\xff" * 768))) == 1
    assert stage.limited
    assert 1400 <= stage.milliamps <= 1500
    stage.encode(bytes(768))
    assert (stage.limited, stage.milliamps) == (False, 256)
