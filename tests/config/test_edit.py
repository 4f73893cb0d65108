import errno
import os

import pytest

from luxhw.config.edit import write_settings
from luxhw.config.load import load_config
from luxhw.errors import LuxError

OURS = '# Zoë’s board\n[forest.leds]\nalong = "rows"  # a guess\n\n[web]\nenabled = True\n'


@pytest.mark.parametrize(
    "saved",
    [
        OURS.encode(),
        OURS.encode("cp1252"),
        OURS.replace("\n", "\r\n").encode("utf-16"),
        b"",
        b"forest.leds.width = 16",
        b"[forest]\nleds = { width = 16 }",
        b"forest = { enabled = true }",
        b"[forest.buttons]\nred = 5\n[web]\nport = 1\n[forest.leds]\npanel_width = 8",
    ],
)
def test_settings_are_written_into_any_shape_of_config(tmp_path, saved):
    path = tmp_path / "luxhw.toml"
    path.write_bytes(saved)
    write_settings(
        path, "forest.leds", {"along": "columns", "gamma": 2.0, "panel_width": None}, tmp_path
    )
    leds = load_config(path).forest.leds
    assert (leds.along, leds.gamma, leds.panel_width) == ("columns", 2.0, None)
    assert (b"\r" in path.read_bytes()) == (b"\r" in saved)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_an_edit_changes_no_other_byte(tmp_path, encoding, line_end):
    text = OURS.replace("a guess", "für\u00a016×16").replace(" = True", " =\u00a0True")
    path = tmp_path / "luxhw.toml"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    write_settings(path, "forest.leds", {"along": "columns"}, tmp_path)
    text = text.replace("rows", "columns")
    assert path.read_bytes() == text.replace("\n", line_end).encode(encoding)


def test_comments_permissions_and_links_are_kept(tmp_path):
    real, link = tmp_path / "real.toml", tmp_path / "luxhw.toml"
    real.write_text(OURS)
    real.chmod(0o640)
    link.symlink_to(real)
    write_settings(link, "forest.leds", {"along": "columns"}, tmp_path)
    assert real.read_text() == OURS.replace("rows", "columns")
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)


def test_a_full_card_leaves_the_file_whole_and_tells_the_settings(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "luxhw.toml"
    path.write_text(OURS)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(LuxError, match='along = "columns"'):
        write_settings(path, "forest.leds", {"along": "columns"}, tmp_path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (OURS, [path])
