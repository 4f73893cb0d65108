"""Serves the API and the page beside the boards."""

import asyncio
from collections.abc import Callable
from pkgutil import resolve_name

import anyio
from starlette.exceptions import HTTPException
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from luxhw.daemon.daemon import Daemon
from luxhw.parents.pairing import Devices
from luxhw.parents.rights import Rights
from luxhw.web import files
from luxhw.web.access import AccessControl
from luxhw.web.boards import BoardRoutes
from luxhw.web.devices import DeviceRoutes
from luxhw.web.hosts import machine_name
from luxhw.web.listener import listen
from luxhw.web.live import LiveBoard
from luxhw.web.parents import ParentRoutes
from luxhw.web.play_limits import LimitRoutes
from luxhw.web.rules import RulesRoutes
from luxhw.web.wifi import WifiRoutes


async def serve(daemon: Daemon, listening: Callable[[str], None]) -> None:
    """Runs until cancelled. Raises `LuxError` if the port cannot be had."""
    home = daemon.config.web.network == "home"
    host = "0.0.0.0" if home else "127.0.0.1"
    # Starlette's first file would load anyio's back end on the loop, and keep a press waiting.
    await asyncio.to_thread(anyio.run, anyio.sleep, 0)
    try:
        async with listen(make_app(daemon), host, daemon.port) as port:
            daemon.port = port
            listening(f"http://{f'{machine_name()}.local' if home else '127.0.0.1'}:{port}/")
            await asyncio.Event().wait()
    finally:
        daemon.services.pairing = None


def make_app(daemon: Daemon) -> ASGIApp:
    """On the running loop."""
    clock = asyncio.get_running_loop().time
    devices = Devices(daemon.store, clock, daemon.store.folder)
    if daemon.config.web.network == "home":
        daemon.services.pairing = devices
    boards = {name: LiveBoard(runner) for name, runner in daemon.runners.items()}
    rights, wifi = Rights(daemon.store, clock), WifiRoutes(daemon)
    routes = [
        *BoardRoutes(daemon, boards).routes(),
        *ParentRoutes(daemon).routes(),
        *DeviceRoutes(daemon, devices, rights, boards).routes(),
        *LimitRoutes(daemon).routes(),
        *RulesRoutes(daemon).routes(),
        *wifi.routes(),
        *_LazyRoutes("health:HealthRoutes", daemon).under("health", "setup/report"),
        *_LazyRoutes("backup:BackupRoutes", daemon).under("backup", "restore"),
        *_LazyRoutes("history:HistoryRoutes", daemon).under("games"),
        *_LazyRoutes("setup:SetupRoutes", daemon).under("setup"),
        *_LazyRoutes("sound:SoundRoutes", daemon).under("sound"),
        *files.routes(),
    ]
    router = Router(routes, redirect_slashes=False, default=_no_route)
    return AccessControl(router, daemon, devices, rights, wifi.hotspot)


class _LazyRoutes:
    """Routes that most evenings never need. The first request imports them, off the loop."""

    def __init__(self, name: str, daemon: Daemon) -> None:
        self._name, self._daemon = f"luxhw.web.{name}", daemon
        self._router: Router | None = None

    def under(self, *starts: str) -> list[Route]:
        return [Route(f"/api/{start}{{rest:path}}", self) for start in starts]

    def routes(self) -> list[Route]:
        return list(resolve_name(self._name)(self._daemon).routes())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._router:
            await asyncio.to_thread(resolve_name, self._name)
            self._router = self._router or Router(self.routes(), False, _no_route)
        await self._router(scope, receive, send)


async def _no_route(scope: Scope, receive: Receive, send: Send) -> None:
    raise HTTPException(404, "There is no such route. The page is at /, the status at /api/status.")
