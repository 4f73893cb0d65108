"""The keypad: its legend, how presses become actions, and what is chosen on the way."""

from collections import Counter
from math import hypot
from typing import Literal, NamedTuple, TypedDict

from luxhw.api import Message, Refused, cell_name, parse_cell, say, verbatim
from luxhw.games.lightbringer.bits import DIRECTIONS, Bits, Spot, bits_of, cell_of, name_of, spot_at
from luxhw.games.lightbringer.position import AVATARS, RANGE
from luxhw.games.lightbringer.refusals import OUTSIDE, why_no_card
from luxhw.games.lightbringer.rules import LightBringerState

DIRECTION_KEYS = {
    "1": "NW",
    "2": "N",
    "3": "NE",
    "4": "W",
    "6": "E",
    "7": "SW",
    "8": "S",
    "9": "SE",
}
_ARROWS = {direction: key for key, direction in DIRECTION_KEYS.items()}


class Legend(NamedTuple):
    # Short enough for the key's cap.
    label: Message
    text: Message


# Every key but the arrows, in the order that the kit prints them.
LEGEND = {
    "A": Legend(say("Walk"), say("The arrows only walk.")),
    "B": Legend(say("Near"), say("The arrows shoot the next cell.")),
    "C": Legend(
        say("Far"),
        say("The arrows shoot 2 cells away if they can. With a lens, press again for more."),
    ),
    "D": Legend(say("Cards"), say("Show the next card of your hand, then of the market.")),
    "#": Legend(say("End"), say("End the turn at once.")),
    "*": Legend(say("Undo"), say("Take back an action, or put the cards away.")),
    "0": Legend(say("Score"), say("Show the score. Hold for the menu.")),
    "5": Legend(say("OK"), say("Place, buy or play. Otherwise the arrows walk and shoot again.")),
}
CAPTIONS = {key: verbatim(arrow) for key, arrow in zip(DIRECTION_KEYS, "↖↑↗←→↙↓↘", strict=True)}
CAPTIONS |= {key: legend.label for key, legend in LEGEND.items()}

UNDO = "undo"

# What an arrow does. "both" walks where it can, and otherwise shoots the nearest cell it can.
Arrows = Literal["both", "walk", "shoot"]


class Slot(NamedTuple):
    """A card's place, counted from 0."""

    row: Literal["hand", "market"]
    place: int
    card: str


class PlacingView(TypedDict):
    taken: list[int]
    offered: int


class SlotView(TypedDict):
    row: Literal["hand", "market"]
    place: int
    name: str
    # The action that would play it, with a beam's aim.
    play: str


class ControlsView(TypedDict):
    arrows: Arrows
    distance: int
    card: SlotView | None


class Placing:
    """One seat's avatars go onto its origins, one at a time."""

    def __init__(self, state: LightBringerState) -> None:
        self.origins = state.arena.origins[state.placed]
        # Origins count from 1: those taken by avatar 1 onwards, and the one on offer.
        self.taken: list[int] = []
        self.offered = 1

    def press(self, key: str) -> str | None:
        """The action, once it is complete."""
        if key in DIRECTION_KEYS:
            self.offered = self._towards(DIRECTION_KEYS[key])
        elif key == "*" and self.taken:
            self.offered = self.taken.pop()
        elif key == "#" or (key == "5" and len(self.taken) == AVATARS - 2):
            return "place {} {} {}".format(*self.taken, self.offered, *self._others())
        elif key == "5":
            self.taken, self.offered = [*self.taken, self.offered], self._others()[0]
        else:
            raise Refused(say("Choose an origin with the arrows, and press 5."))
        return None

    def choices(self) -> list[str]:
        return ["5", *"8624", "#", *(["*"] if self.taken else [])]

    def view(self) -> PlacingView:
        return {"taken": list(self.taken), "offered": self.offered}

    def _others(self) -> list[int]:
        return [n for n in range(1, AVATARS + 1) if n != self.offered and n not in self.taken]

    def _towards(self, direction: str) -> int:
        """The free origin that lies most nearly that way, or else simply the next one."""
        (x, y), (dx, dy) = cell_of(self.origins[self.offered - 1]), DIRECTIONS[direction]
        ahead = []
        for origin in self._others():
            there = cell_of(self.origins[origin - 1])
            across, down = there[0] - x, there[1] - y
            if (along := across * dx + down * dy) > 0:
                distance = hypot(across, down)
                ahead.append((-round(along / distance, 3), distance, origin))
        following = min(self._others(), key=lambda origin: (origin - self.offered) % AVATARS)
        return min(ahead)[2] if ahead else following


class Controls:
    """One turn's keys."""

    def __init__(self, state: LightBringerState) -> None:
        self.state = state
        self.arrows: Arrows = "both"
        self.distance = 1
        # The card on show, and where it would point if it is a beam.
        self.slot: Slot | None = None
        self.aim = "N"

    def follow(self, state: LightBringerState) -> None:
        """Takes the state after an action or an undo in the same turn."""
        was_buying = self.slot is not None and self.slot.row == "market"
        bought = list(Counter(state.hand) - Counter(self.state.hand))
        self.state, self.slot = state, None
        self.distance = min(self.distance, state.turn.reach)
        if not (state.turn.movement if self.arrows == "walk" else state.turn.shots):
            self.arrows, self.distance = "both", 1
        if was_buying and bought and state.can_play(bought[0]):  # so that one more 5 plays it
            self._show(Slot("hand", state.hand.index(bought[0]), bought[0]))

    def press(self, key: str) -> str | None:
        """The action or `UNDO`, if the key makes one."""
        if key == "#":
            return "end"
        if key in "ABC":
            self._set_arrows(key)
        elif key == "D":
            self._browse()
        elif self.slot:
            return self._press_on_card(key, self.slot)
        elif key == "*":
            return UNDO
        elif key == "5":
            self.arrows, self.distance = "both", 1
        else:
            return self._arrow(DIRECTION_KEYS[key])
        return None

    def offers(self) -> tuple[Bits, Bits]:
        """Where the arrows would now walk, and where they would shoot."""
        reached = bits_of(spot for spot in map(self._reached, DIRECTIONS) if spot is not None)
        return reached & self.state.own, reached & ~self.state.own

    def choices(self, can_undo: bool) -> list[str]:
        """Shots before steps, with no way preferred. # comes first in a spent turn."""
        state, slot = self.state, self.slot
        if slot:
            aims = DIRECTION_KEYS if slot.card == "beam" else ()
            return [*["5"] * self.can_use(slot), "D", *aims, "*"]
        spots = {key: self._reached(DIRECTION_KEYS[key]) for key in "68249713"}
        arrows = [key for key, spot in spots.items() if spot is not None]
        arrows.sort(key=lambda key: spots[key] in state.walks)
        useful = {
            "5": self.arrows != "both",
            "C": state.targets & ~self.offers()[1] and self.distance < state.turn.reach,
            "D": state.can_use_a_card,
            # Ending the turn is invited only after the player has done something.
            "#": can_undo and not state.is_spent,
            "*": can_undo,
        }
        return [*["#"] * state.is_spent, *arrows, *(key for key in useful if useful[key])]

    def key_towards(self, action: str) -> str:
        """The next key to press, for a legal action."""
        verb, *words = action.split()
        if verb in ("buy", "play"):
            row = "market" if verb == "buy" else "hand"
            if not self.slot or (self.slot.row, self.slot.card) != (row, words[0]):
                return "D"
            return "5" if words[1:] in ([], [self.aim]) else _ARROWS[words[1]]
        if verb == "end":
            return "#"
        if self.slot:
            return "*"
        cell, (x, y) = parse_cell(words[0]), cell_of(self.state.spot)
        assert cell is not None
        for key, direction in DIRECTION_KEYS.items():
            if self._reached(direction) == spot_at(*cell):
                return key
        return "C" if max(abs(cell[0] - x), abs(cell[1] - y)) > 1 else "5"

    def can_use(self, slot: Slot) -> bool:
        return (self.state.can_buy if slot.row == "market" else self.state.can_play)(slot.card)

    def view(self) -> ControlsView:
        card: SlotView | None = None
        if self.slot:
            row, place, name = self.slot
            card = {"row": row, "place": place, "name": name, "play": self.play_of(name)}
        return {"arrows": self.arrows, "distance": self.distance, "card": card}

    def play_of(self, card: str) -> str:
        return f"play beam {self.aim}" if card == "beam" else f"play {card}"

    @property
    def way_out(self) -> str | None:
        """The key that frees the arrows, if a card or a lock is holding them."""
        return "*" if self.slot else "5" if self._lock else None

    @property
    def _lock(self) -> str | None:
        """The key that has left the arrows only one thing to do."""
        return {("walk", 1): "A", ("shoot", 1): "B"}.get((self.arrows, self.distance))

    def _set_arrows(self, key: str) -> None:
        if key == self._lock and not self.slot:
            self.arrows = "both"
            return
        further = key == "C" and RANGE <= self.distance < self.state.turn.reach
        self.distance = self.distance + 1 if further else RANGE if key == "C" else 1
        self.arrows = "walk" if key == "A" else "shoot"
        self.slot = None

    def _reached(self, direction: str) -> Spot | None:
        """The cell that an arrow would walk to or shoot, if any."""
        state = self.state
        ray = state.arena.rays(state.spot)[direction]
        steps = [stop.spot for stop in ray[:1] if stop.spot in state.walks]
        shots = [stop.spot for stop in ray if stop.bit & state.targets]
        aimed = [stop.spot for stop in ray[self.distance - 1 :][:1] if stop.spot in shots]
        if self.arrows == "walk":
            spots = steps
        elif self.arrows == "shoot" and self.distance == 1:
            spots = aimed
        else:  # one press does what can be done that way, which saves changing the range
            spots = aimed + steps + shots
        return spots[0] if spots else None

    def _arrow(self, direction: str) -> str:
        if (spot := self._reached(direction)) is not None:
            return f"{'walk' if spot in self.state.walks else 'shoot'} {name_of(spot)}"
        # The rules will refuse what follows, and say why.
        (x, y), (dx, dy) = cell_of(self.state.spot), DIRECTIONS[direction]
        cell = x + dx * self.distance, y + dy * self.distance
        if not self.state.arena.holds(cell):
            raise Refused(OUTSIDE)
        own = self.state.own >> spot_at(*cell) & 1
        verb = self.arrows if self.arrows != "both" else "walk" if own else "shoot"
        return f"{verb} {cell_name(cell)}"

    def _browse(self) -> None:
        if not self.state.can_use_a_card:
            raise Refused(why_no_card(self.state))
        cards = [Slot("hand", *entry) for entry in enumerate(self.state.hand)]
        cards += [Slot("market", *entry) for entry in enumerate(self.state.market)]
        slots = [None, *sorted(cards, key=lambda slot: not self.can_use(slot))]
        self._show(slots[(slots.index(self.slot) + 1) % len(slots)])

    def _show(self, slot: Slot | None) -> None:
        state, self.slot = self.state, slot
        if slot and slot.card == "beam":
            # It starts where it would light most, which is often all the aiming it needs.
            self.aim = max(
                DIRECTIONS,
                key=lambda way: (state.arena.beam(state.spot, way) & ~state.own).bit_count(),
            )

    def _press_on_card(self, key: str, slot: Slot) -> str | None:
        if key == "5":
            return f"buy {slot.card}" if slot.row == "market" else self.play_of(slot.card)
        if key == "*":
            self.slot = None
        elif slot.card == "beam":
            self.aim = DIRECTION_KEYS[key]
        else:
            raise Refused(say("Press 5 for this card, D for the next, or * to put the cards away."))
        return None
