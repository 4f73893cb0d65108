"""A real serial port: pyserial sets it up, and reads and writes then go straight to the kernel."""

import errno
import os
import select
import termios
from contextlib import suppress

from luxhw.errors import HardwareError
from luxhw.hardware.arduino import faults
from luxhw.hardware.arduino.protocol import BAUD


class SerialLine:
    """Raises `OSError` once the line is dead. Opening and closing are slow, so use a thread."""

    def __init__(self, path: str, exclusive: bool = True, baud: int = BAUD) -> None:
        import serial

        try:
            self._port = serial.Serial(path, baud, timeout=0, exclusive=exclusive or None)
        except (OSError, termios.error, ValueError) as error:
            raise HardwareError(faults.cannot_open(path, error)) from error
        self.first_bytes = b""  # a printer or the like may be known by its greeting
        self.fd = self._port.fileno()
        # An FTDI chip otherwise sits on each reply for 16 ms. Other ports have no such setting.
        with suppress(OSError, ValueError, NotImplementedError):
            self._port.set_low_latency_mode(True)

    def read(self, wait_seconds: float = 0.0) -> bytes:
        if not select.select([self.fd], [], [], wait_seconds)[0]:
            return b""
        with suppress(BlockingIOError):
            if data := os.read(self.fd, 4096):
                self.first_bytes += data[: 256 - len(self.first_bytes)]
                return data
            raise OSError(errno.ENODEV, "the port was unplugged, or another program is reading it")
        return b""

    def write(self, data: bytes) -> None:
        # Drops what does not fit. pyserial's own write would spin or wait on a full buffer.
        with suppress(BlockingIOError):
            os.write(self.fd, data)

    def close(self) -> None:
        with suppress(OSError, termios.error):
            self._port.reset_output_buffer()  # or the kernel waits up to 30 s for it to drain
        with suppress(OSError):
            self._port.close()
