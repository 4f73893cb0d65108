"""A first game of each kind: guided in a small forest of its own, with pawns in the printed one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

from luxhw.api import Canvas, Cell, Json, Message, Step, blink, cell_name, say
from luxhw.games.luxantis import lines
from luxhw.games.luxantis.castle import COLUMNS, TOP_ROW
from luxhw.games.luxantis.forest import CLEARING, MOVE_STEPS, Forest
from luxhw.games.luxantis.lights import seat_colour
from luxhw.games.luxantis.pattern import next_pattern
from luxhw.games.luxantis.rules import LuxantisState
from luxhw.games.luxantis.trail import HEADINGS
from luxhw.games.luxantis.words import VORTEX

if TYPE_CHECKING:
    from luxhw.games.luxantis.guided import GuidedTable
    from luxhw.games.luxantis.pawns import PawnsTable

Done = Callable[[LuxantisState], bool]

# Each goal is a dead end or five steps away, so that nothing invites a step beyond it.
_MAP = [
    "##########",
    "##...#####",
    "##B#.#####",
    "####o..A##",
    "####.#####",
    "#.......C#",
    "##########",
    "##########",
]
_FOREST = Forest(_MAP)
_VORTEX = "vortex 1,5 2,5 3,5"
_ON_BLUE = (7, 5)

_ARROWS = say("Each button is a step. Walk to the orange light, then press the same button again.")
_CORNERS = say("You have five steps. Walk round the corners to the orange light.")
_STOP = say("Now stop where it was blue. To stop, walk into a hedge twice.")
_FIREFLY = say("A firefly gives you one more step. Chase off the last creature!")
_WON = say("The last creature is gone, so you have won!")
_LOSING = say("Just watch. This is how a game is lost: shadows put out the castle’s green lamps.")
_CAUGHT = say("Just watch Pink, who stops on red. A red roll sends Pink back to the clearing.")
_SHADOW = say("A shadow! One green lamp must go out. Choose a side, and press its button.")
_WALK = say(
    "Move up to five steps, not diagonally or over hedges. Stop where it was blue, then press."
)
_FETCH = say(
    "Put your pawn on an orange light. Press, press again, and then press when it lights up."
)
_LAST = say("One creature is left. Put your pawn on its orange light, and tell the board.")


def _guide(goal: Cell, table: "GuidedTable") -> Sequence[str]:
    """The keys that lead nearer to the goal. There, the table's own keys take over."""
    steps, trail = _FOREST.distances(goal), table.trail
    here = steps[trail.places[-1] or goal]
    return [key for key in HEADINGS if steps.get(trail.ahead(key), here) < here]


def _blue_light(table: "GuidedTable") -> Sequence[Cell]:
    """One of the safe places, until the figure has come there."""
    return [] if table.trail.cells[-1] == _ON_BLUE else table.lights.on_matrix([_ON_BLUE])


def _footsteps(way: Sequence[Cell], table: "PawnsTable") -> Sequence[Cell]:
    """Shows a walk, one step after another, and again."""
    return table.lights.on_matrix(way[: int(2 * table.now) % (len(way) + 4)])


def _towards_buttons(table: "GuidedTable | PawnsTable") -> Sequence[Cell]:
    """Lights run from the middle out to each button."""
    x, y = table.context.width // 2, table.context.height // 2
    far = int(4 * table.now) % min(x, y)
    return [(x + dx * n, y + dy * n) for dx, dy in HEADINGS.values() for n in (far, far + 1)]


def _draw_pink(way: Sequence[Cell], table: "PawnsTable", canvas: Canvas) -> None:
    """A light plays Pink's pawn: it walks out, blinks on the red, and walks home."""
    steps = len(way)
    if table.state.phase == "move" and not table.clip:
        walked = int(2 * (table.now - table.since))
        steps = walked - 4 if table.state.roller == 2 else steps - walked
    if steps > 0 and (blink(table.now, 1) or not table.clip):
        canvas.paint(way[:steps][-1:], seat_colour(2), table.lights.at)


def _step(
    says: Message, setup: Json, actions: Sequence[str], done: Done, *script: str, **more: Any
) -> Step[LuxantisState]:
    """It begins again after a move that the sentence did not ask for."""
    players = ("human",) * setup["players"]
    return replace(Step(says, setup, actions, done, players, script, patience=len(script)), **more)


def _setup(rows: Sequence[str], deck: Sequence[str], players: int = 1) -> Json:
    return {"players": players, "map": list(rows), "deck": list(deck), "entry_row": 1}


def _losing(setup: Json, vortex: str, stay: str, *script: str) -> Step[LuxantisState]:
    """From a castle with one lamp left, in its last column."""
    columns = [*range(1, COLUMNS + 1)] * (TOP_ROW - 1)
    turns = [action for n in columns[:-1] for action in (stay, "roll shadow", f"advance {n}")]
    step = _step(_LOSING, setup, [vortex, *turns, stay], lambda s: s.phase == "lost", *script)
    return replace(step, shows=True, patience=len(script) + 1)


def _catching(setup: Json, past: list[str], *script: str, **more: Any) -> Step[LuxantisState]:
    return _step(_CAUGHT, setup, past, lambda s: s.roller == 1, *script, shows=True, **more)


def _choosing(setup: Json, *actions: str) -> Step[LuxantisState]:
    step = _step(_SHADOW, setup, actions, lambda s: s.castle.leaders[0].row > 1, "roll shadow")
    return replace(step, patience=2, goal=_towards_buttons)


def _has_vanquished(state: LuxantisState) -> bool:
    return bool(state.castle.vanquished)


def _has_stopped_safely(state: LuxantisState) -> bool:
    return state.figures != (CLEARING,) and state.phase in ("move", "won")


def _fetch(says: Message, letter: str, actions: Sequence[str], *script: str) -> Step[LuxantisState]:
    guide = partial(_guide, _FOREST.objects[letter])
    return _step(says, _setup(_MAP, [letter]), actions, _has_vanquished, *script, guide=guide)


_ONE_CARD, _FOUR_CARDS = _setup(_MAP, ["C"]), _setup(_MAP, ["C", "AB", "AC", "B"])
STEPS = (
    _fetch(_ARROWS, "A", [_VORTEX]),
    _fetch(_CORNERS, "B", [_VORTEX]),
    _step(_STOP, _ONE_CARD, [], _has_stopped_safely, _VORTEX, "roll red", goal=_blue_light),
    _catching(_setup(_MAP, ["C"], 2), [_VORTEX, "move 7,5", "roll red"], "move 2,5", "roll red"),
    _choosing(_FOUR_CARDS, _VORTEX, "stay"),
    _losing(_FOUR_CARDS, _VORTEX, "stay", "roll shadow", "advance 4", "stay", "roll shadow"),
    replace(_fetch(_FIREFLY, "C", [_VORTEX, "move 7,5"], "roll blue"), praise=_WON),
)


def pawn_steps(forest: Forest) -> Sequence[Step[LuxantisState]]:
    nearest = sorted(forest.objects, key=lambda n: forest.distances(CLEARING)[forest.objects[n]])
    # One way in two moves: first to a blue place, and from there onto the object.
    way = forest.way_home(forest.objects[nearest[0]])[-2::-1]
    to_blue = way[:-1][:MOVE_STEPS]
    red = next_pattern(forest, frozenset(), 0.4, Random(0)) - set(way)
    vortex = " ".join(["vortex", *map(cell_name, sorted(red))])
    # One more than the castle holds, so that a find leaves no column without its lamps.
    cards = (nearest * (COLUMNS + 1))[: COLUMNS + 1]
    pair, four = _setup(forest.rows, cards, players=2), _setup(forest.rows, cards)
    alone, found = _setup(forest.rows, cards[:1]), [vortex, f"find {cards[0]}"]
    ways = (forest.way_home(cell)[-2::-1] for cell in sorted(red))
    to_red = max((way for way in ways if len(way) <= MOVE_STEPS), key=len, default=[])
    onward, turn = partial(_footsteps, way[len(to_blue) :]), ("moved", "roll red")
    walk = _step(_WALK, pair, [vortex], lambda s: s.roller == 2 or _has_vanquished(s), "roll red")
    return (
        _step(VORTEX, pair, [], lambda s: s.phase == "move", vortex),
        replace(walk, patience=2, goal=partial(_footsteps, to_blue)),
        _catching(pair, [vortex, *turn], *turn, draw=partial(_draw_pink, to_red)),
        _step(_FETCH, four, [vortex], _has_vanquished, "find", goal=onward),
        _choosing(_setup(forest.rows, cards[:COLUMNS]), vortex, "moved"),
        _losing(four, vortex, "moved", "roll shadow", "moved", "roll shadow"),
        _step(_LAST, alone, [vortex], _has_vanquished, "find", goal=partial(_footsteps, way[-1:])),
        _step(lines.LAST_PRESS, alone, found, lambda s: s.phase == "won", patience=2, praise=_WON),
    )
