"""The routes under /api/wifi, with which a parent moves the board from its hotspot to a network."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from luxhw.daemon import network_manager, portal
from luxhw.daemon.daemon import Daemon
from luxhw.daemon.hotspot import Hotspot, can_join
from luxhw.daemon.systemd import under_systemd
from luxhw.errors import Refused
from luxhw.messages import say
from luxhw.web import bodies
from luxhw.web.access import is_loopback
from luxhw.web.answers import Answer
from luxhw.web.hosts import machine_name


class Join(bodies.Body):
    name: str
    password: str = ""


class WifiRoutes:
    def __init__(self, daemon: Daemon) -> None:
        self._hotspot = None
        # The socket is there only if the installer was told to allow the hotspot.
        if under_systemd() and daemon.services.pairing and network_manager.SOCKET.exists():
            self._hotspot = daemon.services.hotspot = Hotspot(daemon.store, daemon.warnings)
            self._portal = asyncio.create_task(portal.serve(lambda: daemon.port))

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/api/wifi", self.wifi),
            Route("/api/wifi/join", self.join, methods=["POST"]),
            Route("/api/wifi/close", self.close, methods=["POST"]),
        ]

    def noting_visits(self, app: ASGIApp) -> ASGIApp:
        if not (hotspot := self._hotspot):
            return app

        async def noted(scope: Scope, receive: Receive, send: Send) -> None:
            if not is_loopback(scope["client"][0]):
                hotspot.visited(scope["server"][0], scope["path"])
            await app(scope, receive, send)

        return noted

    async def wifi(self, request: Request) -> Response:
        hotspot = self._hotspot
        state = await hotspot.state() if hotspot else "off"
        networks = hotspot.networks if hotspot and state == "hotspot" else {}
        return Answer(
            {
                "state": state,
                "networks": [
                    {"name": name.decode(errors="replace"), "open": "WPA" not in security}
                    for name, security in networks.items()
                    if can_join(security)
                ],
                "joining": hotspot and hotspot.joining,
                "failure": (hotspot and hotspot.failure) or None,
                "address": f"http://{machine_name()}.local:{request.scope['server'][1]}/",
            }
        )

    async def join(self, request: Request) -> Response:
        body = await bodies.read(request, Join)
        await self._allowed().join(body.name, body.password)
        return await self.wifi(request)

    async def close(self, request: Request) -> Response:
        self._allowed().close()
        return await self.wifi(request)

    def _allowed(self) -> Hotspot:
        if self._hotspot is None:
            raise Refused(say("The board has no Wi-Fi of its own. The installer can allow it."))
        return self._hotspot
