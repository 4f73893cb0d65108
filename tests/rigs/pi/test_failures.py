"""Hardware that fails is named with its cure, tried again, and never takes the daemon down."""

import fcntl
import re

import pytest

from tests.daemon_process import eventually
from tests.rigs.pi.watching import wake


def fail(rig, how, name):
    path = rig.folder / name
    {"missing": path.unlink, "forbidden": lambda: path.chmod(0), "present": path.touch}[how]()


def mend(rig, how, name):
    path = rig.folder / name
    {"missing": path.touch, "forbidden": lambda: path.chmod(0o600), "present": path.unlink}[how]()


@pytest.mark.parametrize(
    ("model", "leds", "how", "name", "cure"),
    [
        ("4", {}, "missing", "dev/spidev0.0", "SPI is off"),
        ("5", {}, "forbidden", "dev/spidev0.0", "Join the spi group"),
        ("4", {"driver": "ws281x"}, "forbidden", "dev/gpiomem", "Join the gpio group"),
        ("4", {"pin": 18}, "forbidden", "dev/mem", "need root"),
        ("5", {"pin": 18}, "missing", "dev/pio0", "Update the kernel"),
        ("4", {}, "forbidden", "dev/gpiochip0", "Join the gpio group"),
        ("5", {}, "missing", "dev/gpiochip15", "No GPIO chip"),
        ("4", {"driver": "ws281x"}, "present", "broken", "SPI transfer error"),
        ("5", {}, "present", "broken", "Input/output error"),
        ("4", {"driver": "neopixel"}, "present", "broken", "SPI transfer error"),
    ],
)
def test_a_failed_start_is_told_once_and_mends_itself(pi, run, model, leds, how, name, cure):
    rig = pi(model)
    fail(rig, how, name)
    daemon = run(rig, **leds)
    daemon.logged(cure)
    mend(rig, how, name)
    daemon.logged("working again")
    wake(rig)
    assert daemon.stop() == 0
    assert daemon.log.count(cure) == 1
    assert "Traceback" not in daemon.log


@pytest.mark.parametrize("driver", ["ws281x", "neopixel"])
@pytest.mark.parametrize("mended", [False, True])
def test_a_refusal_by_rpi_ws281x_itself_ends_in_no_segfault(pi, run, driver, mended):
    rig = pi()
    fail(rig, "present", "broken")
    daemon = run(rig, driver=driver, pin=18)
    daemon.logged("ws2811_init failed")
    if mended:
        mend(rig, "present", "broken")
        daemon.logged("working again")
    assert daemon.stop() == 0


@pytest.mark.parametrize(
    ("model", "leds"),
    [("4", {"driver": "ws281x"}), ("5", {}), ("4", {"driver": "neopixel"})],
)
def test_leds_that_fail_in_play_and_stay_broken_end_in_no_segfault(pi, run, model, leds):
    rig = pi(model)
    daemon = run(rig, **leds)
    fail(rig, "present", "broken")
    rig.tap(17)
    daemon.logged("The LEDs failed")
    assert daemon.stop() == 0


@pytest.mark.parametrize(
    ("model", "leds", "cure"),
    [
        ("5", {}, "spidev.bufsiz=8192"),
        ("4", {"width": 21, "height": 21}, "spidev.bufsiz=12288"),
        ("4", {"width": 21, "height": 21, "driver": "ws281x"}, "spidev.bufsiz=8192"),
        ("5", {"driver": "ws281x"}, 'Set driver = "auto"'),
        ("3a", {"driver": "ws281x"}, 'Set driver = "auto"'),
        ("3a", {"driver": "neopixel"}, 'Set driver = "auto"'),
        ("4", {"pin": 5}, "GPIO5 cannot drive LEDs"),
    ],
)
def test_what_cannot_work_is_never_sent_and_the_buttons_play_on(pi, run, model, leds, cure):
    rig = pi(model, spi_buffer=4096)
    daemon = run(rig, "[web]\nport = 0", **leds)
    assert cure in daemon.status()["boards"]["forest"]["fault"]
    rig.tap(17)
    eventually(lambda: daemon.status()["boards"]["forest"]["screen"] == "game")
    assert daemon.stop() == 0
    assert not rig.transfers()


def test_a_pin_in_other_hands_leaves_the_other_buttons_working(pi, run):
    rig = pi()
    with (rig.folder / "lines/27").open() as line:
        fcntl.flock(line, fcntl.LOCK_EX)
        daemon = run(rig)
        daemon.logged(re.escape("GPIO27 (header pin 13) is taken"))
        wake(rig)
    daemon.logged("working again")


@pytest.mark.parametrize(
    ("line", "holder"),
    [("dtoverlay=gpio-ir", "dtoverlay=gpio-ir in"), ("", "another program")],
)
def test_a_busy_led_pin_is_named_with_its_holder_and_taken_once_free(pi, run, line, holder):
    rig = pi("5")
    (rig.folder / "boot/firmware").mkdir(parents=True)
    (rig.folder / "boot/firmware/config.txt").write_text(line)
    with (rig.folder / "lines/18").open() as pin:
        fcntl.flock(pin, fcntl.LOCK_EX)
        daemon = run(rig, pin=18)
        daemon.logged(re.escape(f"GPIO18 (header pin 12) is taken by {holder}"))
    daemon.logged("working again")
    wake(rig)
    assert "luxhw doctor" not in daemon.log


@pytest.mark.parametrize(
    ("module", "leds", "cure"),
    [
        ("gpiod", {}, ".[buttons]"),
        ("spidev", {}, ".[spi]"),
        ("rpi_ws281x", {"driver": "ws281x"}, ".[ws281x]"),
        ("_rpi_ws281x", {"driver": "neopixel"}, ".[neopixel]"),
        ("gpiod", {"driver": "neopixel"}, ".[neopixel]"),
    ],
)
def test_a_missing_library_is_named(pi, run, tmp_path, module, leds, cure):
    rig = pi()
    (tmp_path / f"{module}.py").write_text(f"raise ModuleNotFoundError('gone', name={module!r})")
    rig.env["PYTHONPATH"] = str(tmp_path)
    daemon = run(rig, **leds)
    daemon.logged(re.escape(cure))
    assert daemon.stop() == 0
