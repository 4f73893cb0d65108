"""LEDs that exist only in memory."""

from collections.abc import Callable


class MockStrip:
    rest_s = 0.0

    def __init__(self) -> None:
        self.wire = b""
        # Called with each frame, on the thread that sends it.
        self.on_send: Callable[[bytes], None] | None = None

    def send(self, wire: bytes) -> None:
        self.wire = wire
        if self.on_send:
            self.on_send(wire)

    def close(self) -> None:
        pass
