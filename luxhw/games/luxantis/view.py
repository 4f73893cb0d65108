"""What the page draws. Cells are the forest's [x, y]. The pattern and the pile stay secret."""

from collections.abc import Sequence
from typing import TypedDict

from luxhw.api import Message, TurnView
from luxhw.games.luxantis import words
from luxhw.games.luxantis.castle import CREATURE_NAMES, Creature, object_name
from luxhw.games.luxantis.rules import CardSummary, LuxantisState, Phase, Tally, place_name


class ForestView(TypedDict):
    rows: list[str]
    # Where its top left cell lies on the matrix.
    offset: list[int]


class ObjectView(TypedDict):
    name: Message
    cell: list[int]
    needed: bool
    most_wanted: bool


class CreatureView(CardSummary):
    id: int
    card: str
    creature: str
    title: Message


class LuxantisView(TurnView, Tally):
    phase: Phase
    roller: int
    map: list[str]
    objects: dict[str, ObjectView]
    castle: list[list[CreatureView]]
    # In the order in which they left.
    defeated: list[CreatureView]
    entry_row: int


class FigureChange(TypedDict):
    seat: int
    # As in the state's `figures`.
    was: str
    caught: bool


class Changes(TypedDict):
    """Since the last turn of the person at play. Creatures go by their ids."""

    figures: list[FigureChange]
    # The objects that were fetched.
    covered: list[str]
    risen: list[int]
    arrived: list[int]
    vanquished: list[int]
    vortex: bool


def changes(history: Sequence[tuple[LuxantisState, str, LuxantisState]]) -> Changes:
    found = Changes(figures=[], covered=[], risen=[], arrived=[], vanquished=[], vortex=False)
    if not history:
        return found
    first, last = history[0][0], history[-1][2]
    caught = {s for was, _, now in history if not was.steps for s in words.caught(was, now)}
    for seat, (was, now) in enumerate(zip(first.figures, last.figures, strict=True), 1):
        if was != now or seat in caught:
            found["figures"].append(
                {"seat": seat, "was": place_name(was), "caught": seat in caught}
            )
    later = {card.number: card for card in (*last.castle.creatures, *last.castle.vanquished)}
    pairs = [(card, later[card.number]) for card in first.castle.creatures]
    found["covered"] = sorted({n for old, new in pairs for n in old.needs if n not in new.needs})
    found["risen"] = [new.number for old, new in pairs if new.needs and new.row > old.row]
    found["arrived"] = [card.number for card in words.newcomers(first, last)]
    found["vanquished"] = [card.number for card in words.beaten(first, last)]
    found["vortex"] = any(before.phase == "vortex" for before, _, _ in history)
    return found


def page_view(state: LuxantisState) -> LuxantisView:
    castle, needs, wanted = state.castle, state.castle.needs, state.castle.most_wanted
    return {
        **state.turn_view(),
        **state.summary(),
        "phase": state.phase,
        "roller": state.roller,
        "map": list(state.forest.rows),
        "objects": {
            letter: {
                "name": object_name(letter),
                "cell": list(cell),
                "needed": letter in needs,
                "most_wanted": letter in wanted,
            }
            for letter, cell in state.forest.objects.items()
        },
        "castle": [[_card(creature) for creature in column] for column in castle.columns],
        "defeated": [_card(creature) for creature in castle.vanquished],
        "entry_row": castle.entry_row,
    }


def _card(creature: Creature) -> CreatureView:
    return {
        "id": creature.number,
        "row": creature.row,
        "card": creature.card,
        "needs": creature.needs,
        "creature": creature.kind,
        "title": CREATURE_NAMES[creature.kind],
    }
