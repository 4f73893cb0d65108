"""LEDs on GPIO10 through spidev, on any model: one byte on the bus for each bit of colour."""

import spidev

from luxhw.hardware.leds.access import claim
from luxhw.hardware.pi.model import SPI_RESET_BYTES, Pi
from luxhw.hardware.settings import Leds

_HERTZ = 6_400_000
# High for 0.3 µs or for 0.8 µs. Both end low, so a gap between two bytes does no harm.
_ZERO, _ONE = b"\xc0", b"\xf8"
# Eight translation tables, most significant bit first. Each maps a byte to that bit's symbol.
_SYMBOLS = [(_ZERO * (128 >> bit) + _ONE * (128 >> bit)) * (1 << bit) for bit in range(8)]


class Driver:
    rest_s = 0.0  # spidev lets other threads run while it sends

    def __init__(self, pi: Pi, leds: Leds) -> None:
        self._transfer = bytearray(pi.spi_bytes(leds))
        with claim(pi, leds) as held:
            self._bus = spidev.SpiDev()
            held.callback(self._bus.close)
            self._bus.open(0, 0)
            self._bus.mode = 0
            self._bus.max_speed_hz = _HERTZ
            self.close = held.pop_all().close

    def send(self, wire: bytes) -> None:
        for bit, symbols in enumerate(_SYMBOLS):
            self._transfer[SPI_RESET_BYTES + bit : -SPI_RESET_BYTES : 8] = wire.translate(symbols)
        self._bus.writebytes2(self._transfer)

    def blank(self) -> None:
        """Sends pulses so short that they read as zeros even on a slowed core clock."""
        silence = bytes(SPI_RESET_BYTES)
        self._bus.writebytes2(
            silence + b"\x80" * (len(self._transfer) - 2 * len(silence)) + silence
        )
