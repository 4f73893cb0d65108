"""Nothing goes over SPI on a core clock that can move: not even a dark frame at the end."""

import os
import shutil
import subprocess
import sys

import pytest

from luxhw.doctor import setup
from luxhw.hardware.pi import coreclock
from luxhw.hardware.pi.model import detect
from tests.daemon_process import eventually
from tests.doctor.imitation import BOOT
from tests.rigs.pi.terminal import Terminal
from tests.rigs.pi.watching import GREEN, wake

MOVING = {"zero2": (250, 400), "3": (250, 400), "3a": (250, 400), "4": (200, 500)}
DARK = """
from luxhw.hardware import settings
from luxhw.hardware.leds import writer
from luxhw.hardware.pi import coreclock, model
coreclock.why_unsafe = lambda pi: None
writer.open_strip(model.require(), settings.Leds()).send(bytes(768))
"""


def fresh_card(pi, model="4"):
    rig = pi(model, core_mhz=MOVING[model])
    shutil.copytree(BOOT, rig.folder / "boot/firmware")
    (rig.folder / "run").mkdir()
    return rig


def test_unguarded_a_dark_frame_would_be_full_white(pi):
    rig = fresh_card(pi)
    subprocess.run([sys.executable, "-c", DARK], env=os.environ | rig.env, check=True)
    assert rig.wire() == b"\xff" * 768


@pytest.mark.parametrize(
    ("model", "driver"),
    [("4", "auto"), ("zero2", "ws281x"), ("3", "neopixel"), ("3a", "auto")],
)
def test_nothing_is_sent_and_the_buttons_play_on(pi, run, model, driver):
    rig = fresh_card(pi, model)
    daemon = run(rig, "[web]\nport = 0", driver=driver)
    fault = daemon.status()["boards"]["forest"]["fault"]
    assert "between {} and {} MHz".format(*MOVING[model]) in fault and "doctor --fix" in fault
    rig.tap(GREEN)
    eventually(lambda: daemon.status()["boards"]["forest"]["screen"] == "game")
    assert daemon.stop() == 0
    assert not rig.transfers()


@pytest.mark.parametrize("command", ["selftest", "calibrate"])
def test_a_clock_that_is_written_but_not_booted_with_stops_the_commands(pi, tmp_path, command):
    rig = fresh_card(pi)
    setup.main([], rig.folder)
    (tmp_path / "ours.toml").write_text("")
    with Terminal(tmp_path, rig.env, command, "--config", tmp_path / "ours.toml") as terminal:
        assert terminal.exit_code() == 1
    assert "could turn full white. Reboot: sudo reboot" in terminal.screen
    assert not rig.transfers()


@pytest.mark.parametrize(("name", "is_watched"), [("4", True), ("3", False), ("5", False)])
def test_a_clock_that_is_unknown_at_the_start_is_watched_as_it_will_be_held(pi, name, is_watched):
    rig = pi(name)
    (rig.folder / "dev/vcio").unlink(missing_ok=True)
    assert coreclock.may_slow(detect(rig.folder)) is is_watched


def test_the_service_goes_by_the_note_that_root_leaves_it(pi, run):
    """Also an upgrade: the clock is held by hand, and the installer's own lines await a reboot."""
    rig = fresh_card(pi, "3")
    (rig.folder / "core_mhz").write_text("400 400")
    setup.main([], rig.folder)
    mailbox = rig.folder / "dev/vcio"
    mailbox.chmod(0)
    daemon = run(rig)
    daemon.logged("not known to have been held")
    assert daemon.stop() == 0 and not rig.transfers()

    mailbox.chmod(0o600)
    before_the_start = [sys.executable, "-I", "-m", "luxhw.hardware.pi.mailbox"]
    subprocess.run(before_the_start, env=os.environ | rig.env, check=True, umask=0o027)
    assert (rig.folder / "run/luxhw-core-clock").stat().st_mode & 0o777 == 0o644
    mailbox.chmod(0)
    run(rig)
    wake(rig)


@pytest.mark.parametrize("mhz", [200, 333, 550])
def test_at_any_held_rate_the_pulses_fit_old_and_new_leds(pi, run, mhz):
    rig = pi(core_mhz=(mhz, mhz))
    run(rig)
    sent = eventually(rig.transfers)[0]
    zero_ns, one_ns = (bits * 1e9 / sent.hertz for bits in (2, 5))
    assert set(sent.data) <= {0, 0b11000000, 0b11111000}
    assert 250 <= zero_ns <= 380 and 650 <= one_ns <= 950
    assert not any(sent.data[: int(280e-6 * sent.hertz / 8)])


def test_pwm_does_not_follow_the_core_clock(pi, run):
    rig = fresh_card(pi)
    run(rig, pin=18)
    wake(rig)
