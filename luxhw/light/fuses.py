"""The supply, feeds and fuses that a current limit needs. A feed is a fused pair of wires.

`check-config` names them, and the output stage keeps every feed within its fuse.
"""

from math import ceil

from luxhw.light import wiring
from luxhw.light.settings import Matrix

# A fuse ages, and may blow, if it carries more than this share of its rating for long.
FUSE_LOAD = 0.75
# Along a strip, the voltage drops too far beyond this.
_STRIP_FEED_M = 2.5


class Fuses:
    def __init__(self, matrix: Matrix) -> None:
        self.matrix, limit = matrix, matrix.max_milliamps
        # The rating of each fuse.
        self.amps = 1 if limit <= 750 else 2 if limit <= 3000 else 3
        self.feed_milliamps = int(1000 * FUSE_LOAD * self.amps)
        # No picture is spread evenly, so several fuses add up to twice the limit.
        self.feeds = 1 if limit <= self.feed_milliamps else ceil(2 * limit / (1000 * self.amps))
        # A fuse may never blow unless the supply can give half as much again as its rating.
        self.supply_amps = ceil(1.5 * max(limit / 1000, self.amps))

    def runs(self) -> list[range]:
        """Every run of LEDs along the wire that may share one feed.

        A feed takes whole panels, or else whole lines. If those do not share out evenly, the
        maker chooses which feeds get one more, so the runs overlap to cover every choice.
        """
        matrix, count, piece = self.matrix, self.matrix.led_count, 1
        if not matrix.index_map:
            width, height = wiring.panel_size(first := wiring.chain(matrix)[0], matrix)
            line = width if first.along == "rows" else height
            piece = next((n for n in (width * height, line) if n * self.feeds <= count), 1)
        size = ceil(count / piece / self.feeds) * piece
        step = size if size * self.feeds == count or piece == 1 else piece
        return [range(at, min(at + size, count)) for at in range(0, count - size + step, step)]

    def __str__(self) -> str:
        matrix, fuse = self.matrix, f"{self.amps} A fuse"
        fuses = f"a {fuse}" if self.feeds == 1 else f"{self.feeds} feeds, each with its own {fuse}"
        advice = f"a 5 V, {self.supply_amps} A supply and {fuses}"
        points = ceil(matrix.led_count * matrix.pitch_mm / 1000 / _STRIP_FEED_M)
        if matrix.pitch_mm > 12 and points > self.feeds:  # LEDs so far apart are on a strip
            advice += f"; bring power to the strip at {points} points"
        return advice
