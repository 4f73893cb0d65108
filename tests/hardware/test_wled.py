"""The WLED driver and its doctor, on loopback."""

import asyncio
import json
import re
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from luxhw.config.build import ConfigError
from luxhw.config.load import parse_config
from luxhw.config.settings import Settings
from luxhw.config.source import Source
from luxhw.doctor.wled import wled as examine
from luxhw.hardware.assembly import Hardware
from luxhw.hardware.leds import wled
from luxhw.light.output import OutputStage
from luxhw.store import Store
from tests.hardware.arduino.helpers import until


class Controller:
    """Takes DDP as `handleDDPPacket` in WLED's e131.cpp does, with late packets skipped."""

    def __init__(self, count=256, port=0):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", port))
        self.socket.setblocking(False)
        self.port = self.socket.getsockname()[1]
        self.leds, self.last_push = [b""] * count, 0

    async def shown(self):
        while True:
            packet = await asyncio.get_running_loop().sock_recv(self.socket, 2000)
            assert len(packet) <= 1450
            assert (packet[0] >> 6, packet[3]) == (1, 1)
            number, last = packet[1] & 15, self.last_push
            assert number
            if last and 0 < (last - number) % 15 < 5:
                continue
            size = 4 if packet[2] >> 3 & 7 == 3 else 3
            first = int.from_bytes(packet[4:8]) // size
            for led in range(int.from_bytes(packet[8:10]) // size):
                self.leds[first + led] = packet[10 + led * size : 10 + (led + 1) * size]
            if packet[0] & 1:
                self.last_push = number
                return b"".join(self.leds)

    async def shows(self, wire):
        while await self.shown() != wire:
            pass


def config(port, more="", name="127.0.0.1"):
    return parse_config(f'[forest.leds]\ndriver = "wled"\nhost = "{name}:{port}"\n{more}')


@pytest.fixture
def run(monkeypatch):
    """Runs a story with a started board and its controller."""
    for name, seconds in (("KEEP_ALIVE_S", 0.02), ("_FORGIVE_S", 0.1), ("LOOK_AGAIN_S", 0.02)):
        monkeypatch.setattr(wled, name, seconds)

    def run(story, more="", count=256):
        async def main():
            controller = Controller(count)
            forest = config(controller.port, more).forest
            board = Hardware(forest)
            board.start(SimpleNamespace(health_changed=lambda: None))
            try:
                await asyncio.wait_for(story(board, controller, OutputStage(forest.leds)), 30)
            finally:
                board.close()
                controller.socket.close()

        asyncio.run(main())

    return run


@pytest.mark.parametrize("order", ["grb", "grbw"])
def test_frames_arrive_whole_in_reading_order_and_as_rgb(run, order):
    async def story(board, controller, output):
        for seed in range(20):
            rng = Random(seed)
            pixels = [bytes([rng.randrange(256), rng.randrange(256), 0]) for _ in range(1024)]
            board.lights.show(output.encode(b"".join(pixels)))
            await controller.shows(b"".join(pixel.ljust(len(order), b"\0") for pixel in pixels))

    more = "width = 32\nheight = 32\nbrightness = 1\ngamma = 1\nmax_milliamps = 60000"
    run(story, f'{more}\ncolour_order = "{order}"', 1024)


def test_still_and_dark_pictures_are_repeated_within_the_limit_and_end_dark(run):
    async def story(board, controller, output):
        assert [await controller.shown() for _ in range(3)] == [bytes(768)] * 3
        board.lights.show(white := output.encode(b"\xff" * 768))
        await controller.shows(white)
        assert await controller.shown() == white
        assert 1400 < 256 + sum(white) * 20 / 255 <= 1500
        board.close()
        await controller.shows(bytes(768))

    run(story)


def test_a_controller_that_comes_back_gets_the_picture(run):
    async def story(board, controller, _):
        await controller.shown()
        controller.socket.close()
        board.lights.show(b"\1" * 768)
        await until(lambda: board.health.fault)
        assert "cannot be reached" in str(board.health.fault)
        back = Controller(port=controller.port)
        with back.socket:
            await back.shows(b"\1" * 768)
            await until(lambda: board.health.connected)

    run(story)


def test_a_slow_or_unknown_name_holds_nothing_up(run, monkeypatch):
    answer, known = threading.Event(), threading.Event()

    def look_up(name):
        assert threading.current_thread() is not threading.main_thread()
        answer.wait(30)
        if not known.is_set():
            raise socket.gaierror(-2, "Name or service not known")
        return name

    async def story(board, controller, _):
        board.lights.show(b"\1" * 768)
        answer.set()
        await until(lambda: board.health.fault)
        known.set()
        await controller.shows(b"\1" * 768)
        known.clear()  # the last address serves on
        for _ in range(10):
            await controller.shown()

    monkeypatch.setattr(socket, "gethostbyname", look_up)
    run(story)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ('driver = "wled"', "needs a `host`"),
        ('host = "wled.local"', 'Set driver = "wled"'),
        *(
            (f'driver = "wled"\nhost = {host}', "is not a")
            for host in (
                '""',
                "5",
                '"a b"',
                '"a..b"',
                '"a:0"',
                '"a:70000"',
                '"a:x"',
                '"127.0.1"',
                '"127.0.0.256"',
            )
        ),
    ],
)
def test_a_bad_host_gets_one_cause(lines, words):
    with pytest.raises(ConfigError, match=words) as error:
        parse_config(f"[forest.leds]\n{lines}")
    assert len(error.value.problems) == 1


def test_buttons_are_on_pins_only_if_the_config_names_one_and_may_take_those_of_spi():
    assert not config(1).forest.uses_gpio
    assert config(1, "[forest.buttons]\ngreen = 10").forest.uses_gpio


GRID = {"count": 256, "matrix": {"w": 16, "h": 16}}
WIRED = 'wiring = "serpentine"'


def told(port, more=""):
    findings = examine(SimpleNamespace(config=config(port, more)))
    return " | ".join(f"{each.level}: {each.message} {each.cure}" for each in findings)


def outputs(*limits):
    return {"maxpwr": 0, "ins": [{"len": 128, "maxpwr": limit} for limit in limits]}


LARGE = {"count": 1024, "matrix": {"w": 32, "h": 32}}
FACTORY = {"maxpwr": 850, "ins": []}


@pytest.mark.parametrize(
    ("wled", "more", "words"),
    [
        ({}, "", "ok: WLED at"),
        ({"leds": {"count": 256}}, WIRED, "ok: WLED at"),
        ({"live": {"rlm": False}}, WIRED, "ok: WLED at"),
        ({"live": {"en": False}}, "", "ok: WLED at"),
        ({"live": {"dmx": {"addr": 2}}}, "", "ok: WLED at"),
        ({"live": {"dmx": {"addr": 10}, "offset": -3}}, "", "ok: WLED at"),
        ({"led": outputs(1500, 1500)}, "", "ok: WLED at"),
        ({"info": {"live": True, "lm": "DDP"}}, "", "ok: WLED at"),
        ({}, WIRED, "fault: Both"),
        ({"leds": {"count": 256}}, "", "warning: Neither"),
        ({"leds": {"count": 30}}, "", "fault: WLED has 30 LEDs, and the config 256"),
        ({}, "width = 32\nheight = 8", "fault: WLED's matrix is 16×16, and the config's 32×8"),
        (
            {"leds": LARGE, "led": FACTORY},
            "width = 32\nheight = 32\nmax_milliamps = 4000",
            "fault: .* 850 mA .* nearly black. If the supply allows 4120 mA",
        ),
        ({"led": FACTORY}, "", "warning: .* 850 mA dims"),
        ({"led": outputs(1500, 150)}, "", "fault: .* nearly black"),
        ({"led": outputs(0, 0)}, "", "warning: WLED has no current limit"),
        ({"live": {"dmx": {"addr": 10}}}, "", 'fault: .* shifts .*"DMX start address" to 1'),
        ({"live": {"offset": -1}}, "", 'fault: .* shifts .*"Realtime LED offset" to 0'),
        ({"live": {"mso": True}}, "", 'warning: .* untick "Use main segment only"'),
        ({"live": {"timeout": 3}}, "", "warning: .* too soon"),
        ({"live": {"no-gc": False}}, "", "warning: WLED applies gamma"),
        ({"live": {"maxbri": False}}, "", "warning: WLED dims"),
        ({"light": {"scale-bri": 40}}, "", 'warning: .* "Brightness factor" to 100%'),
        ({"state": {"lor": 2}}, "", "fault: WLED's live override"),
        ({"state": {"ledmap": 3}}, "", "warning: .* LED map 3"),
        ({"info": {"live": True, "lm": "Hyperion"}}, "", "fault: Another program .* Hyperion"),
        ({"live": None}, "", "warning: WLED's settings cannot be read"),
        ({"led": {"ins": [{"len": 0, "maxpwr": 850}]}}, "", "warning: WLED's settings cannot be"),
        ({"leds": ["a printer"]}, "", "fault: What answers"),
        ({"leds": {"count": float("inf")}}, "", "fault: What answers"),
    ],
)
def test_the_doctor_compares_wled_with_the_config(wled, more, words):
    usual = {"leds": GRID, "led": {"maxpwr": 3000, "ins": []}}
    has = {"info": {}, "state": {}, "live": {}, "light": {}} | usual | wled
    settings = {"if": {"live": has["live"]}, "hw": {"led": has["led"]}, "light": has["light"]}
    pages = {"info": {"leds": has["leds"]} | has["info"], "state": has["state"], "cfg": settings}

    class Pages(BaseHTTPRequestHandler):
        def do_GET(self):
            page = pages[self.path.removeprefix("/json/")]
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + json.dumps(page).encode())

    with HTTPServer(("127.0.0.1", 0), Pages) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            assert re.fullmatch(f"{words}[^|]*", told(server.server_port, more))
        finally:
            server.shutdown()


def test_the_doctor_says_when_it_is_unreachable():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "cannot be reached (Connection refused)" in told(deaf.getsockname()[1])


@pytest.mark.parametrize(
    "lines", ["", 'driver = "wled"\nhost = "127.0.0.1"', "panel_height = 16\npanels = [{}]"]
)
def test_a_change_of_brightness_changes_nothing_else(lines):
    settings = Settings(Source(Path("luxhw.toml"), f"[forest.leds]\n{lines}"), Store())
    before = settings.config
    settings.preview("forest.leds.brightness", 0.5)
    after = settings.config.forest
    assert dict(after.leds) == dict(before.forest.leds) | {"brightness": 0.5}
    assert after.uses_gpio == before.forest.uses_gpio
