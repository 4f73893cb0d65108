"""The cards. The published rules name none, so these are this project's own."""

from typing import NamedTuple

HAND_LIMIT = 3
MARKET_SIZE = 4
COPIES = 4

SPRINT_MOVEMENT = 3
RELOAD_SHOTS = 2
LENS_RANGE = 4
BEAM_LENGTH = 4


class Card(NamedTuple):
    # As a record spells it.
    name: str
    title: str
    # In glory.
    cost: int
    text: str


CARDS = {
    card.name: card
    for card in (
        Card("sprint", "Sprint", 2, "Gain 3 movement for this turn."),
        Card("reload", "Reload", 3, "Gain 2 shots for this turn."),
        Card("lens", "Lens", 3, "Until your turn ends, you can shoot as far as 4 cells."),
        Card("pierce", "Pierce", 3, "Until your turn ends, your shots pass through walls."),
        Card("beam", "Beam", 4, "Light 4 cells in a line, through avatars. A wall stops it."),
        Card("nova", "Nova", 5, "Light all 8 cells that touch your avatar."),
    )
}
USUAL_DECK = tuple(name for name in CARDS for _ in range(COPIES))
