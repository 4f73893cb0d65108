from dataclasses import replace

import pytest

from luxhw.games.lightbringer.story import Move
from luxhw.games.lightbringer.words import event, result
from tests.games.lightbringer.records import OPEN, RICH, begun

NAMES = {1: "Red", 2: "Blue"}.get
GAP = "a....d 1.1... b1...e c....f"
DUEL = "a1.2d ..... b...e c...f"
FACING = "end; walk 3,0; end; end; end; end; end; walk 1,0"


@pytest.mark.parametrize(
    ("rows", "actions", "action", "sentence"),
    [
        (GAP, "", "shoot 1,0", "Red lit a cell and enclosed 1 more."),
        (
            RICH,
            "",
            "shoot 1,0",
            "Red lit a cell and enclosed 10 more. "
            "An old outline still counts, so all inside it was won.",
        ),
        (RICH, "shoot 1,0", "end", "Red ended the turn with 11 new cells and 8 glory."),
        (
            RICH,
            "shoot 1,0; end; end; buy beam",
            "play beam W",
            "Red played Beam. Red lit no cells.",
        ),
        (DUEL, FACING, "shoot 3,0", "Red lit a cell. That put out Blue’s avatar 1."),
        (
            DUEL,
            FACING + "; shoot 3,0" + "; end" * 5,
            "end",
            "Red ended the turn. Blue’s avatar 1 is reborn.",
        ),
    ],
)
def test_an_action_is_told_in_a_sentence(rows, actions, action, sentence):
    before = begun(rows, actions)
    assert str(event(Move(before, action, before.apply(action)), NAMES)) == sentence


def test_the_result_says_how_a_tie_was_settled():
    level = begun(OPEN, "end;" * 6, rounds=1)
    assert str(result(level, NAMES)) == "Red and Blue share the win, with 3 cells each."
    assert (
        str(result(replace(level, glory=(0, 2)), NAMES)) == "Blue wins with 3 cells and more glory."
    )
