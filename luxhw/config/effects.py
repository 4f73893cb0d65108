"""What it takes to change each setting: nothing, a restart, or root."""

import re
from typing import Any, Literal

from luxhw.config.model import TABLES, all_fields
from luxhw.fields import AtOnce
from luxhw.light.settings import Matrix

Effect = Literal["at once", "restart", "root"]

# The page may set these, and any game's. The rest could harm the hardware, or open the network.
_MATRIX = "|".join(name for name in Matrix.model_fields if name != "max_milliamps")
_OPEN_TO_THE_PAGE = re.compile(
    rf"(forest|arena)\.leds\.({_MATRIX})|forest\.(buttons|gamepad|keypad)\.(?!driver)\w+"
    rf"|arena\.enabled|(play|sound)\.\w+|(?!({'|'.join(TABLES)})\.)[\w-]+(\.[\w-]+)+"
)
# Other ALSA names can write a file or run a command.
_SOUND_CARD = re.compile(r"auto|off|default|(plughw|hw|sysdefault|dmix):[\w=,]+")


def preferences() -> dict[str, AtOnce]:
    """The settings that apply at once, each with the mark that declares it so."""
    marks = ((key, mark) for key, field in all_fields() for mark in field.metadata)
    return {key: mark for key, mark in marks if isinstance(mark, AtOnce)}


def effect_of(key: str, value: Any = None) -> Effect:
    return "root" if needs_root(key, value) else "at once" if key in preferences() else "restart"


def needs_root(key: str, value: Any) -> bool:
    if key == "sound.device" and value:
        return not _SOUND_CARD.fullmatch(str(value))
    return not _OPEN_TO_THE_PAGE.fullmatch(key)
