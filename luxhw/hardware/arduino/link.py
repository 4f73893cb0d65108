"""The host's end of the link: bytes and time go in, bytes and key edges come out."""

from dataclasses import dataclass
from enum import Enum, auto
from math import inf

from luxhw.hardware.arduino import protocol
from luxhw.hardware.arduino.protocol import Command, Drawing, Identity, Kind, Outcome, Report, draw
from luxhw.hardware.settings import MAX_PIXELS

# Opening a port resets the board, and a Mega stays in its bootloader for as long as bytes arrive.
BOOT_SECONDS = 2.0
RESEND_SECONDS = 0.08
# Tries are counted, not timed, so that a host which stalls does not blame the board.
HELLO_TRIES = 36
COMMAND_TRIES = 12
KEEP_ALIVE_SECONDS = 1.0
# How long to wait before acknowledging a press. A frame usually comes sooner, and does it too.
ACKNOWLEDGE_SECONDS = 0.02


class LinkState(Enum):
    LISTENING = auto()  # for the board to leave its bootloader
    GREETING = auto()
    UP = auto()
    SILENT = auto()  # it does not answer: open the port again
    UNFIT = auto()  # it answers, with firmware that will not do
    CLOSED = auto()


@dataclass
class Counts:
    frames: int = 0
    resends: int = 0
    damaged: int = 0
    refused: int = 0
    boots: int = 0


class Link:
    """Call `open`, then `transmit` after every other call and at each `deadline`.

    `session` is 16 bits that tell this link from an earlier one. Keep a link when its port is
    opened again: a board that was not reset then hands over the presses that it still holds.
    """

    def __init__(self, pixels: int, session: int) -> None:
        self.state = LinkState.CLOSED
        self.deadline = inf
        self.identity: Identity | None = None
        self.counts = Counts()
        self._pixels = pixels
        self._hello: Drawing = Kind.HELLO, session.to_bytes(2)
        self._reader = protocol.PacketReader()
        # Commands to send. The first stays here until the board acknowledges it.
        self._outbox: list[Drawing] = []
        self._tries = 0
        self._sequence = 0
        self._wanted = b""
        self._drawn: bytes | None = None  # what the board will hold when the outbox is empty
        # How many key edges have been received, and how many acknowledged. Both wrap at 256.
        self._heard = self._told = 0
        self._held: list[str] = []
        self._edges: list[tuple[str, bool]] = []

    @property
    def ended(self) -> bool:
        return self.state in (LinkState.SILENT, LinkState.UNFIT, LinkState.CLOSED)

    def open(self, now: float) -> None:
        self._enter(LinkState.LISTENING, deadline=now + BOOT_SECONDS)

    def close(self) -> None:
        self._enter(LinkState.CLOSED)

    def say_goodbye(self) -> None:
        """Asks the board to stay dark. The link has ended once it agrees, or fails to."""
        self._enter(LinkState.UP, (Kind.GOODBYE, b""))

    def show(self, wire: bytes) -> None:
        """Replaces any frame that is still waiting."""
        self._wanted = wire

    def take_edges(self) -> list[tuple[str, bool]]:
        """New presses and releases, in order. Every press gets its release, even on an unplug."""
        edges, self._edges = self._edges, []
        return edges

    def receive(self, data: bytes, now: float) -> None:
        for packet in self._reader.feed(data):
            reply = protocol.read_reply(packet)
            if reply is None or self.ended:
                continue
            if self.state is LinkState.LISTENING:
                self._enter(LinkState.GREETING, self._hello)
            elif isinstance(reply, Identity):
                self._meet(reply, now)
            elif self.state is LinkState.UP:
                self._read_report(reply, now)
        self.counts.damaged = self._reader.damaged

    def transmit(self, now: float) -> bytes:
        """What to write to the port now, which is often nothing."""
        due = now >= self.deadline
        if self.state is LinkState.LISTENING and due:
            self._enter(LinkState.GREETING, self._hello)
        elif self.state is LinkState.UP and not self._outbox:
            self._outbox = self._next_frame() or (self._keep_alive() if due else [])
        if not self._outbox or (self._tries and not due):
            return b""
        if self._tries >= (COMMAND_TRIES if self.state is LinkState.UP else HELLO_TRIES):
            self._enter(LinkState.SILENT)
            return b""
        if self._tries == 0:
            self._sequence = (self._sequence + 1) % 256
        elif self.state is LinkState.UP:
            self.counts.resends += 1
        self._tries += 1
        self._told = self._heard
        self.deadline = now + RESEND_SECONDS
        kind, body = self._outbox[0]
        return protocol.seal(Command(kind, self._sequence, self._heard, body).pack())

    def _next_frame(self) -> list[Drawing]:
        assert self.identity is not None
        size = self.identity.pixels * 3
        picture = self._wanted[:size].ljust(size, b"\0")
        if picture == self._drawn:
            return []
        old, self._drawn = self._drawn, picture
        self.counts.frames += 1
        return draw(old, picture)

    def _keep_alive(self) -> list[Drawing]:
        """Lights the same picture again, for a matrix whose own power has come back."""
        if self._told != self._heard or self._drawn is None:
            return [(Kind.ACKNOWLEDGE, b"")]  # quicker: the next key may be close behind
        return protocol.shown([], self._drawn)

    def _meet(self, identity: Identity, now: float) -> None:
        if self.state is not LinkState.GREETING or not self._answers(identity):
            return
        self.identity = identity
        self.counts.boots += identity.just_booted
        if identity.protocol == protocol.PROTOCOL and self._pixels <= identity.pixels <= MAX_PIXELS:
            self._enter(LinkState.UP, deadline=now + KEEP_ALIVE_SECONDS)
        else:
            self._enter(LinkState.UNFIT)

    def _read_report(self, report: Report, now: float) -> None:
        if self._outbox and self._outbox[0][0] == Kind.GOODBYE:
            if self._answers(report):
                self.close()
        elif report.outcome is Outcome.STRANGER:
            self._enter(LinkState.GREETING, self._hello)
        else:
            self._hear(report)
            if self._answers(report):
                self._finish_command(report.outcome, now)
            if self._told != self._heard and not self._tries:
                self.deadline = min(self.deadline, now + ACKNOWLEDGE_SECONDS)

    def _answers(self, reply: Identity | Report) -> bool:
        return self._tries > 0 and reply.sequence == self._sequence

    def _finish_command(self, outcome: Outcome, now: float) -> None:
        del self._outbox[0]
        self._tries = 0
        self.deadline = now + KEEP_ALIVE_SECONDS
        if outcome is Outcome.REFUSED:
            self.counts.refused += 1
            self._outbox, self._drawn = [], None

    def _hear(self, report: Report) -> None:
        already_heard = (self._heard - report.first) % 256
        for edge in report.edges[already_heard:]:
            self._heard = (self._heard + 1) % 256
            self._move_key(protocol.KEYS[edge & ~protocol.DOWN], down=edge >= protocol.DOWN)

    def _move_key(self, key: str, down: bool) -> None:
        if down != (key in self._held):
            self._edges.append((key, down))
            (self._held.append if down else self._held.remove)(key)

    def _enter(self, state: LinkState, *outbox: Drawing, deadline: float = inf) -> None:
        """Forgets the board's picture and releases its keys, as after a reset."""
        self.state, self.deadline = state, deadline
        self._outbox, self._tries, self._drawn = list(outbox), 0, None
        for key in self._held.copy():
            self._move_key(key, down=False)
