"""Whether the hotspot would open, where the installer was told to allow it."""

from collections.abc import Iterator

from luxhw.daemon.hotspot import why_no_hotspot
from luxhw.doctor.finding import Finding, found, ok, warning
from luxhw.doctor.machine import Machine
from luxhw.hardware.cures import run
from luxhw.messages import say

_SOCKET = "run/luxhw-wifi.socket"
_UNIT = "etc/systemd/system/luxhw-wifi.socket"
_PROGRAMS = {"usr/sbin/dnsmasq": "dnsmasq-base", "usr/sbin/iw": "iw", "usr/sbin/nft": "nftables"}


def hotspot(machine: Machine) -> Iterator[Finding]:
    if not machine.has(_UNIT) or machine.service is None:
        return
    missing = [package for path, package in _PROGRAMS.items() if not machine.has(path)]
    if not (machine.config.web.enabled and machine.config.web.network == "home"):
        cure = say('Set enabled = true and network = "home" under [web] in the config.')
        message = say("The hotspot cannot open, as the page is closed to tablets.")
        yield warning(message, cure)
    elif not machine.has(_SOCKET):
        cure = run("sudo systemctl enable --now luxhw-wifi.socket && sudo systemctl restart luxhw")
        yield warning(say("Nothing listens for the request to open the hotspot."), cure)
    elif missing:
        cure = run(f"sudo apt install {' '.join(missing)}")
        yield warning(say("A program that the hotspot needs is missing."), cure)
    elif problem := why_no_hotspot():
        yield found("warning", problem)
    else:
        yield ok(say("With no network, Pair opens the Pi's own Wi-Fi."))
