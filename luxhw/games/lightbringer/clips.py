"""Each action's animation. Any press cuts one short, so that nobody waits for the lights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

from luxhw.api import COVERED, WHITE, Canvas, Clip, Colour, Cue, Scene, mix
from luxhw.games.lightbringer import pictures
from luxhw.games.lightbringer.bits import Bits, Spot, grow, in_squares
from luxhw.games.lightbringer.controls import Slot
from luxhw.games.lightbringer.lights import GAP, GLORY, SPARK, ArenaLights, draw_glory
from luxhw.games.lightbringer.position import Strike
from luxhw.games.lightbringer.rules import LightBringerState
from luxhw.games.lightbringer.signs import draw_tally
from luxhw.games.lightbringer.story import Absence, Move

ArenaClip = Clip[LightBringerState]

SHOT_S, SWEEP_STEP_S, DEATH_S = 0.25, 0.2, 0.7
CARD_S, PAYOUT_S, ROUND_S, SPOTLIGHT_S, SCORE_S = 0.8, 0.7, 1.0, 0.8, 5.0
ARRIVAL_S, MISSED_S, PIP_S, GLOW_S, COUNT_S = 1.0, 1.0, 0.3, 0.9, 2.5

# The cues are all in C major, so that they fit together.
_STEP = Cue("step", (330,), 0.08, "pluck")
_SHOT = Cue("shot", (784, 1047), 0.05, "glide")
_ENCLOSURE = Cue("enclosure", (523, 587, 659, 784, 880, 1047), 0.07)
_OUT = Cue("out", (659, 440, 262), 0.12, "glide")
_BOUGHT = Cue("bought", (988, 1319), 0.08)
_CARD = Cue("card", (392, 523, 659), 0.07, "pluck")
_GLORY = Cue("glory", (1047, 1319, 1568), 0.09)
_ROUND = Cue("round", (262, 392), 0.25)
_MISSED = Cue("missed", (294, 262), 0.18, "knock")
_REBORN = Cue("reborn", (262, 523, 784), 0.12, "glide")


@dataclass(frozen=True)
class ScoreScene(Scene):
    score: bool = False


SCORE = ScoreScene(covers_board=True, score=True)


@dataclass
class Animation:
    """One move's clips. The private methods draw them, given the seconds since the clip began."""

    move: Move
    before: ArenaLights
    after: ArenaLights

    def clips(self, by_bot: bool) -> Iterator[ArenaClip]:
        move, was, now = self.move, self.move.before, self.move.after
        clip = partial(Clip, state=now, skippable=True)
        if by_bot and move.card:  # a person has seen the card while choosing it
            yield clip(CARD_S, partial(self._face, move.card), scene=COVERED)
        if strike := move.strike:
            yield clip(SHOT_S, partial(self._flash, strike), cue=_SHOT)
            if layers := _peel(strike.enclosed, was.own | strike.painted):
                yield clip(SWEEP_STEP_S * len(layers), partial(self._sweep, layers), cue=_ENCLOSURE)
                yield clip(GLOW_S, partial(self._glow, strike))
            if strike.killed:
                yield clip(DEATH_S, partial(self._burst, strike), cue=_OUT)
        elif move.verb == "walk":
            cost = was.turn.movement - now.turn.movement
            yield clip(cost * PIP_S, partial(self._step, cost), cue=_STEP)
        elif move.verb == "buy" and move.card:
            draw = partial(pictures.draw_payment, self.before, move.card)
            yield clip(pictures.PAYMENT_S, draw, cue=_BOUGHT, scene=COVERED)
        elif move.verb == "play":  # only a sound
            yield clip(0, lambda canvas, _: self.after.draw(canvas), cue=_CARD)
        elif move.verb == "place":
            yield clip(ARRIVAL_S, self._arrival, cue=_REBORN)
        elif was.earned:
            yield clip(PAYOUT_S, self._payout, cue=_GLORY)
        for absence in move.missed:
            yield clip(MISSED_S, partial(self._missed, absence), cue=_MISSED)
        if now.winners:
            yield clip(COUNT_S, self._count)
            yield replace(score(self.after), seconds=COUNT_S, scene=COVERED)
            crown = partial(pictures.draw_crown, self.after, now.winners)
            yield clip(COUNT_S, crown, scene=COVERED)
        elif move.verb in ("place", "end") and now.running:
            if not was.running or was.turn.round != now.turn.round:
                draw = partial(pictures.draw_round, self.after)
                yield clip(ROUND_S, draw, cue=_ROUND, scene=COVERED)
            yield replace(spotlight(self.after), cue=_REBORN if move.reborn else None)

    def _face(self, card: str, canvas: Canvas, elapsed: float) -> None:
        if self.move.verb == "buy":
            slot = Slot("market", self.move.before.market.index(card), card)
        else:
            slot = Slot("hand", self.move.before.hand.index(card), card)
        pictures.draw_face(self.before, slot, canvas)

    def _flash(self, strike: Strike, canvas: Canvas, elapsed: float) -> None:
        self.after.draw(canvas)
        self.before.restore(canvas, strike.enclosed)
        colour = mix(WHITE, self.after.team.avatar, elapsed / SHOT_S)
        self.after.paint(canvas, strike.painted, colour)

    def _sweep(self, layers: list[Bits], canvas: Canvas, elapsed: float) -> None:
        lights, step = self.after, int(elapsed / SWEEP_STEP_S)
        lights.draw(canvas)
        lights.paint(canvas, sum(layers[:step]), lights.team.avatar)
        lights.paint(canvas, sum(layers[step : step + 1]), WHITE)
        self.before.restore(canvas, sum(layers[step + 1 :]))

    def _glow(self, strike: Strike, canvas: Canvas, elapsed: float) -> None:
        self.after.draw(canvas)
        colour = mix(self.after.team.avatar, self.after.team.territory, (elapsed / GLOW_S) ** 2)
        self.after.paint(canvas, strike.enclosed, colour)

    def _burst(self, strike: Strike, canvas: Canvas, elapsed: float) -> None:
        self.after.draw(canvas)
        radius = int(elapsed / DEATH_S * 4)
        for spot, (seat, _) in strike.killed.items():
            cell, team = self.after.geometry.cell(spot), self.after.teams[seat - 1]
            canvas.paint(product((-radius, 0, radius), (-radius, 0, radius)), team.avatar, cell)
            canvas.set(*cell, WHITE)

    def _step(self, cost: int, canvas: Canvas, elapsed: float) -> None:
        """The pips that it cost turn white and go out singly, so a diagonal is seen to take two."""
        self.after.draw(canvas)
        canvas.box(GAP + self.move.after.turn.movement, 0, cost - int(elapsed / PIP_S), 1, WHITE)

    def _arrival(self, canvas: Canvas, elapsed: float) -> None:
        """Lights in the seat's colour close in on its three avatars."""
        was, radius = self.move.before, 3 - int(elapsed / ARRIVAL_S * 4)
        self.before.draw(canvas)
        for origin in was.arena.origins[was.placed]:
            _draw_diagonals(canvas, self.after, origin, radius, self.before.team.avatar)
        self.after.restore(canvas, self.after.pieces)

    def _payout(self, canvas: Canvas, elapsed: float) -> None:
        """The turn's squares turn to gold, and the gauge fills."""
        was = self.move.before
        self.before.draw(canvas)
        self.before.paint(canvas, in_squares(was.fresh), mix(WHITE, GLORY, 3 * elapsed))
        draw_glory(canvas, 0, was.purse + 1 + int(was.earned * elapsed / PAYOUT_S), GLORY)

    def _missed(self, absence: Absence, canvas: Canvas, elapsed: float) -> None:
        """A cross over the origin where the avatar waits to come back."""
        origin = self.move.before.arena.origins[absence["seat"] - 1][absence["avatar"] - 1]
        self.before.draw_dimmed(canvas)
        for radius in 1, 2:
            _draw_diagonals(canvas, self.before, origin, radius, WHITE)
        self.before.restore(canvas, self.before.pieces)

    def _count(self, canvas: Canvas, elapsed: float) -> None:
        """Each seat's cells light up at one pace, so the winner's go on longest."""
        lights, end = self.after, self.move.after
        lights.draw(canvas)
        counted = 1 + int(max(end.scores) * elapsed / COUNT_S)
        for team, cells in zip(lights.teams, end.territory, strict=False):
            canvas.paint_places(lights.geometry.pixels(cells)[:counted], team.avatar)


def spotlight(lights: ArenaLights) -> ArenaClip:
    """Four lights close in on the avatar whose turn it is, beside its number."""

    def draw(canvas: Canvas, elapsed: float) -> None:
        spot = lights.position.spot
        lights.draw_dimmed(canvas)
        _draw_diagonals(canvas, lights, spot, 3 - int(elapsed / SPOTLIGHT_S * 4), SPARK)
        draw_tally(canvas, lights, lights.position.turn.avatar, spot)
        lights.paint(canvas, 1 << spot, WHITE)

    return Clip(SPOTLIGHT_S, draw, lights.position, skippable=True)


def score(lights: ArenaLights) -> ArenaClip:
    draw = partial(pictures.draw_scores, lights)
    return Clip(SCORE_S, draw, lights.position, skippable=True, scene=SCORE)


def _draw_diagonals(
    canvas: Canvas, lights: ArenaLights, spot: Spot, radius: int, colour: Colour
) -> None:
    x, y = lights.geometry.cell(spot)
    for cell in product((x - radius, x + radius), (y - radius, y + radius)):
        if 0 < cell[0] < canvas.width - 1 and 0 < cell[1] < canvas.height - 1:
            canvas.set(*cell, colour)


def _peel(enclosed: Bits, outline: Bits) -> list[Bits]:
    """The enclosed cells in layers, from the outline inwards."""
    layers = []
    while enclosed:
        outline = grow(outline)
        if layer := enclosed & outline:
            layers.append(layer)
            enclosed ^= layer
    return layers
