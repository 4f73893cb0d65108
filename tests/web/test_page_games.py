"""Each game, from its seats to its end, by tapping the page."""

import pytest
from playwright.sync_api import expect

from tests.daemon_process import eventually

SHORT = """
[play]
fps = 10
[luxantis]
die = ["red", "blue", "black", "shadow", "shadow", "shadow"]
[lighthouse]
isle = 8
rock = 4
exact = false
[lightbringer]
rounds = 1
"""
BOTH_SIZES = pytest.mark.parametrize("size", ["phone", "tablet"])


def play_out(visitor, take_turn):
    """Returns the verbs that were tapped."""
    verbs = set()
    while (play := visitor.my_turn())["state"]["winners"] is None:
        verbs.add(take_turn(play))
    served = visitor.served
    eventually(lambda: served.on(visitor.board, lambda board: board.game.clip is None))
    expect(visitor.prompt).to_have_text(served.view(visitor.board)["prompt"])
    expect(visitor.button("Play again")).to_be_visible()
    assert not visitor.spills()
    assert len(served.get("games")["games"]) == 1
    return verbs


@BOTH_SIZES
def test_luxantis(serve, visit, size):
    served = serve(SHORT, speed=300)
    visitor = visit(served, size)
    visitor.start("luxantis", ["Person", "Computer"])

    def take_turn(play):
        if key := play["waits_for"]:
            with visitor.page.expect_response("**/press"):
                visitor.tap("Call the vortex" if key == "black" else f"Show the {key} lights")
            return "press"
        action = served.advice("forest")
        cards = sum(map(len, play["state"]["castle"]))
        assert visitor.page.locator(".creature").count() == cards
        if size == "phone" and action.startswith("move"):
            visitor.tap(visitor.offer(action))  # on small cells, the first tap only tries it
        visitor.act("Stay here" if action == "stay" else visitor.offer(action))
        return action.split()[0]

    assert {"press", "move", "advance"} <= play_out(visitor, take_turn)


def test_luxantis_with_pawns_to_drag(serve, visit):
    served = serve(SHORT, speed=300)
    visitor = visit(served, "desktop")
    page = visitor.page
    served.begin("forest", "pawns", ["human", "human"], difficulty="easy")
    state = served.my_turn("forest")["state"]
    find, pawn = state["legal"][-1], page.locator(".pawn").first
    place = visitor.offer(find).bounding_box()
    pawn.drag_to(visitor.offer(find), force=True, steps=3)
    assert pawn.bounding_box()["x"] == pytest.approx(place["x"], abs=2)
    assert served.my_turn("forest")["state"] == state
    visitor.think()
    visitor.act(pawn)
    assert find not in served.my_turn("forest")["state"]["legal"]
    visitor.act("Undo")
    assert served.my_turn("forest")["state"] == state
    visitor.act("Roll the die")
    while (state := served.my_turn("forest")["state"])["winners"] is None:
        served.act("forest", state["legal"][-1]).raise_for_status()
    expect(visitor.button("Play again")).to_be_visible()
    (game,) = served.get("games")["games"]
    assert served.get(f"games/{game['id']}/steps/{game['steps']}")["state"]["winners"] == [1, 2]


@BOTH_SIZES
def test_lighthouse(serve, visit, size):
    served = serve(SHORT, speed=300)
    visitor = visit(served, size)
    visitor.start("lighthouse", ["Person", "Clever"])

    def take_turn(play):
        action = served.advice("forest")
        if flipped := play["state"]["flipped"]:
            expect(visitor.page.locator(".disc.up b")).to_have_text(str(flipped["number"]))
        visitor.act(f"Sail {action} to field" if flipped else visitor.offer(action))
        return action.split()[0]

    assert {"flip", "forward"} <= play_out(visitor, take_turn)


@BOTH_SIZES
def test_light_bringer(serve, visit, size):
    served = serve(SHORT, speed=300)
    visitor = visit(served, size)
    visitor.start("lightbringer", ["Person", "Computer"])
    visitor.board = "arena"

    def take_turn(play):
        if play["state"]["phase"] == "placing":
            visitor.act("Put avatar 1 on origin 3", "Put avatar 2 on origin 1")
            first, second, third = play["state"]["origins"][0]
            assert visitor.my_turn()["state"]["avatars"][0] == [third, first, second]
            return "place"
        action = served.advice("arena")
        verb, preview = action.split()[0], play["state"]["previews"].get(action)
        target = "End turn" if action == "end" else visitor.offer(action)
        if action.startswith("play beam"):
            visitor.tap(visitor.offer("play beam"))
        if size == "phone" and (verb == "buy" or (verb == "play" and not preview)):
            visitor.tap(target)  # a small card is read first
        if preview and (verb == "play" or preview["encloses"] or preview["kills"]):
            visitor.tap(target)
            shown = len(preview["paints"]) + len(preview["encloses"])
            expect(visitor.page.locator(".preview .won")).to_have_count(shown)
        visitor.act(target)
        return verb

    assert {"place", "walk", "shoot", "end"} <= play_out(visitor, take_turn)


def test_a_beam_is_bought_aimed_previewed_and_played(serve, visit):
    served = serve(SHORT, speed=100)
    served.begin("arena", "lightbringer", ["human", "human"])
    saved = served.on("arena", lambda board: board.game.saved())
    rows = ["a.b.c...", "........", "........", "........", "........", ".....def"]
    saved["record"]["setup"] = {"players": 2, "map": rows, "deck": ["beam"] * 16, "rounds": 2}
    # Two squares of fresh cells pay for the card.
    earning = [
        "shoot 0,1",
        "shoot 1,1",
        "walk 0,1",
        "shoot 0,2",
        "shoot 1,2",
        "walk 0,2",
        "shoot 2,2",
        "end",
        "end",
    ]
    earning += [
        "shoot 2,1",
        "shoot 3,1",
        "walk 2,1",
        "walk 3,1",
        "shoot 4,1",
        "shoot 3,2",
        "shoot 4,2",
        "end",
        "end",
    ]
    saved["record"]["actions"] = ["place 1 2 3"] * 2 + earning
    served.on("arena", lambda board: board.services.store.save_game("lightbringer", saved))
    served.close()
    served = serve(SHORT, speed=100)
    visitor = visit(served, "tablet", "arena")
    visitor.tap("Go on with the game")
    visitor.my_turn()
    visitor.act(visitor.offer("buy beam"))
    visitor.my_turn()
    visitor.tap(visitor.offer("play beam"))
    visitor.tap("Beam right.")
    expect(visitor.page.locator(".prompt")).to_contain_text("lights 3 cells")
    visitor.act("Beam right.")
    assert visitor.my_turn()["state"]["cells"][0].endswith("1111")
