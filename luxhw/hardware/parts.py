"""What the daemon needs of a board's parts, whatever they are made of."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Literal, Protocol

from luxhw.errors import Problem

# When LEDs that have a `power_pin` get power.
LedPower = Literal["on", "while lit", "off"]


@dataclass(frozen=True)
class Health:
    connected: bool
    # Not connected, with no fault, is healthy: nothing is plugged in.
    fault: Problem | None = None
    # For the status: the driver, the port, the firmware's version, counts of resends.
    facts: Mapping[str, str | int] = field(default_factory=dict)


class Listener(Protocol):
    """Called on the loop's thread only."""

    def key(self, key: str, down: bool, at: float = ...) -> None:
        """A key went down or came up, already debounced. `at` is its `time.monotonic()`."""

    def health_changed(self) -> None:
        """`connected` or `fault` has changed."""


class Part(Protocol):
    """Never blocks the loop. Once started, it reports a failure in `health` and tries again."""

    @property
    def health(self) -> Health: ...

    def start(self, listener: Listener) -> None:
        """Called once, on the running loop. A part that has keys tells `listener` of them."""

    def close(self) -> None:
        """Turns any lights dark and lets go of the hardware. Safe to call twice, with no loop."""


class Lights(Part, Protocol):
    def show(self, wire: bytes) -> None:
        """Takes the output stage's bytes. Only the newest frame is sent, again after a failure.

        The daemon's first light comes by this way before `start`, when there is no loop yet.
        """


def back_off() -> Iterator[float]:
    """The pauses before each new try, in seconds."""
    return chain((0.5, 1, 2, 4, 8, 16), repeat(30))
