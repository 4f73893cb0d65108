"""LEDs through Adafruit's NeoPixel library: PIO on any pin of a Pi 5, rpi_ws281x before it."""

import errno
import os
import struct
import sys

from luxhw.errors import HardwareError
from luxhw.hardware.leds.access import claim
from luxhw.hardware.leds.writer import wire_time_s
from luxhw.hardware.pi import holders
from luxhw.hardware.pi.model import Pi
from luxhw.hardware.settings import Leds

_WS281X_BACK_END = "adafruit_blinka.microcontroller.bcm283x.neopixel"
_PIO_BACK_END = "adafruit_raspberry_pi5_neopixel_write"


class Driver:
    def __init__(self, pi: Pi, leds: Leds) -> None:
        # Otherwise an import that misses a package asks on the terminal, and runs pip.
        os.environ["BLINKA_SKIP_DEPENDENCY_CHECK"] = "1"
        # Over PIO it holds the GIL while it sends; over rpi_ws281x it sleeps after each frame.
        self.rest_s = wire_time_s(leds) if pi.route(leds) == "pio" else 0.001
        with claim(pi, leds) as held:
            try:
                import board
                import neopixel
            except RuntimeError as error:  # Blinka raises this for a missing package
                raise ImportError(error.__cause__ or error) from None

            try:
                self._pixels = neopixel.NeoPixel(
                    getattr(board, f"D{leds.pin}"),
                    leds.led_count,
                    auto_write=False,
                    pixel_order="RGBW"[: leds.channels],
                )
            except (OSError, ValueError) as error:
                # A pin that serves I2S or SPI is refused with EINVAL, which is gpiod's ValueError.
                if isinstance(error, OSError) and error.errno != errno.EBUSY:
                    raise
                raise HardwareError(holders.why_busy(pi, leds.pin, "forest.leds.pin")) from None
            held.callback(self._pixels.pin.deinit)  # its `deinit` would send again, even if failed
            back_end = sys.modules.get(_WS281X_BACK_END)
            try:
                self._pixels.show()  # the hardware starts with the first frame
            except RuntimeError as error:
                if back_end and "ws2811_render" not in str(error):
                    # Blinka keeps the half-made strip, and would segfault on its next use.
                    vars(back_end)["_led_strip"] = None
                raise
            if back_end:
                held.callback(back_end.neopixel_cleanup)
            else:  # only now, because after a failed start this segfaults too
                held.callback(sys.modules[_PIO_BACK_END].free_pio)
            self.close = held.pop_all().close

    def send(self, wire: bytes) -> None:
        self._pixels[:] = list(struct.iter_unpack(f"{self._pixels.bpp}B", wire))
        self._pixels.show()
