"""Keeps pages in step with a board, over WebSockets, and takes the keys of pages and scripts.

A change only sets a flag. Each page is then sent whatever is newest when it is ready for more,
so nothing queues behind a slow one.
"""

import asyncio
from contextlib import suppress
from math import inf
from typing import Literal

from starlette.exceptions import HTTPException
from starlette.websockets import WebSocket, WebSocketDisconnect

from luxhw.board import icons
from luxhw.board.view import page_view
from luxhw.board.wifi_password import WifiPassword
from luxhw.daemon.runner import Runner
from luxhw.light.canvas import Canvas, Frame
from luxhw.messages import say, say_count
from luxhw.parents.pairing import Device
from luxhw.web import quotas
from luxhw.web.answers import HttpError, language, to_json
from luxhw.web.bodies import Body, parse

FRAME_S = 1 / 30
# A second press this soon must be a script's, so it is not dropped as a double tap.
SCRIPT_GAP_S = 0.1
# WebSocket close codes.
BROKE_A_RULE = 1008


class SocketMessage(Body):
    type: Literal["down", "up", "ping"]
    key: str = ""


class LiveBoard:
    """One board, for all who watch it."""

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self.pages: set[PageSocket] = set()
        self._loop = asyncio.get_running_loop()
        self._view: tuple[object, str] = None, ""
        self._woken_at = -FRAME_S
        self._waking: asyncio.TimerHandle | None = None
        self._waiting_presses, self._released_at = 0, -inf

    def view(self) -> str:
        """As JSON, built once for each refresh however many ask."""
        if (key := (self.runner.refreshes, language.get())) != self._view[0]:
            health = self.runner.hardware.health
            more = {"type": "view", "connected": health.connected, "fault": health.fault}
            self._view = key, to_json(page_view(self.runner.board) | more)
        return self._view[1]

    def frame(self) -> Frame:
        """The lights, except for the hotspot's password, which is only for those at the board."""
        board = self.runner.board
        if not (isinstance(board.screen, WifiPassword) and board.screen.is_secret):
            return board.frame
        canvas = Canvas(board.context.width, board.context.height, board.context.lights_per_cell)
        icons.WIFI.draw_centred(canvas)
        return canvas.frame()

    def check_key(self, key: str) -> None:
        board = self.runner.board
        if key not in board.layout.keys:
            keys = " ".join(board.layout.keys)
            raise HTTPException(400, f"The {board.name} board has no such key. Its keys: {keys}")

    async def press(self, key: str, hold_s: float, from_page: bool) -> None:
        """A whole press in one request. Returns after the release."""
        board = self.runner.board
        if self._waiting_presses >= quotas.MAX_WAITING_PRESSES:
            raise HttpError(429, say("Too many presses are waiting. Let those finish first."))
        if from_page or self._loop.time() - self._released_at < SCRIPT_GAP_S:
            board.controls.gestures.forget_taps()
        self._waiting_presses += 1
        try:
            await self.runner.press(key, hold_s)
            if from_page:
                board.played_on_page()
        finally:
            self._waiting_presses -= 1
            self._released_at = self._loop.time()
            if self._waiting_presses:  # the next one must not count as a double tap
                board.controls.gestures.forget_taps()

    async def watch(self, socket: WebSocket) -> None:
        if len(self.pages) >= quotas.MAX_PAGES:
            raise HttpError(
                429,
                say_count(
                    "One page is watching. Close it first.",
                    "{count} pages are watching. Close one first.",
                    quotas.MAX_PAGES,
                ),
            )
        page = PageSocket(self, socket)
        self.pages.add(page)
        self.runner.watchers.add(self._changed)
        try:
            await page.run()
        finally:
            self.pages.discard(page)
            if not self.pages:
                self.runner.watchers.discard(self._changed)

    def _changed(self) -> None:
        if self._waking is None:
            self._waking = self._loop.call_at(self._woken_at + FRAME_S, self._wake)

    def _wake(self) -> None:
        self._waking, self._woken_at = None, self._loop.time()
        for page in self.pages:
            page.outdated.set()


class PageSocket:
    def __init__(self, live: LiveBoard, socket: WebSocket) -> None:
        self.device: Device | None = socket.user
        self.outdated = asyncio.Event()
        self._live, self._socket = live, socket
        # Each key that this page has down, and the timer that lets it go.
        self._held: dict[str, asyncio.TimerHandle] = {}
        self._pinged = False
        self._close_reason: str | None = None

    def close(self, reason: str) -> None:
        self._close_reason = self._close_reason or reason
        self._release_all()
        self.outdated.set()

    async def run(self) -> None:
        await self._socket.accept()
        sending = asyncio.create_task(self._send())
        try:
            while (event := await self._socket.receive())["type"] == "websocket.receive":
                if self._close_reason is None:
                    self._take(event.get("text") or event.get("bytes") or "")
                await asyncio.sleep(0)  # a burst of messages must not keep a real key waiting
        finally:
            sending.cancel()
            self._release_all()

    async def _send(self) -> None:
        socket, live = self._socket, self._live
        view = frame = None
        # The page may go at any moment, and `run` then hears of it.
        with suppress(WebSocketDisconnect, RuntimeError):
            while self._close_reason is None:
                self.outdated.clear()
                if view != (view := live.view()):
                    await socket.send_text(view)
                if frame != (frame := live.frame()):
                    await socket.send_bytes(frame)
                if self._pinged:
                    self._pinged = False
                    await socket.send_text('{"type":"pong"}')
                await self.outdated.wait()
            await socket.close(
                BROKE_A_RULE, self._close_reason.encode()[:120].decode(errors="ignore")
            )

    def _take(self, data: str | bytes) -> None:
        try:
            if not self._socket.state.allow():
                raise HTTPException(429, "Too many messages.")
            message = parse(data, SocketMessage)
            if message.type != "ping":
                self._live.check_key(message.key)
        except HTTPException as error:
            self.close(error.detail)
            return
        if message.type == "ping":
            self._pinged = True
            self.outdated.set()
        elif message.type == "up":
            self._release(message.key)
        elif not any(message.key in page._held for page in self._live.pages):
            self._held[message.key] = asyncio.get_running_loop().call_later(
                quotas.MAX_HOLD_MS / 1000, self._release, message.key
            )
            self._live.runner.key(message.key, True, on_page=True)

    def _release(self, key: str) -> None:
        if timer := self._held.pop(key, None):
            timer.cancel()
            self._live.runner.key(key, False, on_page=True)

    def _release_all(self) -> None:
        for key in tuple(self._held):
            self._release(key)
