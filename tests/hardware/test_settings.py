import pytest
from pydantic import ValidationError

from luxhw.hardware import checks
from luxhw.hardware.pins import HEADER
from luxhw.hardware.settings import Buttons, ForestSettings
from luxhw.hardware.speaker import soundcards


def told(**tables):
    return {error.key: str(error) for error in checks.problems(ForestSettings(**tables))}


def test_the_header_is_as_gpiozero_knows_it():
    from gpiozero.pins.pi import PiBoardInfo

    header = PiBoardInfo.from_revision(0xC03115).headers["J8"].pins
    assert all(header[position].name == f"GPIO{pin}" for pin, position in HEADER.items())


@pytest.mark.parametrize(
    "spelling", [17, "17", "GPIO17", " gpio 17 ", "bcm 17", "BCM-17", "GPIO pin 17"]
)
def test_a_pin_is_spelt_as_people_spell_it(spelling):
    assert Buttons(green=spelling).green == 17


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (37, "Header pin 37 is GPIO26: write 26"),
        ("BOARD11", "Header pin 11 is GPIO17: write 17"),
        ("pin 11", "Header pin 11 is GPIO17: write 17"),
        (39, "power, ground"),
        ("GPIO37", "no GPIO37"),
        (99, "no GPIO99"),
        (0, "add-on boards"),
        *((value, "not a pin") for value in (-17, 17.5, True, "", "green", [17], "9" * 5000)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_wrong_pin_is_explained(value, words):
    with pytest.raises(ValidationError, match=words):
        Buttons(green=value)


def test_the_defaults_do_not_clash():
    assert told() == {}


def test_every_clash_is_told_and_names_both_users():
    found = told(buttons={"green": 10, "red": 11, "black": 23})
    assert "LED data (forest.leds.pin)" in found["forest.buttons.green"]
    assert "belongs to SPI" in found["forest.buttons.red"]
    assert "header pin 11, that is GPIO17" in found["forest.buttons.red"]
    assert "forest.buttons.blue" in found["forest.buttons.black"]
    assert len({message.split("such as ")[1][:2] for message in found.values()}) == 3


def test_a_clash_with_a_default_is_blamed_on_the_line_that_was_written():
    assert "green button" in told(leds={"pin": 17})["forest.leds.pin"]


def test_the_pins_of_spi_are_free_when_the_leds_are_elsewhere():
    assert told(leds={"pin": 18}, buttons={"green": 10, "red": 11}) == {}


def test_a_driver_is_refused_a_pin_that_it_cannot_use():
    assert "that is GPIO10" in told(leds={"driver": "spi", "pin": 19})["forest.leds.pin"]
    assert "12 or 13" in told(leds={"driver": "WS281x", "pin": 5})["forest.leds.pin"]


def test_mock_leds_bring_mock_buttons_unless_told_otherwise():
    assert ForestSettings().buttons_driver == "gpiod"
    assert ForestSettings(leds={"driver": "mock"}).buttons_driver == "mock"
    assert (
        ForestSettings(leds={"driver": "mock"}, buttons={"driver": "lgpio"}).buttons_driver
        == "gpiod"
    )


def test_an_i2s_card_clashes_with_a_power_switch_though_no_button_is_on_a_pin():
    forest = ForestSettings(leds={"power_pin": 20}, buttons={"driver": "none"})
    assert "forest.leds.power_pin is GPIO20" in str(soundcards.clash("i2s", forest))
