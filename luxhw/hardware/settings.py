"""What the config says about the forest board's LEDs and buttons."""

from typing import Annotated, Literal

from luxhw.fields import AnyCase, Section, Whole
from luxhw.light.settings import Matrix


class Leds(Matrix):
    driver: Annotated[Literal["auto", "ws281x", "neopixel", "spi", "mock"], AnyCase] = "auto"
    pin: Whole = 10


class Buttons(Section):
    driver: Annotated[Literal["lgpio", "mock"], AnyCase] = "lgpio"
    green: Whole = 17
    red: Whole = 27
    black: Whole = 22
    blue: Whole = 23


class Forest(Section):
    enabled: bool = True
    leds: Leds = Leds.model_construct()
    buttons: Buttons = Buttons.model_construct()
