"""`luxhw run` with the real libraries, from an edge on a pin to the pulses on the wire."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from itertools import pairwise
from pathlib import Path

import pytest

from luxhw.hardware.pi.model import detect
from luxhw.hardware.settings import Leds
from tests.daemon_process import DaemonProcess, eventually
from tests.rigs.pi.watching import BLACK, BLUE, GREEN, RED, pixels, reds, wake

WEB = "[web]\nport = 0\n[luxantis]\nvortex_s = 120"
# The config's driver and pin; then the driver that is used, and its way out of the chip.
BEFORE_THE_5 = [
    ("ws281x", 10, "ws281x", "spi"),
    ("auto", 18, "ws281x", "pwm"),
    ("ws281x", 21, "ws281x", "pcm"),
    ("neopixel", 10, "neopixel", "spi"),
    ("neopixel", 12, "neopixel", "pwm"),
    ("neopixel", 21, "neopixel", "pcm"),
]
ROUTES = [
    *(("4", *route) for route in BEFORE_THE_5),
    ("4", "ws281x", 13, "ws281x", "pwm"),
    ("4", "spi", 10, "spi", "spi"),
    ("5", "auto", 10, "spi", "spi"),
    ("5", "auto", 18, "neopixel", "pio"),
]
ON_EVERY_MODEL = [
    *ROUTES,
    *((model, *route) for model in ("zero2", "3") for route in BEFORE_THE_5),
    *((model, "auto", 10, "spi", "spi") for model in ("zero2", "3", "3a")),
]


@pytest.mark.parametrize(("model", "driver", "pin", "chosen", "route"), ON_EVERY_MODEL)
def test_a_bouncing_black_button_puts_the_vortex_on_the_wire(
    pi, run, model, driver, pin, chosen, route
):
    rig = pi(model)
    daemon = run(rig, WEB, driver=driver, pin=pin)
    wake(rig)
    assert not reds(rig.wire())
    rig.tap(BLACK)
    eventually(lambda: len(cells := daemon.red_cells()) > 20 and reds(rig.wire()) == cells)
    assert {transfer.route for transfer in rig.transfers()} == {route}
    forest = daemon.status()["boards"]["forest"]
    assert (forest["connected"], forest["hardware"]["leds"]) == (True, chosen)
    assert daemon.stop() == 0
    assert rig.wire() == bytes(768)
    assert "Traceback" not in daemon.log


def test_the_default_config_plays_classic_luxantis(pi, tmp_path):
    def shown():
        return daemon.api.get("/api/boards/forest/view").json()["play"]["showing"]

    def blues():
        return [pixel for pixel in pixels(rig.wire()) if pixel[2] > max(pixel[:2])]

    rig = pi()
    # Only what would reach beyond the rig differs: a fixed port, and the search of USB.
    config = (Path(__file__).parents[3] / "config/luxhw.toml").read_text()
    config = re.sub(r"(?m)^port = \d+", "port = 0", config).replace(
        'port = "auto"', 'port = "mock"'
    )
    with DaemonProcess(tmp_path, config, env=rig.env) as daemon:
        daemon.logged("is ready")
        wake(rig)
        rig.tap(BLACK)
        vortex = eventually(
            lambda: len(c := daemon.red_cells()) > 20 and c == reds(rig.wire()) and c
        )
        eventually(lambda: not shown())
        rig.tap(RED)
        eventually(lambda: len(now := reds(rig.wire())) > 20 and now >= vortex)
        eventually(lambda: not shown())
        assert not blues()
        rig.tap(BLUE)
        eventually(blues)
        forest = daemon.status()["boards"]["forest"]
        assert (forest["fault"], forest["hardware"]["leds"]) == (None, "spi")
        assert daemon.stop() == 0
    assert rig.wire() == bytes(768)


@pytest.mark.parametrize("lack", ["buffer", "spidev"])
def test_a_machine_that_was_set_up_for_ws281x_plays_on(pi, run, tmp_path, lack):
    rig = pi(spi_buffer=4096 if lack == "buffer" else 32768)
    if lack == "spidev":
        (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['spidev'] = None")
        rig.env["PYTHONPATH"] = str(tmp_path)
    assert run(rig, WEB).status()["boards"]["forest"]["hardware"]["leds"] == "ws281x"
    wake(rig)


SEND = """
import json, sys
from luxhw.hardware.assembly import Hardware
from luxhw.hardware.settings import ForestSettings
leds = json.loads(sys.argv[1])
hardware = Hardware(ForestSettings(leds=leds))
hardware.lights.show(sys.stdin.buffer.read())
assert hardware.health.connected, hardware.health.fault
later = {"gpiozero", "asyncio"} | (set() if "neopixel" in sys.modules else {"gpiod"})
assert not later & set(sys.modules), "too much before the first light"
"""


@pytest.mark.parametrize("order", ["grb", "grbw"])
@pytest.mark.parametrize(("model", "driver", "pin"), [route[:3] for route in ROUTES])
def test_every_byte_reaches_the_wire_as_it_is(pi, model, driver, pin, order):
    rig = pi(model)
    leds = {"driver": driver, "pin": pin, "width": 21, "height": 21, "colour_order": order}
    wire = bytes(n * 7 % 256 for n in range(441 * len(order)))
    # The rig's DMA is a thread, which on a busy machine may read its buffer after the next frame.
    wait = f"while not open({str(rig.folder / 'wire')!r}).read(1): pass\n"
    command = [sys.executable, "-c", SEND + wait + "hardware.close()", json.dumps(leds)]
    subprocess.run(command, input=wire, env=os.environ | rig.env, check=True)
    *_, shown, dark = rig.transfers()
    if shown.route == "pio":  # it sends whole words; what follows the last LED goes nowhere
        wire += bytes(-len(wire) % 4)
    assert (shown.wire, dark.wire) == (wire, bytes(len(wire)))
    if shown.route == "spi":
        assert len(shown.data) == detect(rig.folder).spi_bytes(Leds(**leds))


def test_bounce_is_one_press_and_a_stuck_button_blocks_no_other(pi, run):
    rig = pi()
    (rig.folder / "held").write_text(str(RED))
    daemon = run(rig, WEB)
    for screen in ("game", "asleep", "game"):  # a doubled green would undo itself
        rig.edges(GREEN, 0, 1, 0, 1, 0, 1, step_us=1000)
        eventually(lambda: daemon.status()["boards"]["forest"]["screen"] == screen)  # noqa: B023
        time.sleep(0.05)  # a press any sooner would be more of the same bounce


def test_black_held_at_power_on_starts_the_self_test(pi, run):
    rig = pi()
    (rig.folder / "held").write_text(str(BLACK))
    assert run(rig, WEB).status()["boards"]["forest"]["screen"] == "selftest"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_the_lights_go_dark_on_a_signal(pi, run, number):
    rig = pi()
    daemon = run(rig)
    wake(rig)
    assert daemon.stop(number) == 0
    assert rig.wire() == bytes(768)


def test_a_driver_that_holds_the_gil_leaves_the_loop_half_of_the_time(pi, run):
    rig = pi()
    rig.env["PI_RIG_WIRE_TIME"] = "1"
    run(rig, driver="ws281x")
    wake(rig)
    for earlier, later in pairwise(rig.transfers()):
        assert later.start_ns - earlier.end_ns >= 256 * 24 * 1250
