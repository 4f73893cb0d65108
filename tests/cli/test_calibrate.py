import signal

import pytest
from click.testing import CliRunner

from luxhw.cli import main
from luxhw.config.load import load_config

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
