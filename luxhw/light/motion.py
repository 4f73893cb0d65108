"""Levels from 0 to 1 as functions of time, in seconds."""

from math import cos, tau

# Faster flashing can bring on a seizure (WCAG 2.3.1).
MAX_FLASH_HZ = 3.0


def ramp(elapsed: float, seconds: float) -> float:
    """Rises evenly from 0 to 1 over `seconds`, and stays."""
    return min(max(elapsed / seconds, 0.0), 1.0)


def ease(elapsed: float, seconds: float) -> float:
    """As `ramp`, with a soft start and end."""
    share = ramp(elapsed, seconds)
    return share * share * (3 - 2 * share)


def pulse(elapsed: float, hz: float = 1.0, low: float = 0.4, phase: float = 0.0) -> float:
    """Breathes between 1 and `low`, starting bright. `phase` is in cycles."""
    return low + (1 - low) * (0.5 + 0.5 * cos(tau * (elapsed * min(hz, MAX_FLASH_HZ) + phase)))


def blink(elapsed: float, hz: float = 2.0) -> bool:
    """On for the first half of each cycle."""
    return elapsed * min(hz, MAX_FLASH_HZ) % 1 < 0.5
