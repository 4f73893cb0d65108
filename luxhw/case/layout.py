"""Where everything goes, in millimetres. docs/case.md names the source of each bought part's size.

x runs east and y north from the middle of the lights. z runs up from the floor's underside.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, product
from math import ceil

from luxhw.config.model import Config
from luxhw.errors import LuxError

Point = tuple[float, float]

# Holes from the middle of a Pi 3, 4 or 5. A Zero takes the first two and the last.
PI_HOLES = [(-39.0, 24.5), (19.0, 24.5), (-39.0, -24.5), (19.0, -24.5), (19.0, 1.5)]
# From the middle of an Uno. A Mega has the same four.
ARDUINO_HOLES = [(-20.32, -24.13), (-19.05, 24.13), (31.75, 8.89), (31.75, -19.05)]
PERFBOARD_HOLES = [(x, y) for x in (-33.0, 33.0) for y in (-23.0, 23.0)]
KEYPAD_MM = 69.0, 76.0
PILLAR_MM = 45.0
LEAD_HOLE_MM = 24.0
OPAL_MM, CLEAR_MM = 2.0, 3.0
# The width of the printed frame round an overlay's lights.
OVERLAY_FRAME_MM = 9.0
OVERLAY_PLAY_MM = 0.3
# The joints still close if the plywood is this much thicker or thinner than stated.
PLY_TOLERANCE_MM = 0.3
# From the middle of four buttons that are together to each of them.
BUTTON_STEP_MM = 28.0

_SCREW_LENGTHS_MM = 6, 8, 10, 12, 16, 20, 25, 30, 35, 40, 45, 50, 55
_MAX_SPAN_MM = 110
# The ribs on each side of the Pi or Arduino.
_FIRST_RIB_MM = 40
_PERFBOARD_BAY_MM, _BUTTON_INSET_MM = 59, 24.5
_MIN_PITCH_MM, _MAX_CELL_MM, _MAX_SIDE_MM = 7.0, 100.0, 1100.0


@dataclass(frozen=True)
class Sizes:
    """What the maker measures or chooses."""

    thickness: float = 3.0
    card: float = 1.0
    kerf: float = 0.15
    backing: float = 0.5
    button_hole: float = 30.0
    socket_hole: float = 12.0
    switch_hole: float = 20.2
    bed: Point | None = None
    cut_colour: str = "red"


@dataclass(unsafe_hash=True)
class Layout:
    """Every measure follows from the fields. To change one, use `dataclasses.replace`."""

    name: str
    columns: int
    rows: int
    pitch: float
    lights_per_cell: int = 1
    has_keypad: bool = False
    along: str = "rows"
    sizes: Sizes = Sizes()
    buttons_together: bool = False
    has_switch: bool = True

    def __post_init__(self) -> None:
        sizes = self.sizes
        self.cell = self.pitch * self.lights_per_cell
        # Lights further apart are on strips, with bare deck between.
        self.is_panel = self.pitch <= 12

        # The north-east corner of the lights. `bolt` and `stage` give that corner too.
        x, y = self.lights = self.columns * self.pitch / 2, self.rows * self.pitch / 2
        # The bolts that hold the diffuser stand just outside the overlay.
        x, y = self.bolt = x + OVERLAY_FRAME_MM + 4.5, y + OVERLAY_FRAME_MM + 4.5
        # The raised, lit part, to the outside of its rim.
        self.stage = x + 3 + sizes.thickness, y + 3 + sizes.thickness
        # Their x and y: three by three behind a 16×16 panel, for the leads on its back.
        self.lead_holes = [middles(end, round(end / 26.7) * self.is_panel) for end in self.lights]

        west, south, east, north = self.box = self._box()
        inset = sizes.thickness + 7
        self.pillars = list(product((west + inset, east - inset), (south + inset, north - inset)))
        self.keypad = 0, south + 20 + KEYPAD_MM[1] / 2
        self.perfboard = -75, -_FIRST_RIB_MM - 29

        # The grid's depth. A light needs about its pitch to spread.
        self.depth = min(max(self.pitch, 10), 25)
        # The deck is the top of the box.
        self.deck_z = PILLAR_MM + 2 * sizes.thickness
        self.grid_z = self.deck_z + (sizes.backing if self.is_panel else 0)
        self.diffuser_z = self.grid_z + self.depth
        stack = self.diffuser_z - self.deck_z + OPAL_MM + sizes.card
        self.bolt_length = screw_length(stack + sizes.thickness + 3)

    def why_no_case(self) -> str:
        if self.pitch < _MIN_PITCH_MM:
            return f"a wall between two lights needs a pitch of {_MIN_PITCH_MM:g} mm or more"
        if self.cell > _MAX_CELL_MM:
            return f"a cell would be {self.cell:g} mm wide, and the most is {_MAX_CELL_MM:g} mm"
        if (side := max(self.columns, self.rows) * self.pitch) > _MAX_SIDE_MM:
            return f"the lights would span {side:g} mm, and the most is {_MAX_SIDE_MM:g} mm"
        return ""

    def check(self) -> None:
        if why := self.why_no_case():
            raise LuxError(
                f"{self.name}.leds.pitch_mm is {self.pitch:g}, but {why}. Measure from the centre "
                "of one light to the centre of the tenth after it, in mm, and divide by 10."
            )

    def _box(self) -> tuple[float, float, float, float]:
        """West, south, east, north. Thicker plywood grows inward, so it needs no larger sheet."""
        x, y = self.bolt
        # Even the smallest has room for the electronics and the drawer.
        least = _FIRST_RIB_MM + _PERFBOARD_BAY_MM + self._button_room(-1)
        if self.has_keypad or self.buttons_together:
            east = max(x + 24, 125)
            return -east, -max(y + 110, least), east, max(y + 24, 112)
        east, north = max(x + 52, 125), max(y + 52, least)
        return -east, -north, east, north

    def _button_room(self, side: int) -> int:
        """From the south (-1) or north (1) edge to the nearest rib that clears the buttons."""
        rows = 2 * BUTTON_STEP_MM if self.buttons_together and side < 0 else 0
        return ceil(_BUTTON_INSET_MM + rows + 18 + self.sizes.thickness / 2)

    @property
    def walls(self) -> tuple[list[float], list[float]]:
        """The grid's walls: their x from the west, and their y from the north."""
        xs, ys = (
            [
                (at - count / 2) * self.pitch
                for at in (*range(0, count, self.lights_per_cell), count)
            ]
            for count in (self.columns, self.rows)
        )
        return xs, [-y for y in ys]

    @property
    def buttons(self) -> dict[str, Point]:
        if self.has_keypad:
            return {}
        x, y, mid = self.box[2] - _BUTTON_INSET_MM, self.box[3] - _BUTTON_INSET_MM, 0.0
        if self.buttons_together:
            x = y = BUTTON_STEP_MM
            mid = self.box[1] + _BUTTON_INSET_MM + y
        return {"green": (0, mid + y), "red": (-x, mid), "black": (0, mid - y), "blue": (x, mid)}

    @cached_property
    def ribs(self) -> list[float]:
        """The y of each. They carry the deck from wall to wall, for a child to lean on."""
        found: list[float] = []
        for side, wall in ((-1, -self.box[1]), (1, self.box[3])):
            at, end = _FIRST_RIB_MM, ceil(wall - self.sizes.thickness)
            found.append(side * at)
            # The south always has a second rib, since the drawer runs between the two.
            while end - at > _MAX_SPAN_MM or len(found) == 1:
                nearest = at + (_PERFBOARD_BAY_MM if at == _FIRST_RIB_MM else 10)
                furthest = min(at + _MAX_SPAN_MM, int(wall) - self._button_room(side))
                places = range(furthest, nearest - 1, -1)
                at = min(places, key=self._blocks_leads)
                found.append(side * at)
        return sorted(found)

    @property
    def drawer_bay(self) -> tuple[float, float, float, float]:
        """West, south, east, north of the drawer's opening, which runs in from the east wall."""
        first, half, east = self.ribs.index(-_FIRST_RIB_MM), self.sizes.thickness / 2, self.box[2]
        return max(east - 240, 8), self.ribs[first - 1] + half, east, self.ribs[first] - half

    def _blocks_leads(self, y: float) -> bool:
        reach = (LEAD_HOLE_MM + self.sizes.thickness) / 2
        return any(abs(y - hole) < reach for hole in self.lead_holes[1])


def screw_length(least: float) -> int:
    """The shortest that shops sell."""
    return next(size for size in _SCREW_LENGTHS_MM if size >= least + PLY_TOLERANCE_MM)


def middles(half: float, count: int) -> list[float]:
    """The middles of `count` equal steps from -`half` to `half`."""
    return [half * ((2 * n + 1) / count - 1) for n in range(count)]


def even_cuts(allowed: Sequence[float], most_mm: float) -> list[float]:
    """Of the `allowed` places, those that give as few pieces as fit, as even as can be."""
    steps = len(allowed) - 1
    for pieces in range(1, steps + 1):
        cuts = [allowed[round(steps * piece / pieces)] for piece in range(pieces + 1)]
        if all(end - start <= most_mm for start, end in pairwise(cuts)):
            break
    return cuts


def layouts(config: Config, sizes: Sizes = Layout.sizes) -> list[Layout]:
    return [
        Layout(
            name,
            matrix.width,
            matrix.height,
            matrix.pitch_mm,
            matrix.lights_per_cell,
            name == "arena",
            matrix.along,
            sizes,
            buttons_together=name == "forest" and config.forest.buttons.layout == "together",
            has_switch=name == "arena" or not config.forest.leds.power_pin,
        )
        for name in config.boards()
        for matrix in [config.matrix(name)]
    ]
