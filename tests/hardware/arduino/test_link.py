"""The host's end of the link, on a virtual clock."""

import pytest

from luxhw.hardware.arduino.link import BOOT_SECONDS, Link, LinkState
from luxhw.hardware.arduino.protocol import (
    SHOW,
    Command,
    Identity,
    Kind,
    Outcome,
    PacketReader,
    Report,
    seal,
)
from tests.hardware.arduino.helpers import noise, patchwork
from tests.rigs.avr.bench import Bench, StandInChip
from tests.rigs.avr.standin import DARK, pack_reply, read_command


def sent(link, now):
    return [read_command(packet) for packet in PacketReader().feed(link.transmit(now))]


def answer(link, command, now, edges=b"", outcome=Outcome.DONE):
    link.receive(seal(pack_reply(Report(command.sequence, outcome, 0, edges))), now)


def greeted(protocol=1, pixels=256, needed=256):
    link = Link(needed, session=1)
    link.open(-BOOT_SECONDS)
    (hello,) = sent(link, 0)
    link.receive(
        seal(pack_reply(Identity(hello.sequence, protocol, True, pixels, "1.2.3", "test"))), 0
    )
    return link


@pytest.fixture
def link():
    """Up, with its first frame delivered."""
    link = greeted()
    answer(link, *sent(link, 0), 0)
    return link


def test_nothing_is_said_to_a_bootloader():
    link = Link(256, session=1)
    link.open(0)
    link.show(noise(1))
    link.receive(b"Hello from some other sketch\r\n\0", 1)
    assert sent(link, 1.9) == []
    assert [command.kind for command in sent(link, 2)] == [Kind.HELLO]


def test_a_device_that_only_echoes_is_given_up_within_five_seconds():
    link, now = Link(256, session=1), 0
    link.open(now)
    while not link.ended:
        now = link.deadline
        link.receive(link.transmit(now), now)
    assert (link.state, link.identity) == (LinkState.SILENT, None)
    assert 4 < now < 5


@pytest.mark.parametrize("board", [{"protocol": 2}, {"pixels": 144}, {"pixels": 300}])
def test_firmware_that_will_not_do_is_sent_nothing_more(board):
    link = greeted(**board)
    assert link.state is LinkState.UNFIT
    assert sent(link, 10) == []


@pytest.mark.parametrize("pixels", [1, 143, 256])
def test_a_small_matrix_is_padded_to_the_boards_own_size(pixels):
    bench = Bench(StandInChip(), link=Link(pixels, session=1)).connect()
    bench.link.show(noise(1, pixels))
    bench.run(0.1)
    assert bench.chip.leds == noise(1, pixels).ljust(768, b"\0")


def test_one_packet_is_in_flight_and_only_the_newest_frame_follows_it():
    bench = Bench(StandInChip()).connect()
    bench.run(0.1)
    bench.link.show(noise(0))
    bench.step()
    for seed in range(1, 100):
        bench.link.show(noise(seed))
    bench.run(0.5)
    assert bench.chip.frames[-3:] == [DARK, noise(0), noise(99)]


def test_an_unanswered_packet_is_sent_again_unchanged(link):
    link.show(patchwork(1, 4))
    first = sent(link, 0)
    link.show(patchwork(2, 4))
    assert sent(link, 0.07) == []
    answer(link, Command(0, first[0].sequence - 1, 0), 0.07)
    assert sent(link, 0.08) == first
    assert link.counts.resends == 1


def test_a_host_that_stalls_does_not_blame_the_board(link):
    link.show(patchwork(1, 4))
    assert sent(link, 0) == sent(link, 60)
    assert link.state is LinkState.UP


def test_a_refused_frame_is_drawn_afresh(link):
    link.show(b"\1\2\3")
    (cells,) = sent(link, 0)
    answer(link, cells, 0, outcome=Outcome.REFUSED)
    assert [cells.kind, sent(link, 0)[0].kind] == [Kind.CELLS | SHOW, Kind.PALETTE | SHOW]


def test_a_still_picture_costs_one_small_packet_a_second(link):
    link.show(DARK)
    assert (sent(link, 0.5), link.deadline) == ([], 1)
    assert len(link.transmit(1)) == 10


def test_a_press_is_acknowledged_by_its_frame_or_else_soon_after(link):
    answer(link, Command(0, 0, 0), 0, edges=b"\x85")
    link.show(b"\1\2\3")
    (frame,) = sent(link, 0)
    assert (frame.kind, frame.heard) == (Kind.CELLS | SHOW, 1)
    answer(link, frame, 0, edges=b"\x85\x05")
    assert sent(link, 0.01) == []
    assert [(c.kind, c.heard) for c in sent(link, 0.02)] == [(Kind.ACKNOWLEDGE, 2)]
    assert link.take_edges() == [("5", True), ("5", False)]


def test_a_board_that_goes_silent_lets_go_of_its_keys(link):
    answer(link, Command(0, 0, 0), 0, edges=b"\x8d")
    while not link.ended:
        link.transmit(link.deadline)
    assert link.take_edges() == [("0", True), ("0", False)]
