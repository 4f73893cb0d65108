"""What can be tried without installing. `make test-appliance` runs the installer for real."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests import needs

REPO = Path(__file__).resolve().parents[2]
NOBODY = 65534


@pytest.fixture(scope="module")
def installer():
    """Never as root, so that a mistake in the script cannot change this machine."""
    needs.program("apt-get", "apt")
    needs.program("systemctl", "systemd")
    user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="a clone ", dir="/tmp") as clone:
        for name in ("systemd", "luxhw"):
            shutil.copytree(REPO / name, Path(clone, name), ignore=lambda *_: ["__pycache__"])
        shutil.copy(REPO / "pyproject.toml", clone)
        subprocess.run(["chmod", "-R", "a+rX", clone], check=True)

        def run(*options):
            command = [f"{clone}/systemd/install.sh", *options]
            streams = {"capture_output": True, "text": True, "input": ""}
            return subprocess.run(command, env={"HOME": clone}, **streams, **user)

        yield run


def test_shellcheck_finds_nothing():
    command = [needs.program("shellcheck"), REPO / "systemd/install.sh"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def test_a_dry_run_needs_no_root_and_shows_the_proof_before_the_switch(installer):
    result = installer("--dry-run", "--network=Home")
    assert (result.returncode, result.stderr) == (0, "")
    steps = [
        "python3 -m venv",
        "constraints.txt",
        "luxhw.doctor.libraries",
        'network = "home"',
        "mv -T /opt/luxhw/current.new /opt/luxhw/current",
        "enable luxhw.service",
        "nothing has changed",
    ]
    places = [result.stdout.index(step) for step in steps]
    assert places == sorted(places)


def test_uninstalling_deletes_the_saved_games_only_if_told_to(installer):
    deletion = "rm -rf /var/lib/luxhw /etc/luxhw"
    kept = installer("--dry-run", "--uninstall")
    assert kept.returncode == 0 and "rm -rf /opt/luxhw" in kept.stdout
    assert deletion not in kept.stdout
    assert deletion in installer("--dry-run", "--uninstall", "--purge").stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "sudo"),
        (["--uninstall"], "sudo"),
        (["--dryrun"], "Unknown option: --dryrun"),
        (["--network"], "home or loopback"),
        (["--network", "world"], "home or loopback"),
        (["--purge"], "goes with --uninstall"),
    ],
)
def test_a_mistake_is_told_before_anything_is_done(installer, options, words):
    result = installer(*options)
    assert (result.returncode, result.stdout) == (1, "")
    assert words in result.stderr
