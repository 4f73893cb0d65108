"""Plays a game among computer players, with no lights and no pauses."""

from luxhw.games.bot import StateT, conclude
from luxhw.games.game import Game
from luxhw.games.match import Match
from luxhw.games.rules import CHANCE
from luxhw.games.seating import Seating
from luxhw.games.stage import Stage


def play_out(
    game: Game[StateT], stage: Stage, seating: Seating, max_actions: int = 20_000
) -> Match[StateT]:
    """The match is unfinished only if it reached `max_actions`."""
    match = Match(game, game.deal(stage, seating), seating, stage.rng)
    while match.state.to_act is not None and len(match.actions) < max_actions:
        if match.state.to_act == CHANCE:
            match.apply(game.chance(match.state, stage, seating))
        else:
            match.apply(conclude(match.think()))
    return match
