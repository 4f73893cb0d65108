import re
import threading
import time
from datetime import datetime
from functools import reduce
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from click.testing import CliRunner
from playwright.sync_api import expect

from luxhw.cli import main
from luxhw.parents import clock, codes, pin_file
from tests.daemon_process import eventually
from tests.web.served import TABLET

NIGHTS = {"bedtime": "19:30", "zone": "Europe/Berlin"}
EVENING = datetime.fromisoformat("2026-05-04T21:00+02:00").timestamp()


@pytest.fixture
def pi(serve, monkeypatch, tmp_path):
    """No demo, and with no network to tell it the time."""
    monkeypatch.setattr(clock, "is_synchronised", lambda: False)
    monkeypatch.setattr("luxhw.daemon.daemon.MachineClock", lambda: clock.MachineClock(tmp_path))
    return serve('[web]\nnetwork = "home"\n[sound]\ndevice = "off"', demo=False)


def board_status(served, *fields, board="forest"):
    return tuple(served.get("status")["boards"][board][field] for field in fields)


def skip(served, seconds):
    for name, runner in served.daemon.runners.items():
        served.on(name, lambda _, runner=runner: runner._loop.skip(seconds))


def test_limits_are_off_at_first_and_change_one_at_a_time_for_good(serve):
    served = serve()
    assert [served.get("limits")[key] for key in ("minutes", "bedtime", "left_s")] == [None] * 3
    assert served.post("limits/more", minutes=15).json()["left_s"] is None
    assert served.post("limits", minutes=30).json()["left_s"] == 1800
    assert served.post("limits/more", minutes=15).json()["left_s"] == 2700
    served.post("limits", bedtime="7:05", zone="Asia/Calcutta").raise_for_status()
    served.close()
    served = serve()
    assert served.get("limits").items() >= {"minutes": 30, "bedtime": "07:05"}.items()
    assert served.post("limits", bedtime=None).json()["left_s"] == 2700
    assert served.post("limits", minutes=None).json()["left_s"] is None


def test_a_bad_limit_is_explained_and_changes_nothing(served):
    before = served.get("limits") | {"time": None}
    for body, says in [
        ({"minutes": 0}, "minutes: Input should be greater"),
        ({"minutes": "30"}, "minutes: Input should be a valid integer"),
        ({"minutes": 5, "bedtime": "19:30"}, "A bedtime needs a time zone"),
        (NIGHTS | {"bedtime": "7 pm"}, 'from "00:00" to "23:59"'),
        (NIGHTS | {"morning": "19:30"}, "must be different"),
        ({"morning": None}, "morning: "),
        *(({"zone": zone}, "no such time zone") for zone in ("Berlin", "Europe", "../x", "")),
        ({"now": EVENING * 1000}, "now: Input should be less"),
    ]:
        answer = served.post("limits", **body)
        assert answer.status_code == 400
        assert says in answer.json()["error"]
    assert served.get("limits") | {"time": None} == before


def test_bedtime_waits_for_the_network_or_a_parent_to_tell_the_time(pi, monkeypatch):
    assert pi.post("limits", **NIGHTS).json().items() >= {"time": None, "left_s": None}.items()
    assert board_status(pi, "resting") == (None,)
    assert "bedtime is not kept" in str(pi.get("status")["warnings"])
    assert "bedtime is not kept" in str(pi.get("health"))
    assert pi.post("limits", now=EVENING).json().items() >= {"time": "21:00", "left_s": 0}.items()
    assert board_status(pi, "resting") == ("bedtime",)
    assert "because of the bedtime" in CliRunner().invoke(main, f"status --port {pi.port}").output
    behind = SimpleNamespace(time=lambda: EVENING - 3 * 3600, monotonic=time.monotonic)
    monkeypatch.setattr(clock, "time", behind)
    assert pi.get("limits")["time"] == "21:00"
    monkeypatch.setattr(clock, "is_synchronised", lambda: True)
    assert pi.get("limits").items() >= {"time": "18:00", "left_s": 90 * 60}.items()
    assert board_status(pi, "resting") == (None,)


@pytest.mark.parametrize(
    ("route", "body", "says"),
    [
        ("boards/forest/lock", {"locked": True}, "The board is resting. Ask a grown-up."),
        ("limits", NIGHTS | {"now": EVENING}, "It is bedtime. Good night!"),
    ],
)
def test_a_resting_board_refuses_every_way_to_play(pi, route, body, says):
    for _ in range(2):
        pi.begin("forest", "lighthouse", ["human", "human"])
    skip(pi, 10)
    pi.my_turn("forest")
    pi.post("boards/forest/sleep")
    replaced, record = pi.get("games")["replaced"], pi.on("forest", lambda b: b.game.saved())
    pi.post(route, **body).raise_for_status()
    pi.press("forest", "green", "red")
    for answer in (
        pi.post("boards/forest/begin", mode="lighthouse", players=["human", "human"]),
        pi.post("boards/forest/resume", mode="classic"),
        pi.post("boards/forest/resume", mode="lighthouse", game=replaced[0]["id"]),
        pi.post("boards/forest/lesson", mode="lighthouse"),
        pi.post("boards/forest/wake"),
        pi.act("forest", "flip 1"),
    ):
        assert (answer.status_code, answer.json()) == (409, {"error": says})
    assert pi.view("forest")["prompt"] == says
    assert pi.on("forest", lambda board: board.game.saved()) == record
    assert pi.get("games")["replaced"] == replaced


@pytest.mark.parametrize(("board", "mode"), [("forest", "lighthouse"), ("arena", "lightbringer")])
def test_sleep_wake_and_lock_may_be_repeated_and_never_touch_the_game(served, board, mode):
    served.begin(board, mode, ["human", "human"])
    skip(served, 10)
    served.my_turn(board)
    record = served.on(board, lambda board: board.game.saved())
    for route, body, screens in [
        ("sleep", {}, ["asleep"]),
        ("wake", {}, ["game"]),
        ("lock", {"locked": True}, ["resting", "asleep"]),
        ("sleep", {}, ["asleep"]),
        ("lock", {"locked": False}, ["asleep"]),
        ("wake", {}, ["game"]),
    ]:
        first, second = (served.post(f"boards/{board}/{route}", **body) for _ in range(2))
        assert (first.status_code, first.json()) == (200, second.json())
        assert board_status(served, "screen", board=board)[0] in screens
        assert served.on(board, lambda board: board.game.saved()) == record


def test_only_a_parents_page_tells_the_time_and_with_a_pin_only_once(pi):
    pi.post("limits", **NIGHTS).raise_for_status()
    assert pi.post("clock", now=EVENING).json()["time"] is None, "the Pi's own browser"
    pi.pair(parent=False)
    assert pi.post("clock", now=EVENING).json()["time"] is None
    pi.pair()
    assert pi.post("clock", now=EVENING - 3600).json()["time"] == "20:00"
    assert pi.post("clock", now=EVENING).json()["time"] == "21:00"
    pi.post("pin", pin="1234").raise_for_status()
    assert pi.post("clock", now=EVENING - 5 * 3600).json()["time"] == "21:00"


@pytest.mark.parametrize(
    ("reads", "trusted"),
    [(f"{EVENING:.0f}\n", True), ("12\n", False), ("946684900\n", False), ("", False)],
)
def test_a_clock_module_is_trusted_unless_it_has_stopped(tmp_path, monkeypatch, reads, trusted):
    monkeypatch.setattr(clock, "is_synchronised", lambda: False)
    (module := tmp_path / "sys/class/rtc/rtc0").mkdir(parents=True)
    (module / "since_epoch").write_text(reads)
    assert clock.MachineClock(tmp_path)() == (pytest.approx(EVENING, abs=60) if trusted else None)


def test_a_clock_module_whose_driver_loads_after_the_start_keeps_bedtime(pi, tmp_path, monkeypatch):
    monkeypatch.setattr(clock, "LOOK_EVERY_S", 0)
    assert pi.post("limits", **NIGHTS).json()["time"] is None
    (module := tmp_path / "sys/class/rtc/rtc0").mkdir(parents=True)
    (module / "since_epoch").write_text(f"{EVENING:.0f}\n")
    skip(pi, 31)
    eventually(lambda: board_status(pi, "resting") == ("bedtime",))


def test_a_browsers_zone_only_fills_a_gap(served):
    assert served.post("limits", minutes=5, device_zone="Etc/Unknown").json()["zone"] is None
    for zone in "Europe/Berlin", "America/Lima", "Etc/Unknown":
        assert served.post("limits", minutes=9, device_zone=zone).json()["zone"] == "Europe/Berlin"


def hold_the_parents_keys(served):
    def both(down):
        for key in "red", "blue":
            served.on("forest", lambda board, key=key: board.key(key, down))

    skip(served, 10)  # past the first light
    both(down=True)
    for seconds in 1, 10:
        skip(served, seconds)
    both(down=False)


def test_the_keys_at_the_board_know_of_the_pin_and_of_its_reset(served):
    served.post("pin", pin="1234").raise_for_status()
    served.post("boards/forest/lock", locked=True).raise_for_status()
    hold_the_parents_keys(served)
    eventually(served.daemon._asking.done)
    assert board_status(served, "locked") == (True,)
    CliRunner().invoke(main, ["reset-pin", "--state-dir", str(served.daemon.store.folder)])
    hold_the_parents_keys(served)
    eventually(lambda: board_status(served, "locked", "screen") == (False, "game"))


def test_the_keys_at_the_board_keep_no_press_waiting_for_the_card(served, monkeypatch):
    reading, pressed, in_time = threading.Event(), threading.Event(), []

    def read_slowly(folder):
        reading.set()
        in_time.append(pressed.wait(20))

    served.post("boards/forest/lock", locked=True).raise_for_status()
    monkeypatch.setattr(pin_file, "read", read_slowly)
    hold_the_parents_keys(served)
    assert reading.wait(20)
    served.press("arena", "1")
    pressed.set()
    eventually(lambda: served.view("forest")["screen"] == "game")
    assert in_time == [True]


def test_the_manuals_home_assistant_example_works(serve):
    docs = "".join(path.read_text() for path in (Path(__file__).parents[2] / "docs").glob("*.md"))
    home = serve('[web]\nnetwork = "home"\nhosts = ["raspberrypi.local"]')
    pin_file.write(home.daemon.store.folder, "1234")
    home.client = TABLET
    token = home.pair()["token"]
    home.http.cookies.clear()
    (text,) = re.findall(r"```yaml\n([^`]*rest_command[^`]*)```", docs)
    example = yaml.safe_load(text.replace("TOKEN", token))
    switch, sleep = example["switch"][0], example["rest_command"]["forest_sleep"]

    def send(method, url, entry, body=None):
        """To this test's own server, under the example's host name."""
        _, _, host, path = url.split("/", 3)
        headers = entry["headers"] | {"Host": host}
        answer = home.http.request(method, f"/{path}", content=body, headers=headers)
        assert answer.status_code == 200, answer.text
        return answer.json()

    steps = re.fullmatch(r"{{ value_json\.(\S+) }}", switch["is_on_template"])[1].split(".")
    for body, is_on in (switch["body_on"], True), (switch["body_off"], False):
        send("POST", switch["resource"], switch, body)
        assert reduce(dict.get, steps, send("GET", switch["state_resource"], switch)) is is_on
    home.on("forest", lambda board: board.wake())
    send(sleep["method"], sleep["url"], sleep)
    assert home.on("forest", lambda board: board.showing) == "asleep"


def test_a_parent_sets_a_timer_grants_more_and_locks_a_board(pi, visit):
    pi.post("boards/forest/wake")
    pi.pair()
    phone = visit(pi, "phone", expecting=["401"])
    page, sheet = phone.page, phone.page.locator("dialog")
    page.get_by_label("Code").fill(pi.show_code())
    phone.tap("Pair")
    phone.tap("Parents")
    page.get_by_label("Parents' code").fill(codes.renew(pi.daemon.store.folder))
    phone.tap("Unlock")
    for route in "sleep", "wake":  # out of the menu that showed the code
        pi.post(f"boards/forest/{route}").raise_for_status()
    phone.tap("Time")
    page.get_by_label("Play time each day").select_option("15")
    expect(sheet).to_contain_text("15 minutes are left.")
    assert pi.get("limits")["time"], "the page tells the board its own time"
    skip(pi, 15 * 60)
    expect(page.locator(".time-warning")).to_have_text("Time is up. Finish your turn.")
    skip(pi, 121)
    expect(phone.prompt).to_have_text("Play time is over. Good night!")
    phone.button("15 more minutes").dblclick(delay=100)
    forest = sheet.get_by_role("group", name="Forest")
    expect(sheet).to_contain_text("15 minutes are left.")
    phone.tap(forest.get_by_role("button", name="Lock"))
    expect(forest).to_contain_text("Locked")
    assert pi.get("limits")["left_s"] == 15 * 60, "a double tap grants once"
    assert not phone.spills()
    assert board_status(pi, "locked", "resting") == (True, "lock")
