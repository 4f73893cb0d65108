"""The computer players. Both buy cards alike; their `Style` decides how well they plan a turn.

Planning is a beam search in which each step is a walk, if need be, and one strike.
"""

from collections.abc import Generator, Iterator
from random import Random
from typing import NamedTuple

from luxhw.api import Bot, Thought
from luxhw.games.lightbringer.bits import Bits, Spot, grow, name_of, spots_in, squares, swell
from luxhw.games.lightbringer.cards import CARDS
from luxhw.games.lightbringer.position import AVATARS, MOVEMENT, SQUARE_GLORY, Position
from luxhw.games.lightbringer.rules import PLACINGS, PLAYS, LightBringerState


class Style(NamedTuple):
    # How many plans it keeps in mind, and how far it misjudges each.
    width: int
    noise: float
    # The worth of a glory, of a turn that an enemy misses, and of a cell nearly enclosed.
    glory: float
    kill: float
    promise: float
    # The cost of ending the turn where an enemy can strike.
    danger: float


ORDINARY = Style(width=1, noise=1.0, glory=0.3, kill=1.0, promise=0.0, danger=0.0)
STRONG = Style(width=8, noise=0.05, glory=0.7, kill=5.0, promise=0.3, danger=3.0)


class Judge:
    """What each way of playing one turn is worth, counted in cells."""

    def __init__(self, position: Position, style: Style) -> None:
        turn = position.turn
        self._arena, self._style, self._held = position.arena, style, turn.held
        self._start, self._enemies = position.own, position.enemies
        self._rivals = sum(position.territory) & ~position.own
        rival_seats = [seat for seat in position.seats if seat != turn.seat]
        leader = max(rival_seats, key=lambda seat: position.scores[seat - 1])
        self._leader = position.territory[leader - 1]
        # In the seat's last turn, only cells count.
        self._future = float((turn.round, turn.avatar) != (position.rounds, AVATARS))
        self._bounties = [
            (1 << spot, style.kill + style.glory * number)
            for spot, (seat, number) in position.standing.items()
            if seat != turn.seat
        ]

    def completed(self, own: Bits, lit: Bits) -> Bits:
        """`own` once `lit` is painted, with all that it encloses."""
        # An old outline may hold cells to win back. A new one closes only between two own cells.
        may_close = own == self._start or (swell(lit) & own).bit_count() > 1 or lit & lit - 1
        return own | lit | (self._arena.enclosed(own | lit) if may_close else 0)

    def worth(self, own: Bits) -> float:
        style = self._style
        taken = (own & self._rivals).bit_count() + (own & self._leader).bit_count()
        later = style.glory * SQUARE_GLORY * squares(own & ~self._held).bit_count()
        if own & self._enemies:
            later += sum(bounty for bit, bounty in self._bounties if bit & own)
        if style.promise:
            # Thickening an outline closes its small gaps.
            later += style.promise * self._arena.enclosed(grow(own)).bit_count()
        return own.bit_count() + 0.4 * taken + self._future * later

    def hand_worth(self, cards: tuple[str, ...]) -> float:
        return self._future * sum(CARD_WORTH * CARDS[card].cost for card in cards)

    def threatened(self, own: Bits) -> Bits:
        """Roughly where the surviving enemies could shoot in their next turns."""
        reach = self._enemies & ~own
        floor = self._arena.cells & ~self._arena.walls
        for _ in range(MOVEMENT - 1):
            reach = grow(reach) & floor
        return swell(swell(reach) & floor) & self._arena.paintable

    def footing(self, spot: Spot, own: Bits, threatened: Bits) -> float:
        """The worth of ending the turn here: near cells to win, and out of harm's way."""
        near, prospects = 1 << spot, 0.0
        for distance in range(1, 9):
            near = swell(near) & self._arena.cells
            prospects += min((near & self._arena.paintable & ~own).bit_count(), 8) / distance
        return self._future * (0.1 * prospects - self._style.danger * (threatened >> spot & 1))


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


class Plan(NamedTuple):
    """One way to play the turn so far."""

    worth: float
    spot: Spot
    own: Bits
    movement: int
    shots: int
    cards: tuple[str, ...]
    # Each strike, after the walk that leads to it.
    strikes: tuple[tuple[Route, str], ...] = ()


class Attack(NamedTuple):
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
        worth = self._judge.worth(position.own) + self._judge.hand_worth(cards)
        plans = [Plan(worth, position.spot, position.own, turn.movement, turn.shots, cards)]
        endings: list[Plan] = []
        while plans:
            yield
            found: dict[tuple[Bits, Spot], Plan] = {}
            for plan in plans:
                # A plan may end with shots left only if none of them would help.
                if not (yield from self._extend(plan, found)) or not plan.shots:
                    endings.append(plan)
            plans = sorted(found.values(), key=_outlook, reverse=True)[: self._style.width]
        parked = []
        for plan in endings:
            parked.append((*(yield from self._park(plan)), plan))
        _, last_walk, best = max(parked, key=lambda entry: entry[0])
        return [
            action
            for route, strike in (*best.strikes, (last_walk, "end"))
            for action in (*(f"walk {name_of(step)}" for step in route.steps), strike)
        ]

    def _extend(
        self, plan: Plan, found: dict[tuple[Bits, Spot], Plan]
    ) -> Generator[None, None, bool]:
        """Adds each plan that is one strike longer, and says whether there was any."""
        if not plan.shots and not plan.cards:
            return False
        judge = self._judge
        routes = yield from self._routes(plan)
        yield
        attacks = list(self._shots(plan, routes))
        for name in dict.fromkeys(plan.cards):
            attacks += yield from self._plays(plan, routes, name)
        for count, (route, lit, action, card) in enumerate(attacks):
            if count % SLICE == 0:
                yield
            own, cards = judge.completed(plan.own, lit), plan.cards
            if card:
                cards = cards[: cards.index(card)] + cards[cards.index(card) + 1 :]
            worth = judge.worth(own) + self._style.noise * self._rng.random()
            worth += judge.hand_worth(cards)
            movement, shots = plan.movement - route.cost, plan.shots - (not card)
            strikes = (*plan.strikes, (route, action))
            found.setdefault(
                (own, route.end), Plan(worth, route.end, own, movement, shots, cards, strikes)
            )
        return bool(attacks)

    def _routes(self, plan: Plan) -> Generator[None, None, list[Route]]:
        """The cheapest walk to every cell in reach, cheapest first."""
        arena, floor = self._position.arena, plan.own & ~self._friends
        by_cost: list[list[Route]] = [[] for _ in range(plan.movement + 1)]
        by_cost[0].append(Route(plan.spot, 0, ()))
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
                for spot, more in arena.steps(route.end, floor, plan.movement - cost).items():
                    by_cost[cost + more].append(Route(spot, cost + more, (*route.steps, spot)))
        return routes

    def _shots(self, plan: Plan, routes: list[Route]) -> Iterator[Attack]:
        """Each cell that can be shot, from the nearest place that sees it."""
        position, turn = self._position, self._position.turn
        enemies = position.enemies
        wanted = ~plan.own if plan.shots else 0
        for route in routes:
            if route.end not in self._sight:
                seen = position.arena.in_sight(route.end, turn.reach, turn.pierce, enemies)
                self._sight[route.end] = seen
            targets = self._sight[route.end] & wanted
            if route.cost == plan.movement:
                targets &= ~enemies
            wanted &= ~targets
            for spot in spots_in(targets):
                yield Attack(route, 1 << spot, f"shoot {name_of(spot)}")

    def _plays(
        self, plan: Plan, routes: list[Route], card: str
    ) -> Generator[None, None, list[Attack]]:
        arena = self._position.arena
        attacks: dict[Bits, Attack] = {}
        for count, route in enumerate(routes):
            if route.cost == plan.movement:
                break
            if count % SLICE == 0:
                yield
            for action, direction in PLAYS[card].items():
                reached = arena.beam(route.end, direction) if direction else arena.nova(route.end)
                lit = reached & ~plan.own
                if lit and lit not in attacks:
                    attacks[lit] = Attack(route, lit, action, card)
        return [attacks[lit] for lit in sorted(attacks, key=int.bit_count)[-CARD_TRIES:]]

    def _park(self, plan: Plan) -> Generator[None, None, tuple[float, Route]]:
        """The best use of the movement that is left, and the whole plan's worth with it."""
        routes = yield from self._routes(plan)
        threatened, choices = self._judge.threatened(plan.own), []
        for count, route in enumerate(routes):
            if count % SLICE == 0:
                yield
            footing = self._judge.footing(route.end, plan.own, threatened)
            choices.append((plan.worth + footing - route.cost / 100, route))
        return max(choices)


def _outlook(plan: Plan) -> float:
    return plan.worth + SHOT_WORTH * plan.shots + MOVEMENT_WORTH * plan.movement


# The cards that win cells, best first.
FAVOURITES = ("nova", "beam", "reload")


class LightBringerBot(Bot[LightBringerState]):
    def __init__(self, style: Style, rng: Random) -> None:
        super().__init__(rng)
        self._style = style
        self._actions: list[str] = []
        # The state that the plan's next action was made for.
        self._expected: LightBringerState | None = None

    def think(self, state: LightBringerState) -> Thought:
        yield
        if state.placing:
            return self.rng.choice(list(PLACINGS))
        if not self._actions or state != self._expected:
            self._actions = []
            if preparation := _boost(state) or _purchase(state):
                return preparation
            self._actions = yield from Planner(state, self._style, self.rng).plan()
        action = self._actions.pop(0)
        self._expected = state.apply(action).masked()
        return action


def _boost(state: LightBringerState) -> str | None:
    """These cards do no harm, and playing them at once keeps the hand free."""
    boosts = (card for card in state.hand if card not in STRIKE_CARDS and state.can_play(card))
    return next((f"play {card}" for card in boosts), None)


def _purchase(state: LightBringerState) -> str | None:
    """The best card that it can afford; with glory to spare, a cheap one to turn up another."""
    for card in FAVOURITES:
        if state.can_buy(card):
            return f"buy {card}"
    cheapest = min(state.market, key=lambda card: CARDS[card].cost)
    wanted = any(card in FAVOURITES for card in state.market)
    return f"buy {cheapest}" if not wanted and state.can_buy(cheapest) else None
