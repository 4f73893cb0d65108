"""Each action of guided play, as clips."""

from dataclasses import replace
from functools import partial

from luxhw.api import COVERED, WHITE, Canvas, Clip, Message, all_of, key_name, say, sentences
from luxhw.games.luxantis import colours, cues, lines, pictures, words
from luxhw.games.luxantis.castle import Creature
from luxhw.games.luxantis.forest import MOVE_STEPS, Place
from luxhw.games.luxantis.lights import seat_colour
from luxhw.games.luxantis.pattern_lights import LuxantisScene
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.story import Clips, Drawing, Story

_FACE_S = _ADVANCE_S = 1.3
_STARTLE_S = 1.0
_FLIGHT_STEP_S = 0.14
_PERSON_STEP_S, _COMPUTER_STEP_S = 0.12, 0.3


class GuidedStory(Story):
    # Whether buttons have walked the figure of the move being told, so that it need not walk again.
    has_walked = False

    def _gate(self, state: LuxantisState, button: str, line: Message) -> Clip[LuxantisState]:
        def draw(canvas: Canvas, elapsed: float) -> None:
            if line == lines.MARCH and elapsed < 3:
                pictures.draw_castle(canvas, state.castle, elapsed)
            else:
                pictures.draw_face(button, canvas, elapsed)

        clip = Clip(3, draw, state, line, scene=COVERED, line=line)
        return _waiting(clip, button) if "human" in self._seating.players else clip

    def tell(self, before: LuxantisState, action: str, after: LuxantisState) -> Clips:
        verb, _, rest = action.partition(" ")
        if verb == "move":
            yield from self._move(before, after)
        elif verb == "advance":
            rising = partial(pictures.draw_advance, before.castle, int(rest))
            yield replace(_picture(_ADVANCE_S, rising, before), cue=cues.SHADOW)
        elif verb == "roll":
            yield from self._roll(before, rest, after)
        elif verb == "vortex":
            yield from self._reveal(before, "black", after)
        yield from self._castle_news(before, after)
        if after.phase == "step":
            bonus = partial(pictures.draw_bonus, after.steps, seat_colour(after.seat))
            yield _picture(1.3, bonus, after)
        if after.steps:
            spotlight = self._forest(after, partial(self._lights.draw_spotlight, after))
            yield Clip(0.6, spotlight, after, skippable=True)

    def _move(self, before: LuxantisState, after: LuxantisState) -> Clips:
        lights, seat = self._lights, before.seat
        goal = after.figures[seat - 1]
        way = lights.cells_along(_way(before, goal), seat)
        step_s = _PERSON_STEP_S if self._seating.is_human(seat) else _COMPUTER_STEP_S

        def walk(steps: int, canvas: Canvas, elapsed: float) -> None:
            lights.draw_forest(canvas, before, elapsed, without=[seat])
            lights.draw_walker(canvas, way, seat, steps + elapsed / step_s)

        for steps in range(1, 0 if self.has_walked else len(way)):
            cue = cues.STEPS[min(steps, MOVE_STEPS)]
            yield Clip(step_s, partial(walk, steps), after, skippable=True, cue=cue)
        yield Clip(step_s, self._forest(after), after, skippable=True)
        if (letter := after.forest.letters.get(goal, "")) in before.castle.needs:
            burst = self._forest(after, partial(lights.draw_burst, goal, 0.7))
            yield Clip(0.7, burst, after, skippable=True, cue=cues.FOUND, line=lines.found(letter))
            if letter in pictures.OBJECT_ART:
                yield _picture(1.5, partial(pictures.draw_object, letter), after)
            yield _picture(1.6, partial(pictures.draw_cover, before.castle, letter), after)

    def _vanquishing(self, state: LuxantisState, creature: Creature) -> Clip[LuxantisState]:
        return _picture(pictures.VANQUISHING_S, partial(pictures.draw_vanquishing, creature), state)

    def _entrance(self, state: LuxantisState, creature: Creature) -> Clips:
        """Its portrait comes first, and takes the sounds."""
        portrait = partial(pictures.draw_entrance, creature)
        for clip in super()._entrance(state, creature):
            yield replace(clip, seconds=1.4, draw=portrait, scene=COVERED)
            yield replace(clip, seconds=clip.seconds - 0.8, cue=None, line=None)

    def _roll(self, before: LuxantisState, face: str, after: LuxantisState) -> Clips:
        who, scene = self._name(before.roller), LuxantisScene(covers_board=True, die=face)
        waits = face != "shadow" and self._seating.is_human(before.roller)
        tumble = partial(pictures.draw_tumble, seat_colour(before.roller))
        rolls, rolling = say("{name} rolls.", name=who), replace(scene, die="rolling")
        yield Clip(pictures.TUMBLE_S, tumble, before, rolls, scene=rolling, cue=cues.DIE)
        rolled = words.ROLLED[face].filled(name=who)
        lying = Clip(_FACE_S, partial(pictures.draw_face, face), before, rolled, scene=scene)
        lying = replace(lying, line=rolled) if face == "shadow" else replace(lying, tip=rolled)
        yield _waiting(lying, face) if waits else lying
        if face in ("red", "blue"):
            yield from self._reveal(before, face, after)
        elif after.phase == "lost":
            column = next(n for n, cards in enumerate(before.castle.columns, 1) if cards)
            storm = partial(pictures.draw_advance, before.castle, column)
            yield Clip(_ADVANCE_S, storm, before, say("No column can hold."), scene=scene)

    def _reveal(self, before: LuxantisState, button: str, after: LuxantisState) -> Clips:
        says = lines.SHOWN[button]
        shown = replace(self._pattern(before, button, after), says=says)
        # A child who looks away from the vortex has lost the next turns, so it is always called.
        yield replace(shown, line=says) if button == "black" else replace(shown, tip=says)
        if seats := words.caught(before, after):
            yield self._flight(before, seats, button)

    def _flight(self, state: LuxantisState, seats: list[int], die: str) -> Clip[LuxantisState]:
        """Caught figures are ringed, then run home from the red light that caught them."""
        lights = self._lights
        ways = {
            s: lights.cells_along(lights.forest.way_home(state.figures[s - 1]), s) for s in seats
        }
        starts = [way[0] for way in ways.values()]

        def draw(canvas: Canvas, elapsed: float) -> None:
            lights.draw_forest(canvas, state, elapsed, without=seats)
            if elapsed < _STARTLE_S:
                lights.draw_ring(canvas, starts, max(1, 3 - 5 * elapsed), WHITE)
            for seat, way in ways.items():
                lights.draw_walker(canvas, way, seat, max(elapsed - _STARTLE_S, 0) / _FLIGHT_STEP_S)
            if elapsed > _STARTLE_S / 2:
                canvas.paint(starts, colours.GHOST_LIGHT, lights.at)

        seconds = _STARTLE_S + _FLIGHT_STEP_S * (max(map(len, ways.values())) + 3)
        says = say("Back to the clearing, {names}!", names=all_of(map(self._name, seats)))
        line = lines.SEVERAL_CAUGHT if seats[1:] else lines.CAUGHT.filled(name=self._name(seats[0]))
        line = lines.VORTEX_CAUGHT if die == "black" else line
        scene = LuxantisScene(die=die)
        return Clip(seconds, draw, state, says, scene=scene, cue=cues.CAUGHT, line=line)


def _picture(seconds: float, draw: Drawing, state: LuxantisState) -> Clip[LuxantisState]:
    return Clip(seconds, draw, state, skippable=True, scene=COVERED)


def _waiting(clip: Clip[LuxantisState], key: str) -> Clip[LuxantisState]:
    says = sentences(clip.says, say("Press {key}.", key=key_name(key)))
    return replace(clip, says=says, waits_for=key)


def _way(state: LuxantisState, goal: Place) -> list[Place]:
    way = [goal]
    while state.ways[way[-1]] != way[-1]:
        way.append(state.ways[way[-1]])
    return way[::-1]
