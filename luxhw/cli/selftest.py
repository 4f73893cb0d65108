import asyncio
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import click

from luxhw.board.key_check import key_problems
from luxhw.board.keys import layout_for
from luxhw.board.selftest import SelfTest
from luxhw.cli.borrowed import BorrowedBoard, board_option, borrow, choose_board, service_paused
from luxhw.cli.options import config_and_state_options
from luxhw.config.load import load_config
from luxhw.config.model import BOARDS, Config
from luxhw.daemon.load_test import LoadTest
from luxhw.doctor.tune import play_tune
from luxhw.errors import HardwareError, Problem
from luxhw.hardware.pi.sensors import Sensors
from luxhw.hardware.pins import describe
from luxhw.hardware.speaker import soundcards
from luxhw.hardware.speaker.speaker import Speaker
from luxhw.light.canvas import Canvas
from luxhw.light.output import OutputStage
from luxhw.messages import ENGLISH
from luxhw.sound.voice import Voice

# A test of the speaker must be heard, whatever the volume.
QUIETEST = 0.5


@click.command()
@config_and_state_options
@board_option
def command(config_path: Path | None, state_dir: Path, board: str | None) -> None:
    """Light every LED, ask for each key in turn, test the supply under load, then play a tune."""
    config = load_config(config_path, state_dir)
    board = choose_board(board, config)
    with service_paused(board, config), borrow(board, config, state_dir) as borrowed:
        test = _test_lights_and_keys(borrowed, board, config)
        fault = borrowed.hardware.health.fault  # of a part that it can do without, such as a lamp
        overload = _test_load(borrowed, board, config)
        silent = _play_a_tune(config)
    problems = [*key_problems(board, config, test.answers, test.stuck), fault, overload, silent]
    for problem in filter(None, problems):
        click.echo(problem)
    calibrate = "luxhw calibrate" + ("" if board == next(iter(BOARDS)) else f" --board {board}")
    click.echo(f"If a colour was wrong, or the light took another way: {calibrate}")
    if any(problems):
        raise SystemExit(1)


def _test_lights_and_keys(borrowed: BorrowedBoard, board: str, config: Config) -> SelfTest:
    matrix = config.matrix(board)
    output = OutputStage(matrix)
    test = SelfTest(layout_for(config.keys_of(board)), config.board(board).real_keys)
    began, lamps = time.monotonic(), config.forest.lamps.pins
    prompt, limited = "", False
    while not test.leave:
        if prompt != (prompt := str(test.prompt())):
            click.echo(prompt)
            borrowed.invite(test.invited())
            for key in lamps.keys() & test.invited():
                click.echo(f"  (Only its lamp should be lit. That is on {describe(lamps[key])}.)")
        canvas = Canvas(matrix.width, matrix.height)
        test.draw(canvas)
        borrowed.show(output.encode(canvas.frame()))
        if output.limited and not limited:
            limited = True
            click.echo(f"  (Dimmed to stay within {matrix.max_milliamps} mA. That is no fault.)")
        edge = borrowed.next_edge(1 / config.play.fps)
        test.now = time.monotonic() - began
        test.tick()
        if edge:
            key, pressed = edge
            if pressed:
                test.hold(key)
            else:
                test.key_up(key, test.now)
    return test


def _test_load(borrowed: BorrowedBoard, board: str, config: Config) -> Problem | None:
    """Returns the dip or the heat that ended it, if any."""
    if config.board(board).is_mock:
        return None
    test, began, prompt = LoadTest(board, config, Sensors()), time.monotonic(), ""
    assert test.wire
    borrowed.show(test.wire)
    while not test.leave:
        if prompt != (prompt := str(test.prompt())):
            click.echo(prompt)
            borrowed.hardware.set_power(test.led_power)
        time.sleep(0.1)
        test.now = time.monotonic() - began
        test.tick()
    with suppress(HardwareError):  # a throttled Pi sends nothing, which the problem explains
        borrowed.show(bytes(len(test.wire)))
    if test.passed:
        click.echo(test.verdict())
    return test.problem


def _play_a_tune(config: Config) -> Problem | None:
    """Returns what is wrong with the speaker, if there is one."""
    if not (device := soundcards.choose(config.sound, config.forest, Path("/"))):
        return None
    with closing(Speaker(config.sound, config.forest, Voice(Path(), "en", ENGLISH))) as speaker:
        speaker.start()
        speaker.set_volume(max(config.sound.volume, QUIETEST))
        announce = partial(click.echo, f"A rising tune should come from {device}.")
        return asyncio.run(play_tune(speaker, announce))
