"""No slip of a finger costs a turn or a game. Those marked BOTH also run in WebKit."""

import pytest

from tests.daemon_process import eventually
from tests.web.served import STILL, TABLET

BOTH = pytest.mark.parametrize("engine", ["chromium", "webkit"])
PEOPLE = ["human", "human"]


def actions(served, board):
    return served.on(board, lambda board: board.game.saved()["record"]["actions"])


def arena(serve, placed=3):
    served = serve("[play]\nfps = 10", speed=100)
    served.begin("arena", "lightbringer", ["human"] * 3)
    for _ in range(placed):
        served.my_turn("arena")
        served.act("arena", "place 1 2 3").raise_for_status()
    served.my_turn("arena")
    return served


def forest(serve, face):
    """Guided Luxantis, with a die that nearly always shows `face`."""
    served = serve(f"[play]\nfps = 10\n[luxantis]\ndie = {[face] * 5 + ['shadow']}", speed=100)
    served.begin("forest", "luxantis", PEOPLE)
    served.my_turn("forest")
    return served


def play_until(served, board, wanted):
    for _ in range(300):
        if wanted(state := served.my_turn(board)["state"]):
            return state
        served.act(board, served.advice(board)).raise_for_status()
    pytest.fail("The game never got there.")


def unfinished(served):
    modes = served.get("boards/forest/modes")["modes"]
    return next(mode["unfinished_id"] for mode in modes if mode["mode"] == "lighthouse")


def lighthouse_under_way(served):
    served.begin("forest", "lighthouse", PEOPLE, names=["Ada"])
    served.my_turn("forest")
    served.act("forest", "flip 2").raise_for_status()
    return unfinished(served)


@BOTH
def test_the_touch_that_wakes_the_board_does_not_land_on_the_game(serve, touch):
    served = forest(serve, "red")
    served.speed = STILL
    served.act("forest", served.advice("forest")).raise_for_status()
    before = actions(served, "forest")
    served.close()
    served = serve(demo=False, speed=STILL)
    finger = touch(served)
    # A key that the page still held would be let go by the daemon after ten seconds.
    finger.run(
        """() => {
          const { send } = WebSocket.prototype;
          window.sent = [];
          WebSocket.prototype.send = function (it) { sent.push(it); send.call(this, it); };
        }"""
    )
    finger.aim("Green")
    finger.run(  # to where Undo will be
        """() => void Object.assign(document.querySelector(".key[data-key=green]").style,
          { position: "fixed", inset: "auto auto 20px 100px", width: "44px", height: "44px" })"""
    )
    finger.down(green := finger.aim("Green"))
    finger.sees(".actions [aria-disabled=false]", "Undo")
    assert finger.run("(at) => document.elementFromPoint(...at).textContent", green) == "Undo"
    finger.up()
    eventually(lambda: '{"type":"up","key":"green"}' in finger.run("() => sent"))
    assert finger.posts() == []
    assert actions(served, "forest") == before


@BOTH
def test_a_touch_that_began_in_another_persons_turn_does_nothing(serve, touch):
    served = arena(serve)
    finger = touch(served, "arena")
    finger.down(finger.aim("End turn"))
    served.act("arena", "end").raise_for_status()
    finger.sees(".prompt", served.my_turn("arena")["seats"][1]["name"])
    finger.up()
    assert finger.posts() == []


@pytest.mark.parametrize(
    ("engine", "gap_ms"), [("chromium", 150), ("chromium", 450), ("chromium", 800), ("webkit", 250)]
)
def test_a_double_tap_ends_one_turn_and_the_next_person_can_end_theirs(serve, touch, gap_ms):
    served = arena(serve)
    finger = touch(served, "arena")
    finger.double_tap("End turn", gap_ms)
    assert finger.posts() == ["action"]
    finger.sees(".prompt", served.my_turn("arena")["seats"][1]["name"])
    finger.tap("End turn")
    eventually(lambda: actions(served, "arena").count("end") == 2)


def test_a_second_tap_that_comes_before_the_new_view_is_a_slip_too(serve, touch):
    served = arena(serve)
    finger = touch(served, "arena")
    end_turn = finger.aim("End turn")
    served.on("arena", lambda _: served.daemon.runners["arena"].watchers.clear())  # no more views
    finger.taps(end_turn)
    finger.down(finger.aim("End turn"), after_ms=300)
    finger.up()
    assert finger.posts() == ["action"]


def test_a_tap_that_is_taken_for_a_slip_is_told_so(serve, touch):
    served = arena(serve)
    finger = touch(served, "arena")
    finger.sees(".say .tip", "Tap a dot to walk")
    finger.double_tap("End turn", 800)
    finger.sees(".say .trouble", "taken for a double tap")


def test_undo_takes_back_a_move_whose_answer_is_still_on_its_way(serve, touch):
    served = arena(serve)
    finger, before = touch(served, "arena"), actions(served, "arena")
    held = []
    finger.page.route("**/action", held.append, times=1)
    undo = finger.run(
        "() => document.querySelector('.actions button').getBoundingClientRect().toJSON()"
    )
    finger.tap("Shoot", ".shot:not(.prize)")
    finger.taps((undo["x"] + 20, undo["y"] + 20))
    eventually(lambda: finger.run("() => 1") and held)
    held[0].continue_()
    eventually(lambda: finger.posts() == ["action"] * 2 and not finger.run("() => unanswered"))
    assert actions(served, "arena") == before
    finger.sees_no(".say .trouble")


def test_a_game_that_starts_while_the_page_is_scrolled_comes_into_view(serve, touch):
    served = serve(speed=100)
    finger = touch(served, "arena")
    finger.aim("", ".tile:last-child")
    assert finger.run("() => scrollY") > 0
    served.begin("arena", "lightbringer", PEOPLE)
    finger.sees(".table.guided")
    assert finger.run("() => scrollY") == 0


def test_enter_pressed_twice_ends_one_turn(serve, touch):
    served = arena(serve)
    finger = touch(served, "arena")
    finger.page.get_by_role("button", name="End turn").focus()
    devtools = finger.page.context.new_cdp_session(finger.page)
    began = finger.run("() => Date.now()") / 1000
    for press in range(2):
        for kind in ("keyDown", "keyUp"):
            event = {"type": kind, "key": "Enter", "text": "\r" * (kind == "keyDown")}
            devtools.send("Input.dispatchKeyEvent", event | {"timestamp": began + press * 0.3})
        finger.sees(".prompt", served.my_turn("arena")["seats"][1]["name"])
    assert finger.posts() == ["action"]


def test_a_double_tap_places_one_seat(serve, touch):
    served = arena(serve, placed=0)
    finger = touch(served, "arena")
    finger.double_tap("Place in order", 400)
    assert finger.posts() == ["action"]


def test_a_double_tap_buys_one_card(serve, touch):
    served = arena(serve)
    state = play_until(served, "arena", lambda it: any("buy" in act for act in it["legal"]))
    card = next(action for action in state["legal"] if "buy" in action)
    finger = touch(served, "arena")
    finger.tap("", f'[data-action="{card}"]')
    finger.sees(".prompt.aimed", state["cards"][card.split()[1]]["text"])
    assert finger.posts() == []
    finger.double_tap("", 400, f'[data-action="{card}"]')
    assert finger.posts() == ["action"]


@BOTH
def test_a_double_tap_on_stay_here_does_not_roll(serve, touch):
    served = forest(serve, "red")
    finger = touch(served)
    finger.aim("", ".target")
    served.speed = STILL
    finger.double_tap("Stay here", 250)
    assert finger.posts() == ["action"]
    finger.sees(".actions", "Roll now")


def test_a_double_tap_at_a_firefly_step_leaves_the_next_person_their_turn(serve, touch):
    served = forest(serve, "blue")
    play_until(served, "forest", lambda state: state["phase"] not in ("move", "advance"))
    finger = touch(served)
    finger.double_tap("Stay here", 500)
    assert finger.posts() == ["action"]


def test_a_double_tap_on_a_column_walks_nobody(serve, touch):
    served = forest(serve, "shadow")
    play_until(served, "forest", lambda state: state["phase"] == "advance")
    finger = touch(served)
    finger.double_tap("Move column", 500)
    assert finger.posts() == ["action"]


@BOTH
def test_a_picture_over_the_forest_hides_its_cells_from_a_tap(serve, touch):
    served = forest(serve, "shadow")
    state = play_until(served, "forest", lambda state: state["phase"] == "advance")
    finger = touch(served)
    served.speed = STILL
    served.act("forest", state["legal"][0]).raise_for_status()

    def covered_but_playable():
        served.on("forest", lambda _: served.daemon.runners["forest"]._loop.skip(0.1))
        return served.view("forest")["play"]["can_act"]

    eventually(covered_but_playable)
    finger.sees("[data-scene] .target")
    box = finger.run("() => document.querySelector('.target').getBoundingClientRect().toJSON()")
    cell = round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)
    finger.taps(cell)
    assert finger.posts() == []
    served.speed = 100
    served.on("forest", lambda _: None)  # sets its timer again
    finger.sees_no("[data-scene]")
    finger.taps(cell)
    if finger.run("() => matchMedia('(pointer: coarse)').matches"):
        finger.tap("Walk here")
    eventually(lambda: finger.posts() == ["action"])


def test_quick_taps_that_are_meant_all_count(serve, touch):
    served = arena(serve)
    finger = touch(served, "arena")
    before = len(actions(served, "arena"))
    for done in range(1, 4):
        finger.down(finger.aim("Shoot", ".shot:not(.prize)"), after_ms=150 if done > 1 else None)
        finger.up()
        assert finger.posts() == ["action"] * done
        eventually(lambda done=done: len(actions(served, "arena")) == before + done)
        finger.sees(".turn", f"Shots {5 - done}")
    served.on("arena", lambda board: board.open_menu())
    finger.sees(".menu")
    view = served.view("arena")
    third = view["items"][(view["items"].index(view["item"]) + 2) % len(view["items"])]
    finger.double_tap("Key 6", 150)
    finger.sees('.menu [aria-current="true"]', third)


@BOTH
def test_a_game_ends_only_when_asked_and_can_be_brought_back(serve, touch):
    served = serve(speed=100)
    game = lighthouse_under_way(served)
    finger = touch(served)
    finger.tap("Games")
    finger.double_tap("Lighthouse", 250)
    finger.tap("", "[placeholder]")
    finger.type("\nBo\n")
    finger.double_tap("Start a new game", 250)
    finger.sees("#sheet-title", "End the game in progress?")
    assert (finger.posts(), unfinished(served)) == ([], game)

    finger.tap("End it")
    finger.sees(".seats", "Bo")
    assert unfinished(served) != game
    for words in ("Games", "Replaced games", "Bring it back", "End it"):
        finger.tap(words)
    finger.sees(".disc.up")
    assert unfinished(served) == game


def test_a_form_from_before_another_device_began_asks_too(serve, touch):
    served = serve(speed=100)
    finger = touch(served, expecting=["409"])
    finger.tap("Lighthouse")
    start = finger.aim("Start a new game")
    # The page hears nothing of the other game until its own is refused.
    stale = served.get("boards/forest/modes")
    finger.page.route("**/forest/modes", lambda route: route.fulfill(json=stale))
    finger.page.route(
        "**/begin", lambda it: (finger.page.unroute("**/forest/modes"), it.continue_())
    )
    game = lighthouse_under_way(served)
    finger.think()
    finger.taps(start)
    finger.sees("#sheet-title", "End the game in progress?")
    finger.tap("Keep it")
    finger.sees("dialog", "A game is in progress.")
    assert (finger.posts(), unfinished(served)) == (["begin"], game)


def pair(home, name):
    """Only this request comes from the tablet: the open page goes on asking meanwhile."""
    body = {"code": home.show_code(), "name": name}
    home.http.post("/api/pair", json=body, headers={"test-client": TABLET}).raise_for_status()


def test_devices_are_removed_one_at_a_time_when_asked_and_renamed(home, touch):
    def names():
        return [device["name"] for device in home.get("devices")["devices"]]

    pair(home, "Hall")
    finger = touch(home)
    finger.tap("Parents")
    finger.tap("Devices")
    finger.sees("dialog", "Hall")
    pair(home, "Attic")
    finger.sees("dialog", "Attic")
    finger.double_tap("Remove", 300)
    finger.sees("#sheet-title", "Remove Hall?")
    assert finger.posts() == []
    finger.double_tap("Remove it", 300)
    finger.sees("#sheet-title", "For parents")
    assert names() == ["Attic"]
    finger.tap("Rename")
    finger.page.get_by_label("Name", exact=True).fill("<b>Loft")
    finger.type("\n")
    finger.sees("dialog li", "<b>Loft")
    assert names() == ["<b>Loft"]
