"""Frogs: a race of tongues. The fireflies land nearer to slow frogs, which gives those a chance."""

from collections import defaultdict
from math import inf
from statistics import median_low

from luxhw.api import BUTTONS, WHITE, Canvas, Cue, Mode, Rule, dim, key_name, mix, ramp, rgb, say
from luxhw.games.quick.comets import Comets
from luxhw.games.quick.round import GOLD, NOTES, QuickGame, Round
from luxhw.games.quick.shapes import PICTURES, SIDES, at_side, figure, glow, line, ripple

WATER, FIREFLY, WASP, TONGUE = rgb("003c50"), rgb("ffffa0"), rgb("ff5000"), rgb("ff70a0")
MOUTHS = {key: 0.62 * side for key, side in SIDES.items()}
# How long a tongue takes from the middle to an edge. A press before `HUMAN_S` was a guess.
TONGUE_S, HUMAN_S = 1.1, 0.1
# A frog that has snapped at nothing misses a firefly that lands within this time.
DAZED_S = 0.8
# Each firefly of a lead lands the next this much farther away.
HANDICAP_S = 0.04
FROG = figure("sitting-frog")
CAUGHT = "5.3.1..2.4.6", "531246"
RULES = (
    Rule(say("Press your button to join. When a firefly lands, press again."), picture="frog"),
    Rule(say("The first tongue gets it. Fill your row of lights to win."), picture="firefly"),
    Rule(say("The orange cross is a wasp, and costs you a firefly."), picture="wasp"),
    Rule(say("A frog that snaps too early turns dim, and must wait.")),
    Rule(say("Fireflies land nearer to slow frogs, so everyone has a chance.")),
    Rule(say("The quicker the winner, the higher the score. Each button keeps its best.")),
)
WELL_DONE = {key: say("Well done, {key}!", key=key_name(key)) for key in SIDES}


class Pond(Round):
    rule = say("Press when the firefly comes. Leave the wasp alone!")
    _still: tuple[object, Canvas] = None, Canvas(0, 0)

    def start(self) -> None:
        self.goal = 6 if len(self.players) < 3 else 4
        self.caught = dict.fromkeys(SIDES, 0)
        self.delays: dict[str, list[float]] = defaultdict(list)
        self.is_wasp = True  # none follows another, so none comes first
        self._next_insect()

    def _next_insect(self) -> None:
        self.is_wasp = not self.is_wasp and self.rng.random() < 0.25
        self.lands_at, self.gone_at = self.now + self.rng.uniform(1, 3), inf
        # When each tongue set out, and whose got there first.
        self.tongues, self.eater = dict[str, float](), ""
        # It lands where the hungriest frog that is trying has an even chance against the rest.
        rivals = self.rng.sample(self.players, len(self.players))
        rivals.sort(key=lambda key: (not self.delays[key], self.caught[key]))

        def unfairness(spot: complex) -> float:
            own, *others = (self._expected_s(key, spot) for key in rivals)
            return abs(own - min(others, default=own))

        spots = [self.rng.uniform(-0.5, 0.5) + self.rng.uniform(-0.5, 0.5) * 1j for _ in range(40)]
        self.spot = min(spots, key=unfairness)

    def _expected_s(self, key: str, spot: complex) -> float:
        """The delay is squared, because the slowest children also slip most often."""
        usual_s = median_low(self.delays[key] or [0.5]) ** 2
        return usual_s - HANDICAP_S * self.caught[key] + abs(spot - MOUTHS[key]) * TONGUE_S

    def _arrival(self, key: str) -> float:
        return self.tongues[key] + abs(self.spot - MOUTHS[key]) * TONGUE_S

    def press(self, key: str, at: float) -> None:
        if at >= self.lands_at + HUMAN_S and self.pressed_at[key] + DAZED_S <= self.lands_at:
            if not self.is_wasp:
                self.delays[key].append(min(at - self.lands_at, 1.5))
            if at < self.gone_at:
                self.tongues[key] = at

    def advance(self) -> None:
        key = min(self.tongues, key=self._arrival, default=None)
        if self.gone_at < inf:
            if self.now >= self.gone_at + 0.8:
                self._next_insect()
        elif not key and self.now >= self.lands_at + (1.5 if self.is_wasp else 3):
            self.gone_at = self.now
        elif key and self.now >= self._arrival(key):
            self.eater, self.gone_at = key, self._arrival(key)
            self.caught[key] = max(self.caught[key] + (-1 if self.is_wasp else 1), 0)
            gulp = Cue("gulp", (NOTES[key], 2 * NOTES[key]), timbre="pluck")
            self.cue(Cue("sting", (330, 165), timbre="glide") if self.is_wasp else gulp)
            if self.caught[key] == self.goal:
                speed = max(round(100 - 80 * median_low(self.delays[key])), 1)
                self.end(WELL_DONE[key], BUTTONS[key], speed, f"best {key}")

    def draw_round(self, canvas: Canvas) -> None:
        sits = self.lands_at <= self.now < self.gone_at
        # What keeps still is drawn once, so that a press is answered quickly.
        if self._still[0] != (looks := (sits, self.spot, len(self.players))):
            self._still = looks, self._draw_pond(Canvas(canvas.width, canvas.height), sits)
        canvas.paste(self._still[1])
        back = 1 - ramp(self.now - self.gone_at, 0.5)
        for key, since in self.tongues.items() if back else ():
            out = ramp(min(self.now, self.gone_at) - since, self._arrival(key) - since) * back
            line(canvas, MOUTHS[key], MOUTHS[key] + (self.spot - MOUTHS[key]) * out, TONGUE)
        if mouth := MOUTHS.get(self.eater):
            colour = WASP if self.is_wasp else BUTTONS[self.eater]
            ripple(canvas, self.spot, (self.now - self.gone_at) / 0.8, 0.7, colour)
            self._draw_insect(canvas, mouth + (self.spot - mouth) * back, back)
        for key in self.players:
            is_dazed = self.pressed_at[key] + DAZED_S > min(self.now, self.lands_at)
            if is_dazed and key not in self.tongues:
                self.draw_player(canvas, key, 0.4)
            if self.now < self.pressed_at[key] + 0.4:
                canvas.paint(at_side(canvas.width, canvas.height, key, FROG, "t"), TONGUE)

    def _draw_pond(self, canvas: Canvas, with_insect: bool) -> Canvas:
        glow(canvas, 0, 0.95, WATER)
        for key in self.players:
            self.draw_player(canvas, key, 1)
            for count in range(1, self.goal + 1):
                cells = at_side(canvas.width, canvas.height, key, CAUGHT, str(count))
                canvas.paint(cells, GOLD if count <= self.caught[key] else dim(WHITE, 0.25))
        self._draw_insect(canvas, self.spot, with_insect)
        return canvas

    def _draw_insect(self, canvas: Canvas, spot: complex, level: float) -> None:
        if level and self.is_wasp:
            for arm in 0.2 + 0.2j, 0.2 - 0.2j:
                line(canvas, spot - arm, spot + arm, dim(WASP, level))
        elif level:
            glow(canvas, spot, 0.3, GOLD, 0.55 * level)
            glow(canvas, spot, 0.15, FIREFLY, level)

    def draw_player(self, canvas: Canvas, key: str, level: float) -> None:
        colour = dim(BUTTONS[key], level)
        for ink, shade in ("b", colour), ("e", mix(colour, WHITE, level * level)):
            canvas.paint(at_side(canvas.width, canvas.height, key, FROG, ink), shade)

    def next_due(self) -> float:
        """The pond keeps still until something lands, so that nothing else makes a hand twitch."""
        is_still = self.phase == "playing" and self.now > max(self.pressed_at.values()) + DAZED_S
        return self.lands_at if is_still else self.now


class Frogs(QuickGame):
    id, order, api_version = "frogs", 40, 2
    title, group_title = say("Frogs"), say("Quick games")
    blurb = say("A button each, for one to four. Whose tongue gets the firefly?")
    cover = ("frog", "firefly", "wasp")
    icon = PICTURES["frog"]
    round_type, how_to_play, endings = Pond, RULES, tuple(WELL_DONE.values())

    def modes(self) -> tuple[Mode, ...]:
        return self, Comets()
