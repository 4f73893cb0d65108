"""Guided play: the board runs the whole game, with its lights and four buttons."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypedDict

from luxhw.api import (
    BLACK,
    COVERED,
    PLAIN,
    Canvas,
    Cell,
    Clip,
    Context,
    Match,
    Message,
    Refused,
    Scene,
    Table,
    TableView,
    blink,
    say,
)
from luxhw.games.luxantis import colours, cues, lines, pictures, words
from luxhw.games.luxantis.castle import Creature
from luxhw.games.luxantis.clips import ClipMaker
from luxhw.games.luxantis.lights import ForestLights, seat_colour
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.trail import HEADINGS, Trail
from luxhw.games.luxantis.view import Changes, ForestView, changes

# A child's slow press lasts up to 1.5 s.
HOLD_S = 1.8
# The countdowns: while steps are left, when the walk looks complete, and for staying put.
THINKING_S, ARRIVED_S, STAYING_S = 6.0, 3.0, 8.0
# After a press that says "I am sure".
SURE_S = 1.5
# After a move that had no countdown: long enough to see a slip and press red.
UNDO_PAUSE_S = 2.5
# While the castle is held in view, each creature is the chosen one for this long.
BROWSE_S = 1.5
# The count of steps hides a corner of the forest, so it shows only this long after a press.
COUNTER_S = 2.0


class GuidedView(TableView):
    forest: ForestView
    changes: Changes


class GuidedSelection(TypedDict, total=False):
    # On a move. The trail's first cell is the figure's.
    trail: list[list[int]]
    steps_left: int
    # When the shadow is rolled.
    column: int


class GuidedTable(Table[LuxantisState]):
    press_colour = colours.MARK

    def __init__(self, context: Context, match: Match[LuxantisState]) -> None:
        forest = match.state.forest
        if forest.width > context.width or forest.height > context.height:
            reason = say("That game's forest needs {width}×{height} lights.")
            raise Refused(context.too_small(reason, width=forest.width, height=forest.height))
        super().__init__(context, match)
        self._lights = ForestLights(forest, context)
        self._clip_maker = ClipMaker(context, self._lights, match.seating, self.name)
        # The revision of the last action made on the keys, and whether a countdown ended in it.
        self._made, self._counted_down = -1, False
        # The seat that has stayed put on the keys in this turn.
        self._stayed: int | None = None
        self.state_changed()
        self._recap()

    def _recap(self) -> None:
        """The plug may have been pulled before the last roll or vortex was seen."""
        before = self.match.previous
        if self.state.phase == "opening":
            self.show(self._clip_maker.call_vortex(self.state))
        elif before and before.phase in ("opening", "vortex", "roll"):
            if before.phase != "roll":
                self.show(self._clip_maker.call_vortex(before))
            self.show_again()

    def state_changed(self) -> None:
        state = self.state
        self.trail = Trail(state, self._lights.figures(state)[state.seat])
        # The column that is least dangerous to raise.
        self._column = min(
            state.castle.movable, key=lambda n: state.castle.columns[n - 1][0].row, default=1
        )
        # When blue's hold began, and the creature that its release chose.
        self._peek_since: float | None = None
        self._pointed: Creature | None = None
        self._touched_at, self._sure = self.since, False
        if state.phase == "move":
            self._stayed = None
        elif state.phase == "step" and state.seat == self._stayed:
            self._wait(STAYING_S)  # a player who has just stayed put need not say so again

    # Keys.

    def holds(self) -> Mapping[str, float]:
        if not self.deciding:
            return {}
        return dict.fromkeys(("black", "red", "blue") if self.state.steps else ("blue",), HOLD_S)

    def tap(self, key: str) -> None:
        if key == "red" and self.match.can_undo and not self.deciding:
            self.undo()
        elif key == "green" and self.state.phase == "roll" and not self.busy:
            self.skip_clips()
            self.take_chance()
        elif self.finished and self.clip and not self.busy:
            # Only as far as the last picture, so that an eager thumb does not miss the victory.
            self.skip_clips()
        else:
            super().tap(key)

    def choose(self, key: str) -> None:
        self._touch()
        if not self.state.steps:
            self._choose_column(key)
        elif reason := self.trail.why_closed(key):
            self._bump(reason)
        else:
            self.trail.extend(key)
            self.cue(cues.STEPS[self.state.steps - self.trail.steps_left])
            if self.trail.drawn or not self.trail.can_stay_by_a_tap:
                self._wait(self._walk_wait_s())
            else:
                self.stop_countdown()

    def _bump(self, reason: Message) -> None:
        """A tap on a closed way means "I stay" before a step, and "I am sure" at a dead end."""
        if self.trail.drawn and self.trail.ways_on():
            self._wait(self._walk_wait_s())
            raise Refused(reason)
        self.cue(cues.STOP)
        if self.trail.drawn and not self._sure:
            self._wait(SURE_S, sure=True)
        elif self.countdown() is None:
            self._wait(STAYING_S)

    def _choose_column(self, key: str) -> None:
        movable = self.state.castle.movable
        if key == "green":
            if self._sure or len(movable) == 1:
                self._commit()
            else:
                self._wait(SURE_S, sure=True)
        elif len(movable) == 1:
            raise Refused(say("Only this column can move up. Press green."))
        else:
            # Black skips one, so that every column is a single press away.
            index = movable.index(self._column) + (HEADINGS[key][0] or 2)
            self._column = movable[index % len(movable)]
            self.cue(cues.STEPS[self._column])
            self._wait(THINKING_S)

    def _walk_wait_s(self) -> float:
        if self.trail.action == "stay":
            return STAYING_S
        found = self.state.forest.letters.get(self.trail.cells[-1]) in self.state.castle.needs
        return THINKING_S if self.trail.steps_left and not found else ARRIVED_S

    def _wait(self, seconds: float, sure: bool = False) -> None:
        self._sure = sure
        self.count_down(seconds, self._commit)

    def _commit(self) -> None:
        action = self.trail.action if self.state.steps else f"advance {self._column}"
        if action == "stay" and self.state.phase == "move":
            self._stayed = self.state.seat
        self._made, self._counted_down = self.revision + 1, self.countdown() == 0
        self.act(action)

    def choices(self) -> Sequence[str]:
        if not self.state.steps:
            return ("green", "blue", "red") if len(self.state.castle.movable) > 1 else ("green",)
        trail = self.trail
        bumps = [key for key in (trail.last_key, *HEADINGS) if trail.why_closed(key)]
        return [*(trail.ways_on() or bumps[:1]), *trail.ways_back()]

    def invited(self) -> Sequence[str]:
        return ("green", "red") if self._offers_undo else super().invited()

    @property
    def _offers_undo(self) -> bool:
        """In the pause before the roll, unless a countdown has already given that chance."""
        counted_down = self._made == self.revision and self._counted_down
        return self.state.phase == "roll" and self.match.can_undo and not counted_down

    def key_marks(self) -> Mapping[str, Sequence[Cell]]:
        """Green is a bar on the north edge only where it walks north. "Yes" is a tick."""
        width, height = self.context.width, self.context.height
        if self.clip and self.clip.waits_for:
            return {}
        if self.clip or self._peek_since is not None:
            return dict.fromkeys(HEADINGS, ())
        if self.finished:
            return {"green": pictures.tick(width, height)}
        if self._offers_undo:
            return self._undo_signs()
        if self.state.phase == "advance":
            return pictures.column_marks(width, height)
        return {**self._lights.marks, **dict.fromkeys(self._spent_keys(), ())}

    def _undo_signs(self) -> dict[str, list[Cell]]:
        size = self.context.width, self.context.height
        figures = self._lights.on_matrix(self._lights.figures(self.state).values())
        return {"green": pictures.tick(*size, figures), "red": pictures.back_arrow(*size, figures)}

    def _spent_keys(self) -> list[str]:
        """Once the move is ending by itself, a mark on a closed way would promise a step."""
        ending = self.countdown() is not None
        return [key for key in HEADINGS if ending and self.trail.why_closed(key)]

    @property
    def _staying(self) -> bool:
        return self.countdown() is not None and self.trail.action == "stay"

    def hold(self, key: str) -> None:
        if key == "red" and not self.trail.drawn and self.countdown() is None:
            self.undo()
            return
        self.await_person()
        if self.finished:
            raise Refused(say("The game is over."))
        self._touch()
        if key == "black":
            self.stop_countdown()
            self._commit()
            return
        if key == "red":
            self.trail.erase()
        else:
            self._peek_since = self.now
        self._sure = False
        self.stop_countdown()

    def let_go(self, key: str) -> None:
        if key == "blue" and self._peek_since is not None:
            self._pointed = self._browsed(self.now - self._peek_since)
            self._touch()
            if self.trail.drawn:
                self._wait(THINKING_S)

    def wake(self) -> None:
        """After the menu or sleep, a player needs time to find the figure again."""
        super().wake()
        if self.deciding and self.countdown() is not None:
            self._wait(STAYING_S)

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

    def clips_for(
        self, before: LuxantisState, action: str, after: LuxantisState
    ) -> Iterable[Clip[LuxantisState]]:
        return self._clip_maker.tell(before, action, after, walked=self._made == self.revision)

    def describe(self, before: LuxantisState, action: str, after: LuxantisState) -> Message:
        return words.event(before, action, after, self.name)

    def is_news(self, before: LuxantisState, action: str, after: LuxantisState) -> bool:
        return words.is_news(before, action, after)

    def state_prompt(self) -> Message:
        if self.deciding and self.state.steps and self.countdown() is not None:
            if self.trail.action == "stay":
                return say("{name} stays here. Walk on if you want to.", name=self._mover)
            return say("{name}, wait to stop here, or step back.", name=self._mover)
        return words.prompt(self.state, self.name, self.match.bot_to_act)

    def state_line(self) -> Message:
        line = lines.CALLS.get(self.state.phase)
        return line.filled(name=self._mover) if line else super().state_line()

    def advice(self) -> Message:
        return lines.ADVICE[self.state.phase]

    @property
    def _mover(self) -> Message:
        return self.name(self.state.seat)

    def selection(self) -> GuidedSelection:
        if not self.deciding:
            return {}
        if not self.state.steps:
            return {"column": self._column}
        cells = [list(cell) for cell in self.trail.cells]
        return {"trail": cells, "steps_left": self.trail.steps_left}

    def view(self) -> GuidedView:
        forest: ForestView = {"rows": list(self.state.forest.rows), "offset": list(self._lights.at)}
        return {**super().view(), "forest": forest, "changes": changes(self.since_last_turn())}

    # Lights.

    def state_scene(self) -> Scene:
        peeking = self._peek_since is not None
        castle = not peeking if self.state.phase == "advance" else peeking
        return COVERED if castle or self.finished else PLAIN

    def draw_state(self, canvas: Canvas) -> None:
        state, elapsed = self.state, self.now - self.since
        if state.phase == "won":
            pictures.draw_victory(canvas, elapsed)
        elif state.phase == "lost":
            pictures.draw_defeat(canvas, elapsed)
        elif state.phase in ("opening", "vortex"):
            self._lights.draw_ground(canvas)
            self._clip_maker.shimmer.draw_whirl(canvas, elapsed)
        elif state.phase == "advance":
            self._draw_shadow(canvas)
        elif state.phase == "roll":
            self._draw_pause(canvas)
        elif self._peek_since is not None:
            held = self.now - self._peek_since
            pictures.draw_castle(
                canvas, state.castle, held, chosen=[self._browsed(held)], pile=True
            )
        else:
            self._draw_move(canvas)

    def _draw_pause(self, canvas: Canvas) -> None:
        under = self._draw_signs if self._offers_undo else None
        self._lights.draw_forest(canvas, self.state, self.now, under=under)
        if self._offers_undo:
            for sign in self._undo_signs().values():
                canvas.paint(pictures.plate(sign), BLACK)
            self._lights.draw_figures(canvas, self.state, self.now)

    def _draw_move(self, canvas: Canvas) -> None:
        state, lights, elapsed = self.state, self._lights, self.now - self._touched_at
        if self._pointed:
            needs = self._pointed.needs
            lights.draw_needs(canvas, state, needs, self.now, [state.seat], self._draw_signs)
        else:
            lights.draw_forest(canvas, state, self.now, [state.seat], self._draw_signs)
        lights.draw_trail(canvas, self.trail.cells, state.seat, elapsed)
        if state.phase == "step" and not blink(elapsed, 1):
            # The roll has just shown this firefly to everyone.
            canvas.paint(self.trail.cells[:1], colours.FIREFLY, lights.at)
        steps = None if self._staying else self.trail.steps_left
        if self.deciding and (not steps or min(elapsed, self.now - self.since) < COUNTER_S):
            figure = lights.on_matrix(self.trail.cells)[-1]
            pictures.draw_counter(canvas, steps, seat_colour(state.seat), figure)

    def _draw_signs(self, canvas: Canvas) -> None:
        """These lie under the objects and figures, which may stand at the edge."""
        if (share := self.countdown()) is not None:
            self._lights.draw_wait(canvas, share)
        if not self.deciding:
            return
        if arrows := self._lights.arrows:
            for key in set(self.invited()).difference(self._spent_keys()):
                canvas.paint(arrows.get(key, ()), colours.MARK)
        if self._staying:
            elapsed = self.now - self._touched_at
            self._lights.draw_settling(canvas, self.trail.cells[-1], self.state.seat, elapsed)

    def _draw_shadow(self, canvas: Canvas) -> None:
        castle = self.state.castle
        if self._peek_since is not None:
            needs = "".join(creature.needs for creature in castle.columns[self._column - 1])
            self._lights.draw_needs(canvas, self.state, needs, self.now - self._peek_since)
        elif self.deciding:
            chosen = castle.columns[self._column - 1]
            pictures.draw_castle(canvas, castle, self.now - self._touched_at, chosen=chosen)
            pictures.draw_alarm(canvas, castle, self._column, self.now)
            if (share := self.countdown()) is not None:
                pictures.draw_wait(canvas, share)
        else:
            pictures.draw_castle(canvas, castle, self.now)
