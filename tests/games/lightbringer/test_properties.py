"""Random games on random maps, against the plain reference."""

from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.lightbringer.records import GAME, begun, reason
from tests.games.lightbringer.reference import COSTS, WAYS, Reference


def random_setup(rng):
    players = rng.randint(2, 4)
    width, height = rng.choice([(4, 4), (6, 5), (7, 7), (16, 3), (1, 16), (16, 1), (16, 16)])
    marks = rng.choice(["....#", "..##1234", ".111#", ".1122"])
    cells = rng.choices(marks, k=width * height)
    for letter, place in zip("abcdefghijkl", rng.sample(range(len(cells)), 12), strict=True):
        cells[place] = letter
    return {
        "players": players,
        "map": ["".join(cells[y * width : (y + 1) * width]) for y in range(height)],
        "deck": rng.choices(list(COSTS), k=rng.choice([16, 24])),
        "rounds": rng.randint(1, 4),
    }


def random_game(rng):
    """Each state with the reference beside it, and the action that follows."""
    setup = random_setup(rng)
    state, reference = GAME.start(setup), Reference(setup)
    if rng.random() < 0.5:  # random play earns too little to see many cards
        state = replace(state, glory=(20,) * setup["players"])
        reference.glory = dict.fromkeys(reference.seats, 20)
    while state.to_act:
        action = rng.choice(state.legal())
        yield state, reference, action
        state = state.apply(action)
        reference.apply(action)
    yield state, reference, None


def test_the_engine_and_the_reference_agree_after_every_action():
    seen = set()
    for seed in range(120):
        for state, reference, _ in random_game(Random(seed)):
            assert state.report() | {"legal": sorted(state.legal())} == reference.report(), seed
            assert list(state.pile) == reference.pile
        seen |= reference.seen
    assert seen == {
        *COSTS,
        "enclosure",
        "death",
        "death by enclosure",
        "rebirth",
        "blocked rebirth",
    }


@settings(max_examples=25)
@given(st.integers())
def test_whatever_is_not_listed_is_refused_in_a_sentence(seed):
    rng = Random(seed)
    for state, _, _ in random_game(rng):
        x, y = rng.randrange(state.arena.width + 2), rng.randrange(state.arena.height + 1)
        card, way = rng.choice(list(COSTS)), rng.choice(list(WAYS))
        tries = {f"walk {x},{y}", f"shoot {x},{y}", f"buy {card}", f"play {card}", "place 1 2 3"}
        for action in (tries | {f"play {card} {way}", "end"}) - set(state.legal()):
            sentence = reason(state, action)
            assert sentence[0].isupper() and sentence.endswith(".")


@settings(max_examples=25)
@given(st.integers())
def test_a_preview_tells_what_then_happens(seed):
    for state, _, action in random_game(Random(seed)):
        if action and state.running and state.lit_by(action) is not None:
            view, later = GAME.view(state), GAME.view(state.apply(action))
            preview = view["previews"][action]
            won = set(later["turn"]["fresh"]) - set(view["turn"]["fresh"])
            assert sorted(preview["paints"] + preview["encloses"]) == sorted(won)
            assert preview["glory"] == later["turn"]["earned"] - view["turn"]["earned"]
            alive = [{cell for team in v["avatars"] for cell in team} for v in (view, later)]
            assert set(preview["kills"]) == alive[0] - alive[1]


@given(st.sampled_from(["", "walk ", "shoot ", "buy ", "play ", "play beam "]), st.text())
def test_any_text_is_legal_or_refused(verb, text):
    state = begun()
    assert verb + text in state.legal() or reason(state, verb + text)
