"""The real daemon and its server, on mock hardware, in a thread of the test's own."""

import asyncio
import json
import threading
from concurrent.futures import Future
from contextlib import asynccontextmanager, contextmanager, suppress

import httpx
from websockets.sync.client import connect

from luxhw.board.saved_games import LEARNT
from luxhw.config.settings import Settings
from luxhw.config.source import Source
from luxhw.daemon.daemon import Daemon
from luxhw.engine.simulate import conclude
from luxhw.hardware.assembly import Hardware
from luxhw.parents import codes
from luxhw.store.card import CardStore
from luxhw.web.listener import listen
from luxhw.web.server import make_app
from tests.daemon_process import eventually

PATIENCE_S = 60
# A `speed` at which the boards' clock stands still.
STILL = 1e-9
# Painting every frame would cost a browser without a GPU more than most tests' own steps.
FRAME_GAP_S = 0.25
MOCKS = """
[forest.leds]
driver = "mock"
[forest.buttons]
driver = "mock"
[arena]
port = "mock"
"""
# Set aside for documentation. Nothing connects to it: it is written into the ASGI scope.
TABLET = "192.0.2.7"
# What a browser logs as the daemon stops, and while it is away.
OFFLINE = ["status of 503", "ERR_", "WebSocket"]


class Served:
    """`speed` hurries the boards' clock alone.

    Requests seem to come from `client`, or from the address in their `test-client` header.
    """

    # Whether a page gets a frame of the lights only every `FRAME_GAP_S`.
    few_frames = False

    def __init__(self, folder, toml="", *, speed=1, seed=1, demo=True, port=0, new=False):
        self.folder, self.speed, self.client = folder, speed, None
        self._store = CardStore(folder / "state")
        if not new:  # the household knows classic play, and so gets no welcome
            self._store.put(LEARNT.of("classic"), True)
        source = Source(folder / "luxhw.toml", MOCKS + toml)
        settings = Settings(source, self._store)
        settings.change({"play.sleep_minutes": 24 * 60})  # a hurried board would doze off
        self._boards = {name: Hardware(settings.config.board(name)) for name in ("forest", "arena")}
        self.daemon = Daemon(self._store, settings, self._boards, demo=demo)
        listening = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._run(listening, port, seed))
        )
        self._thread.start()
        self.port = listening.result(PATIENCE_S)
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(
            base_url=self.url, timeout=PATIENCE_S, trust_env=False, verify=False
        )

    async def _run(self, listening, port, seed):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        try:
            self.daemon.start()
            for runner in self.daemon.runners.values():
                runner.board.context.rng.seed(seed)
                runner._loop = _Hurried(self._loop, lambda: self.speed)
                runner.board._clock = runner._loop.time
            self._app = make_app(self.daemon)
            async with listen(self._answer, "127.0.0.1", port) as port:
                listening.set_result(port)
                await self._stop.wait()
        except Exception as error:
            listening.set_exception(error)
        finally:
            self.daemon.stop()
            for hardware in self._boards.values():
                hardware.close()

    async def _answer(self, scope, receive, send):
        if client := dict(scope["headers"]).get(b"test-client", b"").decode() or self.client:
            scope = scope | {"client": (client, 1)}
        if self.few_frames and scope["type"] == "websocket":
            async with _few_frames(send) as send_few:
                await self._app(scope, receive, send_few)
        else:
            await self._app(scope, receive, send)

    @property
    def api_routes(self):
        """Also those that the daemon loads only at their first request."""
        routes = [r for r in self._app._app.routes if r.path.startswith("/api/")]
        lazy = dict.fromkeys(r.endpoint for r in routes if hasattr(r.endpoint, "routes"))
        late = self.on("forest", lambda _: [r for group in lazy for r in group.routes()])
        return [r for r in routes if r.endpoint not in lazy] + late

    def close(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join(PATIENCE_S)
        self.http.close()
        self._store.close()

    def on(self, board, job):
        """Runs `job(board)` on the daemon's loop, and gives its result."""

        async def run():
            runner = self.daemon.runners[board]
            try:
                return job(runner.board)
            finally:
                runner.refresh()

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result(PATIENCE_S)

    @contextmanager
    def real_time_for_a_press(self, board, then):
        """A hurried clock would take a tap on the page's keys for a hold."""
        runner, released = self.daemon.runners[board], threading.Event()
        real = runner.key
        runner.key = lambda key, down, **how: (real(key, down, **how), down or released.set())
        self.speed = 1
        yield
        assert released.wait(PATIENCE_S), "the key never came up"
        runner.key, self.speed = real, then
        self.on(board, lambda _: None)  # sets its timer again

    def get(self, path):
        return self.http.get(f"/api/{path}").raise_for_status().json()

    def post(self, path, **body):
        return self.http.post(f"/api/{path}", json=body)

    def view(self, board):
        return self.get(f"boards/{board}/view")

    def press(self, board, *keys):
        for key in keys:
            self.post(f"boards/{board}/press", key=key).raise_for_status()

    def begin(self, board, mode, players, **more):
        self.post(f"boards/{board}/begin", mode=mode, players=players, **more).raise_for_status()

    def act(self, board, action):
        return self.post(
            f"boards/{board}/action", action=action, version=self.view(board)["version"]
        )

    def my_turn(self, board):
        """The play's view, once a person may act or the game is over."""

        def ready():
            play = self.view(board)["play"]
            if play["waits_for"]:
                self.press(board, play["waits_for"])
            return (play["can_act"] or play["state"]["winners"] is not None) and play

        return eventually(ready)

    def advice(self, board):
        """What the ordinary computer would do in the person's place."""

        def think(board):
            match = board.game.match
            bot = match.game.bot("ordinary", match.state.to_act, board.context.rng)
            return conclude(bot.think(match.state.masked()))

        return self.on(board, think)

    def pair(self, address=TABLET, parent=True, name=""):
        """Pairs a device, which makes the requests from now on. Gives its id and token."""
        code = codes.renew(self._store.folder) if parent else self.show_code()
        self.client = address
        return self.post("pair", code=code, name=name).raise_for_status().json()

    def show_code(self):
        """Picks Pair in the menu, as someone at the board would."""
        self.on("forest", lambda board: board.open_menu())

        def tap(board, key):
            for down in (True, False):
                board.key(key, down)

        def pick(board):
            for label in ("Pair",) if board.wind_down.reason else ("Settings", "Pair"):
                while str(board.screen.view()["item"]) != label:
                    tap(board, "blue")
                tap(board, "green")
            return board.services.pairing.code

        return self.on("forest", pick)


@asynccontextmanager
async def _few_frames(send):
    """A WebSocket's `send` that drops frames, though never the last. Views pass at once."""
    frames = asyncio.Queue()

    async def send_newest():
        with suppress(OSError, RuntimeError):  # the page has gone
            while True:
                await send(await frames.get())
                await asyncio.sleep(FRAME_GAP_S)

    async def send_few(message):
        if not message.get("bytes"):
            return await send(message)
        if not frames.empty():
            frames.get_nowait()
        frames.put_nowait(message)

    sending = asyncio.create_task(send_newest())
    try:
        yield send_few
    finally:
        sending.cancel()


class _Hurried:
    """The loop as a runner sees it. Its timers stay at least 5 ms apart, to spare the machine."""

    def __init__(self, loop, speed):
        self._loop, self._speed = loop, speed
        self._real = self._time = loop.time()

    def __getattr__(self, name):
        return getattr(self._loop, name)

    def time(self):
        real = self._loop.time()
        self._time += (real - self._real) * self._speed()
        self._real = real
        return self._time

    def skip(self, seconds):
        self._time += seconds

    def call_at(self, when, *job):
        return self._loop.call_later(max((when - self.time()) / self._speed(), 0.005), *job)


def socket_to(served, board="forest", **options):
    url = f"ws://127.0.0.1:{served.port}/api/boards/{board}/live"
    return connect(url, proxy=None, open_timeout=PATIENCE_S, max_queue=None, **options)


def next_view(socket, wanted=lambda view: True):
    while True:
        message = socket.recv(PATIENCE_S)
        if (
            isinstance(message, str)
            and (view := json.loads(message))["type"] == "view"
            and wanted(view)
        ):
            return view
