"""Luxantis as the menu, the store and the commands know it."""

from random import Random

from luxhw.games.bot import Bot
from luxhw.games.game import Game, Mode
from luxhw.games.grid import cell_name
from luxhw.games.luxantis.art import CASTLE_ICON
from luxhw.games.luxantis.bots import Hero
from luxhw.games.luxantis.classic import Classic
from luxhw.games.luxantis.deck import DECK_SIZE, deck_for
from luxhw.games.luxantis.maps import forest_for
from luxhw.games.luxantis.pattern import draw_pattern
from luxhw.games.luxantis.rules import Quest
from luxhw.games.luxantis.settings import Settings
from luxhw.games.luxantis.setup import MAX_PLAYERS
from luxhw.games.luxantis.view import quest_view
from luxhw.games.match import Match
from luxhw.games.play import Play
from luxhw.games.rules import CHANCE, Json
from luxhw.games.seating import Seating, Strength
from luxhw.games.stage import Stage

CARDS_IN_PLAY = 8
MIN_SIDE = 16
# The part of the deck that each difficulty draws from, and the row at which creatures enter.
_DIFFICULTIES = {
    "easy": (slice(DECK_SIZE // 2), 1),
    "normal": (slice(None), 1),
    "hard": (slice(DECK_SIZE // 2, None), 1),
    "harder": (slice(DECK_SIZE // 2, None), 2),
}


class Guided(Game[Quest]):
    id = "luxantis"
    game = "luxantis"
    title = "Luxantis guided"
    icon = CASTLE_ICON
    players = range(1, MAX_PLAYERS + 1)
    difficulties = tuple(_DIFFICULTIES)

    def misfit(self, stage: Stage) -> str | None:
        if min(stage.width, stage.height) >= MIN_SIDE:
            return None
        return (
            f"The castle needs {MIN_SIDE}×{MIN_SIDE} lights, and the matrix is "
            f"{stage.width}×{stage.height}. Play classic Luxantis, or fit a larger matrix."
        )

    def start(self, setup: Json) -> Quest:
        return Quest.start(setup)

    def deal(self, stage: Stage, seating: Seating) -> Json:
        forest = forest_for(stage)
        part, entry_row = _DIFFICULTIES[seating.difficulty]
        return {
            "players": len(seating.players),
            "map": list(forest.rows),
            "deck": stage.rng.sample(deck_for(forest.objects)[part], CARDS_IN_PLAY),
            "entry_row": entry_row,
        }

    def chance(self, state: Quest, stage: Stage, seating: Seating) -> str:
        settings = stage.settings(Settings)
        if state.phase == "roll":
            shadows: int = getattr(settings.extra_shadows, seating.difficulty)
            return f"roll {stage.rng.choice(settings.die + ('shadow',) * shadows)}"
        red = draw_pattern(state.forest, state.red, settings.red_share, stage.rng)
        return " ".join(["vortex", *map(cell_name, sorted(red))])

    def bot(self, strength: Strength, seat: int, rng: Random) -> Bot[Quest]:
        return Hero(strength, rng)

    def table(self, stage: Stage, match: Match[Quest], now: float) -> Play:
        # Here, so that a board that only ever plays classic never loads the scenes.
        from luxhw.games.luxantis.guided import GuidedPlay

        return GuidedPlay(stage, match, now)

    def is_final(self, before: Quest, action: str, after: Quest) -> bool:
        return before.to_act == CHANCE or len(after.castle.pile) < len(before.castle.pile)

    def view(self, state: Quest) -> Json:
        return quest_view(state)


MODES: tuple[Mode, ...] = (Classic(), Guided())
