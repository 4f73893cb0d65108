"""The play that all whole games share: turns, chance, computer players and their animations.

The record runs ahead of the lights. An action is applied and saved at once; its clips then show
it, and nobody acts until they end. `table_hooks.py` has the methods that a game writes.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from math import inf

from luxhw.engine import speech
from luxhw.engine.clips import Clip, ClipQueue
from luxhw.engine.game import Match, never_refused
from luxhw.engine.narrator import Narrator
from luxhw.engine.play import ANY_BUTTON, FOUR_BUTTONS, Context, Scene, key_name, press_line
from luxhw.engine.rules import CHANCE, Json, StateT, Thought
from luxhw.engine.table_hooks import TableHooks
from luxhw.engine.table_view import CountdownView, History, TableView, seat_views
from luxhw.errors import Refused
from luxhw.light.canvas import NORTH, SOUTH, Canvas
from luxhw.messages import NOTHING, Message, say

# After a countdown has ended a turn, a tap on the page was still meant for the old turn:
# any tap for the first of these times, and a tap on the countdown's own action for the second.
REACTION_S, LATE_S = 1.0, 2.0


class Table(TableHooks[StateT]):
    def __init__(self, context: Context, match: Match[StateT]) -> None:
        super().__init__(context, match)
        # When the clip on show began, or else when the last clip or action ended.
        self.since = 0.0
        self._has_undone = False
        self._clips: ClipQueue[StateT] = ClipQueue(self._clip_began)
        self._narrator = Narrator(self, self._clips)
        self._thought: Thought | None = None
        self._choice: str | None = None
        # When it was started, its seconds, and what it then does.
        self._countdown: tuple[float, float, Callable[[], None]] | None = None
        # When a countdown last ended a turn.
        self._ran_out_at = -inf

    @property
    def clip(self) -> Clip[StateT] | None:
        return self._clips.current

    @property
    def busy(self) -> bool:
        """Whether a clip must be seen before anyone may act."""
        return self._clips.must_be_seen

    @property
    def deciding(self) -> bool:
        """Whether a person may act now."""
        return not self.busy and self.match.seating.is_human(self.state.to_act)

    def act(self, action: str) -> None:
        """Applies an action, saves the game and shows its clips. Raises `Refused`."""
        before = self.state
        self.match.apply(action)
        self._narrator.state_changed(new_turn=before.to_act != self.state.to_act)
        self._changed()
        self.show(self.clips_for(before, action, self.state))

    def take_chance(self) -> None:
        """Rolls or shuffles, as is due, without waiting for the pause to end."""
        match = self.match
        with never_refused():
            scripted = match.script.popleft() if match.script else None
            self.act(scripted or match.game.chance(self.state, self.context, match.seating))

    def count_down(self, seconds: float, then: Callable[[], None]) -> None:
        """Calls `then` unless an action or `stop_countdown` comes first. It waits for the clips.

        While a player still has a choice, start one only if `context.brisk` is set.
        """
        self._countdown = self.now, seconds, then

    def stop_countdown(self) -> None:
        self._countdown = None

    def since_last_turn(self) -> list[tuple[StateT, str, StateT]]:
        """What others did, and the lights have shown, since this person last had a turn."""
        return self._shown_history().since_last_turn()

    def undo(self) -> None:
        if not self.match.can_undo:
            raise Refused(self.why_no_undo())
        self.match.undo()
        self._clips.clear()
        self._has_undone = True
        self._changed()
        self._narrator.undone()
        self.show(())

    def show(self, clips: Iterable[Clip[StateT]]) -> None:
        """Queues clips behind those that are running."""
        self._clips.add(clips, self.now)
        self._narrator.cue_turn()

    def skip_clips(self) -> None:
        """Cuts clips short, up to the first that must be seen."""
        self._clips.skip(self.now)

    # The hooks of `Play`, which a game may extend.

    def tap(self, key: str) -> None:
        if key in self._awaited_keys():
            self._narrator.moved_on()
            self._clips.end_current(self.now)
            return
        self._await_person()
        if not self.finished:
            self.choose(key)
        elif key in _keys(self.accept_key):
            self.leave = "menu"
        else:
            accept = key_name(self.accept_key)
            raise Refused(say("The game is over. Press {key} for a new one.", key=accept))

    def submit(self, action: str) -> None:
        if action == "undo":
            self.undo()
        else:
            late_s = LATE_S if [action] == self.match.actions[-1:] else REACTION_S
            if self.now < self._ran_out_at + late_s:
                raise Refused(say("That turn had just ended by itself."))
            self._await_person()
            self.act(action)

    def wake(self) -> None:
        self._narrator.woke()

    def tick(self) -> None:
        while (clip := self.clip) and not clip.waits_for and self.now >= self.since + clip.seconds:
            self._clips.end_current(self.since + clip.seconds)
        if self.clip:
            return
        self._narrator.call_turn()
        if self.pressing and self.countdown() is not None:  # a slow press that began in time counts
            return
        if self._countdown and self.countdown() == 0:
            then, self._countdown = self._countdown[2], None
            before = self.state
            then()
            if self.state is not before:  # even if the same seat plays again
                self._ran_out_at = self.now
            return
        if self.now < self.since + self.pause_s():
            return
        if self.state.to_act == CHANCE:
            self.take_chance()
        elif self._choice is not None:
            with never_refused():
                self.act(self.match.script.popleft() if self.match.script else self._choice)

    def work(self) -> bool:
        if self._choice is not None or not self.match.bot_to_act:
            return False
        self._thought = self._thought or self.match.think()
        try:
            next(self._thought)
        except StopIteration as done:
            self._choice = done.value
        return self._choice is None

    def draw(self, canvas: Canvas) -> None:
        """The game's board never turns. A picture that covers it is turned to face the player."""
        # A quarter turn of an oblong matrix would not have the size that the game expects.
        looks_back = self.clip is not None and self.clip.state is self.match.previous
        side = self.match.facing(self.busy or looks_back)
        fits = canvas.width == canvas.height or side == NORTH
        with canvas.facing(side if fits and self.scene().covers_board else SOUTH) as seen:
            if self.clip:
                self.clip.draw(seen, self.now - self.since)
            else:
                self.draw_state(seen)

    def prompt(self) -> Message:
        return self.clip.says if self.clip and self.busy else self.state_prompt()

    def scene(self) -> Scene:
        return self.clip.scene if self.clip else self.state_scene()

    def invited(self) -> Sequence[str]:
        if keys := self._awaited_keys():
            return keys
        if self.shows_ending:
            return _keys(self.accept_key)
        return self.choices() if self.deciding else ()

    def spoken(self) -> Sequence[Message]:
        return self._narrator.spoken()

    def hint(self) -> Message:
        if ANY_BUTTON in (self.clip and self.clip.waits_for, self.shows_ending and self.accept_key):
            return press_line(ANY_BUTTON)
        advice = self.advice() if self.deciding else NOTHING
        return speech.by_colour(advice) or super().hint()

    def countdown(self) -> float | None:
        running = self._countdown_view()
        return (running["left"] and running["left"] / running["seconds"]) if running else None

    def moment(self) -> object:
        return super().moment(), self._clips.progress, self._countdown

    def view(self) -> TableView:
        busy, scene, match = self.busy, self.scene(), self.match
        extras = {field.name: getattr(scene, field.name) for field in fields(scene)[1:]}
        return {
            "prompt": self.prompt(),
            "event": NOTHING if busy else self._last_event(),
            "state": match.game.view(self._shown_state()),
            "seats": seat_views(match.game, self.context, match.seating),
            "can_act": self.deciding,
            "can_undo": match.can_undo,
            "waits_for": next(iter(self._awaited_keys()), None),
            "shows": {name: value for name, value in extras.items() if value},
            "selection": self.selection(),
            "log": self._shown_history().log(),
            "countdown": self._countdown_view(),
            "why_no_undo": NOTHING if match.can_undo else self.why_no_undo(),
        }

    def saved(self) -> Json:
        return {"record": self.match.record(), "seating": self.match.seating.to_json()}

    @property
    def shows_ending(self) -> bool:
        return self.finished and not self.clip

    def _await_person(self) -> None:
        """Skips what can be skipped. Raises `Refused` unless a person may now act."""
        self.skip_clips()
        if keys := self._awaited_keys():
            raise Refused(say("Press {key} first.", key=key_name(keys[0])))
        if self.clip or self.state.to_act == CHANCE:
            raise Refused(say("Watch the lights first."))
        if self.match.bot_to_act:
            raise Refused(say("It is the computer's turn."))

    def _last_event(self) -> Message:
        if self.match.previous is not None:
            return self.describe(*self.match.history[-1])
        return speech.TAKEN_BACK if self._has_undone else NOTHING

    def _shown_state(self) -> StateT:
        return self.clip.state if self.clip and self.busy else self.state

    def _shown_history(self) -> History[StateT]:
        moves = list(self.match.history)
        return History(self, moves[:-1] if self.busy else moves, self._shown_state().to_act)

    def _awaited_keys(self) -> Sequence[str]:
        return _keys(self.clip.waits_for) if self.clip and self.clip.waits_for else ()

    def _countdown_view(self) -> CountdownView | None:
        """A game's own countdown, or else the time that is left to undo before others act."""
        if self.clip:
            return None
        if self._countdown:
            began, seconds = max(self._countdown[0], self.since), self._countdown[1]
        elif self.match.can_undo and not self.deciding and self.pause_s() < inf:
            began, seconds = self.since, self.pause_s()
        else:
            return None
        return {"seconds": seconds, "left": max(began + seconds - self.now, 0)}

    def _changed(self) -> None:
        self._thought = self._choice = self._countdown = None
        self._ran_out_at = -inf
        if not self.clip:
            self.since = self.now
        self.save()
        self.state_changed()

    def _clip_began(self, at: float) -> None:
        self.since = at
        self._narrator.clip_began(at)


def _keys(key: str) -> Sequence[str]:
    return FOUR_BUTTONS if key == ANY_BUTTON else (key,)
