"""What Luxantis and Light Bringer tell the page, against what their lights and keys really do."""

from copy import copy
from random import Random

import pytest

from luxhw.api import Canvas, Refused
from luxhw.games.lightbringer.controls import DIRECTION_KEYS
from luxhw.games.lightbringer.lights import WALL, Geometry
from luxhw.games.luxantis import colours
from luxhw.games.luxantis.trail import HEADINGS


def moments(board, rng):
    """Yields the play now and then, through a whole game made with invited keys."""
    for _ in range(3000):
        play = board.game
        yield play
        if play.shows_ending:
            break
        if (invited := board.invited) and rng.random() < 0.7:
            # Straight to the play, which raises if it refuses.
            play.tap(rng.choice(invited))
        elif play.deciding and not play.clip:
            play.submit(rng.choice(play.state.legal()))
        board.refresh()
        board.wait(rng.choice((0.2, 0.6, 1.6)))
    assert play.shows_ending
    for _ in range(10):
        board.wait(1)
        yield play


def share_shown(play, places, colour):
    canvas = Canvas(16, 16)
    play.draw(canvas)
    return sum(canvas.pixels[place] == colour for place in places) / len(places)


def accepts(action):
    try:
        action()
    except Refused:
        return False
    return True


@pytest.mark.parametrize("seed", [1, 2])
def test_guided_play_says_when_the_forest_is_covered_and_invites_each_open_way(make_board, seed):
    board = make_board("forest", seed=seed, fps=2)
    board.start("luxantis", ["human", "strong"], "harder")
    hedges = [16 * y + x for x, y in board.game.state.forest.hedges]
    seen = set()
    for play in moments(board, Random(seed)):
        covered = play.scene().covers_board
        assert covered == (share_shown(play, hedges, colours.HEDGE) < 0.5), play.prompt()
        seen.add(covered)
        if play.deciding and play.state.steps and not play.trail.has_arrived:
            open_ways = {key for key in HEADINGS if play.trail.is_open(key)}
            assert open_ways <= set(play.invited())
    assert seen == {True, False}


@pytest.mark.parametrize("seed", [1, 2])
def test_light_bringer_says_when_the_arena_is_covered_and_invites_each_action(make_board, seed):
    board = make_board("arena", toml="[lightbringer]\nrounds = 3", seed=seed, fps=2)
    board.start("lightbringer", ["human", "strong"])
    arena = board.game.state.arena
    walls = Geometry(arena).pixels(arena.walls)
    seen = set()
    for play in moments(board, Random(seed)):
        covered = play.scene().covers_board
        assert covered == (share_shown(play, walls, WALL) < 0.4), play.prompt()
        seen.add((covered, play.finished))
        if play.deciding and play.state.running:
            invited, legal = play.invited(), play.state.legal()
            assert len(set(invited)) == len(invited)
            for key in (*DIRECTION_KEYS, "5"):
                try:
                    action = copy(play._controls).press(key)
                except Refused:
                    action = "refused"
                assert action is None or (action in legal) == (key in invited)
    assert len(seen) == 4


def test_light_bringer_invites_a_shot_first_and_the_end_once_no_shot_is_left(arena):
    arena.start("lightbringer")
    arena.press("#", "#")
    assert arena.invited[0] in DIRECTION_KEYS
    arena.press(arena.invited[0])
    assert arena.game.match.actions[-1].startswith("shoot")
    while (key := arena.invited[0]) != "#":
        arena.press(key)
        assert not arena.refusal
        assert arena.now < 1100
    assert not arena.game.state.turn.shots


def test_classic_invites_the_die_s_buttons_while_a_press_would_count(forest):
    forest.start("classic")
    assert (forest.game.scene().covers_board, forest.invited) == (True, [])
    forest.wait(1)
    assert (forest.game.scene().covers_board, forest.invited) == (False, ["black", "red", "blue"])
    forest.press("black")
    assert (forest.game.scene().covers_board, forest.invited) == (False, [])
    forest.wait(9)
    assert forest.invited == ["red", "blue", "black"]
