import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from luxhw.engine.record import parse_record
from tests.daemon_process import eventually

PEOPLE = ["human", "human"]


def finish(served, board="forest", mode="lighthouse"):
    served.speed = 2000
    served.begin(board, mode, ["ordinary", "ordinary"], names=["Ada"])
    # The event is told once the lights have caught up.
    eventually(lambda: (view := served.view(board))["finished"] and view["play"]["event"])
    return served.view(board)["play"]["state"]


def test_the_status_names_each_boards_game(served):
    boards = served.get("status")["boards"]
    assert {name: board["game"] for name, board in boards.items()} == {
        "forest": "luxantis",
        "arena": "lightbringer",
    }
    assert boards["forest"]["connected"] is True


def test_the_frame_is_the_boards_own_row_by_row(serve):
    served = serve(speed=50)
    served.press("forest", "green")
    eventually(lambda: served.view("forest")["play"]["showing"] is None)
    frame, rows = served.get("boards/forest/frame"), served.view("forest")["play"]["forest"]["rows"]
    assert (frame["width"], frame["height"]) == (16, 16)
    assert all(re.fullmatch("[0-9a-f]{6}", pixel) for pixel in frame["pixels"])
    assert [pixel != "000000" for pixel in frame["pixels"]] == [
        mark == "o" for mark in "".join(rows)
    ]


def test_curl_can_press_with_no_content_type_or_token(served):
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert served.http.post(
        "/api/boards/forest/press", content='{"key":"green"}', headers=form
    ).is_success
    assert served.view("forest")["screen"] == "game"


def test_a_hold_is_answered_after_its_release(serve):
    served = serve(speed=10)
    served.press("forest", "green")
    began = served.on("forest", lambda _: served.daemon.runners["forest"].now())
    served.post("boards/forest/press", key="green", hold_ms=2100).raise_for_status()
    assert served.on("forest", lambda _: served.daemon.runners["forest"].now()) - began >= 2.1
    assert served.view("forest")["screen"] == "menu"


PRESS = "POST /api/boards/forest/press"
BEGIN = "POST /api/boards/forest/begin"
BAD_REQUESTS = [
    ("GET /nowhere", "", 404, "no such route"),
    ("GET /api/status/", "", 404, "no such route"),
    ("GET /api/boards/attic/frame", "", 404, "forest or arena"),
    ("GET /api/boards/forest/press", "", 405, "POST"),
    ("DELETE /api/status", "", 405, "GET"),
    ("GET /page/..%2Fserver.py", "", 404, "no such file"),
    ("GET /page/games", "", 404, "no such file"),
    ("GET /art/%00.svg", "", 404, "no such file"),
    ("GET /api/games/1/record", "", 404, "no finished game"),
    (f"GET /api/games/{'9' * 5000}/record", "", 404, "number"),
    ("GET /api/games/%C2%B2/steps/0", "", 404, "number"),
    ("DELETE /api/devices/nobody", "", 404, "No such device"),
    ("POST /api/boards/attic/press", '{"key": "red"}', 404, "forest or arena"),
    (PRESS, "", 400, "JSON"),
    (PRESS, "key=red", 400, "JSON"),
    (PRESS, b"\xff\xfe", 400, "JSON"),
    (PRESS, '["red"]', 400, "object"),
    (PRESS, "{}", 400, '"key" is missing'),
    (PRESS, '{"key": "pink"}', 400, "green red black blue"),
    (PRESS, '{"key": "5"}', 400, "no such key"),
    (PRESS, '{"key": 5}', 400, "string"),
    (PRESS, '{"key": "\\ud800"}', 400, "JSON"),
    (PRESS, '{"key": "green", "hold": 5}', 400, '"hold" is not known'),
    (PRESS, '{"key": "green", "hold_ms": -1}', 400, "hold_ms"),
    (PRESS, '{"key": "green", "hold_ms": 10001}', 400, "10000"),
    (PRESS, '{"key": "green", "hold_ms": "5"}', 400, "number"),
    (PRESS, '{"key": "green", "hold_ms": true}', 400, "number"),
    (PRESS, '{"key": "green", "hold_ms": NaN}', 400, "hold_ms"),
    (PRESS, '{"key": "green", "version": "old"}', 409, "moved on"),
    (PRESS, '{"key": ' + "[" * 2000 + "]" * 2000 + "}", 400, "JSON"),
    (PRESS, '{"key": "green"}' + " " * 5000, 413, "4096"),
    (BEGIN, '{"mode": "chess"}', 400, "lighthouse"),
    (BEGIN, '{"mode": "lightbringer", "players": ["human", "human"]}', 400, "lighthouse"),
    (BEGIN, '{"mode": "lighthouse", "players": ["human"]}', 400, "2 to 4"),
    (BEGIN, '{"mode": "classic", "players": ["human"]}', 400, "no list"),
    (BEGIN, '{"mode": "luxantis", "players": ["random"]}', 400, "human"),
    (BEGIN, '{"mode": "luxantis", "players": ["human"], "difficulty": "x"}', 400, "harder"),
    (BEGIN, '{"mode": "luxantis", "players": ["human"], "names": ["a", "b"]}', 400, "names"),
    (BEGIN, f'{{"mode": "luxantis", "players": ["human"], "names": ["{"a" * 25}"]}}', 400, "24"),
    (
        BEGIN,
        '{"mode": "luxantis", "players": ["human"], "variants": ["two-wins"]}',
        400,
        "variants",
    ),
    (
        BEGIN,
        '{"mode": "lighthouse", "players": ["human", "human"], "variants": ["x"]}',
        400,
        "two-wins",
    ),
    (
        BEGIN,
        '{"mode": "lighthouse", "players": ["human", "human"], '
        '"variants": ["one-race", "two-wins"]}',
        400,
        "only one",
    ),
    ("POST /api/boards/forest/lesson", '{"mode": "classic"}', 409, "no lesson"),
    ("POST /api/boards/forest/lesson", '{"mode": "chess"}', 400, "lighthouse"),
    ("POST /api/boards/forest/resume", '{"mode": "lighthouse"}', 409, "no game"),
    ("POST /api/boards/forest/resume", '{"mode": "lighthouse", "game": 7}', 404, "no replaced"),
    ("POST /api/boards/forest/resume", '{"mode": "lighthouse", "game": -1}', 400, "game"),
    ("POST /api/devices/nobody", '{"name": "Hall"}', 404, "No such device"),
    ("POST /api/devices/nobody", '{"name": " "}', 400, "needs a name"),
    ("POST /api/boards/forest/action", '{"action": "stay"}', 400, '"version" is missing'),
    ("POST /api/settings", '{"key": "web.network", "value": "home"}', 400, "Only these"),
    ("POST /api/settings", '{"key": "play.palette", "value": "plaid"}', 400, "colourblind"),
    ("POST /api/settings", '{"key": "forest.leds.brightness", "value": 900}', 400, "1"),
    ("POST /api/pair", '{"code": "123456"}', 409, "Pairing is off"),
]


def test_a_bad_request_gets_its_reason_and_changes_nothing(served):
    before = served.view("forest"), served.get("settings")
    for line, body, status, words in BAD_REQUESTS:
        response = served.http.request(*line.split(), content=body)
        assert response.status_code == status, (line, body, response.text)
        assert words in response.json()["error"], (line, body)
    assert (served.view("forest"), served.get("settings")) == before


def test_a_tap_on_an_outdated_view_is_refused(serve):
    served = serve(speed=100)
    served.begin("arena", "lightbringer", PEOPLE)
    served.my_turn("arena")
    tap = {"action": "place 1 2 3", "version": served.view("arena")["version"]}
    assert served.post("boards/arena/action", **tap).is_success
    again = served.post("boards/arena/action", **tap)
    assert (again.status_code, served.my_turn("arena")["state"]["to_act"]) == (409, 2)


def test_an_illegal_action_is_refused_with_the_games_own_reason(serve):
    served = serve(speed=100)
    served.begin("forest", "lighthouse", PEOPLE)
    served.my_turn("forest")
    refused = served.act("forest", "shuffle 6 6 6 6 6 6")
    assert refused.status_code == 409
    assert refused.json()["error"] == served.view("forest")["refusal"] != ""


def test_a_game_that_was_left_can_be_resumed(serve):
    served = serve(speed=100)
    served.begin("forest", "lighthouse", PEOPLE, names=["  Ada\n\u202eL "])
    state = served.my_turn("forest")["state"]
    served.post("boards/forest/resume", mode="classic").raise_for_status()
    assert [
        mode["mode"] for mode in served.get("boards/forest/modes")["modes"] if mode["unfinished"]
    ] == ["lighthouse"]
    served.post("boards/forest/resume", mode="lighthouse").raise_for_status()
    play = served.my_turn("forest")
    assert (play["state"], play["seats"][0]["name"]) == (state, "Ada L")


def test_a_game_that_does_not_fit_the_matrix_says_why(serve):
    served = serve("[arena.leds]\nwidth = 8\nheight = 8")
    refused = served.post("boards/arena/begin", mode="lightbringer", players=PEOPLE)
    assert refused.status_code == 409
    assert refused.json()["error"] == served.get("boards/arena/modes")["modes"][0]["misfit"]


def test_a_setting_applies_at_once_and_outlasts_a_restart(serve):
    served = serve()
    served.post("settings", key="forest.leds.brightness", value=0.1).raise_for_status()
    served.post("settings", key="play.palette", value="colourblind").raise_for_status()
    assert served.get("status")["boards"]["forest"]["brightness"] == 0.1
    assert served.view("arena")["colourblind"]
    served.close()
    assert serve().get("settings")["forest.leds.brightness"] == 0.1


def test_the_demos_health_says_that_the_hardware_is_mock(served):
    findings = served.get("health")["findings"]
    assert {finding["level"] for finding in findings} == {"ok"}
    assert any("mock" in finding["message"] for finding in findings)


def test_the_doctor_works_off_the_loop(serve, monkeypatch):
    from luxhw.doctor.finding import fault
    from luxhw.messages import verbatim

    calls, done = [], []

    def examine(path, folder, status):
        calls.append(status)
        eventually(lambda: done)
        return [fault(verbatim("SPI is off."), verbatim("Turn it on.")).under("spi")]

    monkeypatch.setattr("luxhw.web.health.examine", examine)
    served = serve(demo=False)
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(served.get, "health")
        eventually(lambda: calls)
        served.press("forest", "green")
        done.append(True)
    assert asked.result()["findings"][0]["cure"] == "Turn it on."
    assert "forest" in calls[0]["boards"]


@pytest.mark.parametrize(
    ("board", "mode"), [("forest", "lighthouse"), ("forest", "luxantis"), ("arena", "lightbringer")]
)
def test_a_finished_game_can_be_stepped_through_and_downloaded(serve, board, mode):
    served = serve("[lightbringer]\nrounds = 1\n[lighthouse]\nisle = 6\nrock = 3")
    end = finish(served, board, mode)
    (game,) = served.get("games")["games"]
    assert (game["game"], game["seats"][0]["name"]) == (mode, "Ada")
    assert abs(game["saved_at"] - time.time()) < 3600
    download = served.http.get(f"/api/games/{game['id']}/record")
    assert f"{mode}-{game['id']}.json" in download.headers["content-disposition"]
    assert list(parse_record(download.text).last_state().winners) == end["winners"]
    steps = [served.get(f"games/{game['id']}/steps/{n}") for n in range(game["steps"] + 1)]
    assert [step["action"] for step in steps[1:]] == download.json()["actions"]
    assert steps[-1]["state"] == end
    assert any("Ada" in step["event"] for step in steps)
    assert served.http.get(f"/api/games/{game['id']}/steps/{len(steps)}").status_code == 404


def test_the_page_allows_nothing_from_elsewhere(served):
    page = served.http.get("/")
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:", policy)
    assert served.http.get("/", headers={"If-None-Match": page.headers["etag"]}).status_code == 304


def unfinished_id(served, mode="lighthouse"):
    modes = served.get("boards/forest/modes")["modes"]
    return next(offer["unfinished_id"] for offer in modes if offer["mode"] == mode)


def test_a_game_is_replaced_only_if_the_caller_knows_of_it_and_can_be_brought_back(serve):
    served = serve(speed=100)
    served.begin("forest", "lighthouse", PEOPLE, replaces=None)
    served.my_turn("forest")
    served.act("forest", "flip 2").raise_for_status()
    first, state = unfinished_id(served), served.my_turn("forest")["state"]

    def status(route, mode="lighthouse", **fields):
        return served.post(f"boards/forest/{route}", mode=mode, **fields).status_code

    for unaware in (None, first + 1):
        assert status("begin", players=PEOPLE, replaces=unaware) == 409
    assert status("resume", game=first) == 200
    assert unfinished_id(served) == first
    assert status("begin", players=PEOPLE, replaces=first) == 200
    assert status("resume", game=first, replaces=first) == 409
    assert status("resume", "luxantis", game=first) == 404
    assert status("resume", game=first, replaces=unfinished_id(served)) == 200
    assert (unfinished_id(served), served.my_turn("forest")["state"]) == (first, state)


@pytest.mark.parametrize(
    ("versioned", "gap_s", "turns"), [(False, 0, 1), (True, 0, 2), (False, 60, 2)]
)
def test_a_second_press_is_a_slip_unless_it_has_the_version_or_a_scripts_speed(
    serve, monkeypatch, versioned, gap_s, turns
):
    monkeypatch.setattr("luxhw.web.live.SCRIPT_GAP_S", gap_s)
    served = serve(speed=100)
    served.begin("arena", "lightbringer", ["human"] * 3)
    for _ in range(3):
        served.my_turn("arena")
        served.act("arena", "place 1 2 3").raise_for_status()
    served.my_turn("arena")
    served.speed = 1e-9
    for _ in range(2):
        version = {"version": served.view("arena")["version"]} if versioned else {}
        served.post("boards/arena/press", key="#", **version).raise_for_status()
    assert served.on("arena", lambda board: board.game.state.to_act) == 1 + turns


def test_the_manual_names_every_route_and_its_examples_are_json(served):
    manual = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    documented = {re.sub("[A-Z]+", "_", path) for path in re.findall(r"/api/[\w/-]+", manual)}
    assert {re.sub(r"\{\w+\}", "_", route.path) for route in served.api_routes} <= documented
    for example in re.findall(r"-d '(.*?)'", manual):
        assert isinstance(json.loads(example), dict)
