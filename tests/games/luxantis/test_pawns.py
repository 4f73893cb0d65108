"""Play with real pawns. `python -m tests.games.luxantis.test_pawns` prints its figures."""

from random import Random
from statistics import fmean

import pytest

from luxhw.engine.record import Record, RecordError
from luxhw.engine.rules import Seating
from luxhw.errors import Refused
from luxhw.games.luxantis import colours
from luxhw.games.luxantis.game import Luxantis, Pawns
from luxhw.games.luxantis.maps import forest_for
from luxhw.games.luxantis.pawns import TUMBLE_S
from luxhw.games.luxantis.trail import HEADINGS
from luxhw.testing import VirtualBoard
from tests.games.luxantis.conftest import loaded
from tests.games.luxantis.imagined_pawns import play_with_pawns
from tests.games.luxantis.quests import context
from tests.games.test_spoken import LINES, Listener

FOREST = forest_for(context())
QUICK = "[luxantis]\nvortex_s = 1\nreveal_s = 0.5\n"
WHITE = (255, 255, 255)


def record(*actions, deck=("A", "B", "C", "D", "AC")):
    setup = {"players": 2, "map": list(FOREST.rows), "deck": list(deck), "entry_row": 1}
    return {"format": 1, "game": "pawns", "setup": setup, "actions": ["vortex 0,0 1,0", *actions]}


def sit(*actions, die="red", **setup):
    board = VirtualBoard(config=loaded(die), fps=5)
    board.load(record(*actions, **setup))
    board.press("black")
    board.wait_until(lambda: board.view["can_act"])
    return board


def actions(board):
    return board._board.game.match.actions[1:]


def pick(board, key, cells):
    """Presses when the white light has come to these cells, as a player sees it."""
    board.wait_until(lambda: all(board.pixel(*cell) == WHITE for cell in cells), 40)
    board.press(key)


def find(board, key, letter):
    board.press(key, key)
    pick(board, key, [FOREST.objects[letter]])


def lamps(board):
    return {cell for cell in board.cells() if board.pixel(*cell) == tuple(colours.LAMP)}


@pytest.mark.parametrize("key", HEADINGS)
@pytest.mark.parametrize("how", ["tap", "slow press", "double tap"])
def test_a_plain_turn_is_one_press_of_any_button(key, how):
    board = sit()
    board.hold(key, 1.5 if how == "slow press" else 0.1)
    if how == "double tap":
        board.wait(0.5)
        board.hold(key, 0.1)
    board.wait(TUMBLE_S + 1)
    assert board.cells("red") == {(0, 0), (1, 0)}
    board.wait(5)
    assert actions(board) == ["moved", "roll red"] and board.prompt.startswith("Pink")


@pytest.mark.parametrize("key", HEADINGS)
def test_one_button_tells_of_a_find_and_takes_it_back_with_the_card_that_it_dealt(key):
    board = sit()
    before = board.view["state"]
    find(board, key, "C")
    assert actions(board) == ["find C"]
    assert "The spider wants the key!" in board.view["event"]
    find(board, key, "C")
    assert (actions(board), board.view["state"]) == ([], before)


def test_the_last_find_can_be_taken_back_and_wins_with_the_next_press():
    board = sit(deck=["A"], die="shadow")
    for _ in range(3):
        find(board, "red", "A")
    board.press("red")
    board.wait(TUMBLE_S + 1)
    assert board.view["state"]["winners"] == [1, 2]
    board.press("blue")
    assert board.screen == "menu"


def test_a_search_begun_by_mistake_comes_round_again_and_spends_nothing():
    board = Listener("luxantis", QUICK)
    board.load(record())
    board.press("black")
    board.wait_until(lambda: board.view["can_act"])
    board.press("red", "red")
    board.wait(60)
    assert board.heard.count("Press when your pawn lights up.") == 3
    board.press("red", "red")
    pick(board, "red", FOREST.clearing)
    board.wait(5)
    assert actions(board) == [] and "That was taken back." not in board.heard


def test_a_beaten_creature_is_only_good_news_and_its_side_turns_gold():
    board = Listener("luxantis", QUICK)
    board.load(record(deck=["A", "B"]))
    board.press("black")
    board.wait_until(lambda: board.view["can_act"])
    find(board, "red", "A")
    board.wait(15)
    assert board.heard[-3:] == [
        "The bat is vanquished!",
        "One creature is left.",
        "If you have moved, press to roll. To undo that find, press, and then press again.",
    ]
    red, green, blue = board.pixel(7, 0)
    assert red > green > 3 * blue


def test_the_voice_counts_after_any_find_offers_its_undo_truly_and_tells_the_aim_after_a_restart():
    board = Listener("luxantis", QUICK)
    board.load(record(deck=["AB", "C"]))
    board.press("black")
    board.wait_until(lambda: board.view["can_act"])
    find(board, "red", "A")
    board.wait(8)
    assert "2 creatures are left." in board.heard
    board.press("red", "red")
    assert board.lines[-1] == "Press now to undo that find."
    assert "Press when your pawn lights up." not in board.lines
    board.wait(30)
    board.restart()
    board.heard.clear()
    board.press("green")
    board.wait(5)
    assert any(line.startswith("To win") for line in board.heard)


def test_the_light_waits_under_a_slow_finger():
    board = sit()
    board.press("green", "green")
    board.wait_until(lambda: board.pixel(*FOREST.objects["B"]) == WHITE)
    board.wait(0.8)
    board.hold("green", 1.5)
    assert actions(board) == ["find B"]


def test_the_shadow_goes_to_the_side_pressed_moves_on_with_another_press_and_can_be_taken_back():
    board, south = sit(die="shadow"), [(x, 15) for x in range(6, 10)]
    lit = lamps(board)
    assert len(lit) == 12 and lit <= set(FOREST.hedges)
    board.press("blue")
    board.wait(60)
    board.press("blue")
    assert actions(board)[-1] == "advance 2"
    board.press("blue")
    board.wait(9)
    assert actions(board)[-1] == "advance 3" and lit - lamps(board) == {(8, 15)}
    board.press("blue", "blue")
    pick(board, "blue", south)
    assert actions(board) == ["moved", "roll shadow"]


def test_a_find_covers_new_cards_until_the_teller_has_moved_again():
    def needs(*played):
        state = Record.from_json(record(*played, deck=["AB", "C", "D", "E", "AF"])).last_state()
        return state.castle.columns[1][0].needs

    turn = "moved", "roll red"
    assert needs("find A", *turn, "find C") == "F"
    assert needs("find A", *turn * 3, "find C") == "AF"


@pytest.mark.parametrize("action", ["find E", "find", "find AB", "stay", "move 7,5", "roll red"])
def test_a_record_with_an_action_that_is_not_due_is_refused(action):
    with pytest.raises(RecordError, match="Action 2"):
        Record.from_json(record(action)).last_state()


def test_a_game_is_saved_apart_from_guided_play_and_its_last_lights_come_again():
    board = sit(die="blue")
    board.submit("find B")
    board.press("red")
    board.wait(10)
    board.start("luxantis")
    board.open_menu()
    board.pick("Luxantis with pawns", "Go on")
    board.restart()
    board.press("green")
    assert actions(board) == ["find B", "moved", "roll blue"]
    assert board.prompt.startswith("Here are the last lights once more.")


def test_a_forest_with_too_few_hedges_for_the_lamps_is_refused():
    bare = record()
    bare["setup"]["map"] = ["..ABCDo" + "." * 9] + ["." * 16] * 15
    with pytest.raises(Refused, match="hedges"):
        VirtualBoard().load(bare)


def imagined_game(seed, difficulty):
    return play_with_pawns(Luxantis(), context(seed=seed), Seating(("ordinary",) * 2, difficulty))


def played_on_one_button(seed, key, difficulty="normal"):
    """Plays a whole game by what the lights show. Gives the presses of each turn."""
    match = imagined_game(seed, difficulty)
    setup, told, result = match.setup, match.actions, match.state.phase
    board = VirtualBoard(config=QUICK, fps=4)
    board.load({"game": "pawns", "setup": setup, "actions": []})
    table, turns = board._board.game, [0]
    table.match.script.extend(action for action in told if action.startswith(("roll", "vortex")))
    board.press(key)
    for verb, _, rest in (action.partition(" ") for action in told):
        if verb in ("moved", "find"):
            board.wait_until(lambda: table.deciding and table.state.phase == "move")
        if verb == "moved":
            board.press(key)
            turns[-1] += 1
            turns.append(0)
        elif verb == "find":
            find(board, key, rest)
            turns[-1] += 3
        elif verb == "advance":
            board.wait_until(lambda: table.deciding)
            while table.match.actions[-1] != f"advance {rest}":
                if table.state.phase == "advance" and len(table.state.legal()) == 1:
                    board.wait(0.25)
                else:
                    board.press(key)
                    turns[-2] += 1
            board.wait_until(lambda: not table.clip)
    board.wait_until(lambda: table.shows_ending)
    assert (table.match.actions, table.state.phase) == (told, result)
    return turns[:-1]


@pytest.mark.parametrize(("seed", "key", "level"), [(1, "green", "easy"), (2, "black", "harder")])
def test_a_whole_game_is_played_on_one_button(seed, key, level):
    assert min(played_on_one_button(seed, key, level)) == 1


def test_random_presses_end_a_game_and_every_line_that_is_said_can_be_recorded_ahead():
    board, rng = Listener("luxantis", QUICK), Random(1)
    board.begin("pawns", "human", "human")
    while board.view["state"]["phase"] not in ("won", "lost"):
        board.hold(rng.choice(list(HEADINGS)), rng.choice([0.1, 0.1, 1.5]))
        board.wait(rng.choice([0.3, 1, 2, 6]))
        assert board.now < 5000 and not board.refusal
    assert {"Press when your pawn lights up.", "Pink, your turn."} < set(board.heard) <= LINES


@pytest.mark.parametrize("key", ["green", "red"])
def test_the_lesson_is_passed_on_one_button_and_shows_both_endings(key):
    board, endings = VirtualBoard(config=QUICK, fps=4), set()
    board.start_lesson("pawns")
    while board.screen == "game":
        view = board.view
        endings.add(view["state"]["phase"])
        assert board.now < 1300
        if view["can_act"] and view["lesson"]["step"] in (4, 7):
            find(board, key, view["state"]["legal"][-1][-1])
        elif board.invited:
            board.press(key)
        board.wait(1)
    assert {"lost", "won"} <= endings


def test_the_lessons_die_waits_for_a_find_so_tapping_alone_passes_it():
    board = VirtualBoard(config=QUICK, fps=2)
    board.start_lesson("pawns")
    while board.screen == "game":
        assert board.now < 1400
        board.press("green")
        board.wait(2 if board.view and board.view.get("selection") else 7)


def test_a_forest_with_paths_that_cannot_be_reached_still_has_a_lesson(tmp_path):
    rows = ["..o......A", "#" * 10, *["." * 10] * 4]
    (tmp_path / "wood.txt").write_text("\n".join(rows))
    board = VirtualBoard(config=f'[luxantis]\nmap = "{tmp_path / "wood.txt"}"')
    board.start_lesson("pawns")
    assert board.view["forest"]["rows"] == rows


if __name__ == "__main__":
    presses = [turn for seed in range(10) for turn in played_on_one_button(seed, "red")]
    print(f"{len(presses)} turns, {fmean(presses):.2f} presses a turn")
    print(f"turns of one press: {presses.count(1) / len(presses):.0%}")
    for level in Pawns.difficulties:
        won = fmean(imagined_game(seed, level).state.phase == "won" for seed in range(500))
        print(f"{level}, two players: {won:.0%} won")
