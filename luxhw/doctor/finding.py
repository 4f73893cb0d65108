"""What a check has to say."""

import re
from dataclasses import asdict, dataclass
from typing import Literal

# A fault stops play. A warning may spoil it.
Level = Literal["ok", "warning", "fault"]

FIX = "Run: sudo luxhw doctor --fix"
REINSTALL = "Run the installer again: sudo systemd/install.sh"
SEE_JOURNAL = "See what it says: journalctl -u luxhw -e"


@dataclass(frozen=True)
class Finding:
    check: str  # such as "spi-buffer"; a check may have several findings
    level: Level
    message: str
    cure: str | None = None  # None exactly when the level is "ok"

    def as_json(self) -> dict[str, str | None]:
        return asdict(self)


def ok(check: str, message: str) -> Finding:
    return Finding(check, "ok", message)


def warning(check: str, message: str, cure: str) -> Finding:
    return Finding(check, "warning", message, cure)


def fault(check: str, message: str, cure: str) -> Finding:
    return Finding(check, "fault", message, cure)


def retold(check: str, level: Level, text: str, else_cure: str = SEE_JOURNAL) -> Finding:
    """From an error's text, which gives its cause in the first sentence and then its cure."""
    message, *cure = re.split(r"(?<=\.)\s+(?=[A-Z`])", text.strip(), maxsplit=1)
    return Finding(check, level, message, cure[0] if cure else else_cure)
