"""Which input devices are plugged in. It opens none, and needs no library."""

from pathlib import Path
from typing import NamedTuple

from luxhw.errors import Problem
from luxhw.hardware.cures import how_to_install
from luxhw.hardware.pi.model import read_or_empty
from luxhw.hardware.usb_settings import UsbKeySet
from luxhw.messages import Message, say

FOLDER = Path("/dev/input")
NO_LIBRARY = Problem(say("The USB keys' library, evdev, is missing."), how_to_install("usb"))


class InputNode(NamedTuple):
    """One device may have several, such as a keyboard's letters and its volume keys."""

    path: str
    # As the config and lsusb write it: "0079:0006".
    device: str
    name: str


def input_nodes(root: Path = Path("/")) -> list[InputNode]:
    nodes = []
    for path in sorted((root / FOLDER.relative_to("/")).glob("event*")):
        about = root / "sys/class/input" / path.name / "device"
        vendor, product, name = (
            read_or_empty(about / file).strip() for file in ("id/vendor", "id/product", "name")
        )
        nodes.append(InputNode(str(FOLDER / path.name), f"{vendor}:{product}", name))
    return nodes


def describe(usb: UsbKeySet) -> Message:
    name = say("The USB gamepad ({id})") if usb.name == "gamepad" else say("The USB keypad ({id})")
    return name.filled(id=usb.device)


def why_absent(usb: UsbKeySet) -> Problem:
    cure = say("Plug it in, or choose another: sudo luxhw calibrate --keys {kind}", kind=usb.name)
    return Problem(say("{keys} is not plugged in.", keys=describe(usb)), cure)
