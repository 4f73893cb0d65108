"""Play with real pawns on the printed forest.

A press of any button rolls the die. A second press while it tumbles sends a white light round the
objects, and a third takes the one that is lit. A shadow goes to the side of the button pressed.
"""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from luxhw.api import ANY_BUTTON, WHITE, Canvas, Cell, Message, Scene, View, blink, dim, pulse
from luxhw.games.luxantis import colours, cues, lines, words
from luxhw.games.luxantis.castle import COLUMNS, object_name
from luxhw.games.luxantis.forest import CLEARING
from luxhw.games.luxantis.lights import seat_colour
from luxhw.games.luxantis.pattern_lights import LuxantisScene
from luxhw.games.luxantis.pawn_story import PawnStory, draw_wave
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.table import GAMES_TO_LEARN, LuxantisTable
from luxhw.games.luxantis.trail import HEADINGS
from luxhw.games.luxantis.wall import COLUMN_OF

BUTTONS = tuple(HEADINGS)
# The die tumbles for this long, and a second press can stop it. The objects flash to offer that,
# once a press would no longer be dropped as half of a double tap.
TUMBLE_S, OFFER_S = 3.5, 0.9
# The moving light rests this long on each choice, and longer on the first, while eyes find it.
REST_S, FIRST_REST_S = 1.5, 3.0
# After so many rounds with no press it goes out, and nothing is spent.
_ROUNDS = 3
_DIE = colours.GHOST_LIGHT, colours.FIREFLY, colours.SHADOW


class Stop(NamedTuple):
    """A place where the moving light rests."""

    # One of the rules' actions, or "undo", or "none".
    action: str
    cells: Sequence[Cell]
    name: Message


class PawnsTable(LuxantisTable):
    # The board's own bars would hide the wall, and every press shows in the forest anyway.
    acknowledges = False
    accept_key = ANY_BUTTON
    vortex_keys = BUTTONS
    story_type = PawnStory
    has_pawns = True
    # The button that last chose a side for the shadow.
    _chooser = ""

    def wake(self) -> None:
        super().wake()
        if self.match.previous and self.state.phase == "move" and self.experience < GAMES_TO_LEARN:
            self.show([next(self._story.opening(self.state, explain=True))])  # the aim, once more

    # The moving light.

    def state_changed(self) -> None:
        self._stops: list[Stop] = []
        self._rests, self._rest_began = 0, self.now

    @property
    def stop(self) -> Stop | None:
        return self._stops[self._rests % len(self._stops)] if self._stops else None

    def _send_light(self) -> None:
        """It goes first to a find just made, then clockwise from the pawn's nearest object."""
        state, forest, history = self.state, self.state.forest, self.match.history
        places = (now.figures[state.seat - 1] for _, _, now in reversed(history))
        steps = forest.distances(next((p for p in places if p != CLEARING), CLEARING))
        needs = sorted(sorted(state.castle.needs), key=lambda n: steps.get(forest.objects[n], 0))
        shares = {n: self.lights.clock_share(forest.objects[n]) for n in needs}
        needs = sorted(needs, key=lambda n: (shares[n] - shares[needs[0]]) % 1)
        stops = [Stop(f"find {n}", [forest.objects[n]], object_name(n)) for n in needs]
        if len(history) > 1 and not self.match.game.is_final(*history[-2]):
            verb, _, rest = history[-2][1].partition(" ")
            if verb == "find":
                stops.insert(0, Stop("undo", [forest.objects[rest]], lines.UNDO_FIND))
            else:
                stops.append(Stop("undo", self.lights.wall.sides[int(rest)], lines.UNDO_SHADOW))
        self._stops = [*stops, Stop("none", forest.clearing, lines.NO_FIND)]
        self._rest_began = self.now
        self.cue(cues.STEPS[0])

    def _take(self, action: str) -> None:
        """The press that set the die tumbling was no roll after all, so it goes without a word."""
        self.match.undo()
        self.state_changed()
        self.save()
        if action != "none":
            self.submit(action)

    def tick(self) -> None:
        super().tick()
        if self.state.phase == "advance" and not self.clip and len(self.state.legal()) == 1:
            self.act(*self.state.legal())
        # The light waits under a slow finger, so a press takes what was lit when it began.
        due = self._rest_began + (REST_S if self._rests else FIRST_REST_S)
        if self._stops and not self.pressing and self.now >= due:
            self._rests, self._rest_began = self._rests + 1, self.now
            rounds, place = divmod(self._rests, len(self._stops))
            self.cue(cues.STEPS[place % len(cues.STEPS)])
            if rounds == _ROUNDS:
                self._take("none")

    # Keys.

    def tap(self, key: str) -> None:
        if stop := self.stop:
            self._take(stop.action)
        elif self.state.phase == "roll":
            if self.match.can_undo:
                self._send_light()
        elif self.match.can_undo and self.clip and self.clip.state.phase == "advance":
            # The chosen lamp still flickers, so the shadow can be moved on.
            after_it = int(self.match.actions[-1][-1]) + 1
            self.skip_clips()
            self.match.undo()
            self._send_shadow(key, after_it if key == self._chooser else COLUMN_OF[key])
        # As on the published board, any other press is dropped while lights show.
        elif self.invited() or (self.finished and not self.busy):
            super().tap(key)

    def choose(self, key: str) -> None:
        if self.state.phase == "move":
            self.act("moved")
        else:
            self._send_shadow(key, COLUMN_OF[key])

    def _send_shadow(self, key: str, column: int) -> None:
        """To that column, or to the next one clockwise that has a lamp."""
        self._chooser = key
        self.act(f"advance {min(self.state.castle.movable, key=lambda n: (n - column) % COLUMNS)}")

    def act(self, action: str) -> None:
        super().act(action)
        if action == "moved":
            self.cue(cues.DIE)

    def choices(self) -> Sequence[str]:
        return BUTTONS

    def invited(self) -> Sequence[str]:
        return BUTTONS if self.stop else super().invited()

    def key_marks(self) -> Mapping[str, Sequence[Cell]]:
        return dict.fromkeys(BUTTONS, ())

    def turn(self) -> object:
        return super().turn(), bool(self._stops)

    def moment(self) -> object:
        return super().moment(), self.stop

    def pause_s(self) -> float:
        """In a lesson whose script has a find next, the die tumbles until that is told."""
        if self._stops or "find" in self.match.script:
            return inf
        return TUMBLE_S if self.state.phase == "roll" else 0.6

    # Words.

    def describe(self, before: LuxantisState, action: str, after: LuxantisState) -> Message:
        return words.pawn_event(before, action, after, self.name)

    def is_news(self, before: LuxantisState, action: str, after: LuxantisState) -> bool:
        return action != "moved" and before.phase != "vortex"

    def state_line(self) -> Message:
        """After a find, "your turn" would sound like another move."""
        return Message("") if self._found and not self.finished else super().state_line()

    def state_prompt(self) -> Message:
        if self.finished:
            return words.PROMPTS[self.state.phase]
        return lines.PAWN_REMINDER.filled(name=self._mover) if self._is_to_move else self.advice()

    def hint(self) -> Message:
        return self._reminder(self.state_prompt()) if self._is_to_move else super().hint()

    @property
    def _is_to_move(self) -> bool:
        return self.state.phase == "move" and not self._found

    def advice(self) -> Message:
        state = self.state
        if not state.castle.creatures and not self._stops:
            return lines.LAST_PRESS
        if stop := self.stop:
            return stop.name if stop.action == "undo" else lines.PICK_OBJECT
        if state.phase == "move" and self._found:
            return lines.NOW_ROLL
        return lines.PAWN_ADVICE.get(state.phase, words.VORTEX)

    def spoken(self) -> Sequence[Message]:
        """The moving light names each stop, and each of its rounds begins with what to do."""
        if stop := self.stop:
            begins = stop is self._stops[0] and stop.action != "undo"
            return [self.advice(), stop.name] if begins else [stop.name]
        if self.state.phase != "roll":
            return super().spoken()
        # Only players who have never told the board of a find are asked after each move.
        knows = self.experience or any(action.startswith("find") for action in self.match.actions)
        return [] if knows or not self.match.can_undo else [self.advice()]

    @property
    def _found(self) -> list[Cell]:
        """The objects found since the last roll."""
        cells = []
        for action in reversed(self.match.actions):
            if action.startswith("find"):
                cells.append(self.state.forest.objects[action[-1]])
            elif action != "moved":
                break
        return cells

    def selection(self) -> View:
        return {"pointed": self.stop.action} if self.stop else {}

    # Lights.

    def state_scene(self) -> Scene:
        is_rolling = self.state.phase == "roll" and not self.stop
        return LuxantisScene(die="rolling" if is_rolling else None)

    def draw_state(self, canvas: Canvas) -> None:
        state, lights, elapsed = self.state, self.lights, self.now - self.since
        if state.phase in ("opening", "vortex"):
            lights.draw_whirl(canvas, state, self.now, elapsed)
        elif state.phase == "won":
            for index, colour in enumerate((colours.GOLD, colours.LAMP, WHITE)):
                draw_wave(colour, 4, canvas, (elapsed + 4 * index / 3) % 4)
        elif state.phase == "lost":
            canvas.fill(dim(colours.WALL_SHADOW, pulse(elapsed, 0.3, low=0.35)))
            lights.wall.draw(canvas, state.castle, elapsed)
        else:
            self._draw_turn(canvas, elapsed)

    def _draw_turn(self, canvas: Canvas, elapsed: float) -> None:
        state, lights = self.state, self.lights
        lights.draw_forest(canvas, state, self.now)
        canvas.paint(self._found, colours.LAMP, lights.at)
        if stop := self.stop:
            if len(stop.cells) == 1:
                lights.draw_ring(canvas, stop.cells, 1, dim(WHITE, 0.7))
            canvas.paint(stop.cells, WHITE, lights.at)
        elif state.phase == "advance":
            lights.wall.draw(canvas, state.castle, elapsed, state.castle.movable)
            lights.draw_clearing(canvas, seat_colour(state.seat))
        elif state.phase == "roll":
            lights.draw_spinner(canvas, _DIE, elapsed)
            if elapsed > OFFER_S and blink(elapsed - OFFER_S, 1.5):
                objects = [state.forest.objects[letter] for letter in state.castle.needs]
                canvas.paint(objects, WHITE, lights.at)
            # Only a lesson's die tumbles for longer, and it waits for a press.
            if elapsed > TUMBLE_S:
                lights.wall.draw_glint(canvas, elapsed)
        else:
            colour = seat_colour(state.seat) if state.castle.creatures else colours.LAMP
            lights.draw_clearing(canvas, dim(colour, pulse(elapsed, 0.5, low=0.6)))
            if self._found or elapsed % 4 > 3:
                lights.wall.draw_glint(canvas, elapsed)
