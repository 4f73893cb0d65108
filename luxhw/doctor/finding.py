"""What a check has to say."""

from dataclasses import asdict, dataclass
from typing import Literal

# A fault stops play. A warning may spoil it.
Level = Literal["ok", "warning", "fault"]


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
