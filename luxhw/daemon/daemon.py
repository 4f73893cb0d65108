"""The one loop that owns the clock and all state."""

import asyncio
import gc
import logging
import sys
import time
from collections.abc import Callable, Coroutine, Iterator, Mapping
from contextlib import ExitStack
from random import Random
from typing import Any

from luxhw import __version__
from luxhw.board.board import Board
from luxhw.board.screens import Trouble
from luxhw.board.services import Services
from luxhw.config.model import Config
from luxhw.config.settings import Settings
from luxhw.daemon import cautions
from luxhw.daemon.crashes import boot_id
from luxhw.daemon.runner import Runner
from luxhw.daemon.signals import StopSignals
from luxhw.daemon.supply import SupplyWatch
from luxhw.daemon.systemd import notify, power_off, under_systemd, watchdog_interval_s
from luxhw.engine.languages import translations
from luxhw.engine.rules import Json
from luxhw.errors import LuxError, Problem, Refused
from luxhw.hardware.assembly import Hardware
from luxhw.hardware.pi.sensors import Sensors
from luxhw.hardware.speaker.speaker import Speaker
from luxhw.messages import say
from luxhw.parents import pin_file
from luxhw.parents.clock import MachineClock
from luxhw.sound.voice import Voice
from luxhw.store.card import CardStore

log = logging.getLogger(__name__)

# How long another thread may keep the interpreter from a press. Python's own is 5 ms.
SWITCH_INTERVAL_S = 0.001
# Lets the answer to the request that asked for a restart get out.
RESTART_AFTER_S = 0.3
# Nothing feeds the watchdog during a restart, and a restore on a slow card may be part of it.
RESTART_PATIENCE_S = 180


class Daemon:
    def __init__(
        self,
        store: CardStore,
        settings: Settings,
        boards: Mapping[str, Hardware],
        demo: bool = False,
    ) -> None:
        self.store = store
        self.services = Services(store, settings, unless_pin=self._unless_pin)
        # The demo's computer has a clock of its own.
        self.services.limits.clock = time.time if demo else MachineClock()
        self.services.limits.boot = boot_id()
        self.settings = settings
        self.demo = demo
        # The web server's port. Updated after binding, since 0 means any.
        self.port = self.config.web.port
        # Set by `restart`: what to do before the next start.
        self.between_runs: Callable[[], None] | None = None
        self._stopping = asyncio.Event()
        self.runners: dict[str, Runner] = {}
        # What is wrong but stops no play, by topic, for the status.
        self.warnings: dict[str, Problem] = {}
        sound = self.config.sound
        if demo and sound.device == "auto":  # the page is the demo's speaker
            sound = sound.model_copy(update={"device": "off"})
        self.speaker = Speaker(sound, self.config.forest, self._voice())
        settings.watchers.append(lambda: setattr(self.speaker, "voice", self._voice()))
        self._boards = boards
        self._in_ram = cautions.of_state_folder(store.folder)
        self._exits = ExitStack()
        # Only the installed service: a demo, or a run by hand, must never halt someone's computer.
        if under_systemd() and not demo:
            self.services.power_off = self._begin_power_off

    @property
    def config(self) -> Config:
        return self.settings.config

    def run(
        self, serve: Callable[["Daemon"], Coroutine[Any, Any, None]], signals: StopSignals
    ) -> None:
        """Until a signal, a restart, or an error in `serve`."""
        stop = self._stopping

        async def until_stopped() -> None:
            loop = asyncio.get_running_loop()
            loop.add_reader(signals.socket, lambda: stop.set() if signals.have_come() else None)
            try:
                self.start()
                serving = asyncio.create_task(serve(self))
                serving.add_done_callback(lambda task: stop.set() if _failure(task) else None)
                await stop.wait()
                if error := _failure(serving):
                    raise error
            finally:
                loop.remove_reader(signals.socket)
                self.stop(restarts=bool(self.between_runs) and not signals.have_come())

        sys.setswitchinterval(SWITCH_INTERVAL_S)
        # On Windows, the default loop would skip the page's limits.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(until_stopped())

    def start(self) -> None:
        """On the running loop."""
        loop = asyncio.get_running_loop()
        for name, hardware in self._boards.items():
            board = Board(name, self.services, Random(), loop.time)
            self.runners[name] = Runner(board, hardware, self.speaker, self._tell_systemd)
        for runner in self.runners.values():
            runner.start()
        self.speaker.start()
        self.settings.mark_as_good()
        if not self.demo:
            watch = SupplyWatch(self.runners, self.speaker, self.store, self.warnings, Sensors())
            watch.start(self._exits)
        if self._in_ram:
            log.warning("%s", self._in_ram)
        # Keeps long-lived objects out of garbage collections, which could delay a press.
        gc.freeze()
        notify("READY=1")
        self._tell_systemd()
        log.info("luxhw %s is ready: %s.", __version__, " and ".join(self.runners))
        if interval_s := watchdog_interval_s():
            self._feed_watchdog(interval_s)

    def check_running(self) -> None:
        """Raises `Refused` during a restart or a shutdown, which a new restart would cancel."""
        if self.between_runs:
            raise Refused(say("luxhw is starting again. Wait a moment."))
        if any(runner.board.showing == "shutdown" for runner in self.runners.values()):
            raise Refused(say("The board is shutting down."))

    def restart(self, between: Callable[[], None] | None = None) -> None:
        """Soon closes the store and the hardware, calls `between`, and starts from the config."""
        self.between_runs = between or self.between_runs or (lambda: None)
        asyncio.get_running_loop().call_later(RESTART_AFTER_S, self._stopping.set)

    def stop(self, restarts: bool = False) -> None:
        notify(f"EXTEND_TIMEOUT_USEC={RESTART_PATIENCE_S * 10**6}" if restarts else "STOPPING=1")
        gc.unfreeze()
        self._exits.close()
        for runner in self.runners.values():
            runner.stop()
        self.speaker.close()

    def status(self) -> Json:
        store = self.store
        known = *self.settings.warnings(), *self.warnings.values(), self.services.limits.problem
        warnings = *known, store.unsaved, self._in_ram, store.damage
        status: Json = {
            "version": __version__,
            "demo": self.demo,
            "boards": {name: runner.status() for name, runner in self.runners.items()},
            "sound": self.speaker.status(),
            "saving": not (store.unsaved or self._in_ram),
            "warnings": [*filter(None, warnings), *cautions.of_settings(self.config)],
        }
        return status | {"problems": list(problems_in(status))}

    async def has_pin(self) -> bool:
        """Asks the card each time, since `luxhw reset-pin` may remove the file at any moment."""
        return await asyncio.to_thread(pin_file.read, self.store.folder) is not None

    def _unless_pin(self, job: Callable[[], None]) -> None:
        async def ask() -> None:
            if not await self.has_pin():
                job()

        self._asking = asyncio.create_task(ask())  # the loop alone would not keep it

    def _voice(self) -> Voice:
        code = self.config.play.spoken_language
        return Voice(self.store.folder, code, translations(code))

    def _feed_watchdog(self, interval_s: float) -> None:
        """From the loop itself, so that a wedged loop is restarted."""
        if self._stopping.is_set():  # feeding would cancel the extension that `stop` asks for
            return
        notify("WATCHDOG=1")
        self._tell_systemd()
        asyncio.get_running_loop().call_later(interval_s, self._feed_watchdog, interval_s)

    def _tell_systemd(self) -> None:
        if not under_systemd():
            return
        status = self.status()
        lines = [*map(str, status["warnings"])] + [
            f"{name}: {board['fault'] or ('ready' if board['connected'] else 'not plugged in')}"
            for name, board in status["boards"].items()
        ]
        notify("STATUS=" + " ".join("; ".join(lines).split()))

    def _begin_power_off(self) -> None:
        self._halting = asyncio.create_task(self._power_off())  # the loop alone would not keep it

    async def _power_off(self) -> None:
        log.info("Shutting down, as the menu asked.")
        for runner in self.runners.values():
            if runner.board.showing != "shutdown":
                runner.board.sleep()
            runner.refresh()  # which saves
        await asyncio.to_thread(self.store.flush)
        try:
            await power_off()
        except LuxError as error:
            log.error("%s", error)
            self.warnings["power"] = error.problem
            for runner in self.runners.values():
                runner.board.show(Trouble(error.problem))


def problems_in(status: Json) -> Iterator[Json]:
    """Its faults and warnings, for the doctor. `part` is a board's name, "sound" or "luxhw"."""
    parts = status["boards"] | {"sound": status["sound"]}
    found = [(name, part["fault"]) for name, part in parts.items() if part["fault"]]
    for part, problem in [*found, *(("luxhw", warning) for warning in status["warnings"])]:
        yield {"part": part, "kind": problem.kind, "cause": problem.cause, "cure": problem.cure}


def _failure(task: asyncio.Task[None]) -> BaseException | None:
    return task.exception() if task.done() and not task.cancelled() else None
