"""What a real-time game gets: every edge with its time, and values that outlast a game."""

# ruff: noqa: F811
import sys
from pathlib import Path

import pytest
from PIL import Image

from luxhw.testing import VirtualBoard
from luxhw.web.access import is_guarded
from tests.board.added import add, board_with  # noqa: F401
from tests.web.conftest import browser, serve, visit  # noqa: F401

FIRST_GAME = Path(__file__).parents[2] / "docs/first_game.py"
LISTENS = """
def key_down(self, key, at): heard.append((key, "down", round(at, 3)))
def key_up(self, key, at): heard.append((key, "up", round(at, 3)))
"""


@pytest.fixture
def listening(board_with):
    board = board_with(play=LISTENS)
    board.start("odd")
    return board, sys.modules["luxhw_game_odd"].heard


def test_green_is_heard_on_its_press_and_no_double_tap_is_dropped(listening):
    board, heard = listening
    for move, key in (board.down, "green"), (board.down, "red"), (board.up, "green"):
        move(key)
        board.wait(0.001)
    board.down("green")
    assert heard == [
        ("green", "down", 0.05),
        ("red", "down", 0.051),
        ("green", "up", 0.052),
        ("green", "down", 0.053),
    ]


def test_a_press_that_the_loop_was_late_for_has_the_time_of_its_edge(listening):
    board, heard = listening
    board.wait(0.95)
    board._board.key("blue", True, board.now - 0.25)
    assert heard == [("blue", "down", 0.75)]


def test_the_menu_is_a_hold_away_and_leaves_no_key_down(listening):
    board, heard = listening
    board.down("red")
    board.hold("green", 2)
    assert board.screen == "menu"
    assert sorted(event[:2] for event in heard[2:]) == [("green", "up"), ("red", "up")]
    board.press("black")
    board.up("red")
    assert len(heard) == 4


def test_the_first_game_is_short_and_its_best_time_outlasts_the_plug(add, tmp_path):
    assert len(FIRST_GAME.read_text().splitlines()) <= 40
    board = VirtualBoard(game=FIRST_GAME)
    for key, delay_s in ("green", 0.3), ("red", 0.5):
        board.start("catch")
        board.wait_until(lambda: board.pixel(8, 8) != (0, 0, 0))
        board.wait(delay_s)
        board.press(key)
        assert (8, 8) in board.cells(key)
        assert 30 <= board.kept("catch")["best"] <= 35
        board.save_picture(tmp_path / "frame.png")
        assert Image.open(tmp_path / "frame.png").getpixel((272, 272)) == board.pixel(8, 8)
        board.restart()


def test_a_kept_value_is_a_copy_and_what_cannot_be_kept_is_refused():
    kept = VirtualBoard().kept("lighthouse")
    kept["stars"] = stars = [1]
    stars.append(2)
    kept["stars"].append(3)
    for name, value in (1, 1), ("a", {1}), ("a", float("nan")), ("a", "x" * 64_000):
        with pytest.raises((TypeError, ValueError)):
            kept[name] = value
    assert dict(kept) == {"stars": [1]}


def test_a_mode_that_saves_is_where_play_goes_on_after_a_restart(board_with):
    board = board_with(
        play="def tap(self, key): self.key = key; self.save()\n"
        "def saved(self): return {'key': getattr(self, 'key', '')}\n"
        "def prompt(self): return verbatim(self.saved()['key'])",
        mode="def resume(self, context, saved):\n"
        "  p = OddPlay(context); p.key = saved['key']; return p",
    )
    board.start("odd")
    board.press("blue")
    board.restart()
    board.press("green")
    assert board.prompt == "blue"


def test_a_parent_starts_one_game_anew(serve, visit):
    served = serve()
    for mode in "lighthouse", "classic":
        served.on("forest", lambda board, mode=mode: board.context.kept(mode).update(stars=3))
    visitor = visit(served, "short phone")
    for label in "Parents", "Progress":
        visitor.tap(label)
    visitor.tap(visitor.page.locator("li", has_text="Lighthouse").get_by_role("button"))
    visitor.page.get_by_text("Start Lighthouse anew?").wait_for()
    visitor.tap("Start anew")
    visitor.page.locator("li", has_text="classic").wait_for()
    assert [each["mode"] for each in served.get("progress")["modes"]] == ["classic"]
    assert is_guarded("DELETE", "/api/progress/classic")


def test_kept_values_are_in_the_backup(serve):
    served = serve()
    served.on("forest", lambda board: board.context.kept("classic").update(glimmers=3))
    assert '"glimmers"' in served.http.get("/api/backup").raise_for_status().text
