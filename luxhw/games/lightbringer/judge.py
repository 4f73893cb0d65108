"""What a computer player thinks a turn is worth, counted in cells."""

from typing import NamedTuple

from luxhw.games.lightbringer.bits import Bits, Spot, grow, squares, swell
from luxhw.games.lightbringer.position import AVATARS, MOVEMENT, SQUARE_GLORY, Position


class Style(NamedTuple):
    # How many lines of play it keeps in mind, and how far it misjudges each.
    width: int
    noise: float
    # The worth of a glory, of a turn that an enemy misses, and of a cell nearly enclosed.
    glory: float
    kill: float
    promise: float
    # The cost of ending the turn where an enemy can strike.
    danger: float


ORDINARY = Style(width=1, noise=1.0, glory=0.3, kill=1.0, promise=0.0, danger=0.0)
STRONG = Style(width=8, noise=0.05, glory=0.7, kill=5.0, promise=0.3, danger=3.0)


class Judge:
    """Judges the ways in which one turn could go."""

    def __init__(self, position: Position, style: Style) -> None:
        turn = position.turn
        self._arena, self._style, self._held = position.arena, style, turn.held
        self._start, self._enemies = position.own, position.enemies
        self._rivals = sum(position.territory) & ~position.own
        rival_seats = [seat for seat in position.seats if seat != turn.seat]
        leader = max(rival_seats, key=lambda seat: position.scores[seat - 1])
        self._leader = position.territory[leader - 1]
        # In the seat's last turn, only cells count.
        self.future = float((turn.round, turn.avatar) != (position.rounds, AVATARS))
        self._bounties = [
            (1 << spot, style.kill + style.glory * number)
            for (seat, number), spot in position.standing()
            if seat != turn.seat
        ]

    def completed(self, own: Bits, lit: Bits) -> Bits:
        """`own` once `lit` is painted, with all that it encloses."""
        # An old outline may hold cells to win back. A new one closes only between two own cells.
        may_close = own == self._start or (swell(lit) & own).bit_count() > 1 or lit & lit - 1
        return own | lit | (self._arena.enclosed(own | lit) if may_close else 0)

    def worth(self, own: Bits) -> float:
        style = self._style
        taken = (own & self._rivals).bit_count() + (own & self._leader).bit_count()
        later = style.glory * SQUARE_GLORY * squares(own & ~self._held).bit_count()
        if own & self._enemies:
            later += sum(bounty for bit, bounty in self._bounties if bit & own)
        if style.promise:
            # Thickening an outline closes its small gaps.
            later += style.promise * self._arena.enclosed(grow(own)).bit_count()
        return own.bit_count() + 0.4 * taken + self.future * later

    def threatened(self, own: Bits) -> Bits:
        """Roughly where the surviving enemies could shoot in their next turns."""
        reach = self._enemies & ~own
        floor = self._arena.cells & ~self._arena.walls
        for _ in range(MOVEMENT - 1):
            reach = grow(reach) & floor
        return swell(swell(reach) & floor) & self._arena.paintable

    def footing(self, spot: Spot, own: Bits, threatened: Bits) -> float:
        """The worth of ending the turn here: near cells to win, and out of harm's way."""
        near, prospects = 1 << spot, 0.0
        for distance in range(1, 9):
            near = swell(near) & self._arena.cells
            prospects += min((near & self._arena.paintable & ~own).bit_count(), 8) / distance
        return self.future * (0.1 * prospects - self._style.danger * (threatened >> spot & 1))
