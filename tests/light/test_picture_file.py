import pytest

from luxhw.api import WHITE, Canvas, LuxError, Pictures, rgb

RED, BLUE = rgb("ff0000"), rgb("0000ff")
FILE = """\
; Colours up here are for every picture.
w = ffffff

[flag]
r = #FF0000  ; only for the flag
wrr
w..

[flag.small]
w

[pole]
w
w
"""


@pytest.fixture
def read(tmp_path):
    def pictures(text, encoding="utf-8"):
        (tmp_path / "pictures.txt").write_bytes(text.encode(encoding))
        return Pictures(str(tmp_path / "game.py"))

    return pictures


def drawn(sprite, width=3, height=2):
    sprite.draw_centred(canvas := Canvas(width, height))
    return [colour for colour in canvas.pixels if any(colour)]


def test_a_picture_has_the_shared_colours_and_its_own(read):
    assert drawn(read(FILE)["flag"]) == [WHITE, RED, RED, WHITE]


def test_a_small_matrix_gets_the_small_picture(read):
    for rows, colour in ("r", RED), ("w=0000ff\nw", BLUE):
        assert drawn(read(FILE.replace("small]\nw", f"small]\n{rows}"))["flag"], 1, 1) == [colour]


def test_a_recoloured_picture_leaves_the_original(read):
    pictures = read(FILE)
    assert drawn(pictures.recoloured("flag", {"r": BLUE})) == [WHITE, BLUE, BLUE, WHITE]
    assert drawn(pictures["flag"]) == [WHITE, RED, RED, WHITE]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_file_from_a_windows_editor_gives_the_same_picture(read, encoding):
    text = "; Fähnchen\n" + FILE.replace("wrr", "  w r r\t")
    pictures = read(text.replace("\n", "\r\n"), encoding)
    assert drawn(pictures["flag"]) == [WHITE, RED, RED, WHITE]


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("w..", "w.", ":7: this row has 2 pixels and the others 3"),
        ("w..", "wx.", ":7: 'x' has no colour"),
        ("[pole]\nw", "[pole]\nr", ":13: 'r' has no colour"),
        ("ffffff", "white", ":2: write a colour as"),
        ("[flag]", "flag", ":4: put the picture's name above"),
        ("[pole]", "[flag]", ":12: there is a picture [flag] already"),
        ("[pole]", "[mast]\n[pole]", ":12: this picture has no rows"),
        ("[flag]", "[banner]", ": there is no picture [flag]"),
    ],
)
def test_a_mistake_is_told_with_its_line(read, right, wrong, message):
    with pytest.raises(LuxError) as error:
        read(FILE.replace(right, wrong))["flag"]
    assert f"pictures.txt{message}" in str(error.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(LuxError, match=r"art\.txt: cannot be read"):
        Pictures(str(tmp_path / "game.py"), "art.txt")


def test_a_file_in_utf_16_is_named_as_such(read):
    with pytest.raises(LuxError, match="Save the file as UTF-8"):
        read(FILE, "utf-16")
