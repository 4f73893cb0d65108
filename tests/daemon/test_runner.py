import asyncio
from dataclasses import replace
from random import Random
from unittest.mock import Mock

import pytest

from luxhw.board.board import Board
from luxhw.daemon import runner
from luxhw.errors import LuxError
from luxhw.hardware.assembly import Hardware
from luxhw.hardware.parts import Health
from luxhw.hardware.settings import ForestSettings
from luxhw.hardware.speaker.soundcards import SoundSettings
from luxhw.hardware.speaker.speaker import Speaker
from luxhw.parents.limit_settings import LimitSettings
from tests.clock import Clock


@pytest.fixture
def running(forest):
    """Runs `story(runner, frames sent)` on a virtual clock, once the board is awake and still."""

    async def tell(story):
        sent = []
        hardware = Hardware(ForestSettings().mocked())
        hardware.lights.on_send = sent.append
        speaker = Speaker(SoundSettings(device="off"), ForestSettings(), voice=None)
        board = runner.Runner(
            Board("forest", replace(forest.services), Random(1), asyncio.get_running_loop().time),
            hardware,
            speaker,
            lambda: None,
        )
        board.start()
        await asyncio.sleep(2)
        await board.press("green")
        await asyncio.sleep(2)
        await story(board, sent)

    with asyncio.Runner(loop_factory=Clock().loop) as loop:
        yield lambda story: loop.run(tell(story))


def test_a_press_is_lit_before_it_returns_and_a_still_board_sends_nothing(running):
    async def story(board, sent):
        sent.clear()
        await asyncio.sleep(60)
        assert sent == []
        board.key("black", True)
        assert len(sent) == 1
        await asyncio.sleep(1)
        assert 58 <= len(sent) <= 61

    running(story)


def test_the_speaker_stays_open_for_the_good_night_and_the_loop_then_rests(running):
    async def story(board, sent):
        board._speaker = speaker = Mock()
        board.board.services.limits.change(LimitSettings(minutes=1))
        board.refresh()
        await asyncio.sleep(183)
        assert list(map(str, speaker.speak.call_args.args[1])) == ["Play time is over. Good night!"]
        speaker.set_awake.assert_called_with("forest", True)
        await asyncio.sleep(10)
        speaker.set_awake.assert_called_with("forest", False)
        board.board.refresh = refresh = Mock(wraps=board.board.refresh)
        await asyncio.sleep(600)
        assert refresh.call_count == 20

    running(story)


def test_the_lamps_hear_the_invited_keys_and_their_fault_is_told(running):
    lamps = Mock(health=Health(True, LuxError("No lamp.").problem))

    async def story(board, sent):
        board.hardware.lamps = lamps
        board.hardware.parts.append(lamps)
        board.board.game.invited = lambda: ["red"]
        board.refresh()
        lamps.invite.assert_called_with(["red"])
        assert str(board.status()["fault"]) == "No lamp."

    running(story)


def test_timers_that_fire_late_do_not_slow_the_frame_rate(running, monkeypatch):
    select = Clock.select
    monkeypatch.setattr(Clock, "select", lambda clock, wait: select(clock, wait and wait + 0.002))

    async def story(board, sent):
        board.key("black", True)
        await asyncio.sleep(0.5)
        sent.clear()
        await asyncio.sleep(2)
        assert 119 <= len(sent) <= 121

    running(story)


def test_the_loop_sleeps_between_bursts_of_thinking(running, monkeypatch):
    monkeypatch.setattr(runner, "WORK_BURST_S", 0)

    async def story(board, sent):
        times = []
        board.board.game.work = lambda: times.append(board.now()) or len(times) < 50
        await board.press("red")
        await asyncio.sleep(1)
        assert len(set(times)) == len(times) >= 50

    running(story)
