"""Which serial ports may be an Arduino, by USB identity or first words, and who has them open."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from luxhw.messages import Message, say

# The numbers are those of boards.txt in Arduino's own cores.
_ARDUINO_VENDORS = 0x2341, 0x2A03
_FIT_ARDUINOS = {
    **dict.fromkeys((0x0001, 0x0043, 0x0062, 0x006A, 0x0243), "uno"),
    **dict.fromkeys((0x0010, 0x003F, 0x0042, 0x0044, 0x0210, 0x0242), "mega"),
}
# A board whose processor does its own USB adds this bit to its number while a sketch runs.
_OWN_USB = 0x8000
_UNFIT_ARDUINOS = {
    0x0036: "Leonardo",
    **dict.fromkeys((0x0037, 0x0237), "Micro"),
    **dict.fromkeys((0x003D, 0x003E), "Due"),
    0x0058: "Nano Every",
    0x005E: "Nano RP2040",
    **dict.fromkeys((0x0069, 0x006D, 0x1002), "Uno R4"),
    0x0070: "Nano ESP32",
    0x0074: "Nano R4",
}
# Nanos and copies use these chips, and so does much else: only a handshake can tell.
BRIDGES = {
    (0x1A86, 0x7523): "CH340",
    (0x1A86, 0x55D3): "CH343",
    (0x1A86, 0x55D4): "CH9102",
    (0x0403, 0x6001): "FT232",
    (0x0403, 0x6015): "FT231X",
    (0x10C4, 0xEA60): "CP210x",
}
# Serial numbers that many devices share: short defaults such as a CP2102's 0001, all zeros,
# and the one in counterfeit FT232s.
_SHARED_SERIAL = re.compile(r".{0,5}|0+1?|0?12345\w*|A50285BI")
_RADIO_STICKS = "zigbee|z-?wave|sonoff|nabu casa|smlight|conbee|zigate|cc2[56]"
# Matched against "vendor:product maker name".
_OTHERS = {
    say("a Zigbee or Z-Wave stick"): _RADIO_STICKS,
    say("a 3D printer"): "^2c99:|marlin|klipper|prusa|3d printer",
    say("a modem"): "^(12d1|1199|19d2|1e0e|2c7c):|modem",
    say("a GPS receiver"): "^1546:",
    say("a Raspberry Pi Pico or its like"): "^2e8a:",
    say("an ESP32"): "^303a:",
    say("a micro:bit"): "^0d28:0204",
    say("a Teensy"): "^16c0:048",
    say("a Pro Micro"): "^1b4f:920[3-6]",
}
_GREETINGS = {
    say("a 3D printer"): rb"Marlin|start\s+echo:",
    say("a CNC machine or a laser cutter"): rb"Grbl \d",
    say("an ESP32 or an ESP8266"): rb"ets \w{3} +\d+ 20\d\d|ESP-ROM:|rst:0x",
}


class Device(NamedTuple):
    path: str
    description: Message  # with its article: "an Arduino Uno"
    # "likely": it may be the arena, so it is offered. "unfit": an Arduino that cannot be.
    # "other": no Arduino. "unknown": nothing tells. "uart": not on USB.
    kind: Literal["likely", "unfit", "other", "unknown", "uart"] = "likely"
    board: str | None = None  # for `luxhw flash --board`, where the USB identity tells
    # What identifies it under any port name. All are empty if it is not on USB.
    model: str = ""  # vendor, product and label
    serial: str = ""  # empty too if it has no number of its own
    socket: str = ""

    @property
    def may_be_arena(self) -> bool:
        return self.kind in ("likely", "unknown")


def recognise(path: str, vendor: int, product: int, label: str) -> Device:
    """`label` is the maker and the name that the device gives, if any."""
    numbers = f"{vendor:04x}:{product:04x}"
    for description, pattern in _OTHERS.items():
        if re.search(pattern, f"{numbers} {label}", re.IGNORECASE):
            return Device(path, description, "other")
    if vendor in _ARDUINO_VENDORS:
        if board := _FIT_ARDUINOS.get(product):
            return Device(path, say("an Arduino {name}", name=board.title()), board=board)
        name = _UNFIT_ARDUINOS.get(product & ~_OWN_USB)
        description = say("an Arduino {name}").filled(name=name or f"({numbers})")
        return Device(path, description, "unfit" if name or product & _OWN_USB else "likely")
    if chip := BRIDGES.get((vendor, product)):
        return Device(path, say("a device with the USB chip {chip}", chip=chip))
    return Device(path, say("an unknown USB device ({numbers})", numbers=numbers), "unknown")


def greeter(heard: bytes) -> Message | None:
    """The kind of device that says this as it starts."""
    return next((kind for kind, words in _GREETINGS.items() if re.search(words, heard)), None)


ROOT = Path("/")
DEVICES = Path("/dev")
PROCESSES = Path("/proc")
USB_SERIAL_NAMES = "ttyACM", "ttyUSB", "cu.usb", "cu.wchusb"


class Holder(NamedTuple):
    pid: int
    command: str

    @property
    def program(self) -> str:
        return Path(self.command.partition(" ")[0]).name

    @property
    def is_luxhw(self) -> bool:
        """As `luxhw`, `python luxhw` or `python -m luxhw`."""
        return any(Path(word).name == "luxhw" for word in self.command.split())


def usb_serial_paths() -> list[str]:
    """A quick look that spares the import of pyserial when nothing is plugged in."""
    names = os.listdir(DEVICES)  # noqa: PTH208 (no Path for each of hundreds of names)
    return sorted(str(DEVICES / name) for name in names if name.startswith(USB_SERIAL_NAMES))


def usb_devices() -> list[Device]:
    """All that have a serial port. Opens none."""
    if not usb_serial_paths():
        return []
    from serial.tools.list_ports import comports

    for _ in range(3):
        with suppress(TypeError, OSError):  # a device vanished while it was being read
            return sorted(_device(port) for port in comports() if port.vid and port.pid is not None)
    return []


def _device(port: Any) -> Device:
    """From pyserial's ListPortInfo."""
    label, serial = f"{port.manufacturer} {port.product}", port.serial_number or ""
    # A bus's number may change at a reboot, so a socket goes by its controller's path instead.
    location = (ROOT / "sys/bus/usb/devices" / (port.location or "").partition(":")[0]).resolve()
    return recognise(port.device, port.vid, port.pid, label)._replace(
        model=f"{port.vid:04x}:{port.pid:04x} {label}",
        serial="" if _SHARED_SERIAL.fullmatch(serial) else serial,
        socket=re.sub(r"/usb\d+/(.*/)?\d+-", " ", str(location)),
    )


def device_on(path: str) -> Device:
    """The device behind a port, which may be named by a link. Does not open it."""
    real = os.path.realpath(path)
    if any(re.fullmatch(r"/dev/(ttyAMA|ttyS|serial)\d+", name) for name in (path, real)):
        return Device(path, say("this machine's own UART"), "uart")
    found = (each for each in usb_devices() if os.path.realpath(each.path) == real)
    return next(found, Device(path, say("a device"), "unknown"))._replace(path=path)


def bridge_without_port(root: Path) -> str | None:
    """The name of a USB serial chip that is plugged in, and that no driver has given a port."""
    for folder in root.glob("sys/bus/usb/devices/*"):
        with suppress(OSError, ValueError):
            vendor, product = (int((folder / n).read_text(), 16) for n in ("idVendor", "idProduct"))
            if (vendor, product) in BRIDGES and not any(folder.glob("*:*/tty*")):
                return BRIDGES[vendor, product]
    return None


def plug_in_stamp(path: str) -> tuple[int, ...] | None:
    """A stamp that differs each time the device is plugged in, changes mode or is `touch`ed."""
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
                words = (process / "cmdline").read_text("utf-8", "replace").split("\0")
                found.append(Holder(int(process.name), " ".join(words).strip()))
    return sorted(found)


def _open_files(process: Path) -> Iterator[str]:
    for descriptor in (process / "fd").iterdir():
        with suppress(OSError):
            yield str(descriptor.readlink())
