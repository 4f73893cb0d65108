"""A menu of pictures, for children who cannot read: browse, accept, go back."""

from collections.abc import Callable
from dataclasses import dataclass

from luxhw.daemon.feedback import mark_edge
from luxhw.daemon.layout import Layout
from luxhw.daemon.screens import Screen
from luxhw.errors import Refused
from luxhw.games.rules import Json
from luxhw.light.canvas import Canvas
from luxhw.light.colour import WHITE, dim
from luxhw.light.palette import BUTTONS
from luxhw.light.sprite import Sprite


@dataclass(frozen=True)
class Item:
    label: str
    icon: Sprite
    # Takes the time. Returns the next page, or None to stay, unless it has replaced the menu.
    accept: Callable[[float], "Page | None"]
    # Called when it is browsed to.
    preview: Callable[[], None] | None = None


@dataclass
class Page:
    question: str
    items: list[Item]
    at: int = 0
    # A scale has two ends, where other pages go round.
    scale: bool = False
    # Undoes the previews when the page is left with nothing accepted.
    cancel: Callable[[], None] | None = None

    @property
    def item(self) -> Item:
        return self.items[self.at]


class Menu(Screen):
    name = "menu"
    acknowledges = True

    def __init__(self, layout: Layout, top: Page, back: Callable[[float], None]) -> None:
        self._layout = layout
        self._pages = [top]
        self._back = back

    def tap(self, key: str, now: float) -> None:
        layout, page = self._layout, self._pages[-1]
        self.stamp += 1
        if key in (layout.previous, layout.next):
            self._browse(page, 1 if key == layout.next else -1)
        elif key == layout.accept:
            page.cancel = None
            if following := page.item.accept(now):
                self._pages.append(following)
            else:
                del self._pages[1:]
        elif key != layout.back:
            raise Refused(self._help())
        elif len(self._pages) == 1:
            self._back(now)
        else:
            self.close()
            self._pages.pop()

    def _browse(self, page: Page, step: int) -> None:
        if len(page.items) == 1 or (page.scale and not 0 <= page.at + step < len(page.items)):
            raise Refused("There is nothing more that way.")
        page.at = (page.at + step) % len(page.items)
        if page.item.preview:
            page.item.preview()

    def close(self) -> None:
        if cancel := self._pages[-1].cancel:
            cancel()

    def draw(self, canvas: Canvas, now: float) -> None:
        page = self._pages[-1]
        page.item.icon.draw_centred(canvas, margin=1 if min(canvas.width, canvas.height) > 6 else 0)
        # Each key's colour waits on the side that it leads to.
        mark_edge(canvas, (0, -1), 0.125, dim(BUTTONS["green"], 0.6))
        for way, button in ((-1, "red"), (1, "blue")):
            if len(page.items) > 1 and (not page.scale or 0 <= page.at + way < len(page.items)):
                mark_edge(canvas, (way, 0), 0.125, dim(BUTTONS[button], 0.7))
        count = len(page.items)
        step = 2 if 2 * count <= canvas.width else 1
        left = (canvas.width - (count - 1) * step) // 2
        for number in range(count):
            colour = WHITE if number == page.at else dim(BUTTONS["black"], 0.45)
            canvas.set(left + number * step, canvas.height - 1, colour)

    def next_due(self, now: float) -> float | None:
        return None

    def _help(self) -> str:
        keys = self._layout
        return (
            f"Browse with {keys.previous} and {keys.next}, accept with {keys.accept}, "
            f"go back with {keys.back}."
        )

    def view(self) -> Json:
        page = self._pages[-1]
        return {
            "prompt": f"{page.question} {page.item.label}. {self._help()}",
            "question": page.question,
            "items": [item.label for item in page.items],
            "item": page.item.label,
        }
