import json

import pytest
from click.testing import CliRunner

from luxhw.cli import doctor, main
from luxhw.errors import LuxError
from tests.doctor.imitation import running


@pytest.fixture
def luxhw_doctor(pi, monkeypatch):
    def invoke(*options, status=None):
        def ask(*_, **__):
            if status is None:
                raise LuxError("No luxhw answers.")
            return status

        monkeypatch.setattr(doctor, "ROOT", pi.root)
        monkeypatch.setattr(doctor, "ask", ask)
        places = ["--config", pi.root / "etc/luxhw/luxhw.toml", "--state-dir", pi.state_dir]
        return CliRunner().invoke(main, ["doctor", *map(str, places), *options])

    return invoke


def test_a_healthy_pi_exits_with_0(luxhw_doctor):
    result = luxhw_doctor(status=running())
    assert result.exit_code == 0
    assert "All is well" in result.output


def test_a_warning_exits_with_0_and_a_fault_with_1(pi, luxhw_doctor):
    pi.write("sys/class/hwmon/hwmon1/in0_lcrit_alarm", "1")
    assert luxhw_doctor(status=running()).exit_code == 0
    result = luxhw_doctor("--json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"]) == (1, False)
    assert report["findings"][-1] == {
        "check": "service",
        "level": "fault",
        "message": "The service is stopped.",
        "cure": "Run: sudo systemctl start luxhw",
    }


def test_a_demo_is_not_taken_for_the_service(luxhw_doctor):
    assert "The service is stopped" in luxhw_doctor(status=running() | {"demo": True}).output


def test_fix_edits_the_boot_files_and_asks_for_a_reboot(pi, luxhw_doctor):
    pi.write("boot/firmware/config.txt", "")
    assert luxhw_doctor(status=running()).exit_code == 1
    result = luxhw_doctor("--fix", "--json", status=running())
    assert "+ core_freq=500" in result.stderr
    assert [f["check"] for f in json.loads(result.stdout)["findings"] if f["cure"]] == ["reboot"]


def test_fix_touches_nothing_for_a_broken_config(pi, luxhw_doctor):
    pi.write("boot/firmware/config.txt", "")
    pi.configure("forest.leds.pin = 99")
    result = luxhw_doctor("--fix")
    assert result.exit_code == 1 and "luxhw.toml:1" in result.stderr
    assert pi.read("boot/firmware/config.txt") == ""
