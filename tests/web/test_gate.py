"""Who gets in."""

import asyncio
from contextlib import nullcontext

import pytest
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from websockets.exceptions import ConnectionClosed, InvalidStatus

from luxhw.config.model import Web
from luxhw.errors import Refused
from luxhw.parents import codes
from luxhw.parents.pairing import CODE_S, MAX_DEVICES, Devices
from luxhw.store.card import CardStore
from luxhw.web.access import AccessControl
from luxhw.web.hosts import HostCheck, machine_name
from tests.daemon_process import eventually
from tests.web.served import PATIENCE_S, TABLET, next_view, socket_to

HOME = '[web]\nnetwork = "home"'


def press(served, **headers):
    return served.http.post("/api/boards/forest/press", json={"key": "green"}, headers=headers)


def refusal_of_socket(served, **options):
    with pytest.raises(InvalidStatus) as refused, socket_to(served, **options):
        pass
    return refused.value.response.status_code


def pair(served):
    served.client = TABLET
    return served.post("pair", code=served.show_code(), name="Kitchen").raise_for_status()


def other_than(code):
    return f"{(int(code) + 1) % 10**6:06}"


def test_another_sites_page_cannot_press_a_button(served):
    for origin in (
        "http://elsewhere.example",
        "null",
        "http://127.0.0.1:1",
        f"{served.url}.example",
    ):
        assert press(served, origin=origin).status_code == 403
        assert refusal_of_socket(served, origin=origin) == 403
    assert press(served, **{"sec-fetch-site": "cross-site"}).status_code == 403
    assert served.view("forest")["screen"] == "asleep"
    assert press(served, origin=served.url).is_success


def test_a_name_that_another_site_points_here_is_refused(home):
    for host in (
        "elsewhere.example",
        "localhost.elsewhere.example",
        "127.0.0.1.example",
        "a@localhost",
    ):
        assert press(home, host=host, origin=f"http://{host}").status_code == 403
        assert home.http.get("/", headers={"host": host}).status_code == 403
    handshake = {
        "host": "elsewhere.example",
        "connection": "upgrade",
        "upgrade": "websocket",
        "sec-websocket-version": "13",
        "sec-websocket-key": "A" * 22 + "==",
    }
    assert home.http.get("/api/boards/forest/live", headers=handshake).status_code == 403
    assert home.view("forest")["screen"] == "asleep"


def test_the_page_answers_to_its_own_names(home):
    for host in ("localhost:8080", "[::1]:80", f"{machine_name()}.local.:8080", "games.example"):
        assert home.http.get("/api/status", headers={"host": host}).is_success, host


def test_the_page_answers_to_what_the_home_network_calls_it(serve, monkeypatch):
    monkeypatch.setattr("socket.gethostname", lambda: "pi")
    home = serve(HOME)
    monkeypatch.setattr("socket.gethostname", lambda: "Attic")
    ours = "pi.local PI-2.local attic attic.local. attic.lan attic.home attic.home.arpa"
    for name in (*ours.split(), "attic.fritz.box", "192.0.2.9", "[2001:db8::9]"):
        assert press(home, host=f"{name}:8080", origin=f"http://{name}:8080").is_success, name
    for name in ("nas.local", "attic.box", "attic.example", "attic.lan.example", "xattic.lan"):
        refused = press(home, host=name, origin=f"http://{name}")
        assert (refused.status_code, f'add "{name}" to' in refused.json()["error"]) == (403, True)


def test_without_home_the_machines_name_cannot_be_pointed_at_loopback(served):
    assert press(served, host=f"{machine_name()}.local").status_code == 403


@pytest.mark.parametrize(
    ("origin", "host", "forwarded", "says"),
    [
        ("https://games.example", "games.example", {}, ""),
        ("https://games.example", "games.example:443", {}, ""),
        ("http://games.example.:81", "games.example:81", {}, ""),
        ("https://games.example:81", "games.example", {"port": "81"}, ""),
        ("https://games.example:81", "127.0.0.1:8080", {"host": "games.example:81"}, ""),
        ("https://listed.example:81", "listed.example", {}, ""),
        ("https://listed.example:81", "127.0.0.1:8080", {}, ""),
        ("https://games.example:81", "games.example", {}, 'proxy.*add "https://games.example:81"'),
        ("http://games.example", "127.0.0.1:8080", {}, "proxy"),
        ("https://listed.example:82", "listed.example", {}, "proxy"),
        ("http://games.example:82", "games.example", {"port": "81"}, "proxy"),
        ("http://192.0.2.9:8080", "127.0.0.1:8080", {}, "proxy"),
        ("http://elsewhere.example", "127.0.0.1", {"host": "elsewhere.example"}, "Another site"),
    ],
)
def test_a_proxy_works_or_is_named_as_the_cause(origin, host, forwarded, says):
    hosts = HostCheck(Web(hosts=("games.example", "https://Listed.example:81/")))
    forwarded = {f"x-forwarded-{name}": value for name, value in forwarded.items()}
    with pytest.raises(HTTPException, match=f"^403.*{says}") if says else nullcontext():
        hosts.check(Headers({"host": host, "origin": origin} | forwarded), is_api=True)


@pytest.mark.parametrize(
    ("client", "status"),
    [("2a00:0:0:1::7", 200), ("fd00::7", 200), ("fe80::7", 200), ("2a00:0:0:100::7", 403)],
)
def test_ipv6_lets_in_the_home_and_not_the_internet(home, client, status):
    """The addresses are only written into the ASGI scope."""
    daemon, sent = home.daemon, []
    gate = AccessControl(Response(), daemon, Devices(daemon.store, float), None, None)
    scope = {"type": "http", "path": "/", "query_string": b"", "headers": [(b"host", b"[2a00::1]")]}

    async def send(message):
        sent.append(message)

    asyncio.run(gate(scope | {"client": (client, 1), "server": ("2a00::1", 80)}, None, send))
    assert sent[0]["status"] == status


def test_by_default_nobody_else_gets_in_and_the_menu_offers_no_pairing(served):
    assert served.daemon.services.pairing is None
    served.client = TABLET
    assert {
        served.http.get("/").status_code,
        press(served).status_code,
        refusal_of_socket(served),
    } == {403}


def test_an_unpaired_device_gets_the_page_and_nothing_of_the_api(home):
    home.client = TABLET
    assert home.http.get("/").is_success
    for route in home.api_routes:
        path = route.path.format(board="forest", game=1, step=0, device="x", mode="x")
        for method in getattr(route, "methods", ()) if path != "/api/pair" else ():
            assert home.http.request(method, path).status_code == 401, path
    assert refusal_of_socket(home) == 401
    assert press(home, authorization="Bearer guess").status_code == 401


def test_a_proxy_on_this_machine_does_not_make_its_clients_local(home):
    for header in "x-forwarded-for", "x-real-ip", "via":
        assert press(home, **{header: TABLET}).status_code == 401
    home.client = TABLET
    assert press(home, **{"x-forwarded-for": "127.0.0.1"}).status_code == 401


def test_the_boards_code_pairs_one_device_for_good(serve, tmp_path):
    home = serve(HOME)
    home.client, code = TABLET, home.show_code()
    paired = home.post("pair", code=code, name="Kitchen")
    assert "httponly" in paired.headers["set-cookie"].lower()
    assert "samesite=strict" in paired.headers["set-cookie"].lower()
    assert [device["name"] for device in home.get("devices")["devices"]] == ["Kitchen"]
    assert home.post("pair", code=code).status_code == 403
    eventually(lambda: home.view("forest")["screen"] == "menu")
    home.close()

    token = paired.json()["token"]
    saved = b"".join(file.read_bytes() for file in (tmp_path / "state").iterdir())
    assert b"Kitchen" in saved and token.encode() not in saved
    home = serve(HOME)
    home.client = TABLET
    assert press(home, authorization=f"Bearer {token}").is_success


def test_five_wrong_guesses_spend_the_code(home):
    home.client, code = TABLET, home.show_code()
    guesses = [home.post("pair", code=other_than(code)).status_code for _ in range(5)]
    assert guesses == [403, 403, 403, 403, 429]
    assert home.post("pair", code=code).status_code == 403


def test_leaving_the_pairing_screen_withdraws_the_code(home):
    code = home.show_code()
    assert code not in home.http.get("/api/boards/forest/view").text.replace(
        home.view("forest")["version"], ""
    )
    home.press("forest", "black")
    assert home.post("pair", code=code).status_code == 403


def test_a_code_expires_and_only_so_many_devices_pair(tmp_path):
    now, store = 0, CardStore(tmp_path)
    devices = Devices(store, lambda: now, tmp_path)
    devices.offer()
    code, now = devices.code, CODE_S
    with pytest.raises(Refused, match="not showing a code"):
        asyncio.run(devices.pair(code, "late"))
    for _ in range(MAX_DEVICES):
        devices.offer()
        asyncio.run(devices.pair(devices.code, "tablet"))
    devices.offer()
    with pytest.raises(Refused, match="Remove one"):
        asyncio.run(devices.pair(devices.code, "one more"))
    assert asyncio.run(devices.pair(codes.renew(tmp_path), "a parent's"))[0].parent
    store.close()


def test_a_revoked_device_is_shut_out_at_once(home):
    device = home.pair()
    with socket_to(home, additional_headers={"Cookie": f"luxhw={device['token']}"}) as socket:
        next_view(socket)
        assert home.http.delete(f"/api/devices/{device['id']}").json()["devices"] == []
        with pytest.raises(ConnectionClosed, match="no longer paired"):
            while True:
                socket.recv(PATIENCE_S)
    assert press(home).status_code == 401
