"""From the menu down to nmcli, on a virtual clock."""

import asyncio
import json
import logging

import pytest

from luxhw.config.load import parse_config
from luxhw.daemon import hotspot, network_manager, portal
from luxhw.daemon.hotspot import EMPTY_S, SILENT_S, Hotspot
from luxhw.daemon.network_manager import ADDRESS, HOTSPOT
from luxhw.doctor.machine import Machine
from luxhw.doctor.service import hotspot as check
from luxhw.errors import Refused
from luxhw.parents.pairing import Devices
from tests.clock import Clock
from tests.doctor.imitation import Imitation
from tests.wifi.digits import read_digits, read_password
from tests.wifi.fake_nmcli import HOME, listen_as_root


class Pi:
    def __init__(self, hands):
        self.hands, self.loop, self.warnings = hands, Clock().loop(), {}
        self.root = self.loop.run_until_complete(listen_as_root())
        hands.services.pairing = Devices(hands.store, lambda: hands.now)
        self.start_service()

    def start_service(self):
        async def start():
            for task in asyncio.all_tasks() - {asyncio.current_task()}:
                task.cancel()
            return Hotspot(self.hands.store, self.warnings)

        self.hotspot = self.hands.services.hotspot = self.loop.run_until_complete(start())
        self.wait(0.1)

    def wait(self, seconds):
        self.loop.run_until_complete(asyncio.sleep(seconds))
        self.hands.wait(0.3)

    def pair(self):
        self.hands.board.open_menu()
        self.hands.pick("Pair")
        self.wait(0.1)
        return self.hands.screen

    def join(self, name, password=""):
        self.loop.run_until_complete(self.hotspot.join(name, password))
        self.wait(5)
        return str(self.hotspot.failure)

    def menu(self):
        self.hands.board.open_menu()
        self.hands.pick("Settings")
        return self.hands.page["items"]


@pytest.fixture
def make_pi(nm, make_board, monkeypatch):
    async def at_once(job, *arguments):  # the clock would jump while a thread worked
        return job(*arguments)

    def make(board="forest", **options):
        made.append(Pi(make_board(board, **options)))
        return made[-1]

    made = []
    monkeypatch.setattr(asyncio, "to_thread", at_once)
    yield make
    for pi in made:
        pi.root.close()
        for task in asyncio.all_tasks(pi.loop):
            task.cancel()
        pi.loop.run_until_complete(asyncio.sleep(0.1))
        pi.loop.close()


@pytest.fixture
def pi(make_pi):
    return make_pi()


def password_of(nm):
    return nm.profile(HOTSPOT)["wifi-security"]["psk"]


def test_it_opens_only_for_pair_and_asks_nothing_meanwhile(pi, nm):
    pi.wait(24 * 3600)
    assert len(nm.commands) == 1 and not nm.is_hotspot
    assert pi.pair() == "hotspot" and nm.is_hotspot
    assert nm.profile(HOTSPOT)["connection"]["autoconnect"] == "false"


@pytest.mark.parametrize(("width", "height"), [(5, 6), (8, 8), (12, 12), (16, 16), (32, 8)])
def test_a_small_matrix_shows_the_password_in_groups(make_pi, nm, monkeypatch, width, height):
    monkeypatch.setattr("secrets.randbelow", lambda limit: 55550123789 % limit)
    pi = make_pi(toml=f"[forest.leds]\nwidth = {width}\nheight = {height}")
    pi.pair()
    pi.hands.film = []
    pi.hands.wait(20)
    assert read_password((frame for _, frame in pi.hands.film), width) == "055550123789"


def test_a_large_matrix_shows_it_whole_and_green_leads_on_to_the_code(make_pi, nm):
    pi = make_pi(toml="[forest.leds]\nwidth = 21\nheight = 21")
    pi.pair()
    pi.hands.wait(3)
    assert read_digits(pi.hands.frame, 21) == password_of(nm)
    pi.hands.press("green")
    assert pi.hands.screen == "pairing" and read_digits(pi.hands.frame, 21) == ""


def test_the_code_follows_when_a_device_opens_the_page(pi, nm):
    pi.pair()
    pi.hotspot.visited(ADDRESS, "/")
    pi.wait(1)
    assert pi.hands.screen == "pairing"
    nm.commands.clear()
    pi.pair()
    pi.hotspot.visited(ADDRESS, "/api/status")
    pi.wait(1)
    assert pi.hands.screen == "hotspot"
    assert not [command for command in nm.commands if " up " in command or "rescan" in command]


def test_the_password_is_kept_and_told_to_nobody(pi, nm, caplog):
    caplog.set_level(logging.DEBUG)
    nm.in_reach[b"Home"] = "WPA2", "right enough"
    pi.pair()
    first, view = password_of(nm), pi.hands.page
    pi.join("Home", "wrong enough")
    pi.join("Home", "right enough")
    nm.wifi, nm.active = "disconnected", ""
    pi.start_service()
    pi.pair()
    assert pi.hotspot.password == first and len(first) == 12
    pi.hands.store.flush()
    card = b"".join(file.read_bytes() for file in pi.hands.folder.iterdir() if file.is_file())
    told = f"{view} {nm.commands} {caplog.text} {card}"
    assert "wifi.scan" in told and first not in told and "enough" not in told


@pytest.mark.parametrize("way", [{"wifi": "connected", "active": HOME}, {"ethernet": "connected"}])
def test_with_a_network_pair_shows_the_code_and_root_would_not_open_it_either(pi, nm, way):
    vars(nm).update(way)
    assert pi.pair() == "pairing"
    assert json.loads(network_manager.reply(b'["open"]')) == {"answer": None}
    assert not nm.is_hotspot


@pytest.mark.parametrize(("ends", "screen"), [("connected", "pairing"), ("connecting", "hotspot")])
def test_a_network_that_is_connecting_is_waited_for_but_not_for_ever(pi, nm, ends, screen):
    nm.wifi, nm.active = "connecting (configuring)", HOME
    pi.pair()
    pi.wait(30)
    assert nm.active == HOME
    nm.wifi = ends
    pi.wait(20)
    assert (pi.hands.screen, nm.is_hotspot) == (screen, screen == "hotspot")


def test_leaving_the_screen_in_time_keeps_it_closed(pi, nm):
    nm.wifi = "connecting"
    pi.pair()
    pi.hands.press("black")
    pi.wait(60)
    assert (pi.hands.screen, nm.is_hotspot) == ("menu", False)


@pytest.mark.parametrize(("guests", "lasts_s"), [(0, EMPTY_S), (1, SILENT_S)])
def test_it_closes_when_unused_also_after_a_restart(pi, nm, guests, lasts_s):
    pi.pair()
    nm.wifi, nm.active = "connecting (configuring)", HOME  # a join that is about to fail
    pi.start_service()
    nm.wifi, nm.active, nm.guests = "connected", HOTSPOT, guests
    pi.wait(lasts_s - 60)
    assert nm.is_hotspot
    pi.wait(150)
    assert not nm.is_hotspot
    nm.commands.clear()
    pi.wait(3600)
    assert nm.commands == []


def test_an_idle_phones_checks_of_the_portal_do_not_keep_it_open(pi, nm):
    pi.pair()
    nm.guests = 1
    hotspot.TCP_SOCKETS.write_text(f"   3: 01002A0A:{portal.PORT:04X} 07002A0A:C350 06\n")
    pi.wait(SILENT_S + 60)
    assert not nm.is_hotspot


@pytest.mark.parametrize(
    "words", ["Secrets were required, but not provided", "The Wi-Fi network could not be found"]
)
def test_a_router_that_refuses_is_called_neither_a_wrong_password_nor_absent(pi, nm, words):
    nm.in_reach[b"Home"], nm.refusal = ("WPA2", "right enough"), words
    pi.pair()
    told = pi.join("Home", "right enough")
    assert "gave no reason" in told and "password" not in told and nm.is_hotspot


def test_it_stays_open_while_a_tablet_uses_it(pi, nm):
    pi.pair()
    hotspot.TCP_SOCKETS.write_text("   3: 01002A0A:1F90 07002A0A:C350 01\n")
    pi.wait(2 * SILENT_S)
    assert nm.is_hotspot


@pytest.mark.parametrize(
    ("name", "security", "password"),
    [
        (b"--help", "WPA2", "--ask me "),
        (b' Oma\'s "5G" \\ ;', "WPA1 WPA2", ' \\s\\n"#;%s '),
        ("Café 🦊".encode(), "WPA3", "pässwörd"),
        (b"Caf\xe9\n[ipv4]", "WPA2 WPA3", "ab" * 32),
        (b"12;34;", "", ""),
    ],
)
def test_names_and_passwords_are_text(pi, nm, name, security, password):
    nm.in_reach[name] = security, password
    pi.pair()
    assert pi.join(name.decode(errors="replace"), password) == ""
    assert nm.wifi == "connected" and not nm.is_hotspot
    assert len(list(network_manager.KEPT.iterdir())) == 2


def test_a_failed_join_brings_the_hotspot_back_and_spares_the_password_that_worked(pi, nm):
    nm.in_reach[b"Home"] = "WPA2", "right enough"
    pi.pair()
    assert pi.join("Home ", "right enough") == ""
    kept = {path: path.read_text() for path in network_manager.KEPT.iterdir()}
    nm.wifi, nm.active = "disconnected", ""
    pi.pair()
    for name, why in (("Hom", "Hom was not found"), ("Home", "Home did not accept that password")):
        assert pi.join(name, "wrong enough").startswith(why) and nm.is_hotspot
    assert {path: path.read_text() for path in network_manager.KEPT.iterdir()} == kept
    assert not list(network_manager.ON_TRIAL.iterdir())


@pytest.mark.parametrize(
    ("name", "password", "words"),
    [
        ("Home", "", "8 to 63"),
        ("Home", "short", "8 to 63"),
        ("Home", "z" * 64, "8 to 63"),
        ("Home", "password\n[ipv4]", "8 to 63"),
        ("", "", "1 to 32"),
        ("é" * 17, "", "1 to 32"),
        ("Office", "long enough", "one WPA password"),
    ],
)
def test_what_cannot_work_is_refused_with_the_hotspot_still_open(pi, nm, name, password, words):
    nm.in_reach = {b"Home": ("WPA2", "right enough"), b"Office": ("WPA2 802.1X", "")}
    pi.pair()
    with pytest.raises(Refused, match=words):
        pi.join(name, password)
    assert nm.is_hotspot


def test_a_network_can_be_left_at_the_board_until_a_device_reaches_it_there(pi, nm):
    nm.in_reach[b"Hotel"] = "", ""
    pi.pair()
    pi.join("Hotel")
    assert pi.pair() == "pairing" and "Leave the new Wi-Fi" in pi.menu()
    pi.hands.pick("Leave the new Wi-Fi", "Yes")
    pi.wait(1)
    assert nm.is_hotspot and "Leave the new Wi-Fi" not in pi.menu()
    pi.join("Hotel")
    pi.hotspot.visited("192.0.2.10", "/")
    assert "Leave the new Wi-Fi" not in pi.menu()


@pytest.mark.parametrize(
    "asked",
    [
        ["join", "41", "password\n[ipv4]\nmethod=shared", False, False],
        ["join", "../41", "", False, False],
        ["join", "41" * 33, "", False, False],
        ["join", "41"],
        ["forget", HOME],
        ["connection", "down", HOME],
        "open",
    ],
)
def test_root_refuses_all_else(pi, nm, asked):
    pi.pair()
    nm.commands.clear()
    assert "error" in json.loads(network_manager.reply(json.dumps(asked).encode()))
    assert all(command.endswith(" device") for command in nm.commands)


def test_root_joins_only_from_the_hotspot(nm):
    nm.wifi, nm.active, nm.in_reach[b"A"] = "connected", HOME, ("", "")
    assert "not allowed" in network_manager.reply(b'["join", "41", "", false, false]')
    assert nm.active == HOME


@pytest.mark.parametrize(
    ("fault", "cure"),
    [
        ({"switched_on": False}, "do_wifi_country"),
        ({"running": False}, "enable --now NetworkManager"),
        ({"wifi": ""}, "USB Wi-Fi adapter"),
        ({"can_be_hotspot": False}, "AP mode"),
    ],
)
def test_a_failure_has_its_cure_and_the_code_still_comes(pi, nm, tmp_path, fault, cure):
    card = Imitation(tmp_path / "card")
    needed = "etc/systemd/system/luxhw-wifi.socket", "usr/sbin/dnsmasq", "usr/sbin/iw"
    for name in (*needed, "usr/sbin/nft", "run/luxhw-wifi.socket"):
        card.write(name, "")
    config = parse_config('[web]\nnetwork = "home"')
    machine = Machine(tmp_path / "card", config, tmp_path, None, None, "active")
    working = vars(nm).copy()

    vars(nm).update(fault)
    pi.pair()
    assert "did not open" in pi.hands.prompt and cure in str(pi.warnings["hotspot"].cure)
    assert [cure in str(finding.cure) for finding in check(machine)] == [True]
    pi.hands.wait(3)
    assert pi.hands.screen == "pairing"

    vars(nm).update(working)
    assert pi.pair() == "hotspot" and not pi.warnings
    assert [finding.level for finding in check(machine)] == ["ok"]
