import pytest
from pydantic import ValidationError

from luxhw.hardware.checks import problems
from luxhw.hardware.settings import ArenaSettings


@pytest.mark.parametrize(
    ("written", "port"),
    [(" Auto", "auto"), ("MOCK", "mock"), ("/dev/ttyACM0 ", "/dev/ttyACM0")],
)
def test_a_port_is_read_as_people_write_it(written, port):
    assert ArenaSettings(port=written).port == port


@pytest.mark.parametrize(
    ("written", "example"),
    [
        ("ttyUSB1", "/dev/ttyUSB1"),
        ("dev/ttyUSB1", "/dev/ttyUSB1"),
        *((written, "/dev/ttyACM0") for written in ("COM3", "", 0, "/dev/\0")),
    ],
)
def test_a_wrong_port_is_shown_a_right_one(written, example):
    with pytest.raises(ValidationError, match=f'such as "{example}"'):
        ArenaSettings(port=written)


@pytest.mark.parametrize(
    ("leds", "keys"),
    [
        ({}, []),
        ({"width": 32, "height": 8}, []),
        ({"width": 17}, ["width"]),
        ({"height": 17, "colour_order": "grbw"}, ["height", "colour_order"]),
        ({"width": 1, "height": 1, "index_map": [256]}, ["index_map"]),
    ],
)
def test_what_the_arduino_cannot_drive_is_blamed_on_its_setting(leds, keys):
    found = problems(ArenaSettings(leds=leds))
    assert [problem.key for problem in found] == [f"arena.leds.{key}" for key in keys]
