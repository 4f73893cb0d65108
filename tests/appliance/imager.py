"""Boots a Trixie card as Raspberry Pi Imager leaves it: cloud-init, netplan and NetworkManager.

Run it as root, with `make test-trixie`. It times the first light, and cuts the power during boot.
"""

import subprocess
from shlex import quote

from tests.appliance import wifi
from tests.appliance.card import INSTALL, REPO, Card, cached_root
from tests.appliance.run import OFFLINE, ON_A_PI, PACKAGES, boot_and_take
from tests.appliance.steps import require, take, workplace
from tests.rigs.pi.rig import Transfer

PROGRAMS = {"mmdebstrap": "mmdebstrap", "qemu-system-x86_64": "qemu-system-x86", "git": "git"}
INCLUDE = f"--include={PACKAGES},netplan.io,cloud-init"
BOOTSTRAP = ["mmdebstrap", "--mode=root", "--variant=apt", INCLUDE, "trixie"]
UNIT = "/etc/systemd/system/luxhw.service"
# cloud-init touches the network only at the first boot, and emulated it takes most of each.
QUICKLY = "cloud-init=disabled"
# Seconds after NetworkManager has started.
CUTS_S = (0, 2)
SINCE = "iw dev wlan0 station dump | grep 'associated at.*boottime'"


def the_installer_sets_up_an_image(card):
    card.sh("apt-get update -qq; apt-get install -qq --no-install-recommends openssh-server")
    card.sh("ssh-keygen -qN '' -f /root/key; install -Dm600 /root/key.pub ~/.ssh/authorized_keys")
    card.install("--hotspot yes")
    subprocess.run(["cp", "-R", f"{REPO}/tests/appliance/trixie/.", card.root], check=True)
    card.sh("chmod 600 /usr/lib/netplan/*; : >/etc/machine-id")


def imagers_wifi_joins_through_netplan(pi):
    pi.plug_in()
    pi.sh("systemctl start cloud-final")
    assert "/run/NetworkManager/system-connections/netplan-" in _join(pi)
    pi.uuid = pi.sh("nmcli -g DEVICE,CON-UUID device | grep ^wlan0:").partition(":")[2]
    assert pi.sh("ls /etc/netplan") == f"90-NM-{pi.uuid}.yaml"


def the_first_light_waits_for_neither_sysinit_nor_cloud_init(pi):
    def boot(label):
        pi.sh("sync")
        pi.pull_the_plug()
        pi.plug_in()
        pi.sh("systemctl start multi-user.target")
        light_s = Transfer.parse(pi.sh("head -n 1 /run/pi/wire")).end_ns / 1e9
        show = "systemctl show --value -p ActiveEnterTimestampMonotonic"
        sysinit_s, end_s = (
            int(pi.sh(f"{show} {t}.target")) / 1e6 for t in ("sysinit", "multi-user")
        )
        print(
            f"      {label}: first light at {light_s:.1f} s, sysinit.target at {sysinit_s:.1f} s, "
            f"multi-user.target at {end_s:.1f} s: {light_s / end_s:.0%}",
            flush=True,
        )
        return light_s, sysinit_s

    old = subprocess.check_output(["git", "-C", REPO, "show", "492165c:systemd/luxhw.service"])
    pi.sh(f"cp {UNIT} /root/; printf %s {quote(old.decode())} >{UNIT}")
    light_s, sysinit_s = boot("0.2.0's unit")
    assert light_s > sysinit_s
    pi.sh(f"cp /root/luxhw.service {UNIT}")
    light_s, sysinit_s = boot("this unit")
    assert light_s < sysinit_s
    assert pi.get("/api/status")["warnings"] == [] and pi.unit("NRestarts") == "0"
    assert pi.get("/api/wifi")["state"] != "off", "the hotspot's socket came too late"
    loaded = "systemctl show --value -p ExecMainExitTimestampMonotonic modprobe@raspberrypi_hwmon"
    assert 0 < int(pi.sh(loaded)) / 1e6 < light_s, "the voltage alarm's driver came too late"
    assert "ordering cycle" not in pi.sh("journalctl -qb -p warning")


def without_the_installer_a_cut_during_boot_erases_the_wifi(pi):
    """So the next steps can fail."""
    yaml = f"/etc/netplan/90-NM-{pi.uuid}.yaml"
    pi.sh(f"cp {yaml} /root/wifi.yaml; sync")
    _cut_during_boot(pi, CUTS_S[0])
    pi.plug_in(options=QUICKLY)
    assert "wireless" not in pi.sh("systemctl start NetworkManager; nmcli -g TYPE connection")
    pi.sh(f"cp /root/wifi.yaml {yaml}; netplan generate; nmcli connection reload")


def the_installer_protects_it_and_keeps_its_own_ssh_session(pi):
    _join(pi)
    since = pi.sh(SINCE)
    address = pi.sh("nmcli -g IP4.ADDRESS device show wlan0").partition("/")[0]
    ssh = f"ip netns exec router ssh -i /root/key -o StrictHostKeyChecking=no {address}"
    assert "can no longer erase" in pi.sh(f"{ssh} {ON_A_PI} {OFFLINE} {INSTALL} </dev/null")
    assert (pi.sh(SINCE), pi.sh("ls /etc/netplan")) == (since, "")
    assert _active_file(pi).endswith(f"/imager-{pi.uuid}.nmconnection")
    assert pi.sh(f"stat -c %a {_active_file(pi)} /opt/luxhw/imager-wifi").split() == ["600", "700"]


def the_wifi_then_outlasts_cuts_during_boot(pi):
    for seconds in CUTS_S:
        _cut_during_boot(pi, seconds)
    pi.plug_in()
    assert _join(pi).endswith(f"/imager-{pi.uuid}.nmconnection")
    assert pi.sh("ls /etc/netplan") == ""


def uninstalling_gives_it_back_to_netplan_without_a_drop(pi):
    since = pi.sh(SINCE)
    pi.sh("/opt/luxhw/current/systemd/install.sh --uninstall --purge")
    assert pi.sh(SINCE) == since and "/netplan-" in _active_file(pi)
    assert pi.sh("ls /etc/NetworkManager/system-connections") == ""
    pi.sh(f"cmp /root/wifi.yaml /etc/netplan/90-NM-{pi.uuid}.yaml")
    pi.pull_the_plug()
    pi.plug_in(options=QUICKLY)
    assert "/netplan-" in _join(pi)


def _cut_during_boot(pi, seconds):
    """At the worst moment: a flush of any file puts new names on the card, but not their data."""
    pi.pull_the_plug()
    pi.plug_in(options=QUICKLY)
    pi.sh(f"systemctl start NetworkManager; sleep {seconds}; date >/root/any; sync /root/any")
    pi.pull_the_plug()


def _join(pi):
    """Switches the router on, and gives the file of the profile that joins it."""
    pi.sh("systemctl start NetworkManager")
    wifi.start_router(pi, "Our home", "right enough")
    wifi.wait_for_radio(pi, "connected")
    return _active_file(pi)


def _active_file(pi):
    active = pi.sh("nmcli -g DEVICE,FILENAME connection show --active | grep ^wlan0:")
    return active.partition(":")[2]


STEPS = (
    imagers_wifi_joins_through_netplan,
    the_first_light_waits_for_neither_sysinit_nor_cloud_init,
    without_the_installer_a_cut_during_boot_erases_the_wifi,
    the_installer_protects_it_and_keeps_its_own_ssh_session,
    the_wifi_then_outlasts_cuts_during_boot,
    uninstalling_gives_it_back_to_netplan_without_a_drop,
)


def main():
    require(PROGRAMS, "test-trixie")
    with workplace() as (folder, log):
        card = Card(cached_root("trixie-amd64", BOOTSTRAP), folder, log)
        take([the_installer_sets_up_an_image], card)
        boot_and_take(STEPS, card, log)


if __name__ == "__main__":
    main()
