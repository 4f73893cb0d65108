"""Luxantis as the menu, the store and the commands know it."""

from collections.abc import Sequence
from random import Random

import click

from luxhw.api import (
    CHANCE,
    Bot,
    Context,
    Game,
    Json,
    Match,
    Message,
    Mode,
    Option,
    Play,
    Seating,
    Step,
    Strength,
    Topic,
    Variant,
    cell_name,
    say,
)
from luxhw.games.luxantis import lines, rulebook
from luxhw.games.luxantis.adventure.game import Adventure
from luxhw.games.luxantis.bots import LuxantisBot
from luxhw.games.luxantis.castle import DIFFICULTIES, deck_for
from luxhw.games.luxantis.classic import Classic
from luxhw.games.luxantis.maps import forest_for, new_forest
from luxhw.games.luxantis.pattern import next_pattern
from luxhw.games.luxantis.pictures import CASTLE_ICON, PICTURES
from luxhw.games.luxantis.rules import MAX_PLAYERS, LuxantisState, PawnsState
from luxhw.games.luxantis.settings import Settings
from luxhw.games.luxantis.view import LuxantisView, page_view

CARDS_IN_PLAY = 8
MIN_SIDE = 16
_USUAL = Variant("usual-forest", say("The usual forest"), PICTURES["usual-forest"])
_NEW = Variant("new-forest", say("A new forest"), PICTURES["new-forest"])


class Luxantis(Game[LuxantisState]):
    id = "luxantis"
    order = 10
    cooperative = True
    settings = Settings
    title = say("Luxantis guided")
    group_title = say("Luxantis")
    icon = CASTLE_ICON
    blurb = say("Save the castle together. The board deals and rolls.")
    credit = rulebook.CREDIT
    cover = ("castle", "hero-1", "creature-troll")
    kit = "luxhw.games.luxantis.kit:parts"
    players = range(1, MAX_PLAYERS + 1)
    difficulties = ("easy", "normal", "hard", "harder")

    def modes(self) -> tuple[Mode, ...]:
        return Classic(), Pawns(), self, Adventure(guided=self, pawns=Pawns())

    def rules(self, context: Context) -> list[Topic]:
        return rulebook.guided_rules(context.settings(Settings))

    def why_unplayable(self, context: Context) -> Message | None:
        if min(context.width, context.height) >= MIN_SIDE:
            return None
        reason = say(
            "The castle needs {side}×{side} lights, and the matrix is {width}×{height}. "
            "Play classic Luxantis, or fit a larger matrix."
        )
        return context.too_small(reason, side=MIN_SIDE)

    def commands(self) -> list[click.Command]:
        from luxhw.games.luxantis.commands import forest

        return [forest]

    def options(self, context: Context) -> Sequence[Option]:
        return [Option(say("Which forest?"), (_USUAL, _NEW))]

    def lines(self, context: Context) -> Sequence[Message]:
        return lines.GUIDED

    def lesson(self, context: Context) -> Sequence[Step[LuxantisState]]:
        from luxhw.games.luxantis.lesson import STEPS

        return STEPS

    def start(self, setup: Json) -> LuxantisState:
        return LuxantisState.start(setup)

    def deal(self, context: Context, seating: Seating) -> Json:
        forest = new_forest(context.rng) if _NEW.id in seating.variants else forest_for(context)
        part, entry_row = DIFFICULTIES[seating.difficulty]
        return {
            "players": len(seating.players),
            "map": list(forest.rows),
            "deck": context.rng.sample(deck_for(forest.objects)[part], CARDS_IN_PLAY),
            "entry_row": entry_row,
        }

    def chance(self, state: LuxantisState, context: Context, seating: Seating) -> str:
        settings = context.settings(Settings)
        if state.phase == "roll":
            return f"roll {context.rng.choice(settings.faces(seating.difficulty))}"
        red = next_pattern(state.forest, state.red, settings.red_share, context.rng)
        return " ".join(["vortex", *map(cell_name, sorted(red))])

    def bot(self, strength: Strength, seat: int, rng: Random) -> Bot[LuxantisState]:
        return LuxantisBot(strength, rng)

    def table(self, context: Context, match: Match[LuxantisState]) -> Play:
        # Imported here, so that a board that only ever plays classic never loads guided play.
        from luxhw.games.luxantis.guided import GuidedTable

        return GuidedTable(context, match)

    def is_final(self, before: LuxantisState, action: str, after: LuxantisState) -> bool:
        return before.to_act == CHANCE or len(after.castle.pile) < len(before.castle.pile)

    def view(self, state: LuxantisState) -> LuxantisView:
        return page_view(state)


class Pawns(Luxantis):
    """The same quest on the printed forest. It has its own saved game and its own records."""

    id = "pawns"
    game = "luxantis"
    title = say("Luxantis with pawns")
    icon = PICTURES["pawn-icon"]
    blurb = say("Move real pawns on the printed forest. The board does the rest.")
    cover = ("hero-1", "hero-2", "object-A")
    # Nobody would move a computer's pawn.
    computers = False

    def rules(self, context: Context) -> list[Topic]:
        return rulebook.pawn_rules(context.settings(Settings))

    def options(self, context: Context) -> Sequence[Option]:
        return ()

    def lines(self, context: Context) -> Sequence[Message]:
        return lines.PAWNS

    def lesson(self, context: Context) -> Sequence[Step[LuxantisState]]:
        from luxhw.games.luxantis.lesson import pawn_steps

        return pawn_steps(forest_for(context))

    def start(self, setup: Json) -> LuxantisState:
        return PawnsState.start(setup)

    def table(self, context: Context, match: Match[LuxantisState]) -> Play:
        from luxhw.games.luxantis.pawns import PawnsTable

        return PawnsTable(context, match)

    def is_final(self, before: LuxantisState, action: str, after: LuxantisState) -> bool:
        """A find may be a slip of the finger, so it can be undone even if it has dealt a card."""
        return before.to_act == CHANCE or (before.phase == "advance" and len(before.legal()) == 1)
