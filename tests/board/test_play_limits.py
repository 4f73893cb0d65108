from datetime import datetime
from unittest.mock import Mock

import pytest

from luxhw.board.spoken import all_lines
from luxhw.board.view import spoken_now
from luxhw.board.wind_down import LAST_TURN_S
from luxhw.engine.rules import Seating
from luxhw.errors import Refused
from luxhw.parents.limit_settings import LimitSettings
from luxhw.parents.play_limits import LIMITS, PLAYED, PlayLimits
from luxhw.store import Store
from tests.harness import Hands
from tests.store.any_note import note

MINUTE, HOUR = 60, 3600
OVER, BEDTIME = "Play time is over. Good night!", "It is bedtime. Good night!"
NIGHTS = {"bedtime": "19:30", "morning": "07:00", "zone": "Europe/Berlin"}
GAMES = [("forest", "luxantis"), ("forest", "lighthouse"), ("arena", "lightbringer")]


@pytest.fixture
def make_board(make_board):
    return lambda name, **options: make_board(name, **{"fps": 2} | options)


def limit(hands, **settings):
    hands.services.limits.change(LimitSettings(**settings))
    hands.refresh()


def set_clock(hands, when):
    """The Pi gets the time from the network."""
    offset = datetime.fromisoformat(when).timestamp() - hands.now
    hands.services.limits.clock = lambda: hands.now + offset


def leave(hands, seconds):
    """Sets a timer that has only this long to run."""
    limit(hands, minutes=10)
    limits = hands.services.limits
    limits._played.seconds = 10 * MINUTE - seconds
    hands.refresh()


def lock(hands, locked=True):
    hands.services.limits.lock(hands.name, locked)
    hands.refresh()


def left_s(hands):
    hands.refresh()
    return hands.services.limits.status()["left_s"]


def wait_for_a_person(hands):
    def ready():
        if key := hands.view["waits_for"]:
            hands.press(key)
        return hands.view["can_act"] and not hands.game.clip

    hands.wait_until(ready)


def play_classic(hands, seconds):
    if hands.screen == "asleep":
        hands.press("green")
    end = hands.now + seconds
    while hands.now < end and hands.screen == "game":
        hands.press("red")
        hands.wait(min(50, end - hands.now))


def spend_the_timer(hands):
    limit(hands, minutes=1)
    play_classic(hands, 4 * MINUTE)
    hands.wait(10)
    assert hands.prompt == OVER


def wakes(hands):
    hands.press("green")
    return hands.screen == "game"


def hold_both_sides(hands, seconds):
    keys = hands.board.layout.previous, hands.board.layout.next
    for key in keys:
        hands.down(key)
    hands.wait(seconds)
    for key in keys:
        hands.up(key)


# The end of play.


def test_with_no_limit_nothing_is_due_and_nothing_is_written(forest):
    play_classic(forest, 2 * MINUTE)
    forest.press("green")
    forest.wait(2)
    assert forest.board.next_due() == float("inf")
    assert forest.store.get(PLAYED) == PLAYED.default
    lock(forest)
    assert forest.board.next_due() == float("inf")


def test_it_warns_three_times_and_says_good_night(forest):
    limit(forest, minutes=6)
    forest.press("green")
    began, said = forest.now, {}
    while forest.screen != "asleep":
        forest.step(forest.now + 30)
        for line in spoken_now(forest.board):
            said.setdefault(str(line), round(forest.now - began))
    assert said == {
        "It is nearly time to stop.": 60,
        "One more minute.": 300,
        "Time is up. Finish your turn.": 360,
        OVER: 360 + LAST_TURN_S,
    }
    assert forest.cues[-4:] == ["time", "time", "time", "good night"]
    assert set(said) <= set(map(str, all_lines(forest.services.settings.config)))
    assert not forest.cells()


@pytest.mark.parametrize(("name", "mode"), GAMES)
def test_the_turn_ends_and_the_game_is_kept(make_board, name, mode):
    hands = make_board(name)
    hands.start(mode)
    wait_for_a_person(hands)
    seat = hands.game.state.to_act
    leave(hands, 0)
    began = hands.now
    hands.wait(20)
    assert (hands.screen, hands.page["warning"]) == ("game", "Time is up. Finish your turn.")
    while hands.game.state.to_act == seat:
        wait_for_a_person(hands)
        legal = hands.game.state.legal()
        hands.submit(next((a for a in legal if a in ("stay", "end", "stop")), legal[0]))
    record = hands.game.match.record()
    hands.wait_until(lambda: hands.screen == "resting")
    assert hands.now < began + LAST_TURN_S
    hands.press(*hands.board.layout.keys)
    hands.restart()
    hands.services.limits.grant(MINUTE)
    hands.press(hands.board.layout.accept)
    assert (hands.screen, hands.game.match.record()) == ("game", record)


@pytest.mark.parametrize(("name", "mode"), GAMES)
@pytest.mark.parametrize("how", ["never ending the turn", "a lesson", "computers", "the menu"])
def test_nothing_evades_it(make_board, name, mode, how):
    hands = make_board(name, fps=0.5)
    if how == "a lesson":
        hands.start_lesson(mode)
    else:
        hands.start(mode, ["ordinary" if how == "computers" else "human"] * 2)
    if how == "the menu":
        hands.open_menu()
    elif how == "never ending the turn":
        wait_for_a_person(hands)
    leave(hands, 2)
    hands.wait(1)
    assert hands.screen in ("game", "menu")
    hands.wait_until(lambda: hands.screen == "resting", 3 + LAST_TURN_S)
    assert hands.prompt == OVER


def test_a_last_turn_begins_nothing_new(forest):
    forest.press("green")
    leave(forest, 0)
    board, mode = forest.board, forest.find_mode("lighthouse")
    for start in (lambda mode: board.begin(mode, Seating()), board.resume, board.teach):
        with pytest.raises(Refused, match=OVER):
            start(mode)
    assert (forest.screen, board.mode.id) == ("game", "classic")
    forest.hold("green", 2)
    assert forest.screen == "resting"


def test_a_win_in_the_last_turn_is_seen(forest):
    forest.start("lighthouse", ["ordinary", "ordinary"])
    forest.wait_until(lambda: forest.game.finished, HOUR)
    leave(forest, 0)
    forest.wait_until(lambda: forest.game.shows_ending)
    forest.wait(6)
    assert forest.screen == "game"
    forest.wait(3)
    assert forest.screen == "resting"


def is_moonlit(hands):
    return hands.pixel(3, 8) == (0x30, 0xA0, 0xFF) == hands.pixel(7, 13)


def test_the_moon_waits_for_the_ghost_lights_and_gives_way_to_a_press(make_board):
    forest = make_board("forest", fps=10)
    forest.press("green")
    forest.wait(2)
    forest.press("red")
    leave(forest, 100)
    while forest.view["showing"]:
        assert not is_moonlit(forest)
        forest.wait(0.1)
    forest.wait_until(lambda: is_moonlit(forest), 1.5)
    forest.press("blue")
    assert forest.view["showing"] == "blue"
    assert not is_moonlit(forest)
    forest.wait_until(lambda: is_moonlit(forest), 30)  # as it was hardly seen
    forest.wait(3)
    forest.film = []
    forest.wait(10)
    assert not is_moonlit(forest)
    assert len(forest.film) < 3


@pytest.mark.parametrize(("name", "mode"), GAMES)
def test_the_moon_shows_in_every_game_but_never_over_a_clip(make_board, name, mode):
    hands = make_board(name, fps=5)
    hands.start(mode)
    leave(hands, 200)
    while not is_moonlit(hands):
        if key := hands.view["waits_for"]:
            hands.press(key)
        hands.wait(0.2)
        assert left_s(hands) > 100
    assert hands.game.deciding
    assert not hands.game.clip


# A resting board.


def test_a_press_gets_one_gentle_answer_however_a_child_drums(forest):
    spend_the_timer(forest)
    saved, forest.cues = forest.game.saved(), []
    forest.press(*["black", "green", "red", "blue"] * 5)
    forest.wait(1)
    assert is_moonlit(forest)
    assert (forest.cues, forest.page["spoken"]) == (["good night"], [OVER])
    forest.wait(3.7)
    forest.press("black")  # as it fades
    forest.wait(1)
    assert is_moonlit(forest)
    forest.wait(6)
    assert (forest.screen, forest.cells(), forest.game.saved()) == ("asleep", set(), saved)


@pytest.mark.parametrize("name", ["forest", "arena"])
def test_a_locked_boards_menu_has_only_what_a_parent_needs(make_board, name):
    hands, halted = make_board(name), []
    hands.services.power_off = lambda: halted.append(True)
    hands.services.pairing = Mock(code="123456")
    lock(hands)
    hands.open_menu()
    assert hands.page["items"] == ["Sleep", "Pair", "Shut down"]
    hands.press(hands.board.layout.back)
    assert hands.screen == "asleep"
    hands.open_menu()
    hands.pick("Pair")
    hands.wait(30)
    assert hands.screen == "pairing"
    hands.press(hands.board.layout.accept)
    hands.pick("Shut down", "Yes")
    hands.wait(8)
    assert halted


@pytest.mark.parametrize(("name", "mode"), GAMES)
def test_a_lock_is_at_once_outlasts_the_plug_and_yields_to_the_parents_keys(make_board, name, mode):
    hands = make_board(name)
    hands.start(mode)
    wait_for_a_person(hands)
    record = hands.game.match.record()
    lock(hands)
    assert hands.screen == "resting"
    hands.restart()
    hands.press(*hands.board.layout.keys)
    hands.hold(hands.board.layout.next, 15)
    hold_both_sides(hands, 9)
    assert hands.page["resting"] == "lock"
    hold_both_sides(hands, 11)
    assert (hands.screen, hands.game.match.record()) == ("game", record)


def test_a_locked_board_still_shows_that_it_has_started(forest):
    lock(forest)
    forest.film = []
    forest.restart()
    assert any(any(frame) for _, frame in forest.film)
    assert (forest.prompt, forest.cells()) == ("The board is resting. Ask a grown-up.", set())


def test_the_parents_keys_grant_a_quarter_of_an_hour_unless_there_is_a_pin(forest):
    spend_the_timer(forest)
    forest.services.unless_pin = lambda job: None
    hold_both_sides(forest, 11)
    assert forest.prompt == OVER
    forest.services.unless_pin = lambda job: job()
    hold_both_sides(forest, 11)
    assert forest.screen == "game"
    assert left_s(forest) == pytest.approx(15 * MINUTE, abs=2)


def test_the_parents_keys_do_nothing_if_the_board_moves_on_before_the_card_answers(forest):
    lock(forest)
    waiting = []
    forest.services.unless_pin = waiting.append
    hold_both_sides(forest, 11)
    forest.board.open_menu()
    waiting.pop()()
    assert (forest.screen, forest.page["resting"]) == ("menu", "lock")


def test_a_new_allowance_ends_what_was_granted_beyond_it(forest):
    spend_the_timer(forest)
    forest.services.limits.grant(5 * HOUR)
    limit(forest, minutes=15)
    assert left_s(forest) == 15 * MINUTE


def test_more_time_in_a_last_turn_calls_the_end_off(forest):
    forest.press("green")
    leave(forest, 0)
    forest.wait(100)
    forest.services.limits.grant(10 * MINUTE)
    play_classic(forest, 11 * MINUTE)
    assert forest.screen == "game"
    play_classic(forest, 61)
    assert forest.prompt == OVER


# Counting.


def test_two_boards_share_one_allowance_and_sleep_is_free(forest, tmp_path):
    arena = Hands("arena", tmp_path, services=forest.services, fps=2)
    limit(forest, minutes=30)

    def wait(seconds):
        for _ in range(seconds // 10):
            forest.wait(10)
            arena.wait(forest.now - arena.now)

    forest.press("green")
    arena.press("5")
    wait(100)
    forest.press("green")
    wait(100)
    arena.pick("Sleep")
    wait(1000)
    assert left_s(forest) == pytest.approx(30 * MINUTE - 200, abs=2)


def test_a_pulled_plug_wins_no_time_and_the_card_gets_a_write_a_minute(forest, monkeypatch):
    limit(forest, minutes=30)
    notes, put = [], forest.store.put
    monkeypatch.setattr(
        forest.store, "put", lambda k, v: (k.key == "played" and notes.append(v), put(k, v))
    )
    play_classic(forest, 10.5 * MINUTE)
    assert len(notes) == 11
    before = left_s(forest)
    forest.restart()
    assert before - MINUTE <= left_s(forest) <= before


def test_with_no_date_a_spent_timer_renews_after_a_night(forest):
    spend_the_timer(forest)
    forest.wait(7.9 * HOUR)
    assert not wakes(forest)
    forest.wait(0.1 * HOUR)
    assert wakes(forest)


def test_a_restart_from_the_page_is_no_power_cut(forest):
    spend_the_timer(forest)
    forest.wait(HOUR)
    limits = PlayLimits(forest.store)
    limits.boot = forest.services.limits.boot
    limits.count("forest", False, forest.now)
    assert limits.why_resting("forest") == "timer"
    assert limits.status()["renews_in_s"] > 7 * HOUR


def test_with_no_date_it_renews_half_an_hour_after_a_power_cut(forest):
    spend_the_timer(forest)
    forest.restart()
    forest.wait(29 * MINUTE)
    assert not wakes(forest)
    assert forest.services.limits.status()["renews_in_s"] == pytest.approx(MINUTE, abs=2)
    forest.wait(MINUTE)
    assert wakes(forest)


@pytest.mark.parametrize(
    ("back_at", "renewed"),
    [
        ("2026-05-04T23:00+02:00", False),
        ("2026-05-05T03:59+02:00", False),
        ("2026-05-05T04:00+02:00", True),
        ("2026-04-01T12:00+02:00", True),
    ],
)
def test_with_the_date_it_renews_at_four_whatever_the_plug_does(forest, back_at, renewed):
    set_clock(forest, "2026-05-04T10:00+02:00")
    limit(forest, minutes=1, zone="Europe/Berlin")
    play_classic(forest, 4 * MINUTE)
    forest.restart()
    assert not wakes(forest)
    set_clock(forest, back_at)
    assert wakes(forest) == renewed


def test_the_time_runs_on_when_its_source_is_lost(forest):
    set_clock(forest, "2026-05-04T10:00+00:00")
    limit(forest, minutes=1, zone="UTC")
    play_classic(forest, 4 * MINUTE)
    forest.services.limits.clock = lambda: None
    forest.wait(17 * HOUR)
    assert not wakes(forest)
    forest.wait(HOUR)
    assert wakes(forest)


def tell(hands, when):
    hands.refresh()
    hands.services.limits.tell_time(datetime.fromisoformat(f"{when}Z").timestamp())


def test_a_restart_keeps_the_time_that_a_parent_told_and_a_cut_says_that_it_is_gone(forest):
    limit(forest, **NIGHTS)
    tell(forest, "2026-05-04T20:00")
    limits = PlayLimits(forest.store)
    limits.boot = forest.services.limits.boot
    limits.count("forest", False, forest.now + MINUTE)
    assert (limits.why_resting("forest"), limits.problem) == ("bedtime", None)
    forest.restart()
    assert "bedtime is not kept" in str(forest.services.limits.problem)


@pytest.mark.parametrize("last_known", [None, "2026-05-01T10:00", "2026-05-04T09:00"])
def test_a_cut_and_then_the_time_refund_nothing(forest, last_known):
    limit(forest, minutes=1, zone="UTC")
    if last_known:
        tell(forest, last_known)
        forest.restart()
    play_classic(forest, 4 * MINUTE)
    for _ in range(2):
        forest.restart()
        tell(forest, "2026-05-04T12:00")
        assert left_s(forest) == 0
    limits = forest.services.limits
    assert (
        limits.status()["day_in_doubt"] == bool(limits.problem) == ("05-04" not in str(last_known))
    )
    limits.begin_day()
    assert left_s(forest) == MINUTE


def test_yesterdays_timer_renews_as_soon_as_a_parent_tells_the_time(forest):
    tell(forest, "2026-05-04T12:00")
    spend_the_timer(forest)
    forest.restart()
    assert "new day" in str(forest.services.limits.problem)
    tell(forest, "2026-05-05T12:00")
    assert wakes(forest)


def test_rest_adds_up_across_switch_offs(forest):
    spend_the_timer(forest)
    for _ in range(3):
        forest.restart()
        assert left_s(forest) == 0
        forest.wait(11 * MINUTE)
    assert wakes(forest)


def test_a_rest_that_passed_for_a_night_is_taken_back_on_the_same_day(forest):
    tell(forest, "2026-05-04T12:00")
    spend_the_timer(forest)
    forest.wait(HOUR)
    forest.restart()
    assert left_s(forest) == MINUTE
    set_clock(forest, "2026-05-04T13:10Z")
    assert left_s(forest) == 0


@pytest.mark.parametrize("cut", [False, True])
def test_a_grant_from_a_clock_that_is_a_month_ahead_is_only_what_it_says(forest, cut):
    limit(forest, **NIGHTS)
    tell(forest, "2026-06-04T20:00")
    forest.services.limits.grant(15 * MINUTE)
    if cut:
        forest.restart()
    set_clock(forest, "2026-05-04T20:00Z")
    assert left_s(forest) == pytest.approx(0 if cut else 15 * MINUTE, abs=2)


def test_correcting_the_time_or_the_zone_is_no_new_day(forest):
    tell(forest, "2026-05-04T12:00")
    spend_the_timer(forest)
    tell(forest, "2026-06-04T12:00")
    limit(forest, minutes=1, zone="Pacific/Pago_Pago")
    set_clock(forest, "2026-05-04T12:10Z")
    assert left_s(forest) == 0


def test_learning_the_date_in_mid_play_is_no_new_day(forest):
    limit(forest, minutes=30)
    play_classic(forest, 5 * MINUTE)
    set_clock(forest, "2026-05-04T10:00+02:00")
    assert left_s(forest) == pytest.approx(25 * MINUTE, abs=2)


# Bedtime.


def test_bedtime_waits_for_a_known_time_and_a_jump_still_lets_the_turn_end(forest):
    limit(forest, **NIGHTS)
    play_classic(forest, 5 * MINUTE)
    assert (forest.screen, left_s(forest)) == ("game", None)
    set_clock(forest, "2026-05-04T21:00+02:00")
    forest.wait(31)
    assert forest.page["warning"] == "Time is up. Finish your turn."
    forest.wait(LAST_TURN_S)
    assert forest.prompt == BEDTIME
    forest.restart()
    assert wakes(forest)


def test_the_board_rests_from_bedtime_to_morning_but_for_a_grant(forest):
    set_clock(forest, "2026-05-04T19:27+02:00")
    limit(forest, **NIGHTS)
    play_classic(forest, 6 * MINUTE)
    assert forest.prompt == BEDTIME
    forest.services.limits.grant(10 * MINUTE)
    forest.restart()
    set_clock(forest, "2026-05-04T19:40+02:00")
    assert wakes(forest)
    play_classic(forest, 6 * MINUTE)
    forest.wait(11 * HOUR)
    assert forest.prompt == BEDTIME
    forest.wait(20 * MINUTE)
    assert "Press green" in forest.prompt
    assert wakes(forest)


@pytest.mark.parametrize(
    ("bedtime", "morning", "now", "minutes"),
    [
        ("19:30", "07:00", "2026-05-04T17:00Z", 30),
        ("19:30", "07:00", "2026-12-04T17:00Z", 90),
        ("19:30", "07:00", "2026-05-05T00:00+02:00", 0),
        ("19:30", "07:00", "2026-05-05T07:00+02:00", 750),
        ("00:15", "07:00", "2026-05-04T23:55+02:00", 20),
        ("13:00", "15:00", "2026-05-04T14:00+02:00", 0),
        ("13:00", "15:00", "2026-05-04T15:00+02:00", 22 * 60),
        # The nights on which the clocks change.
        ("19:30", "07:00", "2026-03-29T07:00+02:00", 750),
        ("19:30", "07:00", "2026-10-25T06:30+01:00", 0),
        ("02:30", "07:00", "2026-03-29T01:50+01:00", 40),
        ("02:30", "07:00", "2026-10-25T02:10+01:00", 0),
    ],
)
def test_minutes_until_bedtime(bedtime, morning, now, minutes):
    limits = PlayLimits(Store())
    limits.clock = datetime.fromisoformat(now).timestamp
    limits.change(LimitSettings(bedtime=bedtime, morning=morning, zone="Europe/Berlin"))
    assert limits.left_s == minutes * MINUTE


def test_damaged_limits_are_off(forest):
    forest.store.put(note("limits"), {"minutes": 0, "zone": "Atlantis"})
    forest.restart()
    assert wakes(forest)
    assert forest.store.is_lost(LIMITS)
