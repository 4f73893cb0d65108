"""A state as the page draws it."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from luxhw.api import Message, TableView, TurnView
from luxhw.games.lightbringer.bits import Bits, name_of, spots_in, squares
from luxhw.games.lightbringer.cards import CARDS
from luxhw.games.lightbringer.position import SQUARE_GLORY, Holdings, TurnSummary
from luxhw.games.lightbringer.rules import LightBringerState
from luxhw.games.lightbringer.story import Absence, absences


class RunningTurnView(TurnSummary):
    seat: int
    # The avatar's cell.
    at: str
    range: int
    pierce: bool
    # The cells won so far, and the glory that ending the turn would pay.
    fresh: list[str]
    earned: int
    # No shot is left to make.
    spent: bool


class LossView(TypedDict):
    seat: int
    avatar: int
    at: str


class ChangesView(TypedDict):
    """What others did since the person's last turn."""

    # The cells that changed colour, and those that an avatar came to.
    cells: list[str]
    moved: list[str]
    lost: list[LossView]


class ArenaTableView(TableView):
    changes: ChangesView


class StrikeView(TypedDict):
    paints: list[str]
    encloses: list[str]
    kills: list[str]
    glory: int


class LightBringerView(TurnView, Holdings):
    turn: RunningTurnView | None
    width: int
    height: int
    rounds: int
    phase: Literal["placing", "playing", "over"]
    origins: list[list[str]]
    scores: list[int]
    # Each `Card`, by its name.
    cards: dict[str, dict[str, Message | int]]
    pile: int
    # Each legal step's cell, and its cost in movement.
    walks: dict[str, int]
    shots: list[str]
    # Each legal shot, beam and nova, by its action.
    previews: dict[str, StrikeView]
    absent: list[Absence]


def page_view(state: LightBringerState) -> LightBringerView:
    arena, turn, common = state.arena, state.running, state.turn_view()
    return {
        **common,
        **state.summary(),
        "turn": _turn(state) if turn else None,
        "width": arena.width,
        "height": arena.height,
        "rounds": state.rounds,
        "phase": "playing" if turn else "placing" if state.placing else "over",
        "origins": [[name_of(spot) for spot in origins] for origins in arena.origins],
        "scores": list(state.scores),
        "cards": {name: card._asdict() for name, card in CARDS.items()},
        "pile": len(state.pile),
        "walks": {name_of(spot): cost for spot, cost in state.walks.items()} if turn else {},
        "shots": _names(state.targets) if turn else [],
        "previews": {
            action: _preview(state, lit)
            for action in common["legal"]
            if (lit := state.lit_by(action)) is not None
        },
        "absent": absences(state),
    }


def changes_view(
    history: Sequence[tuple[LightBringerState, str, LightBringerState]],
) -> ChangesView:
    if not history:
        return {"cells": [], "moved": [], "lost": []}
    first, last = history[0][0], history[-1][2]
    won = sum(now & ~was for was, now in zip(first.territory, last.territory, strict=True))
    stood = first.standing.items()
    return {
        "cells": _names(won),
        "moved": [name_of(spot) for spot, who in last.standing.items() if (spot, who) not in stood],
        "lost": [
            {"seat": seat, "avatar": avatar, "at": name_of(spot)}
            for before, _, after in history
            if after.resting - before.resting
            for spot, (seat, avatar) in before.standing.items()
            if after.avatars[seat - 1][avatar - 1] is None
        ],
    }


def _turn(state: LightBringerState) -> RunningTurnView:
    return {
        **state.turn.summary(),
        "seat": state.turn.seat,
        "at": name_of(state.spot),
        "range": state.turn.reach,
        "pierce": state.turn.pierce,
        "fresh": _names(state.fresh),
        "earned": state.earned,
        "spent": state.is_spent,
    }


def _preview(state: LightBringerState, lit: Bits) -> StrikeView:
    strike = state.strike(lit)
    new_squares = squares(state.fresh | strike.won) & ~squares(state.fresh)
    bounty = sum(number for _, number in strike.killed.values())
    return {
        "paints": _names(strike.painted),
        "encloses": _names(strike.enclosed),
        "kills": _names(strike.won & state.occupied),
        "glory": SQUARE_GLORY * new_squares.bit_count() + bounty,
    }


def _names(cells: Bits) -> list[str]:
    return [name_of(spot) for spot in spots_in(cells)]
