import pytest
from click.testing import CliRunner

from luxhw.cli import COMMANDS, main


def check(tmp_path, text):
    (tmp_path / "luxhw.toml").write_text(text)
    return CliRunner().invoke(main, ["check-config", str(tmp_path / "luxhw.toml")])


def test_a_good_config_is_summed_up(tmp_path):
    result = check(tmp_path, '[forest.leds]\nbrightness = "50%"')
    assert result.exit_code == 0
    assert "forest: 16×16 LEDs at 50%, at most 1500 mA" in result.output


def test_it_says_why_a_small_matrix_lacks_a_game(tmp_path):
    result = check(tmp_path, "[forest.leds]\nwidth = 8\nheight = 8")
    assert result.exit_code == 0
    left_out = [line for line in result.output.splitlines() if "left out" in line]
    assert len(left_out) == 2
    assert all("8×8" in line for line in left_out)


def test_a_bad_config_exits_1_with_every_problem(tmp_path):
    result = check(tmp_path, "[web]\nport = -1\nenabeld = true")
    assert result.exit_code == 1
    assert len(result.output.splitlines()) == 2


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_explains_itself(name):
    result = CliRunner().invoke(main, [name, "--help"])
    assert result.exit_code == 0
    assert "Usage:" in result.output
