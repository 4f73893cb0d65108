"""What the board says aloud. No line tells of a light before everyone has seen it."""

from luxhw.api import Message, key_name, say, say_count
from luxhw.games.luxantis import words
from luxhw.games.luxantis.castle import COLUMNS, DECK, OBJECT_NAMES, TOP_ROW, Creature
from luxhw.games.luxantis.trail import HEADINGS
from luxhw.games.luxantis.words import NEWS, PROMPTS, ROLLED, VORTEX

# By the phase. A move begins with the engine's own line.
CALLS = {
    "step": say("{name}, you may take one step."),
    "advance": say("{name}, choose a side."),
    "won": PROMPTS["won"],
    "lost": PROMPTS["lost"],
}
ADVICE = {
    "move": say("Walk up to five steps, towards a glowing light."),
    "step": say("To stop where you are, walk into a hedge twice."),
    "advance": say("One green lamp must go out. Press the button on its side."),
}
REMINDER = say("{name}, your turn. Each button is a step.")
STOP_WITH = {key: say("To stop here, press {key}.", key=key_name(key)) for key in HEADINGS}
TO_WIN = say("To win, fetch the orange objects until every creature is gone.")
TO_LOSE = say("The green lamps round the edge guard the castle. Each shadow puts one out.")
LAST_LAMP = say("With no lamp left, a shadow takes the castle.")
REPEAT = say("Here are the last lights once more. They only remind you.")
MARCH = say("Shadow creatures march on the castle!")
SHOWN = {
    "black": VORTEX,
    "red": say("Ghost lights! Who stands on red?"),
    "blue": say("Fireflies! Who stands on blue?"),
}
CAUGHT = say("{name}, go back to the clearing!")
SEVERAL_CAUGHT = say("Everyone on red goes back to the clearing!")
VORTEX_CAUGHT = say("The vortex moved the lights. Whoever is now on red goes back!")
_FOUND = say("You have found an object!")
NEWCOMER = say("Here comes a new creature!")
# The cards that have a line: the usual deck, and the lesson's.
_CARDS = sorted({*DECK, *OBJECT_NAMES})

# With pawns.
PAWN_ADVICE = {
    "move": say("Move your pawn up to five steps, towards an orange light. Then press."),
    "roll": say("On an orange light? Press again!"),
    "advance": ADVICE["advance"],
}
PAWN_REMINDER = say("{name}, move your pawn up to five steps, then press a button.")
NEXT_SIDE = say("Press again for the next side.")
GATHER = say("Put your pawns in the clearing, in the middle.")
WATCHING = say("Press a button when everyone is watching.")
PICK_OBJECT, NO_FIND = say("Press when your pawn lights up."), say("Nothing found")
UNDO_FIND, UNDO_SHADOW = say("Press now to undo that find."), say("Press to undo the shadow.")
# A find may come from a firefly's step, before the move of whoever is next.
NOW_ROLL = say("If you have moved, press to roll. To undo that find, press, and then press again.")
LAST_PRESS = say("That was the last creature! Press to light up the forest.")


def found(letter: str) -> Message:
    """Lines are recorded ahead, so an object of an owner's own map goes unnamed."""
    return words.found(letter) if letter in OBJECT_NAMES else _FOUND


def wants(creature: Creature) -> Message:
    """The whole card, even if a hero already stands on one of its objects."""
    return words.wants(creature.card, creature.card) if creature.card in _CARDS else NEWCOMER


def lamps_left(count: int) -> Message:
    if not count:
        return say("No green lamp is left! The next shadow takes the castle.")
    return say_count("One green lamp is left.", "{count} green lamps are left.", count)


def creatures_left(count: int) -> Message:
    return say_count("One creature is left.", "{count} creatures are left.", count)


_SHARED = (
    *CALLS.values(),
    *ROLLED.values(),
    *(vanquished for vanquished, _ in NEWS.values()),
    *(words.wants(card, card) for card in _CARDS),
    *map(words.found, OBJECT_NAMES),
    *map(lamps_left, range(COLUMNS * (TOP_ROW - 1))),
    *map(creatures_left, range(1, 9)),
    *(TO_WIN, TO_LOSE, LAST_LAMP, REPEAT, SEVERAL_CAUGHT, VORTEX_CAUGHT, VORTEX, _FOUND, NEWCOMER),
)
GUIDED = (*_SHARED, *ADVICE.values(), *SHOWN.values(), *STOP_WITH.values(), MARCH, CAUGHT, REMINDER)
# By the button whose lights show.
CLASSIC = {
    None: say("Roll the die, and press the button of its colour."),
    "black": VORTEX,
    "red": SEVERAL_CAUGHT,
    "blue": say("Everyone on blue may take one step."),
}
PAWNS = (
    *_SHARED,
    *PAWN_ADVICE.values(),
    *OBJECT_NAMES.values(),
    *(CLASSIC["blue"], GATHER, PICK_OBJECT, NO_FIND, NOW_ROLL, LAST_PRESS),
    *(PAWN_REMINDER, NEXT_SIDE, UNDO_FIND, UNDO_SHADOW),
)
