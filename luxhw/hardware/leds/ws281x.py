"""LEDs through rpi_ws281x, on the SPI, PWM or PCM pins of a Pi before the 5."""

import atexit
import struct

from rpi_ws281x import PixelStrip, ws

from luxhw.hardware.leds.access import claim
from luxhw.hardware.leds.writer import wire_time_s
from luxhw.hardware.pi.model import Pi
from luxhw.hardware.pins import PWM_CHANNELS
from luxhw.hardware.settings import Leds

_DMA_CHANNEL = 10  # channel 5 has corrupted SD cards


class Driver:
    def __init__(self, pi: Pi, leds: Leds) -> None:
        # The library waits between frames while holding the GIL, so the writer waits instead.
        self.rest_s = wire_time_s(leds)
        self._channels = leds.channels
        self._words = bytearray(4 * leds.led_count)
        self._unpack = struct.Struct(f">{leds.led_count}I").unpack
        with claim(pi, leds) as held:
            self._strip = PixelStrip(
                leds.led_count,
                leds.pin,
                dma=_DMA_CHANNEL,
                channel=PWM_CHANNELS.get(leds.pin, 0),
                strip_type=ws.SK6812_STRIP_RGBW if leds.channels == 4 else ws.WS2811_STRIP_RGB,
            )
            # Its own cleanup at exit segfaults unless `begin` has succeeded.
            atexit.unregister(self._strip._cleanup)
            self._strip.begin()
            held.callback(self._strip._cleanup)
            self.close = held.pop_all().close

    def send(self, wire: bytes) -> None:
        # A pixel is 0xWWRRGGBB, sent as R, G, B, W; the output stage has set the true order.
        for channel in range(self._channels):
            self._words[(channel + 1) % 4 :: 4] = wire[channel :: self._channels]
        strip = self._strip
        for led, word in enumerate(self._unpack(self._words)):
            strip[led] = word
        strip.show()
