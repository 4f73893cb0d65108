"""Installs HEAD into a fresh Debian root, boots it under QEMU, and treats it as a family would.

Run it as root, with `make test-appliance`. The steps build on each other, so the first failure
ends the run. `ARGS="power cuts"` installs, boots, and takes only the steps with those words.
"""

import json
import re
import sys
import time
import traceback
from random import Random

from serial import Serial

from luxhw import __version__
from luxhw.hardware.arduino.protocol import BAUD, FIRMWARE
from tests.appliance import wifi
from tests.appliance.card import AS_PARENT, CLONE, INSTALL, RIG, Card, cached_root, parents_code
from tests.appliance.machine import Machine, wait_for
from tests.appliance.steps import require, take, workplace
from tests.rigs.avr.chip import Chip
from tests.rigs.avr.usb import Usb
from tests.soak.player import Player, play_until_cut

PROGRAMS = {
    "debootstrap": "debootstrap",
    "qemu-system-x86_64": "qemu-system-x86",
    "mkfs.ext4": "e2fsprogs",
    "git": "git",
    "avr-gcc": "gcc-avr avr-libc arduino-core-avr arduino-builder libsimavr-dev libelf-dev",
}
# What Raspberry Pi OS Lite has too. All else is the installer's job.
PACKAGES = (
    "systemd,systemd-sysv,udev,dbus,kmod,ca-certificates,python3,linux-image-amd64,"
    "libpam-systemd,network-manager,wpasupplicant,dnsmasq-base,nftables,iproute2,iw,rfkill"
)
BOOTSTRAP = ["debootstrap", "--variant=minbase", f"--include={PACKAGES}", "bookworm"]
ON_A_PI = f"LD_PRELOAD={RIG}/pi/pi-rig.so PI_RIG=/run/pi"
OFFLINE = f"PIP_NO_INDEX=1 PIP_FIND_LINKS={RIG}/wheels"
CONFIG = "/etc/luxhw/luxhw.toml"
RELEASES = "readlink /opt/luxhw/current; ls /opt/luxhw/releases"
JOINED_NETWORK = r"/luxhw-[0-9a-f-]+\.nmconnection"
POWER_CUTS = 30
NEXT_VERSION = f"{__version__}.1"


def the_installer_sets_up_a_fresh_card(card):
    everything = (
        "find /boot /etc /home /opt /usr/local /var/lib -printf '%p %T@\\n' | sort | md5sum"
    )
    before = card.sh(everything)
    assert "+ dtparam=spi=on" in card.sh(f"{INSTALL} --dry-run")
    assert card.sh(everything) == before

    said = card.install("--hotspot yes")
    assert "A reboot is due" in said and ".local:8080/" in said
    card.path("/root/code").write_text(parents_code(said))
    assert "\ndtparam=spi=on\n" in card.path("/boot/firmware/config.txt").read_text()
    assert 'network = "home"' in card.path(CONFIG).read_text()
    assert __version__ in card.sh(f"{AS_PARENT} luxhw --version")
    assert card.sh("find /opt/luxhw/current/ -path '*/site-packages/luxhw/*' -name '*.pyc'")


def an_upgrade_whose_library_does_not_import_changes_nothing(card):
    before = card.sh(RELEASES)
    card.sh(f"echo 'raise ImportError(\"no such symbol\")' >{CLONE}/spidev.py")
    card.sh(f"cp {CLONE}/pyproject.toml /root/")
    card.sh(
        f"""sed -i '/force-include/a "spidev.py" = "spidev/__init__.py"' {CLONE}/pyproject.toml"""
    )
    assert "spidev does not import: no such symbol" in card.sh(INSTALL, status=1)
    assert card.sh(RELEASES) == before
    assert __version__ in card.sh("luxhw --version")
    card.sh(f"rm {CLONE}/spidev.py; cp /root/pyproject.toml {CLONE}/")


def ready_at_boot_with_no_network(pi):
    pi.plug_in()
    assert pi.sh("ls /sys/class/net") == "lo"
    _wait_until_ready(pi)
    forest = pi.get("/api/status")["boards"]["forest"]
    assert (forest["connected"], forest["hardware"]["leds"]) == (True, "spi"), forest
    assert any(pi.leds("head")), "the first light"
    wait_for(lambda: not any(pi.leds()), "the board to fall asleep")
    pi.tap("green")
    wait_for(lambda: any(pi.leds()), "green to wake the board")

    process = pi.sh(f"stat -c %U /proc/{pi.unit('MainPID')}; cat /proc/{pi.unit('MainPID')}/status")
    assert process.startswith("luxhw\n") and "\nSeccomp:\t2\n" in process
    assert pi.unit("NRestarts") == "0"
    pi.sh("systemd-analyze security --threshold=30 luxhw | tail -1; test ${PIPESTATUS[0]} = 0")
    assert pi.sh("journalctl -qu luxhw -p warning") == ""
    assert pi.sh("journalctl -qu luxhw -o cat -t luxhw").startswith(f"luxhw {__version__} is ready")


def the_printed_code_pairs_and_the_set_up_keeps_a_change(pi):
    def colours(*answers):
        return pi.api("setup/colours", {"board": "forest", "answers": answers})

    code, pid = {"code": pi.sh("cat /root/code")}, pi.unit("MainPID")
    assert code["code"] not in pi.sh("cat /var/lib/luxhw/pairing-code")
    assert "token" in pi.api("pair", code)
    assert "has been used" in pi.api("pair", code)["error"]
    assert pi.get("/api/status")["setup_due"]
    assert "%PDF" in _post(pi, "setup/kit", "b'{}'")

    assert colours()["check"]["showing"]
    assert colours("red", "green", "blue", "red")["restarting"]
    wait_for(lambda: pi.get("/api/setup").get("restarting") is False, "the restart")
    wait_for(lambda: pi.view()["connected"], "the lights and buttons")
    assert pi.unit("MainPID") == pid
    assert 'colour_order = "rgb"' in pi.sh(f"luxhw check-config {CONFIG}")
    pi.sh("luxhw reset-settings forest.leds.colour_order")
    assert pi.get("/api/status")["warnings"] == []


def no_frame_goes_out_on_a_core_clock_that_can_move(pi):
    """As when the installer starts the service, before the reboot."""

    def start_with(rates):
        pi.sh(f"systemctl stop luxhw; echo {rates} >/run/pi/core_mhz; : >/run/pi/wire")
        pi.sh("systemctl start luxhw")
        return pi.get("/api/status")["boards"]["forest"]["fault"]

    assert "reboot" in start_with("200 500").lower()
    pi.tap_for_a_change("green")
    assert pi.sh("cat /run/pi/wire") == ""
    assert start_with("500 500") is None
    assert any(pi.leds("head"))


def an_arduino_plugged_in_after_boot_plays(pi):
    def arena():
        return pi.get("/api/status")["boards"]["arena"]

    def a_key_wakes_it():
        arduino.tap("5")  # again and again: the firmware hangs up on a guest that is too slow
        return arena()["screen"] != "asleep"

    arduino = Usb(Chip(), pi.console.with_name("arduino"))
    with arduino, Serial(str(arduino.path), BAUD):
        pi.plug_in_usb_serial(arduino.path)
        wait_for(lambda: arena()["hardware"].get("offered") == "/dev/ttyUSB0", "the offer")
        pi.api("setup/arena", {"port": "/dev/ttyUSB0"})
        wait_for(lambda: arena()["hardware"].get("firmware") == FIRMWARE, "the arena")
        wait_for(a_key_wakes_it, "a key")
        wait_for(lambda: len(set(arduino.chip.leds or b"")) > 2, "a picture in colour")
        assert "ID_MM_DEVICE_IGNORE=1" in pi.sh("udevadm info /dev/ttyUSB0")
        pi.unplug_usb_serial()
    wait_for(lambda: not arena()["connected"], "its loss")


def a_usb_keyboard_is_learnt_and_comes_and_goes(pi):
    def tap_for_a_change(name):
        before = pi.view()
        pi.usb_key(name)
        wait_for(lambda: pi.view() != before, f"a change after {name}, from {before}")

    node = "/dev/input/by-id/usb-QEMU*-event-kbd"
    pi.sh(f"cp {CONFIG} /root/before.toml")
    assert "input" not in pi.unit("SupplementaryGroups")
    pi.plug_in_usb_keyboard()
    wait_for(lambda: pi.sh(f"ls {node} 2>/dev/null", None), "udev to name the keyboard")
    pi.sh(f"({ON_A_PI} luxhw calibrate --keys gamepad; echo ended $?) >/run/learnt 2>&1 &")
    for key, name in {"green": "w", "red": "a", "black": "s", "blue": "d"}.items():
        wait_for(lambda key=key: f"Press {key}" in pi.sh("cat /run/learnt"), f"the ask for {key}")
        pi.usb_key(name)
    wait_for(lambda: "ended" in pi.sh("cat /run/learnt"), "calibrate to end")
    assert pi.sh("cat /run/learnt").endswith("ended 0")
    assert '["KEY_W", "KEY_A", "KEY_S", "KEY_D"]' in pi.sh(f"cat {CONFIG}")
    pi.sh(f"""sed -i '/^.forest.keypad/,/^device/s/"off"/"0627:0001"/' {CONFIG}""")
    pi.sh("systemctl restart luxhw")

    pi.sh(f"cat {node} >/run/overheard 2>/dev/null &")  # as a console would listen
    assert pi.view()["connected"]
    tap_for_a_change("w")
    pi.usb_key("kp_0", True)  # the kernel repeats it
    wait_for(lambda: pi.view()["screen"] == "menu", "the menu")
    pi.usb_key("kp_0", False)
    first = pi.view()["items"].index(pi.view()["item"])
    pi.usb_key("num_lock")
    for name in ("kp_6", "d"):
        tap_for_a_change(name)
    view = pi.view()
    assert view["item"] == view["items"][first + 2] and "Light Bringer" in view["items"], view
    assert pi.sh("wc -c </run/overheard") == "0"

    pi.usb_key("kp_4", True)
    wait_for(lambda: pi.view()["item"] != view["item"], "a key that stays down")
    pi.unplug_usb_keyboard()
    wait_for(lambda: "not plugged in" in (pi.view()["fault"] or ""), "its loss")
    pi.plug_in_usb_keyboard()
    wait_for(lambda: pi.view()["connected"], "its return")
    tap_for_a_change("kp_4")
    findings = pi.get("/api/health")["findings"]
    assert [f["level"] for f in findings if f["check"] == "usb-keys"] == ["ok", "ok"], findings
    pi.unplug_usb_keyboard()
    pi.sh(f"cat /root/before.toml >{CONFIG}; {ON_A_PI} luxhw doctor --fix", status=None)
    assert "input" not in pi.unit("SupplementaryGroups")


def a_frozen_daemon_is_restarted_by_the_watchdog(pi):
    frozen = pi.unit("MainPID")
    assert pi.unit("NRestarts") == "0"
    pi.sh(f"kill -STOP {frozen}")
    wait_for(lambda: pi.unit("NRestarts") == "1", "a restart")
    _wait_until_ready(pi)
    assert pi.unit("MainPID") != frozen
    assert "Watchdog timeout" in pi.sh("journalctl -qu luxhw")


def a_game_is_intact_after_the_plug_is_pulled(pi):
    pi.open_menu()
    for answer in ("Lighthouse", "New game"):
        pi.choose(answer)
    for side in ("black", "red", "black"):  # two join, and the first says that all are in
        time.sleep(1)  # or it would pass for a double tap
        pi.tap_for_a_change(side)
    for answer in ("2", "Normal", "One race"):
        pi.choose(answer)
    for key in ("green", "blue", "green"):  # flip, sail, and the next player flips
        wait_for(lambda: pi.view()["play"]["can_act"], "the player's turn")
        before = pi.view()["version"]
        pi.tap(key)
        wait_for(lambda before=before: pi.view()["version"] != before, f"{key} to count")
    wait_for(lambda: pi.view()["play"]["can_act"], "the disc to turn")
    state = pi.view()["play"]["state"]
    assert state["flipped"] and any(state["boats"]), state
    pi.pull_the_plug()

    pi.plug_in()
    assert _resumed_game(pi) == state
    assert pi.get("/api/status")["warnings"] == []


def the_sandbox_shows_whether_the_time_is_known(pi):
    """A Pi has no clock module, so QEMU's goes. The test tells the kernel what timesyncd would."""
    pi.sh("cd -P /sys/class/rtc/rtc0/device; echo ${PWD##*/} >driver/unbind")
    pi.sh("systemctl restart luxhw")
    assert pi.get("/api/limits")["time"] is None
    set_max_error = "from ctypes import *; CDLL(None).adjtimex((c_long * 64)(4))"  # to 0
    pi.sh(f"python3 -c '{set_max_error}'")
    assert pi.get("/api/limits")["time"]


def the_promise_holds_through_power_cuts_in_mid_play(pi):
    """It needs an empty state, since the player must know every game, and it leaves one."""
    moments, player = Random(7), Player(Random(8))
    for number in range(POWER_CUTS):
        pi.slow_the_card()
        play_until_cut(player, pi, number, pi.pull_the_plug, 10, moments)
        pi.plug_in(systemd=number == POWER_CUTS - 1)
        pi.get("/api/status")
        player.find_all_kept(pi)
        player.tally["cuts inside a write"] += pi.sh("wc -c </run/journal-at-boot") != "0"
        print(f"      cut {number + 1}: {dict(player.tally)}", flush=True)
    assert player.tally["cuts inside a write"] and player.tally["lightbringer"]
    pi.sh("systemctl stop luxhw; rm /var/lib/luxhw/*; systemctl start luxhw")


def the_installing_user_needs_no_sudo(pi):
    (game,) = json.loads(pi.sh(f"{AS_PARENT} luxhw history --json"))
    assert (game["game"], game["status"]) == ("lighthouse", "unfinished")
    report = json.loads(pi.sh(f"{ON_A_PI} {AS_PARENT} luxhw doctor --json"))
    for findings in (report["findings"], pi.get("/api/health")["findings"]):
        # The crash is the watchdog's kill, from before the cut.
        # The hotspot was allowed before the upgrade, and NetworkManager is not running yet.
        assert {f["check"] for f in findings if f["cure"]} == {"crash", "hotspot"}, findings


def a_backup_is_restored_by_the_page_and_by_root(pi):
    def unfinished_games():
        return pi.sql("SELECT data FROM games WHERE status = 'unfinished'")

    games, pid = unfinished_games(), pi.unit("MainPID")
    pi.sh("luxhw backup --out /root/ours.luxhw")
    pi.api("settings", {"key": "forest.leds.brightness", "value": 0.1})
    _post(pi, "restore", "open('/root/ours.luxhw', 'rb').read()")
    wait_for(lambda: pi.get("/api/restore/last").get("restarting") is False, "the restart")
    assert pi.get("/api/settings")["forest.leds.brightness"] == 0.3
    assert (unfinished_games(), pi.unit("MainPID")) == (games, pid)

    pi.sh("luxhw restore /var/lib/luxhw/before-restore-1.luxhw")
    assert pi.get("/api/settings")["forest.leds.brightness"] == 0.1
    assert pi.get("/api/status")["warnings"] == [] and unfinished_games() == games
    assert pi.sh("find /var/lib/luxhw ! -user luxhw") == ""
    pi.api("settings", {"key": "forest.leds.brightness", "value": 0.3})
    _resumed_game(pi)


def an_upgrade_keeps_the_config_and_the_game(pi):
    state, old = pi.view()["play"]["state"], pi.sh(RELEASES)
    _go_dark(pi)
    config = pi.sh(f"echo '# Ours.' >>{CONFIG}; cat {CONFIG}")
    bump = f's/"{__version__}"/"{NEXT_VERSION}"/'
    pi.sh(f"cd {CLONE}; sed -i '{bump}' pyproject.toml luxhw/__init__.py")
    assert "A reboot is due" not in pi.sh(f"{ON_A_PI} {OFFLINE} {INSTALL}")
    assert _resumed_game(pi) == state
    assert pi.get("/api/status")["version"] == NEXT_VERSION
    assert pi.sh(f"cat {CONFIG}") == config
    new = pi.sh(RELEASES)
    assert new != old and len(new.split()) == 2


def an_upgrade_that_does_not_start_is_rolled_back(pi):
    state, before = pi.view()["play"]["state"], pi.sh(RELEASES)
    _go_dark(pi)
    pi.sh(f"sed -i 's/luxhw run$/luxhw run --nonsense/' {CLONE}/systemd/luxhw.service")
    # It borrows the libraries that are there, which saves minutes of emulated pip.
    borrow = "/usr/lib/python3/dist-packages/borrowed.pth"
    pi.sh(f"realpath /opt/luxhw/current/lib/*/site-packages >{borrow}")
    said = pi.sh(f"{ON_A_PI} {OFFLINE} {INSTALL}", status=1)
    pi.sh(f"rm {borrow}")
    assert "--nonsense" in said and "The version from before is still in place" in said
    assert pi.sh(RELEASES) == before
    assert _resumed_game(pi) == state


def the_buttons_shut_the_pi_down(pi):
    pi.open_menu()
    pi.choose("Shut down")
    pi.tap_for_a_change("blue")
    assert pi.view()["item"] == "Yes"
    pi.tap("green")
    pi.wait_until_off()
    assert "reboot: Power down" in pi.console.read_text(errors="replace")

    pi.plug_in()
    assert _resumed_game(pi)["flipped"]
    assert "luxhw.service: Deactivated successfully" in pi.sh("journalctl -qb -1 -u luxhw -n 5")


def uninstalling_leaves_only_the_config_and_the_games(pi):
    traces = "find /boot /etc /opt /usr/local /var/lib -maxdepth 4 -name '*luxhw*' -prune"
    pi.sh("rm -r /etc/systemd/system/luxhw.service.d")  # the rig's
    assert "A reboot is due" in pi.sh("/opt/luxhw/current/systemd/install.sh --uninstall")
    left = [path for path in pi.sh(traces).split() if not re.search(JOINED_NETWORK, path)]
    assert left == ["/etc/luxhw", "/var/lib/luxhw"]
    assert pi.unit("ActiveState") == "inactive"
    pi.sh("test -s /var/lib/luxhw/luxhw.db")
    pi.sh("grep luxhw /etc/passwd /etc/group", status=1)
    pi.sh(f"diff -r {CLONE}/tests/doctor/boot /boot/firmware")
    pi.sh(f"{INSTALL} --uninstall --purge")
    assert pi.sh(traces) == ""


def _post(pi, path, body):
    """For a body or an answer that is no JSON. `body` is Python, and is run in the guest."""
    fetch = f"urlopen('http://127.0.0.1:8080/api/{path}', {body}).read(200)"
    return pi.sh(f'python3 -c "from urllib.request import urlopen; print({fetch})"')


def _go_dark(pi):
    """The rig keeps every frame in /run, which minutes of a game would fill."""
    pi.open_menu()
    pi.choose("Sleep")
    pi.sh(": >/run/pi/wire")


def _wait_until_ready(pi):
    wait_for(lambda: pi.unit("ActiveState") == "active", "the daemon to say that it is ready")


def _resumed_game(pi):
    _wait_until_ready(pi)
    pi.view()
    pi.tap("green")
    wait_for(lambda: pi.view()["screen"] == "game" and pi.view()["play"]["can_act"], "the game")
    wait_for(lambda: any(pi.leds()), "its lights")
    return pi.view()["play"]["state"]


IN_CHROOT = (
    the_installer_sets_up_a_fresh_card,
    an_upgrade_whose_library_does_not_import_changes_nothing,
)
UNDER_QEMU = (
    ready_at_boot_with_no_network,
    the_sandbox_shows_whether_the_time_is_known,
    the_printed_code_pairs_and_the_set_up_keeps_a_change,
    the_promise_holds_through_power_cuts_in_mid_play,
    no_frame_goes_out_on_a_core_clock_that_can_move,
    a_frozen_daemon_is_restarted_by_the_watchdog,
    a_game_is_intact_after_the_plug_is_pulled,
    a_backup_is_restored_by_the_page_and_by_root,
    an_upgrade_keeps_the_config_and_the_game,
    the_buttons_shut_the_pi_down,
    the_installing_user_needs_no_sudo,
    an_upgrade_that_does_not_start_is_rolled_back,
    an_arduino_plugged_in_after_boot_plays,
    a_usb_keyboard_is_learnt_and_comes_and_goes,
    *wifi.STEPS,
    uninstalling_leaves_only_the_config_and_the_games,
)


def boot_and_take(steps, card, log):
    card.add_rig()
    card.make_boots_quick()
    pi = Machine(card.root, card.image(), log)
    try:
        take(steps, pi)
    except AssertionError:
        traceback.print_exc()
        sys.exit(pi.sh("journalctl -u luxhw -n 40"))
    finally:
        pi.pull_the_plug()


def main():
    require(PROGRAMS, "test-appliance")
    words = " ".join(sys.argv[1:]).replace(" ", "_")
    wanted, words = not words.startswith("not_"), words.removeprefix("not_")
    chosen = [step for step in (*IN_CHROOT, *UNDER_QEMU) if (words in step.__name__) == wanted]
    if not chosen:
        sys.exit(f"No step has {words} in its name. They are listed in {__file__}.")
    chosen += [IN_CHROOT[0], UNDER_QEMU[0]]
    with workplace() as (folder, log):
        card = Card(cached_root("bookworm-amd64", BOOTSTRAP), folder, log)
        take([step for step in IN_CHROOT if step in chosen], card)
        card.sh("systemctl disable NetworkManager wpa_supplicant")  # until the Wi-Fi steps
        boot_and_take([step for step in UNDER_QEMU if step in chosen], card, log)


if __name__ == "__main__":
    main()
