import re
import subprocess
import sys

import pytest

from luxhw import assets
from luxhw.doctor.permissions import SERVICE_GROUPS
from luxhw.hardware.arduino import ports
from tests import needs

SYSTEMD = assets.folder("systemd")
UNITS = [unit.name for unit in SYSTEMD.glob("luxhw*") if unit.suffix not in ("", ".conf")]
PROGRAM = r"(/opt/luxhw/current/bin|/usr/sbin)/\w+"


@pytest.fixture
def units(tmp_path):
    """Copies that start a program which exists here, or systemd would reject them."""
    for name in UNITS:
        text = (SYSTEMD / name).read_text()
        (tmp_path / name).write_text(re.sub(PROGRAM, sys.executable, text))
    return tmp_path


def analyze(*arguments):
    command = [needs.program("systemd-analyze", "systemd"), "--man=no", *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def verify(folder):
    return analyze("verify", "--recursive-errors=no", *(folder / name for name in UNITS))


def service():
    """A key's repeated lines are joined, as systemd joins those of a list."""
    unit = {}
    for key, value in re.findall(r"(?m)^(\w+)=(.*)$", (SYSTEMD / "luxhw.service").read_text()):
        unit[key] = f"{unit[key]} {value}" if key in unit else value
    return unit


def test_systemd_accepts_the_units_and_the_drop_ins(units):
    (units / "luxhw.service.d").mkdir()
    for drop_in in SYSTEMD.glob("*.conf"):
        (units / "luxhw.service.d" / drop_in.name).write_text(drop_in.read_text())
    result = verify(units)
    assert result.returncode == 0 and "luxhw" not in result.stderr, result.stderr


def test_a_misspelt_key_would_be_caught(units):
    with (units / "luxhw.service").open("a") as unit:
        unit.write("[Service]\nWatchdogSecs=1\n")
    assert verify(units).returncode != 0


def test_the_sandbox_scores_3_or_better(units):
    result = analyze("security", "--offline=true", "--threshold=30", units / "luxhw.service")
    assert result.returncode == 0, result.stdout


def test_it_is_watched_never_gives_up_and_is_not_root():
    unit = service()
    wanted = {"Type": "notify", "Restart": "always", "StartLimitIntervalSec": "0", "User": "luxhw"}
    assert wanted.items() <= unit.items()
    assert int(unit["WatchdogSec"]) >= 10
    assert unit["RuntimeDirectory"] == "luxhw"
    assert not any("network" in unit.get(key, "") for key in ("After", "Wants", "Requires"))
    assert {unit["Group"], *unit["SupplementaryGroups"].split()} == set(SERVICE_GROUPS)


def test_nothing_in_the_sandbox_hides_the_hardware():
    hiding = {"DeviceAllow", "DevicePolicy", "PrivateDevices", "ProcSubset", "ProtectClock"}
    assert not hiding & set(service())


def test_modem_manager_is_kept_off_every_bridge_that_luxhw_probes():
    rules = (SYSTEMD / "70-luxhw.rules").read_text()
    for vendor, product in ports.BRIDGES:
        assert re.search(f'"{vendor:04x}".*{product:04x}.*ID_MM_DEVICE_IGNORE', rules)
