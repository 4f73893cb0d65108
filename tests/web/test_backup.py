"""Backup and restore through the API and the page."""

import time

import httpx
import pytest

from luxhw.backup import STAGING, file, staging
from luxhw.backup.restore import check, restore
from luxhw.store.database import inspect
from luxhw.web import limits
from tests.backup.family import Family
from tests.daemon_process import MOCK, DaemonProcess


@pytest.fixture
def family(tmp_path):
    family = Family(tmp_path / "family").played()
    family.edit("max_milliamps = 1500", "max_milliamps = 4000")
    family.edit("fps = 60", "fps = 30")
    return family


def test_a_backup_during_play_holds_the_last_move_even_if_the_card_does_not(served, monkeypatch):
    served.begin("forest", "lighthouse", ["human", "human"], names=["Zoë", "Bo"])
    served.daemon.store.flush()
    monkeypatch.setattr(served.daemon.store, "_write", lambda: None)
    served.begin("arena", "lightbringer", ["human", "human"])
    answer = served.http.get("/api/backup")
    assert answer.headers["cache-control"] == "no-store"
    backup = file.decode(answer.content)
    assert [game.mode for game in backup.games] == ["lightbringer", "lighthouse"]
    assert backup.head.notes["names.lighthouse"] == ["Zoë", "Bo"]


def test_a_bad_upload_is_refused(served):
    too_long = bytes(file.MAX_BYTES + 1)
    for body, status in (b"[play]", 409), (too_long, 413), (iter([too_long]), 413):
        answer = served.http.post("/api/restore", content=body)
        assert (answer.status_code, "backup" in answer.json()["error"]) == (status, True)
    assert served.daemon.between_runs is None
    assert served.http.get("/api/backup/replaced").status_code == 404


def test_a_slow_upload_need_only_keep_coming(served, monkeypatch):
    data = served.http.get("/api/backup").content
    monkeypatch.setattr(limits, "REQUEST_S", 2)

    def slowly():
        for start in range(0, len(data), step := len(data) // 25):
            time.sleep(0.1)
            yield data[start : start + step]

    with httpx.Client(trust_env=False, timeout=60) as client:
        assert client.post(f"{served.url}/api/restore/check", content=slowly()).json()["games"] == 0


def test_a_backup_that_only_root_can_make_work_is_refused(serve, family):
    family.edit("pin = 10", "pin = 18")
    family.edit("green = 17", "green = 10")
    answer = serve().http.post("/api/restore", content=family.back_up().read_bytes())
    assert (answer.status_code, "sudo luxhw restore" in answer.json()["error"]) == (409, True)


def test_the_daemon_finishes_a_restore_that_was_cut_short(family, tmp_path, monkeypatch):
    family.config.write_text(MOCK)
    out, cut = family.back_up(), Family(tmp_path)
    cut.config = tmp_path / "luxhw.toml"
    monkeypatch.setattr(staging, "settle", lambda folder: None)
    staging_area = cut.state / STAGING
    restore(check(out.read_bytes()).backup, cut.config, cut.state)
    assert staging_area.exists() and not inspect(cut.state).games
    with DaemonProcess(tmp_path, None) as daemon:
        assert daemon.status()["boards"]["forest"]["mode"] == "lighthouse"
    assert not staging_area.exists()
