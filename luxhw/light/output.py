"""The output stage: turns a frame into the bytes that go down the wire.

For speed, nothing here loops over pixels. A frame is cut into three planes (every LED's red in
wire order, then green, then blue), which `bytes.translate` and big integers handle whole.
"""

from collections.abc import Iterator
from math import ceil, log
from operator import itemgetter, sub

from luxhw.light import wiring
from luxhw.light.canvas import Frame
from luxhw.light.fuses import Fuses
from luxhw.light.settings import Matrix

# The limiter dims in steps of 2%, too small to see, so that each step's tables can be cached.
_NOTCH = 0.98
# A channel too faint for the LED's first step still gets it, if it gives this share of the light
# of its pixel's strongest channel. So a faint yellow stays yellow, and a faint orange turns red.
_HUE_SHARE = 0.4


class OutputStage:
    """Applies wiring, gamma, brightness, the current limits and colour order."""

    def __init__(self, matrix: Matrix, share: float = 1.0) -> None:
        """A `share` below 1 lowers both the brightness and the limit, to spare the supply."""
        self._matrix = matrix
        self._count = count = matrix.led_count
        pixels = wiring.pixels_on_wire(matrix)
        # Unused LEDs read from black pixels that are added after the frame's last.
        spare = iter(range(matrix.width * matrix.height, 2**16))
        sources = [next(spare) if pixel is None else pixel for pixel in pixels]
        self._padding = bytes(3 * pixels.count(None))
        self._cut = itemgetter(*(run for channel in range(3) for run in _runs(sources, channel)))
        starts = ["rgbw".index(letter) * count for letter in matrix.colour_order]
        self._weave = [
            (slice(place, None, matrix.channels), slice(start, start + count))
            for place, start in enumerate(starts)
        ]
        self._peak = 255 * matrix.brightness * share
        # A budget is the most that some LEDs' bytes may add up to. Dimming leaves every LED lit.
        budget, fuses = _budget(matrix.max_milliamps, count), Fuses(matrix)
        self._budget = max(int(budget * share), min(budget, 3 * count))
        self._feeds = [
            ([slice(start + run.start, start + run.stop) for start in starts], feed_budget)
            for run in fuses.runs()
            if (feed_budget := _budget(fuses.feed_milliamps, len(run))) < self._budget
        ]
        self._curves: dict[int, _Curve] = {}
        self._has_white = matrix.channels == 4
        # Of the last frame: whether a limit dimmed it, and the sum of its bytes.
        self.limited, self._total = False, 0

    @property
    def milliamps(self) -> int:
        """The current that the last frame draws."""
        return round(wiring.milliamps(self._count, self._total))

    def encode(self, frame: Frame) -> bytes:
        levels = self._within_limit(b"".join(self._cut(frame + self._padding)))
        wire = bytearray(len(levels))
        for places, plane in self._weave:
            wire[places] = levels[plane]
        return bytes(wire)

    def _within_limit(self, planes: bytes) -> bytes:
        notch, stride = 0, 1
        while True:
            curve = self._curves.get(notch) or self._new_curve(notch)
            levels = curve.apply(planes)
            if self._has_white:
                levels = _with_white(levels)
            total = sum(levels)
            fits = self._share_that_fits(levels, total)
            if notch == 0:
                self.limited = fits < 1
            if fits >= 1:
                break
            if curve.peak < 1 or not fits:  # the limit matters more than any picture
                levels, total = bytes(len(levels)), 0
                break
            # Rounding can spoil the estimate; a growing stride keeps the tries few.
            notch += max(ceil(log(fits, _NOTCH)), stride)
            stride += 1
        self._total = total
        return levels

    def _share_that_fits(self, levels: bytes, total: int) -> float:
        """The tightest limit decides for the whole picture, so that no seam shows."""
        fits = self._budget / total if total else 1
        for planes, budget in self._feeds:
            if total > budget and (load := sum(sum(levels[plane]) for plane in planes)):
                fits = min(fits, budget / load)
        return fits

    def _new_curve(self, notch: int) -> "_Curve":
        peak = self._peak * _NOTCH**notch
        self._curves[notch] = curve = _Curve(peak, self._matrix.gamma, self._count)
        return curve


class _Curve:
    """Gamma at one brightness, at which a full channel comes out as `peak`."""

    def __init__(self, peak: float, gamma: float, count: int) -> None:
        self.peak = peak
        self._table = table = bytes([int(peak * (v / 255) ** gamma + 0.5) for v in range(256)])
        faintest_lit = table.count(0) if peak else 1
        self._not_faint = bytes([0, *range(faintest_lit, 256)])
        # Seven-bit tables for `_lift`. A faint channel is lit if its own value (the offer) reaches
        # the hue share of both other channels (their asks).
        scale, share = min(126 / faintest_lit, 1), _HUE_SHARE ** (1 / gamma)
        offers = [0x80 + ceil(v * scale) for v in range(faintest_lit)]
        self._offer = bytes(offers).ljust(256, b"\x80")
        self._ask = bytes([min(int(v * scale * share) or 1, 127) for v in range(256)])
        self._plane_bits = 8 * count
        self._all_bits = (1 << 24 * count) - 1
        self._top_bits = self._all_bits // 255 * 0x80

    def apply(self, planes: bytes) -> bytes:
        levels = planes.translate(self._table)
        if not planes.translate(None, self._not_faint):
            return levels
        return (int.from_bytes(levels) | self._lift(planes)).to_bytes(len(levels))

    def _lift(self, planes: bytes) -> int:
        """Gives 1 for each channel that would round to 0, but is needed for its pixel's hue.

        Every byte is compared at once: `0x80 + a - b` keeps its top bit only where a ≥ b.
        """
        bits = self._plane_bits
        offers = int.from_bytes(planes.translate(self._offer))
        asks = int.from_bytes(planes.translate(self._ask))
        asks |= asks << 3 * bits  # doubled, so that a shift rotates the three planes
        beats_one = offers - (asks >> bits & self._all_bits)
        beats_other = offers - (asks >> 2 * bits & self._all_bits)
        return (beats_one & beats_other & self._top_bits) >> 7


def _budget(milliamps: int, led_count: int) -> int:
    headroom = milliamps - wiring.milliamps(led_count, 0)
    return max(int(headroom * 255 / wiring.CHANNEL_MILLIAMPS), 0)


def _with_white(levels: bytes) -> bytes:
    """Adds a fourth plane, which takes over the light that the three colours have in common."""
    count = len(levels) // 3
    white = bytes(map(min, levels[:count], levels[count:-count], levels[-count:]))
    return bytes(map(sub, levels, white * 3)) + white


def _runs(pixels: list[int], channel: int) -> Iterator[slice]:
    """Slices of a frame that, joined, give one channel of `pixels`."""
    first = 0
    while first < len(pixels):
        last = min(first + 1, len(pixels) - 1)
        step = pixels[last] - pixels[first] or 1
        while last + 1 < len(pixels) and pixels[last + 1] - pixels[last] == step:
            last += 1
        stop = 3 * (pixels[last] + step) + channel
        yield slice(3 * pixels[first] + channel, stop if stop >= 0 else None, 3 * step)
        first = last + 1
