"""The serial link under faults. A short slice by default; LUXHW_SOAK=full runs it all."""

import asyncio
import os
import subprocess
from collections import Counter
from random import Random

import pytest

from luxhw.hardware.arduino.link import Link, LinkState
from luxhw.hardware.arduino.protocol import (
    KEYS,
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
from tests.hardware.arduino.helpers import next_picture, taps, until
from tests.rigs.avr import build
from tests.rigs.avr.bench import Bench, Noise
from tests.rigs.avr.chip import Chip
from tests.rigs.avr.standin import DARK, StandIn, pack_reply
from tests.rigs.avr.usb import Usb, fake_devices, make_known, running_arduino
from tests.soak.size import FULL

DAMAGED_PACKETS = 100_000 if FULL else 500
UNPLUGS = 200 if FULL else 8
FUZZ_STEPS = 1_000_000 if FULL else 20_000

pytestmark = pytest.mark.timeout(3600)


class Gallery:
    """Checks that a chip lights only pictures that it was given, and never goes back to one."""

    def __init__(self, chip, rng):
        self.newest = DARK
        self.lit = 0
        self._chip = chip
        self._rng = rng
        self._unlit = [DARK]

    def next(self):
        self.newest = next_picture(self.newest, self._rng)
        self._unlit.append(self.newest)
        return self.newest

    def check(self, just_reset=False):
        frames = self._chip.frames
        for frame in frames:
            if not (just_reset and frame == DARK):
                assert frame in self._unlit, "a wrong or stale frame was lit"
                del self._unlit[: self._unlit.index(frame)]
        self.lit += len(frames)
        frames.clear()


def test_damaged_packets_and_resets_light_no_wrong_frame_and_lose_no_press():
    rng, chip = Random(1), Chip()
    bench = Bench(chip, Noise(seed=2, share=0.25)).connect()
    gallery, presses, resets = Gallery(chip, rng), 0, 0
    while bench.noise.damaged < DAMAGED_PACKETS:
        keys = rng.choices(KEYS, k=rng.randint(1, 12))
        for key in keys:
            for down in True, False:
                chip.key(key, down)
                for _ in range(4):
                    bench.link.show(gallery.next())
                    bench.run(0.011)
        bench.run_until(lambda keys=keys: len(bench.edges) >= 2 * len(keys))
        gallery.check()
        assert bench.edges == taps(keys)
        bench.edges.clear()
        presses += len(keys)
        if rng.random() < 0.2:  # often in the middle of a frame
            chip.reset()
            resets += 1
            bench.run(0.02)
            bench.run_until(lambda: chip.leds == gallery.newest)
            gallery.check(just_reset=True)
    bench.run(0.5)
    assert bench.edges == []
    chip.check_signals()
    print(f"{bench.noise.damaged} damaged, {resets} resets, {presses} presses, {gallery.lit} lit")


def test_unplugs_light_no_wrong_frame_lose_no_press_and_leak_nothing(tmp_path, monkeypatch):
    fake_devices(tmp_path, monkeypatch)
    make_known(tmp_path / "ttyACM0")
    rng = Random(3)
    usb = Usb(Chip(), tmp_path / "ttyACM0", Noise(seed=4, share=0.05))
    gallery = Gallery(usb.chip, rng)

    async def visit(arduino, ear):
        if rng.random() < 0.3:  # a loose plug: gone again while it is being opened or greeted
            usb.plug_in()
            await asyncio.sleep(rng.uniform(0, 0.02))
            usb.unplug()
        usb.plug_in(tmp_path / f"ttyACM{rng.randrange(3)}")
        arduino.show(gallery.next())
        await until(lambda: usb.chip.leds == gallery.newest)
        key, held = rng.sample(KEYS, 2)
        await asyncio.to_thread(usb.tap, key)
        usb.key(held, True)
        await until(lambda: len(ear.keys) >= 3)
        for _ in range(rng.randrange(5)):
            arduino.show(gallery.next())
            await asyncio.sleep(rng.uniform(0, 0.01))
        usb.unplug()
        usb.key(held, False)
        await until(lambda: not arduino.health.connected)
        assert ear.keys == taps([key, held])
        ear.keys.clear()
        gallery.check(just_reset=True)

    async def play():
        with running_arduino("auto") as (arduino, ear):
            files = open_files()
            try:
                for _ in range(UNPLUGS):
                    await visit(arduino, ear)
            finally:
                usb.unplug()
            await until(lambda: open_files() <= files and len(asyncio.all_tasks()) == 1)

    asyncio.run(play())


def open_files():
    return len(os.listdir("/proc/self/fd"))  # noqa: PTH208


def mangled(rng, packet):
    """Sound on the wire, and often nonsense within, so that the fuzzing gets past the CRC."""
    packet = bytearray(packet)
    for _ in range(rng.choice((0, 0, 1, 1, 2, 6))):
        at = rng.choice((rng.randrange(10), rng.randrange(220)))
        value = rng.choice((0, 1, 16, 17, 128, 255, rng.randrange(256)))
        packet[at : at + rng.choice((0, 1, 1, 1, 300))] = bytes([value] * rng.choice((0, 1, 1, 3)))
    if rng.random() < 0.02:  # on either side of the longest that is allowed
        packet = packet.ljust(rng.randint(204, 209), b"\1")
    return seal(bytes(packet))


def test_the_firmwares_decoder_survives_fuzzing_and_agrees_with_the_stand_in_on_every_byte():
    rng, spoil, board = Random(5), Noise(seed=6, share=0.1), StandIn(0)
    steps, expected, outcomes = [], [], Counter()
    now_ms = keys = heard = 0
    commands = []
    for step in range(FUZZ_STEPS):
        roll = 0.1 if step % 300 < 40 else rng.random()  # bursts of keys fill the queue
        if roll < 0.05:
            passed_ms = 13 * rng.choice((1, 5, 40, 40, 300))  # 13: never exactly on a deadline
            now_ms += passed_ms
            steps.append(b"t" + passed_ms.to_bytes(2))
        elif roll < 0.35:
            code = rng.randrange(16)
            keys ^= 1 << code
            board.key(KEYS[code], bool(keys >> code & 1), now_ms / 1000)
            steps.append(b"k" + keys.to_bytes(2))
        else:
            if not commands:
                commands = draw(rng.choice((None, board.leds)), next_picture(board.leds, rng))
                commands.insert(0, (Kind.HELLO, rng.choice([b"ab"] * 30 + [b"cd"])))
                commands += [(rng.choice([*Kind, Kind.CELLS | SHOW]), b"")] * (roll > 0.9)
            kind, body = commands.pop(0)
            data = spoil(mangled(rng, Command(kind, rng.randrange(256), heard, body).pack()))
            board.receive(data, now_ms / 1000)
            steps.append(b"b" + len(data).to_bytes(2) + data)
        sent = board.transmit(now_ms / 1000)
        expected.append(f"{sent.hex()} {picture_check(board.leds).hex()}")
        for reply in map(read_reply, PacketReader().feed(sent)):
            if isinstance(reply, Report):
                outcomes[reply.outcome] += 1
                heard = (reply.first + rng.randint(0, len(reply.edges))) % 256

    script = b"".join(steps)
    environment = {"ASAN_OPTIONS": "detect_leaks=0"}  # it needs ptrace, which containers forbid
    output = subprocess.check_output([build.sanitized_firmware()], input=script, env=environment)
    for step, (said, wanted) in enumerate(zip(output.decode().splitlines(), expected, strict=True)):
        assert said == wanted, f"step {step}: {steps[step].hex()}"
    assert all(outcomes[outcome] > FUZZ_STEPS / 50 for outcome in Outcome)


def test_the_hosts_decoder_survives_fuzzing_and_keeps_every_key_down_then_up():
    rng, spoil, link = Random(7), Noise(seed=8, share=0.1), Link(256, session=1)
    now, held, states, edges, last = 0.0, set(), set(), 0, Command(0, 0, 0)
    for _ in range(FUZZ_STEPS):
        now += rng.choice((0.001, 0.1))
        if link.ended:
            link.open(now)
        link.show(rng.randbytes(3))
        for packet in PacketReader().feed(link.transmit(now)):
            last = Command(*packet[:3])
        if last.kind == Kind.HELLO:
            reply = Identity(last.sequence, 1, True, 256, "1.0.0", "fuzz")
        else:
            codes = bytes(rng.randrange(256) & 0x8F for _ in range(rng.randrange(5)))
            reply = Report(
                last.sequence, rng.choices(list(Outcome), (30, 1, 1))[0], last.heard, codes
            )
        link.receive(spoil(mangled(rng, pack_reply(reply))), now)
        states.add(link.state)
        for key, down in link.take_edges():
            assert down == (key not in held)
            held ^= {key}
            edges += 1
    assert {LinkState.UP, LinkState.GREETING, LinkState.UNFIT} <= states
    assert edges > FUZZ_STEPS / 10
