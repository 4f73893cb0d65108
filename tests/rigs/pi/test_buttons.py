"""The buttons and the pin factory over the real gpiod: noise, a busy loop, and failing pins."""

import fcntl
import json
import os
import subprocess
import sys

import pytest

from tests.daemon_process import eventually
from tests.rigs.pi.watching import GREEN, wake

# Plays each list of edges on green, in microseconds, while the loop is busy. Prints what was heard.
LISTEN = """
import asyncio, json, os, sys, time
from luxhw.hardware.keys.buttons import ButtonPad
from luxhw.hardware.settings import ForestSettings

class Keys(asyncio.Queue):
    def key(self, key, down, at):
        self.put_nowait((key, down))

def play(pin, edges):
    start = time.monotonic_ns() + 30_000_000
    time.sleep(0.03 + max(edges)[0] / 1e6)
    with open(os.environ["PI_RIG"] + "/edges", "w") as rig:
        rig.write("".join(f"{pin} {high} {at and start + 1000 * at}\\n" for at, high in edges))

async def listen(settings, plays):
    pad, keys, heard = ButtonPad(ForestSettings(buttons=settings)), Keys(), []
    pad.start(keys)
    for edges in plays:
        play(17, edges)
        play(23, [(1, 0)])
        while pad.devices["blue"].pin.state:  # then the rig has made all of green's edges too
            time.sleep(0.001)
        play(23, [(1, 1)])
        heard.append([])
        while (key := await keys.get()) != ("blue", False):
            heard[-1] += key[1:] if key[0] == "green" else []
    print(json.dumps(heard))

asyncio.run(listen(*json.load(sys.stdin)))
"""
TAP = [True, False]
MISSED = 0  # as an edge's time: the kernel never reports it


def python(rig, script, given=None):
    command, env = [sys.executable, "-c", script], os.environ | rig.env
    return subprocess.check_output(command, input=json.dumps(given), env=env, text=True, timeout=90)


def closed(for_us, times=1, every_us=0, at_us=1):
    starts = [at_us + n * every_us for n in range(times)]
    return [edge for start in starts for edge in ((start, 0), (start + for_us, 1))]


def hear(rig, cases, **settings):
    heard = json.loads(python(rig, LISTEN, [settings, [edges for edges, _ in cases.values()]]))
    assert dict(zip(cases, heard, strict=True)) == {name: keys for name, (_, keys) in cases.items()}


def test_noise_is_no_press_and_the_briefest_tap_is_one_however_late_it_is_read(pi):
    cases = {
        "a spike": (closed(5), []),
        "the longest spike": (closed(100), []),
        "a dense burst": (closed(100, times=200, every_us=110), []),
        "mains hum": (closed(50, times=10, every_us=10_000), []),
        "a tap of a millisecond": (closed(1000), TAP),
        "a double tap": (closed(5000, times=2, every_us=60_000), TAP * 2),
        "a tap after a burst": (closed(50, 20, 100) + closed(2000, at_us=2001), TAP),
        "hum does not join two taps": (
            closed(5000) + closed(50, 5, 10_000, at_us=10_000) + closed(5000, at_us=55_000),
            TAP * 2,
        ),
        "a spike whose end is missed": ([(1, 0), (MISSED, 1)], []),
        "more noise than the kernel keeps": (closed(20, times=1500, every_us=50), []),
        "a tap after that much": (closed(20, 1500, 50) + closed(2000, at_us=80_000), TAP),
    }
    hear(pi(), cases)


def test_presses_a_millisecond_apart_come_in_order_with_their_times_to_a_busy_loop(pi):
    script = """
import asyncio, itertools, json, os, time
from luxhw.hardware.keys.buttons import ButtonPad
from luxhw.hardware.settings import ForestSettings

PINS = ForestSettings().buttons.pins

class Keys(asyncio.Queue):
    def key(self, key, down, at):
        self.put_nowait((key, at))

async def race(keys, order, levels):
    start = time.monotonic_ns()
    time.sleep(0.005)
    with open(os.environ["PI_RIG"] + "/edges", "w") as rig:
        for place, key in enumerate(order):
            for bounce, high in enumerate(levels):
                rig.write(f"{PINS[key]} {high} {start + place * 10**6 + bounce * 10**5}\\n")
    while pad.devices[order[-1]].pin.state != levels[-1]:
        time.sleep(0.001)
    time.sleep(0.005)
    heard = [await keys.get() for _ in order]
    return [[key, round(at * 1e3 - start / 1e6, 2)] for key, at in heard]

async def main():
    pad.start(keys := Keys())
    races = []
    for order in itertools.permutations(PINS):
        races.append([order, await race(keys, order, [0, 1, 0]), await race(keys, order, [1])])
    print(json.dumps(races))

pad = ButtonPad(ForestSettings())
asyncio.run(main())
"""
    races = json.loads(python(pi(), script))
    assert len(races) == 24
    for order, presses, releases in races:
        assert presses == [[key, ms] for ms, key in enumerate(order)]
        assert sorted(releases) == sorted(presses)


def test_the_setting_for_worse_wiring(pi):
    hear(pi(), {"noise": (closed(1900), []), "a tap": (closed(2100), TAP)}, noise_us=2000)


def test_edges_that_the_kernel_dropped_do_not_make_a_spike_a_press(pi):
    script = """
import asyncio, os, time
from luxhw.hardware.keys.buttons import ButtonPad
from luxhw.hardware.settings import ForestSettings

def edges(text, then_high):
    with open(os.environ["PI_RIG"] + "/edges", "w") as rig:
        rig.write(text)
    while pad.devices["blue"].pin.state != then_high:
        time.sleep(0.001)
    pad.devices["green"].pin.read_edges()

class Keys:
    def key(self, key, down, at):
        print(key)

async def main():
    pad.start(Keys())
    now = time.monotonic_ns()
    edges(f"17 0 {now}\\n23 0\\n", 0)
    later = "".join(f"17 {n % 2} {now + 10**6 + n}\\n" for n in range(1, 2002))
    edges(later + "23 1\\n", 1)

pad = ButtonPad(ForestSettings())
asyncio.run(main())
"""
    assert "green" not in python(pi(), script)


def test_a_pin_can_be_an_output_and_is_dark_once_closed(pi):
    script = """
from gpiozero import OutputDevice
from luxhw.hardware.pi.gpio import GpiodFactory
with OutputDevice(5, initial_value=True, pin_factory=GpiodFactory()) as lamp:
    lamp.off()
    lamp.toggle()
    print(lamp.value)
"""
    rig = pi("5")
    (rig.folder / "outputs").touch()
    assert python(rig, script) == "1\n"
    assert (rig.folder / "outputs").read_text().splitlines() == ["5 1", "5 0", "5 1", "5 0"]


@pytest.mark.parametrize(
    ("holder", "words"),
    [("luxhw", "systemctl stop luxhw"), ("fan", "fan"), ("", "overlay")],
)
def test_a_pin_in_other_hands_is_named_with_its_holder_and_the_cure(pi, run, holder, words):
    rig = pi()
    (rig.folder / "lines/27").write_text(holder)
    with (rig.folder / "lines/27").open() as line:
        fcntl.flock(line, fcntl.LOCK_EX)
        daemon = run(rig)
        daemon.logged(rf"GPIO27 \(header pin 13\).*{words}.*forest\.buttons\.red")


def test_a_chip_that_goes_away_is_a_fault_and_is_found_again_under_another_number(pi, run):
    rig = pi()
    daemon = run(rig, '[forest.buttons]\ndriver = "lgpio"\n[web]\nport = 0')
    (rig.folder / "dev/gpiochip0").unlink()
    (rig.folder / "edges").write_text("gone\n")
    daemon.logged("The GPIO chip has gone")
    (rig.folder / "labels/gpiochip0").rename(rig.folder / "labels/gpiochip2")
    (rig.folder / "dev/gpiochip2").touch()
    daemon.logged("working again")
    wake(rig)
    rig.tap(GREEN)
    eventually(lambda: daemon.status()["boards"]["forest"]["screen"] == "asleep")
    assert daemon.stop() == 0
    assert "Traceback" not in daemon.log
