"""The signs that several components share, so that they match wherever they appear."""

from luxhw.kit import art
from luxhw.kit.pen import BOLD, CREAM, GOLD, INK, WHITE, Line, Pen

# In ink, where the lights' own colours would be garish, and black can be black.
BUTTONS = {"green": "#3f9e4d", "blue": "#3572cc", "black": "#231a33", "red": "#dc4632"}
# Degrees from north.
BEARINGS = {"green": 0, "blue": 90, "black": 180, "red": 270}


def magic_object(pen: Pen, letter: str, x: float, y: float, size: float) -> None:
    """Its picture, or a lettered badge for an object that has none."""
    if art.exists(f"object-{letter}"):
        pen.picture(f"object-{letter}", x, y, size)
    else:
        pen.disc(x, y, size * 0.45, GOLD, Line(INK, size * 0.03))
        pen.text(letter, x, y, size * 1.7, BOLD)


def button(pen: Pen, colour: str, x: float, y: float, r: float) -> None:
    """Its arrow gives its place in the diamond, so that it is not known by colour alone."""
    pen.disc(x, y, r, BUTTONS[colour])
    pen.arrow(x, y, r * 1.15, BEARINGS[colour], WHITE)


def sparkle(pen: Pen, x: float, y: float, r: float, fill: str = GOLD) -> None:
    with pen.at(x, y, scale=r / 5):
        pen.shape("M0 -5Q1 -1 5 0Q1 1 0 5Q-1 1 -5 0Q-1 -1 0 -5Z", fill)


def key_cap(pen: Pen, key: str, x: float, y: float) -> None:
    pen.box(x - 4, y - 4, 8, 8, CREAM, Line(INK, 0.35), r=1.6)
    # Type sets an asterisk small and high.
    drop, size_pt = (1.4, 20) if key == "*" else (0, 12)
    pen.text(key, x, y + drop, size_pt, BOLD)
