"""Guided play leaves the players in peace: nothing ends by itself, and nothing hides the maze."""

import pytest

from luxhw.errors import Refused
from luxhw.games.luxantis import colours
from luxhw.games.luxantis.guided import THINKING_S, UNDO_PAUSE_S
from luxhw.games.luxantis.pictures import OBJECT_ART
from luxhw.games.luxantis.trail import HEADINGS
from luxhw.light.canvas import Canvas
from tests.games.luxantis.quests import LEFT, TOP, play, press_out, taps_for, until_turn
from tests.games.luxantis.test_guided import actions, blinking, on_map, trail

OPEN = {"map": [".....", ".....", "o....", ".....", "....A"], "deck": ["A"], "players": 1}


def lamps(hands):
    return {cell for cell in hands.cells() if hands.pixel(*cell) == tuple(colours.LAMP)}


def is_orange(pixel):
    return pixel[0] > 90 and 0.3 < pixel[1] / pixel[0] < 0.5 and not pixel[2]


@pytest.mark.parametrize("begun", ["nothing", "a step", "a knock", "the shadow"])
def test_the_goals_stay_in_view_for_an_idle_minute_which_spends_nothing(make_board, begun):
    shadows = '[luxantis]\ndie = ["shadow"]\nvortex_s = 1'
    hands = make_board("forest", toml=shadows, fps=5)
    hands.start("luxantis", difficulty="hard")
    hands.press("black")
    until_turn(hands)
    if begun == "the shadow":
        hands.submit("stay")
        until_turn(hands)
    walks = {"a step": ["green"] * 2, "a knock": ["green"] * 5}
    hands.press(*walks.get(begun, []))
    state, before, in_view = hands.game.state, list(actions(hands)), []
    goals = [state.forest.objects[letter] for letter in state.castle.needs]
    for _ in range(300):
        hands.wait(0.2)
        in_view.append(all(is_orange(hands.pixel(*cell)) for cell in goals))
        if len(in_view) % 10 == 0:  # and no sign passes for an object or a hedge
            assert {cell for cell in hands.cells() if is_orange(hands.pixel(*cell))} == set(goals)
            assert hands.cells("green") <= {*state.forest.hedges, *state.forest.clearing}
    assert sum(in_view) >= 0.98 * len(in_view)
    assert actions(hands) == before


def test_taps_alone_take_every_legal_move(table):
    state = play("vortex", "move 1,2", "roll red", deck=["A", "BD", "E"])
    for action in state.legal():
        press_out(table("move 1,2", "roll red", deck=["A", "BD", "E"]), action)


def test_one_knock_on_a_hedge_ends_nothing_and_the_same_knock_again_stops_there(table):
    hands = table()
    hands.press("red", "red", "black", "green", "black")
    assert (actions(hands), hands.prompt) == (["vortex"], "To stop here, press black.")
    hands.press("black")
    assert actions(hands)[-1] == "move 1,2"


def test_at_a_crossing_two_steps_out_and_back_stay_put(table):
    hands = table("move 1,1", "roll red", **OPEN)
    assert press_out(hands, "stay") == ["green", "black"] * 2


@pytest.mark.parametrize(("last", "back"), [("blue", "red"), ("black", "green")])
def test_the_fifth_step_ends_the_move_and_a_step_back_undoes_it(table, last, back):
    hands = table(**OPEN)
    hands.press("green", "green", "blue", "blue")
    hands.double_tap(last, 0.3)
    assert hands.game.state.phase == "roll"
    hands.press(back)
    assert (actions(hands), trail(hands)) == (["vortex"], [(0, 2)])


def test_a_crossing_one_step_short_of_five_can_still_be_stopped_at(table):
    assert len(press_out(table(**OPEN), "move 3,1")) == 8


def test_a_wanted_object_blinks_while_it_is_in_reach(table):
    hands = table(deck=["AB", "C", "D"])
    hands.press("red", "red", "red", "green")
    assert blinking(hands) == "A"


def test_a_reminder_says_whose_turn_it_is(table):
    assert str(table("stay").game.hint()).startswith("Pink, your turn.")


@pytest.mark.parametrize("key", ["red", "black"])
def test_a_slow_press_is_only_a_step(table, key):
    hands = table(**OPEN)
    hands.press("blue", "blue")
    hands.hold(key, 1.9)
    assert (actions(hands), len(trail(hands))) == (["vortex"], 2 if key == "red" else 4)


def test_stay_on_the_page_stops_where_the_buttons_have_walked(table):
    hands = table()
    hands.press("red", "red", "red")
    hands.submit("stay")
    assert actions(hands)[-1] == "move 0,2"


def test_a_step_back_undoes_a_move_until_the_roll(table):
    hands = table()
    press_out(hands, "move 3,1")
    hands.wait(UNDO_PAUSE_S - 0.5)
    hands.press("black")
    assert (actions(hands), trail(hands)) == (["vortex"], [(3, 2)])


def test_a_child_who_goes_on_pressing_red_does_not_undo_the_move(table):
    hands = table()
    hands.press(*["red"] * 7)
    assert actions(hands)[1] == "move 0,2"


def test_the_paths_in_reach_glow_and_shrink_with_each_step(table):
    hands = table(**OPEN)
    hands.press("blue", "blue", "blue", "blue")
    lit = {cell for cell in hands.cells() if hands.pixel(*cell) == tuple(colours.REACH)}
    assert {(x - 5, y - 5) for x, y in lit} == {(4, 1), (4, 3)}


def test_at_the_brisk_pace_a_move_ends_by_itself(table):
    hands = table()
    hands.game.context.brisk = True
    hands.press("red", "red")
    hands.wait(THINKING_S - 0.5)
    assert actions(hands) == ["vortex"]
    hands.wait(0.6)
    assert actions(hands)[-1] == "move 1,2"


def test_a_late_tap_for_a_blue_step_does_not_spend_the_same_players_move(table):
    hands = table(die="blue", players=1)
    hands.game.context.brisk = True
    hands.submit("move 0,2")
    until_turn(hands)
    hands.press("red")  # a knock on the edge, which starts the countdown to stay
    hands.wait_until(lambda: actions(hands)[-1] == "stay")
    with pytest.raises(Refused, match="had just ended"):
        hands.submit("stay")
    hands.wait(2.1)
    hands.submit("move 0,1")
    assert actions(hands)[-3:] == ["roll blue", "stay", "move 0,1"]


@pytest.mark.parametrize(("column", "key"), list(enumerate(HEADINGS, 1)))
def test_a_button_puts_out_a_lamp_on_its_own_side(table, column, key):
    hands = table("stay", die="shadow")
    hands.press(key)
    until_turn(hands)
    (x, y), (dx, dy) = min(lamps(table()) - lamps(hands)), HEADINGS[key]
    assert (len(lamps(hands)), actions(hands)[-1]) == (11, f"advance {column}")
    assert (x - LEFT - 3) * dx + (y - TOP - 2) * dy >= 2


@pytest.mark.parametrize("shadows", [0, 2, 3])
def test_the_castle_is_red_only_when_the_next_shadow_would_take_it(table, shadows):
    hands = table(*["stay", "roll shadow", "advance 1"] * shadows, deck=["A"])
    assert len(lamps(hands)) == 3 - shadows
    hands.down("blue")
    hands.wait(2.5)
    assert ((0, 1) in hands.cells("red")) == (shadows == 3)


def test_a_find_shows_its_picture_and_the_voice_names_it_and_the_creatures(table):
    hands = table(deck=["A", "B", "C", "D", "AC"])
    press_out(hands, "move 0,0")
    key, heard, frames = Canvas(16, 16), [], []
    OBJECT_ART["A"].draw_centred(key)
    while hands.game.clip:
        heard += [line for line in hands.page["spoken"] if line not in heard]
        frames.append(hands.frame)
        hands.wait(0.25)
    assert key.frame() in frames
    assert heard == [
        "You have found the key!",
        "The bat is vanquished!",
        "4 creatures are left.",
        "Here comes a new creature!",
        "The spider wants the key and the crown!",
    ]


@pytest.mark.parametrize("die", ["red", "black"])
def test_a_restart_repeats_the_last_lights_says_so_and_catches_nobody_again(table, die):
    hands = table("move 5,2", "roll black", "vortex 5,2") if die == "black" else None
    hands = hands or table("move 5,2", "roll red", red="5,2")
    before = list(actions(hands))
    hands.restart()
    hands.press("green")
    hands.wait(2)
    assert hands.prompt.startswith("Here are the last lights once more.")
    hands.press(die)
    hands.wait(1)
    assert on_map(hands.cells("red")) == {(5, 2)}
    until_turn(hands)
    assert actions(hands) == before and "caught" not in hands.cues


def lesson_at(make_board, number):
    """The guided lesson, at this step."""
    hands = make_board("forest", toml="[luxantis]\nvortex_s = 1\nreveal_s = 0.5", fps=2)
    steps = hands.find_mode("luxantis").lesson(hands.board.context)
    mode = type("OneStep", (type(hands.find_mode("luxantis")),), {})()
    mode.lesson = lambda context: steps[number - 1 : number] * 2
    hands.board.teach(mode)
    hands.refresh()
    return hands


def follow(hands, moves):
    """Makes these moves by taps, and gives what the lesson then says."""
    lesson, moves = hands.game, list(moves)
    seat = type("Seat", (), {"game": lesson.table})
    began = lesson.table
    while lesson.table is began:
        said = hands.prompt
        if key := hands.view["waits_for"]:
            hands.press(key)
        elif hands.view["can_act"] and moves and not began.clip:
            hands.press(*taps_for(seat, moves.pop(0)))
        else:
            hands.wait(0.5)
        assert not hands.refusal
    return said


BLUE = ["5,5", "6,5", "7,5", "4,5", "4,4", "5,3", "6,3", "4,2", "4,1", "3,1", "2,1"]


@pytest.mark.parametrize(
    ("number", "move"),
    [
        (1, "move 7,3"),
        (2, "move 2,2"),
        *((3, f"move {cell}") for cell in BLUE),
    ],
)
def test_the_lesson_praises_every_move_that_a_step_asks_for(make_board, number, move):
    assert follow(lesson_at(make_board, number), [move]) == "Well done!"


def test_the_lesson_shows_a_defeat_and_a_victory(make_board):
    hands = lesson_at(make_board, 6)
    table = hands.game.table
    follow(hands, [])
    assert table.state.phase == "lost"
    assert "you have won" in follow(lesson_at(make_board, 7), ["move 8,5"])
