"""The rules: a valid set-up, which actions are legal, and what each one does."""

from dataclasses import replace
from itertools import permutations
from typing import Self, TypeVar

from pydantic import model_validator

from luxhw.api import Actor, Cell, Refused, Setup, State, parse_cell
from luxhw.games.lightbringer import refusals
from luxhw.games.lightbringer.arena import PLAYERS, build_arena
from luxhw.games.lightbringer.bits import DIRECTIONS, Bits, name_of, spot_at, spots_in
from luxhw.games.lightbringer.cards import (
    CARDS,
    HAND_LIMIT,
    LENS_RANGE,
    MARKET_SIZE,
    RELOAD_SHOTS,
    SPRINT_MOVEMENT,
)
from luxhw.games.lightbringer.maps import check_recorded_map
from luxhw.games.lightbringer.position import AVATARS, Position, Turn

# Enough to refill the market until every hand is full.
MIN_DECK = MARKET_SIZE + HAND_LIMIT * PLAYERS[-1]


class LightBringerSetup(Setup):
    players: int
    map: list[str]
    deck: list[str]
    rounds: int

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        if self.players not in PLAYERS:
            raise ValueError("Light Bringer takes 2 to 4 players.")
        check_recorded_map(self.map, self.players)
        for place, name in enumerate(self.deck, 1):
            if name not in CARDS:
                raise ValueError(f"Card {place} of the deck is not one of {', '.join(CARDS)}.")
        if len(self.deck) < MIN_DECK:
            raise ValueError(f"The deck needs at least {MIN_DECK} cards, and has {len(self.deck)}.")
        if self.rounds < 1:
            raise ValueError("A game lasts at least 1 round.")
        return self


T = TypeVar("T")

# Each action's origins for avatars 1, 2 and 3.
PLACINGS = {"place {} {} {}".format(*order): order for order in permutations((1, 2, 3))}
# Each card's actions, with a beam's direction.
PLAYS = {name: {f"play {name}": ""} for name in CARDS} | {
    "beam": {f"play beam {direction}": direction for direction in DIRECTIONS}
}


def boosted(turn: Turn, card: str) -> Turn:
    """The turn once `card` is played. Beam and nova leave it as it is."""
    match card:
        case "sprint":
            return turn._replace(movement=turn.movement + SPRINT_MOVEMENT)
        case "reload":
            return turn._replace(shots=turn.shots + RELOAD_SHOTS)
        case "lens":
            return turn._replace(reach=LENS_RANGE)
        case "pierce":
            return turn._replace(pierce=True)
    return turn


def _put(items: tuple[T, ...], number: int, item: T) -> tuple[T, ...]:
    return (*items[: number - 1], item, *items[number:])


class LightBringerState(Position, State):
    @classmethod
    def opening(cls, setup: LightBringerSetup) -> Self:
        arena = build_arena(tuple(setup.map), setup.players)
        return cls(
            arena=arena,
            rounds=setup.rounds,
            territory=arena.starting,
            avatars=((None,) * AVATARS,) * setup.players,
            glory=(0,) * setup.players,
            hands=((),) * setup.players,
            market=tuple(setup.deck[:MARKET_SIZE]),
            pile=tuple(setup.deck[MARKET_SIZE:]),
        )

    @property
    def to_act(self) -> Actor:
        if self.running:
            return self.running.seat
        return self.placed + 1 if self.placing else None

    @property
    def winners(self) -> tuple[int, ...] | None:
        if self.to_act is not None:
            return None
        ranks = list(zip(self.scores, self.glory, strict=True))
        return tuple(seat for seat, rank in enumerate(ranks, 1) if rank == max(ranks))

    def legal(self) -> list[str]:
        if not self.running:
            return list(PLACINGS) if self.placing else []
        return [
            *(f"walk {name_of(spot)}" for spot in self.walks),
            *(f"shoot {name_of(spot)}" for spot in spots_in(self.targets)),
            *(f"buy {name}" for name in CARDS if self.can_buy(name)),
            *(action for name in CARDS if self.can_play(name) for action in PLAYS[name]),
            "end",
        ]

    def apply(self, action: str) -> Self:
        if self.placing:
            return self._place(action)
        if not self.running:
            raise Refused(refusals.OVER)
        if action == "end":
            return self._end()
        verb, _, rest = action.partition(" ")
        if verb == "walk" and (cell := parse_cell(rest)):
            return self._walk(cell)
        if verb == "shoot" and (cell := parse_cell(rest)):
            return self._shoot(cell)
        if verb == "buy":
            return self._buy(rest)
        if verb == "play":
            return self._play(rest.partition(" ")[0], action)
        raise Refused(refusals.UNKNOWN)

    def lit_by(self, action: str) -> Bits | None:
        """The cells that a legal shot, beam or nova lights. None for any other action."""
        if action in PLAYS["beam"]:
            return self.arena.beam(self.spot, PLAYS["beam"][action])
        if action in PLAYS["nova"]:
            return self.arena.nova(self.spot)
        verb, _, rest = action.partition(" ")
        return 1 << spot_at(*cell) if verb == "shoot" and (cell := parse_cell(rest)) else None

    def masked(self) -> Self:
        # Anyone can count which cards are left, but not their order.
        return replace(self, pile=tuple(sorted(self.pile)))

    def _place(self, action: str) -> Self:
        if action not in PLACINGS:
            raise Refused(refusals.PLACE_FIRST)
        seat = self.placed + 1
        team = tuple(self.arena.origins[seat - 1][origin - 1] for origin in PLACINGS[action])
        after = replace(self, avatars=_put(self.avatars, seat, team), placed=seat)
        return after if after.placing else after._begin_turn()

    def _walk(self, cell: Cell) -> Self:
        spot, turn = spot_at(*cell), self.turn
        if not self.arena.holds(cell) or spot not in self.walks:
            raise Refused(refusals.why_no_walk(self, cell))
        team = _put(self.avatars[turn.seat - 1], turn.avatar, spot)
        return replace(
            self,
            avatars=_put(self.avatars, turn.seat, team),
            running=turn._replace(movement=turn.movement - self.walks[spot]),
        )

    def _shoot(self, cell: Cell) -> Self:
        if not self.arena.holds(cell) or not self.targets >> spot_at(*cell) & 1:
            raise Refused(refusals.why_no_shot(self, cell))
        return self._light(1 << spot_at(*cell), self.turn._replace(shots=self.turn.shots - 1))

    def _light(self, lit: Bits, turn: Turn) -> Self:
        strike = self.strike(lit)
        won, avatars = strike.won, self.avatars
        for seat, number in strike.killed.values():
            avatars = _put(avatars, seat, _put(avatars[seat - 1], number, None))
            turn = turn._replace(bounty=turn.bounty + number)
        territory = _put(tuple(cells & ~won for cells in self.territory), turn.seat, self.own | won)
        resting = self.resting.union(strike.killed.values())
        return replace(self, territory=territory, avatars=avatars, resting=resting, running=turn)

    def _buy(self, name: str) -> Self:
        if not self.can_buy(name):
            raise Refused(refusals.why_no_purchase(self, name))
        seat = self.turn.seat
        return replace(
            self,
            glory=_put(self.glory, seat, self.purse - CARDS[name].cost),
            hands=_put(self.hands, seat, tuple(sorted((*self.hand, name)))),
            market=_put(self.market, self.market.index(name) + 1, self.pile[0]),
            pile=self.pile[1:],
        )

    def _play(self, name: str, action: str) -> Self:
        if not self.can_play(name) or action not in PLAYS[name]:
            raise Refused(refusals.why_no_play(self, name))
        hand = list(self.hand)
        hand.remove(name)
        after = replace(
            self,
            hands=_put(self.hands, self.turn.seat, tuple(hand)),
            pile=(*self.pile, name),
            running=boosted(self.turn, name),
        )
        lit = self.lit_by(action)
        return after if lit is None else after._light(lit, after.turn)

    def _end(self) -> Self:
        paid = replace(self, glory=_put(self.glory, self.turn.seat, self.purse + self.earned))
        return paid._begin_turn()

    def _begin_turn(self) -> Self:
        """Starts the next turn that is not missed."""
        resting = self.resting
        for round_, number, seat in self.turns_after(self.running):
            team = self.avatars[seat - 1]
            if (seat, number) in resting:
                resting -= {(seat, number)}
                continue
            if team[number - 1] is None:
                origin = self.arena.origins[seat - 1][number - 1]
                if origin in team:
                    continue
                team = _put(team, number, origin)
            turn = Turn(round_, number, seat, held=self.territory[seat - 1])
            avatars = _put(self.avatars, seat, team)
            return replace(self, avatars=avatars, resting=resting, running=turn)
        return replace(self, resting=resting, running=None)
