"""The targets for rest, a press's delay, the frame rate, and a frame's cost."""

import time
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median

from tests.bench import others
from tests.bench.product import KEYS, PINS, start
from tests.bench.subject import GAP_S, percentiles
from tests.daemon_process import eventually
from tests.rigs.pi.rig import PiRig, build_shim

RATE_S = 3
ROUNDS = 5
RECOMMENDED = Path(__file__).parents[2] / "config/examples/recommended.toml"


def measure(folder, presses):
    """Rows of a name, a figure, "≤" or "≥", and the target. `folder` makes a new folder."""
    shim = build_shim(folder("shim"))

    def on_a_pi(page, fps=60):
        rig = PiRig(folder("pi"), shim)
        env = rig.env | {"PI_RIG_WIRE_TIME": "1"}
        return rig, start(folder("luxhw"), page, "auto", env=env, fps=fps)

    rig, daemon = on_a_pi(page=True)
    with daemon:
        daemon.read()
        asleep = daemon.idle()
        yield "asleep, page on: wakeups a second", asleep["wakeups"], "≤", 15
        yield "asleep, page on: % of a core", asleep["idle_percent"], "≤", 0.3
        yield from _delays(daemon, rig, presses)
        yield "frames a second, fps = 60", _frame_rate(daemon, rig), "≥", 59
    rig, daemon = on_a_pi(page=False, fps=120)
    with daemon:
        daemon.read()
        yield "asleep, page off: wakeups a second", daemon.idle()["wakeups"], "≤", 0
        rate = _frame_rate(daemon, rig)
        yield "frames a second, fps = 120", rate, "≥", 0.9 * min(1e3 / _wire_ms(rig), 120)


def recommended(folder, presses):
    """Four panels on one wire, which carries fewer frames than `fps` asks for."""
    rig = PiRig(folder("pi"), build_shim(folder("shim")))
    env = rig.env | {"PI_RIG_WIRE_TIME": "1"}
    leds = RECOMMENDED.read_text().partition("[forest.leds]")[2].partition("\n\n")[0]
    with start(folder("luxhw"), False, "auto", env=env, leds=leds) as daemon:
        daemon.read()
        eventually(lambda: "is ready" in daemon.log.read_text())
        seconds = _on_still_lights(daemon, rig, presses, 4 * GAP_S)
        for rank, ms in percentiles(seconds).items():
            yield f"edge to lit, still lights, {rank}, ms", ms, "≤", _wire_ms(rig) + 2
        rate = _frame_rate(daemon, rig)
        yield "frames sent a second", rate, "≥", 0.9 * 1e3 / _wire_ms(rig)
        daemon.ask("show_lights", "black")
        time.sleep(0.3)
        (began, ended), drawn = daemon.ask("count_drawn", RATE_S)
        sent = sum(began <= transfer.start_ns <= ended for transfer in rig.transfers())
        # One may be drawn before the end, and sent after it.
        yield f"frames drawn and not sent, of {drawn}", drawn - sent, "≤", 1


def _wire_ms(rig):
    """By its bits and its clock, so that a late return from the transfer counts against luxhw."""
    transfer = rig.transfers()[-1]
    return 8e3 * len(transfer.data) / transfer.hertz


def _on_still_lights(daemon, rig, presses, rest_s):
    seconds = []
    for key in islice(cycle(KEYS), presses):
        daemon.ask("rest")
        edge_ns, _, answer = _press(daemon, rig, key, rest_s)
        seconds.append((answer.end_ns - edge_ns) / 1e9)
    return seconds


def _delays(daemon, rig, presses):
    at_rest = _on_still_lights(daemon, rig, presses, 2 * GAP_S)
    beyond_wait, rng = [], Random(1)
    for _ in range(presses // 2):
        daemon.ask("ask_who_plays")
        edge_ns, before, answer = _press(daemon, rig, "red", 3 * GAP_S + rng.random() / 60)
        beyond_wait.append((answer.end_ns - max(edge_ns, before.end_ns)) / 1e9)
    for name, seconds in (
        ("edge to lit, still lights", at_rest),
        ("on moving lights, less the wait for a frame on the wire", beyond_wait),
    ):
        for (rank, ms), spare_ms in zip(percentiles(seconds).items(), (1.5, 3), strict=True):
            yield f"{name}, {rank}, ms", ms, "≤", _wire_ms(rig) + spare_ms


def _press(daemon, rig, key, after_s):
    """The edge's time, the transfer before the one that answers it, and that one."""
    daemon.ask("await_press")
    time.sleep(after_s)
    count, edge_ns = len(rig.transfers()), rig.edges(PINS[key], 0)
    time.sleep(GAP_S + 0.005)

    def first_answer():
        answers = daemon.ask("frames_since_press")
        later = enumerate(rig.transfers()[count:], count)
        return next((n for n, transfer in later if transfer.wire.hex() in answers), None)

    number = eventually(first_answer)
    rig.edges(PINS[key], 1)
    time.sleep(GAP_S)  # until the release has counted
    return edge_ns, *rig.transfers()[number - 1 : number + 1]


def _frame_rate(daemon, rig):
    """Of the vortex, in which every frame differs from the last."""
    daemon.ask("show_lights", "black")
    time.sleep(0.3)
    count = len(rig.transfers())
    time.sleep(RATE_S)
    first, *rest = rig.transfers()[count:]
    return len(rest) * 1e9 / (rest[-1].start_ns - first.start_ns)


def frame_costs(folder):
    """Each scene twice: as it runs, and without the board's bookkeeping."""
    scenes = {"the flash": ("green", 0.38, 3), "the vortex": ("black", 2, 1)}
    ways = {"whole_frame_ms": "with a play limit", "bare_frame_ms": "with no bookkeeping"}
    ratios = defaultdict(list)
    with start(folder("mock"), page=False) as daemon, others.start_floor(folder("floor")) as floor:
        daemon.read(), floor.read()
        time.sleep(2)
        daemon.ask("limit_play")
        for _ in range(ROUNDS):  # in turns, so that a busy spell falls on all alike
            for scene, lights in scenes.items():
                floor_ms = floor.ask("frame_ms", others.FRAMES)
                for probe, way in ways.items():
                    ratios[way, scene].append(daemon.ask(probe, *lights) / floor_ms)
    for (way, scene), measured in ratios.items():
        yield f"CPU per frame {way}, times the floor: {scene}", median(measured), "≤", 2.3
