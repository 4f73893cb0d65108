"""Someone at the page, in the system's Chromium."""

import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.daemon_process import eventually
from tests.web.served import PATIENCE_S

SIZES = {
    "phone": (360, 740),
    "short phone": (390, 720),
    "tablet": (1024, 768),
    "desktop": (1366, 768),
}
# Longer than the page's and the board's limits for a double tap.
THINK_S = 1
# Makes all later events seem to come `THINK_S` later, which saves waiting for that long.
THINK = f"""() => {{
  const {{ get }} = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp");
  const later = function () {{ return get.call(this) + {THINK_S * 1000}; }};
  Object.defineProperty(Event.prototype, "timeStamp", {{ get: later }});
}}"""


@contextmanager
def chromium():
    # The whole browser also draws a toolbar for each visitor, which costs as much as the page.
    path = needs.program("chromium-headless-shell")
    expect.set_options(timeout=PATIENCE_S * 1000)
    with sync_playwright() as playwright:
        # Without a GPU, its stand-in costs far more than plain software drawing.
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


def _timeless(view):
    """Two views of one position differ in how much of a countdown was left."""
    return view and view["play"] and view | {"play": view["play"] | {"countdown": None}}


class Visitor:
    """`expecting` names console errors that the test brings about, such as a 409."""

    def __init__(self, browser, served, size, board, expecting=(), motion=False):
        self.served, self.board, self.problems = served, board, []
        self._touch, self._expecting = size != "desktop", expecting
        self._key_tapped_at = {}
        self.width, height = SIZES[size]
        context = browser.new_context(
            viewport={"width": self.width, "height": height},
            has_touch=self._touch,
            reduced_motion="no-preference" if motion else "reduce",
        )
        context.set_default_timeout(PATIENCE_S * 1000)
        self.page = page = context.new_page()
        page.on("console", self._logged)
        page.on("pageerror", lambda error: self.problems.append(error.stack))
        page.goto(f"{served.url}/#{board}")
        self.prompt, self.trouble = page.locator(".prompt"), page.locator(".say .trouble")

    def _logged(self, message):
        if message.type == "error" and not any(words in message.text for words in self._expecting):
            self.problems.append(message.text)

    def button(self, name):
        """In the open dialog, if there is one."""
        sheet = self.page.locator("dialog[open]")
        return (sheet if sheet.count() else self.page).get_by_role("button", name=name).first

    def tap(self, target):
        """A tap that is meant: it comes after a moment's thought."""
        target = self.button(target) if isinstance(target, str) else target
        key = target.get_attribute("data-key")
        self.think()
        if key and (at := self._key_tapped_at.get(key)):  # the board goes by its own clock
            time.sleep(max(0, at + THINK_S / max(self.served.speed, 1) - time.monotonic()))
        target.tap() if self._touch else target.click()
        self._key_tapped_at[key] = time.monotonic()

    def think(self):
        self.page.evaluate(THINK)

    def offer(self, action):
        return self.page.locator(f'[data-action="{action}"]:not([aria-disabled="true"])').first

    def act(self, *targets):
        """Taps each in turn. The last must move the game on."""
        for target in targets[:-1]:
            self.tap(target)
        before = self.served.view(self.board)["version"]
        with self.page.expect_response(lambda response: response.request.method == "POST") as sent:
            self.tap(targets[-1])
        assert sent.value.json().get("version", before) != before, sent.value.json()

    def start(self, mode, players, names=()):
        expect(self.prompt).to_be_visible()
        self.tap("Games")
        self.tap(self.page.locator(f'dialog .tile[data-mode="{mode}"]'))
        self.tap(
            self.page.get_by_role("radiogroup", name="Players").get_by_label(f"{len(players)}")
        )
        for index, player in enumerate(players):
            seat = self.page.locator("dialog .seat").nth(index)
            self.tap(choice := seat.get_by_label(player, exact=True))
            expect(choice).to_be_checked()
            if index < len(names):
                seat.get_by_role("textbox").fill(names[index])
        self.tap("Start a new game")
        expect(self.page.locator(".table.guided")).to_be_visible()

    def my_turn(self):
        """The play's view, once the page shows it and it waits for a person, or is over."""

        def ready():
            view = self.served.view(self.board)
            play = view["play"]
            waits = play["can_act"] or play["waits_for"] or play["state"]["winners"] is not None
            return waits and self._shows(view) and play

        return eventually(ready)

    def _shows(self, view):
        shown = self.page.evaluate("import('/page/app.js').then(({ app }) => app.view)")
        return _timeless(shown) == _timeless(view)

    def spills(self):
        return self.page.evaluate("document.documentElement.scrollWidth") > self.width
