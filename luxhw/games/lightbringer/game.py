"""Light Bringer, as the menu, the store, `replay` and `simulate` know it."""

from collections.abc import Sequence
from random import Random

from luxhw.api import (
    KEYPAD,
    Bot,
    Colour,
    Context,
    Game,
    Json,
    LuxError,
    Match,
    Message,
    Option,
    Play,
    Seating,
    SettingError,
    Step,
    Strength,
    Topic,
    Variant,
    say,
)
from luxhw.games.lightbringer import lines, rulebook
from luxhw.games.lightbringer.arena import PLAYERS
from luxhw.games.lightbringer.bot import ORDINARY, STRONG, LightBringerBot
from luxhw.games.lightbringer.cards import USUAL_DECK
from luxhw.games.lightbringer.controls import CAPTIONS
from luxhw.games.lightbringer.lesson import STEPS
from luxhw.games.lightbringer.lights import PICTURES, SIDE, teams
from luxhw.games.lightbringer.maps import arena_for, own_map, require_seats
from luxhw.games.lightbringer.rules import LightBringerSetup, LightBringerState
from luxhw.games.lightbringer.settings import Settings
from luxhw.games.lightbringer.table import LightBringerTable
from luxhw.games.lightbringer.view import LightBringerView, page_view

SHORT_ROUNDS = 5
_FULL = Variant("full", say("A full game"), PICTURES["full-game"])
_SHORT = Variant("short", say("A short game"), PICTURES["short-game"])


class LightBringer(Game[LightBringerState]):
    id = "lightbringer"
    order = 30
    settings = Settings
    keys = KEYPAD
    min_side = SIDE
    captions = CAPTIONS
    title = say("Light Bringer")
    icon = PICTURES["icon"]
    blurb = say("On the arena: ring an area, and it turns your colour.")
    credit = rulebook.CREDIT
    cover = ("card-nova", "card-lens", "card-beam")
    kit = "luxhw.games.lightbringer.kit:parts"
    players = PLAYERS

    def rules(self, context: Context) -> list[Topic]:
        return rulebook.topics(context.settings(Settings).rounds)

    def match_rules(self, context: Context, state: LightBringerState) -> list[Topic]:
        return rulebook.topics(state.rounds)

    def check(self, context: Context) -> None:
        # A matrix too small for any map is reported by `why_unplayable`.
        if self.why_unplayable(context):
            return
        try:
            own_map(context)
        except LuxError as error:
            raise SettingError("lightbringer.map", str(error)) from None

    def seat_colours(self, context: Context) -> Sequence[tuple[Message, Colour]]:
        return [(team.name, team.avatar) for team in teams(context.colourblind)]

    def check_simulation(self, context: Context, seating: Seating) -> None:
        require_seats(context, len(seating.players))

    def options(self, context: Context) -> Sequence[Option]:
        if context.settings(Settings).rounds <= SHORT_ROUNDS:
            return ()
        return [Option(say("How long?"), [_FULL, _SHORT])]

    def lines(self, context: Context) -> Sequence[Message]:
        return lines.ALL

    def lesson(self, context: Context) -> Sequence[Step[LightBringerState]]:
        return STEPS

    def start(self, setup: Json) -> LightBringerState:
        return LightBringerState.opening(LightBringerSetup.model_validate(setup))

    def deal(self, context: Context, seating: Seating) -> Json:
        players, rounds = len(seating.players), context.settings(Settings).rounds
        return {
            "players": players,
            "map": list(arena_for(context, players).rows),
            "deck": context.rng.sample(USUAL_DECK, len(USUAL_DECK)),
            "rounds": min(rounds, SHORT_ROUNDS) if _SHORT.id in seating.variants else rounds,
        }

    def bot(self, strength: Strength, seat: int, rng: Random) -> Bot[LightBringerState]:
        return LightBringerBot(STRONG if strength == "strong" else ORDINARY, rng)

    def table(self, context: Context, match: Match[LightBringerState]) -> Play:
        return LightBringerTable(context, match)

    def is_final(self, before: LightBringerState, action: str, after: LightBringerState) -> bool:
        # A purchase turns up a new card; the other two hand the keypad on.
        return action.startswith(("buy", "place", "end"))

    def view(self, state: LightBringerState) -> LightBringerView:
        return page_view(state)
