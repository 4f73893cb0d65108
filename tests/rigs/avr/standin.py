"""An Arduino in Python: the firmware's behaviour, byte for byte, with no I/O and no clock."""

from math import inf

from luxhw.hardware.arduino.protocol import (
    DOWN,
    FIRMWARE,
    KEYS,
    MAX_EDGES,
    PROTOCOL,
    SHOW,
    Command,
    Identity,
    Kind,
    Outcome,
    PacketReader,
    Report,
    picture_check,
    seal,
)
from luxhw.hardware.settings import MAX_PIXELS

SILENCE_SECONDS = 3.5
REPEAT_SECONDS = 0.05
BEACON_SECONDS = 0.5

DARK = bytes(MAX_PIXELS * 3)
_RING = 103, 104, 118, 121, 134, 137, 151, 152
WAITING_SIGN = b"".join(bytes([6 * (cell in _RING)] * 3) for cell in range(MAX_PIXELS))


def read_command(packet):
    return Command(packet[0], packet[1], packet[2], packet[3:])


def pack_reply(reply):
    if isinstance(reply, Report):
        return bytes((Kind.REPORT, reply.sequence, reply.outcome, reply.first)) + reply.edges
    head = bytes((Kind.IDENTITY, reply.sequence, reply.protocol, reply.just_booted))
    version = bytes(map(int, reply.firmware.split(".")))
    return head + reply.pixels.to_bytes(2) + version + reply.board.encode()


class StandIn:
    """Call `transmit` after every other call and at each `deadline`. A new one has just booted."""

    def __init__(self, now: float) -> None:
        self.leds = DARK  # what is lit, in wire order
        self._picture = bytearray(DARK)
        self._reader = PacketReader()
        self._sent = b""
        self._just_booted = True
        self._clock_proven = False
        self._session: bytes | None = None
        self._sequence = 0
        self._outcome = Outcome.STRANGER
        self._first = 0
        self._edges = bytearray()
        self._held: set[int] = set()
        self._report_at = now
        self._silent_at = now + SILENCE_SECONDS

    @property
    def deadline(self) -> float:
        return min(self._report_at, self._silent_at)

    def key(self, key: str, down: bool, now: float) -> None:
        code = KEYS.index(key)
        if self._session is None or down == (code in self._held):
            return
        if not down:
            self._held.remove(code)
        elif len(self._edges) + len(self._held) + 2 <= MAX_EDGES:  # room for every release too
            self._held.add(code)
        else:
            return
        self._edges.append(code | DOWN * down)
        self._report_at = now

    def receive(self, data: bytes, now: float) -> None:
        for command in map(read_command, self._reader.feed(data)):
            self._sequence = command.sequence
            self._clock_proven |= command.kind != Kind.HELLO
            if command.kind == Kind.HELLO:
                self._greet(command, now)
            elif command.kind == Kind.GOODBYE:
                self._end_session()
                self._light(DARK)
                self._report(now)
                self._report_at = self._silent_at = inf
            else:
                self._obey(command, now)
                self._report(now)

    def transmit(self, now: float) -> bytes:
        if now >= self._silent_at:
            self._end_session()
            self._light(WAITING_SIGN)
            self._report_at, self._silent_at = now, now + SILENCE_SECONDS
        if now >= self._report_at:
            self._report(now)
        sent, self._sent = self._sent, b""
        return sent

    def _greet(self, hello: Command, now: float) -> None:
        session = hello.body[:2] if len(hello.body) >= 2 else bytes(2)
        if session != self._session or not self._forget_heard(hello.heard):
            self._end_session()
            self._session, self._first = session, hello.heard
        self._outcome = Outcome.DONE
        self._silent_at = now + SILENCE_SECONDS
        self._report_at = now if self._edges else inf
        who = MAX_PIXELS, FIRMWARE, "stand-in"
        self._sent += seal(pack_reply(Identity(hello.sequence, PROTOCOL, self._just_booted, *who)))

    def _obey(self, command: Command, now: float) -> None:
        if self._session is None or not self._forget_heard(command.heard):
            self._end_session()
            return
        self._just_booted = False
        self._silent_at = now + SILENCE_SECONDS
        done = not command.body if command.kind == Kind.ACKNOWLEDGE else self._draw(command)
        self._outcome = Outcome.DONE if done else Outcome.REFUSED

    def _draw(self, command: Command) -> bool:
        paint = _PAINTERS.get(command.kind & ~SHOW)
        if paint is None:
            return False
        if not command.kind & SHOW:
            return paint(self._picture, command.body)
        check, body = command.body[:2], command.body[2:]
        if not paint(self._picture, body) or picture_check(bytes(self._picture)) != check:
            return False
        self.leds = bytes(self._picture)
        return True

    def _forget_heard(self, heard: int) -> bool:
        count = (heard - self._first) % 256
        if count > len(self._edges):
            return False
        del self._edges[:count]
        self._first = heard
        return True

    def _end_session(self) -> None:
        self._session, self._outcome = None, Outcome.STRANGER
        self._edges.clear()
        self._held.clear()

    def _light(self, picture: bytes) -> None:
        if self._clock_proven:
            self.leds = self._picture[:] = picture

    def _report(self, now: float) -> None:
        report = Report(self._sequence, self._outcome, self._first, bytes(self._edges))
        self._sent += seal(pack_reply(report))
        if self._session is None:
            self._report_at = now + BEACON_SECONDS
        else:
            self._report_at = now + REPEAT_SECONDS if self._edges else inf


def _paint_cells(picture: bytearray, body: bytes) -> bool:
    while body:
        if len(body) < 4 or len(body) < 4 + body[3]:
            return False
        for cell in body[4 : 4 + body[3]]:
            picture[cell * 3 : cell * 3 + 3] = body[:3]
        body = body[4 + body[3] :]
    return True


def _paint_palette(picture: bytearray, body: bytes) -> bool:
    if not body or not 1 <= body[0] <= 16 or len(body) != 1 + body[0] * 3 + MAX_PIXELS // 2:
        return False
    colours = [body[at : at + 3] for at in range(1, body[0] * 3, 3)]
    for place, pair in enumerate(body[1 + body[0] * 3 :]):
        first, second = divmod(pair, 16)
        if max(first, second) >= len(colours):
            return False
        picture[place * 6 : place * 6 + 6] = colours[first] + colours[second]
    return True


def _paint_colours(picture: bytearray, body: bytes) -> bool:
    if len(body) % 3 != 1 or body[0] * 3 + len(body) - 1 > len(picture):
        return False
    picture[body[0] * 3 : body[0] * 3 + len(body) - 1] = body[1:]
    return True


_PAINTERS = {
    Kind.CELLS.value: _paint_cells,
    Kind.PALETTE.value: _paint_palette,
    Kind.COLOURS.value: _paint_colours,
}
