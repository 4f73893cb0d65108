"""What docs/protocol.md promises of a board, held against the stand-in and the real firmware."""

from random import Random

import pytest

from luxhw.hardware.arduino.link import Link, LinkState
from luxhw.hardware.arduino.protocol import (
    DOWN,
    FIRMWARE,
    KEYS,
    MAX_EDGES,
    PROTOCOL,
    SHOW,
    Command,
    Kind,
    Outcome,
    PacketReader,
    draw,
    picture_check,
    read_reply,
    seal,
)
from tests.hardware.arduino.helpers import next_picture, noise, patchwork, taps
from tests.rigs.avr.bench import Bench, Noise, StandInChip
from tests.rigs.avr.chip import Chip
from tests.rigs.avr.standin import DARK, WAITING_SIGN

RED = b"\x00\x40\x00"


@pytest.fixture(params=["stand-in", "uno", "mega"])
def chip(request):
    chip = StandInChip() if request.param == "stand-in" else Chip(request.param)
    yield chip
    if isinstance(chip, Chip) and len(set(chip.frames)) > 1:
        chip.check_signals()


class Host:
    """Speaks packet by packet, where a test needs more say than the link gives."""

    def __init__(self, chip):
        self.chip = chip
        self.sequence = 0
        self._reader = PacketReader()
        self.at_boot = self.listen(0.02)

    def listen(self, seconds):
        return [read_reply(packet) for packet in self._reader.feed(self.chip.run(seconds))]

    def say(self, kind, body=b"", heard=0):
        self.sequence = (self.sequence + 1) % 256
        self.chip.write(seal(Command(kind, self.sequence, heard, body).pack()))
        return next(reply for reply in self.listen(0.03) if reply.sequence == self.sequence)

    def hello(self, session=b"ab", heard=0):
        return self.say(Kind.HELLO, session, heard)

    def move(self, key, down):
        self.chip.key(key, down)
        return self.listen(0.025)

    def tap(self, key):
        return self.move(key, True) + self.move(key, False)


@pytest.fixture
def host(chip):
    host = Host(chip)
    host.hello()
    return host


def codes(keys):
    return bytes(KEYS.index(key) | down for key in keys for down in (DOWN, 0))


def test_a_board_calls_until_it_is_greeted(chip):
    host = Host(chip)
    assert [report.outcome for report in host.at_boot + host.listen(1.1)] == [Outcome.STRANGER] * 3
    host.hello()
    assert host.listen(1.1) == []


def test_the_handshake_says_who_the_board_is(chip):
    identity = Host(chip).hello()
    assert (identity.protocol, identity.firmware, identity.pixels) == (PROTOCOL, FIRMWARE, 256)
    assert identity.board in ("stand-in", "atmega328p", "atmega2560")


def test_the_boot_mark_outlasts_a_lost_reply_and_returns_with_a_reset(host):
    assert host.hello().just_booted
    host.say(Kind.ACKNOWLEDGE)
    assert not host.hello().just_booted
    host.chip.reset()
    host.listen(0.02)
    assert host.hello().just_booted


@pytest.mark.parametrize("body", [b"", b"a", b"a later protocol's hello"])
def test_any_hello_is_answered_so_that_any_host_can_learn_the_version(chip, body):
    assert Host(chip).hello(body).protocol == PROTOCOL


def test_a_stranger_may_not_draw(chip):
    (drawing,) = draw(None, RED * 256)
    assert Host(chip).say(*drawing).outcome is Outcome.STRANGER
    assert chip.leds == DARK


def test_nothing_is_lit_until_the_packet_that_shows(host):
    *first, last = draw(None, noise(1))
    assert [host.say(*drawing).outcome for drawing in first] == [Outcome.DONE] * 3
    assert host.chip.leds == DARK
    host.say(*last)
    assert host.chip.leds == noise(1)


def test_a_picture_that_fails_its_check_is_refused_unlit(host):
    (drawing,) = draw(RED + DARK[3:], RED * 2 + DARK[6:])  # the board lacks the first pixel
    assert host.say(*drawing).outcome is Outcome.REFUSED
    assert set(host.chip.frames) == {DARK}


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (Kind.CELLS, RED),
        (Kind.CELLS, RED + b"\x02\x07"),
        (Kind.PALETTE, b""),
        (Kind.PALETTE, b"\x00" + bytes(128)),
        (Kind.PALETTE, b"\x11" + RED * 17 + bytes(128)),
        (Kind.PALETTE, b"\x01" + RED + bytes(127)),
        (Kind.PALETTE, b"\x01" + RED + b"\x01" * 128),
        (Kind.COLOURS, b""),
        (Kind.COLOURS, b"\x00\x01"),
        (Kind.COLOURS, b"\xff" + RED * 2),
        (Kind.CELLS | SHOW, b"\x01"),
        (Kind.ACKNOWLEDGE, b"\x01"),
        (Kind.ACKNOWLEDGE | SHOW, picture_check(DARK)),
        (0x7F, b""),
    ],
)
def test_a_senseless_command_is_refused_and_the_session_goes_on(host, kind, body):
    assert host.say(kind, body).outcome is Outcome.REFUSED
    assert host.say(Kind.ACKNOWLEDGE).outcome is Outcome.DONE
    assert set(host.chip.frames) == {DARK}


def test_a_palette_frame_is_refused_by_the_whole_pair_of_pixels(host):
    assert host.say(Kind.PALETTE, b"\x01" + RED + b"\x01" * 128).outcome is Outcome.REFUSED
    assert host.say(Kind.CELLS | SHOW, picture_check(DARK)).outcome is Outcome.DONE


def test_the_longest_packet_is_read_and_a_longer_one_is_not(host):
    assert host.say(Kind.CELLS, RED + bytes([199, *range(1, 200)])).outcome is Outcome.DONE
    host.chip.write(seal(Command(Kind.CELLS, 99, 0, RED + bytes([200, *range(1, 201)])).pack()))
    assert host.listen(0.1) == []


def test_key_edges_are_repeated_until_they_are_heard(host):
    assert host.tap("5")[-1].edges == codes("5")
    assert len(host.listen(0.5)) >= 9
    report = host.say(Kind.ACKNOWLEDGE, heard=1)
    assert (report.first, report.edges) == (1, codes("5")[1:])
    assert host.say(Kind.ACKNOWLEDGE, heard=2).edges == b""
    assert host.listen(0.5) == []


def test_a_full_queue_leaves_out_whole_presses_and_keeps_room_for_releases(host):
    host.move("D", True)
    for key in "123456789" * 2:
        host.tap(key)
    edges = host.move("D", False)[-1].edges
    assert edges == codes("D")[:1] + codes("123456789123456") + codes("D")[1:]
    assert len(edges) == MAX_EDGES


def test_a_press_is_left_out_if_only_half_of_it_would_fit(host):
    host.move("D", True)
    host.say(Kind.ACKNOWLEDGE, heard=1)
    for key in "12345678" * 2:
        host.tap(key)
    assert host.move("D", False)[-1].edges == codes("123456781234567") + codes("D")[1:]


def test_the_same_host_resumes_its_presses_and_a_new_one_gets_none(host):
    host.tap("1")
    host.hello(heard=1)
    assert host.say(Kind.ACKNOWLEDGE, heard=1).edges == codes("1")[1:]
    host.hello(b"cd", heard=200)
    report = host.say(Kind.ACKNOWLEDGE, heard=200)
    assert (report.first, report.edges) == (200, b"")


def test_a_host_that_claims_edges_which_never_were_must_say_hello_again(host):
    assert host.say(Kind.ACKNOWLEDGE, heard=1).outcome is Outcome.STRANGER


def test_presses_with_no_host_are_not_played_later(chip):
    host = Host(chip)
    host.tap("1")
    host.move("2", True)
    host.hello()
    host.move("2", False)
    assert host.say(Kind.ACKNOWLEDGE).edges == b""


def test_hello_alone_lights_nothing(host):
    before = list(host.chip.frames)
    host.listen(3.7)
    assert host.chip.frames == before


def test_the_waiting_sign_shows_once_the_host_has_been_silent_a_while(host):
    host.say(Kind.ACKNOWLEDGE)
    host.listen(3.3)
    assert host.chip.leds == DARK
    host.listen(0.3)
    assert host.chip.leds == WAITING_SIGN
    assert host.say(Kind.ACKNOWLEDGE).outcome is Outcome.STRANGER


def test_every_kind_of_picture_is_lit_exactly(chip):
    bench, rng = Bench(chip).connect(), Random(1)
    pictures = [patchwork(1, 1), patchwork(2, 16), patchwork(3, 17), noise(4), b"\xff" * 768, DARK]
    for _ in range(20):
        pictures.append(next_picture(pictures[-1], rng))
    for picture in pictures:
        bench.link.show(picture)
        bench.run_until(lambda picture=picture: chip.leds == picture)
    assert set(chip.frames) == set(pictures)
    assert (bench.link.counts.resends, bench.link.counts.refused) == (0, 0)


def test_every_key_is_heard_while_frames_stream(chip):
    bench = Bench(chip).connect()
    for step in range(len(KEYS) * 8):
        chip.key(KEYS[step // 8], down=step % 8 < 4)
        bench.link.show(patchwork(step, 16))
        bench.run(0.01)
    bench.run(0.1)
    assert bench.edges == taps(KEYS)


def test_a_sleeping_arena_stays_dark_while_the_daemon_lives(chip):
    bench = Bench(chip).connect()
    bench.run(12)
    assert set(chip.frames) == {DARK}
    assert bench.link.state is LinkState.UP


def test_after_a_goodbye_the_board_stays_dark_and_quiet_until_the_next_hello(chip):
    bench = Bench(chip).connect()
    bench.link.show(noise(1))
    bench.run(0.2)
    bench.link.say_goodbye()
    bench.run_until(lambda: bench.link.state is LinkState.CLOSED)
    assert chip.run(8) == b""
    assert chip.leds == DARK
    Bench(chip, link=Link(256, session=7)).connect()


def test_a_reset_is_repainted_and_lets_go_of_held_keys(chip):
    bench = Bench(chip).connect()
    bench.link.show(noise(1))
    chip.key("0", True)
    bench.run(0.2)
    chip.reset()
    bench.run(0.2)
    assert chip.leds == noise(1)
    assert bench.edges[:2] == taps("0")
    assert bench.link.counts.boots == 2


def test_a_key_held_through_a_reset_is_not_pressed_twice(chip):
    bench = Bench(chip).connect()
    chip.key("#", True)
    bench.run(0.1)
    chip.reset()
    bench.run(0.5)
    chip.key("#", False)
    bench.run(0.1)
    assert bench.edges == taps("#")


def test_presses_made_while_the_line_is_cut_arrive_once_it_is_back(chip):
    bench = Bench(chip).connect()
    bench.plugged_in = False
    for key in "1A#":
        bench.tap(key)
    bench.run(2)
    bench.plugged_in = True
    bench.run(3)
    assert bench.edges == taps("1A#")


def test_noise_shows_no_wrong_frame_and_loses_no_press(chip):
    bench, rng = Bench(chip, Noise(seed=1, share=0.2)).connect(), Random(2)
    pictures, keys = [DARK], rng.choices(KEYS, k=150)  # enough for their numbers to wrap
    for key in keys:
        pictures.append(next_picture(pictures[-1], rng))
        bench.link.show(pictures[-1])
        bench.tap(key)
    bench.run(3)
    assert bench.edges == taps(keys)
    assert set(chip.frames) <= set(pictures)
    assert chip.leds == pictures[-1]
    assert bench.noise.damaged > 100
