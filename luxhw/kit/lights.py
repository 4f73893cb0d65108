"""Pictures of the lights, drawn by the games themselves, so that the print cannot mislead."""

from luxhw.games import find_game
from luxhw.games.seating import Player, Seating
from luxhw.games.stage import Stage
from luxhw.kit.pen import Pen
from luxhw.light.canvas import Canvas
from luxhw.light.colour import BLACK

_PANEL, _UNLIT = "#231a33", "#372d4a"
_LONGEST_WAIT_S = 600


def snapshot(stage: Stage, name: str, players: int) -> Canvas:
    """A new game, when its first player is to choose."""
    person: Player = "human"
    play = find_game(name).begin(stage, Seating((person,) * players), 0)
    for now in range(_LONGEST_WAIT_S):
        play.tick(now)
        if play.view()["can_act"]:
            break
    canvas = Canvas(stage.width, stage.height)
    play.draw(canvas, now)
    return canvas


def draw_lights(pen: Pen, canvas: Canvas, x: float, y: float, size: float) -> None:
    """Centred in the square of side `size` round x, y."""
    pitch = size / (max(canvas.width, canvas.height) + 1)
    with pen.at(x, y, scale=pitch), pen.at(-canvas.width / 2, -canvas.height / 2):
        pen.box(-0.5, -0.5, canvas.width + 1, canvas.height + 1, _PANEL, r=0.7)
        for index, colour in enumerate(canvas.pixels):
            row, column = divmod(index, canvas.width)
            # Ink is duller than a light, so dim colours are lifted.
            ink = "#" + bytes(round(255 * (value / 255) ** 0.7) for value in colour).hex()
            pen.box(
                column + 0.08, row + 0.08, 0.84, 0.84, _UNLIT if colour == BLACK else ink, r=0.25
            )
