from hypothesis import given, settings

from luxhw.light.calibration import Search, place_name
from luxhw.light.settings import Matrix
from luxhw.light.wiring import pixels_on_wire
from tests.light.matrices import regular


@settings(max_examples=40)
@given(regular())
def test_a_few_answers_find_any_regular_wiring(built):
    truth = pixels_on_wire(built)
    unknown = Matrix(width=built.width, height=built.height)
    search, asked = Search(unknown, built.panel_width, built.panel_height), 0
    while question := search.question():
        led, cells = question
        cell = divmod(truth[led], built.width)[::-1]
        assert cell in cells
        assert len({place_name(cell, built) for cell in cells}) == len(cells)
        search.answer(led, cell)
        asked += 1
    assert pixels_on_wire(search.best) == truth
    assert asked <= 5


def test_places_are_counted_from_the_nearest_edge():
    assert place_name((0, 15), Matrix()) == "bottom row, left column"
    assert place_name((14, 1), Matrix()) == "row 2 from the top, column 2 from the right"
