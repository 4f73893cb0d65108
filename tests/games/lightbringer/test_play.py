"""At the keypad, through the real board."""

from collections import Counter
from itertools import pairwise, product
from random import Random

import pytest

from luxhw.api import KEYPAD
from luxhw.engine.maps import parse_cell
from luxhw.engine.play import Context
from luxhw.engine.rules import Seating
from luxhw.engine.simulate import conclude
from luxhw.errors import Refused
from luxhw.games.lightbringer.bits import DIRECTIONS, cell_of
from luxhw.games.lightbringer.controls import DIRECTION_KEYS
from luxhw.games.lightbringer.lights import GLORY, INKS, SPARK, teams
from luxhw.light.canvas import Canvas
from luxhw.light.colour import dim
from tests.games.lightbringer.records import GAME, OPEN, RICH, record

RED, BLUE, *_ = teams(False)
ARROWS = {way: key for key, way in DIRECTION_KEYS.items()}
# Seat 1's avatar 2 is due at 0,4 with 8 glory. The market is sprint, beam, lens, pierce.
SHOPPING = record(RICH, "shoot 1,0; end; end")


def load(arena, made):
    arena.load(made)
    settle(arena)


def settle(arena):
    arena.wait_until(lambda: not arena.game.clip)
    arena.wait(0.4)


def played(arena):
    return arena.game.match.actions


def showing(arena, colour):
    """The arena's cells that have this colour now."""
    rules = arena.game.state.arena
    left, top = (16 - rules.width) // 2, (16 - rules.height) // 2
    return {
        (x, y)
        for x in range(rules.width)
        for y in range(rules.height)
        if bytes(arena.pixel(left + x, top + y)) == colour
    }


def ever_showing(arena, colour, seconds=1):
    cells = set()
    for _ in range(int(seconds * 20)):
        cells |= showing(arena, colour)
        arena.wait(0.05)
    return cells


def gauges(arena):
    def count(cells, colour):
        return sum(bytes(arena.pixel(*cell)) == colour for cell in cells)

    side, pale = range(1, 15), teams(False)[arena.game.state.to_act - 1].origin
    return {
        "movement": count([(x, 0) for x in side], pale),
        "shots": count([(x, 15) for x in side], SPARK),
        "glory": count([(0, y) for y in side], GLORY),
        "round": count([(15, y) for y in side], pale),
    }


def key_in(arena, action):
    """Makes any action of a turn by presses alone, as a player would."""

    def browse_to(row, name):
        def found():
            card = arena.game.selection()["card"]
            return card and (card["row"], card["name"]) == (row, name)

        while not found():
            arena.press("D")

    verb, *words = action.split()
    if verb in ("walk", "shoot"):
        (x, y), (to_x, to_y) = cell_of(arena.game.state.spot), parse_cell(words[0])
        distance = max(abs(to_x - x), abs(to_y - y))
        step = (to_x - x) // distance, (to_y - y) // distance
        arrow = next(ARROWS[way] for way in DIRECTIONS if DIRECTIONS[way] == step)
        arena.press(*("CA" if verb == "walk" else "CB" + "C" * (distance - 1)), arrow)
    elif verb == "end":
        arena.press("#")
    else:
        browse_to("market" if verb == "buy" else "hand", words[0])
        arena.press(*(ARROWS[way] for way in words[1:]), "5")
    assert played(arena)[-1] == action and not arena.refusal


def test_every_key_has_its_caption():
    captions = " ".join(str(GAME.captions[key]) for key in KEYPAD)
    assert captions == "↖ ↑ ↗ Walk ← OK → Near ↙ ↓ ↘ Far Undo Score End Cards"


@pytest.mark.parametrize("players", [["human"] * 2, ["ordinary", "human", "strong", "human"]])
def test_a_game_from_the_menu_to_its_end_and_a_new_one(make_board, players):
    arena = make_board("arena", toml="[lightbringer]\nrounds = 4", fps=10)
    arena.start("lightbringer", players)
    adviser, arena.film = GAME.bot("ordinary", 0, Random(1)), []
    while not arena.game.finished:
        state = arena.game.state
        if arena.game.match.bot_to_act:
            arena.wait(0.5)
        elif state.placing:
            arena.press("6", "5", "5")
        else:
            key_in(arena, conclude(adviser.think(state.masked())))
    assert {action.split()[0] for action in played(arena)} >= {"walk", "shoot", "buy", "play"}
    assert "win" in arena.prompt
    arena.wait(12)
    for _, frame in arena.film[10:]:
        # Lights beyond the commonest 16 colours are sent one by one.
        colours = Counter(frame[at : at + 3] for at in range(0, len(frame), 3))
        assert sum(count for _, count in colours.most_common()[16:]) <= 4
    arena.press("5")
    assert arena.screen == "menu"
    arena.start("lightbringer")
    assert arena.game.state.placing


def test_avatars_are_placed_one_at_a_time(arena):
    arena.load(record() | {"actions": []})
    arena.press("8", "5", "*", "8", "5", "8", "5")
    assert played(arena) == ["place 3 2 1"]
    arena.press("A")
    assert "Choose an origin" in arena.refusal
    arena.press("#")
    assert played(arena)[1] == "place 1 2 3"


def test_an_arrow_shoots_the_next_cell_and_then_walks_onto_it(arena):
    arena.load(record())
    arena.press("6", "6", "9", "9")
    assert played(arena)[2:] == ["shoot 1,0", "walk 1,0", "shoot 2,1", "walk 2,1"]


def test_a_and_b_lock_the_arrows_until_5_or_the_next_turn(arena):
    arena.load(record())
    arena.press("A", "6")
    assert arena.refusal == "You can walk only on your own colour."
    arena.press("B", "6", "6")
    assert arena.refusal == "That cell is yours already."
    arena.press("5", "6", "C", "6", "#", "4")
    assert played(arena)[2:] == ["shoot 1,0", "walk 1,0", "shoot 3,0", "end", "shoot 4,0"]
    arena.press("2")
    assert "outside" in arena.refusal


def test_c_reaches_further_only_with_a_lens(arena):
    def distances(presses):
        return [arena.press("C") or arena.game.selection()["distance"] for _ in range(presses)]

    arena.load(SHOPPING)
    assert distances(2) == [2, 2]
    arena.press("D", "D", "D", "5", "5")
    assert played(arena)[-2:] == ["buy lens", "play lens"]
    assert distances(4) == [3, 4, 2, 3]
    arena.press("*")
    assert arena.game.selection()["distance"] == 2


def test_undo_stops_at_a_purchase_and_at_the_end_of_a_turn(arena):
    arena.load(SHOPPING)
    arena.press("6", "D", "5", "5", "6", "*", "*")
    assert played(arena)[-2:] == ["walk 1,4", "buy sprint"] and not arena.refusal
    arena.press("*")
    assert arena.refusal == "A purchase turns up a new card, so it stands."
    arena.press("#", "*")
    assert played(arena)[-1] == "end" and arena.refusal


def test_a_card_shows_its_face_and_then_what_it_would_light(arena):
    load(arena, SHOPPING)
    arena.press("D", "D")
    assert "Beam" in arena.prompt and not showing(arena, RED.territory)
    arena.press("6")
    pink = dim(INKS["beam"], 0.3)  # it is not bought yet
    assert showing(arena, pink) == {(x, 4) for x in (1, 2, 3, 4)}
    arena.press("9")
    assert showing(arena, pink) == {(1, 5)}
    arena.press("*")
    assert arena.game.selection()["card"] is None and played(arena) == SHOPPING["actions"]


def test_the_ring_shows_movement_shots_glory_and_round(arena):
    load(arena, SHOPPING)
    assert gauges(arena) == {"movement": 5, "shots": 5, "glory": 8, "round": 1}
    arena.press("9", "9")
    settle(arena)
    assert gauges(arena) == {"movement": 3, "shots": 4, "glory": 8, "round": 1}
    arena.press(*"####")
    settle(arena)
    assert gauges(arena)["round"] == 2


def test_the_targets_of_the_chosen_shot_shimmer(arena):
    load(arena, record())
    assert ever_showing(arena, SPARK) == {(1, 0), (0, 1), (1, 1)}
    arena.press("C")
    assert ever_showing(arena, SPARK) == {(2, 0), (2, 2), (0, 1)}  # 0,2 is an origin


def test_avatars_wink_their_numbers(arena):
    load(arena, record())
    arena.wait(3 - arena.game.now % 4 + 4)
    arena.press("5")  # or a hint would cover them
    lit = [arena.wait(0.05) or showing(arena, BLUE.avatar) for _ in range(80)]
    winks = [sum((5, y) in a - b for a, b in pairwise(lit)) for y in (0, 2, 4)]
    assert winks == [1, 2, 3]


def test_an_enclosure_sweeps_inwards(arena):
    load(arena, record("a.1111d 1.....1 1.....1 1.....1 b11111e c.....f"))
    arena.press("6")
    order = []
    while arena.game.clip:
        order += showing(arena, b"\xff\xff\xff") - set(order)
        arena.wait(0.05)
    assert set(order[-3:]) == {(2, 2), (3, 2), (4, 2)} and len(order) >= 15


def test_anyone_may_see_the_score_and_the_computer_waits(arena):
    arena.load(record(), ["ordinary", "human"])
    arena.press("0")
    arena.wait(4)
    assert arena.view["shows"] == {"score": True} and len(played(arena)) == 2
    arena.press("0")
    arena.wait(1)
    assert len(played(arena)) > 2
    arena.press("6")
    assert arena.refusal == "It is the computer's turn."


def test_putting_the_score_away_takes_nothing_back(arena):
    arena.load(record())
    arena.press("6", "0", "*")
    assert played(arena)[-1] == "shoot 1,0" and not arena.view["shows"]


@pytest.mark.parametrize("key", KEYPAD)
def test_every_press_changes_the_lights_at_once(arena, key):
    load(arena, record())
    before = arena.frame
    arena.down(key)
    assert arena.frame != before


def test_a_computer_acts_at_a_pace_to_follow(arena):
    arena.load(record(OPEN), ["strong", "human"])
    times = [arena.now]
    while arena.game.match.bot_to_act:
        count = len(played(arena))
        arena.wait_until(lambda count=count: len(played(arena)) > count)
        times.append(arena.now)
    assert min(b - a for a, b in pairwise(times)) >= 0.25 and times[-1] - times[0] < 10


def test_a_restart_resumes_mid_turn_with_undo(arena):
    arena.start("lightbringer")
    arena.press("#", "#", "6", "6", "6")
    before = arena.view["state"]
    arena.restart()
    arena.press("5")
    assert arena.view["state"] == before and before["turn"]["shots"] == 3
    arena.press("*")
    assert arena.view["state"]["turn"]["shots"] == 4


def test_the_page_and_the_keys_share_a_turn(arena):
    arena.load(SHOPPING)
    arena.press("D", "D", "D")
    arena.submit("buy sprint")
    arena.press("5")
    arena.submit("walk 1,4")
    assert played(arena)[-3:] == ["buy sprint", "play sprint", "walk 1,4"]


def test_with_the_colourblind_palette_the_acting_seat_breathes(make_board):
    arena = make_board("arena", toml='[play]\npalette = "colourblind"')
    load(arena, record("a1..2d b....e c....f"))
    seen = [arena.wait(0.2) or (arena.pixel(6, 6), arena.pixel(9, 6)) for _ in range(8)]
    assert len({own for own, _ in seen}) > 3 and len({other for _, other in seen}) == 1


def test_a_larger_matrix_magnifies_the_picture():
    small, large = Canvas(16, 16), Canvas(34, 32)
    for canvas in small, large:
        context = Context(canvas.width, canvas.height, Random(1), [])
        saved = {"record": SHOPPING, "seating": Seating(("human", "human")).to_json()}
        GAME.resume(context, saved).draw(canvas)
    for x, y in product(range(34), range(32)):
        assert large.get(x, y) == small.get((x - 1) // 2, y // 2)


def test_a_saved_game_that_no_longer_fits_says_so(arena):
    with pytest.raises(Refused, match="needs 18×16 lights"):
        arena.load(record("abcdef.........."))


@pytest.mark.parametrize("seed", range(4))
def test_mashing_the_keys_ends_a_game_and_breaks_nothing(make_board, seed):
    arena, rng = make_board("arena", seed=seed), Random(seed)
    arena.load(record(RICH, "shoot 1,0; end", rounds=5))
    while not arena.game.finished:
        arena.press(rng.choice("123456789ABC*0#5DD"))
        arena.wait(rng.choice([0, 0, 0, 0.3, 1.6]))
        assert arena.view["prompt"].endswith(".")
