from luxhw.cli.selftest import key_problems
from luxhw.config.load import parse_config


def told(board, answers, stuck=()):
    return list(key_problems(board, parse_config(""), answers, set(stuck)))


def test_keys_that_answer_for_themselves_are_no_problem():
    assert told("forest", {key: key for key in ("green", "red", "black", "blue")}) == []


def test_a_silent_button_and_a_stuck_one_get_different_cures():
    answers = {"green": "green", "red": None, "black": None, "blue": "blue"}
    silent, stuck = told("forest", answers, stuck=["black"])
    assert silent.startswith("red: silent. Check its wires to GPIO27 (header pin 13)")
    assert stuck.startswith("black: stays down")


def test_a_keypad_that_is_not_plugged_in_is_told_briefly():
    assert len(told("arena", dict.fromkeys("123A"))) == 5
