"""The default build as a player meets it: its buttons' pins, and its matrix seen from above."""

import time

from luxhw.games.luxantis.classic import FLASH_S
from tests.daemon_process import eventually

GREEN, RED, BLACK, BLUE = 17, 27, 22, 23


def pixels(wire):
    """Red, green and blue, row by row, of a 16×16 serpentine of GRB LEDs."""
    leds = [(wire[at + 1], wire[at], wire[at + 2]) for at in range(0, 768, 3)]
    return [leds[16 * y + (15 - x if y % 2 else x)] for y in range(16) for x in range(16)]


def reds(wire):
    return {n for n, (red, green, blue) in enumerate(pixels(wire)) if red > 2 * max(green, blue)}


def wake(rig):
    """Presses green, and waits for the white flash to fade to the clearing's glow."""

    def glowing():
        lit = [pixel for pixel in pixels(rig.wire()) if any(pixel)]
        return 0 < len(lit) < 40 and all(green > red for red, green, _ in lit)

    before = len(rig.transfers())
    rig.tap(GREEN)
    eventually(lambda: any(min(transfer.wire) for transfer in rig.transfers()[before:]))
    time.sleep(FLASH_S)  # until the flash has ended, a press would be dropped
    eventually(glowing)
