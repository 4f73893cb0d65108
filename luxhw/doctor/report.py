"""The first-power-on report: what only real hardware can tell, in a file that anyone may read.

Names and secrets stay out because nothing is copied whole. A finding keeps its sentence and its
numbers but loses its texts, unless it is about the Pi itself. A fault keeps only places in code.
"""

import os
import re
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from subprocess import Popen

from luxhw import __version__
from luxhw.config.model import Config
from luxhw.daemon.crashes import last_fault
from luxhw.doctor.finding import Finding
from luxhw.hardware.pi import mailbox, model
from luxhw.hardware.pi.sensors import Sensors
from luxhw.messages import Message, Value

IDLE_S, LOAD_S, _SAMPLE_S = 2.0, 10.0, 0.1
_ABOUT_THE_PI = {"model", "os", "power", "heat", "spi", "spi-buffer", "core-clock", "gpio", "pins"}
# These may name a WLED's address or a USB device, where the config has one.
_ABOUT_THE_FOREST = {"driver", "forest"}
# It ends by itself, in case luxhw is killed meanwhile.
_BUSY = "import time\nend = time.monotonic() + {}\nwhile time.monotonic() < end: pass"


def make_report(
    findings: Sequence[Finding],
    config: Config | None,
    state_dir: Path,
    root: Path = Path("/"),
    send_times_s: Sequence[float] = (),
) -> str:
    """On a Pi, this keeps every core busy for `LOAD_S`. The times are of the latest frames."""
    forest, this_pi = config.forest if config else None, model.detect(root)
    is_plain = forest and forest.leds.is_on_a_pin and not forest.usb_keys
    whole = _ABOUT_THE_PI | (_ABOUT_THE_FOREST if is_plain else set())
    lines = [f"luxhw {__version__} on {this_pi.model if this_pi else 'no Raspberry Pi'}"]
    if forest:
        leds = forest.leds.model_dump(exclude_defaults=True, exclude={"host", "index_map"})
        lines.append(f"forest.leds: {leds or 'the defaults'}")
    if this_pi:
        lines += ["", *_under_load(root)]
        if forest and send_times_s and this_pi.driver(forest.leds) == "spi":
            lines.append(_bus_rate(8 * this_pi.spi_bytes(forest.leds), send_times_s))
    lines.append("")
    for finding in findings:
        message = finding.message if finding.check in whole else _without_texts(finding.message)
        lines.append(f"{finding.level:8}{finding.check:12}{message}")
    lines += ["", *_last_fault(state_dir), ""]
    return re.sub(r"/home/[^/\s]+", "~", "\n".join(lines))


def _without_texts(value: Value) -> Value:
    if isinstance(value, Message):
        values = tuple((name, _without_texts(each)) for name, each in value.values)
        return Message(value.text, values, value.plural)
    return "…" if isinstance(value, str) else value


def _under_load(root: Path) -> Iterator[str]:
    yield _measure("Idle", IDLE_S, root)
    with ExitStack() as busy:
        for _ in range(os.cpu_count() or 1):
            loop = Popen([sys.executable, "-ISc", _BUSY.format(LOAD_S + 1)])
            busy.callback(busy.enter_context(loop).kill)
        line = _measure("With every core busy", LOAD_S, root)
    yield line


def _measure(label: str, seconds: float, root: Path) -> str:
    sensors, rates, degrees, dipped = Sensors(root), set[int](), 0, False
    for _ in range(round(seconds / _SAMPLE_S)):
        time.sleep(_SAMPLE_S)
        with suppress(OSError):
            rates.add(mailbox.measured_mhz(root))
        degrees, dipped = max(degrees, sensors.degrees()), dipped or sensors.voltage_is_low()
    mhz = ", ".join(map(str, sorted(rates - {0})))
    clock = f"measured at {mhz} MHz" if mhz else "not measured (only `sudo luxhw report` may)"
    dips = "a dip" if dipped else "no dip"
    return f"{label}: core clock {clock}; up to {degrees} °C; {dips} in the voltage"


def _bus_rate(bits: int, times_s: Sequence[float]) -> str:
    """SPI's rate follows the core clock, so timing frames measures it without root."""
    return (
        f"By the last {len(times_s)} frames, SPI runs at {bits / median(times_s) / 1e6:.1f} MHz. "
        "About 6 is right, and under 4.5 suggests a slowed core clock."
    )


def _last_fault(state_dir: Path) -> Iterator[str]:
    if not (kept := last_fault(state_dir)):
        yield "No fault is on record."
        return
    fault, path = kept
    # The summary's own words end where it begins to quote an error.
    opening = fault.summary.partition(": ")[0]
    yield f"The last fault, {fault.age_s / 3600:.1f} hours ago: {opening}"
    details = model.read_or_empty(path)
    frames = re.findall(r'(?m)^ *File ".*?([\w.]+)", line (\d+),? in (\S+)$', details)
    yield from ("  {}:{} in {}".format(*frame) for frame in frames)
