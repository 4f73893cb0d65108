"""Colours as a screen shows them. The output stage adds gamma and brightness."""

# Red, green and blue. Bytes, so that a frame is one `join`.
Colour = bytes

BLACK = bytes(3)
WHITE = b"\xff\xff\xff"


def rgb(code: str) -> Colour:
    return bytes.fromhex(code)


def dim(colour: Colour, level: float) -> Colour:
    """`colour` at `level`, from 0 to 1."""
    if level >= 1:
        return colour
    if level <= 0:
        return BLACK
    red, green, blue = colour
    return bytes((int(red * level + 0.5), int(green * level + 0.5), int(blue * level + 0.5)))


def mix(start: Colour, end: Colour, share: float) -> Colour:
    """The colour `share` of the way from `start` to `end`."""
    share = min(max(share, 0.0), 1.0)
    return bytes([int(a + (b - a) * share + 0.5) for a, b in zip(start, end, strict=True)])
