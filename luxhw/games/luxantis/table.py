"""What guided play and play with pawns have in common at the table."""

from collections.abc import Iterable, Sequence
from itertools import chain

from luxhw.api import Clip, Context, Match, Message, Refused, Table, TableView, cell_name, say
from luxhw.games.luxantis import lines, words
from luxhw.games.luxantis.lights import ForestLights
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.story import Story
from luxhw.games.luxantis.view import Changes, ForestView, changes

# After so many finished games, a household knows how the game is won and lost.
GAMES_TO_LEARN = 3


class LuxantisTableView(TableView):
    forest: ForestView
    # The wall's lights on the matrix, each as "x,y".
    wall: list[str]
    changes: Changes


class LuxantisTable(Table[LuxantisState]):
    # The keys that skip the opening's story and call the vortex.
    vortex_keys: Sequence[str]
    story_type: type[Story]
    has_pawns = False

    def __init__(self, context: Context, match: Match[LuxantisState]) -> None:
        forest = match.state.forest
        if forest.width > context.width or forest.height > context.height:
            reason = say("That game's forest needs {width}×{height} lights.")
            raise Refused(context.too_small(reason, width=forest.width, height=forest.height))
        super().__init__(context, match)
        self.lights = ForestLights(forest, context, self.has_pawns)
        if self.has_pawns and not self.lights.wall.is_whole:
            raise Refused(say("The castle's lamps need 16 hedges. Add some to the forest's map."))
        self._story = self.story_type(context, self.lights, match.seating, self.name)
        self._is_awake = False
        self.state_changed()

    def wake(self) -> None:
        """Opens a new game. In a saved one, the last roll or vortex may not have been seen."""
        super().wake()
        if not self._is_awake:
            before = self.match.previous
            if self.state.phase == "opening":
                self.show(self._story.opening(self.state, self.experience < GAMES_TO_LEARN))
            elif before and before.phase in ("opening", "vortex", "roll"):
                self.show(self.clips_for(*self.match.history[-1]))
        self._is_awake = True

    def clips_for(
        self, before: LuxantisState, action: str, after: LuxantisState
    ) -> Iterable[Clip[LuxantisState]]:
        return (self._story.tell if self._is_awake else self._story.repeat)(before, action, after)

    def tap(self, key: str) -> None:
        if self.state.phase == "opening" and key in self.vortex_keys:
            self.skip_clips()
        if self.finished and self.clip and not self.busy:
            # Only as far as the last picture, so that an eager thumb does not miss the victory.
            self.skip_clips()
        else:
            super().tap(key)

    def invited(self) -> Sequence[str]:
        telling = self.state.phase == "opening" and self.clip and self.clip.skippable
        return self.vortex_keys if telling and self.busy else super().invited()

    def describe(self, before: LuxantisState, action: str, after: LuxantisState) -> Message:
        return words.event(before, action, after, self.name)

    def state_line(self) -> Message:
        line = lines.CALLS.get(self.state.phase)
        return line.filled(name=self._mover) if line else super().state_line()

    @property
    def _mover(self) -> Message:
        return self.name(self.state.seat)

    def _reminder(self, line: Message) -> Message:
        """Names the mover by colour, as a typed name cannot be spoken."""
        colour, _ = self.match.game.seat_colours(self.context)[self.state.seat - 1]
        return line.filled(name=colour)

    def view(self) -> LuxantisTableView:
        forest: ForestView = {"rows": list(self.state.forest.rows), "offset": list(self.lights.at)}
        wall = self.lights.on_matrix(chain(*self.lights.wall.sides.values()))
        return {
            **super().view(),
            "forest": forest,
            "wall": list(map(cell_name, wall)),
            "changes": changes(self.since_last_turn()),
        }
