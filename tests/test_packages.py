"""A game is a package: the example is installed by pip, and broken or absent ones harm nothing."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

from luxhw import api, testing
from luxhw.cli import main
from luxhw.config.build import ConfigError, build
from luxhw.config.load import parse_config
from luxhw.config.settings import Settings
from luxhw.config.source import Source
from luxhw.engine.installed import installed
from luxhw.store import Store
from luxhw.store.known import CHANGES
from luxhw.testing import VirtualBoard
from luxhw.web.parents import controls
from tests.board.added import write_game
from tests.daemon_process import MOCK, DaemonProcess, eventually
from tests.daemon_process import luxhw as run_luxhw
from tests.web.conftest import browser, serve, visit  # noqa: F401

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "docs/example-game"
SHIPPED = ["luxantis", "lighthouse", "lightbringer", "frogs", "nightlight"]
RECORD = {"format": 1, "game": "balloons", "setup": {"players": 2, "rounds": 1}, "actions": []}


def luxhw(*words):
    return CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def found_afresh():
    installed.cache_clear()
    yield
    installed.cache_clear()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--quiet", "--target", folder, EXAMPLE], check=True)
    return folder


@pytest.fixture
def example(site, monkeypatch):
    monkeypatch.syspath_prepend(site)


@pytest.fixture
def add_game(example, tmp_path, monkeypatch):
    """Installs a game `odd`, which is the example but for `body`."""

    def add(body, name="odd"):
        (info := tmp_path / "odd-1.dist-info").mkdir()
        (info / "METADATA").write_text("Name: odd\nVersion: 1\n")
        (info / "entry_points.txt").write_text(f"[luxhw.games]\n{name} = odd:Odd\n")
        (tmp_path / "odd.py").write_text(
            "from luxhw_balloons import *\nimport pydantic\n"
            f"class Odd(Balloons):\n id = {name!r}\n {body}\n"
        )
        monkeypatch.syspath_prepend(tmp_path)

    yield add
    sys.modules.pop("odd", None)


def test_the_example_is_small_and_passes_its_own_tests(site):
    files = [EXAMPLE / "pyproject.toml", *EXAMPLE.glob("luxhw_balloons/*.py")]
    assert sum(len(file.read_text().splitlines()) for file in files) < 200
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", EXAMPLE]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": str(site)})


def test_the_example_is_simulated_replayed_and_printed(example, tmp_path):
    result = luxhw("simulate", "balloons", "--bots=strong,ordinary", "--json")
    assert json.loads(result.output)["seats"][0]["interval"][0] > 0.5
    (file := tmp_path / "r.json").write_text(json.dumps(RECORD | {"actions": ["big", "air 5"]}))
    assert json.loads(luxhw("replay", "--json", file).output)["size"] == 5
    assert luxhw("kit", "--out", tmp_path / "kit.pdf").exit_code == 0
    pages = PdfReader(tmp_path / "kit.pdf").pages
    assert "Pump up to three times" in " ".join(page.extract_text() for page in pages)


def test_the_example_is_on_the_page_with_its_setting_and_rules(example, serve, visit):  # noqa: F811
    served = serve()
    page = (visitor := visit(served)).page
    page.set_default_timeout(20_000)
    visitor.tap("Parents")
    page.get_by_role("slider", name="Balloons each").fill("2")
    eventually(lambda: served.http.get("/api/settings").json()["balloons.rounds"] == 2)
    assert page.get_by_text("The lights and voice of Luxantis").is_visible()
    assert "Pump up to three times" in served.http.get("/api/rules").text


BROKEN = {
    "import nowhere": "No module named 'nowhere'",
    "raise SystemExit(3)": "SystemExit",
    "api_version = 3": "later luxhw",
    "id = 'other'": "its id is other",
    "icon = None": "icon",
    "order = 'last'": "order",
    "players = range(0)": "players",
    "title = property(lambda self: self.titel)": "titel",
    "settings = dict": "Section",
    "class settings(api.Section): rounds: int": "rounds",
    "class settings(api.Section): rounds: Annotated[int, pydantic.AfterValidator(len)] = 1": "len",
    "def modes(self): return 1 / 0": "ZeroDivisionError",
    "def check(self, context): 1 / 0": "ZeroDivisionError",
    "icon = api.Sprite('r', {'r': (255, 0, 0)})": "no colour",
    "blurb = say('{nothing}')": "nothing",
    "def modes(self): return [type('M', (Odd,), {'id': 'classic'})()]": "the game luxantis",
}


@pytest.mark.parametrize("body", BROKEN)
def test_a_broken_game_is_left_out_with_its_reason(add_game, tmp_path, body):
    add_game(body)
    (file := tmp_path / "luxhw.toml").write_text("[odd]\nrounds = 2")
    result = luxhw("check-config", file)
    assert result.exit_code == 0
    assert BROKEN[body] in re.search("warning: The game odd cannot be used.*", result.output)[0]
    assert list(installed().games) == [*SHIPPED, "balloons"]
    VirtualBoard(config=file.read_text()).start("lighthouse")


@pytest.mark.parametrize("name", ["web", "forest", "lighthouse", "classic"])
def test_a_game_cannot_take_a_name_that_is_in_use(add_game, name):
    add_game("pass", name)
    config = parse_config("[web]\nport = 1\n[lighthouse]\nisle = 12")
    assert (config.web.port, config.games["lighthouse"].isle) == (1, 12)
    assert f"the id {name} belongs to" in str(config.game_warnings()[0])


def test_a_table_that_has_stopped_suiting_its_game_costs_only_that_game(example):
    source = Source(Path("luxhw.toml"), "[balloons]\nrounds = 20")
    config = Settings(source, Store(), has_worked=True).add_games().config
    assert "balloons.rounds: 20 is too large" in str(config.game_warnings()[0])
    assert list(installed().games) == SHIPPED


@pytest.mark.parametrize(
    "text",
    [
        "[forset.leds]\nwidth = 8",
        "[luxantsi]\nvortex_s = 3",
        "[Luxantis]\nvortex_s = 3",
        "[light-bringer]\nrounds = 3",
        "[leds]\nwidth = 8",
        "[matrix]\nwidth = 8",
        "[extra_shadows]\neasy = 1",
        "[lighthuose]",
        "balloons = 3",
    ],
)
def test_a_misspelt_or_misplaced_table_is_an_error(text):
    with pytest.raises(ConfigError):
        parse_config(text)


@pytest.mark.parametrize("text", ["[balloons]", "[balloons]\nrounds = 2"])
def test_the_table_of_a_game_that_is_not_installed_waits_also_when_empty(text):
    assert parse_config(text).waiting == ("balloons",)


def test_a_removed_game_waits_and_comes_back(site, tmp_path):
    config, there = MOCK + "[balloons]\nrounds = 2", {"PYTHONPATH": str(site)}
    with DaemonProcess(tmp_path, config, env=there) as daemon:
        daemon.api.post("/api/settings", json={"key": "balloons.rounds", "value": 3})
        wish = {"mode": "balloons", "players": ["human", "human"]}
        daemon.api.post("/api/boards/forest/begin", json=wish).raise_for_status()
        daemon.stop()
    with DaemonProcess(tmp_path, config + "\n# edited") as daemon:
        [warning] = daemon.status()["warnings"]
        assert "[balloons] waits" in warning
        daemon.api.post("/api/settings", json={"key": "play.sleep_minutes", "value": 3})
        daemon.press("green")
        daemon.stop()
    with DaemonProcess(tmp_path, config, env=there) as daemon:
        assert daemon.api.get("/api/settings").json()["balloons.rounds"] == 3
        daemon.api.post("/api/boards/forest/resume", json={"mode": "balloons"}).raise_for_status()


def test_a_change_keeps_the_preferences_that_were_read_late():
    source, store, earlier = Source(ROOT / "luxhw.toml", ""), Store(), Store()
    Settings(source, earlier).change({"luxantis.vortex_s": 5})
    settings = Settings(source, store)
    store.put(CHANGES, earlier.get(CHANGES))
    settings.change({"play.sleep_minutes": 5})
    assert Settings(source, store).values()["luxantis.vortex_s"] == 5


def test_a_board_with_no_game_runs(monkeypatch):
    monkeypatch.setattr("luxhw.engine.installed.entry_points", lambda group: [])
    board = VirtualBoard(config=(ROOT / "config/luxhw.toml").read_text())
    board.press("red")
    board.open_menu()
    board.press("blue", "green", "black", "black")
    assert luxhw("--help").exit_code == 0


def test_a_config_seen_before_imports_no_game_until_the_first_light(tmp_path):
    spy = (
        "import sys, luxhw.cli, luxhw.daemon.startup as startup\n"
        "draw = startup.draw_ready\n"
        "def spy(*args):\n"
        "    print('games imported:', 'luxhw.games' in sys.modules, flush=True)\n"
        "    print('decoder imported:', 'charset_normalizer' in sys.modules, flush=True)\n"
        "    draw(*args)\n"
        "startup.draw_ready = spy\n"
        "luxhw.cli.main()"
    )
    for imported in True, False:
        with DaemonProcess(tmp_path, program=[sys.executable, "-c", spy]) as daemon:
            assert "luxantis.vortex_s" in daemon.api.get("/api/settings").json()
            assert f"games imported: {imported}" in daemon.log
            assert f"decoder imported: {imported}" in daemon.log
            daemon.stop()


def test_a_game_whose_import_wedges_python_is_left_out_until_it_is_installed_anew(tmp_path):
    (info := tmp_path / "site/odd-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: odd\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[luxhw.games]\nodd = odd:Odd\n")
    (info.parent / "__pycache__").mkdir()
    (info.parent / "odd.py").write_text("print('wedging', flush=True)\nsum(range(10**15))")
    env = {"PYTHONPATH": str(info.parent)}
    for _ in range(2):
        with DaemonProcess(tmp_path, env=env) as daemon:  # which ends in a kill, as by systemd
            daemon.logged("wedging")
    with DaemonProcess(tmp_path, env=env) as daemon:
        assert "no further than its import" in str(daemon.status()["warnings"])
        assert daemon.status()["boards"]["forest"]["game"] == "luxantis"
    for words in ["doctor"], ["simulate", "odd"]:
        done = run_luxhw(*words, "--state-dir", daemon.state, env=os.environ | env)
        assert "no further than its import" in " ".join((done.stdout + done.stderr).split())
    (info.parent / "odd.py").unlink()
    write_game(info.parent)
    with DaemonProcess(tmp_path, env=env) as daemon:
        assert "odd" not in str(daemon.status()["warnings"])
        assert not list(daemon.state.glob("importing*"))


def test_an_edited_map_is_checked_again(tmp_path):
    (file := tmp_path / "map.txt").write_text(luxhw("forest", "new", "--seed=1").output)
    build(good := Source(tmp_path / "luxhw.toml", 'luxantis.map = "map.txt"'))
    file.write_text("?")
    with pytest.raises(ConfigError):
        Settings(Source(good.path, good.text, earlier=good.to_json()), Store())


def test_a_games_command_keeps_its_place():
    commands = main.list_commands(None)
    assert commands[commands.index("kit") :][:6] == [
        "kit",
        "case",
        "forest",
        "history",
        "replay",
        "simulate",
    ]


def test_the_reference_has_every_public_name():
    code = " ".join(re.findall("`([^`\n]+)`", (ROOT / "docs/game-api.md").read_text()))
    names = {*api.__all__, *testing.__all__, *dir(VirtualBoard), *dir(api.State)}
    names |= {*dir(api.Game), *dir(api.Table)}
    inherited = {"Text", "game", "folder", "report", "turn_view"}
    assert {n for n in names if n[0] != "_"} - set(re.findall(r"\w+", code)) <= inherited


def test_nothing_outside_a_games_folder_names_a_game():
    def names_one(path):
        # The firmware knows no game, but its sketch keeps the path that people have flashed.
        text = path.read_text().lower().replace("lightbringer/lightbringer.ino", "")
        return re.search("luxantis|lighthouse|light.?bringer", text)

    files = (ROOT / "luxhw").rglob("*")
    texts = [path for path in files if path.suffix in (".py", ".js", ".css", ".html", ".svg")]
    assert [p for p in texts if ROOT / "luxhw/games" not in p.parents and names_one(p)] == []


def test_a_game_may_offer_a_choice(add_game):
    add_game(
        "class settings(api.Section): wind: Annotated["
        "str, Field(pattern='^(calm|gale)$'), api.Choice(say('Wind'), {'gale': say('Gale')})"
        "] = 'calm'"
    )
    settings = Settings(Source(ROOT / "luxhw.toml", ""), Store())
    assert json.loads(json.dumps(controls()[-1], default=str))["settings"] == [
        {"key": "odd.wind", "label": "Wind", "choices": {"gale": "Gale"}}
    ]
    settings.change({"odd.wind": "gale"})
    with pytest.raises(api.SettingError):
        settings.change({"odd.wind": "storm"})
    assert settings.config.games["odd"].wind == "gale"
