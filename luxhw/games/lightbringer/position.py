"""A game at one moment, and what can be read from it. `rules.py` applies actions to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypedDict

from luxhw.games.lightbringer.arena import ORIGIN_LETTERS, WALL, Arena
from luxhw.games.lightbringer.bits import Bits, Spot, bits_of, name_of, spot_at, spots_in, squares
from luxhw.games.lightbringer.cards import CARDS, HAND_LIMIT

AVATARS = 3
MOVEMENT = 5
SHOTS = 5
RANGE = 2
SQUARE_GLORY = 2
PICTURE_KEY = (
    "# wall, . neutral, 1 a cell of seat 1, (1) its origin, [a] [b] [c] its avatars 1 to 3"
)

# A seat, and the number of one of its avatars.
Avatar = tuple[int, int]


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


class Turn(NamedTuple):
    round: int
    avatar: int
    seat: int
    # The seat's cells as the turn began. All others that it wins are fresh.
    held: Bits
    movement: int = MOVEMENT
    shots: int = SHOTS
    reach: int = RANGE
    pierce: bool = False
    # Glory for the avatars killed so far.
    bounty: int = 0

    @property
    def active_cards(self) -> list[str]:
        """Those that are changing its shots."""
        return ["lens"] * (self.reach > RANGE) + ["pierce"] * self.pierce

    def summary(self) -> TurnSummary:
        return TurnSummary(
            round=self.round, avatar=self.avatar, movement=self.movement, shots=self.shots
        )


class Strike(NamedTuple):
    """What a shot, beam or nova changes."""

    painted: Bits
    enclosed: Bits
    killed: dict[Spot, Avatar]

    @property
    def won(self) -> Bits:
        return self.painted | self.enclosed


@dataclass(frozen=True)
class Position:
    """Seats and avatars count from 1, so seat 1's entry in each tuple is the first."""

    arena: Arena
    rounds: int
    territory: tuple[Bits, ...]
    # None while dead or not yet placed.
    avatars: tuple[tuple[Spot | None, ...], ...]
    glory: tuple[int, ...]
    hands: tuple[tuple[str, ...], ...]
    market: tuple[str, ...]
    # From the top. The game's only secret.
    pile: tuple[str, ...]
    # How many seats have placed their avatars.
    placed: int = 0
    # Avatars that are out, and have yet to miss their turn.
    resting: frozenset[Avatar] = frozenset()
    # None while placing and when over.
    running: Turn | None = None

    @property
    def seats(self) -> range:
        return range(1, self.arena.players + 1)

    @property
    def placing(self) -> bool:
        return self.placed < self.arena.players

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(cells.bit_count() for cells in self.territory)

    def turns_after(self, turn: Turn | None) -> Iterator[tuple[int, int, int]]:
        """The round, avatar and seat of each later turn, missed or not. None gives them all."""
        last = turn[:3] if turn else (1, 0, 0)
        for number in range(last[0], self.rounds + 1):
            for avatar, seat in product(range(1, AVATARS + 1), self.seats):
                if (number, avatar, seat) > last:
                    yield number, avatar, seat

    @property
    def standing(self) -> dict[Spot, Avatar]:
        return {
            spot: (seat, number)
            for seat, team in enumerate(self.avatars, 1)
            for number, spot in enumerate(team, 1)
            if spot is not None
        }

    @cached_property
    def occupied(self) -> Bits:
        return bits_of(self.standing)

    def summary(self) -> LightBringerSummary:
        return {
            "cells": self._rows(),
            "avatars": [
                [None if spot is None else name_of(spot) for spot in team] for team in self.avatars
            ],
            "glory": list(self.glory),
            "hands": [list(hand) for hand in self.hands],
            "market": list(self.market),
            "turn": self.turn.summary() if self.running else None,
        }

    def picture(self) -> str:
        arena, standing = self.arena, self.standing

        def drawn(spot: int, mark: str) -> str:
            if spot in standing:
                seat, number = standing[spot]
                return f"[{ORIGIN_LETTERS[seat - 1][number - 1]}]"
            return f"({mark})" if spot in arena.numbered else f" {mark} "

        lines = ["   " + "".join(f"{x:>2} " for x in range(arena.width))]
        for y, row in enumerate(self._rows()):
            cells = (drawn(spot_at(x, y), mark) for x, mark in enumerate(row))
            lines.append(f"{y:>2} " + "".join(cells))
        lines += ["", PICTURE_KEY]
        for seat in self.seats:
            lines.append(
                f"Seat {seat} [{ORIGIN_LETTERS[seat - 1]}]: {self.scores[seat - 1]} cells, "
                f"{self.glory[seat - 1]} glory, {', '.join(self.hands[seat - 1]) or 'no cards'}"
            )
        lines.append(f"Market: {', '.join(self.market)}")
        if turn := self.running:
            lines.append(
                f"Round {turn.round} of {self.rounds}, avatar {turn.avatar} of seat {turn.seat}: "
                f"movement {turn.movement}, shots {turn.shots}"
            )
        return "\n".join(line.rstrip() for line in lines)

    def _rows(self) -> list[str]:
        marks = dict.fromkeys(spots_in(self.arena.walls), WALL)
        for seat, cells in enumerate(self.territory, 1):
            marks |= dict.fromkeys(spots_in(cells), str(seat))
        columns, rows = range(self.arena.width), range(self.arena.height)
        return ["".join(marks.get(spot_at(x, y), ".") for x in columns) for y in rows]

    # The rest is about the running turn.

    @property
    def turn(self) -> Turn:
        assert self.running is not None
        return self.running

    @property
    def spot(self) -> Spot:
        """Where the acting avatar stands."""
        spot = self.avatars[self.turn.seat - 1][self.turn.avatar - 1]
        assert spot is not None
        return spot

    @property
    def own(self) -> Bits:
        return self.territory[self.turn.seat - 1]

    @property
    def enemies(self) -> Bits:
        # A living avatar always stands on its own colour.
        return self.occupied & ~self.own

    @property
    def hand(self) -> tuple[str, ...]:
        return self.hands[self.turn.seat - 1]

    @property
    def purse(self) -> int:
        return self.glory[self.turn.seat - 1]

    @property
    def fresh(self) -> Bits:
        return self.own & ~self.turn.held

    @property
    def earned(self) -> int:
        """The glory that ending the turn now would pay."""
        return SQUARE_GLORY * squares(self.fresh).bit_count() + self.turn.bounty

    @cached_property
    def walks(self) -> dict[Spot, int]:
        """Each cell that the avatar may step to, and the cost."""
        return self.arena.steps(self.spot, self.own & ~self.occupied, self.turn.movement)

    @cached_property
    def targets(self) -> Bits:
        """The cells that the avatar may shoot."""
        turn = self.turn
        if not turn.shots:
            return 0
        seen = self.arena.in_sight(self.spot, turn.reach, turn.pierce, self.enemies) & ~self.own
        return seen if turn.movement else seen & ~self.enemies

    def can_buy(self, name: str) -> bool:
        affordable = name in self.market and CARDS[name].cost <= self.purse
        return affordable and len(self.hand) < HAND_LIMIT

    def can_play(self, name: str) -> bool:
        return name in self.hand and self.turn.movement > 0

    @property
    def can_use_a_card(self) -> bool:
        return any(self.can_buy(name) or self.can_play(name) for name in CARDS)

    @property
    def is_spent(self) -> bool:
        """No shot is left to make. A step or a card may be."""
        return not (self.turn.shots and (self.walks or self.targets))

    def strike(self, lit: Bits) -> Strike:
        """What would follow if the acting seat lit these paintable cells."""
        painted = lit & ~self.own
        enclosed = self.arena.enclosed(self.own | painted)
        won = painted | enclosed
        killed = {spot: who for spot, who in self.standing.items() if won >> spot & 1}
        return Strike(painted, enclosed, killed)
