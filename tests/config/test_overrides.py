import json
import tomllib

import pytest

from luxhw import places
from luxhw.config import overrides
from luxhw.config.edit import as_file, write_settings
from luxhw.config.load import build, load_config
from luxhw.config.source import OVERRIDES, Source
from luxhw.errors import LuxError
from tests.daemon_process import luxhw

FILE = """# Our board
[forest.leds]
width = 20  # counted twice
max_milliamps = 900
wiring = "serpentine"
"""


@pytest.fixture
def config(tmp_path):
    (tmp_path / "luxhw.toml").write_text(FILE)
    return tmp_path / "luxhw.toml"


@pytest.fixture
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(places, "STATE", tmp_path / "absent")
    (tmp_path / "luxhw").mkdir()
    return tmp_path / "luxhw"


@pytest.fixture
def change(config, state):
    def change(settings, files=None):
        overrides.keep(overrides.changed(Source.read(config), settings, files), state)

    return change


def test_a_change_holds_until_that_same_key_is_edited(config, change):
    change({"forest.leds.width": 8, "forest.leds.wiring": "progressive"})
    assert config.read_text() == FILE
    assert load_config(config).forest.leds.width == 8
    config.write_text(FILE.replace("20", "12"))
    leds = load_config(config).forest.leds
    assert (leds.width, leds.wiring) == (12, "progressive")


def test_none_gives_the_default_and_the_files_own_value_ends_a_change(config, state, change):
    change({"forest.leds.width": None})
    assert load_config(config).forest.leds.width == 16
    change({"forest.leds.width": 20})
    assert not list(state.iterdir())


def test_another_config_is_not_changed(config, change):
    change({"forest.leds.width": 8})
    (other := config.with_name("other.toml")).write_text(FILE)
    assert load_config(other).forest.leds.width == 20


def test_a_command_that_writes_the_file_has_the_last_word(config, change):
    change({"forest.leds.wiring": "progressive", "forest.leds.width": 8})
    write_settings(config, "forest.leds", {"wiring": "serpentine"})
    leds = load_config(config).forest.leds
    assert (leds.width, leds.wiring) == (8, "serpentine")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("forest.leds.max_milliamps", 5000),
        ("forest.leds.max_milliamps", None),
        ("arena.leds.max_milliamps", 5000),
        ("forest.leds", None),
        ("forest", None),
        ("forest.leds.pin", 18),
        ("forest.leds.driver", "ws281x"),
        ("forest.lamps.green", 24),
        ("web.network", "home"),
        ("sound.device", "file:'|true',raw"),
    ],
)
def test_what_needs_root_is_named_and_never_takes_effect(config, state, change, key, value):
    source = Source.read(config)
    before = build(source)
    assert overrides.needing_root(source, overrides.changed(source, {key: value})) == [key]
    change({key: value})
    assert load_config(config) == before

    in_file = tomllib.loads(FILE)
    for name in key.split("."):
        in_file = (in_file or {}).get(name)
    settings = {key: {"value": value, "file": in_file}}
    by_hand = {"config": str(config), "settings": settings, "files": {}}
    (state / OVERRIDES).write_text(json.dumps(by_hand))
    assert load_config(config) == before


def test_stating_a_default_needs_no_root(config, state):
    source = Source.read(config)
    wanted = overrides.changed(source, {"web.port": 8080, "sound.device": "plughw:CARD=Device"})
    assert overrides.needing_root(source, wanted) == []


def test_a_map_from_the_page_holds_until_the_file_is_edited(config, change):
    leds = tuple(range(64))
    settings = {"width": 8, "height": 8, "index_map": "ledmap.json", "wiring": None}
    change(
        {f"forest.leds.{key}": value for key, value in settings.items()},
        {"ledmap.json": json.dumps({"map": leds[::-1]})},
    )
    assert load_config(config).forest.leds.index_map == leds[::-1]
    config.with_name("ledmap.json").write_text(json.dumps({"map": leds}))
    assert load_config(config).forest.leds.index_map == leds


def test_as_a_file_it_keeps_its_comments(config, change):
    change({"forest.leds.width": 8, "play.language": "de"})
    text = as_file(Source.read(config))
    assert "# Our board" in text and "width = 8  # counted twice" in text
    assert build(Source(config, text)) == load_config(config)


def test_check_config_tells_what_the_page_has_set(config, change):
    change({"forest.buttons.red": 24})
    assert "set on the page: forest.buttons.red = 24" in luxhw("check-config", config).stdout
    config.write_text(FILE + "[forest.buttons]\nblue = 24\n")
    assert "the page has overridden forest.buttons.red" in luxhw("check-config", config).stdout


@pytest.mark.parametrize("text", ["", "[]", '{"config": 1', "\xff"])
def test_damage_is_named(config, state, text):
    (state / OVERRIDES).write_text(text)
    with pytest.raises(LuxError, match="is damaged"):
        load_config(config)
