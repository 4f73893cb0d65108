"""Chooses the cheapest packets that turn the board's picture into a new one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from struct import unpack

from luxhw.hardware.arduino.protocol import SHOW, Kind, picture_check

# A command's kind and body.
Drawing = tuple[int, bytes]

MAX_BODY_BYTES = 200  # leaves room for the header, the picture check and the CRC
PALETTE_COLOURS = 16
RUN_PIXELS = 64
PACKET_COST_BYTES = 40  # its framing, its reply and the turn-round, as time on the wire
_GROUP_HEAD_BYTES = 4


def draw(old: bytes | None, new: bytes) -> list[Drawing]:
    """`old` is what the board holds, or None if that is not known. The last packet shows."""
    pixels = _pixels(new)
    plans = [] if old is None else [_changed_cells(_pixels(old), pixels)]
    # Nothing else can beat a few cells, and that is nearly every frame.
    if not plans or _cost(plans[0]) > PACKET_COST_BYTES + min(len(pixels) // 2, RUN_PIXELS * 3):
        plans += [_palette_frame(pixels), full_colour(old, new)]
    return shown(min(plans, key=_cost), new)


def shown(plan: list[Drawing], picture: bytes) -> list[Drawing]:
    """Has the last packet check the board's whole picture, and light it."""
    *rest, (kind, body) = plan or [(Kind.CELLS, b"")]
    return [*rest, (kind | SHOW, picture_check(picture) + body)]


def full_colour(old: bytes | None, new: bytes) -> list[Drawing]:
    plan: list[Drawing] = []
    for first in range(0, len(new) // 3, RUN_PIXELS):
        run = slice(first * 3, (first + RUN_PIXELS) * 3)
        if old is None or old[run] != new[run]:
            plan.append((Kind.COLOURS, bytes([first]) + new[run]))
    return plan


def _palette_frame(pixels: Sequence[bytes]) -> list[Drawing]:
    """The commonest colours, and then cells for any others."""
    palette = [colour for colour, _ in Counter(pixels).most_common(PALETTE_COLOURS)]
    numbers = {colour: number for number, colour in enumerate(palette)}
    chosen = [numbers.get(pixel, 0) for pixel in pixels]
    pairs = zip(chosen[::2], [*chosen[1::2], 0], strict=False)
    body = bytes([len(palette)]) + b"".join(palette) + bytes(a << 4 | b for a, b in pairs)
    return [(Kind.PALETTE, body), *_changed_cells([palette[n] for n in chosen], pixels)]


def _changed_cells(old: Sequence[bytes], new: Sequence[bytes]) -> list[Drawing]:
    groups: defaultdict[bytes, bytearray] = defaultdict(bytearray)
    for cell, colour in enumerate(new):
        if colour != old[cell]:
            groups[colour].append(cell)
    bodies: list[bytes] = []
    for colour, cells in groups.items():
        while cells:
            if not bodies or len(bodies[-1]) + _GROUP_HEAD_BYTES >= MAX_BODY_BYTES:
                bodies.append(b"")
            fit = cells[: MAX_BODY_BYTES - _GROUP_HEAD_BYTES - len(bodies[-1])]
            bodies[-1] += colour + bytes([len(fit)]) + fit
            del cells[: len(fit)]
    return [(Kind.CELLS, body) for body in bodies]


def _pixels(picture: bytes) -> tuple[bytes, ...]:
    return unpack("3s" * (len(picture) // 3), picture)


def _cost(plan: list[Drawing]) -> int:
    return sum(PACKET_COST_BYTES + len(body) for _, body in plan)
