"""The arena overlays: a grid with walls and origins, and names for the gauges round it."""

from functools import partial

from luxhw.games.lightbringer.arena import ORIGIN_LETTERS, PLAYERS, WALL, Arena
from luxhw.games.lightbringer.colours import teams
from luxhw.games.lightbringer.maps import arena_for
from luxhw.games.lightbringer.screen import Screen
from luxhw.games.stage import Stage
from luxhw.kit.overlay import FRAME_MM, Lights, overlay
from luxhw.kit.pages import Part, Room
from luxhw.kit.pen import BOLD, DUSK, FAINT, INK, SOFT, Line, Pen
from luxhw.light.colour import dim
from luxhw.light.settings import Matrix

_BRICKS = (
    "M-4.6 -4.6H4.6V4.6H-4.6ZM-4.6 -1.5H4.6M-4.6 1.5H4.6"
    "M0 -4.6V-1.5M-2.3 -1.5V1.5M2.3 -1.5V1.5M0 1.5V4.6"
)


def arena_overlays(stage: Stage, matrix: Matrix, room: Room) -> list[Part]:
    """One for each different arena."""
    seatings: dict[tuple[str, ...], list[int]] = {}
    for players in PLAYERS:
        seatings.setdefault(arena_for(stage, players).rows, []).append(players)
    parts = []
    for counts in seatings.values():
        seats = f"{counts[0]} to {counts[-1]}" if len(counts) > 1 else counts[0]
        draw = partial(_draw, stage, arena_for(stage, counts[-1]))
        parts.append(overlay(f"Arena for {seats} players", "card-nova", matrix, room, draw))
    return parts


def _draw(stage: Stage, arena: Arena, pen: Pen, lights: Lights) -> None:
    width, height, half = lights.width_mm, lights.height_mm, FRAME_MM / 2
    pen.box(-half, -half, width + FRAME_MM, height + FRAME_MM, line=Line(DUSK, FRAME_MM))
    screen, pitch = Screen(arena), lights.matrix.pitch_mm
    scale, corner = screen.fit(stage.width, stage.height)
    origins = {
        letter: (number, f"#{dim(team.avatar, 0.75).hex()}")
        for team, letters in zip(
            teams(stage.colourblind)[: arena.players], ORIGIN_LETTERS, strict=False
        )
        for number, letter in enumerate(letters, 1)
    }
    for (column, row), x, y in lights.centres(scale, corner):
        cell = column - screen.corner[0], row - screen.corner[1]
        if not arena.holds(cell):
            continue
        symbol = arena.rows[cell[1]][cell[0]]
        with pen.at(x, y, scale=pitch * scale / 10):
            pen.box(-5, -5, 10, 10, line=Line(FAINT, 0.2))
            if symbol == WALL:
                pen.shape(_BRICKS, line=Line(SOFT, 0.45))
            elif symbol in origins:
                number, colour = origins[symbol]
                pen.disc(0, 0, 4.2, line=Line(colour, 0.6))
                pen.text(str(number), 0, 0, 10, BOLD, colour)
    with pen.at(corner[0] * pitch, corner[1] * pitch, scale=pitch * scale):
        pen.box(*screen.corner, arena.width, arena.height, line=Line(INK, 0.05))
