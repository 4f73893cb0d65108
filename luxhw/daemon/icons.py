"""The menu's pictures. Strokes are two pixels wide, so that they outlast halving on 8×8."""

from math import hypot

from luxhw.light.colour import WHITE, Colour, rgb
from luxhw.light.palette import BUTTONS, REFUSAL
from luxhw.light.sprite import Sprite

GOLD = rgb("ffc800")
_INKS = {
    "w": WHITE,
    "y": GOLD,
    "o": REFUSAL,
    "g": BUTTONS["green"],
    "r": BUTTONS["red"],
    "b": rgb("30a0ff"),
}

SUN = Sprite(
    """
    .....oo.....
    .oo..oo..oo.
    .oo......oo.
    ....yyyy....
    ...yyyyyy...
    oo.yyyyyy.oo
    oo.yyyyyy.oo
    ...yyyyyy...
    ....yyyy....
    .oo......oo.
    .oo..oo..oo.
    .....oo.....
    """,
    _INKS,
)
MOON = Sprite(
    """
    ....bbb.....
    ..bbbb...w..
    .bbbb...www.
    .bbbb....w..
    bbbb........
    bbbb........
    bbbbb.......
    bbbbb......b
    .bbbbbb..bb.
    .bbbbbbbbbb.
    ..bbbbbbbb..
    ....bbbb....
    """,
    _INKS,
)
TABLET = Sprite(
    """
    ..wwwwwwww..
    ..wwwwwwww..
    ..wbbbbbbw..
    ..wbbbbbbw..
    ..wbbyybbw..
    ..wbyyyybw..
    ..wbbyybbw..
    ..wbbbbbbw..
    ..wbbbbbbw..
    ..wwwwwwww..
    ..www..www..
    ..wwwwwwww..
    """,
    _INKS,
)
POWER = Sprite(
    """
    .....rr.....
    .....rr.....
    ..rr.rr.rr..
    .rrr.rr.rrr.
    rrr..rr..rrr
    rr...rr...rr
    rr...rr...rr
    rr........rr
    rrr......rrr
    .rrr....rrr.
    ..rrrrrrrr..
    ...rrrrrr...
    """,
    _INKS,
)
GO_ON = Sprite(
    """
    ..gg........
    ..ggg.......
    ..ggggg.....
    ..gggggg....
    ..gggggggg..
    ..ggggggggg.
    ..ggggggggg.
    ..gggggggg..
    ..gggggg....
    ..ggggg.....
    ..ggg.......
    ..gg........
    """,
    _INKS,
)
NEW = Sprite(
    """
    .....yy.....
    .w...yy...w.
    .....yy.....
    ....yyyy....
    ...yyyyyy...
    yyyyywwyyyyy
    yyyyywwyyyyy
    ...yyyyyy...
    ....yyyy....
    .....yy.....
    .w...yy...w.
    .....yy.....
    """,
    _INKS,
)
YES = Sprite(
    """
    ............
    ..........gg
    .........ggg
    ........ggg.
    .......ggg..
    gg....ggg...
    ggg..ggg....
    .gggggg.....
    ..gggg......
    ...gg.......
    ............
    ............
    """,
    _INKS,
)
NO = Sprite(
    """
    ............
    .oo......oo.
    .ooo....ooo.
    ..ooo..ooo..
    ...oooooo...
    ....oooo....
    ....oooo....
    ...oooooo...
    ..ooo..ooo..
    .ooo....ooo.
    .oo......oo.
    ............
    """,
    _INKS,
)
TROUBLE = Sprite(
    """
    .....oo.....
    ....oooo....
    ....owwo....
    ...oowwoo...
    ...oowwoo...
    ..ooowwooo..
    ..ooowwooo..
    .oooooooooo.
    .oooowwoooo.
    ooooowwooooo
    oooooooooooo
    ............
    """,
    _INKS,
)

_PLAYERS = {
    "human": """
    ....ssss....
    ....ssss....
    ....ssss....
    .ss..ss..ss.
    .ssssssssss.
    ...ssssss...
    ....ssss....
    ....ssss....
    ...ssssss...
    ...ss..ss...
    ...ss..ss...
    ..sss..sss..
    """,
    "ordinary": """
    .....rr.....
    .....ss.....
    .....ss.....
    .ssssssssss.
    .ssssssssss.
    sss..ss..sss
    sss.bss.bsss
    .ssssssssss.
    .ss......ss.
    .ssssssssss.
    ....ssss....
    ..ssssssss..
    """,
    "strong": """
    .o...oo...o.
    .oo.oooo.oo.
    .oooooooooo.
    .ssssssssss.
    .ssssssssss.
    sss..ss..sss
    sss.rss.rsss
    .ssssssssss.
    .ss......ss.
    .ssssssssss.
    ....ssss....
    ..ssssssss..
    """,
}


def player(kind: str, colour: Colour) -> Sprite:
    """A child, a robot or a crowned robot, in a seat's colour."""
    return Sprite(_PLAYERS[kind], {**_INKS, "s": colour})


def crowd(colours: list[Colour]) -> Sprite:
    """A small figure for each player, two abreast."""
    figure = ("..#..", "#####", "..#..", ".###.", ".#.#.")
    seats = "".join(map(str, range(len(colours))))
    bands = [
        " ".join(
            "..".join(row.replace("#", seat) for seat in pair).center(12, ".") for row in figure
        )
        for pair in (seats[:2], seats[2:])
        if pair
    ]
    gap = " ............" * 2 + " "
    return Sprite(gap.join(bands), dict(zip(seats, colours, strict=True)))


def stairs(level: int, levels: int) -> Sprite:
    """Steps that rise from green to red, lit up to `level`, counted from 0."""
    step = 12 // levels
    heat = {2: "gr", 3: "gyr"}.get(levels, "gyor".ljust(levels, "r"))
    rows = [
        "".join(
            ("." if 12 - y > step * (n + 1) else heat[n] if n <= level else "-") * (step - 1) + "."
            for n in range(levels)
        )
        for y in range(12)
    ]
    return Sprite(" ".join(rows), {**_INKS, "-": rgb("383848")})


def glow(size: int) -> Sprite:
    """A sun that grows with `size`, from 0 to 5."""
    rows = [
        "".join("y" if hypot(x - 5.5, y - 5.5) <= size + 1 else "." for x in range(12))
        for y in range(12)
    ]
    return Sprite(" ".join(rows), _INKS)
