"""Where everything goes, in millimetres. docs/case.md names the source of each bought part's size.

x runs east and y north from the middle of the lights. z runs up from the floor's underside.
"""

from dataclasses import dataclass
from math import ceil

from luxhw.config.model import Config
from luxhw.errors import LuxError

Point = tuple[float, float]

# Holes from the middle of a Pi 3, 4 or 5. A Zero takes the first two and the last two.
PI_HOLES = [(x, y) for y in (24.5, -24.5, 1.5) for x in (-39.0, 19.0)]
# From the middle of an Uno. A Mega has the same four.
ARDUINO_HOLES = [(-20.32, -24.13), (-19.05, 24.13), (31.75, 8.89), (31.75, -19.05)]
PERFBOARD_HOLES = [(x, y) for x in (-33.0, 33.0) for y in (-23.0, 23.0)]
KEYPAD_MM = 69.0, 76.0
PILLAR_MM = 45.0
LEAD_HOLE_MM = 24.0
OPAL_MM, CLEAR_MM = 2.0, 3.0
# Round an overlay's lights.
OVERLAY_FRAME_MM = 9.0
OVERLAY_PLAY_MM = 0.3

_BORDER_MM = 46.0
_MAX_SPAN_MM = 110
# The ribs on each side of the Pi or Arduino.
_FIRST_RIB_MM = 40
_MIN_PITCH_MM, _MAX_CELL_MM, _MAX_SIDE_MM = 7.0, 100.0, 1100.0


@dataclass(frozen=True)
class Sizes:
    """What the maker measures."""

    thickness: float = 3.0
    card: float = 1.0
    kerf: float = 0.15
    backing: float = 0.5
    button_hole: float = 30.0
    socket_hole: float = 12.0
    switch_hole: float = 20.2


@dataclass(frozen=True)
class Layout:
    name: str
    columns: int
    rows: int
    pitch: float
    lights_per_cell: int = 1
    has_keypad: bool = False
    along: str = "rows"
    sizes: Sizes = Sizes()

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

    @property
    def cell(self) -> float:
        return self.pitch * self.lights_per_cell

    @property
    def is_panel(self) -> bool:
        """Lights further apart are on strips, with bare deck between."""
        return self.pitch <= 12

    @property
    def lights(self) -> Point:
        """The north-east corner of the lights. `stage` and `bolt` give that corner too."""
        return self.columns * self.pitch / 2, self.rows * self.pitch / 2

    @property
    def bolt(self) -> Point:
        """Clear of the overlay's way."""
        x, y = self.lights
        return x + OVERLAY_FRAME_MM + 4.5, y + OVERLAY_FRAME_MM + 4.5

    @property
    def stage(self) -> Point:
        """The lit part, which is raised so that an overlay slides out above the keys."""
        x, y = self.bolt
        return x + 3 + self.sizes.thickness, y + 3 + self.sizes.thickness

    @property
    def box(self) -> tuple[float, float, float, float]:
        """West, south, east, north. Even the smallest has room for the electronics."""
        x, y = self.stage
        border = 18 if self.has_keypad else _BORDER_MM + self.sizes.thickness - 3
        east, north = max(x + border, 125), max(y + border, 112)
        south = max(y + KEYPAD_MM[1] + 28, north) if self.has_keypad else north
        return -east, -south, east, north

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
    def depth(self) -> float:
        """Of the grid. A light needs about its pitch to spread."""
        return min(max(self.pitch, 10), 25)

    @property
    def deck_z(self) -> float:
        """The top of the box."""
        return PILLAR_MM + 2 * self.sizes.thickness

    @property
    def grid_z(self) -> float:
        return self.deck_z + (self.sizes.backing if self.is_panel else 0)

    @property
    def diffuser_z(self) -> float:
        return self.grid_z + self.depth

    @property
    def bolt_length(self) -> int:
        stack = self.diffuser_z - self.deck_z + OPAL_MM + self.sizes.card + CLEAR_MM
        return 5 * ceil((stack + self.sizes.thickness + 4) / 5)

    @property
    def buttons(self) -> dict[str, Point]:
        if self.has_keypad:
            return {}
        x, y = (edge - self.sizes.thickness - 21 for edge in self.box[2:])
        return {"green": (0, y), "red": (-x, 0), "black": (0, -y), "blue": (x, 0)}

    @property
    def keypad(self) -> Point:
        return 0, self.box[1] + 20 + KEYPAD_MM[1] / 2

    @property
    def perfboard(self) -> Point:
        return -75, -_FIRST_RIB_MM - 29

    @property
    def lead_holes(self) -> tuple[list[float], list[float]]:
        """Their x and y: three by three behind a 16×16 panel, for the leads on its back."""
        xs, ys = (middles(half, round(half / 26.7) * self.is_panel) for half in self.lights)
        return xs, ys

    @property
    def ribs(self) -> list[float]:
        """The y of each. They carry the deck from wall to wall, for a child to lean on."""
        found: list[float] = []
        for side, wall in ((-1, -self.box[1]), (1, self.box[3])):
            at, end = _FIRST_RIB_MM, ceil(wall - self.sizes.thickness)
            found.append(side * at)
            while end - at > _MAX_SPAN_MM:
                # Each bay has room for the perfboard, and the last for a button.
                places = range(min(at + _MAX_SPAN_MM, end - 50), at + 58, -1)
                at = min(places, key=self._blocks_leads)
                found.append(side * at)
        return sorted(found)

    def _blocks_leads(self, y: float) -> bool:
        reach = (LEAD_HOLE_MM + self.sizes.thickness) / 2
        return any(abs(y - hole) < reach for hole in self.lead_holes[1])

    @property
    def pillars(self) -> list[Point]:
        west, south, east, north = self.box
        inset = self.sizes.thickness + 7
        return [
            (x, y) for x in (west + inset, east - inset) for y in (south + inset, north - inset)
        ]


def middles(half: float, count: int) -> list[float]:
    """Of `count` equal steps from -`half` to `half`."""
    return [half * ((2 * n + 1) / count - 1) for n in range(count)]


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
        )
        for name in config.boards()
        for matrix in [config.matrix(name)]
    ]
