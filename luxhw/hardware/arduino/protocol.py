"""The packets of the arena's serial link, as docs/protocol.md describes them. No I/O, no state."""

import struct
from binascii import crc_hqx
from dataclasses import dataclass
from enum import IntEnum

from cobs import cobs

PROTOCOL = 1
FIRMWARE = "1.0.0"  # of the sketch that ships with this package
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
    """Backwards, so that damage which slips past a packet's CRC does not also slip past this."""
    return _crc(picture[::-1])


def seal(packet: bytes) -> bytes:
    """A packet as it travels. The leading zero ends whatever noise came before."""
    stuffed: bytes = cobs.encode(packet + _crc(packet))
    return b"\0" + stuffed + b"\0"


class Unsealer:
    """Finds the sound packets in a stream, however it is cut up, and counts the rest."""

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
    sound = 5 <= len(data) <= MAX_PACKET_BYTES and _crc(data[:-2]) == data[-2:]
    return data[:-2] if sound else None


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

    def pack(self) -> bytes:
        version = map(int, self.firmware.split("."))
        head = Kind.IDENTITY, self.sequence, self.protocol, self.just_booted, self.pixels
        return _IDENTITY.pack(*head, *version) + self.board.encode()


@dataclass(frozen=True)
class Report:
    """How the board's latest command went, and its unheard key edges, numbered from `first`."""

    sequence: int
    outcome: Outcome
    first: int
    edges: bytes = b""

    def pack(self) -> bytes:
        return bytes((Kind.REPORT, self.sequence, self.outcome, self.first)) + self.edges


def read_command(packet: bytes) -> Command:
    return Command(packet[0], packet[1], packet[2], packet[3:])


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
