"""The castle board: four columns of creatures, and the pile that feeds them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

COLUMNS = 4
TOP_ROW = 4


class Creature(NamedTuple):
    # Its place in the order dealt, which tells two equal cards apart.
    number: int
    card: str
    # The objects not yet covered.
    needs: str
    row: int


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
    def movable(self) -> list[int]:
        """The columns that a shadow can raise, counted from 1."""
        return [n for n, column in enumerate(self.columns, 1) if column and column[0].row < TOP_ROW]

    def advance(self, number: int) -> "Castle":
        columns = list(self.columns)
        columns[number - 1] = tuple(c._replace(row=c.row + 1) for c in columns[number - 1])
        return replace(self, columns=tuple(columns))

    def settle(self, held: Collection[str]) -> "Castle":
        """Covers the `held` objects, clears finished cards, closes gaps and deals, until still."""
        columns, pile, gone = list(self.columns), list(self.pile), list(self.vanquished)
        while True:
            for index, column in enumerate(columns):
                covered = [_cover(creature, held) for creature in column]
                gone += [creature for creature in covered if not creature.needs]
                columns[index] = _close_up([creature for creature in covered if creature.needs])
            free = [i for i, col in enumerate(columns) if not col or col[-1].row > self.entry_row]
            if not (pile and free):
                return Castle(self.entry_row, tuple(pile), tuple(columns), tuple(gone))
            card = pile.pop(0)
            number = len(gone) + sum(map(len, columns))
            columns[free[0]] += (Creature(number, card, card, self.entry_row),)


def _cover(creature: Creature, held: Collection[str]) -> Creature:
    needs = "".join([letter for letter in creature.needs if letter not in held])
    return creature if needs == creature.needs else creature._replace(needs=needs)


def _close_up(column: list[Creature]) -> Column:
    return tuple(
        creature if creature.row == (row := column[0].row - behind) else creature._replace(row=row)
        for behind, creature in enumerate(column)
    )
