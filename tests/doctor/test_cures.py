"""A pin's holder is named, and no cure sends the owner back to where they were."""

import json

import pytest
from click.testing import CliRunner

from luxhw.cli import doctor, main
from luxhw.doctor import forest, setup
from luxhw.doctor.finding import fault
from luxhw.errors import Problem
from luxhw.hardware import cures
from luxhw.hardware.cures import FIX, FIX_AND_REBOOT, FOR_THE_DOCTOR
from luxhw.messages import verbatim
from tests.doctor.imitation import Imitation, running, working_pi

DOWN = running(forest={"connected": False})


def fix(pi, monkeypatch):
    monkeypatch.setattr(doctor, "ROOT", pi.root)
    monkeypatch.setattr(doctor, "daemon_status", lambda _: DOWN)
    places = ["--config", pi.root / "etc/luxhw/luxhw.toml", "--state-dir", pi.state_dir]
    result = CliRunner().invoke(main, ["doctor", "--fix", "--json", *map(str, places)])
    assert not [f for f in json.loads(result.stdout)["findings"] if "--fix" in (f["cure"] or "")]
    return result.stderr


@pytest.mark.parametrize(
    ("line", "pin"),
    [
        ("dtoverlay=hifiberry-dac", "GPIO18 (header pin 12)"),
        ("dtoverlay=max98357a,no-sdmode", "GPIO18"),
        ("dtparam=i2s=on", "GPIO18"),
        ("dtoverlay=pwm-2chan", "GPIO18"),
        ("dtoverlay=gpio-ir", "GPIO18"),
        ("dtoverlay=spi1-1cs", "GPIO18"),
        ("dtoverlay=w1-gpio,gpiopin=18", "GPIO18"),
        ("dtoverlay=ws2812-pio,gpio=18,num_leds=60", "GPIO18"),
        ("dtoverlay=never-heard-of,reset_pin=18", "GPIO18"),
        ("dtoverlay=gpio-ir,gpio_pin=17", "GPIO17"),
        ("dtoverlay=i2c-gpio", "GPIO23"),
        ("dtoverlay=gpio-key,gpio=17", "GPIO17"),
        ("dtoverlay=goodix", "GPIO17"),
        ("dtoverlay=rotary-encoder,pin_a=18", "GPIO18"),
    ],
)
def test_the_pin_its_holder_and_the_cure_are_named(tmp_path, monkeypatch, line, pin):
    pi = working_pi(tmp_path, "5", "forest.leds.pin = 18")
    pi.append(setup.BOOT_CONFIG, f"{line}\n")
    told = pi.complaints(DOWN)
    assert list(told) == ["pins"]
    assert told["pins"].startswith(f"fault: {pin}") and f"taken by {line} in" in told["pins"]
    assert "-> Remove that line and reboot. Or move the wire" in told["pins"]
    assert pi.complaints(running())["pins"].startswith("warning")
    assert f"--fix could not mend this: {pin}" in fix(pi, monkeypatch)


@pytest.mark.parametrize(
    "lines",
    [
        "#dtoverlay=pwm",
        "[pi4]\ndtoverlay=pwm",
        "dtoverlay=pwm,pin=12,func=4",
        "dtparam=i2s=on\ndtparam=i2s=off",
        "dtoverlay=gpio-fan,temp=18",
        "dtoverlay=gpio-ir\ndtparam=gpio_pin=26",
    ],
)
def test_a_line_that_leaves_the_pin_alone_is_not_blamed(tmp_path, lines):
    pi = working_pi(tmp_path, "5", "forest.leds.pin = 18")
    pi.append(setup.BOOT_CONFIG, lines)
    assert pi.complaints(DOWN) == {}


def test_a_line_that_a_later_one_overrules_is_not_blamed(tmp_path):
    pi = working_pi(tmp_path, "5", "forest.leds.pin = 18")
    pi.append(setup.BOOT_CONFIG, "dtparam=i2s=off\ndtparam=i2s=on\n")
    assert "taken by dtparam=i2s=on in" in pi.complaints(DOWN)["pins"]


def test_a_pin_that_an_overlay_has_moved_away_from_is_free(tmp_path):
    pi = working_pi(tmp_path, "5", "forest.buttons.green = 3")
    pi.append(setup.BOOT_CONFIG, "dtoverlay=gpio-key,gpio=26\n")
    assert pi.complaints(DOWN) == {}


def test_an_overlay_that_has_the_spi_bus_is_named(pi):
    pi.append(setup.BOOT_CONFIG, "dtoverlay=mcp2515-can0,interrupt=25\n")
    pi.remove("dev/spidev0.0")
    assert "GPIO10 (header pin 19) is taken by dtoverlay=mcp2515" in pi.complaints(DOWN)["spi"]


@pytest.mark.parametrize(
    "said",
    [
        cures.describe_failure("LEDs", OSError(5, "Broken")),
        Problem(verbatim("It moves."), FIX_AND_REBOOT, FOR_THE_DOCTOR),
    ],
)
def test_the_doctor_sends_nobody_to_the_doctor(pi, said):
    told = pi.complaints(running(forest={"connected": False, "fault": said}))["forest"]
    assert "doctor" not in told and "journalctl" in told


def test_with_no_boot_files_to_edit_the_cure_is_by_hand(tmp_path, monkeypatch):
    pi = Imitation(tmp_path)
    pi.configure("")
    pi.remove(setup.BOOT_CONFIG)
    told = pi.complaints()
    assert "Add dtparam=spi=on" in told["spi"] and "core_freq_min=500" in told["core-clock"]
    assert "could not mend this: SPI is off" in fix(pi, monkeypatch)


def test_a_fault_that_outlasts_fix_is_not_sent_back_to_it(pi, monkeypatch):
    monkeypatch.setattr(doctor, "examine", lambda *_: [fault("It is stubborn.", FIX)])
    assert "could not mend this: It is stubborn" in fix(pi, monkeypatch)


def test_a_reboot_that_did_not_help_is_not_the_only_cure(pi):
    pi.write("run/luxhw-core-clock", "200 500")
    pi.write("sys/module/spidev/parameters/bufsiz", "2048")
    told = pi.complaints(DOWN)
    assert "move the LEDs to GPIO21" in told["core-clock"]
    assert "other boot files" in told["spi-buffer"]


def test_a_pi_4_that_drives_4k_is_held_at_550(tmp_path, monkeypatch):
    pi = working_pi(tmp_path)
    pi.append(setup.BOOT_CONFIG, "hdmi_enable_4kp60=1\n")
    assert "between 500 and 550" in pi.complaints(running())["core-clock"]
    assert "could not" not in fix(pi, monkeypatch)
    pi.reboot()
    assert "It is held at 550 MHz." in [finding.message for finding in pi.examine(running())]


def test_a_board_that_plays_on_with_ws281x_is_told_how_to_get_spi(pi, monkeypatch):
    pi.write(setup.CMDLINE, "rootwait")
    pi.write("sys/module/spidev/parameters/bufsiz", "4096")
    told = pi.complaints(running())
    assert list(told) == ["spi-buffer"] and told["spi-buffer"].startswith("warning")
    fix(pi, monkeypatch)
    pi.reboot()
    assert pi.complaints(running()) == {}
    for module in ("luxhw.hardware.pi.model", forest.__name__):
        monkeypatch.setattr(f"{module}.find_spec", lambda name: name != "spidev")
    assert pi.complaints(running())["driver"].startswith("warning: The spi driver's library")
