"""What the page says is true now. Those marked BOTH also run in WebKit."""

from io import BytesIO

import pytest
from PIL import Image, ImageStat

from luxhw.errors import Problem
from luxhw.messages import verbatim
from luxhw.store.card import CardStore
from tests.daemon_process import eventually
from tests.web.served import OFFLINE, STILL

BOTH = pytest.mark.parametrize("engine", ["chromium", "webkit"])
SHORT = "[play]\nfps = 10\n[lighthouse]\nisle = 6\nrock = 3\nexact = false"


@BOTH
def test_a_game_is_played_to_its_end_and_stepped_through(serve, touch):
    served = serve(SHORT, speed=300)
    served.begin("forest", "lighthouse", ["human", "strong"])
    finger = touch(served)
    while served.my_turn("forest")["state"]["winners"] is None:
        action, version = served.advice("forest"), served.view("forest")["version"]
        if action.startswith("flip"):
            finger.tap(f"Flip disc {action[-1]}")
        else:
            finger.tap(f"Sail {action}")
        eventually(lambda version=version: served.view("forest")["version"] != version)
    finger.sees(".actions", "Play again")
    for words in ("Games", "Finished games", "Step through"):
        finger.tap(words)
    finger.sees(".event", "step 0 of")

    # Steps load only after the last tap.
    finger.run(
        """() => {
          const [send, held] = [fetch, new Promise((go) => (window.letThrough = go))];
          window.fetch = (...request) => held.then(() => send(...request));
        }"""
    )
    finger.think()
    finger.taps(finger.aim("Next"), 150, 150)
    finger.run("() => letThrough()")
    finger.sees(".event", "step 3 of")
    finger.reload()
    finger.sees(".event", "step 3 of")
    finger.back()
    finger.sees(".actions", "Play again")


@BOTH
def test_back_closes_a_sheet_and_closing_leaves_no_step_behind(served, touch):
    finger = touch(served)
    finger.tap("Rules")
    finger.sees("dialog[open]")
    finger.back()
    finger.sees_no("dialog[open]")
    for words in ("Games", "Light Bringer", "Start a new game"):
        finger.tap(words)
    finger.sees(".actions", "Place in order")
    place = "() => [location.hash, history.state.depth]"
    eventually(lambda: finger.run(place) == ["#arena", 0])
    finger.run("() => { location.hash = 'forest' }")
    finger.sees(".prompt", "Press green")


def test_the_pages_own_refusal_goes_when_the_persons_turn_comes(serve, touch):
    served = serve(speed=STILL)
    served.begin("forest", "lighthouse", ["ordinary", "human"])
    finger = touch(served)
    finger.page.clock.install()
    finger.page.clock.pause_at("2100-01-01")  # no timer can clear it
    finger.page.locator(".disc").first.dispatch_event("click")
    finger.sees(".say .trouble", "Not yet")
    served.speed = 100
    served.on("forest", lambda _: None)  # sets its timer again
    served.my_turn("forest")
    finger.sees_no(".say .trouble")


def test_settings_show_what_the_daemon_has(served, touch):
    finger = touch(served, expecting=OFFLINE)
    finger.tap("Parents")
    finger.sees(".slider", "30%")
    served.post("settings", key="forest.leds.brightness", value=0.5).raise_for_status()
    finger.sees(".slider", "50%")
    served.close()
    finger.page.get_by_label("Forest brightness").fill("0.9")
    finger.sees("dialog > .trouble", "does not answer")
    finger.sees(".slider", "50%")
    assert finger.page.get_by_label("Forest brightness").input_value() == "0.5"


def test_the_sleep_slider_keeps_its_scale_under_a_finger(served, touch):
    served.post("settings", key="play.sleep_minutes", value=240).raise_for_status()
    finger = touch(served)
    finger.tap("Parents")
    box = finger.page.get_by_label("Sleep after").bounding_box()
    finger.think()
    for share in (0.95, 0.8, 0.7, 0.6, 0.5):
        point = box["x"] + box["width"] * share, box["y"] + box["height"] / 2
        (finger.down if share == 0.95 else finger.slide)(point)
    finger.up()
    eventually(lambda: 110 < served.get("settings")["play.sleep_minutes"] < 130)


def test_brightness_can_be_seen_in_the_demo(serve, touch):
    served = serve(speed=100)
    served.begin("forest", "lighthouse", ["human", "human"])
    served.my_turn("forest")
    served.speed = STILL
    finger = touch(served)

    def level():
        picture = Image.open(BytesIO(finger.page.locator(".field").screenshot()))
        return ImageStat.Stat(picture.convert("L")).mean[0]

    usual = level()
    served.post("settings", key="forest.leds.brightness", value=1).raise_for_status()
    eventually(lambda: level() > usual * 1.2)
    served.post("settings", key="forest.leds.brightness", value=0.05).raise_for_status()
    eventually(lambda: level() < usual * 0.8)


def test_health_follows_the_daemon_down_and_up(serve, touch):
    served = serve()
    finger = touch(served, expecting=OFFLINE)
    finger.tap("Parents")
    finger.tap("Health")
    finger.sees("dialog", "Connected.")
    served.close()
    finger.sees("dialog", "out of reach")
    assert "✓" not in finger.text("dialog")
    served = serve(port=served.port)
    finger.sees("dialog", "Connected.")
    served.post("settings", key="forest.leds.brightness", value=0).raise_for_status()
    finger.sees('dialog [data-level="warning"]', "rightness")


@BOTH
def test_the_main_page_says_when_games_are_not_being_saved(served, touch, monkeypatch):
    finger = touch(served)
    assert finger.text(".warnings") is None
    with monkeypatch.context() as patch:
        patch.setattr(CardStore, "unsaved", Problem(verbatim("The card is full.")))
        finger.tap("Games are not being saved.")
        finger.sees("dialog .finding", "The card is full.")
    served.daemon.warnings["supply"] = Problem(verbatim("The supply dipped."))
    finger.sees(".warnings:not(.urgent)", "The supply dipped.")
    served.daemon.warnings.clear()
    finger.sees_no(".warnings")
