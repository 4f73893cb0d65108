"""The adventure's balance: ordinary computer players, against the same with no memory at all."""

from dataclasses import replace
from itertools import pairwise
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import pytest

from luxhw.engine.installed import find_game
from luxhw.engine.rules import Seating
from luxhw.engine.simulate import play_out
from luxhw.games.luxantis.adventure.chapters import CHAPTERS
from luxhw.games.luxantis.bots import SKILLS
from tests.games.luxantis.imagined_pawns import play_with_pawns
from tests.games.luxantis.quests import context
from tests.soak.size import FULL

GAMES = 600


class Result(NamedTuple):
    won: float
    turns: float
    # Steadier than the wins, which the luck of the shadows blurs.
    turns_per_object: float


def judge(chapter, games, players=3, remembers=True, seed=2, play=play_out):
    seating = Seating(("ordinary",) * players, variants=(f"chapter-{chapter}",))
    skill = SKILLS["ordinary"] if remembers else replace(SKILLS["ordinary"], recall=0)
    setting, won, turns, objects = context(), 0, 0, 0
    with patch.dict(SKILLS, ordinary=skill):
        for number in range(games):
            setting.rng = Random(f"{seed}/{number}")
            match = play(find_game("adventure"), setting, seating)
            castle = match.state.castle
            won += bool(match.state.winners)
            turns += sum(action.startswith("roll") for action in match.actions)
            cards = *castle.creatures, *castle.vanquished
            objects += sum(len(card.card) - len(card.needs) for card in cards)
    return Result(won / games, turns / games, turns / objects)


@pytest.mark.skipif(not FULL, reason="It takes minutes, so only `make soak` runs it.")
@pytest.mark.parametrize("play", [play_out, play_with_pawns], ids=["guided", "pawns"])
def test_wins_fall_gently_and_memory_matters_more_and_more(play):
    wins, slowdowns = [], []
    print("\nchapter, won, won with no memory, turns, turns per object with no memory")
    for number, chapter in enumerate(CHAPTERS, 1):
        usual = judge(number, GAMES, play=play)
        forgetful = judge(number, GAMES, remembers=False, play=play)
        wins.append(usual.won)
        slowdowns.append(forgetful.turns_per_object / usual.turns_per_object)
        figures = f"{usual.won:.0%} {forgetful.won:.0%} {usual.turns:.0f} ×{slowdowns[-1]:.2f}"
        print(f"{number} {chapter.title}: {figures}", flush=True)
    # The margin is about three standard errors.
    assert wins == pytest.approx([0.9 - 0.35 * n / 11 for n in range(12)], abs=0.06)
    assert all(later > earlier for earlier, later in pairwise(slowdowns))
