"""How a failed device is reported, and when it is tried again."""

from collections.abc import Iterator

from luxhw.errors import HardwareError

_FIRST_S = 0.5
_LONGEST_S = 30.0


def back_off() -> Iterator[float]:
    """The pauses before each new try, in seconds."""
    pause_s = _FIRST_S
    while True:
        yield pause_s
        pause_s = min(pause_s * 2, _LONGEST_S)


def fault(part: str, error: Exception) -> str:
    """Libraries raise errors of every type, and those carry no cure."""
    if isinstance(error, HardwareError):
        return str(error)
    return (
        f"The {part} failed ({str(error) or type(error).__name__}). To find the cause: luxhw doctor"
    )
