"""Sets of cells as the bits of one integer, so that a whole arena moves in a single shift."""

from collections.abc import Iterable

from luxhw.api import Cell, cell_name

MAX_SIDE = 16
# A spare column keeps a sideways shift from wrapping into the next row.
STRIDE = MAX_SIDE + 1

# One cell, as its bit's position.
Spot = int
# Any number of cells.
Bits = int

DIRECTIONS: dict[str, Cell] = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}


def spot_at(x: int, y: int) -> Spot:
    return y * STRIDE + x


def cell_of(spot: Spot) -> Cell:
    return spot % STRIDE, spot // STRIDE


def name_of(spot: Spot) -> str:
    return cell_name(cell_of(spot))


def bits_of(spots: Iterable[Spot]) -> Bits:
    bits = 0
    for spot in spots:
        bits |= 1 << spot
    return bits


def spots_in(bits: Bits) -> list[Spot]:
    """In reading order."""
    spots = []
    while bits:
        spot = bits.bit_length() - 1
        spots.append(spot)
        bits ^= 1 << spot
    return spots[::-1]


def grow(bits: Bits) -> Bits:
    """These cells and their straight neighbours, which may lie off the arena."""
    return bits | bits << 1 | bits >> 1 | bits << STRIDE | bits >> STRIDE


def swell(bits: Bits) -> Bits:
    """These cells and all their eight neighbours, which may lie off the arena."""
    bits |= bits << 1 | bits >> 1
    return bits | bits << STRIDE | bits >> STRIDE


def squares(bits: Bits) -> Bits:
    """The top left cell of every 2×2 square."""
    pairs = bits & bits >> 1
    return pairs & pairs >> STRIDE


def in_squares(bits: Bits) -> Bits:
    """The cells that are part of a 2×2 square."""
    corners = squares(bits)
    tops = corners | corners << 1
    return tops | tops << STRIDE
