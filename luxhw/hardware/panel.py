"""What the daemon needs of a board's lights and keys, whatever they are made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Health:
    connected: bool
    # The cause and the cure. Not connected and no fault is healthy: nothing is plugged in.
    fault: str | None = None
    # For the status: the driver, the port, the firmware's version, counts of resends.
    facts: Mapping[str, str | int] = field(default_factory=dict)


class Listener(Protocol):
    """Called on the loop's thread only."""

    def key(self, key: str, down: bool) -> None:
        """A key went down or came up, already debounced."""

    def health_changed(self) -> None:
        """`connected` or `fault` has changed."""


class Panel(Protocol):
    """Never blocks the loop. Once started, it reports a failure in `health` and tries again."""

    @property
    def health(self) -> Health: ...

    def start(self, listener: Listener) -> None:
        """Called once, on the running loop."""

    def show(self, wire: bytes) -> None:
        """Takes the output stage's bytes. Only the newest frame is sent, again after a failure.

        The daemon's first light comes by this way before `start`, when there is no loop yet.
        """

    def close(self) -> None:
        """Turns the lights dark and lets go of the hardware. Safe to call twice, with no loop."""
