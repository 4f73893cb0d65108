import gc
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

# The longest files start first and the quick folders last, so that no core idles at the end.
FIRST = (
    "tests/cli/test_flash.py",
    "tests/rigs/pi/test_failures.py",
    "tests/rigs/pi/test_run.py",
    "tests/web/test_page.py",
    "tests/web/test_page_games.py",
    "tests/web/test_page_slips.py",
    "tests/web/test_page_truth.py",
)
LAST = ("tests/board/", "tests/config/", "tests/doctor/", "tests/games/", "tests/light/")

# At Python's own threshold, collecting garbage takes a twelfth of a worker's time.
gc.set_threshold(50_000)
# A shell's background job ignores Ctrl-C, and the commands that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
# On many systems /tmp is in RAM, where the daemon rightly warns that nothing is saved.
os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", "/var/tmp")
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.harness")


def pytest_configure(config):
    config.addinivalue_line("markers", "daemon: serves the page, so `make test-quick` skips it")


def pytest_xdist_auto_num_workers(config):
    """`auto` is more than the cores, since many tests wait for a real daemon or browser."""
    return (os.cpu_count() or 1) + (4 if config.option.numprocesses == "auto" else 0)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "serve" in item.fixturenames:
            item.add_marker("daemon")
    items.sort(key=lambda item: (not item.nodeid.startswith(FIRST), item.nodeid.startswith(LAST)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """A worker cannot send a report whose captured log holds bytes that are no text."""
    report = yield
    report.sections = [
        (name, text.encode(errors="replace").decode()) for name, text in report.sections
    ]
    return report


@pytest.fixture
def make_board(tmp_path):
    """Makes a `tests.harness.Hands`, asleep, each with a state folder of its own."""
    from tests.harness import Hands

    made = []

    def make(name, **options):
        made.append(Hands(name, tmp_path / f"state-{len(made)}", **options))
        return made[-1]

    yield make
    for hands in made:
        hands.close()


@pytest.fixture
def forest(make_board):
    return make_board("forest")


@pytest.fixture
def arena(make_board):
    return make_board("arena")
