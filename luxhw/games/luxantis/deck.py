"""The creature cards. A card is the letters of its objects, in alphabetical order."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations
from string import ascii_uppercase

MAX_NEEDS = 4
CARDS_PER_SIZE = 9
DECK_SIZE = MAX_NEEDS * CARDS_PER_SIZE

OBJECT_NAMES = {
    "A": "key",
    "B": "lantern",
    "C": "crown",
    "D": "feather",
    "E": "potion",
    "F": "ring",
    "G": "wand",
    "H": "book",
    "I": "crystal",
    "J": "bell",
    "K": "shield",
    "L": "harp",
}
# Two for each size of card: the bigger the creature, the more objects it takes.
CREATURES = ("bat", "moth", "spider", "toad", "owl", "snake", "wolf", "troll")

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


def object_name(letter: str) -> str:
    return OBJECT_NAMES.get(letter, f"object {letter}")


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
