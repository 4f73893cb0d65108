"""The packets of the arena's serial link, as docs/protocol.md describes them. No I/O."""

import struct
from binascii import crc_hqx
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from cobs import cobs

PROTOCOL = 1
FIRMWARE = "1.0.1"  # of the sketch that ships with this package
BAUD = 250_000
MAX_PACKET_BYTES = 208  # with its CRC, before COBS
MAX_EDGES = 32
KEYS = "123A456B789C*0#D"  # by code: row by row, as the keypad is printed

SHOW = 0x80  # added to a drawing's kind: a picture check comes first, and the LEDs are lit after
DOWN = 0x80  # added to a key's code


class Kind(IntEnum):
    HELLO = 0x01
    ACKNOWLEDGE = 0x02
    GOODBYE = 0x03
    CELLS = 0x10
    PALETTE = 0x11
    COLOURS = 0x12
    IDENTITY = 0x41
    REPORT = 0x42


class Outcome(IntEnum):
    DONE = 0
    STRANGER = 1  # the board has no session, and wants a hello
    REFUSED = 2


def _crc(data: bytes) -> bytes:
    # Inverted, or a packet that gained a trailing zero would still pass.
    return (crc_hqx(data, 0xFFFF) ^ 0xFFFF).to_bytes(2)


def picture_check(picture: bytes) -> bytes:
    """A CRC of the picture read backwards, to catch damage that a packet's own CRC missed."""
    return _crc(picture[::-1])


def seal(packet: bytes) -> bytes:
    """A packet as it travels. The leading zero ends whatever noise came before."""
    stuffed: bytes = cobs.encode(packet + _crc(packet))
    return b"\0" + stuffed + b"\0"


class PacketReader:
    """Finds the intact packets in a stream, however it is cut up, and counts the rest."""

    def __init__(self) -> None:
        self.damaged = 0
        self._partial = b""

    def feed(self, data: bytes) -> list[bytes]:
        *whole, partial = (self._partial + data).split(b"\0")
        self._partial = partial[: MAX_PACKET_BYTES + 2]  # enough to be known as too long
        packets = [_unseal(stuffed) for stuffed in whole if stuffed]
        self.damaged += packets.count(None)
        return [packet for packet in packets if packet is not None]


def _unseal(stuffed: bytes) -> bytes | None:
    try:
        data: bytes = cobs.decode(stuffed)
    except cobs.DecodeError:
        return None
    # Every packet, either way, has at least three bytes before its CRC.
    intact = 5 <= len(data) <= MAX_PACKET_BYTES and _crc(data[:-2]) == data[-2:]
    return data[:-2] if intact else None


@dataclass(frozen=True)
class Command:
    """From the host. `heard` is the number of the next key edge that it expects."""

    kind: int
    sequence: int
    heard: int
    body: bytes = b""

    def pack(self) -> bytes:
        return bytes((self.kind, self.sequence, self.heard)) + self.body


_IDENTITY = struct.Struct(">BBB?H3B")


@dataclass(frozen=True)
class Identity:
    """The board's answer to a hello. Of another protocol's, only `protocol` can be read."""

    sequence: int
    protocol: int
    just_booted: bool = False
    pixels: int = 0
    firmware: str = "unknown"
    board: str = "unknown"


@dataclass(frozen=True)
class Report:
    """How the board's latest command went, and its unheard key edges, numbered from `first`."""

    sequence: int
    outcome: Outcome
    first: int
    edges: bytes = b""


def read_reply(packet: bytes) -> Identity | Report | None:
    """None for what no board would send, such as the host's own packet, echoed."""
    if packet[0] == Kind.IDENTITY:
        return _read_identity(packet)
    if packet[0] != Kind.REPORT or not 4 <= len(packet) <= 4 + MAX_EDGES:
        return None
    edges = packet[4:]
    if packet[2] > Outcome.REFUSED or any(edge & ~DOWN >= len(KEYS) for edge in edges):
        return None
    return Report(packet[1], Outcome(packet[2]), packet[3], edges)


def _read_identity(packet: bytes) -> Identity | None:
    if packet[2] != PROTOCOL:
        return Identity(packet[1], packet[2])
    board = packet[_IDENTITY.size :].decode("latin-1")
    if not (board and board.isascii() and board.isprintable()):
        return None
    _, sequence, protocol, just_booted, pixels, *version = _IDENTITY.unpack_from(packet)
    return Identity(sequence, protocol, just_booted, pixels, ".".join(map(str, version)), board)


# A command's kind and body.
Drawing = tuple[int, bytes]

MAX_BODY_BYTES = 200  # leaves room for the header, the picture check and the CRC
PALETTE_COLOURS = 16
RUN_PIXELS = 64
PACKET_COST_BYTES = 40  # its framing, its reply and the turn-round, as time on the wire
_GROUP_HEAD_BYTES = 4


def draw(old: bytes | None, new: bytes) -> list[Drawing]:
    """`old` is what the board holds, or None if that is not known. The last packet shows."""
    pixels = _pixels(new)
    plans = [] if old is None else [_changed_cells(_pixels(old), pixels)]
    # Most frames change a few cells, and no other encoding is shorter for those.
    if not plans or _cost(plans[0]) > PACKET_COST_BYTES + min(len(pixels) // 2, RUN_PIXELS * 3):
        plans += [_palette_frame(pixels), full_colour(old, new)]
    return shown(min(plans, key=_cost), new)


def shown(plan: list[Drawing], picture: bytes) -> list[Drawing]:
    """Has the last packet check the board's whole picture, and light it."""
    *rest, (kind, body) = plan or [(Kind.CELLS, b"")]
    return [*rest, (kind | SHOW, picture_check(picture) + body)]


def full_colour(old: bytes | None, new: bytes) -> list[Drawing]:
    plan: list[Drawing] = []
    for first in range(0, len(new) // 3, RUN_PIXELS):
        run = slice(first * 3, (first + RUN_PIXELS) * 3)
        if old is None or old[run] != new[run]:
            plan.append((Kind.COLOURS, bytes([first]) + new[run]))
    return plan


def _palette_frame(pixels: Sequence[bytes]) -> list[Drawing]:
    """The commonest colours, and then cells for any others."""
    palette = [colour for colour, _ in Counter(pixels).most_common(PALETTE_COLOURS)]
    numbers = {colour: number for number, colour in enumerate(palette)}
    chosen = [numbers.get(pixel, 0) for pixel in pixels]
    pairs = zip(chosen[::2], [*chosen[1::2], 0], strict=False)
    body = bytes([len(palette)]) + b"".join(palette) + bytes(a << 4 | b for a, b in pairs)
    return [(Kind.PALETTE, body), *_changed_cells([palette[n] for n in chosen], pixels)]


def _changed_cells(old: Sequence[bytes], new: Sequence[bytes]) -> list[Drawing]:
    groups: defaultdict[bytes, bytearray] = defaultdict(bytearray)
    for cell, colour in enumerate(new):
        if colour != old[cell]:
            groups[colour].append(cell)
    bodies: list[bytes] = []
    for colour, cells in groups.items():
        while cells:
            if not bodies or len(bodies[-1]) + _GROUP_HEAD_BYTES >= MAX_BODY_BYTES:
                bodies.append(b"")
            fit = cells[: MAX_BODY_BYTES - _GROUP_HEAD_BYTES - len(bodies[-1])]
            bodies[-1] += colour + bytes([len(fit)]) + fit
            del cells[: len(fit)]
    return [(Kind.CELLS, body) for body in bodies]


def _pixels(picture: bytes) -> tuple[bytes, ...]:
    return struct.unpack("3s" * (len(picture) // 3), picture)


def _cost(plan: list[Drawing]) -> int:
    return sum(PACKET_COST_BYTES + len(body) for _, body in plan)
