"""Measures `luxhw run`, saving to a real store, with mock pins or real drivers over the Pi rig."""

import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from threading import Thread

import httpx
from websockets.sync.client import connect

from tests.bench.others import STARTS
from tests.bench.subject import GAP_S, Subject, percentiles
from tests.daemon_process import eventually
from tests.rigs.avr.bench import StandInChip
from tests.rigs.avr.usb import Usb
from tests.rigs.pi.rig import PiRig, build_shim

HERE = Path(__file__).parent
PINS = {"green": 17, "black": 22, "red": 27, "blue": 23}
# Half of all presses are the vortex, which draws and saves a new pattern.
KEYS = ("black", "red", "black", "blue")
# name: the Pi, the driver and its pin
DRIVERS = {
    "spi, Pi 4": ("4", "spi", 10),
    "ws281x, SPI, Pi 4": ("4", "ws281x", 10),
    "ws281x, PWM, Pi 4": ("4", "ws281x", 18),
    "spi, Pi 5": ("5", "spi", 10),
    "neopixel, PWM, Pi 4": ("4", "neopixel", 18),
    "neopixel, PIO, Pi 5": ("5", "neopixel", 18),
}


def start(folder, page, driver="mock", pin=10, arena="", env=None, fps=60, more="", leds=""):
    """With no `arena`, the port is "auto", as it is by default: unplug any Arduino first."""
    (folder / "luxhw.toml").write_text(
        f'[forest.leds]\ndriver = "{driver}"\npin = {pin}\n{leds}\n'
        f'[arena]\nport = "{arena or "auto"}"\n'
        f"[web]\nenabled = {str(page).lower()}\nport = 0\n"
        f"[play]\nfps = {fps}\n{more}"
    )
    command = [sys.executable, HERE / "inside_luxhw.py", "run", "--config", "luxhw.toml"]
    return Subject([*command, "--state-dir", "state"], folder, env)


def address(daemon):
    return eventually(lambda: re.search(r"http://(\S+)/", daemon.log.read_text()))[1]


def quiet(folder, presses):
    first_light, served = [], []
    with httpx.Client(trust_env=False) as client:
        for _ in range(STARTS + 1):
            with start(folder, page=True) as daemon:
                first_light.append(daemon.read())
                client.get(f"http://{address(daemon)}/").raise_for_status()
                served.append(daemon.cpu_ms())
                time.sleep(0.2)
        with start(folder, page=True) as daemon:
            client.get(f"http://{address(daemon)}/", headers={"Connection": "close"})
            with_page = daemon.idle()
    with start(folder, page=False) as daemon:  # so that the next start has seen this config too
        eventually(lambda: "is ready" in daemon.log.read_text())
        time.sleep(0.2)
    with start(folder, page=False) as daemon:
        daemon.read()
        return {
            # The very first start also checks the config in full.
            "start_ms": median(first_light[1:]),
            "served_ms": median(served[1:]),
            **daemon.idle(),
            "page_mib": with_page["mib"],
            "page_wakeups": with_page["wakeups"],
            **percentiles(sent - edge for _, edge, sent in _presses(daemon, presses)),
            "flash": daemon.ask("frame_ms", "green", 0.38, 6),
            "vortex": daemon.ask("frame_ms", "black", 4, 1),
        }


def reaction(folder, presses, rounds):
    """Pin edge to frame, in classic play and in Frogs. They take turns in one daemon."""
    classic, frogs = [], []
    with start(folder, page=False) as daemon:
        daemon.read()
        eventually(lambda: "is ready" in daemon.log.read_text())
        for _ in range(rounds):
            daemon.ask("choose", "classic")
            classic += [sent - edge for _, edge, sent in _presses(daemon, presses // rounds)]
            daemon.ask("choose", "frogs")
            snaps = (daemon.ask("snap") for _ in range(presses // rounds))
            frogs += [sent - edge for edge, sent in snaps]
    return percentiles(classic), percentiles(frogs)


def loaded(folder, presses):
    """Timed from outside the process, so that waiting for the interpreter counts too."""
    slow = folder / "slow_sync.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", slow, HERE / "slow_sync.c"], check=True)
    with (
        Usb(StandInChip(), folder / "ttyACM0") as usb,
        start(folder, page=True, arena=usb.path, env={"LD_PRELOAD": str(slow)}) as daemon,
        ExitStack() as pages,
    ):
        daemon.read()
        seen = {"forest": [], "arena": []}
        for board, messages in [*seen.items()] * 5:
            url = f"ws://{address(daemon)}/api/boards/{board}/live"
            socket = pages.enter_context(connect(url, proxy=None))
            Thread(target=messages.extend, args=(map(len, socket),), daemon=True).start()
        eventually(lambda: any(usb.chip.leds))
        daemon.ask("keep_arena_busy")
        figures = percentiles(sent - asked for asked, _, sent in _presses(daemon, presses))
        assert daemon.ask("slices_thought") > presses, "no bot was thinking"
        assert all(len(messages) > presses for messages in seen.values()), "no page was watching"
        return figures


def real_driver(folder, name, presses):
    model, driver, pin = DRIVERS[name]
    folder = Path(tempfile.mkdtemp(dir=folder))
    rig = PiRig(folder / "pi", build_shim(folder), model)
    env, starts = rig.env | {"PI_RIG_WIRE_TIME": "1"}, []
    for _ in range(STARTS):
        with start(folder, False, driver, pin, env=env) as daemon:
            starts.append(daemon.read())
            eventually(lambda: "is ready" in daemon.log.read_text())
            time.sleep(0.2)
    with start(folder, False, driver, pin, env=env) as daemon:
        daemon.read()
        idle, handed, lit = daemon.idle(), [], []
        for key in islice(cycle(KEYS), presses):
            daemon.ask("rest")
            time.sleep(4 * GAP_S)  # until the dark frame has left the wire
            count, edge_ns = len(rig.transfers()), rig.edges(PINS[key], 0)
            time.sleep(GAP_S)
            transfer = eventually(lambda count=count: rig.transfers()[count:])[0]
            rig.edges(PINS[key], 1)
            assert transfer.start_ns > edge_ns, "the wire was not at rest"
            handed.append((transfer.start_ns - edge_ns) / 1e9)
            lit.append((transfer.end_ns - edge_ns) / 1e9)
        daemon.ask("rest")
        daemon.ask("show_lights", "black")
        time.sleep(0.3)
        count, cpu_ms = len(rig.transfers()), daemon.cpu_ms()
        time.sleep(3)
        cpu_ms, frames = daemon.cpu_ms() - cpu_ms, len(rig.transfers()) - count
        return {
            "start_ms": median(starts[1:]),
            **idle,
            **percentiles(handed),
            **{f"lit_{name}": ms for name, ms in percentiles(lit).items()},
            "fps": frames / 3,
            "frame_ms": (cpu_ms - idle["idle_percent"] * 30) / frames,
        }


def _presses(daemon, count):
    """For each: when it was asked for, when the pin moved, and when the driver had the frame."""
    daemon.ask("rest")
    for key in islice(cycle(KEYS), count):
        time.sleep(GAP_S)
        yield time.monotonic(), *daemon.ask("press", key)
