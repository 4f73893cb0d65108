"""The routes of the doctor's findings, and of the report that holds them."""

import asyncio

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from luxhw.daemon.daemon import Daemon
from luxhw.doctor import Finding, examine
from luxhw.doctor.report import make_report
from luxhw.web.answers import Answer


class HealthRoutes:
    def __init__(self, daemon: Daemon) -> None:
        self._daemon = daemon
        self._examining: asyncio.Task[list[Finding]] | None = None
        self._reporting = asyncio.Lock()

    def routes(self) -> list[BaseRoute]:
        return [
            Route("/api/health", self.health),
            Route("/api/setup/report", self.report, methods=["POST"]),
        ]

    async def health(self, request: Request) -> Response:
        return Answer({"findings": [vars(finding) for finding in await self._findings()]})

    async def report(self, request: Request) -> Response:
        await request.body()  # an unread request is dropped before the measuring ends
        daemon = self._daemon
        forest = daemon.runners.get("forest")
        async with self._reporting:  # one load at a time
            findings = await self._findings()
            times = tuple(getattr(forest and forest.hardware.lights, "send_times_s", ()))
            text = await asyncio.to_thread(
                make_report, findings, daemon.config, daemon.store.folder, send_times_s=times
            )
        headers = {"Content-Disposition": 'attachment; filename="luxhw-report.txt"'}
        return Response(text, headers=headers, media_type="text/plain")

    async def _findings(self) -> list[Finding]:
        if self._examining is None or self._examining.done():  # those who ask meanwhile share it
            daemon, path = self._daemon, self._daemon.settings.source.path
            named, status = path if path.exists() else None, daemon.status()
            checks = asyncio.to_thread(examine, named, daemon.store.folder, status=status)
            self._examining = asyncio.create_task(checks)
        return await asyncio.shield(self._examining)
