"""The routes under /api/setup. The page keeps its own place in the steps.

Each step keeps what it finds at once, so the set-up can be left anywhere.
"""

import asyncio
import json
import logging
import sys
from collections.abc import Iterator, Mapping
from math import prod
from pathlib import Path
from subprocess import PIPE, Popen
from typing import Annotated, Any, Literal

from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from luxhw.board.screens import Screen
from luxhw.config.build import ConfigError
from luxhw.config.model import Config
from luxhw.daemon.daemon import Daemon
from luxhw.daemon.runner import Runner
from luxhw.doctor.tune import play_tune
from luxhw.engine.rules import Json
from luxhw.errors import LuxError, Refused, SettingError
from luxhw.hardware import pins
from luxhw.hardware.pi import model
from luxhw.hardware.settings import Leds
from luxhw.hardware.speaker import soundcards
from luxhw.hardware.speaker.speaker import Speaker
from luxhw.light import questions
from luxhw.light.fuses import Fuses
from luxhw.light.wiring import WIRING_SETTINGS
from luxhw.messages import Message, say, sentences, verbatim
from luxhw.store import Note
from luxhw.store.known import CHANGES, SETUP
from luxhw.web import bodies
from luxhw.web.answers import download, language
from luxhw.web.routing import Routes, route
from luxhw.web.setup_checks import KeysCheck, LightsCheck, LightsScreen, LoadCheck

log = logging.getLogger(__name__)

# A check gives its board back when the page has not asked for this long, or not answered.
PAGE_GONE_S, NOBODY_THERE_S = 15.0, 300.0
# With less than this for each LED, games are dimmed most of the time.
DIM_MILLIAMPS = 3
ROOT = Path("/")

# The steps whose last test failed, such as "forest.colours". The verdict lists them.
FAILED = Note[list[str]]("setup.failed", list[str], [], backed_up=False)


class Size(bodies.Body):
    """What is left out stays as it is, so these defaults are never used."""

    board: str
    width: Annotated[int, Field(ge=1, le=32)] = 16
    height: Annotated[int, Field(ge=1, le=32)] = 16
    lights_per_cell: Annotated[int, Field(ge=1, le=4)] = 1
    pitch_mm: Annotated[float, Field(ge=2, le=100)] = 10


class SetupRoutes(Routes):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self._loop = asyncio.get_running_loop()
        self._check: LightsCheck | LoadCheck | KeysCheck | None = None
        self._answered_at = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._making_kit = asyncio.Lock()

    @route("GET /api/setup")
    async def state(self, request: Request) -> Json:
        self._note_result()
        daemon, check, now = self.daemon, self._check, self._loop.time()
        if self._timer:
            self._timer.cancel()
        if self._borrowed:
            until = min(now + PAGE_GONE_S, self._answered_at + NOBODY_THERE_S)
            self._timer = self._loop.call_at(until, self._give_back)
        return {
            "restarting": daemon.between_runs is not None,
            "boards": {name: self._board(name) for name in daemon.runners},
            "check": check
            and {"board": check.board, "kind": check.kind, "showing": bool(self._borrowed)}
            | check.report(),
            "failed": daemon.store.get(FAILED),
            "needs_root": await asyncio.to_thread(list, self._needs_root()),
            "speakers": await asyncio.to_thread(_speakers, daemon.config),
        }

    @route("DELETE /api/setup")
    async def end_check(self) -> None:
        self._note_result()
        self._give_back()
        self._check = None

    @route("POST /api/setup/size")
    async def size(self, body: Size) -> None:
        matrix = self.daemon.config.matrix(self._runner(body.board).board.name)
        sent = body.model_dump(exclude_unset=True, exclude={"board"})
        new = {key: value for key, value in sent.items() if value != getattr(matrix, key)}
        if new.keys() & {"width", "height"}:
            if matrix.index_map:
                raise Refused(self._with_root(say("The config's index_map fixes the size.")))
            # With fewer lights, the whole current limit would pass through fewer real fuses.
            in_file, sides = self.daemon.settings.source.in_file, ("width", "height")
            wired = prod(float(in_file(f"{body.board}.leds.{side}") or 16) for side in sides)
            wanted = prod(new.get(side, getattr(matrix, side)) for side in sides)
            if Fuses(matrix).feeds > 1 and wanted < wired:
                raise Refused(self._with_root(say("Fewer lights need a lower max_milliamps.")))
            panels = (key for key in WIRING_SETTINGS if key.startswith("panel"))
            new |= dict.fromkeys(panels)  # they would not fit the new size
        await self._apply({f"{body.board}.leds.{key}": value for key, value in new.items()})

    @route("POST /api/setup/colours", "POST /api/setup/wiring")
    async def lights(self, request: Request, *, board: str, answers: tuple[str, ...] = ()) -> None:
        """Takes all `answers` so far: a step back is one fewer, and sending twice does no harm."""
        kind = request.scope["path"].rpartition("/")[2]
        async with self.one_at_a_time:
            runner, check, config = self._runner(board), self._check, self.daemon.config
            if kind == "colours" and _is_wled(config.matrix(board)):
                raise HTTPException(400, "WLED has its own setting for the colour order.")
            if not (
                isinstance(check, LightsCheck)
                and (check.board, check.kind) == (board, kind)
                and tuple(check.answers) == answers[: len(check.answers)]
            ):
                check = LightsCheck(board, kind, config)
            await asyncio.to_thread(check.take, answers[len(check.answers) :])
            if check.question:
                self._borrow(runner, LightsScreen(runner.board.layout, check.question.wire))
            else:
                self._give_back()
            if check.found:
                new = questions.changes(config.matrix(board), check.found)
                await self._apply({f"{board}.leds.{key}": value for key, value in new.items()})
            self._check = check

    @route("POST /api/setup/load")
    async def load(self, *, board: str) -> None:
        runner = self._runner(board)
        self._check = LoadCheck(board, self.daemon.config)
        self._borrow(runner, self._check)

    @route("POST /api/setup/keys")
    async def keys(self, *, board: str, do: Literal["start", "skip", "mend"] = "start") -> None:
        runner, check = self._runner(board), self._check
        if do == "start":
            self._check = KeysCheck(board, runner.board.layout, self.daemon.config)
            self._borrow(runner, self._check)
        elif not (isinstance(check, KeysCheck) and check.board == board):
            raise Refused(say("The test has ended. Start it again."))
        elif do == "mend":
            await self._apply(check.mending())
        elif runner.board.screen is check and check.invited():
            self._answered_at = self._loop.time()
            check.skip(check.now)

    @route("POST /api/setup/tune")
    async def tune(self) -> None:
        await _try_speaker(self.daemon, None)

    @route("POST /api/setup/speaker")
    async def speaker(self, *, device: str, keep: bool = False) -> None:
        config = self.daemon.config
        if device not in await asyncio.to_thread(_speakers, config):
            raise Refused(say("The speaker {device} is not there.", device=device[:60]))
        if not keep:
            await _try_speaker(self.daemon, device)
        elif device != await asyncio.to_thread(_speaker_in_use, config):
            await self._apply({"sound.device": device})

    @route("POST /api/setup/arena")
    async def arena(self, *, port: Annotated[str, Field(pattern=r"^/[ -~]{1,200}$")]) -> None:
        runner = self.daemon.runners.get("arena")
        # Only a real Arduino has this. Its class needs termios, which a demo on Windows lacks.
        accept = getattr(runner.hardware.lights, "accept", None) if runner else None
        if not (accept and accept(port)):
            raise Refused(say("That device is gone, or cannot be the arena."))

    @route("POST /api/setup/heard")
    async def heard(self, *, heard: bool) -> None:
        self._note("speaker", heard)

    @route("POST /api/setup/kit")
    async def kit(self, *, paper: Literal["a4", "letter"] = "a4") -> Response:
        source = json.dumps(self.daemon.settings.source.to_json(with_preferences=True)).encode()
        command = [sys.executable, "-P", "-m", "luxhw.kit", paper, language.get()]
        arena = self.daemon.runners.get("arena")
        command.append("arena" if arena and arena.hardware.lights.health.connected else "no-arena")
        if self._making_kit.locked():  # a small Pi has the memory for one
            raise Refused(say("The kit is being made. Wait a moment."))
        async with self._making_kit:
            with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as maker:
                try:
                    pdf, said = await asyncio.to_thread(maker.communicate, source)
                finally:
                    maker.kill()  # a daemon that is stopping must not wait for it
        if maker.returncode:
            log.warning("The kit was not made: %s", reason := said.decode(errors="replace").strip())
            raise LuxError(sentences(say("The kit could not be made."), verbatim(reason[-300:])))
        return download(pdf, "luxhw-kit.pdf", "application/pdf")

    @route("POST /api/setup/done")
    async def done(self) -> None:
        self.daemon.store.put(SETUP, "done")

    def _runner(self, board: str) -> Runner:
        runners = self.daemon.runners
        if board not in runners:
            raise HTTPException(400, f"board: Use {' or '.join(runners)}.")
        self.daemon.check_running()
        return runners[board]

    def _borrow(self, runner: Runner, screen: Screen) -> None:
        self._give_back(unless=runner)
        self._answered_at = self._loop.time()
        runner.board.show(screen)
        runner.board.frame = b""  # so that the lights are sent, though the picture is the same

    @property
    def _borrowed(self) -> Runner | None:
        """The one whose board shows a check, until someone takes it back."""
        return next((r for r in self.daemon.runners.values() if r.board.showing == "setup"), None)

    def _give_back(self, unless: Runner | None = None) -> None:
        if (runner := self._borrowed) and runner is not unless:
            runner.board.sleep()

    async def _apply(self, settings: Mapping[str, Any]) -> None:
        """Checks and stores the settings, and restarts. Games are saved, as at any stop."""
        daemon = self.daemon
        if not settings:
            return
        daemon.check_running()
        if daemon.settings.fault:
            raise Refused(self._with_root(say("The config is broken, and must be mended first.")))
        before = daemon.store.get(CHANGES)
        try:
            daemon.settings.change_at_restart(settings)
        except ConfigError as error:
            problem = error.problems[0]
            if problem.key.endswith(".max_milliamps"):
                why = say("So many lights need a higher max_milliamps, and a supply to match.")
                raise Refused(self._with_root(why)) from None
            raise SettingError(problem.key, problem.message) from None
        await asyncio.to_thread(daemon.store.flush)
        if daemon.store.unsaved:  # a restart would lose them
            daemon.store.put(CHANGES, before)
            raise LuxError(
                say("The card cannot be written, so nothing has changed."),
                say("Check that it is not full or read-only."),
            )
        daemon.restart()

    def _note_result(self) -> None:
        if check := self._check:
            report = check.report()
            if report["done"] or report["problems"]:
                self._note(f"{check.board}.{check.kind}", passed=report["done"])

    def _note(self, step: str, passed: bool) -> None:
        failed = set(self.daemon.store.get(FAILED))
        self.daemon.store.put(FAILED, sorted(failed - {step} if passed else failed | {step}))

    def _board(self, name: str) -> Json:
        settings = self.daemon.config.board(name)
        sizes = {key: getattr(settings.leds, key) for key in Size.model_fields if key != "board"}
        return sizes | {"keys": settings.real_keys, "wled": _is_wled(settings.leds)}

    def _needs_root(self) -> Iterator[Json]:
        """What the page cannot do for the maker, each with its step. Keep it off the loop."""
        daemon, this_pi = self.daemon, model.detect()

        def need(step: str, why: Message, command: str) -> Json:
            return {"step": step, "why": why, "command": command}

        for board in daemon.runners:
            leds = daemon.config.matrix(board)
            if isinstance(leds, Leds) and leds.is_on_a_pin:
                if this_pi and this_pi.spi_bytes(leds) > this_pi.spi_buffer():
                    why = say("So many lights need a larger SPI buffer, and stay dark until then.")
                    yield need(f"{board}.size", why, "sudo luxhw doctor --fix && sudo reboot")
                why = say(
                    "The data wire belongs on {pin}. For another pin or driver, change the config.",
                    pin=pins.describe(leds.pin),
                )
                path = daemon.settings.source.path
                fix = f"sudo nano {path} && sudo luxhw doctor --fix && sudo reboot"
                yield need(f"{board}.dark", why, fix)
            if leds.max_milliamps < DIM_MILLIAMPS * leds.led_count:
                why = say(
                    "The limit of {most} mA keeps so many lights dim. If the supply and its fuses "
                    "allow more, raise max_milliamps under [{table}].",
                    most=leds.max_milliamps,
                    table=board + ".leds",
                )
                yield need(f"{board}.size", why, self._edit_command)
        if not (daemon.demo or (voice := daemon.speaker.voice).name):
            why = say("The boards have no voice yet. The installer makes it, in its own folder.")
            yield need("speaker", why, f"sudo systemd/install.sh --voice {voice.language}")

    @property
    def _edit_command(self) -> str:
        return f"sudo nano {self.daemon.settings.source.path} && sudo systemctl restart luxhw"

    def _with_root(self, why: Message) -> Message:
        return sentences(why, say("That needs root: {command}", command=self._edit_command))


def _is_wled(matrix: object) -> bool:
    return isinstance(matrix, Leds) and matrix.driver == "wled"


def _speaker_in_use(config: Config) -> str | None:
    return soundcards.choose(config.sound, config.forest, ROOT)


def _speakers(config: Config) -> list[str]:
    """The outputs to try in turn: the one in use, then the others, the likeliest first."""
    others = [name for _, name in soundcards.usable(config.forest, ROOT)]
    return list(dict.fromkeys(filter(None, [_speaker_in_use(config), *others])))


async def _try_speaker(daemon: Daemon, device: str | None) -> None:
    """Plays a tune there, or with None on the speaker in use. Raises `Refused` if it cannot."""
    config, in_use = daemon.config, await asyncio.to_thread(_speaker_in_use, daemon.config)
    if not config.sound.volume:
        raise Refused(say("The volume is 0. Raise it under Settings."))
    if not (device or in_use):
        raise Refused(say("No speaker was found. Plug in a USB speaker, and try again."))
    if device in (None, in_use):
        fault = await play_tune(daemon.speaker)
    else:
        sound = config.sound.model_copy(update={"device": device})
        trial = Speaker(sound, config.forest, daemon.speaker.voice)
        trial.start()
        try:
            fault = await play_tune(trial)
        finally:
            await asyncio.to_thread(trial.close)
    if fault:
        raise Refused(fault)
