"""The arena says what it waits for, ends a spent turn, and tells all that happens."""

import json
from pathlib import Path
from random import Random

import pytest

from luxhw.api import WHITE, Refused
from luxhw.games.lightbringer.bits import spots_in
from luxhw.games.lightbringer.clips import SPOTLIGHT_S
from luxhw.games.lightbringer.lesson import STEPS
from luxhw.games.lightbringer.lights import INKS, WALL, teams
from luxhw.games.lightbringer.table import DONE_S, SPENT_S
from tests.bench.presses import arena_turns, arrows_only
from tests.games.lightbringer.records import RICH, begun, reason, record
from tests.games.lightbringer.test_play import SHOPPING, gauges, load, played, settle, showing

# Four shots are made, and 6 makes the last.
ONE_SHOT = record(actions="shoot 0,1; shoot 1,1; shoot 2,2; shoot 2,0")
# 6 takes the last step, and then nothing is left.
ONE_STEP = record(
    actions="shoot 0,1; shoot 1,1; shoot 2,2; shoot 2,0; shoot 1,0" + "; walk 1,0; walk 0,0" * 2
)
BRISK = '[play]\npace = "brisk"'
DUEL = "a1.2d ....2 b...e c...f"
# Red's avatar 1 can shoot Blue's, at 3,0.
FACING = "end; walk 3,0; end; end; end; end; end; walk 1,0"
SQUEEZE = "a#...d #..... b....e c....f"


def log(arena):
    return [entry["says"] for entry in arena.view["log"]]


def lit(arena, colour):
    return {cell for cell in arena.cells() if bytes(arena.pixel(*cell)) == colour}


def test_time_alone_never_ends_a_turn_with_a_step_left_and_no_sign_stays_on_the_arena(arena):
    load(arena, ONE_SHOT)
    arena.press("6")
    arena.wait(3)
    inside = {(x, y) for x in range(1, 15) for y in range(1, 15)}
    assert all(arena.wait(1) or len(lit(arena, WHITE) & inside) <= 1 for _ in range(60))
    assert (played(arena)[-1], arena.invited[0]) == ("shoot 1,0", "#")


def test_at_the_brisk_pace_a_spent_turn_runs_out_in_sight_of_all_and_hides_no_gauge(make_board):
    arena = make_board("arena", toml=BRISK)
    load(arena, ONE_SHOT)
    assert arena.invited[0] != "#"
    arena.press("6")
    settle(arena)
    assert arena.invited[0] == "#" and arena.view["countdown"]["seconds"] == SPENT_S
    clock = []
    for _ in range(3):
        assert gauges(arena) == {"movement": 5, "shots": 0, "glory": 0, "round": 1}
        clock.append(sum(bool({0, 15} & set(cell)) for cell in lit(arena, WHITE)))
        arena.wait(1.8)
    assert clock[0] > clock[1] > clock[2] > 0
    arena.wait(600)
    assert played(arena)[-2:] == ["shoot 1,0", "end"]


def test_undo_steps_back_from_the_countdown(arena):
    load(arena, ONE_STEP)
    arena.press("6")
    arena.wait(DONE_S - 0.5)
    arena.press("*")
    arena.wait(60)
    assert played(arena) == ONE_STEP["actions"]


def test_a_card_on_show_holds_the_countdown(make_board):
    arena = make_board("arena", toml=BRISK)
    rows = "a.111..d 11..11.. 1....1.. 1....1.e b1111..f ........ ........ c......."
    load(arena, record(rows, "shoot 1,0; end; end; shoot 0,5; shoot 0,6; shoot 1,5; shoot 2,6"))
    arena.press("6", "9", "D")
    arena.wait(60)
    assert arena.game.state.is_spent and arena.game.state.to_act == 1
    arena.press("*")
    arena.wait(SPENT_S + 0.1)
    assert played(arena)[-1] == "end"


def test_a_late_press_of_end_does_not_cost_the_next_player_a_turn(arena):
    load(arena, ONE_STEP)
    arena.press("6")
    arena.wait(DONE_S + 1)
    arena.press("#")
    assert played(arena).count("end") == 1
    arena.wait(2)
    arena.press("#")
    assert played(arena).count("end") == 2


@pytest.mark.parametrize(("action", "late_s"), [("end", 0.4), ("end", 1.8), ("walk 4,0", 0.4)])
def test_a_late_tap_on_the_page_does_not_play_the_next_players_turn(arena, action, late_s):
    load(arena, ONE_STEP)
    arena.press("6")
    arena.wait_until(lambda: played(arena)[-1] == "end")
    arena.wait(late_s)
    with pytest.raises(Refused, match="had just ended"):
        arena.submit(action)
    arena.wait(2)
    arena.submit("end")
    assert played(arena).count("end") == 2


def test_a_late_tap_on_end_does_not_cost_a_player_who_has_two_turns_in_a_row(arena):
    shots = "shoot 3,0; shoot 2,0; shoot 0,1; shoot 1,1; shoot 2,1"
    load(arena, record(DUEL, f"{FACING}; {shots}; walk 0,0; walk 1,0; walk 0,0"))
    arena.submit("walk 1,0")
    arena.wait_until(lambda: played(arena)[-1] == "end")
    assert arena.game.state.to_act == 1  # Blue's avatar is out, and has missed its turn
    with pytest.raises(Refused, match="had just ended"):
        arena.submit("end")
    arena.wait(2.1)
    arena.submit("end")
    assert played(arena)[-3:] == ["walk 1,0", "end", "end"]


def test_the_page_is_hurried_only_when_nothing_is_left_and_may_still_end_the_turn(arena):
    load(arena, ONE_SHOT)
    arena.submit("shoot 1,0")
    arena.wait(60)
    for action in ["walk 1,0", "walk 0,0"] * 2 + ["walk 1,0"]:
        arena.submit(action)
    settle(arena)
    assert arena.view["countdown"]["seconds"] == DONE_S
    arena.submit("end")
    arena.wait(60)
    assert played(arena).count("end") == 1


def test_the_arrows_take_a_press_for_each_step_or_shot_and_one_to_end(tmp_path):
    turns = list(arena_turns(tmp_path, arrows_only, seed=1, rounds=2))
    assert len(turns) >= 10 and all(1 < turn["presses"] <= turn["moves"] + 1 for turn in turns)


def test_after_c_one_arrow_shoots_far_then_near_and_then_walks(arena):
    arena.load(record())
    arena.press("C", "6", "6", "6")
    assert played(arena)[2:] == ["shoot 2,0", "shoot 1,0", "walk 1,0"]


def test_placing_shows_the_origins_number_only_after_an_arrow_and_then_the_key_5(arena):
    arena.load(record() | {"actions": []})
    arena.wait(0.5)
    assert len(lit(arena, WHITE)) <= 1  # the origin pulses
    arena.press("8")
    arena.wait(0.5)
    two = lit(arena, WHITE)
    arena.wait(1.5)

    def rows(cells):
        left, top = min(cells)
        return " ".join(
            "".join(".#"[(left + x, top + y) in cells] for x in range(3)) for y in range(5)
        )

    assert (rows(two), arena.invited[0]) == ("#.# #.# #.# ... ...", "5")
    assert rows(lit(arena, WHITE)) == "### #.. ### ..# ###" and lit(arena, WALL)


@pytest.mark.parametrize("key", "AB")
def test_a_second_press_unlocks_the_arrows(arena, key):
    arena.load(record())
    arena.press(key, key, "6", "6")
    assert played(arena)[2:] == ["shoot 1,0", "walk 1,0"]


@pytest.mark.parametrize(("keys", "way_out", "lights"), [("A9", "5", 11), ("D6", "*", 13)])
def test_a_refusal_shows_the_way_out(arena, keys, way_out, lights):
    load(arena, SHOPPING)
    arena.press(*keys)
    assert arena.refusal
    arena.wait(1)
    assert len(lit(arena, WHITE) - {(1, 15), (0, 14), (14, 15), (15, 14)}) == lights
    arena.press(way_out, "9")
    assert played(arena)[-1] == "shoot 1,5"


@pytest.mark.parametrize(("key", "pips"), [("6", {(6, 0)}), ("9", {(5, 0), (6, 0)})])
def test_a_step_shows_what_it_cost(arena, key, pips):
    load(arena, record())
    arena.press(key, key)
    assert lit(arena, WHITE) & {(x, 0) for x in range(16)} == pips


def test_the_lesson_hides_no_target_and_ends_with_a_count_and_a_crown(make_board):
    arena = make_board("arena", fps=4)
    arena.start_lesson("lightbringer")
    while (table := arena.game.table).state.winners != (1,):
        if arena.invited and not table.clip:
            state, goal = table.state, STEPS[arena.view["lesson"]["step"] - 1].goal(table)
            hidden = {*map(table._geometry.cell, spots_in(state.territory[0] | state.occupied))}
            assert not hidden & {*goal}
            arena.press(arena.invited[0])
        arena.wait(0.5)
    counts = [arena.wait(0.25) or len(lit(arena, teams(False)[0].avatar)) for _ in range(24)]
    assert counts[0] < counts[2] < counts[4] and table.state.winners == (1,)
    assert counts[-1] > table.state.scores[0] and table.scene().covers_board


@pytest.mark.parametrize("players", [2, 3, 4])
def test_no_sign_hides_a_piece_or_takes_a_teams_colour(make_board, players):
    arena, rng = make_board("arena", toml="[lightbringer]\nrounds = 1", fps=4), Random(players)
    arena.start("lightbringer", ["human"] * players)
    owners = {colour: seat for seat, team in enumerate(teams(False), 1) for colour in team[1:]}
    while not arena.game.finished:
        table = arena.game
        if not table.scene().covers_board and (not table.clip or table.clip.seconds == SPOTLIGHT_S):
            state = arena.view["state"]
            acting = state["origins"][state["to_act"] - 1] + [state["turn"] and state["turn"]["at"]]
            pieces = {at for team in state["origins"] + state["avatars"] for at in team}
            for y, row in enumerate(state["cells"]):
                for x, mark in enumerate(row):
                    shown = str(owners.get(bytes(arena.pixel(x + 1, y + 1)), ""))
                    assert (
                        shown == mark if f"{x},{y}" in pieces - {*acting} else shown in ("", mark)
                    )
        arena.press(rng.choice([key for key in arena.invited[:3] if key != "D"]))
        arena.wait(rng.choice([0.4, 1.2, 1.8]))


def test_every_lost_avatar_and_missed_turn_is_in_the_log_with_its_reason(arena):
    load(arena, record(DUEL, f"{FACING}; shoot 3,0"))
    assert arena.view["state"]["absent"] == [{"seat": 2, "avatar": 1, "why": "resting"}]
    arena.press("#")
    arena.wait(3)
    assert "missed" in arena.cues
    assert log(arena)[-2:] == [
        "Red lit a cell. That put out Blue’s avatar 1.",
        "Red ended the turn with 1 new cell and 1 glory. "
        "Blue’s avatar 1 is out, and misses a turn.",
    ]
    for action in "end", "walk 4,1", "walk 4,0", "end", "end", "end":
        arena.submit(action)
    assert arena.view["state"]["absent"] == [{"seat": 2, "avatar": 1, "why": "blocked"}]
    arena.submit("end")
    assert log(arena)[-1].endswith("misses a turn, because a teammate stands on its origin.")
    assert not any("step" in line for line in log(arena))


def test_the_view_marks_what_changed_since_your_last_turn(arena):
    arena.load(record(DUEL, f"{FACING}; shoot 3,0; end; end"))
    assert arena.view["changes"] == {
        "cells": ["3,0"],
        "moved": ["1,0"],
        "lost": [{"seat": 2, "avatar": 1, "at": "3,0"}],
    }


def test_a_squeeze_is_named_when_it_stops_a_shot_or_a_beam(arena):
    assert reason(begun(SQUEEZE), "shoot 1,1") == "A shot cannot squeeze between two walls."
    assert reason(begun(SQUEEZE), "shoot 2,0") == "Walls block the way there."
    rows = "a.111..d 11..11.. 1....1.. 1....1.e .1111..f b#...... #....... c......."
    arena.load(record(rows, "shoot 1,0; end; end; buy beam; play beam SE"))
    assert log(arena)[-1].endswith("A beam cannot squeeze between two walls.")


def test_no_card_is_offered_to_a_player_who_can_use_none(arena):
    arena.load(record())
    assert "D" not in arena.invited
    arena.press("D")
    assert "too little glory" in arena.refusal and not arena.view["selection"]["card"]


def test_an_active_lens_and_pierce_show(arena):
    rows = RICH.replace("c.", "c#")
    load(arena, record(rows, "shoot 1,0; end; end; buy lens; play lens; buy pierce; play pierce"))
    assert arena.prompt.endswith("Lens is active. Pierce is active.")
    assert showing(arena, INKS["pierce"]) == {(1, 5)}
    assert [bytes(arena.pixel(x, 15)) for x in (2, 3)] == [INKS["lens"], INKS["pierce"]]


def test_an_actions_own_cue_is_the_one_that_the_page_gets(arena):
    load(arena, SHOPPING)
    arena.press("6")
    heard = [arena.press(*keys) or arena.page["cue"]["name"] for keys in ("4", "9", "D5", "5")]
    assert heard == ["step", "shot", "bought", "card"]


@pytest.mark.parametrize(("variants", "rounds"), [([], 10), (["short"], 5)])
def test_the_menu_offers_a_short_game(arena, variants, rounds):
    arena.start("lightbringer", variants=variants)
    assert arena.view["state"]["rounds"] == rounds


def test_no_hint_hides_the_ending(arena):
    arena.load(record(actions="shoot 1,0;" + "end;" * 6, rounds=1))
    assert arena.prompt == "Red wins with 4 cells."
    assert not any(
        arena.wait(0.5) or arena.board.hints.is_picturing(arena.board.now) for _ in range(40)
    )


def test_the_log_holds_all_that_happened_in_a_long_absence(arena):
    record = json.loads(Path(__file__).with_name("long-absence.json").read_text())
    arena.load(record, ["human", "ordinary", "ordinary", "ordinary"])
    arena.wait_until(lambda: arena.view["can_act"])
    new = [entry["says"] for entry in arena.view["log"] if entry["new"]]
    assert len(new) == 28
    assert all(f"Red’s avatar {number}." in " ".join(new) for number in (1, 2, 3))
