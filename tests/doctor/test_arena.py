"""The real firmware answers here, behind a pty in the imitation's /dev."""

import subprocess
import sys

import pytest

from luxhw.doctor import arena
from luxhw.hardware.arduino import faults, known, link, ports
from luxhw.hardware.arduino.ports import recognise
from luxhw.hardware.arduino.protocol import FIRMWARE
from tests.doctor.imitation import Imitation, running
from tests.rigs.avr.chip import Chip
from tests.rigs.avr.usb import UNO, Talker, Usb

PORT = "/dev/ttyACM0"


@pytest.fixture
def pi(tmp_path):
    pi = Imitation(tmp_path)
    pi.configure("forest.enabled = false")
    return pi


@pytest.fixture
def arduino(pi, monkeypatch):
    uno = recognise(PORT, *UNO, "")._replace(model="an Uno")
    monkeypatch.setattr(ports, "usb_devices", lambda: [uno])
    known.remember(pi.state_dir, uno)
    with Usb(Chip(), pi.root / PORT[1:], resets_on_open=False) as usb:
        yield usb


def said(pi, status=None):
    findings = [f for f in pi.examine(status) if f.check in ("serial", "firmware")]
    return " ".join(f"{f.level}: {f.message} {f.cure or ''}" for f in findings)


def test_no_arduino_is_healthy_unless_the_config_names_its_port(pi):
    assert said(pi).startswith("ok: No Arduino")
    pi.configure(f'arena.port = "{PORT}"')
    assert said(pi).startswith(f"fault: There is no {PORT}. Plug the Arduino in")


def test_a_free_arduino_is_asked_for_its_firmware(pi, arduino):
    assert f"answers on {PORT}.  ok: The atmega328p has firmware {FIRMWARE}" in said(pi)


def test_other_firmware_that_works_is_a_warning(pi, arduino, monkeypatch):
    monkeypatch.setattr(arena, "FIRMWARE", "9.0.0")
    assert "brings 9.0.0. Run: luxhw flash" in said(pi)


@pytest.mark.parametrize(
    ("board", "words"),
    [
        (
            {"hardware": {"port": PORT, "firmware": FIRMWARE, "board": "uno"}},
            "The uno has firmware",
        ),
        ({"connected": False, "fault": faults.fell_silent(PORT)}, "fault: The Arduino on"),
        ({"hardware": {"port": "mock"}}, "left to the running daemon"),
        ({"connected": False}, "left to the running daemon"),
    ],
)
def test_a_running_daemon_is_believed_and_its_port_is_never_opened(pi, arduino, board, words):
    assert words in said(pi, running(arena=board))
    arduino.wait(0.02)
    assert arduino.opens == 0


@pytest.mark.parametrize(("name", "words"), [("minicom", "kill {}"), ("luxhw", "running daemon")])
def test_whoever_holds_the_port_is_named_and_left_alone(pi, arduino, name, words):
    hold = "import sys; port = open(sys.argv[1]); print(flush=True); sys.stdin.read()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold, arduino.path, name], **pipes) as holder:
        holder.stdout.readline()
        arduino.wait(0.02)
        assert words.format(holder.pid) in said(pi)
        arduino.wait(0.02)
        assert arduino.opens == 1


def test_a_ch340_that_brltty_has_taken_is_explained(pi):
    pi.write("sys/bus/usb/devices/1-1/idVendor", "1a86\n")
    pi.write("sys/bus/usb/devices/1-1/idProduct", "7523\n")
    pi.write("usr/bin/brltty", "")
    assert "sudo apt remove brltty" in said(pi)
    pi.write("sys/bus/usb/devices/1-1/1-1:1.0/ttyUSB0/dev", "188:0\n")
    assert "brltty" not in said(pi)


@pytest.mark.parametrize(
    ("identity", "words"),
    [
        ((0x2341, 0x8036, ""), f"fault: {PORT} is an Arduino Leonardo. It has the wrong"),
        ((0x2E8A, 0x0005, ""), f"ok: {PORT} is a Raspberry Pi Pico"),
        ((0x10C4, 0xEA60, "Sonoff Zigbee 3.0 USB Dongle Plus"), f"ok: {PORT} is a Zigbee"),
    ],
)
def test_what_cannot_be_the_arena_is_named_unopened(pi, arduino, monkeypatch, identity, words):
    monkeypatch.setattr(ports, "usb_devices", lambda: [recognise(PORT, *identity)])
    assert said(pi).startswith(words)
    arduino.wait(0.02)
    assert arduino.opens == 0


def test_a_stranger_is_offered_unopened_unless_the_config_calls_it_the_arena(pi, monkeypatch):
    monkeypatch.setattr(link, "BOOT_SECONDS", 0.1)
    monkeypatch.setattr(link, "HELLO_TRIES", 2)
    monkeypatch.setattr(ports, "usb_devices", lambda: [recognise(PORT, 0x1A86, 0x7523, "")])
    with Usb(Talker(), pi.root / PORT[1:]) as usb:
        offer = said(pi)
        assert offer.startswith("warning: ") and f"luxhw accept-arena --port {PORT}" in offer
        by_daemon = {"connected": False, "fault": faults.left_alone(ports.device_on(PORT))}
        assert said(pi, running(arena=by_daemon)) == offer
        usb.wait(0.02)
        assert usb.opens == 0
        pi.configure(f'arena.port = "{PORT}"')
        assert said(pi).startswith("fault: ")
