import pytest

from tests.web.served import Served


@pytest.fixture
def serve(tmp_path, caplog):
    """Starts a `Served`. Whatever a test sends, the daemon must log no error."""
    running = []

    def start(toml="", **options):
        running.append(Served(tmp_path, toml, **options))
        return running[-1]

    yield start
    for served in running:
        served.close()
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelname == "ERROR"] == []


@pytest.fixture
def served(serve):
    return serve()


@pytest.fixture
def home(serve):
    return serve('[web]\nnetwork = "home"\nhosts = ["Games.Example"]')


@pytest.fixture(scope="module")
def browser():
    """Closed after each module, since Playwright keeps an event loop running on this thread."""
    from tests.web.visitor import chromium

    with chromium() as launched:
        yield launched


@pytest.fixture
def visit(browser):
    """Opens the page. A test fails on a console error, such as a request to anywhere else."""
    from tests.web.visitor import Visitor

    visitors = []

    def open_page(served, size="tablet", board="forest", **options):
        served.few_frames = True
        visitors.append(Visitor(browser, served, size, board, **options))
        return visitors[-1]

    yield open_page
    problems = [problem for visitor in visitors for problem in visitor.problems]
    for visitor in visitors:
        visitor.page.context.close()
    assert problems == []


@pytest.fixture(scope="module")
def webkit():
    from tests.web.fingers import webkit

    with webkit() as session:
        yield session


@pytest.fixture
def engine():
    """A test that also runs in WebKit takes this as a parameter."""
    return "chromium"


@pytest.fixture
def touch(request, engine, serve):
    """Opens the page on a phone, and gives a `Finger`."""
    from tests.web.fingers import ChromiumFinger, WebKitFinger

    def open_page(served, board="forest", **options):
        if engine == "chromium":
            visitor = request.getfixturevalue("visit")(served, "short phone", board, **options)
            finger = ChromiumFinger(visitor.page)
        else:
            session, served.few_frames = request.getfixturevalue("webkit"), True
            request.addfinalizer(lambda: session.post("url", json={"url": "about:blank"}))
            finger = WebKitFinger(session, f"{served.url}/#{board}")
        finger.sees(".prompt")
        finger.watch_posts()
        return finger

    return open_page


@pytest.fixture(autouse=True)
def spent_turns_wait(monkeypatch):
    """On a hurried clock, a spent turn would end itself while the test reaches for End turn."""
    monkeypatch.setattr("luxhw.games.lightbringer.table.DONE_S", 1e6)
