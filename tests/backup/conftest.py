import signal

import pytest

from tests.backup.family import Family


@pytest.fixture
def family(tmp_path):
    return Family(tmp_path / "family").played()


@pytest.fixture
def fresh(tmp_path):
    return Family(tmp_path / "fresh")


@pytest.fixture(autouse=True)
def commands_leave_signals_alone(monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)
