"""Asks a WLED controller, by its web server, whether it will show what luxhw sends.

What decides that is in WLED's e131.cpp, udp.cpp and bus_manager.cpp. "Receive UDP realtime"
is not checked, because DDP ignores it.
"""

import json
from collections.abc import Iterator
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any

from luxhw.doctor.finding import Finding, fault, found, ok, warning
from luxhw.doctor.machine import Machine
from luxhw.hardware.leds.wled import CHECK_HOST, KEEP_ALIVE_S, unreachable
from luxhw.hardware.settings import DDP_PORT, Leds, split_host
from luxhw.messages import Message, say

_TIMEOUT_S = 3
_MAX_BYTES = 64 * 1024
_ODD_JSON = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
# WLED's limit covers its own chip too, and 1 mA for each LED even when that is dark.
_CHIP_MILLIAMPS = 120
# WLED's pages are in English only.
_SYNC, _LEDS = "Sync Interfaces", "LED Preferences"


def wled(machine: Machine) -> Iterator[Finding]:
    leds = machine.config.forest.leds
    if not (machine.config.forest.enabled and leds.driver == "wled" and leds.host):
        return
    try:
        info, state = _ask(leds.host, "/json/info"), _ask(leds.host, "/json/state")
        count, matrix = int(info["leds"]["count"]), info["leds"].get("matrix")
        grid = (int(matrix["w"]), int(matrix["h"])) if matrix else None
        findings = list(_activity(info, state))
    except OSError as error:
        yield found("fault", unreachable(leds.host, error))
        return
    except (HTTPException, *_ODD_JSON):
        yield fault(say("What answers at {host} is not WLED.", host=leds.host), CHECK_HOST)
        return
    try:
        settings = _ask(leds.host, "/json/cfg")
        live = settings["if"]["live"]
        findings += [*_current_limit(leds, count, settings), *_settings(leds, settings)]
        if not live.get("rlm", True):  # frames bypass its maps, and its 2D wiring is one
            grid = None
        elif state.get("ledmap"):
            message = say("WLED moves the picture by its LED map {map}.", map=state["ledmap"])
            findings.append(warning(message, say("Choose the default map on its page.")))
    except (OSError, HTTPException, *_ODD_JSON):
        message = say("WLED's settings cannot be read, so they are not checked.")
        findings.append(warning(message, say("Enter its PIN on its page, and try again.")))
    well = say("WLED at {host} answers, and has {leds} LEDs.", host=leds.host, leds=count)
    yield from [*_layout(leds, count, grid), *findings] or [ok(well)]


def _layout(leds: Leds, count: int, grid: tuple[int, int] | None) -> Iterator[Finding]:
    """`grid` is the matrix into which WLED itself arranges what it is sent."""
    resize = say("Correct `width` and `height` under [forest.leds], or WLED's {page}.")
    if grid and leds.is_wired_here:
        yield fault(
            say("Both WLED and the config describe the wiring, so it is applied twice."),
            say("Remove the wiring's settings from [forest.leds]: see docs/wled.md."),
        )
    elif grid and grid != (leds.width, leds.height):
        its, ours = f"{grid[0]}×{grid[1]}", f"{leds.width}×{leds.height}"
        message = say("WLED's matrix is {its}, and the config's {ours}.", its=its, ours=ours)
        yield fault(message, resize.filled(page="2D Configuration"))
    elif not grid and count != leds.led_count:
        # A map does not name the spare LEDs at the end of the wire.
        if not (leds.index_map and count > leds.led_count):
            message = say("WLED has {its} LEDs, and the config {ours}.", ours=leds.led_count)
            yield fault(message.filled(its=count), resize.filled(page=_LEDS))
    elif not grid and not leds.is_wired_here:
        message = say(
            "Neither WLED nor the config gives a wiring, so every row runs left to right."
        )
        yield warning(message, say("If the picture is shredded, run: luxhw calibrate"))


def _activity(info: Any, state: Any) -> Iterator[Finding]:
    if state.get("lor"):
        message = say("WLED's live override is on, so it ignores frames.")
        yield fault(message, say("Restart WLED."))
    if info.get("live") and info.get("lm") not in ("DDP", "", None):
        message = say("Another program sends pictures to WLED, by {protocol}.", protocol=info["lm"])
        yield fault(message, say("Stop that program."))


def _current_limit(leds: Leds, count: int, settings: Any) -> Iterator[Finding]:
    """With no limit for the whole, each output may have its own. The tightest one counts here."""
    led = settings["hw"]["led"]
    shares = [out["maxpwr"] * count // out["len"] for out in led["ins"] if out.get("maxpwr")]
    limit, wanted = led["maxpwr"] or min(shares, default=0), leds.max_milliamps + _CHIP_MILLIAMPS
    cure = say(
        "If the supply allows {wanted} mA, set that as WLED's maximum current, under {page}. "
        "Otherwise fit a stronger supply, or lower max_milliamps."
    ).filled(wanted=wanted, page=_LEDS)
    if not limit:
        message = say("WLED has no current limit, so nothing limits it once luxhw stops.")
        yield warning(message, cure)
    elif limit <= count + _CHIP_MILLIAMPS:
        message = say("WLED's limit of {limit} mA leaves so many LEDs nearly black.", limit=limit)
        yield fault(message, cure)
    elif limit < leds.max_milliamps:
        message = say("WLED's limit of {limit} mA dims bright pictures.", limit=limit)
        yield warning(message, cure)


def _settings(leds: Leds, settings: Any) -> Iterator[Finding]:
    live = settings["if"]["live"]
    tick = say('In WLED\'s Config, under {page}, tick "{setting}".', page=_SYNC)
    untick = say('In WLED\'s Config, under {page}, untick "{setting}".', page=_SYNC)
    shifts = (
        ("DMX start address", 1, live.get("dmx", {}).get("addr", 1) // leds.channels),
        ("Realtime LED offset", 0, live.get("offset", 0)),
    )
    for name, right, shift in shifts:
        if shift and sum(each[2] for each in shifts):
            message = say('WLED\'s "{setting}" shifts the picture.', setting=name)
            yield fault(message, _set(_SYNC, name, right))
    if live.get("mso"):
        message = say("WLED fits the picture to its main segment, which may crop or mirror it.")
        yield warning(message, untick.filled(setting="Use main segment only"))
    if live.get("timeout", 25) / 10 <= 2 * KEEP_ALIVE_S:  # in tenths of a second
        message = say("WLED returns to its own effect too soon, so still pictures flicker.")
        yield warning(message, _set(_SYNC, "Timeout", "2500 ms"))
    if live.get("no-gc") is False:
        message = say("WLED applies gamma a second time, so dim colours go dark.")
        yield warning(message, tick.filled(setting="Disable realtime gamma correction"))
    dims = say("WLED dims each frame by its own brightness, so faint colours may go dark.")
    if live.get("maxbri") is False:
        yield warning(dims, tick.filled(setting="Force max brightness"))
    if settings.get("light", {}).get("scale-bri", 100) < 100:
        yield warning(dims, _set(_LEDS, "Brightness factor", "100%"))


def _set(page: str, setting: str, value: str | int) -> Message:
    cure = say('In WLED\'s Config, under {page}, set "{setting}" to {value}.')
    return cure.filled(page=page, setting=setting, value=value)


def _ask(host: str, path: str) -> Any:
    name, port = split_host(host)
    # WLED's own ports are fixed. Any other is forwarded, and is taken to lead to both.
    with closing(HTTPConnection(name, 80 if port == DDP_PORT else port, _TIMEOUT_S)) as web:
        web.request("GET", path)
        return json.loads(web.getresponse().read(_MAX_BYTES))
