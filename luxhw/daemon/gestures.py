"""Turns keys going down and up into taps and holds. Each key is on its own, so none blocks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

Gesture = Literal["tap", "hold", "let go"]


@dataclass
class _Press:
    since: float
    hold_s: float
    held: bool = False


class Gestures:
    def __init__(self) -> None:
        self._down: dict[str, _Press] = {}

    def down(self, key: str, now: float, hold_s: float | None) -> Gesture | None:
        """A key with no hold meaning taps at once."""
        if hold_s is None:
            self._down.pop(key, None)
            return "tap"
        self._down[key] = _Press(now, hold_s)
        return None

    def up(self, key: str) -> Gesture | None:
        """Call `ripe` first, so that a hold that the loop was late for is still a hold."""
        press = self._down.pop(key, None)
        if press is None:
            return None
        return "let go" if press.held else "tap"

    def ripe(self, now: float) -> list[str]:
        """Keys that have just become holds."""
        keys = [k for k, p in self._down.items() if not p.held and now >= p.since + p.hold_s]
        for key in keys:
            self._down[key].held = True
        return keys

    def pending(self, now: float) -> Iterator[tuple[str, float]]:
        """Keys on their way to a hold, and how far, from 0 to 1."""
        for key, press in self._down.items():
            if not press.held:
                yield key, (now - press.since) / press.hold_s

    def forget(self) -> list[str]:
        """Drops every press with no tap. Returns the keys whose holds end."""
        held = [key for key, press in self._down.items() if press.held]
        self._down.clear()
        return held
