"""A first race, in five short steps."""

from collections.abc import Callable, Sequence
from functools import partial

from luxhw.api import Cell, Message, Step, say
from luxhw.games.lighthouse.play import LighthousePlay
from luxhw.games.lighthouse.rules import Race

_SETUP = {"players": 2, "isle": 15, "rock": 7, "discs": [1, 2, 3, 4, 5, 6], "exact": True}


def _guide(disc: int, way: str, play: LighthousePlay) -> Sequence[str]:
    if play.state.flipped:
        return (way,)
    return ("green" if play.cursor == disc else "blue" if play.cursor < disc else "red",)


def _goal(disc: int, play: LighthousePlay) -> Sequence[Cell]:
    return () if play.state.flipped or play.cursor == disc else play.painter.discs.hub(disc)


def _step(
    says: Message,
    actions: str,
    disc: int,
    way: str,
    done: Callable[[Race], bool],
    script: Sequence[str] = (),
) -> Step[Race]:
    """The learner is led to flip `disc`, and then to press `way`."""
    guide, goal = partial(_guide, disc, way), partial(_goal, disc)
    return Step(
        says,
        _SETUP,
        actions.split(", "),
        done,
        ("human", "ordinary"),
        script,
        guide,
        goal,
        patience=4,
    )


STEPS = (
    _step(
        say("Green flips a disc. Count its dots! Then blue sails that far."),
        "shuffle 3 1 2 4 5 6",
        1,
        "blue",
        lambda race: race.boats[0] > 0,
    ),
    _step(
        say("Fetch the guard from his rock. Blue picks another disc."),
        "shuffle 3 1 2 4 5 6, flip 1, forward, flip 2, forward",
        4,
        "blue",
        lambda race: race.guard == 1,
    ),
    _step(
        say("You sailed past the rock. Flip a disc, then red sails back."),
        "shuffle 6 2 3 4 5 1, flip 1, forward, flip 6, forward, flip 3, forward, flip 4, forward",
        2,
        "red",
        lambda race: race.guard == 1,
    ),
    _step(
        say("Remember the disc you just saw? Land beside that boat, and the guard is yours."),
        "shuffle 3 5 2 1 4 6, flip 1, forward, flip 2, forward, flip 4, forward, flip 3, forward, "
        "shuffle 1 6 4 5 2 3, flip 1, back",
        5,
        "blue",
        lambda race: race.guard == 1,
        script=("flip 5", "back"),
    ),
    _step(
        say("Bring the guard to the lighthouse, and you win!"),
        "shuffle 6 1 2 3 4 5, flip 1, forward, flip 2, forward, flip 2, forward, "
        "shuffle 5 1 3 2 4 6, flip 2, forward, flip 1, forward, flip 2, forward",
        3,
        "blue",
        lambda race: race.winners is not None,
    ),
)
