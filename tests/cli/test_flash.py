"""`luxhw flash`, with the real compiler and avrdude, through real bootloaders in the emulator."""

import asyncio
import os
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from luxhw.cli import main
from luxhw.hardware.arduino import link, toolchains
from luxhw.hardware.arduino.serial_line import SerialLine
from tests import needs
from tests.hardware.arduino.helpers import noise, until
from tests.rigs.avr.bench import StandInChip
from tests.rigs.avr.chip import Chip
from tests.rigs.avr.usb import Usb, fake_devices, running_panel

CH340 = 0x1A86, 0x7523


@pytest.fixture(autouse=True)
def usb_ids(tmp_path, monkeypatch):
    return fake_devices(tmp_path, monkeypatch)


@pytest.fixture
def flash(tmp_path):
    config = tmp_path / "luxhw.toml"
    config.touch()

    def flash(*options):
        result = CliRunner().invoke(main, ["flash", "--config", str(config), *map(str, options)])
        assert result.exception is None or isinstance(result.exception, SystemExit)
        return result

    return flash


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """An empty PATH, and a way to put scripts on it. Each logs how it was called."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def add(name, script=""):
        (folder / name).write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/calls\n{script}\n')
        (folder / name).chmod(0o755)

    return add


def blank(board, path):
    needs.program("avrdude")
    return Usb(Chip(board, blank=True, bootloader=True), path)


def test_a_named_mega_is_flashed_and_checked(tmp_path, flash):
    with blank("mega", tmp_path / "mine") as usb:
        result = flash("--board", "Mega", "--port", usb.path)
    assert result.exit_code == 0, result.output
    assert "Building for the Mega 2560" in result.output
    assert f"The atmega2560 on {usb.path} now has firmware 1.0.0." in result.output


def test_a_nano_copy_with_the_old_bootloader_needs_no_options(tmp_path, usb_ids, flash):
    usb_ids["ttyUSB0"] = CH340
    with blank("nano-old", tmp_path / "ttyUSB0"):
        result = flash()
    assert result.exit_code == 0, result.output
    assert "Nano (old bootloader)" in result.output


def test_a_running_daemon_takes_up_a_new_uno_as_soon_as_it_is_flashed(tmp_path, flash):
    async def play():
        with blank("uno", tmp_path / "ttyACM0") as usb, running_panel("auto") as (panel, _):
            panel.show(noise(1))
            await until(lambda: "luxhw flash" in (panel.health.fault or ""))
            result = await asyncio.to_thread(flash)
            assert result.exit_code == 0, result.output
            assert "Building for the Uno" in result.output
            await until(lambda: usb.chip.leds == noise(1))

    asyncio.run(play())


def test_no_arduino_or_two(tmp_path, flash):
    assert "No Arduino is plugged in" in flash().output
    for name in "ttyACM0", "ttyACM1":
        (tmp_path / name).touch()
    result = flash()
    assert result.exit_code == 1
    assert f"luxhw flash --port {tmp_path}/ttyACM1    (Arduino Uno)" in result.output


def test_missing_tools_get_the_command_that_installs_them(tmp_path, flash, tools, monkeypatch):
    monkeypatch.setattr(toolchains, "DEBIAN_HARDWARE", tmp_path)
    tools("avrdude")
    packages = "arduino-builder arduino-core-avr gcc-avr avr-libc\n"
    assert f"apt install --no-install-recommends {packages}" in flash("--port", "/x").output
    tools("arduino-cli", "echo No platforms installed.")
    assert "arduino-cli core install arduino:avr" in flash("--port", "/x").output


@pytest.fixture
def board(tmp_path, tools):
    """A board that answers, and an arduino-cli that only says that it worked."""
    tools("arduino-cli", "echo arduino:avr 1.8.6")
    with Usb(StandInChip(), tmp_path / "ttyACM0") as usb:
        yield usb


def test_arduino_cli_is_asked_to_compile_and_then_upload(tmp_path, flash, board):
    assert flash("--board", "nano-old").exit_code == 0
    _, build, upload = (line.split() for line in (tmp_path / "calls").read_text().splitlines())
    fqbn, out, sketch = "arduino:avr:nano:cpu=atmega328old", build[4], build[5]
    assert build == ["compile", "--fqbn", fqbn, "--build-path", out, sketch]
    assert upload[:5] == ["upload", "--fqbn", fqbn, "--input-dir", out]
    assert upload[5:] == ["--port", str(board.path), "--verify", sketch]
    assert sketch.endswith("firmware/lightbringer")


@pytest.mark.parametrize(
    ("step", "advice"),
    [("compile", "in the Arduino IDE"), ("upload", "--board nano|nano-old|mega")],
)
def test_a_tool_that_fails_is_quoted_with_a_cure(flash, board, tools, step, advice):
    tools("arduino-cli", f'[ "$1" != {step} ] && echo arduino:avr || {{ echo ouch; exit 1; }}')
    result = flash()
    assert result.exit_code == 1
    assert "\n  ouch\n" in result.output
    assert advice in result.output


def test_an_upload_that_leaves_the_board_silent_is_no_success(flash, board, monkeypatch):
    monkeypatch.setattr(link, "BOOT_SECONDS", 0.1)
    monkeypatch.setattr(link, "HELLO_TRIES", 2)
    board.noise = lambda data: b""
    result = flash()
    assert result.exit_code == 1
    assert "does not answer as it should" in result.output


def test_a_port_held_by_the_daemon_gets_the_command_that_frees_it(flash, board):
    with closing(SerialLine(str(board.path))):
        result = flash()
    assert result.exit_code == 1
    assert "sudo systemctl stop luxhw" in result.output


def test_a_port_held_by_another_program_names_it(flash, board):
    port = os.open(board.path, os.O_RDWR | os.O_NOCTTY)
    command = [sys.executable, "-c", "print(flush=True); input('monitor')"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, pass_fds=[port], **pipes) as monitor:
        os.close(port)
        monitor.stdout.readline()
        output = flash().output
        monitor.communicate(b"\n")
    assert "input('monitor')" in output
    assert f"kill {monitor.pid}" in output


def test_a_path_that_is_no_port_is_left_alone(tmp_path, flash, board):
    assert "There is no" in flash("--port", tmp_path / "nothing").output
    assert "is not a serial port" in flash("--port", tmp_path / "luxhw.toml").output
