import signal
from random import Random

import pytest
from click.testing import CliRunner

from luxhw.cli import calibrate as command
from luxhw.cli import main
from luxhw.config.load import load_config
from luxhw.light.calibration import place_name, proof_picture, row_name
from luxhw.light.wiring import pixels_on_wire
from tests.light.test_calibration import tiling

MOCK = '[forest.leds]\ndriver = "mock"\n[arena]\nport = "mock"\n'
GRB = "green\nred\nblue\ngreen\n"


@pytest.fixture
def calibrate(tmp_path, monkeypatch):
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(answers, *options, config=MOCK):
        run.path.write_text(config)
        arguments = ["calibrate", "--config", str(run.path), *options]
        return CliRunner().invoke(main, arguments, input=answers, catch_exceptions=False)

    run.path = tmp_path / "luxhw.toml"
    return run


def test_the_arena_has_a_table_of_its_own(calibrate):
    assert calibrate("b\nr\ng\n\n4\n1\n1\ny\n", "--board", "Arena").exit_code == 0
    config = load_config(calibrate.path)
    leds = config.arena.leds
    assert (leds.colour_order, leds.start, leds.along) == ("brg", "bottom-right", "columns")
    assert config.forest.leds.colour_order == "grb"


def test_slips_are_asked_again_and_a_right_config_is_left_alone(calibrate):
    result = calibrate(f"purple\n9\n{GRB}5x5\nbig\n16 by 16\ntop\n1\n1\n2\ny\n")
    assert result.output.count("Error") == 5
    assert "already right" in result.output
    assert calibrate.path.read_text() == MOCK


def test_an_index_map_is_kept(calibrate):
    config = '[forest.leds]\ndriver = "mock"\nindex_map = ' + str(list(range(256)))
    assert calibrate("r\ng\nb\nr\ny\n", config=config).exit_code == 0
    leds = load_config(calibrate.path).forest.leds
    assert (leds.colour_order, len(leds.index_map)) == ("rgb", 256)


@pytest.mark.parametrize(
    ("answers", "words"),
    [
        ("none\n", "DIN, not DOUT"),
        ("red\nred\nblue\nred\n", "No LED takes"),
        (f"{GRB}\nnone\n", "index_map"),
        (f"{GRB}\n2\n1\n1\nn\n", "index_map"),
        ("green\n", "Aborted"),
    ],
)
def test_answers_that_lead_nowhere_change_nothing(calibrate, answers, words):
    result = calibrate(answers)
    assert (result.exit_code, calibrate.path.read_text()) == (1, MOCK)
    assert words in result.output


def upside_down_lower_row():
    panel = [y * 16 + (7 - x if y % 2 else x) for y in range(8) for x in range(8)]
    top = panel + [pixel + 8 for pixel in panel]
    return top + [255 - pixel for pixel in top]


@pytest.mark.parametrize(
    ("truth", "most_questions"),
    [(upside_down_lower_row(), 6), (tiling(Random(1), 8, 8, 2, 2), 15)],
    ids=["second row turned", "anyhow"],
)
def test_turned_panels_are_written_one_to_a_line(calibrate, monkeypatch, truth, most_questions):
    wires, questions, choose = [], [], command._choose
    monkeypatch.setattr(command.BorrowedBoard, "show", lambda _, wire: wires.append(wire))

    def watch_and_choose(question, choices):
        if "colour" in question:
            return choose(question, choices)
        questions.append(question)
        matrix = load_config(calibrate.path).forest.leds
        y, x = divmod(truth[(len(wires[-1].rstrip(b"\0")) - 1) // 3], 16)
        seen = row_name(y, matrix) if "which row" in question else place_name((x, y), matrix)
        return choices.index(seen) if seen in choices else None

    def looks_right(matrix):
        picture = proof_picture(matrix)
        pairs = zip(truth, pixels_on_wire(matrix), strict=True)
        return all(picture[3 * a : 3 * a + 3] == picture[3 * b : 3 * b + 3] for a, b in pairs)

    monkeypatch.setattr(command, "_choose", watch_and_choose)
    monkeypatch.setattr(command, "_looks_right", looks_right)
    assert calibrate(f"{GRB}8x8\n").exit_code == 0
    assert pixels_on_wire(load_config(calibrate.path).forest.leds) == truth
    assert calibrate.path.read_text().count("\n    { left = ") == 4
    assert len(questions) <= most_questions

    # Rebuilt as one panel, it loses the list.
    truth = list(range(256))
    assert calibrate(f"{GRB}16x16\n", config=calibrate.path.read_text()).exit_code == 0
    assert pixels_on_wire(load_config(calibrate.path).forest.leds) == truth
