"""The panel with `port = "mock"`, as the demo uses it."""

import asyncio

from luxhw.hardware.arduino.panel import ArenaPanel
from luxhw.hardware.arduino.settings import Arena
from luxhw.hardware.arduino.standin import DARK
from tests.hardware.arduino.helpers import Ear, noise, until


def test_the_first_light_the_keys_a_reset_and_the_close():
    async def play():
        panel, ear = ArenaPanel(Arena(port="mock")), Ear()
        panel.show(noise(1))
        panel.start(ear)
        await until(lambda: panel.mock.leds == noise(1))
        assert panel.health.connected
        assert panel.health.facts["board"] == "stand-in"
        assert ear.health_changes == 1

        panel.mock.key("#", True)
        panel.mock.key("#", False)
        panel.mock.key("5", True)
        await until(lambda: len(ear.keys) == 3)
        panel.mock.reset()
        await until(lambda: panel.mock.leds == noise(1))
        assert ear.keys == [("#", True), ("#", False), ("5", True), ("5", False)]
        return panel

    panel = asyncio.run(play())
    panel.close()
    panel.close()
    assert panel.mock.leds == DARK
    assert not panel.health.connected
