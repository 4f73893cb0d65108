"""Shows what a board is waiting for.

Each invited key has a mark where it lies. When nobody presses, a hint follows: the marks beat, or,
where that hides nothing that players think about, a hand shows the press.
"""

from collections.abc import Sequence
from math import inf

from luxhw.board.feedback import edge_cells
from luxhw.board.keys import KeyLayout
from luxhw.board.screens import Screen
from luxhw.engine.lesson import Lesson
from luxhw.engine.play import Play
from luxhw.light.canvas import Canvas, Cell
from luxhw.light.colour import BLACK, WHITE, Colour, dim, mix, rgb
from luxhw.light.digits import draw_number
from luxhw.light.motion import ease, pulse
from luxhw.light.palette import BUTTONS
from luxhw.light.picture_file import Pictures

# Idle seconds before the first hint: over a game's board, in the menu, and with one key to press.
THINKING_S, IDLE_S, IDLE_ONE_KEY_S = 15.0, 7.0, 4.0
# Each gap is twice the last, so that a child who is thinking is left in peace.
FIRST_GAP_S, LONGEST_GAP_S = 12.0, 60.0
# The waits are multiplied by one more than the games finished. After so many games, hints stop.
EXPERT_GAMES = 5
PRESS_S = 1.1
MOST_PRESSES = 4
# A white light steps along each key's mark this often, so that it cannot pass for part of a game.
GLINT_S = 0.25

_BUTTON = [(x, y) for x in range(4) for y in range(4) if x in (1, 2) or y in (1, 2)]
_PICTURES = Pictures(__file__, "hints.txt")
_HAND = _PICTURES["hand"]
_PRINTS = {key: _PICTURES[f"key-{key}"] for key in "ABCD*#"}
# As on the common membrane keypad.
_DIGIT, _SIGN = rgb("2070ff"), rgb("ff2810")


class Hints:
    def __init__(self, layout: KeyLayout) -> None:
        self._layout = layout
        self._asked: object = None
        self._keys: Sequence[str] = ()
        self._picture_at = inf
        self._gap_s = FIRST_GAP_S
        self._pictures = 0
        self._shows_hand = False

    def follow(self, play: Play, asked: object, now: float, pictures: bool) -> None:
        """`asked` changes with each press, and whenever the board moves on."""
        if asked != self._asked:
            patience = 1 + play.experience
            self._asked, self._gap_s, self._pictures = asked, FIRST_GAP_S * patience, 0
            self._keys = play.invited() if play.wants_hints else ()
            self._shows_hand = _may_cover(play)
            idle_s = IDLE_ONE_KEY_S if len(self._keys) == 1 else IDLE_S
            idle_s = patience * (idle_s if self._shows_hand else THINKING_S)
            waiting = pictures and self._keys and play.countdown() is None
            self._picture_at = now + idle_s if waiting and play.experience < EXPERT_GAMES else inf
        elif now >= self.deadline(now):
            self._picture_at, self._pictures = now + self._gap_s, self._pictures + 1
            self._gap_s = min(2 * self._gap_s, LONGEST_GAP_S)

    def is_picturing(self, now: float) -> bool:
        return now >= self._picture_at

    def deadline(self, now: float) -> float:
        """When the next hint begins, or this one ends."""
        return self._picture_at + (PRESS_S * self._presses if self.is_picturing(now) else 0)

    def begun(self, now: float) -> int:
        """How many hints have begun since the last press."""
        return self._pictures + self.is_picturing(now)

    def next_due(self, now: float) -> float | None:
        if self.is_picturing(now):
            return now
        return (now // GLINT_S + 1) * GLINT_S if self._keys else None

    def draw(self, canvas: Canvas, play: Play, now: float) -> None:
        elapsed = now - self._picture_at
        if elapsed >= 0 and self._shows_hand:
            self._draw_picture(canvas, elapsed)
        elif self._keys:
            places = play.key_marks()
            for key in self._keys:
                cells = places[key] if key in places else self._mark(canvas, key)
                level = pulse(elapsed, 1 / PRESS_S, low=0.1) if elapsed >= 0 else 0.8
                canvas.paint(cells, dim(BUTTONS.get(key) or _key_colour(key), level))
                if cells:
                    canvas.set(*cells[int(now / GLINT_S) % len(cells)], WHITE)

    @property
    def _presses(self) -> int:
        """How many presses a hint shows. The hand tries the keys in turn, and so chooses none."""
        if self._keys[0] not in BUTTONS:  # each is pressed, and then shown close up
            return 2 * min(len(self._keys), MOST_PRESSES // 2)
        return max(min(len(self._keys), MOST_PRESSES), 2)

    def _mark(self, canvas: Canvas, key: str) -> Sequence[Cell]:
        way = self._layout.keys[key]
        if way != (0, 0):
            return edge_cells(canvas, way, 0.25)
        # The middle key takes what is in the middle, so its mark is a frame's four corners.
        right, bottom = canvas.width - 2, canvas.height - 2
        return [
            *((1, 2), (1, 1), (2, 1), (right - 1, 1), (right, 1), (right, 2)),
            *((right, bottom - 1), (right, bottom), (right - 1, bottom)),
            *((2, bottom), (1, bottom), (1, bottom - 1)),
        ]

    def _draw_picture(self, canvas: Canvas, elapsed: float) -> None:
        number, share = divmod(elapsed / PRESS_S, 1)
        if self._keys[0] in BUTTONS:
            canvas.fade(1 - 0.88 * ease(elapsed, 0.25))
            close_up = 0.0
        else:
            # A keypad fills the picture. Each picture goes on to further keys.
            canvas.fill(BLACK)
            number, close_up = divmod(number + self._pictures * self._presses, 2)
        pressing = self._keys[int(number) % len(self._keys)]
        # Laid out on 16×16 lights, and grown by whole steps.
        scale = max(min(canvas.width, canvas.height) // 16, 1)
        left, top = (canvas.width - 16 * scale) // 2, (canvas.height - 16 * scale) // 2
        if close_up:
            _draw_cap(canvas, pressing, left, top, scale)
            return
        keypad = [key for key in self._layout.keys if key not in BUTTONS]
        tip = 0, 0
        for key in BUTTONS if pressing in BUTTONS else keypad:
            if key in BUTTONS:
                x, y = (6 + 4 * way for way in self._layout.keys[key])
                shape, colour = _BUTTON, BUTTONS[key]
            else:
                x, y = keypad.index(key) % 4 * 4, keypad.index(key) // 4 * 4
                shape, colour = [(x, y) for x in range(3) for y in range(3)], _key_colour(key)
            if key == pressing:
                tip = x + 1, y + 2
                colour = mix(colour, WHITE, 0.5 if 0.45 < share < 0.8 else 0)
            colour = colour if key in self._keys else dim(colour, 0.25)
            for dx, dy in shape:
                canvas.box(left + (x + dx) * scale, top + (y + dy) * scale, scale, scale, colour)
        away = round(3 * (1 - ease(share, 0.4) + ease(share - 0.8, 0.2)))
        _HAND.draw(canvas, (left + (tip[0] + away) * scale, top + (tip[1] + away) * scale), scale)


def _may_cover(play: Play) -> bool:
    """Whether a hand may cover the lights, as they show nothing to think about."""
    if isinstance(play, Screen) or (isinstance(play, Lesson) and play.asks_for_keypad_key):
        return True
    return play.scene().covers_board and len(play.invited()) == 1


def _draw_cap(canvas: Canvas, key: str, left: int, top: int, scale: int) -> None:
    """A keypad's key, large, for a child to match with the real one."""
    colour = dim(_key_colour(key), 0.6)
    canvas.box(left + scale, top + 2 * scale, 14 * scale, 12 * scale, colour)
    canvas.box(left + 2 * scale, top + scale, 12 * scale, 14 * scale, colour)
    if key.isdigit():
        draw_number(canvas, key, (left + 5 * scale, top + 3 * scale), WHITE, 2 * scale)
    elif key in _PRINTS:
        _PRINTS[key].draw(canvas, (left + 3 * scale, top + 3 * scale), 2 * scale)


def _key_colour(key: str) -> Colour:
    return _DIGIT if key.isdigit() else _SIGN
