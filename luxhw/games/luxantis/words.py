"""What the page says of a game, in sentences that can be read aloud."""

from collections.abc import Callable

from luxhw.api import Message, all_of, say, say_count, sentences
from luxhw.games.luxantis.castle import TOP_ROW, Creature, creature_of, object_name
from luxhw.games.luxantis.rules import LuxantisState

Namer = Callable[[int], Message]

VORTEX = say("The vortex! Remember where the red lights are.")
THINKING = say("{name} is thinking.")
ROLLED = {
    "red": say("{name} rolled red."),
    "blue": say("{name} rolled blue."),
    "black": say("{name} rolled black."),
    "shadow": say("{name} rolled the shadow."),
}
PROMPTS = {
    "opening": say("Here comes the vortex."),
    "vortex": say("Here comes the vortex."),
    "move": say("{name}, walk up to five steps towards a glowing object."),
    "roll": say("{name} is about to roll."),
    "step": say("{name}, a firefly gives you one step, if you want it."),
    "advance": say("{name}, choose which column of creatures moves up."),
    "won": say("Every creature is vanquished. You have saved the castle!"),
    "lost": say("The shadows have reached the castle. Try again!"),
}
# Each creature has sentences of its own, because other languages give it a gender.
NEWS = {
    "bat": (say("The bat is vanquished!"), say("The bat wants {objects}!")),
    "moth": (say("The moth is vanquished!"), say("The moth wants {objects}!")),
    "spider": (say("The spider is vanquished!"), say("The spider wants {objects}!")),
    "toad": (say("The toad is vanquished!"), say("The toad wants {objects}!")),
    "owl": (say("The owl is vanquished!"), say("The owl wants {objects}!")),
    "snake": (say("The snake is vanquished!"), say("The snake wants {objects}!")),
    "wolf": (say("The wolf is vanquished!"), say("The wolf wants {objects}!")),
    "troll": (say("The troll is vanquished!"), say("The troll wants {objects}!")),
}


def caught(before: LuxantisState, after: LuxantisState) -> list[int]:
    """The seats that a roll or a vortex sent home."""
    pairs = zip(before.figures, after.figures, strict=True)
    return [seat for seat, (was, now) in enumerate(pairs, 1) if was != now]


def beaten(before: LuxantisState, after: LuxantisState) -> tuple[Creature, ...]:
    return after.castle.vanquished[len(before.castle.vanquished) :]


def newcomers(before: LuxantisState, after: LuxantisState) -> list[Creature]:
    known = {creature.number for creature in before.castle.creatures}
    return [creature for creature in after.castle.creatures if creature.number not in known]


def event(before: LuxantisState, action: str, after: LuxantisState, name: Namer) -> Message:
    who, (verb, _, rest) = name(before.seat), action.partition(" ")
    if verb == "stay":
        return say("{name} stayed put.", name=who)
    if before.phase == "opening":
        return say("The vortex hid the lights.")
    if verb == "vortex":
        return sentences(say("The vortex moved the lights."), catch(before, after, name))
    if verb == "roll":
        rolled = ROLLED[rest].filled(name=who)
        if rest == "red":
            return sentences(rolled, catch(before, after, name))
        if after.phase == "lost":
            return sentences(rolled, say("No column can hold."))
        return sentences(rolled, _on_blue(after, name)) if rest == "blue" else rolled
    if verb == "advance":
        told = [say("Column {column} moved up.", column=rest)]
        if any(creature.row == TOP_ROW for creature in after.castle.columns[int(rest) - 1]):
            told.append(say("It stands at the castle gate!"))
    elif letter := after.forest.letters.get(after.figures[before.seat - 1]):
        told = [say("{name} reached {object}.", name=who, object=object_name(letter, article=True))]
    elif rest == "clearing":
        told = [say("{name} went to the clearing.", name=who)]
    elif before.phase == "step":
        told = [say("{name} followed a firefly.", name=who)]
    else:
        told = [say("{name} moved.", name=who)]
    return sentences(*told, castle_news(before, after))


def pawn_event(before: LuxantisState, action: str, after: LuxantisState, name: Namer) -> Message:
    """The board cannot know whom a roll has caught, or whose pawn has found an object."""
    who, (verb, _, rest) = name(before.seat), action.partition(" ")
    if verb == "find":
        return sentences(found(rest), castle_news(before, after))
    if verb == "moved" or after.phase == "won":
        return say("{name} moved.", name=who)
    if verb == "roll" and after.phase != "lost":
        return ROLLED[rest].filled(name=who)
    if before.phase == "vortex":
        return say("The vortex moved the lights.")
    return event(before, action, after, name)


def found(letter: str) -> Message:
    return say("You have found {object}!", object=object_name(letter, article=True))


def vanquished(creature: Creature) -> Message:
    return NEWS[creature.kind][0]


def wants(card: str, letters: str) -> Message:
    objects = all_of(object_name(letter, article=True) for letter in letters)
    return NEWS[creature_of(card)][1].filled(objects=objects)


def castle_news(before: LuxantisState, after: LuxantisState) -> Message:
    wishes = (wants(creature.card, creature.needs) for creature in newcomers(before, after))
    return sentences(*map(vanquished, beaten(before, after)), *wishes)


def _on_blue(state: LuxantisState, name: Namer) -> Message:
    if not (seats := state.steppers):
        return say("Nobody stood on blue.")
    names = all_of(map(name, seats))
    return say_count("{names} stood on blue.", "{names} stood on blue.", len(seats), names=names)


def catch(before: LuxantisState, after: LuxantisState, name: Namer) -> Message:
    if not (seats := caught(before, after)):
        return say("The ghost lights caught nobody.")
    return say("The ghost lights caught {names}.", names=all_of(map(name, seats)))
