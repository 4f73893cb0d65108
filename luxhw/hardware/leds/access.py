"""Opens a driver's device files ahead of its library, whose own failures name no cause."""

import fcntl
import os
from contextlib import ExitStack

from luxhw.errors import HardwareError
from luxhw.hardware import coreclock, holders, parts
from luxhw.hardware.pi import PIO_DEVICE, SPI_DEVICE, Pi
from luxhw.hardware.settings import Leds


def claim(pi: Pi, leds: Leds) -> ExitStack:
    """Checks all that the LEDs need, and keeps a second luxhw off them until it is closed."""
    device, *others = _devices(pi, leds)
    with ExitStack() as held:
        descriptor = _open(pi, device, leds)
        held.callback(os.close, descriptor)
        for other in others:
            os.close(_open(pi, other, leds))
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HardwareError(
                f"Another program is driving the LEDs through {device}. Stop it: Ctrl-C "
                "for a `luxhw run` in a terminal, `sudo systemctl stop luxhw` for the service."
            ) from None
        if pi.route(leds) == "spi" and (reason := coreclock.why_unsafe(pi)):
            raise HardwareError(reason)
        # A frame in two transfers would be latched halfway, so it must fit in one.
        if pi.spi_bytes(leds) > pi.spi_buffer():
            raise HardwareError(
                f"A frame for {leds.led_count} LEDs takes {pi.spi_bytes(leds)} bytes, but the SPI "
                f"buffer holds {pi.spi_buffer()}. Add spidev.bufsiz={pi.spi_buffer_needed(leds)} "
                "to the line in /boot/firmware/cmdline.txt, and reboot."
            )
        return held.pop_all()


def _devices(pi: Pi, leds: Leds) -> list[str]:
    if pi.needs_root(leds):
        return ["/dev/mem"]
    if pi.route(leds) == "pio":
        return [PIO_DEVICE]
    return [SPI_DEVICE] if pi.driver(leds) == "spi" else [SPI_DEVICE, "/dev/gpiomem"]


def _open(pi: Pi, device: str, leds: Leds) -> int:
    try:
        return os.open(device, os.O_RDWR)
    except OSError as error:
        if device == "/dev/mem":
            cure = (
                f"LEDs on GPIO{leds.pin} need root: use sudo, or run the installer again. "
                "GPIO10 (header pin 19) needs none."
            )
        elif isinstance(error, PermissionError):
            cure = parts.how_to_join("spi" if device == SPI_DEVICE else "gpio")
        elif device == SPI_DEVICE and holders.overlay_on_spi(pi):
            cure = holders.why_busy(pi, leds.pin, "forest.leds.pin")
        elif device == SPI_DEVICE:
            cure = (
                "SPI is off. Run `sudo luxhw doctor --fix`, which sets dtparam=spi=on, and reboot."
            )
        else:
            cure = "Update the kernel and firmware (sudo apt full-upgrade), and reboot."
        raise HardwareError(f"{device} cannot be opened ({error.strerror}). {cure}") from None
