import json
from pathlib import Path

import pytest

from luxhw.errors import Refused
from luxhw.games import find_game

CASES = json.loads((Path(__file__).parents[2] / "cases/lightbringer.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=[case["about"] for case in CASES])
def test_worked_example(case):
    state = find_game("lightbringer").start(case["record"]["setup"])
    for number, action in enumerate(case["record"]["actions"], 1):
        try:
            state = state.apply(action)
        except Refused:
            assert case["expect"] == {"error": {"action": number}}
            return
    report = state.report()
    assert {key: report.get(key) for key in case["expect"]} == case["expect"]
