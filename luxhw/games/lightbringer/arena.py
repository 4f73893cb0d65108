"""What never changes in a game: walls, origins, lines of fire, and what an outline encloses."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from luxhw.api import Cell
from luxhw.games.lightbringer.bits import (
    DIRECTIONS,
    STRIDE,
    Bits,
    Spot,
    bits_of,
    cell_of,
    spot_at,
    swell,
)
from luxhw.games.lightbringer.cards import BEAM_LENGTH, LENS_RANGE

PLAYERS = range(2, 5)
WALL = "#"
ORIGIN_LETTERS = ("abc", "def", "ghi", "jkl")
SYMBOLS = ".#abcdefghijkl1234"


class Stop(NamedTuple):
    """A cell along a ray."""

    spot: Spot
    bit: Bits
    # No wall up to here, and no squeeze between two.
    clear: bool


# The cells in one direction, nearest first, as far as anything reaches.
Ray = tuple[Stop, ...]


@dataclass(unsafe_hash=True)
class Arena:
    """Takes rows that `maps.py` has checked. Lists by seat count from 0."""

    rows: tuple[str, ...]
    players: int

    def __post_init__(self) -> None:
        rows, players = self.rows, self.players
        self.width, self.height = len(rows[0]), len(rows)
        marked: dict[str, list[Spot]] = {symbol: [] for symbol in SYMBOLS}
        for y, row in enumerate(rows):
            for x, symbol in enumerate(row):
                marked[symbol].append(spot_at(x, y))
        self.cells = bits_of(spot for spots in marked.values() for spot in spots)
        self.walls = bits_of(marked[WALL])
        self.origins = tuple(
            tuple(marked[letter][0] for letter in letters) for letters in ORIGIN_LETTERS[:players]
        )
        # The seat and number of each origin.
        self.numbered = {
            spot: (seat, number)
            for seat, origins in enumerate(self.origins, 1)
            for number, spot in enumerate(origins, 1)
        }
        self.homes = tuple(bits_of(origins) for origins in self.origins)
        self.paintable = self.cells & ~self.walls & ~sum(self.homes)
        self.starting = tuple(
            home | bits_of(marked[str(seat)]) for seat, home in enumerate(self.homes, 1)
        )
        cells = self.cells
        self.rim = cells & ~(cells << 1 & cells >> 1 & cells << STRIDE & cells >> STRIDE)
        self._rays: dict[Spot, dict[str, Ray]] = {}

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def rays(self, spot: Spot) -> dict[str, Ray]:
        """By direction. Traced on first use, as most games never stand on most cells."""
        if spot not in self._rays:
            self._rays[spot] = {name: self._trace(spot, *way) for name, way in DIRECTIONS.items()}
        return self._rays[spot]

    def steps(self, spot: Spot, floor: Bits, movement: int) -> dict[Spot, int]:
        """Each cell of `floor` that one step reaches, and the step's cost."""
        found = {}
        for direction, ray in self.rays(spot).items():
            # A diagonal's name has two letters, and its step costs two.
            cost = len(direction)
            if ray and ray[0].bit & floor and ray[0].clear and cost <= movement:
                found[ray[0].spot] = cost
        return found

    def in_sight(self, spot: Spot, reach: int, pierce: bool, enemies: Bits) -> Bits:
        """The cells to which a shot's way is free."""
        seen = 0
        for ray in self.rays(spot).values():
            for _, bit, clear in ray[:reach]:
                if not (clear or pierce):
                    break
                seen |= bit
                if bit & enemies:
                    break
        return seen & self.paintable

    def beam(self, spot: Spot, direction: str) -> Bits:
        ray = self.rays(spot)[direction][:BEAM_LENGTH]
        return sum(stop.bit for stop in ray if stop.clear) & self.paintable

    def is_squeezed(self, spot: Spot, direction: str, reach: int) -> bool:
        """Whether the first thing to block that way is a squeeze between two walls."""
        blocked = [stop for stop in self.rays(spot)[direction][:reach] if not stop.clear]
        return bool(blocked) and not blocked[0].bit & self.walls

    def nova(self, spot: Spot) -> Bits:
        return swell(1 << spot) & ~(1 << spot) & self.paintable

    def enclosed(self, outline: Bits) -> Bits:
        """The paintable cells that a flood from outside cannot reach past `outline`."""
        dry = self.cells & ~outline
        wave = dry & self.rim
        while wave:
            dry ^= wave
            wave = (wave << 1 | wave >> 1 | wave << STRIDE | wave >> STRIDE) & dry
        return dry & self.paintable

    def _trace(self, spot: Spot, dx: int, dy: int) -> Ray:
        (x, y), rows = cell_of(spot), self.rows
        stops: list[Stop] = []
        clear = True
        while len(stops) < max(LENS_RANGE, BEAM_LENGTH) and self.holds((x + dx, y + dy)):
            squeeze = dx and dy and rows[y][x + dx] == rows[y + dy][x] == WALL
            x, y = x + dx, y + dy
            clear = clear and not squeeze and rows[y][x] != WALL
            stops.append(Stop(spot_at(x, y), 1 << spot_at(x, y), clear))
        return tuple(stops)


# Games on the same map share an arena, and so its rays.
build_arena = lru_cache(maxsize=4)(Arena)
