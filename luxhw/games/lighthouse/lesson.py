"""A first race, in seven short steps. The learner is Yellow, and the computer is Pink."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from luxhw.api import Cell, Message, Step, say
from luxhw.games.lighthouse.play import LighthousePlay
from luxhw.games.lighthouse.rules import Race

_SETUP = {"players": 2, "isle": 15, "rock": 7, "discs": [1, 2, 3, 4, 5, 6], "exact": True}
# Yellow has the guard, and lies three fields from the isle.
_NEARLY_HOME = (
    "shuffle 6 1 2 3 4 5, flip 1, forward, flip 2, forward, flip 2, forward, "
    "shuffle 5 1 3 2 4 6, flip 2, forward, flip 1, forward, flip 2, forward"
)


def _step(
    says: Message,
    actions: str,
    disc: int | None,
    way: str,
    done: Callable[[Race], bool],
    script: Sequence[str] = (),
    **more: Any,
) -> Step[Race]:
    """The learner is led to flip `disc`, or any with None, and then to press `way`."""

    def guide(play: LighthousePlay) -> Sequence[str]:
        if play.state.flipped:
            return (way,) if way in play.choices() else ()
        if disc is None:
            return ()
        return ("green" if play.cursor == disc else "blue" if play.cursor < disc else "red",)

    def goal(play: LighthousePlay) -> Sequence[Cell]:
        if disc is None or play.state.flipped or play.cursor == disc:
            return ()
        return play.painter.discs.hub(disc)

    step = Step(says, _SETUP, actions.split(", "), done, ("human", "ordinary"), script, guide, goal)
    # Only the page can leave the guide's way. Then the step begins again after that move.
    step = replace(step, patience=len(script) + 1, retry=say("Try again."))
    return replace(step, **more)


STEPS = (
    _step(
        say("You are the yellow boat. Green flips a disc. Count its dots! Blue sails that far."),
        "shuffle 3 1 2 4 5 6",
        1,
        "blue",
        lambda race: race.boats[0] > 0,
    ),
    _step(
        say("Fetch the guard from his rock. With blue, pick the disc that blinks. Flip it."),
        "shuffle 3 1 2 4 5 6, flip 1, forward, flip 2, forward",
        4,
        "blue",
        lambda race: race.guard == 1 and race.hidden is not None,
        patience=3,
        missed=lambda race: race.seat == 2 and race.guard == "rock",
        praise=say("Well done! Whenever the guard boards a boat, the wind shuffles the discs."),
    ),
    _step(
        say("You sailed past the rock. Flip a disc, then red sails back."),
        "shuffle 6 2 3 4 5 1, flip 1, forward, flip 6, forward, flip 3, forward, flip 2, forward",
        None,
        "red",
        lambda race: race.boats[0] < 9,
    ),
    _step(
        say("Flip the disc that Pink just used. Land beside Pink, and the guard is yours."),
        "shuffle 3 5 2 1 4 6, flip 1, forward, flip 2, forward, flip 4, forward, flip 3, forward, "
        "shuffle 1 6 4 5 2 3, flip 1, back",
        5,
        "blue",
        lambda race: race.guard == 1,
        script=("flip 5", "back"),
    ),
    _step(
        say("Watch! If another boat brings the guard to the lighthouse, you lose."),
        "shuffle 6 1 2 3 4 5, flip 3, forward, flip 1, forward, flip 3, forward, "
        "flip 2, forward, shuffle 5 1 3 2 4 6, flip 2, forward, flip 1, forward, "
        "flip 2, forward",
        None,
        "blue",
        lambda race: race.winners is not None,
        script=("flip 3", "forward"),
        shows=True,
    ),
    _step(
        say("To land, you need the exact number. This one is too big, so red sails back."),
        f"{_NEARLY_HOME}, flip 5",
        None,
        "red",
        lambda race: not race.flipped,
    ),
    _step(
        say("The disc that blinks has the exact number. Sail to the lighthouse, and you win!"),
        _NEARLY_HOME,
        3,
        "blue",
        lambda race: race.winners is not None,
    ),
)
