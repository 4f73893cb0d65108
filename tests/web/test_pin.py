"""The parents' PIN, through the API."""

import asyncio
import logging
import re
import shutil
import threading

import pytest
from click.testing import CliRunner

from luxhw.cli import main
from luxhw.parents import codes, hash_file, pin_file
from luxhw.parents.denied import Denied
from luxhw.parents.pairing import Device
from luxhw.parents.rights import Rights
from luxhw.store.card import CardStore
from luxhw.web.access import is_guarded
from tests.web.served import TABLET

HOME = '[web]\nnetwork = "home"'
PIN = "73915284"
# What a child may do with a PIN set. Any other route must be in the table of luxhw/web/access.py.
OPEN = {
    "GET": "status health settings settings/games devices limits rules sound/cue sound/line games "
    "games/_/record games/_/steps/_ boards/_/frame boards/_/view boards/_/modes progress",
    "POST": "pair recover clock boards/_/press boards/_/action boards/_/begin "
    "boards/_/lesson boards/_/resume boards/_/sleep boards/_/wake",
    "SOCKET": "boards/_/live",
}


def calls(served):
    for route in served.api_routes:
        for method in getattr(route, "methods", {"SOCKET"}) - {"HEAD"}:
            yield method, re.sub(r"\{.*?\}", "_", route.path)


def is_open(method, path):
    return path.removeprefix("/api/") in OPEN.get(method, "").split()


def dim(served, pin=None, **headers):
    headers |= {"Luxhw-Pin": pin} if pin else {}
    change = {"key": "forest.leds.brightness", "value": 0.1}
    return served.http.post("/api/settings", json=change, headers=headers)


def reset(folder):
    return CliRunner().invoke(main, ["reset-pin", "--state-dir", str(folder)])


@pytest.fixture
def tablet(serve):
    """A paired device, which has set the PIN."""
    served = serve(HOME)
    served.pair()
    served.recovery_code = served.post("pin", pin=PIN).json()["recovery_code"]
    return served


def test_every_route_is_guarded_or_knowingly_open(served):
    assert [call for call in calls(served) if is_guarded(*call) == is_open(*call)] == []


def test_a_guarded_route_does_nothing_without_the_pin(tablet):
    before = tablet.get("settings"), tablet.get("devices")
    for method, path in calls(tablet):
        if not is_open(method, path):
            refused = tablet.http.request(method, path)
            assert refused.status_code == 403, path
            assert refused.headers["WWW-Authenticate"] == "Luxhw-Pin"
    assert "Luxhw-Pin" in dim(tablet).json()["error"]
    assert dim(tablet, "0000").json() == {"error": "That is not the PIN."}
    assert (tablet.get("settings"), tablet.get("devices")) == before
    assert dim(tablet, PIN).json()["forest.leds.brightness"] == 0.1
    assert dim(tablet).status_code == 403


def test_trying_the_pin_tells_nothing_more(tablet):
    assert tablet.http.post("/api/pin/check", headers={"Luxhw-Pin": PIN}).json() == {}


def test_a_script_on_the_pi_needs_no_pin_but_a_browser_there_does(tablet):
    tablet.client = None
    assert dim(tablet).is_success
    for header in (
        {"sec-fetch-site": "same-origin"},
        {"referer": f"{tablet.url}/"},
        {"user-agent": "Mozilla/5.0 (X11; Linux aarch64)"},
    ):
        assert dim(tablet, **header).status_code == 403
        assert dim(tablet, PIN, **header).is_success
    assert dim(tablet, **{"x-forwarded-for": TABLET}).status_code == 403


def test_the_pin_is_changed_and_removed_and_never_told(tablet, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "luxhw")
    stored, old = (tmp_path / "state/pin").read_bytes(), {"Luxhw-Pin": PIN}
    assert tablet.http.post("/api/pin", json={"pin": PIN}, headers=old).is_success
    assert (tmp_path / "state/pin").read_bytes() != stored  # a new salt
    for bad in ("123", PIN * 2, f"{PIN}\n", f"{PIN}x", "١٢٣٤", int(PIN), "", None):
        refused = tablet.http.post("/api/pin", json={"pin": bad}, headers=old)
        assert (refused.status_code, PIN in refused.text) == (400, False)
    tablet.daemon.store.flush()
    assert not any(PIN.encode() in file.read_bytes() for file in tmp_path.glob("state/*"))
    assert tablet.http.post("/api/pin", json={"pin": "0042"}, headers=old).is_success
    assert (dim(tablet, PIN).status_code, tablet.get("status")["pin"]) == (403, True)
    assert tablet.http.delete("/api/pin", headers={"Luxhw-Pin": "0042"}).json() == {"pin": False}
    assert (dim(tablet).status_code, tablet.get("status")["pin"]) == (200, False)
    assert "PIN was set" in caplog.text
    assert PIN not in caplog.text


def test_a_card_that_takes_no_write_leaves_the_old_pin(tablet, monkeypatch):
    def full(path, data, mode):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(hash_file, "write_whole", full)
    refused = tablet.http.post("/api/pin", json={"pin": "0042"}, headers={"Luxhw-Pin": PIN})
    assert (refused.status_code, "unchanged" in refused.text) == (409, True)
    assert dim(tablet, PIN).is_success


def test_guessing_stops_no_play_and_a_reset_ends_the_wait(tablet, tmp_path):
    assert [dim(tablet, f"000{n}").status_code for n in range(6)] == [403] * 5 + [429]
    assert 0 < int(dim(tablet, PIN).headers["Retry-After"]) <= 60
    tablet.begin("forest", "lighthouse", ["human", "human"])
    tablet.press("forest", "green")
    assert "is removed" in reset(tmp_path / "state").output
    assert dim(tablet).is_success
    tablet.post("pin", pin="0042").raise_for_status()
    assert dim(tablet, "0042").is_success


def test_a_reset_needs_no_daemon_and_makes_no_file(tmp_path):
    pin_file.write(tmp_path, PIN)
    assert "is removed" in reset(tmp_path).output
    assert "No PIN is set" in reset(tmp_path / "elsewhere").output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("damage", [b"", b"\0" * 104, b"scrypt 12"])
def test_a_damaged_pin_stays_locked_and_names_the_cure(tablet, tmp_path, damage):
    (tmp_path / "state/pin").write_bytes(damage)
    assert "Forgotten?" in dim(tablet, PIN).json()["error"]
    tablet.press("forest", "green")
    reset(tmp_path / "state")
    assert dim(tablet).is_success


def flips(data):
    for bit in range(8 * len(data)):
        yield (int.from_bytes(data) ^ 1 << bit).to_bytes(len(data))


def test_no_flipped_bit_changes_the_pin_or_a_code(tmp_path):
    pin_file.write(tmp_path, PIN)
    line, code = pin_file.read(tmp_path), codes.renew(tmp_path, codes.RECOVERY)
    for flipped in flips((path := tmp_path / "pin").read_bytes()):
        path.write_bytes(flipped)
        assert pin_file.read(tmp_path) == line
    for flipped in flips((path := tmp_path / codes.RECOVERY).read_bytes()):
        path.write_bytes(flipped)
        assert codes.accept(tmp_path, code)


def test_a_digit_changed_in_both_copies_is_told_and_is_no_wrong_guess(tablet, tmp_path):
    for path in tmp_path / "state/pin", tmp_path / "state" / codes.RECOVERY:
        path.write_text(
            re.sub(r"(?m).(?= \w{8}$)", lambda it: "01"[it[0] == "0"], path.read_text())
        )
    assert "PIN is damaged" in dim(tablet, PIN).json()["error"]
    assert "code is damaged" in tablet.post("recover", code=tablet.recovery_code).json()["error"]
    tablet.post("recover", code=codes.renew(tmp_path / "state")).raise_for_status()
    assert dim(tablet).is_success


def test_a_device_paired_from_the_menu_only_plays_until_a_parent_says_so(home):
    parent = home.pair(name="Mum")
    child = home.pair(parent=False, name="Tablet")
    assert (child["parent"], home.get("status")["parent"]) == (False, False)
    for method, path in calls(home):
        if not is_open(method, path):
            refused = home.http.request(
                method, path.replace("devices/_", f"devices/{parent['id']}")
            )
            assert (refused.status_code, "may only play" in refused.text) == (403, True), path
    home.begin("forest", "lighthouse", ["human", "human"])
    as_parent = {"Authorization": f"Bearer {parent['token']}"}
    home.http.post(f"/api/devices/{child['id']}", json={"parent": True}, headers=as_parent)
    assert dim(home).is_success
    assert [device["name"] for device in home.get("devices")["devices"]] == ["Mum", "Tablet"]


def test_the_pin_lets_a_parent_work_at_a_childs_device(tablet):
    tablet.pair(parent=False)
    assert (dim(tablet).status_code, dim(tablet, PIN).status_code) == (403, 200)


def test_the_recovery_code_removes_a_forgotten_pin_and_outlives_a_lost_phone(tablet):
    assert tablet.post("recover", code="0" * 12).status_code == 403
    assert tablet.post("pair", code=tablet.recovery_code).json()["parent"]
    assert dim(tablet).status_code == 403
    tablet.post("recover", code=tablet.recovery_code).raise_for_status()
    assert dim(tablet).is_success
    tablet.post("pin", pin="0042").raise_for_status()
    assert tablet.post("recover", code=tablet.recovery_code).status_code == 403


@pytest.mark.parametrize(
    "name", ["luxhw123456789012", "LUXHW 1234 5678 9012", "luxhw-123456789012.txt"]
)
def test_a_folder_on_the_card_is_a_parents_code(tablet, tmp_path, monkeypatch, name):
    monkeypatch.setattr(codes, "BOOT_PARTITION", tmp_path / "bootfs")
    for folder in name, "luxhw", "luxhw 1":
        (tmp_path / "bootfs" / folder).mkdir(parents=True)
    tablet.pair(parent=False)
    assert {tablet.post("recover", code=code).status_code for code in ("", "1")} == {403}
    tablet.post("recover", code="123456789012").raise_for_status()
    assert dim(tablet).is_success


class Guesser:
    """The PIN alone, on a clock that the test moves."""

    def __init__(self, folder):
        self.now, self.store = 5000.0, CardStore(folder)
        self.pin = Rights(self.store, lambda: self.now)

    async def answer(self, guess, device):
        try:
            await self.pin.demand(Device(device, "", 0, "", device == "parent"), guess)
        except Denied as error:
            return error.wait_s or "wrong"
        return "right"

    def guess(self, guess, device="child"):
        """Gives "right", "wrong", or the seconds to wait."""
        return asyncio.run(self.answer(str(guess), device))


@pytest.fixture
def guesser(tmp_path):
    guesser = Guesser(tmp_path / "state")
    pin_file.write(tmp_path / "state", PIN)
    yield guesser
    guesser.store.close()


def test_the_wait_grows_to_a_quarter_of_an_hour_and_the_right_pin_ends_it(guesser):
    assert [guesser.guess(n) for n in range(5)] == ["wrong"] * 5
    for number, wait_s in enumerate((60, 120, 240, 480, 900, 900), 5):
        assert guesser.guess(PIN, "another") == guesser.guess(number) == wait_s
        guesser.now += wait_s
        assert guesser.guess(number) == "wrong"
    guesser.now += 900
    assert [guesser.guess(n) for n in (PIN, 1, 2)] == ["right", "wrong", "wrong"]


def test_childrens_guesses_keep_no_parent_waiting(guesser):
    assert [guesser.guess(number) for number in range(6)] == ["wrong"] * 5 + [60]
    assert guesser.guess(PIN, "parent") == "right"
    assert guesser.guess(7) == 60


def test_guesses_at_one_go_from_many_devices_count_together(guesser):
    async def all_at_once():
        return await asyncio.gather(*(guesser.answer(f"{n}", f"{n}") for n in range(20)))

    assert asyncio.run(all_at_once()) == ["wrong"] * 5 + [60] * 15


def test_a_pulled_plug_starts_the_wait_again_whatever_the_clock_says(guesser, tmp_path):
    for number in range(5):
        guesser.guess(number)
    # The card as it is at the last answer, with nothing closed.
    after = Guesser(shutil.copytree(tmp_path / "state", tmp_path / "card"))
    assert after.guess(PIN) == 60
    after.now += 60
    assert after.guess(PIN) == "right"
    after.store.close()


def test_a_script_that_repeats_its_pin_neither_waits_nor_helps_nor_hinders(guesser):
    assert guesser.guess(PIN, "script") == "right"
    assert {guesser.guess(1111, "old script") for _ in range(9)} == {"wrong"}
    for number in range(4):
        assert (guesser.guess(number), guesser.guess(PIN, "script")) == ("wrong", "right")
    assert guesser.guess(9) == 60


def test_a_tablet_that_once_knew_the_pin_must_wait_like_any_other(guesser):
    guesser.guess(PIN, "shared")
    for number in range(5):
        guesser.guess(number)
    assert [guesser.guess(guess, "shared") for guess in (7, PIN)] == [60, 60]


def test_a_press_does_not_wait_for_the_hash(tablet, monkeypatch):
    hashing, pressed = threading.Event(), threading.Event()
    monkeypatch.setattr(pin_file, "matches", lambda *_: hashing.set() or pressed.wait(20))
    answers = []
    parent = threading.Thread(target=lambda: answers.append(dim(tablet, PIN).status_code))
    parent.start()
    assert hashing.wait(20)
    tablet.press("forest", "green")
    pressed.set()
    parent.join()
    assert answers == [200]
