"""Cues have even loudness and never click, alone or mixed, and boards take turns to speak."""

import gc
from itertools import chain
from math import inf, nan, sin, tau

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from luxhw.engine.installed import installed
from luxhw.engine.play import Cue
from luxhw.sound.cues import LONGEST_S, TIMBRES, synthesise
from luxhw.sound.mixer import Mixer
from luxhw.sound.samples import BLOCK_S, RATE
from tests.sound.ears import click, decibels, hum, on_a_small_speaker, sounding, tune

# 60 dB below full scale.
NO_CLICK = 0.001


def made(notes, note_s, timbre):
    return list(chain.from_iterable(synthesise(notes, note_s, timbre)))


def lost_on_a_small_speaker(samples):
    return decibels(samples) - decibels(on_a_small_speaker(samples))


def listen(mixer, seconds):
    return [s for _ in range(round(seconds / BLOCK_S)) for s in mixer.next_block()]


@pytest.fixture
def mixer():
    mixer = Mixer()
    mixer.volume = 1
    return mixer


def test_every_cue_of_every_game_is_as_loud_as_the_others_carries_and_never_clicks():
    installed()
    gc.unfreeze()  # an earlier test's daemon may have hidden them
    gc.collect()
    cues = {thing for thing in gc.get_objects() if type(thing) is Cue}
    assert len(cues) >= 5
    for cue in cues:
        samples = made(cue.notes, cue.note_s, cue.timbre)
        assert decibels(samples) == pytest.approx(-19.2, abs=1.5), cue
        assert click(samples) < NO_CLICK, cue
        assert lost_on_a_small_speaker(samples) < 3, cue


@settings(max_examples=15)
@given(
    st.lists(st.integers(110, 1600), min_size=1, max_size=5),
    st.floats(0.04, 0.25),
    st.sampled_from(TIMBRES),
)
def test_so_is_any_tune_that_a_game_may_bring(notes, note_s, timbre):
    samples = made(notes, note_s, timbre)
    assert decibels(samples) == pytest.approx(-19.2, abs=4)
    assert max(map(abs, samples)) <= 0.9
    assert lost_on_a_small_speaker(samples) < 3.5
    assert click(samples) < NO_CLICK


def test_a_low_note_is_lost_on_a_small_speaker_unless_its_harmonics_carry_it():
    assert lost_on_a_small_speaker([sin(tau * 196 * n / RATE) for n in range(RATE // 2)]) > 12
    heard = next(sounding(made((196,), 0.2, "bell"), (588, 686, 784, 882, 980)))
    assert min(heard[588], heard[784], heard[980]) > 10 * max(heard[686], heard[882])


def test_the_measure_hears_a_cue_that_is_cut_off():
    samples = made((523,), 0.13, "bell")
    assert click(samples[: samples.index(max(samples[3000:]))]) > 5 * NO_CLICK


@pytest.mark.parametrize("timbre", ["bell", "pluck", "knock"])
def test_the_notes_come_in_their_order_and_zero_is_a_rest(timbre):
    assert tune(made((440, 0, 700, 1030), 0.2, timbre), (440, 700, 1030)) == [440, 700, 1030]


@pytest.mark.parametrize("timbre", TIMBRES)
def test_a_senseless_cue_is_silent_or_short(timbre):
    assert made((), 0.13, timbre) == made((0, -5, 1e9, nan, inf), 0.13, timbre) == []
    assert len(made((440,) * 1000, 1e9, timbre)) <= (LONGEST_S + 1) * RATE


def test_a_hail_of_cues_and_a_change_of_volume_neither_clip_nor_click(mixer):
    samples = []
    for number in range(12):
        mixer.cue("forest", (440,), 0.13, "pluck")
        mixer.cue("arena", (587,), 0.13, "bell")
        mixer.volume = 0.3 if number == 6 else 1
        samples += listen(mixer, 0.025)
    mixer.fade_out()
    samples += listen(mixer, 0.05)
    assert samples[-1] == 0 and click(samples) < NO_CLICK
    for _ in range(3):
        mixer.cue("forest", (440,), 0.13, "knock")
    assert 0.9 < max(map(abs, listen(mixer, 0.1))) <= 1


def test_two_boards_never_talk_over_each_other(mixer, tmp_path):
    one, two, three = (hum(tmp_path / f"{hertz}.wav", hertz, 0.3) for hertz in (300, 500, 900))
    mixer.speak("forest", [one, two])
    mixer.speak("arena", [three])
    samples = listen(mixer, 2)
    assert tune(samples, (300, 500, 900)) == [300, 500, 900]
    assert max(sorted(at.values())[1] for at in sounding(samples, (300, 500, 900))) < 0.005


def test_a_line_that_is_no_longer_true_fades_at_once_or_never_starts(mixer, tmp_path):
    long, waiting, new = (hum(tmp_path / f"{hertz}.wav", hertz, 2) for hertz in (300, 500, 900))
    mixer.speak("forest", [long])
    mixer.speak("arena", [waiting])
    before = listen(mixer, 0.2)
    mixer.speak("arena", [])
    mixer.speak("forest", [new])
    fading, after = listen(mixer, 0.03), listen(mixer, 3)
    assert (tune(before, (300, 500, 900)), tune(after, (300, 500, 900))) == ([300], [900])
    assert click(before + fading + after) < NO_CLICK


def test_a_line_that_stays_true_is_neither_cut_nor_said_again(mixer, tmp_path):
    question, a, b = (hum(tmp_path / f"{hertz}.wav", hertz, 0.4) for hertz in (300, 500, 900))
    mixer.speak("forest", [question, a])
    samples = listen(mixer, 0.2)
    mixer.speak("forest", [question, b])
    samples += listen(mixer, 1.2)
    mixer.speak("forest", [question, a])
    samples += listen(mixer, 1)
    assert tune(samples, (300, 500, 900)) == [300, 900, 500]
    assert sum(at[300] > 0.1 for at in sounding(samples, [300])) == 10


def test_a_missing_or_damaged_line_is_passed_over(mixer, tmp_path):
    (tmp_path / "torn.wav").write_bytes(b"RIFF\0\0")
    files = [str(tmp_path / "none.wav"), str(tmp_path / "torn.wav")]
    mixer.speak("forest", [*files, hum(tmp_path / "good.wav", 500, 0.2)])
    assert tune(listen(mixer, 1), [500]) == [500]
