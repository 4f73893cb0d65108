"""Computer players. They know of the pattern only what they remember having seen."""

from dataclasses import dataclass
from math import ceil
from random import Random

from luxhw.games.bot import Bot, Thought
from luxhw.games.luxantis.forest import CLEARING, MOVE_STEPS, Place
from luxhw.games.luxantis.rules import Quest, move_to
from luxhw.games.seating import Strength
from luxhw.light.canvas import Cell

# The risk put on a cell that is not remembered.
_UNSURE = 0.4
# About how often red or black comes up before a figure moves again.
_CATCH = 0.75


@dataclass(frozen=True)
class Wits:
    # The chances that one look fixes a cell in mind, that it is fixed wrongly, and that a
    # turn wipes it out again.
    recall: float
    muddle: float
    forgetting: float
    # Whether it weighs the cards and thinks of the next object, or just takes the nearest.
    plans: bool


WITS: dict[Strength, Wits] = {
    "ordinary": Wits(recall=0.5, muddle=0.1, forgetting=0.15, plans=False),
    "strong": Wits(recall=0.85, muddle=0.02, forgetting=0.05, plans=True),
}


class Memory:
    def __init__(self, wits: Wits, rng: Random) -> None:
        self._wits, self._rng = wits, rng
        self._seen: frozenset[Cell] = frozenset()
        self._looks = 0
        self._freshness = 1.0
        # Decided when first asked, so that a sight costs nothing on the way to the lights.
        self._risks: dict[Cell, float] = {}

    def see(self, red: frozenset[Cell]) -> None:
        self._looks = self._looks + 1 if red == self._seen else 1
        self._seen, self._freshness, self._risks = red, 1.0, {}

    def fade(self) -> None:
        self._freshness *= 1 - self._wits.forgetting
        for cell in self._risks:
            if self._rng.random() < self._wits.forgetting:
                self._risks[cell] = _UNSURE

    def risk(self, cell: Cell) -> float:
        """1 for a path remembered as red, and 0 for one remembered as blue."""
        if cell not in self._risks:
            wits, chance = self._wits, self._rng.random
            recalled = chance() < (1 - (1 - wits.recall) ** self._looks) * self._freshness
            red = (cell in self._seen) != (chance() < wits.muddle)
            self._risks[cell] = float(red) if recalled else _UNSURE
        return self._risks[cell]


class Hero(Bot[Quest]):
    """Goes where the fewest turns are left to an object worth having."""

    def __init__(self, strength: Strength, rng: Random) -> None:
        self._wits, self._rng = WITS[strength], rng
        self._memory = Memory(self._wits, rng)

    def see(self, sight: object) -> None:
        assert isinstance(sight, frozenset)
        self._memory.see(sight)

    def think(self, state: Quest) -> Thought:
        yield
        if state.phase == "advance":
            return f"advance {self._column(state)}"
        if state.phase == "move":
            self._memory.fade()
        forest, here = state.forest, state.figures[state.seat - 1]
        goals = {}
        for letter in sorted(state.castle.needs):
            if here in (steps := forest.distances(forest.objects[letter])):
                goals[letter] = steps
            yield
        costs = dict.fromkeys(state.ways, 1e9)
        for letter, steps in goals.items():
            handicap, from_home = self._handicap(state, letter, goals), _turns(steps[CLEARING])
            for place in costs:
                turns = _turns(steps[place])
                risk = self._memory.risk(place) if forest.is_path(place) else 0
                turns += risk * _CATCH * max(from_home - turns, 0)
                costs[place] = min(costs[place], handicap + turns)
            yield
        # A little whim, so that two figures never wait for each other for ever.
        goal = min(costs, key=lambda place: costs[place] + self._rng.random() * 0.1)
        return "stay" if goal == here else move_to(goal)

    def _handicap(self, state: Quest, letter: str, goals: dict[str, dict[Place, int]]) -> float:
        """What speaks against this object, in turns."""
        steps, seat, count = goals[letter], state.seat - 1, len(state.figures)
        mates = [state.figures[(seat + later) % count] for later in range(1, count)]
        mine = ceil(steps[state.figures[seat]] / MOVE_STEPS)
        handicap = 1.5 if any(ceil(steps[mate] / MOVE_STEPS) < mine for mate in mates) else 0.0
        if self._wits.plans:
            for creature in state.castle.creatures:
                if letter in creature.needs:
                    handicap -= 0.2 + 0.1 * creature.row / len(creature.needs)
            cell = state.forest.objects[letter]
            onward = [_turns(other[cell]) for name, other in goals.items() if name != letter]
            handicap += 0.5 * min(onward, default=0)
        return handicap

    def _column(self, state: Quest) -> int:
        columns = state.castle.columns
        if self._wits.plans:
            # A column's free rows leave with its creatures, so spend those that will go first.
            return min(
                state.castle.movable, key=lambda n: sum(len(c.needs) for c in columns[n - 1])
            )
        return min(state.castle.movable, key=lambda n: columns[n - 1][0].row)


def _turns(steps: int) -> float:
    """Whole turns, and a little for each step, so that nearer is always better."""
    return ceil(steps / MOVE_STEPS) + 0.05 * steps
