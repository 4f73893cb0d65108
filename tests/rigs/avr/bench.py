"""The host's link wired to a board, on the board's own clock, over a line that can be noisy."""

from math import inf
from random import Random

from luxhw.hardware.arduino.link import Link, LinkState
from tests.rigs.avr.standin import DARK, StandIn

USB_SECONDS = 0.001  # from a reply's last byte to the first of the next command


class StandInChip:
    """The stand-in, with the same handles as `Chip`."""

    def __init__(self):
        self.now = 0.0
        self.frames = []
        self.reset()

    @property
    def leds(self):
        return self._board.leds

    def reset(self):
        self._board = StandIn(self.now)
        self.frames.append(DARK)

    def set_baud(self, baud):
        """It understands any."""

    def key(self, key, down):
        self._board.key(key, down, self.now)

    def write(self, data):
        self._board.receive(data, self.now)
        self._look()

    def run(self, seconds, stop_at_packet=False):
        end, sent = self.now + seconds, b""
        while True:
            sent += self._board.transmit(self.now)
            self._look()
            if self.now >= end or (sent and stop_at_packet):
                return sent
            self.now = min(self._board.deadline, end)

    def _look(self):
        if self.leds is not self.frames[-1]:
            self.frames.append(self.leds)


class Noise:
    """Drops, flips and inserts bytes in about `share` of the packets that pass."""

    def __init__(self, seed=0, share=0.0):
        self.share = share
        self.damaged = 0
        self._rng = Random(seed)

    def __call__(self, data):
        rng = self._rng
        if not data or rng.random() >= self.share:
            return data
        spoilt = bytearray(data)
        for _ in range(rng.choice((1, 1, 1, 2, 3, 8))):
            at = rng.randrange(len(spoilt) or 1)
            match rng.randrange(6):
                case 0:
                    del spoilt[at : at + 1]
                case 1:
                    del spoilt[at : at + rng.randint(2, 300)]
                case 2:
                    spoilt.insert(at, rng.choice((0, 1, rng.randrange(256))))
                case 3:
                    spoilt[at:at] = rng.randbytes(rng.randint(2, 40))
                case 4 if spoilt:
                    spoilt[at] ^= 1 << rng.randrange(8)
                case _:
                    spoilt[at : at + 1] = rng.randbytes(1)
        # One that lost only an outer zero may still be read, so it does not count.
        self.damaged += data.strip(b"\0") not in spoilt
        return bytes(spoilt)


class Bench:
    """`edges` is what the daemon would be told. A link that gives up is opened again."""

    def __init__(self, chip, noise=None, link=None):
        self.chip = chip
        self.noise = noise or Noise()
        self.link = link or Link(256, session=0x1234)
        self.edges = []
        self.plugged_in = True
        self.link.open(chip.now)

    def run(self, seconds):
        end = self.chip.now + seconds
        while self.chip.now < end:
            self.step(end)

    def run_until(self, condition, within_seconds=10):
        end = self.chip.now + within_seconds
        while not condition():
            assert self.chip.now < end, "it never happened"
            self.step(self.chip.now + 0.02)

    def connect(self):
        self.run_until(lambda: self.link.state is LinkState.UP)
        return self

    def tap(self, key, seconds=0.05):
        for down in True, False:
            self.chip.key(key, down)
            self.run(seconds)

    def step(self, end=inf):
        """Runs until the board has said something, or the link's deadline."""
        chip, link = self.chip, self.link
        sent = link.transmit(chip.now)
        if link.state is LinkState.SILENT:
            link.open(chip.now)
        if self.plugged_in:
            chip.write(self.noise(sent))
        if reply := chip.run(max(min(link.deadline, end) - chip.now, 0), stop_at_packet=True):
            reply += chip.run(USB_SECONDS)
            if self.plugged_in:
                link.receive(self.noise(reply), chip.now)
        self.edges += link.take_edges()
