"""Lighthouse as the menu, the store, `replay` and `simulate` know it."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from luxhw.api import (
    Bot,
    Context,
    Game,
    Json,
    Match,
    Message,
    Option,
    Play,
    Refused,
    Seating,
    SettingError,
    Step,
    Strength,
    Topic,
    TurnView,
    Variant,
    say,
)
from luxhw.games.lighthouse import lines, rulebook
from luxhw.games.lighthouse.bot import Sailor
from luxhw.games.lighthouse.layout import MIN_SIDE
from luxhw.games.lighthouse.lesson import STEPS
from luxhw.games.lighthouse.pictures import PICTURES, cups
from luxhw.games.lighthouse.play import LighthousePlay
from luxhw.games.lighthouse.rules import PLAYERS, Race, RaceSummary, can_be_won, can_fetch_guard
from luxhw.games.lighthouse.settings import Settings


class RaceView(TurnView, RaceSummary):
    isle: int
    rock: int
    exact: bool
    # In rising order, which says nothing of where they lie.
    numbers: list[int]
    # For each legal direction, the field where the boat would land.
    landings: dict[str, int]
    # The races that a seat must win, and how many each has won.
    races: int
    wins: list[int]


_MATCHES = {
    1: Variant("one-race", say("One race"), cups(1)),
    2: Variant("two-wins", say("First to win two"), cups(2)),
    3: Variant("three-wins", say("First to win three"), cups(3)),
}


class Lighthouse(Game[Race]):
    id = "lighthouse"
    order = 20
    settings = Settings
    title = say("Lighthouse")
    icon = PICTURES["icon"]
    blurb = say("A memory race to sail the guard home. From five years up.")
    credit = rulebook.CREDIT
    cover = ("lighthouse", "boat", "guard")
    players = PLAYERS
    min_side = MIN_SIDE
    difficulties = ("easy", "normal")

    def rules(self, context: Context) -> list[Topic]:
        return rulebook.topics(context.settings(Settings).track())

    def match_rules(self, context: Context, state: Race) -> list[Topic]:
        return rulebook.topics(state.track)

    def check(self, context: Context) -> None:
        settings = context.settings(Settings)
        isle, rock, discs = settings.isle, settings.rock, list(settings.discs)
        if rock >= isle:
            raise SettingError(
                _blame(settings, "rock", "isle"),
                f"The rock (field {rock}) must lie before the isle (field {isle}). "
                f"Set rock to {isle // 2}, or move the isle further out.",
            )
        track = settings.track()
        if can_be_won(track):
            return
        if can_fetch_guard(track):
            key = _blame(settings, "discs", "isle", "rock")
            cause = f"sail from the rock (field {rock}) exactly onto the isle (field {isle})"
            cure = "Set exact = false, move the isle"
        else:
            key = _blame(settings, "discs", "rock", "isle")
            cause = f"land on the rock (field {rock})"
            rocks = [at for at in range(1, isle) if can_be_won(replace(track, rock=at))]
            nearest = min(rocks, key=lambda at: abs(at - rock), default=None)
            cure = f"Move the rock to {nearest}" if nearest else "Move the rock and the isle"
        raise SettingError(
            key,
            f"This track cannot be won: with the discs {discs}, no boat can ever {cause}. "
            f"{cure}, or put a 1 among the discs.",
        )

    def why_unplayable(self, context: Context) -> Message | None:
        return self._why_no_room(context, context.settings(Settings).isle)

    def _why_no_room(self, context: Context, isle: int) -> Message | None:
        if (reason := super().why_unplayable(context)) or isle < context.width:
            return reason
        reason = say(
            "Lighthouse's track has {fields} fields, and this matrix is {width} lights "
            "wide. Set lighthouse.isle to {most} or less."
        )
        return context.too_small(reason.filled(fields=isle + 1, most=context.width - 1))

    def options(self, context: Context) -> Sequence[Option]:
        return [Option(say("How many races?"), list(_MATCHES.values()))]

    def lines(self, context: Context) -> Sequence[Message]:
        return lines.ALL

    def lesson(self, context: Context) -> Sequence[Step[Race]]:
        return STEPS

    def start(self, setup: Json) -> Race:
        return Race.start(setup)

    def deal(self, context: Context, seating: Seating) -> Json:
        settings = context.settings(Settings)
        races = next((n for n, match in _MATCHES.items() if match.id in seating.variants), 1)
        return {
            "players": len(seating.players),
            "isle": settings.isle,
            "rock": settings.rock,
            "discs": list(settings.discs),
            "exact": settings.exact and seating.difficulty != "easy",
            **({"races": races} if races > 1 else {}),
        }

    def chance(self, state: Race, context: Context, seating: Seating) -> str:
        numbers = list(state.track.numbers)
        context.rng.shuffle(numbers)
        return "shuffle " + " ".join(map(str, numbers))

    def bot(self, strength: Strength, seat: int, rng: Random) -> Bot[Race]:
        return Sailor(strength, rng)

    def table(self, context: Context, match: Match[Race]) -> Play:
        if reason := self._why_no_room(context, match.state.track.isle):
            raise Refused(reason)
        return LighthousePlay(context, match)

    def view(self, state: Race) -> RaceView:
        track = state.track
        return {
            **state.turn_view(),
            **state.summary(),
            "isle": track.isle,
            "rock": track.rock,
            "exact": track.exact,
            "races": state.races,
            "wins": state.wins,
            "numbers": list(track.numbers),
            "landings": state.landings(state.flipped.number) if state.flipped else {},
        }


def _blame(settings: Settings, *keys: str) -> str:
    """The first of `keys` that the owner wrote, so that the message points at a line."""
    return "lighthouse." + next((key for key in keys if key in settings.model_fields_set), keys[0])
