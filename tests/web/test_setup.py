"""The set-up through the API, and the installer's code. The Pi rig has the page's whole journey."""

import re
import socket

import pytest
from playwright.sync_api import expect

from luxhw.board.key_check import unswapped
from luxhw.config.build import build
from luxhw.config.load import load_config, parse_config
from luxhw.light import questions
from luxhw.light.settings import Matrix
from luxhw.light.wiring import milliamps, pixels_on_wire
from luxhw.parents import codes, pairing
from luxhw.web import setup
from tests.daemon_process import DaemonProcess, eventually, luxhw
from tests.web.maker import colour_seen, looks_like, place_seen
from tests.web.served import TABLET


def kept(served):
    """The config that the next start reads."""
    source = served.daemon.settings.source
    source.path.write_text(source.text)
    return load_config(source.path, served.daemon.store.folder)


def watch(served, board="forest"):
    wires = []
    served.daemon.runners[board].hardware.lights.show = wires.append
    return wires


def step(served, name, board="forest", **body):
    return served.post(f"setup/{name}", board=board, **body).raise_for_status().json()["check"]


def test_a_failed_test_is_remembered_until_it_passes(serve):
    served = serve()
    assert step(served, "colours", answers=["no"])["problems"]
    served.post("setup/heard", heard=False).raise_for_status()
    served.close()
    served = serve()
    assert served.get("setup")["failed"] == ["forest.colours", "speaker"]
    assert served.post("setup/heard", heard=True).json()["failed"] == ["forest.colours"]


def test_a_wrong_tap_is_taken_back_and_a_double_one_does_no_harm(served):
    built, wires, answers = Matrix(colour_order="bgrw"), watch(served), []
    step(served, "colours", answers=["red"])
    while not (check := step(served, "colours", answers=answers))["done"]:
        assert step(served, "colours", answers=answers) == check
        answers.append(colour_seen(wires[-1], built))
    assert kept(served).forest.leds.colour_order == "bgrw"
    assert served.get("setup")["restarting"] and served.view("forest")["screen"] == "asleep"
    assert served.post("setup/wiring", board="forest").status_code == 409


@pytest.mark.parametrize("board", ["forest", "arena"])
def test_panels_that_lie_anyhow_are_found(served, board):
    panels = [{"left": 8, "top": 8, "start": "bottom-left"}, {"along": "columns"}]
    panels += [{"top": 8, "start": "top-right"}, {"left": 8}]
    built = Matrix(panel_width=8, panel_height=8, panels=panels)
    wires, answers = watch(served, board), ["8x8"]
    while question := step(served, "wiring", board, answers=answers)["question"]:
        if question["kind"] == "proof":
            answers.append("yes" if looks_like(wires[-1], built, question["pixels"]) else "no")
        else:
            x, y = place_seen(wires[-1], built)
            answers.append(f"{x},{y}" if [x, y] in question["places"] else "no")
    assert pixels_on_wire(kept(served).matrix(board)) == pixels_on_wire(built)


@pytest.mark.parametrize(
    ("name", "answers", "words"),
    [
        ("colours", ["no"], "DIN, not DOUT"),
        ("colours", ["red", "red", "blue", "red"], "No LED takes"),
        ("wiring", ["16x16", "15,0", "14,0", "0,1", "no"], "No wiring of a 16×16"),
    ],
)
def test_answers_that_lead_nowhere_change_nothing(served, name, answers, words):
    assert words in step(served, name, answers=answers)["problems"][0]
    assert not served.get("setup")["restarting"] and kept(served) == build(
        served.daemon.settings.source
    )
    assert served.view("forest")["screen"] == "asleep"


def test_a_bad_request_is_told_why(served):
    for name, body, status, words in [
        ("size", {"width": 33, "height": 8}, 400, "width"),
        ("size", {"width": 8, "height": 8, "max_milliamps": 9000}, 400, "not known here"),
        ("size", {"width": 9, "height": 9, "lights_per_cell": 2}, 400, "do not fill"),
        ("size", {"board": "arena", "width": 32, "height": 32}, 400, "256 at most"),
        ("size", {"board": "attic", "width": 8, "height": 8}, 400, "forest or arena"),
        ("colours", {"answers": ["pink"]}, 400, "red green blue white no"),
        ("colours", {"answers": ["no", "no"]}, 400, "more answers"),
        ("wiring", {"answers": ["5x5"]}, 400, "fill the matrix"),
        ("wiring", {"answers": ["16x16", "3,3"]}, 400, "0,0 15,0 0,15 15,15 no"),
        ("keys", {"do": "mend"}, 409, "Start it again"),
    ]:
        refused = served.post(f"setup/{name}", **{"board": "forest"} | body)
        assert refused.status_code == status and words in refused.json()["error"], refused.text
    assert not served.get("setup")["restarting"]


def test_wled_has_no_colour_step_and_no_buttons_but_may_get_a_wiring(tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as wled:
        wled.bind(("127.0.0.1", 0))
        wled.settimeout(60)
        leds = f'driver = "wled"\nhost = "127.0.0.1:{wled.getsockname()[1]}"'
        config = f"[forest.leds]\n{leds}\n[arena]\nenabled = false\n[web]\nport = 0"
        with DaemonProcess(tmp_path, config) as daemon:

            def post(name, *answers):
                body = {"board": "forest", "answers": answers}
                return daemon.api.post(f"/api/setup/{name}", json=body).json()

            assert "WLED has its own" in post("colours")["error"]
            no_keys = daemon.api.post("/api/setup/keys", json={"board": "forest"}).json()["check"]
            assert (no_keys["done"], no_keys["wanted"], no_keys["problems"]) == (True, None, [])
            assert post("wiring", "16x16")["boards"]["forest"]["keys"] == []
            eventually(lambda: len(wled.recv(2000)[10:].rstrip(b"\0")) == 3)  # the first LED
            assert post("wiring", "16x16", "0,0", "1,0", "15,1", "yes")["restarting"]
    assert load_config(daemon.config, daemon.state).forest.leds.wiring == "serpentine"


def test_a_size_past_the_current_limit_needs_root(serve):
    served = serve("[arena.leds]\nwidth = 8\nheight = 8\nmax_milliamps = 150")
    [dim] = served.get("setup")["needs_root"]
    assert "150 mA" in dim["why"] and dim["command"].startswith(f"sudo nano {served.folder}")
    refused = served.post("setup/size", board="arena", width=16, height=16)
    assert refused.status_code == 409 and dim["command"] in refused.json()["error"]
    assert kept(served).arena.leds.width == 8


def test_test_lights_keep_the_limit_on_a_matrix_that_is_larger_than_was_said():
    search = questions.find_wiring(Matrix(max_milliamps=1300, brightness=1))
    next(search)
    question = search.send((8, 8))
    while question.kind == "place":
        question = search.send(question.places[0])
    assert 1024 < milliamps(1024, sum(question.wire)) <= 1300


def test_a_game_waits_behind_a_test_and_a_page_that_goes_gives_it_back(served, monkeypatch):
    served.begin("forest", "lighthouse", ["human", "human"])
    state, wires = served.my_turn("forest")["state"], watch(served)
    step(served, "colours")
    served.press("forest", "green", "red")
    assert served.view("forest")["screen"] == "setup" and sum(map(bool, wires[-1])) == 1

    monkeypatch.setattr(setup, "PAGE_GONE_S", 0)
    served.get("setup")
    eventually(lambda: served.view("forest")["screen"] == "asleep")
    assert not any(wires[-1]) and not served.get("setup")["check"]["showing"]
    served.on("forest", lambda board: board.controls.gestures.forget_taps())
    served.press("forest", "green")
    assert served.view("forest")["screen"] == "game"
    assert served.view("forest")["play"]["state"] == state


def test_a_page_left_open_does_not_keep_the_board(serve, monkeypatch):
    served = serve(speed=20)
    step(served, "colours")
    served.post("boards/forest/press", key="blue", hold_ms=2100)
    assert served.view("forest")["screen"] == "menu"
    assert served.http.delete("/api/setup").is_success and served.view("forest")["screen"] == "menu"

    monkeypatch.setattr(setup, "NOBODY_THERE_S", 0)
    step(served, "keys")
    eventually(lambda: not served.get("setup")["check"]["showing"])


def test_swapped_buttons_are_put_right_and_a_dead_one_gets_its_cure(served):
    step(served, "keys")
    served.press("forest", "red", "red")  # a double tap, and red is the next to be asked for
    assert served.get("setup")["check"]["came"] == {"green": "red"}
    step(served, "keys", do="skip")
    served.press("forest", "black", "blue")
    check = served.get("setup")["check"]
    assert check["can_mend"] and "red: silent. Check its wires" in check["problems"][1]
    step(served, "keys", do="mend")
    assert kept(served).forest.buttons.pins == {"green": 27, "red": 17, "black": 22, "blue": 23}


def test_only_a_clear_swap_is_mended():
    swap = {"green": "red", "red": "green", "black": "black", "blue": "blue"}
    usb = (
        '[forest.gamepad]\ndevice = "0079:0006"\ncontrols = ["KEY_W", "KEY_A", "KEY_S", "KEY_D"]\n'
    )
    assert unswapped("forest", parse_config(usb + '[forest.buttons]\ndriver = "none"'), swap) == {
        "forest.gamepad.controls": ["KEY_A", "KEY_W", "KEY_S", "KEY_D"]
    }
    assert unswapped("forest", parse_config(usb), swap) == {}  # the pins may have been pressed
    assert unswapped("forest", parse_config(""), swap | {"red": "red"}) == {}
    assert unswapped("arena", parse_config(""), {"1": "2", "2": "1"}) == {}


def test_the_speakers_test_says_why_nothing_plays(serve):
    served = serve('[sound]\ndevice = "off"')
    assert "No speaker" in served.post("setup/tune").json()["error"]
    served.post("settings", key="sound.volume", value=0)
    assert "volume is 0" in served.post("setup/tune").json()["error"]


def test_only_a_new_board_asks_to_be_set_up(tmp_path):
    with DaemonProcess(tmp_path) as daemon:
        daemon.press("green")
        assert daemon.status()["setup_due"]
        game = {"mode": "lighthouse", "players": ["human", "human"]}
        daemon.api.post("/api/boards/forest/begin", json=game).raise_for_status()
        assert not daemon.status()["setup_due"]


def test_an_upgraded_board_is_not_asked_to_be_set_up(serve, tmp_path):
    serve().close()  # as any release does, it leaves its config in the state folder
    with DaemonProcess(tmp_path) as daemon:
        assert not daemon.status()["setup_due"]


def test_the_installers_code_pairs_once_and_guessing_is_slowed(home, monkeypatch):
    (config := home.folder / "luxhw.toml").write_text('[web]\nnetwork = "home"\nport = 81')
    folder, home.client = home.daemon.store.folder, TABLET
    old = codes.renew(folder)
    said = luxhw("pair", "--config", config, "--state-dir", folder).stdout
    code = "".join(re.search(r"(\d{4}) (\d{4}) (\d{4})", said).groups())
    assert ".local:81/" in said and code not in (folder / codes.INSTALL).read_text()

    guesses = [home.post("pair", code=old).status_code for _ in range(6)]
    assert guesses == [403] * 5 + [429] and home.post("pair", code=code).status_code == 429
    monkeypatch.setattr(pairing, "GUESSING_S", 0)
    assert home.post("pair", code=code).is_success and home.get("setup")
    assert home.post("pair", code=code).status_code == 403


def test_a_page_that_is_closed_to_the_network_gets_no_code(tmp_path):
    (config := tmp_path / "luxhw.toml").write_text("")
    said = luxhw("pair", "--config", config, "--state-dir", tmp_path).stdout
    assert 'network = "home"' in said and not (tmp_path / codes.INSTALL).exists()


def test_a_set_up_that_was_left_goes_on_at_its_step(served, visit):
    phone = visit(served, "phone")
    for name in ("Parents", "Set-up", "The kit"):
        phone.tap(name)
    phone.page.reload()
    for name in ("Parents", "Set-up", "Go on"):
        phone.tap(name)
    expect(phone.page.locator("dialog")).to_contain_text("Print the overlays")


def test_the_page_cannot_put_several_feeds_current_through_one_fuse(serve):
    served = serve("[arena.leds]\nmax_milliamps = 3000")
    answer = served.post("setup/size", board="arena", width=8, height=8)
    assert answer.status_code == 409 and "lower max_milliamps" in answer.text
