"""The adventure at the table. It is mixed into either plain table, which is then its `super()`."""

# mypy: disable-error-code="safe-super"
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from itertools import dropwhile
from typing import Any

from luxhw.api import COVERED, WHITE, Canvas, Cell, Clip, Cue, Message, Scene, blink, sentences
from luxhw.games.luxantis import cues
from luxhw.games.luxantis.adventure import pictures, words
from luxhw.games.luxantis.adventure.chapters import CHAPTERS, FINALE, Progress
from luxhw.games.luxantis.guided import GuidedTable
from luxhw.games.luxantis.maps import forest_for
from luxhw.games.luxantis.pattern_lights import PatternLights
from luxhw.games.luxantis.pawns import PawnsTable
from luxhw.games.luxantis.table import LuxantisTable
from luxhw.games.luxantis.words import catch, caught

_TUNE = Cue("chapter", (392, 523, 523, 659, 784, 659, 784, 1047), 0.25)


class AdventureTable(LuxantisTable):
    state: Any

    def act(self, action: str) -> None:
        if (winners := self.state.apply(action).winners) is not None:
            Progress.of(self.context).add_star(self.context, self.state.chapter * bool(winners))
        super().act(action)

    def wake(self) -> None:
        """Tells the chapter first. A press skips that, unless it is new."""
        if not self._is_awake and not self.finished:
            chapter, progress = CHAPTERS[self.state.chapter - 1], Progress.of(self.context)
            draw = partial(pictures.draw_progress, self.state.chapter, progress)
            known = not (progress.has_opened and self.state.phase == "opening")
            self.show([self._picture(2, draw, chapter.title, skippable=known, cue=_TUNE)])
            self.show([self._picture(6, draw, chapter.line, skippable=known)])
        super().wake()

    def _picture(self, seconds: float, draw: Any, line: Message, **more: Any) -> Clip[Any]:
        return Clip(seconds, draw, self.state, line, scene=COVERED, line=line, **more)

    def clips_for(self, before: Any, action: str, after: Any) -> Iterator[Clip[Any]]:
        for clip in super().clips_for(before, action, after):
            yield self._twisted(clip) if _lights(clip.scene) in ("blue", "black") else clip
        if self.finished:
            yield from self._ending(Progress.of(self.context))
        elif action == "roll shadow" and after.catching("shadow"):
            red_roll = self._story.tell(before, "roll red", after)
            shown, *rest = dropwhile(lambda clip: not _lights(clip.scene), red_roll)
            yield from (replace(shown, says=words.HOWL, line=words.HOWL, tip=None), *rest)

    def _twisted(self, clip: Clip[Any]) -> Clip[Any]:
        """Adds the white lights to a pattern, and the red ones that a blue roll wakes."""
        state, says = self.state, words.reworded(clip.says, self.state)
        woken = PatternLights(state.forest, self.context, state.catching(_lights(clip.scene)))

        def draw(canvas: Canvas, elapsed: float) -> None:
            clip.draw(canvas, elapsed)
            woken.draw(canvas, "red", elapsed, clip.seconds)
            canvas.paint(state.white, WHITE, self.lights.at)
            if blink(elapsed, 1):
                self.lights.draw_figures(canvas, clip.state, elapsed)

        return replace(clip, draw=draw, says=says, line=clip.line and says)

    def _ending(self, progress: Progress) -> Iterator[Clip[Any]]:
        """The plain game's ending, and then the finale, which no press skips, or the star."""
        result, line = super().draw_state, super().state_line()
        plain = self._picture(5, lambda canvas, _: result(canvas), line, skippable=True)
        yield replace(plain, scene=super().state_scene())
        if self.state.winners and self.state.chapter == FINALE:
            yield self._picture(5, partial(pictures.draw_progress, FINALE, progress), words.AFRAID)
            yield self._picture(6, pictures.draw_shining, words.SHARED, cue=cues.VANQUISHED)
            yield self._picture(10, pictures.draw_parade, words.PARADE, cue=_TUNE)
            yield self._picture(8, pictures.draw_sky, words.THE_END, cue=_TUNE)
        else:
            draw = partial(pictures.draw_new_star, progress)
            yield self._picture(4, draw, words.NEW_STAR, skippable=True, cue=cues.VANQUISHED)

    def describe(self, before: Any, action: str, after: Any) -> Message:
        told = super().describe(before, action, after)
        woke = action in ("roll blue", "roll shadow") and caught(before, after)
        return sentences(told, catch(before, after, self.name)) if woke else told

    def state_prompt(self) -> Message:
        prompt = words.reworded(super().state_prompt(), self.state)
        return sentences(prompt, self.state_line()) if self.finished else prompt

    def state_line(self) -> Message:
        line = words.reworded(super().state_line(), self.state)
        return Progress.of(self.context).outlook if self.finished else line

    def advice(self) -> Message:
        return words.reworded(super().advice(), self.state)

    def view(self) -> Any:
        stars = {"won": Progress.of(self.context).stars, "chapters": [c.stars for c in CHAPTERS]}
        return {**super().view(), "stars": stars}

    def state_scene(self) -> Scene:
        return COVERED if self.finished else super().state_scene()

    @cached_property
    def _brambles(self) -> list[Cell]:
        return list(filter(forest_for(self.context).is_path, self.state.forest.hedges))

    def draw(self, canvas: Canvas) -> None:
        clip, scene, sides = self.clip, self.scene(), self.match.seating.sides or ("",)
        if scene.covers_board and self.state.phase in ("opening", "won", "lost"):
            # The story is for everybody, so it turns to the next player every two seconds.
            with canvas.facing(sides[int(self.now / 2) % len(sides)]) as seen:
                draw = clip.draw if clip else partial(pictures.draw_next, Progress.of(self.context))
                return draw(seen, self.now - self.since)
        super().draw(canvas)
        if not scene.covers_board:
            state = None if _lights(scene) else clip.state if clip else self.state
            pictures.draw_twists(canvas, self.lights.at, self._brambles, state, self.now)


def _lights(scene: Scene) -> str:
    """The button whose part of the pattern shows."""
    return getattr(scene, "lights", None) or ""


class GuidedAdventure(AdventureTable, GuidedTable): ...


class PawnsAdventure(AdventureTable, PawnsTable): ...
