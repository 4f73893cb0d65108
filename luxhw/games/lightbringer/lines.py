"""What the board says aloud."""

from luxhw.api import Message, say
from luxhw.games.lightbringer.cards import CARDS
from luxhw.games.lightbringer.controls import Controls
from luxhw.games.lightbringer.story import Move
from luxhw.games.lightbringer.words import Namer

_PLACE = say("Press 5 twice to bring in your three avatars.")
_PLAY = say("Use the arrow keys to light cells, and to walk on them.")
_END = say("Press the hash key to end your turn.")
_CARD = say("Press 5 to use this card, or D to see the next.")
_NEXT_CARD = say("Press D to see the next card.")
_HIT = say("{name} has hit another player!")
_RING = say("{name} closed a ring!")
_BOUGHT = say("{name} bought a card.")
_PLAYED = say("{name} played a card.")
_GLORY = say("{name} gets some glory!")
_MISSES = say("{name} misses a turn.")

ALL = (
    *(_PLACE, _PLAY, _END, _CARD, _NEXT_CARD, _HIT, _RING, _BOUGHT, _PLAYED, _GLORY, _MISSES),
    *(card.text for card in CARDS.values()),
)


def advice(controls: Controls | None) -> Message:
    if not controls:
        return _PLACE
    if controls.slot:
        return _CARD if controls.can_use(controls.slot) else _NEXT_CARD
    return _END if controls.state.is_spent else _PLAY


def news(move: Move, name: Namer) -> Message | None:
    """The one thing about a move that is most worth telling, if any."""
    if move.missed:
        return _MISSES.filled(name=name(move.missed[0]["seat"]))
    line = {"buy": _BOUGHT, "play": _PLAYED}.get(move.verb)
    if move.verb == "end" and move.before.earned:
        line = _GLORY
    elif move.strike and move.lit:
        line = _HIT if move.strike.killed else _RING if move.strike.enclosed else line
    return line and line.filled(name=name(move.before.turn.seat))
