"""`luxhw flash`, with the real compiler and avrdude, through real bootloaders in the emulator."""

import asyncio
import os
import subprocess
import sys
from contextlib import closing

import pytest
from click.testing import CliRunner

from luxhw.cli import main
from luxhw.hardware.arduino import link, probe, toolchains
from luxhw.hardware.arduino.protocol import BAUD
from luxhw.hardware.arduino.serial_line import SerialLine
from tests import needs
from tests.hardware.arduino.helpers import noise, until
from tests.rigs.avr.bench import StandInChip
from tests.rigs.avr.chip import Chip
from tests.rigs.avr.usb import Talker, Usb, fake_devices, running_arduino

CH340 = 0x1A86, 0x7523
LISTENS = probe.LISTENS


@pytest.fixture(autouse=True)
def usb_ids(tmp_path, monkeypatch):
    monkeypatch.setattr(probe, "LISTENS", ())  # five seconds, spent only where they count
    # A busy machine slows the emulator. Both waits end as soon as the board speaks.
    monkeypatch.setattr(probe, "ANSWER_SECONDS", 2.5)
    monkeypatch.setattr(link, "BOOT_SECONDS", 10)
    return fake_devices(tmp_path, monkeypatch)


@pytest.fixture
def flash(tmp_path):
    config = tmp_path / "luxhw.toml"
    config.touch()

    def flash(*options, answer="y", command="flash"):
        words = [command, "--config", str(config), *map(str, options)]
        result = CliRunner().invoke(main, words, input=answer and f"{answer}\n")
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


def blank(board, path, signature=None, kind=Chip):
    needs.program("avrdude")
    return Usb(kind(board, blank=True, bootloader=True, signature=signature), path)


def test_a_named_mega_is_flashed_and_checked(tmp_path, flash):
    with blank("mega", tmp_path / "mine") as usb:
        result = flash("--board", "Mega", "--port", usb.path)
    assert result.exit_code == 0, result.output
    assert "Building for the Mega 2560" in result.output
    assert f"The atmega2560 on {usb.path} now has firmware 1.0.1." in result.output


def test_a_nano_copy_with_the_old_bootloader_needs_no_options(tmp_path, usb_ids, flash):
    usb_ids["ttyUSB0"] = CH340
    with blank("nano-old", tmp_path / "ttyUSB0"):
        result = flash()
    assert result.exit_code == 0, result.output
    assert "Nano (old bootloader)" in result.output


def test_a_mega_copy_needs_no_options(tmp_path, usb_ids, flash):
    usb_ids["ttyUSB0"] = CH340
    with blank("mega", tmp_path / "ttyUSB0"):
        result = flash()
    assert result.exit_code == 0, result.output
    assert result.output.count("Building") == 1


@pytest.mark.parametrize(
    ("signature", "chip", "options"),
    [("1e9516", "ATmega328PB", []), ("1e9514", "ATmega328", ["--board", "uno"])],
)
def test_a_twin_of_the_atmega328p_is_flashed(tmp_path, usb_ids, flash, signature, chip, options):
    """simavr has no ATmega328PB, so this is a 328P whose bootloader gives that signature."""
    usb_ids["ttyUSB0"] = CH340
    with blank("nano", tmp_path / "ttyUSB0", signature):
        result = flash(*options)
    assert result.exit_code == 0, result.output
    assert f" with an {chip}, using" in result.output


@pytest.mark.parametrize(
    ("signature", "words"),
    [
        ("1e9406", "ATmega168, which has too little memory"),
        ("1e9705", "ATmega1284P, which has no firmware"),
        ("1ea801", "chip 0x1ea801"),
    ],
)
def test_another_processor_is_named_before_any_build(tmp_path, usb_ids, flash, signature, words):
    usb_ids["ttyUSB0"] = CH340
    with blank("nano", tmp_path / "ttyUSB0", signature):
        result = flash()
    assert result.exit_code == 1
    assert words in result.output
    assert "Building" not in result.output


def test_an_lgt8f328p_is_found_out_by_its_clock(tmp_path, usb_ids, flash, monkeypatch):
    class Slow(Chip):
        """It passes for a 328P, but runs a 328P's sketch, and so its UART, four times too slow."""

        def set_baud(self, baud):
            super().set_baud(baud * 4 if BAUD % baud == 0 else baud)

    monkeypatch.setattr(link, "BOOT_SECONDS", 1)
    usb_ids["ttyUSB0"] = CH340
    with blank("nano", tmp_path / "ttyUSB0", kind=Slow):
        result = flash()
    assert result.exit_code == 1
    assert "runs at 4 MHz, as a Nano copy with an LGT8F328P does" in result.output


@pytest.mark.parametrize(
    ("words", "baud", "said"),
    [
        (b"start\necho:Marlin 1.1.9\n", 250000, "greets as a 3D printer"),
        (b"\r\nGrbl 1.1h ['$' for help]\r\n", 115200, "greets as a CNC machine"),
        (b"ets Jul 29 2019 12:21:46\r\n\r\nrst:0x1 (POWERON_RESET)", 115200, "an ESP32"),
        (b"\r\n ets Jan  8 2013,rst cause:2, boot mode:(3,6)", 74880, "an ESP8266"),
        (b"", 9600, "No Arduino's bootloader answers"),
    ],
)
def test_a_stranger_behind_a_ch340_is_not_written_to(
    tmp_path, usb_ids, flash, tools, monkeypatch, words, baud, said
):
    tools("arduino-cli", "echo arduino:avr 1.8.6")
    monkeypatch.setattr(probe, "LISTENS", [(at, 30 if at == baud else 0) for at, _ in LISTENS])
    monkeypatch.setattr(probe, "ANSWER_SECONDS", 0)
    usb_ids["ttyUSB0"] = CH340
    with Usb(Talker(words, baud), tmp_path / "ttyUSB0", has_bootloader=False):
        result = flash()
    assert result.exit_code == 1
    assert said in result.output
    assert (tmp_path / "calls").read_text() == "core list\n"


@pytest.mark.parametrize(
    ("identity", "words"),
    [
        ((0x2341, 0x8036), "an Arduino Leonardo. It has the wrong processor"),
        ((0x2341, 0x8037), "an Arduino Micro"),
        ((0x2341, 0x0069), "an Arduino Uno R4"),
        ((0x2341, 0x0058), "an Arduino Nano Every"),
        ((0x2341, 0x8057), "an Arduino (2341:8057). It has the wrong processor"),
        ((0x303A, 0x1001), "an ESP32"),
        ((0x2E8A, 0x0005), "a Raspberry Pi Pico"),
        ((0x1A86, 0x55D4, "SONOFF Zigbee 3.0 USB Dongle Plus V2"), "a Zigbee"),
        ((0x10C4, 0xEA60, "Nabu Casa SkyConnect v1.0"), "a Zigbee"),
        ((0x2C99, 0x0002), "a 3D printer"),
        ((0x12D1, 0x1001), "a modem"),
    ],
)
def test_what_its_usb_identity_rules_out_is_named_unopened(
    tmp_path, usb_ids, flash, identity, words
):
    usb_ids["ttyACM0"] = identity
    (tmp_path / "ttyACM0").touch()  # opened, it would be called no serial port
    (tmp_path / "by-id").symlink_to("ttyACM0")
    for result in flash(), flash("--port", tmp_path / "by-id"):
        assert result.exit_code == 1
        assert f" is {words}" in result.output


@pytest.mark.parametrize("port", ["/dev/serial99", "/dev/ttyAMA99", "/dev/ttyS99"])
def test_the_pis_own_uart_is_named(flash, port):
    assert "own UART. It cannot restart an Arduino" in flash("--port", port).output


@pytest.mark.parametrize(("program", "words"), [("brltty", "remove brltty"), ("ls", "reboot")])
def test_a_usb_chip_with_no_port_is_not_blamed_on_the_cable(tmp_path, flash, program, words):
    for name, text in {"idVendor": "0403", "idProduct": "6001"}.items():
        (folder := tmp_path / "sys/bus/usb/devices/1-1").mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    (tmp_path / "usr/bin" / program).mkdir(parents=True)
    assert words in flash().output
    assert "cable" not in flash().output


def test_a_running_daemon_takes_up_a_new_uno_as_soon_as_it_is_flashed(tmp_path, flash):
    async def play():
        with blank("uno", tmp_path / "ttyACM0") as usb, running_arduino("auto") as (arduino, _):
            arduino.show(noise(1))
            await until(lambda: arduino.health.fault)
            result = await asyncio.to_thread(flash)
            assert result.exit_code == 0, result.output
            assert "Building for the Uno" in result.output
            await until(lambda: usb.chip.leds == noise(1))

    asyncio.run(play())


@pytest.mark.parametrize("answer", ["n", "", None])
@pytest.mark.parametrize("command", ["flash", "accept-arena"])
def test_an_unknown_port_is_not_opened_without_a_yes(flash, board, command, answer):
    result = flash(answer=answer, command=command)
    assert result.exit_code == 1
    assert f"luxhw {command} --port {board.path}" in result.output
    board.wait(0.02)
    assert board.opens == 0


def test_an_accepted_arena_is_flashed_with_no_question_beside_a_printer(
    tmp_path, usb_ids, flash, board
):
    usb_ids["ttyUSB0"] = CH340
    with Usb(Talker(), tmp_path / "ttyUSB0") as printer:
        assert "is known as the arena" in flash("--port", board.path, command="accept-arena").output
        assert flash(answer=None).exit_code == 0
        assert printer.opens == 0


def test_a_silent_device_is_not_accepted(tmp_path, flash, board, monkeypatch):
    monkeypatch.setattr(link, "BOOT_SECONDS", 0.1)
    monkeypatch.setattr(link, "HELLO_TRIES", 2)
    board.noise = lambda data: b""
    assert f"luxhw flash --port {board.path}" in flash(command="accept-arena").output
    assert list((tmp_path / "state").iterdir()) == []


def test_a_user_who_may_not_write_the_state_is_told_the_one_command(tmp_path, flash, board):
    (tmp_path / "luxhw.toml").write_text("web.enabled = false")  # so no daemon can be asked
    (state := tmp_path / "not-even-for-root").symlink_to("nowhere")
    result = flash("--state-dir", state)
    assert "now has firmware" in result.output and result.exit_code == 1
    assert f"sudo luxhw accept-arena --port {board.path}" in result.output


def test_no_arduino_or_two(tmp_path, flash):
    assert "No Arduino is plugged in" in flash().output
    for name in "ttyACM0", "ttyACM1":
        (tmp_path / name).touch()
    result = flash()
    assert result.exit_code == 1
    assert f"luxhw flash --port {tmp_path}/ttyACM1    (an Arduino Uno)" in result.output


def test_missing_tools_get_the_command_that_installs_them(tmp_path, flash, tools, monkeypatch):
    monkeypatch.setattr(toolchains, "DEBIAN_HARDWARE", tmp_path)
    tools("avrdude")
    packages = "arduino-builder arduino-core-avr gcc-avr avr-libc\n"
    assert f"apt install --no-install-recommends {packages}" in flash("--port", "/x").output
    tools("arduino-cli", "echo No platforms installed.")
    assert "arduino-cli core install arduino:avr" in flash("--port", "/x").output


@pytest.fixture
def board(tmp_path, tools, monkeypatch):
    """A board that answers, and an arduino-cli that only says that it worked."""
    tools("arduino-cli", "echo arduino:avr 1.8.6")
    monkeypatch.setattr(probe, "ANSWER_SECONDS", 0)
    monkeypatch.setattr(link, "BOOT_SECONDS", 1)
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
