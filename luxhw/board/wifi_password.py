"""What Pair shows first where the board may open its own Wi-Fi: the wait, then the password."""

from collections.abc import Callable, Sequence

from luxhw.board import icons
from luxhw.board.keys import KeyLayout
from luxhw.board.menu import draw_dots
from luxhw.board.screens import TROUBLE_S, Screen
from luxhw.board.services import Hotspot
from luxhw.engine.play import key_name
from luxhw.light import digits
from luxhw.light.canvas import Canvas
from luxhw.messages import Message, say, sentences

PASSWORD_S = 5 * 60
SIGN_S = 2.0
DIGIT_S = 1.25
# Between two groups, so that the same digits twice are seen to be two.
GAP_S = 0.25
_LINE = digits.HEIGHT + 1
OPENING = say("The board is opening its own Wi-Fi.")
PASSWORD = say("The blue digits on the board are the password of the board's own Wi-Fi.")


class WifiPassword(Screen):
    """`show_code` follows when a device opens the page over the hotspot, or none is needed."""

    name, frame_s = "hotspot", GAP_S / 2
    faces_side = True

    def __init__(self, layout: KeyLayout, hotspot: Hotspot, show_code: Callable[[], None]) -> None:
        self._layout, self._hotspot, self._show_code = layout, hotspot, show_code
        hotspot.ask()
        self._stage, self._since = hotspot.stage, 0.0
        self._page_loads = 0

    @property
    def is_secret(self) -> bool:
        return self._stage == "open"

    def tap(self, key: str) -> None:
        if self._layout.in_menu(key) != self._layout.accept:
            self.leave = "menu"
        elif self._stage == "open":
            self._show_code()

    def tick(self) -> None:
        if self._stage != self._hotspot.stage:
            self._stage, self._since = self._hotspot.stage, self.now
            self._page_loads = self._hotspot.page_loads
        shown_s = self.now - self._since
        # After a failure too: the Pi may have a network that NetworkManager knows nothing of.
        if (
            self._stage == "needless"
            or (self._stage == "failed" and shown_s >= TROUBLE_S)
            or (self._stage == "open" and self._hotspot.page_loads > self._page_loads)
        ):
            self._show_code()
        elif shown_s >= PASSWORD_S:
            self.leave = "menu"

    def close(self) -> None:
        self._hotspot.withdraw()

    def draw(self, canvas: Canvas) -> None:
        if self.is_secret:
            _draw_password(canvas, self._hotspot.password, self.now - self._since)
        elif self._stage == "opening":
            icons.WIFI.draw_centred(canvas, 0.2 + 0.8 * abs(self.now % 2 - 1))
        else:
            (icons.NO_WIFI if self._stage == "failed" else icons.TABLET).draw_centred(canvas)

    def prompt(self) -> Message:
        if self._stage == "failed":
            return say("The board's own Wi-Fi did not open. Health says why.")
        if self._stage != "open":
            return say("The board is looking for a network.")
        key = key_name(self._layout.accept)
        then = say(
            "Join {name}, or press {key} for the pairing code.", name=self._hotspot.name, key=key
        )
        return sentences(PASSWORD, then)

    def spoken(self) -> Sequence[Message]:
        return {"opening": [OPENING], "open": [PASSWORD]}.get(self._stage, [])

    def question(self) -> object:
        return self.name, self._stage


def _draw_password(canvas: Canvas, password: str, shown_s: float) -> None:
    """All at once where it fits. Else the Wi-Fi sign, then group after group, and round again."""
    across = max(min((canvas.width + 1) // (digits.WIDTH + 1), 4), 1)
    groups = [password[at : at + across] for at in range(0, len(password), across)]
    whole = _LINE * len(groups) - 1 <= canvas.height
    group_s = across * DIGIT_S
    if not whole:
        shown_s %= SIGN_S + len(groups) * group_s
    if shown_s < SIGN_S:
        icons.WIFI.draw_centred(canvas)
        return
    if not whole:
        place, within = divmod(shown_s - SIGN_S, group_s)
        if len(groups) <= canvas.width and canvas.height > _LINE:
            draw_dots(canvas, len(groups), int(place))
        groups = [groups[int(place)] if within < group_s - GAP_S else ""]
    mark, spare = icons.WIFI_MARK, canvas.height - (_LINE * len(groups) - 1)
    top = spare // 2
    if (above := spare - mark.height - 1) >= (0 if whole else 2):
        mark.draw(canvas, ((canvas.width - mark.width) // 2, above // 2))
        top = above // 2 + mark.height + 1
    left = (canvas.width - digits.number_width("0" * across)) // 2
    for row, group in enumerate(groups):
        digits.draw_number(canvas, group, (left, top + _LINE * row), icons.SKY)
