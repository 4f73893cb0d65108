"""A first game, in eight short steps."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from luxhw.api import Cell, Message, Step, say
from luxhw.games.lightbringer.cards import USUAL_DECK
from luxhw.games.lightbringer.rules import LightBringerState
from luxhw.games.lightbringer.table import LightBringerTable

_FIELD = ".......... .a......d. .......... .b......e. .......... .c......f. .........."
_OUTLINE = "..111111.. .a.....1.d ..1....1.. .b1....1.e ..111111.. .c.......f .........."
# The empty rows of these two leave room for the key's sign.
_RING = """
    ...11111111... ..1........1.d ..1........1.. .a.........1.e ..1........1.. .b1........1.f
    ..1........1.. .c.11111111... .............. .............. .............. ..............
    .............. ..............
"""
_LAST_TURN = """
    ..111111.. .a1....1.d ..1....122 .b1....12e ..1....122 .c.....12f ...11111.. ..........
    .......... ..........
"""
_DUEL = ".......... .a.222d... .......... .b......e. .......... .c......f. .........."
_PLACED = "place 1 2 3; place 1 2 3"
_CLOSE = say("Close the ring, and all inside it is yours. Most cells wins!")


def _step(
    says: Message,
    rows: str,
    past: str,
    wanted: str,
    done: Callable[[LightBringerState], bool],
    rounds: int = 3,
) -> Step[LightBringerState]:
    """The learner is led through the actions `wanted`. Both lists are parted by semicolons."""
    actions, plan = past.split("; ") if past else [], wanted.split("; ")

    def due(table: LightBringerTable) -> str | None:
        """None once a tap on the page has left the plan."""
        made = table.match.actions[len(actions) :]
        return plan[len(made)] if made == plan[: len(made)] and made != plan else None

    def guide(table: LightBringerTable) -> Sequence[str]:
        action = due(table)
        return [table.key_towards(action)] if action else []

    def goal(table: LightBringerTable) -> Sequence[Cell]:
        action = due(table)
        return table.lights_towards(action) if action and not table.clip else []

    # The deck is turned over, which puts a nova in the market.
    setup = {"players": 2, "map": rows.split(), "deck": list(USUAL_DECK[::-1]), "rounds": rounds}
    return Step(says, setup, actions, done, ("human", "human"), guide=guide, goal=goal)


def _turn_is_over(state: LightBringerState) -> bool:
    return state.to_act != 1


STEPS = (
    _step(
        say("You are Red. Press 5 twice to bring in your three avatars."),
        _FIELD,
        "",
        "place 1 2 3",
        lambda state: state.placed > 0,
    ),
    _step(
        say("The keys round 5 are arrows. One press lights a cell, and the next steps onto it."),
        _FIELD,
        _PLACED,
        "shoot 2,1; walk 2,1; shoot 3,2; walk 3,2; shoot 4,1; walk 4,1",
        lambda state: not state.turn.movement,
    ),
    _step(
        say("Use all five shots. Then your turn ends by itself, or at once with #."),
        _FIELD,
        _PLACED,
        "shoot 1,0; shoot 2,0; shoot 2,1; shoot 2,2; shoot 1,2; end",
        _turn_is_over,
    ),
    _step(_CLOSE, _RING, _PLACED, "shoot 2,3", lambda state: state.earned > 0),
    _step(
        say("Press C, and the arrows shoot far. Hit the blue avatar!"),
        _DUEL,
        "place 2 1 3; place 1 2 3; end; walk 5,1; walk 4,1; walk 3,1; end",
        "shoot 3,1",
        lambda state: bool(state.resting),
    ),
    _step(
        say("Light a square of four cells. It pays glory when your turn ends."),
        _FIELD,
        f"{_PLACED}; shoot 1,0",
        "shoot 2,1; walk 2,1; shoot 3,1; shoot 3,2; shoot 2,2; end",
        lambda state: state.glory[0] > 0,
    ),
    _step(
        say("Glory buys cards. D shows one, 5 buys it, and 5 again plays it."),
        _OUTLINE,
        "place 1 3 2; place 1 2 3; shoot 2,1; end; end",
        "buy nova; play nova",
        lambda state: state.pile[-1] == "nova",
    ),
    replace(
        _step(
            _CLOSE,
            _LAST_TURN,
            f"{_PLACED}; end; end; end; end; shoot 0,4; shoot 0,5; shoot 0,6; shoot 1,6",
            "shoot 2,5; end",
            lambda state: state.winners == (1,),
            rounds=1,
        ),
        # Blue has the last turn of a game.
        players=("human", "ordinary"),
        script=("end",),
    ),
)
