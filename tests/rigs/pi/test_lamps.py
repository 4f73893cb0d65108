"""Lamps in the buttons, through the real gpiozero and gpiod."""

import fcntl
import json
from itertools import pairwise

import pytest

from luxhw.config.build import ConfigError
from luxhw.config.load import parse_config
from tests.daemon_process import eventually
from tests.rigs.pi.terminal import HurriedSelftest
from tests.rigs.pi.test_buttons import python
from tests.rigs.pi.watching import BLACK, BLUE, GREEN, RED, wake

PINS = {"green": 24, "red": 25, "black": 26, "blue": 13}
LAMPS = "[forest.lamps]\n" + "".join(f"{key} = {pin}\n" for key, pin in PINS.items())

# Invites green on and off as fast as it can, and prints when the pin changed.
FLICKER = """
import asyncio, json, os
from luxhw.hardware.keys.lamps import ButtonLamps
from luxhw.hardware.settings import ForestSettings

async def flicker():
    lamps, changes = ButtonLamps(ForestSettings(lamps={"green": 24})), []
    now, size = 0, lambda: os.path.getsize(os.environ["PI_RIG"] + "/outputs")
    asyncio.get_running_loop().time = lambda: now
    lamps.start(None)
    for step in range(400):
        now, before = step / 100, size()
        lamps.invite(["green"] * (step % 2 if step < 300 else 1))
        await asyncio.sleep(0)
        changes += [now] * ((size() - before) // len("24 1\\n"))
    print(json.dumps([changes, open(os.environ["PI_RIG"] + "/outputs").read()[-2]]))

asyncio.run(flicker())
"""


@pytest.fixture
def rig(pi):
    rig = pi()
    (rig.folder / "outputs").touch()
    return rig


def lit(rig):
    levels = dict(line.split() for line in (rig.folder / "outputs").read_text().splitlines())
    return {key for key, pin in PINS.items() if levels.get(str(pin)) == "1"}


def test_lamps_follow_the_invited_keys_and_are_dark_asleep_and_at_exit(rig, run):
    daemon = run(rig, f"[web]\nport = 0\n{LAMPS}")
    assert daemon.status()["boards"]["forest"]["screen"] == "asleep"
    assert (rig.folder / "outputs").read_text() == ""
    wake(rig)
    daemon.press("green", hold_ms=2100)
    eventually(lambda: lit(rig) == {"green", "red", "blue"})
    while daemon.api.get("/api/boards/forest/view").json()["item"] != "Sleep":
        daemon.press("red")
    daemon.press("green")
    eventually(lambda: not lit(rig))
    seating = {"mode": "lighthouse", "players": ["human", "human"]}
    daemon.api.post("/api/boards/forest/begin", json=seating).raise_for_status()
    invited = eventually(lambda: daemon.api.get("/api/boards/forest/view").json()["invited"])
    eventually(lambda: lit(rig) == set(invited))
    assert daemon.stop() == 0
    assert not lit(rig)


def test_no_lamp_flashes_three_times_a_second_and_the_last_word_counts(rig):
    changes, level = json.loads(python(rig, FLICKER))
    assert len(changes) > 5 and level == "1"
    assert min(later - earlier for earlier, later in pairwise(changes)) > 1 / 6


def test_a_lamp_that_fails_costs_neither_the_buttons_nor_the_other_lamps(rig, run):
    with (rig.folder / "lines/25").open("w") as line:
        fcntl.flock(line, fcntl.LOCK_EX)
        daemon = run(rig, f"[web]\nport = 0\n{LAMPS}")
        forest = daemon.status()["boards"]["forest"]
        assert forest["connected"] and "set forest.lamps.red to it" in forest["fault"]
        wake(rig)
        rig.edges(GREEN, 0)
        eventually(lambda: "Sleep" in daemon.api.get("/api/boards/forest/view").text)
        eventually(lambda: lit(rig) == {"green", "blue"})
        findings = daemon.api.get("/api/health").json()["findings"]
        assert [each["level"] for each in findings if each["check"] == "forest"] == ["warning"]
    eventually(lambda: lit(rig) == {"green", "red", "blue"})
    eventually(lambda: daemon.status()["boards"]["forest"]["fault"] is None)


def test_selftest_lights_each_lamp_with_its_button(rig, tmp_path):
    (config := tmp_path / "ours.toml").write_text(LAMPS)
    with HurriedSelftest(tmp_path, rig.env, "--config", config) as terminal:
        for key, pin in zip(PINS, (GREEN, RED, BLACK, BLUE), strict=True):
            terminal.expect(rf"Press {key}\.\n.*lamp should be lit.*GPIO{PINS[key]}")
            eventually(lambda key=key: lit(rig) == {key})
            rig.tap(pin)
        assert terminal.exit_code() == 0
    assert not lit(rig)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("red = 17", "already the green button's"),
        ("red = 10", "carries the LED data"),
        ("red = 8", "belongs to SPI"),
        ("red = 3", "pulled high"),
        ("red = 24\ngreen = 24", "already the green lamp's.*such as 25"),
    ],
)
def test_a_lamp_on_a_taken_pin_is_refused(lines, words):
    with pytest.raises(ConfigError, match=f"luxhw.toml:2: forest.lamps.red: .*{words}"):
        parse_config(f"[forest.lamps]\n{lines}")
