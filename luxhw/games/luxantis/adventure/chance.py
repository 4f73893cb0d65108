"""What chance decides in the adventure: where brambles grow, and what a vortex hides."""

from math import atan2, hypot, inf, tau
from random import Random

from luxhw.api import Cell, cell_name
from luxhw.games.luxantis.adventure.rules import AdventureState
from luxhw.games.luxantis.forest import CLEARING, HEDGE, MOVE_STEPS, Forest, around
from luxhw.games.luxantis.pattern import next_pattern

# After so many strides with no vortex, the wanderer vanishes until the next.
_STRIDES = 12
# From one of the serpent's coils to the next, in cells.
_COIL_WIDTH = 4.5


def with_brambles(forest: Forest, share: float, rng: Random) -> Forest:
    """Closes paths, away from the lamps and the clearing. No way home grows by over a move."""
    wanted, home = round((1 - share) * len(forest.paths)), forest.distances(CLEARING)
    for x, y in rng.sample(forest.paths, len(forest.paths)):
        inside = 1 < x < forest.width - 2 and 1 < y < forest.height - 2
        if len(forest.paths) > wanted and inside and home.get((x, y), 0) > 1:
            rows = list(forest.rows)
            rows[y] = rows[y][:x] + HEDGE + rows[y][x + 1 :]
            steps = (grown := Forest(rows)).distances(CLEARING)
            still_open = home.keys() & grown.neighbours.keys()
            if all(steps.get(place, inf) <= home[place] + MOVE_STEPS for place in still_open):
                forest = grown
    return forest


def vortex(state: AdventureState, rng: Random) -> str:
    forest, rules = state.forest, state.rules
    red = set((_coils if rules.coils else next_pattern)(forest, state.red, rules.red, rng))
    # Leaves a safe stop within each move along the shortest way to every object.
    for way in map(forest.way_home, forest.letters):
        for end in range(rules.move_steps, len(way)):
            if red.issuperset(way[end - rules.move_steps : end]):
                red.remove(way[end - 1])
    blue = [cell for cell in forest.paths if cell not in red]
    patches = (cell for seed in rng.sample(blue, len(blue)) for cell in (seed, *around(seed)))
    white = [cell for cell in dict.fromkeys(patches) if forest.is_path(cell) and cell not in red]
    way = rng.sample(forest.paths, bool(rules.stride))
    while len(way) < rules.stride * _STRIDES:
        # It hops over objects, which would shut it into a corner.
        near = (c for n in around(way[-1]) for c in (around(n) if n in forest.letters else [n]))
        onward = list(filter(forest.is_path, near)) or way[-1:]
        way.append(min(onward, key=lambda cell: way.count(cell) + rng.random()))
    groups = sorted(red), white[: round(rules.white * len(forest.paths))], way
    names = [name for group in groups for name in (*map(cell_name, group), "/")]
    return " ".join(["vortex", *names]).rstrip(" /")


def _coils(forest: Forest, old: object, share: float, rng: Random) -> frozenset[Cell]:
    start, winding = rng.random(), rng.choice((1, -1))

    def phase(cell: Cell) -> float:
        x, y = cell[0] - (forest.width - 1) / 2, cell[1] - (forest.height - 1) / 2
        return (start + hypot(x, y) / _COIL_WIDTH + winding * atan2(y, x) / tau) % 1

    return frozenset(cell for cell in forest.paths if phase(cell) < share)
