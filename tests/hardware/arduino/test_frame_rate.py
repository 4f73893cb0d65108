from tests.bench import arena


def test_game_frames_run_at_sixty_a_second_and_twice_raw_rgb_in_emulated_time():
    figures = arena.measure(rounds=1, runs=2)
    assert figures["in the game's costliest stretch"] >= 60
    assert figures["times what bare RGB bytes could reach"] >= 2
    assert figures["times raw"] >= 2
