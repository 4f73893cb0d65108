"""Signs over the arena. None has a team's colour or hides a piece. A digit always means a key."""

from functools import cache, lru_cache
from itertools import product

from luxhw.api import BLACK, WHITE, Canvas, Cell, Colour, draw_countdown, draw_number
from luxhw.games.lightbringer.bits import Bits, Spot, spots_in
from luxhw.games.lightbringer.lights import PICTURES, WALL, ArenaLights, Geometry
from luxhw.games.lightbringer.maps import RING

# The height of a tally, and of what is printed on a key.
_STROKE, _PRINT = 3, 5


def draw_tally(canvas: Canvas, lights: ArenaLights, number: int, beside: Spot) -> None:
    """The number of the avatar or origin at `beside`, as so many strokes."""
    size, at = (2 * number - 1, _STROKE), lights.geometry.cell(beside)
    left, top = _room(lights.geometry, size, lights.pieces, at, beside=True)
    for stroke in range(number):
        canvas.box(left + 2 * stroke, top, 1, _STROKE, WHITE)
    lights.restore(canvas, lights.pieces)


def draw_key(
    canvas: Canvas, lights: ArenaLights, key: str, clear_of: Bits = 0, cap: Colour = WALL
) -> None:
    """The key 5 or *, on its cap."""
    width = max(x for x, _ in printed_on(key)) + 1
    middle = canvas.width // 2, canvas.height // 2
    x, y = _room(lights.geometry, (width + 2, _PRINT + 2), clear_of | lights.pieces, middle)
    canvas.box(x, y, width + 2, _PRINT + 2, cap)
    canvas.paint(printed_on(key), WHITE, (x + 1, y + 1))
    lights.restore(canvas, lights.pieces)


def draw_end_key(canvas: Canvas, lights: ArenaLights, clear_of: Bits) -> None:
    """The key #, as near to its own corner of the keypad as there is room."""
    corner = canvas.width, canvas.height
    at = _room(lights.geometry, (_PRINT, _PRINT), clear_of | lights.pieces, corner)
    canvas.paint(printed_on("#"), WHITE, at)
    lights.restore(canvas, lights.pieces)


@cache
def printed_on(key: str) -> tuple[Cell, ...]:
    """The lights that draw a key's digit or symbol, counted from its top left."""
    picture = Canvas(_PRINT, _PRINT)
    if key.isdigit():
        draw_number(picture, key, (0, 0), WHITE)
    else:
        PICTURES[f"key-{key}"].draw(picture, (0, 0))
    return tuple(at for at in product(range(_PRINT), range(_PRINT)) if picture.get(*at) == WHITE)


def draw_time_left(canvas: Canvas, share: float) -> None:
    """The countdown runs behind the gauges, which the player may still need."""
    clock = Canvas(canvas.width, canvas.height)
    draw_countdown(clock, share, WHITE)
    canvas.pixels = [
        behind if light == BLACK else light
        for light, behind in zip(canvas.pixels, clock.pixels, strict=True)
    ]


@lru_cache(maxsize=8)
def _room(geometry: Geometry, size: Cell, avoid: Bits, near: Cell, beside: bool = False) -> Cell:
    """The top left of a box inside the ring that covers least of `avoid`, and lies nearest."""
    (width, height), (x, y) = size, near
    busy, walls = set(map(geometry.cell, spots_in(avoid))), set()
    if beside:  # it then leaves a gap round `near`, and keeps off walls if it can
        busy.update(product((x - 1, x, x + 1), (y - 1, y, y + 1)))
        walls = set(map(geometry.cell, spots_in(geometry.arena.walls)))

    def cost(at: Cell) -> tuple[int, int]:
        left, top = at
        box = set(product(range(left, left + width), range(top, top + height)))
        away = (left + width // 2 - x) ** 2 + (top + height // 2 - y) ** 2
        return len(box & busy), away + len(box & walls)

    lefts = range(RING, geometry.width - RING - width + 1)
    return min(product(lefts, range(RING, geometry.height - RING - height + 1)), key=cost)
