"""A play is whatever has a board's keys and lights: a game, the menu, a sign.

It does no I/O. It says what happens as data (a picture, a scene, cues, a prompt and the keys that
it invites), and the lights and the page present that.
"""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal, TypeVar

from luxhw.engine.rules import Json, View
from luxhw.errors import Refused
from luxhw.fields import Section
from luxhw.light.canvas import Canvas, Cell
from luxhw.light.colour import Colour
from luxhw.messages import NOTHING, Message, say, sentences, verbatim

SectionT = TypeVar("SectionT", bound=Section)

FOUR_BUTTONS = ("green", "red", "black", "blue")
KEYPAD = tuple("123A456B789C*0#D")
# In place of a key that is waited for: any of the four buttons will do.
ANY_BUTTON = "any"


def key_name(key: str) -> Message:
    names = {"green": say("green"), "red": say("red"), "black": say("black"), "blue": say("blue")}
    return names.get(key, verbatim(key))


def board_title(board: str) -> Message:
    return {"forest": say("Forest"), "arena": say("Arena")}.get(board, verbatim(board))


def spoken_key(key: str) -> Message:
    return {"#": say("the hash key"), "*": say("the star key")}.get(key) or key_name(key)


def press_line(key: str) -> Message:
    if key == ANY_BUTTON:
        return say("Press any button.")
    return say("Press {key}.", key=spoken_key(key))


ANY_KEY = say("Press a key that the lights show you.")


@dataclass
class Context:
    """What a game is told about its board.

    Parents change settings in mid-game, so read them when needed and keep no copy.
    """

    # In cells.
    width: int
    height: int
    rng: Random
    sections: Sequence[Section]
    colourblind: bool = False
    lights_per_cell: int = 1
    # Parents have chosen that a move ends by itself, even while the player could still go on.
    brisk: bool = False
    # `kept(mode.id)` holds values that outlast a game, such as a best score. Assigning saves.
    kept: Callable[[str], MutableMapping[str, Any]] = field(
        default_factory=lambda: defaultdict[str, Any](dict).__getitem__
    )

    def settings(self, kind: type[SectionT]) -> SectionT:
        # Not `isinstance`, which is slow on a model, and pictures ask in every frame.
        for section in self.sections:
            if type(section) is kind:
                return section
        raise LookupError(kind)

    def too_small(self, reason: Message, **cells: int) -> Message:
        """Fills in `cells`, `{width}` and `{height}`, each as the lights that an owner counts."""
        sizes, side = {"width": self.width, "height": self.height} | cells, self.lights_per_cell
        reason = reason.filled(**{name: size * side for name, size in sizes.items()})
        cure = say("Each cell takes {side}×{side} lights, so a lower lights_per_cell also helps.")
        return sentences(reason, cure.filled(side=side)) if side > 1 else reason


@dataclass(frozen=True)
class Scene:
    """What the lights are showing. A game may add fields, which the page gets as `shows`."""

    # Another picture has taken the place of the game's board, so a tap there means nothing.
    covers_board: bool = False


PLAIN, COVERED = Scene(), Scene(covers_board=True)


@dataclass(frozen=True)
class Cue:
    """A moment that deserves a sound."""

    name: str
    # In hertz, one after another.
    notes: tuple[float, ...]
    note_s: float = 0.13
    timbre: Literal["bell", "pluck", "knock", "wind", "glide"] = "bell"


TURN = Cue("turn", (523, 784))
EVENT = Cue("event", (659,))
NO = Cue("no", (196, 165))
WON = Cue("won", (523, 659, 784, 1047, 1319))
LOST = Cue("lost", (392, 330, 262, 196))


class Play(ABC):
    # Whether the board lights a response to every press, over the play's own picture.
    acknowledges = True
    # The colour of that response, where a key's own would pass for part of the game.
    press_colour: Colour | None = None
    # Whether the board marks the invited keys, and hints at them when nobody presses.
    wants_hints = True
    # How many games of this mode the household has finished. The board sets it.
    experience = 0
    # Seconds on the board, which sets this. They stand still during sleep and the menu.
    now = 0.0
    # Whether a key is down whose tap is still to come. The board sets this too.
    pressing = False
    # Set it to leave the board.
    leave: Literal["sleep", "menu"] | None = None
    # The board reads these through `revision`, `has_news` and `take_cues`.
    _save_count = 0
    _new_cues: Sequence[Cue] = ()

    # What a play calls.

    def save(self) -> None:
        """Says that `saved` has changed."""
        self._save_count += 1

    def cue(self, cue: Cue) -> None:
        if not (0 < cue.note_s <= 10 and all(0 <= note <= 20_000 for note in cue.notes)):
            raise ValueError(f"{cue} needs notes in hertz, of up to 10 seconds each")
        self._new_cues = [*self._new_cues, cue]

    # What it is told.

    def key_down(self, key: str, at: float) -> None:
        """Every press, at once, for a real-time game. `at` is the `now` when the contact closed."""

    def key_up(self, key: str, at: float) -> None:
        """Follows each `key_down`: at the release, or when the play leaves the board."""

    def tap(self, key: str) -> None:
        """A press that is no slip, and no hold. Raises `Refused` for a visible no."""

    def hold(self, key: str) -> None:
        """A key of `holds` has been down for its time. Raises `Refused` for a visible no."""

    def submit(self, action: str) -> None:
        """An action tapped on the page."""
        raise Refused(say("Use the buttons for this."))

    def wake(self) -> None:
        """The play has come onto the board: at its start, from sleep or from the menu."""

    def tick(self) -> None:
        """Does what is due. Called before every key and every frame."""

    def work(self) -> bool:
        """Does a slice of slow work, and says whether there is more."""
        return False

    # What it is asked.

    @abstractmethod
    def draw(self, canvas: Canvas) -> None:
        """Changes nothing but the canvas."""

    def prompt(self) -> Message:
        """What to do now."""
        return NOTHING

    def scene(self) -> Scene:
        return PLAIN

    def invited(self) -> Sequence[str]:
        """The keys that are worth a tap now, the likeliest first. None of them is refused."""
        return ()

    def key_marks(self) -> Mapping[str, Sequence[Cell]]:
        """Where to mark a key, if the middle of its edge is a bad place. No cells, no mark."""
        return {}

    def countdown(self) -> float | None:
        """While something is about to happen by itself: the share of the wait that is left."""
        return None

    def spoken(self) -> Sequence[Message]:
        """The lines that are true now. Each is said once, and dropped when it leaves this list."""
        return ()

    def hint(self) -> Message:
        """The line to say when nobody has pressed an invited key for a while."""
        keys = self.invited()
        return press_line(keys[0]) if len(keys) == 1 else ANY_KEY

    def holds(self) -> Mapping[str, float]:
        """Keys that have a hold meaning now, and its seconds. Their taps come on the release.

        A hold of the menu key always opens the menu. This can only lengthen it, up to 5 s.
        """
        return {}

    def view(self) -> View:
        """For the page, so no secrets. It is asked again after a press, and when `moment` moves."""
        return {"prompt": self.prompt()}

    def moment(self) -> object:
        """Changes when time alone has changed the view. Otherwise that shows within a second."""
        return self._save_count, self.scene()

    def next_due(self) -> float | None:
        """When to tick and draw again: `now` while animating, None if only a key can matter."""
        return self.now

    def saved(self) -> Json | None:
        """What `Mode.resume` needs, as JSON. It is asked for after each call of `save`."""
        return None

    @property
    def finished(self) -> bool:
        return False

    @property
    def shows_ending(self) -> bool:
        """Whether the lights have got as far as telling the result."""
        return False


def revision(play: Play) -> int:
    """How often the play has called `save`."""
    return play._save_count


def has_news(play: Play, seen: object) -> bool:
    """Whether more than its picture has changed. `seen` is its last `revision` and `moment`."""
    return bool(play.leave or play._new_cues) or seen != (play._save_count, play.moment())


def take_cues(play: Play) -> Sequence[Cue]:
    """Those that it has given since the last call."""
    cues, play._new_cues = play._new_cues, ()
    return cues
