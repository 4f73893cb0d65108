import json
from contextlib import closing
from functools import partial
from io import BytesIO

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from luxhw import places
from luxhw.cli import main
from luxhw.config.build import build
from luxhw.config.edit import as_file, write_settings
from luxhw.config.load import load_config, read_settings
from luxhw.config.settings import Setting, Settings
from luxhw.config.source import Source
from luxhw.doctor import examine
from luxhw.errors import LuxError
from luxhw.store.card import CardStore
from luxhw.store.database import read_notes
from luxhw.store.known import CHANGES
from luxhw.store.migrations import from_format_1
from luxhw.store.notes import Notes
from tests.config.stored import change_on_the_page, start_once
from tests.web.served import Served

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
    return partial(change_on_the_page, config, state)


def luxhw(*words):
    return CliRunner().invoke(main, list(map(str, words)))


def text_of(pdf):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(pdf).pages).split())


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
    assert read_notes(state).get(CHANGES) == {}


def test_another_config_is_not_changed(config, change):
    change({"forest.leds.width": 8})
    (other := config.with_name("other.toml")).write_text(FILE)
    assert load_config(other).forest.leds.width == 20


def test_a_command_that_writes_the_file_has_the_last_word(config, change, state):
    change({"forest.leds.wiring": "progressive", "forest.leds.width": 8})
    write_settings(config, "forest.leds", {"wiring": "serpentine"}, state)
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
    settings = read_settings(config)
    assert settings[key].effect == "root" or key == "sound.device"
    with pytest.raises(LuxError, match="Only root"):
        settings.change_at_restart({key: value})
    change({key: value})
    assert load_config(config) == settings.config


def test_stating_a_default_needs_no_root(config, state):
    values = {"web.port": 8080, "sound.device": "plughw:CARD=Device"}
    assert Source.read(config).needing_root(values) == []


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
    text = as_file(read_settings(config).source)
    assert "# Our board" in text and "width = 8  # counted twice" in text
    assert build(Source(config, text)) == load_config(config)


def test_check_config_tells_what_the_page_has_set(config, change):
    change({"forest.buttons.red": 24})
    assert "set on the page: forest.buttons.red = 24" in luxhw("check-config", config).stdout
    config.write_text(FILE + "[forest.buttons]\nblue = 24\n")
    assert "the page has changed forest.buttons.red" in luxhw("check-config", config).stdout


def test_check_config_tells_each_change_and_which_a_ceiling_holds_down(config, change):
    change({"luxantis.vortex_s": 20, "sound.volume": 0.9, "sound.max_volume": 0.5})
    told = luxhw("check-config", config).stdout
    assert "set on the page: luxantis.vortex_s = 20.0\n" in told
    assert "set on the page: sound.volume = 0.5, held down by its ceiling\n" in told
    assert "max_milliamps" not in told


def test_each_setting_tells_its_origin_and_what_a_change_takes(config, change):
    change({"luxantis.vortex_s": 20, "forest.leds.height": 12, "sound.max_volume": 0.5})
    settings = read_settings(config)
    assert settings["luxantis.vortex_s"] == Setting(20, "changed", "at once")
    assert settings["forest.leds.height"] == Setting(12, "changed", "restart")
    assert settings["forest.leds.max_milliamps"] == Setting(900, "file", "root")
    assert settings["sound.volume"] == Setting(0.5, "ceiling", "at once")
    assert settings["web.port"] == Setting(8080, "default", "root")


def test_a_change_stores_only_what_was_changed(config):
    Settings.open(config, notes := Notes()).change({"play.max_brightness": 0.8})
    assert list(notes.get(CHANGES)) == ["play.max_brightness"]


def test_a_preference_that_no_longer_suits_costs_no_other(config, state, change):
    start_once(config, state)
    change({"luxantis.vortex_s": 10**6, "play.palette": "sepia", "play.language": "de"})
    for quick in True, False:
        settings = Settings.open(config, read_notes(state), quick=quick).add_games()
        assert (settings.fault, settings.config.play.language) == (None, "de")
        assert settings["luxantis.vortex_s"].value == 8


def test_changes_can_be_undone_at_the_terminal(config, change):
    change({"forest.leds.width": 8, "play.language": "de"})
    assert "Undid play.language." in luxhw("reset-settings", "play.language").output
    assert list(read_settings(config).source.changes) == ["forest.leds.width"]
    luxhw("reset-settings")
    assert load_config(config).forest.leds.width == 20


@pytest.mark.daemon
def test_the_pages_kit_prints_what_was_set_on_the_page(tmp_path):
    with closing(Served(tmp_path, "enabled = false")) as served:
        served.post("settings", key="luxantis.vortex_s", value=23).raise_for_status()
        assert "show for 23 s" in text_of(BytesIO(served.post("setup/kit").content))


def test_commands_use_what_was_set_on_the_page(config, change):
    change({"forest.leds.brightness": 1.0, "play.language": "de", "arena.enabled": False})
    assert "LEDs at 100%" in luxhw("check-config", config).output
    luxhw("kit", "--config", config, "--out", out := config.with_name("kit.pdf"))
    assert "Spiele aus Licht" in text_of(out)


@pytest.mark.parametrize("empty", [lambda file: file.write_text(""), lambda file: file.unlink()])
def test_an_emptied_config_is_broken_for_the_doctor_as_for_the_daemon(config, state, empty):
    start_once(config, state)
    empty(config)
    assert read_settings(config).config.forest.leds.max_milliamps == 900
    told = [f for f in examine(config, state, root=state) if f.check == "config"]
    assert {f.level for f in told} == {"warning"}
    assert "last one that worked" in str(told[-1].message)
    assert luxhw("check-config", config).exit_code == 1


def test_a_changed_digit_of_a_stored_ceiling_is_mended_or_told(config, state, change):
    change({"play.max_brightness": 0.25})
    image = (file := state / "luxhw.db").read_bytes()
    for copies, ceiling in (1, 0.25), (-1, 1.0):
        file.write_bytes(image.replace(b":0.25,", b":0.95,", copies))
        with closing(CardStore(state)) as store:
            assert Settings.open(config, store).config.play.max_brightness == ceiling
            assert bool(store.loss) == (ceiling == 1.0)


def migrated(state, **notes):
    rows = [(key.encode(), json.dumps(value).encode(), 0) for key, value in notes.items()]
    return from_format_1(rows, state)


def test_old_preferences_hold_whether_or_not_the_file_names_them(config, state):
    config.write_text('[forest.leds]\nbrightness = "30%"\n[play]\nsleep_minutes = 20\n')
    old = {
        "forest.leds.brightness": {"value": 0.5, "file": 0.3},
        "play.max_brightness": {"value": 0.6, "file": 1.0},
        "play.sleep_minutes": {"value": 5.0, "file": 15.0},  # the file was edited since
    }
    good = {"path": str(config), "text": config.read_text(), "files": {}}
    notes, _ = migrated(state, preferences=old, config=good)
    values = Settings.open(config, Notes(notes)).values()
    assert [values[key] for key in old] == [0.5, 0.6, 20]


@pytest.mark.parametrize("text", ["", "[]", '{"config": 1', "\xff"])
def test_a_damaged_old_file_of_changes_is_named(state, text):
    (state / "overrides.json").write_text(text)
    assert migrated(state)[1] == {"changes"}
