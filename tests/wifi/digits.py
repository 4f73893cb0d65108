"""Reads the blue digits from a frame, as a parent would."""

from luxhw.board.icons import SKY
from luxhw.light import digits
from luxhw.light.canvas import Canvas


def _blue(frame, width):
    lights = range(len(frame) // 3)
    return {(n % width, n // width) for n in lights if frame[3 * n : 3 * n + 3] == SKY}


def _shape(digit):
    canvas = Canvas(digits.WIDTH, digits.HEIGHT)
    digits.draw_number(canvas, digit, (0, 0), SKY)
    return frozenset(_blue(canvas.frame(), digits.WIDTH))


_DIGITS = {_shape(digit): digit for digit in "0123456789"}


def read_digits(frame, width):
    """From left to right and from top to bottom. Empty if the frame shows anything else."""
    lit, found = _blue(frame, width), ""
    for top in range(len(frame) // 3 // width):
        for left in range(width):
            box = {(x, y) for x in range(-1, 4) for y in range(-1, 6) if (left + x, top + y) in lit}
            found += _DIGITS.get(frozenset(box), "")
    return found


def read_password(frames, width):
    """From frames as they come: all that shows between one Wi-Fi sign and the next."""
    password, last = None, ""
    for frame in frames:
        group = read_digits(frame, width)
        if not group and _blue(frame, width):
            if password:
                break
            password = ""
        elif password is not None and group != last:
            password += group
        last = group
    return password
