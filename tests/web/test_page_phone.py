"""On every screen, the board and all that a turn needs are in view together.

Each position is opened once, and measured at every size, as it is and with longer words.
Set LUXHW_SCREENSHOTS to a folder to keep a picture of each.
"""

import os
from random import Random

import pytest
from playwright.sync_api import expect

from luxhw.engine.game import Match
from luxhw.engine.rules import CHANCE, Seating
from luxhw.engine.simulate import conclude
from tests.web.served import STILL

SCREENS = [(320, 568), (390, 720), (568, 320), (720, 390), (768, 1024), (1024, 768)]
SEATING = Seating(("human",) * 4, names=("", "Charlotte", "", ""))
MEASURE = """([needed, longer]) => {
  const texts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (longer && walker.nextNode()) texts.push([walker.currentNode, walker.currentNode.data]);
  for (const [node, text] of texts) {
    if (node.parentElement.closest("bdi, h1")) continue;
    node.data = text.replace(/[a-z]{3,}/gi, (w) => w + w.slice(-Math.round(w.length / 3)));
  }
  const faults = [], name = (it) => `${it.className || it.tagName} "${it.textContent}"`;
  const inside = (a, b) => a.left > b.left - 1 && a.right < b.right + 1
    && a.top > b.top - 1 && a.bottom < b.bottom + 1;
  const screen = new DOMRect(0, 0, innerWidth, innerHeight);
  for (const selector of needed) {
    const found = [...document.querySelectorAll(selector)];
    if (!found.length) faults.push(`no ${selector}`);
    for (const it of found) {
      const box = it.getBoundingClientRect();
      if (!box.height || !inside(box, screen)) faults.push(`${name(it)} is off the screen`);
      for (let up = it.parentElement; up; up = up.parentElement)
        if (getComputedStyle(up).overflowY !== "visible"
            && !inside(box, up.getBoundingClientRect()))
          faults.push(`${name(it)} is cut by ${up.className}`);
      if (it.matches("button:not(.cell)") && Math.min(box.width, box.height) < 30)
        faults.push(`${name(it)} is too small for a finger`);
    }
  }
  for (const it of document.querySelectorAll(".who bdi, .actions > button, .top button"))
    if (it.scrollWidth > it.clientWidth + 1) faults.push(`${name(it)} is cut short`);
  for (const it of document.querySelectorAll(".who bdi"))
    if (it.offsetHeight > 1.6 * parseFloat(getComputedStyle(it).fontSize))
      faults.push(`${name(it)} is broken in two`);
  const parts = [...document.querySelectorAll(".top nav, .table > :not(.board), .matrix")];
  for (const [index, one] of parts.entries())
    for (const other of parts.slice(0, index)) {
      const [a, b] = [one, other].map((it) => it.getBoundingClientRect());
      if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
          && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1)
        faults.push(`${one.className} lies on ${other.className}`);
    }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("it scrolls sideways");
  const board = document.querySelector(".sea")?.offsetWidth
    || document.querySelector(".matrix").offsetWidth;
  if (board < 0.5 * Math.min(innerWidth, innerHeight)) faults.push(`the board is ${board} px`);
  for (const [node, text] of texts) node.data = text;
  return faults;
}"""


def measure(page, name, *needed):
    needed, faults = [".top button", ".prompt", ".matrix", *needed], []
    for selector in needed:
        expect(page.locator(selector).first).to_be_attached()
    for width, height in SCREENS:
        page.set_viewport_size({"width": width, "height": height})
        for longer in (False, True):
            found = page.evaluate(MEASURE, [needed, longer])
            faults += [f"{name}, {width}×{height}{', longer' * longer}: {it}" for it in found]
        if folder := os.environ.get("LUXHW_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{width}.jpg")
    page.set_viewport_size({"width": 390, "height": 720})
    return faults


def greedy(state):
    """Light Bringer's shot that earns most at once. Its own computer takes long to think."""
    shots = [action for action in state.legal() if action.startswith("shoot")]
    walks = [action for action in state.legal() if action.startswith("walk")]
    return max(shots, key=lambda it: state.apply(it).earned, default=[*walks, "end"][0])


def play_until(served, board_name, mode_id, wanted, **setup):
    """Puts a position from a game of computers on the board, with people in their seats."""

    def find(board):
        game, rng = next(mode for mode in board.modes if mode.id == mode_id), Random(1)
        for _ in range(20):
            match = Match(game, game.deal(board.context, SEATING) | setup, SEATING, rng)
            while (seat := match.state.to_act) is not None:
                if seat == CHANCE:
                    match.apply(game.chance(match.state, board.context, SEATING))
                elif wanted(match):
                    saved = {"record": match.record(), "seating": SEATING.to_json()}
                    board._take(game, game.resume(board.context, saved))
                    return board.show(None)
                elif buys := [it for it in match.state.legal() if it.startswith("buy")]:
                    match.apply(buys[0])
                elif "end" in match.state.legal():
                    match.apply(greedy(match.state))
                else:
                    match.apply(
                        conclude(game.bot("ordinary", seat, rng).think(match.state.masked()))
                    )
        raise AssertionError("No game came to such a position.")

    def skip_clips(board):
        while clip := board.game.clip:
            served.daemon.runners[board_name]._loop.skip(1)
            served.daemon.runners[board_name].refresh()
            if clip.waits_for:
                board.game.tap(clip.waits_for)

    served.on(board_name, find)
    served.on(board_name, skip_clips)


@pytest.fixture
def served(serve):
    return serve("[play]\nfps = 10", demo=False, speed=STILL)


def test_lighthouse(served, visit):
    visitor, turn = visit(served, "short phone"), (".sea", ".disc", ".actions > *", ".seats li")

    def may_land_on(end):
        def wanted(match):
            race = match.state
            landings = race.landings(race.flipped.number) if race.flipped else {}
            return (race.track.isle if end == "isle" else 0) in landings.values()

        return wanted

    faults = []
    for end in "dock", "isle":  # where a boat comes nearest to the sea's edge
        play_until(served, "forest", "lighthouse", may_land_on(end))
        way = "back" if end == "dock" else "forward"
        expect(visitor.page.locator(f".landing[aria-label^='Sail {way}']")).to_be_attached()
        faults += measure(visitor.page, end, *turn, ".landing")
    play_until(
        served,
        "forest",
        "lighthouse",
        lambda match: len(match.actions) > 8 and not match.state.flipped,
    )
    visitor.my_turn()
    faults += measure(visitor.page, "flip", *turn)
    assert not faults, "\n".join(faults)


def test_luxantis(served, visit):
    visitor, turn = visit(served, "short phone"), (".creature", ".actions > *")
    page = visitor.page

    def crowded(phase):
        return lambda match: (
            match.state.phase == phase
            and len(match.state.castle.creatures) > 3
            and len(match.actions) > 25
        )

    play_until(served, "forest", "luxantis", crowded("move"))
    faults = measure(page, "move", *turn, ".target")
    version = served.view("forest")["version"]
    for target in page.locator(".target").first, page.locator(".target").last:
        visitor.tap(target)  # a wrong tap, and then the right one
        expect(target).to_contain_class("aimed")
    faults += measure(page, "try", *turn, ".target.aimed")
    assert served.view("forest")["version"] == version
    visitor.act("Walk here")
    play_until(served, "forest", "luxantis", crowded("advance"))
    faults += measure(page, "shadow", *turn, ".raise")
    assert not faults, "\n".join(faults)


def test_light_bringer(served, visit):
    visitor = visit(served, "short phone", "arena")
    page, turn = visitor.page, (".card", ".turn", ".seats li", ".actions > *")
    play_until(served, "arena", "lightbringer", lambda match: match.state.placing)
    faults = measure(page, "place", *turn, ".target")
    play_until(
        served,
        "arena",
        "lightbringer",
        lambda match: "play beam N" in match.state.legal(),
        deck=["beam"] * 16,
    )
    visitor.my_turn()
    expect(page.locator(".shelf").last).to_contain_text("'s hand")
    faults += measure(page, "turn", *turn, ".target")
    visitor.tap(visitor.offer("play beam"))
    visitor.tap("Beam right.")
    faults += measure(page, "beam", *turn, ".beam")
    assert not faults, "\n".join(faults)


def test_a_tap_on_novas_preview_plays_the_card(served, visit):
    def lights_something(match):
        previews = match.game.view(match.state)["previews"] if match.state.hand else {}
        return previews.get("play nova", {}).get("paints")

    play_until(
        served,
        "arena",
        "lightbringer",
        lambda it: it.state.running and lights_something(it),
        deck=["nova"] * 16,
    )
    visitor = visit(served, "short phone", "arena")
    visitor.tap(visitor.offer("play nova"))
    box = visitor.page.locator(".preview .won").first.bounding_box()
    with visitor.page.expect_response("**/action") as sent:
        visitor.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    assert (sent.value.request.post_data_json["action"], sent.value.status) == ("play nova", 200)


def test_where_the_keys_are_what_a_turn_needs(served, visit):
    page = visit(served, "short phone").page
    served.post("boards/forest/resume", mode="classic").raise_for_status()
    faults = measure(page, "classic", ".key", ".hedges")
    served.post("boards/forest/lesson", mode="lighthouse").raise_for_status()
    faults += measure(page, "lesson", ".key", ".steps")
    served.on("arena", lambda board: board.open_menu())
    page.evaluate("location.hash = 'arena'")
    faults += measure(page, "menu", ".keypad .key")
    assert not faults, "\n".join(faults)


def test_a_newcomers_first_prompts_lead_to_a_lesson_with_the_games_in_sight(serve, visit):
    served = serve("[play]\nfps = 10", demo=False, new=True)
    visitor = visit(served, "short phone")
    page = visitor.page
    faults = measure(page, "new", ".key", ".controls > .primary")
    for prompt in "Press green to choose a game", "Which game would you like to learn":
        page.wait_for_timeout(900)  # or it would pass for a double tap
        visitor.tap("Green")
        expect(visitor.prompt).to_contain_text(prompt)
        if "choose" in prompt:
            faults += measure(page, "welcome", ".key", ".controls > .primary")
    page.wait_for_timeout(900)
    visitor.tap("Green")
    expect(page.locator(".table.lesson")).to_be_visible()
    assert not faults, "\n".join(faults)
