import json

import pytest
from click.testing import CliRunner

from luxhw.cli import main
from luxhw.engine.rules import Seating
from luxhw.engine.simulate import Outcome, summarise

TWO = Seating(("ordinary", "strong"))


def simulate(*words):
    return CliRunner().invoke(main, ["simulate", *words], catch_exceptions=False)


def results(*words):
    return json.loads(simulate(*words, "--json").output)


def test_a_shared_win_is_split_and_an_unfinished_game_is_won_by_nobody():
    outcomes = [Outcome((1,), 10), Outcome((1, 2), 20), Outcome((1,), 60), Outcome(None, 20_000)]
    summary = summarise(outcomes, TWO, cooperative=False)
    assert [(seat["win_rate"], seat["times_fair"]) for seat in summary["seats"]] == [
        (0.625, 1.25),
        (0.125, 0.25),
    ]
    assert (summary["shared"], summary["unfinished"], summary["team"]) == (1, 1, None)
    assert summary["actions"] == {"mean": 30, "interval": [0.1, 59.9], "median": 20, "p90": 60}


@pytest.mark.parametrize(("wins", "interval"), [(0, [0, 0.2775]), (8, [0.4902, 0.9433])])
def test_a_team_has_one_rate_with_wilsons_interval(wins, interval):
    outcomes = [Outcome((1, 2), 5)] * wins + [Outcome((), 5)] * (10 - wins)
    summary = summarise(outcomes, TWO, cooperative=True)
    assert summary["team"] == {"win_rate": wins / 10, "interval": interval}
    assert summary["shared"] == 0


def test_games_that_never_end_have_no_length():
    assert summarise([Outcome(None, 20_000)], TWO, cooperative=False)["actions"] is None


def test_the_seed_decides_the_games():
    first, again, other = (results("lighthouse", "--games=20", f"--seed={n}") for n in (1, 1, 2))
    assert first == again
    assert first["actions"] != other["actions"]


def test_each_seat_gets_its_bot():
    seats = results("Lighthouse", "--games=20", "--bots=random,Strong,random")["seats"]
    assert [seat["bot"] for seat in seats] == ["random", "strong", "random"]
    assert seats[1]["win_rate"] > 0.6


def test_it_plays_the_owners_track(tmp_path):
    config = tmp_path / "luxhw.toml"
    config.write_text("[lighthouse]\nisle = 2\nrock = 1\ndiscs = [1, 1, 1, 1, 1, 1]")
    # Seat 1 picks the guard up, seat 2 takes him, seat 1 must sail back, and seat 2 wins.
    seats = results("lighthouse", "--games=5", f"--config={config}")["seats"]
    assert [seat["win_rate"] for seat in seats] == [0, 1]


@pytest.mark.parametrize(
    ("game", "words"),
    [("luxantis", "The team"), ("lighthouse", "fair share"), ("lightbringer", "fair share")],
)
def test_every_game_gets_a_report(game, words):
    result = simulate(game, "--games=1", "--bots=random")
    assert result.exit_code == 0
    assert words in result.output


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--players=5"], "2 to 4 players"),
        (["--players=3", "--bots=strong,random"], "2 bots for 3 seats"),
        (["--bots=human"], "ordinary, strong, random"),
        (["--difficulty=hard"], "easy or normal"),
        (["--games=0"], "--games"),
    ],
)
def test_a_wrong_option_gets_its_cure(flags, words):
    result = simulate("lighthouse", *flags)
    assert result.exit_code == 2
    assert words in result.output


def test_an_arena_with_too_few_seats_is_not_swapped_for_the_shipped_one(tmp_path):
    (tmp_path / "duel.txt").write_text("a...d\n.....\nb...e\n.....\nc...f\n")
    (config := tmp_path / "luxhw.toml").write_text('lightbringer.map = "duel.txt"')
    words = "lightbringer", f"--config={config}", "--games=1", "--bots=random"
    assert simulate(*words).exit_code == 0
    result = simulate(*words, "--players=3")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "duel.txt: has origins for 2 seats" in result.stderr
    assert "add the origins g, h, i to the map" in result.stderr


def test_a_forest_that_only_classic_play_can_use_is_judged_as_on_a_large_matrix(tmp_path):
    def play(text, game="luxantis"):
        (config := tmp_path / "luxhw.toml").write_text(text)
        return simulate(game, f"--config={config}", "--games=3", "--json")

    small = "[forest.leds]\nwidth = 8\nheight = 8"
    result = play(small)
    assert json.loads(result.stdout)["games"] == 3
    assert result.stdout == play('luxantis.map = "8x8"').stdout != play("").stdout
    assert "does not fit this matrix" in result.stderr
    assert "Lighthouse needs" in play(small, "lighthouse").stderr


def test_a_game_is_judged_on_the_board_that_plays_it(tmp_path):
    (config := tmp_path / "luxhw.toml").write_text(
        'forest.keypad.device = "page"\nlightbringer.rounds = 1\n'
        "[arena]\nenabled = false\nleds.width = 8"
    )
    assert results("lightbringer", f"--config={config}", "--games=1", "--bots=random")["games"] == 1
