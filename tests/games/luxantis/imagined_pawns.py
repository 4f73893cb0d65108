"""Computers move pawns that the board cannot see, and tell it what they find."""

from dataclasses import replace
from random import Random

from luxhw.engine.game import Match
from luxhw.engine.rules import CHANCE, Seating
from luxhw.engine.simulate import conclude
from luxhw.games.luxantis.game import Pawns


def play_with_pawns(game, setting, seating):
    """The match that the board keeps. The pawns move by `game`'s guided rules, beside it."""
    moves = Match(game, game.deal(setting, seating), seating, setting.rng)
    people = Seating(("human",) * len(seating.players))
    if game.id == "adventure":
        board = Match(game, moves.setup | {"pawns": True}, people, Random(0))
    else:
        board = Match(Pawns(), moves.setup, people, Random(0))
    while (told := board.state).to_act is not None:
        state, due = moves.state, []
        held = {state.forest.letters.get(place) for place in state.figures} & told.castle.needs
        if told.phase == "move" and held:
            due = [f"find {min(held)}"]
        elif not told.castle.creatures or state.phase == "won":
            due = ["moved" if told.phase == "move" else "roll red"]
        elif state.to_act == CHANCE:
            moves.apply(action := game.chance(state, setting, seating))
            due = ["moved", action] if state.phase == "roll" else [action]
        else:
            assert told.red == state.red, "the pawns go by other lights than the board's"
            moves.apply(action := conclude(moves.think()))
            due = [action] if state.phase == "advance" else []
        for action in due:
            board.apply(action)
        moves.state = replace(moves.state, castle=board.state.castle)
    return board
