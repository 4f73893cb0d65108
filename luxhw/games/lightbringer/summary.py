"""A position as `luxhw replay` gives it: as JSON, and as text."""

from typing import TypedDict

from luxhw.games.lightbringer.arena import ORIGIN_LETTERS, WALL
from luxhw.games.lightbringer.bits import STRIDE, name_of, spot_at, spots_in
from luxhw.games.lightbringer.position import Position, Turn

PICTURE_KEY = (
    "# wall, . neutral, 1 a cell of seat 1, (1) its origin, [a] [b] [c] its avatars 1 to 3"
)


class Holdings(TypedDict):
    """Lists go by seat, and a cell is spelt "x,y"."""

    # Rows of "#", "." or a seat's number.
    cells: list[str]
    avatars: list[list[str | None]]
    glory: list[int]
    hands: list[list[str]]
    market: list[str]


class TurnSummary(TypedDict):
    round: int
    avatar: int
    movement: int
    shots: int


class LightBringerSummary(Holdings):
    turn: TurnSummary | None


def turn_summary(turn: Turn) -> TurnSummary:
    return {
        "round": turn.round,
        "avatar": turn.avatar,
        "movement": turn.movement,
        "shots": turn.shots,
    }


def summary(position: Position) -> LightBringerSummary:
    turn = position.running
    return {
        "cells": _rows(position),
        "avatars": [
            [None if spot is None else name_of(spot) for spot in team] for team in position.avatars
        ],
        "glory": list(position.glory),
        "hands": [list(hand) for hand in position.hands],
        "market": list(position.market),
        "turn": turn_summary(turn) if turn else None,
    }


def picture(position: Position) -> str:
    arena, standing = position.arena, position.standing

    def drawn(spot: int, mark: str) -> str:
        if spot in standing:
            seat, number = standing[spot]
            return f"[{ORIGIN_LETTERS[seat - 1][number - 1]}]"
        return f"({mark})" if spot in arena.numbered else f" {mark} "

    lines = ["   " + "".join(f"{x:>2} " for x in range(arena.width))]
    for y, row in enumerate(_rows(position)):
        lines.append(f"{y:>2} " + "".join(drawn(spot_at(x, y), mark) for x, mark in enumerate(row)))
    lines += ["", PICTURE_KEY]
    for seat in position.seats:
        lines.append(
            f"Seat {seat} [{ORIGIN_LETTERS[seat - 1]}]: {position.scores[seat - 1]} cells, "
            f"{position.glory[seat - 1]} glory, {', '.join(position.hands[seat - 1]) or 'no cards'}"
        )
    lines.append(f"Market: {', '.join(position.market)}")
    if turn := position.running:
        lines.append(
            f"Round {turn.round} of {position.rounds}, avatar {turn.avatar} of seat {turn.seat}: "
            f"movement {turn.movement}, shots {turn.shots}"
        )
    return "\n".join(line.rstrip() for line in lines)


def _rows(position: Position) -> list[str]:
    arena = position.arena
    marks = ["."] * (STRIDE * arena.height)
    for mark, cells in ((WALL, arena.walls), *enumerate(position.territory, 1)):
        for spot in spots_in(cells):
            marks[spot] = str(mark)
    return ["".join(marks[y * STRIDE : y * STRIDE + arena.width]) for y in range(arena.height)]
