"""The real `luxhw` command, with a thread beside it that presses pins and reads clocks."""

import json
import os
import sys
import threading
import time

from luxhw.cli import main, run
from luxhw.daemon.systemd import start_logging

SHOW = {}


def answer(value):
    os.write(int(os.environ["BENCH_FD"]), json.dumps(value).encode() + b"\n")


def first_light(lights, wire):
    type(lights).show = SHOW[type(lights)]
    lights.show(wire)
    answer(time.process_time() * 1e3)
    threading.Thread(target=take_commands, args=(lights,), daemon=True).start()


def take_commands(lights):
    probe = None
    for line in sys.stdin:
        probe = probe or Probe(lights)
        name, *arguments = json.loads(line)
        answer(getattr(probe, name)(*arguments))


class Probe:
    def __init__(self, lights):
        import gc

        from luxhw.daemon.daemon import Daemon

        gc.unfreeze()
        (daemon,) = (thing for thing in gc.get_objects() if isinstance(thing, Daemon))
        gc.freeze()
        self.lights, self.runners = lights, daemon.runners
        self.forest = daemon.runners["forest"]
        self.buttons = self.forest.hardware.parts[1].devices
        self.slices = 0
        self.sent, self.sent_at = threading.Event(), 0.0
        lights.on_send = self.on_send
        self.on_loop(lambda: self.forest.board.saved_games.learnt(self.forest.board.mode))

    def on_send(self, wire):
        if not self.sent.is_set():
            self.sent_at = time.monotonic()
            self.sent.set()

    def on_loop(self, job):
        done = threading.Event()
        self.forest._loop.call_soon_threadsafe(lambda: (job(), done.set()))
        done.wait()

    def rest(self):
        """Awake, with the lights out. The game's clock skips what was left of the last show."""

        def skip():
            if self.forest.board.screen:
                self.forest.board.wake()
            self.forest.board._zero -= 200
            self.forest.refresh()

        self.on_loop(skip)

    def press(self, key):
        """When the pin moved, and when the driver had the frame. The lights were at rest."""
        self.sent.clear()
        edge = time.monotonic()
        self.buttons[key].pin.drive_low()
        self.sent.wait()
        self.buttons[key].pin.drive_high()
        self.rest()
        return edge, self.sent_at

    def choose(self, mode_id):
        board = self.forest.board
        mode = next(mode for mode in board.modes if mode.id == mode_id)
        self.on_loop(lambda: (board.resume(mode), self.forest.refresh()))

    def snap(self):
        """As `press`, at a firefly on a pond of four frogs. No frame is due but the answer."""
        board, pond = self.forest.board, self.forest.board.game

        def land():
            pond.phase, pond.players = "playing", list(self.buttons)
            pond.start()
            pond.pressed_at = dict.fromkeys(pond.players, pond.now - 2)
            pond.lands_at = pond.now - 0.3
            self.forest.refresh()

        self.on_loop(land)
        time.sleep(0.025)
        before = board.frame
        self.sent.clear()
        edge = time.monotonic()
        self.buttons["black"].pin.drive_low()
        self.sent.wait()
        self.buttons["black"].pin.drive_high()
        assert "black" in pond.tongues and board.frame != before
        return edge, self.sent_at

    def open_menu(self):
        """Whether the speaker is open yet."""
        self.on_loop(lambda: (self.forest.board.open_menu(), self.forest.refresh()))
        return self.forest._speaker.is_open

    def browse(self):
        """As `press`, in the menu. Each press there makes a cue and a line."""
        self.on_loop(lambda: (self.forest.board.controls.feedback.clear(), self.forest.refresh()))
        time.sleep(0.002)
        self.sent.clear()
        edge = time.monotonic()
        self.buttons["blue"].pin.drive_low()
        self.sent.wait()
        self.buttons["blue"].pin.drive_high()
        return edge, self.sent_at

    def shorten_cue(self):
        """So that silence comes sooner between presses."""
        from dataclasses import replace

        from luxhw.board import menu

        menu.BROWSED = replace(menu.BROWSED, timbre="knock")

    def show_lights(self, key):
        self.rest()
        self.on_loop(lambda: (self.forest.key(key, True), self.forest.key(key, False)))

    def ask_who_plays(self):
        """Its lights move, and unlike classic's they show a press at once."""
        from luxhw.board.joining import Joining
        from luxhw.light.palette import SEATS

        self.on_loop(lambda: self.forest.board.show(Joining(SEATS, print)))

    def await_press(self):
        """Keeps what the lights are handed from the next press on."""
        board, lights, self.answers = self.forest.board, self.lights, []

        def show(wire):
            type(lights).show(lights, wire)
            self.answers.append(wire)

        def key(name, down, *more, **options):
            if down:
                lights.show = show
            type(board).key(board, name, down, *more, **options)

        board.key = key
        vars(lights).pop("show", None)

    def frames_since_press(self):
        return [wire.hex() for wire in self.answers]

    def limit_play(self):
        from luxhw.parents.play_limits import LimitSettings

        limits = self.forest.board.services.limits
        self.on_loop(lambda: limits.change(LimitSettings(minutes=600, zone="Europe/Berlin")))

    def count_drawn(self, seconds):
        """When it began and ended counting, and how many frames were drawn meanwhile."""
        board, drawn, began = self.forest.board, [], time.monotonic_ns()
        board._paint = lambda: drawn.append(1) or type(board)._paint(board)
        time.sleep(seconds)
        del board._paint
        return (began, time.monotonic_ns()), len(drawn)

    def whole_frame_ms(self, key, seconds, times):
        return self.per_frame(time.process_time, key, seconds, times)

    def bare_frame_ms(self, key, seconds, times):
        """As `whole_frame_ms`, with no bookkeeping: only the timer, drawing and the output."""
        from luxhw.light.canvas import Canvas

        board = self.forest.board

        def beat(send):
            board.now = time.monotonic()
            board.game.now = board.now - board._zero
            board.game.draw(canvas := Canvas(board.context.width, board.context.height))
            board._send(canvas.frame(), send)
            return board.now

        board.beat = beat
        ms = self.whole_frame_ms(key, seconds, times)
        del board.beat
        return ms

    def frame_ms(self, key, seconds, times):
        """CPU for each changed frame of that key's lights, in the scene and the output stage."""
        board, output, stages = self.forest.board, self.forest._output, [0.0]

        def timed(job):
            def run(*arguments):
                began = time.thread_time()
                result = job(*arguments)
                stages[0] += time.thread_time() - began
                return result

            return run

        board._paint, output.encode = timed(board._paint), timed(output.encode)
        drawing = self.per_frame(lambda: stages[0], key, seconds, times)
        del board._paint, output.encode
        return drawing

    def per_frame(self, clock, key, seconds, times):
        cpu, frames, sent = 0, 0, []
        self.lights.on_send = sent.append  # in C, so that counting adds next to nothing
        for _ in range(times):
            self.rest()
            if key == "green":
                self.on_loop(lambda: self.forest.board.sleep())
            self.on_loop(lambda: (self.forest.key(key, True), self.forest.key(key, False)))
            time.sleep(0.2)  # past the press, its save and the flash's steady white
            cpu, frames = cpu - clock(), frames - len(sent)
            time.sleep(seconds)
            cpu, frames = cpu + clock(), frames + len(sent)
        self.lights.on_send = self.on_send
        return cpu * 1e3 / frames

    def keep_arena_busy(self):
        """Four strong computers play, and one more thinks without a pause."""
        from random import Random

        from luxhw.engine.rules import Seating
        from luxhw.engine.simulate import play_out

        arena = self.runners["arena"]
        game, seating = arena.board.mode, Seating(("strong",) * 4)
        state = play_out(game, arena.board.context, seating, max_actions=200).state

        def endless():
            while True:
                yield from game.bot("strong", state.to_act, Random(1)).think(state.masked())

        def begin():
            arena.board.begin(game, seating)
            own_work, thought = arena.board.game.work, endless()

            def work():
                self.slices += 1
                if not own_work():
                    next(thought)
                return True

            arena.board.game.work = work
            arena.refresh()

        self.on_loop(begin)

    def slices_thought(self):
        return self.slices


def watch_lights():
    """Called once luxhw has made its own imports, which are part of the start that is measured."""
    from luxhw.hardware.leds.writer import MockLights, Writer

    SHOW.update({kind: kind.show for kind in (MockLights, Writer)})
    MockLights.show = Writer.show = first_light


if __name__ == "__main__":
    run.start_logging = lambda: (start_logging(), watch_lights())
    main()
