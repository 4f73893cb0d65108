"""Each moment of a game as a whole picture."""

from collections.abc import Callable

from luxhw.api import BUTTONS, REFUSAL, Canvas, Cell, dim, pulse, ramp
from luxhw.games.lighthouse.discs import BACKING, Discs
from luxhw.games.lighthouse.layout import Layout
from luxhw.games.lighthouse.rules import BACK, FORWARD, Flip, Guard, Race
from luxhw.games.lighthouse.sea import Sea, seat_colour

TURN_OVER_S, LEAP_S, SHUFFLE_S = 0.3, 1.4, 1.8


class Painter:
    """`now` gives the time, and `elapsed` is the seconds since a clip began."""

    def __init__(self, width: int, height: int, race: Race, now: Callable[[], float]) -> None:
        self._now = now
        layout = Layout(width, height, race.track.isle, len(race.boats))
        self._sea = Sea(layout, race.track, len(race.boats), now)
        self.discs = Discs(layout)

    def waiting(self, race: Race, canvas: Canvas, undo_left: float) -> None:
        """Any time left to undo is a shrinking bar in black's colour, on black's side."""
        self._sea.draw(canvas, race)
        self.discs.draw_backs(canvas)
        half = round(undo_left * canvas.width / 2)
        canvas.box(canvas.width // 2 - half, canvas.height - 1, 2 * half, 1, BUTTONS["black"])

    def shuffling(self, race: Race, canvas: Canvas, elapsed: float) -> None:
        self._sea.draw(canvas, race)
        self.discs.draw_shuffle(canvas, ramp(elapsed, SHUFFLE_S))

    def picking(self, race: Race, disc: int, canvas: Canvas, elapsed: float = 0) -> None:
        self._sea.draw(canvas, race, active=True)
        self.discs.draw_cursor(canvas, disc, seat_colour(race.seat))

    def flipping(self, race: Race, flip: Flip, canvas: Canvas, elapsed: float) -> None:
        self._sea.draw(canvas, race, active=True)
        colour = seat_colour(race.seat)
        self.discs.draw_turning(canvas, flip, colour, colour, ramp(elapsed, TURN_OVER_S))

    def steering(self, race: Race, flip: Flip, canvas: Canvas, elapsed: float = 0) -> None:
        ways = race.landings(flip.number)
        self._sea.draw(canvas, race, active=True, ways=ways)
        self.discs.draw_face(canvas, flip, seat_colour(race.seat))
        if not ways:
            for arrow in self.discs.arrows.values():
                canvas.paint(arrow, dim(REFUSAL, pulse(self._now(), 2, 0.3)))

    def sailing(self, race: Race, way: str, steps: int, canvas: Canvas, elapsed: float) -> None:
        """`race` is the state before the boat left."""
        assert race.flipped
        landing = race.landings(race.flipped.number)[way]
        self._sea.draw(canvas, race.under_way(way, steps), ways={way: landing})
        self.discs.draw_face(canvas, race.flipped, seat_colour(race.seat), steps)

    def closing(self, race: Race, flip: Flip, canvas: Canvas, elapsed: float) -> None:
        self._sea.draw(canvas, race)
        share = 1 - ramp(elapsed, TURN_OVER_S)
        self.discs.draw_turning(canvas, flip, BACKING, seat_colour(race.seat), share)

    def leaping(self, race: Race, old: Guard, canvas: Canvas, elapsed: float) -> None:
        self._sea.draw_leap(canvas, race, old, ramp(elapsed, LEAP_S))
        self.discs.draw_backs(canvas)

    def key_marks(self, disc: int | None) -> dict[str, list[Cell]]:
        """The marks avoid the dock, the isle and the guard. Green also marks the picked disc."""
        middle, arrows = self._sea.layout.width // 2, self.discs.arrows
        green = [(middle + step, 0) for step in (-4, -3, 2, 3)]
        green += self.discs.hub(disc) if disc else []
        return {"green": green, "red": arrows[BACK], "blue": arrows[FORWARD]}
