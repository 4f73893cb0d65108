"""Plans a turn: a beam search in which each step is a walk, if need be, and one strike."""

from collections.abc import Generator, Iterator
from random import Random
from typing import NamedTuple

from luxhw.games.lightbringer.bits import DIRECTIONS, Bits, Spot, name_of, spots_in
from luxhw.games.lightbringer.cards import CARDS
from luxhw.games.lightbringer.judge import Judge, Style
from luxhw.games.lightbringer.position import Position

STRIKE_CARDS = ("beam", "nova")
# What a shot or a step is worth while the turn can still use it, and a card for each glory paid.
SHOT_WORTH, MOVEMENT_WORTH, CARD_WORTH = 1.5, 0.15, 1.2
# Only the uses of a card that light most are judged in full.
CARD_TRIES = 8
# How many cells or strikes it looks at between two pauses.
SLICE = 10


class Route(NamedTuple):
    end: Spot
    cost: int
    steps: tuple[Spot, ...]


class Line(NamedTuple):
    """One way to play the turn so far."""

    worth: float
    spot: Spot
    own: Bits
    movement: int
    shots: int
    cards: tuple[str, ...]
    # Each strike, after the walk that leads to it.
    strikes: tuple[tuple[Route, str], ...] = ()


class Option(NamedTuple):
    route: Route
    lit: Bits
    action: str
    card: str | None = None


class Planner:
    def __init__(self, position: Position, style: Style, rng: Random) -> None:
        self._position, self._style, self._rng = position, style, rng
        self._judge = Judge(position, style)
        self._friends = position.occupied & position.own & ~(1 << position.spot)
        self._sight: dict[Spot, Bits] = {}

    def plan(self) -> Generator[None, None, list[str]]:
        """The turn's remaining actions, `end` included."""
        position, turn = self._position, self._position.turn
        cards = tuple(card for card in position.hand if card in STRIKE_CARDS)
        worth = self._judge.worth(position.own) + self._judge.future * sum(map(_worth_of, cards))
        lines = [Line(worth, position.spot, position.own, turn.movement, turn.shots, cards)]
        endings: list[Line] = []
        while lines:
            yield
            found: dict[tuple[Bits, Spot], Line] = {}
            for line in lines:
                # A line that has shots to spare is worth ending only if it has no use for them.
                if not (yield from self._extend(line, found)) or not line.shots:
                    endings.append(line)
            lines = sorted(found.values(), key=_outlook, reverse=True)[: self._style.width]
        parked = []
        for line in endings:
            parked.append((*(yield from self._park(line)), line))
        _, last_walk, best = max(parked, key=lambda entry: entry[0])
        return [
            action
            for route, strike in (*best.strikes, (last_walk, "end"))
            for action in (*(f"walk {name_of(step)}" for step in route.steps), strike)
        ]

    def _extend(
        self, line: Line, found: dict[tuple[Bits, Spot], Line]
    ) -> Generator[None, None, bool]:
        """Adds each line that is one strike longer, and says whether there was any."""
        if not line.shots and not line.cards:
            return False
        judge = self._judge
        routes = yield from self._routes(line)
        yield
        options = list(self._shots(line, routes))
        for name in dict.fromkeys(line.cards):
            options += yield from self._plays(line, routes, name)
        for count, (route, lit, action, card) in enumerate(options):
            if count % SLICE == 0:
                yield
            own, cards = judge.completed(line.own, lit), line.cards
            if card:
                cards = cards[: cards.index(card)] + cards[cards.index(card) + 1 :]
            worth = judge.worth(own) + self._style.noise * self._rng.random()
            if cards:
                worth += judge.future * sum(map(_worth_of, cards))
            movement, shots = line.movement - route.cost, line.shots - (not card)
            strikes = (*line.strikes, (route, action))
            found.setdefault(
                (own, route.end), Line(worth, route.end, own, movement, shots, cards, strikes)
            )
        return bool(options)

    def _routes(self, line: Line) -> Generator[None, None, list[Route]]:
        """The cheapest walk to every cell in reach, cheapest first."""
        arena, floor = self._position.arena, line.own & ~self._friends
        by_cost: list[list[Route]] = [[] for _ in range(line.movement + 1)]
        by_cost[0].append(Route(line.spot, 0, ()))
        routes: list[Route] = []
        for cost, waiting in enumerate(by_cost):
            # Shuffled, so that no corner of the arena is favoured.
            self._rng.shuffle(waiting)
            for route in waiting:
                if not floor >> route.end & 1:
                    continue
                if len(routes) % SLICE == 0:
                    yield
                floor ^= 1 << route.end
                routes.append(route)
                for spot, more in arena.steps(route.end, floor, line.movement - cost).items():
                    by_cost[cost + more].append(Route(spot, cost + more, (*route.steps, spot)))
        return routes

    def _shots(self, line: Line, routes: list[Route]) -> Iterator[Option]:
        """Each cell that can be shot, from the nearest place that sees it."""
        position, turn = self._position, self._position.turn
        enemies = position.enemies
        wanted = ~line.own if line.shots else 0
        for route in routes:
            if route.end not in self._sight:
                seen = position.arena.in_sight(route.end, turn.reach, turn.pierce, enemies)
                self._sight[route.end] = seen
            targets = self._sight[route.end] & wanted
            if route.cost == line.movement:
                targets &= ~enemies
            wanted &= ~targets
            for spot in spots_in(targets):
                yield Option(route, 1 << spot, f"shoot {name_of(spot)}")

    def _plays(
        self, line: Line, routes: list[Route], card: str
    ) -> Generator[None, None, list[Option]]:
        arena = self._position.arena
        options: dict[Bits, Option] = {}
        for count, route in enumerate(routes):
            if route.cost == line.movement:
                break
            if count % SLICE == 0:
                yield
            if card == "nova":
                uses = {"play nova": arena.nova(route.end)}
            else:
                uses = {f"play beam {way}": arena.beam(route.end, way) for way in DIRECTIONS}
            for action, lit in uses.items():
                if (lit := lit & ~line.own) and lit not in options:
                    options[lit] = Option(route, lit, action, card)
        return [options[lit] for lit in sorted(options, key=int.bit_count)[-CARD_TRIES:]]

    def _park(self, line: Line) -> Generator[None, None, tuple[float, Route]]:
        """The best use of the movement that is left, and the whole line's worth with it."""
        routes = yield from self._routes(line)
        threatened, choices = self._judge.threatened(line.own), []
        for count, route in enumerate(routes):
            if count % SLICE == 0:
                yield
            footing = self._judge.footing(route.end, line.own, threatened)
            choices.append((line.worth + footing - route.cost / 100, route))
        return max(choices)


def _worth_of(card: str) -> float:
    return CARD_WORTH * CARDS[card].cost


def _outlook(line: Line) -> float:
    return line.worth + SHOT_WORTH * line.shots + MOVEMENT_WORTH * line.movement
