from itertools import groupby, pairwise
from random import Random

import pytest

from luxhw.errors import Refused
from luxhw.games.lighthouse.layout import Layout
from luxhw.games.lighthouse.sea import seat_colour
from tests.games.lighthouse.races import IN_ORDER, record, sail

YELLOW = tuple(seat_colour(1))
STUCK = record(IN_ORDER, *sail(4, 1), isle=8)


def layout(forest):
    race = forest.game.state
    return Layout(forest.width, forest.height, race.track.isle, len(race.boats))


def pips(forest, disc, colour=YELLOW):
    place = layout(forest)
    (left, top), side = place.face(disc), range(place.disc)
    return sum(forest.pixel(left + x, top + y) == colour for x in side for y in side)


def wait_for_turn(forest):
    forest.wait_until(lambda: forest.view["can_act"] or forest.game.finished)


def play_to_the_end(forest, rng):
    """As a child would who heads for the guard and then the isle, but remembers nothing."""
    while wait_for_turn(forest) or not forest.game.finished:
        view = forest.view["state"]
        if view["flipped"]:
            carrier = view["guard"]
            goal = view["rock"] if carrier == "rock" else view["boats"][carrier - 1]
            goal = view["isle"] if carrier == view["to_act"] else goal
            way = min(view["landings"], key=lambda way: abs(view["landings"][way] - goal))
            forest.press("blue" if way == "forward" else "red")
        else:
            forest.press(*[rng.choice(["red", "blue"])] * rng.randrange(4), "green")
        assert not forest.refusal


@pytest.mark.parametrize(
    ("width", "height", "players"),
    [
        (16, 16, ["human", "human"]),
        (16, 16, ["ordinary", "human", "strong", "human"]),
        (32, 32, ["human", "strong", "ordinary"]),
        (32, 16, ["strong", "ordinary"]),
    ],
)
def test_a_game_goes_from_the_menu_to_its_end_by_presses_alone(make_board, width, height, players):
    toml = f"[forest.leds]\nwidth = {width}\nheight = {height}"
    forest = make_board("forest", toml=toml, fps=5)
    forest.start("lighthouse", players)
    if "human" in players:
        play_to_the_end(forest, Random(1))
    forest.wait_until(lambda: " wins!" in forest.prompt, limit_s=900)
    winner = forest.game.state.winners[0]
    assert forest.pixel(width // 2 - 5, height - 3 * (height // 16)) == tuple(seat_colour(winner))
    forest.press("blue")
    assert "over" in forest.refusal
    forest.press("green")
    assert forest.screen == "menu"


def test_red_and_blue_go_round_the_discs_and_green_flips(forest):
    forest.load(record("shuffle 3 1 4 6 2 5"))
    forest.press("red")
    assert forest.pixel(*layout(forest).discs[5]) == YELLOW
    forest.press("blue", "blue", "blue", "green")
    forest.wait(0.5)
    assert [pips(forest, disc) for disc in range(1, 7)] == [0, 0, 4, 0, 0, 0]


@pytest.mark.parametrize("side", [16, 24, 32])
def test_every_number_shows_as_that_many_pips(make_board, side):
    forest = make_board("forest", toml=f"[forest.leds]\nwidth = {side}\nheight = {side}")
    for number in range(1, 10):
        forest.load(record("shuffle" + f" {number}" * 6, "flip 5", discs=[number] * 6))
        assert pips(forest, 5) == number


def test_a_boat_sails_field_by_field(forest):
    forest.load(record(IN_ORDER, "flip 4"))
    forest.press("blue")
    row, seen = layout(forest).waterline(1), []
    while forest.view["shows"]:
        seen += [x for x in range(16) if forest.pixel(x, row) == YELLOW]
        forest.wait(0.1)
    stays = [(field, len(list(frames))) for field, frames in groupby(seen)]
    assert [field for field, _ in stays] == [1, 2, 3, 4]
    assert min(frames for _, frames in stays) >= 4


@pytest.mark.parametrize(
    ("flips", "key", "words"),
    [
        ([], "black", "Choose a disc"),
        (["flip 3"], "red", "past the dock"),
        (["flip 3"], "green", "Press blue to sail towards the lighthouse."),
    ],
)
def test_a_wrong_press_is_refused_and_changes_nothing(forest, flips, key, words):
    forest.load(record(IN_ORDER, *flips))
    forest.press(key)
    assert words in forest.refusal
    assert forest.game.match.actions == [IN_ORDER, *flips]


def test_a_disc_that_allows_no_move_stays_up_whatever_is_pressed(forest):
    forest.load(STUCK)
    forest.submit("flip 5")
    forest.wait(0.35)
    for key in ("green", "blue", "red", "black") * 4:
        forest.press(key)
        forest.wait(0.06)
        assert pips(forest, 5) == 5
        assert forest.view["state"]["flipped"] == {"disc": 5, "number": 5}
    wait_for_turn(forest)
    assert forest.view["state"]["flipped"] is None
    assert forest.game.match.actions[-1] == "flip 5"


def test_a_computers_disc_stays_up_long_enough_to_remember(forest):
    forest.load(record(IN_ORDER), ["strong", "human"])
    forest.wait_until(lambda: forest.view["state"]["flipped"])
    disc = forest.view["state"]["flipped"]["disc"]
    forest.wait(1.8)
    assert pips(forest, disc) == disc


@pytest.mark.parametrize("saved", [record(IN_ORDER), STUCK])
def test_a_flipped_disc_is_still_shown_after_a_restart(forest, saved):
    forest.load(saved)
    forest.submit("flip 5")
    forest.restart()
    forest.wait(60)
    forest.press("green")
    forest.wait(1.5)
    assert pips(forest, 5) == 5


def test_a_direction_can_be_taken_back_but_a_flip_cannot(forest):
    forest.load(record(IN_ORDER, *sail(3)))
    forest.submit("undo")
    assert pips(forest, 3) == 3
    with pytest.raises(Refused):
        forest.submit("undo")


def test_time_never_flips_or_sails_for_a_person_nor_ends_an_undo_before_another(forest):
    forest.load(record(IN_ORDER))
    for keys in (), ("green",), ("blue",):
        forest.press(*keys)
        actions = list(forest.game.match.actions)
        forest.wait(30)
        assert forest.game.match.actions == actions
    forest.press("black")
    assert forest.game.state.flipped


def test_a_computer_waits_for_a_slow_undo_that_began_in_time(make_board):
    forest = make_board("forest", toml='[forest.buttons]\nlayout = "sides"')
    forest.load(record(IN_ORDER), ["human", "ordinary"])
    forest.press("green", "blue")
    forest.wait_until(lambda: forest.view["countdown"])
    forest.wait(1.8)
    forest.hold("black", 1.5)
    assert forest.game.state.flipped and forest.view["can_act"]


def test_no_frame_or_view_gives_away_a_face_down_disc(make_board, monkeypatch):
    """Two games that differ only under the discs that nobody flips look the same throughout."""

    def watch(shuffle):
        forest = make_board("forest", fps=10)
        monkeypatch.setattr(forest.find_mode("lighthouse"), "chance", lambda *_: shuffle)
        forest.load(record())
        forest.film, views = [], []
        # A pick-up and a theft, so three shuffles.
        for action in [*sail(3, 3, 4, 4), "flip 3"]:
            forest.wait_until(lambda: views.append(forest.view) or forest.view["can_act"])
            forest.submit(action)
        forest.wait(1)
        assert forest.game.match.actions.count(shuffle) == 3
        return forest.film, views

    assert watch(IN_ORDER) == watch("shuffle 6 5 3 4 1 2")


def test_the_carriers_lane_turns_green(forest):
    forest.load(record(IN_ORDER, *sail(3, 3, 4), IN_ORDER))
    first, second = ((2, layout(forest).waterline(seat)) for seat in (1, 2))
    assert forest.cells("green") & {first, second} == {first}
    forest.submit("flip 4")
    forest.press("blue")
    wait_for_turn(forest)
    assert forest.cells("green") & {first, second} == {second}


def test_a_saved_track_that_no_longer_fits_is_refused(forest):
    with pytest.raises(Refused):
        forest.load(record(isle=20))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_nothing_overlaps_or_falls_off_any_matrix(players):
    for width in range(16, 33):
        for height in range(16, 33):
            for isle in (2, 15, width - 1):
                place = Layout(width, height, isle, players)
                assert place.sky >= 4 and place.lane >= 1 and place.pitch >= 1
                assert place.column(0) >= 0 and place.column(isle + 1) <= width
                for x, y in place.discs:
                    assert 2 <= x <= width - 2 - place.disc
                    assert place.waterline(players) + 1 < y <= height - place.disc
                for (x, y), (next_x, next_y) in pairwise(place.discs):
                    assert max(next_x - x, next_y - y) > place.disc
