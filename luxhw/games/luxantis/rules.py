"""The rules: a valid set-up, which actions are legal, and what each one does."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self, TypedDict

from pydantic import model_validator

from luxhw.api import CHANCE, Actor, Json, Refused, Setup, State, cell_name, parse_cell, say
from luxhw.games.luxantis.castle import COLUMNS, DECK_SIZE, MAX_NEEDS, TOP_ROW, Castle
from luxhw.games.luxantis.forest import CLEARING, MOVE_STEPS, Forest, Place
from luxhw.games.luxantis.pattern import Pattern
from luxhw.games.luxantis.settings import FACES

MAX_PLAYERS = 4
# Twice the largest matrix. A record need not fit the lights, but replay must stay quick.
MAX_RECORD_SIDE = 64


class LuxantisSetup(Setup):
    players: int
    map: list[str]
    deck: list[str]
    entry_row: int

    @model_validator(mode="after")
    def _playable(self) -> Self:
        if not 1 <= self.players <= MAX_PLAYERS:
            raise ValueError(f"Luxantis is for 1 to {MAX_PLAYERS} players.")
        if len({len(row) for row in self.map}) != 1:
            raise ValueError("The map needs rows, all of the same length.")
        if max(len(self.map), len(self.map[0])) > MAX_RECORD_SIDE:
            raise ValueError(f"A map has at most {MAX_RECORD_SIDE} rows and columns.")
        forest = Forest(self.map)
        if not forest.clearing:
            raise ValueError("The map has no clearing. Mark it with o.")
        for cell, message in forest.flaws():
            raise ValueError(f"At {cell_name(cell)} on the map, {message}")
        if self.entry_row not in (1, 2):
            raise ValueError("Creatures enter at row 1 or row 2.")
        if not 1 <= len(self.deck) <= DECK_SIZE:
            raise ValueError(f"The deck needs 1 to {DECK_SIZE} cards.")
        for number, card in enumerate(self.deck, 1):
            if not 1 <= len(card) <= MAX_NEEDS or len(set(card)) < len(card):
                raise ValueError(f"Card {number} must show 1 to {MAX_NEEDS} different objects.")
            if strange := sorted(set(card) - set(forest.objects)):
                raise ValueError(f"Card {number} shows {strange[0]!r}, which is not on the map.")
        return self


# What is due. "opening" is the first vortex, and "step" a blue step.
Phase = Literal["opening", "move", "roll", "vortex", "step", "advance", "won", "lost"]
# What a hidden card looks like to a computer player.
FACE_DOWN = "?"


class Tally(TypedDict):
    figures: list[str]
    pile: int
    vanquished: int


class CardSummary(TypedDict):
    row: int
    # The letters of the objects not yet covered.
    needs: str


class LuxantisSummary(Tally):
    # Four columns, front card first.
    castle: list[list[CardSummary]]


def place_name(place: Place) -> str:
    return "clearing" if place == CLEARING else cell_name(place)


def move_to(place: Place) -> str:
    return f"move {place_name(place)}"


@dataclass(frozen=True)
class LuxantisState(State):
    """A game of Luxantis at one moment."""

    forest: Forest
    castle: Castle
    figures: tuple[Place, ...]
    red: Pattern = frozenset()
    phase: Phase = "opening"
    # Whose turn it is: the seat that moves, and then rolls.
    roller: int = 1
    # The seats still to decide on a blue step, in order.
    steppers: tuple[int, ...] = ()

    @classmethod
    def start(cls, data: Json) -> Self:
        setup = LuxantisSetup.model_validate(data)
        castle = Castle(setup.entry_row, tuple("".join(sorted(card)) for card in setup.deck))
        return cls(Forest(setup.map), castle.settle(()), (CLEARING,) * setup.players)

    @property
    def to_act(self) -> Actor:
        if self.phase in ("move", "step", "advance"):
            return self.seat
        return None if self.phase in ("won", "lost") else CHANCE

    @property
    def seat(self) -> int:
        """Who decides now; while chance is due, whose turn it is."""
        return self.steppers[0] if self.phase == "step" else self.roller

    @property
    def winners(self) -> tuple[int, ...] | None:
        if self.phase == "won":
            return tuple(range(1, len(self.figures) + 1))
        return () if self.phase == "lost" else None

    @property
    def steps(self) -> int:
        """How far the seat's figure may go now."""
        return {"move": MOVE_STEPS, "step": 1}.get(self.phase, 0)

    @cached_property
    def ways(self) -> dict[Place, Place]:
        """Where the seat's figure can get to, its own place first, each with the place before."""
        occupied = set(self.figures) - {CLEARING}
        return self.forest.reach(self.figures[self.seat - 1], self.steps, occupied)

    def legal(self) -> list[str]:
        if self.phase == "advance":
            return [f"advance {column}" for column in self.castle.movable]
        return ["stay", *map(move_to, list(self.ways)[1:])] if self.steps else []

    def apply(self, action: str) -> Self:
        match self.phase, action.split(" "):
            case "opening" | "vortex", ["vortex", *cells]:
                return self._vortex(cells)
            case "opening" | "vortex", _:
                raise Refused(say("A vortex is due: vortex, then its red cells."))
            case "move" | "step", ["stay"]:
                return self._walked()
            case "move" | "step", ["move", goal]:
                return self._move(self._goal(goal))
            case "move" | "step", _:
                raise Refused(say("Player {seat} must now move or stay.", seat=self.seat))
            case "roll", ["roll", face] if face in FACES:
                return self._roll(face)
            case "roll", _:
                raise Refused(say("The die is due: roll red, blue, black or shadow."))
            case "advance", ["advance", column]:
                return self._advance(column)
            case "advance", _:
                raise Refused(say("Player {seat} must choose a column to advance.", seat=self.seat))
        raise Refused(say("The game is over."))

    def _vortex(self, names: list[str]) -> Self:
        red = set()
        for name in names:
            cell = parse_cell(name)
            if cell is None:
                raise Refused(say("Write a vortex's cells as x,y, with one space between them."))
            if not self.forest.is_path(cell):
                raise Refused(say("Only paths can be red, and {cell} is no path.", cell=name))
            if cell in red:
                raise Refused(say("The vortex names {cell} twice.", cell=name))
            red.add(cell)
        if self.phase == "opening":
            return replace(self, red=frozenset(red), phase="move")
        return replace(self, red=frozenset(red))._catch()

    def _goal(self, name: str) -> Place:
        """The place of that name, if the seat's figure may end there."""
        goal = CLEARING if name == "clearing" else parse_cell(name)
        if goal is None:
            raise Refused(say("A move ends on a cell, written x,y, or in the clearing."))
        if goal != CLEARING:
            if goal not in self.forest.symbols:
                raise Refused(say("That is outside the forest."))
            if self.forest.place(goal) is None:
                raise Refused(say("A hedge grows there."))
            if self.forest.place(goal) == CLEARING:
                raise Refused(say('The clearing is one space: write "move clearing".'))
        start = self.figures[self.seat - 1]
        if goal == start:
            raise Refused(say("The figure is already there. To stay, choose stay."))
        if goal in self.ways:
            return goal
        if goal != CLEARING and goal in self.figures:
            raise Refused(say("Another figure stands there."))
        if goal in self.forest.reach(start, self.steps):
            raise Refused(say("Another figure is in the way."))
        if self.steps == 1:
            raise Refused(say("A firefly gives just one step."))
        raise Refused(say("That is more than {count} steps away.", count=self.steps))

    def _with_figure_on(self, place: Place) -> Self:
        figures = list(self.figures)
        figures[self.seat - 1] = place
        return replace(self, figures=tuple(figures))

    def _move(self, goal: Place) -> Self:
        moved = self._with_figure_on(goal)
        # Only a figure that has come onto an object can change the castle.
        if goal in self.forest.letters:
            moved = moved._settle(self.castle)
        return moved._walked() if moved.castle.creatures else replace(moved, phase="won")

    def _walked(self) -> Self:
        if self.phase == "move":
            return replace(self, phase="roll")
        return self._offer_steps(self.steppers[1:])

    def _roll(self, face: str) -> Self:
        if face == "red":
            return self._catch()
        if face == "black":
            return replace(self, phase="vortex")
        if face == "shadow":
            return replace(self, phase="advance" if self.castle.movable else "lost")
        seats = [*range(self.roller, len(self.figures) + 1), *range(1, self.roller)]
        return self._offer_steps(tuple(s for s in seats if self._is_blue(self.figures[s - 1])))

    def _is_blue(self, place: Place) -> bool:
        return self.forest.is_path(place) and place not in self.red

    def _offer_steps(self, seats: tuple[int, ...]) -> Self:
        return replace(self, phase="step", steppers=seats) if seats else self._next_turn()

    def _catch(self) -> Self:
        figures = tuple(CLEARING if place in self.red else place for place in self.figures)
        return replace(self, figures=figures)._next_turn()

    def _advance(self, name: str) -> Self:
        if name not in map(str, range(1, COLUMNS + 1)):
            raise Refused(say("The castle board has columns 1 to {last}.", last=COLUMNS))
        if not self.castle.columns[int(name) - 1]:
            raise Refused(say("No creature stands in that column."))
        if int(name) not in self.castle.movable:
            raise Refused(say("That column has reached row {row}. Choose another.", row=TOP_ROW))
        return self._settle(self.castle.advance(int(name)))._next_turn()

    def _settle(self, castle: Castle) -> Self:
        letters = self.forest.letters
        held = {letters[place] for place in self.figures if place in letters}
        return replace(self, castle=castle.settle(held))

    def _next_turn(self) -> Self:
        return replace(self, phase="move", steppers=(), roller=self.roller % len(self.figures) + 1)

    def summary(self) -> LuxantisSummary:
        return {
            "figures": [place_name(place) for place in self.figures],
            "castle": [
                [{"row": creature.row, "needs": creature.needs} for creature in column]
                for column in self.castle.columns
            ],
            "pile": len(self.castle.pile),
            "vanquished": len(self.castle.vanquished),
        }

    def picture(self) -> str:
        marks = self.forest.symbols | {place: str(s) for s, place in enumerate(self.figures, 1)}
        lines = [
            " ".join(marks[x, y] for x in range(self.forest.width))
            for y in range(self.forest.height)
        ]
        home = [str(seat) for seat, place in enumerate(self.figures, 1) if place == CLEARING]
        lines += ["", f"In the clearing: {', '.join(home) or 'nobody'}", ""]
        return "\n".join([*lines, self.castle.picture()])

    def masked(self) -> Self:
        pile = (FACE_DOWN,) * len(self.castle.pile)
        return replace(self, red=frozenset(), castle=replace(self.castle, pile=pile))

    def sight(self, action: str) -> Pattern | None:
        """Blue shows the red cells too: they are the paths that stay dark."""
        shown = action in ("roll red", "roll blue") or action.startswith("vortex")
        return self.red if shown else None


@dataclass(frozen=True)
class PawnsState(LuxantisState):
    """A game with real pawns, which the board cannot see. The players tell it what they find.

    A figure is on the object that it found last turn, and otherwise counts as in the clearing.
    So the shared rules cover new cards for it, and leave red and blue rolls to the players.
    """

    # Whether the seat has found an object in this turn.
    has_found: bool = False

    def legal(self) -> list[str]:
        if self.phase != "move":
            return super().legal()
        return ["moved", *(f"find {letter}" for letter in sorted(self.castle.needs))]

    def apply(self, action: str) -> Self:
        match self.phase, action.split(" "):
            case "move", ["moved"]:
                state = self if self.has_found else self._with_figure_on(CLEARING)
                return replace(state, phase="roll", has_found=False)
            case "move", ["find", letter] if letter in self.castle.needs:
                state = self._with_figure_on(self.forest.objects[letter])
                return replace(state, has_found=True)._settle(self.castle)
            case "move", ["find", _]:
                raise Refused(say("No creature wants that object now."))
            case "move", _:
                raise Refused(say("Move a pawn. Then give moved, or find and an object's letter."))
            # Only now, so that even the last find can be taken back.
            case "roll", ["roll", face] if face in FACES and not self.castle.creatures:
                return replace(self, phase="won")
        return super().apply(action)

    def summary(self) -> LuxantisSummary:
        return {**super().summary(), "figures": []}

    def picture(self) -> str:
        return self.castle.picture()
