from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.daemon_process import eventually
from tests.web.test_page_phone import measure


def test_a_quick_game_is_played_on_a_phone(serve, visit):
    served = serve(speed=1)
    phone = visit(served, "phone")
    phone.tap("Games")
    phone.page.locator('dialog .tile[data-mode="frogs"]').tap()
    expect(phone.prompt).to_contain_text("Who plays?")
    phone.page.locator('.key[data-key="red"]').tap()
    expect(phone.prompt).to_contain_text("Press when the firefly comes")
    assert served.on("forest", lambda board: board.game.players) == ["red"]
    assert not measure(phone.page, "frogs", ".key")


def test_a_parent_hides_a_game_and_allows_the_night_light(served, visit):
    # The board goes by the real time of day, so the night must lie ahead.
    bedtime, morning = (f"{(datetime.now(UTC).hour + later) % 24}:00" for later in (3, 12))
    served.post("limits", bedtime=bedtime, morning=morning, zone="UTC").raise_for_status()
    page = (tablet := visit(served)).page
    expect(page.locator('.tile[data-mode="comets"]')).to_be_attached()
    tablet.tap("Parents")
    page.get_by_role("switch", name="Comets").uncheck()
    expect(page.locator('.tile[data-mode="comets"]')).not_to_be_attached()
    assert served.get("settings")["play.hidden"] == ["comets"]
    page.keyboard.press("Escape")
    tablet.tap("Parents")
    tablet.tap("Time")
    page.get_by_role("switch", name="night light", exact=False).click()
    eventually(lambda: served.get("limits")["night_light"])
