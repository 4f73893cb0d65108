"""The adventure as the menu, the store and the commands know it."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import Any

from luxhw import api
from luxhw.api import Context, Game, Json, Option, Rule, Seating, Topic, Variant, say
from luxhw.games.luxantis.adventure import chance, words
from luxhw.games.luxantis.adventure.bots import AdventureBot
from luxhw.games.luxantis.adventure.chapters import CHAPTERS, RULES, Progress
from luxhw.games.luxantis.adventure.pictures import PICTURES
from luxhw.games.luxantis.adventure.rules import AdventurePawnsState, AdventureSetup, AdventureState
from luxhw.games.luxantis.castle import CARDS_PER_SIZE, deck_for
from luxhw.games.luxantis.maps import forest_for
from luxhw.games.luxantis.settings import FACES
from luxhw.games.luxantis.view import page_view

_VARIANTS = [Variant(f"chapter-{n}", c.title, PICTURES[n]) for n, c in enumerate(CHAPTERS, 1)]


class Adventure(Game[AdventureState]):
    """One story for both ways to play. The plain games lend it their words and their undo."""

    id = "adventure"
    game = "luxantis"
    cooperative = True
    title = say("Luxantis adventure")
    icon = PICTURES[1]
    blurb = say("Win back the stolen stars, in twelve chapters. With pawns, or guided.")
    cover = ("creature-wolf", "hero-2", "object-B")
    min_side = 16
    # The menu asks who plays before it asks about pawns, and nobody would move a computer's pawn.
    computers = False

    def __init__(self, guided: Game[Any], pawns: Game[Any]) -> None:
        self._guided, self._pawns = guided, pawns
        self.players, self.credit = guided.players, guided.credit

    def _plain(self, state: AdventureState) -> Game[Any]:
        return self._pawns if isinstance(state, AdventurePawnsState) else self._guided

    def options(self, context: Context) -> Sequence[Option]:
        ways = [Variant(game.id, game.title, game.icon) for game in (self._pawns, self._guided)]
        chapter = [Option(words.WHICH, _VARIANTS)] if Progress.of(context).is_told else []
        return [Option(say("With pawns, or guided?"), ways), *chapter]

    def rules(self, context: Context) -> Sequence[Topic]:
        return [Topic(self.title, [Rule(words.RULES, picture="castle")])]

    def match_rules(self, context: Context, state: AdventureState) -> Sequence[Topic]:
        story = Topic(say("The story so far"), [Rule(c.line) for c in CHAPTERS[: state.chapter]])
        plain = [t for t in self._plain(state).rules(context) if t.title != say("Difficulty")]
        return [*self.rules(context), story, *plain]

    def lines(self, context: Context) -> Sequence[api.Message]:
        return [*self._guided.lines(context), *self._pawns.lines(context), *words.LINES]

    def deal(self, context: Context, seating: Seating) -> Json:
        chosen = (n for n, variant in enumerate(_VARIANTS, 1) if variant.id in seating.variants)
        number, rng = next(chosen, Progress.of(context).chapter), context.rng
        forest = chance.with_brambles(forest_for(context), RULES[number - 1].brambles, rng)
        cards, sizes, deck = deck_for(forest.objects), CHAPTERS[number - 1].cards, list[str]()
        for size, first in enumerate(range(0, len(cards), CARDS_PER_SIZE), 1):
            deck += rng.sample(cards[first:][:CARDS_PER_SIZE], sizes.count(str(size)))
        pawns = self._guided.id not in seating.variants and set(seating.players) == {"human"}
        setup = {"players": len(seating.players), "map": list(forest.rows), "entry_row": 1}
        return setup | {"deck": rng.sample(deck, len(deck)), "chapter": number, "pawns": pawns}

    def start(self, setup: Json) -> AdventureState:
        read = AdventureSetup.model_validate(setup)
        kind = AdventurePawnsState if read.pawns else AdventureState
        return replace(kind.start(setup), chapter=read.chapter)

    def chance(self, state: AdventureState, context: Context, seating: Seating) -> str:
        if state.phase != "roll":
            return chance.vortex(state, context.rng)
        rules, shadows = state.rules, CHAPTERS[state.chapter - 1].shadows
        die = rules.red_faces, 4 - rules.red_faces, rules.vortices, shadows
        return f"roll {context.rng.choices(FACES, die)[0]}"

    def bot(self, strength: api.Strength, seat: int, rng: Random) -> api.Bot[Any]:
        return AdventureBot(strength, rng)

    def table(self, context: Context, match: api.Match[Any]) -> api.Play:
        from luxhw.games.luxantis.adventure.table import GuidedAdventure, PawnsAdventure

        return (PawnsAdventure if match.setup["pawns"] else GuidedAdventure)(context, match)

    def is_final(self, before: AdventureState, action: str, after: AdventureState) -> bool:
        return self._plain(before).is_final(before, action, after)

    def view(self, state: AdventureState) -> api.View:
        chapter, pawns = CHAPTERS[state.chapter - 1], isinstance(state, AdventurePawnsState)
        told = {"number": state.chapter, "title": chapter.title, "line": chapter.line}
        return {**page_view(state), "chapter": told, "pawns": pawns}
