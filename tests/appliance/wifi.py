"""The hotspot's steps: the real NetworkManager, and simulated radios for a tablet and a router."""

import json
import re
from hashlib import pbkdf2_hmac
from shlex import quote

from luxhw.board.icons import SKY
from luxhw.config.load import parse_config
from luxhw.daemon.network_manager import ADDRESS, KEPT, ON_TRIAL
from luxhw.light.colour import BLACK
from luxhw.light.wiring import pixels_on_wire
from tests.appliance.card import parents_code
from tests.appliance.machine import wait_for
from tests.wifi.digits import read_digits, read_password

NAME = '-Oma\'s "Café" \\ #1;2: '
PASSWORD = ' -p\\s "ü" #;$HOME\\'
OPEN_NAME = "12;34;"
PROBE = "connectivity-check.example"
RADIOS = {"tablet": "wlan1", "router": "wlan2"}
HOTSPOT_PY = "/opt/luxhw/current/lib/*/site-packages/luxhw/daemon/hotspot.py"


def wifi_that_is_switched_off_is_told_with_its_cure(pi):
    pi.sh("/opt/rig/radios; systemctl enable --now NetworkManager; nmcli radio wifi off")
    assert _pair(pi) == "pairing"
    assert "do_wifi_country" in " ".join(pi.get("/api/status")["warnings"])
    assert "do_wifi_country" in _doctor(pi)["cure"]
    pi.sh("nmcli radio wifi on")
    wait_for_radio(pi, "disconnected")
    assert _doctor(pi)["level"] == "ok"


def wifi_of_its_own_opens_with_the_password_on_the_lights(pi):
    start_router(pi, NAME, PASSWORD)
    assert _pair(pi) == "hotspot"
    assert pi.get("/api/status")["warnings"] == []
    frames = (_lights(_after_a_rest(pi), lambda r, g, _: g > r) for _ in range(60))
    pi.login = re.search(r"luxhw-\d{4}", pi.view()["prompt"])[0], read_password(frames, 16)
    assert len(pi.login[1]) == 12
    _join_tablet(pi, *pi.login)
    assert "key_mgmt=WPA2-PSK\n" in pi.sh("ip netns exec tablet wpa_cli -p /run/tablet status")

    _is_led_to_the_page(pi)
    assert "not paired" in _tablet(pi, "wifi")["error"]
    assert "</html>" in _over_the_air(pi, ADDRESS, "GET / HTTP/1.0\r\nHost: localhost\r\n\r\n")
    wait_for(lambda: pi.view()["screen"] == "pairing", "the code to follow the password")
    device = _tablet(pi, "pair", {"code": read_digits(_lights(pi, max), 16)})
    pi.token = device["token"]
    assert "may only play" in _tablet(pi, "wifi")["error"]
    code = parents_code(pi.sh("luxhw pair"))
    assert _tablet(pi, "recover", {"code": code}) == {"pin": False}
    assert _tablet(pi, "wifi")["networks"] == [{"name": NAME, "open": False}]

    # Choosing Pair again drops nobody.
    since = "ip netns exec tablet iw dev wlan1 station dump | grep 'associated at.*boottime'"
    before = pi.sh(since)
    assert _pair(pi) == "hotspot" and pi.sh(since) == before
    refused = pi.sh("runuser -u luxhw -- nmcli connection down luxhw-hotspot", status=None)
    assert "Not authorized" in refused


def wifi_of_its_own_comes_back_after_a_failed_join(pi):
    def failure(name, password):
        assert _tablet(pi, "wifi/join", {"name": name, "password": password})["joining"]
        _wait_for_state(pi, "hotspot")
        _join_tablet(pi, *pi.login)
        return _tablet(pi, "wifi")["failure"]

    assert failure(NAME, "not this one").startswith(f"{NAME} did not accept that password")
    assert failure("Nobody's", "not this one").startswith("Nobody's was not found")
    start_router(pi, NAME, PASSWORD, "max_num_sta=0")  # it turns every device away
    assert failure(NAME, PASSWORD).startswith(f"{NAME} could not be joined, and gave no reason")
    start_router(pi, NAME, PASSWORD)
    _is_led_to_the_page(pi)
    assert pi.sh(f"ls {KEPT}; grep -ls psk {ON_TRIAL}/*", None) == "luxhw-hotspot.nmconnection"
    assert pi.sh("nmcli -g TYPE connection | grep -c wireless") == "1"


def wifi_is_joined_from_the_page_and_never_dropped(pi):
    _tablet(pi, "wifi/join", {"name": NAME, "password": PASSWORD})
    _wait_for_state(pi, "connected")
    assert _pair(pi) == "pairing"
    assert "luxhw" not in pi.sh("nft list tables; systemctl list-units -q 'luxhw-portal*'")
    assert "Leave the new Wi-Fi" in _menu(pi)
    _join_tablet(pi, NAME, PASSWORD)
    address = pi.sh("nmcli -g IP4.ADDRESS device show wlan0").partition("/")[0]
    assert _tablet(pi, "wifi", address=address)["state"] == "connected"
    assert "only from its own" in _tablet(pi, "wifi/join", {"name": "x"}, address)["error"]
    assert "Leave the new Wi-Fi" not in _menu(pi)

    told = pi.sh("journalctl -qb -o cat; find /var/lib/luxhw -type f -exec cat -v {} +")
    assert not [secret for secret in (pi.login[1], "$HOME", "not this one") if secret in told]


def wifi_of_its_own_stays_closed_after_the_plug_is_pulled(pi):
    _stop(pi, "router")
    wait_for(lambda: _radio(_after_a_rest(pi, 3)) != "connected", "the network's loss")
    assert _pair(pi) == "hotspot"
    pi.pull_the_plug()

    pi.plug_in()
    pi.sh("systemctl stop NetworkManager; /opt/rig/radios; systemctl start NetworkManager")
    wait_for_radio(pi, "disconnected")
    assert pi.get("/api/wifi")["state"] == "offline"

    cable = "ifname cable0 ipv4.method manual ipv4.addresses 198.51.100.2/24 save no"
    pi.sh(
        "ip link add cable0 type veth peer socket0 netns router; ip -n router link set socket0 up"
    )
    pi.sh(f"nmcli connection add type ethernet con-name cable {cable}; nmcli connection up cable")
    assert _pair(pi) == "pairing" and _radio(pi) == "disconnected"
    pi.sh("ip link delete cable0")


def wifi_at_home_is_found_again_once_the_tablet_has_left(pi):
    assert _pair(pi) == "hotspot"
    _join_tablet(pi, *pi.login)
    start_router(pi, NAME, PASSWORD)
    # Its ten minutes become five seconds. The restart must not lose sight of the hotspot.
    pi.sh(f"sed -i.real -E 's/^(EMPTY_S|LOOK_EVERY_S) = .*/\\1 = 5/' {HOTSPOT_PY}")
    pi.sh("systemctl restart luxhw")
    pi.get("/api/status")
    pi.sh("sleep 12")
    assert pi.get("/api/wifi")["state"] == "hotspot"
    _stop(pi, "tablet")
    _wait_for_state(pi, "connected")
    pi.sh(f'real=$(echo {HOTSPOT_PY}.real); mv "$real" "${{real%.real}}"; systemctl restart luxhw')


def wifi_that_no_device_reaches_can_be_left_at_the_board(pi):
    start_router(pi, OPEN_NAME, "")
    wait_for(lambda: _radio(_after_a_rest(pi, 3)) != "connected", "the network's loss")
    assert _pair(pi) == "hotspot"
    assert {"name": OPEN_NAME, "open": True} in pi.get("/api/wifi")["networks"]
    pi.api("wifi/join", {"name": OPEN_NAME})
    _wait_for_state(pi, "connected")
    _menu(pi)
    pi.choose("Leave the new Wi-Fi")
    pi.choose("Yes")
    _wait_for_state(pi, "hotspot")
    pi.api("wifi/close", {"now": True})
    _wait_for_state(pi, "offline")
    assert len(pi.sh(f"ls {KEPT}").split()) == 2


STEPS = (
    wifi_that_is_switched_off_is_told_with_its_cure,
    wifi_of_its_own_opens_with_the_password_on_the_lights,
    wifi_of_its_own_comes_back_after_a_failed_join,
    wifi_is_joined_from_the_page_and_never_dropped,
    wifi_of_its_own_stays_closed_after_the_plug_is_pulled,
    wifi_at_home_is_found_again_once_the_tablet_has_left,
    wifi_that_no_device_reaches_can_be_left_at_the_board,
)


def _is_led_to_the_page(pi):
    """As a phone tests a new Wi-Fi: by the DNS server and the route that DHCP gave it."""
    lease = pi.sh("cat /run/net-wlan1.conf")
    (server,) = re.findall(r"IPV4DNS0='(.*)'", lease)
    pi.sh(f"mkdir -p /etc/netns/tablet; echo nameserver {server} >/etc/netns/tablet/resolv.conf")
    look_up = f"ip netns exec tablet getent ahostsv4 {PROBE} | head -n 1 | cut -d' ' -f1"
    address = wait_for(lambda: _after_a_rest(pi).sh(look_up), "the portal's DNS")
    assert not address.startswith(("10.", "172.", "192.168.", "169.254.")), "Android would give up"
    probe = f"GET /generate_204 HTTP/1.0\r\nHost: {PROBE}\r\n\r\n"
    answer = _over_the_air(pi, address, probe, port=80).splitlines()
    assert answer[:2] == ["HTTP/1.1 302 Found", f"Location: http://{ADDRESS}:8080/"], answer
    assert " 403 " in _over_the_air(pi, ADDRESS, probe), "the page must refuse a foreign name"


def _after_a_rest(pi, seconds=1):
    """The guest's clock keeps up with ours only while it idles."""
    pi.sh(f"sleep {seconds}")
    return pi


def _menu(pi):
    """Opens it afresh."""
    pi.sh(": >/run/pi/wire")  # the rig keeps every frame
    while pi.view()["screen"] not in ("asleep", "game"):
        pi.tap_for_a_change("black")
    pi.open_menu()
    return [label for inside in pi.view()["inside"] for label in inside]


def _pair(pi):
    """Chooses Pair, and gives the screen that the board settles on."""

    def settled():
        view = _after_a_rest(pi).view()
        return (view["screen"] == "pairing" or "blue digits" in view["prompt"]) and view["screen"]

    _menu(pi)
    pi.choose("Pair")
    return wait_for(settled, "a password or a code")


def _lights(pi, counts):
    """The wire's picture from green's side, which opened the menu. Lights that count are blue."""
    wire, frame = pi.leds(), [BLACK] * 16 * 16
    for led, pixel in enumerate(pixels_on_wire(parse_config("").matrix("forest"))):
        green, red, blue = wire[3 * led : 3 * led + 3]
        frame[pixel] = SKY if counts(red, green, blue) else BLACK
    return b"".join(reversed(frame))


def _doctor(pi):
    (finding,) = (f for f in pi.get("/api/health")["findings"] if f["check"] == "hotspot")
    return finding


def _radio(pi):
    return pi.sh("nmcli -g STATE,DEVICE device | grep :wlan0").partition(":")[0]


def wait_for_radio(pi, state):
    wait_for(lambda: _radio(_after_a_rest(pi, 3)) == state, f"the radio to be {state}")


def _wait_for_state(pi, state):
    wait_for(lambda: _after_a_rest(pi, 4).get("/api/wifi")["state"] == state, f"Wi-Fi: {state}")


def _stop(pi, place):
    pid = f"/run/{place}.pid"
    pi.sh(f"if [ -e {pid} ]; then kill $(<{pid}); while [ -e {pid} ]; do sleep 0.2; done; fi")


def _start(pi, place, name, password, more, settings=""):
    _stop(pi, place)
    psk = pbkdf2_hmac("sha1", password.encode(), name.encode(), 4096, 32).hex()
    key = f"psk={psk}" if password else "key_mgmt=NONE"
    network = f"{settings}\nnetwork={{\nssid={name.encode().hex()}\n{key}\n{more}\n}}"
    pi.sh(f"echo {quote(network)} >/run/{place}.conf")
    files = f"-c /run/{place}.conf -C /run/{place} -P /run/{place}.pid"
    pi.sh(f"ip netns exec {place} wpa_supplicant -B -i {RADIOS[place]} {files}")
    status = f"ip netns exec {place} wpa_cli -p /run/{place} status"
    wait_for(lambda: "wpa_state=COMPLETED" in _after_a_rest(pi).sh(status), f"the {place}'s Wi-Fi")


def start_router(pi, name, password, settings=""):
    access_point = "mode=2\nfrequency=2412\nproto=RSN\npairwise=CCMP"
    _start(pi, "router", name, password, access_point, settings)


def _join_tablet(pi, name, password):
    _start(pi, "tablet", name, password, "scan_freq=2412 2437")
    pi.sh("ip -n tablet address flush wlan1")
    pi.sh("ip netns exec tablet /usr/lib/klibc/bin/ipconfig -t 60 wlan1")


def _tablet(pi, path, body=None, address=ADDRESS):
    data = json.dumps(body) if body else ""
    request = (
        f"{'POST' if body else 'GET'} /api/{path} HTTP/1.0\r\nHost: {address}:8080\r\n"
        f"Authorization: Bearer {getattr(pi, 'token', '')}\r\n"
        f"Content-Length: {len(data)}\r\n\r\n{data}"
    )
    return json.loads(_over_the_air(pi, address, request).splitlines()[-1])


def _over_the_air(pi, address, request, port=8080):
    talk = f"exec 3<>/dev/tcp/{address}/{port}; printf %s {quote(request)} >&3; cat <&3"
    return pi.sh(f"ip netns exec tablet bash -c {quote(talk)}")
