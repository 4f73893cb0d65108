from dataclasses import replace
from random import Random

import pytest

from luxhw.config.load import parse_config
from luxhw.engine.game import Match
from luxhw.engine.rules import Seating
from luxhw.engine.simulate import conclude, play_out
from luxhw.games.lightbringer.arena import Arena
from tests.games.lightbringer.records import GAME, RICH, begun
from tests.games.lightbringer.test_properties import random_setup

STRENGTHS = ["ordinary", "strong"]


def wins(player, rival, games):
    won = 0
    for seed in range(games):
        seat = seed % 2 + 1
        seating = Seating((player, rival) if seat == 1 else (rival, player))
        match = play_out(GAME, parse_config("").context("arena", Random(seed)), seating)
        won += match.state.winners == (seat,)
    return won


def test_the_strong_bot_beats_random_play():
    assert wins("strong", "random", 10) == 10


def test_the_strong_bot_clearly_beats_the_ordinary_one():
    assert wins("strong", "ordinary", 16) >= 12


def test_bots_finish_games_on_any_map():
    for seed in range(20):
        rng = Random(seed)
        setup = random_setup(rng)
        match = Match(GAME, setup, Seating(tuple(rng.choices(STRENGTHS, k=setup["players"]))), rng)
        while match.state.to_act:
            match.apply(conclude(match.think()))
            assert len(match.actions) < 2000


@pytest.mark.parametrize("strength", STRENGTHS)
def test_a_bot_closes_an_outline(strength):
    state, bot = begun(RICH), GAME.bot(strength, 1, Random(1))
    while state.to_act == 1:
        state = state.apply(conclude(bot.think(state.masked())))
    assert state.glory[0] >= 8


def test_a_bot_plans_anew_when_the_state_is_not_what_it_expected():
    bot = GAME.bot("strong", 1, Random(1))
    conclude(bot.think(begun(RICH).masked()))
    assert conclude(bot.think(begun("a#d ##e bcf").masked())) == "end"


def test_thinking_pauses_after_a_few_floods_at_most(monkeypatch):
    floods, enclosed = [], Arena.enclosed
    monkeypatch.setattr(Arena, "enclosed", lambda *args: floods.append(1) or enclosed(*args))
    state = replace(begun(RICH), hands=(("beam", "nova"), ()))
    slices = []
    for _ in GAME.bot("strong", 1, Random(1)).think(state):
        slices.append(len(floods))
        floods.clear()
    assert sum(slices) > 200 and max(slices) <= 20
