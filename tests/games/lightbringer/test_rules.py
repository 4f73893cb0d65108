from dataclasses import replace

import pytest
from pydantic import ValidationError

from tests.games.lightbringer.records import DECK, GAME, OPEN, after, begun, reason, setup


def holding(state, *cards, glory=0):
    """Seat 1 has these cards and this glory."""
    hands, purses = (tuple(sorted(cards)), *state.hands[1:]), (glory, *state.glory[1:])
    return replace(state, hands=hands, glory=purses)


def cells(state):
    return " ".join(state.summary()["cells"])


def duel(top):
    """Seat 2's avatar 1 has stepped west, and seat 1's avatar 1 is due again."""
    return begun(f"{top} ..... b...e c...f", "end; walk 3,0; end; end; end; end; end")


def test_seats_place_in_order_and_in_any_arrangement():
    state = GAME.start(setup()).apply("place 2 3 1")
    assert state.to_act == 2 and len(state.legal()) == 6
    assert state.summary()["avatars"] == [["0,2", "0,4", "0,0"], [None] * 3]
    assert state.summary()["turn"] is None
    assert "Place your avatars first" in reason(state, "place 1 1 2")


@pytest.mark.parametrize(
    "action",
    [
        *("", "End", "end ", " end", "end\n", "end 1", "shoot", "shoot  1,0", "shoot 1, 0"),
        *("shoot 01,0", "shoot +1,0", "shoot 1,-0", "shoot 1,0,0", "shoot \uff11,0", "shoot 1,0\n"),
        *("shoot 18,0", "buy Lens", "buy lens ", "play beam", "play beam e", "play beam E "),
        *("play lens N", "play lens ", "play  lens", "place 1 2 3", "undo"),
    ],
)
def test_actions_are_spelt_exactly(action):
    assert reason(holding(begun(), "beam", "lens", glory=9), action)


@pytest.mark.parametrize(
    ("rows", "actions", "action", "why"),
    [
        (OPEN, "", "walk 1,0", "only on your own colour"),
        (OPEN, "", "walk 0,0", "one cell at a time"),
        (OPEN, "", "walk 9,9", "outside the arena"),
        ("abcdef", "", "walk 1,0", "Another avatar"),
        ("a#d #1e bcf", "", "walk 1,0", "A wall"),
        ("a#d #1e bcf", "", "walk 1,1", "squeeze"),
        ("a.d .1e bcf", "walk 1,1; walk 0,0", "walk 1,1", "diagonal step takes 2"),
        ("a1d .1e bcf", "walk 1,1; walk 0,0; walk 1,0", "walk 0,0", "no movement left"),
        (OPEN, "", "shoot 3,0", "too far"),
        (OPEN, "", "shoot 2,1", "straight or diagonally"),
        (OPEN, "", "shoot 0,0", "yours already"),
        ("a#. bcd ef.", "", "shoot 1,0", "wall cannot be lit"),
        ("a#. bcd ef.", "", "shoot 2,0", "Walls block"),
        ("ad. bce f..", "", "shoot 1,0", "origin never"),
        ("ad. bce f..", "", "shoot 2,0", "enemy avatar blocks"),
        (
            OPEN,
            "shoot 1,0;shoot 2,0;shoot 0,1;shoot 1,1;shoot 2,2;walk 1,0",
            "shoot 3,0",
            "no shots",
        ),
        (OPEN, "", "buy lens", "costs 3 glory, and you have 0"),
        (OPEN, "", "buy nova", "not in the market"),
        (OPEN, "", "buy wand", "no such card"),
        (OPEN, "", "play lens", "not in your hand"),
    ],
)
def test_a_refusal_gives_the_true_reason(rows, actions, action, why):
    assert why in reason(begun(rows, actions), action)


def test_one_wall_does_not_block_a_diagonal_step():
    assert "walk 1,1" in begun("a#d .1e bcf").legal()


def test_a_shot_passes_friends_and_paints_only_its_target():
    assert cells(begun("ab. 2cd .ef", "shoot 2,0; shoot 0,2")) == "111 212 122"


def test_a_direct_shot_needs_movement_but_does_not_spend_it():
    state = after(duel("a1.2d"), "walk 1,0; shoot 3,0")
    assert state.summary()["avatars"][1][0] is None
    assert state.turn.movement == 4
    weary = after(duel("a1.2d"), "walk 1,0; walk 0,0; walk 1,0; walk 0,0; walk 1,0")
    assert "at least 1 movement" in reason(weary, "shoot 3,0")


def test_an_outline_counts_whenever_it_was_made_but_only_for_who_strikes():
    rows = "a..1..2.d b.1.12.2e c..1..2.f"
    assert cells(begun(rows, "end")).split()[1] == "1.1.12.22"
    assert cells(begun(rows, "shoot 1,0")).split()[1] == "1.1112.22"
    assert cells(holding(begun(rows), "beam").apply("play beam N")).split()[1] == "1.1112.22"
    assert cells(holding(begun(rows), "lens").apply("play lens")).split()[1] == "1.1.12.22"


def test_an_enclosure_kills_with_no_movement_left_but_spares_an_origin():
    rows = "a1.11. 1.2ed1 b.111. c....f"
    state = begun(rows, "end; end; end; walk 2,1; end; end; end")
    state = after(state, "walk 1,0; walk 0,0; walk 1,0; walk 0,0; walk 1,0; shoot 1,1; shoot 2,0")
    assert state.summary()["avatars"][1] == ["4,1", None, "5,3"]
    assert state.apply("end").glory == (2, 0)


def test_rebirth_waits_while_a_teammate_stands_on_the_origin():
    state = begun("a1.2d ....e b...f c....", "end; walk 3,0; end; end; walk 4,0; end; end; end")
    state = after(state, "walk 1,0; shoot 3,0; end; end; end; end; end; end")
    assert (state.to_act, state.turn.round, state.turn.avatar) == (1, 3, 2)
    state = after(state, "end; walk 4,1; end; end; end; end")
    assert (state.to_act, state.turn.round, state.turn.avatar) == (2, 4, 1)
    assert state.summary()["avatars"][1][0] == "4,0"


def test_the_leftmost_twin_is_bought_and_a_played_card_goes_to_the_bottom():
    state = holding(begun(deck=["nova", "lens", "beam", "lens", *DECK]), glory=3)
    state = after(state, "buy lens; play lens")
    assert state.market == ("nova", "sprint", "beam", "lens")
    assert state.pile == (*DECK[1:], "lens")


def test_a_hand_holds_three():
    assert "hand is full" in reason(holding(begun(), *["lens"] * 3, glory=9), "buy sprint")


def test_buying_needs_no_movement_but_playing_does():
    state = holding(begun("a1d .1e bcf", "walk 1,1; walk 0,0; walk 1,0"), glory=2)
    assert "at least 1 movement" in reason(state.apply("buy sprint"), "play sprint")


def test_lens_and_pierce_last_one_turn():
    state = holding(begun("a#...d b#...e c....f"), "lens", "pierce")
    assert "shoot 4,0" not in state.apply("play lens").legal()
    state = after(state, "play lens; play pierce")
    assert "shoot 4,0" in state.legal() and "shoot 1,0" not in state.legal()
    assert "shoot 2,1" not in after(state, "end; end").legal()


def test_a_beam_passes_avatars_counts_origins_and_stops_at_walls_despite_pierce():
    state = holding(begun("ad1... .b...e #c...f ......"), "beam", "beam", "pierce")
    state = after(state, "play pierce; play beam E; play beam S")
    assert cells(state) == "12111. 11...2 #1...2 ......"
    assert state.turn.shots == 5


def test_a_nova_ignores_squeezes():
    assert cells(holding(begun("a#d #.e bcf"), "nova").apply("play nova")) == "1#2 #12 112"


def test_glory_breaks_a_tie_and_nothing_follows_the_end():
    state = after(holding(begun(rounds=1), glory=1), "end; end; end; end; end; end")
    assert (state.to_act, state.winners, state.legal()) == (None, (1,), [])
    assert reason(state, "end") == "The game is over."


def test_an_absent_seat_leaves_neutral_cells():
    assert cells(begun("abcdef ggj341")) == "111222 .....1"


def test_neither_the_page_nor_a_bot_can_tell_two_piles_apart():
    one, other = begun(), begun(deck=DECK[:4] + DECK[:3:-1])
    assert one != other
    assert one.masked() == other.masked()
    assert GAME.view(one) == GAME.view(other) and one.picture() == other.picture()


def test_the_picture_shows_avatars_origins_and_the_turn():
    picture = begun("a1#d b..e c..f", "walk 1,0").picture()
    assert " 0 (1)[a] # [d]" in picture
    assert "Round 1 of 10, avatar 1 of seat 1: movement 4, shots 5" in picture


@pytest.mark.parametrize(
    "change",
    [
        *({"players": players} for players in (1, 3, 5, True, "2", 2.0, None)),
        *({"rounds": rounds} for rounds in (0, -1, True, "10", 1.5)),
        *({"deck": deck} for deck in (DECK[:15], [*DECK, "Nova"], [*DECK, 1], "nova", None)),
        *({"map": rows} for rows in ([], [""], "abcdef", ["abcdef", "."], ["abcde."], ["abcdefa"])),
        *({"map": rows} for rows in (["abcdef5"], ["abcdef "], ["abcdefA"], [list("abcdef")])),
        *({"map": rows} for rows in (["abcdef" + "." * 11], ["abcdef"] + ["......"] * 16)),
    ],
    ids=lambda change: str(change)[:40],
)
def test_a_set_up_that_breaks_its_table_is_rejected(change):
    with pytest.raises(ValidationError):
        GAME.start(setup() | change)


@pytest.mark.parametrize("key", setup())
def test_a_set_up_must_be_complete(key):
    with pytest.raises(ValidationError, match=key):
        GAME.start({name: value for name, value in setup().items() if name != key})
