"""What the engine does for every game."""

from random import Random

import pytest

from luxhw.config.load import parse_config
from luxhw.engine.installed import find_game
from luxhw.engine.rules import Seating
from luxhw.errors import Refused


def board(leds):
    return parse_config(f"[forest.leds]\n{leds}").context("forest", Random(1))


@pytest.mark.parametrize("name", ["luxantis", "lighthouse", "lightbringer"])
def test_a_matrix_that_is_too_small_is_counted_in_lights(name):
    game = find_game(name)
    small = str(game.why_unplayable(board("width = 12\nheight = 8")))
    assert "needs 16×16 lights" in small and "12×8" in small and "lights_per_cell" not in small
    coarse = str(game.why_unplayable(board("width = 24\nheight = 16\nlights_per_cell = 2")))
    assert "needs 32×32 lights" in coarse and "24×16" in coarse and "lights_per_cell" in coarse


def test_a_saved_forest_that_does_not_fit_the_cells_is_counted_in_lights():
    game = find_game("luxantis")
    saved = game.begin(board("width = 21\nheight = 21"), Seating(("human",))).saved()
    with pytest.raises(Refused, match=r"needs 42×42 lights.*lights_per_cell"):
        game.resume(board("width = 32\nheight = 32\nlights_per_cell = 2"), saved)


def test_a_countdown_of_no_seconds_ends_at_once():
    table, ended = find_game("lighthouse").begin(board(""), Seating(("human", "human"))), []
    table.count_down(0, lambda: ended.append(True))
    table.tick()
    assert ended
