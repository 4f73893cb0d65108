"""A menu of pictures, for children who cannot read: browse, accept, go back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import inf

from luxhw.board.keys import KeyLayout
from luxhw.board.screens import Screen
from luxhw.engine.play import Cue, key_name, spoken_key
from luxhw.engine.rules import View
from luxhw.errors import Refused
from luxhw.light.canvas import Canvas
from luxhw.light.colour import WHITE, dim
from luxhw.light.palette import BUTTONS
from luxhw.light.sprite import Sprite
from luxhw.messages import Message, say, sentences

BROWSED = Cue("browse", (587,), timbre="pluck")


@dataclass(frozen=True)
class Item:
    label: Message
    icon: Sprite
    # Returns the next page, or None to stay, unless it has replaced the menu.
    accept: Callable[[], "MenuPage | None"]
    # Called when it is browsed to.
    preview: Callable[[], None] | None = None
    # For a group: the items of the page that it opens.
    inside: Sequence["Item"] = ()


@dataclass
class MenuPage:
    question: Message
    items: list[Item]
    at: int = 0
    # A scale has two ends, where other pages go round.
    scale: bool = False
    # Undoes the previews when the page is left with nothing accepted.
    cancel: Callable[[], None] | None = None
    # Only an item leads off the page, so that a friend's press cannot lose a newcomer.
    stays: bool = False

    @property
    def item(self) -> Item:
        return self.items[self.at]

    def has_more(self, step: int) -> bool:
        return len(self.items) > 1 and (not self.scale or 0 <= self.at + step < len(self.items))


def menu_hint(layout: KeyLayout) -> Message:
    return say(
        "Press {accept} to choose this, or {next} to see more.",
        accept=spoken_key(layout.accept),
        next=spoken_key(layout.next),
    )


def draw_dots(canvas: Canvas, count: int, at: int) -> None:
    """Which of several pictures this is, along the bottom."""
    step = 2 if 2 * count <= canvas.width else 1
    left = (canvas.width - (count - 1) * step) // 2
    for number in range(count):
        colour = WHITE if number == at else dim(BUTTONS["black"], 0.45)
        canvas.set(left + number * step, canvas.height - 1, colour)


class Menu(Screen):
    name, frame_s = "menu", inf
    acknowledges = wants_hints = True

    def __init__(self, layout: KeyLayout, pages: list[MenuPage], back: Callable[[], None]) -> None:
        """Opens on the last of `pages`. Going back from the first calls `back`."""
        self._layout = layout
        self._pages = pages
        self._back = back

    def tap(self, key: str) -> None:
        layout, page = self._layout, self._pages[-1]
        if key in (layout.previous, layout.next):
            self._browse(page, 1 if key == layout.next else -1)
        elif key == layout.accept:
            page.cancel = None
            if following := page.item.accept():
                self._pages.append(following)
            else:
                del self._pages[1:]
        elif key != layout.back or page.stays:
            raise Refused(self._help())
        elif len(self._pages) == 1:
            self._back()
        else:
            self.close()
            self._pages.pop()

    def _browse(self, page: MenuPage, step: int) -> None:
        if not page.has_more(step):
            raise Refused(say("There is nothing more that way."))
        page.at = (page.at + step) % len(page.items)
        if page.item.preview:
            page.item.preview()
        self.cue(BROWSED)

    def close(self) -> None:
        if cancel := self._pages[-1].cancel:
            cancel()

    def draw(self, canvas: Canvas) -> None:
        """Only the icon turns. The dots keep running from red's side towards blue's."""
        page, margin = self._pages[-1], 1 if min(canvas.width, canvas.height) > 6 else 0
        with canvas.facing(self.side) as seen:
            page.item.icon.draw_centred(seen, margin=margin)
        draw_dots(canvas, len(page.items), page.at)

    def prompt(self) -> Message:
        page = self._pages[-1]
        return sentences(page.question, say("{answer}.", answer=page.item.label), self._help())

    def spoken(self) -> Sequence[Message]:
        """A scale's level is not read out: the lights or the speaker demonstrate it."""
        page = self._pages[-1]
        return [page.question] if page.scale else [page.question, page.item.label]

    def hint(self) -> Message:
        return menu_hint(self._layout) if len(self.invited()) > 1 else super().hint()

    def invited(self) -> Sequence[str]:
        layout, page = self._layout, self._pages[-1]
        ways = {layout.next: 1, layout.previous: -1}
        return [layout.accept, *(key for key, step in ways.items() if page.has_more(step))]

    def view(self) -> View:
        page = self._pages[-1]
        return {
            "prompt": self.prompt(),
            "question": page.question,
            "items": [item.label for item in page.items],
            "item": page.item.label,
            "inside": [[each.label for each in item.inside] for item in page.items],
        }

    def _help(self) -> Message:
        layout = self._layout
        if self._pages[-1].stays:
            return menu_hint(layout)
        return say(
            "Browse with {previous} and {next}, accept with {accept}, go back with {back}.",
            previous=key_name(layout.previous),
            next=key_name(layout.next),
            accept=key_name(layout.accept),
            back=key_name(layout.back),
        )
