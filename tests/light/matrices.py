"""Hypothesis strategies for matrices and their frames."""

from random import Random

from hypothesis import strategies as st

from luxhw.light.settings import Matrix

WAY = {
    "wiring": ["serpentine", "progressive"],
    "start": ["top-left", "top-right", "bottom-left", "bottom-right"],
    "along": ["rows", "columns"],
}


@st.composite
def regular(draw):
    width, height = draw(st.integers(1, 8)), draw(st.integers(1, 8))
    ways = {
        prefix + key: draw(st.sampled_from(words))
        for key, words in WAY.items()
        for prefix in ("", "panel_")
    }
    return Matrix(
        width=width * draw(st.integers(1, 4)),
        height=height * draw(st.integers(1, 4)),
        panel_width=width,
        panel_height=height,
        **ways,
    )


@st.composite
def mapped(draw):
    width, height = draw(st.integers(1, 6)), draw(st.integers(1, 6))
    leds = draw(st.permutations([*range(width * height + 5), *[-1] * min(width * height - 1, 3)]))
    return Matrix(width=width, height=height, index_map=leds[: width * height])


@st.composite
def frames(draw, matrix):
    """Of a few colours, so that flat, faint and noisy pictures all come up."""
    level = st.integers(0, 255) | st.integers(0, 40) | st.sampled_from([0, 255])
    colours = draw(st.lists(st.tuples(level, level, level).map(bytes), min_size=1, max_size=12))
    rng = Random(draw(st.integers(0, 1000)))
    return b"".join(rng.choices(colours, k=matrix.width * matrix.height))
