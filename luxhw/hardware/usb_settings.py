"""The config's USB keys: which device, and which of its controls is which key.

A control is a button, or one direction of a hat or a stick. It goes by the kernel's name for it.
"""

import re
from typing import Annotated, Any, ClassVar

from pydantic import PlainValidator

from luxhw.engine.play import FOUR_BUTTONS, KEYPAD
from luxhw.errors import SettingError
from luxhw.fields import Section

_LEARN = "Have it filled in: sudo luxhw calibrate --keys"


def _device(value: Any) -> str:
    device = value.strip().lower() if isinstance(value, str) else ""
    if not re.fullmatch("off|page|[0-9a-f]{4}:[0-9a-f]{4}", device):
        raise ValueError(
            f'{value!r} names no USB device. Write its ID as lsusb shows it, such as "0079:0006", '
            'or "page" or "off".'
        )
    return device


def _names(value: Any) -> str:
    names = value.upper().replace(",", " ").split() if isinstance(value, str) else []
    if not names or not all(re.fullmatch(r"(KEY|BTN)_\w+|ABS_\w+[+-]|CODE_\d+", n) for n in names):
        raise ValueError(
            f'{value!r} names no control. Write one such as "BTN_SOUTH", "KEY_UP" or "ABS_Y-".'
        )
    if "KEY_NUMLOCK" in names:
        raise ValueError("Some number pads send Num Lock with every key. Choose another key.")
    return " ".join(names)


class UsbKeySet(Section):
    device: Annotated[str, PlainValidator(_device)] = "off"
    # For each key, in order, the controls that press it. Empty for the usual ones.
    controls: tuple[Annotated[str, PlainValidator(_names)], ...] = ()

    # Its table under [forest], and its word for `calibrate --keys`.
    name: ClassVar[str]
    keys: ClassVar[tuple[str, ...]]
    usual: ClassVar[tuple[str, ...]]

    @property
    def is_usb(self) -> bool:
        return ":" in self.device

    def presses(self) -> list[tuple[str, str]]:
        """Each control's name, with the key that it presses."""
        pairs = zip(self.keys, self.controls or self.usual, strict=False)
        return [(name, key) for key, names in pairs for name in names.split()]

    def mistake(self, cause: str) -> SettingError:
        return SettingError(f"forest.{self.name}.controls", f"{cause} {_LEARN} {self.name}")


class Gamepad(UsbKeySet):
    """Whatever stands for the four buttons: a gamepad, an arcade encoder or a keyboard."""

    name = "gamepad"
    keys = FOUR_BUTTONS
    usual = (
        "ABS_HAT0Y- ABS_Y- BTN_DPAD_UP KEY_UP",
        "ABS_HAT0X- ABS_X- BTN_DPAD_LEFT KEY_LEFT",
        "ABS_HAT0Y+ ABS_Y+ BTN_DPAD_DOWN KEY_DOWN",
        "ABS_HAT0X+ ABS_X+ BTN_DPAD_RIGHT KEY_RIGHT",
    )


class Keypad(UsbKeySet):
    name = "keypad"
    keys = KEYPAD
    # A number pad counts from the bottom and the keypad from the top. The digits are directions,
    # so they go by their places. The second names are for a pad with a Num Lock of its own.
    usual = (
        *("KEY_KP7 KEY_HOME", "KEY_KP8 KEY_UP", "KEY_KP9 KEY_PAGEUP", "KEY_KPSLASH"),
        *("KEY_KP4 KEY_LEFT", "KEY_KP5", "KEY_KP6 KEY_RIGHT", "KEY_KPMINUS"),
        *("KEY_KP1 KEY_END", "KEY_KP2 KEY_DOWN", "KEY_KP3 KEY_PAGEDOWN", "KEY_KPPLUS"),
        *("KEY_KPASTERISK KEY_BACKSPACE", "KEY_KP0 KEY_INSERT"),
        *("KEY_KPENTER KEY_ENTER", "KEY_KPDOT KEY_KPCOMMA KEY_DELETE"),
    )
