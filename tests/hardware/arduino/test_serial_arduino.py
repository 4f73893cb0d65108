"""The arduino over real pyserial, with boards that come and go behind ptys."""

import asyncio
import errno
import os
import subprocess
import sys
from contextlib import closing
from unittest.mock import Mock

import pytest

from luxhw.errors import HardwareError
from luxhw.hardware.arduino import faults, known, link, ports
from luxhw.hardware.arduino.arduino import REOPEN_SECONDS
from luxhw.hardware.arduino.probe import identify
from luxhw.hardware.arduino.serial_line import SerialLine
from tests.hardware.arduino.helpers import noise, taps, until
from tests.rigs.avr import standin
from tests.rigs.avr.bench import StandInChip
from tests.rigs.avr.chip import Chip
from tests.rigs.avr.standin import DARK
from tests.rigs.avr.usb import Talker, Usb, fake_devices, make_known, running_arduino

MODULE = "luxhw.hardware.arduino.arduino"
BRIDGE, GPS = (0x10C4, 0xEA60), (0x1546, 0x01A7)
MARLIN = b"start\necho:Marlin 1.1.9\n"


class Gadget(StandInChip):
    """Something else on USB, until it is given the firmware."""

    flashed = False

    def run(self, seconds, stop_at_packet=False):
        sent = super().run(seconds, stop_at_packet)
        return sent if self.flashed else b""


@pytest.fixture
def usb_ids(tmp_path, monkeypatch):
    """The Uno on ttyACM0 is the known arena."""
    monkeypatch.setattr(f"{MODULE}.REOPEN_SECONDS", (0.02,) * len(REOPEN_SECONDS))
    identities = fake_devices(tmp_path, monkeypatch)
    make_known(tmp_path / "ttyACM0")
    return identities


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(link, "BOOT_SECONDS", 0.3)
    monkeypatch.setattr(link, "HELLO_TRIES", 10)


def play(port="auto"):
    """Runs a test's body, an `async def (arduino, ear)`, with an Arduino showing `noise(1)`."""

    async def run(body):
        with running_arduino(str(port)) as (arduino, ear):
            arduino.show(noise(1))
            await body(arduino, ear)

    return lambda body: asyncio.run(run(body))


async def lit(usb, seed=1):
    await until(lambda: usb.chip.leds == noise(seed))


def test_the_firmware_is_found_lit_heard_and_left_dark(tmp_path, usb_ids):
    with Usb(Chip(bootloader=True), tmp_path / "ttyACM0") as usb:

        @play()
        async def _(arduino, ear):
            await lit(usb)
            await asyncio.to_thread(usb.tap, "B")
            await until(lambda: ear.keys == taps("B"))
            facts = arduino.health.facts
            assert (facts["port"], facts["board"]) == (str(usb.path), "atmega328p")
            assert (facts["firmware"], arduino.health.fault) == ("1.0.1", None)

    usb.chip.run(5)
    assert usb.chip.leds == DARK


@pytest.mark.parametrize("inotify", [True, False])
def test_an_unplugged_board_is_found_again_under_a_new_name(
    tmp_path, usb_ids, monkeypatch, inotify
):
    usb = Usb(StandInChip(), tmp_path / "ttyACM0")
    if not inotify:
        monkeypatch.setattr("luxhw.hardware.folder_watch.ctypes", Mock(CDLL=lambda _: object()))

    @play()
    async def _(arduino, ear):
        await asyncio.sleep(0.05)
        assert (arduino.health.connected, arduino.health.fault) == (False, None)
        with usb:
            await lit(usb)
            usb.key("0", True)
            await until(lambda: ear.keys)
        await until(lambda: not arduino.health.connected and arduino.health.fault is None)
        assert ear.keys == taps("0")
        arduino.show(noise(2))
        usb.path = tmp_path / "ttyACM1"
        with usb:
            await lit(usb, 2)
            assert arduino.health.facts["port"] == str(tmp_path / "ttyACM1")


def test_a_frame_that_comes_just_as_the_board_is_unplugged_does_no_harm(tmp_path, usb_ids, caplog):
    usb = Usb(StandInChip(), tmp_path / "ttyACM0")

    @play()
    async def _(arduino, ear):
        with usb:
            await lit(usb)
            ear.health_changed = lambda: arduino.show(noise(2))
        await until(lambda: not arduino.health.connected)
        with usb:
            await lit(usb, 2)

    assert "Exception in callback" not in caplog.text


def test_with_no_arduino_nothing_polls_and_pyserial_is_not_even_imported(tmp_path):
    script = """if True:
        import asyncio, pathlib, sys
        from luxhw.hardware.arduino import arduino, ports
        from luxhw.hardware import settings
        ports.DEVICES = pathlib.Path(sys.argv[1])
        async def main():
            arduino.Arduino(settings.ArenaSettings()).start(None)
            await asyncio.sleep(0.1)
            print(asyncio.get_running_loop()._scheduled, "serial" in sys.modules)
        asyncio.run(main())
    """
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]) == b"[] False\n"


def offered(arduino):
    return arduino.health.facts.get("offered", "").split()


def test_a_likely_device_is_offered_unopened_and_known_for_good_once_accepted(tmp_path, usb_ids):
    usb_ids["ttyUSB0"], usb_ids["ttyUSB1"], usb_ids["ttyACM3"] = BRIDGE, BRIDGE, GPS
    usb_ids.sockets["ttyUSB2"] = usb_ids.sockets["ttyUSB1"] = "1-1.3"
    usb, printer = Usb(StandInChip(), tmp_path / "ttyUSB1"), Usb(Talker(), tmp_path / "ttyUSB0")
    with usb, printer, Usb(Talker(), tmp_path / "ttyACM3") as gps:

        @play()
        async def _(arduino, ear):
            await until(lambda: arduino.health.fault)
            assert offered(arduino) == [str(printer.path), str(usb.path)]
            assert f"accept-arena --port {usb.path}" in str(arduino.health.fault)
            usb.wait(0.02)
            assert usb.opens == 0 and not arduino.accept(str(gps.path))
            assert arduino.accept(str(usb.path)) and arduino.accept(str(usb.path))
            await lit(usb)
            assert arduino.health.fault is None

        # After a reboot, it has another name, and the printer has its old one.
        usb.unplug()
        usb_ids["ttyUSB2"], usb_ids.sockets["ttyUSB1"] = BRIDGE, "1-1.4"
        usb.plug_in(tmp_path / "ttyUSB2")
        with Usb(Talker(), tmp_path / "ttyUSB1") as twin:

            @play()
            async def _(arduino, ear):
                await until(lambda: arduino.health.connected)
                assert ear.health_changes == 1  # no offer came first

        assert (printer.opens, twin.opens, gps.opens) == (0, 0, 0)


@pytest.mark.parametrize(
    ("serial", "twin", "follows"),
    [
        ("A10K3XQ7", False, True),
        ("A10K3XQ7", True, False),
        *((shared, False, False) for shared in (None, "0001", "00000000", "A50285BI")),
    ],
)
def test_only_a_serial_number_of_its_own_is_trusted_in_another_socket(
    tmp_path, usb_ids, serial, twin, follows
):
    for name in "ttyUSB0", "ttyUSB1", "ttyUSB2":
        usb_ids[name], usb_ids.serials[name] = BRIDGE, serial
    make_known(tmp_path / "ttyUSB0")
    for name in ("ttyUSB1", "ttyUSB2")[: 1 + twin]:
        (tmp_path / name).touch()
    assert bool(known.find(tmp_path / "state", ports.usb_devices())) == follows


def test_a_socket_is_the_same_after_a_reboot_has_renumbered_the_buses(tmp_path, usb_ids):
    (links := tmp_path / "sys/bus/usb/devices").mkdir(parents=True)
    for name, path in {"1-1.2": "a/usb1/1-1", "3-1.2": "a/usb3/3-1", "2-1.2": "b/usb2/2-1"}.items():
        (links / name).symlink_to(tmp_path / "sys/devices" / path / name)
    usb_ids["ttyUSB0"], usb_ids.sockets["ttyUSB0"] = BRIDGE, "1-1.2"
    (tmp_path / "ttyUSB0").touch()
    make_known(tmp_path / "ttyUSB0")
    for usb_ids.sockets["ttyUSB0"], same in ("3-1.2:1.0", True), ("2-1.2", False):
        assert bool(known.find(tmp_path / "state", ports.usb_devices())) == same


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"model": 1', "\0\0"])
def test_with_a_damaged_record_nothing_is_known(tmp_path, usb_ids, text):
    (tmp_path / "ttyACM0").touch()
    assert known.find(tmp_path / "state", ports.usb_devices())
    (tmp_path / "state" / known.FILE_NAME).write_text(text)
    assert known.find(tmp_path / "state", ports.usb_devices()) is None


def test_a_device_accepted_by_mistake_is_opened_that_once(tmp_path, usb_ids, impatient):
    usb_ids["ttyUSB0"] = BRIDGE
    with Usb(Gadget(), tmp_path / "ttyUSB0") as usb:

        @play()
        async def _(arduino, ear):
            await until(lambda: offered(arduino))
            arduino.accept(str(usb.path))
            await until(lambda: f"luxhw flash --port {usb.path}" in str(arduino.health.fault))
            ports.touch(str(usb.path))
            await until(lambda: arduino.health.fault.kind == "offer")
            assert usb.opens == 1


def test_a_printer_in_the_arenas_old_socket_is_forgotten_once_it_greets(
    tmp_path, usb_ids, monkeypatch
):
    monkeypatch.setattr(link, "BOOT_SECONDS", 1)
    monkeypatch.setattr(link, "HELLO_TRIES", 5)
    usb_ids["ttyUSB0"] = BRIDGE
    make_known(tmp_path / "ttyUSB0")
    with Usb(Talker(MARLIN, 250000), tmp_path / "ttyUSB0") as printer:
        for words in "is a 3D printer", "left alone":

            @play()
            async def _(arduino, ear, words=words):
                assert words in str(await until(lambda: arduino.health.fault))

        assert printer.opens == 1


@pytest.mark.parametrize("serial", [None, "A10K3XQ7"])
def test_a_silent_device_stays_known_only_by_a_serial_number(tmp_path, usb_ids, impatient, serial):
    usb_ids["ttyUSB0"], usb_ids.serials["ttyUSB0"] = BRIDGE, serial
    with Usb(Gadget(), tmp_path / "ttyUSB0") as usb:
        make_known(usb.path)

        @play()
        async def _(arduino, ear):
            await until(lambda: arduino.health.fault)

        assert bool(known.find(tmp_path / "state", ports.usb_devices())) == bool(serial)


def test_firmware_of_another_protocol_is_named_with_the_cure(tmp_path, usb_ids, monkeypatch):
    monkeypatch.setattr(standin, "PROTOCOL", 2)
    with Usb(StandInChip(), tmp_path / "ttyACM0") as usb:
        with pytest.raises(HardwareError, match=r"speaks protocol 2.*luxhw flash"):
            identify(str(usb.path))

        @play()
        async def _(arduino, ear):
            await until(lambda: arduino.health.fault)
            assert "speaks protocol 2" in str(arduino.health.fault)
            assert not arduino.health.connected


def test_a_named_port_that_is_missing_is_a_fault_until_its_folder_appears(tmp_path):
    usb = Usb(StandInChip(), tmp_path / "serial/by-id/usb-Arduino")

    @play(usb.path)
    async def _(arduino, ear):
        await until(lambda: ear.health_changes)
        assert f"There is no {usb.path}" in str(arduino.health.fault)
        usb.path.parent.mkdir(parents=True)
        with usb:
            await lit(usb)


def test_a_named_file_that_is_no_port_is_a_fault(tmp_path):
    (tmp_path / "notes").write_text("keep me")

    @play(tmp_path / "notes")
    async def _(arduino, ear):
        await until(lambda: arduino.health.fault)
        assert "does not work as a serial port" in str(arduino.health.fault)

    assert (tmp_path / "notes").read_text() == "keep me"


def test_a_busy_port_is_taken_once_it_is_free(tmp_path, usb_ids):
    with Usb(StandInChip(), tmp_path / "ttyACM0") as usb:

        @play()
        async def _(arduino, ear):
            with closing(SerialLine(str(usb.path))):
                await until(lambda: arduino.health.fault)
                assert "is in use" in str(arduino.health.fault)
            await lit(usb)


def test_a_port_that_udev_has_yet_to_hand_over_is_no_fault(tmp_path, usb_ids, monkeypatch):
    refusals = [HardwareError("This user may not open it.")] * 2

    def open_line(path):
        if refusals:
            raise refusals.pop()
        return SerialLine(path)

    monkeypatch.setattr(f"{MODULE}.SerialLine", open_line)
    with Usb(StandInChip(), tmp_path / "ttyACM0") as usb:

        @play()
        async def _(arduino, ear):
            await lit(usb)
            assert (refusals, ear.health_changes) == ([], 1)


@pytest.mark.parametrize(
    ("number", "cure"), [(errno.EACCES, "$USER dialout"), (errno.EPERM, "systemctl restart")]
)
def test_a_port_that_is_forbidden_gets_its_cure(tmp_path, number, cure):
    assert cure in str(faults.cannot_open(str(tmp_path / "ttyACM0"), OSError(number, "no")))


def test_a_board_that_hangs_is_reset_by_opening_it_again(tmp_path, usb_ids, impatient, monkeypatch):
    monkeypatch.setattr(f"{MODULE}.REPROBE_SECONDS", 0.1)
    chip = Gadget()
    chip.flashed = True
    with Usb(chip, tmp_path / "ttyACM0") as usb:

        @play()
        async def _(arduino, ear):
            await lit(usb)
            chip.flashed = False
            arduino.show(noise(2))
            await until(lambda: "stopped answering" in str(arduino.health.fault))
            chip.flashed = True
            await until(lambda: arduino.health.connected)
            await lit(usb, 2)
            assert usb.opens >= 3


def test_a_mega_whose_reset_button_is_pressed_mid_game_is_repainted(tmp_path, usb_ids, monkeypatch):
    # On a busy machine the emulator falls behind, and a hello would hold it in its bootloader.
    monkeypatch.setattr(link, "BOOT_SECONDS", 60)
    with Usb(Chip("mega", bootloader=True), tmp_path / "ttyACM0") as usb:

        @play()
        async def _(arduino, ear):
            await lit(usb)
            usb.reset()
            arduino.show(noise(2))
            await lit(usb, 2)


def test_a_one_shot_handshake_names_the_firmware_or_the_cure(tmp_path, impatient):
    with Usb(Chip(), tmp_path / "ttyACM0") as usb:
        assert identify(str(usb.path), pixels=256).board == "atmega328p"
    with Usb(Gadget(), usb.path), pytest.raises(HardwareError, match="luxhw flash"):
        identify(str(usb.path))
    with pytest.raises(HardwareError, match="There is no"):
        identify(str(usb.path))


def test_what_cannot_be_the_arena_is_named_and_never_opened(tmp_path, usb_ids):
    usb_ids["ttyUSB0"] = *BRIDGE, "Sonoff Zigbee 3.0 USB Dongle Plus"
    usb_ids["ttyACM0"] = 0x2341, 0x1002
    with Usb(Gadget(), tmp_path / "ttyUSB0") as stick:

        @play()
        async def _(arduino, ear):
            await until(lambda: "ignoring" in arduino.health.facts)
            assert arduino.health.facts["ignoring"] == f"a Zigbee or Z-Wave stick on {stick.path}"
            assert arduino.health.fault is None
            with Usb(Gadget(), tmp_path / "ttyACM0") as uno:
                await until(lambda: arduino.health.fault)
                assert "Uno R4. It has the wrong processor" in str(arduino.health.fault)
            assert (stick.opens, uno.opens) == (0, 0)


@pytest.mark.parametrize(
    ("program", "cure"),
    [
        ("/usr/sbin/ModemManager", "systemctl disable --now ModemManager"),
        ("/sbin/agetty", "systemctl mask --now serial-getty@"),
        ("brltty", "apt remove brltty"),
        ("octoprint", "Close it"),
    ],
)
def test_a_port_that_is_held_with_no_lock_is_not_opened(tmp_path, usb_ids, program, cure):
    with Usb(StandInChip(), tmp_path / "ttyACM0") as usb:
        port = os.open(usb.path, os.O_RDWR | os.O_NOCTTY)
        options = {"executable": "cat", "stdin": subprocess.PIPE, "stdout": port}
        with subprocess.Popen([program], **options) as holder:
            os.close(port)

            @play()
            async def _(arduino, ear):
                await until(lambda: arduino.health.fault)
                assert cure in str(arduino.health.fault)
                assert usb.opens == 1
                holder.stdin.close()
                await lit(usb)
