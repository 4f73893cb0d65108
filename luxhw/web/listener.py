"""Uvicorn's protocols on the daemon's own loop.

Uvicorn's server would take the signals and wake ten times a second, so it is left out.
"""

import asyncio
import errno
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib import import_module
from typing import Any, cast

from starlette.types import ASGIApp
from uvicorn.config import Config
from uvicorn.protocols.http.h11_impl import H11Protocol
from uvicorn.server import ServerState

from luxhw.errors import LuxError
from luxhw.web import limits
from luxhw.web.gate import is_loopback

# Finds a page that has vanished. Each ping costs two wakeups.
PING_S = 45.0
# So little may wait for a slow page that what it does get is fresh.
SOCKET_BUFFER_BYTES = 16 * 1024


@asynccontextmanager
async def listen(app: ASGIApp, host: str, port: int) -> AsyncIterator[int]:
    """Serves `app` within the block, and gives the port."""
    # It warns of every malformed request, with which a client could fill the journal.
    logging.getLogger("uvicorn.error").setLevel(logging.ERROR)
    config = Config(
        app,
        http=_Connection,
        ws=_LateWebSocket,
        interface="asgi3",
        lifespan="off",
        log_config=None,
        access_log=False,
        proxy_headers=False,
        h11_max_incomplete_event_size=limits.MAX_HEAD_BYTES,
        ws_max_size=limits.MAX_MESSAGE_BYTES,
        ws_per_message_deflate=False,
        ws_ping_interval=PING_S,
    )
    config.load()
    state = ServerState()
    connect = partial(_Connection, config=config, server_state=state, app_state={})
    try:
        server = await asyncio.get_running_loop().create_server(connect, host, port)
    except OSError as error:
        raise LuxError(_cannot_listen(port, error)) from None
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for connection in tuple(state.connections):
            connection.transport.abort()
        for task in state.tasks:
            task.cancel()
        await asyncio.gather(*state.tasks, return_exceptions=True)


def _cannot_listen(port: int, error: OSError) -> str:
    other = "set another port under [web] in the config (for the demo: --port)"
    if error.errno == errno.EADDRINUSE:
        return f"Port {port} is already in use. Stop the program that has it, or {other}."
    if error.errno == errno.EACCES:
        return f"Only root may use port {port}. Choose one from 1024 up: {other}."
    return f"Port {port} cannot be opened ({error}). Check the network, or {other}."


class _Connection(H11Protocol):
    """Adds what uvicorn leaves to a proxy: a cap on connections, and a deadline for a request."""

    _overdue: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if self._is_one_too_many():
            transport.abort()
        else:
            self._expect_request()

    def on_response_complete(self) -> None:
        if not self.transport.is_closing():
            self._expect_request()
        super().on_response_complete()

    def handle_websocket_upgrade(self, event: Any) -> None:
        self._stop_waiting()
        super().handle_websocket_upgrade(event)

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_waiting()
        super().connection_lost(exc)

    def _is_one_too_many(self) -> bool:
        if self.client is None or len(self.connections) > limits.MAX_CONNECTIONS:
            return True
        if is_loopback(self.client[0]):
            return False
        clients = [getattr(other, "client", None) for other in self.connections]
        addresses = [client[0] for client in clients if client]
        return (
            addresses.count(self.client[0]) > limits.MAX_CONNECTIONS_EACH
            or sum(not is_loopback(address) for address in addresses) > limits.MAX_CONNECTIONS_AWAY
        )

    def _expect_request(self) -> None:
        self._stop_waiting()
        self._overdue = self.loop.call_later(limits.REQUEST_S, self._time_up)

    def _stop_waiting(self) -> None:
        if self._overdue:
            self._overdue.cancel()

    def _time_up(self) -> None:
        cycle = self.cycle
        ours_to_answer = cycle and not (cycle.more_body or cycle.response_started)
        if ours_to_answer and not self.flow.write_paused:
            self._expect_request()
        else:
            self.transport.abort()


class _LateWebSocket(asyncio.Protocol):
    """Loads the WebSocket library for the first page, off the loop. Many boards never see one."""

    def __init__(self, **arguments: Any) -> None:
        self._arguments = arguments
        self._state: ServerState = arguments["server_state"]

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.client = transport.get_extra_info("peername")
        self._state.connections.add(cast(Any, self))
        self.transport.pause_reading()

    def connection_lost(self, exc: Exception | None) -> None:
        self._state.connections.discard(cast(Any, self))

    def data_received(self, data: bytes) -> None:
        task = asyncio.create_task(self._hand_over(data))
        self._state.tasks.add(task)
        task.add_done_callback(self._state.tasks.discard)

    async def _hand_over(self, handshake: bytes) -> None:
        name = "uvicorn.protocols.websockets.websockets_sansio_impl"
        module = await asyncio.to_thread(import_module, name)
        transport = self.transport
        if transport.is_closing():
            return
        self.connection_lost(None)
        transport.set_write_buffer_limits(high=0)
        with suppress(OSError):
            line = transport.get_extra_info("socket")
            line.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SOCKET_BUFFER_BYTES)
        protocol = module.WebSocketsSansIOProtocol(**self._arguments)
        protocol.connection_made(transport)
        transport.set_protocol(protocol)
        transport.resume_reading()
        protocol.data_received(handshake)
