"""The adventure. Its balance is judged at length in tests/soak/test_adventure_balance.py."""

from random import Random

import pytest

from luxhw.engine.installed import find_game
from luxhw.engine.record import Record, RecordError
from luxhw.engine.rules import Seating
from luxhw.engine.simulate import play_out
from luxhw.errors import Refused
from luxhw.games.luxantis import colours
from luxhw.games.luxantis.adventure import pictures
from luxhw.games.luxantis.adventure.chapters import ALL_STARS, CHAPTERS
from luxhw.games.luxantis.forest import CLEARING
from luxhw.games.luxantis.maps import forest_for
from tests.games.luxantis.imagined_pawns import play_with_pawns
from tests.games.luxantis.quests import context
from tests.games.test_spoken import LINES, Listener
from tests.soak.test_adventure_balance import judge

GAME, FOREST = find_game("adventure"), forest_for(context())
QUICK = "[luxantis]\nvortex_s = 1\nreveal_s = 1\n"
SWIFT, BRAMBLES, WISP, UNICORN, FOG, SNOW, WOLF, DRAGON = 2, 3, 5, 6, 7, 8, 9, 12
# Paths within a move of the clearing. The first fog lies on the north.
NORTH, SOUTH = "7,5", "8,10"


def record(chapter, *actions, pawns=False, deck=("A", "B")):
    setup = {"players": 1, "map": list(FOREST.rows), "deck": list(deck), "entry_row": 1}
    setup |= {"chapter": chapter, "pawns": pawns}
    return {"format": 1, "game": "adventure", "setup": setup, "actions": list(actions)}


def play(*args, **more):
    return Record.from_json(record(*args, **more)).last_state()


def household(stars):
    board = Listener("luxantis", QUICK)
    board.kept = board._board.context.kept("adventure")
    board.kept["stars"] = stars
    return board


def settle(board):
    while (table := board._board.game).clip or table.state.to_act == "chance":
        board.press(board.invited[0]) if table.clip and table.clip.waits_for else board.wait(0.5)


def finish(board, chapter, win):
    """Plays the last turn of a game with pawns."""
    before = ["find A"] if win else ["moved", "roll shadow", "advance 1"] * 3
    board.load(record(chapter, "vortex", *before, pawns=True, deck=["A"]))
    settle(board)
    board._board.game.match.script.append("roll shadow")
    board.press("red")
    board.wait_until(lambda: board._board.game.shows_ending, 90)
    board.wait(0.5)


def lit(board, colour):
    return {cell for cell in board.cells() if board.pixel(*cell) == tuple(colour)}


@pytest.mark.parametrize(
    ("chapter", "cell", "face", "is_caught"),
    [
        (1, NORTH, "red", True),
        (FOG - 1, NORTH, "blue", False),
        (FOG, NORTH, "blue", True),
        (FOG, SOUTH, "blue", False),
        (WOLF - 1, SOUTH, "shadow", False),
        (WOLF, SOUTH, "shadow", True),
        (DRAGON, SOUTH, "blue", True),
    ],
)
def test_which_rolls_wake_red(chapter, cell, face, is_caught):
    state = play(chapter, f"vortex {cell}", f"move {cell}", f"roll {face}")
    assert (state.figures == (CLEARING,)) == is_caught


def test_a_vortex_moves_the_fog():
    state = play(FOG, "vortex", "stay", "roll black", "vortex")
    assert state.is_foggy((15, 15)) and not state.is_foggy((0, 0))


def test_how_far_a_figure_may_go():
    assert [play(n, "vortex").steps for n in (1, SNOW, DRAGON)] == [5, 4, 5]
    blue = [(1, "vortex"), (SWIFT, "vortex"), (UNICORN, f"vortex / {NORTH}")]
    assert [play(*start, f"move {NORTH}", "roll blue").steps for start in blue] == [1, 2, 5]
    with pytest.raises(Refused, match="more than 4 steps"):
        play(SNOW, "vortex").apply("move 0,0")


def test_the_wisp_leaves_red_lights_behind():
    state = play(WISP, f"vortex / / 7,3 7,4 {NORTH} 8,5", f"move {NORTH}")
    assert not state.red and state.masked().way == ((7, 3), (7, 4), (7, 5))
    state = state.apply("roll red")
    assert (len(state.red), state.figures, state.wanderer) == (3, (CLEARING,), ((8, 5),))


@pytest.mark.parametrize(
    "bad", [record(13), record(0), record(1, "vortex / 6,0"), record(1, "vortex / / / 0,0")]
)
def test_a_bad_record_is_refused(bad):
    with pytest.raises(RecordError):
        Record.from_json(bad).last_state()


@pytest.mark.parametrize("chapter", range(1, len(CHAPTERS) + 1))
def test_each_chapter_is_played_out_and_replays(chapter):
    seating = Seating(("ordinary",) * 2, variants=(f"chapter-{chapter}",))
    match = play_out(GAME, context(seed=chapter), seating)
    state = Record.from_json(match.record()).last_state()
    assert state.winners is not None and state.report() == match.state.report()
    assert len(state.forest.paths) < len(FOREST.paths) or chapter < BRAMBLES
    assert set(state.forest.letters) <= set(state.forest.distances(CLEARING))


@pytest.mark.parametrize("way", [play_out, play_with_pawns], ids=["guided", "pawns"])
def test_the_last_chapter_needs_memory(way):
    usual, forgetful = judge(DRAGON, 5, play=way), judge(DRAGON, 5, remembers=False, play=way)
    assert forgetful.turns_per_object > 1.3 * usual.turns_per_object


@pytest.mark.parametrize("win", [True, False])
def test_every_game_earns_one_star_which_outlasts_the_plug(win):
    board = household(1)
    finish(board, 1, win)
    assert "A chapter is waiting for you! Start a new game to play it." in board.heard
    board.restart()
    board.start("adventure", ["human"])
    assert (board.view["stars"]["won"], board.view["state"]["chapter"]["number"]) == (2, 2)
    assert len(lit(board, colours.GOLD) & {(x, 0) for x in range(16)}) == 2


@pytest.mark.parametrize("way", ["pawns", "luxantis"])
def test_a_new_twist_cannot_be_skipped_and_a_saved_game_resumes(way):
    board = household(CHAPTERS[BRAMBLES - 1].stars)
    board.start("adventure", ["human"], variants=[way])
    board.press("black", "black")
    board.wait(2)
    assert board.prompt.startswith("Brambles grow")
    settle(board)
    state, brambles = board.view["state"], lit(board, pictures.BRAMBLE)
    assert state["pawns"] == (way == "pawns")
    assert brambles and brambles == set(FOREST.paths) - set(board._board.game.state.forest.paths)
    board.restart()
    board.press("green")
    settle(board)
    assert (board.view["state"], lit(board, pictures.BRAMBLE)) == (state, brambles)


@pytest.mark.parametrize("pawns", [True, False])
@pytest.mark.parametrize(("face", "red"), [("blue", {(7, 5)}), ("shadow", {(7, 5), (8, 10)})])
def test_the_lights_show_just_the_red_that_catches(pawns, face, red):
    board = household(0)
    board.load(record(WOLF, f"vortex {NORTH} {SOUTH} / 0,0", pawns=pawns))
    settle(board)
    board._board.game.match.script.append(f"roll {face}")
    board.submit("moved" if pawns else "stay")
    board.wait_until(lambda: board.view["shows"].get("lights") or board.view["waits_for"])
    if board.view["waits_for"]:
        board.hold(face, 0.1)
    board.wait(0.5)
    assert board.cells("red") & set(FOREST.paths) == red
    assert (min(board.pixel(0, 0)) > 150) == (face == "blue")


@pytest.mark.parametrize("way", ["pawns", "luxantis"])
def test_under_random_presses_no_line_names_the_wrong_steps(way):
    board, rng = household(CHAPTERS[WOLF - 1].stars), Random(1)
    board.start("adventure", ["human"], variants=[way])
    while not board._board.game.shows_ending and board.now < 400:
        board.hold(rng.choice(board.invited or ["blue"]), 0.1)
        board.wait(rng.choice([1, 2, 5]))
    assert set(board.heard) <= LINES
    assert not [line for line in board.heard if "one step" in line or "five steps" in line]


def test_winning_the_last_chapter_tells_the_end_and_opens_every_chapter():
    board = household(ALL_STARS)
    finish(board, DRAGON, win=False)
    assert "told" not in board.kept
    finish(board, DRAGON, win=True)
    assert "All the stars are back in the sky. You are the heroes of Luxantis!" in board.heard
    board.start("adventure", ["human"], variants=["luxantis", "chapter-4"])
    assert board.view["state"]["chapter"]["number"] == 4
    assert set(board.heard) <= LINES


def test_starting_anew_is_not_undone_by_a_finale_that_was_under_way():
    board = household(ALL_STARS)
    board.kept.clear()
    finish(board, DRAGON, win=True)
    assert dict(board.kept) == {"stars": 1}
