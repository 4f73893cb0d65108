"""Comets: all keep them in the air together. Each player's come as fast as that player can bear."""

from dataclasses import dataclass
from math import inf

from luxhw.api import BUTTONS, WHITE, Canvas, Cue, Rule, dim, draw_countdown, mix, ramp, rgb, say
from luxhw.games.quick.round import GOLD, QuickGame, Round
from luxhw.games.quick.shapes import PICTURES, SIDES, at_side, figure, glow

NIGHT_S, FEWEST_STARS = 60.0, 10
# A press this late still counts. A bat needs up to this much rest, more as its player does better.
GRACE_S, REST_S = 0.12, 0.7
# The least time between two arrivals. It also keeps a score to two digits.
APART_S, SAME_SIDE_S = 0.62, 1.2
SUN = rgb("ff5010")
BATS = {key: 0.6 * side for key, side in SIDES.items()}
BAT = figure("bat")
# Each hit plays the next note of "Twinkle, Twinkle, Little Star", in semitones above C.
TUNE = [int(step) for step in "007799755442207755442775544200779975544220"]
RULES = (
    Rule(say("Press your button to join, and again when a comet reaches you."), picture="comet"),
    Rule(say("Each hit adds a star to the golden frame. A miss costs only time."), picture="star"),
    Rule(say("Fill the frame in one minute, before the sun is up, and you all win.")),
    Rule(say("As you hit, your comets speed up, and your bat tires of drumming.")),
    Rule(say("The next frame takes about as many stars as you have just got.")),
)
WON, LOST = say("You have filled the sky with stars!"), say("The sun is up. Try again!")


@dataclass
class Comet:
    start: complex
    bend: complex
    side: str
    leaves_at: float
    arrives_at: float

    def place(self, now: float) -> complex:
        share = ramp(now - self.leaves_at, self.arrives_at - self.leaves_at)
        return self.start + (BATS[self.side] - self.start + 4 * self.bend * (1 - share)) * share


class Sky(Round):
    rule = say("Press just as a comet reaches you. Fill the golden frame before sunrise!")

    def start(self) -> None:
        self.goal = self.kept.get(f"goal {len(self.players)}", FEWEST_STARS + 6)
        self.stars, self.sunrise_at, self.comets = 0, self.now + NIGHT_S, list[Comet]()
        # From 0 to 1. It rises with each hit, and falls with each miss.
        self.skill = dict.fromkeys(SIDES, 0.0)
        self.raised_at, self.hit_at = dict.fromkeys(SIDES, -inf), dict.fromkeys(SIDES, -inf)

    def _send(self, start: complex, away_from: str, wait_s: float = 0) -> None:
        """To another player. For someone who plays alone, the empty sides bat it back."""
        others = [key for key in self.players if key != away_from]
        side = self.rng.choice(others or [key for key in SIDES if key != away_from])
        arrives_at = self.now + wait_s + 2 - 1.2 * self.skill[side if others else away_from]
        for other in self.comets:
            gap_s = SAME_SIDE_S if other.side == side else APART_S
            arrives_at = max(arrives_at, other.arrives_at + gap_s)
        # Bent through the sky's middle, so that it never skims a neighbour's edge.
        bend = complex(self.rng.uniform(-0.3, 0.3), self.rng.uniform(-0.3, 0.3))
        bend -= (start + BATS[side]) / 2
        self.comets.append(Comet(start, bend, side, self.now + wait_s, arrives_at))

    def _is_up(self, key: str, when: float) -> bool:
        return when <= self.raised_at[key] + 0.7 - 0.55 * self.skill[key]

    def _is_rested(self, key: str, when: float) -> bool:
        return when >= self.pressed_at[key] + REST_S * self.skill[key]

    def press(self, key: str, at: float) -> None:
        if self._is_rested(key, at):
            self.raised_at[key] = at

    def advance(self) -> None:
        if self.now >= self.sunrise_at:
            won, team = self.stars >= self.goal, len(self.players)
            self.kept[f"goal {team}"] = max(self.stars - (0 if won else 4), FEWEST_STARS)
            self.comets = []
            self.end(WON if won else LOST, GOLD if won else None, self.stars, f"best {team}")
            return
        if self.comets and self.now >= self.comets[0].arrives_at:
            self._arrive(self.comets[0].side, self.comets[0].arrives_at)
        most_comets = 3 if min(self.context.width, self.context.height) >= 16 else 2
        if len(self.comets) < min(1 + self.stars // 8, max(len(self.players), 2), most_comets):
            self._send(0, "", wait_s=0.8)

    def _arrive(self, key: str, at: float) -> None:
        if key not in self.players or self._is_up(key, at):
            del self.comets[0]
            if key in self.players:
                self.cue(Cue("star", (523 * 2 ** (TUNE[self.stars % len(TUNE)] / 12),), 0.3))
                self.stars, self.hit_at[key] = self.stars + 1, self.now
                self.skill[key] = min(self.skill[key] + 0.1, 1)
            self._send(BATS[key], key)
        elif self.now >= at + GRACE_S:
            del self.comets[0]
            self.skill[key] = max(self.skill[key] - 0.3, 0)
            self.cue(Cue("miss", (196,), timbre="knock"))

    def draw_round(self, canvas: Canvas) -> None:
        dawn = ramp(self.now - self.since, NIGHT_S) if self.phase == "playing" else 1
        glow(canvas, 0, 0.1 + 0.4 * dawn**2, mix(SUN, GOLD, dawn**8), 0.2 + 0.4 * dawn**4)
        draw_countdown(canvas, 1, rgb("181840"))
        frame = dim(GOLD, 0.6) if self.stars < self.goal else mix(GOLD, WHITE, 0.4)
        draw_countdown(canvas, min(self.stars / self.goal, 1), frame)
        for comet in self.comets:
            tail = mix(BUTTONS[comet.side], WHITE, 0.2)
            level = ramp(self.now - comet.leaves_at + 1, 1)
            for age in 0.24, 0.18, 0.12, 0.06:
                glow(canvas, comet.place(self.now - age), 0.17, tail, level * (1 - 3.4 * age))
            glow(canvas, comet.place(self.now), 0.15, WHITE, level)
        for key in self.players:
            is_ready = self._is_rested(key, self.now) or self._is_up(key, self.now)
            self.draw_player(canvas, key, 1 if is_ready else 0.4)

    def draw_player(self, canvas: Canvas, key: str, level: float) -> None:
        width, height = canvas.width, canvas.height
        canvas.paint(at_side(width, height, key, BAT, "b"), dim(BUTTONS[key], level))
        if self.phase != "joining":
            has_hit = self.now < self.hit_at[key] + 0.4
            if has_hit or self._is_up(key, self.now):
                wings = GOLD if has_hit else mix(BUTTONS[key], WHITE, 0.4)
                canvas.paint(at_side(width, height, key, BAT, "u"), wings)


class Comets(QuickGame):
    id, game = "comets", "frogs"
    title = say("Comets")
    blurb = say("A button each, for one to four. Keep the comets flying, together.")
    cover = ("comet", "star", "star")
    icon = PICTURES["comet"]
    round_type, how_to_play, endings = Sky, RULES, (WON, LOST)
