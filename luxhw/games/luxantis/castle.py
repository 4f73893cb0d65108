"""The creature cards, and the castle board: four columns of them, fed by a pile.

A card is the letters of its objects, in alphabetical order.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from string import ascii_uppercase
from typing import NamedTuple

from luxhw.api import Message, say

MAX_NEEDS = 4
CARDS_PER_SIZE = 9
DECK_SIZE = MAX_NEEDS * CARDS_PER_SIZE
# The part of the deck that each difficulty draws from, and the row at which creatures enter.
DIFFICULTIES: dict[str, tuple[slice, int]] = {
    "easy": (slice(DECK_SIZE // 2), 1),
    "normal": (slice(None), 1),
    "hard": (slice(DECK_SIZE // 2, None), 1),
    "harder": (slice(DECK_SIZE // 2, None), 2),
}

# Each object's name alone, and with its article for use in a sentence.
_OBJECTS = {
    "A": (say("key"), say("the key")),
    "B": (say("lantern"), say("the lantern")),
    "C": (say("crown"), say("the crown")),
    "D": (say("feather"), say("the feather")),
    "E": (say("potion"), say("the potion")),
    "F": (say("ring"), say("the ring")),
    "G": (say("wand"), say("the wand")),
    "H": (say("book"), say("the book")),
    "I": (say("crystal"), say("the crystal")),
    "J": (say("bell"), say("the bell")),
    "K": (say("shield"), say("the shield")),
    "L": (say("harp"), say("the harp")),
}
OBJECT_NAMES = {letter: name for letter, (name, _) in _OBJECTS.items()}
# Two for each size of card: the bigger the creature, the more objects it takes.
CREATURE_NAMES = {
    "bat": say("Bat"),
    "moth": say("Moth"),
    "spider": say("Spider"),
    "toad": say("Toad"),
    "owl": say("Owl"),
    "snake": say("Snake"),
    "wolf": say("Wolf"),
    "troll": say("Troll"),
}
CREATURES = tuple(CREATURE_NAMES)

# Every object is on seven or eight cards, and every creature on four or five.
DECK = (
    *("A", "C", "D", "F", "G", "H", "I", "K", "L"),
    *("AC", "AF", "BE", "BJ", "CG", "DI", "DL", "EJ", "HK"),
    *("ABC", "BEJ", "BIL", "DFJ", "DKL", "EFH", "EHK", "GIL", "GJK"),
    *("ADGJ", "AFIK", "AHJL", "AIJK", "BCDH", "BEFG", "CDKL", "CEFL", "CGHI"),
)


def creature_of(card: str) -> str:
    """Follows from the letters alone, since a record holds nothing else."""
    return CREATURES[2 * (len(card) - 1) + sum(map(ascii_uppercase.index, card)) % 2]


def object_name(letter: str, article: bool = False) -> Message:
    if letter not in _OBJECTS:
        return say("object {letter}", letter=letter)
    return _OBJECTS[letter][article]


def deck_for(objects: Iterable[str]) -> tuple[str, ...]:
    """36 cards for a forest with these objects' letters, the smallest cards first."""
    letters = "".join(sorted(objects))
    return DECK if letters == "".join(OBJECT_NAMES) else _build(letters)


@lru_cache(maxsize=4)
def _build(letters: str) -> tuple[str, ...]:
    """Uses the objects evenly, and keeps apart those that have already shared a card."""
    used: Counter[str] = Counter()
    met: Counter[tuple[str, ...]] = Counter()
    cards: list[str] = []

    def staleness(card: str) -> tuple[int, int, int]:
        pairs = sum(met[pair] for pair in combinations(card, 2))
        return sum(used[letter] for letter in card), cards.count(card), pairs

    for size in range(1, MAX_NEEDS + 1):
        for _ in range(CARDS_PER_SIZE):
            # The eight least used leave choice enough, and keep the search short.
            rested = sorted(sorted(letters, key=used.__getitem__)[:8])
            card = min(map("".join, combinations(rested, min(size, len(letters)))), key=staleness)
            cards.append(card)
            used.update(card)
            met.update(combinations(card, 2))
    return tuple(cards)


COLUMNS = 4
TOP_ROW = 4


class Creature(NamedTuple):
    # Its place in the order dealt, which tells two equal cards apart.
    number: int
    card: str
    # The objects not yet covered.
    needs: str
    row: int

    @property
    def kind(self) -> str:
        return creature_of(self.card)


Column = tuple[Creature, ...]


@dataclass(frozen=True)
class Castle:
    entry_row: int
    pile: tuple[str, ...]
    # Each from its front card back.
    columns: tuple[Column, ...] = ((),) * COLUMNS
    # In the order in which they left.
    vanquished: tuple[Creature, ...] = ()

    @property
    def creatures(self) -> list[Creature]:
        return [creature for column in self.columns for creature in column]

    @property
    def needs(self) -> set[str]:
        return {letter for creature in self.creatures for letter in creature.needs}

    @property
    def leaders(self) -> list[Creature]:
        """The creatures nearest the castle: of those, the ones that need least."""
        ranks = {creature: (-creature.row, len(creature.needs)) for creature in self.creatures}
        first = min(ranks.values(), default=None)
        return [creature for creature, rank in ranks.items() if rank == first]

    @property
    def most_wanted(self) -> set[str]:
        return {letter for creature in self.leaders for letter in creature.needs}

    @property
    def movable(self) -> list[int]:
        """The columns that a shadow can raise, counted from 1."""
        return [n for n, column in enumerate(self.columns, 1) if column and column[0].row < TOP_ROW]

    @property
    def lamps(self) -> int:
        """The free rows ahead of all creatures."""
        return sum(TOP_ROW - column[0].row for column in self.columns if column)

    @property
    def is_at_stake(self) -> bool:
        """Whether the next shadow would take the castle."""
        return any(self.columns) and not self.lamps

    def column_of(self, creature: Creature) -> int:
        return next(n for n, column in enumerate(self.columns, 1) if creature in column)

    def wanting(self, letter: str) -> list[Creature]:
        return [creature for creature in self.creatures if letter in creature.needs]

    def picture(self) -> str:
        lines = []
        for row in range(TOP_ROW, 0, -1):
            cards = [{c.row: c.needs for c in col}.get(row, "-") for col in self.columns]
            lines.append(f"Row {row}:  " + " ".join(card.ljust(4) for card in cards).rstrip())
        return "\n".join([*lines, f"Pile: {len(self.pile)}. Vanquished: {len(self.vanquished)}."])

    def advance(self, number: int) -> "Castle":
        columns = list(self.columns)
        columns[number - 1] = tuple(c._replace(row=c.row + 1) for c in columns[number - 1])
        return replace(self, columns=tuple(columns))

    def settle(self, held: Collection[str]) -> "Castle":
        """Repeats until nothing changes: cover the `held` objects, clear, close gaps, deal."""
        columns, pile, gone = list(self.columns), list(self.pile), list(self.vanquished)
        while True:
            for index, column in enumerate(columns):
                covered = [_cover(creature, held) for creature in column]
                gone += [creature for creature in covered if not creature.needs]
                left = [creature for creature in covered if creature.needs]
                columns[index] = tuple(c._replace(row=left[0].row - n) for n, c in enumerate(left))
            free = [i for i, col in enumerate(columns) if not col or col[-1].row > self.entry_row]
            if not (pile and free):
                return Castle(self.entry_row, tuple(pile), tuple(columns), tuple(gone))
            card = pile.pop(0)
            number = len(gone) + sum(map(len, columns))
            columns[free[0]] += (Creature(number, card, card, self.entry_row),)


def _cover(creature: Creature, held: Collection[str]) -> Creature:
    return creature._replace(needs="".join(n for n in creature.needs if n not in held))
