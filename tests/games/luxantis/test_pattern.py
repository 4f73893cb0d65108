from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from luxhw.games.luxantis.forest import CLEARING, Forest, around
from luxhw.games.luxantis.grow import grow_forest
from luxhw.games.luxantis.maps import forest_for
from luxhw.games.luxantis.pattern import is_fair, next_pattern
from tests.games.luxantis.quests import context, matrix, random_set_up


def walks_to_every_object(forest, red):
    """Fairness as the rules put it: move after move, each ending on a safe cell."""
    safe = [CLEARING]
    for place in safe:
        safe += [goal for goal in forest.reach(place, 5) if goal not in red and goal not in safe]
    return set(forest.letters) <= set(safe)


def patch_sizes(red):
    left = set(red)
    while left:
        patch = [left.pop()]
        for cell in patch:
            patch += left.intersection(around(cell))
            left.difference_update(patch)
        yield len(patch)


def vortices(forest, share, rng, count):
    red = frozenset()
    for _ in range(count):
        old, red = red, next_pattern(forest, red, share, rng)
        assert red <= set(forest.paths)
        assert 3 * len(red & old) <= len(old)
        assert len(red) <= max(1, round(share * len(forest.paths)))
        assert is_fair(forest, red)
        yield red


@given(st.randoms(use_true_random=True), st.floats(0, 1))
def test_the_quick_check_of_fairness_agrees_with_walking(rng, share):
    forest = Forest(random_set_up(rng)["map"])
    red = frozenset(cell for cell in forest.paths if rng.random() < share)
    assert is_fair(forest, red) == walks_to_every_object(forest, red)


def test_four_reds_can_be_crossed_and_five_cannot():
    forest = Forest(["o.....A"])
    assert is_fair(forest, frozenset(forest.paths[1:]))
    assert not is_fair(forest, frozenset(forest.paths))


@given(st.integers(2, 20), st.integers(3, 20), st.floats(0.1, 0.6), st.integers())
def test_every_pattern_is_fair_and_far_from_the_last(width, height, share, seed):
    forest = grow_forest(width, height, seed)
    *_, red = vortices(forest, share, Random(seed), 4)
    assert walks_to_every_object(forest, red)


@pytest.mark.parametrize(
    "rows",
    [
        ["o.A"],
        ["o" + "." * 30 + "A"],
        ["oA#.."],
        ["o" + "." * 31, "#" * 31 + ".", "A" + "." * 31],
    ],
)
@pytest.mark.parametrize("share", [0.1, 0.6])
def test_a_cramped_forest_keeps_the_promises_too(rows, share):
    assert any(list(vortices(Forest(rows), share, Random(1), 30)))


@pytest.mark.parametrize("side", [8, 16, 21, 32])
def test_two_fifths_of_the_paths_are_red_in_a_few_patches(side):
    forest = forest_for(context(matrix(side, side)))
    patterns = list(vortices(forest, 0.4, Random(side), 100))
    assert {len(red) for red in patterns} == {round(0.4 * len(forest.paths))}
    sizes = [list(patch_sizes(red)) for red in patterns]
    assert sum(map(len, sizes)) / len(sizes) < 12
    assert sum(min(patches) < 3 for patches in sizes) <= 5


def test_no_path_is_always_safe_or_always_red():
    forest = forest_for(context())
    patterns = list(vortices(forest, 0.4, Random(1), 300))
    assert all(30 < sum(cell in red for red in patterns) < 210 for cell in forest.paths)
