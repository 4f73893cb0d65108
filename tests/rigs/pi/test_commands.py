"""`luxhw calibrate` and `luxhw selftest`, answered by someone who watches the wire."""

import re
import signal

import pytest

from luxhw.config.load import load_config
from luxhw.light.calibration import place_name
from luxhw.light.settings import Matrix
from luxhw.light.wiring import pixels_on_wire
from tests.daemon_process import eventually
from tests.rigs.pi.terminal import HurriedSelftest, Terminal
from tests.rigs.pi.watching import BLACK, BLUE, GREEN, RED

CONFIG = """# Our board.
[forest.leds]
brightness = "20%"  # the room is dark
start = "top-left"  # a guess
"""
COLOURS = {"r": "red", "g": "green", "b": "blue", "w": "white"}


@pytest.fixture
def config(tmp_path):
    (tmp_path / "ours.toml").write_text(CONFIG)
    return tmp_path / "ours.toml"


def calibrate(terminal, rig, built):
    """Answers as the owner of the matrix `built` would."""
    answered = b""

    def new_picture():
        return eventually(lambda: any(wire := rig.wire()) and wire != answered and wire)

    while "Is it so" not in (question := terminal.expect(r"(Number|Size.*|Is it so.*): ")):
        if "Size" in question:
            terminal.type(f"{built.panel_width}x{built.panel_height}" if built.panel_width else "")
            continue
        answered = new_picture()
        led, channel = divmod(len(answered.rstrip(b"\0")) - 1, built.channels)
        if "colour" in question:
            terminal.type(COLOURS[built.colour_order[channel]])
        else:
            cell = divmod(pixels_on_wire(built)[led], built.width)[::-1]
            terminal.type(re.search(rf"(\d+)  {place_name(cell, built)}\n", question)[1])
    reds = new_picture()[built.colour_order.index("r") :: built.channels]
    lit = {pixel for pixel, red in zip(pixels_on_wire(built), reds, strict=True) if red}
    assert lit == set(range(built.width))
    terminal.type("y")


@pytest.mark.parametrize(
    ("model", "more", "built"),
    [
        ("4", "", {"start": "bottom-right", "along": "columns", "colour_order": "rgb"}),
        ("5", "", {"panel_width": 8, "panel_height": 8, "panel_wiring": "serpentine"}),
        ("5", "pin = 18", {"wiring": "progressive", "colour_order": "grbw"}),
    ],
)
def test_calibrate_finds_the_wiring_and_keeps_the_comments(
    pi, tmp_path, config, model, more, built
):
    rig, built = pi(model), Matrix(**built)
    config.write_text(CONFIG + more)
    with Terminal(tmp_path, rig.env, "calibrate", "--config", config) as terminal:
        calibrate(terminal, rig, built)
        assert terminal.exit_code() == 0
    found = load_config(config).forest.leds
    assert (pixels_on_wire(found), found.colour_order) == (
        pixels_on_wire(built),
        built.colour_order,
    )
    assert re.findall("#.*", config.read_text()) == re.findall("#.*", CONFIG)
    assert not any(rig.wire())


class ShortSweep(Terminal):
    program = (
        "-c",
        "from luxhw.board import selftest; selftest.SWEEP_S = 0.1\n"
        "from luxhw.cli import main; main()",
    )


def test_selftest_shows_the_colours_and_tells_swapped_buttons(pi, tmp_path, config):
    rig = pi()
    with ShortSweep(tmp_path, rig.env, "selftest", "--config", config) as terminal:
        for key, pin in (("green", GREEN), ("red", BLUE), ("black", BLACK), ("blue", RED)):
            terminal.expect(f"Press {key}")
            rig.tap(pin)
        terminal.expect("white and steady, at 14.. mA")
        rig.sense(degrees=79)
        terminal.expect("reached 79 °C under load. Give it air")
        assert terminal.exit_code() == 1
    assert "or set red = 23 under [forest.buttons]" in terminal.screen
    assert "green:" not in terminal.screen
    first_leds = {tuple(map(bool, transfer.wire[:3])) for transfer in rig.transfers()[::5]}
    assert first_leds >= {(0, 1, 0), (1, 0, 0), (0, 0, 1), (1, 1, 1)}
    assert not any(rig.wire())


def test_selftest_gives_one_verdict_on_a_normally_closed_button(pi, tmp_path, config):
    rig = pi()
    (rig.folder / "held").write_text(str(RED))
    with HurriedSelftest(tmp_path, rig.env, "--config", config) as terminal:
        for key, pin in (("green", GREEN), ("red", RED), ("black", BLACK), ("blue", BLUE)):
            terminal.expect(f"Press {key}")
            rig.tap(pin)
            if pin == RED:
                rig.edges(RED, 0)
        assert terminal.exit_code() == 1
    assert "Every key works" not in terminal.screen
    assert re.findall(r"(?m)^(\w+): .*normally closed", terminal.screen) == ["red"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_the_service_runs_again_however_a_command_ends(pi, tmp_path, config, number):
    rig = pi()
    (tmp_path / "sitecustomize.py").write_text("import os; os.geteuid = lambda: 0")
    env = rig.env | {"PYTHONPATH": str(tmp_path)}
    with Terminal(tmp_path, env, "calibrate", "--config", config, service="active") as terminal:
        assert "Stopping the luxhw service" in terminal.expect("Number: ")
        assert terminal.service_calls == ["stop luxhw"]
        terminal.process.send_signal(number)
        assert terminal.exit_code() != 0
    assert terminal.service_calls == ["stop luxhw", "start luxhw"]
    assert (rig.wire(), config.read_text()) == (bytes(768), CONFIG)


def test_without_root_the_service_is_left_alone_and_the_command_is_given(pi, tmp_path, config):
    (tmp_path / "sitecustomize.py").write_text("import os; os.geteuid = lambda: 1000")
    env = pi().env | {"PYTHONPATH": str(tmp_path)}
    with Terminal(tmp_path, env, "selftest", "--config", config, service="active") as terminal:
        assert terminal.exit_code() == 1
    assert "sudo systemctl stop luxhw" in terminal.screen
    assert terminal.service_calls == []


@pytest.mark.parametrize("command", ["selftest", "calibrate"])
def test_a_daemon_run_by_hand_keeps_its_lights(pi, run, tmp_path, config, command):
    rig = pi()
    daemon = run(rig, "[web]\nport = 0")
    with Terminal(tmp_path, rig.env, command, "--config", config) as terminal:
        assert terminal.exit_code() == 1
    assert "Ctrl-C for a `luxhw run`" in terminal.screen
    assert daemon.status()["boards"]["forest"]["connected"]
