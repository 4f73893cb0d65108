"""Lighthouse on four buttons: red and blue pick a disc, and green flips it.

Then blue sails towards the lighthouse, which lies on blue's side of the board, and red sails back.
So the sea need not turn for players on other sides. Black takes a direction back.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from luxhw.api import (
    CHANCE,
    COVERED,
    PLAIN,
    Canvas,
    Cell,
    Clip,
    Context,
    Cue,
    Match,
    Message,
    Refused,
    Scene,
    Table,
    TableView,
    say,
    sentences,
)
from luxhw.games.lighthouse import lines
from luxhw.games.lighthouse.painter import LEAP_S, SHUFFLE_S, TURN_OVER_S, Painter
from luxhw.games.lighthouse.pictures import Harbour
from luxhw.games.lighthouse.rules import BACK, DISCS, FLIPS, FORWARD, Flip, Race
from luxhw.games.lighthouse.settings import Settings

_WAYS = {"blue": FORWARD, "red": BACK}

_POINT_S = 0.35
# The disc stays up after the last field, so that even a quick 1 is seen by all.
_LINGER_S = 0.6
_HARBOUR_S = 4.0
# A move is whole once its direction is pressed. Before a computer or a shuffle follows, there is
# this long to see a slip and press black. Before a person, undo stays open until the next flip.
_UNDO_S = 2.0

_FLIP = Cue("flip", (392, 587), 0.06, "pluck")
_STEP = Cue("step", (330,), 0.12, "pluck")
_STUCK = Cue("stuck", (262, 247), 0.2, "pluck")
_WIND = Cue("wind", (300, 700, 450, 250), 0.4, "wind")
_ABOARD = Cue("aboard", (440, 554, 659, 880), 0.1)
_HOME = Cue("home", (392, 494, 587, 784), 0.22)


@dataclass(frozen=True)
class SeaScene(Scene):
    shuffling: bool = False
    # "forward" or "back", while the view's `boats` advance field by field.
    sailing: str | None = None


class SeaView(TableView):
    # "boats": where each lay when the person at play last had a turn.
    changes: dict[str, list[int]]


class LighthousePlay(Table[Race]):
    """The view's `flipped` is set for as long as the lights show the disc."""

    def __init__(self, context: Context, match: Match[Race]) -> None:
        super().__init__(context, match)
        self.painter = Painter(context.width, context.height, self.state, lambda: self.now)
        self._harbour = Harbour(context.width, context.height)
        self.cursor = next(
            (FLIPS.index(action) + 1 for action in reversed(match.actions) if action in FLIPS), 1
        )
        if match.previous and match.actions[-1] in FLIPS and not self.state.flipped:
            # The power went at a flip that ended the turn, perhaps before anyone had seen it.
            self.show(self._stuck(match.previous, match.previous.look(match.actions[-1])))

    def tap(self, key: str) -> None:
        if key == "black" and self.match.can_undo:
            self.undo()
        elif key == "green" and self.countdown() is not None:
            self.since -= _UNDO_S  # the move was meant, so end the wait for an undo
        else:
            super().tap(key)

    def invited(self) -> Sequence[str]:
        """Undo is never invited alone, or a child who presses what is lit would get nowhere."""
        if self.countdown() is not None:
            return "green", "black"
        return (*super().invited(), *["black"] * self._just_sailed)

    @property
    def _just_sailed(self) -> bool:
        """Whether to invite an undo. It works until the next flip, but is invited only briefly."""
        return self.deciding and self.match.can_undo and self.now < self.since + _UNDO_S

    def moment(self) -> object:
        return super().moment(), self._just_sailed

    def key_marks(self) -> Mapping[str, Sequence[Cell]]:
        if self.finished:
            return {}
        return self.painter.key_marks(self.cursor if self.selection() and not self.clip else None)

    def choose(self, key: str) -> None:
        if key in _WAYS and self.state.flipped:
            self.act(_WAYS[key])
        elif key in _WAYS:
            self.cursor = (self.cursor - 1 + (1 if key == "blue" else -1)) % DISCS + 1
        elif key == "green" and not self.state.flipped:
            self.act(FLIPS[self.cursor - 1])
        else:
            raise Refused(self.advice())

    def choices(self) -> Sequence[str]:
        if not self.state.flipped:
            return "green", "blue", "red"
        return [key for key, way in _WAYS.items() if way in self.state.legal()]

    def selection(self) -> dict[str, int]:
        picking = self.match.seating.is_human(self.state.to_act) and not self.state.flipped
        return {"disc": self.cursor} if picking else {}

    def view(self) -> SeaView:
        others = self.since_last_turn() if self.deciding else []
        first = next((before for before, _, _ in others if before.won == self.state.won), None)
        return {**super().view(), "changes": {"boats": list(first.boats) if first else []}}

    def pause_s(self) -> float:
        if self.match.can_undo:
            return _UNDO_S
        if self.state.to_act == CHANCE:
            return 0.4
        return self._settings.show_s if self.state.flipped else 0.6

    def state_prompt(self) -> Message:
        state, name = self.state, self.name(self.state.seat)
        if state.winners:
            return say("{name} wins! The guard is home.", name=self.name(state.winners[0]))
        if state.to_act == CHANCE:
            return lines.SHUFFLING
        if not self.match.bot_to_act:
            if state.flipped:
                shows = say("{name}, the disc shows {number}.", name=name)
                return sentences(shows.filled(number=state.flipped.number), self.advice())
            return say("{name}, choose a disc and flip it.", name=name)
        if state.flipped:
            return say("{name} is choosing a direction.", name=name)
        return say("{name} is choosing a disc.", name=name)

    def advice(self) -> Message:
        return lines.STEER[self.state.legal()] if self.state.flipped else lines.CHOOSE

    def describe(self, before: Race, action: str, after: Race) -> Message:
        """Names no number once its disc is face down again: remembering is the game."""
        name = self.name(before.seat)
        if before.to_act == CHANCE:
            return say("The discs were shuffled.")
        if action in FLIPS:
            if after.flipped:
                return say("{name} flipped a disc.", name=name)
            return say("{name} could not sail.", name=name)
        if after.won != before.won:
            return say("{name} won this race. A new one begins.", name=name)
        if after.arrived:
            return say("{name} brought the guard to the lighthouse.", name=name)
        if after.guard == before.guard or after.guard == "rock":
            if action == FORWARD:
                return say("{name} sailed forward.", name=name)
            return say("{name} sailed back.", name=name)
        if before.guard == "rock":
            return say("{name} picked up the guard.", name=name)
        if after.guard == before.seat:
            other = self.name(before.guard)
            return say("{name} took the guard from {other}.", name=name, other=other)
        return say("{name} handed the guard to {other}.", name=name, other=self.name(after.guard))

    def is_news(self, before: Race, action: str, after: Race) -> bool:
        return not after.flipped

    def why_no_undo(self) -> Message:
        if self.state.flipped:
            return say("Everyone has seen the disc, so the flip stands.")
        return super().why_no_undo()

    def state_scene(self) -> Scene:
        return COVERED if self.finished else PLAIN

    def draw_state(self, canvas: Canvas) -> None:
        state = self.state
        if state.winners:
            self._draw_harbour(state, canvas)
        elif self.countdown() is not None or state.to_act == CHANCE:
            self.painter.waiting(state, canvas, self.countdown() or 0)
        elif state.flipped:
            self.painter.steering(state, state.flipped, canvas)
        else:
            self.painter.picking(state, self.cursor, canvas)

    def _draw_harbour(self, race: Race, canvas: Canvas, elapsed: float = 0) -> None:
        self._harbour.draw(canvas, race, self.now, numbered=self.context.colourblind)

    def clips_for(self, before: Race, action: str, after: Race) -> Iterator[Clip[Race]]:
        if before.to_act == CHANCE:
            draw, says = partial(self.painter.shuffling, before), lines.SHUFFLING
            whirl = SeaScene(shuffling=True)
            yield Clip(SHUFFLE_S, draw, before, says, scene=whirl, cue=_WIND, line=says)
        elif action in FLIPS:
            yield from self._flip(before, before.look(action), after)
        else:
            yield from self._voyage(before, action, arrived := before.landed(action))
            if after.won != before.won:
                draw = partial(self._draw_harbour, arrived)
                says = self.describe(before, action, after)
                line = lines.RACE_WON.filled(name=self.name(before.seat))
                yield Clip(_HARBOUR_S, draw, arrived, says, scene=COVERED, line=line)

    def _flip(self, before: Race, flip: Flip, after: Race) -> Iterator[Clip[Race]]:
        person = self.match.seating.is_human(before.seat)
        says = say("{name} is choosing a disc.", name=self.name(before.seat))
        if not person:
            step = 1 if flip.disc > self.cursor else -1
            for disc in range(self.cursor + step, flip.disc + step, step):
                yield Clip(_POINT_S, partial(self.painter.picking, before, disc), before, says)
        self.cursor = flip.disc
        draw = partial(self.painter.flipping, before, flip)
        may_skip = person and bool(after.flipped)
        yield Clip(TURN_OVER_S, draw, before, says, skippable=may_skip, cue=_FLIP)
        if not after.flipped:
            yield from self._stuck(before, flip)

    def _stuck(self, before: Race, flip: Flip) -> Iterator[Clip[Race]]:
        draw = partial(self.painter.steering, before, flip)
        says, shown = lines.STUCK.filled(name=self.name(before.seat)), replace(before, flipped=flip)
        yield Clip(self._settings.show_s, draw, shown, says, cue=_STUCK, line=says)
        yield Clip(TURN_OVER_S, partial(self.painter.closing, before, flip), before, says)

    def _voyage(self, before: Race, way: str, after: Race) -> Iterator[Clip[Race]]:
        assert before.flipped
        fields = abs(after.boats[before.seat - 1] - before.boats[before.seat - 1])
        sails = say("{name} sails forward.") if way == FORWARD else say("{name} sails back.")
        says, scene = sails.filled(name=self.name(before.seat)), SeaScene(sailing=way)
        for steps in range(1, fields + 1):
            seconds = self._settings.step_s + (_LINGER_S if steps == fields else 0)
            draw = partial(self.painter.sailing, before, way, steps)
            yield Clip(seconds, draw, before.under_way(way, steps), says, scene=scene, cue=_STEP)
        says = self.describe(before, way, after)
        leap = partial(self.painter.leaping, after, before.guard)
        if after.arrived:
            yield Clip(LEAP_S, leap, after, says, cue=_HOME)
            return
        landed = replace(before, boats=after.boats, flipped=None)
        draw = partial(self.painter.closing, landed, before.flipped)
        yield Clip(TURN_OVER_S, draw, landed, says, skippable=after.guard == before.guard)
        if after.guard != before.guard:
            assert after.guard != "rock"
            line = lines.HAS_GUARD.filled(name=self.name(after.guard))
            yield Clip(LEAP_S, leap, after, says, cue=_ABOARD, line=line)

    @property
    def _settings(self) -> Settings:
        return self.context.settings(Settings)
