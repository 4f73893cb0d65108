"""The clips that guided play and play with pawns share, and the order in which they come."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from luxhw.api import Canvas, Clip, Context, Message, Seating
from luxhw.games.luxantis import cues, lines, pictures, words
from luxhw.games.luxantis.castle import Creature
from luxhw.games.luxantis.lights import ForestLights
from luxhw.games.luxantis.pattern_lights import LuxantisScene, PatternLights
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.settings import Settings

Clips = Iterator[Clip[LuxantisState]]
# Takes the seconds since its clip began.
Drawing = Callable[[Canvas, float], None]

# Long enough to say one line.
_LINE_S = 3.5


class Story(ABC):
    """Until a pattern's lights are out, clips show the state from before the roll."""

    def __init__(
        self, context: Context, lights: ForestLights, seating: Seating, name: words.Namer
    ) -> None:
        self._context, self._lights, self._seating, self._name = context, lights, seating, name

    @abstractmethod
    def tell(self, before: LuxantisState, action: str, after: LuxantisState) -> Clips: ...

    @abstractmethod
    def _gate(self, state: LuxantisState, button: str, line: Message) -> Clip[LuxantisState]:
        """Holds that button's lights back until the players are watching."""

    @abstractmethod
    def _vanquishing(self, state: LuxantisState, creature: Creature) -> Clip[LuxantisState]: ...

    def opening(self, state: LuxantisState, explain: bool) -> Clips:
        """Tells how the game is won and lost, and what each creature wants."""
        if explain:
            yield self._saying(state, lines.TO_WIN, _LINE_S, tally=True)
            yield self._saying(state, lines.TO_LOSE, _LINE_S)
            yield self._saying(state, lines.LAST_LAMP, _LINE_S)
        for creature in state.castle.creatures if "human" in self._seating.players else ():
            yield from self._entrance(state, creature)
        yield self._gate(state, "black", lines.MARCH)

    def repeat(self, before: LuxantisState, action: str, after: LuxantisState) -> Clips:
        """The last roll or vortex, after a restart. Whoever it caught is already at home."""
        button = "black" if action.startswith("vortex") else action.removeprefix("roll ")
        if after.steps:
            yield self._gate(after, button, lines.REPEAT)
            yield replace(self._pattern(after, button, after), says=lines.REPEAT)
        else:
            yield from self.tell(before, action, after)

    def _castle_news(self, before: LuxantisState, after: LuxantisState) -> Clips:
        castle, beaten = after.castle, words.beaten(before, after)
        for creature in beaten:
            clip = self._vanquishing(after, creature)
            yield replace(clip, cue=cues.VANQUISHED, line=words.vanquished(creature))
        if castle.creatures and (beaten or castle.needs < before.castle.needs):
            left = len(castle.creatures) + len(castle.pile)
            yield self._saying(after, lines.creatures_left(left), 2, tally=True)
        # A beaten creature takes its lamps with it, which is no bad news unless they were the last.
        if castle.creatures and (before.phase == "advance" or (beaten and castle.is_at_stake)):
            yield self._saying(after, lines.lamps_left(castle.lamps))
        for creature in words.newcomers(before, after):
            yield self._saying(after, lines.NEWCOMER)
            yield from self._entrance(after, creature)

    def _forest(self, state: LuxantisState, over: Drawing | None = None) -> Drawing:
        def draw(canvas: Canvas, elapsed: float) -> None:
            self._lights.draw_forest(canvas, state, elapsed)
            if over:
                over(canvas, elapsed)

        return draw

    def _saying(
        self, state: LuxantisState, line: Message, seconds: float = 1.5, tally: bool = False
    ) -> Clip[LuxantisState]:
        draw = self._forest(state, partial(self._lights.draw_tally, state) if tally else None)
        return Clip(seconds, draw, state, line, skippable=True, line=line)

    def _entrance(self, state: LuxantisState, creature: Creature) -> Clips:
        """Sparks fly from the creature's place on the wall to its objects, which blink."""
        lights, line, colour = self._lights, lines.wants(creature), pictures.colour_of(creature)
        start = lights.wall_middle(state.castle.column_of(creature))
        objects = lights.on_matrix(state.forest.objects[letter] for letter in creature.needs)

        def draw(canvas: Canvas, elapsed: float) -> None:
            lights.draw_forest(canvas, state, elapsed, blinking=creature.needs)
            pictures.draw_flight(canvas, start, objects, colour, elapsed / pictures.SPARK_S)

        seconds = 1.5 + 0.6 * len(creature.card)
        yield Clip(seconds, draw, state, line, skippable=True, cue=cues.CREATURE, line=line)

    def _pattern(
        self, before: LuxantisState, button: str, after: LuxantisState
    ) -> Clip[LuxantisState]:
        lights, show = self._lights, PatternLights(after.forest, self._context, after.red)
        seconds = self._context.settings(Settings).shown_s(button)
        on_paths = {s for s, place in enumerate(before.figures, 1) if before.forest.is_path(place)}

        def draw(canvas: Canvas, elapsed: float) -> None:
            lights.draw_ground(canvas, before, elapsed)
            show.draw(canvas, button, elapsed, seconds)
            # Like the published game's clear pawns, figures let the light through, one at a time.
            clear = {int(2 * elapsed) % (len(before.figures) + 1)} & on_paths
            lights.draw_figures(canvas, before, elapsed, clear)

        scene = LuxantisScene(die=None if before.phase == "opening" else button, lights=button)
        return Clip(seconds, draw, before, scene=scene, cue=cues.LIGHTS[button])
