"""Each action of play with pawns, as clips. They are waves and single lights, never pictures."""

from dataclasses import replace
from functools import partial
from itertools import product
from math import dist, hypot

from luxhw.api import ANY_BUTTON, Canvas, Clip, Colour, Message, dim, sentences
from luxhw.games.luxantis import colours, cues, lines, pictures, words
from luxhw.games.luxantis.castle import Creature
from luxhw.games.luxantis.pattern_lights import LuxantisScene
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.story import Clips, Story
from luxhw.games.luxantis.words import VORTEX

_WAVE_S = 1.8
# For so long, another press moves the shadow to another side.
_AMEND_S = 3.0


class PawnStory(Story):
    def tell(self, before: LuxantisState, action: str, after: LuxantisState) -> Clips:
        verb, _, rest = action.partition(" ")
        if after.phase == "won":
            return
        if verb == "find":
            yield self._find(before, rest, after)
        elif verb == "advance":
            yield self._advance(before, int(rest))
        elif before.phase == "opening":
            yield replace(self._pattern(before, "black", after), says=VORTEX, line=VORTEX)
        elif verb == "vortex" or rest in ("red", "blue"):
            button = "black" if verb == "vortex" else rest
            line = lines.CLASSIC["blue" if button == "blue" else "red"]
            yield replace(self._pattern(before, button, after), says=line, line=line)
            if button != "blue":
                yield self._homeward(after)
        elif rest == "black":
            yield self._whirl(before)
        elif rest == "shadow":
            line = words.ROLLED["shadow"].filled(name=self._name(before.roller))
            wave, scene = self._wave(before, colours.WALL_SHADOW), LuxantisScene(die="shadow")
            yield replace(wave, says=line, line=line, scene=scene, cue=cues.CREATURE)
        yield from self._castle_news(before, after)

    def _gate(self, state: LuxantisState, button: str, line: Message) -> Clip[LuxantisState]:
        draw = self._forest(state, self._lights.wall.draw_glint)
        line = lines.GATHER if line == lines.MARCH else line
        says = sentences(line, lines.WATCHING)
        return Clip(0, draw, state, says, waits_for=ANY_BUTTON, line=line)

    def _find(
        self, before: LuxantisState, letter: str, after: LuxantisState
    ) -> Clip[LuxantisState]:
        """The object's magic flies to each creature that wanted it."""
        lights, cell, castle = self._lights, before.forest.objects[letter], before.castle
        hit = [lights.wall_middle(castle.column_of(c)) for c in castle.wanting(letter)]

        def draw(canvas: Canvas, elapsed: float) -> None:
            lights.draw_forest(canvas, replace(after, castle=castle), elapsed)
            canvas.paint([cell], colours.LAMP, lights.at)
            if elapsed < 0.8:
                lights.draw_burst(cell, 0.8, canvas, elapsed)
            else:
                start, share = lights.on_matrix([cell])[0], (elapsed - 0.8) / pictures.SPARK_S
                pictures.draw_flight(canvas, start, hit, colours.TREASURE, share)

        return Clip(1.6, draw, after, skippable=True, cue=cues.FOUND, line=lines.found(letter))

    def _advance(self, before: LuxantisState, column: int) -> Clip[LuxantisState]:
        """The chosen lamp flickers before it goes out."""

        def draw(canvas: Canvas, elapsed: float) -> None:
            self._lights.draw_forest(canvas, before, elapsed)
            self._lights.wall.draw(canvas, before.castle, 2 * elapsed, [column])

        tip = lines.NEXT_SIDE if len(before.legal()) > 1 else None
        return Clip(_AMEND_S, draw, before, skippable=True, cue=cues.SHADOW, tip=tip)

    def _wave(self, state: LuxantisState, colour: Colour) -> Clip[LuxantisState]:
        """A colour spreads from the clearing to the wall."""
        return Clip(_WAVE_S, self._forest(state, partial(draw_wave, colour, _WAVE_S)), state)

    def _vanquishing(self, state: LuxantisState, creature: Creature) -> Clip[LuxantisState]:
        return replace(self._wave(state, colours.GOLD), skippable=True)

    def _homeward(self, state: LuxantisState) -> Clip[LuxantisState]:
        """Sparks run from the red paths to the clearing, as pawns on them must."""
        lights = self._lights
        home, red = lights.on_matrix(lights.homes)[0], lights.on_matrix(sorted(state.red)[::3])

        def draw(canvas: Canvas, elapsed: float) -> None:
            lights.draw_ground(canvas, state, elapsed)
            pictures.draw_flight(canvas, home, red, colours.MARK, 0.99 - elapsed)

        return Clip(1.0, draw, state, skippable=True, cue=cues.CAUGHT)

    def _whirl(self, state: LuxantisState) -> Clip[LuxantisState]:
        """Calls everyone's eyes to the forest before the new lights show."""

        def draw(canvas: Canvas, elapsed: float) -> None:
            self._lights.draw_whirl(canvas, state, elapsed, elapsed)

        return Clip(2.5, draw, state, VORTEX, scene=LuxantisScene(die="black"), line=VORTEX)


def draw_wave(colour: Colour, seconds: float, canvas: Canvas, elapsed: float) -> None:
    """A ring that takes `seconds` to go from the middle to beyond the corners."""
    middle = (canvas.width - 1) / 2, (canvas.height - 1) / 2
    radius = elapsed / seconds * (hypot(*middle) + 2)
    for cell in product(range(canvas.width), range(canvas.height)):
        if (off := abs(dist(cell, middle) - radius)) < 1.5:
            canvas.set(*cell, dim(colour, 1 - off / 2.5))
