"""A maker sets up a wrongly wired board on the page, with the real daemon and drivers."""

from types import SimpleNamespace

from playwright.sync_api import expect

from luxhw.config.load import load_config
from luxhw.light.settings import Matrix
from luxhw.light.wiring import pixels_on_wire
from tests.daemon_process import DaemonProcess, eventually
from tests.rigs.pi.watching import BLACK, BLUE, GREEN, RED
from tests.web.maker import colour_seen, looks_like, place_seen
from tests.web.served import OFFLINE
from tests.web.visitor import Visitor, chromium

BUILT = Matrix(width=16, height=16, colour_order="rgb", start="bottom-right", along="columns")
CONFIG = "[forest.leds]\nwidth = 8\nheight = 8\n[arena]\nenabled = false\n[web]\nport = 0"


def test_from_a_wrong_size_wiring_and_buttons_to_a_board_that_plays(pi, tmp_path):
    rig = pi()
    with DaemonProcess(tmp_path, CONFIG, env=rig.env) as daemon, chromium() as browser:
        served = SimpleNamespace(url=f"http://127.0.0.1:{daemon.port}", speed=1)
        maker = Visitor(browser, served, "phone", "forest", expecting=OFFLINE)
        page, heading = maker.page, maker.page.locator(".setup h3")

        def check():
            return daemon.api.get("/api/setup").json()["check"]

        def answered(count):
            """The lights for the next question, once the page asks it."""
            asking = page.locator(".asking")
            eventually(lambda: (check() or {}).get("showing") and len(check()["answers"]) == count)
            expect(asking).to_have_attribute("data-means", " ".join(check()["answers"]))
            assert not maker.spills()
            return rig.wire()

        def tap_at(x, y):
            side = page.locator(".dots").bounding_box()["width"] / BUILT.width
            page.locator(".dots").tap(position={"x": (x + 0.5) * side, "y": (y + 0.5) * side})
            maker.tap("It is there")

        maker.tap(page.get_by_role("button", name="English"))
        maker.tap(page.get_by_label("16×16"))
        maker.tap("Next")

        maker.tap("Start")
        for count in range(4):
            maker.tap(colour_seen(answered(count), BUILT))

        expect(heading).to_contain_text("Look at the matrix")
        maker.tap("Start")
        answered(0)
        maker.tap("Next")
        answered(1)
        tap_at(0, 0)  # a slip
        answered(2)
        maker.tap("Back")
        for count in (1, 2, 3):
            tap_at(*place_seen(answered(count), BUILT))
        assert looks_like(answered(4), BUILT, check()["question"]["pixels"])
        maker.tap("Yes")

        for result in ("Put it right", "Next"):
            expect(heading).to_contain_text("in turn" if result != "Next" else "once more")
            maker.tap("Start")
            for key, pin in (("green", GREEN), ("red", BLUE), ("black", BLACK), ("blue", RED)):
                expect(heading).to_have_text(f"Press {key}.")
                rig.tap(pin)
            maker.tap(result)

        expect(heading).to_contain_text("brightest picture")
        maker.tap("Start")
        expect(heading).to_contain_text("white and steady")
        eventually(lambda: min(rig.wire()))
        rig.sense(degrees=79)
        expect(page.locator(".setup")).to_contain_text("The Pi reached 79 °C under load.")
        eventually(lambda: not any(rig.wire()))
        rig.sense()
        maker.tap("Skip")

        expect(heading).to_contain_text("speaker")
        maker.tap("Skip")
        maker.tap("No")
        with page.expect_download() as kit:
            maker.tap("Download")
        assert kit.value.path().read_bytes().startswith(b"%PDF")
        maker.tap("Next")
        maker.tap(page.locator("dialog .tile", has_text="Lighthouse"))
        expect(page.locator(".table.lesson")).to_be_visible()
        maker.tap("The set-up is not finished")
        maker.tap("Finish")
        eventually(lambda: not daemon.status()["setup_due"])
        assert maker.problems == [] and "Traceback" not in daemon.log

    found = load_config(daemon.config, daemon.state).forest
    assert (pixels_on_wire(found.leds), found.leds.colour_order) == (pixels_on_wire(BUILT), "rgb")
    assert (found.buttons.red, found.buttons.blue) == (BLUE, RED)
    assert daemon.config.read_text() == CONFIG
