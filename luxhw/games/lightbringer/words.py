"""What the page says: what to do, and what has just happened."""

from collections.abc import Callable, Iterator

from luxhw.api import Message, all_of, say, say_count, sentences
from luxhw.games.lightbringer.cards import BEAM_LENGTH, CARDS
from luxhw.games.lightbringer.controls import Controls
from luxhw.games.lightbringer.position import Strike
from luxhw.games.lightbringer.refusals import why_no_play, why_no_purchase
from luxhw.games.lightbringer.rules import PLAYS, LightBringerState
from luxhw.games.lightbringer.story import Move

Namer = Callable[[int], Message]

# By whether the avatar can walk, shoot, and use a card.
_TURN_PROMPTS = {
    (0, 0, 0): say("{name}, avatar {avatar}: end your turn."),
    (0, 0, 1): say("{name}, avatar {avatar}: use a card or end your turn."),
    (0, 1, 0): say("{name}, avatar {avatar}: shoot or end your turn."),
    (0, 1, 1): say("{name}, avatar {avatar}: shoot, use a card or end your turn."),
    (1, 0, 0): say("{name}, avatar {avatar}: walk or end your turn."),
    (1, 0, 1): say("{name}, avatar {avatar}: walk, use a card or end your turn."),
    (1, 1, 0): say("{name}, avatar {avatar}: walk, shoot or end your turn."),
    (1, 1, 1): say("{name}, avatar {avatar}: walk, shoot, use a card or end your turn."),
}
# By the card's row, and whether it is a beam.
_CARD_PROMPTS = {
    ("hand", False): say("5 plays it, and D shows the next card."),
    ("hand", True): say("The arrows aim it, 5 plays it, and D shows the next card."),
    ("market", False): say("5 buys it for {cost} glory, and D shows the next card."),
    ("market", True): say(
        "The arrows aim it, 5 buys it for {cost} glory, and D shows the next card."
    ),
}
# By whether a teammate is in the way.
_MISSED = {
    False: say("{name}’s avatar {avatar} is out, and misses a turn."),
    True: say("{name}’s avatar {avatar} misses a turn, because a teammate stands on its origin."),
}


def turn_prompt(controls: Controls, name: Message) -> Message:
    state, slot = controls.state, controls.slot
    if slot:
        card = CARDS[slot.card]
        keys = _CARD_PROMPTS[slot.row, slot.card == "beam"].filled(cost=card.cost)
        if not controls.can_use(slot):
            keys = (why_no_purchase if slot.row == "market" else why_no_play)(state, slot.card)
        return sentences(say("{name}: {card}.", name=name, card=card.title), card.text, keys)
    prompt = _TURN_PROMPTS[bool(state.walks), bool(state.targets), state.can_use_a_card]
    return sentences(
        prompt.filled(name=name, avatar=state.turn.avatar),
        *(say("{card} is active.", card=CARDS[card].title) for card in state.turn.active_cards),
    )


def result(state: LightBringerState, name: Namer) -> Message:
    winners, best = state.winners or (), max(state.scores)
    who = all_of(map(name, winners))
    if len(winners) > 1:
        return say("{names} share the win, with {score} cells each.", names=who, score=best)
    if state.scores.count(best) > 1:
        return say("{name} wins with {score} cells and more glory.", name=who, score=best)
    return say("{name} wins with {score} cells.", name=who, score=best)


def event(move: Move, name: Namer) -> Message:
    if move.verb == "place":
        return say("{name} placed three avatars.", name=name(move.after.placed))
    who = name(move.before.turn.seat)
    if move.verb == "walk":
        return say("{name} took a step.", name=who)
    if move.verb == "end":
        return _ending(move, name)
    told = []
    if move.card:
        used = say("{name} bought {card}.") if move.verb == "buy" else say("{name} played {card}.")
        told.append(used.filled(name=who, card=CARDS[move.card].title))
    if move.strike:
        told += *_strike(move.strike, who, name), *_rulings(move)
    return sentences(*told)


def is_news(move: Move) -> bool:
    """Steps, purchases and plain shots are left to the line that sums up their turn."""
    if move.verb == "shoot" and move.strike:
        return bool(move.strike.killed or any(_rulings(move)))
    return move.verb not in ("walk", "buy")


def _rulings(move: Move) -> Iterator[Message]:
    """Those that a player would not expect of this strike."""
    before, direction = move.before, PLAYS["beam"].get(move.action)
    if direction and before.arena.is_squeezed(before.spot, direction, BEAM_LENGTH):
        yield say("A beam cannot squeeze between two walls.")
    if before.arena.enclosed(before.own) & ~(move.lit or 0):
        yield say("An old outline still counts, so all inside it was won.")


def _ending(move: Move, name: Namer) -> Message:
    before, after = move.before, move.after
    cells = before.fresh.bit_count()
    if before.earned:
        ended = say_count(
            "{name} ended the turn with {count} new cell and {glory} glory.",
            "{name} ended the turn with {count} new cells and {glory} glory.",
            cells,
        )
    elif cells:
        ended = say_count(
            "{name} ended the turn with {count} new cell.",
            "{name} ended the turn with {count} new cells.",
            cells,
        )
    else:
        ended = say("{name} ended the turn.")
    told = [ended.filled(name=name(before.turn.seat), glory=before.earned)]
    for absence in move.missed:
        missed = _MISSED[absence["why"] == "blocked"]
        told.append(missed.filled(name=name(absence["seat"]), avatar=absence["avatar"]))
    if move.reborn:
        reborn = say("{name}’s avatar {avatar} is reborn.")
        told.append(reborn.filled(name=name(after.turn.seat), avatar=after.turn.avatar))
    return sentences(*told)


def _strike(strike: Strike, who: Message, name: Namer) -> Iterator[Message]:
    lit, more = strike.painted.bit_count(), strike.enclosed.bit_count()
    cells = say_count("a cell", "{count} cells", lit) if lit else say("no cells")
    if more:
        yield say("{name} lit {cells} and enclosed {more} more.", name=who, cells=cells, more=more)
    else:
        yield say("{name} lit {cells}.", name=who, cells=cells)
    for seat, avatar in strike.killed.values():
        yield say("That put out {name}’s avatar {avatar}.", name=name(seat), avatar=avatar)
