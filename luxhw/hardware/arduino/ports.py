"""Which serial ports may be an Arduino, and who has them open."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

DEVICES = Path("/dev")
PROCESSES = Path("/proc")
USB_SERIAL_NAMES = "ttyACM", "ttyUSB", "cu.usb", "cu.wchusb"

_ARDUINO_VENDORS = 0x2341, 0x2A03
_ARDUINO_PRODUCTS = {
    **dict.fromkeys((0x0001, 0x0043, 0x006A, 0x0243), "uno"),
    **dict.fromkeys((0x0010, 0x0042, 0x0210, 0x0242), "mega"),
}
# Nanos and copies use these chips, and so does much else: only a handshake can tell.
_BRIDGES = {
    (0x1A86, 0x7523): "CH340",
    (0x1A86, 0x55D3): "CH343",
    (0x1A86, 0x55D4): "CH9102",
    (0x0403, 0x6001): "FT232",
    (0x0403, 0x6015): "FT231X",
    (0x10C4, 0xEA60): "CP210x",
}


class LikelyPort(NamedTuple):
    path: str
    description: str
    board: str | None = None  # for `luxhw flash --board`, where the USB identity tells


class Holder(NamedTuple):
    pid: int
    command: str

    @property
    def is_luxhw(self) -> bool:
        """As `luxhw`, `python luxhw` or `python -m luxhw`."""
        return any(Path(word).name == "luxhw" for word in self.command.split())


def usb_serial_paths() -> list[str]:
    """Cheap, and needs no pyserial: on most days it finds nothing."""
    names = os.listdir(DEVICES)  # noqa: PTH208 (no Path for each of hundreds of names)
    return sorted(str(DEVICES / name) for name in names if name.startswith(USB_SERIAL_NAMES))


def likely_ports() -> list[LikelyPort]:
    """The USB serial ports whose maker or chip is one that Arduinos use. Opens none."""
    if not usb_serial_paths():
        return []
    found = []
    for path, vendor, product in _usb_identities():
        if vendor in _ARDUINO_VENDORS:
            board = _ARDUINO_PRODUCTS.get(product)
            found.append(LikelyPort(path, f"Arduino {(board or 'board').title()}", board))
        elif chip := _BRIDGES.get((vendor, product)):
            found.append(LikelyPort(path, f"{chip} USB serial"))
    return sorted(found)


def _usb_identities() -> list[tuple[str, int, int]]:
    from serial.tools.list_ports import comports

    for _ in range(3):
        with suppress(TypeError, OSError):  # a device vanished while it was being read
            return [(p.device, p.vid, p.pid) for p in comports() if p.vid and p.pid is not None]
    return []


def plug_in(path: str) -> tuple[int, ...] | None:
    """Differs each time the device is plugged in, gets new permissions or is `touch`ed."""
    try:
        status = Path(path).stat()
    except PermissionError:
        return ()  # it may well be there: opening it will give the reason
    except OSError:
        return None
    return status.st_rdev, status.st_ino, status.st_ctime_ns


def touch(path: str) -> None:
    """Has a running daemon try the port again, as if it had just been plugged in."""
    with suppress(OSError):
        os.utime(path)


def holders(path: str) -> list[Holder]:
    """The other processes that have the port open. Only root sees those of other users."""
    device = os.path.realpath(path)
    found = []
    for process in PROCESSES.glob("[0-9]*"):
        with suppress(OSError):
            if int(process.name) != os.getpid() and device in _open_files(process):
                words = (process / "cmdline").read_text(errors="replace").split("\0")
                found.append(Holder(int(process.name), " ".join(words).strip()))
    return sorted(found)


def _open_files(process: Path) -> Iterator[str]:
    for descriptor in (process / "fd").iterdir():
        with suppress(OSError):
            yield str(descriptor.readlink())
