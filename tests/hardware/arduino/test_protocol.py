"""Framing, and the choice of packets for a frame."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from luxhw.hardware.arduino.protocol import (
    MAX_PACKET_BYTES,
    SHOW,
    Command,
    Identity,
    Kind,
    Outcome,
    PacketReader,
    Report,
    draw,
    picture_check,
    read_reply,
    seal,
)
from tests.hardware.arduino.helpers import noise, patchwork
from tests.rigs.avr.standin import DARK, StandIn, pack_reply

packets = st.binary(min_size=3, max_size=MAX_PACKET_BYTES - 2)


def kinds(old, new):
    return [Kind(kind & ~SHOW) for kind, _ in draw(old, new)]


def test_the_crc_is_genibus():
    assert picture_check(b"987654321").hex() == "d64e"


@given(st.lists(packets, max_size=4), st.binary(max_size=400), st.integers(1, 300))
def test_packets_survive_leading_noise_however_the_stream_is_cut(sent, junk, step):
    stream, reader = junk + b"".join(map(seal, sent)), PacketReader()
    cuts = (stream[at : at + step] for at in range(0, len(stream), step))
    assert [packet for cut in cuts for packet in reader.feed(cut)] == sent


def test_no_one_byte_dropped_changed_or_added_makes_another_packet():
    packet = pack_reply(Report(7, Outcome.DONE, 0, b"\x85\x05\x80\x00"))
    sealed = seal(packet)
    for at in range(len(sealed)):
        for patch in b"", *(bytes([value]) for value in range(256)):
            for rest in sealed[at:], sealed[at + 1 :]:
                assert PacketReader().feed(sealed[:at] + patch + rest) in ([], [packet])


@pytest.mark.parametrize(
    "packet",
    [
        Command(Kind.HELLO, 1, 0, b"ab").pack(),
        bytes([Kind.REPORT, 1, 0]),
        bytes([Kind.REPORT, 1, 3, 0]),
        bytes([Kind.REPORT, 1, 0, 0, 16]),
        bytes([Kind.REPORT, 1, 0, 0, *[1] * 33]),
        bytes([Kind.IDENTITY, 1, 1, 0]),
        pack_reply(Identity(1, 1, True, 256, "1.0.0", "\x1b[2J")),
    ],
)
def test_what_no_board_would_send_is_ignored(packet):
    assert read_reply(packet) is None


def test_the_cheapest_drawing_is_chosen():
    one_changed = b"\1\2\3" + noise(1)[3:]
    assert kinds(noise(1), one_changed) == [Kind.CELLS]
    assert kinds(noise(1), patchwork(1, 16)) == [Kind.PALETTE]
    assert kinds(None, patchwork(1, 18)) == [Kind.PALETTE, Kind.CELLS]
    assert kinds(DARK, noise(1)) == [Kind.COLOURS] * 4
    assert kinds(noise(1), noise(2)[:192] + noise(1)[192:]) == [Kind.COLOURS]


@given(st.integers(0, 999), st.integers(1, 300), st.integers(0, 256), st.booleans())
def test_any_change_is_drawn_exactly_in_packets_that_fit(seed, colours, changed, known):
    old = patchwork(seed + 1, 40)
    new = patchwork(seed, colours)[: changed * 3] + old[changed * 3 :]
    board = StandIn(0)
    for kind, body in (Kind.HELLO, b"ab"), *draw(None, old), *draw(old if known else None, new):
        board.receive(seal(Command(kind, 1, 0, body).pack()), 0)
    assert board.leds == new


def test_the_manuals_conversation_is_what_a_board_really_says():
    manual = (Path(__file__).parents[3] / "docs/protocol.md").read_text()
    lines = re.findall(r"^(host|board) +((?:[0-9a-f]{2} )+)", manual, re.MULTILINE)
    assert len(lines) >= 6
    board = StandIn(0)
    for speaker, text in lines:
        if speaker == "host":
            board.receive(bytes.fromhex(text), 0)
        else:
            if not (said := board.transmit(0)):
                board.key("5", True, 0)
                said = board.transmit(0)
            assert said.hex(" ") == text.strip()
    assert board.leds == bytes(51) + b"\x00\x40\x00" * 2 + bytes(711)
