"""What only the real binary can show: that it builds, fits, keeps time and reads real switches."""

import subprocess
from random import Random

import pytest

from luxhw.hardware.arduino.flash import SKETCH
from luxhw.hardware.arduino.protocol import (
    BAUD,
    Command,
    Kind,
    PacketReader,
    draw,
    read_reply,
    seal,
)
from luxhw.hardware.arduino.toolchains import BOARDS, DebianTools, ToolError
from tests.hardware.arduino.helpers import noise, patchwork, taps
from tests.rigs.avr import build
from tests.rigs.avr.bench import Bench
from tests.rigs.avr.chip import Chip

DEAF_WHILE_LIGHTING = (
    "leds.h",
    "SEND_BIT(7, READ_UART,",
    'SEND_BIT(7, "clr %[status]\\n" WAIT_4 WAIT_1,',
)


@pytest.fixture
def bench():
    return Bench(Chip()).connect()


def static_ram_bytes(board):
    elf = build.firmware(board).with_suffix(".elf")
    _, data, bss, *_ = subprocess.check_output(["avr-size", elf], text=True).splitlines()[1].split()
    return int(data) + int(bss)


@pytest.mark.parametrize("board", ["uno", "nano", "mega"])
def test_it_builds_and_runs_on_each_board(board):
    bench = Bench(Chip(board)).connect()
    bench.link.show(noise(1))
    bench.tap("7")
    assert bench.link.identity.board == BOARDS[board].chip
    assert (bench.chip.leds, bench.edges) == (noise(1), taps("7"))
    bench.chip.check_signals()
    assert static_ram_bytes(board) <= 1600
    assert 0 < bench.chip.readings.stack_bytes < 200


@pytest.mark.parametrize(
    ("fqbn", "advice"),
    [
        ("arduino:avr:leonardo", "needs an ATmega328P or ATmega2560"),
        ("arduino:avr:pro:cpu=8MHzatmega328", "needs a 16 MHz board"),
    ],
)
def test_an_unsupported_board_stops_the_build_with_advice(tmp_path, fqbn, advice):
    build.need_avr_tools()
    with pytest.raises(ToolError, match=advice):
        DebianTools().build(BOARDS["uno"]._replace(fqbn=fqbn), SKETCH, tmp_path)


def answers_a_packet_sent_while_the_leds_are_written(chip):
    Bench(chip).connect().run(0.1)
    for sequence, colour in (101, b"\1\2\3"), (102, b"\4\5\6"):
        ((kind, body),) = draw(bytes(768), colour * 30 + bytes(678))
        chip.write(seal(Command(kind, sequence, 0, body).pack()))
        replies = PacketReader().feed(chip.run(0.05, stop_at_packet=True))
    return [read_reply(packet).sequence for packet in replies] == [102]


def test_no_byte_is_lost_while_the_leds_are_written():
    chip = Chip()
    assert answers_a_packet_sent_while_the_leds_are_written(chip)
    assert chip.readings.lost_bytes == 0


def test_the_rig_catches_firmware_that_loses_bytes_where_stock_simavr_passes_it():
    chip = Chip(change=DEAF_WHILE_LIGHTING)
    assert not answers_a_packet_sent_while_the_leds_are_written(chip)
    assert chip.readings.lost_bytes > 30
    stock = Chip(change=DEAF_WHILE_LIGHTING, stock_receiver=True)
    assert answers_a_packet_sent_while_the_leds_are_written(stock)


def test_the_rig_catches_a_pulse_that_is_one_cycle_too_long():
    bench = Bench(
        Chip(change=("leds.h", "  WAIT_4                           \\", "WAIT_4 WAIT_1 \\"))
    )
    bench.link.show(noise(1))
    bench.run(0.2)
    with pytest.raises(AssertionError, match=r"437\.5"):
        bench.chip.check_signals()


def test_a_host_at_another_baud_is_not_understood():
    bench = Bench(Chip())
    bench.chip.set_baud(230400)
    bench.run(3)
    assert bench.link.identity is None


@pytest.mark.parametrize("times_slower", [2, 4])
def test_a_board_with_a_slow_clock_sends_nothing_to_the_leds(times_slower):
    """To a slow chip, the daemon's baud rate seems that many times too fast."""
    bench = Bench(chip := Chip())
    chip.set_baud(BAUD * times_slower)
    bench.link.show(noise(1))
    bench.run(4)
    chip.set_baud(BAUD)  # as `luxhw flash` slows down to ask who it is
    chip.write(seal(Command(Kind.HELLO, 77, 0, b"ab").pack()))
    assert 77 in [read_reply(packet).sequence for packet in PacketReader().feed(chip.run(4))]
    assert chip.frames == []
    assert chip.readings.zero_high.most == chip.readings.one_high.most == 0


def test_a_flood_of_bytes_does_no_lasting_harm(bench):
    ((kind, body),) = draw(None, patchwork(1, 16))
    bench.chip.write(seal(Command(kind, 9, 0, body).pack()) * 50 + Random(1).randbytes(5000))
    bench.chip.run(1)
    assert set(bench.chip.frames) == {bytes(768), patchwork(1, 16)}
    bench.link.show(noise(2))
    bench.run_until(lambda: bench.chip.leds == noise(2))


def test_a_press_reaches_the_host_within_four_milliseconds(bench):
    bench.run(0.1)
    bench.chip.key("5", True)
    bench.run(0.004)
    assert bench.edges == [("5", True)]


def test_a_bouncing_key_is_one_press(bench):
    rng = Random(1)
    for down in (True, False) * 20:
        for _ in range(12):
            bench.chip.key("8", rng.random() < 0.5)
            bench.run(rng.uniform(0.0001, 0.0012))
        bench.chip.key("8", down)
        bench.run(0.04)
    assert bench.edges == taps("8" * 20)


def test_a_spike_of_noise_is_no_press(bench):
    for _ in range(200):
        bench.chip.key("8", True)
        bench.run(0.0002)
        bench.chip.key("8", False)
        bench.run(0.0037)
    assert bench.edges == []


def test_three_corners_of_a_rectangle_never_press_the_fourth(bench):
    for key, down in [*((key, True) for key in "124"), *((key, False) for key in "421")]:
        bench.chip.key(key, down)
        bench.run(0.05)
    assert bench.edges == [("1", True), ("2", True), ("2", False), ("1", False)]
    assert bench.chip.readings.shorts == 0


def test_a_stuck_key_leaves_the_others_working(bench):
    bench.chip.key("1", True)
    bench.run(0.05)
    for key in "245":
        bench.tap(key)
    assert bench.edges == [("1", True), *taps("245")]


def test_keys_and_keep_alives_work_past_the_wrap_of_its_clock(bench):
    bench.run(65.4)
    for key in "1234":
        bench.tap(key)
    bench.run(4)
    assert bench.edges == taps("1234")
    assert set(bench.chip.frames) == {bytes(768)}


@pytest.mark.parametrize("board", ["uno", "nano-old", "mega"])
def test_the_arena_is_repainted_within_three_seconds_of_a_reset_on_open(board):
    bench = Bench(Chip(board, bootloader=True))
    bench.link.show(noise(1))
    bench.run_until(lambda: bench.chip.leds == noise(1), within_seconds=2.5)
