"""Turns a contact's bouncing edges into presses and releases. It has no clock of its own."""

from math import inf


class Debouncer:
    """A press counts from its first edge, and ends once the contact has stayed open for a while.

    So neither bounce nor a wobbling finger doubles a press, and the briefest tap is kept.
    """

    def __init__(self, settle_s: float) -> None:
        self.down = False
        self._settle_s = settle_s
        # When the contact will have been open for long enough; never, while it is closed.
        self._settled_at = -inf

    @property
    def release_due(self) -> float | None:
        """When to call `settle`, if no edge comes first."""
        return self._settled_at if self.down and self._settled_at < inf else None

    def edge(self, closed: bool, at: float) -> list[bool]:
        """The changes to report, in order: True for a press, False for a release."""
        changes = self.settle(at)
        if not closed:
            self._settled_at = min(self._settled_at, at + self._settle_s)
            return changes
        # By the edge's own time, so that bounce which arrives after its release is no new press.
        if at >= self._settled_at:
            self.down = True
            changes.append(True)
        self._settled_at = inf
        return changes

    def settle(self, now: float) -> list[bool]:
        if self.down and now >= self._settled_at:
            self.down = False
            return [False]
        return []
