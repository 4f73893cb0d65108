from dataclasses import replace

import pytest

from luxhw.games.lightbringer.bits import bits_of, spots_in
from luxhw.games.lightbringer.lights import ArenaLights, Geometry, teams
from luxhw.games.lightbringer.pictures import ACT_S, draw_ending, draw_scores
from luxhw.light.canvas import Canvas
from tests.games.lightbringer.records import begun

TEAMS = teams(False)


def scene_with(*scores):
    state = begun(" ".join(["abcdefghijkl..", *["." * 14] * 13]), players=len(scores))
    spots = spots_in(state.arena.cells)
    state = replace(state, territory=tuple(bits_of(spots[:score]) for score in scores))
    return ArenaLights(Geometry(state.arena), state, colourblind=False)


def top_line(canvas):
    marks = {team.avatar: str(team.name)[0] for team in TEAMS}
    return ["".join(marks.get(canvas.get(x, y), ".") for x in range(16)) for y in range(5)]


def test_a_hundred_fits_beside_another_score():
    canvas = Canvas(16, 16)
    draw_scores(scene_with(107, 42, 3), canvas, 0)
    assert top_line(canvas) == [
        "R.RRR.RRRB.B.BBB",
        "R.R.R...RB.B...B",
        "R.R.R..R.BBB.BBB",
        "R.R.R..R...B.B..",
        "R.RRR..R...B.BBB",
    ]


@pytest.mark.parametrize("winners", [(2,), (1, 4), (1, 2, 3), (1, 2, 3, 4)])
def test_the_crown_has_the_colour_of_every_winner_and_no_other(winners):
    canvas = Canvas(16, 16)
    draw_ending(scene_with(9, 9, 9, 9), winners, canvas, ACT_S + 1)
    assert tuple(n for n, team in enumerate(TEAMS, 1) if team.avatar in canvas.pixels) == winners
