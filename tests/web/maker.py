"""Someone who watches the matrix that they have really built, and says what they see."""

from luxhw.light.wiring import pixels_on_wire

COLOURS = {"r": "red", "g": "green", "b": "blue", "w": "white"}


def colour_seen(wire, built):
    return COLOURS[built.colour_order[(len(wire.rstrip(b"\0")) - 1) % built.channels]]


def place_seen(wire, built):
    """Of the white light, which is the last that is lit."""
    led = (len(wire.rstrip(b"\0")) - 1) // built.channels
    return divmod(pixels_on_wire(built)[led], built.width)[::-1]


def looks_like(wire, built, pixels):
    """Whether each light has just the colours that the page's picture has there."""
    order, size = built.colour_order, built.channels
    return all(
        [bool(wire[size * led + order.index(letter)]) for letter in "rgb"]
        == [bool(level) for level in bytes.fromhex(pixels[pixel])]
        for led, pixel in enumerate(pixels_on_wire(built))
    )
