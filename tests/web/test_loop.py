"""A slow card must keep no press waiting, so requests touch files only from other threads."""

import threading
from importlib import import_module
from zoneinfo import ZoneInfo

import pytest

from luxhw.engine.languages import languages

FILE_CALLS = "io.open", "os.stat", "os.scandir", "os.listdir"


@pytest.fixture
def pi(serve):
    return serve('[sound]\ndevice = "off"', demo=False)


@pytest.fixture
def touched(pi, monkeypatch):
    """The files that the daemon's loop opens, lists or looks for."""
    paths = []

    def watched(real):
        def call(path, *arguments, **options):
            if threading.current_thread() is pi._thread:
                paths.append(path)
            return real(path, *arguments, **options)

        return call

    languages()  # which is kept from its first use on
    for name in FILE_CALLS:
        module, _, function = name.partition(".")
        monkeypatch.setattr(name, watched(getattr(import_module(module), function)))
    return paths


def test_no_reading_route_touches_a_file_on_the_loop(pi, touched):
    routes = [route.path for route in pi.api_routes if "GET" in getattr(route, "methods", ())]
    touched.clear()  # listing the routes has imported some
    for route in "/", "/page/panels.json", "/page/words.json?language=de", *routes:
        pi.http.get(route.format(board="forest", game=1, step=0))
        assert touched == [], route


def test_nor_does_choosing_a_time_zone_or_a_speaker(pi, touched):
    ZoneInfo.clear_cache()
    assert pi.post("limits", device_zone="America/Lima").json()["zone"] == "America/Lima"
    assert pi.post("limits", zone="Europe/Berlin").json()["zone"] == "Europe/Berlin"
    assert pi.post("setup/speaker", device="absent").status_code == 409
    assert touched == []
