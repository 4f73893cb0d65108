"""The real daemon, over real pyserial, plays the real firmware from its keypad."""

import sys
import time
from random import Random

from luxhw.board.keys import DOUBLE_TAP_S
from luxhw.engine.maps import parse_cell
from luxhw.light.output import OutputStage
from luxhw.light.settings import Matrix
from tests.daemon_process import DaemonProcess, eventually
from tests.rigs.avr.bench import Noise
from tests.rigs.avr.chip import Chip
from tests.rigs.avr.standin import DARK, WAITING_SIGN
from tests.rigs.avr.usb import Usb

CONFIG = """
[forest]
enabled = false
[arena]
port = "{port}"
[lightbringer]
rounds = 1
[play]
fps = 20
[web]
port = 0
"""
# `luxhw`, also writing down each frame that it draws, as it is before the output stage.
FILMED_LUXHW = """
from luxhw.cli import main
from luxhw.light.output import OutputStage
film, encode = open("film", "wb", buffering=0), OutputStage.encode
OutputStage.encode = lambda context, frame: film.write(frame) and encode(context, frame)
main()
"""


class Table:
    """Presses go in by the emulated keypad alone. The API is only looked at."""

    def __init__(self, daemon, usb):
        self.daemon, self.usb = daemon, usb
        self._tapped_at = {}

    @property
    def view(self):
        return self.daemon.api.get("/api/boards/arena/view").json()

    @property
    def connected(self):
        return self.daemon.status()["boards"]["arena"]["connected"]

    def press(self, key, changes):
        before = changes(self.view)
        if self.view["screen"] == "game":
            # A quick repeat of a key would be dropped as a slip.
            time.sleep(max(self._tapped_at.get(key, 0) + DOUBLE_TAP_S + 0.1 - time.monotonic(), 0))
        self.usb.tap(key)
        eventually(lambda: changes(self.view) != before)
        self._tapped_at[key] = time.monotonic()

    def start_for_two_people(self):
        eventually(lambda: self.connected)
        self.press("5", changes=lambda view: view["screen"])
        presses = 0
        while self.view["screen"] == "menu":
            assert (presses := presses + 1) < 20, self.view["prompt"]
            wanted = {"Light Bringer", "New game", "2", "A person"}
            key = "5" if self.view["item"] in wanted else "4"
            self.press(key, changes=lambda view: (view["prompt"], view.get("item")))
        for _ in range(2):
            self.press("#", changes=lambda view: view["play"]["state"]["avatars"])

    def take_turn(self, rng):
        for _ in range(3):
            state = self.view["play"]["state"]
            x, y = parse_cell(state["turn"]["at"])
            arrows = {"2": (x, y - 1), "4": (x - 1, y), "6": (x + 1, y), "8": (x, y + 1)}
            cells = {key: "{},{}".format(*cell) for key, cell in arrows.items()}
            legal = [key for key in cells if cells[key] in [*state["walks"], *state["shots"]]]
            key = rng.choice(legal)
            self.press(key, changes=lambda view: view["play"]["state"]["turn"])
            turn, after = state["turn"], self.view["play"]["state"]["turn"]
            if cells[key] in state["walks"]:
                assert (after["at"], after["movement"]) == (cells[key], turn["movement"] - 1)
            else:
                assert (after["at"], after["shots"]) == (turn["at"], turn["shots"] - 1)
        self.press("#", changes=lambda view: view["play"]["state"]["turn"])

    def lights_show_the_territories(self):
        """Read off the waveform with no help from the output stage: GRB, in a serpentine."""
        wire, seen = self.usb.chip.leds, []
        for y, row in enumerate(self.view["play"]["state"]["cells"], 1):
            for x, owner in enumerate(row, 1):
                led = y * 16 + (15 - x if y % 2 else x)
                _, red, blue = wire[led * 3 : led * 3 + 3]
                seen += [red > blue] * (owner == "1") + [blue > red] * (owner == "2")
        return len(seen) >= 6 and all(seen)


def test_a_whole_game_through_noise_an_unplug_and_a_reset(tmp_path):
    rng, chip = Random(1), Chip()
    with (
        Usb(chip, tmp_path / "arduino", Noise(seed=1, share=0.02)) as usb,
        DaemonProcess(
            tmp_path, CONFIG.format(port=usb.path), program=[sys.executable, "-c", FILMED_LUXHW]
        ) as daemon,
    ):
        table = Table(daemon, usb)
        table.start_for_two_people()
        for turn in range(6):
            before = table.view["play"]["state"]
            if turn == 2:
                usb.unplug()
                eventually(lambda: not table.connected)
                usb.plug_in()
            elif turn == 4:
                usb.reset()
            usb.wait(0.05)
            eventually(table.lights_show_the_territories)
            assert table.view["play"]["state"] == before
            table.take_turn(rng)
        eventually(lambda: table.view["finished"])
        assert daemon.status()["boards"]["arena"]["hardware"]["refused"] == 0
        assert daemon.stop() == 0, daemon.log
    lit = list(chip.frames)
    chip.run(5)
    assert chip.leds == DARK

    film, output = (tmp_path / "film").read_bytes(), OutputStage(Matrix())
    drawn = [output.encode(film[at : at + 768]) for at in range(0, len(film), 768)]
    at = 0
    for frame in lit:
        if frame not in (DARK, WAITING_SIGN):
            assert frame in drawn[at:], "a wrong or stale frame was lit"
            at = drawn.index(frame, at)
    assert len(set(lit)) > 50
    chip.check_signals()
