"""A game is playable on the page whatever becomes of its panel."""

import pytest
from playwright.sync_api import expect

from tests.web.test_page_games import SHORT, play_out


@pytest.mark.parametrize(
    ("address", "body"),
    [
        ("panels.json", "[]"),
        ("lighthouse.js", "throw new Error('broken panel');"),
        ("lighthouse.js", "export default { side() { throw new Error('broken panel'); } };"),
    ],
    ids=["none", "fails to load", "throws"],
)
def test_the_plain_panel_stands_in(serve, visit, address, body):
    served = serve(SHORT, speed=300, demo=False)
    served.begin("forest", "lighthouse", ["human", "strong"])
    visitor = visit(served, "phone", expecting=["broken panel"])
    page = visitor.page
    expect(page.locator(".sea")).to_be_visible()
    page.route(f"**/{address}", lambda it: it.fulfill(body=body, content_type="text/javascript"))
    page.reload()
    expect(page.locator(".diamond")).to_be_visible()
    expect(page.locator(".seats li")).to_have_count(2)
    expect(page.locator(".sea")).to_have_count(0)
    for _ in ("flip", "sail"):
        visitor.my_turn()
        visitor.act(served.advice("forest"))
    if address == "panels.json":  # it is the same panel each time, so one whole game will do
        play_out(visitor, lambda play: visitor.act(served.advice("forest")))


def test_only_a_games_page_folder_is_served(served):
    for panel in served.http.get("/page/panels.json").json():
        assert (
            served.http.get(panel["script"]).headers["content-type"].startswith("text/javascript")
        )
        assert served.http.get(panel["style"]).headers["content-type"].startswith("text/css")
    for path in "lighthouse/game.py", "lighthouse/..%2Fgame.py", "lighthouse/luxantis.js", "x/x.js":
        assert served.http.get(f"/games/{path}").status_code == 404
