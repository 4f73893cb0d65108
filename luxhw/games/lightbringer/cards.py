"""The cards. The published rules name none, so these are this project's own."""

from typing import NamedTuple

from luxhw.api import Message, say

HAND_LIMIT = 3
MARKET_SIZE = 4
COPIES = 4

SPRINT_MOVEMENT = 3
RELOAD_SHOTS = 2
LENS_RANGE = 4
BEAM_LENGTH = 4


class Card(NamedTuple):
    title: Message
    # In glory.
    cost: int
    text: Message


# By the name that a record uses.
CARDS = {
    "sprint": Card(say("Sprint"), 2, say("Gain 3 movement for this turn.")),
    "reload": Card(say("Reload"), 3, say("Gain 2 shots for this turn.")),
    "lens": Card(say("Lens"), 3, say("Until your turn ends, you can shoot as far as 4 cells.")),
    "pierce": Card(say("Pierce"), 3, say("Until your turn ends, your shots pass through walls.")),
    "beam": Card(say("Beam"), 4, say("Light 4 cells in a line, through avatars. A wall stops it.")),
    "nova": Card(say("Nova"), 5, say("Light all 8 cells that touch your avatar.")),
}
USUAL_DECK = tuple(name for name in CARDS for _ in range(COPIES))
