"""gpiozero's pin factories, each chosen by name: left to itself, it falls back in silence."""

import os
import re
import sys
from contextlib import chdir, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from luxhw.errors import HardwareError
from luxhw.hardware.pi import CHIP_LABELS


def mock_factory() -> Any:
    from gpiozero.pins.mock import MockFactory, MockPin

    return MockFactory(pin_class=MockPin)


def lgpio_factory() -> Any:
    try:
        _import_lgpio()
        from gpiozero.pins.lgpio import LGPIOFactory
    except (ImportError, AttributeError) as error:  # one release of lgpio is an empty module
        raise HardwareError(
            f"The buttons' library, lgpio, is missing or broken ({error}). "
            "Run the installer again, or, in the clone: pip install '.[buttons]'"
        ) from None
    return LGPIOFactory(chip=_header_chip())


def rouse_lgpio(factory: Any) -> None:
    """Wakes the thread that watches the pins, as closing any handle of a chip does.

    That thread misses the call to work if pins are claimed just as it goes to sleep, and then
    no button is ever heard. Once awake with a pin to watch, it stays awake.
    """
    import lgpio

    with suppress(lgpio.error):
        lgpio.gpiochip_close(lgpio.gpiochip_open(factory.chip))


def _import_lgpio() -> None:
    """The import makes a pipe in the working directory, and fails where it cannot write."""
    if "lgpio" not in sys.modules:
        runtime = os.environ.get("RUNTIME_DIRECTORY", "").partition(":")[0] or None
        with TemporaryDirectory(prefix="luxhw-", dir=runtime) as folder, chdir(folder):
            import lgpio  # noqa: F401


def _header_chip() -> int:
    import lgpio

    names = (re.fullmatch(r"gpiochip(\d+)", path.name) for path in Path("/dev").iterdir())
    refused = None
    for chip in sorted(int(name[1]) for name in names if name):
        try:
            handle = lgpio.gpiochip_open(chip)
        except lgpio.error:
            refused = refused or f"/dev/gpiochip{chip}"
            continue
        try:
            if lgpio.gpio_get_chip_info(handle)[3] in CHIP_LABELS:
                return chip
        finally:
            lgpio.gpiochip_close(handle)
    if refused:
        raise HardwareError(
            f"{refused} cannot be opened, so the buttons cannot be read. "
            "Join the gpio group (sudo adduser $USER gpio), and log in again."
        )
    raise HardwareError(
        "No GPIO chip in /dev belongs to the Pi's header, so the buttons cannot be read. "
        "Use Raspberry Pi OS's own kernel (sudo apt full-upgrade), and reboot."
    )
