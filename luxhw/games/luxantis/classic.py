"""Classic play: the published board's four buttons. The players handle all the rest."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from luxhw.api import (
    BLACK,
    WHITE,
    Canvas,
    Cell,
    Context,
    Json,
    Message,
    Mode,
    Play,
    Scene,
    Seating,
    Topic,
    cell_name,
    ease,
    mix,
    parse_cell,
    say,
    sentences,
)
from luxhw.games.luxantis import colours, cues, lines, rulebook
from luxhw.games.luxantis.forest import Forest
from luxhw.games.luxantis.maps import forest_for
from luxhw.games.luxantis.pattern import Pattern, growing_pattern, is_fair, next_pattern
from luxhw.games.luxantis.pattern_lights import LuxantisScene, PatternLights, draw_landmarks
from luxhw.games.luxantis.pictures import PICTURES
from luxhw.games.luxantis.settings import Settings
from luxhw.games.luxantis.view import ForestView
from luxhw.games.luxantis.words import VORTEX

FLASH_S = 0.6
# The least time between two flashes: under 3 Hz, even if a frame comes late.
_FLASH_GAP_S = 0.45

_PROMPTS = {
    None: lines.CLASSIC[None],
    "green": say("The forest wakes."),
    "black": VORTEX,
    "red": say("Ghost lights: every figure on red returns to the clearing."),
    "blue": say("Fireflies: every figure on blue may take one step."),
}


class ClassicView(TypedDict):
    prompt: Message
    forest: ForestView
    # The button whose lights are on, or None while a press would count.
    showing: str | None


class Classic(Mode):
    id = "classic"
    game = "luxantis"
    title = say("Luxantis classic")
    blurb = say("The board hides the lights. You bring the pawns and cards.")
    credit = rulebook.CREDIT
    cover = ("die-black", "die-red", "die-blue")
    icon = PICTURES["classic-icon"]

    def rules(self, context: Context) -> list[Topic]:
        return rulebook.classic_rules(context.settings(Settings))

    def lines(self, context: Context) -> Sequence[Message]:
        return list(lines.CLASSIC.values())

    def check(self, context: Context) -> None:
        forest_for(context)

    def home(self, context: Context) -> list[Cell]:
        forest = forest_for(context)
        left, top = forest.offset(context.width, context.height)
        return [(left + x, top + y) for x, y in forest.clearing]

    def begin(self, context: Context, seating: Seating) -> Play:
        return ClassicPlay(context, {})

    def resume(self, context: Context, saved: Json) -> Play:
        return ClassicPlay(context, saved)


class ClassicPlay(Play):
    acknowledges = wants_hints = False

    def __init__(self, context: Context, saved: Json) -> None:
        super().__init__()
        self._context = context
        self._forest = forest_for(context)
        self._at = self._forest.offset(context.width, context.height)
        # The button whose lights show, when they began, and for how long.
        self._showing: str | None = None
        self._since = self._seconds = 0.0
        self._flash_at = float("-inf")
        self._vortex_seen = self._pressed = False
        red = _restore(saved, self._forest)
        # With a saved pattern, a game may be under way, so the prompt must not ask for a vortex.
        self._is_new = red is None
        if red is None:
            red = next_pattern(self._forest, frozenset(), self._settings.red_share, context.rng)
            self.save()
        self._adopt(PatternLights(self._forest, context, red))

    @property
    def _settings(self) -> Settings:
        return self._context.settings(Settings)

    def wake(self) -> None:
        # However fast green is pressed, the flashes keep their distance.
        if self.now >= self._flash_at:
            self._flash_at = max(self.now, self._flash_at + _FLASH_GAP_S)
        self._begin("green", FLASH_S, self._flash_at)

    def tap(self, key: str) -> None:
        if key == "green":
            self.leave = "sleep"
            self._showing = None
        elif self._showing is None:
            self._pressed = True
            if key == "black":
                while self._next is None:
                    self.work()
                self._adopt(self._next)
                self._vortex_seen = True
                self.save()
            self._begin(key, self._settings.shown_s(key), self.now)

    def tick(self) -> None:
        if self._showing and self.now >= self._since + self._seconds:
            self._showing = None

    def work(self) -> bool:
        next(self._preparing, None)
        return self._next is None

    def draw(self, canvas: Canvas) -> None:
        forest, at, elapsed = self._forest, self._at, self.now - self._since
        if self._showing == "green" and elapsed >= 0:
            canvas.fill(mix(WHITE, BLACK, ease(elapsed - FLASH_S / 3, FLASH_S * 2 / 3)))
            canvas.paint(forest.clearing, mix(WHITE, colours.GLOW, ease(elapsed, FLASH_S)), at)
            return
        draw_landmarks(canvas, forest, at, is_printed=not self._settings.draw_forest)
        if self._showing and elapsed >= 0:
            self._lights.draw(canvas, self._showing, elapsed, self._seconds)

    def next_due(self) -> float | None:
        return self.now if self._showing else None

    def prompt(self) -> Message:
        if self._is_new and not self._vortex_seen and not self._showing:
            return sentences(_PROMPTS[None], say("Black begins a game."))
        return _PROMPTS[self._showing]

    def spoken(self) -> Sequence[Message]:
        """The published board is silent. Asked to speak, it says how to begin only once."""
        if self._settings.classic_voice == "off" or self._showing == "green":
            return ()
        return [lines.CLASSIC[self._showing]] if self._showing or not self._pressed else ()

    def scene(self) -> Scene:
        flashing = self._showing == "green" and self.now >= self._since
        return LuxantisScene(covers_board=flashing, lights=self._showing)

    def moment(self) -> object:
        """All that `scene` depends on, which is cheaper to ask in every frame."""
        return self._showing, self.now >= self._since

    def invited(self) -> Sequence[str]:
        if self._showing:
            return ()
        return ("red", "blue", "black") if self._vortex_seen else ("black", "red", "blue")

    def view(self) -> ClassicView:
        return {
            "prompt": self.prompt(),
            "forest": {"rows": list(self._forest.rows), "offset": list(self._at)},
            "showing": self._showing,
        }

    def saved(self) -> Json:
        return {"map": list(self._forest.rows), "red": [*map(cell_name, sorted(self._lights.red))]}

    def _adopt(self, lights: PatternLights) -> None:
        self._lights, self._preparing = lights, self._prepare()
        self._next: PatternLights | None = None

    def _prepare(self) -> Iterator[object]:
        """Gets the next vortex ready, so that black has nothing to wait for."""
        forest, context, share = self._forest, self._context, self._settings.red_share
        for red in growing_pattern(forest, self._lights.red, share, context.rng):
            yield red
        self._next = PatternLights(forest, context, frozenset(red))

    def _begin(self, button: str, seconds: float, since: float) -> None:
        self._showing, self._since, self._seconds = button, since, seconds
        self.cue(cues.LIGHTS[button])


def _restore(saved: Json, forest: Forest) -> Pattern | None:
    """The saved pattern, unless it was drawn for another forest or is damaged."""
    names = saved.get("red")
    if saved.get("map") != list(forest.rows) or not isinstance(names, list):
        return None
    red = frozenset(c for name in names if (c := parse_cell(str(name))) and forest.is_path(c))
    return red if len(red) == len(names) and is_fair(forest, red) else None
