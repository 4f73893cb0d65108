import errno
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from luxhw.cli import main
from tests.kit.printed import Kit


@pytest.fixture
def kit(tmp_path, monkeypatch):
    """Runs the command in a folder that holds only its config."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "luxhw.toml").write_text("[forest]\nenabled = false\n")

    def run(*words):
        arguments = ["kit", "--config", "luxhw.toml", *words]
        return CliRunner().invoke(main, arguments, catch_exceptions=False)

    return run


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_kit_replaces_an_older_one_and_says_how_to_print_it(kit, tmp_path):
    (tmp_path / "kit.pdf").write_text("old")
    result = kit("--out", "kit.pdf", "--paper", "Letter")
    sheets = Kit((tmp_path / "kit.pdf").read_bytes()).sheets
    assert result.exit_code == 0
    assert f"kit.pdf: {len(sheets)} pages, Letter. Print at actual size" in result.output
    assert sheets[0].width == pytest.approx(215.9)
    assert names(tmp_path) == ["kit.pdf", "luxhw.toml"]


@pytest.mark.parametrize(
    ("out", "says"),
    [
        (".", "is a folder. Name a file"),
        ("nowhere/kit.pdf", "there is no folder"),
        ("luxhw.toml", "is not a PDF. Choose another name"),
        ("k" * 300 + ".pdf", "cannot be written (File name too long)"),
    ],
)
def test_an_output_that_cannot_be_written_is_explained(kit, tmp_path, out, says):
    result = kit("--out", out)
    assert result.exit_code == 1
    assert says in result.output
    assert names(tmp_path) == ["luxhw.toml"]
    assert (tmp_path / "luxhw.toml").read_text().startswith("[forest]")


def test_a_full_disk_leaves_the_older_kit_whole(kit, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    (tmp_path / "kit.pdf").write_text("old")
    result = kit("--out", "kit.pdf")
    assert result.exit_code == 1
    assert "kit.pdf: cannot be written (No space left on device)" in result.output
    assert (tmp_path / "kit.pdf").read_text() == "old"
    assert names(tmp_path) == ["kit.pdf", "luxhw.toml"]


def test_a_bad_config_writes_nothing(kit, tmp_path):
    (tmp_path / "luxhw.toml").write_text("[forest.leds]\npitch_mm = 0\n")
    result = kit("--out", "kit.pdf")
    assert result.exit_code == 1
    assert "luxhw.toml:2: forest.leds.pitch_mm" in result.output
    assert names(tmp_path) == ["luxhw.toml"]


def test_listing_the_commands_does_not_import_the_pdf_library():
    code = "import sys, luxhw.cli.kit; print('reportlab' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
