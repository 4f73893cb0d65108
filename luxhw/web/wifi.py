"""The routes under /api/wifi, with which a parent moves the board from its hotspot to a network."""

import asyncio

from starlette.requests import Request

from luxhw.daemon import network_manager, portal
from luxhw.daemon.daemon import Daemon
from luxhw.daemon.hotspot import Hotspot, can_join
from luxhw.daemon.systemd import under_systemd
from luxhw.engine.rules import Json
from luxhw.errors import Refused
from luxhw.messages import say
from luxhw.web.hosts import machine_name
from luxhw.web.routing import Routes, route


class WifiRoutes(Routes):
    def __init__(self, daemon: Daemon) -> None:
        super().__init__(daemon)
        self.hotspot = None
        # The socket is there only if the installer was told to allow the hotspot.
        if under_systemd() and daemon.services.pairing and network_manager.SOCKET.exists():
            self.hotspot = daemon.services.hotspot = Hotspot(daemon.store, daemon.warnings)
            self._portal = asyncio.create_task(portal.serve(lambda: daemon.port))

    @route("GET /api/wifi")
    async def state(self, request: Request) -> Json:
        hotspot = self.hotspot
        state = await hotspot.state() if hotspot else "off"
        networks = hotspot.networks if hotspot and state == "hotspot" else {}
        return {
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

    @route("POST /api/wifi/join")
    async def join(self, *, name: str, password: str = "") -> None:
        await self._allowed().join(name, password)

    @route("POST /api/wifi/close")
    async def close(self) -> None:
        self._allowed().close()

    def _allowed(self) -> Hotspot:
        if self.hotspot is None:
            raise Refused(say("The board has no Wi-Fi of its own. The installer can allow it."))
        return self.hotspot
