"""The set-up's choices among what is plugged in."""

import pytest
from click.testing import CliRunner

from luxhw.board.screens import Shutdown
from luxhw.cli import main
from luxhw.doctor import tune
from luxhw.hardware.arduino import known
from luxhw.store.known import CHANGES
from tests.daemon_process import eventually
from tests.rigs.avr.bench import StandInChip
from tests.rigs.avr.usb import Talker, Usb, fake_devices
from tests.sound.ears import USB, add_card, alsa_into
from tests.web import served as served_module
from tests.web.served import STILL


@pytest.fixture
def cards(tmp_path, monkeypatch):
    monkeypatch.setenv("ALSA_CONFIG_PATH", alsa_into(tmp_path)["ALSA_CONFIG_PATH"])
    monkeypatch.setattr("luxhw.web.setup.ROOT", tmp_path)
    monkeypatch.setattr(tune, "TUNE_S", 0.2)
    add_card(tmp_path, 0, "Headphones")
    add_card(tmp_path, 1, "Pebble", USB)
    add_card(tmp_path, 2, "Loopback")
    return "plughw:CARD=Pebble", "plughw:CARD=Headphones"


def test_each_output_can_be_tried_and_one_kept(serve, tmp_path, cards, monkeypatch):
    served, restarts = serve(), []
    monkeypatch.setattr(served.daemon, "restart", lambda: restarts.append(True))
    assert served.http.get("/api/setup").json()["speakers"] == list(cards)
    served.post("setup/speaker", device=cards[1]).raise_for_status()
    assert (tmp_path / "Headphones.raw").exists() and not (tmp_path / "Pebble.raw").exists()
    assert served.post("setup/speaker", device="heard").status_code == 409
    served.post("setup/speaker", device=cards[0], keep=True).raise_for_status()
    assert not restarts  # "auto" stays, and so still follows what is plugged in
    served.post("setup/speaker", device=cards[1], keep=True).raise_for_status()
    assert restarts and cards[1] in str(served.daemon.store.get(CHANGES))


def test_keeping_an_output_does_not_call_off_a_shutdown(serve, cards):
    served = serve(speed=STILL)
    served.on("arena", lambda board: board.show(Shutdown(lambda: None)))
    answer = served.post("setup/speaker", device=cards[1], keep=True)
    assert (answer.status_code, answer.json()) == (409, {"error": "The board is shutting down."})
    assert served.daemon.between_runs is None
    assert "sound.device" not in served.daemon.store.get(CHANGES)


def test_one_tap_on_the_page_accepts_the_arena(serve, visit, tmp_path, monkeypatch, caplog):
    caplog.set_level("INFO", "luxhw.daemon.runner")
    fake_devices(tmp_path, monkeypatch)["ttyUSB0"] = 0x1A86, 0x7523
    monkeypatch.setattr(served_module, "MOCKS", served_module.MOCKS.replace('port = "mock"', ""))
    with (
        Usb(StandInChip(), tmp_path / "ttyACM0") as usb,
        Usb(Talker(), tmp_path / "ttyUSB0") as other,
    ):
        served = serve()
        assert served.post("setup/arena", port=str(tmp_path / "luxhw.toml")).status_code == 409
        visitor = visit(served, "phone")
        visitor.tap("Parents")
        visitor.tap("Health")
        page = visitor.page
        button = page.get_by_role("button", name=f"Use {usb.path} as the arena")
        assert usb.opens == 0
        button.click()
        eventually((tmp_path / "state" / known.FILE_NAME).exists)
        button.wait_for(state="detached")
        assert served.http.get("/api/status").json()["boards"]["arena"]["connected"]
        assert other.opens == 0
        page.close()
        served.close()
    assert {each.levelname for each in caplog.records if "left alone" in each.message} == {"INFO"}


def test_the_page_plays_each_output_in_turn_until_one_is_heard(serve, visit, cards, monkeypatch):
    served = serve(f'[sound]\ndevice = "{cards[0]}"', demo=False)
    monkeypatch.setattr(served.daemon, "restart", lambda: None)
    visitor = visit(served, "phone")
    for label in "Parents", "Set-up", "The speaker":
        visitor.tap(label)
    for answer, then in ("Play a tune", cards[0]), ("No", cards[1]), ("Yes", "The speaker works."):
        visitor.tap(answer)
        visitor.page.get_by_text(then).wait_for()
        visitor.page.locator("footer[aria-busy=true]").wait_for(state="detached")
    assert cards[1] in str(served.daemon.store.get(CHANGES))


def test_a_user_who_may_not_write_the_state_has_the_daemon_do_it(
    serve, tmp_path, monkeypatch, caplog
):
    fake_devices(tmp_path, monkeypatch)
    monkeypatch.setattr(served_module, "MOCKS", served_module.MOCKS.replace('port = "mock"', ""))
    with Usb(StandInChip(), tmp_path / "ttyACM0") as usb:
        served = serve()
        eventually(lambda: served.get("status")["boards"]["arena"]["fault"])
        (config := tmp_path / "mine.toml").write_text(f"web.port = {served.port}")
        (state := tmp_path / "not-even-for-root").symlink_to("nowhere")
        words = "accept-arena", "--port", usb.path, "--config", config, "--state-dir", state
        assert "is known as the arena" in CliRunner().invoke(main, [*map(str, words)]).output
        eventually((tmp_path / "state" / known.FILE_NAME).exists)
        served.close()
    caplog.clear()  # of the offer
