"""What Light Bringer prints: an overlay for each arena, the keypad's legend, and the cards."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from luxhw.api import KEYPAD, Canvas, Context, dim, say, verbatim
from luxhw.api.kit import (
    BOLD,
    CARD,
    CREAM,
    CUT,
    DUSK,
    FAINT,
    FRAME_MM,
    GOLD,
    HEADING_MM,
    INK,
    SOFT,
    WHITE,
    Job,
    Line,
    Overlay,
    Part,
    Pen,
    Room,
)
from luxhw.games.lightbringer.arena import PLAYERS, Arena
from luxhw.games.lightbringer.bits import DIRECTIONS, spot_at
from luxhw.games.lightbringer.cards import CARDS, Card
from luxhw.games.lightbringer.controls import DIRECTION_KEYS, LEGEND
from luxhw.games.lightbringer.lights import CARD_ICONS, GAP, PIPS, Geometry, teams
from luxhw.games.lightbringer.maps import arena_for
from luxhw.games.lightbringer.rulebook import MARKET
from luxhw.games.lightbringer.settings import Settings

_BRICKS = (
    "M-4.6 -4.6H4.6V4.6H-4.6ZM-4.6 -1.5H4.6M-4.6 1.5H4.6"
    "M0 -4.6V-1.5M-2.3 -1.5V1.5M2.3 -1.5V1.5M0 1.5V4.6"
)

_KEYS_A_SIDE, _KEY_MM = 4, 25.0
_CARD_WIDTH_MM, _CARD_HEIGHT_MM = 60.0, 100.0


def parts(job: Job) -> list[Part]:
    beside = say("Cut round the outline, and lay it beside the keypad.")
    whole = say("Keep it whole, for all to read. The board deals the cards and holds the hands.")
    return [
        *_overlays(job),
        Part(say("Keypad legend"), CARD, "card-reload", beside, [_legend]),
        Part(say("Light Bringer cards"), CARD, "card-lens", whole, [_cards]),
    ]


def _overlays(job: Job) -> Iterator[Part]:
    """One for each different arena."""
    seatings: dict[tuple[str, ...], list[int]] = {}
    for players in PLAYERS:
        seatings.setdefault(arena_for(job.context, players).rows, []).append(players)
    for counts in seatings.values():
        fewest, most = counts[0], counts[-1]
        title = say("Arena for {most} players", most=most)
        if fewest < most:
            title = say("Arena for {fewest} to {most} players", fewest=fewest, most=most)
        draw = partial(_arena, job.context, arena_for(job.context, most))
        yield job.overlay(title, "card-nova", draw)


def _arena(context: Context, arena: Arena, pen: Pen, lights: Overlay) -> None:
    width, height, half = lights.width_mm, lights.height_mm, FRAME_MM / 2
    pen.box(-half, -half, width + FRAME_MM, height + FRAME_MM, line=Line(DUSK, FRAME_MM))
    geometry, pitch = Geometry(arena), lights.pitch_mm
    scale, corner = geometry.fit(context.width, context.height)
    for (column, row), x, y in lights.centres(scale, corner):
        cell = column - geometry.corner[0], row - geometry.corner[1]
        if not arena.holds(cell):
            continue
        spot = spot_at(*cell)
        with pen.at(x, y, scale=pitch * scale / 10):
            pen.box(-5, -5, 10, 10, line=Line(FAINT, 0.2))
            if arena.walls >> spot & 1:
                pen.shape(_BRICKS, line=Line(SOFT, 0.45))
            elif spot in arena.numbered:
                seat, number = arena.numbered[spot]
                colour = f"#{dim(teams(context.colourblind)[seat - 1].avatar, 0.75).hex()}"
                pen.disc(0, 0, 4.2, line=Line(colour, 0.6))
                pen.text(number, 0, 0, 10, BOLD, colour)
    with pen.at(corner[0] * pitch, corner[1] * pitch, scale=pitch * scale):
        pen.box(*geometry.corner, arena.width, arena.height, line=Line(INK, 0.05))
        _gauges(pen, geometry, context.settings(Settings).rounds)
    for name, x, y, turn, length in (
        (say("Movement"), width / 2, -half, 0, width),
        (say("Shots"), width / 2, height + half, 0, width),
        (say("Glory"), -half, height / 2, -90, height),
        (say("Round"), width + half, height / 2, 90, height),
    ):
        with pen.at(x, y, turn):
            pen.text(name, 0, 0, 13, BOLD, room_mm=min(42, length))
        for away, side in product(range(24, int(length / 2), 14), (-1, 1)):
            at = (x, y + side * away) if turn else (x + side * away, y)
            if lights.shows(*at):
                pen.sparkle(*at, 1.8, WHITE)


def _gauges(pen: Pen, geometry: Geometry, rounds: int) -> None:
    """Numbers each gauge's pips. The unit is a cell."""
    right, bottom = geometry.width - 1, geometry.height - 1
    pips = [(GAP + pip, y, pip + 1) for pip in range(PIPS) for y in (0, bottom)]
    pips += [(0, bottom - GAP - pip, pip + 1) for pip in range(PIPS)]
    # A game of more rounds than pips is scaled to fit, and numbers would then mislead.
    pips += [
        (right, GAP + pip, pip + 1 if rounds <= PIPS else 0) for pip in range(min(rounds, PIPS))
    ]
    for column, row, number in pips:
        with pen.at(column + 0.5, row + 0.5, scale=0.1):
            pen.disc(0, 0, 3.6, line=Line(FAINT, 0.25))
            if number:
                pen.text(number, 0, 0, 8, colour=SOFT)
    for column, row in product((0, right), (0, bottom)):
        with pen.at(column + 0.5, row + 0.5, scale=0.1):
            pen.text(say("Turn"), 0, 0, 8, BOLD, SOFT, room_mm=9)


def _keypad(pen: Pen) -> None:
    for index, key in enumerate(KEYPAD):
        row, column = divmod(index, _KEYS_A_SIDE)
        with pen.at((column + 0.5) * _KEY_MM, (row + 0.5) * _KEY_MM):
            arrow = DIRECTION_KEYS.get(key)
            fill = "#d6e9fb" if arrow else "#fde9a8" if key.isalpha() else WHITE
            pen.box(-11.5, -11.5, 23, 23, fill, Line(INK, 0.5), r=3.5)
            pen.text(verbatim(key), -7.5, -7.2, 12, BOLD, SOFT)
            if arrow:
                pen.arrow(0.5, 1, 12, 45 * list(DIRECTIONS).index(arrow))
            else:
                pen.text(LEGEND[key].label, 0, 1.8, 15, BOLD, room_mm=20)


def _legend(pen: Pen, room: Room) -> None:
    side, width = _KEYS_A_SIDE * _KEY_MM, 150.0
    with pen.at((room.width - width) / 2, HEADING_MM):
        pen.box(3, 3, width - 6, side + 25, DUSK, r=5)
        pen.text(say("Light Bringer"), width / 2, 13, 22, BOLD, room_mm=side)
        pen.picture("card-beam", 14, 15, 16)
        pen.picture("card-nova", width - 14, 15, 16)
        with pen.at((width - side) / 2, 23):
            _keypad(pen)
        y = side + 33
        for key, (label, text) in LEGEND.items():
            pen.key(key, 12, y + 4)
            pen.text(label, 20, y + 4, 11, BOLD, align="left", room_mm=16)
            y = max(pen.prose(text, 38, y + 1.7, width - 44, 9.3, 10) + 1.5, y + 10)
        pen.box(0, 0, width, y + 4, line=CUT)


def _cards(pen: Pen, room: Room) -> None:
    for index, (name, card) in enumerate(CARDS.items()):
        row, column = divmod(index, 3)
        x = room.width / 2 + (column - 1) * (_CARD_WIDTH_MM + 3)
        with pen.at(x, HEADING_MM + row * (_CARD_HEIGHT_MM + 3)):
            _card(pen, name, card)
    pen.prose(MARKET, 3, HEADING_MM + 2 * _CARD_HEIGHT_MM + 9, room.width - 6, 28, 10.5)


def _card(pen: Pen, name: str, card: Card) -> None:
    half = _CARD_WIDTH_MM / 2
    pen.box(-half, 0, _CARD_WIDTH_MM, _CARD_HEIGHT_MM, CREAM, Line(INK, 0.5), r=4)
    pen.box(3 - half, 14, _CARD_WIDTH_MM - 6, 38, DUSK, r=3)
    pen.text(card.title, 4 - half, 7.5, 16, BOLD, align="left", room_mm=40)
    pen.picture(f"card-{name}", 0, 33, 33)
    pen.disc(half - 8, 7.5, 5, GOLD, Line(INK, 0.4))
    pen.text(card.cost, half - 8, 6.4, 13, BOLD)
    pen.text(say("glory"), half - 8, 9.7, 5.5, room_mm=7)
    pen.prose(card.text, 4 - half, 55, _CARD_WIDTH_MM - 8, 15, 10.5, centred=True)
    icon = CARD_ICONS[name]
    lights = Canvas(icon.width, icon.height)
    icon.draw(lights, (0, 0))
    pen.lights(lights, 0, 82, 21)
    pen.text(say("On the board"), 0, 95.5, 7.5, colour=SOFT, room_mm=50)
