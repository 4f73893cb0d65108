"""Guided play: the board runs the whole game, with its lights and four buttons."""

from collections.abc import Mapping, Sequence
from typing import TypedDict

from luxhw.api import COVERED, PLAIN, Canvas, Cell, Message, Refused, Scene, say
from luxhw.games.luxantis import colours, cues, lines, pictures, words
from luxhw.games.luxantis.castle import Creature
from luxhw.games.luxantis.guided_story import GuidedStory
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.table import LuxantisTable
from luxhw.games.luxantis.trail import HEADINGS, Trail
from luxhw.games.luxantis.wall import COLUMN_OF

# A child's slow press lasts up to 1.5 s.
HOLD_S = 1.8
# The brisk pace's countdowns: while steps are left, when the walk looks complete, and to stay put.
THINKING_S, ARRIVED_S, STAYING_S = 6.0, 3.0, 8.0
# Between a move and the roll: long enough to see a slip and step back.
UNDO_PAUSE_S = 2.5
# While the castle is held in view, each creature is the chosen one for this long.
BROWSE_S = 1.5


class GuidedSelection(TypedDict, total=False):
    # On a move. The trail's first cell is the figure's.
    trail: list[list[int]]
    steps_left: int
    # Before the roll: the key that takes the move back.
    back_key: str


class GuidedTable(LuxantisTable):
    press_colour = colours.MARK
    vortex_keys = ("black",)
    story_type = GuidedStory
    _story: GuidedStory
    # The key that would step back from the end of the last move, and so takes it back.
    _back_key = "red"

    def state_changed(self) -> None:
        state = self.state
        self.trail = Trail(state, self.lights.figures(state)[state.seat])
        # When blue's hold began, and the creature that its release chose.
        self._peek_since: float | None = None
        self._pointed: Creature | None = None
        self._touched_at = self.since
        # Whether the last action came at the end of a countdown.
        self._counted_down = False
        if state.phase == "step" and self.match.actions[-2:-1] == ["stay"]:
            self._hurry(STAYING_S if state.seat == state.roller else None)

    # Keys.

    def holds(self) -> Mapping[str, float]:
        return {"blue": HOLD_S} if self.deciding else {}

    def tap(self, key: str) -> None:
        if key == self._back_key and self.match.can_undo and not self.deciding:
            self.undo()
        elif self.state.phase == "roll" and not self.busy:
            # Green rolls at once. Any other key is only a step too many.
            if key == "green":
                self.skip_clips()
                self.take_chance()
        else:
            super().tap(key)

    def submit(self, action: str) -> None:
        """To stay is to stop where the figure is seen, also when buttons have walked it there."""
        if action == "stay" and self.deciding and self.trail.drawn:
            self.skip_clips()
            self._commit()
        else:
            self._back_key = "red"
            super().submit(action)

    def choose(self, key: str) -> None:
        self._touch()
        trail = self.trail
        if not self.state.steps:
            if key not in self.choices():
                raise Refused(say("No green lamp is left on that side. Choose another."))
            self.act(f"advance {COLUMN_OF[key]}")
        elif trail.press(key):
            self._commit()
        else:
            has_knocked = trail.stop_key and not trail.has_arrived
            self.cue(cues.STOP if has_knocked else cues.STEPS[len(trail.places) - 1])
            if trail.action != "stay":
                self._hurry(ARRIVED_S if trail.has_arrived else THINKING_S)
            else:
                self._hurry(STAYING_S if trail.drawn or trail.stop_key else None)

    def _hurry(self, seconds: float | None) -> None:
        """At the brisk pace, the choice as it stands is taken after so long."""
        if seconds and self.context.brisk:
            self.count_down(seconds, self._time_out)
        else:
            self.stop_countdown()

    def _time_out(self) -> None:
        self._commit()
        self._counted_down = True

    def _commit(self) -> None:
        self._back_key, self._story.has_walked = self.trail.back_key, True
        self.act(self.trail.action)
        self._story.has_walked = False

    def turn(self) -> object:
        """Also changes on reaching an object, so that a double tap does not go on to stop there."""
        return super().turn(), self.trail.has_arrived

    def choices(self) -> Sequence[str]:
        if self.state.steps:
            return self.trail.choices()
        return [key for key, column in COLUMN_OF.items() if column in self.state.castle.movable]

    def invited(self) -> Sequence[str]:
        if not self._offers_undo:
            return super().invited()
        return () if self._back_key == "green" else ("green", self._back_key)

    @property
    def _offers_undo(self) -> bool:
        """In the pause before the roll, unless a countdown has already given that chance."""
        return self.state.phase == "roll" and self.match.can_undo and not self._counted_down

    def key_marks(self) -> Mapping[str, Sequence[Cell]]:
        """No mark lies on the forest, where it would pass for a hedge or a hidden light."""
        if (self.clip and self.clip.waits_for) or self.shows_ending:
            return {}
        if self.state.phase == "opening" and not self.scene().covers_board:
            return self.lights.marks
        if self.clip or self._peek_since is not None or self.state.phase == "roll":
            return dict.fromkeys(HEADINGS, ())
        return self.lights.marks

    def hold(self, key: str) -> None:
        self.skip_clips()
        self._touch()
        self._peek_since = self.now
        self.stop_countdown()

    def key_up(self, key: str, at: float) -> None:
        if key == "blue" and self._peek_since is not None:
            self._pointed = self._browsed(self.now - self._peek_since)
            self._touch()
            self._hurry(THINKING_S if self.trail.drawn else None)

    def wake(self) -> None:
        """After the menu or sleep, a player needs time to find the figure again."""
        super().wake()
        if self.deciding and self.countdown() is not None:
            self._hurry(STAYING_S)

    def _touch(self) -> None:
        """Any press ends a look at the castle, so that a stuck blue button hides nothing."""
        self._peek_since, self._touched_at = None, self.now

    def _browsed(self, elapsed: float) -> Creature:
        nearest_first = sorted(self.state.castle.creatures, key=lambda creature: -creature.row)
        return nearest_first[int(elapsed / BROWSE_S) % len(nearest_first)]

    # What the table asks.

    def pause_s(self) -> float:
        if self.state.phase == "roll":
            return UNDO_PAUSE_S if self._offers_undo else 0.5
        return 0.6 if self.state.phase in ("opening", "vortex") else 0.9

    def is_news(self, before: LuxantisState, action: str, after: LuxantisState) -> bool:
        """A roll that changed nothing is no news, nor one whose effect the next entry tells."""
        if before.phase == "roll":
            return bool(words.caught(before, after) or after.steppers) or after.phase == "lost"
        return before.phase != "step" or action != "stay"

    def state_prompt(self) -> Message:
        told = words.THINKING if self.match.bot_to_act else words.PROMPTS[self.state.phase]
        return self._how_to_stop() or told.filled(name=self._mover)

    @property
    def _stop_key(self) -> str | None:
        return self.trail.stop_key if self.deciding and self.state.steps else None

    def _how_to_stop(self) -> Message | None:
        return lines.STOP_WITH[self._stop_key] if self._stop_key else None

    def advice(self) -> Message:
        return lines.ADVICE[self.state.phase]

    def hint(self) -> Message:
        if line := self._how_to_stop():
            return line
        if self.deciding and self.state.phase == "move":
            return lines.ADVICE["step"] if self.trail.drawn else self._reminder(lines.REMINDER)
        return super().hint()

    def spoken(self) -> Sequence[Message]:
        """A household's first game is told at once how to finish what a press has begun."""
        line = None if self.experience or self.clip else self._how_to_stop()
        return [*super().spoken(), line] if line else super().spoken()

    def selection(self) -> GuidedSelection:
        if not (self.deciding and self.state.steps):
            return {"back_key": self._back_key} if self._offers_undo else {}
        cells = [list(cell) for cell in self.trail.cells]
        return {"trail": cells, "steps_left": self.trail.steps_left}

    # Lights.

    def state_scene(self) -> Scene:
        return COVERED if self._peek_since is not None or self.finished else PLAIN

    def draw_state(self, canvas: Canvas) -> None:
        state, elapsed = self.state, self.now - self.since
        if state.phase == "won":
            pictures.draw_victory(canvas, elapsed)
        elif state.phase == "lost":
            pictures.draw_defeat(canvas, elapsed)
        elif state.phase in ("opening", "vortex"):
            self.lights.draw_whirl(canvas, state, self.now, elapsed)
        elif self._peek_since is not None:
            held = self.now - self._peek_since
            pictures.draw_castle(canvas, state.castle, held, chosen=[self._browsed(held)])
        elif state.steps:
            self._draw_move(canvas)
        else:
            self.lights.draw_forest(canvas, state, self.now)
            if state.phase == "advance":
                self.lights.wall.draw(canvas, state.castle, elapsed, state.castle.movable)
        if self.deciding and (share := self.countdown()) is not None:
            self.lights.draw_wait(canvas, share)

    def _draw_move(self, canvas: Canvas) -> None:
        state, lights, elapsed = self.state, self.lights, self.now - self._touched_at
        reach = self.trail.in_reach() if self.deciding else []
        near = [letter for letter in state.castle.needs if state.forest.objects[letter] in reach]
        blinking = self._pointed.needs if self._pointed else near
        lights.draw_forest(canvas, state, self.now, [state.seat], blinking)
        if key := self._stop_key:
            lights.wall.draw_glint(canvas, elapsed, [key])
        else:
            canvas.paint(filter(state.forest.is_path, reach), colours.REACH, lights.at)
        lights.draw_trail(canvas, self.trail.cells, state.seat, elapsed, bool(key))
