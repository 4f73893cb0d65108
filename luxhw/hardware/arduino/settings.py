"""What the config says about the arena."""

from luxhw.fields import Section
from luxhw.light.settings import Matrix


class Arena(Section):
    enabled: bool = True
    port: str = "auto"
    leds: Matrix = Matrix.model_construct()
