"""Settings, the search for a way to win, and the computer players."""

from itertools import product
from random import Random

import pytest

from luxhw.config.load import parse_config
from luxhw.engine.installed import find_game
from luxhw.engine.rules import Seating
from luxhw.engine.simulate import conclude, play_many, summarise
from luxhw.errors import LuxError
from luxhw.games.lighthouse.rules import FLIPS, SHUFFLED, Flip, Race, Track, can_be_won
from tests.games.lighthouse.races import lying

GAME = find_game("lighthouse")


def context(toml=""):
    made = parse_config("[lighthouse]\n" + toml).context("forest", Random(1))
    GAME.check(made)
    return made


def results(players, games, toml=""):
    seating = Seating(players)
    return summarise(play_many(GAME, context(toml), seating, games, 1), seating, cooperative=False)


@pytest.mark.parametrize(
    ("toml", "words"),
    [
        ("discs = [2, 2, 4, 4, 6, 6]\nexact = false", "land on the rock.*Move the rock to 6"),
        ("discs = [2, 2, 4, 4, 6, 6]\nrock = 6", "exactly onto the isle.*exact = false"),
        # Parity allows this one, but the track is too short to combine 5 and 7.
        ("discs = [5, 5, 5, 7, 7, 7]\nrock = 3\nisle = 8", "cannot be won"),
        ("isle = 7", "must lie before the isle"),
        ("discs = [1, 2, 3]", "six numbers from 1 to 9"),
        ("discs = [1, 2, 3, 4, 5, 10]", "six numbers from 1 to 9"),
    ],
)
def test_a_bad_track_is_refused_with_its_cure(toml, words):
    with pytest.raises(LuxError, match=words):
        context(toml)


def somebody_can_win(track, players):
    """Tries every action of every boat. Of discs that hide the same number, one will do."""
    alike = {FLIPS[n] for n in range(1, 6) if track.numbers[n] == track.numbers[n - 1]}
    queue = [Race(track, (0,) * players, hidden=track.numbers)]
    seen = set(queue)
    for race in queue:
        shuffle = "shuffle " + " ".join(map(str, track.numbers))
        fresh = {race.apply(action) for action in {*race.legal()} - alike or [shuffle]} - seen
        if any(state.winners for state in fresh):
            return True
        seen |= fresh
        queue += fresh
    return False


@pytest.mark.parametrize("players", [2, 3])
def test_one_boats_search_agrees_with_trying_every_game(players):
    verdicts = set()
    pairs = [(2, 2), (2, 4), (3, 3), (2, 5), (3, 4), (4, 5), (3, 9)]
    for pair, isle, exact in product(pairs, (4, 6, 7), (True, False)):
        for rock in range(1, isle):
            track = Track(isle, rock, tuple(sorted(pair * 3)), exact)
            assert can_be_won(track) == somebody_can_win(track, players), track
            verdicts.add(can_be_won(track))
    assert verdicts == {True, False}


def test_easy_needs_no_exact_landing():
    assert GAME.deal(context(), Seating(("human",) * 2, "normal"))["exact"]
    assert not GAME.deal(context(), Seating(("human",) * 2, "easy"))["exact"]


def test_a_small_matrix_or_a_long_track_does_not_fit():
    short = context()
    assert GAME.why_unplayable(short) is None
    short.height = 15
    assert "needs 16×16" in str(GAME.why_unplayable(short))
    assert "Set lighthouse.isle to 15 or less" in str(GAME.why_unplayable(context("isle = 16")))


@pytest.mark.parametrize("strength", ["ordinary", "strong"])
def test_a_bot_flips_the_disc_that_it_has_seen_win_until_the_shuffle(strength):
    race, choices = lying([12, 0], guard=1).masked(), set()
    for seed in range(30):
        bot = GAME.bot(strength, 1, Random(seed))
        bot.see(Flip(disc=5, number=3))
        assert conclude(bot.think(race)) == "flip 5"
        bot.see(SHUFFLED)
        choices.add(conclude(bot.think(race)))
    assert len(choices) > 3


def test_both_bots_forget_and_the_strong_one_less():
    def remembered(strength, seed):
        bot = GAME.bot(strength, 1, Random(seed))
        for disc in range(1, 7):
            bot.see(Flip(disc, disc))
        return 1 in bot.memory

    ordinary, strong = (
        sum(remembered(strength, seed) for seed in range(100))
        for strength in ("ordinary", "strong")
    )
    assert 0 < ordinary < strong < 100


@pytest.mark.parametrize("pair", [("ordinary", "random"), ("strong", "ordinary")])
def test_the_better_bot_wins_even_from_the_second_seat(pair):
    assert results(pair[::-1], 400)["seats"][1]["interval"][0] > 0.5


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_seat_wins_much_more_than_its_share(players):
    seats = results(("ordinary",) * players, 300)["seats"]
    assert max(seat["times_fair"] for seat in seats) <= 1.35


@pytest.mark.parametrize("strength", ["ordinary", "strong"])
@pytest.mark.parametrize(
    "toml",
    [
        "isle = 2\nrock = 1",
        "isle = 31\nrock = 30",
        "discs = [1, 1, 1, 1, 1, 1]",
        "discs = [7, 7, 8, 8, 9, 9]\nrock = 1",
        "discs = [5, 5, 5, 5, 5, 5]\nrock = 5",
    ],
)
def test_bots_finish_on_odd_tracks(toml, strength):
    for players in (2, 4):
        assert results((strength,) * players, 5, toml)["unfinished"] == 0
